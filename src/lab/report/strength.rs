//! What the yardsticks say of a study's players.

use super::figures::{count, decimal, percent, percent_range};
use crate::lab::metrics::Family;
use crate::lab::results::{ArmResult, Rung};
use crate::lab::stats::Estimate;

impl ArmResult {
    /// The players' own share of wins and their mean score, in a game with one side.
    fn own_figures(&self) -> (Estimate, Option<Estimate>) {
        let wins = self.totals.family(Family::Wins).map(|(_, sums)| sums.nonzero).max().unwrap_or(0);
        let score = self.totals.family(Family::Scores).next().map(|(_, sums)| sums.mean(self.totals.games));
        (Estimate::rate(wins, self.totals.games), score)
    }

    /// Whether the rival did better than the players by more than luck.
    pub(super) fn is_beaten_by(&self, rung: &Rung) -> bool {
        let (wins, (own_wins, own_score)) = (Estimate::rate(rung.stronger_wins, rung.games), self.own_figures());
        if rung.weaker.is_some() {
            return rung.even_share().is_some_and(|even| wins.low > even);
        }
        let scores =
            rung.score.map(|sums| sums.mean(rung.games)).zip(own_score).filter(|_| wins.high >= own_wins.value);
        wins.low > own_wins.high
            || scores.is_some_and(
                |(rival, own)| if rung.are_low_scores_better { rival.high < own.low } else { rival.low > own.high },
            )
    }

    pub(super) fn betters(&self) -> Vec<&String> {
        self.yardsticks
            .iter()
            .filter(|rung| rung.games > 0 && self.is_beaten_by(rung))
            .map(|rung| &rung.stronger)
            .collect()
    }

    pub(super) fn strength_text(&self, rung: &Rung) -> String {
        let (wins, (own_wins, own_score)) = (Estimate::rate(rung.stronger_wins, rung.games), self.own_figures());
        let verdict = match (
            rung.stronger.starts_with("strategy:") && rung.stronger.matches(':').count() == 1,
            self.is_beaten_by(rung),
        ) {
            (true, true) => "A strategy beats these players",
            (true, false) => "A strategy is not shown to beat these players",
            (false, true) => "More thinking still wins",
            (false, false) => "More thinking is not shown to win",
        };
        let own = format!(
            "{} wins {} of {} games ({})",
            rung.stronger,
            percent(wins.value),
            count(rung.games),
            percent_range(wins)
        );
        let scores = rung.score.zip(own_score).map(|(sums, own)| {
            format!(" It scores {}, and they score {}.", decimal(sums.mean(rung.games).value, 1), decimal(own.value, 1))
        });
        match (&rung.weaker, rung.even_share()) {
            (Some(_), Some(even)) => {
                format!("{verdict}: {own} against them, where an even share is {}.", percent(even))
            }
            (Some(_), None) => format!("{verdict}: {own} against them."),
            (None, _) => {
                format!("{verdict}: {own}, and they win {}.{}", percent(own_wins.value), scores.unwrap_or_default())
            }
        }
    }
}
