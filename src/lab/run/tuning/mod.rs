//! Searches for the combination that meets the targets, and then measures it afresh.

mod search;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::keys;
use super::round::Progress;
use crate::diagnostic::Problems;
use crate::engine::Rng;
use crate::lab::metrics::{Family, Totals};
use crate::lab::plan::{Plan, Study, Tuning};
use crate::lab::results::{Gauge, Influence, Inquiry, Reading, Results, Tuned};
use crate::lab::stats::{Estimate, FALSE_ALARMS, Merge, holm, normal_p_value};
use crate::limits;
use search::{Bench, Combination, FEW, Search, turned};

/// The combinations that are built at once, and so are in memory together.
const BUILT_AT_ONCE: usize = 16;

struct Table<'a> {
    tuning: &'a Tuning,
    plan: &'a Plan,
    gauges: &'a [Gauge],
    progress: &'a Progress,
    stop: &'a AtomicBool,
    tried: BTreeSet<Combination>,
    unusable: BTreeSet<Combination>,
    first_fault: Option<String>,
    error: Option<Problems>,
}

impl Study {
    /// `results` has no games. They become those of the pick, if it is confirmed.
    pub(super) fn tune(
        &self,
        tuning: &Tuning,
        mut results: Results,
        progress: &Progress,
        stop: &AtomicBool,
    ) -> (Results, Option<Problems>) {
        let gauges = match keys::gauges(&tuning.targets, &results, &tuning.entrants) {
            Ok(gauges) => gauges,
            Err(error) => return (results, Some(error.into())),
        };
        let (arms, deals, plan) = (self.arms.len() as u64, self.games(), &self.plan);
        let mut budget = tuning.budget.unwrap_or(limits::DEFAULT_BUDGET * self.usual_games()) / arms;
        if tuning.combinations() <= FEW && tuning.budget.is_none() {
            budget = budget.min(2 * tuning.combinations() as u64 * deals);
        }
        let ends = 2 * tuning.dials.len() as u64;
        let deals_an_end = (budget / 8 / ends).clamp(deals.min(8), deals);
        progress.expected.store((budget + 2 * deals).saturating_mul(arms), Relaxed);
        let (tried, unusable, first_fault, error) = Default::default();
        let mut table = Table { tuning, plan, gauges: &gauges, progress, stop, tried, unusable, first_fault, error };
        let dials = tuning
            .dials
            .iter()
            .map(|dial| (dial.values.len(), dial.values.iter().position(|value| Some(value) == dial.usual.as_ref())));
        let mut search =
            Search::new(&mut table, &gauges, dials.collect(), budget.saturating_sub(ends * deals_an_end), plan.seed);
        search.run();
        let (mut pick, units, tried) = (search.best, search.units, table.tried.len());
        progress.expected.store(progress.done.load(Relaxed) + (2 * deals + ends * deals_an_end) * arms, Relaxed);
        let (mut is_confirmed, mut before, mut influences) = (false, None, Vec::new());
        if let Some((combination, readings)) = &mut pick
            && let Some(Ok(confirmed)) = table.play(Self::of_combination(tuning, combination, plan))
        {
            (*readings, is_confirmed) = (table.readings(&confirmed).unwrap_or(readings.clone()), true);
            let plain = Plan { sample: 0, yardstick: Some(0), ..plan.clone() };
            before = table.play(Self::of_combination(tuning, &[], &plain)).and_then(|base| table.readings(&base.ok()?));
            influences = table.influences(combination, readings, &units, deals_an_end).unwrap_or_default();
            results = confirmed;
        }
        let Table { unusable, first_fault, mut error, .. } = table;
        results.partial = stop.load(Relaxed);
        if pick.is_none() && !results.partial {
            error = Some(Problems::error(format!(
                "no combination could be played: {}",
                first_fault.clone().unwrap_or_default()
            )));
        }
        let (dials, combinations, games) = (tuning.dials.clone(), tuning.combinations(), progress.done.load(Relaxed));
        let unusable = unusable.len();
        let tuned = Tuned {
            dials,
            gauges,
            pick,
            is_confirmed,
            before,
            influences,
            combinations,
            tried,
            unusable,
            first_fault,
            games,
        };
        (Results { inquiry: Some(Inquiry::Tuning(Box::new(tuned))), precision: None, ..results }, error)
    }
}

impl Table<'_> {
    /// Gives why it could not be built, or nothing if it is stopped.
    fn play(&mut self, study: Result<Study, Problems>) -> Option<Result<Results, String>> {
        let study = match study {
            Ok(study) => study,
            Err(problems) => {
                return Some(Err(problems.diagnostics.first().map_or(String::new(), |first| first.message.clone())));
            }
        };
        let (results, error) = study.run_until_error(&Progress::default(), self.stop);
        self.progress.done.fetch_add(results.games() * results.arms.len() as u64, Relaxed);
        self.error = self.error.take().or(error);
        (!self.stop.load(Relaxed)).then_some(Ok(results))
    }

    /// With several arms, a measure is of all their games. A combination may lack one, such as a third player's wins.
    fn readings(&self, results: &Results) -> Option<Vec<Reading>> {
        let read = |gauge: &Gauge| {
            if let (Some(entrant), Some(Inquiry::Matchups(table))) = (gauge.entrant, &results.inquiry) {
                return table.overall(entrant).map(|estimate| Reading { estimate, sd: 0.5 });
            }
            let arms = || results.arms.iter().map(|arm| &arm.totals);
            let (games, measure) = (arms().map(|totals| totals.games).sum::<u64>(), &gauge.measure);
            let mut each = arms().filter_map(|totals| totals.sums_of(measure)).copied();
            match (measure.family, each.next()) {
                (Family::Branching, _) => {
                    let value = arms().map(Totals::branching).sum::<f64>() / results.arms.len() as f64;
                    Some(Reading { estimate: Estimate { value, low: f64::NEG_INFINITY, high: f64::INFINITY }, sd: 0.0 })
                }
                (Family::Endings, None) => Some(Reading { estimate: Estimate::rate(0, games), sd: 0.0 }),
                (_, sums) => sums.map(|mut sums| {
                    each.for_each(|more| sums.merge(&more));
                    Reading { estimate: measure.estimate(&sums, games), sd: sums.sd(games) / measure.scale() }
                }),
            }
        };
        self.gauges.iter().map(read).collect()
    }

    fn influences(
        &mut self,
        pick: &Combination,
        readings: &[Reading],
        units: &[f64],
        deals: u64,
    ) -> Option<Vec<Influence>> {
        let ends = self
            .tuning
            .dials
            .iter()
            .enumerate()
            .flat_map(|(at, dial)| [0, dial.values.len() - 1].map(|end| turned(pick, at, end)));
        let ends: Vec<Combination> = ends.collect();
        let mut others =
            self.read(&ends.iter().filter(|end| *end != pick).cloned().collect::<Vec<_>>(), deals, 0)?.into_iter();
        let ends: Vec<Option<Vec<Reading>>> = ends
            .iter()
            .map(|end| if end == pick { Some(readings.to_vec()) } else { others.next().flatten() })
            .collect();
        let shift = |end: usize, gauge: usize| {
            ends[end].as_ref().map(|there| (there[gauge].estimate, readings[gauge].estimate))
        };
        let p_value = |at: usize| match shift(at / readings.len(), at % readings.len()) {
            Some((there, here)) => {
                normal_p_value((there.value - here.value) / libm::hypot(there.standard_error(), here.standard_error()))
            }
            None => 1.0,
        };
        let shown = holm(&(0..ends.len() * readings.len()).map(p_value).collect::<Vec<_>>(), FALSE_ALARMS);
        let influence = |dial: usize| {
            let size = |end: usize, gauge: usize| match shift(2 * dial + end, gauge)
                .filter(|_| shown[(2 * dial + end) * readings.len() + gauge])
            {
                Some((there, here)) => (there.value - here.value).abs() / units[gauge],
                None => 0.0,
            };
            let sizes: Vec<f64> = (0..readings.len()).map(|gauge| size(0, gauge).max(size(1, gauge))).collect();
            let influence = Influence {
                dial,
                ends: [0, 1].map(|end| ends[2 * dial + end].clone()),
                moves: sizes.iter().map(|&size| size > 0.0).collect(),
            };
            (sizes.into_iter().fold(0.0, f64::max), influence)
        };
        let mut all: Vec<(f64, Influence)> = (0..pick.len()).map(influence).collect();
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        Some(all.into_iter().map(|(_, influence)| influence).collect())
    }
}

impl Bench for Table<'_> {
    fn read(&mut self, combinations: &[Combination], deals: u64, stage: u64) -> Option<Vec<Option<Vec<Reading>>>> {
        // The study's own seed is kept fresh for the pick.
        let seed = Rng::for_chance(self.plan.seed, stage).below(u64::MAX);
        let (plan, mut all) =
            (Plan { seed, games: Some(deals), sample: 0, yardstick: Some(0), ..self.plan.clone() }, Vec::new());
        for some in combinations.chunks(BUILT_AT_ONCE) {
            let tuning = self.tuning;
            let studies: Vec<_> = some.par_iter().map(|one| Study::of_combination(tuning, one, &plan)).collect();
            for (combination, study) in some.iter().zip(studies) {
                let readings = self.play(study)?.and_then(|results| match results.failures().next() {
                    Some(failure) => {
                        Err(failure.first().map_or("", |line| line.trim_start_matches("error: ")).to_string())
                    }
                    None => {
                        self.readings(&results).ok_or("the game then lacks a measure that has a target".to_string())
                    }
                });
                self.tried.insert(combination.clone());
                if let Err(why) = &readings {
                    let values = tuning
                        .dials
                        .iter()
                        .zip(combination)
                        .map(|(dial, &at)| format!("{}={}", dial.name, dial.values[at]));
                    self.first_fault
                        .get_or_insert_with(|| format!("with `{}`, {why}", values.collect::<Vec<_>>().join(",")));
                    self.unusable.insert(combination.clone());
                }
                all.push(readings.ok());
            }
        }
        Some(all)
    }
}
