//! Piles of cards as linked rings, and the sets that are kept in step with them.

use super::order::Places;
use super::{Machine, sets};
use crate::bits::Bits;
use crate::bytecode::address::Reg;
use crate::bytecode::layout::{self, ABOVE, BELOW, IS_SORTED, MOST_NODES, OWNER, PLACE};
use crate::bytecode::op::Facing;
use crate::engine::rng::Rng;
use crate::limits::{SET_SIZE, SET_WORDS};
use crate::model::ids::to_index;
use crate::model::{CardId, PlaceId, ZoneId};

impl<const WIDE: bool> Machine<'_, WIDE> {
    /// Where a node's field is. The modulus spares a bounds check.
    #[inline(always)]
    fn address(node: impl Into<usize>, field: usize) -> usize {
        layout::NODES.index() + node.into() % MOST_NODES * layout::NODE_WORDS + field
    }

    #[inline(always)]
    pub(super) fn node(&self, node: impl Into<usize>, field: usize) -> usize {
        to_index(self.words[Self::address(node, field)])
    }

    #[inline(always)]
    fn put_node(&mut self, node: impl Into<usize>, field: usize, value: impl Into<usize>) {
        self.rewrite(Self::address(node, field), value.into() as u64);
    }

    #[inline(always)]
    pub fn place_of(&self, card: CardId) -> PlaceId {
        self.node(card, PLACE).into()
    }

    #[inline(always)]
    pub fn contents(&self, place: PlaceId) -> Reg {
        self.program.layout.contents.entry(place, self.card_words())
    }

    /// The node of the top card, or the place's own if it is empty.
    #[inline(always)]
    pub fn top(&self, place: PlaceId) -> usize {
        self.node(self.program.layout.node(place), BELOW)
    }

    #[inline(always)]
    fn link(&mut self, below: impl Into<usize>, above: impl Into<usize>) {
        let (below, above) = (below.into(), above.into());
        self.put_node(below, ABOVE, above);
        self.put_node(above, BELOW, below);
    }

    #[inline(always)]
    fn transfer(&mut self, card: usize, from: PlaceId, to: PlaceId) {
        for (place, present) in [(from, false), (to, true)] {
            let (address, word) = self.marked(self.contents(place), card, present);
            self.rewrite(address, word);
        }
        self.put_node(card, PLACE, to);
    }

    #[inline(always)]
    fn owned_like(&self, node: usize) -> Reg {
        let layout = &self.program.layout;
        layout.owned_cells.entry(self.node(node, OWNER).min(layout.players), self.cell_words())
    }

    /// Brings the sets about a cell's top card up to date, now that the node `new` has taken the place of `old`.
    #[inline(always)]
    fn retop(&mut self, cell: PlaceId, old: usize, new: usize) {
        let layout = &self.program.layout;
        let occupied = new < layout.cards;
        self.mark(layout::OCCUPIED, cell, occupied);
        if layout.keeps_top_face_up {
            self.mark(layout::TOP_FACE_UP, cell, occupied & self.has(layout::FACE_UP, new));
        }
        // The cell leaves the old node's sets and enters the new one's. Nothing reads the sets of the cell's own node.
        for node in [old, new] {
            if layout.keeps_owned_cells {
                self.toggle(self.owned_like(node), cell);
            }
            layout.topped_like(node).into_iter().for_each(|cells| self.toggle(cells, cell));
        }
    }

    #[inline(always)]
    fn toggle(&mut self, cells: Reg, cell: PlaceId) {
        self.words[cells.index() + if WIDE { cell.index() / 64 % SET_WORDS } else { 0 }] ^= 1 << (cell.index() % 64);
    }

    #[inline(always)]
    fn disturb(&mut self, cell: PlaceId) {
        if let Some(hashes) = self.program.layout.hashes {
            self.mark(hashes.stale, cell, true);
        }
    }

    /// Moves a card to the top of `place`, or to just `under` a node there.
    #[inline(always)]
    fn insert(&mut self, card: CardId, place: PlaceId, under: Option<usize>, to_cell: bool, facing: Facing) {
        let (from, layout) = (self.place_of(card), &self.program.layout);
        let (below, above) = (self.node(card, BELOW), self.node(card, ABOVE));
        self.link(below, above);
        if layout.is_cell(from) {
            self.disturb(from);
            if above >= layout.cards {
                self.retop(from, card.index(), below);
            }
        }
        let above = under.unwrap_or(layout.node(place));
        let below = self.node(above, BELOW);
        self.link(below, card);
        self.link(card, above);
        self.transfer(card.index(), from, place);
        let up = match facing {
            Facing::Usual if to_cell => !layout.is_cell(from) || self.has(layout::FACE_UP, card),
            facing => self.lands_up(place, facing),
        };
        self.mark(layout::FACE_UP, card, up);
        self.mark(layout::ON_BOARD, card, to_cell);
        if !to_cell {
            return self.put_node(layout.node(place), IS_SORTED, false);
        }
        self.disturb(place);
        if under.is_none_or(|above| above >= layout.cards) {
            self.retop(place, below, card.index());
        }
    }

    #[inline(always)]
    pub fn put_on(&mut self, card: CardId, place: PlaceId, to_cell: bool, facing: Facing) {
        self.insert(card, place, None, to_cell, facing);
    }

    /// Deals up to `count` cards from one zone to another, and gives how many are still owed.
    #[inline(always)]
    pub fn deal_to_zone(&mut self, mut count: i64, from: PlaceId, to: PlaceId, up: bool) -> i64 {
        let layout = &self.program.layout;
        let (mut card, mut top, mut dealt) = (self.top(from), self.top(to), 0);
        while count > 0 && card < layout.cards {
            let below = self.node(card, BELOW);
            self.link(top, card);
            if WIDE {
                self.transfer(card, from, to);
                self.mark(layout::FACE_UP, card, up);
            } else {
                self.put_node(card, PLACE, to);
                dealt |= 1 << (card % 64);
            }
            (top, card, count) = (card, below, count - 1);
        }
        self.link(card, layout.node(from));
        self.link(top, layout.node(to));
        self.put_node(layout.node(to), IS_SORTED, false);
        if !WIDE {
            self.transfer_word(0, dealt, from, to, up);
        }
        count
    }

    /// Puts those of the cards that are in one zone on top of another, and the sets change once for them all.
    #[inline(always)]
    fn shift_to_zone(&mut self, cards: &Bits, from: PlaceId, to: PlaceId, up: bool) {
        let (layout, pile, width) = (&self.program.layout, self.contents(from), self.card_words());
        let (from_node, to_node) = (layout.node(from), layout.node(to));
        let (mut card, mut top) = (self.node(from_node, ABOVE), self.top(to));
        if self.is_within(pile, cards) {
            self.link(top, card);
            top = self.top(from);
            self.link(from_node, from_node);
        } else {
            let mut left = self.count_among(pile, cards);
            while left > 0 {
                let above = self.node(card, ABOVE);
                if cards.contains(card) {
                    self.link(self.node(card, BELOW), above);
                    self.link(top, card);
                    (top, left) = (card, left - 1);
                }
                card = above;
            }
        }
        self.link(top, to_node);
        self.put_node(to_node, IS_SORTED, false);
        for index in 0..width {
            let mut moved = self.word(pile, index) & cards.0[index % SET_WORDS];
            if WIDE && moved == 0 {
                continue;
            }
            self.transfer_word(index, moved, from, to, up);
            while moved != 0 {
                self.put_node(index * 64 + moved.trailing_zeros() as usize, PLACE, to);
                moved &= moved - 1;
            }
        }
    }

    #[inline(always)]
    fn is_within(&self, set: Reg, cards: &Bits) -> bool {
        sets::is_empty(
            self.card_words(),
            #[inline(always)]
            |index| self.word(set, index) & !cards.0[index],
        )
    }

    #[inline(always)]
    fn count_among(&self, set: Reg, cards: &Bits) -> usize {
        sets::count(
            self.card_words(),
            #[inline(always)]
            |index| self.word(set, index) & cards.0[index],
        )
    }

    /// Which way up cards land in a zone.
    #[inline(always)]
    pub fn lands_up(&self, zone: PlaceId, facing: Facing) -> bool {
        match facing {
            Facing::Usual => self.program.open_zones[ZoneId::new(zone.index() - self.program.layout.cells)],
            facing => facing == Facing::Up,
        }
    }

    /// Changes the sets for the cards in one word, which have gone from one zone to another.
    #[inline(always)]
    fn transfer_word(&mut self, index: usize, cards: u64, from: PlaceId, to: PlaceId, up: bool) {
        let (from, to, face_up) = (self.contents(from) + index, self.contents(to) + index, layout::FACE_UP + index);
        self.rewrite(from.index(), self.get(from) & !cards);
        self.rewrite(to.index(), self.get(to) | cards);
        self.put(face_up, if up { self.get(face_up) | cards } else { self.get(face_up) & !cards });
    }

    /// Cards moved together keep the order in which they lay.
    #[inline(always)]
    pub fn put_all(&mut self, set: Reg, place: PlaceId, to_cell: bool, facing: Facing, under: bool) {
        let (layout, width) = (&self.program.layout, self.card_words());
        let mut cards = self.set(set, width);
        let under = if under { Some(self.lowest_but(&cards, place)) } else { None };
        let mut places = Places::NONE;
        let mut next = self.first_place(set, &mut places);
        while let Some(from) = next {
            next = places.pop_first();
            let (pile, is_sorted) = (self.contents(from), self.is_sorted(from));
            if under.is_none() && !to_cell && from != place && !layout.is_cell(from) && !is_sorted {
                self.shift_to_zone(&cards, from, place, self.lands_up(place, facing));
                continue;
            }
            let mut node = self.node(layout.node(from), ABOVE);
            for left in (0..self.count_among(pile, &cards)).rev() {
                if left == 0 || is_sorted {
                    node = sets::first(
                        width,
                        #[inline(always)]
                        |index| self.word(pile, index) & cards.0[index],
                    )
                    .unwrap_or(node);
                }
                while !cards.contains(node) {
                    node = self.node(node, ABOVE);
                }
                let card = CardId::new(node);
                cards.remove(card);
                node = self.node(card, ABOVE);
                self.insert(card, place, under, to_cell, facing);
            }
        }
    }

    /// The lowest node of a place that is none of these cards.
    #[inline(always)]
    fn lowest_but(&self, cards: &Bits, place: PlaceId) -> usize {
        let mut node = self.node(self.program.layout.node(place), ABOVE);
        while node < self.program.layout.cards && cards.contains(node) {
            node = self.node(node, ABOVE);
        }
        node
    }

    /// How the cards lay before makes no difference.
    #[inline(always)]
    pub fn shuffle(&mut self, zone: PlaceId, rng: &mut Rng, cards: &mut [CardId; SET_SIZE]) {
        let (own_node, mut count) = (self.program.layout.node(zone), 0);
        for index in 0..self.card_words() {
            let mut rest = self.word(self.contents(zone), index);
            while rest != 0 {
                cards[count % SET_SIZE] = CardId::new(index * 64 + rest.trailing_zeros() as usize);
                (count, rest) = (count + 1, rest & (rest - 1));
            }
        }
        let mut above = own_node;
        rng.shuffle_into(
            &mut cards[..count],
            #[inline(always)]
            |_, _, card| {
                self.link(card, above);
                above = card.index();
            },
        );
        self.link(own_node, above);
        self.put_node(own_node, IS_SORTED, false);
    }

    /// Relinks a zone that holds just these cards.
    #[inline(always)]
    pub fn restack(&mut self, zone: PlaceId, order: &[CardId]) {
        let own_node = self.program.layout.node(zone);
        let mut below = own_node;
        for &card in order {
            self.link(below, card);
            below = card.into();
        }
        self.link(below, own_node);
        self.put_node(own_node, IS_SORTED, false);
    }

    #[inline(always)]
    pub fn turn(&mut self, cards: Reg, up: bool) {
        for index in 0..self.card_words() {
            let (cards, before) = (self.word(cards, index), self.word(layout::FACE_UP, index));
            let after = if up { before | cards } else { before & !cards };
            self.put(layout::FACE_UP + index, after);
            for card in sets::members(index, (before ^ after) & self.word(layout::ON_BOARD, index)) {
                self.turn_card(card.into(), up);
            }
        }
    }

    #[inline(always)]
    pub fn turn_card(&mut self, card: CardId, up: bool) {
        self.mark(layout::FACE_UP, card, up);
        let place = self.place_of(card);
        if self.program.layout.is_cell(place) {
            self.disturb(place);
            if self.top(place) == card.index() {
                self.mark(layout::TOP_FACE_UP, place, up);
            }
        }
    }

    #[inline(always)]
    pub fn set_owner(&mut self, card: CardId, owner: u64) {
        let (layout, place, width) = (&self.program.layout, self.place_of(card), self.card_words());
        let (owned, before) =
            (|owner: usize| layout.owned_cards.entry(owner.min(layout.players), width), self.owned_like(card.index()));
        self.mark(owned(self.node(card, OWNER)), card, false);
        self.mark(owned(to_index(owner)), card, true);
        self.rewrite(Self::address(card, OWNER), owner);
        if layout.is_cell(place) {
            self.disturb(place);
            if self.top(place) == card.index() {
                self.toggle(before, place);
                self.toggle(self.owned_like(card.index()), place);
            }
        }
    }

    pub fn above(&self, card: CardId) -> Bits {
        let next = |node: &usize| Some(self.node(*node, ABOVE)).filter(|&card| card < self.program.layout.cards);
        std::iter::successors(next(&card.index()), next).collect()
    }

    #[inline(always)]
    pub fn topped(&self, cards: Reg) -> Bits {
        let mut cells = Bits::EMPTY;
        for index in 0..self.card_words() {
            for card in sets::members(index, self.word(cards, index) & self.word(layout::ON_BOARD, index)) {
                let (cell, is_top) = (self.node(card, PLACE), self.node(card, ABOVE) >= self.program.layout.cards);
                cells.0[if WIDE { cell / 64 % SET_WORDS } else { 0 }] |= u64::from(is_top) << (cell % 64);
            }
        }
        cells
    }
}
