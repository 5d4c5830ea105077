//! The words for each kind of event.

use super::Narrator;
use crate::bits::Bits;
use crate::diagnostic::{counted, listed};
use crate::engine::{Audience, describe_cards, said};
use crate::engine::{EventKind, TraceEvent, Values, move_as_seen, words};
use crate::model::world::{Role, Sight};
use crate::model::{CardId, PlaceId, PlayerId, Type, World};
use crate::render::style::{BOLD, DIM, card_name, player_name, styled, tallied};

impl Narrator<'_> {
    /// The sentence for the first event. The rest tell which cards a move showed.
    pub(super) fn sentence(&self, history: &[TraceEvent]) -> Option<String> {
        let (model, world, known) = (self.game.model(), self.world(), history[0].known_to(self.viewer));
        let verb = |cards: &[(CardId, PlaceId)], one: &'static str, many: &'static str| {
            if cards.len() == 1 { one } else { many }
        };
        let call = |name: &str, values: &Values| {
            let values: Vec<String> = values.iter().map(|(ty, value)| words(world, *ty, value, known)).collect();
            if values.is_empty() { name.to_string() } else { format!("{name}({})", values.join(", ")) }
        };
        Some(match &history[0].kind {
            EventKind::Turn { number, player } => {
                format!("{} {}", styled(BOLD, format!("Turn {number}:")), player_name(world, *player))
            }
            EventKind::Decided { player, sealed, chosen, .. } => {
                let text = move_as_seen(model, history, self.viewer, None);
                match sealed {
                    true => format!("{} secretly chooses {}", player_name(world, *player), styled(BOLD, text)),
                    false if chosen.action.is_some_and(|action| model.actions[action].prompt.is_some()) => {
                        format!("{} chooses {}", player_name(world, *player), styled(BOLD, text))
                    }
                    false => plays(world, *player, &text),
                }
            }
            EventKind::Unsealed { player } => {
                let text = move_as_seen(
                    model,
                    std::slice::from_ref(self.sealed[*player].as_ref()?),
                    self.viewer,
                    Some(&history[1..]),
                );
                plays(world, *player, &text)
            }
            EventKind::Cancelled { action } => format!("the {} is cancelled", model.actions[*action].name),
            EventKind::Moved { cards, to, .. } if world.is_unseen(*to) => {
                format!("{} {} put away", self.cards_in_places(cards, known, "in"), verb(cards, "is", "are"))
            }
            EventKind::Moved { cards, to, face_up, .. } => {
                let usually_up = world.zone_at(*to).is_none_or(|zone| zone.sight == Sight::Open);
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
            EventKind::Turned { cards, face_up } => format!(
                "{} {} face {}",
                self.cards_in_places(cards, known, "in"),
                verb(cards, "turns", "turn"),
                if *face_up { "up" } else { "down" }
            ),
            EventKind::Shuffled { zone, .. } => format!("{} is shuffled", world.zones[*zone].name),
            EventKind::Picked(Type::CARD, _) if self.viewer.is_some() => "a card is picked at random".to_string(),
            EventKind::Picked(ty, value) => format!("chance picks {}", words(world, *ty, value, known)),
            EventKind::Shown { cards, .. } if cards.is_empty() => "no card fits, so none is shown".to_string(),
            EventKind::Shown { cards, to } => {
                let audience = match to.len() {
                    0 => "nobody".to_string(),
                    all if all == world.players.len() => "everyone".to_string(),
                    _ => world.player_names(*to),
                };
                format!("{} {} shown to {audience}", self.cards_in_places(cards, known, "in"), verb(cards, "is", "are"))
            }
            EventKind::Assigned { variable, index, value } => {
                let variable = &world.variables[*variable];
                if variable.role != Role::Score && variable.viewers.is_none() && !self.trace {
                    return None;
                }
                let subject = variable.per.map_or(String::new(), |kind| {
                    format!("{}.", words(world, Type::One(kind), &(*index).into(), known))
                });
                format!("{subject}{} is now {}", variable.name, words(world, variable.ty, value, known))
            }
            event @ EventKind::Said { .. } => format!("{}{}", self.hearers(&history[0]), said(world, event, known)?),
            EventKind::Hinted { cards, matching } => {
                format!("{}{}", self.hearers(&history[0]), self.hint(cards, *matching))
            }
            _ if !self.trace => return None,
            EventKind::Step(name) => styled(DIM, format!("step {name}")),
            EventKind::Event { event, values } => format!("event {}", call(&model.events[*event].name, values)),
            EventKind::Waits { effect, values } => format!(
                "{} waits for {}",
                call(&model.effects[*effect].name, values),
                model.phases[model.effects[*effect].phase?].name
            ),
            EventKind::Phase(phase) => format!("phase {}", model.phases[*phase].name),
            EventKind::Effect { effect, values } => format!("effect {}", call(&model.effects[*effect].name, values)),
            EventKind::Declined { effect, cards } => {
                let cards: Vec<&str> = cards.cards().map(|card| world.card_name(card)).collect();
                let whose = if cards.is_empty() { String::new() } else { format!(" to {}", listed(&cards, "and")) };
                styled(DIM, format!("effect {} is tested, and does not apply{whose}", model.effects[*effect].name))
            }
            EventKind::EffectDone | EventKind::Captured { .. } => return None,
        })
    }

    /// "ann is told: ", unless the event is for everyone.
    fn hearers(&self, event: &TraceEvent) -> String {
        let Audience::Private(players) = event.audience else { return String::new() };
        match players.len() {
            0 => "nobody is told: ".to_string(),
            count => format!(
                "{} {} told: ",
                self.world().player_names(players.iter().collect()),
                if count == 1 { "is" } else { "are" }
            ),
        }
    }

    /// "in bob.hand, cards 1 and 3 are red, and the others are not"
    fn hint(&self, cards: &[(CardId, PlaceId, usize)], matching: Bits) -> String {
        let (world, what) = (self.world(), describe_cards(self.world(), matching));
        let of_place = |pile: &[(CardId, PlaceId, usize)]| {
            let numbers = |fits: bool| {
                let numbers: Vec<String> = pile
                    .iter()
                    .filter(|one| matching.contains(one.0) == fits)
                    .map(|one| (one.2 + 1).to_string())
                    .collect();
                let (noun, verb) = if numbers.len() == 1 { ("card", "is") } else { ("cards", "are") };
                (!numbers.is_empty()).then(|| format!("{noun} {} {verb}", listed(&numbers, "and")))
            };
            let facts = match (numbers(true), numbers(false)) {
                (Some(fitting), Some(others)) => format!("{fitting} {what}, and {others} not"),
                (Some(fitting), None) => format!("{fitting} {what}"),
                (None, others) => format!("{} not {what}", others.unwrap_or_default()),
            };
            format!("in {}, {facts}", world.place_name(pile[0].1))
        };
        let places = cards.chunk_by(|a, b| a.1 == b.1).map(of_place);
        places
            .reduce(|all, next| format!("{all}; {next}"))
            .unwrap_or_else(|| format!("there is no card that could be {what}"))
    }

    pub(super) fn capture(&self, captures: &[TraceEvent], owner: Option<PlayerId>) -> String {
        let (mut cards, mut known) = (Vec::new(), Bits::EMPTY);
        for capture in captures {
            if let EventKind::Captured { card, place, .. } = capture.kind {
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

    pub(super) fn deal(&self, deals: &[TraceEvent]) -> String {
        let (mut cards, mut cells, mut known, mut up) = (Vec::new(), Vec::new(), Bits::EMPTY, true);
        for deal in deals {
            if let EventKind::Moved { cards: dealt, to, face_up, .. } = &deal.kind {
                cards.extend(dealt);
                cells.push(self.world().place_name(*to));
                (known, up) = (known | (deal.known_to(self.viewer) & deal.kind.cards()), *face_up);
            }
        }
        cells.dedup();
        format!(
            "{} go to {}{}",
            self.cards_in_places(&cards, known, "from"),
            listed(&cells, "and"),
            if up { "" } else { ", face down" }
        )
    }

    /// "7H and 2 cards": the known ones by name, in the order that they lay.
    fn cards(&self, cards: &[(CardId, PlaceId)], known: Bits) -> String {
        const MOST_NAMED: usize = 13;
        let world = self.world();
        let mut named: Vec<CardId> = cards.iter().map(|(card, _)| *card).filter(|&card| known.contains(card)).collect();
        if let [first, ..] = named[..]
            && named.len() == cards.len()
            && world.face(first).is_piece
            && named.iter().all(|&card| world.cards[card].face == world.cards[first].face)
        {
            let piece = world.card_name(first);
            let takes_plain_s = !piece.ends_with(['s', 'x', 'z', 'h', 'y', 'f', 'o']) && !piece.ends_with("man");
            return match named.len() {
                1 => format!("a {piece}"),
                several if takes_plain_s => counted(several, piece),
                several => format!("{several} of {piece}"),
            };
        }
        let mut names = tallied(named.iter().map(|&card| card_name(world, card)));
        if names.len() + cards.len() - named.len() > MOST_NAMED {
            named.clear();
            names.clear();
        }
        match cards.len() - named.len() {
            0 => {}
            1 => names.push("a card".to_string()),
            more => names.push(counted(more, "card")),
        }
        listed(&names, "and")
    }

    fn cards_in_places(&self, cards: &[(CardId, PlaceId)], known: Bits, preposition: &str) -> String {
        let world = self.world();
        let places = cards.chunk_by(|a, b| a.1 == b.1).map(|same| match world.is_unseen(same[0].1) {
            true => {
                let name = |&(card, _): &(CardId, PlaceId)| {
                    if known.contains(card) { card_name(world, card) } else { "card".to_string() }
                };
                format!(
                    "{}new {}",
                    if same.len() == 1 { "a " } else { "" },
                    listed(&tallied(same.iter().map(name)), "and")
                )
            }
            false => format!("{} {preposition} {}", self.cards(same, known), world.place_name(same[0].1)),
        });
        listed(&places.collect::<Vec<_>>(), "and")
    }
}

/// An action that is itself called `play` is not said twice.
fn plays(world: &World, player: PlayerId, text: &str) -> String {
    if text == "?" {
        return format!("{} makes a secret move", player_name(world, player));
    }
    format!("{} plays {}", player_name(world, player), styled(BOLD, text.strip_prefix("play ").unwrap_or(text)))
}
