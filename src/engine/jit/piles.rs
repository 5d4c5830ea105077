//! Machine code that moves or turns one card. It does what `Machine` does, without all that the game has no need of.
//!
//! The card is in `rsi`, and its node's place in bytes is in `rdi`.

use super::writer::{RAX, RCX, RDX, Writer, at, emit, with_word};
use crate::bytecode::address::Reg;
use crate::bytecode::layout::{self, ABOVE, BELOW, IS_SORTED, MOST_NODES, NODE_WORDS, OWNER, PLACE};
use crate::bytecode::op::{Facing, Op};
use crate::limits::SET_SIZE;
use crate::model::Area;

pub const CARD: u8 = 6;
/// The node that is under the card, where it was and then where it goes.
pub const UNDER: u8 = 8;
pub const OVER: u8 = 9;
/// The place that it leaves, and then the one that it goes to.
pub const HERE: u8 = 10;
/// A card's or a cell's bit in its word of a set. In a wide set, that word's number is in `rdx`.
pub const BIT: u8 = 11;

/// The place of a field in bytes, from that of a node.
pub fn field(field: usize) -> i32 {
    of(0, field)
}

pub fn of(node: usize, field: usize) -> i32 {
    at(layout::field(node, field))
}

/// Writes an instruction on the word that has [`BIT`] in a set: at a fixed address, or `rax` words further.
macro_rules! on_bit {
    ($writer:expr, $is_wide:expr, $op:ident, $set:expr) => {
        match $is_wide {
            true => emit!($writer; $op [words + rdx * 8 + at($set)], Rq(BIT)),
            false => emit!($writer; $op [words + at($set)], Rq(BIT)),
        }
    };
    ($writer:expr, $is_wide:expr, $op:ident, $set:expr, rax) => {{
        if $is_wide {
            emit!($writer; add eax, edx);
        }
        emit!($writer; $op [words + rax * 8 + at($set)], Rq(BIT))
    }};
}

pub(super) use on_bit;

impl Writer<'_> {
    /// Writes the instruction, if it is one of these and the side that the cards land on is known.
    pub fn pile_step(&mut self, op: &Op) -> bool {
        let (layout, onward) = (&self.program.layout, self.onward());
        let (place, area, facing) = match *op {
            Op::PutOnCell { cell, facing, .. } => (cell, Area::Cell, facing),
            Op::PutInZone { zone, facing, .. } => (zone, Area::Zone, facing),
            Op::Deal { place, area, facing, .. } | Op::PutAll { place, area, facing, under: false, .. } => {
                (place, area, facing)
            }
            Op::TurnCard { card, up } => {
                self.turn_card(card, up);
                return true;
            }
            _ => return false,
        };
        match *op {
            _ if area == Area::Zone && facing == Facing::Usual => return false,
            Op::Deal { count, left, from, target, .. }
                if let Some((from, to)) = self.zone_at(from).zip(self.zone_at(place))
                    && area == Area::Zone
                    && from != to =>
            {
                self.divert_in_trial(op);
                self.deal(count, [from, to], facing == Facing::Up);
                let target = self.start(target);
                emit!(self; mov [words + at(left)], Rq(HERE); test Rq(HERE), Rq(HERE); jz =>target);
            }
            Op::Deal { count, left, from, target, .. } if self.constant(count) == Some(1) => {
                self.divert_in_trial(op);
                let target = self.start(target);
                with_word!(self, from; mov rax,);
                self.node(RAX, RAX);
                emit!(self
                  ; mov rsi, [words + rax + field(BELOW) + 8 * (NODE_WORDS * (layout.cards + layout.cells)) as i32]
                  ; cmp rsi, layout.cards as i32; sbb eax, eax; inc eax; mov [words + at(left)], rax; jnz =>onward
                );
                self.put(place, area, if facing == Facing::Usual { Facing::Up } else { facing }, false);
                emit!(self; jmp =>target);
            }
            Op::PutOnCell { card, .. } | Op::PutInZone { card, .. } => {
                self.divert_in_trial(op);
                with_word!(self, card; mov rsi,);
                emit!(self; and esi, SET_SIZE as i32 - 1);
                self.put(place, area, facing, layout.cells > 0);
            }
            Op::PutAll { cards, .. }
                if let Some((from, to)) = self.zone_of(cards).zip(self.zone_at(place))
                    && area == Area::Zone
                    && from != to =>
            {
                self.divert_in_trial(op);
                self.stack(from, to, facing == Facing::Up);
            }
            // What is taken off a board is most often one card.
            Op::PutAll { cards, .. } if layout.cells > 0 => {
                let (several, set) = (self.label(), (cards, layout.card_words()));
                self.divert_in_trial(op);
                self.count(RAX, cards, cards, set.1);
                emit!(self; cmp eax, 1; jne =>several);
                self.find_first(set, onward);
                emit!(self; tzcnt rsi, rdx);
                if set.1 > 1 {
                    emit!(self; shl ecx, 6; add esi, ecx);
                }
                self.put(place, area, facing, true);
                emit!(self; jmp =>onward; =>several);
                self.call_engine(op);
            }
            _ => return false,
        }
        true
    }

    /// It spoils [`BIT`], which must be the card's.
    pub fn set_side(&mut self, up: bool, is_wide: bool) {
        if up {
            on_bit!(self, is_wide, or, layout::FACE_UP);
        } else {
            emit!(self; not Rq(BIT));
            on_bit!(self, is_wide, and, layout::FACE_UP);
        }
    }

    fn turn_card(&mut self, card: Reg, up: bool) {
        let (layout, done) = (&self.program.layout, self.label());
        with_word!(self, card; mov rsi,);
        self.forget_registers();
        self.find_bit(CARD, layout.card_words() > 1);
        self.set_side(up, layout.card_words() > 1);
        self.node(RCX, CARD);
        emit!(self; mov Rq(HERE), [words + rcx + field(PLACE)]; cmp Rq(HERE), layout.cells as i32; jae =>done);
        let is_wide = self.disturb();
        emit!(self; cmp QWORD [words + rcx + field(ABOVE)], layout.cards as i32; jb =>done);
        on_bit!(self, is_wide, or, layout::TOP_FACE_UP);
        if !up {
            on_bit!(self, is_wide, xor, layout::TOP_FACE_UP);
        }
        emit!(self; =>done);
    }

    /// A node's place in bytes.
    pub fn node(&mut self, out: u8, node: u8) {
        emit!(self; imul Rd(out), Rd(node), 8 * NODE_WORDS as i32; and Rd(out), (8 * NODE_WORDS * (MOST_NODES - 1)) as i32);
    }

    pub fn find_bit(&mut self, member: u8, is_wide: bool) {
        emit!(self; xor Rd(BIT), Rd(BIT); bts Rq(BIT), Rq(member));
        if is_wide {
            self.word_number(RDX, member);
        }
    }

    fn put(&mut self, place: Reg, area: Area, facing: Facing, may_leave_a_cell: bool) {
        let layout = &self.program.layout;
        let (is_wide, first) = (layout.card_words() > 1, layout.place(area, 0_usize).index() as i32);
        self.forget_registers();
        emit!(self
            ; imul edi, esi, 8 * NODE_WORDS as i32
            ; mov Rq(UNDER), [words + rdi + field(BELOW)]
            ; mov Rq(OVER), [words + rdi + field(ABOVE)]
            ; mov Rd(HERE), [words + rdi + field(PLACE)]
            ; and Rd(HERE), 2 * SET_SIZE as i32 - 1
        );
        self.node(RAX, UNDER);
        self.node(RCX, OVER);
        emit!(self; mov [words + rax + field(ABOVE)], Rq(OVER); mov [words + rcx + field(BELOW)], Rq(UNDER));
        let (from_a_zone, left) = (self.label(), self.label());
        if may_leave_a_cell {
            emit!(self; cmp Rd(HERE), layout.cells as i32; jae =>from_a_zone);
            self.leave_cell();
            self.find_bit(CARD, is_wide);
            if area == Area::Zone {
                on_bit!(self, is_wide, xor, layout::ON_BOARD);
            }
            emit!(self; jmp =>left);
        }
        emit!(self; =>from_a_zone);
        self.find_bit(CARD, is_wide);
        if area == Area::Cell {
            on_bit!(self, is_wide, or, layout::ON_BOARD);
        }
        if facing == Facing::Usual {
            on_bit!(self, is_wide, or, layout::FACE_UP);
        }
        emit!(self; =>left; imul eax, Rd(HERE), layout.card_words() as i32);
        on_bit!(self, is_wide, xor, layout.contents, rax);
        match self.constant(place).filter(|&known| (known as usize) < SET_SIZE) {
            Some(known) => emit!(self; mov Rd(HERE), first + known as i32),
            None => {
                emit!(self; mov Rd(HERE), [words + at(place)]; and Rd(HERE), SET_SIZE as i32 - 1; add Rd(HERE), first)
            }
        }
        emit!(self; imul eax, Rd(HERE), layout.card_words() as i32);
        on_bit!(self, is_wide, or, layout.contents, rax);
        if facing != Facing::Usual {
            self.set_side(facing == Facing::Up, is_wide);
        }
        self.land(area, facing);
    }

    /// Links the card in on top of the place.
    fn land(&mut self, area: Area, facing: Facing) {
        emit!(self
            ; lea Rd(OVER), [Rq(HERE) + self.program.layout.cards as i32]
            ; imul ecx, Rd(OVER), 8 * NODE_WORDS as i32
            ; mov Rq(UNDER), [words + rcx + field(BELOW)]
            ; mov [words + rcx + field(BELOW)], rsi
            ; mov [words + rdi + field(BELOW)], Rq(UNDER)
            ; mov [words + rdi + field(ABOVE)], Rq(OVER)
            ; mov [words + rdi + field(PLACE)], Rq(HERE)
        );
        self.node(RAX, UNDER);
        emit!(self; mov [words + rax + field(ABOVE)], rsi);
        if area == Area::Zone {
            return emit!(self; mov QWORD [words + rcx + field(IS_SORTED)], 0);
        }
        let is_wide = self.disturb();
        on_bit!(self, is_wide, or, layout::OCCUPIED);
        self.retop(UNDER, CARD, facing);
    }

    fn leave_cell(&mut self) {
        let (cards, done, occupied) = (self.program.layout.cards as i32, self.label(), self.label());
        let is_wide = self.disturb();
        emit!(self; cmp Rd(OVER), cards; jb =>done; cmp Rd(UNDER), cards; jb =>occupied);
        on_bit!(self, is_wide, xor, layout::OCCUPIED);
        emit!(self; =>occupied);
        self.retop(CARD, UNDER, Facing::Usual);
        emit!(self; =>done);
    }

    /// Finds the cell's bit, and gives whether sets of cells are wide.
    fn disturb(&mut self) -> bool {
        let is_wide = self.program.layout.cell_words() > 1;
        self.find_bit(HERE, is_wide);
        if let Some(hashes) = self.program.layout.hashes {
            on_bit!(self, is_wide, or, hashes.stale);
        }
        is_wide
    }

    /// Brings the sets about the cell's top card up to date. `facing` is that of the `new` one, if it is known.
    fn retop(&mut self, old: u8, new: u8, facing: Facing) {
        let (layout, is_down) = (&self.program.layout, self.label());
        let (width, is_wide) = (layout.cell_words() as i32, layout.cell_words() > 1);
        for node in [new, old] {
            if layout.keeps_owned_cells {
                self.node(RAX, node);
                emit!(self; mov rcx, [words + rax + field(OWNER)]; mov eax, layout.players as i32; cmp rcx, rax; cmovb eax, ecx);
                self.toggle(layout.owned_cells, width);
            }
            if let Some(row) = layout.cells_by_face.filter(|_| layout.keeps_cells_by_face) {
                emit!(self
                    ; mov eax, layout.face_slots.len() as i32 - 1; cmp Rd(node), eax; cmovb eax, Rd(node)
                    ; mov rcx, QWORD layout.face_slots.as_ptr() as i64; movzx eax, BYTE [rcx + rax]
                );
                self.toggle(row, width);
            }
        }
        if layout.keeps_top_face_up {
            on_bit!(self, is_wide, or, layout::TOP_FACE_UP);
            let done = self.label();
            if facing == Facing::Usual {
                emit!(self; cmp Rd(new), layout.cards as i32; jae =>is_down);
                self.word_number(RAX, new);
                emit!(self; mov rax, [words + rax * 8 + at(layout::FACE_UP)]; bt rax, Rq(new); jc =>done);
            }
            if facing != Facing::Up {
                emit!(self; =>is_down);
                on_bit!(self, is_wide, xor, layout::TOP_FACE_UP);
                emit!(self; =>done);
            }
        }
    }

    /// Switches the cell's bit in set number `rax` of a row.
    fn toggle(&mut self, row: Reg, width: i32) {
        if width > 1 {
            emit!(self; imul eax, eax, width);
        }
        on_bit!(self, width > 1, xor, row, rax);
    }
}
