//! The mean of one number a deal, that lies within known bounds.

use serde::{Deserialize, Serialize};

use super::learners::widened;
use crate::bots::Schooling;
use crate::lab::metrics::WHOLE;
use crate::lab::stats::{Estimate, Merge, Sums, Wide, merge_fields};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Score {
    pub deals: u64,
    sums: Sums,
    /// Each learner's deals and their sum. There are none unless several take turns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    learners: Vec<(u64, Wide)>,
}

impl Merge for (u64, Wide) {
    fn merge(&mut self, other: &Self) {
        self.0.merge(&other.0);
        self.1.merge(&other.1);
    }
}

merge_fields!(Score { deals, sums, learners });

impl Score {
    pub fn new(learners: u8) -> Self {
        Self { learners: vec![(0, Wide(0)); if learners > 1 { learners.into() } else { 0 }], ..Self::default() }
    }

    /// The value is in [`WHOLE`]s.
    pub fn add(&mut self, number: u64, value: i64) {
        self.deals += 1;
        self.sums.add(value);
        if let count @ 1.. = self.learners.len() {
            self.learners[Schooling::learner_of(number, count)].merge(&(1, Wide(value.into())));
        }
    }

    /// The mean of one term, if each value is the sum of so many from -1 to 1.
    pub fn mean(&self, terms: usize) -> Estimate {
        let bound = terms.max(1) as f64 * WHOLE as f64;
        let learners = self.learners.iter().filter(|(deals, _)| *deals > 0);
        let means: Vec<f64> = learners.map(|&(deals, Wide(sum))| sum as f64 / deals as f64 / bound).collect();
        let estimate = self.sums.bounded_mean(self.deals, bound).divided_by(bound);
        widened(estimate, &means).map_or(estimate, |(wide, _)| Estimate {
            low: wide.low.max(-1.0),
            high: wide.high.min(1.0),
            ..wide
        })
    }
}
