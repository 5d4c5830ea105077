//! The command that plays one game of a run again.

use serde::{Deserialize, Serialize};

use crate::engine::Limits;
use crate::game::Options;
use crate::source::{printable, shell_word};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Replay {
    /// The game, and the flags that all games of the run share.
    words: Vec<String>,
}

impl Replay {
    pub fn new(game: &str, options: &Options, limits: Limits, seed: u64) -> Self {
        let mut words = vec![game.to_string()];
        let mut flag = |name: &str, value: String| words.extend([format!("--{name}"), value]);
        // Sorted, so that the order of a user's flags leaves no trace in the results.
        let sorted = |mut list: Vec<String>| {
            list.sort();
            list.dedup();
            list
        };
        for (name, list) in [("with", &options.with), ("without", &options.without)] {
            (!list.is_empty()).then(|| flag(name, sorted(list.clone()).join(",")));
        }
        let settings: std::collections::BTreeMap<_, _> = options.settings.iter().cloned().collect();
        settings.iter().for_each(|(name, value)| flag("set", format!("{name}={value}")));
        options.example.iter().for_each(|example| flag("from", example.clone()));
        let usual = Limits::default();
        for (name, value, usual) in [("max-turns", limits.turns, usual.turns), ("max-moves", limits.moves, usual.moves)]
        {
            (value != usual).then(|| flag(name, value.to_string()));
        }
        flag("seed", seed.to_string());
        Self { words }
    }

    pub fn with_learners(mut self, learners: u8) -> Self {
        self.words
            .extend((learners > 1).then(|| ["--learners".to_string(), learners.to_string()]).into_iter().flatten());
        self
    }

    /// `bots` has one for each player, or one for all.
    pub fn command(&self, bots: &[String], number: u64) -> String {
        let bots =
            if bots.windows(2).all(|pair| pair[0] == pair[1]) { &bots[..bots.len().min(1)] } else { bots }.join(",");
        let bots = (!matches!(bots.as_str(), "" | "random")).then(|| ["--bots".to_string(), bots]);
        let flags = bots.into_iter().flatten().chain(["--game".to_string(), number.to_string()]);
        let words: Vec<String> = self.words.iter().cloned().chain(flags).map(|word| shell_word(&word)).collect();
        printable(&format!("houserule run {}", words.join(" ")))
    }
}
