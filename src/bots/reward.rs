//! What an imagined game is worth to each player, from 0 to 1.

use typed_index_collections::TiVec;

use super::calibration::calibrate;
use crate::bits::Bits;
use crate::engine::{GameInstance, Outcome};
use crate::game::Game;
use crate::model::PlayerId;

/// The fewest moves that a bot looks ahead, and the most. A result further off is nearly all the luck of random moves.
const HORIZON: (u64, u64) = (100, 1_000);
/// The moves after which a result counts for half.
const PATIENCE: f64 = 50.0;
/// How much of a game's value comes from its score, if it keeps one.
const SCORE_WEIGHT: f64 = 0.5;

pub struct Reward {
    /// The moves after which an imagined game is cut off.
    pub horizon: u64,
    /// For each player, those not on their side.
    opponents: TiVec<PlayerId, Vec<PlayerId>>,
    /// What a draw is worth: an even share, or nothing where all play against the game.
    pub even: f64,
    /// Whether points only ever change hands, like chips. Players then want nothing else.
    pub is_for_stakes: bool,
    /// The size of a usual lead.
    pub typical_lead: f64,
    /// What a point of lead is worth. It is negative where low scores win, and 0 without a score.
    per_point: f64,
}

/// How things stood before the bot began to imagine.
pub struct Outset {
    moves: u64,
    leads: TiVec<PlayerId, f64>,
}

impl Reward {
    pub fn new(game: &Game) -> Self {
        let world = &game.model().world;
        let (players, sides) = (world.players.keys(), world.sides());
        let opponents =
            players.map(|player| (Bits::below(world.players.len()) - world.side_of(player)).players().collect());
        let mut reward = Self {
            horizon: 0,
            opponents: opponents.collect(),
            even: if sides > 1 { 1.0 / sides as f64 } else { 0.0 },
            per_point: 0.0,
            is_for_stakes: false,
            typical_lead: 0.0,
        };
        let calibration =
            *game.calibration.get_or_init(|| calibrate(game, |instance, player| reward.lead(instance, player)));
        // Far enough to fill the board, and to reach an end unless a score can stand in for one.
        let to_an_end = calibration.shortest.filter(|_| world.score_variable().is_none()).unwrap_or(0);
        reward.horizon = to_an_end.max(2 * world.board.cells.len() as u64).clamp(HORIZON.0, HORIZON.1);
        reward.per_point = world.score_variable().map_or(0.0, |_| 0.25 / calibration.typical_lead);
        (reward.is_for_stakes, reward.typical_lead) = (calibration.is_for_stakes, calibration.typical_lead.abs());
        reward
    }

    /// 1 if high scores win, -1 if low ones do, and 0 without a score.
    pub fn score_sign(&self) -> f64 {
        if self.per_point == 0.0 { 0.0 } else { self.per_point.signum() }
    }

    pub fn lead(&self, instance: &GameInstance, player: PlayerId) -> f64 {
        self.lead_by(player, |player| instance.score(player).unwrap_or(0) as f64)
    }

    /// The player's number, less their opponents' mean.
    pub fn lead_by(&self, player: PlayerId, number: impl Fn(PlayerId) -> f64) -> f64 {
        let opponents = &self.opponents[player];
        number(player) - opponents.iter().map(|&other| number(other)).sum::<f64>() / opponents.len().max(1) as f64
    }

    /// What an equilibrium is about: the stakes if there are any, and else the result.
    pub fn payoff(&self, instance: &GameInstance, player: PlayerId) -> f64 {
        if self.is_for_stakes { self.per_point * self.lead(instance, player) } else { self.result(instance, player) }
    }

    pub fn outset(&self, instance: &GameInstance) -> Outset {
        let leads = self.opponents.keys().map(|player| self.lead(instance, player));
        Outset { moves: instance.tally().moves, leads: leads.collect() }
    }

    /// 1 for a win and 0 for a loss. A game that was cut off goes by its score, if it has one.
    pub fn result(&self, instance: &GameInstance, player: PlayerId) -> f64 {
        match instance.outcome() {
            Some(Outcome::Ended { winners: winners @ 1.., .. }) => f64::from(winners >> player.index() & 1),
            Some(Outcome::Ended { is_loss: true, .. }) => 0.0,
            Some(Outcome::Unfinished) if self.even > 0.0 => {
                (self.even + self.per_point * self.lead(instance, player)).clamp(0.0, 1.0)
            }
            _ => self.even,
        }
    }

    /// A far result counts for less than a near one, since more of it is the luck of random moves.
    pub fn value(&self, instance: &GameInstance, outset: &Outset, player: PlayerId) -> f64 {
        let distance = instance.tally().moves.saturating_sub(outset.moves) as f64;
        let result = self.even + (self.result(instance, player) - self.even) * PATIENCE / (PATIENCE + distance);
        if self.per_point == 0.0 {
            return result;
        }
        let gain = 0.5 + self.per_point * (self.lead(instance, player) - outset.leads[player]);
        if self.is_for_stakes { gain } else { (1.0 - SCORE_WEIGHT) * result + SCORE_WEIGHT * gain.clamp(0.0, 1.0) }
    }
}
