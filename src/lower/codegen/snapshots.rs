//! A `for` goes through its things as they were at its start. A list is usually made as it is gone through, so one
//! that the loop's body could change is written into the frame first.

use super::Codegen;
use super::loops::Body;
use crate::bytecode::op::Op;
use crate::limits;
use crate::lower::emit::Lifetime;
use crate::lower::scope::Operand;
use crate::model::eval::Fault;
use crate::model::{Expr, Fold, Node, Prim, Type, Value};

impl<'a> Codegen<'a> {
    /// The most members that the collection can have, if that is evident.
    fn longest(&mut self, things: &Expr) -> Option<usize> {
        match (&things.node, things.ty) {
            (_, Type::Set(kind)) => Some(self.model.world.extent(kind)),
            (Node::Let(_, _, inner) | Node::Each(Fold::Filter | Fold::Groups, _, inner, _), _) => self.longest(inner),
            (Node::Each(Fold::Flatten, _, source, inner), _) => self.longest(source)?.checked_mul(self.longest(inner)?),
            (Node::Call(Prim::List, items), _) => Some(items.len()),
            (Node::Call(Prim::Concat, parts), _) => self.longest(&parts[0])?.checked_add(self.longest(&parts[1])?),
            (Node::Call(Prim::Range, ends), _) => {
                usize::try_from((self.known(&ends[1])?.one() - self.known(&ends[0])?.one() + 1).max(0)).ok()
            }
            _ => None,
        }
    }

    /// Runs `body` for each member of the list as it is now.
    pub fn each_in_snapshot(&mut self, list: &Expr, body: Body<'_, 'a>) {
        let ty = list.ty.member().unwrap_or(Type::Unknown);
        let most = limits::SNAPSHOT_WORDS / self.layout.words(ty);
        let room = self.longest(list).map_or(most, |longest| longest.clamp(1, most));
        let base = self.out.frame_slots(vec![ty; room])[0].reg;
        if self.out.is_too_large() {
            return;
        }
        let [count, index] = [(); 2].map(|()| self.out.register(Type::NUMBER, Lifetime::Frame));
        let (zero, one, room) = (self.out.constant(0), self.out.constant(1), self.out.constant(Value::from(room)));
        self.out.emit(Op::Copy { to: count, from: zero });
        self.each(list, Lifetime::Frame, &mut |this, member| {
            let (from, fits) = (this.out.reg(&member), this.out.label());
            this.out.emit(Op::IfLess { a: count, b: room, when: true, target: fits });
            this.out.emit_at(Op::Fail { fault: Fault::ListTooLong }, list.span);
            this.out.place(fits);
            this.out.emit(if ty.is_set() {
                Op::StoreSet { base, index: count, from, width: this.width(ty) }
            } else {
                Op::Store { base, index: count, from }
            });
            this.out.emit(Op::Add { to: count, a: count, b: one });
        });
        let (to, done) = (self.out.register(ty, Lifetime::Frame), self.out.label());
        self.out.emit(Op::Copy { to: index, from: zero });
        self.out.emit(Op::Arithmetic { prim: Prim::Subtract, to: count, a: count, b: one });
        self.out.emit(Op::IfLess { a: count, b: index, when: true, target: done });
        let target = self.out.here();
        self.out.emit(if ty.is_set() {
            Op::LoadSet { to, base, index, width: self.width(ty) }
        } else {
            Op::Load { to, base, index, stride: 1 }
        });
        body(self, Operand::Reg(to));
        self.out.emit_at(Op::NextNumber { counter: index, last: count, target }, list.span);
        self.out.place(done);
    }
}
