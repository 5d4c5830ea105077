//! Randomness. Everything is drawn from raw generator output here, so no library update can change a game.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};

use crate::bits::Bits;
use crate::model::PlayerId;

#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// The shuffles and rolls of one game of a run.
    pub fn for_chance(seed: u64, game: u64) -> Self {
        Self::numbered(seed, game, 0)
    }

    /// One player's choices in one game of a run.
    #[inline]
    pub fn for_player(seed: u64, game: u64, player: PlayerId) -> Self {
        Self::numbered(seed, game, player.index() as u64 + 1)
    }

    /// A hint's search after so many moves. Game 0 is in no run.
    pub fn for_hint(seed: u64, moves: usize) -> Self {
        Self::numbered(seed, 0, moves as u64 + 1)
    }

    #[inline]
    fn numbered(seed: u64, game: u64, rng: u64) -> Self {
        // Mixed at each step, so that neighbouring seeds and games share no generators.
        let mix = |value: u64| {
            let value = (value ^ value >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
            let value = (value ^ value >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
            value ^ value >> 32
        };
        Self(Xoshiro256PlusPlus::seed_from_u64(mix(mix(mix(seed).wrapping_add(game)).wrapping_add(rng))))
    }

    /// A generator of its own, for work that must not disturb this one.
    #[inline]
    pub fn fork(&mut self) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(self.0.next_u64()))
    }

    /// A number from 0 to `bound - 1`. The bias is below `bound` in 2^64.
    #[inline(always)]
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// One member of a set, which must have some.
    #[inline(always)]
    pub fn pick<const W: usize>(&mut self, set: Bits<W>) -> usize {
        set.nth(self.below(set.len() as u64) as usize)
    }

    #[inline(always)]
    pub fn roll(&mut self, least: i64, most: i64) -> i64 {
        least + self.below((most - least + 1) as u64) as i64
    }

    #[inline(always)]
    pub fn shuffle<T: Copy>(&mut self, items: &mut [T]) {
        self.shuffle_into(items, |items, place, item| items[place] = item);
    }

    /// Fisher and Yates's shuffle. It gives `settle` each item with its place, from the last to the first.
    #[inline(always)]
    pub fn shuffle_into<T: Copy>(&mut self, items: &mut [T], mut settle: impl FnMut(&mut [T], usize, T)) {
        // A copy stays in registers.
        let mut rng = self.clone();
        for last in (0..items.len()).rev() {
            let other = if last > 0 { rng.below(last as u64 + 1) as usize } else { 0 };
            let (moved, item) = (items[last], items[other]);
            items[other] = moved;
            settle(items, last, item);
        }
        *self = rng;
    }
}

#[cfg(test)]
mod tests {
    use super::Rng;

    #[test]
    fn a_seed_always_gives_these_draws() {
        let mut rng = Rng::for_chance(7, 1);
        let mut cards: Vec<u8> = (0..10).collect();
        rng.shuffle(&mut cards);
        insta::assert_snapshot!(format!("{cards:?} {} {}", rng.below(1000), Rng::for_player(7, 1, 0.into()).below(1000)), @"[1, 2, 3, 9, 0, 7, 8, 5, 6, 4] 369 454");
    }
}
