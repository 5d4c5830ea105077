//! The moves that are being tried, each with what is needed to take it back. None outlasts a formula.

use std::collections::HashMap;

use super::memory::Words;
use super::waiting::WaitingList;
use crate::bytecode::address::Label;
use crate::bytecode::layout::TEMPORARIES;
use crate::bytecode::layout::{Layout, NODES};

/// Addresses, each with the word that it held before it was changed.
pub type Journal = Vec<(usize, u64)>;

#[derive(Default)]
pub struct Trials {
    open: Vec<Trial>,
    /// The piles are most of a state, and a move changes little of them.
    journal: Journal,
    /// For each trial in turn: the rest of the state, the temporaries and the waiting list.
    saved: Vec<u64>,
    /// What searches have found, and the number of moves that had been made. They hold for one decision.
    results: HashMap<u64, u64>,
    results_at: Option<u64>,
}

struct Trial {
    /// Where its parts begin in `saved`: the state before the piles and after them, and the other two.
    starts: [usize; 4],
    changes_before: usize,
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

    /// There is one only during a trial.
    #[inline(always)]
    pub fn journal(&mut self) -> Option<&mut Journal> {
        (!self.open.is_empty()).then_some(&mut self.journal)
    }

    /// `live` is the number of temporaries in use.
    #[inline(always)]
    pub fn begin(&mut self, words: &Words, layout: &Layout, live: usize, waiting: &WaitingList, ended: Label) {
        let mut save = |part: &[u64]| {
            self.saved.extend_from_slice(part);
            self.saved.len() - part.len()
        };
        let (before, after) = (&words[..NODES.index()], &words[layout.journaled.end..layout.size]);
        let starts = [save(before), save(after), save(&words[TEMPORARIES..][..live]), save(&waiting.0)];
        self.open.push(Trial { starts, changes_before: self.journal.len(), ended });
    }

    #[inline(always)]
    pub fn restore_temporaries(&self, words: &mut Words) {
        let Some(&Trial { starts: [.., start, end], .. }) = self.open.last() else { return };
        words[TEMPORARIES..][..end - start].copy_from_slice(&self.saved[start..end]);
    }

    #[inline(always)]
    pub fn undo(&mut self, words: &mut Words, layout: &Layout, waiting: &mut WaitingList) {
        let Some(Trial { starts: [before, after, end, list], changes_before, .. }) = self.open.pop() else { return };
        self.journal.drain(changes_before..).rev().for_each(|(address, old)| words[address] = old);
        words[..NODES.index()].copy_from_slice(&self.saved[before..][..NODES.index()]);
        words[layout.journaled.end..layout.size].copy_from_slice(&self.saved[after..end]);
        waiting.0.clear();
        waiting.0.extend_from_slice(&self.saved[list..]);
        self.saved.truncate(before);
    }

    /// After a rule error, so that no trial's position is ever seen.
    #[cold]
    pub fn undo_all(&mut self, words: &mut Words, layout: &Layout, waiting: &mut WaitingList) {
        while !self.open.is_empty() {
            self.undo(words, layout, waiting);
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
