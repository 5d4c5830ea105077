//! Does the bots' learning before play begins, where its progress can be shown. A bot that misses this learns at its first move.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::cfr;
use super::expert::{Progress, Studied};
use super::spec::Spec;
use crate::diagnostic::Diagnostic;
use crate::game::Game;

/// What the bots have learnt stays in memory while this does.
pub struct Prepared {
    /// For each bot that was named, if it is an `expert`.
    pub studied: Vec<Option<Studied>>,
}

impl Prepared {
    /// Learns on the current thread pool. Gives nothing if `stop` cuts it short.
    pub fn new(bots: &[(&Game, &Spec)], progress: &Progress, stop: &AtomicBool) -> Result<Option<Self>, Diagnostic> {
        let schooling = |at: usize| match bots[at].1.last_resort() {
            Spec::Expert(_, schooling) => Some((bots[at].0.meaning(), *schooling)),
            _ => None,
        };
        let is_first =
            |at: usize| schooling(at).is_some() && (0..at).all(|earlier| schooling(earlier) != schooling(at));
        for (game, _) in bots.iter().filter(|(_, spec)| *spec.last_resort() == Spec::Cfr) {
            let Some(_) = cfr::solve(game, stop)? else { return Ok(None) };
        }
        progress.expected.store(Progress::WHOLE * (0..bots.len()).filter(|&at| is_first(at)).count() as u64, Relaxed);
        let unshown = Progress::default();
        let study = |at: usize| match schooling(at) {
            Some((_, schooling)) => {
                schooling.study(bots[at].0, if is_first(at) { progress } else { &unshown }, stop).map(Some)
            }
            None => Some(None),
        };
        Ok((0..bots.len()).map(study).collect::<Option<_>>().map(|studied| Self { studied }))
    }
}
