//! In some games, such as those of connection, random play sees what the critic cannot. This finds out how much.

use super::brain::{Brain, seat_from};
use super::network::{self, Activations, Unknown};
use crate::bots::reward::Reward;
use crate::engine::{Description, Encoder, GameInstance, Limits, Outcome, Rng};
use crate::examples;
use crate::game::Game;

const POSITIONS: usize = 1_500;
/// In each of two halves, for each position.
const PLAYOUTS: usize = 8;
/// A playout with more moves and steps than this, on average, would cost a search more than it gives.
const LONGEST: f64 = 1_500.0;
const LEAST_WEIGHT: f64 = 0.2;

/// The weight of random play beside the critic's that best foretells how the actor's own games end.
pub fn weight(game: &Game, reward: &Reward, brain: &Brain, learners: u8, rng: &mut Rng) -> f32 {
    if game.program.has_secrets {
        return 0.0;
    }
    let (mut instance, mut encoder) =
        (GameInstance::untraced(&game.program).busy(), Encoder::new(&game.program, &brain.largest));
    let (mut description, mut activations, mut keys) = (Description::default(), Activations::default(), Vec::new());
    let mut rngs: Vec<Rng> = game.model().world.players.iter().map(|_| rng.fork()).collect();
    let (mut covariance, mut variance, mut longest, mut work) = (0.0, 0.0, 1, 0.0);
    instance.set_limits(Limits { turns: reward.horizon, moves: reward.horizon });
    for position in 0..POSITIONS / usize::from(learners) {
        let (steps, mut sampled) = (instance.steps(), None);
        _ = examples::begin(game, &mut instance, rng.fork());
        // It is met a few random moves off the actor's own path, as most are that a search meets.
        let at = rng.below(longest);
        while let Some(mover) = instance.to_move() {
            encoder.describe_made_up(&instance, &mut description, &mut keys);
            brain.network.weigh_moves(&description, &mut activations, &mut Unknown::default());
            let (made, mut chosen) = (instance.tally().moves, network::sample(&activations.policy, rng));
            if made == at {
                brain.network.value(&description, &mut activations, &mut Unknown::default());
                let value =
                    brain.gained(reward, &instance, mover) + activations.outputs.0[seat_from(mover, mover, rngs.len())];
                sampled = Some((mover, value, instance.snapshot()));
            } else if (made..made + 4).contains(&at) {
                chosen = rng.below(description.moves.len() as u64) as usize;
            }
            instance.play(description.moves[chosen].index);
        }
        longest = longest.max(instance.tally().moves);
        work += (instance.tally().moves as i64 + instance.steps() - steps) as f64;
        if work > LONGEST * (position + 1) as f64 || matches!(instance.outcome(), Some(Outcome::Failed(_))) {
            return 0.0;
        }
        let Some((mover, value, snapshot)) = sampled else { continue };
        let surprise = brain.gained(reward, &instance, mover) - value;
        let mut play_out = |_| {
            instance.restore(&snapshot);
            instance.play_out(&mut rngs);
            (brain.gained(reward, &instance, mover) - value) / PLAYOUTS as f32
        };
        // The halves' luck is apart, so their product leaves it out.
        let [first, second]: [f32; 2] = [(); 2].map(|()| (0..PLAYOUTS).map(&mut play_out).sum());
        covariance += f64::from(surprise * (first + second) / 2.0);
        variance += f64::from(first * second);
    }
    Some(covariance / variance)
        .filter(|weight| variance > 0.0 && *weight >= LEAST_WEIGHT)
        .map_or(0.0, |weight| weight.min(1.0) as f32)
}
