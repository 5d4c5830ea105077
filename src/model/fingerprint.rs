//! A hash of a position, in which copies of a card are alike. It is how repetition is noticed.

use super::ids::{CardId, PlaceId, PlayerId, VariableId};
use super::position::Position;
use super::types::{Kind, NONE, Type, Value};
use super::world::World;
use crate::bits::Bits;
use crate::limits::PLAYERS;

/// A position, however it is stored.
pub trait Stored {
    /// From bottom to top.
    fn pile(&self, place: PlaceId) -> impl Iterator<Item = CardId>;
    fn place_of(&self, card: CardId) -> PlaceId;
    fn is_face_up(&self, card: CardId) -> bool;
    fn owner(&self, card: CardId) -> Option<PlayerId>;
    fn value(&self, variable: VariableId, index: usize) -> Value;
}

#[inline(always)]
pub fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from((hash ^ word).wrapping_add(0x2545_f491_4f6c_dd1d)) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// What everyone can see, with the variables that count towards a repetition.
pub fn public(world: &World, position: &impl Stored) -> u64 {
    let cells = world.board.cells.iter().map(|cell| of_pile(world, position, cell.into()));
    with_board(world, position, cells.fold(0, u64::wrapping_add))
}

/// What everyone can see of one place. An empty one gives 0.
#[inline(always)]
pub fn of_pile(world: &World, position: &impl Stored, place: PlaceId) -> u64 {
    let hasher = Hasher { world, position, is_public: true };
    hasher.over_pile(0, place, |card| hasher.look(card))
}

/// [`public`], given the sum of the cells' piles.
#[inline(always)]
pub fn with_board(world: &World, position: &impl Stored, board: u64) -> u64 {
    let cards = world.seen_zone_places().map(|zone| of_pile(world, position, zone)).fold(board, u64::wrapping_add);
    Hasher { world, position, is_public: true }.with_variables(mix(0, cards), world.compared.iter().copied())
}

/// Everything that a rule could read.
pub fn whole(world: &World, position: &impl Stored) -> u64 {
    let hasher = Hasher { world, position, is_public: false };
    hasher.with_variables(hasher.over_cards(0, |card| hasher.look(card)), world.variables.keys())
}

/// An entry of a game's past: a turn of that player's began from this position.
pub fn visit(fingerprint: u64, player: PlayerId) -> u64 {
    fingerprint / PLAYERS as u64 * PLAYERS as u64 + player.index() as u64
}

/// How many turns of these players began from this position.
pub fn visits(past: &[u64], fingerprint: u64, players: Bits<1>) -> usize {
    let seats = PLAYERS as u64;
    past.iter().filter(|&&one| one / seats == fingerprint / seats && players.contains((one % seats) as usize)).count()
}

struct Hasher<'a, P> {
    world: &'a World,
    position: &'a P,
    is_public: bool,
}

impl<P: Stored> Hasher<'_, P> {
    #[inline(always)]
    fn with_variables(&self, cards: u64, variables: impl Iterator<Item = VariableId>) -> u64 {
        variables.fold(cards, |hash, id| {
            let variable = &self.world.variables[id];
            let value = |index: usize| self.value(variable.ty, self.position.value(id, index));
            if variable.per != Some(Kind::Card) {
                return (0..variable.start.len()).map(value).fold(hash, mix);
            }
            let is_open = variable.has_one_start();
            self.over_cards(hash, |card| if is_open || self.is_seen(card) { value(card.index()) } else { 0 })
        })
    }

    fn over_cards(&self, hash: u64, word: impl Fn(CardId) -> u64) -> u64 {
        let seen = self.world.places().filter(|&place| !self.world.is_unseen(place));
        seen.fold(hash, |hash, place| self.over_pile(hash, place, &word))
    }

    #[inline(always)]
    fn over_pile(&self, hash: u64, place: PlaceId, word: impl Fn(CardId) -> u64) -> u64 {
        // Piles' hashes are added up, and one round leaves too much of their words in the sum.
        self.position.pile(place).fold(hash, |hash, card| mix(mix(hash, word(card) ^ (place.index() as u64) << 48), 0))
    }

    fn is_seen(&self, card: CardId) -> bool {
        !self.is_public || self.position.is_face_up(card)
    }

    fn look(&self, card: CardId) -> u64 {
        let face = if self.is_seen(card) { self.world.cards[card].face as u64 + 1 } else { 0 };
        let owner = self.position.owner(card).map_or(0, |owner| owner.index() as u64 + 1);
        face << 8 | owner << 1 | u64::from(self.position.is_face_up(card))
    }

    /// A card goes by where it lies.
    fn value(&self, ty: Type, value: Value) -> u64 {
        let spot = |card: CardId| {
            let place = self.position.place_of(card);
            let height = self.position.pile(place).take_while(|&other| other != card).count();
            mix(place.index() as u64, if self.world.is_unseen(place) { 0 } else { (height as u64) << 32 })
        };
        match value {
            Value::One(NONE) => NONE as u64,
            _ if matches!(ty, Type::CARD | Type::CARDS) => value.members().cards().map(spot).fold(0, u64::wrapping_add),
            Value::Set(set) => set
                .0
                .into_iter()
                .zip(0..)
                .filter(|(word, _)| *word != 0)
                .fold(0, |hash, (word, index)| mix(mix(hash, index), word)),
            _ => value.one() as u64,
        }
    }
}

impl Stored for Position {
    fn pile(&self, place: PlaceId) -> impl Iterator<Item = CardId> {
        self.piles[place].iter().copied()
    }

    fn place_of(&self, card: CardId) -> PlaceId {
        self.locate(card).0
    }

    fn is_face_up(&self, card: CardId) -> bool {
        self.face_up.contains(card)
    }

    fn owner(&self, card: CardId) -> Option<PlayerId> {
        self.owners[card]
    }

    fn value(&self, variable: VariableId, index: usize) -> Value {
        self.variables[variable][index].clone()
    }
}
