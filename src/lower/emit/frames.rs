//! Gives out registers: frame words until their statement ends, and temporaries as a stack.

use std::ops::Range;

use super::room::Room;
use crate::bytecode::address::Reg;
use crate::bytecode::layout::{CONSTANTS, TEMPORARIES};
use crate::bytecode::program::{Record, Slot};
use crate::model::Type;

/// How long a register must keep its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lifetime {
    /// Within one formula.
    Temporary,
    /// Across pauses and calls. It is part of the state.
    Frame,
}

pub struct FrameAllocator {
    /// The words of state so far, and so the address of the next frame word.
    pub size: usize,
    /// Setting it back frees the temporaries taken since.
    pub next_temporary: usize,
    /// The temporaries from here up keep results from one round of a loop to the next.
    pub first_hoisted: usize,
    most_temporaries: usize,
    pub card_slots: Vec<Slot>,
    /// The frame words of the routine at hand that are in use, oldest first, and those that are free again.
    taken: Vec<Slot>,
    pub free: Vec<Slot>,
}

/// Hoisting stops at this many words, or if the temporaries run short.
const MOST_HOISTED: usize = 256;

impl FrameAllocator {
    pub fn new(size: usize) -> Self {
        let (card_slots, taken, free) = Default::default();
        Self {
            size,
            next_temporary: TEMPORARIES,
            first_hoisted: CONSTANTS,
            most_temporaries: 0,
            card_slots,
            taken,
            free,
        }
    }

    /// Gives the register, its room, and how much of that is now in use. Past its end, addresses stay there.
    pub fn allocate(&mut self, ty: Type, words: usize, lifetime: Lifetime) -> (Reg, Room, usize) {
        if lifetime == Lifetime::Temporary {
            let reg = Reg::new(self.next_temporary.min(CONSTANTS));
            self.next_temporary += words;
            self.most_temporaries = self.most_temporaries.max(self.next_temporary - TEMPORARIES);
            return (reg, Room::Temporaries, self.next_temporary - TEMPORARIES + CONSTANTS - self.first_hoisted);
        }
        // Only a word of the same type will do, since the words that hold cards are exchanged when a game is imagined.
        let reused = self.free.iter().rposition(|slot| slot.ty == ty).map(|at| self.free.swap_remove(at).reg);
        let reg = reused.unwrap_or_else(|| self.extend(ty, words));
        self.taken.push(Slot { reg, ty });
        (reg, Room::Position, self.size)
    }

    /// Adds words to the state.
    pub fn extend(&mut self, ty: Type, words: usize) -> Reg {
        let reg = Reg::new(self.size.min(TEMPORARIES));
        self.size += words;
        self.note_cards(reg, ty);
        reg
    }

    /// For [`Self::release`].
    pub fn mark(&self) -> usize {
        self.taken.len()
    }

    /// Frees the frame words that have been taken since.
    pub fn release(&mut self, mark: usize) {
        self.free.extend(self.taken.drain(mark..));
    }

    pub fn can_hoist(&self) -> bool {
        CONSTANTS - self.first_hoisted < MOST_HOISTED && self.most_temporaries < (CONSTANTS - TEMPORARIES) / 2
    }

    /// Gives the register, and how many words of temporaries that makes at most.
    pub fn hoist(&mut self, words: usize) -> (Reg, usize) {
        self.first_hoisted -= words;
        (Reg::new(self.first_hoisted), self.most_temporaries + CONSTANTS - self.first_hoisted)
    }

    pub fn free_hoisted(&mut self) {
        self.first_hoisted = CONSTANTS;
    }

    /// Remembers where the state holds cards, for determinization.
    pub fn note_cards(&mut self, reg: Reg, ty: Type) {
        if matches!(ty, Type::CARD | Type::CARDS) {
            self.card_slots.push(Slot { reg, ty });
        }
    }

    /// A kind of record with the same layout as these words of the state.
    pub fn record_of(&self, words: Range<usize>) -> Record {
        let inside = self.card_slots.iter().filter(|slot| words.contains(&slot.reg.index()));
        let card_slots =
            inside.map(|slot| Slot { reg: Reg::new(slot.reg.index() - words.start), ty: slot.ty }).collect();
        Record { words: words.len(), card_slots }
    }
}
