//! Every entrant's score against every other.

use serde::{Deserialize, Serialize};

use super::score::Score;
use crate::engine::Rng;
use crate::lab::stats::{Estimate, FALSE_ALARMS, best_mix, cycles, holm, merge_fields, normal_p_value};

/// The tables that are drawn from within the intervals, to see how far the best mix could be off.
const RESAMPLES: usize = 200;

/// A game gives an entrant its share of the winning sides, less its rival's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Matchups {
    pub entrants: Vec<String>,
    /// Each side's name with its setting. There are none if the entrants are bots.
    pub settings: Vec<(String, String)>,
    /// The games that a pair plays in each deal.
    pub seatings: usize,
    /// For each entrant, against each earlier one.
    pub pairs: Vec<Vec<Score>>,
    /// For each entrant, against all the others.
    pub overall: Vec<Score>,
}

merge_fields!(Matchups { pairs, overall });

/// From a lead, of -1 to 1, to a score in which a draw counts half.
fn score(lead: Estimate) -> Estimate {
    Estimate { value: 0.5 + lead.value / 2.0, low: 0.5 + lead.low / 2.0, high: 0.5 + lead.high / 2.0 }
}

impl Matchups {
    /// The row's score against the column.
    pub fn cell(&self, row: usize, column: usize) -> Option<Estimate> {
        let lead =
            self.pairs.get(row.max(column))?.get(row.min(column)).filter(|pair| pair.deals > 0)?.mean(self.seatings);
        Some(score(if row > column { lead } else { lead.negated() }))
    }

    pub fn overall(&self, entrant: usize) -> Option<Estimate> {
        Some(score(
            self.overall
                .get(entrant)
                .filter(|all| all.deals > 0)?
                .mean(self.seatings.saturating_mul(self.entrants.len().saturating_sub(1))),
        ))
    }

    pub fn each_pair(&self) -> impl Iterator<Item = (usize, usize, Estimate)> {
        let pairs =
            (0..self.entrants.len()).flat_map(|row| (row + 1..self.entrants.len()).map(move |column| (row, column)));
        pairs.filter_map(|(row, column)| Some((row, column, self.cell(row, column)?)))
    }

    /// Each winner and loser that the games show, allowing for the number of pairs.
    pub fn wins(&self) -> Vec<(usize, usize)> {
        let p_values: Vec<f64> =
            self.each_pair().map(|(.., cell)| normal_p_value((cell.value - 0.5) / cell.standard_error())).collect();
        let shown = self.each_pair().zip(holm(&p_values, FALSE_ALARMS)).filter(|&(_, is_shown)| is_shown);
        shown.map(|((row, column, cell), _)| if cell.value > 0.5 { (row, column) } else { (column, row) }).collect()
    }

    pub fn cycles(&self) -> Vec<Vec<usize>> {
        let wins = self.wins();
        cycles(self.entrants.len(), |winner, loser| wins.contains(&(winner, loser)))
    }

    /// How often to bring each entrant, so that none beats the mix.
    pub fn mix(&self) -> Vec<Estimate> {
        let (count, mut rng) = (self.entrants.len(), Rng::for_chance(0, 0));
        let cells: Vec<_> = self.each_pair().collect();
        let mut solve = |blur: f64, rounds: u32| {
            let mut gains = vec![vec![0.0; count]; count];
            for &(row, column, cell) in &cells {
                let normal = (0..12).map(|_| rng.below(1_001) as f64 / 1e3).sum::<f64>() - 6.0;
                gains[row][column] = cell.value - 0.5 + blur * normal * cell.standard_error();
                gains[column][row] = -gains[row][column];
            }
            best_mix(&gains, rounds)
        };
        let (mix, others) = (solve(0.0, 20_000), [(); RESAMPLES].map(|()| solve(1.0, 400)));
        // The method is good to about this.
        let rounded = |share: f64| (share * 1e3).round() / 1e3;
        let share = |(entrant, &value): (usize, &f64)| {
            let mut shares = others.each_ref().map(|mix| mix[entrant]);
            shares.sort_by(f64::total_cmp);
            let (low, high) = (shares[RESAMPLES / 40].min(value), shares[RESAMPLES - 1 - RESAMPLES / 40].max(value));
            Estimate { value: rounded(value), low: rounded(low), high: rounded(high) }
        };
        mix.iter().enumerate().map(share).collect()
    }
}
