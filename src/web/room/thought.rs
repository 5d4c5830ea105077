//! A bot's decision, made on a thread of its own so that the table can go on answering.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{Builder, JoinHandle};

use crate::bots::Seated;
use crate::diagnostic::Diagnostic;
use crate::engine::GameInstance;
use crate::model::PlayerId;

/// The bot, and the number of its move.
type Thinker = JoinHandle<Result<(Seated, Option<usize>), Diagnostic>>;

pub struct Thought {
    pub player: PlayerId,
    thinker: Thinker,
    _stop: StopOnDrop,
}

struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Thought {
    /// Dropping it stops the search.
    pub fn start(player: PlayerId, mut bot: Seated, instance: GameInstance) -> Result<Self, Diagnostic> {
        let stop = Arc::<AtomicBool>::default();
        let own = stop.clone();
        let think =
            move || bot.decide(&instance, &own).map(|decision| decision.map(|one| one.index)).map(|index| (bot, index));
        let thinker = Builder::new()
            .spawn(think)
            .map_err(|error| Diagnostic::unplaced(format!("a bot cannot think: {error}")))?;
        Ok(Self { player, thinker, _stop: StopOnDrop(stop) })
    }

    pub fn is_finished(&self) -> bool {
        self.thinker.is_finished()
    }

    pub fn finish(self) -> Result<(Seated, Option<usize>), Diagnostic> {
        self.thinker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
