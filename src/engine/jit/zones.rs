//! Machine code that moves several cards between two known zones. Its registers are those of [`super::piles`].

use super::piles::{BIT, CARD, HERE, OVER, UNDER, field, of, on_bit};
use super::writer::{RAX, RCX, RDX, Writer, at, emit, with_word};
use crate::bytecode::address::Reg;
use crate::bytecode::layout::{self, ABOVE, BELOW, IS_SORTED, NODE_WORDS, PLACE};
use crate::model::PlaceId;

impl Writer<'_> {
    /// The zone whose number is there, if that is a constant.
    pub fn zone_at(&self, number: Reg) -> Option<PlaceId> {
        self.program.model.world.zone_places().nth(usize::try_from(self.constant(number)?).ok()?)
    }

    /// The zone whose own set this is.
    pub fn zone_of(&self, cards: Reg) -> Option<PlaceId> {
        self.program.model.world.zone_places().find(|&zone| self.program.layout.contents_of(zone) == cards)
    }

    /// Puts one zone's whole pile on another's.
    pub fn stack(&mut self, from: PlaceId, to: PlaceId, up: bool) {
        let (layout, onward) = (&self.program.layout, self.onward());
        let [from_node, to_node] = [from, to].map(|place| layout.node(place));
        self.forget_registers();
        emit!(self
          ; mov rsi, [words + of(from_node, ABOVE)]; cmp rsi, layout.cards as i32; jae =>onward
          ; mov Rq(OVER), [words + of(from_node, BELOW)]
          ; mov Rq(UNDER), [words + of(to_node, BELOW)]
          ; mov QWORD [words + of(from_node, ABOVE)], from_node as i32
          ; mov QWORD [words + of(from_node, BELOW)], from_node as i32
          ; mov [words + of(to_node, BELOW)], Rq(OVER)
          ; mov QWORD [words + of(to_node, IS_SORTED)], 0
        );
        [(RAX, UNDER), (RCX, CARD), (RDX, OVER)].into_iter().for_each(|(out, node)| self.node(out, node));
        emit!(self
          ; mov [words + rax + field(ABOVE)], rsi
          ; mov [words + rcx + field(BELOW)], Rq(UNDER)
          ; mov QWORD [words + rdx + field(ABOVE)], to_node as i32
        );
        for word in 0..layout.card_words() {
            let ([from_set, to_set], again, done) =
                ([from, to].map(|zone| at(layout.contents_of(zone) + word)), self.label(), self.label());
            emit!(self
              ; mov rdx, [words + from_set]; test rdx, rdx; jz =>done
              ; mov QWORD [words + from_set], 0; or [words + to_set], rdx
            );
            match at(layout::FACE_UP + word) {
                face_up if up => emit!(self; or [words + face_up], rdx),
                face_up => emit!(self; andn rax, rdx, [words + face_up]; mov [words + face_up], rax),
            }
            emit!(self
              ; =>again; tzcnt rax, rdx; imul eax, eax, 8 * NODE_WORDS as i32
              ; mov QWORD [words + rax + of(64 * word, PLACE)], to.index() as i32
              ; blsr rdx, rdx; jnz =>again; =>done
            );
        }
    }

    /// Leaves the number that are still owed in [`HERE`].
    pub fn deal(&mut self, count: Reg, [from, to]: [PlaceId; 2], up: bool) {
        let (layout, again, done) = (&self.program.layout, self.label(), self.label());
        let (is_wide, [from_node, to_node]) = (layout.card_words() > 1, [from, to].map(|place| layout.node(place)));

        with_word!(self, count; mov rax,);
        self.forget_registers();
        emit!(self
          ; xor Rd(HERE), Rd(HERE); test rax, rax; cmovg Rq(HERE), rax
          ; mov rsi, [words + of(from_node, BELOW)]
          ; mov Rq(UNDER), [words + of(to_node, BELOW)]
        );
        self.node(RCX, UNDER);
        emit!(self
          ; test Rq(HERE), Rq(HERE); jz =>done
          ; =>again
          ; cmp rsi, layout.cards as i32; jae =>done
          ; mov [words + rcx + field(ABOVE)], rsi
          ; imul ecx, esi, 8 * NODE_WORDS as i32
          ; mov Rq(OVER), [words + rcx + field(BELOW)]
          ; mov [words + rcx + field(BELOW)], Rq(UNDER)
          ; mov QWORD [words + rcx + field(PLACE)], to.index() as i32
        );
        self.find_bit(CARD, is_wide);
        on_bit!(self, is_wide, xor, layout.contents_of(from));
        on_bit!(self, is_wide, or, layout.contents_of(to));
        self.set_side(up, is_wide);
        emit!(self
          ; mov Rq(UNDER), rsi; mov rsi, Rq(OVER); dec Rq(HERE); jnz =>again
          ; =>done
          ; mov QWORD [words + rcx + field(ABOVE)], to_node as i32
          ; mov [words + of(to_node, BELOW)], Rq(UNDER)
          ; mov QWORD [words + of(to_node, IS_SORTED)], 0
          ; mov [words + of(from_node, BELOW)], rsi
        );
        self.node(RAX, CARD);
        emit!(self; mov QWORD [words + rax + field(ABOVE)], from_node as i32);
    }
}
