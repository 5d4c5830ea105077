//! Machine code for the instructions that only work out numbers, or look things up.

use super::writer::RAX;
use super::writer::field;
use super::writer::{Writer, at, emit, with_word};
use crate::bytecode::address::Reg;
use crate::bytecode::layout::{self, MOVES_MADE, NODE_WORDS, PLACE};
use crate::bytecode::op::Op;
use crate::limits::SET_SIZE;
use crate::model::{Area, CardId, NONE, Prim};

impl Writer<'_> {
    /// Writes the instruction, if it is one of these.
    pub fn step(&mut self, op: &Op) -> bool {
        match *op {
            Op::Mark { site } if let Some(probe) = &self.program.probe => {
                emit!(self; mov rax, QWORD probe.as_ptr() as i64; mov DWORD [rax], site as i32)
            }
            Op::Tally { first, index } => {
                let onward = self.onward();
                with_word!(self, index; mov rax,);
                emit!(self
                  ; cmp QWORD [context + field!(journal)], 0; jne =>onward
                  ; and eax, if first == 0 { SET_SIZE as i32 - 1 } else { 0 }
                  ; mov rcx, [context + field!(counters)]; inc QWORD [rcx + rax * 8 + 8 * first as i32]
                );
            }
            Op::Note { note } if self.program.notes[note as usize].0.is_counted() => {
                let exit = self.exit();
                emit!(self; cmp QWORD [words + at(MOVES_MADE)], 0; je =>exit);
            }
            Op::Store { base, index, from } => self.store_entry(base, index, from, 1),
            Op::StoreSet { base, index, from, width } => self.store_entry(base, index, from, width.into()),
            Op::Load { to, base, index, stride } => self.load_entry(to, base, index, stride.into(), 1),
            Op::LoadSet { to, base, index, width } => self.load_entry(to, base, index, width.into(), width.into()),
            Op::Table { to, index, table } => self.look_up(to, table, index, 1),
            Op::TableSet { to, index, table, width } => self.look_up(to, table, index, width.into()),
            Op::Grid { to, row, column, columns, table } => {
                with_word!(self, row; mov rax,);
                emit!(self; imul rax, rax, i32::from(columns));
                with_word!(self, column; add rax,);
                self.read_table(to, table, RAX, self.program.layout.cell_words());
            }
            mut other => {
                let out = self.free_register();
                match other.result_mut() {
                    Some(&mut to) if self.place_into(out, op) || self.number_into(out, op) => self.store(to, out),
                    _ => return false,
                }
            }
        }
        true
    }

    fn store_entry(&mut self, base: Reg, index: Reg, from: Reg, width: usize) {
        self.address(base, index, width);
        for word in 0..width {
            with_word!(self, from + word; mov rcx,);
            emit!(self; mov [words + rax * 8 + 8 * word as i32], rcx);
        }
        self.forget_registers();
    }

    fn load_entry(&mut self, to: Reg, base: Reg, index: Reg, stride: usize, width: usize) {
        self.address(base, index, stride);
        for word in 0..width {
            let out = self.free_register();
            emit!(self; mov Rq(out), [words + rax * 8 + 8 * word as i32]);
            self.store(to + word, out);
        }
    }

    fn look_up(&mut self, to: Reg, table: u32, index: Reg, width: usize) {
        let index = self.in_register(index);
        self.read_table(to, table, index, width);
    }

    fn read_table(&mut self, to: Reg, table: u32, mut index: u8, width: usize) {
        self.find_table(table, index, width);
        if width > 1 {
            emit!(self; imul eax, Rd(index), width as i32);
            index = RAX;
        }
        for word in 0..width {
            let out = self.free_register();
            emit!(self; mov Rq(out), [rcx + Rq(index) * 8 + 8 * word as i32]);
            self.store(to + word, out);
        }
    }

    /// Look-ups in the piles.
    fn place_into(&mut self, out: u8, op: &Op) -> bool {
        let layout = &self.program.layout;
        match *op {
            Op::End { base, place, target, .. } => {
                self.load(out, base, place, NODE_WORDS);
                let target = self.start(target);
                emit!(self; cmp Rq(out), layout.cards as i32; jae =>target);
            }
            Op::PlaceOf { card, area, .. } => {
                self.load(out, layout::field(CardId::new(0), PLACE), card, NODE_WORDS);
                emit!(self; mov rax, QWORD NONE);
                match area {
                    Area::Cell => emit!(self; cmp Rq(out), layout.cells as i32; cmovae Rq(out), rax),
                    Area::Zone => emit!(self; sub Rq(out), layout.cells as i32; cmovb Rq(out), rax),
                }
            }
            _ => return false,
        }
        true
    }

    fn number_into(&mut self, out: u8, op: &Op) -> bool {
        let (prim, a, b) = match *op {
            Op::Add { a, b, .. } => (Prim::Add, a, b),
            Op::Arithmetic { prim, a, b, .. } => (prim, a, b),
            _ => return false,
        };
        let exit = self.exit();
        with_word!(self, a; mov rax,);
        match prim {
            Prim::Add => with_word!(self, b; add rax,),
            Prim::Subtract => with_word!(self, b; sub rax,),
            Prim::Multiply => with_word!(self, b; imul rax,),
            _ => {
                // Rounding matters only for negative numbers, and those are left to the interpreter.
                with_word!(self, b; mov rcx,);
                emit!(self; test rax, rax; js =>exit; test rcx, rcx; jle =>exit; xor edx, edx; div rcx);
                if prim == Prim::Modulo {
                    emit!(self; mov rax, rdx);
                }
            }
        }
        emit!(self; movsxd Rq(out), eax; cmp Rq(out), rax; jne =>exit);
        true
    }

    /// Puts the address of an entry in a row into `rax`.
    fn address(&mut self, base: Reg, index: Reg, stride: usize) {
        let index = self.in_register(index);
        match stride {
            1 => emit!(self; lea eax, [Rq(index) + base.index() as i32]),
            4 => emit!(self; lea eax, [Rq(index) * 4 + base.index() as i32]),
            _ => emit!(self; imul eax, Rd(index), stride as i32; add eax, base.index() as i32),
        }
        emit!(self; movzx eax, ax);
    }

    fn load(&mut self, out: u8, base: Reg, index: Reg, stride: usize) {
        if let Some(index) = self.constant(index).and_then(|index| usize::try_from(index).ok()) {
            let entry = base.entry(index, stride);
            return with_word!(self, entry; mov Rq(out),);
        }
        self.address(base, index, stride);
        emit!(self; mov Rq(out), [words + rax * 8]);
    }

    /// Puts a table's address in `rcx`, once it is sure that it has an entry of that many words for the register `index`.
    pub fn find_table(&mut self, table: u32, index: u8, words: usize) {
        let (exit, entries) = (self.exit(), &self.program.tables[table as usize..]);
        emit!(self; cmp Rq(index), (entries.len() / words) as i32; jae =>exit; mov rcx, QWORD entries.as_ptr() as i64);
    }
}
