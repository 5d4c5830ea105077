//! Counterfactual regret minimisation, for games small enough to keep a table of every information set.
//!
//! It is Monte Carlo CFR with external sampling (Lanctot and others, 2009), and linear weights (Brown and Sandholm, 2019).

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use super::bot::{Bot, Choice, Opinion};
use super::reward::Reward;
use crate::diagnostic::Diagnostic;
use crate::engine::{Fidelity, GameInstance, Key, KeyMap, Limits, Outcome, Rng, Seat};
use crate::examples;
use crate::game::Game;
use crate::limits::{CFR_DEPTH, CFR_PASS, CFR_SETS};
use crate::model::PlayerId;

/// The decisions that it goes through for each information set, and the fewest and most in all.
const VISITS_PER_SET: u64 = 3_000;
const VISITS: (u64, u64) = (1_000_000, 20_000_000);

/// The last games that were solved, by their meanings.
static SOLVED: Mutex<Vec<([u8; 32], Arc<Solution>)>> = Mutex::new(Vec::new());
const MOST_KEPT: usize = 64;

#[derive(Default)]
pub struct Solution {
    sets: KeyMap<Vec<Entry>>,
}

/// One move of one information set. They are in the order of their keys.
#[derive(Clone, Copy, Default)]
struct Entry {
    regret: f64,
    /// The sum of its chances over all passes, whose shares are the answer.
    played: f64,
}

pub struct Cfr {
    game: Game,
    solution: Option<Arc<Solution>>,
    keys: Vec<Key>,
}

impl Cfr {
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), solution: None, keys: Vec::new() }
    }
}

impl Bot for Cfr {
    fn choose(&mut self, seat: &Seat, rng: &mut Rng, stop: &AtomicBool) -> Result<Option<Choice>, Diagnostic> {
        if self.solution.is_none() {
            self.solution = solve(&self.game, stop)?;
        }
        let (Some(solution), set) = (&self.solution, seat.information_set(&mut self.keys)) else { return Ok(None) };
        let entries = solution.sets.get(&with_moves(set, &self.keys));
        let chances = shares((0..self.keys.len()).map(|at| entries.map_or(0.0, |entries| entries[at].played)));
        let fidelity = if entries.is_some() || self.keys.len() == 1 { Fidelity::Whole } else { Fidelity::Lacking };
        Ok(Some(Choice::Like(self.keys[sample(&chances, rng)], Opinion { chances: None, fidelity })))
    }
}

/// The legal moves are something that the player sees too.
fn with_moves(set: Key, moves: &[Key]) -> Key {
    moves.iter().copied().fold(set, Key::then)
}

/// In proportion to the positive weights, or even if there are none.
fn shares(weights: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut shares: Vec<f64> = weights.map(|weight| weight.max(0.0)).collect();
    let (total, count) = (shares.iter().sum::<f64>(), shares.len() as f64);
    shares.iter_mut().for_each(|share| *share = if total > 0.0 { *share / total } else { 1.0 / count });
    shares
}

fn sample(chances: &[f64], rng: &mut Rng) -> usize {
    let mut left = rng.below(1 << 52) as f64 / (1u64 << 52) as f64;
    let is_reached = |chance: &f64| {
        left -= chance;
        left < 0.0
    };
    chances.iter().position(is_reached).unwrap_or(chances.len() - 1)
}

/// Gives nothing if `stop` cuts it short.
pub fn solve(game: &Game, stop: &AtomicBool) -> Result<Option<Arc<Solution>>, Diagnostic> {
    let solved = || SOLVED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, solution)) = solved().iter().find(|(meaning, _)| *meaning == game.meaning()) {
        return Ok(Some(solution.clone()));
    }
    let mut instance = GameInstance::with_perfect_recall(&game.program);
    instance.set_limits(Limits { moves: CFR_DEPTH as u64, ..Limits::default() });
    let (reward, rng) = (Reward::new(game), Rng::for_chance(u64::MAX, 0));
    let mut solver = Solver {
        instance,
        reward,
        rng,
        solution: Solution::default(),
        weight: 0.0,
        visits: 0,
        pass_end: 0,
        keys: Vec::new(),
    };
    while solver.visits < (VISITS_PER_SET * solver.solution.sets.len() as u64).clamp(VISITS.0, VISITS.1) {
        if stop.load(Relaxed) {
            return Ok(None);
        }
        solver.weight += 1.0;
        for player in game.model().world.players.keys() {
            examples::begin(game, &mut solver.instance, solver.rng.fork())?;
            solver.pass_end = solver.visits + CFR_PASS;
            solver.traverse(player).map_err(|why| {
                let message = format!("this game is too large for `cfr`: {why}");
                Diagnostic::unplaced(message).hint("`--bots expert` learns a game of any size")
            })?;
        }
    }
    let (solution, mut solved) = (Arc::new(solver.solution), solved());
    solved.insert(0, (game.meaning(), solution.clone()));
    solved.truncate(MOST_KEPT);
    Ok(Some(solution))
}

struct Solver {
    instance: GameInstance,
    reward: Reward,
    rng: Rng,
    solution: Solution,
    /// Of this pass.
    weight: f64,
    visits: u64,
    pass_end: u64,
    keys: Vec<Key>,
}

impl Solver {
    /// What the game is worth to the player, who tries every move while the others and luck draw one.
    fn traverse(&mut self, player: PlayerId) -> Result<f64, String> {
        self.visits += 1;
        let Some(mover) = self.instance.to_move() else {
            return match self.instance.outcome() {
                Some(Outcome::Unfinished) => Err(format!("a game can last for over {CFR_DEPTH} moves")),
                Some(Outcome::Failed(failure)) if failure.is_runaway() => Err("a rule in it does not stop".to_string()),
                _ => Ok(self.reward.payoff(&self.instance, player)),
            };
        };
        if self.visits > self.pass_end {
            return Err(format!("one player's choices in one deal lead to over {CFR_PASS} positions"));
        } else if self.solution.sets.len() > CFR_SETS {
            return Err(format!("its players can be in over {CFR_SETS} different situations"));
        }
        Key::of_likenesses(&self.instance, &mut self.keys);
        let mut moves: Vec<(Key, usize)> = self.keys.iter().copied().zip(0..).collect();
        moves.sort_unstable();
        moves.dedup_by_key(|(key, _)| *key);
        if let [(_, only)] = moves[..] {
            self.instance.play(only);
            return self.traverse(player);
        }
        let set = moves.iter().fold(self.instance.information_set(mover), |set, (key, _)| set.then(*key));
        let entries = self.solution.sets.entry(set).or_insert_with(|| vec![Entry::default(); moves.len()]);
        let chances = shares(entries.iter().map(|entry| entry.regret));
        // With one player there is no other's pass to count the average in.
        if mover != player || self.instance.world().players.len() == 1 {
            entries.iter_mut().zip(&chances).for_each(|(entry, chance)| entry.played += self.weight * chance);
        }
        if mover != player {
            self.instance.play(moves[sample(&chances, &mut self.rng)].1);
            return self.traverse(player);
        }
        let (snapshot, mut values) = (self.instance.snapshot(), Vec::with_capacity(moves.len()));
        for (number, &(_, index)) in moves.iter().enumerate() {
            (number > 0).then(|| self.instance.restore(&snapshot));
            self.instance.play(index);
            values.push(self.traverse(player)?);
        }
        let mean: f64 = values.iter().zip(&chances).map(|(value, chance)| value * chance).sum();
        let entries = self.solution.sets.get_mut(&set).into_iter().flatten();
        entries.zip(values).for_each(|(entry, value)| entry.regret += self.weight * (value - mean));
        Ok(mean)
    }
}
