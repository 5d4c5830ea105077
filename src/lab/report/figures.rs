//! Numbers as a reader wants them.

use serde_json::{Value as Json, json};

use crate::lab::metrics::{Measure, Unit};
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

/// The decimals to show: `usual`, or as many more as keep a small number from looking like 0.
fn decimals(number: f64, usual: usize) -> usize {
    const MOST: usize = 12;
    (usual..MOST).find(|&digits| number == 0.0 || number.abs() * 10f64.powi(digits as i32) > 0.5).unwrap_or(MOST)
}

pub fn decimal(number: f64, usual: usize) -> String {
    format!("{number:.*}", decimals(number, usual))
}

/// A rare thing keeps enough digits not to look like none, and likewise a near certainty.
fn points(share: f64) -> String {
    format!("{:.*}", decimals(100.0 * share.min(1.0 - share), 1), 100.0 * share)
}

pub fn percent(share: f64) -> String {
    points(share) + "%"
}

pub fn percent_range(rate: Estimate) -> String {
    format!("{} to {}", points(rate.low), points(rate.high))
}

/// With its sign, unless it rounds to 0.
fn signed(value: f64, digits: usize) -> String {
    let text = format!("{value:+.digits$}");
    if text.chars().any(|c| ('1'..='9').contains(&c)) { text } else { text[1..].to_string() }
}

impl Measure {
    /// What to multiply by for showing, and the digits to show: rates are in points.
    pub fn shown(&self) -> (f64, usize) {
        if matches!(self.unit(), Unit::Mean { .. }) { (1.0, 2) } else { (100.0, 1) }
    }

    /// The estimate as it is shown, and its decimals. Rounding must not move it out of its own interval.
    fn rounded(&self, estimate: Estimate) -> (f64, usize) {
        let (factor, usual) = self.shown();
        let (value, most) = (factor * estimate.value, decimals(factor * estimate.margin(), usual));
        let is_exact = |digits: &usize| (value * 10f64.powi(*digits as i32)).fract() == 0.0;
        (value, (usual..most).find(is_exact).unwrap_or(most))
    }

    pub fn value_text(&self, estimate: Estimate) -> String {
        let (value, digits) = self.rounded(estimate);
        match self.unit() {
            Unit::Rate => percent(estimate.value),
            Unit::Margin => signed(value, digits),
            Unit::Mean { .. } => format!("{value:.*}", digits.max(decimals(value, 0))),
        }
    }

    pub fn difference_text(&self, difference: Estimate) -> String {
        let (value, digits) = self.rounded(difference);
        signed(value, digits)
    }

    /// `±1.4`, which reaches the further end of the interval, or nothing if there are too few games to say.
    pub fn margin_text(&self, estimate: Estimate) -> String {
        let (factor, digits) = self.shown();
        if estimate.margin().is_finite() {
            format!("±{}", decimal(factor * estimate.margin(), digits))
        } else {
            String::new()
        }
    }

    /// An arm's own interval. It has both ends where `±` would pass what is possible.
    pub fn interval_text(&self, estimate: Estimate) -> String {
        let end = |end: f64| format!("{}{}", if end < 0.0 { "-" } else { "" }, points(end.abs()));
        match self.unit() {
            Unit::Rate => percent_range(estimate),
            Unit::Margin if estimate.value.abs() + estimate.margin() > 1.0 => {
                format!("{} to {}", end(estimate.low), end(estimate.high))
            }
            _ => self.margin_text(estimate),
        }
    }
}

/// A difference of rates, in points.
pub fn signed_points(share: f64) -> String {
    signed(100.0 * share, 1)
}

/// That of a rate or a difference of rates, in points.
pub fn margin(estimate: Estimate) -> String {
    format!("±{}", decimal(100.0 * estimate.margin(), 1))
}

pub fn interval(Estimate { value, low, high }: Estimate) -> Json {
    json!({ "estimate": value, "low": low, "high": high })
}
