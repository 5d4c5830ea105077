//! How bots of different strengths did against each other.

use serde::{Deserialize, Serialize};

use crate::lab::stats::{FirstGame, Sums, merge_fields};

/// Games between one side played by a stronger bot and the rest by a weaker, with the sides changing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rung {
    pub stronger: String,
    /// A game with one side has nobody to play against.
    pub weaker: Option<String>,
    pub seatings: Vec<Vec<String>>,
    pub games: u64,
    pub stronger_wins: u64,
    pub weaker_wins: u64,
    /// The wins of all sides together. Shards of format 1 have none.
    #[serde(default)]
    pub side_wins: u64,
    /// The games in which a rule failed.
    #[serde(default)]
    pub failed: u64,
    /// Its score, in a game with one side.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<Sums>,
    #[serde(default)]
    pub are_low_scores_better: bool,
    /// The first game that the stronger did not win.
    pub upset: FirstGame,
}

impl Rung {
    /// How often the stronger would win if skill counted for nothing. Draws lower it, and joint wins raise it.
    pub fn even_share(&self) -> Option<f64> {
        (self.weaker.is_some() && self.side_wins > 0)
            .then(|| self.side_wins as f64 / (self.games as f64 * self.seatings.len() as f64))
    }
}

merge_fields!(Rung { games, stronger_wins, weaker_wins, side_wins, failed, score, upset });
