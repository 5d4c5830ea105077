//! Sums that do not depend on the order of adding, and the intervals and tests that come from them.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The chance allowed that any of a family of tests reports something that is not there.
const FALSE_ALARMS: f64 = 0.05;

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

impl<T: Merge> Merge for [T] {
    fn merge(&mut self, other: &Self) {
        self.iter_mut().zip(other).for_each(|(own, more)| own.merge(more));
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sums {
    pub sum: Wide,
    pub squares: Wide,
    /// How many values were not 0.
    pub nonzero: u64,
}

impl Merge for Sums {
    fn merge(&mut self, other: &Self) {
        self.sum.merge(&other.sum);
        self.squares.merge(&other.squares);
        self.nonzero.merge(&other.nonzero);
    }
}

/// A figure and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Student's interval for a mean of `count` values. One value gives no bounds.
    pub fn around(value: f64, sd: f64, count: u64) -> Self {
        // The exact quantile is slow to find for many values, and by then it is the normal one to four places.
        let quantile = match count {
            0 | 1 => return Self { value, low: f64::NEG_INFINITY, high: f64::INFINITY },
            2..30_000 => StudentsT::new(0.0, 1.0, count as f64 - 1.0).map_or(f64::INFINITY, |t| t.inverse_cdf(0.975)),
            _ => z95(),
        };
        let reach = steady(quantile) * sd / (count as f64).sqrt();
        Self { value, low: value - reach, high: value + reach }
    }

    /// Wilson's interval for a rate, which stays honest near 0 and 1.
    pub fn rate(successes: u64, trials: u64) -> Self {
        let (z, n) = (z95(), trials.max(1) as f64);
        let value = (successes as f64 / n).min(1.0);
        let (centre, reach) =
            (value + z * z / (2.0 * n), z * (value * (1.0 - value) / n + z * z / (4.0 * n * n)).sqrt());
        let scale = 1.0 + z * z / n;
        Self {
            value,
            low: ((centre - reach) / scale).clamp(0.0, value),
            high: ((centre + reach) / scale).clamp(value, 1.0),
        }
    }

    pub fn divided_by(self, divisor: f64) -> Self {
        Self { value: self.value / divisor, low: self.low / divisor, high: self.high / divisor }
    }

    /// Half the width of the interval.
    pub fn reach(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    pub fn excludes_zero(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }
}

/// Drops the last digits, which can differ between platforms.
fn steady(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

fn z95() -> f64 {
    steady(Normal::standard().inverse_cdf(0.975))
}

/// The chance of lying this many standard errors from 0, or further, either way.
pub fn two_sided(z: f64) -> f64 {
    if z.is_nan() { 1.0 } else { 2.0 * Normal::standard().sf(z.abs()) }
}

impl Sums {
    #[inline]
    pub fn add(&mut self, value: i64) {
        self.add_times(value, 1);
    }

    #[inline]
    pub fn add_times(&mut self, value: i64, times: u64) {
        if value != 0 {
            self.sum.0 += i128::from(value) * i128::from(times);
            self.squares.0 += i128::from(value) * i128::from(value) * i128::from(times);
            self.nonzero += times;
        }
    }

    /// The sample standard deviation of `count` values.
    pub fn sd(&self, count: u64) -> f64 {
        let (sum, squares) = (self.sum.0 as f64, self.squares.0 as f64);
        ((squares - sum * sum / count.max(1) as f64).max(0.0) / (count.max(2) - 1) as f64).sqrt()
    }

    pub fn mean(&self, count: u64) -> Estimate {
        Estimate::around(self.sum.0 as f64 / count.max(1) as f64, self.sd(count), count)
    }

    /// The mean of differences between rates, of which `step` is one game's worth.
    ///
    /// Bonett and Price's interval adds a game each way, so that few differences do not give a narrow one.
    pub fn paired_rate(&self, count: u64, step: f64) -> Estimate {
        let (sum, n) = (self.sum.0 as f64, count as f64 + 2.0);
        let squares = self.squares.0 as f64 + 2.0 * step * step;
        let (value, reach) = (sum / count.max(1) as f64, z95() * (squares - sum * sum / n).max(0.0).sqrt() / n);
        Estimate { value, low: (sum / n - reach).min(value), high: (sum / n + reach).max(value) }
    }

    /// The chance of a sum this far from 0 if each difference were as likely to go either way. For rates it is McNemar's test.
    pub fn chance_if_no_difference(&self) -> f64 {
        let all_one_way = 2.0 * 0.5f64.powi(self.nonzero.min(1000) as i32);
        two_sided(self.sum.0 as f64 / (self.squares.0 as f64).sqrt()).max(all_one_way).min(1.0)
    }
}

/// Which tests of a family show something, by Holm's method, given the chance of each result if there were nothing.
pub fn holm(chances: &[f64]) -> Vec<bool> {
    let mut order: Vec<usize> = (0..chances.len()).collect();
    order.sort_by(|&a, &b| chances[a].total_cmp(&chances[b]));
    let mut shown = vec![false; chances.len()];
    let passing = order
        .iter()
        .zip((1..=chances.len()).rev())
        .take_while(|&(&test, left)| chances[test] * left as f64 <= FALSE_ALARMS);
    passing.for_each(|(&test, _)| shown[test] = true);
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sums(values: impl IntoIterator<Item = i64>) -> Sums {
        let mut sums = Sums::default();
        values.into_iter().for_each(|value| sums.add(value));
        sums
    }

    #[test]
    fn wilson_matches_the_textbook_interval() {
        let Estimate { low, high, .. } = Estimate::rate(81, 263);
        assert!((low - 0.2553).abs() < 1e-4 && (high - 0.3662).abs() < 1e-4, "{low} {high}");
    }

    #[test]
    fn a_mean_of_few_values_has_students_interval() {
        // The sd is the root of 2.5, and t for 4 degrees of freedom is 2.776445.
        assert!((sums(1..=5).mean(5).reach() - 2.776445 * 0.5f64.sqrt()).abs() < 1e-6);
    }

    #[test]
    fn no_differences_still_leave_doubt() {
        assert!(Sums::default().paired_rate(100, 1.0).reach() > 0.02);
        assert_eq!(Sums::default().chance_if_no_difference(), 1.0);
        assert_eq!(sums([7; 5]).chance_if_no_difference(), 0.0625);
    }

    #[test]
    fn holm_stops_at_the_first_test_that_fails() {
        assert_eq!(holm(&[0.04, 0.01, 0.03, 0.005]), [false, true, false, true]);
        assert_eq!(holm(&[0.05, 0.025]), [true, true]);
    }
}
