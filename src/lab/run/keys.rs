//! Finds measures by the keys that a user gives.

use crate::diagnostic::Diagnostic;
use crate::lab::metrics::{Family, Measure, Unit};
use crate::lab::plan::{Aim, Target};
use crate::lab::results::{Gauge, Results};

const OVERALL: &str = "overall";

/// A key names one measure, a whole family such as `wins`, or an author's measure without its `measures.`.
pub fn measures(key: &str, results: &Results) -> Result<Vec<Measure>, Diagnostic> {
    let all = results.measures();
    let tests: [&dyn Fn(&Measure) -> bool; 4] = [
        &|measure| measure.key() == key,
        &|measure| measure.family.key() == key,
        &|measure| measure.family == Family::Measures && measure.subject == key,
        &|measure| key.strip_suffix(".mean") == Some(&measure.key()),
    ];
    let found = tests
        .iter()
        .map(|test| all.iter().filter(|measure| test(measure)).cloned().collect::<Vec<_>>())
        .find(|found| !found.is_empty());
    let unknown = || Diagnostic::unplaced(format!("this game has no measure called `{key}`"));
    found.ok_or_else(|| unknown().suggest_or_list(key, "measures", all.iter().map(Measure::key)))
}

/// Where there are `entrants`, `overall` is the score of each, and `overall.NAME` of one.
pub fn gauges(targets: &[Target], results: &Results, entrants: &[String]) -> Result<Vec<Gauge>, Diagnostic> {
    let mut gauges: Vec<Gauge> = Vec::new();
    for &Target { ref key, aim } in targets {
        let scores = entrants.iter().enumerate().map(|(at, name)| Gauge {
            key: format!("{OVERALL}.{name}"),
            measure: Measure::of(Family::Wins),
            entrant: Some(at),
            aim,
        });
        let mut found: Vec<Gauge> = scores.filter(|gauge| gauge.key == *key || key == OVERALL).collect();
        if found.is_empty() {
            let all = measures(key, results).map_err(|error| match key.starts_with(OVERALL) {
                true => error.hint("`overall` and `overall.NAME` are the scores of the entrants that `--sides` names"),
                false => error,
            })?;
            let key_of = |measure: &Measure| if all.len() == 1 { key.clone() } else { measure.key() };
            found.extend(all.iter().map(|measure| Gauge {
                key: key_of(measure),
                measure: measure.clone(),
                entrant: None,
                aim,
            }));
        }
        for gauge in found {
            let ends = match aim {
                Aim::Near(value) => [value; 2],
                Aim::Within(low, high) => [low, high],
                Aim::Towards(_) => [0.0; 2],
            };
            if !matches!(gauge.measure.unit(), Unit::Mean { .. })
                && ends.iter().any(|end| end.is_finite() && end.abs() > 1.0)
            {
                return Err(Diagnostic::unplaced(format!("`{key}` is a rate, so it cannot pass 1"))
                    .hint("write 55% as `0.55` or `55%`"));
            } else if gauges.iter().any(|other| other.key == gauge.key) {
                return Err(Diagnostic::unplaced(format!("`{}` has two targets", gauge.key))
                    .hint("give it one range, as in `20..30`"));
            }
            gauges.push(gauge);
        }
    }
    Ok(gauges)
}
