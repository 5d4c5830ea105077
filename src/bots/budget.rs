//! How long a bot thinks about one move.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use crate::engine::{GameInstance, Outcome};
use crate::limits::{BOT_ITERATIONS, BOT_MOVES_PER_ITERATION, BOT_RUNAWAY_ITERATIONS, BOT_SECONDS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    Iterations(u32),
    /// Games played with this cannot be played again from their seed.
    Time(Duration),
}

impl Budget {
    pub const USUAL: Self = Self::Iterations(1000);

    pub fn is_spent(self, iterations: u64, started: Instant) -> bool {
        match self {
            Budget::Iterations(most) => iterations >= u64::from(most),
            Budget::Time(most) => iterations > 0 && started.elapsed() >= most,
        }
    }

    /// The iterations that an imagined game counts as. Without this, a few very slow games would look like a hang.
    pub fn cost(instance: &GameInstance, offered_before: u64) -> u64 {
        let has_run_away = matches!(instance.outcome(), Some(Outcome::Failed(failure)) if failure.is_runaway());
        let listing = instance.tally().offered.saturating_sub(offered_before) / BOT_MOVES_PER_ITERATION;
        listing + if has_run_away { BOT_RUNAWAY_ITERATIONS } else { 1 }
    }

    /// Four times as much, or some if there is none.
    pub fn more(self) -> Self {
        match self {
            Budget::Iterations(0) => Budget::Iterations(100),
            Budget::Iterations(count) => Budget::Iterations(count.saturating_mul(4).min(BOT_ITERATIONS)),
            Budget::Time(time) => Budget::Time((4 * time).min(Duration::from_secs(BOT_SECONDS))),
        }
    }
}

impl FromStr for Budget {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let unit =
            [("ms", 1e-3), ("s", 1.0)].into_iter().find_map(|(unit, size)| Some((text.strip_suffix(unit)?, size)));
        let budget = match unit {
            Some((number, size)) => (number.trim().parse::<f64>().ok().map(|number| number * size))
                .filter(|seconds| (1e-3..=BOT_SECONDS as f64).contains(seconds))
                .map(|seconds| Budget::Time(Duration::from_millis((seconds * 1e3).round() as u64))),
            None => text.parse().ok().filter(|count| (1..=BOT_ITERATIONS).contains(count)).map(Budget::Iterations),
        };
        budget.ok_or_else(|| {
            format!(
                "`{text}` is no budget: give 1 to {BOT_ITERATIONS} iterations, or a time from 1ms to {BOT_SECONDS}s"
            )
        })
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Budget::Iterations(count) => write!(f, "{count}"),
            Budget::Time(time) if time.subsec_millis() == 0 => write!(f, "{}s", time.as_secs()),
            Budget::Time(time) => write!(f, "{}ms", time.as_millis()),
        }
    }
}
