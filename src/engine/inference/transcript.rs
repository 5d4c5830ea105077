//! All that went into a traced game, so that it can be gone through again when a player has to think.

use std::sync::Arc;

use super::player::Inference;
use crate::bytecode::address::Label;
use crate::engine::rng::Rng;
use crate::engine::state::{ChanceOutcome, State};

/// Games with the same past share it, so a copy costs the same however long that is.
#[derive(Clone)]
pub struct Transcript {
    pub origin: Arc<Origin>,
    last: Option<Arc<Entry>>,
}

pub struct Origin {
    pub state: State,
    /// Without one, the state is at a pause.
    pub start: Option<Label>,
    /// What each player knows, as saved words.
    pub knowledge: Vec<u64>,
    pub imagined: Option<Imagined>,
}

/// What an imagined game has from the player who imagined it.
pub struct Imagined {
    pub inference: Arc<Inference>,
    /// Whether they have heard of the game's first pause already.
    pub knows_the_pause: bool,
}

pub enum Input {
    Move(usize),
    Settle(ChanceOutcome),
    GoOn,
}

pub struct Entry {
    pub input: Input,
    /// As it stood before.
    pub rng: Option<Rng>,
    earlier: Option<Arc<Entry>>,
}

impl Transcript {
    pub fn new(origin: Origin) -> Self {
        Self { origin: Arc::new(origin), last: None }
    }

    pub fn push(&mut self, input: Input, rng: Option<Rng>) {
        self.last = Some(Arc::new(Entry { input, rng, earlier: self.last.take() }));
    }

    /// The entries that it has beyond `earlier`, oldest first, if it begins with that.
    pub fn since(&self, earlier: &Transcript) -> Option<Vec<&Entry>> {
        let (mut entries, mut at) = (Vec::new(), self.last.as_ref());
        while at.map(Arc::as_ptr) != earlier.last.as_ref().map(Arc::as_ptr) {
            entries.push(&**at?);
            at = at?.earlier.as_ref();
        }
        entries.reverse();
        Arc::ptr_eq(&self.origin, &earlier.origin).then_some(entries)
    }

    pub fn beginning(&self) -> Self {
        Self { origin: self.origin.clone(), last: None }
    }
}

/// A long game would overflow the stack if each entry dropped the one before it.
impl Drop for Entry {
    fn drop(&mut self) {
        let mut next = self.earlier.take();
        while let Some(mut entry) = next.and_then(Arc::into_inner) {
            next = entry.earlier.take();
        }
    }
}
