//! Lead changes and comebacks, by the bots' own estimates.

use crate::bots::{Budget, Spec};
use crate::lab::stats::wilson_lower_bound;
use crate::model::World;

/// The gap in chances of winning that makes a side the leader, and that which makes a win from behind a comeback.
const LEAD: f64 = 0.2;
const FAR_BEHIND: f64 = 0.4;
/// Sides whose optimism is within this ratio cancel each other's.
const MATCHED: f64 = 1.5;

#[derive(Clone, Copy, Default)]
pub struct LeadStats {
    pub lead_changes: u64,
    pub is_comeback: bool,
}

/// Follows the estimates through one game.
pub struct LeadTracker<'a> {
    world: &'a World,
    bots: &'a [Spec],
    /// The latest estimate of each player's bot.
    estimates: Vec<Option<Opinion>>,
    leader: Option<usize>,
    lead_changes: u64,
    /// The players who have been far behind.
    trailers: u16,
}

#[derive(Clone)]
struct Opinion {
    chances: Vec<f64>,
    /// The best of many barely tried moves looks good by luck alone: by this many standard deviations of one game.
    optimism: f64,
}

impl Opinion {
    /// The chances without the optimism of `player`, who holds it. They are moved no further than to level.
    fn discounted(&self, player: usize) -> Vec<f64> {
        let (own, level) = (self.chances[player], self.chances.iter().sum::<f64>() / self.chances.len() as f64);
        let sober = wilson_lower_bound(own, 1.0, self.optimism).max(level);
        let kept = if own > level { (sober - level) / (own - level) } else { 1.0 };
        self.chances.iter().map(|chance| level + kept * (chance - level)).collect()
    }
}

impl<'a> LeadTracker<'a> {
    pub fn new(world: &'a World, bots: &'a [Spec]) -> Self {
        Self { world, bots, estimates: vec![None; bots.len()], leader: None, lead_changes: 0, trailers: 0 }
    }

    /// Hears each player's chance of winning, as `player`'s bot put it after choosing among `moves`.
    pub fn note(&mut self, player: usize, moves: usize, chances: Vec<f64>) {
        let optimism = match self.bots[player] {
            Spec::Flat(Budget::Iterations(budget), _) | Spec::Ismcts(Budget::Iterations(budget), _) => {
                // The largest of `n` normal errors is about the root of 2 ln n.
                (2.0 * libm::log(moves as f64) / (f64::from(budget) / moves as f64).max(1.0)).sqrt()
            }
            _ => 0.0,
        };
        self.estimates[player] = Some(Opinion { chances, optimism });
        if self.estimates.iter().zip(self.bots).all(|(estimate, bot)| estimate.is_some() || !bot.has_estimates()) {
            self.weigh_lead();
        }
    }

    /// Each bot's chances for each player, fit to be averaged.
    fn opinions(&self) -> Vec<Vec<f64>> {
        let of_side = |player: usize| -> f64 {
            self.world
                .side_of(player.into())
                .iter()
                .flat_map(|member| &self.estimates[member])
                .map(|one| one.optimism)
                .sum()
        };
        let sides = || (0..self.estimates.len()).map(of_side);
        let cancels = sides().fold(0.0, f64::max) <= MATCHED * sides().fold(f64::INFINITY, f64::min);
        let held = self.estimates.iter().enumerate().filter_map(|(player, opinion)| Some((player, opinion.as_ref()?)));
        held.map(|(player, opinion)| if cancels { opinion.chances.clone() } else { opinion.discounted(player) })
            .collect()
    }

    fn weigh_lead(&mut self) {
        let (world, opinions) = (self.world, self.opinions());
        let chance =
            |player: usize| opinions.iter().map(|chances| chances[player]).sum::<f64>() / opinions.len() as f64;
        let players = || 0..self.estimates.len();
        let Some(best) = players().reduce(|best, other| if chance(other) > chance(best) { other } else { best }) else {
            return;
        };
        let gaps = players()
            .filter(|&other| !world.side_of(best.into()).contains(other))
            .map(|other| (other, chance(best) - chance(other)));
        let gaps: Vec<(usize, f64)> = gaps.collect();
        if gaps.iter().all(|&(_, gap)| gap >= LEAD) {
            self.lead_changes += u64::from(self.leader.is_some_and(|last| !world.side_of(best.into()).contains(last)));
            self.leader = Some(best);
        }
        gaps.iter().filter(|&&(_, gap)| gap >= FAR_BEHIND).for_each(|(other, _)| self.trailers |= 1 << other);
    }

    pub fn lead_stats(&self, winners: u16) -> LeadStats {
        LeadStats { lead_changes: self.lead_changes, is_comeback: winners != 0 && winners & !self.trailers == 0 }
    }
}
