//! Lowers conditions to jumps.

use super::Codegen;
use crate::bytecode::address::Label;
use crate::bytecode::layout;
use crate::bytecode::op::Op;
use crate::lower::analysis::is_harmless;
use crate::lower::emit::Lifetime;
use crate::lower::opt::floods::{self, Flood};
use crate::lower::opt::lines;
use crate::model::Type;
use crate::model::{Area, Expr, Fold, Local, Node, Prim};

impl Codegen<'_> {
    /// Jumps to `target` if the condition comes out as `when`, and otherwise goes on.
    pub fn branch(&mut self, condition: &Expr, when: bool, target: Label) {
        self.within(condition, |this| this.jump_on(condition, when, target));
    }

    fn jump_on(&mut self, condition: &Expr, when: bool, target: Label) {
        if self.out.is_too_large() {
            return;
        }
        if let Some(known) = self.known(condition) {
            if known.is_true() == when {
                self.out.jump(target);
            }
            return;
        }
        if let Some(table) = self.folder.tabulated(&self.scope, condition) {
            return self.branch(&table, when, target);
        }
        let onward = self.out.label();
        let (if_true, if_false) = if when { (target, onward) } else { (onward, target) };
        self.briefly(|this| match &condition.node {
            Node::Not(inner) => this.branch(inner, !when, target),
            Node::And(a, b) => {
                this.branch(a, false, if_false);
                this.branch(b, when, target);
            }
            Node::Or(a, b) => {
                this.branch(a, true, if_true);
                this.branch(b, when, target);
            }
            Node::Guard(inner) => this.catching(if_false, |this| this.branch(inner, when, target)),
            Node::Let(local, value, body) => {
                let value = this.value(value);
                this.with(*local, Some(value), |this| this.branch(body, when, target));
            }
            Node::If(test, then, otherwise) => {
                let other = this.out.label();
                this.branch(test, false, other);
                this.branch(then, when, target);
                this.out.jump(onward);
                this.out.place(other);
                this.branch(otherwise, when, target);
            }
            Node::Each(Fold::Any, local, source, test) => {
                this.search(*local, source, test, if_true);
                this.out.jump(if_false);
            }
            Node::Call(Prim::IsEmpty, set) => this.branch_on_empty(&set[0], when, target, onward),
            Node::Call(Prim::Less, sides)
                if let Node::Call(Prim::Count, counted) = &sides[0].node
                    && let Node::Call(Prim::Intersect, sets) = &counted[0].node =>
            {
                let [a, b, than] = [&sets[0], &sets[1], &sides[1]].map(|part| this.value_reg(part));
                this.out.emit(Op::IfFewer { a, b, than, when, target, width: this.width(sets[0].ty) });
            }
            Node::Call(Prim::Less, sides)
                if let Node::Call(Prim::Line, parts) = &sides[0].node
                    && let Some(length) = this.known(&sides[1])
                    && this.passes.tabulate
                    && let Some(length) = lines::testable_length(&this.model.world.board, &length) =>
            {
                let table = this.out.table(&lines::windows(&this.model.world.board, length), Type::CELLS);
                let (cell, cells) = (this.value_reg(&parts[0]), this.value_reg(&parts[1]));
                this.out.emit(Op::IfNoLine { cell, cells, length, table, when, target });
            }
            Node::Call(prim @ (Prim::Equal | Prim::Less | Prim::Contains), sides) => {
                let (a, b) = (this.value_reg(&sides[0]), this.value_reg(&sides[1]));
                this.out.emit(match prim {
                    Prim::Equal if sides[0].ty.is_set() => {
                        Op::IfSameSet { a, b, when, target, width: this.width(sides[0].ty) }
                    }
                    Prim::Equal => Op::IfEqual { a, b, when, target },
                    Prim::Less => Op::IfLess { a, b, when, target },
                    _ => Op::IfContains { set: a, member: b, when, target, width: this.width(sides[0].ty) },
                });
            }
            _ => {
                let (a, b) = (this.value_reg(condition), this.out.constant(true));
                this.out.emit(Op::IfEqual { a, b, when, target });
            }
        });
        self.out.place(onward);
    }

    fn branch_on_empty(&mut self, set: &Expr, when: bool, target: Label, onward: Label) {
        if let Some(flood) = floods::flood(&mut self.masker(), set) {
            return self.branch_on_flood(&flood, &flood.bindings, when, target);
        }
        let op = match &set.node {
            Node::Each(Fold::Filter, local, source, test) if is_harmless(test) => {
                let (if_empty, if_any) = if when { (target, onward) } else { (onward, target) };
                self.search(*local, source, test, if_any);
                Op::Jump { target: if_empty }
            }
            Node::Call(Prim::Intersect, sides) => Op::IfDisjoint {
                a: self.value_reg(&sides[0]),
                b: self.value_reg(&sides[1]),
                when,
                target,
                width: self.width(set.ty),
            },
            Node::Call(Prim::CardsIn(Area::Cell), cell) => Op::IfContains {
                set: layout::OCCUPIED,
                member: self.value_reg(&cell[0]),
                when: !when,
                target,
                width: self.layout.widths.cells,
            },
            _ => Op::IfEmpty { set: self.value_reg(set), when, target, width: self.width(set.ty) },
        };
        self.out.emit(op);
    }

    fn branch_on_flood(&mut self, flood: &Flood, bindings: &[(Local, Expr)], when: bool, target: Label) {
        if let [(local, value), later @ ..] = bindings {
            let value = self.value(value);
            return self.with(*local, Some(value), |this| this.branch_on_flood(flood, later, when, target));
        }
        let [pattern, start, cells, goals] =
            [&flood.parts[0], &flood.parts[1], &flood.parts[2], &flood.goals].map(|part| self.value_reg(part));
        self.out.emit(Op::IfCutOff { pattern, start, cells, goals, beside: flood.beside, when, target });
    }

    /// Jumps to `found` at the first member that passes the test.
    fn search(&mut self, local: Local, source: &Expr, test: &Expr, found: Label) {
        let (source, tests) = if self.unrolled(source).is_some() {
            (source.clone(), vec![test])
        } else {
            self.masker().masked(local, source, test)
        };
        if tests.is_empty() {
            return self.branch(&Expr::call(Prim::IsEmpty, [source], test.ty, test.span), false, found);
        }
        self.each_passing(local, &source, &tests, Lifetime::Temporary, &mut |this, _| this.out.jump(found));
    }
}
