//! Runs a study, round by round.

mod hopeless;
mod ladder;
pub mod perft;
mod profile;
mod recipe;
pub mod round;
mod runner;

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::diagnostic::Problems;
use crate::lab::plan::{Arm, Replay, Study};
use crate::lab::results::{ArmResult, Choices, Halt, Results};
use crate::lab::stats::Merge;
use crate::render;
use hopeless::{RUNAWAY_GAMES, failure_of};
use ladder::{STRENGTHS, play_rung};
use recipe::Recipe;
use round::{Part, Progress, Round};
use runner::{Fixture, Runner};

/// The games played before the first look at the precision.
const FIRST_ROUND: u64 = 200;

impl Study {
    /// Like [`Self::run_until_error`], for a caller that has no use for the games before an error.
    pub fn run(&self, progress: &Progress, stop: &AtomicBool) -> Result<Results, Problems> {
        let (results, error) = self.run_until_error(progress, stop);
        error.map_or(Ok(results), Err)
    }

    /// Plays on the current thread pool. Once `stop` is set, it gives the deals that all arms have finished.
    ///
    /// An error, such as a bot's crash, sets `stop` too.
    pub fn run_until_error(&self, progress: &Progress, stop: &AtomicBool) -> (Results, Option<Problems>) {
        let (plan, error) = (&self.plan, OnceLock::new());
        let fixtures: Vec<Fixture> =
            self.arms.iter().map(|arm| Fixture::new(&arm.game, arm.seatings(plan.swap_seats))).collect();
        let recipes = Recipe::all(&fixtures, self.factors.as_ref());
        let round = Round { plan, fixtures: &fixtures, recipes: &recipes, progress, stop, error: &error };
        let mut results = Results {
            title: plan.title.clone(),
            seed: plan.seed,
            partial: false,
            halt: None,
            is_migrated: false,
            precision: plan.precision,
            arms: self.arms.iter().zip(&fixtures).map(|(arm, fixture)| self.no_games(arm, fixture)).collect(),
            contrasts: recipes.iter().map(|recipe| recipe.empty.clone()).collect(),
            choices: Choices::new(fixtures.len()),
        };
        self.play_arms(&round, &mut results);
        for (arm, result) in self.arms.iter().zip(&mut results.arms) {
            let (Some(games), None) = (plan.skill, results.halt) else { break };
            result.skill = (0..STRENGTHS.len()).map(|rung| play_rung(&round, &arm.game, rung, games)).collect();
            results.partial |= result.skill.iter().any(|rung| rung.games < round.own(0..games).count);
        }
        if error.get().is_some() {
            (results.partial, results.halt) = (true, Some(Halt::Bot));
        }
        (results, error.into_inner())
    }

    fn play_arms(&self, round: &Round, results: &mut Results) {
        let games = self.games();
        let (mut played, mut target) = (0, self.plan.precision.map_or(games, |_| FIRST_ROUND.min(games)));
        self.expect(round, target);
        // A first game that fails raises the question of whether they all do.
        let mut suspect = (games > RUNAWAY_GAMES).then_some(round.own(0..games).first);
        while played < target && !results.partial {
            let watch = |number, runners: &[Runner]| {
                let is_alarming = suspect == Some(number) && runners.iter().any(|runner| failure_of(runner).is_some());
                if is_alarming { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let Some(part) = round.play(played..target, &watch) else {
                if let Some(part) = round.hopeless_start(games) {
                    results.add(&part);
                    (results.partial, results.halt) = (true, Some(Halt::Failures));
                }
                round.progress.done.store(0, Relaxed);
                suspect = None;
                continue;
            };
            results.partial = part.totals[0].games < round.own(played..target).count;
            results.add(&part);
            played = target;
            // Rounds depend only on what has been found, so the threads cannot change where a run stops.
            if let Some(shortfall) =
                self.plan.precision.map(|wanted| results.precision_reached() / wanted).filter(|&ratio| ratio > 1.0)
            {
                let needed =
                    ((played as f64 * shortfall * shortfall).ceil() as u64).max(played + played / 50 + 1).min(games);
                target = needed.min(played.saturating_mul(4));
                self.expect(round, needed);
            }
        }
    }

    fn expect(&self, round: &Round, games: u64) {
        let skill = round.own(0..self.plan.skill.unwrap_or(0)).count * STRENGTHS.len() as u64;
        let all = (round.own(0..games).count + skill).saturating_mul(self.arms.len() as u64);
        round.progress.expected.store(all, Relaxed);
    }

    fn no_games(&self, arm: &Arm, fixture: &Fixture) -> ArmResult {
        let (model, plan) = (arm.game.model(), &self.plan);
        ArmResult {
            name: arm.variant.name.clone(),
            title: model.world.title.clone(),
            with: model.houses.clone(),
            settings: render::json::settings(&model.world),
            from: arm.variant.options.example.clone(),
            seatings: fixture.bot_names(),
            replay: Replay::new(&arm.variant.game, &arm.variant.options, plan.limits, plan.seed),
            totals: fixture.no_games(),
            skill: Vec::new(),
        }
    }
}

impl Results {
    fn add(&mut self, part: &Part) {
        self.arms.iter_mut().zip(&part.totals).for_each(|(arm, totals)| arm.totals.merge(totals));
        self.contrasts.merge(&part.contrasts);
        self.choices.merge(&part.choices);
    }
}
