//! Counts what happens in games, from the counters and the early notes of the counted code. It is much cheaper than tracking knowledge.

use typed_index_collections::TiVec;

use crate::bytecode::layout::MOVES_MADE;
use crate::bytecode::program::EFFECT_COUNTERS;
use crate::bytecode::program::{Note, Program};
use crate::engine::state::Memory;
use crate::model::{CardId, PlayerId};

/// For each card, the player in whose zone it lies.
pub type Holders = TiVec<CardId, Option<PlayerId>>;

#[derive(Default)]
pub struct Coverage {
    /// How often each effect has run.
    pub fired: Vec<u64>,
    /// How often cards have been put on each cell, once play has begun.
    pub arrivals: Vec<u64>,
    /// As the first turn began in which anyone held a card, if that was before the first move.
    pub holders_at_first_turn: Option<Holders>,
    /// Just before a card was first taken from a player's zone, if that was before the first move.
    pub holders_at_first_take: Option<Holders>,
    has_begun: bool,
}

fn holder(program: &Program, memory: &Memory, card: CardId) -> Option<PlayerId> {
    program.model.world.zone_at(memory.place_of(card))?.owner
}

pub fn holders(program: &Program, memory: &Memory) -> Holders {
    program.model.world.cards.keys().map(|card| holder(program, memory, card)).collect()
}

impl Coverage {
    /// The counters have counted the set-up's cards too, until this is first called.
    pub(in crate::engine) fn begin_play(&mut self, counters: &mut [u64]) {
        if !std::mem::replace(&mut self.has_begun, true) {
            counters[..EFFECT_COUNTERS].fill(0);
        }
    }

    pub(in crate::engine) fn finish(&mut self, program: &Program, counters: &mut [u64]) {
        self.begin_play(counters);
        (self.arrivals, self.fired) = (counters[..program.layout.cells].to_vec(), counters[EFFECT_COUNTERS..].to_vec());
    }

    pub(in crate::engine) fn note(&mut self, program: &Program, memory: &Memory, counters: &mut [u64], number: u32) {
        let layout = &program.layout;
        match &program.notes[number as usize].0 {
            _ if memory[MOVES_MADE] > 0 => {}
            Note::Taking { cards, .. } => {
                self.take(program, memory, memory.read(layout, *cards).members().cards().next())
            }
            Note::Dealing { count, from } => {
                let top = memory.top(layout, program.model.world.zone_place(memory.id(*from)));
                self.take(program, memory, top.filter(|_| memory[*count] as i64 > 0));
            }
            Note::Turn => {
                self.begin_play(counters);
                if self.holders_at_first_turn.is_none() {
                    self.holders_at_first_turn =
                        Some(holders(program, memory)).filter(|all| all.iter().any(Option::is_some));
                }
            }
            _ => {}
        }
    }

    fn take(&mut self, program: &Program, memory: &Memory, card: Option<CardId>) {
        if self.holders_at_first_take.is_none() && card.is_some_and(|card| holder(program, memory, card).is_some()) {
            self.holders_at_first_take = Some(holders(program, memory));
        }
    }
}
