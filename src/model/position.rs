//! Where every card lies, in plain form. The engine's own state is packed for speed.

use typed_index_collections::TiVec;

use super::ids::{CardId, PlaceId, PlayerId, VariableId};
use super::types::Value;
use super::world::{Sight, World};
use crate::bits::Bits;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// Each place's cards, from bottom to top.
    pub piles: TiVec<PlaceId, Vec<CardId>>,
    pub face_up: Bits,
    pub owners: TiVec<CardId, Option<PlayerId>>,
    /// Each variable's value, or its values by index.
    pub variables: TiVec<VariableId, Vec<Value>>,
    /// A [`visit`](super::fingerprint::visit) for each turn so far, if some rule asks about repetition.
    pub past: Vec<u64>,
}

impl Position {
    /// The table before set-up.
    pub fn start(world: &World) -> Self {
        let mut piles: TiVec<_, _> = world.places().map(|_| Vec::new()).collect();
        for (index, card) in world.cards.iter_enumerated() {
            piles[world.zone_place(card.home)].push(index);
        }
        Self {
            piles,
            face_up: world.cards_where(|card| world.zones[card.home].sight == Sight::Open),
            owners: world.cards.iter().map(|card| card.owner).collect(),
            variables: world.variables.iter().map(|variable| variable.start.clone()).collect(),
            past: Vec::new(),
        }
    }

    /// The card's place and its height there.
    pub fn locate(&self, card: CardId) -> (PlaceId, usize) {
        let found = self
            .piles
            .iter_enumerated()
            .find_map(|(place, pile)| Some((place, pile.iter().position(|&other| other == card)?)));
        found.expect("every card lies somewhere")
    }

    /// Cards as they lie: cells before zones, each from bottom to top.
    pub fn in_order(&self, cards: Bits) -> impl Iterator<Item = CardId> {
        self.piles.iter().flatten().copied().filter(move |&card| cards.contains(card))
    }
}
