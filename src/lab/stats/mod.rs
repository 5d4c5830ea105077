//! Intervals and tests.

mod matrix;
mod sums;

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};
use statrs::function::beta::checked_beta_reg;
use statrs::statistics::{Data, Median};

pub use matrix::{best_mix, cycles};
pub(super) use sums::merge_fields;
pub use sums::{FirstGame, Merge, Sums, Wide};

/// The chance allowed that any of a family of tests reports something that is not there.
pub const FALSE_ALARMS: f64 = 0.05;
/// Cards dealt, cards played, openings and cells are four families, which share that chance.
pub const FALSE_FINDINGS: f64 = FALSE_ALARMS / 4.0;

/// Cochran's rule: Student's interval needs this many values for each unit of squared skewness.
const VALUES_PER_SKEWNESS: f64 = 25.0;
/// The Poisson means at which 1, 2 or 3 events, or more, have a chance of 5%.
const FEW_EVENTS: [f64; 3] = [0.051_293, 0.355_362, 0.817_691];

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
        let half_width = steady(quantile) * sd / (count as f64).sqrt();
        Self { value, low: value - half_width, high: value + half_width }
    }

    pub fn rate(successes: u64, trials: u64) -> Self {
        Self::share(successes as f64 / trials.max(1) as f64, trials as f64)
    }

    /// Wilson's interval. It is too short for 1 to 3 events, so there it has Brown, Cai and DasGupta's Poisson bound.
    pub fn share(value: f64, trials: f64) -> Self {
        let (value, trials) = (value.min(1.0), trials.max(1.0));
        let lower_bound = |share: f64| {
            let few = FEW_EVENTS.get(((share * trials).round() as usize).wrapping_sub(1));
            wilson_lower_bound(share, trials, z95()).min(few.map_or(1.0, |mean| mean / trials))
        };
        Self { value, low: lower_bound(value), high: (1.0 - lower_bound(1.0 - value)).max(value) }
    }

    pub fn negated(self) -> Self {
        Self { value: 0.0 - self.value, low: -self.high, high: -self.low }
    }

    pub fn divided_by(self, divisor: f64) -> Self {
        Self { value: self.value / divisor, low: self.low / divisor, high: self.high / divisor }
    }

    /// Leaves room for a kind of game that was too rare to come up in `count`, and that lies `step` from the rest.
    pub fn allowing_for_unseen(self, step: f64, count: u64) -> Self {
        let least = z95() * z95() * step / count.max(1) as f64;
        Self { low: self.low.min(self.value - least), high: self.high.max(self.value + least), ..self }
    }

    /// The distance to the further end of the interval.
    pub fn margin(self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }

    /// That of a normal estimate with so wide an interval.
    pub fn standard_error(self) -> f64 {
        (self.high - self.low) / (2.0 * 1.96)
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

pub fn wilson_lower_bound(share: f64, trials: f64, z: f64) -> f64 {
    let extra = z * z / trials;
    let half_width = (extra * share * (1.0 - share) + extra * extra / 4.0).sqrt();
    ((share + extra / 2.0 - half_width) / (1.0 + extra)).min(share).max(0.0)
}

/// The two-sided p-value of lying this many standard errors from 0.
pub fn normal_p_value(z: f64) -> f64 {
    if z.is_nan() { 1.0 } else { 2.0 * Normal::standard().sf(z.abs()) }
}

/// The two-sided p-value of an observed share of the trials, by the exact binomial test. The counts need not be whole.
pub fn binomial_p_value(observed: f64, expected: f64, trials: f64) -> f64 {
    /// From this variance on the normal curve is as good, and the beta function's series may not converge.
    const NORMAL_FROM: f64 = 1e4;
    let variance = trials * expected * (1.0 - expected);
    if variance > NORMAL_FROM {
        return normal_p_value((observed - expected) * trials / variance.sqrt());
    }
    let (observed, expected) =
        if observed < expected { (1.0 - observed, 1.0 - expected) } else { (observed, expected) };
    let tail = checked_beta_reg(observed * trials, (1.0 - observed) * trials + 1.0, expected);
    tail.map_or(1.0, |tail| (2.0 * tail).min(1.0))
}

impl Sums {
    /// The sample standard deviation of `count` values.
    pub fn sd(&self, count: u64) -> f64 {
        (self.central(count).0 / (count.max(2) - 1) as f64).sqrt()
    }

    /// The gap between two values that would have the same variance and skewness as these `count` values.
    pub fn typical_gap(&self, count: u64) -> f64 {
        let (squares, cubes) = self.central(count);
        if squares == 0.0 { 0.0 } else { (cubes * cubes / (squares * squares) + 4.0 * squares / count as f64).sqrt() }
    }

    /// Student's interval, widened where a few games carry the mean.
    ///
    /// The long side is then a score interval, whose variance grows with the mean as a count of rare events does.
    pub fn mean(&self, count: u64) -> Estimate {
        let mut estimate = Estimate::around(self.sum.0 as f64 / count.max(1) as f64, self.sd(count), count);
        let (squares, cubes) = self.central(count);
        if squares > 0.0 && VALUES_PER_SKEWNESS * cubes * cubes > squares * squares * squares {
            let (shift, half_width) = (z95() * z95() * cubes / squares / (2.0 * count as f64), estimate.margin());
            let end = estimate.value + shift + (shift * shift + half_width * half_width).sqrt().copysign(shift);
            (estimate.low, estimate.high) = (estimate.low.min(end), estimate.high.max(end));
        }
        estimate.allowing_for_unseen(1.0, count)
    }

    /// The mean of values that lie from `-bound` to `bound`, such as differences between rates.
    ///
    /// Bonett and Price's interval adds a value at each end, so that few differences do not give a narrow one.
    pub fn bounded_mean(&self, count: u64, bound: f64) -> Estimate {
        let (sum, n) = (self.sum.0 as f64, count as f64 + 2.0);
        let squares = self.squares.0 as f64 + 2.0 * bound * bound;
        let (value, half_width) = (sum / count.max(1) as f64, z95() * (squares - sum * sum / n).max(0.0).sqrt() / n);
        let (low, high) = ((sum / n - half_width).max(-bound), (sum / n + half_width).min(bound));
        Estimate { value, low: low.min(value), high: high.max(value) }
    }

    /// The p-value of the sum, if each value were as likely to have either sign. For rates it is McNemar's test.
    pub fn sign_flip_p_value(&self) -> f64 {
        let all_one_way = 2.0 * 0.5f64.powi(self.nonzero.min(1000) as i32);
        normal_p_value(self.sum.0 as f64 / (self.squares.0 as f64).sqrt()).max(all_one_way).min(1.0)
    }
}

/// It is 0 if there are no values.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    if values.is_empty() { 0.0 } else { Data::new(values).median() }
}

/// Which tests of a family show something, by Holm's method.
pub fn holm(p_values: &[f64], level: f64) -> Vec<bool> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut shown = vec![false; p_values.len()];
    let passing =
        order.iter().zip((1..=p_values.len()).rev()).take_while(|&(&test, left)| p_values[test] * left as f64 <= level);
    passing.for_each(|(&test, _)| shown[test] = true);
    shown
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, Discrete};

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
        assert!((sums(1..=5).mean(5).margin() - 2.776445 * 0.5f64.sqrt()).abs() < 1e-6);
    }

    #[test]
    fn no_differences_still_leave_doubt() {
        assert!(Sums::default().bounded_mean(100, 1.0).margin() > 0.02);
        assert_eq!(Sums::default().sign_flip_p_value(), 1.0);
        assert_eq!(sums([7; 5]).sign_flip_p_value(), 0.0625);
    }

    #[test]
    fn the_binomial_test_is_exact() {
        // 9 or 10 heads in 10 tosses come 11 times in 1,024, and no six in 20 rolls (5/6)^20 of the time.
        assert!((binomial_p_value(0.9, 0.5, 10.0) - 22.0 / 1024.0).abs() < 1e-12);
        assert!((binomial_p_value(0.0, 1.0 / 6.0, 20.0) - 2.0 * (5.0f64 / 6.0).powi(20)).abs() < 1e-12);
        assert_eq!([0.0, 0.5, 1.0].map(|share| binomial_p_value(share, share, 50.0)), [1.0; 3]);
    }

    #[test]
    fn moving_all_values_changes_no_moment() {
        let near = sums([0, 0, 1, 7]).central(4);
        assert_eq!(near, (34.0, 108.0));
        // These cubes wrap round.
        let (mut far, times) = (Sums::default(), 1 << 36);
        [0, 0, 1, 7].into_iter().for_each(|value| far.add_times(value + 2_000_000_000, times));
        assert_eq!(far.central(4 * times), (near.0 * times as f64, near.1 * times as f64));
    }

    /// The least and the mean of an interval's exact coverage, for 0.02 to 40 expected events in 200 games.
    fn coverage(interval: impl Fn(u64) -> Estimate, truth: impl Fn(f64) -> f64) -> (f64, f64) {
        let intervals: Vec<Estimate> = (0..=200).map(interval).collect();
        let at = |step: u32| {
            let rate = f64::from(step) / 10_000.0;
            let events = Binomial::new(rate, 200).unwrap();
            let holding = intervals.iter().zip(0..).filter(|(one, _)| (one.low..=one.high).contains(&truth(rate)));
            holding.map(|(_, count)| events.pmf(count)).sum::<f64>()
        };
        let all: Vec<f64> = (1..=2_000).map(at).collect();
        (all.iter().copied().fold(1.0, f64::min), all.iter().sum::<f64>() / all.len() as f64)
    }

    #[test]
    fn intervals_hold_rare_events() {
        let of =
            |usual: i64, rare: i64, events: u64| sums((0..200).map(|game| if game < events { rare } else { usual }));
        for (what, (least, mean)) in [
            ("a rate", coverage(|events| Estimate::rate(events, 200), |rate| rate)),
            ("a rate near 1", coverage(|events| Estimate::rate(200 - events, 200), |rate| 1.0 - rate)),
            ("a difference", coverage(|events| of(0, 2, events).bounded_mean(200, 2.0), |rate| 2.0 * rate)),
            ("a mean", coverage(|events| of(0, 1, events).mean(200), |rate| rate)),
            ("a mean that dips", coverage(|events| of(10, 9, events).mean(200), |rate| 10.0 - rate)),
        ] {
            println!("{what}: at least {least:.3}, and {mean:.3} on average");
            assert!(least > 0.92 && (0.945..0.975).contains(&mean), "{what}");
        }
    }

    #[test]
    fn holm_stops_at_the_first_test_that_fails() {
        assert_eq!(holm(&[0.04, 0.01, 0.03, 0.005], 0.05), [false, true, false, true]);
        assert_eq!(holm(&[0.05, 0.025], 0.05), [true, true]);
    }
}
