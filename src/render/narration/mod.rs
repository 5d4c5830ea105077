//! Tells what happens in plain words, as one player saw it or with nothing hidden.

mod modifiers;
mod sentences;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use typed_index_collections::TiVec;

use super::style::{DIM, styled};
use crate::engine::{EventKind, TraceEvent};
use crate::game::Game;
use crate::model::{CardId, Model, PlaceId, PlayerId, Value, VariableId, World};
use crate::source::on_one_line;

/// Effects inside more others than this are indented no further.
const DEEPEST_INDENT: usize = 20;

pub struct Narrator<'a> {
    game: Cow<'a, Game>,
    viewer: Option<PlayerId>,
    /// Whether to tell of every step, event, phase and effect. Those can depend on hidden cards.
    trace: bool,
    effects: RunningEffects,
    /// Each player's choice that waits for the others'.
    sealed: TiVec<PlayerId, Option<TraceEvent>>,
    /// The last value told of each variable, by its number and index.
    told: HashMap<(VariableId, usize), Value>,
    /// How each modified stat was last said to come about, by its name with its subject.
    explained: BTreeMap<String, String>,
}

/// The effects that are running, outermost first, each with its card if it has one.
/// One that has asked for a move gets no credit for what follows, nor does that of a card which the viewer cannot name.
#[derive(Default)]
pub struct RunningEffects(Vec<Option<(usize, Option<CardId>)>>);

impl RunningEffects {
    pub fn follow(&mut self, model: &Model, event: &TraceEvent, viewer: Option<PlayerId>) {
        match &event.kind {
            EventKind::Effect { effect, values } => {
                let card = model.effects[*effect].is_of_a_card().then(|| values[0].1.id::<CardId>());
                self.0.push(
                    Some((*effect, card)).filter(|_| card.is_none_or(|card| event.known_to(viewer).contains(card))),
                );
            }
            EventKind::EffectDone => _ = self.0.pop(),
            EventKind::Decided { chosen, .. } => {
                let is_its_own = |(_, card): &(usize, Option<CardId>)| {
                    chosen.action.map_or(card.is_some(), |action| model.actions[action].prompt.is_some())
                };
                self.0.last_mut().into_iter().for_each(|effect| *effect = effect.filter(is_its_own));
            }
            _ => {}
        }
    }

    pub fn innermost(&self) -> Option<(usize, Option<CardId>)> {
        self.0.last().copied().flatten()
    }
}

/// `Sapper`, or `Knight, armoured` for a rule that it has as one of a set. Any other effect goes by its own name.
fn credit(model: &Model, (effect, card): (usize, Option<CardId>)) -> String {
    let name = &model.effects[effect].name;
    let Some(card) = card else { return name.clone() };
    match name
        .rsplit_once('.')
        .filter(|(holder, _)| model.world.find_face(holder) != Some(model.world.cards[card].face))
    {
        Some((set, _)) => format!("{}, {}", model.world.card_name(card), on_one_line(set)),
        None => model.world.card_name(card).to_string(),
    }
}

impl<'a> Narrator<'a> {
    pub fn new(game: &'a Game, viewer: Option<PlayerId>, trace: bool) -> Self {
        Self::of(Cow::Borrowed(game), viewer, trace)
    }

    /// One that can be kept beside the game.
    pub fn owning(game: &Game, viewer: Option<PlayerId>) -> Self {
        Self::of(Cow::Owned(game.clone()), viewer, false)
    }

    fn of(game: Cow<'a, Game>, viewer: Option<PlayerId>, trace: bool) -> Self {
        Self {
            viewer,
            trace: trace && viewer.is_none(),
            effects: RunningEffects::default(),
            sealed: vec![None; game.model().world.players.len()].into(),
            told: HashMap::new(),
            explained: BTreeMap::new(),
            game,
        }
    }

    /// One line for each event that is worth one.
    pub fn tell(&mut self, history: &[TraceEvent]) -> Vec<String> {
        let history = &gather_deals(self.world(), history.iter().filter(|event| event.reaches(self.viewer)));
        let mut lines = Vec::new();
        let mut index = 0;
        while let Some(event) = history.get(index) {
            let run = 1 + history[index + 1..].iter().take_while(|later| self.are_told_as_one(event, later)).count();
            let sentence = match event.kind {
                EventKind::Captured { owner, .. } => Some(self.capture(&history[index..index + run], owner)),
                EventKind::Assigned { variable, index, ref value }
                    if self.told.insert((variable, index), value.clone()).as_ref() == Some(value)
                        && !self.trace
                        && self.world().variables[variable].viewers.is_none() =>
                {
                    None
                }
                _ if run > 1 => Some(self.deal(&history[index..index + run])),
                _ => self.sentence(&history[index..]),
            };
            if let Some(sentence) = sentence {
                let source = match self.effects.innermost() {
                    _ if matches!(event.kind, EventKind::Turn { .. }) => String::new(),
                    _ if self.trace => styled(DIM, format!("  [{}]", self.game.sources.place(event.span))),
                    Some(effect) if effect.1.is_some() || !matches!(event.kind, EventKind::Decided { .. }) => {
                        styled(DIM, format!("  ({})", credit(self.game.model(), effect)))
                    }
                    _ => String::new(),
                };
                let depth = match event.kind {
                    EventKind::Turn { .. } => 0,
                    EventKind::Decided { .. } | EventKind::Unsealed { .. } => 1,
                    _ => 2 + if self.trace { self.effects.0.len().min(DEEPEST_INDENT) } else { 0 },
                };
                lines.push(format!("{}{sentence}{source}", "  ".repeat(depth)));
            }
            if let EventKind::Decided { player, sealed: true, .. } = event.kind {
                self.sealed[player] = Some(event.clone());
            } else {
                self.effects.follow(self.game.model(), event, self.viewer);
            }
            index += run;
        }
        lines
    }

    fn world(&self) -> &World {
        &self.game.model().world
    }

    /// One statement's deal to many cells or along a row of zones is one sentence, and so is its change of owner.
    fn are_told_as_one(&self, first: &TraceEvent, later: &TraceEvent) -> bool {
        let row = |place: PlaceId| self.world().zone_at(place).map_or(Some("the board"), |zone| zone.row.as_deref());
        let dealt = |what: &EventKind| match what {
            EventKind::Moved { cards, to, face_up, .. } if cards.len() == 1 => Some((row(*to)?, *face_up)),
            _ => None,
        };
        first.span == later.span
            && match (&first.kind, &later.kind) {
                (EventKind::Captured { owner, .. }, EventKind::Captured { owner: other, .. }) => owner == other,
                (first, later) => dealt(first).is_some() && dealt(first) == dealt(later),
            }
    }
}

/// Cards dealt round and round from one place become one move to each zone.
fn gather_deals<'e>(world: &World, history: impl Iterator<Item = &'e TraceEvent>) -> Vec<TraceEvent> {
    let deal = |event: &TraceEvent| match &event.kind {
        EventKind::Moved { cards, to, face_up, .. } if world.zone_at(*to).is_some() => {
            let from = cards.first()?.1;
            let has_one_source = cards.iter().all(|card| card.1 == from) && from != *to;
            has_one_source.then_some(((event.span, from), (*to, *face_up)))
        }
        _ => None,
    };
    // A new card gets its owner before anyone sees it.
    let is_seen =
        |event: &&TraceEvent| !matches!(event.kind, EventKind::Captured { place, .. } if world.is_unseen(place));
    let (history, mut gathered) = (history.filter(is_seen).collect::<Vec<_>>(), Vec::<TraceEvent>::new());
    for run in history.chunk_by(|a, b| deal(a).zip(deal(b)).is_some_and(|(a, b)| a.0 == b.0)) {
        let start = gathered.len();
        for &next in run {
            match (gathered[start..].iter_mut().find(|earlier| deal(earlier) == deal(next)), &next.kind) {
                (
                    Some(TraceEvent { kind: EventKind::Moved { cards, .. }, known, .. }),
                    EventKind::Moved { cards: more, .. },
                ) => {
                    cards.extend(more);
                    known.iter_mut().zip(&next.known).for_each(|(known, now)| *known |= *now & next.kind.cards());
                }
                _ => gathered.push(next.clone()),
            }
        }
    }
    gathered
}
