//! Results as CSV: one row for each figure.

use crate::lab::results::{Difference, Question, Results};
use crate::lab::stats::Estimate;
use crate::source::printable;

const COLUMNS: [&str; 12] = [
    "kind",
    "name",
    "measure",
    "games",
    "partial",
    "value",
    "low",
    "high",
    "difference",
    "difference_low",
    "difference_high",
    "changed",
];

impl Results {
    pub fn to_csv(&self) -> String {
        let rows = self.inquiry.as_ref().map_or_else(|| self.rows_of_measures(), |inquiry| inquiry.csv(self.partial));
        let mut writer = csv::Writer::from_writer(Vec::new());
        rows.iter().for_each(|row| writer.write_record(row).expect("the rows are of one length, and go to memory"));
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    fn rows_of_measures(&self) -> Vec<Vec<String>> {
        let (answers, mut rows) = (self.answers(), vec![COLUMNS.map(String::from).to_vec()]);
        let mut add = |kind: &str,
                       name: &str,
                       key: String,
                       value: Option<Estimate>,
                       difference: Option<&Difference>| {
            let start =
                [kind.to_string(), as_text(name), as_text(&key), self.games().to_string(), self.partial.to_string()];
            let changed = difference.map_or(String::new(), |difference| difference.changed.to_string());
            rows.push([&start[..], &numbers(value), &numbers(difference.map(|one| one.estimate)), &[changed]].concat());
        };
        for (number, arm) in self.arms.iter().enumerate() {
            let answer = answers.iter().find(|answer| *answer.question == Question::Arm(number));
            for measure in self.measures() {
                let Some(value) = arm.totals.estimate(&measure) else { continue };
                add(
                    "arm",
                    &arm.name,
                    measure.key(),
                    Some(value),
                    answer.and_then(|answer| answer.difference(&measure)),
                );
            }
        }
        for answer in &answers {
            let kind = match answer.question {
                Question::Arm(_) => continue,
                Question::Effect(_) => "effect",
                Question::Interaction(..) => "interaction",
            };
            let name = self.subject(answer.question);
            answer.differences.iter().for_each(|one| add(kind, &name, one.measure.key(), None, Some(one)));
        }
        rows
    }
}

pub fn numbers(estimate: Option<Estimate>) -> [String; 3] {
    let values = estimate.map_or([f64::NAN; 3], |Estimate { value, low, high }| [value, low, high]);
    values.map(|value| if value.is_finite() { value.to_string() } else { String::new() })
}

/// A spreadsheet would run a cell that begins like a formula, so that gets an apostrophe.
pub fn as_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(text))
}
