//! Machine code for operations on sets, a word at a time. Words that are known to be 0 cost next to nothing.

use super::writer::{RAX, RCX, Writer, at, emit, with_word};
use crate::bytecode::address::Reg;
use crate::bytecode::op::Op;
use crate::limits::SET_WORDS;

/// The most shifts of a word that are written out for one pattern.
pub const MOST_SHIFTS: usize = 48;

#[derive(Clone, Copy, PartialEq)]
pub enum Bitwise {
    And,
    Or,
    Minus,
    Xor,
}

/// A set's address and width.
pub type Set = (Reg, usize);

impl Writer<'_> {
    /// Writes the instruction, if it is one of these.
    pub fn set_step(&mut self, op: &Op) -> bool {
        let (card_words, cell_words) = (self.program.layout.card_words(), self.program.layout.cell_words());
        match *op {
            Op::Copy { to, from } => self.copy(to, from),
            Op::CopySet { to, from, width } => self.copy_set(to, (from, width.into())),
            Op::And { to, a, b, width } => self.combine(Bitwise::And, to, a, b, width.into()),
            Op::Or { to, a, b, width } => self.combine(Bitwise::Or, to, a, b, width.into()),
            Op::Minus { to, a, b, width } => self.combine(Bitwise::Minus, to, a, b, width.into()),
            Op::OrFour { to, sets } => {
                (0..card_words).for_each(|word| self.unite(to + word, sets.map(|set| set + word)))
            }
            Op::Await { queue, cells, due, phase } => {
                self.combine(Bitwise::Or, queue, queue, cells, cell_words);
                let out = self.free_register();
                emit!(self; mov Rq(out), QWORD 1 << (phase % 64));
                self.test_empty(Bitwise::And, cells, cells, cell_words);
                emit!(self; cmovz Rq(out), rax);
                with_word!(self, due; or Rq(out),);
                self.store(due, out);
            }
            Op::Gate { to, set, test, when, width, test_width } => {
                self.gate(to, (set, width.into()), (test, test_width.into()), when)
            }
            Op::Shift { to, set, distance, width, set_width } if let Some(distance) = self.constant(distance) => {
                // `to` may be `set`, so a word is written only once no other needs it.
                for word in (0..width).map(|word| if distance > 0 { width - 1 - word } else { word }).map(usize::from) {
                    let out = self.free_register();
                    self.shifted_word(out, (set, set_width.into()), word, distance);
                    self.store(to + word, out);
                }
            }
            Op::Spread { to, pattern, cells } if let Some(pattern) = self.constant(pattern) => {
                return self.spread(to, pattern as usize, cells);
            }
            Op::Single { to, member, width: 1 } => {
                let out = self.free_register();
                let member = self.in_register(member);
                emit!(self; xor ecx, ecx; cmp Rq(member), 64; setb cl; shlx Rq(out), rcx, Rq(member));
                self.store(to, out);
            }
            Op::Single { to, member, width } => self.single(to, member, width.into()),
            Op::Insert { set, member, width } => self.insert((set, width.into()), member),
            Op::Count { to, set, width } => {
                let out = self.free_register();
                self.count(out, set, set, width.into());
                self.store(to, out);
            }
            Op::Kinds { to, cards, starts, ends } => self.kinds(to, cards, starts, ends),
            _ => return false,
        }
        true
    }

    fn copy(&mut self, to: Reg, from: Reg) {
        if self.constant(from) == Some(0) {
            self.clear(to);
        } else if to != from {
            let out = self.free_register();
            with_word!(self, from; mov Rq(out),);
            self.store(to, out);
        }
    }

    pub fn copy_set(&mut self, to: Reg, (from, width): Set) {
        (0..width).for_each(|word| self.copy(to + word, from + word));
    }

    fn combine(&mut self, how: Bitwise, to: Reg, a: Reg, b: Reg, width: usize) {
        for [to, a, b] in (0..width).map(|word| [to + word, a + word, b + word]) {
            if self.is_zero(how, a, b) {
                self.clear(to);
            } else {
                let out = self.free_register();
                self.bitwise(how, out, a, b);
                self.store(to, out);
            }
        }
    }

    fn is_zero(&self, how: Bitwise, a: Reg, b: Reg) -> bool {
        use Bitwise::{And, Minus};
        let known = (how, self.constant(a), self.constant(b));
        matches!(known, (And | Minus, Some(0), _) | (And, _, Some(0)) | (Minus, _, Some(-1)) | (_, Some(0), Some(0)))
    }

    /// Works on one word. It may spoil `rax` only for a difference.
    fn bitwise(&mut self, how: Bitwise, out: u8, a: Reg, b: Reg) {
        if how == Bitwise::Minus && self.constant(b) != Some(0) {
            let b = self.in_register(b);
            return with_word!(self, a; andn Rq(out), Rq(b),);
        }
        with_word!(self, a; mov Rq(out),);
        match (how, self.constant(b)) {
            (Bitwise::And, known) if a != b && known != Some(-1) => with_word!(self, b; and Rq(out),),
            (Bitwise::Or, known) if known != Some(0) => with_word!(self, b; or Rq(out),),
            (Bitwise::Xor, known) if known != Some(0) => with_word!(self, b; xor Rq(out),),
            _ => {}
        }
    }

    /// The words of two sets in which the operation can leave anything.
    fn live_words(&self, how: Bitwise, a: Reg, b: Reg, width: usize) -> Vec<[Reg; 2]> {
        (0..width).map(|word| [a + word, b + word]).filter(|&[a, b]| !self.is_zero(how, a, b)).collect()
    }

    /// Sets the zero flag, and leaves `rax` at 0, if the operation leaves nothing.
    pub fn test_empty(&mut self, how: Bitwise, a: Reg, b: Reg, width: usize) {
        let live = self.live_words(how, a, b, width);
        match live.first() {
            Some(&[a, b]) => self.bitwise(how, RAX, a, b),
            None => emit!(self; xor eax, eax),
        }
        for &[a, b] in live.iter().skip(1) {
            self.bitwise(how, RCX, a, b);
            emit!(self; or rax, rcx);
        }
        if live.len() == 1 {
            emit!(self; test rax, rax);
        }
    }

    /// The members that two sets share. It spoils `rcx`.
    pub fn count(&mut self, out: u8, a: Reg, b: Reg, width: usize) {
        let live = self.live_words(Bitwise::And, a, b, width);
        if live.is_empty() {
            emit!(self; xor Rd(out), Rd(out));
        }
        for (index, [a, b]) in live.into_iter().enumerate() {
            let part = if index == 0 { out } else { RCX };
            if a == b {
                with_word!(self, a; popcnt Rq(part),);
            } else {
                self.bitwise(Bitwise::And, part, a, b);
                emit!(self; popcnt Rq(part), Rq(part));
            }
            if index > 0 {
                emit!(self; add Rq(out), rcx);
            }
        }
    }

    fn unite(&mut self, to: Reg, words: [Reg; 4]) {
        let out = self.free_register();
        with_word!(self, words[0]; mov Rq(out),);
        for index in (1..words.len()).filter(|&index| !words[..index].contains(&words[index])) {
            with_word!(self, words[index]; or Rq(out),);
        }
        self.store(to, out);
    }

    fn gate(&mut self, to: Reg, (set, width): Set, (test, test_width): Set, when: bool) {
        self.test_empty(Bitwise::And, test, test, test_width);
        for word in 0..width {
            // Nothing here changes the flags.
            let out = self.free_register();
            emit!(self; mov Rd(out), 0);
            if when {
                with_word!(self, set + word; cmove Rq(out),)
            } else {
                with_word!(self, set + word; cmovne Rq(out),)
            }
            self.store(to + word, out);
        }
    }

    /// One word of a set whose members have had `distance` added. It spoils `rcx`.
    pub fn shifted_word(&mut self, out: u8, (set, width): Set, word: usize, distance: i64) {
        let (source, bits) = (word as i64 - distance.div_euclid(64), distance.rem_euclid(64) as i8);
        let word_at = |index: i64| usize::try_from(index).ok().filter(|&index| index < width).map(|index| set + index);
        let (high, low) = (word_at(source), word_at(source - 1).filter(|_| bits > 0));
        if let Some(high) = high {
            with_word!(self, high; mov Rq(out),);
            emit!(self; shl Rq(out), bits);
        }
        match (low, high) {
            (Some(low), Some(_)) => {
                with_word!(self, low; mov rcx,);
                emit!(self; shr rcx, 64 - bits; or Rq(out), rcx);
            }
            (Some(low), None) => {
                with_word!(self, low; mov Rq(out),);
                emit!(self; shr Rq(out), 64 - bits);
            }
            (None, None) => emit!(self; xor Rd(out), Rd(out)),
            (None, Some(_)) => {}
        }
    }

    fn spread(&mut self, to: Reg, pattern: usize, cells: Reg) -> bool {
        let (world, width) = (&self.program.model.world, self.program.layout.cell_words());
        let shifts =
            if pattern < world.patterns.len() { self.program.geometry.shifts(world, pattern) } else { return false };
        if shifts.len() * width > MOST_SHIFTS || (to == cells && width > 1) {
            return false;
        }
        for word in 0..width {
            let out = self.free_register();
            emit!(self; xor Rd(out), Rd(out));
            for shift in shifts.iter().filter(|shift| shift.targets.0[word] != 0) {
                self.shifted_word(RAX, (cells, width), word, shift.distance.into());
                emit!(self; mov rcx, QWORD shift.targets.0[word] as i64; and rax, rcx; or Rq(out), rax);
            }
            self.store(to + word, out);
        }
        true
    }

    fn single(&mut self, to: Reg, member: Reg, width: usize) {
        with_word!(self, member; mov rax,);
        emit!(self; xor edx, edx; bts rdx, rax; shr rax, 6);
        for word in 0..width {
            let out = self.free_register();
            emit!(self; xor Rd(out), Rd(out); cmp rax, word as i32; cmove Rq(out), rdx);
            self.store(to + word, out);
        }
    }

    fn insert(&mut self, (set, width): Set, member: Reg) {
        with_word!(self, member; mov rcx,);
        let known = self.constant(member).map(|member| member as usize / 64 % SET_WORDS);
        if let Some(word) = known.or((width == 1).then_some(0)) {
            let out = self.free_register();
            with_word!(self, set + word; mov Rq(out),);
            emit!(self; bts Rq(out), rcx);
            return self.store(set + word, out);
        }
        emit!(self; xor edx, edx; bts rdx, rcx);
        self.word_number(RCX, RCX);
        emit!(self; or [words + rcx * 8 + at(set)], rdx);
        (0..SET_WORDS).for_each(|word| self.forget(set + word));
    }

    /// Which word of a set has the member.
    pub fn word_number(&mut self, out: u8, member: u8) {
        if out != member {
            emit!(self; mov Rd(out), Rd(member));
        }
        emit!(self; shr Rd(out), 6; and Rd(out), SET_WORDS as i32 - 1);
    }

    /// See the interpreter's.
    fn kinds(&mut self, to: Reg, cards: Reg, starts: Reg, ends: Reg) {
        emit!(self; xor edx, edx);
        for word in 0..self.program.layout.card_words() {
            let out = self.free_register();
            self.bitwise(Bitwise::Or, RCX, cards + word, ends + word);
            emit!(self; neg edx);
            with_word!(self, starts + word; sbb rcx,);
            emit!(self; sbb edx, edx);
            with_word!(self, cards + word; andn Rq(out), rcx,);
            self.store(to + word, out);
        }
    }
}
