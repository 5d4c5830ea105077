//! Finds out how good a study's players were, by setting rivals against them.

use crate::bots::Spec;
use crate::lab::plan::{Goal, Study};

/// Fewer games than this could show nothing, and more than that add little.
const GAMES: (u64, u64) = (20, 400);
/// The study's games for each game of a rival: of bots that think, and of those that do not.
const SHARES: (u64, u64) = (8, 200);
const MOST_STRATEGIES: usize = 6;

impl Study {
    /// The base's bot and its rivals, and the games for each of those. There are none unless one bot has every seat.
    pub(super) fn yardsticks(&self) -> Option<(&Spec, Vec<Spec>, u64)> {
        let (base, bot) = (&self.arms[0], self.arms[0].bots.first()?);
        let thinks = bot.thinking_more().is_some() || *bot == Spec::Cfr;
        let usual = self.plan.games.unwrap_or(self.games().min(GAMES.0 * SHARES.0))
            / if bot.is_quick() { SHARES.1 } else { SHARES.0 };
        let games = self.plan.yardstick.unwrap_or(if thinks && usual >= GAMES.0 { usual.min(GAMES.1) } else { 0 });
        let strategies = Spec::strategies_of(&base.game);
        let rivals =
            bot.thinking_more().into_iter().chain(strategies.filter(|rival| rival != bot).take(MOST_STRATEGIES));
        let are_entrants = matches!(&self.goal, Goal::Matchups(tournament) if tournament.settings.is_empty());
        (games > 0 && !are_entrants && base.bots.iter().all(|other| other == bot))
            .then(|| (bot, rivals.collect(), games))
    }
}
