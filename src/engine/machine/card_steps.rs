//! The instructions that walk or move piles. None of them can pause or fail.

use super::{Machine, sets};
use crate::bits::Bits;
use crate::bytecode::address::Offset;
use crate::bytecode::op::Op;
use crate::model::{Area, NONE};

/// Runs one, and gives the offset that it jumps to, if it does.
#[inline(always)]
pub fn run_card_step<const WIDE: bool>(m: &mut Machine<WIDE>, op: &Op) -> Option<Offset> {
    let (layout, card_words) = (&m.program.layout, m.card_words());
    match *op {
        Op::Gather { to, base, indices, width } => {
            let mut all: Bits = Bits::EMPTY;
            for index in 0..m.width(width) {
                for set in sets::members(index, m.word(indices, index)).map(|entry| base.entry(entry, card_words)) {
                    sets::each_word(card_words, |index| all.0[index] |= m.word(set, index));
                }
            }
            m.put_set(to, card_words, &all);
        }
        Op::Nth { to, set, index, cards: true, target, .. } => match m.nth_card(set, m.index(index).wrapping_sub(1)) {
            Some(card) => m.put_id(to, card),
            None => return Some(target),
        },
        Op::Nth { to, set, index, target, width, .. } => {
            let (width, skip) = (m.width(width), m.index(index).wrapping_sub(1));
            if skip >= m.count(set, width) {
                return Some(target);
            }
            m.put_id(to, sets::nth(width, |index| m.word(set, index), skip, m.has_bit_deposit));
        }
        Op::PlaceOf { to, card, area } => {
            let (place, first) = (m.place_of(m.id(card)), layout.place(area, 0_usize));
            let is_there = layout.is_cell(place) == (area == Area::Cell);
            m.put(to, if is_there { (place.index() - first.index()) as u64 } else { NONE as u64 });
        }
        Op::Above { to, card } => m.put_set(to, card_words, &m.above(m.id(card))),
        Op::Topped { to, cards } => m.put_set(to, m.cell_words(), &m.topped(cards)),
        Op::PutOnCell { card, cell, facing } => m.put_on(m.id(card), m.id(cell), true, facing),
        Op::PutInZone { card, zone, facing } => {
            m.put_on(m.id(card), layout.place(Area::Zone, m.index(zone)), false, facing)
        }
        Op::PutAll { cards, place, area, facing, under } => {
            m.put_all(cards, layout.place(area, m.index(place)), area == Area::Cell, facing, under)
        }
        Op::Deal { count, left, from, place, area, facing, target } => {
            let (from, place) = (layout.place(Area::Zone, m.index(from)), layout.place(area, m.index(place)));
            let mut owed = m.number(count).max(0);
            if area == Area::Zone && from != place {
                owed = m.deal_to_zone(owed, from, place, m.lands_up(place, facing));
            } else {
                for _ in 0..owed.min(m.count(m.contents(from), card_words) as i64) {
                    m.put_on(m.top(from).into(), place, area == Area::Cell, facing);
                    owed -= 1;
                }
            }
            m.put(left, owed as u64);
            return (owed == 0).then_some(target);
        }
        Op::TurnCard { card, up } => m.turn_card(m.id(card), up),
        Op::Turn { cards, up } => m.turn(cards, up),
        Op::SetOwner { card, owner } => m.set_owner(m.id(card), m.get(owner)),
        _ => unreachable!("it is not about piles"),
    }
    None
}
