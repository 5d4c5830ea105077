//! Gets the brains for a game: from the cache, or else by learning.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::brain::Brain;
use super::cache::Entry;
use super::training::{self, Course, Progress};
use crate::diagnostic::Diagnostic;
use crate::game::Game;
use crate::model::fingerprint::mix;

/// Fewer decisions than this are learnt again sooner than they are read from a disk.
const WORTH_KEEPING: u64 = 100_000;

/// How much `expert` learns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schooling {
    /// Without a number, it plays as many as a fixed amount of work allows.
    pub games: Option<u64>,
    /// The games are shared among this many, which learn apart and take it in turn to play.
    pub learners: u8,
}

/// A brain for each learner. They stay in memory while this does.
pub struct Studied {
    schooling: Schooling,
    pub(super) brains: Vec<Arc<Brain>>,
    /// Whether all came from the cache.
    pub was_known: bool,
}

impl Schooling {
    pub const USUAL: Self = Self { games: None, learners: 1 };

    fn courses(self) -> impl Iterator<Item = Course> {
        (0..self.learners).map(move |learner| Course { games: self.games, learners: self.learners, learner })
    }

    /// Which of so many learners plays game `number` of a run. It owes nothing to how the seats go round.
    pub fn learner_of(number: u64, learners: usize) -> usize {
        let (learners, earlier) = (learners.max(1) as u64, number.saturating_sub(1));
        ((earlier % learners + mix(0, earlier / learners) % learners) % learners) as usize
    }

    /// Learns on the current thread pool. Gives nothing if `stop` cuts it short.
    pub fn study(self, game: &Game, progress: &Progress, stop: &AtomicBool) -> Option<Studied> {
        let mut was_known = true;
        let brain = |course: Course| {
            let entry = Entry::new(game, course);
            if let Some(brain) = entry.find() {
                progress.done.fetch_add(Progress::WHOLE / u64::from(self.learners), Relaxed);
                return Some(brain);
            }
            was_known = false;
            let brain = training::learn(game, course, progress, stop)?;
            (self.games.is_none() || brain.decisions >= WORTH_KEEPING).then(|| entry.write(&brain));
            Some(entry.share(brain))
        };
        let brains = self.courses().map(brain).collect::<Option<_>>()?;
        Some(Studied { schooling: self, brains, was_known })
    }
}

impl Studied {
    pub fn games(&self) -> u64 {
        self.brains.iter().map(|brain| brain.games).sum()
    }

    pub fn decisions(&self) -> u64 {
        self.brains.iter().map(|brain| brain.decisions).sum()
    }

    /// Makes sure that it is in the cache, and gives its files.
    pub fn keep(&self, game: &Game) -> Result<Vec<PathBuf>, Diagnostic> {
        self.schooling
            .courses()
            .zip(&self.brains)
            .map(|(course, brain)| Entry::new(game, course).write(brain))
            .collect()
    }
}
