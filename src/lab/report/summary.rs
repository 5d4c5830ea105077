//! One arm, as text.

use super::figures::{count, percent, percent_range};
use super::{finding_lines, section};
use crate::lab::measures::{Family, Measure, Unit};
use crate::lab::results::ArmResult;
use crate::lab::stats::Sums;
use crate::lab::totals::{Bar, Totals};
use crate::source::printable;
use crate::tell::style::{DIM, padded, styled, width_of};

pub const BARS: usize = 12;
const LONGEST_BAR: u128 = 40;

pub fn lines(arm: &ArmResult) -> Vec<String> {
    use Family::*;
    let totals = &arm.totals;
    let is_solo = totals.family(Wins).count() == 1;
    let rows = |families: &[Family]| -> Vec<(String, String)> {
        let measures = families.iter().flat_map(|&family| totals.family(family));
        let is_worth_a_row = |(measure, sums): &&(Measure, Sums)| match measure.family {
            FirstPlayerWins => !is_solo,
            Endings | Draws | AllWin | Unfinished | Stuck | Failed => sums.nonzero > 0,
            _ => true,
        };
        measures
            .filter(is_worth_a_row)
            .map(|(measure, sums)| (label(measure, is_solo), figures(totals, measure, sums)))
            .collect()
    };
    let branching = (Measure::of(Branching).label(), format!("{:7.2}", totals.branching()));
    let sections = [
        (
            "Results, with 95% intervals",
            rows(&[Wins, TeamWins, BotWins, Draws, AllWin, FirstPlayerWins, FirstMoverAdvantage]),
        ),
        ("How games ended", rows(&[Endings, Unfinished, Stuck, Failed])),
        ("Mean scores", rows(&[Scores])),
        ("Measures", rows(&[Measures])),
        ("Mean length", [rows(&[Turns, Moves]), vec![branching]].concat()),
        ("Games by turns", bars(totals)),
    ];
    let width = sections.iter().flat_map(|(_, rows)| rows).map(|(name, _)| width_of(name)).max().unwrap_or(0);
    let line =
        |(name, figures): &(String, String)| format!("  {} {figures}", padded(name, width)).trim_end().to_string();
    let tables = sections.iter().flat_map(|(title, rows)| section(title, rows.iter().map(line).collect()));
    tables.chain(section("Findings", arm.findings().iter().flat_map(finding_lines).collect())).collect()
}

fn label(measure: &Measure, is_solo: bool) -> String {
    printable(&match measure.family {
        Family::Endings | Family::Scores => measure.subject.clone(),
        Family::Draws if is_solo => "not won".to_string(),
        _ => measure.label(),
    })
}

fn figures(totals: &Totals, measure: &Measure, sums: &Sums) -> String {
    let estimate = measure.estimate(sums, totals.games);
    let (interval, last) = match measure.unit() {
        Unit::Rate => (percent_range(estimate), count(sums.nonzero)),
        Unit::Margin => (measure.reach_text(estimate), "points".to_string()),
        Unit::Mean => (measure.reach_text(estimate), format!("sd {:.1}", sums.sd(totals.games))),
    };
    format!("{:>7}  {}  {last}", measure.value_text(estimate.value), styled(DIM, format!("{interval:<14}")))
}

fn bars(totals: &Totals) -> Vec<(String, String)> {
    let bars = totals.histogram(BARS);
    let tallest = bars.iter().map(|bar| bar.games).max().unwrap_or(0).max(1);
    let row = |&Bar { from, to, games }: &Bar| {
        let filled = "█".repeat((u128::from(games) * LONGEST_BAR).div_ceil(tallest.into()) as usize);
        let range = if from == to { from.to_string() } else { format!("{from} to {to}") };
        (range, format!("{:>7}  {filled}", percent(games as f64 / totals.games.max(1) as f64)))
    };
    bars.iter().map(row).collect()
}
