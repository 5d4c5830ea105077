//! Plays with what has been learnt.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::brain::Brain;
use super::school::Schooling;
use super::training::Progress;
use super::tree::{Guide, Scratch, Tree};
use crate::bots::bot::{Bot, Choice, Opinion};
use crate::bots::budget::Budget;
use crate::bots::reward::Reward;
use crate::diagnostic::Diagnostic;
use crate::engine::{Attention, Determinizer, Encoder, Fidelity, Key, Rng, Seat};
use crate::game::Game;

/// The moves after which an imagined game is cut off. The critic nearly always ends it first.
const HORIZON: u64 = 1_000;
/// A move is drawn by its chance, or its visits, to this power.
const GLANCE_SHARPNESS: f32 = 3.0;
const SEARCH_SHARPNESS: f32 = 8.0;

pub struct Expert {
    game: Game,
    schooling: Schooling,
    budget: Budget,
    reward: Reward,
    /// Each learner's. They are fetched or learnt at the first move.
    minds: Vec<(Arc<Brain>, Encoder)>,
    learner: usize,
    scratch: Scratch,
    tree: Tree,
    determinizer: Determinizer,
}

impl Expert {
    pub fn new(game: &Game, budget: Budget, schooling: Schooling) -> Self {
        let ((minds, learner, scratch, tree), determinizer) = (Default::default(), Determinizer::new(&game.program));
        Self {
            game: game.clone(),
            schooling,
            budget,
            reward: Reward::new(game),
            minds,
            learner,
            scratch,
            tree,
            determinizer,
        }
    }

    /// Draws from the actor's chances, made sharper. Each move's luck comes from its key, so their order has no say.
    fn at_a_glance(&mut self, seat: &Seat, rng: &mut Rng, fidelity: Fidelity) -> Choice {
        let ((brain, encoder), Scratch { description, activations, keys, unknown }) =
            (&mut self.minds[self.learner], &mut self.scratch);
        unknown.iter_mut().for_each(Vec::clear);
        seat.describe(encoder, description, keys);
        brain.network.weigh_moves(description, activations, unknown);
        let (salt, best) = (rng.below(u64::MAX), activations.logits.iter().copied().fold(f32::MIN, f32::max));
        let contenders = description.moves.iter().zip(&activations.logits).filter(|(_, logit)| **logit > best - 4.0);
        let drawn = contenders.map(|(described, logit)| {
            (GLANCE_SHARPNESS * logit + gumbel(keys[described.index].with(salt)), keys[described.index])
        });
        let (_, key) = drawn.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        Choice::Like(key, Opinion { chances: None, fidelity })
    }

    fn search(&mut self, seat: &Seat, rng: &mut Rng, stop: &AtomicBool) -> Option<Choice> {
        let (started, program) = (Instant::now(), &self.game.program);
        let Some((keys, fidelity)) = self.determinizer.sit(seat, rng) else {
            return Some(self.at_a_glance(seat, rng, Fidelity::Lacking));
        };
        self.tree.clear(seat.player(), program.has_secrets);
        let (brain, encoder) = &mut self.minds[self.learner];
        let (mut guide, mut spent) = (Guide { brain, reward: &self.reward, encoder, scratch: &mut self.scratch }, 0);
        while !self.budget.is_spent(spent, started) {
            if stop.load(Ordering::Relaxed) {
                return None;
            }
            let instance = self.determinizer.deal(HORIZON, Attention::News, rng);
            let offered = instance.tally().offered;
            self.tree.explore(instance, &mut guide, rng);
            spent += Budget::cost(instance, offered);
        }
        // A move with nearly as many visits as the best is sometimes played, so that not all games are the same.
        let salt = rng.below(u64::MAX);
        let legal = self.tree.root().filter(|(edge, _)| edge.visits > 0).filter_map(|(edge, chances)| {
            let number = keys.iter().position(|&key| key == edge.key)?;
            Some((
                SEARCH_SHARPNESS * libm::logf(edge.visits as f32) + gumbel(Key(salt).with(number as u64)),
                number,
                edge.visits,
                chances,
            ))
        });
        Some(match legal.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, number, visits, chances)) => {
                let chances =
                    chances[..program.layout.players].iter().map(|sum| f64::from(sum / visits as f32)).collect();
                Choice::Number(number, Opinion { chances: Some(chances), fidelity })
            }
            None => self.at_a_glance(seat, rng, fidelity),
        })
    }
}

/// Noise that, added to logits, makes the greatest a fair draw from their chances.
fn gumbel(key: Key) -> f32 {
    -libm::logf(-libm::logf(((key.0 >> 41) as f32 + 0.5) / (1 << 23) as f32))
}

impl Bot for Expert {
    fn begin(&mut self, number: u64) {
        self.learner = Schooling::learner_of(number, self.schooling.learners.into());
        self.determinizer.imaginer.forget();
    }

    fn choose(&mut self, seat: &Seat, rng: &mut Rng, stop: &AtomicBool) -> Result<Option<Choice>, Diagnostic> {
        if seat.move_count() == 1 {
            return Ok(Some(Choice::Number(0, Opinion::default())));
        } else if self.minds.is_empty() {
            let Some(studied) = self.schooling.study(&self.game, &Progress::default(), stop) else { return Ok(None) };
            let with_encoder = |brain: Arc<Brain>| (brain.clone(), Encoder::new(&self.game.program, &brain.largest));
            self.minds = studied.brains.into_iter().map(with_encoder).collect();
        }
        Ok(match self.budget {
            Budget::Iterations(0) => Some(self.at_a_glance(seat, rng, Fidelity::Whole)),
            _ => self.search(seat, rng, stop),
        })
    }
}
