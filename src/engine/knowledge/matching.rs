//! Random ways to give each position a different card, from those that it could hold.
//!
//! Dealing greedily would be biased and could dead-end. This finds one matching and then wanders among the
//! others by steps that are each as likely as their reverse, so that all come to be equally likely.

use typed_index_collections::TiVec;

use crate::bits::Bits;
use crate::engine::rng::Rng;
use crate::model::CardId;

/// Steps for each tangled position, to forget the first matching.
const STEPS_TO_SETTLE: usize = 30;

#[derive(Default)]
pub struct Matching {
    /// The card at each position.
    pub cards: Vec<CardId>,
    /// The position of each card.
    holders: TiVec<CardId, u16>,
    classes: Vec<Class>,
    class_of: Vec<usize>,
    /// The positions of the classes that could hold more cards than they have room for.
    tangled: Vec<u16>,
    path: Vec<u16>,
}

/// Positions that could hold the same cards.
struct Class {
    positions: Vec<u16>,
    could: Vec<CardId>,
}

impl Matching {
    /// There must be one, and every card that a position could hold must be at some position in it.
    pub fn new(could: &[Bits], rng: &mut Rng) -> Self {
        let mut free = could.iter().fold(Bits::EMPTY, |all, &cards| all | cards);
        let mut holders = vec![None; free.iter().last().map_or(0, |last| last + 1)];
        let mut matching = Self { cards: vec![CardId::default(); could.len()], ..Self::default() };
        for (position, cards) in could.iter().enumerate() {
            make_room(position, could, &mut holders, &mut free, &mut Bits::default());
            let classes = &mut matching.classes;
            let class = classes.iter().position(|class| could[usize::from(class.positions[0])] == *cards);
            let class = class.unwrap_or_else(|| {
                classes.push(Class { positions: Vec::new(), could: cards.cards().collect() });
                classes.len() - 1
            });
            classes[class].positions.push(position as u16);
            matching.class_of.push(class);
        }
        for (card, holder) in holders.into_iter().enumerate() {
            holder.into_iter().for_each(|position| matching.cards[position] = card.into());
            matching.holders.push(holder.unwrap_or(0) as u16);
        }
        let tangled = matching.classes.iter().filter(|class| class.positions.len() < class.could.len());
        matching.tangled = tangled.flat_map(|class| class.positions.iter().copied()).collect();
        matching.wander(STEPS_TO_SETTLE * matching.tangled.len(), rng);
        matching
    }

    /// Moves on to another matching. It owes nothing to the last unless positions are tangled, and little then.
    pub fn stir(&mut self, rng: &mut Rng) {
        self.wander(self.tangled.len().div_ceil(2), rng);
    }

    fn wander(&mut self, steps: usize, rng: &mut Rng) {
        for _ in 0..steps {
            self.step(rng);
        }
        for Class { positions, .. } in &self.classes {
            for last in (1..positions.len()).rev() {
                let other = positions[rng.below(last as u64 + 1) as usize];
                self.cards.swap(positions[last].into(), other.into());
            }
        }
        for &position in &self.tangled {
            self.holders[self.cards[usize::from(position)]] = position;
        }
    }

    /// Each position asks for a card that it could hold, and that card's holder asks in turn. When the
    /// asking comes round to a position again, all in that ring get what they asked for.
    fn step(&mut self, rng: &mut Rng) {
        let mut position = self.tangled[rng.below(self.tangled.len() as u64) as usize];
        self.path.clear();
        let ring = loop {
            self.path.push(position);
            let could = &self.classes[self.class_of[usize::from(position)]].could;
            position = self.holders[could[rng.below(could.len() as u64) as usize]];
            if let Some(start) = self.path.iter().position(|&earlier| earlier == position) {
                break &self.path[start..];
            }
        };
        ring.windows(2).for_each(|pair| self.cards.swap(pair[0].into(), pair[1].into()));
        ring.iter().for_each(|&position| self.holders[self.cards[usize::from(position)]] = position);
    }
}

/// Finds a card for `position`, moving others on to cards that they could hold as well.
fn make_room(
    position: usize,
    could: &[Bits],
    holders: &mut [Option<usize>],
    free: &mut Bits,
    tried: &mut Bits,
) -> bool {
    let found = (could[position] & *free).first().inspect(|&card| free.remove(card)).or_else(|| {
        could[position].iter().find(|&card| {
            let is_new = !tried.contains(card);
            tried.insert(card);
            is_new && holders[card].is_some_and(|other| make_room(other, could, holders, free, tried))
        })
    });
    found.inspect(|&card| holders[card] = Some(position)).is_some()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use statrs::distribution::{ChiSquared, ContinuousCDF};

    use super::*;

    fn matchings(could: &[Bits], taken: Bits) -> usize {
        let Some((first, rest)) = could.split_first() else { return 1 };
        (*first - taken).iter().map(|card| matchings(rest, taken | Bits::single(card))).sum()
    }

    #[test]
    fn every_matching_is_equally_likely() {
        let puzzles: [&[&[usize]]; 4] = [
            &[&[0, 1, 2], &[0, 1, 2], &[0, 1, 2], &[3], &[4, 5], &[4, 5]],
            // Only all six together can change.
            &[&[0, 1], &[1, 2], &[2, 3], &[3, 4], &[4, 5], &[5, 0]],
            // A known card lost in a hand of three, beside a deck.
            &[&[0, 1, 2, 3, 4], &[0, 1, 2, 3, 4], &[0, 1, 2, 3, 4], &[1, 2, 3, 4], &[1, 2, 3, 4]],
            // Greedy dealing is far from even here.
            &[&[0, 1], &[0, 1, 2], &[0, 1, 2, 3], &[0, 1, 2, 3, 4], &[0, 1, 2, 3, 4, 5], &[0, 1, 2, 3, 4, 5]],
        ];
        for puzzle in puzzles {
            let could: Vec<Bits> = puzzle.iter().map(|cards| cards.iter().copied().collect()).collect();
            let (ways, mut rng) = (matchings(&could, Bits::EMPTY), Rng::for_chance(1, 1));
            let mut chain = Matching::new(&could, &mut rng);
            for is_fresh in [true, false] {
                let mut seen = BTreeMap::<Vec<CardId>, f64>::new();
                for _ in 0..200 * ways {
                    if is_fresh {
                        chain = Matching::new(&could, &mut rng);
                    } else {
                        (0..30).for_each(|_| chain.stir(&mut rng));
                    }
                    assert!(chain.cards.iter().zip(&could).all(|(&card, could)| could.contains(card)));
                    *seen.entry(chain.cards.clone()).or_default() += 1.0;
                }
                let deviation: f64 = seen.values().map(|count| (count - 200.0).powi(2) / 200.0).sum();
                assert_eq!(seen.len(), ways, "{puzzle:?}");
                assert!(ChiSquared::new(ways as f64 - 1.0).unwrap().sf(deviation) > 0.001, "{puzzle:?}: {seen:?}");
            }
        }
    }
}
