//! Whole numbers that add up the same in any order.

use std::collections::BTreeMap;
use std::num::Wrapping;

use serde::{Deserialize, Serialize};

/// A sum too large for a JSON number, so it is written as text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Wide(pub i128);

impl From<Wide> for String {
    fn from(wide: Wide) -> String {
        wide.0.to_string()
    }
}

impl TryFrom<String> for Wide {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Wide)
    }
}

/// Anything that adds up over games.
pub trait Merge {
    fn merge(&mut self, other: &Self);
}

/// Implements [`Merge`] for a struct by merging these of its fields. The others must be the same in every part.
macro_rules! merge_fields {
    ($type:ty { $($field:ident),+ }) => {
        impl $crate::lab::stats::Merge for $type {
            fn merge(&mut self, other: &Self) {
                $($crate::lab::stats::Merge::merge(&mut self.$field, &other.$field);)+
            }
        }
    };
}
pub(crate) use merge_fields;

impl Merge for u64 {
    fn merge(&mut self, other: &Self) {
        *self = self.saturating_add(*other);
    }
}

impl Merge for Wide {
    fn merge(&mut self, other: &Self) {
        self.0 = self.0.saturating_add(other.0);
    }
}

impl<T: Merge> Merge for Vec<T> {
    fn merge(&mut self, other: &Self) {
        self.iter_mut().zip(other).for_each(|(own, more)| own.merge(more));
    }
}

impl<T: Merge, const N: usize> Merge for [T; N] {
    fn merge(&mut self, other: &Self) {
        self.iter_mut().zip(other).for_each(|(own, more)| own.merge(more));
    }
}

impl<T: Merge> Merge for Option<T> {
    fn merge(&mut self, other: &Self) {
        self.iter_mut().zip(other).for_each(|(own, more)| own.merge(more));
    }
}

impl<K: Ord + Clone, T: Merge + Default> Merge for BTreeMap<K, T> {
    fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(key, more)| self.entry(key.clone()).or_default().merge(more));
    }
}

/// The lowest number of a game that showed something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FirstGame(pub Option<u64>);

impl FirstGame {
    pub fn offer(&mut self, number: u64) {
        self.0 = Some(self.0.map_or(number, |first| first.min(number)));
    }
}

impl Merge for FirstGame {
    fn merge(&mut self, other: &Self) {
        other.0.into_iter().for_each(|number| self.offer(number));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sums {
    pub sum: Wide,
    pub squares: Wide,
    /// It may wrap round, which [`Self::central`] undoes. Shards of format 1 have none.
    cubes: Option<Wide>,
    /// How many values were not 0.
    pub nonzero: u64,
}

impl Default for Sums {
    fn default() -> Self {
        Self { sum: Wide(0), squares: Wide(0), cubes: Some(Wide(0)), nonzero: 0 }
    }
}

impl Sums {
    #[inline]
    pub fn add(&mut self, value: i64) {
        self.add_times(value, 1);
    }

    #[inline]
    pub fn add_times(&mut self, value: i64, times: u64) {
        if value != 0 {
            let squares = i128::from(value) * i128::from(value) * i128::from(times);
            self.sum.0 += i128::from(value) * i128::from(times);
            self.squares.0 += squares;
            if let Some(Wide(cubes)) = &mut self.cubes {
                *cubes = cubes.wrapping_add(squares.wrapping_mul(value.into()));
            }
            self.nonzero += times;
        }
    }

    /// The sums of the squares and of the cubes of `count` values' distances from their mean.
    ///
    /// The values are first centred in whole numbers, since floats would lose a small spread of large values.
    pub fn central(&self, count: u64) -> (f64, f64) {
        let (n, sum, squares) = (Wrapping(i128::from(count.max(1))), Wrapping(self.sum.0), Wrapping(self.squares.0));
        let (two, three) = (Wrapping(2), Wrapping(3));
        let centre = Wrapping((sum + n / two).0.div_euclid(n.0));
        let first = (sum - n * centre).0 as f64;
        let second = (squares - centre * (two * sum - n * centre)).0 as f64;
        let offset = first / n.0 as f64;
        let third = self.cubes.map_or(0.0, |Wide(cubes)| {
            let third = Wrapping(cubes) - centre * (three * squares - centre * (three * sum - n * centre));
            third.0 as f64 - 3.0 * offset * second + 2.0 * offset * offset * first
        });
        ((second - offset * first).max(0.0), third)
    }
}

impl Merge for Sums {
    fn merge(&mut self, other: &Self) {
        self.sum.merge(&other.sum);
        self.squares.merge(&other.squares);
        self.cubes = self.cubes.zip(other.cubes).map(|(own, more)| Wide(own.0.wrapping_add(more.0)));
        self.nonzero.merge(&other.nonzero);
    }
}
