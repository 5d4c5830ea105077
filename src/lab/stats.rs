//! Sums that do not depend on the order of adding, and the intervals that come from them.

use statrs::distribution::{ContinuousCDF, Normal};

/// How many standard errors a 95% interval reaches each way.
pub fn z95() -> f64 {
    Normal::standard().inverse_cdf(0.975)
}

/// Wilson's 95% interval for a rate, which stays honest near 0 and 1.
pub fn wilson(successes: u64, trials: u64) -> (f64, f64) {
    let (z, n) = (z95(), trials.max(1) as f64);
    let rate = successes as f64 / n;
    let (centre, reach) = (rate + z * z / (2.0 * n), z * (rate * (1.0 - rate) / n + z * z / (4.0 * n * n)).sqrt());
    let scale = 1.0 + z * z / n;
    (((centre - reach) / scale).max(0.0), ((centre + reach) / scale).min(1.0))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moments {
    pub count: u64,
    pub sum: i128,
    pub squares: i128,
}

impl Moments {
    #[inline]
    pub fn add(&mut self, value: i64) {
        self.merge(&Self { count: 1, sum: value.into(), squares: i128::from(value) * i128::from(value) });
    }

    #[inline]
    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
    }

    pub fn mean(&self) -> f64 {
        self.sum as f64 / self.count.max(1) as f64
    }

    /// The sample standard deviation.
    pub fn sd(&self) -> f64 {
        let spread = self.squares as f64 - self.sum as f64 * self.mean();
        (spread.max(0.0) / (self.count.max(2) - 1) as f64).sqrt()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn wilson_matches_the_textbook_interval() {
        let (low, high) = super::wilson(81, 263);
        assert!((low - 0.2553).abs() < 1e-4 && (high - 0.3662).abs() < 1e-4, "{low} {high}");
    }
}
