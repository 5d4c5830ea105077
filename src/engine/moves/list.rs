//! The legal moves, kept as pairs of sets so that one can be picked without listing them all.

use std::convert::Infallible;

use super::{Move, choice_types};
use crate::bits::Bits;
use crate::bytecode::address::Label;
use crate::bytecode::address::Reg;
use crate::bytecode::program::{Offer, Program};
use crate::engine::machine::Machine;
use crate::engine::machine::sets;
use crate::model::{Type, Value};

/// Each group is a header and two sets. After them come the words of its fixed choices, or a move table's second mask.
/// A group may have no moves.
#[derive(Clone, Default)]
pub struct MoveList {
    /// Never shrinks, so that offering allocates nothing once it has grown.
    pub words: Vec<u64>,
    pub used: usize,
    pub total: usize,
}

#[inline(always)]
pub fn header_word(count: usize, length: usize, offer: u32) -> u64 {
    count as u64 | (length as u64) << 24 | u64::from(offer) << 32
}

/// The number of moves, the number of words, and the offer.
#[inline(always)]
pub(super) fn header(word: u64) -> (usize, usize, usize) {
    ((word & 0xff_ffff) as usize, (word >> 24 & 0xff) as usize, (word >> 32) as usize)
}

/// One group's words, from its header on.
#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    pub offer: &'a Offer,
    words: &'a [u64],
    widths: [usize; 2],
}

impl<'a> Group<'a> {
    #[inline(always)]
    fn new<const WIDE: bool>(program: &'a Program, words: &'a [u64]) -> Self {
        let offer = &program.offers[header(words[0]).2];
        Self { offer, words, widths: widths_of::<WIDE>(offer) }
    }

    #[inline(always)]
    fn outer(self) -> &'a [u64] {
        &self.words[1..][..self.widths[0]]
    }

    #[inline(always)]
    pub fn inner(self) -> &'a [u64] {
        &self.words[1 + self.widths[0]..][..self.widths[1]]
    }

    /// The words after the two sets.
    #[inline(always)]
    fn rest(self) -> &'a [u64] {
        &self.words[1 + self.widths[0] + self.widths[1]..]
    }

    #[inline(always)]
    pub fn fixed(self) -> &'a [u64] {
        &self.rest()[..self.offer.fixed.len()]
    }

    /// The words of the second choices that go with one first choice in a move table.
    #[inline(always)]
    fn seconds(self, table: &'a [u64], first: usize) -> impl Fn(usize) -> u64 + Copy {
        let width = self.widths[1];
        let (sets, masks) = (&table[first * 2 * width..][..2 * width], [self.inner(), &self.rest()[..width]]);
        move |index| sets[index] & masks[0][index] | sets[width + index] & masks[1][index]
    }

    /// The two members that make its move number `index`.
    #[inline(always)]
    pub fn members(self, program: &'a Program, mut index: usize, has_bit_deposit: bool) -> (usize, usize) {
        let ([outer_width, width], outer, inner) = (self.widths, self.outer(), self.inner());
        let Some(table) = self.offer.move_table else {
            let (index, size) = (index as u32, (sets::count(width, |word| inner[word]) as u32).max(1));
            return (
                sets::nth(outer_width, |word| outer[word], (index / size) as usize, has_bit_deposit),
                sets::nth(width, |word| inner[word], (index % size) as usize, has_bit_deposit),
            );
        };
        for (word, &bits) in outer.iter().enumerate() {
            for first in sets::members(word, bits) {
                let seconds = self.seconds(&program.tables[table as usize..], first);
                match index.checked_sub(sets::count(width, seconds)) {
                    Some(later) => index = later,
                    None => return (first, sets::nth(width, seconds, index, has_bit_deposit)),
                }
            }
        }
        unreachable!("the group has that many moves")
    }
}

#[inline(always)]
fn widths_of<const WIDE: bool>(offer: &Offer) -> [usize; 2] {
    if WIDE { offer.widths.map(usize::from) } else { [1; 2] }
}

impl MoveList {
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.used, self.total) = (0, 0);
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        self.words.resize(2 * (self.used + length), 0);
    }

    /// Writes a group's two sets, with room for `extra` words after them. It is no part of the list until it is kept.
    #[inline(always)]
    fn draft<const WIDE: bool>(
        &mut self,
        m: &Machine<WIDE>,
        offer: u32,
        outer: Reg,
        inner: impl Fn(usize) -> u64,
        extra: usize,
    ) -> (&mut [u64], usize) {
        let [outer_width, width] = if WIDE { widths_of::<WIDE>(&m.program.offers[offer as usize]) } else { [1; 2] };
        let length = 1 + outer_width + width + extra;
        if self.words.len() < self.used + length {
            self.grow(length);
        }
        let group = &mut self.words[self.used..][..length];
        group[0] = header_word(0, length, offer);
        sets::each_word(outer_width, |index| group[1 + index] = m.word(outer, index));
        sets::each_word(width, |index| group[1 + outer_width + index] = inner(index));
        (group, m.count(outer, outer_width) * sets::count(width, inner))
    }

    /// Keeps the draft, unless it has no moves.
    #[inline(always)]
    fn keep(&mut self, count: usize) {
        let first = &mut self.words[self.used];
        *first |= count as u64;
        self.used += if count == 0 { 0 } else { header(*first).1 };
        self.total += count;
    }

    #[inline(always)]
    pub fn add<const WIDE: bool>(&mut self, m: &Machine<WIDE>, offer: u32, outer: Reg, inner: Reg, without: Reg) {
        let (_, count) = self.draft(m, offer, outer, |index| m.word(inner, index) & !m.word(without, index), 0);
        self.keep(count);
    }

    #[inline(always)]
    pub fn add_table<const WIDE: bool>(
        &mut self,
        m: &Machine<WIDE>,
        offer: u32,
        outer: Reg,
        masks: [Reg; 2],
        table: u32,
    ) {
        let width = widths_of::<WIDE>(&m.program.offers[offer as usize])[1];
        let (words, _) = self.draft(m, offer, outer, |index| m.word(masks[0], index), width);
        let second_mask = words.len() - width;
        sets::each_word(width, |index| words[second_mask + index] = m.word(masks[1], index));
        let (group, mut count) = (Group::new::<WIDE>(m.program, words), 0);
        for (word, &bits) in group.outer().iter().enumerate() {
            for first in sets::members(word, bits) {
                count += sets::count(width, group.seconds(&m.program.tables[table as usize..], first));
            }
        }
        self.keep(count);
    }

    /// Adds a group with fixed choices, and gives the number of steps that looking for a repeat of it took.
    #[inline(always)]
    pub fn add_after<const WIDE: bool>(&mut self, m: &Machine<WIDE>, number: u32, outer: Reg, inner: Reg) -> i64 {
        let (offer, start) = (&m.program.offers[number as usize], self.used);
        let (words, count) = self.draft(m, number, outer, |index| m.word(inner, index), offer.fixed.len());
        for (word, &(from, _)) in words.iter_mut().rev().zip(offer.fixed.iter().rev()) {
            *word = m.get(from);
        }
        self.keep(count);
        if offer.may_repeat && self.used > start { self.drop_repeat(m.program, start) } else { 0 }
    }

    #[inline(never)]
    fn drop_repeat(&mut self, program: &Program, start: usize) -> i64 {
        let (count, length, number) = header(self.words[start]);
        let is_same = |group: &[u64]| {
            group[1..] == self.words[start + 1..self.used]
                && program.offers[header(group[0]).2].action == program.offers[number].action
        };
        if self.groups(start).any(is_same) {
            self.used = start;
            self.total -= count;
        }
        (start / length / 64) as i64
    }

    fn groups(&self, end: usize) -> impl Iterator<Item = &[u64]> {
        let mut rest = &self.words[..end];
        std::iter::from_fn(move || rest.split_off(..header(*rest.first()?).1))
    }

    /// Where the group begins that holds move number `index`, and the move's number within it.
    #[inline(always)]
    pub(super) fn find(&self, mut index: usize) -> (usize, usize) {
        let mut at = 0;
        loop {
            let (count, length, _) = header(self.words[at]);
            if index < count {
                return (at, index);
            }
            index -= count;
            at += length;
        }
    }

    #[inline(always)]
    pub(super) fn group<'a, const WIDE: bool>(&'a self, program: &'a Program, at: usize) -> Group<'a> {
        Group::new::<WIDE>(program, &self.words[at..])
    }

    /// Writes a move's choices where its action will find them, and gives the label to go on at.
    #[inline(always)]
    pub fn choose<const WIDE: bool>(&mut self, m: &mut Machine<WIDE>, index: usize) -> Label {
        let (at, index) = self.find(index);
        let group = self.group::<WIDE>(m.program, at);
        let (offer, (outer, inner)) = (group.offer, group.members(m.program, index, m.has_bit_deposit));
        m.put(offer.outer, outer as u64);
        m.put(offer.inner, inner as u64);
        group.fixed().iter().zip(&offer.fixed).for_each(|(&word, &(_, to))| m.put(to, word));
        let landing = offer.landing;
        self.clear();
        landing
    }

    pub fn offer<'p>(&self, program: &'p Program, index: usize) -> &'p Offer {
        &program.offers[header(self.words[self.find(index).0]).2]
    }

    /// Writes a move's choices as a frame holds them, and gives its offer.
    pub fn words_of<'p>(&self, program: &'p Program, index: usize, words: &mut Vec<u64>) -> &'p Offer {
        let (at, index) = self.find(index);
        let group = self.group::<true>(program, at);
        let (outer, inner) = group.members(program, index, false);
        words.clear();
        words.extend(group.fixed());
        words.extend(&[outer as u64, inner as u64][2 - group.offer.free..]);
        &program.offers[header(self.words[at]).2]
    }

    /// Visits each run of moves that differ only in their last choice: its offer, its fixed words, its member of the
    /// outer set, and its inner set. It stops at an error.
    #[inline(always)]
    pub fn try_each_run<E>(
        &self,
        program: &Program,
        mut visit: impl FnMut(&Offer, &[u64], u64, &[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        for group in self.groups(self.used).map(|words| Group::new::<true>(program, words)) {
            for first in group.outer().iter().enumerate().flat_map(|(word, &bits)| sets::members(word, bits)) {
                let mut tabled: Bits = Bits::EMPTY;
                let inner = group.offer.move_table.map_or(group.inner(), |table| {
                    let (width, seconds) =
                        (group.inner().len(), group.seconds(&program.tables[table as usize..], first));
                    sets::each_word(width, |word| tabled.0[word] = seconds(word));
                    &tabled.0[..width]
                });
                visit(group.offer, group.fixed(), first as u64, inner)?;
            }
        }
        Ok(())
    }

    /// Visits each move in order with its action, its fixed words, and the choices that come from sets.
    #[inline]
    pub fn each(&self, program: &Program, mut visit: impl FnMut(Option<usize>, &[u64], &[u64])) {
        let Ok(()) = self.try_each_run::<Infallible>(program, |offer, fixed, first, inner| {
            for (word, &bits) in inner.iter().enumerate() {
                sets::members(word, bits)
                    .for_each(|second| visit(offer.action, fixed, &[first, second as u64][2 - offer.free..]));
            }
            Ok(())
        });
    }

    /// The moves with these numbers, which are in ascending order, each in a group of its own.
    pub fn only(&self, program: &Program, numbers: &[usize]) -> Self {
        let mut words = Vec::new();
        for &number in numbers {
            let (at, index) = self.find(number);
            let ((_, length, offer), group, start) =
                (header(self.words[at]), self.group::<true>(program, at), words.len());
            let ((outer, inner), [outer_width, width]) = (group.members(program, index, false), group.widths);
            words.extend_from_slice(&self.words[at..][..length]);
            words[start] = header_word(1, length, offer as u32);
            let masks = 1 + usize::from(group.offer.move_table.is_some());
            let (first, rest) = words[start + 1..].split_at_mut(outer_width);
            for (set, member) in
                std::iter::once((first, outer)).chain(rest.chunks_mut(width).take(masks).map(|set| (set, inner)))
            {
                set.iter_mut()
                    .enumerate()
                    .for_each(|(word, bits)| *bits &= u64::from(word == member / 64) << (member % 64));
            }
        }
        Self { used: words.len(), total: numbers.len(), words }
    }

    pub fn actions(&self, program: &Program) -> impl Iterator<Item = usize> {
        let headers = self.groups(self.used).map(|group| header(group[0]));
        headers.filter(|&(count, ..)| count > 0).filter_map(|(.., offer)| program.offers[offer].action)
    }

    pub fn get(&self, program: &Program, index: usize) -> Move {
        let mut words = Vec::new();
        let action = self.words_of(program, index, &mut words).action;
        decode(program, action, words.into_iter())
    }

    pub fn list(&self, program: &Program) -> Vec<Move> {
        let mut moves = Vec::with_capacity(self.total);
        self.each(program, |action, fixed, free| {
            moves.push(decode(program, action, fixed.iter().chain(free).copied()))
        });
        moves
    }
}

fn decode(program: &Program, action: Option<usize>, mut words: impl Iterator<Item = u64>) -> Move {
    let mut read = |ty: Type| {
        let mut set: Bits = Bits::EMPTY;
        set.0[..program.layout.words(ty)].fill_with(|| words.next().unwrap_or(0));
        if ty.is_set() { Value::Set(set) } else { Value::One(set.0[0] as i64) }
    };
    Move { action, choices: choice_types(&program.model, action).map(&mut read).collect() }
}
