//! The running position, as a fingerprint reads it.

use super::Machine;
use crate::bits::Bits;
use crate::bytecode::layout::{ABOVE, FACE_UP, OWNER, field};
use crate::model::fingerprint::Stored;
use crate::model::{CardId, PlaceId, PlayerId, Value, VariableId};

impl<const W: usize> Stored for Machine<'_, W> {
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
        let base = self.program.layout.variables[variable];
        match self.program.model.world.variables[variable].ty.is_set() {
            true => Value::Set(Bits::from_words(&self.set(base.entry(index, W)).0)),
            false => Value::One(self.number(base + index)),
        }
    }
}
