//! One thread's share of learning: it plays a few games on for a few decisions, and works out what they teach.
//!
//! The method is advantage actor-critic, with generalised advantage estimation (Schulman and others, 2016).

use super::brain::{Brain, DISCOUNT, seat_from};
use super::curiosity::{Curiosity, Reached};
use super::kernels::Row;
use super::network::{self, Activations, Gradients, Unknown};
use crate::bots::reward::Reward;
use crate::engine::{Description, Encoder, GameInstance, Key, Limits, Outcome, Rng};
use crate::examples;
use crate::game::Game;
use crate::limits::{PLAYERS, STEPS_PER_MOVE};
use crate::model::PlayerId;

const LONGEST_GAME: Limits = Limits { turns: 1_000, moves: 3_000 };
/// A batch plays this many games on, for this many decisions each.
const TABLES: usize = 8;
const UNROLL: usize = 32;
const MOVES_PER_TRIAL: u64 = 16;

/// What things cost, in rough nanoseconds. They are counted and not timed, so that any machine learns the same.
mod cost {
    pub const DECISION: u64 = 2_000;
    pub const FEATURE: u64 = 45;
    pub const MOVE_WEIGHED: u64 = 100;
    pub const MOVE_OFFERED: u64 = 10;
    pub const MOVE_MADE: u64 = 200;
    pub const STEP: u64 = 50;
    pub const GAME: u64 = 1_000;
}

/// What a batch added up to.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub games: u64,
    /// Those that somebody won.
    pub won: u64,
    pub decisions: u64,
    pub work: u64,
    /// Of each player's lead at the end of each game, and of each decision's advantage.
    pub squared_leads: f64,
    pub squared_advantages: f64,
}

/// What the trainer sets for a batch.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// There is none once there is something else to learn from.
    pub curiosity: Option<&'a Curiosity>,
    /// The usual size of an advantage.
    pub advantage: f32,
    /// How much it is worth, in those, to keep the choice open.
    pub entropy: f32,
    /// How much of a later error counts against a move, for each decision in between.
    pub lambda: f32,
}

pub struct SelfPlay<'a> {
    game: &'a Game,
    reward: &'a Reward,
    tables: Vec<(GameInstance, Reached)>,
    encoder: Encoder,
    rng: Rng,
    steps: Vec<Step>,
    keys: Vec<Key>,
    slopes: Vec<f32>,
    pub gradients: Gradients,
    pub unknown: Unknown,
    /// The milestones that its games have reached.
    pub firsts: Vec<usize>,
    pub tally: Tally,
}

#[derive(Default)]
struct Step {
    description: Description,
    activations: Activations,
    mover: PlayerId,
    chosen: usize,
    /// Whether the move was made at random, to see what it leads to. It then says nothing of the position before it.
    is_trial: bool,
    rewards: [f32; PLAYERS],
    /// Each player's result, if the game then ended.
    results: Option<[f32; PLAYERS]>,
}

impl<'a> SelfPlay<'a> {
    pub fn new(game: &'a Game, reward: &'a Reward, encoder: Encoder, rng: Rng) -> Self {
        let table = |_| {
            // With no secrets, there is nothing to recall.
            let mut table = if game.program.has_secrets { GameInstance::with_recall } else { GameInstance::untraced }(
                &game.program,
            )
            .busy();
            table.set_limits(LONGEST_GAME);
            (table, Reached::default())
        };
        let (tables, steps) = ((0..TABLES).map(table).collect(), (0..=UNROLL).map(|_| Step::default()).collect());
        let (keys, slopes, gradients, unknown, firsts, tally) = Default::default();
        Self { game, reward, tables, encoder, rng, steps, keys, slopes, gradients, unknown, firsts, tally }
    }

    pub fn batch(&mut self, brain: &Brain, settings: Settings) {
        self.tally = Tally::default();
        for table in 0..self.tables.len() {
            let steps = self.tables[table].0.steps();
            let length = self.unroll(brain, settings.curiosity, table);
            self.tally.work += cost::STEP * (self.tables[table].0.steps() - steps) as u64;
            self.learn(brain, length, settings);
        }
    }

    /// Gives how many steps it made. The one after them has the position that they led to, unless the last ended a game.
    fn unroll(&mut self, brain: &Brain, curiosity: Option<&Curiosity>, table: usize) -> usize {
        let ((instance, reached), players, last) =
            (&mut self.tables[table], self.game.model().world.players.keys(), self.steps.len() - 1);

        for number in 0..=last {
            if instance.to_move().is_none() {
                *reached = Reached::default();
                self.tally.work += cost::GAME;
                // An example that cannot be laid out leaves the game over. Whoever plays it will say why.
                _ = examples::begin(self.game, instance, self.rng.fork());
                make_forced_moves(instance, &mut self.tally);
            }
            let Some(mover) = instance.to_move() else { return number };
            let (earlier, [step, ..]) = self.steps.split_at_mut(number) else { break };
            self.encoder.describe_made_up(instance, &mut step.description, &mut self.keys);
            if let Some(curiosity) = curiosity {
                let reward = curiosity.reward(step.description.milestones(), reached, &mut self.firsts);
                let cause = earlier.last_mut().filter(|cause| cause.results.is_none());
                cause.into_iter().flat_map(|cause| &mut cause.rewards).for_each(|own| *own += reward);
            }
            brain.network.weigh_moves(&step.description, &mut step.activations, &mut self.unknown);
            brain.network.value(&step.description, &mut step.activations, &mut self.unknown);
            step.mover = mover;
            if number == last {
                break;
            }
            step.is_trial = self.rng.below(MOVES_PER_TRIAL) == 0;
            step.chosen = match step.is_trial {
                true => self.rng.below(step.description.moves.len() as u64) as usize,
                false => network::sample(&step.activations.policy, &mut self.rng),
            };
            self.tally.decisions += 1;
            self.tally.work += cost::DECISION
                + cost::FEATURE
                    * (step.description.position().len() + step.description.features_of_parts().len()) as u64
                + cost::MOVE_WEIGHED * step.description.moves.len() as u64
                + cost::MOVE_OFFERED * instance.move_count() as u64;
            players
                .clone()
                .for_each(|player| step.rewards[player.index()] = -brain.gained(self.reward, instance, player));
            instance.play(step.description.moves[step.chosen].index);
            make_forced_moves(instance, &mut self.tally);
            players
                .clone()
                .for_each(|player| step.rewards[player.index()] += brain.gained(self.reward, instance, player));
            step.results = instance.outcome().map(|_| [0.0; PLAYERS]);
            for (player, result) in players.clone().zip(step.results.iter_mut().flatten()) {
                *result = self.reward.result(instance, player) as f32;
                self.tally.squared_leads += self.reward.lead(instance, player).powi(2);
            }
        }
        last
    }

    fn learn(
        &mut self,
        brain: &Brain,
        length: usize,
        Settings { advantage: usual, entropy: openness, lambda, .. }: Settings,
    ) {
        let players = self.game.model().world.players.keys();
        let count = players.len();

        let predictions = |step: &Step| {
            let mut all = [[0.0; 2]; PLAYERS];
            for player in players.clone() {
                all[player.index()] =
                    [0, PLAYERS].map(|head| step.activations.outputs.0[head + seat_from(step.mover, player, count)]);
            }
            all
        };
        // For each player, the reward to come and the chance of winning, as seen from the step after.
        let mut ahead = predictions(&self.steps[length]);
        for step in self.steps[..length].iter_mut().rev() {
            let (predicted, mut errors) = (predictions(step), Row::default());
            for player in players.clone() {
                let (at, seat) = (player.index(), seat_from(step.mover, player, count));
                let [later, chance] = step.results.map_or(ahead[at], |results| [0.0, results[at]]);
                let error = [step.rewards[at] + DISCOUNT * later - predicted[at][0], chance - predicted[at][1]];
                (errors.0[seat], errors.0[PLAYERS + seat]) = (error[0], CHANCE_WEIGHT * error[1]);
                ahead[at] =
                    [0, 1].map(|head| predicted[at][head] + if step.is_trial { 0.0 } else { lambda * error[head] });
            }
            let (advantage, Activations { policy, logits, .. }) =
                ((errors.0[0] / usual).clamp(-LARGEST, LARGEST), &step.activations);
            let entropy: f32 = policy.iter().zip(logits).map(|(chance, logit)| -chance * logit).sum();
            let advantage = if !step.is_trial {
                advantage
            } else if advantage < 0.0 && logits[step.chosen] < HOPELESS {
                0.0
            } else {
                TRIAL_WEIGHT * advantage
            };
            self.slopes.clear();
            self.slopes.extend(
                policy.iter().zip(logits).map(|(chance, logit)| -chance * (advantage + openness * (logit + entropy))),
            );
            self.slopes[step.chosen] += advantage;
            brain.network.teach_actor(&step.description, &mut step.activations, &self.slopes, &mut self.gradients);
            if !step.is_trial {
                self.tally.squared_advantages += f64::from(errors.0[0] * errors.0[0]);
                brain.network.teach_critic(&step.activations, &errors, &mut self.gradients);
            }
        }
    }
}

/// The chance of winning is only reported, so it must not crowd out the value that moves are chosen by.
const CHANCE_WEIGHT: f32 = 0.3;
/// How much the actor learns from a trial, beside a move of its own.
const TRIAL_WEIGHT: f32 = 0.5;
/// The logit below which a poor trial does not push a move further down.
const HOPELESS: f32 = -6.0;
/// In advantages of the usual size.
const LARGEST: f32 = 10.0;

fn make_forced_moves(instance: &mut GameInstance, tally: &mut Tally) {
    tally.work += cost::MOVE_MADE;
    while instance.move_count() == 1 {
        instance.play(0);
        tally.work += cost::MOVE_MADE;
    }
    tally.games += u64::from(instance.outcome().is_some());
    tally.won += u64::from(instance.outcome().is_some_and(|outcome| !outcome.winners().is_empty()));
    if matches!(instance.outcome(), Some(Outcome::Failed(failure)) if failure.is_runaway()) {
        tally.work += cost::STEP * STEPS_PER_MOVE as u64;
    }
}
