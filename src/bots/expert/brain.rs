//! All that `expert` has learnt of one game.

use serde::{Deserialize, Serialize};

use super::network::Network;
use crate::bots::reward::Reward;
use crate::engine::GameInstance;
use crate::model::PlayerId;

/// What is left of a reward for each decision that it lies ahead.
pub const DISCOUNT: f32 = 0.997;

#[derive(Serialize, Deserialize)]
pub struct Brain {
    pub network: Network,
    /// The greatest size of each variable in some random games, which sets the scale of its features.
    pub largest: Vec<u32>,
    /// What a point of lead is worth, where a win is worth 1.
    pub per_point: f32,
    /// How much a search goes by random play in place of the critic.
    pub playout_weight: f32,
    /// The games that it learnt from, and their decisions.
    pub games: u64,
    pub decisions: u64,
}

impl Brain {
    /// What a player has gained so far: for their score, and for the result if the game is over.
    pub fn gained(&self, reward: &Reward, instance: &GameInstance, player: PlayerId) -> f32 {
        let lead = if self.per_point == 0.0 { 0.0 } else { self.per_point * reward.lead(instance, player) as f32 };
        let is_decided = instance.outcome().is_some() && !reward.is_for_stakes;
        lead + if is_decided { (reward.result(instance, player) - reward.even) as f32 } else { 0.0 }
    }
}

/// Where the critic's outputs have that player.
pub fn seat_from(mover: PlayerId, player: PlayerId, players: usize) -> usize {
    (player.index() + players - mover.index()) % players
}
