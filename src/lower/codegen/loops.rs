//! Lowers loops over sets and lists.

use super::Codegen;
use crate::bits::Bits;
use crate::bytecode::address::{Label, Reg};
use crate::bytecode::op::Op;
use crate::lower::emit::Lifetime;
use crate::lower::opt::FREE_COPIES;
use crate::lower::scope::Operand;
use crate::model::{Expr, Fold, Local, Node, Prim, Type, Value};

/// Lowers one round of a loop, given the member.
pub(super) type Body<'b, 'a> = &'b mut dyn FnMut(&mut Codegen<'a>, Operand);

const MOST_UNROLLED: usize = 4;

impl<'a> Codegen<'a> {
    /// Loop unrolling: the players to write a loop out for, so that their zones and regions are known.
    pub fn unrolled(&mut self, things: &Expr) -> Option<Bits> {
        let is_players =
            self.passes.unroll && things.ty == Type::PLAYERS && self.folder.copies <= FREE_COPIES / MOST_UNROLLED;
        is_players.then(|| self.known(things)).flatten().map(|set| set.set()).filter(|set| set.len() <= MOST_UNROLLED)
    }

    /// Runs `body` for each member. A statement's loop takes cards in the order in which they lie.
    pub fn each(&mut self, things: &Expr, lifetime: Lifetime, body: Body<'_, 'a>) {
        if self.out.is_too_large() {
            return;
        }
        if let Some(players) = self.unrolled(things) {
            return self.write_out(players.iter().collect(), |this, player| body(this, Operand::Const(player.into())));
        }
        if things.ty.is_list() {
            return self.each_in_list(things, lifetime, body);
        }
        let hoisting = if lifetime == Lifetime::Temporary { self.begin_loop() } else { None };
        let member_type = things.ty.member().unwrap_or(Type::Unknown);
        let (to, rest, done) =
            (self.out.register(member_type, lifetime), self.out.register(things.ty, lifetime), self.out.label());
        if things.ty == Type::CARDS && lifetime == Lifetime::Frame {
            self.value_into(rest, things);
            return self.test_first(|this| body(this, Operand::Reg(to)), |target| Op::NextCard { to, rest, target });
        }
        let set = self.value_reg(things);
        self.out.emit(Op::First { to, rest, set, target: done, width: self.width(things.ty) });
        let target = self.out.here();
        self.in_rounds(&hoisting, |this| body(this, Operand::Reg(to)));
        self.out.emit(Op::Next { to, rest, target, width: self.width(things.ty) });
        self.out.place(done);
    }

    /// Lowers a copy of something for each of the items.
    fn write_out<T>(&mut self, items: Vec<T>, mut lower: impl FnMut(&mut Self, T)) {
        let outer = self.folder.copies;
        self.folder.copies = outer.saturating_mul(items.len());
        items.into_iter().for_each(|item| self.briefly(|this| lower(this, item)));
        self.folder.copies = outer;
    }

    /// A loop whose step runs before the first round as well.
    fn test_first(&mut self, body: impl FnOnce(&mut Self), step: impl FnOnce(Label) -> Op<Label>) {
        let next = self.out.label();
        self.out.jump(next);
        let round = self.out.here();
        body(self);
        self.out.place(next);
        self.out.emit(step(round));
    }

    pub fn each_passing(
        &mut self,
        local: Local,
        things: &Expr,
        tests: &[&Expr],
        lifetime: Lifetime,
        body: Body<'_, 'a>,
    ) {
        self.each(things, lifetime, &mut |this, member| {
            let skip = this.out.label();
            this.with(local, Some(member.clone()), |this| tests.iter().for_each(|test| this.branch(test, false, skip)));
            body(this, member);
            this.out.place(skip);
        });
    }

    fn each_in_list(&mut self, list: &Expr, lifetime: Lifetime, body: Body<'_, 'a>) {
        match &list.node {
            Node::Let(local, value, inner) => {
                let value = self.hold(value, lifetime);
                self.with(*local, Some(value), |this| this.each(inner, lifetime, body));
            }
            Node::If(condition, then, otherwise) => {
                let (other, done) = (self.out.label(), self.out.label());
                self.branch(condition, false, other);
                self.write_out(vec![(then, Some(other)), (otherwise, None)], |this, (list, next)| {
                    this.each(list, lifetime, body);
                    if let Some(next) = next {
                        this.out.jump(done);
                        this.out.place(next);
                    }
                });
                self.out.place(done);
            }
            Node::Call(Prim::List, items) => {
                let items: Vec<Operand> = items.iter().map(|item| self.hold(item, lifetime)).collect();
                self.write_out(items, body);
            }
            Node::Call(Prim::Concat, parts) => {
                self.write_out(parts.iter().collect(), |this, part| this.each(part, lifetime, body))
            }
            Node::Call(Prim::Range, ends) => {
                let (counter, done) = (self.out.register(Type::NUMBER, lifetime), self.out.label());
                self.value_into(counter, &ends[0]);
                let last = self.hold(&ends[1], lifetime);
                let last = self.out.reg(&last);
                self.out.emit(Op::IfLess { a: last, b: counter, when: true, target: done });
                let target = self.out.here();
                body(self, Operand::Reg(counter));
                self.out.emit_at(Op::NextNumber { counter, last, target }, list.span);
                self.out.place(done);
            }
            Node::Call(Prim::Subsets, parts) => {
                let [subset, cards, sizes, most] =
                    [Type::CARDS, Type::CARDS, Type::NUMBER, Type::NUMBER].map(|ty| self.out.register(ty, lifetime));
                [cards, sizes, most].into_iter().zip(parts).for_each(|(to, part)| self.value_into(to, part));
                self.out.set(subset, Value::EMPTY, Type::CARDS);
                self.test_first(
                    |this| body(this, Operand::Reg(subset)),
                    |target| Op::NextSubset { subset, cards, sizes, target },
                );
            }
            Node::Each(Fold::Filter, local, source, test) => self.each_passing(*local, source, &[test], lifetime, body),
            Node::Each(Fold::Flatten, local, source, inner) => self.each(source, lifetime, &mut |this, member| {
                this.with(*local, Some(member), |this| this.each(inner, lifetime, body));
            }),
            Node::Each(fold, local, source, key) => {
                self.each_group(*fold == Fold::Runs, *local, source, key, lifetime, body)
            }
            _ => unreachable!("a list is never stored"),
        }
    }

    /// Each group of cards with one key. For runs, also that group joined with those of the keys after it.
    fn each_group(
        &mut self,
        runs: bool,
        local: Local,
        source: &Expr,
        key: &Expr,
        lifetime: Lifetime,
        body: Body<'_, 'a>,
    ) {
        let [cards, rest, group] = [(); 3].map(|()| self.out.register(Type::CARDS, lifetime));
        let (wanted, done) = (self.out.register(key.ty, lifetime), self.out.label());
        self.value_into(cards, source);
        self.out.copy(rest, &Operand::Reg(cards), Type::CARDS);
        let next_start = self.out.here();
        let (card, unused) = (self.out.temporary(Type::CARD), self.out.temporary(Type::CARDS));
        self.out.emit(Op::First { to: card, rest: unused, set: rest, target: done, width: self.layout.widths.cards });
        self.with(local, Some(Operand::Reg(card)), |this| this.value_into(wanted, key));
        let found = self.with_key(cards, local, key, wanted);
        self.out.emit(Op::Minus { to: rest, a: rest, b: found, width: self.layout.widths.cards });
        self.out.copy(group, &Operand::Reg(found), Type::CARDS);
        let round = self.out.here();
        body(self, Operand::Reg(group));
        if runs {
            let one = self.out.constant(1);
            self.out.emit(Op::Add { to: wanted, a: wanted, b: one });
            let more = self.with_key(cards, local, key, wanted);
            self.out.emit(Op::Or { to: group, a: group, b: more, width: self.layout.widths.cards });
            self.out.emit(Op::IfEmpty { set: more, when: false, target: round, width: self.layout.widths.cards });
        }
        self.out.jump(next_start);
        self.out.place(done);
    }

    fn with_key(&mut self, cards: Reg, local: Local, key: &Expr, wanted: Reg) -> Reg {
        let (found, card, rest) =
            (self.out.temporary(Type::CARDS), self.out.temporary(Type::CARD), self.out.temporary(Type::CARDS));
        let (skip, done) = (self.out.label(), self.out.label());
        self.out.set(found, Value::EMPTY, Type::CARDS);
        self.out.emit(Op::First { to: card, rest, set: cards, target: done, width: self.layout.widths.cards });
        let target = self.out.here();
        let key = self.with(local, Some(Operand::Reg(card)), |this| this.value_reg(key));
        self.out.emit(Op::IfEqual { a: key, b: wanted, when: false, target: skip });
        self.out.emit(Op::Insert { set: found, member: card, width: self.layout.widths.cards });
        self.out.place(skip);
        self.out.emit(Op::Next { to: card, rest, target, width: self.layout.widths.cards });
        self.out.place(done);
        found
    }
}
