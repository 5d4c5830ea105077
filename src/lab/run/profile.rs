//! Finds which lines of the rules take the time, by looking at short intervals where the code is.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::round::Progress;
use crate::bytecode::listing::heading;
use crate::diagnostic::Problems;
use crate::game::Game;
use crate::lab::plan::Study;
use crate::source::Span;

const INTERVAL: Duration = Duration::from_micros(100);

pub struct Profile {
    pub games: u64,
    pub seconds: f64,
    pub samples: u64,
    /// Those that fell outside the rules: in the bots, or in adding up.
    pub elsewhere: u64,
    /// The samples of each line that has any, by a place in it, and of each rule. The most come first.
    pub lines: Vec<(Span, u64)>,
    pub rules: Vec<(String, u64)>,
}

impl Study {
    /// Plays on the current thread pool, which must have one thread, until the time is up or `stop` is set.
    /// The first arm's game must have been built to be profiled.
    pub fn profile(&self, time: Duration, stop: &AtomicBool) -> Result<Profile, Problems> {
        let (game, is_over, started) = (&self.arms[0].game, AtomicBool::new(false), Instant::now());
        let sample = || {
            let mut samples = BTreeMap::<u32, u64>::new();
            while let Some(probe) = game.program.probe.as_ref().filter(|_| !is_over.load(Relaxed)) {
                std::thread::sleep(INTERVAL);
                *samples.entry(probe.load(Relaxed)).or_default() += 1;
                (started.elapsed() >= time).then(|| stop.store(true, Relaxed));
            }
            samples
        };
        std::thread::scope(|scope| {
            let sampler = std::thread::Builder::new().spawn_scoped(scope, sample);
            let sampler =
                sampler.map_err(|error| Problems::error(format!("cannot start a thread to take samples: {error}")))?;
            let results = self.run(&Progress::default(), stop);
            is_over.store(true, Relaxed);
            let samples = sampler.join().unwrap_or_default();
            Ok(Profile::new(game, results?.games(), started.elapsed().as_secs_f64(), &samples))
        })
    }
}

impl Profile {
    fn new(game: &Game, games: u64, seconds: f64, by_site: &BTreeMap<u32, u64>) -> Self {
        let (mut lines, mut rules, mut elsewhere) = (BTreeMap::new(), BTreeMap::new(), 0);
        for (&site, &samples) in by_site {
            let Some(&span) = game.program.origins.get(site as usize) else {
                elsewhere += samples;
                continue;
            };
            lines.entry((span.file, game.sources.line_and_column(span).0)).or_insert((span, 0)).1 += samples;
            *rules.entry(heading(game.model(), game.program.sites[site as usize].rule)).or_default() += samples;
        }
        let (lines, rules) = (most_first(lines.into_values()), most_first(rules));
        Self { games, seconds, samples: by_site.values().sum(), elsewhere, lines, rules }
    }
}

fn most_first<T>(counts: impl IntoIterator<Item = (T, u64)>) -> Vec<(T, u64)> {
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, samples)| std::cmp::Reverse(*samples));
    counts
}
