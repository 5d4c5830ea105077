//! What play is like in each arm: findings, lengths, the board, skill, and cards that go with winning.

use super::charts;
use super::markup::{Markup, figure, folded, grid, prose, section, text};
use crate::lab::metrics::{Association, Family, Measure, Ranking, Totals, round_sizes};
use crate::lab::report::figures::{count, percent};
use crate::lab::report::findings::{Finding, Kind};
use crate::lab::report::sheet::{Look, Whisker};
use crate::lab::results::{ArmResult, Results, Rung};
use crate::lab::stats::Estimate;

const MOST_BARS: usize = 30;
/// The cards or openings shown from each end of the ranking.
const MOST_FROM_EACH_END: usize = 6;
const MOST_ARMS_UNFOLDED: usize = 6;

/// A part for each arm that has one. Many are folded away, all but the first few.
fn for_each_arm(
    results: &Results,
    part: impl Fn(usize, &ArmResult) -> Markup,
    join: fn(Vec<Markup>) -> Markup,
) -> Markup {
    let parts = results.arms.iter().enumerate().map(|(number, arm)| part(number, arm));
    let mut parts: Vec<Markup> = parts.filter(|part| !part.is_empty()).collect();
    let rest = parts.split_off(if parts.len() > MOST_ARMS_UNFOLDED { MOST_ARMS_UNFOLDED / 2 } else { parts.len() });
    join(parts).and(folded(&format!("{} more arms", rest.len()), join(rest)))
}

pub fn findings(results: &Results) -> Markup {
    let by_arm = results.findings_to_show();
    let of_arm = |number: usize, arm: &ArmResult| {
        // The board has a chart instead.
        let findings = by_arm[number].iter().filter(|finding| finding.kind != Kind::Board);
        let name = if results.is_comparison() { text(&arm.name).within("h3") } else { Markup::default() };
        findings.map(finding).collect::<Markup>().within("ul class=findings").under(name)
    };
    let note = "Each comes with the command that plays a game showing it.";
    section("Findings", note, for_each_arm(results, of_arm, Markup::from_iter))
}

fn finding(finding: &Finding) -> Markup {
    let drawing: Markup = finding.lines.iter().map(|line| text(line).and(Markup::constant("\n"))).collect();
    let caution = finding.caution.iter().map(|caution| prose(caution).within("p")).collect();
    let parts =
        [prose(&finding.text).within("p"), drawing.within("pre"), caution, text(&finding.command).within("kbd")];
    Markup::from_iter(parts).within(if finding.kind.is_fault() { "li class=fault" } else { "li" })
}

/// The length that all but the longest 1% of finished games keep within. A stall would squeeze the rest into one bar.
fn usual_longest(totals: &Totals) -> usize {
    let finished = totals.games.saturating_sub(totals.sums(Family::Unfinished).nonzero);
    let mut left = if finished == 0 { totals.games } else { finished - finished / 100 };
    let last = totals.lengths.iter().position(|&games| {
        left = left.saturating_sub(games);
        left == 0
    });
    last.unwrap_or(0)
}

pub fn lengths(results: &Results) -> Markup {
    if results.length() != Family::Turns {
        return Markup::default();
    }
    let all = || results.arms.iter().map(|arm| &arm.totals);
    let shortest = all().filter_map(|totals| totals.lengths.iter().position(|&games| games > 0)).min().unwrap_or(0);
    let longest = all().map(usual_longest).fold(shortest, usize::max);
    let size = round_sizes().find(|size| longest / size - shortest / size < MOST_BARS).unwrap_or(longest);
    let (first, end) = (shortest / size * size, (longest / size + 1) * size);
    let has_longer = all().any(|totals| totals.lengths.len() > end);
    let of_arm = |_, ArmResult { name, totals, .. }: &ArmResult| {
        let share = |from: usize, lengths: usize| {
            totals.lengths.iter().skip(from).take(lengths).map(|&games| games as f64).sum::<f64>() / totals.games as f64
        };
        let (shares, beyond): (Vec<f64>, _) =
            ((first..end).step_by(size).map(|from| share(from, size)).collect(), share(end, usize::MAX));
        let mean = Measure::of(Family::Turns).value_text(totals.sums(Family::Turns).mean(totals.games));
        let longer =
            if beyond > 0.0 { format!("; {} last {end} or more (orange)", percent(beyond)) } else { String::new() };
        figure(
            name,
            &format!("mean {mean} turns{longer}"),
            charts::lengths(first, size, &shares, has_longer.then_some(beyond)),
        )
    };
    section("How long games last", "The share of games by their number of turns.", for_each_arm(results, of_arm, grid))
}

pub fn boards(results: &Results) -> Markup {
    let busiest = results.arms.iter().map(|arm| &arm.totals.details).map(|details| {
        let most = details.board.iter().map(|cell| cell.arrivals).max().unwrap_or(0) as f64;
        // An evenly used board should look neither hot nor cold.
        if most > 0.0 { (most / details.arrivals()).max(2.0 / details.board.len() as f64) } else { 0.0 }
    });
    let hottest = busiest.fold(0.0, f64::max);
    let of_arm = |_, ArmResult { name, totals: Totals { details, .. }, .. }: &ArmResult| {
        let chart = (details.arrivals() > 0.0).then(|| charts::board(details, hottest));
        figure(name, &format!("in {} games", count(details.games)), chart.unwrap_or_default())
    };
    let note = "How often something is put on each cell, as a percentage of all.";
    section("Where play happens", note, for_each_arm(results, of_arm, grid))
}

fn against_usual(rate: f64, usual: Option<f64>) -> String {
    percent(rate) + &usual.map_or(String::new(), |usual| format!(" ({})", percent(usual)))
}

pub fn skill(results: &Results) -> Markup {
    let whisker = |rung: &Rung| {
        let estimate = Estimate::rate(rung.stronger_wins, rung.games);
        let against = rung.weaker.as_ref().map_or(String::new(), |weaker| format!(" against {weaker}"));
        Whisker {
            label: format!("{}{against}", rung.stronger),
            estimate,
            figure: against_usual(estimate.value, rung.even_share()),
            look: Look::Plain,
        }
    };
    let of_arm = |_, arm: &ArmResult| {
        let whiskers: Vec<Whisker> = arm.skill.iter().filter(|rung| rung.games > 0).map(whisker).collect();
        figure(&arm.name, "", charts::intervals(&whiskers, 100.0, None))
    };
    let note = "How often a bot that thinks longer wins. In brackets is an even share, which luck alone would give.";
    section("Skill against luck", note, for_each_arm(results, of_arm, grid))
}

pub fn winning(results: &Results) -> Markup {
    let of_arm = |_, ArmResult { name, totals: Totals { details, .. }, .. }: &ArmResult| {
        let played =
            details.rankings_by_action().into_iter().map(|(action, one)| (format!("Cards played: {action}"), one));
        let charts = std::iter::once(("Cards dealt".to_string(), details.dealt.ranking()))
            .chain(played)
            .chain([("Opening moves".to_string(), details.openings.ranking())]);
        let name = if results.is_comparison() { text(name).within("h3") } else { Markup::default() };
        grid(charts.map(|(title, one)| ranking(&title, &one))).under(name)
    };
    let note = "How often those who had or did each went on to win. In brackets is what is usual in their position, and \
        orange ones differ from that by more than chance. They go with winning, and need not cause it.";
    section("What goes with winning", note, for_each_arm(results, of_arm, Markup::from_iter))
}

/// Nothing, unless something stands out: the ends of a ranking of mere noise would mislead.
fn ranking(title: &str, ranking: &Ranking) -> Markup {
    let mut shown = ranking.each.clone();
    let all = shown.len();
    if !shown.iter().any(|one| one.stands_out) {
        return Markup::default();
    }
    if all > 2 * MOST_FROM_EACH_END {
        shown.retain(|one| one.stands_out);
    }
    if shown.len() > 2 * MOST_FROM_EACH_END {
        shown.drain(MOST_FROM_EACH_END..shown.len() - MOST_FROM_EACH_END);
    }
    let whisker = |one: &Association| Whisker {
        label: one.name.to_string(),
        estimate: one.wins,
        figure: against_usual(one.wins.value, one.expected),
        look: Look::tested(one.stands_out),
    };
    let usual = ranking.is_usual_for(shown.iter().filter(|one| one.stands_out)).then_some(ranking.usual);
    let whiskers: Vec<Whisker> = shown.iter().map(whisker).collect();
    figure(title, &format!("{} of {all}", shown.len()), charts::intervals(&whiskers, 100.0, usual))
}
