//! Sets of small numbers: cards, cells, zones, players.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use crate::limits::SET_WORDS;

/// A set of `W` machine words. The default width fits every game.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bits<const W: usize = SET_WORDS>(pub [u64; W]);

impl<const W: usize> Bits<W> {
    pub const EMPTY: Self = Self([0; W]);

    #[inline(always)]
    pub fn single(member: impl Into<usize>) -> Self {
        let mut set = Self::EMPTY;
        set.insert(member);
        set
    }

    /// The numbers from 0 up to, but not including, `size`.
    pub fn below(size: usize) -> Self {
        Self(std::array::from_fn(|index| !u64::MAX.unbounded_shl(size.saturating_sub(64 * index).min(64) as u32)))
    }

    /// Widens a set that was stored in fewer words.
    pub fn from_words(words: &[u64]) -> Self {
        let mut set = Self::EMPTY;
        set.0[..words.len()].copy_from_slice(words);
        set
    }

    /// The set in the first `W` words.
    #[inline(always)]
    pub fn read(words: &[u64]) -> Self {
        Self(*words.first_chunk().expect("a whole set is there"))
    }

    /// Cuts a set down to the width of the game at hand.
    #[inline(always)]
    pub fn narrowed<const N: usize>(&self) -> Bits<N> {
        Bits::read(&self.0)
    }

    #[inline(always)]
    pub fn contains(self, member: impl Into<usize>) -> bool {
        let member = member.into();
        self.0[member / 64 % W] >> (member % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, member: impl Into<usize>) {
        let member = member.into();
        self.0[member / 64 % W] |= 1 << (member % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, member: impl Into<usize>) {
        let member = member.into();
        self.0[member / 64 % W] &= !(1 << (member % 64));
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(word * 64 + self.0[word].trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn pop_first(&mut self) -> Option<usize> {
        let index = self.0.iter().position(|&word| word != 0)?;
        let word = self.0[index];
        self.0[index] = word & (word - 1);
        Some(index * 64 + word.trailing_zeros() as usize)
    }

    /// The member with `skip` smaller ones before it. The set must be that large.
    #[inline(always)]
    pub fn nth(self, mut skip: usize) -> usize {
        let mut index = 0;
        while index + 1 < W && skip >= self.0[index].count_ones() as usize {
            skip -= self.0[index].count_ones() as usize;
            index += 1;
        }
        let mut word = self.0[index];
        for _ in 0..skip {
            word &= word.wrapping_sub(1);
        }
        index * 64 + word.trailing_zeros() as usize
    }

    /// Adds `distance`, which is less than the size of a set, to every member. Members that leave the range are lost.
    #[inline(always)]
    pub fn shifted(self, distance: i32) -> Self {
        if W == 1 {
            return Self([if distance < 0 { self.0[0] >> (-distance & 63) } else { self.0[0] << (distance & 63) }; W]);
        }
        if (1..64).contains(&distance) {
            let carry = |index: usize| if index > 0 { self.0[index - 1] >> (64 - distance) } else { 0 };
            return Self(std::array::from_fn(|index| self.0[index] << distance | carry(index)));
        } else if (-63..0).contains(&distance) {
            let carry = |index: usize| self.0.get(index + 1).map_or(0, |word| word << (64 + distance));
            return Self(std::array::from_fn(|index| self.0[index] >> -distance | carry(index)));
        }
        let (words, bits) = (distance.div_euclid(64), distance.rem_euclid(64) as u32);
        let word = |index: i32| self.0.get(index as usize).copied().unwrap_or(0);
        Self(std::array::from_fn(|index| {
            let source = index as i32 - words;
            word(source) << bits | word(source - 1).unbounded_shr(64 - bits)
        }))
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let (mut index, mut word) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                word = *self.0.get(index + 1)?;
                index += 1;
            }
            let member = index * 64 + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(member)
        })
    }
}

impl<const W: usize> Default for Bits<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const W: usize, T: Into<usize>> FromIterator<T> for Bits<W> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        let mut set = Self::EMPTY;
        members.into_iter().for_each(|member| set.insert(member));
        set
    }
}

impl<const W: usize> fmt::Debug for Bits<W> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

macro_rules! set_operator {
    ($operator:ident, $method:ident, $assign:ident, $assign_method:ident, |$a:ident, $b:ident| $combined:expr) => {
        impl<const W: usize> $operator for Bits<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for (word, other) in self.0.iter_mut().zip(other.0) {
                    let ($a, $b) = (*word, other);
                    *word = $combined;
                }
                self
            }
        }

        impl<const W: usize> $assign for Bits<W> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = $operator::$method(*self, other);
            }
        }
    };
}

set_operator!(BitAnd, bitand, BitAndAssign, bitand_assign, |a, b| a & b);
set_operator!(BitOr, bitor, BitOrAssign, bitor_assign, |a, b| a | b);
set_operator!(Sub, sub, SubAssign, sub_assign, |a, b| a & !b);

#[cfg(test)]
mod tests {
    use super::Bits;

    #[test]
    fn members_cross_word_boundaries() {
        let set: Bits<2> = [3_usize, 63, 64, 127].into_iter().collect();
        assert_eq!((0..4).map(|skip| set.nth(skip)).collect::<Vec<_>>(), [3, 63, 64, 127]);
        assert_eq!(set.shifted(1).iter().collect::<Vec<_>>(), [4, 64, 65]);
        assert_eq!(set.shifted(-4).iter().collect::<Vec<_>>(), [59, 60, 123]);
        assert_eq!(set.shifted(64).iter().collect::<Vec<_>>(), [67, 127]);
    }
}
