//! What a typical card is worth, and how far from that is unusual. A few odd cards move neither.

use crate::lab::stats::median;

/// An outlier is this many robust standard deviations from the norm (Iglewicz and Hoaglin, 1993).
const OUTLIER: f64 = 3.5;
/// A card is also weak with less than this share of the norm's worth, if that is so many of those below it.
pub const FEEBLE: (f64, f64) = (0.25, 2.0);
/// No smaller difference in win rate is worth a designer's time.
pub const LEAST_GAP: f64 = 0.005;
/// The fewest cards among which one can be an outlier, and from which a trend can be had.
const FEWEST: (usize, usize) = (3, 12);
/// A trend must shrink the spread to this share of itself.
const TELLING: f64 = 0.8;

pub struct Norm {
    pub median: f64,
    /// The intercept and slope of worth against the column, if that explains much.
    pub trend: Option<(f64, f64)>,
    /// The robust standard deviation about the norm.
    pub spread: f64,
    cards: usize,
}

impl Norm {
    /// Each card has its value in the column, and its worth. The trend is Theil and Sen's.
    pub fn of(cards: &[(Option<i64>, f64)]) -> Self {
        let middle = median(cards.iter().map(|card| card.1));
        let with = |trend| {
            let norm = Self { median: middle, trend, spread: 0.0, cards: cards.len() };
            Self { spread: 1.4826 * median(cards.iter().map(|&(value, worth)| (worth - norm.at(value)).abs())), ..norm }
        };
        let points: Vec<(f64, f64)> = cards.iter().filter_map(|&(value, worth)| Some((value? as f64, worth))).collect();
        let pairs =
            points.iter().flat_map(|low| points.iter().filter(|high| high.0 > low.0).map(move |high| (low, high)));
        let slope = median(pairs.map(|(low, high)| (high.1 - low.1) / (high.0 - low.0)));
        let (flat, sloping) =
            (with(None), with(Some((median(points.iter().map(|(value, worth)| worth - slope * value)), slope))));
        if points.len() >= FEWEST.1 && sloping.spread < TELLING * flat.spread { sloping } else { flat }
    }

    pub fn at(&self, value: Option<i64>) -> f64 {
        self.trend.zip(value).map_or(self.median, |((intercept, slope), value)| intercept + slope * value as f64)
    }

    /// The least and greatest worth that is usual for a card of which so much is expected.
    pub fn fences(&self, expected: f64) -> [f64; 2] {
        let gap = if self.cards < FEWEST.0 { f64::INFINITY } else { (OUTLIER * self.spread).max(LEAST_GAP) };
        let feeble = Some((1.0 - FEEBLE.0) * expected).filter(|&gap| gap >= (FEEBLE.1 * self.spread).max(LEAST_GAP));
        [expected - feeble.map_or(gap, |feeble| feeble.min(gap)), expected + gap]
    }
}
