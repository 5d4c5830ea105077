//! Lowers the statements that move and turn cards, and the events that those raise.

use super::Codegen;
use crate::bits::Bits;
use crate::bytecode::address::{Label, Reg};
use crate::bytecode::assembly::Version;
use crate::bytecode::layout::{self};
use crate::bytecode::op::{Facing, Op};
use crate::bytecode::program::Taken;
use crate::bytecode::program::{Note, Slot};
use crate::lower::analysis::is_heard;
use crate::lower::emit::Lifetime;
use crate::lower::scope::Operand;
use crate::model::rules::{PLACED, TURNED};
use crate::model::world::Sight;
use crate::model::{Area, Expr, Type, Value, ZoneId};
use crate::model::{Node, Prim};

fn area_of(place: &Expr) -> Area {
    if place.ty == Type::CELL { Area::Cell } else { Area::Zone }
}

impl Codegen<'_> {
    fn facing(&self, face_up: Option<bool>, area: Area, place: &Operand) -> Facing {
        let usual = match (area, place) {
            (Area::Zone, Operand::Const(zone)) => {
                self.model.world.zones.raw.get(zone.index()).map(|zone| zone.sight == Sight::Open)
            }
            _ => None,
        };
        face_up.or(usual).map_or(Facing::Usual, |up| if up { Facing::Up } else { Facing::Down })
    }

    fn raises_placed(&self, area: Area, face_up: Option<bool>) -> bool {
        area == Area::Cell && face_up != Some(false) && is_heard(self.model, PLACED)
    }

    pub fn put(&mut self, cards: &Expr, place: &Expr, under: bool, face_up: Option<bool>) {
        let area = area_of(place);
        let raises = self.raises_placed(area, face_up);
        let lifetime = if raises { Lifetime::Frame } else { Lifetime::Temporary };
        let (taken, place) = (self.hold(cards, lifetime), self.hold(place, lifetime));
        let piles = self.whole_zones(cards).filter(|zones| {
            area == Area::Zone && !under && matches!(&place, Operand::Const(to) if !zones.contains(to.index()))
        });
        let (facing, taken, place) =
            (self.facing(face_up, area, &place), self.out.slot(&taken, cards.ty), self.out.reg(&place));
        let done = self.out.label();
        if cards.ty == Type::CARDS {
            self.out.emit(Op::IfEmpty { set: taken.reg, when: true, target: done, width: self.layout.widths.cards });
        }
        self.out.note(Note::Taking { cards: taken, how: self.scope.how_taken(cards) });
        let op = match (cards.ty, area) {
            (Type::CARD, Area::Cell) if !under => Op::PutOnCell { card: taken.reg, cell: place, facing },
            (Type::CARD, Area::Zone) if !under => Op::PutInZone { card: taken.reg, zone: place, facing },
            _ => Op::PutAll { cards: self.as_set(taken), place, area, facing, under },
        };
        match piles {
            Some(zones) => zones
                .iter()
                .map(|zone| self.layout.contents_of(self.layout.place(area, zone)))
                .for_each(|cards| self.out.emit(Op::PutAll { cards, place, area, facing, under })),
            None => self.out.emit(op),
        }
        (area == Area::Cell).then(|| self.out.tally(0, place));
        self.out.note(Note::Moved);
        if raises && self.is_one_card(cards) {
            if facing != Facing::Up {
                self.out.emit(Op::IfContains {
                    set: layout::FACE_UP,
                    member: taken.reg,
                    when: false,
                    target: done,
                    width: self.layout.widths.cards,
                });
            }
            self.raise_event(PLACED, &[Operand::Reg(taken.reg), Operand::Reg(place)]);
        } else if raises {
            self.raise_for_cards(PLACED, taken);
        }
        self.out.place(done);
    }

    /// The few zones that these are all the cards of. A whole pile is quicker to move than a set of cards.
    fn whole_zones(&mut self, cards: &Expr) -> Option<Bits> {
        const MOST: usize = 4;
        let zones = match &cards.node {
            Node::Call(Prim::CardsIn(Area::Zone) | Prim::CardsInAll(Area::Zone), zones) => {
                self.known(&zones[0])?.members()
            }
            Node::Call(Prim::Union, parts) => self.whole_zones(&parts[0])? | self.whole_zones(&parts[1])?,
            _ => return None,
        };
        Some(zones).filter(|zones| self.passes.unroll && zones.len() <= MOST)
    }

    /// Whether its event can be raised without a loop.
    fn is_one_card(&self, cards: &Expr) -> bool {
        self.passes.unroll && cards.ty == Type::CARD
    }

    fn as_set(&mut self, cards: Slot) -> Reg {
        if cards.ty == Type::CARDS {
            return cards.reg;
        }
        let set =
            self.out.produce(Type::CARDS, |to| Op::Single { to, member: cards.reg, width: self.layout.widths.cards });
        self.out.reg(&set)
    }

    /// Raises the event for each of the cards that lies face up on the board.
    fn raise_for_cards(&mut self, event: usize, cards: Slot) {
        let [card, rest] = [Type::CARD, Type::CARDS].map(|ty| self.out.register(ty, Lifetime::Frame));
        let (next, set) = (self.out.label(), self.as_set(cards));
        self.out.emit(Op::And { to: rest, a: set, b: layout::FACE_UP, width: self.layout.widths.cards });
        self.out.jump(next);
        let target = self.out.here();
        self.raise_if_on_board(event, card, next);
        self.out.place(next);
        self.out.emit(Op::NextCard { to: card, rest, target });
    }

    fn raise_if_on_board(&mut self, event: usize, card: Reg, otherwise: Label) {
        let cell = self.out.register(Type::CELL, Lifetime::Frame);
        self.out.emit(Op::IfContains {
            set: layout::ON_BOARD,
            member: card,
            when: false,
            target: otherwise,
            width: self.layout.widths.cards,
        });
        self.out.emit(Op::PlaceOf { to: cell, card, area: Area::Cell });
        self.raise_event(event, &[Operand::Reg(card), Operand::Reg(cell)]);
    }

    /// Turns one card up, and raises the event if it was down.
    fn turn_up_and_raise(&mut self, card: &Expr) {
        let (card, done) = (self.hold(card, Lifetime::Frame), self.out.label());
        let card = self.out.slot(&card, Type::CARD);
        self.out.emit(Op::IfContains {
            set: layout::FACE_UP,
            member: card.reg,
            when: true,
            target: done,
            width: self.layout.widths.cards,
        });
        self.turn_one(card, true);
        self.raise_if_on_board(TURNED, card.reg, done);
        self.out.place(done);
    }

    fn turn_one(&mut self, card: Slot, up: bool) {
        self.out.note(Note::Taking { cards: card, how: Taken::ByPosition });
        self.out.emit(Op::TurnCard { card: card.reg, up });
        self.out.note(Note::Turned);
    }

    pub fn turn_over(&mut self, cards: &Expr, up: bool) {
        let raises = up && is_heard(self.model, TURNED);
        if raises && self.is_one_card(cards) {
            return self.turn_up_and_raise(cards);
        }
        let taken = self.value(cards);
        let taken = self.out.slot(&taken, cards.ty);
        if cards.ty == Type::CARD && !raises {
            return self.turn_one(taken, up);
        }
        let mut set = self.as_set(taken);
        if raises {
            let to = self.out.temporary(Type::CARDS);
            self.out.emit(Op::Minus { to, a: set, b: layout::FACE_UP, width: self.layout.widths.cards });
            set = to;
        }
        let changing = Slot { reg: set, ty: Type::CARDS };
        self.out.note(Note::Taking { cards: changing, how: Taken::ByPosition });
        self.out.emit(Op::Turn { cards: set, up });
        self.out.note(Note::Turned);
        if raises {
            self.raise_for_cards(TURNED, changing);
        }
    }

    /// Counts an arrival at the cell, if any card is about to be dealt.
    fn tally_deal(&mut self, count: Reg, from: Reg, cell: Reg) {
        let (start, target, one, to) =
            (self.out.position(), self.out.label(), self.out.constant(1), self.out.temporary(Type::CARD));
        let base = layout::field(self.layout.node(self.layout.place(Area::Zone, 0_usize)), layout::BELOW);
        self.out.emit(Op::IfLess { a: count, b: one, when: true, target });
        self.out.emit(Op::End { to, base, place: from, target });
        self.out.tally(0, cell);
        self.out.confine(start, Version::Counted..=Version::Observed);
        self.out.place(target);
    }

    pub fn deal(&mut self, count: &Expr, from: &Expr, to: &Expr, face_up: Option<bool>) {
        let (area, left) = (area_of(to), self.out.register(Type::NUMBER, Lifetime::Frame));
        let count = self.value_reg(count);
        let (source, place) = (self.hold(from, Lifetime::Frame), self.hold(to, Lifetime::Frame));
        let (facing, from, place) = (self.facing(face_up, area, &place), self.out.reg(&source), self.out.reg(&place));
        let raises = self.raises_placed(area, face_up);
        let dealt = raises.then(|| self.out.register(Type::CARDS, Lifetime::Frame));
        let (contents, finished) = (self.layout.contents, self.out.label());
        dealt.into_iter().for_each(|to| {
            self.out.emit(Op::LoadSet { to, base: contents, index: place, width: self.layout.widths.cards })
        });
        let deal = |this: &mut Self, count: Reg| {
            (area == Area::Cell).then(|| this.tally_deal(count, from, place));
            this.out.note(Note::Dealing { count, from });
            this.out.emit(Op::Deal { count, left, from, place, area, facing, target: finished });
        };
        deal(self, count);
        let zones = &self.model.world.zones;
        let could_be = |zone: ZoneId| if let Operand::Const(known) = &source { *known == zone.into() } else { true };
        for (zone, refill) in
            zones.keys().filter(|&zone| could_be(zone)).filter_map(|zone| Some((zone, zones[zone].refills_from?)))
        {
            let (other, zone_reg) = (self.out.label(), self.out.constant(zone));
            let cards = self.layout.contents_of(self.model.world.zone_place(refill));
            if from != zone_reg {
                self.out.emit(Op::IfEqual { a: from, b: zone_reg, when: false, target: other });
            }
            self.out.emit(Op::IfEmpty { set: cards, when: true, target: finished, width: self.layout.widths.cards });
            self.out.note(Note::Moved);
            self.out.note(Note::Taking { cards: Slot { reg: cards, ty: Type::CARDS }, how: Taken::ByPosition });
            self.out.emit(Op::PutAll {
                cards,
                place: zone_reg,
                area: Area::Zone,
                facing: self.facing(None, Area::Zone, &Operand::Const(Value::from(zone))),
                under: false,
            });
            self.out.note(Note::Moved);
            self.shuffle(zone_reg);
            deal(self, left);
            self.out.jump(finished);
            self.out.place(other);
        }
        self.out.place(finished);
        self.out.note(Note::Moved);
        if let Some(before) = dealt {
            let now = self.out.temporary(Type::CARDS);
            self.out.emit(Op::LoadSet { to: now, base: contents, index: place, width: self.layout.widths.cards });
            self.out.emit(Op::Minus { to: now, a: now, b: before, width: self.layout.widths.cards });
            self.raise_for_cards(PLACED, Slot { reg: now, ty: Type::CARDS });
        }
    }
}
