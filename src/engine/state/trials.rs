//! The moves that are being tried, each with what is needed to take it back. None outlasts a formula.

use std::collections::HashMap;

use super::memory::Words;
use super::waiting::WaitingList;
use crate::bytecode::address::Label;
use crate::bytecode::layout::TEMPORARIES;

#[derive(Default)]
pub struct Trials {
    open: Vec<Trial>,
    /// For each trial in turn: the state, the temporaries and the waiting list.
    saved: Vec<u64>,
    /// What searches have found, and the number of moves that had been made. They hold for one decision.
    results: HashMap<u64, u64>,
    results_at: Option<u64>,
}

struct Trial {
    /// Where its three parts begin in `saved`.
    starts: [usize; 3],
    ended: Label,
}

impl Trials {
    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Where to go on if the game ends in the latest trial.
    pub fn ended(&self) -> Option<Label> {
        self.open.last().map(|trial| trial.ended)
    }

    /// `size` is that of the state, and `live` the number of temporaries in use.
    pub fn begin(&mut self, words: &Words, size: usize, live: usize, waiting: &WaitingList, ended: Label) {
        let starts = [&words[..size], &words[TEMPORARIES..][..live], &waiting.0].map(|part| {
            self.saved.extend_from_slice(part);
            self.saved.len() - part.len()
        });
        self.open.push(Trial { starts, ended });
    }

    pub fn restore_temporaries(&self, words: &mut Words) {
        let Some(&Trial { starts: [_, start, end], .. }) = self.open.last() else { return };
        words[TEMPORARIES..][..end - start].copy_from_slice(&self.saved[start..end]);
    }

    pub fn undo(&mut self, words: &mut Words, waiting: &mut WaitingList) {
        let Some(Trial { starts: [start, end, list], .. }) = self.open.pop() else { return };
        words[..end - start].copy_from_slice(&self.saved[start..end]);
        waiting.0.clear();
        waiting.0.extend_from_slice(&self.saved[list..]);
        self.saved.truncate(start);
    }

    /// After a rule error, so that no trial's position is ever seen.
    #[cold]
    pub fn undo_all(&mut self, words: &mut Words, waiting: &mut WaitingList) {
        while !self.open.is_empty() {
            self.undo(words, waiting);
        }
    }

    #[inline(always)]
    pub fn forget_results(&mut self) {
        self.results_at = None;
    }

    pub fn results(&mut self, moves_made: u64) -> &mut HashMap<u64, u64> {
        if self.results_at.replace(moves_made) != Some(moves_made) {
            self.results.clear();
        }
        &mut self.results
    }
}
