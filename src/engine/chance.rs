//! Randomness. Everything is drawn from raw generator output here, so no library update can change a game.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::model::Value;

#[derive(Clone, Debug)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// The shuffles and rolls of one game of a run.
    pub fn for_chance(seed: u64, game: u64) -> Self {
        Self::numbered(seed, game, 0)
    }

    /// One player's choices in one game of a run.
    pub fn for_player(seed: u64, game: u64, player: usize) -> Self {
        Self::numbered(seed, game, player as u64 + 1)
    }

    #[inline]
    fn numbered(seed: u64, game: u64, stream: u64) -> Self {
        // Mixed at each step, so that neighbouring seeds and games share no streams.
        let mix = |value: u64| {
            let value = (value ^ value >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
            let value = (value ^ value >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
            value ^ value >> 32
        };
        Self(Xoshiro256PlusPlus::seed_from_u64(mix(mix(mix(seed).wrapping_add(game)).wrapping_add(stream))))
    }

    /// A number from 0 to `bound - 1`. The bias is below `bound` in 2^64.
    #[inline(always)]
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }
}

/// A chance event that a table without a stream waits at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Chance {
    Shuffle { zone: usize },
    Pick { options: crate::bits::Bits, cards: bool },
    Roll { least: i64, most: i64 },
}

/// How a chance event came out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Luck {
    /// The zone's cards from bottom to top.
    Order(Vec<usize>),
    Value(i64),
}

impl Chance {
    /// Whether `luck` is a way that this could come out, given the cards in each zone.
    pub fn allows(&self, luck: &Luck, cards_in: impl FnOnce(usize) -> Value) -> bool {
        match (self, luck) {
            (Chance::Shuffle { zone }, Luck::Order(order)) => {
                let mut sorted: Vec<Value> = order.iter().map(|&card| card.into()).collect();
                sorted.sort();
                sorted == cards_in(*zone).into_items()
            }
            (Chance::Pick { options, .. }, Luck::Value(value)) => options.iter().any(|option| option as i64 == *value),
            (Chance::Roll { least, most }, Luck::Value(value)) => (least..=most).contains(&value),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Stream;

    #[test]
    fn a_seed_always_gives_these_draws() {
        let mut stream = Stream::for_chance(7, 1);
        let mut cards: Vec<u8> = (0..10).collect();
        stream.shuffle(&mut cards);
        insta::assert_snapshot!(format!("{cards:?} {} {}", stream.below(1000), Stream::for_player(7, 1, 0).below(1000)), @"");
    }
}
