//! Runs a strategy's code on the legal moves.

use std::cmp::Reverse;
use std::sync::Arc;

use super::imaginer::{Fidelity, Imaginer};
use super::seat::{Seat, seat_order};
use crate::bits::Bits;
use crate::bytecode::address::Reg;
use crate::bytecode::assembly::Version;
use crate::bytecode::program::Advice;
use crate::bytecode::program::{Note, Program};
use crate::engine::instance::GameInstance;
use crate::engine::machine::sets;
use crate::engine::moves::{Move, MoveList};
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
    ranking: Ranking,
    /// For a game that it may not work in. It is made when it is first needed.
    vm: Option<Vm>,
}

/// The first line that is about a move, and its score. The greatest is best.
type Merit = (Reverse<usize>, i64);

/// The best moves so far.
#[derive(Default)]
struct Ranking {
    merit: Option<Merit>,
    tied: Vec<usize>,
}

impl Ranking {
    #[inline(always)]
    fn add(&mut self, merit: Merit, moves: impl IntoIterator<Item = usize>) {
        if Some(merit) > self.merit {
            self.merit = Some(merit);
            self.tied.clear();
        }
        if Some(merit) == self.merit {
            self.tied.extend(moves);
        }
    }
}

/// A strategy at work on the position in a VM.
struct Judge<'a> {
    program: &'a Program,
    advice: &'a [Advice],
    player: PlayerId,
    vm: &'a mut Vm,
    ranking: &'a mut Ranking,
}

impl Advisor {
    pub fn new(program: &Arc<Program>, strategy: usize) -> Self {
        let must_guess = !program.model.strategies[strategy].reads_only_what_is_seen(&program.model);
        let (imaginer, fidelity, ranking, vm) = Default::default();
        Self { program: program.clone(), strategy, must_guess, imaginer, fidelity, ranking, vm }
    }

    /// The numbers for [`GameInstance::play`] of the moves that tie for best, in an order that gives no card away.
    /// There are none if no line is about any legal move, or if it must guess and can imagine no game.
    pub fn best_moves(&mut self, instance: &GameInstance, rng: &mut Rng) -> Result<&[usize], Failure> {
        let (Some(player), program) = (instance.to_move(), &*self.program) else { return Ok(&[]) };
        let guess = self.must_guess.then(|| self.imaginer.determinize(instance, player, rng));
        self.fidelity = guess
            .as_ref()
            .map_or(Fidelity::Whole, |guess| guess.as_ref().map_or(Fidelity::Lacking, |one| one.fidelity));
        let (guess, false) = (guess.flatten(), self.fidelity == Fidelity::Lacking) else { return Ok(&[]) };
        let (vm, size) = (self.vm.get_or_insert_with(|| Vm::new(program, Version::Untraced)), program.layout.size);
        let words = guess.as_ref().map_or(&instance.vm.memory.0[..], |guess| &guess.state.words);
        vm.memory.0[..size].copy_from_slice(&words[..size]);
        vm.past.reset(instance.vm.past.visits());
        let mut judge = Judge::new(program, self.strategy, player, vm, &mut self.ranking);
        match guess {
            Some(guess) => instance.moves().iter().enumerate().try_for_each(|(index, legal)| {
                judge.one(index, &legal.with_cards(&program.model, |card| guess.replacement[card]))
            }),
            None => judge.all(&instance.vm.moves),
        }?;
        Ok(self.in_seat_order(instance))
    }

    /// The same, without copying the game if that can be helped. It leaves the game as it is.
    #[inline]
    pub fn best_moves_in(&mut self, instance: &mut GameInstance, rng: &mut Rng) -> Result<&[usize], Failure> {
        if self.must_guess {
            return self.best_moves(instance, rng);
        }
        self.best_imagined_moves(instance)?;
        Ok(self.in_seat_order(instance))
    }

    /// The same in a game that is already imagined, in any order. Whatever it reads there is its guess.
    #[inline]
    pub fn best_imagined_moves(&mut self, instance: &mut GameInstance) -> Result<&[usize], Failure> {
        let Some(player) = instance.to_move() else { return Ok(&[]) };
        let moves = std::mem::take(&mut instance.vm.moves);
        let judged = Judge::new(&self.program, self.strategy, player, &mut instance.vm, &mut self.ranking).all(&moves);
        instance.vm.moves = moves;
        judged.map(|()| &self.ranking.tied[..])
    }

    pub fn has_lines(&self) -> bool {
        !self.program.advice[self.strategy].is_empty()
    }

    pub fn has_estimate(&self) -> bool {
        self.program.estimates[self.strategy].is_some()
    }

    /// How good it finds an imagined position for the player. With nothing to say, it gives 0.
    pub fn estimate(&mut self, instance: &mut GameInstance, player: PlayerId) -> Result<i64, Failure> {
        let Some(estimate) = &self.program.estimates[self.strategy] else { return Ok(0) };
        let mut judge = Judge::new(&self.program, self.strategy, player, &mut instance.vm, &mut self.ranking);
        Ok(judge.ask(estimate, std::iter::empty())?.map_or(0, |((_, score), _)| score))
    }

    #[inline]
    fn in_seat_order(&mut self, instance: &GameInstance) -> &[usize] {
        let tied = &mut self.ranking.tied;
        if tied.len() > 1 {
            *tied = seat_order(instance).into_iter().filter(|index| tied.binary_search(index).is_ok()).collect();
        }
        tied
    }

    /// The same, as places in [`Seat::move_texts`].
    pub fn best_choices(&mut self, seat: &Seat, rng: &mut Rng) -> Result<Vec<usize>, Failure> {
        let (best, order) = (self.best_moves(seat.instance, rng)?, seat_order(seat.instance));
        Ok((0..order.len()).filter(|&choice| best.contains(&order[choice])).collect())
    }
}

impl<'a> Judge<'a> {
    #[inline(always)]
    fn new(program: &'a Program, strategy: usize, player: PlayerId, vm: &'a mut Vm, ranking: &'a mut Ranking) -> Self {
        ranking.merit = None;
        ranking.tied.clear();
        Self { program, advice: &program.advice[strategy], player, vm, ranking }
    }

    /// There is none if no line about the action could match the best so far.
    #[inline(always)]
    fn advice_on(&self, action: Option<usize>) -> Option<&'a Advice> {
        let can_match =
            |advice: &&Advice| self.ranking.merit.is_none_or(|(best, _)| Reverse(advice.first_line) >= best);
        self.advice.iter().find(|advice| advice.action == action).filter(can_match)
    }

    #[inline(always)]
    fn all(&mut self, moves: &MoveList) -> Result<(), Failure> {
        let mut next = 0;
        moves.try_each_run(self.program, |offer, fixed, first, inner| {
            let (start, outer) = (next, (offer.free == 2).then_some(first));
            let rank = |member: usize| sets::rank(inner, member);
            next += sets::count(inner.len(), |word| inner[word]);
            let Some(advice) = self.advice_on(offer.action).filter(|_| next > start) else { return Ok(()) };
            let earlier = fixed.iter().copied().chain(outer);
            if advice.options.is_none() {
                for (index, last) in (start..).zip(<Bits>::from_words(inner).iter()) {
                    let answer = self.ask(advice, earlier.clone().chain([last as u64]))?;
                    answer.into_iter().for_each(|(merit, _)| self.ranking.add(merit, [index]));
                }
            } else if let Some((merit, Some(best))) = self.ask(advice, earlier.chain(inner.iter().copied()))? {
                for word in 0..inner.len() {
                    self.ranking
                        .add(merit, sets::members(word, self.vm.memory[best + word]).map(|last| start + rank(last)));
                }
            }
            Ok(())
        })
    }

    fn one(&mut self, index: usize, legal: &Move) -> Result<(), Failure> {
        let (Some(advice), layout) = (self.advice_on(legal.action), &self.program.layout) else { return Ok(()) };
        let mut words: Vec<u64> = legal.words(layout.card_words()).collect();
        if let Some(options) = advice.options
            && let Some(last) = words.pop()
        {
            words.extend(&<Bits>::single(last as usize).0[..layout.words(options)]);
        }
        self.ask(advice, words.into_iter())?.into_iter().for_each(|(merit, _)| self.ranking.add(merit, [index]));
        Ok(())
    }

    /// Runs the code on these words of choices. With the merit comes the set of options that have it, if it takes one.
    #[inline(always)]
    fn ask(
        &mut self,
        advice: &Advice,
        words: impl Iterator<Item = u64>,
    ) -> Result<Option<(Merit, Option<Reg>)>, Failure> {
        self.vm.memory[advice.me] = self.player.index() as u64;
        words.enumerate().for_each(|(index, word)| self.vm.memory[advice.choices + index] = word);
        match self.vm.execute(self.program, Start::Label(advice.entry), &mut []) {
            Stop::Note(note, _) if let Note::Answer { line, score, best } = self.program.notes[note as usize].0 => {
                Ok(Some(((Reverse(line), self.vm.memory[score] as i64), best)))
            }
            Stop::Status(Status::Over(Outcome::Failed(failure))) if failure.cause != Cause::NoResult => Err(failure),
            _ => Ok(None),
        }
    }
}
