//! Flat Monte Carlo: tries each move in turn, plays on at random, and takes the one that did best.

use std::sync::atomic::AtomicBool;

use typed_index_collections::TiSlice;

use super::search::{Policy, Search};
use super::{Bot, Budget, Choice};
use crate::diagnostic::Diagnostic;
use crate::engine::{GameInstance, Key, Rng, Seat, Status};
use crate::game::Game;
use crate::model::PlayerId;

pub struct Flat(Search);

impl Flat {
    pub fn new(game: &Game, budget: Budget) -> Self {
        Self(Search::new(game, budget))
    }
}

impl Bot for Flat {
    fn begin(&mut self) {
        self.0.begin();
    }

    fn choose(&mut self, seat: &Seat, rng: &mut Rng, stop: &AtomicBool) -> Result<Option<Choice>, Diagnostic> {
        Ok(self.0.choose(seat, &mut InTurn::default(), rng, stop))
    }
}

#[derive(Default)]
struct InTurn {
    keys: Vec<Key>,
    /// The moves still to try in this round.
    untried: Vec<Key>,
}

impl Policy for InTurn {
    fn lead(&mut self, instance: &mut GameInstance, player: PlayerId, rng: &mut Rng) -> Option<Key> {
        while instance.outcome().is_none() && *instance.status() != Status::Decision(player) {
            instance.play(rng.below(instance.move_count() as u64) as usize);
        }
        Key::of_legal_moves(instance, &mut self.keys);
        if self.untried.is_empty() {
            self.untried.clone_from(&self.keys);
            rng.shuffle(&mut self.untried);
        }
        let key = self.untried.pop()?;
        instance.play(self.keys.iter().position(|&legal| legal == key)?);
        Some(key)
    }

    fn learn(&mut self, _: &TiSlice<PlayerId, f64>) {}

    fn merit(visits: f64, mean: f64) -> (f64, f64) {
        (mean, visits)
    }
}
