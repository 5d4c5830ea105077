//! Learns a game by playing it. What comes out turns on the rules and the course alone, and not on threads or time.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::brain::Brain;
use super::curiosity::Curiosity;
use super::network::{Network, Optimisers};
use super::self_play::{SelfPlay, Settings};
use crate::bots::reward::Reward;
use crate::engine::{Encoder, GameInstance, Limits, Outcome, Rng};
use crate::examples;
use crate::game::Game;
use crate::model::{NONE, Type};

/// Each batch is played in this many shares, however many threads there are.
const SHARES: u64 = 4;
/// The usual budget, in the units of `self_play::cost`.
const WORK: f64 = 72e9;
/// A small game has been learnt long before its work is done.
const MOST_DECISIONS: f64 = 20e6;
/// Wins that are rarer than this, and leads that are smaller than that, are too little to learn from.
const RARELY: f64 = 0.03;
const LEAST_LEAD: f64 = 0.5;
/// What a usual final lead in the score is worth, where a win is worth 1.
const WORTH_OF_LEAD: f64 = 0.5;
/// Each at the start of learning, and at its end.
const LEARNING_RATE: [f32; 2] = [2e-3, 1e-4];
const ENTROPY: [f32; 2] = [0.2, 0.03];
/// A move is held to account for about one part in so many of a game.
const SPANS: f32 = 5.0;
/// No run uses it, so the games that are learnt from are not those that are played.
const SEED: u64 = u64::MAX;

/// How much to learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Course {
    /// Without a number, it plays as many as a fixed amount of work allows.
    pub games: Option<u64>,
    /// The learners share the budget. Each has luck of its own.
    pub learners: u8,
    pub learner: u8,
}

/// For another thread to read.
#[derive(Default)]
pub struct Progress {
    pub games: AtomicU64,
    /// In millionths of a budget.
    pub done: AtomicU64,
    pub expected: AtomicU64,
}

impl Progress {
    pub const WHOLE: u64 = 1_000_000;
}

/// Gives nothing if `stop` cuts it short.
pub fn learn(game: &Game, course: Course, progress: &Progress, stop: &AtomicBool) -> Option<Brain> {
    let (reward, players) = (Reward::new(game), game.program.layout.players as f64);
    let rng = |share: u64| Rng::for_chance(SEED - u64::from(course.learner), share);
    let (mut own_rng, per_point) =
        (rng(SHARES), |lead: f64| (WORTH_OF_LEAD * reward.score_sign() / lead.max(LEAST_LEAD)) as f32);
    let (mut lead, mut advantage) = (Mean::of(reward.typical_lead.powi(2) * reward.score_sign().abs()), Mean::of(0.1));
    let (mut length, mut won, mut curiosity) = (Mean::of(100.0), Mean::of(0.0), Curiosity::default());
    let (network, largest) = (Network::new(&mut own_rng), largest_values(game));
    let mut brain =
        Brain { network, largest, per_point: per_point(lead.root()), playout_weight: 0.0, games: 0, decisions: 0 };
    let encoder = Encoder::new(&game.program, &brain.largest);
    let mut shares: Vec<SelfPlay> =
        (0..SHARES).map(|share| SelfPlay::new(game, &reward, encoder.clone(), rng(share))).collect();
    let (mut optimisers, mut work, mut done, mut shown) = (Optimisers::default(), 0, 0.0, 0);
    while done < 1.0 {
        if stop.load(Relaxed) {
            return None;
        }
        let between = |[first, last]: [f32; 2]| first + (last - first) * done as f32;
        let is_curious = won.0 < RARELY && lead.root() < LEAST_LEAD && done < 0.8;
        let settings = Settings {
            curiosity: is_curious.then_some(&curiosity),
            advantage: advantage.root().max(1e-4) as f32,
            entropy: between(ENTROPY),
            lambda: (1.0 - SPANS / length.0 as f32).clamp(0.5, 0.97),
        };
        shares.par_iter_mut().with_max_len(1).for_each(|share| share.batch(&brain, settings));
        let mut gradients: Vec<_> = shares.iter_mut().map(|share| &mut share.gradients).collect();
        optimisers.step(&mut brain.network, &mut gradients, between(LEARNING_RATE));
        for share in &mut shares {
            let tally = share.tally;
            brain.network.admit(&mut share.unknown, &mut own_rng);
            (brain.games, brain.decisions, work) =
                (brain.games + tally.games, brain.decisions + tally.decisions, work + tally.work);
            lead.add(tally.squared_leads, tally.games as f64 * players, 2e-4);
            length.add(tally.decisions as f64, tally.games as f64, 2e-3);
            won.add(tally.won as f64, tally.games as f64, 1e-3);
            is_curious.then(|| curiosity.count(&mut share.firsts, tally.games));
            advantage.add(tally.squared_advantages, tally.decisions as f64, 5e-5);
            progress.games.fetch_add(tally.games, Relaxed);
        }
        brain.per_point = per_point(lead.root());
        let usual = (work as f64 / WORK).max(brain.decisions as f64 / MOST_DECISIONS);
        done = f64::from(course.learners) * course.games.map_or(usual, |games| brain.games as f64 / games as f64);
        let now = (done.min(1.0) * Progress::WHOLE as f64) as u64 / u64::from(course.learners);
        progress.done.fetch_add(now - std::mem::replace(&mut shown, now), Relaxed);
    }
    // A few games teach too little for the answer to mean anything.
    let playout_weight = if brain.decisions > 100_000 {
        super::playouts::weight(game, &reward, &brain, course.learners, &mut own_rng)
    } else {
        0.0
    };
    Some(Brain { playout_weight, ..brain })
}

/// A running mean of squares.
struct Mean(f64);

impl Mean {
    fn of(first: f64) -> Self {
        Self(first)
    }

    /// Each value moves it by `rate`.
    fn add(&mut self, sum: f64, count: f64, rate: f64) {
        self.0 += (sum - count * self.0) * rate / (1.0 + count * rate);
    }

    fn root(&self) -> f64 {
        self.0.sqrt()
    }
}

/// The greatest size that each variable reaches in a few random games.
fn largest_values(game: &Game) -> Vec<u32> {
    const MOVES: u64 = 2_000;
    const STEPS: i64 = 20_000_000;
    let (variables, mut rng) = (&game.model().world.variables, Rng::for_chance(SEED, u64::MAX));
    let (mut instance, mut largest) = (GameInstance::untraced(&game.program), vec![0; variables.len()]);
    instance.set_limits(Limits { turns: MOVES / 4, moves: MOVES / 4 });
    for _ in 0..MOVES {
        match instance.move_count() {
            _ if instance.steps() > STEPS => break,
            0 if matches!(instance.outcome(), Some(Outcome::Failed(_))) => break,
            0 => _ = examples::begin(game, &mut instance, rng.fork()),
            count => instance.play(rng.below(count as u64) as usize),
        }
        for (id, variable) in variables.iter_enumerated().filter(|(_, variable)| variable.ty == Type::NUMBER) {
            let values = (0..variable.start.len())
                .map(|index| instance.variable(id, index).one())
                .filter(|&value| value != NONE);
            largest[id.index()] = values.map(|value| value.unsigned_abs() as u32).fold(largest[id.index()], u32::max);
        }
    }
    largest
}
