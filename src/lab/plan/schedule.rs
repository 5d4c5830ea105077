//! How many games a study plays, and which.

use std::str::FromStr;

use crate::engine::Limits;
use crate::limits;

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub title: Option<String>,
    /// For each arm. With a precision it is the most that may be played.
    pub games: Option<u64>,
    /// Play until every rate and difference of rates is known to within this many points.
    pub precision: Option<f64>,
    pub seed: u64,
    pub limits: Limits,
    /// The random games to follow move by move. Games between other bots are all followed.
    pub sample: u64,
    /// The games to play at each strength, to set skill against luck.
    pub skill: Option<u64>,
    /// The games to set each rival against the players for, unless that goes by the study's size.
    pub yardstick: Option<u64>,
    /// How many share the learning of a bot that learns, unless that goes by whether it is a comparison.
    pub learners: Option<u8>,
    /// Whether bots that differ move round the table from game to game.
    pub swap_seats: bool,
    /// The keys of the measures that a comparison is to show, unless it chooses them itself.
    pub measures: Vec<String>,
    pub shard: Option<Shard>,
}

impl Plan {
    pub fn checked_precision(points: f64) -> Result<f64, String> {
        let why = "a precision is a number of points from 0.001 to 50, such as 0.5 for ±0.5%";
        Some(points).filter(|points| (0.001..=50.0).contains(points)).ok_or(why.to_string())
    }

    pub fn new(seed: u64) -> Self {
        Self { seed, sample: limits::DEFAULT_SAMPLE, ..Self::default() }
    }
}

/// Part `index` of `count`, from 1. It plays the games whose numbers leave that remainder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match parts {
            Some((index, count)) if (1..=count).contains(&index) && count <= limits::SHARDS => {
                Ok(Self { index, count })
            }
            _ => Err(format!("expected I/N, with I from 1 to N and N at most {}", limits::SHARDS)),
        }
    }
}
