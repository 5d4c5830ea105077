//! Runs a strategy's code on each legal move.

use std::cmp::Reverse;
use std::sync::Arc;

use super::imaginer::{Fidelity, Imaginer};
use super::seat::{Seat, seat_order};
use crate::bytecode::program::{Note, Program};
use crate::engine::instance::GameInstance;
use crate::engine::rng::Rng;
use crate::engine::state::{Cause, Failure, Outcome, Status};
use crate::engine::vm::{Start, Stop, Vm};
use crate::model::PlayerId;

/// Only a strategy that reads nothing out of sight is run on the true game. Any other is run on a deal that fits
/// what its player knows.
pub struct Advisor {
    program: Arc<Program>,
    strategy: usize,
    must_guess: bool,
    pub imaginer: Imaginer,
    /// That of the game which it last went by.
    pub fidelity: Fidelity,
    vm: Vm,
    words: Vec<u64>,
}

/// The first line that is about a move, and its score. The greatest is best.
type Merit = (Reverse<usize>, i64);

impl Advisor {
    pub fn new(program: &Arc<Program>, strategy: usize) -> Self {
        let must_guess = !program.model.strategies[strategy].reads_only_what_is_seen(&program.model);
        let (imaginer, fidelity) = Default::default();
        Self {
            program: program.clone(),
            strategy,
            must_guess,
            imaginer,
            fidelity,
            vm: Vm::new(program, true),
            words: Vec::new(),
        }
    }

    /// The numbers for [`GameInstance::play`] of the moves that tie for best, in an order that gives no card away.
    /// There are none if no line is about any legal move, or if it must guess and can imagine no game.
    pub fn best_moves(&mut self, instance: &GameInstance, rng: &mut Rng) -> Result<Vec<usize>, Failure> {
        let (Some(player), size) = (instance.to_move(), self.program.layout.size) else { return Ok(Vec::new()) };
        let guess = self.must_guess.then(|| self.imaginer.determinize(instance, player, rng));
        self.fidelity = guess
            .as_ref()
            .map_or(Fidelity::Whole, |guess| guess.as_ref().map_or(Fidelity::Lacking, |one| one.fidelity));
        let (guess, false) = (guess.flatten(), self.fidelity == Fidelity::Lacking) else { return Ok(Vec::new()) };
        let words = guess.as_ref().map_or(&instance.vm.memory.0[..], |guess| &guess.state.words);
        self.vm.memory.0[..size].copy_from_slice(&words[..size]);
        let (mut best, mut tied) = (None, Vec::new());
        for index in 0..instance.move_count() {
            let action = instance.vm.moves.words_of(&self.program, index, &mut self.words).action;
            if let Some(guess) = &guess {
                let chosen = instance.legal_move(index).with_cards(&self.program.model, |card| guess.replacement[card]);
                self.words = chosen.words(self.program.layout.width).collect();
            }
            let merit = self.merit(action, player)?;
            if merit > best {
                (best, tied) = (merit, vec![index]);
            } else if merit == best && merit.is_some() {
                tied.push(index);
            }
        }
        if tied.len() > 1 {
            tied = seat_order(instance).into_iter().filter(|index| tied.binary_search(index).is_ok()).collect();
        }
        Ok(tied)
    }

    /// The same, as places in [`Seat::move_texts`].
    pub fn best_choices(&mut self, seat: &Seat, rng: &mut Rng) -> Result<Vec<usize>, Failure> {
        let (best, order) = (self.best_moves(seat.instance, rng)?, seat_order(seat.instance));
        Ok((0..order.len()).filter(|&choice| best.contains(&order[choice])).collect())
    }

    /// That of the move whose choices are in `words`.
    fn merit(&mut self, action: Option<usize>, player: PlayerId) -> Result<Option<Merit>, Failure> {
        let program = &*self.program;
        let Some(advice) = program.advice[self.strategy].iter().find(|advice| advice.action == action) else {
            return Ok(None);
        };
        self.vm.memory[advice.me] = player.index() as u64;
        self.vm.memory.0[advice.choices.index()..][..self.words.len()].copy_from_slice(&self.words);
        match self.vm.execute(program, Start::Label(advice.entry), &mut []) {
            Stop::Note(note, _) if let Note::Answer { line, score } = program.notes[note as usize].0 => {
                Ok(Some((Reverse(line), self.vm.memory[score] as i64)))
            }
            Stop::Status(Status::Over(Outcome::Failed(failure))) if failure.cause != Cause::NoResult => Err(failure),
            _ => Ok(None),
        }
    }
}
