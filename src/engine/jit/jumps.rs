//! Machine code for tests, loops and calls.

use super::calls;
use super::sets::{Bitwise, Set};
use super::writer::{RAX, RCX};
use super::writer::{Writer, at, emit, with_word};
use crate::bytecode::address::{Label, Reg};
use crate::bytecode::geometry::{AXES, doubling};
use crate::bytecode::op::Op;
use crate::limits::STEPS_PER_MOVE;
use dynasmrt::DynamicLabel;

impl Writer<'_> {
    /// These two write the instruction, if it is one of theirs.
    pub fn test(&mut self, op: &Op) -> bool {
        let (Some(&mut when), Some(target)) = ({ *op }.when_mut(), op.target()) else { return false };
        let target = self.start(target);
        macro_rules! jump {
            ($if_so:ident, $if_not:ident) => {
                if when { emit!(self; $if_so =>target) } else { emit!(self; $if_not =>target) }
            };
        }
        match *op {
            Op::IfEqual { a, b, .. } | Op::IfSameSet { a, b, width: 1, .. } => {
                self.compare(a, b);
                jump!(je, jne);
            }
            Op::IfLess { a, b, .. } => {
                self.compare(a, b);
                jump!(jl, jge);
            }
            Op::IfSameSet { a, b, width, .. } => {
                self.test_empty(Bitwise::Xor, a, b, width.into());
                jump!(je, jne);
            }
            Op::IfEmpty { set: a @ b, width, .. } | Op::IfDisjoint { a, b, width, .. } => {
                self.test_empty(Bitwise::And, a, b, width.into());
                jump!(je, jne);
            }
            Op::IfFewer { a, b, than, width, .. } => {
                self.count(RAX, a, b, width.into());
                with_word!(self, than; cmp rax,);
                jump!(jl, jge);
            }
            Op::IfContains { set, member, width, .. } => {
                let (absent, member) = (if when { self.onward() } else { target }, self.in_register(member));
                emit!(self; cmp Rq(member), 64 * i32::from(width); jae =>absent);
                if width == 1 {
                    with_word!(self, set; mov rcx,);
                } else {
                    emit!(self; mov ecx, Rd(member); shr ecx, 6; mov rcx, [words + rcx * 8 + at(set)]);
                }
                emit!(self; bt rcx, Rq(member));
                jump!(jc, jnc);
            }
            Op::IfNoLine { cell, cells, length: length @ ..=32, table, .. } => {
                self.lines_through(cell, cells, length, table);
                jump!(je, jne);
            }
            _ => return false,
        }
        true
    }

    pub fn control(&mut self, op: &Op) -> bool {
        let onward = self.onward();
        match *op {
            Op::First { to, rest, set, target, width } => {
                let (target, width) = (self.start(target), width.into());
                let from = if width == 1 { set } else { rest };
                self.copy_set(from, (set, width));
                self.find_first((from, width), target);
                self.take_first(to, (rest, width));
                return true;
            }
            Op::Jump { .. } => {}
            Op::Call { link, back, .. } => emit!(self; mov QWORD [words + at(link)], back.index() as i32),
            Op::Return { link } => {
                let exit = self.exit();
                emit!(self; mov rax, [words + at(link)]; cmp rax, self.bytecode.labels.len() as i32; jae =>exit);
                self.jump_to_label(Label::new(0));
            }
            Op::Switch { value, first, count } => {
                with_word!(self, value; mov rax,);
                self.switch(first, count);
            }
            Op::SwitchNext { set, first, count, width } => {
                self.find_first((set, width.into()), onward);
                self.pop_first(RAX, (set, width.into()));
                self.switch(first, count);
            }
            Op::Next { to, rest, width, .. } => {
                self.find_first((rest, width.into()), onward);
                self.spend_down_to(-STEPS_PER_MOVE);
                self.take_first(to, (rest, width.into()));
            }
            Op::NextCard { to, rest, target } => self.next_card(to, rest, self.start(target)),
            Op::NextNumber { counter, last, .. } => {
                self.compare(counter, last);
                emit!(self; jge =>onward);
                self.spend_down_to(-STEPS_PER_MOVE);
                emit!(self; inc QWORD [words + at(counter)]);
            }
            Op::Spend | Op::Again { .. } => self.spend_down_to(0),
            _ => return false,
        }
        if let Some(target) = op.target().map(|target| self.start(target)) {
            emit!(self; jmp =>target);
        }
        self.forget_registers();
        true
    }

    fn compare(&mut self, a: Reg, b: Reg) {
        let a = self.in_register(a);
        with_word!(self, b; cmp Rq(a),);
    }

    /// Sets the zero flag if no axis has a line of that length.
    fn lines_through(&mut self, cell: Reg, cells: Reg, length: u8, table: u32) {
        let (found, run, cell) = (self.free_register(), self.free_register(), self.in_register(cell));
        let width = self.program.layout.cell_words();
        self.find_table(table, cell, AXES * width);
        emit!(self; imul rax, Rq(cell), (8 * AXES * width) as i32; add rcx, rax);
        if width == 1 {
            with_word!(self, cells; mov rdx,);
        }
        for (axis, &stride) in self.program.geometry.strides.iter().enumerate() {
            let (run, stride) = (if axis == 0 { found } else { run }, if width == 1 { stride } else { 1 });
            if width == 1 {
                emit!(self; mov Rq(run), [rcx + 8 * axis as i32]; and Rq(run), rdx);
            } else {
                self.extract_bits(run, (cells, width), 8 * (axis * width) as i32);
            }
            for steps in doubling(length) {
                emit!(self; mov rax, Rq(run); shr rax, (steps * stride) as i8; and Rq(run), rax);
            }
            if axis > 0 {
                emit!(self; or Rq(found), Rq(run));
            }
        }
    }

    /// Packs the members of a wide set that the mask at `rcx + mask` picks out into one word.
    fn extract_bits(&mut self, out: u8, (set, width): Set, mask: i32) {
        for word in (0..width).rev() {
            let mask = mask + 8 * word as i32;
            with_word!(self, set + word; mov rdx,);
            if word + 1 == width {
                emit!(self; pext Rq(out), rdx, [rcx + mask]);
            } else {
                emit!(self; popcnt rax, [rcx + mask]; shlx Rq(out), Rq(out), rax);
                emit!(self; pext rdx, rdx, [rcx + mask]; or Rq(out), rdx);
            }
        }
    }

    fn spend_down_to(&mut self, least: i64) {
        let exit = self.exit();
        emit!(self; cmp fuel, least as i32; jle =>exit; dec fuel);
    }

    /// Puts a set's first word with any members in `rdx`, and in a wide set its number in `rcx`. Jumps if there is none.
    pub fn find_first(&mut self, (set, width): Set, if_empty: DynamicLabel) {
        let (found, live): (_, Vec<usize>) =
            (self.label(), (0..width).filter(|&word| self.constant(set + word) != Some(0)).collect());
        for &word in &live {
            with_word!(self, set + word; mov rdx,);
            if width > 1 {
                emit!(self; mov ecx, word as i32);
            }
            if live.last() == Some(&word) {
                emit!(self; test rdx, rdx; jz =>if_empty);
            } else {
                emit!(self; test rdx, rdx; jnz =>found);
            }
        }
        if live.is_empty() {
            emit!(self; jmp =>if_empty);
        }
        emit!(self; =>found);
    }

    /// Takes the least member of that word, and stores the others in `rest`.
    fn pop_first(&mut self, out: u8, (rest, width): Set) {
        emit!(self; tzcnt Rq(out), rdx; blsr rdx, rdx);
        match width {
            1 => emit!(self; mov [words + at(rest)], rdx),
            _ => emit!(self; mov [words + rcx * 8 + at(rest)], rdx; shl ecx, 6; add Rd(out), ecx),
        }
        (0..width).for_each(|word| self.forget(rest + word));
    }

    fn take_first(&mut self, to: Reg, rest: Set) {
        let least = self.free_register();
        self.pop_first(least, rest);
        self.store(to, least);
    }

    /// A last card needs no call.
    fn next_card(&mut self, to: Reg, rest: Reg, target: DynamicLabel) {
        let (several, width, onward) = (self.label(), self.program.layout.card_words(), self.onward());
        self.count(RAX, rest, rest, width);
        emit!(self; test eax, eax; jz =>onward);
        self.spend_down_to(-STEPS_PER_MOVE);
        emit!(self; cmp eax, 1; ja =>several);
        self.find_first((rest, width), onward);
        self.take_first(to, (rest, width));
        emit!(self; jmp =>target; =>several; mov rdi, context; mov esi, rest.index() as i32);
        self.call(if self.is_wide() {
            calls::first_card::<true> as *const ()
        } else {
            calls::first_card::<false> as *const ()
        });
        self.word_number(RCX, RAX);
        emit!(self; mov rdx, [words + rcx * 8 + at(rest)]; btr rdx, rax; mov [words + rcx * 8 + at(rest)], rdx; mov [words + at(to)], rax);
    }

    /// Jumps to the label `first + rax`. A processor predicts a few comparisons better than one computed jump.
    fn switch(&mut self, first: Label, count: u16) {
        const MOST_COMPARED: u16 = 8;
        if count > MOST_COMPARED {
            emit!(self; mov ecx, i32::from(count) - 1; cmp rax, rcx; cmova rax, rcx);
            return self.jump_to_label(first);
        }
        for case in 0..usize::from(count) {
            let target = self.labelled(first + case);
            match case + 1 < count.into() {
                true => emit!(self; cmp eax, case as i32; je =>target),
                false => emit!(self; jmp =>target),
            }
        }
    }

    /// There must be a label `first + rax`.
    fn jump_to_label(&mut self, first: Label) {
        emit!(self; mov rcx, QWORD self.label_addresses.wrapping_add(first.index()) as i64; jmp QWORD [rcx + rax * 8]);
    }
}
