//! Looks for the combination of least loss, where each reading has noise.
//!
//! A *stage* plays every combination on the same deals, so that it is a search without noise. From the best so far it
//! tries each single change, adds up their effects on each measure to guess at good joint changes, and tries those.
//! The next stage has twice the deals, and new ones. Last, the best few race by successive halving.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::Rng;
use crate::lab::plan::Aim;
use crate::lab::results::{Fit, Gauge, Reading};
use crate::lab::stats::{Estimate, median};

/// Each dial's place among its values.
pub type Combination = Vec<usize>;

/// With no more combinations than this, they all race.
pub const FEW: f64 = 64.0;
/// The combinations drawn by lot at first, the best of a stage that the next starts from, the joint changes that are
/// tried at each step, and those that race.
const SAMPLED: usize = 100;
const STARTS: usize = 3;
const GUESSES: usize = 12;
const RACERS: usize = 16;
/// The budget would pay for so many combinations in the first stage.
const FIRST_STAGE: u64 = 5_000;
const FEWEST_DEALS: u64 = 8;
/// The loss for each dial that is off its usual value, so that the smallest change wins a tie.
const CHANGE: f64 = 0.01;

/// The same combination, with that dial at another place.
pub fn turned(from: &[usize], dial: usize, at: usize) -> Combination {
    [&from[..dial], &[at], &from[dial + 1..]].concat()
}

pub trait Bench {
    /// Plays each on the same deals, which go by the stage. One that is of no use has no readings.
    /// It gives nothing if it is stopped.
    fn read(&mut self, combinations: &[Combination], deals: u64, stage: u64) -> Option<Vec<Option<Vec<Reading>>>>;
}

pub struct Search<'a, B> {
    bench: &'a mut B,
    gauges: &'a [Gauge],
    /// For each dial, its number of values and its usual place.
    dials: Vec<(usize, Option<usize>)>,
    /// For each gauge, the size of a miss that matters. The first readings set them.
    pub units: Vec<f64>,
    /// In deals.
    budget: u64,
    spent: u64,
    stage: u64,
    deals: u64,
    readings: BTreeMap<Combination, Option<Vec<Reading>>>,
    pub best: Option<(Combination, Vec<Reading>)>,
    rng: Rng,
}

impl<'a, B: Bench> Search<'a, B> {
    pub fn new(
        bench: &'a mut B,
        gauges: &'a [Gauge],
        dials: Vec<(usize, Option<usize>)>,
        budget: u64,
        seed: u64,
    ) -> Self {
        let ((units, readings, best), rng) = (Default::default(), Rng::for_chance(seed, 0));
        Self { bench, gauges, dials, units, budget, spent: 0, stage: 0, deals: 0, readings, best, rng }
    }

    /// Gives nothing if it is stopped.
    pub fn run(&mut self) -> Option<()> {
        if self.dials.iter().map(|&(size, _)| size as f64).product::<f64>() <= FEW {
            let extend = |all: Vec<Combination>, &(size, _): &(usize, _)| {
                all.iter().flat_map(|start| (0..size).map(move |at| [&start[..], &[at]].concat())).collect()
            };
            return self.race(self.dials.iter().fold(vec![Vec::new()], extend));
        }
        let mut starts: Vec<Combination> =
            vec![self.dials.iter().map(|&(size, usual)| usual.unwrap_or(size / 2)).collect()];
        let mut deals = (self.budget / FIRST_STAGE).max(FEWEST_DEALS);
        for _ in 0..(SAMPLED as u64).min(self.budget / deals / 4) {
            starts.push(self.dials.iter().map(|&(size, _)| self.rng.below(size as u64) as usize).collect());
        }
        let usual = starts[0].clone();
        loop {
            self.begin_stage(deals);
            self.read(starts)?;
            // The first stage also sets out from the game as it is, since a designer wants to change little.
            let mut froms = self.leaders(if self.stage == 1 { STARTS } else { 1 });
            froms.splice(0..0, (self.stage == 1).then(|| usual.clone()));
            froms.into_iter().try_for_each(|from| self.descend(from))?;
            deals *= 2;
            starts = self.leaders(2 * STARTS);
            let next_stage = deals.saturating_mul(5 * self.dials.len() as u64 + 2 * GUESSES as u64);
            if self.is_done() || starts.is_empty() || !self.can_afford(next_stage) {
                return self.race(self.leaders(RACERS));
            }
        }
    }

    fn begin_stage(&mut self, deals: u64) {
        (self.stage, self.deals) = (self.stage + 1, deals);
        self.readings.clear();
    }

    /// Two fifths of the budget are kept for the race.
    fn can_afford(&self, deals: u64) -> bool {
        self.spent.saturating_add(deals) <= self.budget / 5 * 3
    }

    /// A single value can always be come nearer to, unless the game has no luck.
    fn is_done(&self) -> bool {
        self.best.as_ref().is_some_and(|(_, readings)| {
            let is_open =
                |(gauge, reading): (&Gauge, &Reading)| !matches!(gauge.aim, Aim::Within(..)) && reading.sd > 0.0;
            Gauge::fit_of_all(self.gauges, readings) == Fit::SurelyMet && !self.gauges.iter().zip(readings).any(is_open)
        })
    }

    fn read(&mut self, mut combinations: Vec<Combination>) -> Option<()> {
        combinations.sort();
        combinations.dedup();
        combinations.retain(|one| !self.readings.contains_key(one));
        self.spent += self.deals * combinations.len() as u64;
        let readings = self.bench.read(&combinations, self.deals, self.stage)?;
        self.readings.extend(combinations.into_iter().zip(readings));
        if self.units.is_empty() && self.readings.values().any(Option::is_some) {
            let sd = |gauge: usize| {
                median(self.readings.values().flatten().map(|readings| readings[gauge].sd).filter(|&sd| sd > 0.0))
            };
            self.units = self.gauges.iter().enumerate().map(|(at, gauge)| gauge.aim.unit(sd(at))).collect();
        }
        self.note_leader();
        Some(())
    }

    fn note_leader(&mut self) {
        let leader = self.leaders(1).pop();
        self.best = leader
            .and_then(|leader| self.readings[&leader].clone().map(|readings| (leader, readings)))
            .or(self.best.take());
    }

    fn values(&self, combination: &Combination) -> Option<Vec<f64>> {
        Some(self.readings.get(combination)?.as_ref()?.iter().map(|reading| reading.estimate.value).collect())
    }

    fn loss(&self, combination: &[usize], values: &[f64]) -> f64 {
        let changes =
            combination.iter().zip(&self.dials).filter(|&(&at, &(_, usual))| usual.is_some_and(|usual| usual != at));
        let misses =
            self.gauges.iter().zip(values).zip(&self.units).map(|((gauge, &value), &unit)| gauge.aim.loss(value, unit));
        misses.sum::<f64>() + CHANGE * changes.count() as f64
    }

    /// The best of those that have been read in this stage.
    fn best_of<'c>(&self, combinations: impl Iterator<Item = &'c Combination>, count: usize) -> Vec<Combination> {
        let mut ranked: Vec<_> =
            combinations.filter_map(|one| Some((self.loss(one, &self.values(one)?), one))).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Many that play the very same games must not crowd out the rest.
        let mut seen = BTreeSet::new();
        ranked.retain(|(_, one)| {
            seen.insert(self.values(one).into_iter().flatten().map(f64::to_bits).collect::<Vec<_>>())
        });
        ranked.into_iter().take(count).map(|(_, one)| one.clone()).collect()
    }

    fn leaders(&self, count: usize) -> Vec<Combination> {
        self.best_of(self.readings.keys(), count)
    }

    fn descend(&mut self, mut from: Combination) -> Option<()> {
        loop {
            let steps: Vec<Vec<usize>> = (0..from.len()).map(|dial| self.steps(dial, from[dial])).collect();
            let singles = steps.iter().enumerate().flat_map(|(dial, steps)| steps.iter().map(move |&at| (dial, at)));
            let mut near: Vec<Combination> = singles.map(|(dial, at)| turned(&from, dial, at)).collect();
            let unread = near.iter().filter(|one| !self.readings.contains_key(*one)).count();
            let Some(here) = self.values(&from).filter(|_| self.can_afford(self.deals * unread as u64)) else {
                return Some(());
            };
            self.read(near.clone())?;
            let effect = |dial: usize, at: usize| {
                Some((
                    at,
                    self.values(&turned(&from, dial, at))?
                        .iter()
                        .zip(&here)
                        .map(|(there, here)| there - here)
                        .collect(),
                ))
            };
            let effects =
                steps.iter().enumerate().map(|(dial, steps)| steps.iter().filter_map(|&at| effect(dial, at)).collect());
            let guesses = self.guesses(&here, &effects.collect::<Vec<_>>());
            self.read(guesses.clone())?;
            near.extend(guesses);
            match self.best_of(std::iter::once(&from).chain(&near), 1).pop() {
                Some(best) if best != from => from = best,
                _ => return Some(()),
            }
        }
    }

    /// The places to try for a dial, its own among them. The early stages try all of a short list.
    fn steps(&self, dial: usize, at: usize) -> Vec<usize> {
        let (size, usual) = self.dials[dial];
        if size <= if self.stage <= 2 { 12 } else { 5 } {
            return (0..size).collect();
        }
        let strides = [0, 1, 2].into_iter().chain((1..12).map(|power| 2 * 3usize.pow(power)));
        let places = strides.flat_map(|stride| [at.checked_sub(stride), Some(at + stride).filter(|&to| to < size)]);
        let mut places: Vec<usize> = places.flatten().chain(usual).collect();
        places.sort_unstable();
        places.dedup();
        places
    }

    /// The unread combinations that would be best if the dials' effects simply added up.
    fn guesses(&mut self, here: &[f64], effects: &[Vec<(usize, Vec<f64>)>]) -> Vec<Combination> {
        const WORK: usize = 2_000_000;
        let options: usize = effects.iter().map(Vec::len).sum();
        let mut found = BTreeMap::new();
        for _ in 0..(WORK / (options * (here.len() + effects.len()) * 4)).clamp(GUESSES, 1_000) {
            let mut picks: Vec<usize> =
                effects.iter().map(|options| self.rng.below(options.len() as u64) as usize).collect();
            let mut combination: Combination =
                picks.iter().zip(effects).map(|(&pick, options)| options[pick].0).collect();
            let sum = |gauge: usize| {
                here[gauge] + picks.iter().zip(effects).map(|(&pick, options)| options[pick].1[gauge]).sum::<f64>()
            };
            let mut values: Vec<f64> = (0..here.len()).map(sum).collect();
            let (mut loss, mut tried, mut is_better) = (self.loss(&combination, &values), values.clone(), true);
            while std::mem::take(&mut is_better) {
                for (dial, options) in effects.iter().enumerate() {
                    for (option, (at, effect)) in options.iter().enumerate() {
                        let (kept, undone) = &options[picks[dial]];
                        (0..here.len()).for_each(|gauge| tried[gauge] = values[gauge] - undone[gauge] + effect[gauge]);
                        combination[dial] = *at;
                        match self.loss(&combination, &tried) {
                            // Rounding alone must not keep it going.
                            less if less < loss - 1e-9 * loss.abs().max(1.0) => {
                                (loss, picks[dial], is_better) = (less, option, true);
                                values.clone_from(&tried);
                            }
                            _ => combination[dial] = *kept,
                        }
                    }
                }
            }
            found.insert(combination, loss);
        }
        let mut found: Vec<_> = found.into_iter().filter(|(one, _)| !self.readings.contains_key(one)).collect();
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        found.into_iter().take(GUESSES).map(|(one, _)| one).collect()
    }

    /// Each round adds to what the earlier ones found.
    fn race(&mut self, mut field: Vec<Combination>) -> Option<()> {
        let mut played = 0;
        while !field.is_empty() {
            let rounds = u64::from(field.len().next_power_of_two().ilog2()).max(1);
            let deals = self.budget.saturating_sub(self.spent) / rounds / field.len() as u64;
            let earlier = std::mem::take(&mut self.readings);
            // What is already sure needs only a look on other deals.
            self.begin_stage(if self.is_done() { deals.min(2 * self.deals) } else { deals }.max(FEWEST_DEALS));
            self.read(field.clone())?;
            let weight = played as f64 / (played + self.deals) as f64;
            for (combination, readings) in &mut self.readings {
                let before = earlier.get(combination).into_iter().flatten().flatten();
                for (Reading { estimate, .. }, before) in readings.iter_mut().flatten().zip(before) {
                    let shift = weight * (before.estimate.value - estimate.value);
                    *estimate = Estimate {
                        value: estimate.value + shift,
                        low: estimate.low + shift,
                        high: estimate.high + shift,
                    };
                }
            }
            played += self.deals;
            self.note_leader();
            field = self.leaders(field.len().div_ceil(2));
            if field.len() == 1 {
                break;
            }
        }
        Some(())
    }
}
