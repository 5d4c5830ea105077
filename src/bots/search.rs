//! What the searching bots share: a determinizer, a reward, a budget, and how each of the seat's moves has done.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use typed_index_collections::{TiSlice, TiVec};

use super::Opinion;
use super::reward::{Outset, Reward};
use super::{Budget, Choice};
use crate::engine::Fidelity;
use crate::engine::{Determinizer, GameInstance, Key, Outcome, Rng, Seat};
use crate::game::Game;
use crate::limits::{BOT_MOVES_PER_ITERATION, BOT_RUNAWAY_ITERATIONS};
use crate::model::PlayerId;

pub struct Search {
    determinizer: Determinizer,
    reward: Reward,
    budget: Budget,
    players: usize,
}

/// How a bot plays the beginning of each imagined game.
pub trait Policy {
    /// Plays for as long as it has an opinion, and gives the key of `player`'s first move.
    fn lead(&mut self, instance: &mut GameInstance, player: PlayerId, rng: &mut Rng) -> Option<Key>;

    /// Hears what the game came to be worth to each player.
    fn learn(&mut self, value: &TiSlice<PlayerId, f64>);

    /// What makes a move the best, given its visits and their mean value.
    fn merit(visits: f64, mean: f64) -> (f64, f64);
}

#[derive(Clone)]
struct MoveStats {
    visits: f64,
    value: f64,
    wins: Vec<f64>,
}

impl Search {
    pub fn new(game: &Game, budget: Budget) -> Self {
        let players = game.program.layout.players;
        Self { determinizer: Determinizer::new(&game.program), reward: Reward::new(game), budget, players }
    }

    /// Readies it for another game.
    pub fn begin(&mut self) {
        self.determinizer.imaginer.forget();
    }

    pub fn choose<P: Policy>(
        &mut self,
        seat: &Seat,
        policy: &mut P,
        rng: &mut Rng,
        stop: &AtomicBool,
    ) -> Option<Choice> {
        if seat.move_count() == 1 {
            return Some(Choice::Number(0, Opinion::default()));
        }
        let (started, player) = (Instant::now(), seat.player());
        let at_random = |rng: &mut Rng, fidelity| {
            Choice::Number(rng.below(seat.move_count() as u64) as usize, Opinion { chances: None, fidelity })
        };
        let Some((keys, fidelity)) = self.determinizer.sit(seat, rng) else {
            return Some(at_random(rng, Fidelity::Lacking));
        };
        let numbers: std::collections::HashMap<Key, usize> = keys.into_iter().zip(0..).collect();
        let mut tried = std::collections::BTreeMap::<usize, MoveStats>::new();
        let mut rngs: Vec<Rng> = (0..self.players).map(|_| rng.fork()).collect();
        let (mut outset, mut value): (Option<Outset>, _) = (None, TiVec::from(vec![0.0; self.players]));
        let mut spent = 0;
        loop {
            match self.budget {
                Budget::Iterations(most) if spent >= u64::from(most) => break,
                Budget::Time(most) if spent > 0 && started.elapsed() >= most => break,
                // The best move so far is not the one that this bot would play.
                _ if stop.load(Ordering::Relaxed) => return None,
                _ => {}
            }
            let instance = self.determinizer.deal(self.reward.horizon, rng);
            let outset = outset.get_or_insert_with(|| self.reward.outset(instance));
            let offered_before = instance.tally().offered;
            let first = policy.lead(instance, player, rng);
            instance.play_out(&mut rngs);
            spent += cost(instance, offered_before);
            value.keys().for_each(|player| value[player] = self.reward.value(instance, outset, player));
            policy.learn(&value);
            // A move that only this deal allows is no candidate.
            if let Some(&number) = first.and_then(|key| numbers.get(&key)) {
                let stats = tried.entry(number).or_insert_with(|| MoveStats {
                    visits: 0.0,
                    value: 0.0,
                    wins: vec![0.0; self.players],
                });
                stats.visits += 1.0;
                stats.value += value[player];
                value.keys().for_each(|player| stats.wins[player.index()] += self.reward.result(instance, player));
            }
        }
        let merit = |stats: &MoveStats| P::merit(stats.visits, stats.value / stats.visits);
        let best = tried.values().map(merit).reduce(|best, other| if other > best { other } else { best });
        let equals: Vec<_> = tried.iter().filter(|(_, stats)| Some(merit(stats)) == best).collect();
        Some(match equals.get(rng.below(equals.len() as u64) as usize) {
            Some(&(&number, stats)) => {
                let chances = Some(stats.wins.iter().map(|wins| wins / stats.visits).collect());
                Choice::Number(number, Opinion { chances, fidelity })
            }
            None => at_random(rng, fidelity),
        })
    }
}

/// The iterations that an imagined game counts as. Without this, a few very slow games would look like a hang.
fn cost(instance: &GameInstance, offered_before: u64) -> u64 {
    let has_run_away = matches!(instance.outcome(), Some(Outcome::Failed(failure)) if failure.is_runaway());
    let listing = instance.tally().offered.saturating_sub(offered_before) / BOT_MOVES_PER_ITERATION;
    listing + if has_run_away { BOT_RUNAWAY_ITERATIONS } else { 1 }
}
