//! Where every card lies, in plain form. The engine's own state is packed for speed.

use super::types::Value;
use super::world::{Sight, World};
use crate::bits::Bits;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// Each place's cards, from bottom to top.
    pub piles: Vec<Vec<usize>>,
    pub face_up: Bits,
    pub owners: Vec<Option<usize>>,
    /// Each variable's value, or its values by index.
    pub variables: Vec<Vec<Value>>,
}

impl Position {
    /// The table before set-up.
    pub fn start(world: &World) -> Self {
        let mut piles = vec![Vec::new(); world.places()];
        for (index, card) in world.cards.iter().enumerate() {
            piles[world.zone_place(card.home)].push(index);
        }
        Self {
            piles,
            face_up: world.cards_where(|card| world.zones[card.home].sight == Sight::Open),
            owners: world.cards.iter().map(|card| card.owner).collect(),
            variables: world.variables.iter().map(|variable| variable.start.clone()).collect(),
        }
    }

    /// The card's place and its height there.
    pub fn locate(&self, card: usize) -> (usize, usize) {
        let found = self
            .piles
            .iter()
            .enumerate()
            .find_map(|(place, pile)| Some((place, pile.iter().position(|&other| other == card)?)));
        found.expect("every card lies somewhere")
    }

    /// Cards as they lie: cells before zones, each from bottom to top.
    pub fn in_order(&self, cards: Bits) -> impl Iterator<Item = usize> {
        self.piles.iter().flatten().copied().filter(move |&card| cards.contains(card))
    }
}
