//! Finds games that could have given a player their evidence.
//!
//! It first draws whole games until one fits, which is exact. If that takes too long, it climbs towards one that fits by
//! changing a secret at a time, and then wanders among those that do (the Metropolis algorithm). It takes up its last game
//! at the next move, so that only what is new has to be mended.

use std::sync::Arc;

use typed_index_collections::TiVec;

use super::labels::Labels;
use super::player::Inference;
use super::replay::{Checkpoint, Guess, Replay, SEEDS};
use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::engine::knowledge::Mentions;
use crate::engine::rng::Rng;
use crate::engine::state::{Memory, State};
use crate::model::{CardId, PlaceId};

/// With no more cards than this in any mix, shuffles and choices can be left to themselves.
const FEW_CARDS: usize = 8;
/// The share of the effort that goes to drawing whole games, and the most games of many cards that are drawn.
const DRAWING_SHARE: u64 = 8;
const DRAWS_OF_MANY_CARDS: u64 = 4;
/// The steps that are replayed for each further game, on average.
const STEPS_PER_GAME: u64 = 16;
/// A climb that has not risen for so many tries gives up some of its height.
const PATIENCE: u64 = 1_000;

pub struct Sampler {
    replay: Replay,
    labels: Labels,
    seeds: Vec<[u32; SEEDS]>,
    is_guided: bool,
    /// For each step that has been played. The last may have failed.
    checkpoints: Vec<Checkpoint>,
    trial: Vec<Checkpoint>,
    reach: Reach,
    /// The last game that fitted, and whether it was drawn whole.
    found: Checkpoint,
    is_drawn_whole: bool,
    /// The work that wandering has not used yet.
    credit: i64,
    task: Option<Task>,
}

/// How far a replay agreed with the evidence.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Reach {
    fits: bool,
    marks: usize,
    steps: usize,
}

struct Task {
    program: Arc<Program>,
    inference: Arc<Inference>,
    mentions: Mentions,
    /// For each place, the cards that each position in view could hold.
    table: TiVec<PlaceId, Vec<Bits>>,
}

impl Sampler {
    pub fn new(program: &Program) -> Self {
        let (labels, seeds, is_guided, checkpoints, trial, reach, found, is_drawn_whole, credit, task) =
            Default::default();
        Self {
            replay: Replay::new(program),
            labels,
            seeds,
            is_guided,
            checkpoints,
            trial,
            reach,
            found,
            is_drawn_whole,
            credit,
            task,
        }
    }

    pub fn forget(&mut self) {
        (self.labels, self.seeds, self.task) = Default::default();
    }

    pub fn has_failed_on(&self, inference: &Arc<Inference>) -> bool {
        !self.reach.fits && self.task.as_ref().is_some_and(|task| Arc::ptr_eq(&task.inference, inference))
    }

    pub fn found(&self) -> &State {
        &self.found.state
    }

    /// The memory of that game, and the pieces in it that the player does not see.
    pub fn lay_out_found(&mut self) -> (&Memory, Bits) {
        let program = &self.task.as_ref().expect("a search has begun").program;
        self.replay.vm.load(program, &self.found.state);
        (&self.replay.vm.memory, self.found.witness.concealed(program, &self.replay.vm.memory))
    }

    /// Where the last search got to, which may be far from all that the player saw.
    pub fn nearest(&self) -> Option<&State> {
        self.checkpoints[..self.reach.steps].last().map(|checkpoint| &checkpoint.state)
    }

    /// Searches for a first game for at most about `effort` steps, and gives whether it found one.
    pub fn search(
        &mut self,
        program: &Arc<Program>,
        inference: &Arc<Inference>,
        table: TiVec<PlaceId, Vec<Bits>>,
        effort: u64,
        rng: &mut Rng,
    ) -> bool {
        let evidence = &inference.evidence;
        let is_same_game = |task: &Task| evidence.marks.starts_with(&task.inference.evidence.marks);
        if !self.task.as_ref().is_some_and(is_same_game) || !self.is_guided {
            self.forget();
        }
        let mentions = Mentions::find(program, &evidence.root.state, Bits::below(program.layout.cards));
        self.task = Some(Task { program: program.clone(), inference: inference.clone(), mentions, table });
        [&mut self.checkpoints, &mut self.trial]
            .into_iter()
            .for_each(|all| all.resize_with(evidence.steps.len(), Checkpoint::default));
        let carried = self.seeds.len().min(evidence.steps.len());
        self.seeds.resize(evidence.steps.len(), [0; SEEDS]);
        self.reseed(carried, rng);
        (self.replay.work, self.credit, self.is_drawn_whole) = (0, 0, false);
        if evidence.tokens.mixes.iter().all(|mix| mix.inputs.len() <= FEW_CARDS) && self.unknown_at_root() <= FEW_CARDS
        {
            let kept = (std::mem::take(&mut self.labels), self.seeds.clone());
            self.is_guided = false;
            while !self.is_drawn_whole && self.replay.work < effort / DRAWING_SHARE {
                self.is_drawn_whole = self.draw_whole(rng);
            }
            if self.is_drawn_whole {
                return true;
            }
            (self.labels, self.seeds) = kept;
        }
        (self.is_guided, self.reach) = (true, Reach::default());
        if !self.labels.fit(&evidence.tokens, rng) {
            self.labels = Labels::default();
            return false;
        }
        self.try_from(0, |_, _| true);
        self.climb(effort, rng);
        if self.reach.fits {
            (0..DRAWS_OF_MANY_CARDS).for_each(|_| self.propose(self.seeds.len() - 1, &mut |new, _| new.fits, rng));
        }
        self.reach.fits
    }

    fn inference(&self) -> Arc<Inference> {
        self.task.as_ref().expect("a search has begun").inference.clone()
    }

    fn unknown_at_root(&self) -> usize {
        let inference = self.inference();
        let is_unknown =
            |could: Bits| could.cards().next().is_some_and(|card| !(could - inference.twins[card]).is_empty());
        inference
            .evidence
            .tokens
            .all
            .iter()
            .take_while(|token| token.born == 0)
            .filter(|token| is_unknown(token.could))
            .count()
    }

    fn reseed(&mut self, from: usize, rng: &mut Rng) {
        self.seeds[from..].iter_mut().flatten().for_each(|seed| *seed = rng.below(1 << 32) as u32);
    }

    fn draw_whole(&mut self, rng: &mut Rng) -> bool {
        self.labels.begin(&self.inference().evidence.tokens, rng);
        self.reseed(0, rng);
        self.try_from(0, |_, _| true);
        self.reach.fits
    }

    fn climb(&mut self, effort: u64, rng: &mut Rng) {
        let mut tries = 0;
        while !self.reach.fits && self.replay.work < effort {
            let (before, gives_up) = (self.reach, tries >= PATIENCE);
            self.propose(before.steps.min(self.seeds.len() - 1), &mut |new, old| new >= old || gives_up, rng);
            tries = if self.reach == before { tries + 1 } else { 0 };
            self.replay.work += 1;
        }
    }

    /// Moves on to another game, or stays at this one. It gives whether the game is new.
    pub fn wander(&mut self, rng: &mut Rng) -> bool {
        let mut is_new = false;
        self.credit = (self.credit + STEPS_PER_GAME as i64).min(8 * STEPS_PER_GAME as i64);
        while self.credit > 0 && !is_new {
            let before = self.replay.work;
            match self.is_drawn_whole {
                true => is_new = self.draw_whole(rng),
                false => {
                    let mut accept = |new: Reach, _| {
                        is_new = new.fits;
                        is_new
                    };
                    self.propose(self.seeds.len() - 1, &mut accept, rng);
                }
            }
            self.credit -= (self.replay.work - before).max(1) as i64;
        }
        is_new
    }

    /// Changes some secrets of the steps up to `last`, and keeps the change if `accept` likes the new reach beside the old.
    fn propose(&mut self, last: usize, accept: &mut dyn FnMut(Reach, Reach) -> bool, rng: &mut Rng) {
        let inference = self.inference();
        let (tokens, suspects) = (&inference.evidence.tokens, &inference.evidence.steps[last].suspects);
        // Every scale is as likely as the next, since it is not known how far back the trouble is, or how much may change.
        let mut up_to = |most: usize| {
            let scale = rng.below(u64::from(most.ilog2()) + 2);
            rng.below((1 << scale).min(most as u64)) as usize
        };
        let secrets: Vec<usize> = (0..=last).filter(|&step| self.checkpoints[step].draws > 0).collect();
        let (back, changes) = (up_to(secrets.len().max(1)), 1 + up_to(self.labels.open_tokens().max(1)));
        let has_labels = self.labels.open_tokens() > 0;
        let (mut from, mut saved) = (self.seeds.len(), Vec::new());
        if let Some(&step) = secrets.iter().rev().nth(back).filter(|_| !has_labels || rng.below(self.label_odds()) == 0)
        {
            (from, saved) = (step, self.seeds[step..].to_vec());
            match rng.below(3) {
                0 => self.reseed(step, rng),
                _ => {
                    self.seeds[step][rng.below(self.checkpoints[step].draws.min(SEEDS) as u64) as usize] =
                        rng.below(1 << 32) as u32
                }
            }
        } else if !self.reach.fits && !suspects.is_empty() && rng.below(4) > 0 {
            self.labels.change(tokens, suspects[rng.below(suspects.len() as u64) as usize], rng);
        } else {
            self.labels.stir(tokens, changes, rng);
        }
        let first = self.labels.touched.iter().map(|&token| tokens.all[token].first_use).fold(from, usize::min);
        if first > last || self.try_from(first, accept) {
            self.labels.keep();
        } else {
            self.labels.undo(tokens);
            self.seeds[from..].copy_from_slice(&saved);
        }
    }

    /// How many proposals there are for each that draws a seed again. Without secrets that last, seeds only fill gaps.
    fn label_odds(&self) -> u64 {
        if self.task.as_ref().is_some_and(|task| task.inference.keeps_a_secret()) { 2 } else { 8 }
    }

    /// Replays from that step on, and gives whether the result was kept.
    fn try_from(&mut self, first: usize, accept: impl FnOnce(Reach, Reach) -> bool) -> bool {
        let Task { program, inference, mentions, table } = self.task.as_mut().expect("a search has begun");
        let (evidence, replay) = (&inference.evidence, &mut self.replay);
        let guess = Guess { seeds: &self.seeds, labels: &self.labels.cards, is_guided: self.is_guided };
        let mut start = (first == 0).then(|| replay.begin(program, evidence, guess.labels, mentions));
        if first > 0 {
            replay.resume(program, evidence, first, &self.checkpoints[first - 1]);
        }
        let agrees = |step: &usize| {
            replay.step((program, evidence, &inference.twins), guess, (*step, start.take()), &mut self.trial[*step])
        };
        let steps = first + (first..evidence.steps.len()).take_while(agrees).count();
        let concealed = replay.witness.concealed(program, &replay.vm.memory);
        let is_as_seen = |(place, could): (PlaceId, &Vec<Bits>)| {
            let mut pile = replay.vm.memory.pile(&program.layout, place).filter(|&card| !concealed.contains(card));
            let fits = |could: &Bits| pile.next().is_some_and(|card: CardId| could.contains(card));
            program.model.world.is_unseen(place) || (could.iter().all(fits) && pile.next().is_none())
        };
        let fits = steps == evidence.steps.len() && table.iter_enumerated().all(is_as_seen);
        let reach = Reach { fits, marks: replay.marks, steps };
        if !accept(reach, self.reach) {
            return false;
        }
        let played = first..evidence.steps.len().min(steps + 1);
        self.checkpoints[played.clone()].swap_with_slice(&mut self.trial[played]);
        self.reach = reach;
        if fits {
            self.found.clone_from(&self.checkpoints[steps - 1]);
        }
        true
    }
}
