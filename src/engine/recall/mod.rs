//! What each player has seen of a game, kept cheaply enough for the games that bots imagine and learn from.
//!
//! Its hashes hold only what the player saw. Its sets of cards follow a card even through a hand, where a person would
//! lose it, so in a true game bots go by the tracer's beliefs instead.

mod glimpses;
mod outlook;

pub use outlook::likeness;

use typed_index_collections::TiVec;

use crate::bits::Bits;
use crate::bytecode::layout::FACE_UP;
use crate::bytecode::program::{Note, Program};
use crate::engine::key::Key;
use crate::engine::state::Memory;
use crate::engine::vm::Vm;
use crate::model::fingerprint::mix;
use crate::model::world::Sight;
use crate::model::{CardId, PlaceId, PlayerId, Type};
use glimpses::{Glimpses, ONLOOKER};

#[derive(Clone, Default)]
pub struct Recall {
    pub minds: TiVec<PlayerId, Mind>,
    pub recent: Recent,
    glimpses: Glimpses,
    attention: Attention,
}

/// How much the players take in. Each step costs more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attention {
    Nothing,
    /// Only [`Mind::moves`] and [`Recall::recent`] are kept.
    Moves,
    #[default]
    News,
    /// The whole table at every pause, too. Their hashes are then exact information sets.
    Thorough,
}

/// The last moves as an onlooker saw them.
#[derive(Clone, Copy, Default)]
pub struct Recent {
    /// The latest is first.
    pub moves: [Option<(PlayerId, Key)>; 4],
    /// How many in a row the last mover has made.
    pub run: u32,
}

#[derive(Clone, Default)]
pub struct Mind {
    /// Every move, as this player saw it.
    pub moves: Key,
    /// All else that they have seen or been told: rolls, new cards and hints.
    pub news: Key,
    pub in_sight: Bits,
    /// The cards that they have seen since those were last shuffled.
    pub remembered: Bits,
    /// The cards that they have ever seen, and those that had an owner from the start.
    pub met: Bits,
    /// The secret pieces that they have been shown, each with where it then stood.
    pub spotted: Vec<(CardId, PlaceId)>,
    /// For each card, those that it could be by what they were told. It is empty if no rule tells.
    pub told: Vec<Bits>,
    /// The cards that fitted the last hint that they heard.
    pub last_hint: Bits,
}

impl Recall {
    pub fn new(attention: Attention) -> Self {
        Self { attention, ..Self::default() }
    }

    /// It holds from the next [`Self::begin`].
    pub(super) fn attend(&mut self, attention: Attention) {
        self.attention = attention;
    }

    /// Takes up a game of which nothing has been seen but what is now in sight.
    pub(super) fn begin(&mut self, program: &Program, memory: &Memory) {
        let (world, everything) = (&program.model.world, Bits::below(program.layout.cards));
        let ownerless = memory.cards(
            &program.layout,
            program.layout.owned_cards.entry(program.layout.players, program.layout.card_words()),
        );
        self.minds.resize_with(program.layout.players, Mind::default);
        self.glimpses.clear();
        self.recent = Recent::default();
        for (player, mind) in self.minds.iter_mut_enumerated() {
            (mind.moves, mind.news, mind.last_hint) = (Key::for_player(player), Key::default(), Bits::EMPTY);
            if self.attention < Attention::News {
                continue;
            }
            mind.in_sight = if program.has_secrets { memory.in_sight(program, player) } else { everything };
            (mind.remembered, mind.met) = (mind.in_sight, mind.in_sight | (everything - ownerless));
            mind.spotted.clear();
            mind.told.clear();
            // The tracer keeps this for a traced game.
            let keeps_hints = program.has_hints && self.attention == Attention::News;
            mind.told.resize(if keeps_hints { world.cards.len() } else { 0 }, everything);
        }
    }

    /// For a game that the player has imagined: they recall what they did of the true one.
    pub(super) fn inherit(&mut self, truth: &Recall, player: PlayerId) {
        let (Mind { moves, news, last_hint, .. }, own) = (&truth.minds[player], &mut self.minds[player]);
        (own.moves, own.news, own.last_hint, self.recent) = (*moves, *news, *last_hint, truth.recent);
    }

    /// Has each player take in, as news, the cards in their sight that can differ from deal to deal.
    pub(super) fn survey(&mut self, program: &Program, memory: &Memory) {
        let public = memory.cards(&program.layout, FACE_UP) - program.model.world.secret_pieces;
        for (player, mind) in self.minds.iter_mut_enumerated() {
            mind.take_in(program, memory, player, mind.in_sight - public);
        }
    }

    /// All that the player has to go by. Two games that they can tell apart differ in it, if it is thorough.
    pub(super) fn information_set(&self, program: &Program, memory: &Memory, player: PlayerId) -> Key {
        let mind = &self.minds[player];
        let key = mind.moves.then(mind.news);
        if program.has_secrets { key.with(outlook::of_table(program, memory, player, mind.in_sight)) } else { key }
    }

    pub(super) fn before_move(&mut self, program: &Program, vm: &Vm, player: PlayerId, index: usize) {
        if self.attention > Attention::Nothing {
            self.glimpses.add(program, vm, (player, index));
        }
    }

    /// At a decision or the end. `is_sealing` is whether others have yet to choose along with the last mover.
    pub(super) fn pause(&mut self, program: &Program, memory: &Memory, is_sealing: bool) {
        if self.attention >= Attention::News {
            self.look(program, memory);
        }
        if is_sealing && self.glimpses.moves.last().is_some_and(|glimpse| glimpse.is_sealed) {
            return;
        }
        if self.attention == Attention::Thorough && program.has_secrets {
            for (player, mind) in self.minds.iter_mut_enumerated() {
                mind.hear(outlook::of_table(program, memory, player, mind.in_sight));
            }
        }
        for glimpse in &self.glimpses.moves {
            let key_for = |viewer| self.glimpses.key(program, memory, glimpse, viewer);
            let (public, is_plain) = (key_for(ONLOOKER), self.glimpses.is_plain(program, memory, glimpse));
            for (player, mind) in self.minds.iter_mut().enumerate() {
                mind.moves = mind.moves.then(if is_plain { public } else { key_for(player) });
            }
            let Recent { moves, run } = &mut self.recent;
            *run = if moves[0].is_some_and(|(last, _)| last == glimpse.player) { *run + 1 } else { 1 };
            moves.rotate_right(1);
            moves[0] = Some((glimpse.player, public));
        }
        self.glimpses.clear();
    }

    fn look(&mut self, program: &Program, memory: &Memory) {
        for (player, mind) in self.minds.iter_mut_enumerated().filter(|_| program.has_secrets) {
            let in_sight = memory.in_sight(program, player);
            mind.take_in(program, memory, player, in_sight - mind.in_sight);
            mind.in_sight = in_sight;
            mind.spotted.retain(|&(piece, place)| memory.place_of(piece) == place);
        }
    }

    pub(super) fn note(&mut self, program: &Program, memory: &Memory, note: &Note) {
        let (layout, world) = (&program.layout, &program.model.world);
        if matches!(note, Note::Moved | Note::Turned) {
            return self.look(program, memory);
        }
        for (player, mind) in self.minds.iter_mut_enumerated() {
            match *note {
                Note::Shuffled { zone } => {
                    let (zone, everything) = (memory.id(zone), Bits::below(layout.cards));
                    let cards = memory.cards_in(layout, world.zone_place(zone));
                    let in_sight = cards & memory.in_sight(program, player);
                    (mind.remembered, mind.in_sight) = (mind.remembered - cards, mind.in_sight - (cards - in_sight));
                    cards.iter().take(mind.told.len()).for_each(|card| mind.told[card] = everything);
                    if world.zones[zone].sight != Sight::Hidden {
                        mind.take_in(program, memory, player, in_sight);
                    }
                }
                // A card that is picked is seen only when something is done with it.
                Note::Picked { value, is_secret: false } if !matches!(value.ty, Type::CARD | Type::CARDS) => {
                    mind.hear(outlook::of_value(program, value.ty, &memory.read(layout, value), Bits::EMPTY))
                }
                Note::Show { cards, to } if memory.players(to).contains(player) => {
                    mind.take_in(program, memory, player, memory.read(layout, cards).members())
                }
                Note::Reveal { cards, matching } => {
                    let [cards, matching] = [cards, matching].map(|reg| memory.cards(layout, reg));
                    mind.take_in(program, memory, player, cards & matching);
                    mind.hint(program, memory, cards, matching);
                }
                Note::Hint { cards, matching, to } if memory.players(to).contains(player) => {
                    mind.hint(program, memory, memory.cards(layout, cards), memory.cards(layout, matching))
                }
                Note::Say { ref texts, ref values, to } if to.is_none_or(|to| memory.players(to).contains(player)) => {
                    mind.hear(
                        texts
                            .iter()
                            .flat_map(|text| text.bytes())
                            .fold(0, |hash, byte| hash.rotate_left(7) ^ u64::from(byte)),
                    );
                    for &slot in values {
                        mind.hear(outlook::of_value(program, slot.ty, &memory.read(layout, slot), mind.in_sight));
                    }
                }
                _ => {}
            }
        }
    }
}

impl Mind {
    fn hear(&mut self, word: u64) {
        self.news = self.news.with(word);
    }

    /// Sees these cards where they lie.
    fn take_in(&mut self, program: &Program, memory: &Memory, player: PlayerId, cards: Bits) {
        if cards.is_empty() {
            return;
        }
        let on_the_table = cards.cards().filter(|&card| !program.model.world.is_unseen(memory.place_of(card)));
        self.hear(on_the_table.map(|card| outlook::placing(program, memory, card)).fold(0, u64::wrapping_add));
        (self.remembered, self.met) = (self.remembered | cards, self.met | cards);
        let spotted = (cards & memory.concealed_from(program, player)).cards();
        self.spotted.extend(spotted.map(|piece| (piece, memory.place_of(piece))));
    }

    /// Is told which of the cards are `matching`.
    fn hint(&mut self, program: &Program, memory: &Memory, cards: Bits, matching: Bits) {
        let spot = |card: CardId| {
            mix(memory.place_of(card).index() as u64, memory.height_of(&program.layout, card, Bits::EMPTY) as u64)
        };
        self.hear((cards & matching).cards().map(spot).fold(matching.0.into_iter().fold(0, mix), u64::wrapping_add));
        self.last_hint = matching;
        for card in cards.iter().take(self.told.len()) {
            self.told[card] =
                if matching.contains(card) { self.told[card] & matching } else { self.told[card] - matching };
        }
    }

    /// The cards that it can name where they lie, give or take those that have passed through a hand.
    pub fn known(&self, program: &Program) -> Bits {
        let spotted: Bits = self.spotted.iter().map(|&(piece, _)| piece).collect();
        self.in_sight | (self.remembered - program.model.world.secret_pieces) | spotted
    }
}
