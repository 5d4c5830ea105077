//! The running position, as a fingerprint reads it.

use super::{Machine, sets};
use crate::bytecode::layout::CellHashes;
use crate::bytecode::layout::{ABOVE, FACE_UP, OWNER, field};
use crate::model::fingerprint::{self, Stored};
use crate::model::{CardId, PlaceId, PlayerId, Value, VariableId};

impl<const WIDE: bool> Machine<'_, WIDE> {
    /// The same as [`fingerprint::public`].
    #[inline(always)]
    pub fn fingerprint(&mut self) -> u64 {
        let world = &self.program.model.world;
        let Some(CellHashes { row, sum, stale }) = self.program.layout.hashes else {
            return fingerprint::public(world, self);
        };
        for index in 0..self.cell_words() {
            for cell in sets::members(index, std::mem::take(&mut self.words[stale.index() + index])) {
                let hash = fingerprint::of_pile(world, self, cell.into());
                self.put(sum, self.get(sum).wrapping_sub(self.get(row + cell)).wrapping_add(hash));
                self.rewrite(row.index() + cell, hash);
            }
        }
        fingerprint::with_board(world, self, self.get(sum))
    }
}

impl<const WIDE: bool> Stored for Machine<'_, WIDE> {
    #[inline(always)]
    fn pile(&self, place: PlaceId) -> impl Iterator<Item = CardId> {
        let layout = &self.program.layout;
        let above = |node: &usize| Some(self.index(field(*node, ABOVE))).filter(|&card| card < layout.cards);
        std::iter::successors(above(&layout.node(place)), above).map(CardId::new)
    }

    fn place_of(&self, card: CardId) -> PlaceId {
        Machine::place_of(self, card)
    }

    #[inline(always)]
    fn is_face_up(&self, card: CardId) -> bool {
        self.has(FACE_UP, card)
    }

    #[inline(always)]
    fn owner(&self, card: CardId) -> Option<PlayerId> {
        Some(self.index(field(card, OWNER))).filter(|&owner| owner < self.program.layout.players).map(PlayerId::new)
    }

    #[inline(always)]
    fn value(&self, variable: VariableId, index: usize) -> Value {
        let (layout, ty) = (&self.program.layout, self.program.model.world.variables[variable].ty);
        let (base, width) = (layout.variables[variable], self.width(layout.widths.of(ty)));
        if ty.is_set() {
            Value::Set(self.set(base.entry(index, width), width))
        } else {
            Value::One(self.number(base + index))
        }
    }
}
