//! The order in which cards lie: cells before zones, each from the bottom.

use super::{Machine, sets};
use crate::bytecode::address::Reg;
use crate::bytecode::layout::{ABOVE, BELOW, IS_SORTED};
use crate::limits::SET_WORDS;
use crate::model::{CardId, PlaceId};

/// A set of places that is quick to empty when it has few, however many the game has.
pub struct Places {
    words: [u64; 2 * SET_WORDS],
    /// The words that have any.
    in_use: u32,
}

impl Places {
    pub const NONE: Self = Self { words: [0; _], in_use: 0 };

    #[inline(always)]
    fn insert(&mut self, place: PlaceId) {
        let index = place.index() / 64 % self.words.len();
        self.words[index] |= 1 << (place.index() % 64);
        self.in_use |= 1 << index;
    }

    #[inline(always)]
    pub fn pop_first(&mut self) -> Option<PlaceId> {
        let index = self.in_use.trailing_zeros() as usize;
        let word = self.words.get_mut(index)?;
        let place = index * 64 + word.trailing_zeros() as usize;
        *word &= *word - 1;
        self.in_use ^= u32::from(*word == 0) << index;
        Some(place.into())
    }
}

impl<const WIDE: bool> Machine<'_, WIDE> {
    #[inline(always)]
    pub(super) fn is_sorted(&self, place: PlaceId) -> bool {
        self.node(self.program.layout.node(place), IS_SORTED) == 1
    }

    /// The first place that has any of the cards. It puts the others in `later`.
    #[inline(always)]
    pub(super) fn first_place(&self, cards: Reg, later: &mut Places) -> Option<PlaceId> {
        let width = self.card_words();
        let place = self.place_of(self.first(cards, width)?.into());
        let pile = self.contents(place);
        if sets::is_empty(
            width,
            #[inline(always)]
            |index| self.word(cards, index) & !self.word(pile, index),
        ) {
            return Some(place);
        }
        for index in 0..width {
            let mut rest = self.word(cards, index);
            while rest != 0 {
                let place = self.place_of(CardId::new(index * 64 + rest.trailing_zeros() as usize));
                later.insert(place);
                rest &= !self.word(self.contents(place), index);
            }
        }
        later.pop_first()
    }

    /// The card that lies after `skip` others of these.
    #[inline(always)]
    pub fn nth_card(&self, cards: Reg, mut skip: usize) -> Option<CardId> {
        let mut later = Places::NONE;
        let mut place = self.first_place(cards, &mut later)?;
        if skip == 0 && later.in_use == 0 && self.is_sorted(place) {
            return self.first(cards, self.card_words()).map(CardId::new);
        } else if skip == 0 {
            let mut node = self.node(self.program.layout.node(place), ABOVE);
            // Most often it is at or near the bottom.
            for _ in 0..4 {
                if self.has(cards, node) {
                    return Some(node.into());
                }
                node = self.node(node, ABOVE);
            }
        }
        loop {
            match self.nth_in(place, cards, skip) {
                Ok(card) => return Some(card),
                Err(left) => (place, skip) = (later.pop_first()?, left),
            }
        }
    }

    /// The same among those in one place. If there are too few, gives how many are still to be skipped.
    #[inline(always)]
    fn nth_in(&self, place: PlaceId, cards: Reg, skip: usize) -> Result<CardId, usize> {
        let pile = self.contents(place);
        let here = |index| self.word(cards, index) & self.word(pile, index);
        let count = sets::count(self.card_words(), here);
        if skip >= count {
            return Err(skip - count);
        } else if count == 1 || self.is_sorted(place) {
            return Ok(sets::nth(self.card_words(), here, skip, self.has_bit_deposit).into());
        }
        let (side, mut left) = if 2 * skip < count { (ABOVE, skip + 1) } else { (BELOW, count - skip) };
        let mut node = self.program.layout.node(place);
        while left > 0 {
            node = self.node(node, side);
            left -= usize::from(self.has(cards, node));
        }
        Ok(node.into())
    }
}
