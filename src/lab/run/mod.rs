//! Runs a study, round by round.

mod hopeless;
mod keys;
mod ladder;
mod matchups;
pub mod perft;
mod profile;
mod recipe;
mod restricted;
pub mod round;
mod runner;
mod tuning;
mod yardsticks;

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::bots::Prepared;
use crate::diagnostic::Problems;
use crate::lab::plan::{Arm, Goal, Replay, Study};
use crate::lab::results::{ArmResult, CardResults, Halt, Inquiry, Results};
use crate::lab::stats::Merge;
use crate::render;
use hopeless::{RUNAWAY_GAMES, failure_of};
use ladder::{ladder, play_rung};
use matchups::Scorer;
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
        let seatings = |arm: &Arm| arm.seatings(plan.swap_seats, self.learners());
        let fixtures: Vec<Fixture> = self.arms.iter().map(|arm| Fixture::new(&arm.game, seatings(arm))).collect();
        let recipes = match self.goal {
            Goal::Measures => Recipe::all(&fixtures, self.factors.as_ref(), self.learners()),
            _ => Vec::new(),
        };
        let round = Round { plan, fixtures: &fixtures, recipes: &recipes, progress, stop, error: &error };
        let mut results = self.no_results(&round);
        match plan.measures.iter().map(|key| keys::measures(key, &results)).collect::<Result<Vec<_>, _>>() {
            Ok(focus) => results.focus = focus.concat(),
            Err(unknown) => return (results, Some(unknown.into())),
        }
        if let Goal::Tuning(tuning) = &self.goal {
            return self.tune(tuning, results, progress, stop);
        }
        let bots: Vec<_> = fixtures.iter().flat_map(|arm| arm.seatings[0].iter().map(|bot| (arm.game, bot))).collect();
        let prepared = Prepared::new(&bots, &progress.learning, stop).unwrap_or_else(|refusal| {
            stop.store(true, Relaxed);
            error.get_or_init(|| refusal.into());
            None
        });
        results.partial = prepared.is_none();
        self.play_arms(&round, &mut results);
        if let (Some(Inquiry::Cards(cards)), false) = (&mut results.inquiry, results.partial) {
            cards.play(&round, self.games(), self.learners());
            results.partial = stop.load(Relaxed);
        }
        for (arm, result) in self.arms.iter().zip(&mut results.arms) {
            let (Some(games), None) = (plan.skill, results.halt) else { break };
            result.skill = ladder().map(|bots| play_rung(&round, &arm.game, bots, games)).collect();
            results.partial |= result.skill.iter().any(|rung| rung.games < round.own(0..games).count);
        }
        if let Some((bot, rivals, games)) = self.yardsticks().filter(|_| !results.partial) {
            let play = |rival| {
                let mut bots = [rival, bot.clone()];
                bots.iter_mut().for_each(|bot| bot.share_learning(self.learners()));
                play_rung(&round, &self.arms[0].game, bots, games)
            };
            results.arms[0].yardsticks = rivals.into_iter().map(play).collect();
            results.partial |= results.arms[0].yardsticks.iter().any(|rung| rung.games < round.own(0..games).count);
        }
        if error.get().is_some() {
            (results.partial, results.halt) = (true, Some(Halt::Bot));
        }
        (results, error.into_inner())
    }

    fn play_arms(&self, round: &Round, results: &mut Results) {
        // The cards' own rounds come later. These games only show whether anything is wrong with the game.
        let games = if let Goal::Cards(_) = self.goal { restricted::first_round(self.games()) } else { self.games() };
        let (mut played, mut target) = (0, self.plan.precision.map_or(games, |_| FIRST_ROUND.min(games)));
        self.expect(round, target);
        // A first game that fails raises the question of whether they all do.
        let mut suspect = (games > RUNAWAY_GAMES).then_some(round.own(0..games).first);
        while played < target && !results.partial {
            let scorer = self.scorer();
            let watch = |number, runners: &[Runner]| {
                scorer.iter().for_each(|scorer| scorer.add(number, runners));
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
            results.inquiry.merge(&scorer.map(|scorer| Inquiry::Matchups(scorer.into_table())));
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
        let skill = round.own(0..self.plan.skill.unwrap_or(0)).count * ladder().count() as u64;
        let all = (round.own(0..games).count + skill).saturating_mul(self.arms.len() as u64);
        let yardsticks =
            self.yardsticks().map_or(0, |(_, rivals, games)| round.own(0..games).count * rivals.len() as u64);
        round.progress.expected.store(all.saturating_add(yardsticks), Relaxed);
    }

    fn scorer(&self) -> Option<Scorer<'_>> {
        let Goal::Matchups(tournament) = &self.goal else { return None };
        Some(Scorer::new(tournament, &self.arms[0].game.model().world, self.learners()))
    }

    fn no_results(&self, round: &Round) -> Results {
        Results {
            title: self.plan.title.clone(),
            seed: self.plan.seed,
            partial: false,
            halt: None,
            is_migrated: false,
            precision: self.plan.precision,
            arms: self.arms.iter().zip(round.fixtures).map(|(arm, fixture)| self.no_games(arm, fixture)).collect(),
            contrasts: round.recipes.iter().map(|recipe| recipe.empty.clone()).collect(),
            choices: round.no_choices(),
            focus: Vec::new(),
            inquiry: match &self.goal {
                Goal::Cards(trial) => Some(Inquiry::Cards(CardResults::new(&round.fixtures[0], trial))),
                _ => self.scorer().map(|scorer| Inquiry::Matchups(scorer.into_table())),
            },
        }
    }

    fn no_games(&self, arm: &Arm, fixture: &Fixture) -> ArmResult {
        let (model, plan, base) = (arm.game.model(), &self.plan, &self.arms[0].game.model().houses);
        let switched =
            arm.descriptions.iter().filter(|(house, _)| model.houses.contains(house) != base.contains(house));
        ArmResult {
            switched: switched
                .map(|(house, description)| (model.houses.contains(house), description.clone()))
                .collect(),
            swept: arm.variant.swept.clone(),
            name: arm.variant.name.clone(),
            title: model.world.title.clone(),
            with: model.houses.clone(),
            settings: render::json::settings(&model.world),
            from: arm.variant.options.example.clone(),
            seatings: fixture.bot_names(),
            replay: Replay::new(&arm.variant.game, &arm.variant.options, plan.limits, plan.seed)
                .with_learners(self.learners()),
            totals: fixture.no_games(),
            skill: Vec::new(),
            yardsticks: Vec::new(),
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
