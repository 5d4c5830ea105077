//! Lowers shuffles, picks and throws.

use super::Codegen;
use crate::bytecode::address::{Label, Reg};
use crate::bytecode::op::Op;
use crate::bytecode::program::{Note, Slot};
use crate::lower::emit::Lifetime;
use crate::lower::scope::Operand;
use crate::model::rules::LocalInfo;
use crate::model::{Expr, Local, Node, Prim, Type, Value};

impl Codegen<'_> {
    pub fn shuffle(&mut self, zone: Reg) {
        let resume = self.out.here();
        self.out.emit(Op::Shuffle { zone, resume });
        self.out.note(Note::Shuffled { zone });
    }

    pub fn pick(&mut self, local: Local, things: &Expr) {
        let ty = self.model.type_of(local);
        let (to, target) = (self.out.register(ty, Lifetime::Frame), self.missing(things.span));
        let resume = match &things.node {
            _ if let Type::Set(kind) = things.ty => {
                let set = self.hold(things, Lifetime::Frame);
                let set = self.out.reg(&set);
                self.out.emit(Op::IfEmpty { set, when: true, target, width: self.width(things.ty) });
                let resume = self.out.here();
                self.out.emit(Op::Pick {
                    to,
                    set,
                    kind: self.out.narrow(self.out.pools.picked.len()),
                    resume,
                    width: self.width(things.ty),
                });
                self.out.pools.picked.push(kind);
                resume
            }
            Node::Call(Prim::Range, ends) => {
                let [least, most] =
                    [0, 1].map(|end| self.hold(&ends[end], Lifetime::Frame)).map(|end| self.out.reg(&end));
                self.roll(to, least, most, target)
            }
            _ => self.pick_from_list(to, things, target),
        };
        self.picked(local, to, resume);
    }

    fn picked(&mut self, local: Local, reg: Reg, resume: Label) {
        let LocalInfo { ty, is_secret, .. } = self.model.locals[local.0];
        // The number of a set of cards in its list would give the cards away.
        self.out.pools.secret_rolls.extend((is_secret || ty == Type::CARDS).then_some(resume));
        self.out.note(Note::Picked { value: Slot { reg, ty }, is_secret });
        self.scope[local] = Some(Operand::Reg(reg));
        self.scope.chosen.insert(local);
    }

    pub fn throw(&mut self, local: Local, number: usize) {
        let die = &self.model.world.dice[number];
        let (to, least, most) =
            (self.out.register(die.ty, Lifetime::Frame), self.out.constant(1), self.out.constant(die.faces.len()));
        let (table, resume) = (self.out.table(&[&[Value::NONE], &die.faces[..]].concat(), die.ty), self.out.here());
        self.out.pools.throws.push((resume, number));
        self.out.emit(Op::Roll { to, least, most, resume });
        self.out.emit(Op::Table { to, index: to, table });
        self.picked(local, to, resume);
    }

    /// Gives the label at which it resumes.
    fn roll(&mut self, to: Reg, least: Reg, most: Reg, if_empty: Label) -> Label {
        self.out.emit(Op::IfLess { a: most, b: least, when: true, target: if_empty });
        let resume = self.out.here();
        self.out.emit(Op::Roll { to, least, most, resume });
        resume
    }

    /// Counts the list, rolls a number, and goes through it again to that member.
    fn pick_from_list(&mut self, to: Reg, list: &Expr, if_empty: Label) -> Label {
        let ty = list.ty.member().unwrap_or(Type::Unknown);
        let (count, zero, one, done) = (
            self.out.register(Type::NUMBER, Lifetime::Frame),
            self.out.constant(0),
            self.out.constant(1),
            self.out.label(),
        );
        self.out.emit(Op::Copy { to: count, from: zero });
        self.each(list, Lifetime::Temporary, &mut |this, _| this.out.emit(Op::Add { to: count, a: count, b: one }));
        let resume = self.roll(count, one, count, if_empty);
        self.each(list, Lifetime::Temporary, &mut |this, member| {
            this.out.copy(to, &member, ty);
            this.out.emit(Op::Arithmetic { prim: Prim::Subtract, to: count, a: count, b: one });
            this.out.emit(Op::IfEqual { a: count, b: zero, when: true, target: done });
        });
        self.out.place(done);
        resume
    }
}
