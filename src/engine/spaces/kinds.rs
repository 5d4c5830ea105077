//! Numbers for the different cards that a game has, since copies are alike to a learner.

use typed_index_collections::TiVec;

use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::model::CardId;

#[derive(Clone)]
pub struct CardKinds {
    of_card: TiVec<CardId, usize>,
    /// The cards of each kind.
    pub sets: Vec<Bits>,
    /// In a game with secrets the last is `?`, for a card that the player cannot name.
    pub names: Vec<String>,
}

impl CardKinds {
    pub fn new(program: &Program) -> Self {
        let world = &program.model.world;
        let mut faces: Vec<usize> = world.cards.iter().map(|card| card.face).collect();
        faces.sort_unstable();
        faces.dedup();
        let names = faces.iter().map(|&face| world.faces[face].spellings[0].clone());
        Self {
            of_card: world.cards.iter().map(|card| faces.partition_point(|&face| face < card.face)).collect(),
            sets: faces.iter().map(|&face| world.copies_of(face)).collect(),
            names: names.chain(program.has_secrets.then(|| "?".to_string())).collect(),
        }
    }

    #[inline]
    pub fn of(&self, card: CardId, known: &Bits) -> usize {
        if known.contains(card) { self.of_card[card] } else { self.names.len() - 1 }
    }
}
