//! A sweep as curves: each measure against the first setting, with a curve for each value of any others.

use super::sheet::{Block, Cell, Chart, Look, Plot, Section, Table, Whisker};
use crate::lab::metrics::{Family, Measure};
use crate::lab::results::{Answer, ArmResult, Results};
use crate::lab::stats::Estimate;

const FEWEST_POINTS: usize = 3;
const HEIGHTS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

impl Results {
    pub fn curves(&self, answers: &[Answer]) -> Vec<Section> {
        let is_one_sweep =
            |a: &ArmResult, b: &ArmResult| a.swept.iter().map(|one| &one.0).eq(b.swept.iter().map(|one| &one.0));
        let sweeps =
            self.arms.chunk_by(is_one_sweep).filter(|arms| arms.len() >= FEWEST_POINTS && !arms[0].swept.is_empty());
        let measures = self.main_measures(answers);
        sweeps.map(|arms| self.section_of(arms, &measures)).collect()
    }

    fn section_of(&self, arms: &[ArmResult], measures: &[Measure]) -> Section {
        let curves: Vec<&[ArmResult]> = arms.chunk_by(|a, b| a.swept[1..] == b.swept[1..]).collect();
        let name = |curve: &[ArmResult]| {
            curve[0].swept[1..]
                .iter()
                .map(|(setting, value)| format!("{setting}={value}"))
                .collect::<Vec<_>>()
                .join(",")
        };
        let is_numeric = arms.iter().all(|arm| arm.swept[0].1.parse::<i32>().is_ok());
        let points = |curve: &[ArmResult], measure: &Measure| {
            let point = |(at, arm): (usize, &ArmResult)| {
                let (label, estimate) = (arm.swept[0].1.clone(), arm.totals.estimate(measure)?);
                let place = label.parse().ok().filter(|_| is_numeric).unwrap_or(at as f64);
                Some((place, Whisker { label, estimate, figure: measure.value_text(estimate), look: Look::Plain }))
            };
            let mut points: Vec<_> = curve.iter().enumerate().filter_map(point).collect();
            points.sort_by(|a: &(f64, _), b| a.0.total_cmp(&b.0));
            points
        };
        let (mut rows, mut charts) = (Vec::new(), Vec::new());
        for measure in measures {
            let lines: Vec<(String, Vec<(f64, Whisker)>)> =
                curves.iter().map(|curve| (name(curve), points(curve, measure))).collect();
            let all: Vec<Estimate> =
                lines.iter().flat_map(|(_, points)| points).map(|(_, point)| point.estimate).collect();
            if measure.family != Family::Measures && all.iter().all(|one| one.value == all[0].value) {
                continue;
            }
            for (name, points) in &lines {
                let Some(((_, first), (_, last))) = points.first().zip(points.last()) else { continue };
                let end = |end: &Whisker| Cell::figure(&end.figure, format!("at {}", end.label));
                let line: String = points.iter().map(|(_, point)| height(point.estimate.value, &all)).collect();
                let label = [self.label(measure), name.clone()].join(if name.is_empty() { "" } else { ", " });
                rows.push(vec![Cell::words(label), end(first), Cell::words(line), end(last)]);
            }
            let remark = format!("against {}", arms[0].swept[0].0);
            charts.push(Chart {
                title: self.label(measure),
                remark,
                plot: Plot::Curves(lines),
                factor: measure.shown().0,
                reference: None,
            });
        }
        let table = Table { titles: ["", "from", "", "to"].map(String::from).to_vec(), rows };
        Section::new(format!("The sweep of {}", arms[0].swept[0].0), [Block::Charts(charts), Block::Sketch(table)])
    }
}

/// The scale holds the intervals too, so that luck alone draws a flat line.
fn height(value: f64, all: &[Estimate]) -> char {
    let ends = || {
        all.iter()
            .flat_map(|one| [one.value - 2.0 * one.margin(), one.value, one.value + 2.0 * one.margin()])
            .filter(|end| end.is_finite())
    };
    let (least, most) = (ends().fold(f64::INFINITY, f64::min), ends().fold(f64::NEG_INFINITY, f64::max));
    HEIGHTS[(((value - least) / (most - least) * HEIGHTS.len() as f64) as usize).min(HEIGHTS.len() - 1)]
}
