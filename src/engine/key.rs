//! Numbers for moves that stay the same from one deal of the hidden cards to the next, for a bot to remember them by.

use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::model::fingerprint::mix;
use crate::model::rules::Choice;
use crate::model::{CardId, PlayerId, Type};

/// A hash of a move, or of several things seen in a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub u64);

impl Key {
    #[inline(always)]
    pub fn with(self, word: u64) -> Self {
        Self(mix(self.0, word))
    }

    #[inline(always)]
    pub fn then(self, next: Key) -> Self {
        self.with(next.0.rotate_left(29))
    }

    /// Where a player's own sequence of moves begins.
    pub fn for_player(player: PlayerId) -> Self {
        Self::default().with(!(player.index() as u64))
    }

    /// `words` are the choices as a frame holds them. `tag` says what is known of a card, given whether it stands for
    /// its kind.
    #[inline(always)]
    pub(super) fn of(
        program: &Program,
        action: Option<usize>,
        words: impl Iterator<Item = u64>,
        tag: impl Fn(CardId, bool) -> u64,
    ) -> Self {
        let Some(action) = action else { return Self::default() };
        Self::of_choices(program, action, &program.model.actions[action].choices, words, tag)
    }

    /// The same, as far as these first choices of the action go.
    #[inline(always)]
    pub(super) fn of_choices(
        program: &Program,
        action: usize,
        choices: &[Choice],
        mut words: impl Iterator<Item = u64>,
        tag: impl Fn(CardId, bool) -> u64,
    ) -> Self {
        let mut key = Self::default().with(action as u64);
        for choice in choices {
            key = key.with(match program.model.type_of(choice.local) {
                Type::CARD => words.next().map_or(0, |card| tag(CardId::new(card as usize), choice.by_kind)),
                Type::CARDS => {
                    let mut cards: Bits = Bits::EMPTY;
                    cards.0[..program.layout.card_words()].fill_with(|| words.next().unwrap_or(0));
                    cards.cards().fold(0, |sum, card| mix(0, tag(card, false)).wrapping_add(sum))
                }
                _ => words.next().unwrap_or(0),
            });
        }
        key
    }
}

/// A hash table by keys, which need no more hashing.
pub type KeyMap<T> = std::collections::HashMap<Key, T, std::hash::BuildHasherDefault<AlreadyHashed>>;

#[derive(Default)]
pub struct AlreadyHashed(u64);

impl std::hash::Hasher for AlreadyHashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash << 8 | u64::from(byte));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
