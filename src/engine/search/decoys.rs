//! Deals in which the searcher's own cards are changed too. The others in a search learn from these alone, or they
//! would come to know the one hand that every true deal has.

use std::collections::BTreeMap;

use typed_index_collections::TiVec;

use crate::bytecode::program::Program;
use crate::engine::knowledge::Mentions;
use crate::engine::rng::Rng;
use crate::engine::state::{Memory, State};
use crate::model::CardId;

/// What a player may know that others do not.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Privacy {
    #[default]
    Nothing,
    Cards,
    /// A secret variable, piece or move, which no decoy can change.
    More,
}

pub struct Decoys {
    pattern: State,
    mentions: Mentions,
    /// The cards that are not face up, by their backs.
    alike: Vec<Vec<CardId>>,
    shuffled: Vec<CardId>,
    replacement: TiVec<CardId, CardId>,
}

impl Decoys {
    /// The pattern must be laid out in the memory.
    pub fn new(program: &Program, memory: &Memory, pattern: &State) -> Self {
        let (world, mut alike) = (&program.model.world, BTreeMap::<_, Vec<CardId>>::new());
        let is_hidden = |&card: &CardId| !memory.is_face_up(card) && !world.is_unseen(memory.place_of(card));
        let hidden = || world.cards.keys().filter(is_hidden);
        for card in hidden() {
            alike.entry((world.back(card, memory.owner(card)), memory.owner(card))).or_default().push(card);
        }
        Self {
            pattern: pattern.clone(),
            mentions: Mentions::find(program, pattern, hidden().collect()),
            alike: alike.into_values().collect(),
            shuffled: Vec::new(),
            replacement: world.cards.keys().collect(),
        }
    }

    pub fn deal(&mut self, program: &Program, into: &mut State, rng: &mut Rng) {
        for cards in &self.alike {
            self.shuffled.clone_from(cards);
            rng.shuffle(&mut self.shuffled);
            cards.iter().zip(&self.shuffled).for_each(|(&card, &other)| self.replacement[card] = other);
        }
        into.words.clone_from(&self.pattern.words);
        self.mentions.exchange(&program.layout, into, &self.replacement);
    }
}
