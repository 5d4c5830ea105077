//! The position as the running code sees it: words, sets `W` words wide, and piles of cards.

use super::memory::Words;
use crate::bits::Bits;
use crate::lower::layout::{self, ABOVE, BELOW, OWNER, PLACE, entry, field};
use crate::lower::op::{Facing, Reg};
use crate::lower::program::{Geometry, Program};

pub struct Piles<'a, const W: usize> {
    pub words: &'a mut Words,
    pub program: &'a Program,
}

impl<const W: usize> Piles<'_, W> {
    #[inline(always)]
    pub fn get(&self, reg: Reg) -> u64 {
        self.words[reg as usize]
    }

    #[inline(always)]
    pub fn index(&self, reg: Reg) -> usize {
        self.get(reg) as usize
    }

    #[inline(always)]
    pub fn number(&self, reg: Reg) -> i64 {
        self.get(reg) as i64
    }

    #[inline(always)]
    pub fn put(&mut self, reg: Reg, value: u64) {
        self.words[reg as usize] = value;
    }

    #[inline(always)]
    pub fn set(&self, reg: Reg) -> Bits<W> {
        Bits(std::array::from_fn(|word| self.words[reg as usize + word]))
    }

    #[inline(always)]
    pub fn put_set(&mut self, reg: Reg, set: Bits<W>) {
        self.words[reg as usize..][..W].copy_from_slice(&set.0);
    }

    /// Puts a member into the set at `reg`, or takes it out.
    #[inline(always)]
    pub fn mark(&mut self, reg: Reg, member: usize, present: bool) {
        let word = &mut self.words[reg as usize + member / 64 % W];
        *word = *word & !(1 << (member % 64)) | u64::from(present) << (member % 64);
    }

    #[inline(always)]
    pub fn has(&self, reg: Reg, member: usize) -> bool {
        self.words[reg as usize + member / 64 % W] >> (member % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn place_of(&self, card: usize) -> usize {
        self.index(field(card, PLACE))
    }

    #[inline(always)]
    pub fn contents(&self, place: usize) -> Reg {
        entry(self.program.layout.contents, place, W)
    }

    /// The top card, or a number past the last card if the place is empty.
    #[inline(always)]
    pub fn top(&self, place: usize) -> usize {
        self.index(field(self.program.layout.cards + place, BELOW))
    }

    #[inline(always)]
    fn link(&mut self, below: usize, above: usize) {
        self.put(field(below, ABOVE), above as u64);
        self.put(field(above, BELOW), below as u64);
    }

    /// Brings the sets about a cell's top card up to date.
    #[inline(always)]
    fn refresh(&mut self, cell: usize) {
        let layout = &self.program.layout;
        let (top, own_slot) = (self.top(cell), field(layout.cards + cell, OWNER));
        let occupied = top < layout.cards;
        let slot = if occupied { self.index(field(top, OWNER)).min(layout.players) } else { layout.players };
        self.mark(layout::OCCUPIED, cell, occupied);
        self.mark(layout::TOP_FACE_UP, cell, occupied & self.has(layout::FACE_UP, top));
        self.mark(entry(layout.owned_cells, self.index(own_slot), W), cell, false);
        self.mark(entry(layout.owned_cells, slot, W), cell, true);
        self.put(own_slot, slot as u64);
    }

    /// Moves a card to just below the node `above`, in `place`. That node for a place itself means on top.
    #[inline(always)]
    fn insert(&mut self, card: usize, place: usize, above: usize, to_cell: bool, facing: Facing) {
        let (from, cells) = (self.place_of(card), self.program.layout.cells);
        self.link(self.index(field(card, BELOW)), self.index(field(card, ABOVE)));
        self.link(self.index(field(above, BELOW)), card);
        self.link(card, above);
        self.put(field(card, PLACE), place as u64);
        self.mark(self.contents(from), card, false);
        self.mark(self.contents(place), card, true);
        let up = match facing {
            Facing::Usual if to_cell => from >= cells || self.has(layout::FACE_UP, card),
            Facing::Usual => self.program.open_zones.contains(place - cells),
            facing => facing == Facing::Up,
        };
        self.mark(layout::FACE_UP, card, up);
        if from < cells {
            self.mark(layout::ON_BOARD, card, false);
            self.refresh(from);
        }
        if to_cell {
            self.mark(layout::ON_BOARD, card, true);
            self.refresh(place);
        }
    }

    #[inline(always)]
    pub fn put_on(&mut self, card: usize, place: usize, to_cell: bool, facing: Facing) {
        self.insert(card, place, self.program.layout.cards + place, to_cell, facing);
    }

    /// Cards moved together keep the order in which they lay.
    #[inline(always)]
    pub fn put_all(&mut self, cards: Bits<W>, place: usize, facing: Facing, under: bool, order: &mut Vec<u16>) {
        let (to_cell, own_node) = (place < self.program.layout.cells, self.program.layout.cards + place);
        self.in_order(cards, order);
        let mut above = own_node;
        if under {
            above = self.index(field(own_node, ABOVE));
            while above != own_node && cards.contains(above) {
                above = self.index(field(above, ABOVE));
            }
        }
        for &card in order.iter() {
            self.insert(card.into(), place, above, to_cell, facing);
        }
    }

    /// The first place that has any of these cards, and the ones that it has.
    #[inline(always)]
    fn first_place(&self, cards: Bits<W>) -> Option<(usize, Bits<W>)> {
        let (mut rest, mut least) = (cards, usize::MAX);
        while let Some(card) = rest.first() {
            least = least.min(self.place_of(card));
            rest -= self.set(self.contents(self.place_of(card)));
        }
        (least != usize::MAX).then(|| (least, cards & self.set(self.contents(least))))
    }

    /// The first of these cards as they lie: cells before zones, each from the bottom.
    #[inline(always)]
    pub fn first_card(&self, cards: Bits<W>) -> Option<usize> {
        let (place, here) = self.first_place(cards)?;
        if here.len() == 1 {
            return here.first();
        }
        let mut node = self.index(field(self.program.layout.cards + place, ABOVE));
        while !here.contains(node) {
            node = self.index(field(node, ABOVE));
        }
        Some(node)
    }

    #[inline(always)]
    pub fn in_order(&self, mut cards: Bits<W>, order: &mut Vec<u16>) {
        order.clear();
        while let Some((place, mut here)) = self.first_place(cards) {
            cards -= here;
            let mut node = self.program.layout.cards + place;
            while here.len() > 1 {
                node = self.index(field(node, ABOVE));
                if here.contains(node) {
                    here.remove(node);
                    order.push(node as u16);
                }
            }
            order.extend(here.first().map(|last| last as u16));
        }
    }

    /// Relinks a pile that holds just these cards.
    #[inline(always)]
    pub fn restack(&mut self, place: usize, order: &[u16]) {
        let own_node = self.program.layout.cards + place;
        let mut below = own_node;
        for &card in order {
            self.link(below, card.into());
            below = card.into();
        }
        self.link(below, own_node);
    }

    #[inline(always)]
    pub fn turn(&mut self, cards: Bits<W>, up: bool) {
        let before = self.set(layout::FACE_UP);
        let changing = if up { cards - before } else { cards & before };
        self.put_set(layout::FACE_UP, if up { before | cards } else { before - cards });
        for card in (changing & self.set(layout::ON_BOARD)).iter() {
            let cell = self.place_of(card);
            if self.top(cell) == card {
                self.mark(layout::TOP_FACE_UP, cell, up);
            }
        }
    }

    pub fn set_owner(&mut self, card: usize, owner: u64) {
        let layout = &self.program.layout;
        let owned = |owner: u64| entry(layout.owned_cards, (owner as usize).min(layout.players), W);
        self.mark(owned(self.get(field(card, OWNER))), card, false);
        self.mark(owned(owner), card, true);
        self.put(field(card, OWNER), owner);
        if self.place_of(card) < layout.cells {
            self.refresh(self.place_of(card));
        }
    }

    pub fn above(&self, card: usize) -> Bits<W> {
        let next =
            |node: &usize| Some(self.index(field(*node, ABOVE))).filter(|&card| card < self.program.layout.cards);
        std::iter::successors(next(&card), next).collect()
    }

    #[inline(always)]
    pub fn topped(&self, cards: Bits<W>) -> Bits<W> {
        let tops = (cards & self.set(layout::ON_BOARD)).iter().filter(|&card| self.top(self.place_of(card)) == card);
        tops.map(|card| self.place_of(card)).collect()
    }

    #[inline(always)]
    pub fn spread(&self, pattern: usize, cells: Bits<W>) -> Bits<W> {
        let mut reached = Bits::EMPTY;
        for (distance, sources) in &self.program.geometry.shifts[pattern] {
            reached |= (cells & sources.narrowed()).shifted(*distance);
        }
        reached
    }

    #[inline(always)]
    pub fn connected(&self, pattern: usize, start: Bits<W>, cells: Bits<W>) -> Bits<W> {
        let (mut found, mut frontier) = (Bits::EMPTY, start & cells);
        while !frontier.is_empty() {
            found |= frontier;
            frontier = (self.spread(pattern, frontier) & cells) - found;
        }
        found
    }

    #[inline(always)]
    pub fn line(&self, cell: usize, cells: Bits<W>) -> usize {
        let lines = &self.program.geometry.lines;
        let length = |axis: usize| {
            // Cells are taken out as they are counted, in case the line wraps round to itself.
            let (mut unseen, mut length) = (cells - Bits::single(cell), 1);
            for way in [2 * axis, 2 * axis + 1] {
                let mut at = lines[cell][way];
                while at != Geometry::EDGE && unseen.contains(at.into()) {
                    unseen.remove(at.into());
                    length += 1;
                    at = lines[usize::from(at)][way];
                }
            }
            length
        };
        if cells.contains(cell) { length(0).max(length(1)).max(length(2)).max(length(3)) } else { 0 }
    }
}
