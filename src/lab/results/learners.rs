//! The luck of learning. Where several learners take turns, a difference between arms is had from each of them.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::branching::Tested;
use crate::lab::stats::{Estimate, Wide, merge_fields};

/// The deals that one learner played.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Learner {
    pub games: u64,
    /// For each row of the contrast.
    pub sums: Vec<Wide>,
    /// For each of its arms, the moves made and then those offered.
    pub choices: Vec<Wide>,
}

merge_fields!(Learner { games, sums, choices });

/// The estimate, wider by as much as the learners' `means` differ beyond the luck of their games, and its p-value.
///
/// Only that excess is known from so few, so the degrees of freedom are Satterthwaite's.
pub fn widened(estimate: Estimate, means: &[f64]) -> Option<(Estimate, f64)> {
    let Estimate { value, low, high } = estimate;
    let (count, mean) = (means.len() as f64, means.iter().sum::<f64>() / means.len() as f64);
    let between = means.iter().map(|one| (one - mean) * (one - mean)).sum::<f64>() / (count * (count - 1.0));
    let within = estimate.standard_error().powi(2);
    if means.len() < 2 || between <= within {
        return None;
    }
    let freedom = ((count - 1.0) * (between / (between - within)).powi(2)).min(1e4);
    let reach = Estimate::around(value, between.sqrt() * (freedom.floor() + 1.0).sqrt(), freedom as u64 + 1);
    let p_value = StudentsT::new(0.0, 1.0, freedom.floor()).map_or(1.0, |t| 2.0 * t.sf(value.abs() / between.sqrt()));
    Some((Estimate { value, low: low.min(reach.low), high: high.max(reach.high) }, p_value))
}

impl Tested {
    pub fn allowing_for_learners(self, means: &[f64]) -> Self {
        let Some((estimate, p_value)) = widened(self.estimate, means) else { return self };
        Self { estimate, p_value: self.p_value.map(|own| own.max(p_value)), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::{Estimate, Tested};
    use crate::engine::Rng;
    use crate::lab::metrics::{Family, Measure};

    /// How often the interval holds the truth of 0, if a learner's luck is `luck` times that of its games.
    fn coverage(luck: f64) -> f64 {
        const RUNS: usize = 4_000;
        let mut rng = Rng::for_chance(1, 1);
        let mut normal = || (0..12).map(|_| rng.below(1_001) as f64 / 1e3).sum::<f64>() - 6.0;
        let covers = |_: &usize| {
            let means = [(); 4].map(|()| normal() + luck * normal());
            let value = means.iter().sum::<f64>() / 4.0;
            let estimate = Estimate { value, low: value - 0.98, high: value + 0.98 };
            let tested = Tested { measure: Measure::of(Family::Turns), estimate, p_value: None };
            !tested.allowing_for_learners(&means).estimate.excludes_zero()
        };
        (0..RUNS).filter(covers).count() as f64 / RUNS as f64
    }

    #[test]
    fn intervals_hold_the_truth_however_much_learners_differ() {
        for (luck, least) in [(0.0, 0.95), (1.0, 0.89), (2.0, 0.87), (10.0, 0.93)] {
            assert!((least..0.985).contains(&coverage(luck)), "{} at {luck}", coverage(luck));
        }
    }
}
