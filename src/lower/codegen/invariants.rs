//! The pass `hoist`: a formula that is the same in every round of a loop is worked out in the first round that needs it.
//!
//! It is not moved before the loop, where it might be wasted, or fail when the rules would never have got to it.

use super::Codegen;
use crate::bytecode::address::Reg;

use crate::bytecode::layout::{CONSTANTS, TEMPORARIES};
use crate::bytecode::op::Op;
use crate::lower::emit::RoutineKey;
use crate::lower::scope::Operand;
use crate::model::{Expr, Node, Type, Value};

/// A loop inside a formula. Nothing in the position changes while it runs.
#[derive(Clone)]
pub struct Loop {
    /// Its own temporaries begin here.
    mark: usize,
    /// The line before it that is kept for emptying `known`.
    spare_line: usize,
    /// The set of those of `results` that have been worked out.
    known: Option<Reg>,
    results: Vec<Reg>,
}

impl Codegen<'_> {
    /// Goes before a loop, and before it takes any temporary.
    pub fn begin_loop(&mut self) -> Option<Loop> {
        // A trial keeps only the ordinary temporaries, so code that can run in one must not use any others.
        let key = self.routines.all[self.routines.current].key;
        let is_safe = !self.model.tries_moves() || matches!(key, RoutineKey::Main | RoutineKey::Turn(_));
        let mark = self.out.frames.next_temporary;
        (self.passes.hoist && is_safe).then(|| Loop {
            mark,
            spare_line: self.out.spare_line(),
            known: None,
            results: Vec::new(),
        })
    }

    /// Lowers what is done in each round.
    pub fn in_rounds(&mut self, begun: &Option<Loop>, lower: impl FnOnce(&mut Self)) {
        self.loops.extend(begun.clone());
        lower(self);
        if let Some(Loop { spare_line, known: Some(to), .. }) = self.loops.pop_if(|_| begun.is_some()) {
            let from = self.out.constant(0);
            self.out.replace_line(spare_line, Op::Copy { to, from });
        }
        if self.loops.is_empty() && self.hidden_loops == 0 {
            self.out.frames.free_hoisted();
        }
    }

    /// How many of the loops around here the formula changes with.
    fn depth_of(&self, formula: &Expr) -> usize {
        let mut depth = 0;
        formula.any(&mut |part| {
            if let Node::Local(local) = part.node
                && let Some(Operand::Reg(reg)) = self.scope[local]
                && (TEMPORARIES..CONSTANTS).contains(&reg.index())
            {
                let own = self.loops.iter().position(|one| one.results.contains(&reg));
                depth = depth.max(own.unwrap_or(self.loops.iter().filter(|one| one.mark <= reg.index()).count()));
            }
            depth == self.loops.len()
        });
        depth
    }

    /// The formula's value, if it is the same in every round of some loop around here.
    pub fn hoisted(&mut self, formula: &Expr) -> Option<Operand> {
        if self.loops.is_empty() || matches!(formula.node, Node::Const(_) | Node::Local(_) | Node::Variable(_, None)) {
            return None;
        }
        let depth = self.depth_of(formula);
        if self.loops.get(depth)?.results.len() == 64 || !self.out.frames.can_hoist() {
            return None;
        }
        let (test, mark) = (self.out.spare_line(), self.out.frames.next_temporary);
        let value = self.out_of_loops(depth, |this| this.value(formula));
        if !self.out.is_slow_from(test) {
            return Some(value);
        }
        let (to, done) = (self.out.hoisted(formula.ty), self.out.label());
        let set = self.loops[depth].known.unwrap_or_else(|| self.out.hoisted(Type::NUMBER));
        let member = self.out.constant(Value::from(self.loops[depth].results.len()));
        self.loops[depth].known = Some(set);
        self.loops[depth].results.push(to);
        self.out.replace_line(test, Op::IfContains { set, member, when: true, target: done, width: 1 });
        self.out.deliver(to, &value, formula.ty, mark);
        self.out.emit(Op::Insert { set, member, width: 1 });
        self.out.place(done);
        Some(Operand::Reg(to))
    }

    /// Lowers something as if only the outermost so many loops were around it.
    pub fn out_of_loops<T>(&mut self, kept: usize, lower: impl FnOnce(&mut Self) -> T) -> T {
        let hidden = self.loops.split_off(kept);
        self.hidden_loops += hidden.len();
        let result = lower(self);
        self.hidden_loops -= hidden.len();
        self.loops.extend(hidden);
        result
    }
}
