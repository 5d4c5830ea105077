//! The constants, tables and lists that instructions refer to by number.

use std::collections::HashMap;
use std::sync::Arc;

use crate::bytecode::address::Label;
use crate::bytecode::program::{Advice, Note, Offer, Record, Rehearsal, Site};
use crate::model::Kind;
use crate::model::Value;
use crate::source::Span;

#[derive(Default)]
pub struct Pools {
    pub constants: WordPool,
    pub tables: WordPool,
    /// Offsets by a table's address and width. Each table is kept, so that no other comes to have its address.
    pub shared_tables: HashMap<(*const Value, u8), SharedTable>,
    pub offers: Vec<Offer>,
    pub records: Vec<Record>,
    pub notes: Vec<(Note, Span)>,
    pub picked: Vec<Kind>,
    pub throws: Vec<(Label, usize)>,
    pub secret_rolls: Vec<Label>,
    pub advice: Vec<Vec<Advice>>,
    pub estimates: Vec<Option<Advice>>,
    pub rehearsals: Vec<Rehearsal>,
    /// The same site may be here more than once.
    pub sites: Vec<Site>,
    pub origins: Vec<Span>,
}

/// Interns runs of words.
#[derive(Default)]
pub struct WordPool {
    pub words: Vec<u64>,
    offsets: HashMap<Vec<u64>, usize>,
}

impl WordPool {
    /// Gives the offset of the run.
    pub fn intern(&mut self, run: Vec<u64>) -> usize {
        *self.offsets.entry(run).or_insert_with_key(|run| {
            self.words.extend(run);
            self.words.len() - run.len()
        })
    }
}

type SharedTable = (Arc<[Value]>, u32);
