//! The instructions that walk or move piles and search the board. None of them can pause or fail.

use super::Machine;
use crate::bits::Bits;
use crate::bytecode::address::Offset;
use crate::bytecode::op::{Facing, Op};
use crate::model::{Area, CardId, NONE};

/// Runs one, and gives the offset that it jumps to, if it does. `order` is scratch space.
#[inline(always)]
pub fn run_large_step<const W: usize>(m: &mut Machine<W>, op: &Op, order: &mut Vec<CardId>) -> Option<Offset> {
    let (layout, world) = (&m.program.layout, &m.program.model.world);
    match *op {
        Op::Gather { to, base, indices } => {
            m.put_set(to, m.set(indices).iter().fold(Bits::EMPTY, |all, index| all | m.set(base.entry(index, W))))
        }
        Op::Nth { to, set, index, cards, target } => {
            let (set, skip) = (m.set(set), m.index(index).wrapping_sub(1));
            if skip >= set.len() {
                return Some(target);
            } else if cards && set.len() > 1 {
                m.in_order(set, order);
                m.put_id(to, order[skip]);
            } else {
                m.put(to, set.nth(skip) as u64);
            }
        }
        Op::PlaceOf { to, card, area } => {
            let place = m.place_of(m.id(card));
            let is_there = layout.is_cell(place) == (area == Area::Cell);
            m.put(
                to,
                if is_there { (place.index() - layout.place(area, 0_usize).index()) as u64 } else { NONE as u64 },
            );
        }
        Op::Above { to, card } => m.put_set(to, m.above(m.id(card))),
        Op::Topped { to, cards } => m.put_set(to, m.topped(m.set(cards))),
        Op::Spread { to, pattern, cells } => m.put_set(to, m.spread(m.index(pattern), m.set(cells))),
        Op::Slide { to, pattern, cell, open } => {
            m.put_set(to, world.board.slide(m.index(cell), &world.patterns[m.index(pattern)], m.set(open)))
        }
        Op::Connected { to, pattern, start, cells } => {
            m.put_set(to, m.connected(m.index(pattern), m.set(start), m.set(cells)))
        }
        Op::Line { to, cell, cells } => m.put(to, m.line(m.index(cell), m.set(cells)) as u64),
        Op::IfNoLine { cell, cells, length, table, when, target } => {
            return (m.has_line(m.index(cell), m.set(cells), length, table) != when).then_some(target);
        }
        Op::CellAt { to, column, row } => {
            let [x, y] = [column, row].map(|reg| (m.number(reg) as i32).saturating_sub(1));
            m.put(to, world.board.at((x, y)).map_or(NONE as u64, |cell| cell as u64));
        }

        Op::Along { to, routes, cells } => m.put_set(to, m.along(m.set(routes), m.set(cells))),
        Op::Distance { to, way, by_routes, start, open, goals } => {
            m.put(to, m.distance(m.way(way, by_routes), m.set(start), m.set(open), m.set(goals)) as u64)
        }
        Op::Within { to, way, by_routes, start, open, limit } => {
            m.put_set(to, m.within(m.way(way, by_routes), m.set(start), m.set(open), m.number(limit)))
        }
        Op::PutOnCell { card, cell, facing } => m.put_on(m.id(card), m.id(cell), true, facing),
        Op::PutInZone { card, zone, facing } => {
            m.put_on(m.id(card), layout.place(Area::Zone, m.index(zone)), false, facing)
        }
        Op::PutAll { cards, place, area, facing, under } => {
            let place = layout.place(area, m.index(place));
            m.put_all(m.set(cards), place, area == Area::Cell, facing, under, order)
        }
        Op::Deal { count, left, from, place, area, facing, target } => {
            let (from, place) = (layout.place(Area::Zone, m.index(from)), layout.place(area, m.index(place)));
            let wanted = m.number(count).max(0);
            let dealt = wanted.min(m.set(m.contents(from)).len() as i64);
            m.put(left, (wanted - dealt) as u64);
            if area == Area::Zone && facing != Facing::Usual && from != place {
                m.deal_to_zone(dealt, from, place, facing == Facing::Up);
            } else if area == Area::Zone {
                m.deal_singly(dealt, from, place, facing);
            } else {
                (0..dealt).for_each(|_| m.put_on(m.top(from).into(), place, true, facing));
            }
            return (dealt == wanted).then_some(target);
        }
        Op::TurnCard { card, up } => m.turn_card(m.id(card), up),
        Op::Turn { cards, up } => m.turn(m.set(cards), up),
        Op::SetOwner { card, owner } => m.set_owner(m.id(card), m.get(owner)),
        _ => unreachable!("it is not a large step"),
    }
    None
}
