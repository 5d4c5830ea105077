//! Arms side by side, as text.

use super::sheet::Section;
use super::{bullet, finding_lines, section};
use crate::lab::metrics::Measure;
use crate::lab::results::{Answer, ArmResult, Difference, Question, Results};
use crate::render::style::{BOLD, DIM, padded, styled, width_of};
use crate::source::printable;

const ABREAST: usize = 3;
/// With more arms than this, each gets a row of the main measures instead of a column of them all.
const MOST_ARMS_IN_COLUMNS: usize = 9;
const KEY: &str =
    "Beside each figure is its difference from the base, with a 95% interval. Differences of rates are in points.";
const STAR: &str = "* marks a change that the data show, allowing for the number of comparisons.";

pub fn lines(results: &Results) -> Vec<String> {
    let (answers, measures) = (results.answers(), results.measures_to_show());
    let arms: Vec<(&ArmResult, &Answer)> = results.arms[1..].iter().zip(&answers).collect();
    let sentences = |wanted: fn(&Answer) -> bool| -> Vec<String> {
        let accounts = results.accounts(&answers.iter().filter(|answer| wanted(answer)).collect::<Vec<_>>());
        accounts.iter().flat_map(|account| bullet(&format!("{}{}", account.subject, account.text))).collect()
    };
    let (mut lines, effects) = (Vec::new(), sentences(|answer| matches!(answer.question, Question::Effect(_))));
    if effects.is_empty() || arms.len() <= MOST_ARMS_IN_COLUMNS {
        lines.extend(section("What changed", sentences(|answer| matches!(answer.question, Question::Arm(_)))));
    }
    lines.extend(section("Each rule's own effect, averaged over the combinations of the others", effects));
    if answers.iter().any(|answer| matches!(answer.question, Question::Interaction(..))) {
        let pairs = sentences(|answer| matches!(answer.question, Question::Interaction(..)) && answer.has_changes());
        let pairs = if pairs.is_empty() { bullet("The data show none.") } else { pairs };
        lines.extend(section("Pairs that interact: what both do together, beyond the sum of each alone", pairs));
    }
    lines.extend(results.curves(&answers).iter().flat_map(Section::lines));
    match arms.len() {
        ..=MOST_ARMS_IN_COLUMNS => {
            lines.extend(arms.chunks(ABREAST).flat_map(|arms| in_columns(results, arms, &measures)))
        }
        _ => lines.extend(
            results.main_measures(&answers).chunks(ABREAST).flat_map(|measures| in_rows(results, &arms, measures)),
        ),
    }
    lines.extend([String::new(), styled(DIM, KEY), styled(DIM, STAR)]);
    for (arm, findings) in results.arms.iter().zip(results.findings_to_show()) {
        lines.extend(section(&format!("Findings in {}", arm.name), findings.iter().flat_map(finding_lines).collect()));
    }
    lines
}

/// A figure, its difference from the base, and the interval of that difference or of the base's own figure.
fn cells(arm: &ArmResult, answer: Option<&Answer>, measure: &Measure) -> [String; 3] {
    let Some(estimate) = arm.totals.estimate(measure) else { return ["-", "", ""].map(String::from) };
    let (difference, margin) = match answer.map(|answer| answer.difference(measure)) {
        None => (String::new(), styled(DIM, measure.margin_text(estimate))),
        Some(None) => (String::new(), String::new()),
        Some(Some(Difference { estimate, changed, .. })) => {
            let (style, star) = if *changed { (BOLD, " *") } else { (DIM, "") };
            (styled(style, measure.difference_text(*estimate)), styled(style, measure.margin_text(*estimate) + star))
        }
    };
    [measure.value_text(estimate), difference, margin]
}

fn in_columns(results: &Results, arms: &[(&ArmResult, &Answer)], measures: &[Measure]) -> Vec<String> {
    let base = &results.arms[0];
    let all = || std::iter::once((base, None)).chain(arms.iter().map(|&(arm, answer)| (arm, Some(answer))));
    let columns = all()
        .map(|(arm, answer)| (arm.name.clone(), measures.iter().map(|measure| cells(arm, answer, measure)).collect()));
    table(measures.iter().map(|measure| results.label(measure)).collect(), columns.collect())
}

fn in_rows(results: &Results, arms: &[(&ArmResult, &Answer)], measures: &[Measure]) -> Vec<String> {
    let base = &results.arms[0];
    let all = || std::iter::once((base, None)).chain(arms.iter().map(|&(arm, answer)| (arm, Some(answer))));
    let columns = measures
        .iter()
        .map(|measure| (results.label(measure), all().map(|(arm, answer)| cells(arm, answer, measure)).collect()));
    table(all().map(|(arm, _)| arm.name.clone()).collect(), columns.collect())
}

/// Each column has a title, and its [`cells`] for each label.
fn table(labels: Vec<String>, columns: Vec<(String, Vec<[String; 3]>)>) -> Vec<String> {
    let mut lines: Vec<String> =
        std::iter::once(String::new()).chain(labels.iter().map(|label| printable(label))).collect();
    for (title, cells) in columns {
        let start = lines.iter().map(|line| width_of(line)).max().unwrap_or(0) + 3;
        let [figures, differences] = [0, 1].map(|part| cells.iter().map(|row| width_of(&row[part])).max().unwrap_or(0));
        let texts = cells.iter().map(|[figure, difference, margin]| {
            let gap = " ".repeat(differences - width_of(difference) + if differences > 0 { 2 } else { 0 });
            format!("{figure:>figures$}{gap}{difference} {margin}")
        });
        for (line, text) in lines.iter_mut().zip(std::iter::once(styled(BOLD, printable(&title))).chain(texts)) {
            *line = padded(line, start) + text.trim_end();
        }
    }
    std::iter::once(String::new()).chain(lines).collect()
}
