//! Shares one range of deals out among threads.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::recipe::Recipe;
use super::runner::{Fixture, Runner};
use crate::diagnostic::{Diagnostic, Problems};
use crate::game::Game;
use crate::lab::metrics::Totals;
use crate::lab::plan::{Plan, Shard};
use crate::lab::results::{Choices, Contrast};
use crate::lab::stats::Merge;

/// A thread takes as many deals at once as it plays in about this time, so that progress moves however slow they are.
const BATCH_TIME: Duration = Duration::from_millis(1);
const LARGEST_BATCH: u64 = 256;

/// For another thread to read while a study runs. Games are counted over all arms.
#[derive(Default)]
pub struct Progress {
    pub done: AtomicU64,
    /// It is an estimate while a precision is being sought.
    pub expected: AtomicU64,
    /// It comes first.
    pub learning: crate::bots::Learning,
}

/// Games for every arm to play.
#[derive(Clone, Copy)]
pub struct Round<'a> {
    pub plan: &'a Plan,
    pub fixtures: &'a [Fixture<'a>],
    pub recipes: &'a [Recipe],
    pub progress: &'a Progress,
    pub stop: &'a AtomicBool,
    /// The error, such as a bot's crash, that set `stop`.
    pub error: &'a OnceLock<Problems>,
}

/// What some deals added up to.
pub struct Part {
    pub totals: Vec<Totals>,
    pub contrasts: Vec<Contrast>,
    pub choices: Choices,
}

impl Part {
    pub fn and(mut self, other: Self) -> Self {
        self.totals.merge(&other.totals);
        self.contrasts.merge(&other.contrasts);
        self.choices.merge(&other.choices);
        self
    }
}

/// The games of a shard, by their numbers.
#[derive(Clone, Copy)]
pub struct Numbers {
    pub first: u64,
    step: u64,
    pub count: u64,
}

impl Numbers {
    pub fn nth(self, at: u64) -> u64 {
        self.first + at * self.step
    }
}

impl Round<'_> {
    pub fn no_choices(&self) -> Choices {
        Choices::new(if self.recipes.is_empty() { 0 } else { self.fixtures.len() })
    }

    /// Stops the study for an error in that game, such as a bot's crash.
    pub fn fail(&self, game: &Game, error: Diagnostic) {
        // An error after a stop may only be its echo.
        if !self.stop.swap(true, Relaxed) {
            self.error.get_or_init(|| game.problems(vec![error]));
        }
    }

    /// This shard's share of the games after the first `range.start`, up to game `range.end`.
    pub fn own(&self, range: Range<u64>) -> Numbers {
        let Shard { index, count } = self.plan.shard.unwrap_or(Shard { index: 1, count: 1 });
        let up_to = |last: u64| (last + count - index) / count;
        Numbers { first: index + up_to(range.start) * count, step: count, count: up_to(range.end) - up_to(range.start) }
    }

    /// Gives the deals that every arm finished. `each` is shown every one, and may abandon the round.
    pub fn play(&self, range: Range<u64>, each: &(dyn Fn(u64, &[Runner]) -> ControlFlow<()> + Sync)) -> Option<Part> {
        let Self { plan, fixtures, recipes, progress, stop, .. } = *self;
        let (numbers, next, is_abandoned) = (self.own(range), AtomicU64::new(0), AtomicBool::new(false));
        let on_one_thread = || {
            let mut runners: Vec<Runner> = fixtures.iter().map(|fixture| Runner::new(fixture, plan)).collect();
            let mut contrasts: Vec<Contrast> = recipes.iter().map(|recipe| recipe.empty.clone()).collect();
            let (mut choices, mut batch) = (self.no_choices(), 1);
            'deals: while !is_abandoned.load(Relaxed)
                && let start = next.fetch_add(batch, Relaxed)
                && let Some(left @ 1..) = numbers.count.checked_sub(start)
            {
                let began = Instant::now();
                for number in (start..start + batch.min(left)).map(|at| numbers.nth(at)) {
                    for (runner, fixture) in runners.iter_mut().zip(fixtures) {
                        match runner.play(number, stop) {
                            Ok(true) if !stop.load(Relaxed) => {
                                (batch == 1).then(|| progress.done.fetch_add(1, Relaxed))
                            }
                            Ok(_) => break 'deals,
                            Err(error) => {
                                self.fail(fixture.game, error);
                                break 'deals;
                            }
                        };
                    }
                    runners.iter_mut().for_each(|runner| runner.count(number));
                    if !recipes.is_empty() {
                        recipes
                            .iter()
                            .zip(&mut contrasts)
                            .for_each(|(recipe, contrast)| recipe.add(number, &runners, contrast));
                        choices.add(runners.iter().flat_map(Runner::choices));
                    }
                    each(number, &runners).is_break().then(|| is_abandoned.store(true, Relaxed));
                }
                (batch > 1).then(|| progress.done.fetch_add(batch.min(left) * fixtures.len() as u64, Relaxed));
                batch = if began.elapsed() < BATCH_TIME { batch * 2 } else { batch / 2 }.clamp(1, LARGEST_BATCH);
            }
            Part { totals: runners.into_iter().map(Runner::into_totals).collect(), contrasts, choices }
        };
        let parts = rayon::broadcast(|_| on_one_thread());
        parts.into_iter().reduce(Part::and).filter(|_| !is_abandoned.into_inner())
    }

    /// Gives the deals that every arm finished, and shows `each` every one.
    pub fn play_all(&self, range: Range<u64>, each: impl Fn(u64, &[Runner]) + Sync) -> Part {
        let go_on = |number, runners: &[Runner]| {
            each(number, runners);
            ControlFlow::Continue(())
        };
        self.play(range, &go_on).expect("the round is never abandoned")
    }
}
