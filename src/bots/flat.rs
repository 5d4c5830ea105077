//! Flat Monte Carlo: tries each move in turn, plays on at random, and takes the one that did best.

use std::sync::atomic::AtomicBool;

use typed_index_collections::TiSlice;

use super::bot::{Bot, Choice};
use super::budget::Budget;
use super::playout::Playout;
use super::search::{MoveStats, Policy, Purpose, Search};
use crate::diagnostic::Diagnostic;
use crate::engine::{Failure, GameInstance, Key, Rng, Seat, Status};
use crate::game::Game;
use crate::model::PlayerId;

pub struct Flat(Search);

impl Flat {
    pub fn new(game: &Game, budget: Budget, strategy: Option<usize>) -> Self {
        Self(Search::new(game, budget, strategy))
    }
}

impl Bot for Flat {
    fn begin(&mut self, _: u64) {
        self.0.begin();
    }

    fn choose(&mut self, seat: &Seat, rng: &mut Rng, stop: &AtomicBool) -> Result<Option<Choice>, Diagnostic> {
        self.0.choose(seat, &mut InTurn::default(), rng, stop)
    }
}

#[derive(Default)]
struct InTurn {
    keys: Vec<Key>,
    /// The moves still to try in this round.
    untried: Vec<Key>,
}

impl Policy for InTurn {
    const MODELS_OTHERS: bool = false;

    fn lead(
        &mut self,
        instance: &mut GameInstance,
        purpose: Purpose,
        playout: &mut Playout,
        rng: &mut Rng,
    ) -> Result<Option<Key>, Failure> {
        while instance.outcome().is_none() && *instance.status() != Status::Decision(purpose.searcher) {
            let index =
                playout.advice(instance, rng)?.unwrap_or_else(|| rng.below(instance.move_count() as u64) as usize);
            instance.play(index);
        }
        Key::of_legal_moves(instance, &mut self.keys);
        if self.untried.is_empty() {
            self.untried.clone_from(&self.keys);
            rng.shuffle(&mut self.untried);
        }
        let index = self.untried.pop().and_then(|key| self.keys.iter().position(|&legal| legal == key));
        Ok(index.inspect(|&index| instance.play(index)).map(|index| self.keys[index]))
    }

    fn learn(&mut self, _: &TiSlice<PlayerId, f64>) {}

    fn merit(&self, stats: &MoveStats, _: f64) -> (f64, f64) {
        (stats.value.mean(), stats.value.count)
    }
}
