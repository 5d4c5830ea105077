//! Many games at once.

use std::sync::atomic::AtomicBool;

use serde_json::Value as Json;

use super::bots::{guest, parse_bot};
use super::{Bot, Game};
use crate::bots::{Guest, Spec};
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
#[must_use]
pub struct Simulation {
    plan: Plan,
    bots: Vec<String>,
    guests: Vec<Guest>,
}

impl Simulation {
    /// Random games, as `houserule sim --games GAMES --seed SEED` plays them.
    pub fn new(games: u64, seed: u64) -> Self {
        Self::of_any_length(Some(games), seed)
    }

    /// Without a number, it has as many games as the command would play.
    pub(crate) fn of_any_length(games: Option<u64>, seed: u64) -> Self {
        Self { plan: Plan { games, ..Plan::new(seed) }, bots: Vec::new(), guests: Vec::new() }
    }

    /// One bot for each player, or one for all: named as for [`Game::bot`], or by [`Self::define_bot`].
    pub fn bots(mut self, bots: &[&str]) -> Self {
        self.bots = bots.iter().map(|bot| bot.to_string()).collect();
        self
    }

    /// Gives a name to a [`Bot`] of your own. It comes before a built-in bot of that name.
    ///
    /// Each seat of each game gets a new one from `make`, with a seed for any luck that it needs. A bot's error ends the
    /// simulation. The commands in a report's findings cannot seat it.
    pub fn define_bot<B: Bot + 'static>(mut self, name: &str, make: impl Fn(u64) -> B + Send + Sync + 'static) -> Self {
        self.guests.push(guest(name, make));
        self
    }

    /// Moves the bots round the table from game to game, as a comparison always does.
    pub fn swap_seats(mut self) -> Self {
        self.plan.swap_seats = true;
        self
    }

    /// How many games to set more thinking, and each strategy, against the players for. With 0, there are none.
    pub fn yardstick(mut self, games: u64) -> Self {
        self.plan.yardstick = Some(games);
        self
    }

    /// How many random games to follow move by move for the findings, which is several times slower. It is 2,000 by default.
    pub fn sample(mut self, games: u64) -> Self {
        self.plan.sample = games;
        self
    }

    fn arm(&self, name: &str, game: &Game) -> Result<Arm, Problems> {
        let spec = |bot: &String| match self.guests.iter().rfind(|guest| guest.name == *bot) {
            Some(guest) => Ok(Spec::Guest(guest.clone())),
            None => parse_bot(bot),
        };
        let variant = Variant {
            name: name.to_string(),
            game: game.name.clone(),
            options: game.options.rules.clone(),
            bots: self.bots.iter().map(spec).collect::<Result<_, _>>()?,
            swept: Vec::new(),
        };
        Ok(Arm::new(variant, game.built.clone())?)
    }

    pub(crate) fn run(&self, base: &Game, others: &[(&str, &Game)], stop: &AtomicBool) -> Result<Json, Problems> {
        if !self.plan.games.is_none_or(|games| (1..=limits::GAMES).contains(&games)) {
            return Err(Problems::error(format!("a simulation has from 1 to {} games", limits::GAMES)));
        }
        let swap_seats = self.plan.swap_seats || !others.is_empty();
        let plan = Plan { swap_seats, limits: base.options.limits, ..self.plan.clone() };
        let mut study = Study::new(self.arm(&base.name, base)?, plan);
        for (name, other) in others {
            if other.options.limits != base.options.limits {
                return Err(Problems::error(format!("`{name}` must have the `max_turns` and `max_moves` of the base")));
            }
            study.push(self.arm(name, other)?)?;
        }
        Ok(study.run(&Progress::default(), stop)?.to_json())
    }
}

impl Game {
    /// Plays on all cores, or on the current rayon pool. Gives what `houserule sim --json` prints, but for `timing`.
    pub fn simulate(&self, simulation: &Simulation) -> Result<Json, Problems> {
        simulation.run(self, &[], &AtomicBool::new(false))
    }

    /// Plays this game and each named other on the same deals. Gives what `houserule compare --json` prints, but for `timing`.
    ///
    /// ```
    /// use houserule::{Options, Rules, Simulation};
    ///
    /// let rules = Rules::load("breach")?;
    /// let (base, aces) = (rules.build(&Options::default())?, rules.build(&Options::default().with("aces"))?);
    /// let report = base.compare(&[("aces", &aces)], &Simulation::new(500, 7).sample(0))?;
    /// let turns = &report["arms"][1]["differences"]["turns"];
    /// assert!(turns["changed"] == true && turns["high"].as_f64() < Some(0.0));
    /// # Ok::<(), houserule::Problems>(())
    /// ```
    pub fn compare(&self, others: &[(&str, &Game)], simulation: &Simulation) -> Result<Json, Problems> {
        if others.is_empty() {
            return Err(Problems::error("there is no other game to compare this one with"));
        }
        simulation.run(self, others, &AtomicBool::new(false))
    }
}
