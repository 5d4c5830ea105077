//! Counts what happens in games, from the notes of the watched code. It is much cheaper than tracking knowledge.

use super::memory::Memory;
use super::table::Table;
use crate::lower::layout::MOVES_MADE;
use crate::lower::program::{Note, Program};

pub struct Census {
    /// How often each effect has run.
    pub fired: Vec<u64>,
    /// How often cards have been put on each cell, once play has begun.
    pub arrivals: Vec<u64>,
    /// One of the cards about to be moved.
    taken: Option<usize>,
}

impl Census {
    pub(super) fn note(&mut self, program: &Program, memory: &Memory, number: u32) {
        let layout = &program.layout;
        match &program.notes[number as usize].0 {
            Note::Taking { cards, .. } => self.taken = memory.read(layout, *cards).members().first(),
            Note::Dealing { count, from } => {
                let top = memory.top(layout, layout.cells + memory[*from] as usize);
                self.taken = top.filter(|_| memory[*count] as i64 > 0);
            }
            Note::Moved if memory[MOVES_MADE] > 0 => {
                let cell = self.taken.take().and_then(|card| self.arrivals.get_mut(memory.place_of(card)));
                cell.into_iter().for_each(|arrivals| *arrivals += 1);
            }
            Note::Effect { effect, .. } => self.fired[*effect] += 1,
            _ => {}
        }
    }
}

impl Table {
    /// Counts from nothing in the games that begin from now on.
    pub fn start_census(&mut self) {
        let (effects, cells) = (self.program.model.effects.len(), self.program.layout.cells);
        self.census = Some(Box::new(Census { fired: vec![0; effects], arrivals: vec![0; cells], taken: None }));
    }

    /// Stops counting, and gives the counts.
    pub fn end_census(&mut self) -> Option<Box<Census>> {
        self.census.take()
    }
}
