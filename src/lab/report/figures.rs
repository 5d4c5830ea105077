//! Numbers as a reader wants them.

use crate::lab::measures::{Measure, Unit};
use crate::lab::stats::Estimate;

/// `12,345`.
pub fn count(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 game`, `12,345 games`.
pub fn games_text(games: u64) -> String {
    format!("{} game{}", count(games), if games == 1 { "" } else { "s" })
}

/// A rare thing keeps enough digits not to look like none, and likewise a near certainty.
pub fn percent(share: f64) -> String {
    let nearest_end = share.min(1.0 - share) * 100.0;
    let digits = (1..7).find(|&digits| nearest_end <= 0.0 || nearest_end * 10f64.powi(digits) >= 0.5).unwrap_or(7);
    format!("{:.*}%", digits as usize, 100.0 * share)
}

pub fn percent_range(rate: Estimate) -> String {
    format!("{:.1} to {:.1}", 100.0 * rate.low, 100.0 * rate.high)
}

/// With its sign, unless it rounds to 0.
fn signed(value: f64, digits: usize) -> String {
    let text = format!("{value:+.digits$}");
    if text.chars().any(|c| ('1'..='9').contains(&c)) { text } else { text[1..].to_string() }
}

impl Measure {
    /// What to multiply by for showing, and the digits to show: rates are in points.
    pub fn shown(&self) -> (f64, usize) {
        if self.unit() == Unit::Mean { (1.0, 2) } else { (100.0, 1) }
    }

    pub fn value_text(&self, value: f64) -> String {
        match self.unit() {
            Unit::Rate => percent(value),
            Unit::Margin => self.difference_text(value),
            Unit::Mean => format!("{value:.2}"),
        }
    }

    pub fn difference_text(&self, difference: f64) -> String {
        let (factor, digits) = self.shown();
        signed(factor * difference, digits)
    }

    /// `±1.4`, or nothing if there are too few games to say.
    pub fn reach_text(&self, estimate: Estimate) -> String {
        let (factor, digits) = self.shown();
        if estimate.reach().is_finite() { format!("±{:.digits$}", factor * estimate.reach()) } else { String::new() }
    }
}
