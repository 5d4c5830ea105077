//! The table of match-ups.

use serde_json::{Value as Json, json};

use super::csv::{as_text, numbers};
use super::figures::{interval, margin, percent, percent_range};
use super::sheet::{Block, Cell, Chart, Look, Plot, Section, Table, Whisker};
use crate::diagnostic::listed;
use crate::lab::results::Matchups;
use crate::lab::stats::Estimate;

const KEY: &str = "Each figure is the row's score against the column, over all seats, with a 95% interval. A draw counts half. \
    * marks a result that the games show, allowing for the number of pairs. No entrant beats a player who brings each by its share of the mix.";
/// A smaller share of the mix is not mentioned.
const LEAST_SHARE: f64 = 0.005;

impl Matchups {
    /// From the best overall down.
    fn standings(&self) -> Vec<(usize, Estimate)> {
        let mut all: Vec<_> =
            (0..self.entrants.len()).filter_map(|entrant| Some((entrant, self.overall(entrant)?))).collect();
        all.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        all
    }

    fn sentences(&self, mix: &[Estimate]) -> Vec<String> {
        let (name, wins, count) =
            (|entrant: usize| format!("`{}`", self.entrants[entrant]), self.wins(), self.entrants.len());
        let mut sentences = Vec::new();
        for (entrant, overall) in self.standings() {
            let (won, lost) = (
                wins.iter().filter(|win| win.0 == entrant).count(),
                wins.iter().filter(|win| win.1 == entrant).count(),
            );
            let score = format!("and scores {} overall ({})", percent(overall.value), percent_range(overall));
            sentences.extend((won + 1 == count).then(|| format!("{} beats every other, {score}.", name(entrant))));
            sentences.extend(
                (lost + 1 == count && count > 2).then(|| format!("{} loses to every other, {score}.", name(entrant))),
            );
        }
        sentences.extend(wins.is_empty().then(|| "No entrant is shown to beat another.".to_string()));
        for cycle in self.cycles() {
            let beats = |at: usize| format!("{} beats {}", name(cycle[at]), name(cycle[(at + 1) % cycle.len()]));
            sentences.push(format!(
                "There is a cycle: {}.",
                listed(&(0..cycle.len()).map(beats).collect::<Vec<_>>(), "and")
            ));
        }
        let shares = mix.iter().enumerate().filter(|(_, share)| share.value >= LEAST_SHARE);
        let shares: Vec<String> =
            shares.map(|(entrant, share)| format!("{:.0}% {}", 100.0 * share.value, name(entrant))).collect();
        sentences.extend((!wins.is_empty()).then(|| format!("The best mix is {}.", listed(&shares, "and"))));
        sentences
    }

    pub(super) fn sections(&self) -> Vec<Section> {
        let (wins, mix) = (self.wins(), self.mix());
        let row = |(row, name): (usize, &String)| {
            let cell = |column: usize| {
                let is_shown = wins.contains(&(row, column)) || wins.contains(&(column, row));
                let figure =
                    |cell: Estimate| Cell::figure(percent(cell.value), margin(cell) + if is_shown { " *" } else { "" });
                self.cell(row, column).map_or(Cell::figure("-", ""), figure).marked_if(wins.contains(&(row, column)))
            };
            let overall = self.overall(row).map(|overall| Cell::figure(percent(overall.value), margin(overall)));
            let share = Cell::figure(
                format!("{:.0}%", 100.0 * mix[row].value),
                format!("({:.0} to {:.0})", 100.0 * mix[row].low, 100.0 * mix[row].high),
            );
            let cells = (0..self.entrants.len()).map(cell).chain([overall.unwrap_or_default(), share]);
            std::iter::once(Cell::words(name)).chain(cells).collect()
        };
        let titles = [&[String::new()], &self.entrants[..], &["overall".to_string(), "best mix".to_string()]].concat();
        let table = Table { titles, rows: self.entrants.iter().enumerate().map(row).collect() };
        let seats: Vec<String> =
            self.settings.iter().map(|(side, setting)| format!("{side}'s by `{setting}`")).collect();
        let key = if seats.is_empty() {
            KEY.to_string()
        } else {
            format!("{KEY} Entrants are set for each side: {}.", listed(&seats, "and"))
        };
        vec![
            Section::new("What the games show", [Block::Sentences(self.sentences(&mix))]),
            Section::new("Match-ups", [Block::Table(table), Block::Key(key), Block::Charts(self.charts(&wins, &mix))]),
        ]
    }

    fn charts(&self, wins: &[(usize, usize)], mix: &[Estimate]) -> Vec<Chart> {
        let whisker = |label: String, estimate: Estimate, look| Whisker {
            label,
            estimate,
            figure: percent(estimate.value),
            look,
        };
        let of_entrant =
            |(entrant, estimate): (usize, Estimate)| whisker(self.entrants[entrant].clone(), estimate, Look::Plain);
        let of_pair = |(row, column, cell): (usize, usize, Estimate)| {
            let is_shown = wins.contains(&(row, column)) || wins.contains(&(column, row));
            whisker(format!("{} v {}", self.entrants[row], self.entrants[column]), cell, Look::tested(is_shown))
        };
        let chart = |title: &str, whiskers, reference| Chart {
            title: title.to_string(),
            remark: String::new(),
            plot: Plot::Intervals(whiskers),
            factor: 100.0,
            reference,
        };
        vec![
            chart("Overall score", self.standings().into_iter().map(of_entrant).collect(), Some(0.5)),
            chart("The first's score in each pair", self.each_pair().map(of_pair).collect(), Some(0.5)),
            chart("Share of the best mix", mix.iter().copied().enumerate().map(of_entrant).collect(), Some(0.0)),
        ]
    }

    pub(super) fn json(&self) -> Json {
        let each = || 0..self.entrants.len();
        let row = |row: usize| each().map(|column| self.cell(row, column).map(interval)).collect::<Vec<_>>();
        let names = |cycle: Vec<usize>| cycle.into_iter().map(|entrant| &self.entrants[entrant]).collect::<Vec<_>>();
        json!({
            "entrants": self.entrants, "table": each().map(row).collect::<Vec<_>>(),
            "overall": each().map(|entrant| self.overall(entrant).map(interval)).collect::<Vec<_>>(),
            "mix": self.mix().into_iter().map(interval).collect::<Vec<_>>(),
            "cycles": self.cycles().into_iter().map(names).collect::<Vec<_>>(),
        })
    }

    pub(super) fn csv(&self) -> Vec<Vec<String>> {
        let (mut rows, mix) =
            (vec![["kind", "entrant", "against", "value", "low", "high"].map(String::from).to_vec()], self.mix());
        for (row, name) in self.entrants.iter().enumerate() {
            let cells = self.entrants.iter().enumerate().filter(|&(column, _)| column != row);
            let cells = cells.map(|(column, rival)| ("score", rival.as_str(), self.cell(row, column)));
            for (kind, rival, figure) in cells.chain([("overall", "", self.overall(row)), ("mix", "", Some(mix[row]))])
            {
                rows.push([[kind.to_string(), as_text(name), as_text(rival)], numbers(figure)].concat());
            }
        }
        rows
    }
}
