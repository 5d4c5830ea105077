//! The measures: one arm's figures, the differences between arms, and the table of them all.

use super::markup::{Markup, figure, folded, grid, prose, section, text};
use super::{charts, sheet};
use crate::lab::metrics::{Family, Measure, Unit};
use crate::lab::report::sentences::Account;
use crate::lab::report::sheet::{Look, Whisker};
use crate::lab::results::{Answer, ArmResult, Difference, Question, Results};
use crate::lab::stats::Sums;

/// With more arms than this, the table has a row for each instead of a column.
const MOST_ARMS_IN_COLUMNS: usize = 7;

/// The few figures that a designer asks for first.
pub fn headline(results: &Results) -> Markup {
    let totals = &results.arms[0].totals;
    let main =
        totals.fairness().into_iter().chain([results.length(), Family::Branching, Family::Unfinished].map(Measure::of));
    let tile = |measure: Measure| {
        let estimate = totals.estimate(&measure)?;
        let points = if measure.unit() == Unit::Margin { " points" } else { "" };
        let parts = [
            text(measure.label()).within("span"),
            text(measure.value_text(estimate)).within("b"),
            text(measure.interval_text(estimate) + points).within("small"),
        ];
        Some(Markup::from_iter(parts).within("div"))
    };
    main.filter_map(tile).collect::<Markup>().within("div class=tiles")
}

/// For a report on one arm.
pub fn outcomes(results: &Results) -> Markup {
    use Family::*;
    let (totals, measures) = (&results.arms[0].totals, results.measures_to_show());
    let chart = |title: &str, families: &[Family], factor: f64, reference: Option<f64>| {
        let whisker = |(measure, sums): &(Measure, Sums)| {
            let estimate = measure.estimate(sums, totals.games);
            let label = results.short_label(measure);
            Whisker { label, estimate, figure: measure.value_text(estimate), look: Look::Plain }
        };
        let is_worth_a_line = |(measure, sums): &&(Measure, Sums)| match measure.family {
            Endings | Unfinished => sums.nonzero > 0,
            _ => measures.contains(measure),
        };
        let members = families.iter().flat_map(|&family| totals.family(family));
        let whiskers: Vec<_> = members.filter(is_worth_a_line).map(whisker).collect();
        figure(title, "", charts::intervals(&whiskers, factor, reference))
    };
    let charts = [
        chart("Who wins", &[FirstPlayerWins, Wins, TeamWins, BotWins, Draws, AllWin, AllLose], 100.0, Some(0.0)),
        chart("How games end", &[Endings, Unfinished, Stuck, Failed], 100.0, Some(0.0)),
        chart("Mean scores", &[Scores], 1.0, None),
    ];
    section("Results", "Each line is a 95% interval.", grid(charts))
}

/// What changed, in words and then in charts.
pub fn changes(results: &Results, answers: &[Answer]) -> Markup {
    let of_kind =
        |wanted: fn(&Question) -> bool| answers.iter().filter(|answer| wanted(answer.question)).collect::<Vec<_>>();
    let arms = of_kind(|question| matches!(question, Question::Arm(_)));
    let effects = of_kind(|question| matches!(question, Question::Effect(_)));
    let mut pairs = of_kind(|question| matches!(question, Question::Interaction(..)));
    let none = (!pairs.is_empty() && !pairs.iter().any(|pair| pair.has_changes()))
        .then(|| text("The data show none.").within("p"));
    pairs.retain(|pair| pair.has_changes());

    let key = "Lines are 95% intervals, with rates in points. A filled orange dot is a change that the data show.";
    let told = |answers: &[&Answer]| sentences(results, answers).and(plots(results, answers));
    let against_base = format!("Each arm against the base, {}. {key}", results.arms[0].name);
    let by_rule = [
        section(
            "Each rule's own effect",
            &format!("Averaged over the combinations of the others. {key}"),
            told(&effects),
        ),
        section(
            "Pairs that interact",
            "What both do together, beyond the sum of each alone.",
            none.unwrap_or_else(|| told(&pairs)),
        ),
    ];
    if arms.len() > MOST_ARMS_IN_COLUMNS && !effects.is_empty() {
        let each = folded(&format!("All {} arms", arms.len()), told(&arms));
        Markup::from_iter(by_rule).and(section("Each combination", &against_base, each))
    } else {
        let curves = sheet::sections(&results.curves(answers));
        match curves.is_empty() {
            true => section("What changed", &against_base, told(&arms)),
            false => {
                let each = section(
                    "Each arm",
                    &against_base,
                    folded(&format!("All {} arms", arms.len()), plots(results, &arms)),
                );
                section("What changed", "", sentences(results, &arms)).and(curves).and(each)
            }
        }
        .and(Markup::from_iter(by_rule))
    }
}

fn sentences(results: &Results, answers: &[&Answer]) -> Markup {
    let item = |Account { subject, text: rest, has_changes }: &Account| {
        text(subject).within("b").and(prose(rest)).within(if *has_changes { "li class=changed" } else { "li" })
    };
    results.accounts(answers).iter().map(item).collect::<Markup>().within("ul class=answers")
}

/// A chart for each measure. Those that say little are folded away.
fn plots(results: &Results, answers: &[&Answer]) -> Markup {
    let plot = |measure: &Measure| {
        let whisker = |answer: &&Answer| {
            let &Difference { estimate, changed, .. } = answer.difference(measure)?;
            let (label, figure) = (results.subject(answer.question), measure.difference_text(estimate));
            Some(Whisker { label, estimate, figure, look: Look::tested(changed) })
        };
        let whiskers: Vec<Whisker> = answers.iter().filter_map(whisker).collect();
        let base = results.arms[0].totals.estimate(measure).map(|base| format!("base {}", measure.value_text(base)));
        figure(
            &results.label(measure),
            &base.unwrap_or_default(),
            charts::intervals(&whiskers, measure.shown().0, Some(0.0)),
        )
    };
    let is_telling = |measure: &Measure| {
        [Family::FirstMoverAdvantage, Family::Measures, results.length()].contains(&measure.family)
            || !results.focus.is_empty()
            || answers.iter().any(|answer| answer.difference(measure).is_some_and(|difference| difference.changed))
    };
    let (telling, others): (Vec<_>, Vec<_>) = results.measures_to_show().into_iter().partition(is_telling);
    grid(telling.iter().map(plot)).and(folded("Measures with no change", grid(others.iter().map(plot))))
}

pub fn table(results: &Results, answers: &[Answer]) -> Markup {
    let measures = results.measures_to_show();
    let cell = |arm: usize, measure: usize| {
        let answer = answers.iter().find(|answer| *answer.question == Question::Arm(arm));
        table_cell(&results.arms[arm], answer, &measures[measure])
    };
    let names: Vec<String> = results.arms.iter().map(|arm| arm.name.replace(',', ", ")).collect();
    let labels: Vec<String> = measures.iter().map(|measure| results.label(measure)).collect();
    let table = match names.len() {
        ..=MOST_ARMS_IN_COLUMNS => laid_out(&labels, &names, |measure, arm| cell(arm, measure)),
        _ => laid_out(&names, &labels, cell),
    };
    let (note, frame) = match results.is_comparison() {
        true => (
            "Under each figure is its 95% interval, or its difference from the base. A star marks a change.",
            "div class=table",
        ),
        false => ("Beside each is its 95% interval.", "div class='table single'"),
    };
    section("All the figures", note, table.within(frame))
}

fn laid_out(rows: &[String], columns: &[String], cell: impl Fn(usize, usize) -> Markup) -> Markup {
    let titles: Markup = columns.iter().map(|title| text(title).always_within("th scope=col")).collect();
    let row = |(row, label): (usize, &String)| {
        let cells = (0..columns.len()).map(|column| cell(row, column));
        text(label).always_within("th scope=row").and(cells.collect()).within("tr")
    };
    let head = Markup::constant("<td></td>").and(titles).within("tr").within("thead");
    head.and(rows.iter().enumerate().map(row).collect::<Markup>().within("tbody")).within("table")
}

fn table_cell(arm: &ArmResult, answer: Option<&Answer>, measure: &Measure) -> Markup {
    let Some(estimate) = arm.totals.estimate(measure) else { return text("–").within("td") };
    let (beside, element) = match answer.and_then(|answer| answer.difference(measure)) {
        None => (measure.interval_text(estimate), "td"),
        Some(&Difference { estimate, changed, .. }) => {
            let difference = format!("{} {}", measure.difference_text(estimate), measure.margin_text(estimate));
            if changed { (difference + " *", "td class=changed") } else { (difference, "td") }
        }
    };
    text(measure.value_text(estimate) + " ").and(text(beside).always_within("small")).within(element)
}
