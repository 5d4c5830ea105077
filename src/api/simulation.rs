//! Many games at once.

use std::sync::atomic::AtomicBool;

use serde_json::Value as Json;

use super::Game;
use super::bots::parse_bot;
use crate::diagnostic::Problems;
use crate::lab::{Arm, Plan, Progress, Study, Variant};
use crate::limits;

/// How many games to play, from which seed, and by whom.
///
/// ```
/// use houserule::{Options, Rules, Simulation};
///
/// let game = Rules::load("tic-tac-toe")?.build(&Options::default())?;
/// let report = game.simulate(&Simulation::new(20, 7).bots(&["ismcts:200", "random"]))?;
/// assert_eq!(report["wins"]["o"], 0);
/// # Ok::<(), houserule::Problems>(())
/// ```
#[derive(Clone, Debug)]
pub struct Simulation {
    plan: Plan,
    bots: Vec<String>,
}

impl Simulation {
    /// Random games, as `houserule sim --games GAMES --seed SEED` plays them.
    pub fn new(games: u64, seed: u64) -> Self {
        Self { plan: Plan { games: Some(games.min(limits::GAMES)), ..Plan::new(seed) }, bots: Vec::new() }
    }

    /// One bot for each player or one for all, named as for `--bots`.
    pub fn bots(mut self, bots: &[&str]) -> Self {
        self.bots = bots.iter().map(|bot| bot.to_string()).collect();
        self
    }

    /// Moves the bots round the table from game to game.
    pub fn swap_seats(mut self) -> Self {
        self.plan.swap_seats = true;
        self
    }

    /// How many random games to follow move by move for the findings, which is several times slower.
    pub fn sample(mut self, games: u64) -> Self {
        self.plan.sample = games;
        self
    }
}

impl Game {
    /// Plays on the current rayon pool, and gives what `houserule sim --json` prints but for `timing`.
    pub fn simulate(&self, simulation: &Simulation) -> Result<Json, Problems> {
        self.compare(&[], simulation)
    }

    /// Plays this game and each named other on the same deals, and gives what `houserule compare --json` prints but for `timing`.
    pub fn compare(&self, others: &[(&str, &Game)], simulation: &Simulation) -> Result<Json, Problems> {
        let bots = simulation.bots.iter().map(|bot| parse_bot(bot)).collect::<Result<Vec<_>, _>>()?;
        let arm = |name: &str, Game(game, variant): &Game| {
            Arm::new(Variant { bots: bots.clone(), ..variant.named(name) }, game.clone())
        };
        let mut study = Study::new(arm(&self.1.name, self)?, simulation.plan.clone());
        for (name, other) in others {
            study.arms.push(arm(name, other)?);
        }
        Ok(study.run(&Progress::default(), &AtomicBool::new(false))?.to_json())
    }
}
