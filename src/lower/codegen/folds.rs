//! Lowers the formulas that are built on loops: filters, unions, sums and extremes.

use super::Codegen;
use crate::bytecode::address::{Label, Reg};
use crate::bytecode::op::Op;
use crate::lower::emit::Lifetime;
use crate::lower::opt::sums::{self, Weights};
use crate::lower::scope::Operand;
use crate::model::{Expr, Fold, Local, Node, Type, Value};

impl Codegen<'_> {
    /// A filter, union, sum or extreme over a collection.
    pub fn fold(&mut self, fold: Fold, local: Local, source: &Expr, body: &Expr, whole: &Expr) -> Operand {
        if fold == Fold::Filter {
            return self.filter(local, source, body);
        }
        let to = self.out.temporary(whole.ty);
        let start = match fold {
            Fold::Gather => Value::EMPTY,
            Fold::Sum => Value::One(0),
            Fold::Max => Value::NONE,
            _ => Value::One(i64::MAX),
        };
        self.out.set(to, start.clone(), whole.ty);
        if fold == Fold::Sum
            && let Some(weights) = sums::weights(&mut self.masker(), local, source.ty, body)
        {
            let (set, done) = (self.value(source), self.out.label());
            self.weigh(to, &set, source.ty, &weights, done);
            if !weights.unusual.is_empty() {
                let (spare, all) =
                    (self.scope.spares()[0], Expr::new(Node::Local(self.scope.spares()[0]), source.ty, source.span));
                self.with(spare, Some(set), |this| this.accumulate(to, fold, local, &all, body, whole));
            }
            self.out.place(done);
            return Operand::Reg(to);
        }
        self.accumulate(to, fold, local, source, body, whole);
        if matches!(fold, Fold::Max | Fold::Min) {
            let (b, target) = (self.out.constant(start), self.missing(whole.span));
            self.out.emit(Op::IfEqual { a: to, b, when: true, target });
        }
        Operand::Reg(to)
    }

    /// Adds up the weights of a set and jumps, unless it has unusual members.
    fn weigh(&mut self, to: Reg, set: &Operand, ty: Type, weights: &Weights, done: Label) {
        let (a, width, unusual) = (self.out.reg(set), self.width(ty), self.out.label());
        if !weights.unusual.is_empty() {
            let b = self.out.constant(weights.unusual);
            self.out.emit(Op::IfDisjoint { a, b, when: false, target: unusual, width });
        }
        let (members, count) = (self.out.temporary(ty), self.out.temporary(Type::NUMBER));
        for plane in weights.planes.iter().rev() {
            let b = self.out.constant(*plane);
            self.out.emit(Op::And { to: members, a, b, width });
            self.out.emit(Op::Count { to: count, set: members, width });
            self.out.emit(Op::Add { to, a: to, b: to });
            self.out.emit(Op::Add { to, a: to, b: count });
        }
        self.out.jump(done);
        self.out.place(unusual);
    }

    fn accumulate(&mut self, to: Reg, fold: Fold, local: Local, source: &Expr, body: &Expr, whole: &Expr) {
        self.each(source, Lifetime::Temporary, &mut |this, member| {
            let b = this.with(local, Some(member), |this| this.value_reg(body));
            match fold {
                Fold::Gather => this.out.emit(Op::Or { to, a: to, b, width: this.width(whole.ty) }),
                Fold::Sum => this.out.emit_at(Op::Add { to, a: to, b }, whole.span),
                _ => {
                    let (skip, (lesser, greater)) =
                        (this.out.label(), if fold == Fold::Max { (to, b) } else { (b, to) });
                    this.out.emit(Op::IfLess { a: lesser, b: greater, when: false, target: skip });
                    this.out.emit(Op::Copy { to, from: b });
                    this.out.place(skip);
                }
            }
        });
    }

    fn filter(&mut self, local: Local, source: &Expr, condition: &Expr) -> Operand {
        let (source, tests) = self.masker().masked(local, source, condition);
        if tests.is_empty() {
            return self.value(&source);
        }
        self.passing(local, &source, &tests)
    }

    /// The members that pass the tests, tried one by one.
    pub fn passing(&mut self, local: Local, source: &Expr, tests: &[&Expr]) -> Operand {
        let set = self.out.temporary(source.ty);
        self.out.set(set, Value::EMPTY, source.ty);
        self.each_passing(local, source, tests, Lifetime::Temporary, &mut |this, member| {
            let member = this.out.reg(&member);
            this.out.emit(Op::Insert { set, member, width: this.width(source.ty) });
        });
        Operand::Reg(set)
    }
}
