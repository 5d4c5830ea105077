//! What is printed on the cards, in the form that features want.

use std::collections::BTreeSet;

use typed_index_collections::TiVec;

use crate::bits::Bits;
use crate::model::{CardId, Kind, World};

/// Of each sort of property, only the first so many make features.
const MOST_PROPERTIES: usize = 4;
const MOST_CATEGORIES: usize = 16;
pub const MOST_SUITS: usize = 8;

pub struct Deck {
    pub faces: Vec<FaceFacts>,
    /// For each face, the words of the set of its copies that have any.
    pub copies: Vec<(usize, usize, u64)>,
    pub copies_of: Vec<Bits>,
    /// How many different faces the game's cards have.
    pub variety: usize,
    /// Whether the cards come in ranks and suits.
    pub is_ranked: bool,
    pub rungs: TiVec<CardId, Option<Rung>>,
}

#[derive(Default)]
pub struct FaceFacts {
    /// Each numeric property, with its value as a share of the largest.
    pub amounts: Vec<(usize, f32)>,
    /// Each property that sorts the cards into a few categories, with its value.
    pub categories: Vec<(usize, usize)>,
    pub per_copy: f32,
}

/// A card's suit and its place among the ranks, both from 0.
#[derive(Clone, Copy)]
pub struct Rung {
    pub suit: u8,
    pub rank: u8,
}

/// For each suit, the set of ranks that some cards have.
pub type Ranks = [u64; MOST_SUITS];

impl Deck {
    pub fn new(world: &World) -> Self {
        let used: BTreeSet<usize> = world.cards.iter().map(|card| card.face).collect();
        let values_of = |property: usize| -> Vec<i64> {
            let values: BTreeSet<i64> = used.iter().filter_map(|&face| world.faces[face].value_of(property)).collect();
            values.into_iter().collect()
        };
        let values: Vec<Vec<i64>> = (0..world.properties.len()).map(values_of).collect();
        let is_numeric = |at: &usize| world.properties[*at].numeric || world.properties[*at].kind == Kind::Number;
        let varied = || (0..values.len()).filter(|&property| values[property].len() > 1);
        let numeric: Vec<usize> = varied().filter(is_numeric).take(MOST_PROPERTIES).collect();
        let is_category = |at: &usize| !is_numeric(at) && values[*at].len() <= MOST_CATEGORIES.min(used.len() / 2);
        let categories: Vec<usize> = varied().filter(is_category).take(MOST_PROPERTIES).collect();
        let copies_of: Vec<Bits> = (0..world.faces.len()).map(|face| world.copies_of(face)).collect();
        let facts = |(face, copies): (&crate::model::world::Face, &Bits)| {
            let largest =
                |property: usize| values[property].iter().map(|value| value.unsigned_abs()).max().unwrap_or(1);
            let amount =
                |&at: &usize| Some((at, face.value_of(at).filter(|&value| value != 0)? as f32 / largest(at) as f32));
            FaceFacts {
                amounts: numeric.iter().filter_map(amount).collect(),
                categories: categories.iter().filter_map(|&at| Some((at, face.value_of(at)? as usize))).collect(),
                per_copy: 1.0 / copies.len().max(1) as f32,
            }
        };
        let rung = |face: usize, rank: usize, suit: Option<usize>| {
            let number = |at: usize| values[at].binary_search(&world.faces[face].value_of(at)?).ok();
            Some(Rung { suit: suit.map_or(Some(0), number)? as u8, rank: number(rank)? as u8 })
        };
        // A rank and a suit are a number and a category that between them name nearly every card.
        let names_the_cards = |&(rank, suit): &(usize, Option<usize>)| {
            let pairs = used.iter().filter_map(|&face| rung(face, rank, suit)).map(|rung| (rung.suit, rung.rank));
            values[rank].len() <= 64 && 10 * pairs.collect::<BTreeSet<_>>().len() >= 8 * used.len()
        };
        let suits =
            || categories.iter().filter(|&&at| values[at].len() <= MOST_SUITS).map(|&at| Some(at)).chain([None]);
        let ladder = numeric.iter().flat_map(|&rank| suits().map(move |suit| (rank, suit))).find(names_the_cards);
        let words = |(face, copies): (usize, &Bits)| {
            copies.0.into_iter().enumerate().filter(|&(_, bits)| bits != 0).map(move |(word, bits)| (face, word, bits))
        };
        Self {
            faces: world.faces.iter().zip(&copies_of).map(facts).collect(),
            copies: copies_of.iter().enumerate().flat_map(words).collect(),
            variety: used.len(),
            is_ranked: ladder.is_some(),
            rungs: world.cards.iter().map(|card| ladder.and_then(|(rank, suit)| rung(card.face, rank, suit))).collect(),
            copies_of,
        }
    }

    /// Visits each face that some of the cards have, with how many do. `size` is about how many cards there are.
    #[inline(always)]
    pub fn tally(&self, world: &World, cards: &Bits, size: usize, mut visit: impl FnMut(usize, usize)) {
        if 2 * size < self.copies.len() {
            let mut rest = *cards;
            while let Some(card) = rest.first() {
                let face = world.cards.raw[card].face;
                if self.faces[face].per_copy == 1.0 {
                    rest.remove(card);
                    visit(face, 1);
                } else {
                    visit(face, (rest & self.copies_of[face]).iter().count());
                    rest -= self.copies_of[face];
                }
            }
            return;
        }
        for words in self.copies.chunk_by(|a, b| a.0 == b.0) {
            let count: u32 = words.iter().map(|&(_, word, bits)| (cards.0[word] & bits).count_ones()).sum();
            if count > 0 {
                visit(words[0].0, count as usize);
            }
        }
    }

    #[inline(always)]
    pub fn add_ranks(&self, cards: Bits, ranks: &mut Ranks) {
        cards
            .cards()
            .filter_map(|card| self.rungs[card])
            .for_each(|rung| ranks[usize::from(rung.suit)] |= 1 << rung.rank);
    }
}

impl Rung {
    pub const GAPS: usize = 9;

    /// How far it lies above the best of its suit among some cards, or if they have none, above the bottom.
    #[inline(always)]
    pub fn gap(self, ranks: &Ranks) -> usize {
        match ranks[usize::from(self.suit)].checked_ilog2() {
            Some(best) => ((i32::from(self.rank) - best as i32).clamp(-2, 3) + 2) as usize,
            None => 6 + usize::from(self.rank).min(2),
        }
    }

    /// How many of its suit are higher and how many lower, each up to 3.
    #[inline(always)]
    pub fn standing(self, ranks: &Ranks) -> usize {
        let own = ranks[usize::from(self.suit)];
        let [higher, lower] = [own >> self.rank >> 1, own & ((1 << self.rank) - 1)].map(|set| set.count_ones().min(3));
        (4 * higher + lower) as usize
    }

    /// How many suits have its rank.
    #[inline(always)]
    pub fn pairs(self, ranks: &Ranks) -> usize {
        ranks.iter().map(|suit| (suit >> self.rank & 1) as usize).sum()
    }
}
