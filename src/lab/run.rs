//! Shares a study's games out among threads.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::branching::Choices;
use super::contrast::{Contrast, Recipe};
use super::measures::Family;
use super::replay::Replay;
use super::results::{ArmResult, Results, Rung};
use super::runner::{Fixture, Runner};
use super::stats::{FirstGame, Merge};
use super::study::{Arm, Shard, Study};
use super::totals::Totals;
use crate::bots::{Budget, Spec};
use crate::diagnostic::Problems;
use crate::tell;

/// The iterations of the bots that set skill against luck. Each plays the one before, and the first plays `random`.
const STRENGTHS: [u32; 3] = [10, 50, 250];
/// The games played before the first look at the precision.
const FIRST_ROUND: u64 = 200;

/// For another thread to read while a study runs. Games are counted over all arms.
#[derive(Default)]
pub struct Progress {
    pub done: AtomicU64,
    /// It is an estimate while a precision is being sought.
    pub expected: AtomicU64,
}

/// One run of a study.
struct Run<'a> {
    study: &'a Study,
    progress: &'a Progress,
    stop: &'a AtomicBool,
}

/// What some deals added up to.
struct Part {
    totals: Vec<Totals>,
    contrasts: Vec<Contrast>,
    choices: Choices,
}

impl Study {
    /// Plays on the current thread pool. Once `stop` is set, it gives the deals that all arms have finished.
    ///
    /// An error sets `stop` too.
    pub fn run(&self, progress: &Progress, stop: &AtomicBool) -> Result<Results, Problems> {
        let (run, plan) = (Run { study: self, progress, stop }, &self.plan);
        let fixtures: Vec<Fixture> =
            self.arms.iter().map(|arm| Fixture::new(&arm.game, arm.seatings(plan.swap_seats))).collect();
        let recipes = Recipe::all(&fixtures, self.factors.as_ref());
        let mut results = Results {
            title: plan.title.clone(),
            seed: plan.seed,
            partial: false,
            precision: plan.precision,
            arms: self.arms.iter().zip(&fixtures).map(|(arm, fixture)| run.no_games(arm, fixture)).collect(),
            contrasts: recipes.iter().map(|recipe| recipe.empty.clone()).collect(),
            choices: Choices::new(fixtures.len()),
        };
        let (mut played, mut target) = (0, plan.precision.map_or(self.games(), |_| FIRST_ROUND.min(self.games())));
        run.expect(target);
        while played < target && !results.partial {
            let part = run.play(&fixtures, &recipes, played..target, &|_, _| {})?;
            results.partial = part.totals[0].games < run.own(played..target).count;
            results.arms.iter_mut().zip(&part.totals).for_each(|(arm, totals)| arm.totals.merge(totals));
            results.contrasts.merge(&part.contrasts);
            results.choices.merge(&part.choices);
            played = target;
            // Rounds depend only on what has been found, so the threads cannot change where a run stops.
            if let Some(shortfall) =
                plan.precision.map(|wanted| results.precision_reached() / wanted).filter(|&ratio| ratio > 1.0)
            {
                let needed = ((played as f64 * shortfall * shortfall).ceil() as u64)
                    .max(played + played / 50 + 1)
                    .min(self.games());
                target = needed.min(played.saturating_mul(4));
                run.expect(needed);
            }
        }
        for (arm, result) in self.arms.iter().zip(&mut results.arms) {
            let Some(games) = plan.skill else { break };
            result.skill = (0..STRENGTHS.len()).map(|rung| run.climb(arm, rung, games)).collect::<Result<_, _>>()?;
            results.partial |= result.skill.iter().any(|rung| rung.games < run.own(0..games).count);
        }
        Ok(results)
    }
}

/// The games of a shard, by their numbers.
#[derive(Clone, Copy)]
struct Numbers {
    first: u64,
    step: u64,
    count: u64,
}

fn names(seatings: &[Vec<Spec>]) -> Vec<Vec<String>> {
    seatings.iter().map(|seating| seating.iter().map(Spec::to_string).collect()).collect()
}

impl Run<'_> {
    /// This shard's share of the games after the first `range.start`, up to game `range.end`.
    fn own(&self, range: Range<u64>) -> Numbers {
        let Shard { index, count } = self.study.plan.shard.unwrap_or(Shard { index: 1, count: 1 });
        let up_to = |last: u64| (last + count - index) / count;
        Numbers { first: index + up_to(range.start) * count, step: count, count: up_to(range.end) - up_to(range.start) }
    }

    fn expect(&self, games: u64) {
        let skill = self.own(0..self.study.plan.skill.unwrap_or(0)).count * STRENGTHS.len() as u64;
        self.progress
            .expected
            .store((self.own(0..games).count + skill).saturating_mul(self.study.arms.len() as u64), Relaxed);
    }

    fn no_games(&self, arm: &Arm, fixture: &Fixture) -> ArmResult {
        let (model, plan) = (arm.game.model(), &self.study.plan);
        ArmResult {
            name: arm.variant.name.clone(),
            title: model.world.title.clone(),
            with: model.houses.clone(),
            settings: tell::json::settings(&model.world),
            from: arm.variant.options.example.clone(),
            seatings: names(&fixture.seatings),
            replay: Replay::new(&arm.variant.game, &arm.variant.options, plan.limits, plan.seed),
            totals: fixture.no_games(),
            skill: Vec::new(),
        }
    }

    /// Every arm plays each deal. `each` is shown the first arm's game.
    fn play(
        &self,
        fixtures: &[Fixture],
        recipes: &[Recipe],
        range: Range<u64>,
        each: &(dyn Fn(u64, &Runner) + Sync),
    ) -> Result<Part, Problems> {
        let (numbers, next) = (self.own(range), AtomicU64::new(0));
        let is_quick = fixtures.iter().all(Fixture::is_random);
        let most_at_once = if is_quick { (256 / fixtures.len() as u64).max(1) } else { 1 };
        let batch = (numbers.count / (rayon::current_num_threads() as u64 * 64)).clamp(1, most_at_once);
        let on_one_thread = || {
            let mut runners: Vec<Runner> =
                fixtures.iter().map(|fixture| Runner::new(fixture, &self.study.plan)).collect();
            let mut contrasts: Vec<Contrast> = recipes.iter().map(|recipe| recipe.empty.clone()).collect();
            let mut choices = Choices::new(fixtures.len());
            'deals: while let start = next.fetch_add(batch, Relaxed)
                && let Some(left @ 1..) = numbers.count.checked_sub(start)
            {
                for number in (start..start + batch.min(left)).map(|at| numbers.first + at * numbers.step) {
                    for (runner, fixture) in runners.iter_mut().zip(fixtures) {
                        let is_played = runner.play(number, self.stop).map_err(|error| {
                            self.stop.store(true, Relaxed);
                            fixture.game.problems(vec![error])
                        })?;
                        if !is_played || self.stop.load(Relaxed) {
                            break 'deals;
                        }
                        (!is_quick).then(|| self.progress.done.fetch_add(1, Relaxed));
                    }
                    runners.iter_mut().for_each(|runner| runner.count(number));
                    if runners.len() > 1 {
                        recipes
                            .iter()
                            .zip(&mut contrasts)
                            .for_each(|(recipe, contrast)| recipe.add(&runners, contrast));
                        choices.add(runners.iter().flat_map(Runner::choices));
                    }
                    each(number, &runners[0]);
                }
                is_quick.then(|| self.progress.done.fetch_add(batch.min(left) * fixtures.len() as u64, Relaxed));
            }
            Ok(Part { totals: runners.into_iter().map(Runner::into_totals).collect(), contrasts, choices })
        };
        let parts: Result<Vec<Part>, Problems> = rayon::broadcast(|_| on_one_thread()).into_iter().collect();
        let whole = parts?.into_iter().reduce(|mut whole, part| {
            whole.totals.merge(&part.totals);
            whole.contrasts.merge(&part.contrasts);
            whole.choices.merge(&part.choices);
            whole
        });
        Ok(whole.expect("a pool has a thread"))
    }

    /// Plays one strength of bot against the one below it.
    fn climb(&self, arm: &Arm, rung: usize, games: u64) -> Result<Rung, Problems> {
        let (world, bot) = (&arm.game.model().world, |rung: usize| Spec::Ismcts(Budget::Iterations(STRENGTHS[rung])));
        let (stronger, weaker) = (bot(rung), rung.checked_sub(1).map_or(Spec::Random, bot));
        let players = || 0..world.players.len();
        let seating = |side| {
            players()
                .map(|player| if world.side_of(side).contains(player) { &stronger } else { &weaker }.clone())
                .collect()
        };
        let fixture = Fixture::new(&arm.game, players().map(seating).collect());
        let is_contest = world.side_of(0).len() < world.players.len();
        // The first player starts with the stronger bot, so that is the first bot to be measured.
        let family = if is_contest { Family::BotWins } else { Family::Wins };
        let place = fixture.gauges.measures.iter().position(|measure| measure.family == family).unwrap_or(0);
        let upset = AtomicU64::new(u64::MAX);
        let note_upset = |number, runner: &Runner| {
            (runner.value(place) == 0).then(|| upset.fetch_min(number, Relaxed));
        };
        let totals = &self.play(std::slice::from_ref(&fixture), &[], 0..games, &note_upset)?.totals[0];
        Ok(Rung {
            stronger: stronger.to_string(),
            weaker: is_contest.then(|| weaker.to_string()),
            seatings: names(&fixture.seatings),
            games: totals.games,
            stronger_wins: totals.measures[place].1.nonzero,
            weaker_wins: totals.family(Family::BotWins).nth(1).map_or(0, |(_, sums)| sums.nonzero),
            upset: FirstGame(Some(upset.into_inner()).filter(|&number| number != u64::MAX)),
        })
    }
}
