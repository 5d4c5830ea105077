//! Differences between arms, taken deal by deal.

use super::learners::Learner;
use serde::{Deserialize, Serialize};

use super::branching::{Choices, Tested};
use crate::lab::metrics::{Measure, Totals, Unit};
use crate::lab::stats::{Merge, Sums, Wide};

/// Fewer differences than this say too little about how large the next could be.
const FEW_DIFFERENCES: u64 = 10;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    /// This arm less the base.
    Arm(usize),
    /// What a house rule does, averaged over all combinations of the others.
    Effect(String),
    /// How much more one does when the other is on.
    Interaction(String, String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contrast {
    pub question: Question,
    /// The arms that it adds, with 1, and takes away, with -1.
    pub signs: Vec<(usize, i64)>,
    /// The sums are of this many differences a deal.
    pub divisor: u32,
    pub games: u64,
    pub rows: Vec<(Measure, Sums)>,
    /// There are none unless several take turns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub learners: Vec<Learner>,
}

impl Contrast {
    pub fn tested(&self, arms: &[&Totals], choices: &Choices) -> Vec<Tested> {
        // All the pairs of arms may differ the same way in one deal.
        let pairs = self.signs.len() as f64 / 2.0;
        let widest_gap = |measure: &Measure| {
            let totals = self.signs.iter().filter_map(|&(arm, _)| arms.get(arm));
            totals.filter_map(|totals| Some(totals.sums_of(measure)?.typical_gap(totals.games))).fold(1.0, f64::max)
        };
        let means = |mean: &dyn Fn(&Learner) -> f64| {
            self.learners.iter().filter(|learner| learner.games > 0).map(mean).collect::<Vec<_>>()
        };
        let at = |sums: &[Wide], index: usize| sums.get(index).map_or(0.0, |sum| sum.0 as f64);
        let row = |(index, (measure, sums)): (usize, &(Measure, Sums))| {
            let estimate = match measure.unit() {
                Unit::Rate => sums.bounded_mean(self.games, pairs),
                Unit::Margin => sums.bounded_mean(self.games, pairs * 2.0 * measure.scale()),
                Unit::Mean { .. } => {
                    let step = if sums.nonzero < FEW_DIFFERENCES { widest_gap(measure) } else { 1.0 };
                    sums.mean(self.games).allowing_for_unseen(pairs * step, self.games)
                }
            };
            let divisor = measure.scale() * f64::from(self.divisor.max(1));
            let p_value = (sums.nonzero > 0).then(|| sums.sign_flip_p_value());
            Tested { measure: measure.clone(), estimate: estimate.divided_by(divisor), p_value }
                .allowing_for_learners(&means(&|learner| at(&learner.sums, index) / learner.games as f64 / divisor))
        };
        let weights = self.signs.iter().map(|&(arm, sign)| (arm, sign as f64 / f64::from(self.divisor.max(1))));
        let branching = choices.tested(weights.clone(), self.games).allowing_for_learners(&means(
            &|Learner { choices, .. }| {
                weights
                    .clone()
                    .enumerate()
                    .map(|(term, (_, weight))| weight * at(choices, 2 * term + 1) / at(choices, 2 * term).max(1.0))
                    .sum()
            },
        ));
        let mut all: Vec<Tested> = self.rows.iter().enumerate().map(row).chain([branching]).collect();
        all.sort_by_key(|tested| tested.measure.family);
        all
    }
}

impl Merge for Contrast {
    fn merge(&mut self, other: &Self) {
        self.games.merge(&other.games);
        self.learners.merge(&other.learners);
        self.rows.iter_mut().zip(&other.rows).for_each(|(own, more)| own.1.merge(&more.1));
    }
}
