//! The passes `fold` and `tabulate`: formulas worked out before play.

use std::rc::Rc;

use super::loops::FREE_COPIES;
use super::room::Room;
use super::{Lowerer, Operand};
use crate::bits::Bits;
use crate::model::eval::{Evaluated, Evaluator, Fault};
use crate::model::{Expr, Kind, Local, Node, Prim, Type, Value};

/// Past these, a formula is left to the bytecode, so that loading stays quick.
pub const TOTAL_STEPS: i64 = 5_000_000;
const STEPS_EACH: i64 = 20_000;

/// Things of one kind, each with a formula's value for it.
pub type Values = Rc<[(usize, Value)]>;

/// A formula already worked out for every member. Each `ask` and each player meets the same ones again.
pub struct Tabled {
    expr: Expr,
    members: Bits,
    /// The known values of the other names in it.
    outer: Vec<(Local, Value)>,
    values: Values,
}

impl Lowerer<'_> {
    fn evaluate<T>(&mut self, work: impl FnOnce(&mut Evaluator) -> Evaluated<T>) -> Evaluated<T> {
        let bindings = &self.bindings;
        let outer = |local: Local| {
            if let Some(Operand::Const(value)) = &bindings[local.0] { Some(value.clone()) } else { None }
        };
        let mut evaluator = Evaluator::new(&self.model.world, None).with_outer(&outer);
        let allowed = STEPS_EACH.min(self.fold_budget);
        evaluator.steps_left = allowed;
        let result = work(&mut evaluator);
        self.fold_budget -= allowed - evaluator.steps_left.max(0);
        result
    }

    /// The formula's value, if that is certain already.
    pub fn known(&mut self, expr: &Expr) -> Option<Value> {
        // Every formula comes here, even one that folds away to no instruction.
        if self.copies > FREE_COPIES {
            self.copied_formulas += expr.size();
            self.occupy(Room::Copies, self.copied_formulas);
        }
        match &expr.node {
            Node::Const(value) => Some(value.clone()),
            _ if !self.passes.fold || expr.ty.is_list() => None,
            _ => self.evaluate(|evaluator| evaluator.eval(expr)).ok(),
        }
    }

    /// The formula's value for each thing of a kind that `local` could be, if each is certain already.
    pub fn for_every(&mut self, local: Local, kind: Kind, expr: &Expr) -> Option<Values> {
        let members = if kind == Kind::Number { *self.domains.get(&local)? } else { self.model.world.every(kind) };
        if members.is_empty() || expr.reads_position() {
            return None;
        }
        let mut outer = Vec::new();
        expr.any(&mut |part| {
            if let Node::Local(other) = part.node
                && other != local
                && let Some(Operand::Const(value)) = &self.bindings[other.0]
            {
                outer.push((other, value.clone()));
            }
            false
        });
        let is_same = |earlier: &&Tabled| earlier.members == members && earlier.outer == outer && earlier.expr == *expr;
        if let Some(earlier) = self.tabled.get(&(local, expr.span)).and_then(|all| all.iter().find(is_same)) {
            return Some(earlier.values.clone());
        }
        let each = |evaluator: &mut Evaluator| -> Result<_, (Fault, _)> {
            members.iter().map(|member| Ok((member, evaluator.eval_with(local, member.into(), expr)?))).collect()
        };
        let values: Values = self.evaluate(each).ok()?;
        let tabled = Tabled { expr: expr.clone(), members, outer, values: values.clone() };
        self.tabled.entry((local, expr.span)).or_default().push(tabled);
        Some(values)
    }

    /// The same formula as one look-up, if it depends on nothing but one card, cell or player.
    pub fn tabulated(&mut self, expr: &Expr) -> Option<Expr> {
        let is_one_step = match &expr.node {
            Node::Const(_) | Node::Local(_) => true,
            Node::Lookup(_, index) => matches!(index.node, Node::Local(_)),
            Node::Call(Prim::Contains, arguments) => {
                matches!((&arguments[0].node, &arguments[1].node), (Node::Const(_), Node::Local(_)))
            }
            Node::Call(Prim::Single | Prim::Equal, arguments) => {
                arguments.iter().all(|part| matches!(part.node, Node::Const(_) | Node::Local(_)))
            }
            _ => false,
        };
        if !self.passes.tabulate || is_one_step || expr.ty.is_list() {
            return None;
        }
        let mut subject: Option<(Local, Expr)> = None;
        let has_several = expr.any(&mut |part| match part.node {
            Node::Local(local) if matches!(self.bindings[local.0], Some(Operand::Reg(_))) => {
                subject.get_or_insert_with(|| (local, part.clone())).0 != local
            }
            _ => false,
        });
        let (local, subject) = subject.filter(|(_, subject)| !has_several && !subject.optional)?;
        let (Type::One(kind), Type::One(_)) = (self.type_of(local), subject.ty) else { return None };
        let values = self.for_every(local, kind, expr)?;
        if expr.ty == Type::TRUTH {
            let set =
                Value::Set(values.iter().filter(|(_, value)| value.is_true()).map(|(member, _)| *member).collect());
            return Some(Expr::call(
                Prim::Contains,
                [Expr::constant(set, Type::Set(kind), expr.span), subject],
                Type::TRUTH,
                expr.span,
            ));
        }
        if values.iter().all(|(_, value)| *value == values[0].1) {
            return Some(Expr::constant(values[0].1.clone(), expr.ty, expr.span));
        }
        let mut table = Vec::new();
        values.iter().for_each(|(member, value)| table.resize(member + 1, value.clone()));
        Some(Expr::lookup(table, subject, expr.ty, expr.span))
    }
}
