//! What a search for settings came to.

use crate::lab::metrics::Measure;
use crate::lab::plan::{Aim, Dial};
use crate::lab::stats::Estimate;

#[derive(Clone, Debug)]
pub struct Tuned {
    pub dials: Vec<Dial>,
    pub gauges: Vec<Gauge>,
    /// Each dial's place among its values, and what that gave. There is none if no combination could be played.
    pub pick: Option<(Vec<usize>, Vec<Reading>)>,
    /// Whether those readings are from fresh seeds.
    pub is_confirmed: bool,
    /// The base's, on the same seeds.
    pub before: Option<Vec<Reading>>,
    /// From the greatest down.
    pub influences: Vec<Influence>,
    pub combinations: f64,
    pub tried: usize,
    /// The combinations that did not build, or in which a rule failed, and why the first did.
    pub unusable: usize,
    pub first_fault: Option<String>,
    /// All that were played, those that confirm the pick included.
    pub games: u64,
}

/// A measure with its target.
#[derive(Clone, Debug)]
pub struct Gauge {
    /// As it was asked for.
    pub key: String,
    pub measure: Measure,
    /// If it is an entrant's overall score, which is written like a rate, that entrant.
    pub entrant: Option<usize>,
    pub aim: Aim,
}

#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub estimate: Estimate,
    /// Of one game's value.
    pub sd: f64,
}

/// What happens if one dial of the pick is turned to its first value, and to its last.
#[derive(Clone, Debug)]
pub struct Influence {
    pub dial: usize,
    pub ends: [Option<Vec<Reading>>; 2],
    /// For each gauge, whether the games show that this moves it.
    pub moves: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Missed,
    /// It falls short, but its interval does not.
    MaybeMissed,
    /// It is met, but not by the whole interval.
    Met,
    SurelyMet,
}

impl Gauge {
    pub fn fit(&self, Reading { estimate, sd }: Reading) -> Fit {
        let (low, high) = self.aim.range(sd);
        match (low..=high).contains(&estimate.value) {
            true if low <= estimate.low && estimate.high <= high || sd == 0.0 => Fit::SurelyMet,
            true => Fit::Met,
            false if estimate.low <= high && estimate.high >= low && sd > 0.0 => Fit::MaybeMissed,
            false => Fit::Missed,
        }
    }

    /// The worst of their fits.
    pub fn fit_of_all(gauges: &[Self], readings: &[Reading]) -> Fit {
        gauges.iter().zip(readings).map(|(gauge, &reading)| gauge.fit(reading)).min().unwrap_or(Fit::Missed)
    }
}

impl Tuned {
    pub fn fit(&self) -> Fit {
        self.pick.as_ref().map_or(Fit::Missed, |(_, readings)| Gauge::fit_of_all(&self.gauges, readings))
    }
}
