//! Cuts a game's history into animation steps: the parts that the page shows one by one, each with the rule behind it.

use serde::Serialize;

use super::scene::Piles;
use crate::engine::{EventKind, TraceEvent};
use crate::game::Game;
use crate::model::world::Role;
use crate::model::{PlaceId, PlayerId, Type};
use crate::render::narration::{Narrator, RunningEffects};
use crate::render::style::plain;

pub struct AnimationStep {
    /// Its place among the steps that were told.
    pub step: usize,
    pub history: Vec<TraceEvent>,
    effect: Option<usize>,
    /// What happened, as the viewer saw it.
    pub lines: Vec<String>,
}

/// An animation step in words. One that is still to be played out also has what it changes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "AnimationStep", optional_fields))]
pub struct LogEntry {
    kind: StepKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<usize>,
    lines: Vec<String>,
    /// That of a move, if the viewer saw which it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<Rule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    roll: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piles: Option<Piles>,
    /// For each card that moves, from where to where.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flights: Option<Vec<[String; 2]>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum StepKind {
    Turn,
    Move,
    Event,
    Result,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Rule {
    name: String,
    phase: Option<String>,
    /// For whoever may see the source.
    place: Option<String>,
}

impl LogEntry {
    pub fn result(text: String) -> Self {
        let (player, action, rule, roll, piles, flights) = Default::default();
        Self { kind: StepKind::Result, lines: vec![text], player, action, rule, roll, piles, flights }
    }
}

fn is_deed(what: &EventKind) -> bool {
    !what.cards().is_empty()
        || matches!(what, EventKind::Captured { .. } | EventKind::Shuffled { .. } | EventKind::Picked(..))
}

/// Whether onlookers could notice it. Effects that do nothing, and the like, can depend on hidden cards.
fn is_noticed(game: &Game, what: &EventKind) -> bool {
    match what {
        EventKind::Assigned { variable, .. } => {
            let variable = &game.model().world.variables[*variable];
            variable.role == Role::Score || variable.viewers.is_some()
        }
        EventKind::Step(_) | EventKind::Event { .. } | EventKind::Waits { .. } | EventKind::Phase(_) => false,
        EventKind::Effect { .. } | EventKind::EffectDone | EventKind::Declined { .. } => false,
        EventKind::Captured { place, .. } => !game.model().world.is_unseen(*place),
        _ => true,
    }
}

/// `histories` has one for each step.
pub fn animation_steps(game: &Game, histories: &[&[TraceEvent]], viewer: Option<PlayerId>) -> Vec<AnimationStep> {
    let (mut parts, mut effects) = (Vec::<AnimationStep>::new(), RunningEffects::default());
    for (step, event) in
        histories.iter().enumerate().flat_map(|(at, history)| history.iter().map(move |event| (at, event)))
    {
        effects.follow(game.model(), event, viewer);
        if !is_noticed(game, &event.kind) || !event.reaches(viewer) {
            continue;
        }
        let effect = effects.innermost().map(|(effect, _)| effect);
        match parts.last_mut() {
            Some(part) if (part.step, part.effect) == (step, effect) && part.goes_on_with(event) => {
                part.history.push(event.clone());
            }
            _ => parts.push(AnimationStep { step, history: vec![event.clone()], effect, lines: Vec::new() }),
        }
    }
    let (mut narrator, mut announcer) = (Narrator::new(game, viewer, false), Narrator::new(game, viewer, false));
    for at in 0..parts.len() {
        let mut lines = narrator.tell(&parts[at].history);
        // A move's text names the cards that its later parts bring into sight.
        if matches!(parts[at].history[0].kind, EventKind::Decided { .. } | EventKind::Unsealed { .. }) {
            let sequel = parts[at..].iter().take_while(|later| later.step == parts[at].step);
            let whole = announcer.tell(&sequel.flat_map(|part| part.history.clone()).collect::<Vec<_>>());
            lines.iter_mut().zip(whole).take(1).for_each(|(line, better)| *line = better);
        }
        parts[at].lines = lines.iter().map(|line| plain(line.trim())).collect();
    }
    parts.retain(|part| !part.lines.is_empty());
    parts
}

impl AnimationStep {
    /// It holds the deeds of one statement at most.
    fn goes_on_with(&self, next: &TraceEvent) -> bool {
        let deed = self.history.iter().find(|earlier| is_deed(&earlier.kind));
        match next.kind {
            EventKind::Turn { .. } | EventKind::Decided { .. } | EventKind::Unsealed { .. } => false,
            _ => !is_deed(&next.kind) || deed.is_none_or(|deed| deed.span == next.span),
        }
    }

    pub fn log_entry(&self, game: &Game, names_places: bool) -> LogEntry {
        let model = game.model();
        let (kind, player) = match self.history[0].kind {
            EventKind::Turn { player, .. } => (StepKind::Turn, Some(player.index())),
            EventKind::Decided { player, .. } | EventKind::Unsealed { player } => {
                (StepKind::Move, Some(player.index()))
            }
            _ => (StepKind::Event, None),
        };
        let rule = self.effect.map(|effect| &model.effects[effect]).map(|effect| {
            let phase = effect.phase.map(|phase| model.phases[phase].name.clone());
            Rule { name: effect.name.clone(), phase, place: names_places.then(|| game.sources.place(effect.span)) }
        });
        let roll = self.history.iter().rev().find_map(|event| match &event.kind {
            EventKind::Picked(Type::NUMBER, number) => Some(number.one()),
            _ => None,
        });
        let action = match &self.history[0].kind {
            EventKind::Decided { chosen, sealed: false, .. } => chosen.action.map(|action| &model.actions[action]),
            _ => None,
        };
        let action =
            action.filter(|action| !action.is_secret && action.prompt.is_none()).map(|action| action.name.clone());
        LogEntry { kind, player, lines: self.lines.clone(), action, rule, roll, piles: None, flights: None }
    }

    /// For each card that moves, the place that it leaves and the place that it reaches.
    pub fn flights(&self, game: &Game) -> Vec<[String; 2]> {
        let name = |place: PlaceId| game.model().world.place_name(place);
        let is_seen = |place: &PlaceId| !game.model().world.is_unseen(*place);
        let moved = self.history.iter().flat_map(|event| match &event.kind {
            EventKind::Moved { cards, to, .. } if is_seen(to) => cards
                .iter()
                .map(|(_, from)| from)
                .filter(|from| is_seen(from))
                .map(|from| [name(*from), name(*to)])
                .collect(),
            _ => Vec::new(),
        });
        moved.collect()
    }
}
