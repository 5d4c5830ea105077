//! Exchanges cards for one another throughout a paused game, leaving every position as it is.

use typed_index_collections::TiSlice;

use crate::bits::Bits;
use crate::bytecode::address::Reg;
use crate::bytecode::layout::Layout;
use crate::bytecode::layout::{self, ABOVE, BELOW, NODE_WORDS, field};
use crate::bytecode::program::{Program, Slot};
use crate::engine::state::{State, WaitingList};
use crate::model::PlaceId;
use crate::model::world::Variable;
use crate::model::{CardId, Kind, NONE, Type, Value};

/// Where one state has anything to do with some cards. Found once, it serves for many exchanges among them.
#[derive(Default)]
pub struct Mentions {
    cards: Vec<usize>,
    width: usize,
    /// Words that name one of the cards.
    words: Vec<usize>,
    /// Sets that hold some of the cards but not all, with those that they hold.
    sets: Vec<(usize, Vec<usize>)>,

    rows: Vec<Row>,
    /// The zones that are known to be sorted, by the word that says so, and will not be.
    unsorted: Vec<usize>,
    /// The cards on the board, each with its cell and whether it is on top, if anything is kept that turns on their faces.
    placed: Vec<(usize, usize, bool)>,
    scratch: Vec<u64>,
    nodes: Vec<[u64; NODE_WORDS]>,
}

/// An entry for every card, which stays with the position.
struct Row {
    base: usize,
    /// The words in an entry.
    length: usize,
    /// Each card's starting entry, if those differ. They would give the card away, so only a change from them stays.
    start: Option<Vec<u64>>,
    is_number: bool,
}

impl Row {
    fn of(variable: &Variable, base: Reg, length: usize) -> Self {
        // Values that are cards are exchanged themselves.
        let is_printed = !matches!(variable.ty, Type::CARD | Type::CARDS) && !variable.has_one_start();
        let words = |value: &Value| {
            if variable.ty.is_set() { value.set().0[..length].to_vec() } else { vec![value.one() as u64] }
        };
        let start = is_printed.then(|| variable.start.iter().flat_map(words).collect());
        Self { base: base.into(), length, start, is_number: variable.ty == Type::NUMBER }
    }

    /// Fills in the entry of `other`, which takes the place of a `card` whose entry was `old`.
    fn hand_on(&self, old: &[u64], card: usize, other: usize, new: &mut [u64]) {
        let Some(start) = &self.start else { return new.copy_from_slice(old) };
        let [from, to] = [card, other].map(|card| &start[card * self.length..][..self.length]);
        match [old[0], from[0], to[0]].map(|word| word as i64) {
            _ if old == from => new.copy_from_slice(to),
            [old, from, to] if self.is_number && ![old, from, to].contains(&NONE) => {
                new[0] = (to + old - from).clamp(i32::MIN.into(), i32::MAX.into()) as u64
            }
            _ => new.copy_from_slice(old),
        }
    }
}

impl Mentions {
    pub fn find(program: &Program, state: &State, cards: Bits) -> Self {
        let (layout, world) = (&program.layout, &program.model.world);
        let sets = |base: Reg, count: usize| (0..count).map(move |index| base.entry(index, layout.card_words()));
        let links = (0..layout.cards + world.places().len()).flat_map(|node| [field(node, ABOVE), field(node, BELOW)]);
        let card_sets = [layout::FACE_UP, layout::ON_BOARD]
            .into_iter()
            .chain(sets(layout.contents, world.places().len()))
            .chain(sets(layout.owned_cards, layout.players + 1));
        let mut slots: Vec<(usize, bool)> =
            links.map(|reg| (reg.into(), false)).chain(card_sets.map(|reg| (reg.into(), true))).collect();
        let placed = |start: usize| move |slot: &Slot| (start + slot.reg.index(), slot.ty != Type::CARD);
        slots.extend(program.card_slots.iter().map(placed(0)));
        for (kind, start) in WaitingList(state.words[layout.size..].to_vec()).iter(program) {
            slots.extend(program.records[kind].card_slots.iter().map(placed(layout.size + start)));
        }
        slots.sort_unstable();
        slots.dedup();
        let mut found = Self { cards: cards.iter().collect(), width: layout.card_words(), ..Self::default() };
        for (address, is_set) in slots {
            if is_set {
                let held = Bits::from_words(&state.words[address..][..layout.card_words()]) & cards;
                found.sets.extend((!held.is_empty() && held != cards).then(|| (address, held.iter().collect())));
            } else if state.words[address] < layout.cards as u64 && cards.contains(state.words[address] as usize) {
                found.words.push(address);
            }
        }
        for card in cards.iter() {
            let place = PlaceId::new(state.words[field(card, layout::PLACE).index()] as usize);
            let is_sorted = field(layout.node(place), layout::IS_SORTED).index();
            if !layout.is_cell(place) && state.words[is_sorted] == 1 && !found.unsorted.contains(&is_sorted) {
                found.unsorted.push(is_sorted);
            } else if layout.is_cell(place) && (layout.keeps_cells_by_face || layout.hashes.is_some()) {
                found.placed.push((
                    card,
                    place.index(),
                    state.words[field(card, ABOVE).index()] >= layout.cards as u64,
                ));
            }
        }
        let per_card = world.variables.iter().zip(&layout.variables).filter(|(kept, _)| kept.per == Some(Kind::Card));
        found.rows = per_card.map(|(variable, &base)| Row::of(variable, base, layout.words(variable.ty))).collect();
        found
    }

    /// In a copy of the state that this was found in, puts `replacement[card]` wherever it has `card`.
    pub fn exchange(&mut self, layout: &Layout, state: &mut State, replacement: &TiSlice<CardId, CardId>) {
        let (words, other) = (&mut state.words[..], |card: usize| replacement[CardId::new(card)].index());
        for &address in &self.words {
            words[address] = other(words[address] as usize) as u64;
        }
        for (address, held) in &self.sets {
            let set = &mut words[*address..][..self.width];
            held.iter().for_each(|&card| set[card / 64] &= !(1 << (card % 64)));
            held.iter().for_each(|&card| set[other(card) / 64] |= 1 << (other(card) % 64));
        }
        self.unsorted.iter().for_each(|&address| words[address] = 0);
        for &(card, cell, is_top) in &self.placed {
            let (word, bit) = (|set: Reg| set.index() + cell / 64, 1 << (cell % 64));
            layout.hashes.iter().for_each(|hashes| words[word(hashes.stale)] |= bit);
            for topped in [card, other(card)].into_iter().filter(|_| is_top).filter_map(|card| layout.topped_like(card))
            {
                words[word(topped)] ^= bit;
            }
        }
        let nodes = words[field(CardId::new(0), 0).index()..].as_chunks_mut::<NODE_WORDS>().0;
        self.nodes.clear();
        self.nodes.extend(self.cards.iter().map(|&card| nodes[card]));
        self.cards.iter().zip(&self.nodes).for_each(|(&card, &node)| nodes[other(card)] = node);
        for row @ &Row { base, length, .. } in &self.rows {
            let entries = &mut words[base..][..replacement.len() * length];
            self.scratch.clear();
            self.scratch.extend_from_slice(entries);
            for &card in &self.cards {
                let (old, new) =
                    (&self.scratch[card * length..][..length], &mut entries[other(card) * length..][..length]);
                row.hand_on(old, card, other(card), new);
            }
        }
    }
}
