//! Machine code that adds groups to the list of moves. See [`MoveList`](crate::engine::moves::MoveList) for their form.

use super::sets::MOST_SHIFTS;
use super::writer::{RAX, Writer, at, emit, field, with_word};
use crate::bits::Bits;
use crate::bytecode::address::Reg;
use crate::bytecode::geometry::{Shift, shifts_of};
use crate::bytecode::op::Op;
use crate::bytecode::program::Offer;
use crate::engine::moves::header_word;
use crate::limits::{LEGAL_MOVES, SET_SIZE};

/// Where the parts of a group are, in bytes from its start.
pub struct Parts {
    pub outer: i32,
    pub inner: i32,
    /// The fixed choices, or a move table's second mask.
    pub rest: i32,
    pub end: i32,
}

impl Parts {
    pub fn of(offer: &Offer) -> Self {
        let [outer, inner] = offer.widths.map(|width| 8 * i32::from(width));
        let rest = if offer.move_table.is_some() { inner } else { 8 * offer.fixed.len() as i32 };
        Self { outer: 8, inner: 8 + outer, rest: 8 + outer + inner, end: 8 + outer + inner + rest }
    }
}

impl Writer<'_> {
    /// Writes the instruction, if it is one of these.
    pub fn offer(&mut self, op: &Op) -> bool {
        let Some(number) = op.offer() else { return false };
        let offer = &self.program.offers[number];
        let (parts, [outer_width, width]) = (Parts::of(offer), offer.widths.map(usize::from));
        match *op {
            Op::Offer { outer, inner, without, .. } => {
                self.make_room(&parts);
                self.pairs(&parts, offer, outer, inner, Some(without));
            }
            Op::OfferAfter { outer, inner, .. } if !offer.may_repeat && offer.move_table.is_none() => {
                let exit = self.make_room(&parts);
                emit!(self; cmp total, (LEGAL_MOVES - SET_SIZE * SET_SIZE) as i32; ja =>exit);
                for (word, &(from, _)) in offer.fixed.iter().enumerate() {
                    self.write_words(parts.rest + 8 * word as i32, from, 1);
                }
                self.pairs(&parts, offer, outer, inner, None);
            }
            Op::OfferTable { outer, masks, table, .. } => {
                let shifts = [0, 1].map(|term| self.table_as_shifts(table, offer, term));
                if shifts.iter().map(Vec::len).sum::<usize>() * width > MOST_SHIFTS {
                    return false;
                }
                self.make_room(&parts);
                self.write_words(parts.outer, outer, outer_width);
                self.write_words(parts.inner, masks[0], width);
                self.write_words(parts.rest, masks[1], width);
                self.count_steps((outer, outer_width), width, masks, &shifts);
            }
            _ => return false,
        }
        emit!(self; add total, rdx; mov rcx, QWORD header_word(0, parts.end as usize / 8, number as u32) as i64; or rcx, rdx; mov [next_group], rcx);
        match op {
            Op::OfferAfter { .. } => {
                emit!(self; lea rcx, [next_group + parts.end]; test edx, edx; cmovnz next_group, rcx)
            }
            // An empty group is kept too, so that a group's place tells the processor which action comes next.
            _ => emit!(self; add next_group, parts.end),
        }
        true
    }

    /// Gives the way out, which it takes if the buffer is full.
    fn make_room(&mut self, parts: &Parts) -> dynasmrt::DynamicLabel {
        let exit = self.exit();
        emit!(self; lea rdx, [next_group + parts.end]; cmp rdx, [context + field!(end_of_groups)]; ja =>exit);
        exit
    }

    fn write_words(&mut self, offset: i32, from: Reg, width: usize) {
        for word in 0..width {
            let value = self.in_register(from + word);
            emit!(self; mov [next_group + offset + 8 * word as i32], Rq(value));
        }
    }

    /// Writes the two sets, and puts the number of their pairs in `rdx`.
    fn pairs(&mut self, parts: &Parts, offer: &Offer, outer: Reg, inner: Reg, without: Option<Reg>) {
        let [outer_width, width] = offer.widths.map(usize::from);
        for word in 0..width {
            match without.map(|set| set + word).filter(|&without| self.constant(without) != Some(0)) {
                Some(without) => {
                    let without = self.in_register(without);
                    with_word!(self, inner + word; andn rax, Rq(without),);
                }
                None => with_word!(self, inner + word; mov rax,),
            }
            emit!(self; mov [next_group + parts.inner + 8 * word as i32], rax);
            if word == 0 { emit!(self; popcnt rdx, rax) } else { emit!(self; popcnt rax, rax; add edx, eax) }
        }
        self.write_words(parts.outer, outer, outer_width);
        if outer_width > 1 || self.constant(outer).is_none_or(|set| set.count_ones() != 1) {
            self.count(RAX, outer, outer, outer_width);
            emit!(self; imul edx, eax);
        }
    }

    /// The steps from first choices to second that one term of a move table allows.
    fn table_as_shifts(&self, table: u32, offer: &Offer, term: usize) -> Vec<Shift> {
        let [outer_width, width] = offer.widths.map(usize::from);
        let sets = self.program.tables[table as usize..].chunks(width).skip(term).step_by(2).take(64 * outer_width);
        shifts_of(
            sets.enumerate().flat_map(|(first, set)| <Bits>::from_words(set).iter().map(move |second| (first, second))),
        )
    }

    /// Puts the number of moves in `rdx`, by moving all the first choices at once in each direction.
    fn count_steps(&mut self, outer: (Reg, usize), width: usize, masks: [Reg; 2], shifts: &[Vec<Shift>; 2]) {
        let mut distances: Vec<i32> = shifts.iter().flatten().map(|shift| shift.distance).collect();
        distances.sort_unstable();
        distances.dedup();
        let allowed = self.free_register();
        emit!(self; xor edx, edx);
        for (distance, word) in distances.into_iter().flat_map(|distance| (0..width).map(move |word| (distance, word)))
        {
            let targets = |term: usize| {
                shifts[term].iter().find(|shift| shift.distance == distance).map(|shift| shift.targets.0[word])
            };
            let terms: Vec<(Reg, u64)> =
                (0..2).filter_map(|term| Some((masks[term] + word, targets(term).filter(|&any| any != 0)?))).collect();
            for (index, &(mask, targets)) in terms.iter().enumerate() {
                let part = if index == 0 { allowed } else { RAX };
                emit!(self; mov Rq(part), QWORD targets as i64);
                with_word!(self, mask; and Rq(part),);
                if index > 0 {
                    emit!(self; or Rq(allowed), rax);
                }
            }
            if !terms.is_empty() {
                self.shifted_word(RAX, outer, word, distance.into());
                emit!(self; and rax, Rq(allowed); popcnt rax, rax; add edx, eax);
            }
        }
    }
}
