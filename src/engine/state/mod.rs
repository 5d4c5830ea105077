//! What a game is made of: its words, its waiting list, and where it stands.

mod chance;
mod failure;
mod firings;
mod memory;
mod past;
mod status;
mod trials;
mod waiting;

pub use chance::{Chance, ChanceOutcome};
pub use failure::{Cause, Failure};
pub use firings::Firings;
pub use memory::{Memory, Words};
pub use past::Past;
pub use status::{Limits, Outcome, Status, Tally};
pub use trials::{Journal, Trials};
pub use waiting::WaitingList;

use crate::bytecode::layout::{self, built_in};
use crate::model::world::TURN_NUMBER;

/// A paused game in one flat buffer: the position and frames, and then the waiting records. It has no pointers,
/// narration or generator in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub(super) words: Vec<u64>,
    /// The positions that turns began from, if some rule asks about repetition.
    pub(super) past: Vec<u64>,
    pub(super) over: Option<Outcome>,
}

impl State {
    /// The limits that cut a game off this many moves or turns from here.
    pub(super) fn limits_after(&self, length: u64) -> Limits {
        let [turns, moves] = [built_in(TURN_NUMBER).index(), layout::MOVES_MADE.index()];
        Limits { turns: self.words[turns] + length, moves: self.words[moves] + length }
    }
}
