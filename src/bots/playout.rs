//! Plays an imagined game on from where a search leaves it: at random, or by one of the rule file's strategies.

use typed_index_collections::{TiSlice, TiVec};

use super::reward::Reward;
use super::spread::Spread;
use crate::engine::{Advisor, Failure, GameInstance, Rng};
use crate::model::PlayerId;

/// The moves that a strategy with both lines and an estimate plays before it makes the estimate.
const MOVES_TO_ESTIMATE: u64 = 20;

pub struct Playout {
    strategy: Option<Box<Advisor>>,
    rngs: Vec<Rng>,
    /// Each player's lead by the estimate, at the start of the search.
    outset: Option<TiVec<PlayerId, f64>>,
    /// Of how far estimates lie from that.
    change: Spread,
}

impl Playout {
    pub fn new(strategy: Option<Advisor>) -> Self {
        Self { strategy: strategy.map(Box::new), rngs: Vec::new(), outset: None, change: Spread::default() }
    }

    /// Readies it for another search.
    pub fn begin(&mut self, players: usize, rng: &mut Rng) {
        (self.rngs, self.outset, self.change) = ((0..players).map(|_| rng.fork()).collect(), None, Spread::default());
    }

    /// The move that the strategy would make, if there is one with a line for any.
    pub fn advice(&mut self, instance: &mut GameInstance, rng: &mut Rng) -> Result<Option<usize>, Failure> {
        let Some(strategy) = &mut self.strategy else { return Ok(None) };
        let best = strategy.best_imagined_moves(instance)?;
        Ok((!best.is_empty()).then(|| best[rng.below(best.len() as u64) as usize]))
    }

    pub fn has_strategy(&self) -> bool {
        self.strategy.is_some()
    }

    pub fn has_estimate(&self) -> bool {
        self.strategy.as_ref().is_some_and(|strategy| strategy.has_estimate())
    }

    /// Leaves the game over, or else at a position to estimate.
    pub fn play(&mut self, instance: &mut GameInstance, rng: &mut Rng) -> Result<(), Failure> {
        let most = match &self.strategy {
            Some(strategy) if strategy.has_estimate() => MOVES_TO_ESTIMATE * u64::from(strategy.has_lines()),
            Some(_) => u64::MAX,
            None => {
                instance.play_out(&mut self.rngs);
                return Ok(());
            }
        };
        instance.without_recall(|instance| {
            let mut made = 0;
            while instance.outcome().is_none() && (made < most || instance.is_awaiting_secret_choices()) {
                let index = self.advice(instance, rng)?.unwrap_or_else(|| instance.random_move(rng).index);
                instance.play(index);
                made += 1;
            }
            Ok(())
        })
    }

    fn leads(&mut self, instance: &mut GameInstance, reward: &Reward) -> Result<TiVec<PlayerId, f64>, Failure> {
        let players = instance.world().players.keys().collect::<Vec<_>>().into_iter();
        let estimate = |player| self.strategy.as_mut().map_or(Ok(0), |strategy| strategy.estimate(instance, player));
        let estimates: TiVec<PlayerId, i64> = players.clone().map(estimate).collect::<Result<_, _>>()?;
        Ok(players.map(|player| reward.lead_by(player, |player| estimates[player] as f64)).collect())
    }

    /// Before any move of an imagined game.
    pub fn note_outset(&mut self, instance: &mut GameInstance, reward: &Reward) -> Result<(), Failure> {
        if self.outset.is_none() && self.has_estimate() {
            self.outset = Some(self.leads(instance, reward)?);
        }
        Ok(())
    }

    /// A value between those of a loss and a win, by how each player's lead has grown beside how it usually has.
    pub fn estimate(
        &mut self,
        instance: &mut GameInstance,
        reward: &Reward,
        value: &mut TiSlice<PlayerId, f64>,
    ) -> Result<(), Failure> {
        let leads = self.leads(instance, reward)?;
        for (player, outset) in self.outset.iter().flat_map(|outset| outset.iter_enumerated()) {
            let gain = leads[player] - outset;
            self.change.add(gain.abs());
            value[player] = 0.5 + 0.4 * gain / (gain.abs() + 2.0 * self.change.mean()).max(1.0);
        }
        Ok(())
    }
}
