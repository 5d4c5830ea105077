//! Tells what happens in plain words, as one player saw it or with nothing hidden.

use std::borrow::Cow;
use std::collections::HashMap;

use super::board::{BOLD, DIM, card_name, player_name, styled};
use crate::bits::Bits;
use crate::diagnostic::{counted, listed};
use crate::engine::history::{Happening, Values, What};
use crate::engine::view::{move_as_seen, words};
use crate::game::Game;
use crate::model::{Type, Value, World};

pub struct Narrator<'a> {
    game: Cow<'a, Game>,
    viewer: Option<usize>,
    /// Whether to tell of every step, event, phase and effect. Those can depend on hidden cards.
    trace: bool,
    /// The effects that are running, outermost first. One that has asked for a move gets no credit for what follows.
    effects: Vec<Option<usize>>,
    /// Each player's choice that waits for the others'.
    sealed: Vec<Option<Happening>>,
    /// The last value told of each variable, by its number and index.
    told: HashMap<(usize, usize), Value>,
}

impl<'a> Narrator<'a> {
    pub fn new(game: &'a Game, viewer: Option<usize>, trace: bool) -> Self {
        Self::of(Cow::Borrowed(game), viewer, trace)
    }

    /// One that can be kept beside the game.
    pub fn owning(game: &Game, viewer: Option<usize>) -> Self {
        Self::of(Cow::Owned(game.clone()), viewer, false)
    }

    fn of(game: Cow<'a, Game>, viewer: Option<usize>, trace: bool) -> Self {
        Self {
            viewer,
            trace: trace && viewer.is_none(),
            effects: Vec::new(),
            sealed: vec![None; game.model().world.players.len()],
            told: HashMap::new(),
            game,
        }
    }

    /// One line for each happening that is worth one.
    pub fn tell(&mut self, history: &[Happening]) -> Vec<String> {
        let history = &gather_deals(self.world(), history);
        let mut lines = Vec::new();
        let mut index = 0;
        while let Some(happening) = history.get(index) {
            let run =
                1 + history[index + 1..].iter().take_while(|later| self.are_told_as_one(happening, later)).count();
            let sentence = match happening.what {
                What::Captured { owner, .. } => Some(self.capture(&history[index..index + run], owner)),
                What::Assigned { variable, index, ref value }
                    if self.told.insert((variable, index), value.clone()).as_ref() == Some(value) && !self.trace =>
                {
                    None
                }
                _ if run > 1 => Some(self.deal(&history[index..index + run])),
                _ => self.sentence(&history[index..]),
            };
            if let Some(sentence) = sentence {
                let source = match self.effects.last() {
                    _ if matches!(happening.what, What::Turn { .. }) => String::new(),
                    _ if self.trace => styled(DIM, format!("  [{}]", self.game.sources.place(happening.span))),
                    Some(&Some(effect)) if !matches!(happening.what, What::Decided { .. }) => {
                        styled(DIM, format!("  ({})", self.game.model().effects[effect].name))
                    }
                    _ => String::new(),
                };
                let depth = match happening.what {
                    What::Turn { .. } => 0,
                    What::Decided { .. } | What::Unsealed { .. } => 1,
                    _ => 2 + if self.trace { self.effects.len().min(20) } else { 0 },
                };
                lines.push(format!("{}{sentence}{source}", "  ".repeat(depth)));
            }
            match happening.what {
                What::Effect { effect, .. } => self.effects.push(Some(effect)),
                What::EffectDone => _ = self.effects.pop(),
                What::Decided { player, sealed: true, .. } => self.sealed[player] = Some(happening.clone()),
                What::Decided { .. } => self.effects.last_mut().into_iter().for_each(|effect| *effect = None),
                _ => {}
            }
            index += run;
        }
        lines
    }

    fn world(&self) -> &World {
        &self.game.model().world
    }

    /// One statement's deal to many cells or along a row of zones is one sentence, and so is its change of owner.
    fn are_told_as_one(&self, first: &Happening, later: &Happening) -> bool {
        let row = |place: usize| match self.world().zone_at(place) {
            Some(zone) => zone.name.split_once('[').map(|(row, _)| row),
            None => Some("the board"),
        };
        let dealt = |what: &What| match what {
            What::Moved { cards, to, face_up } if cards.len() == 1 => Some((row(*to)?, *face_up)),
            _ => None,
        };
        first.span == later.span
            && match (&first.what, &later.what) {
                (What::Captured { owner, .. }, What::Captured { owner: other, .. }) => owner == other,
                (first, later) => dealt(first).is_some() && dealt(first) == dealt(later),
            }
    }

    fn capture(&self, captures: &[Happening], owner: Option<usize>) -> String {
        let (mut cards, mut known) = (Vec::new(), Bits::EMPTY);
        for capture in captures {
            if let What::Captured { card, place, .. } = capture.what {
                cards.push((card, place));
                known |= capture.known_to(self.viewer) & Bits::single(card);
            }
        }
        format!(
            "{} now {} to {}",
            self.cards_in_places(&cards, known, "in"),
            if cards.len() == 1 { "belongs" } else { "belong" },
            owner.map_or("nobody".to_string(), |owner| player_name(self.world(), owner))
        )
    }

    fn deal(&self, deals: &[Happening]) -> String {
        let (mut cards, mut cells, mut known, mut up) = (Vec::new(), Vec::new(), Bits::EMPTY, true);
        for deal in deals {
            if let What::Moved { cards: dealt, to, face_up } = &deal.what {
                cards.extend(dealt);
                cells.push(self.world().place_name(*to));
                (known, up) = (known | (deal.known_to(self.viewer) & deal.what.cards()), *face_up);
            }
        }
        format!(
            "{} go to {}{}",
            self.cards_in_places(&cards, known, "from"),
            listed(&cells, "and"),
            if up { "" } else { ", face down" }
        )
    }

    /// "7H and 2 cards": the known ones by name, in the order that they lay.
    fn cards(&self, cards: &[(usize, usize)], known: Bits) -> String {
        const MOST_NAMED: usize = 13;
        let world = self.world();
        let named: Vec<usize> = cards
            .iter()
            .map(|(card, _)| *card)
            .filter(|&card| known.contains(card) && cards.len() <= MOST_NAMED)
            .collect();
        if let [first, ..] = named[..]
            && world.face(first).is_piece
            && named.iter().all(|&card| world.cards[card].face == world.cards[first].face)
        {
            return if named.len() == 1 {
                format!("a {}", world.card_name(first))
            } else {
                counted(named.len(), world.card_name(first))
            };
        }
        let mut names: Vec<String> = named.iter().map(|&card| card_name(world, card)).collect();
        match cards.len() - named.len() {
            0 => {}
            1 => names.push("a card".to_string()),
            more => names.push(counted(more, "card")),
        }
        listed(&names, "and")
    }

    fn cards_in_places(&self, cards: &[(usize, usize)], known: Bits, preposition: &str) -> String {
        let places = cards
            .chunk_by(|a, b| a.1 == b.1)
            .map(|same| format!("{} {preposition} {}", self.cards(same, known), self.world().place_name(same[0].1)));
        listed(&places.collect::<Vec<_>>(), "and")
    }

    /// The sentence for the first happening. The rest tell which cards a move showed.
    fn sentence(&self, history: &[Happening]) -> Option<String> {
        let (model, world, known) = (self.game.model(), self.world(), history[0].known_to(self.viewer));
        let verb =
            |cards: &[(usize, usize)], one: &'static str, many: &'static str| if cards.len() == 1 { one } else { many };
        let call = |name: &str, values: &Values| {
            let values: Vec<String> = values.iter().map(|(ty, value)| words(world, *ty, value, known)).collect();
            if values.is_empty() { name.to_string() } else { format!("{name}({})", values.join(", ")) }
        };
        Some(match &history[0].what {
            What::Turn { number, player } => {
                format!("{} {}", styled(BOLD, format!("Turn {number}:")), player_name(world, *player))
            }
            What::Decided { player, sealed, .. } => {
                let text = move_as_seen(model, history, self.viewer, None);
                match sealed {
                    true => format!("{} secretly chooses {}", player_name(world, *player), styled(BOLD, text)),
                    false => plays(world, *player, &text),
                }
            }
            What::Unsealed { player } => {
                let text = move_as_seen(
                    model,
                    std::slice::from_ref(self.sealed[*player].as_ref()?),
                    self.viewer,
                    Some(&history[1..]),
                );
                plays(world, *player, &text)
            }
            What::Cancelled { action } => format!("the {} is cancelled", model.actions[*action].name),
            What::Moved { cards, to, face_up } => {
                let usually_up = world.zone_at(*to).is_none_or(|zone| zone.sight == crate::model::world::Sight::Open);
                let facing = match (face_up, usually_up) {
                    (false, true) => ", face down",
                    (true, false) => ", face up",
                    _ => "",
                };
                format!(
                    "{} {} to {}{facing}",
                    self.cards_in_places(cards, known, "from"),
                    verb(cards, "goes", "go"),
                    world.place_name(*to)
                )
            }
            What::Turned { cards, face_up } => format!(
                "{} {} face {}",
                self.cards_in_places(cards, known, "in"),
                verb(cards, "turns", "turn"),
                if *face_up { "up" } else { "down" }
            ),
            What::Shuffled { zone, .. } => format!("{} is shuffled", world.zones[*zone].name),
            What::Picked(Type::CARD, _) if self.viewer.is_some() => "a card is picked at random".to_string(),
            What::Picked(ty, value) => format!("chance picks {}", words(world, *ty, value, known)),
            What::Shown { cards, .. } if cards.is_empty() => "no card fits, so none is shown".to_string(),
            What::Shown { cards, to } => {
                let audience =
                    if to.len() == world.players.len() { "everyone".to_string() } else { world.player_names(*to) };
                format!("{} {} shown to {audience}", self.cards_in_places(cards, known, "in"), verb(cards, "is", "are"))
            }
            What::Assigned { variable, index, value } => {
                let variable = &world.variables[*variable];
                if variable.role != crate::model::world::Role::Score && !self.trace {
                    return None;
                }
                let subject = variable.per.map_or(String::new(), |kind| {
                    format!("{}.", words(world, Type::One(kind), &(*index).into(), known))
                });
                format!("{subject}{} is now {}", variable.name, words(world, variable.ty, value, known))
            }
            What::Said { texts, values } => {
                let values = values.iter().map(|(ty, value)| {
                    words(world, *ty, value, known)
                        .trim_start_matches('[')
                        .replace(']', if ty.is_set() { "" } else { "]" })
                });
                texts.iter().zip(values.chain([String::new()])).map(|(text, value)| format!("{text}{value}")).collect()
            }
            _ if !self.trace => return None,
            What::Step(name) => styled(DIM, format!("step {name}")),
            What::Event { event, values } => format!("event {}", call(&model.events[*event].name, values)),
            What::Waits { effect, values } => format!(
                "{} waits for {}",
                call(&model.effects[*effect].name, values),
                model.phases[model.effects[*effect].phase?].name
            ),
            What::Phase(phase) => format!("phase {}", model.phases[*phase].name),
            What::Effect { effect, values } => format!("effect {}", call(&model.effects[*effect].name, values)),
            What::EffectDone | What::Captured { .. } => return None,
        })
    }
}

/// Cards dealt round and round from one place become one move to each zone.
fn gather_deals(world: &World, history: &[Happening]) -> Vec<Happening> {
    let deal = |happening: &Happening| match &happening.what {
        What::Moved { cards, to, face_up } if world.zone_at(*to).is_some() => {
            let from = cards.first()?.1;
            let has_one_source = cards.iter().all(|card| card.1 == from) && from != *to;
            has_one_source.then_some(((happening.span, from), (*to, *face_up)))
        }
        _ => None,
    };
    let mut gathered: Vec<Happening> = Vec::new();
    for run in history.chunk_by(|a, b| deal(a).zip(deal(b)).is_some_and(|(a, b)| a.0 == b.0)) {
        let start = gathered.len();
        for next in run {
            match (gathered[start..].iter_mut().find(|earlier| deal(earlier) == deal(next)), &next.what) {
                (Some(Happening { what: What::Moved { cards, .. }, known, .. }), What::Moved { cards: more, .. }) => {
                    cards.extend(more);
                    known.iter_mut().zip(&next.known).for_each(|(known, now)| *known |= *now & next.what.cards());
                }
                _ => gathered.push(next.clone()),
            }
        }
    }
    gathered
}

/// An action that is itself called `play` is not said twice.
fn plays(world: &World, player: usize, text: &str) -> String {
    format!("{} plays {}", player_name(world, player), styled(BOLD, text.strip_prefix("play ").unwrap_or(text)))
}
