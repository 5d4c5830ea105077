//! What restricted play has shown of each card, round by round.

use serde::{Deserialize, Serialize};

use super::score::Score;
use crate::lab::stats::merge_fields;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CardResults {
    pub cards: Vec<CardFacts>,
    /// The name of the column that worth is shown against.
    pub column: Option<String>,
    pub actions: Vec<String>,
    /// How near each card's worth is wanted, as a fraction, if that was asked.
    pub precision: Option<f64>,
    /// They are kept apart, so that joined shards can leave out whatever one run would not have played.
    pub rounds: Vec<CardRound>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CardFacts {
    pub name: String,
    pub copies: usize,
    /// Its value in the column.
    pub value: Option<i64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CardRound {
    pub deals: u64,
    /// Those that somebody won.
    pub decided: u64,
    pub cards: Vec<Evidence>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// For each side, the deals in which it could choose between taking the card and not.
    pub offered: Vec<u64>,
    /// How many of those it took the card in.
    pub chosen: u64,
    /// The decisions at which every move took it.
    pub forced: u64,
    /// By going without it, and by always taking it.
    pub trials: [Trial; 2],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trial {
    /// What the sides gained by that, each in a game of its own.
    pub gain: Score,
    /// The games that had to be played, and those of them in which a rule failed.
    pub games: u64,
    pub failed: u64,
}

merge_fields!(Trial { gain, games, failed });
merge_fields!(Evidence { offered, chosen, forced, trials });
merge_fields!(CardRound { deals, decided, cards });
merge_fields!(CardResults { rounds });
