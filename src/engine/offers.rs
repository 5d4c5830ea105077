//! The legal moves, kept as pairs of sets so that one can be picked without listing them all.

use super::piles::Piles;
use crate::bits::Bits;
use crate::lower::op::Label;
use crate::lower::program::{Offer, Program};
use crate::model::{Type, Value};

/// An action and what was chosen for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    /// `None` is a pass.
    pub action: Option<usize>,
    pub choices: Vec<Value>,
}

/// Each group is a header, two sets, and the words of its fixed choices.
#[derive(Clone, Default)]
pub struct Offers {
    words: Vec<u64>,
    pub total: usize,
}

/// The number of moves, the number of words, and the offer.
#[inline(always)]
fn header(word: u64) -> (usize, usize, usize) {
    ((word & 0xff_ffff) as usize, (word >> 24 & 0xff) as usize, (word >> 32) as usize)
}

impl Offers {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.words.clear();
        self.total = 0;
    }

    /// Adds a group, and gives the number of steps that looking for a repeat of it took.
    #[inline(always)]
    pub fn add<const W: usize>(&mut self, piles: &Piles<W>, number: u32, outer: Bits<W>, inner: Bits<W>) -> i64 {
        let (count, start) = (outer.len() * inner.len(), self.words.len());
        if count == 0 {
            return 0;
        }
        let offer = &piles.program.offers[number as usize];
        let length = 1 + 2 * W + offer.fixed.len();
        self.words.reserve(length);
        self.words.push(count as u64 | (length as u64) << 24 | u64::from(number) << 32);
        self.words.extend(outer.0);
        self.words.extend(inner.0);
        self.words.extend(offer.fixed.iter().map(|&(from, _)| piles.get(from)));
        self.total += count;
        if offer.may_repeat { self.drop_repeat(piles.program, start) } else { 0 }
    }

    #[inline(never)]
    fn drop_repeat(&mut self, program: &Program, start: usize) -> i64 {
        let (count, _, number) = header(self.words[start]);
        let is_same = |group: &[u64]| {
            program.offers[header(group[0]).2].action == program.offers[number].action
                && group[1..] == self.words[start + 1..]
        };
        let earlier = self.groups().take_while(|&(at, _)| at < start);
        let (mut compared, mut repeated) = (0, false);
        for (_, group) in earlier {
            compared += 1;
            repeated |= is_same(group);
        }
        if repeated {
            self.words.truncate(start);
            self.total -= count;
        }
        compared / 64
    }

    #[inline(always)]
    fn groups(&self) -> impl Iterator<Item = (usize, &[u64])> {
        let mut at = 0;
        std::iter::from_fn(move || {
            let (start, length) = (at, header(*self.words.get(at)?).1);
            at += length;
            Some((start, &self.words[start..at]))
        })
    }

    /// The group that holds move number `index`, and the move's number within it.
    #[inline(always)]
    fn find(&self, mut index: usize) -> (&[u64], usize) {
        let mut at = 0;
        loop {
            let (count, length, _) = header(self.words[at]);
            if index < count {
                return (&self.words[at..at + length], index);
            }
            index -= count;
            at += length;
        }
    }

    /// Writes a move's choices where its action will find them, and gives the label to go on at.
    #[inline(always)]
    pub fn choose<const W: usize>(&mut self, piles: &mut Piles<W>, index: usize) -> Label {
        let (group, index) = self.find(index);
        let offer = &piles.program.offers[header(group[0]).2];
        let [outer, inner] = [1, 1 + W].map(|start| Bits::<W>(std::array::from_fn(|word| group[start + word])));
        let (index, size) = (index as u32, inner.len() as u32);
        piles.put(offer.outer, outer.nth((index / size) as usize) as u64);
        piles.put(offer.inner, inner.nth((index % size) as usize) as u64);
        for (&(_, to), &word) in offer.fixed.iter().zip(&group[1 + 2 * W..]) {
            piles.put(to, word);
        }
        self.clear();
        offer.landing
    }

    pub fn offer<'p>(&self, program: &'p Program, index: usize) -> &'p Offer {
        &program.offers[header(self.find(index).0[0]).2]
    }

    pub fn get(&self, program: &Program, index: usize) -> Move {
        let (group, index) = self.find(index);
        decode(program, group, index)
    }

    pub fn list(&self, program: &Program) -> Vec<Move> {
        self.groups()
            .flat_map(|(_, group)| (0..header(group[0]).0).map(move |index| decode(program, group, index)))
            .collect()
    }
}

fn decode(program: &Program, group: &[u64], index: usize) -> Move {
    let (width, action) = (program.layout.width, program.offers[header(group[0]).2].action);
    let [outer, inner] = [1, 1 + width].map(|start| <Bits>::from_words(&group[start..start + width]));
    let wanted = action.map_or(&[][..], |action| &program.model.actions[action].choices);
    let (mut fixed, mut choices) = (&group[1 + 2 * width..], Vec::new());
    while !fixed.is_empty() {
        let ty: Type = program.model.type_of(wanted[choices.len()].local);
        let (words, rest) = fixed.split_at(program.layout.words(ty));
        choices.push(if ty.is_set() { Value::Set(Bits::from_words(words)) } else { Value::One(words[0] as i64) });
        fixed = rest;
    }
    let picked = [outer.nth(index / inner.len()), inner.nth(index % inner.len())];
    choices.extend(picked[2 - (wanted.len() - choices.len())..].iter().map(|&member| Value::from(member)));
    Move { action, choices }
}
