//! The passes `fold` and `tabulate`: constant folding, and formulas of one thing turned into look-up tables.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::bits::Bits;
use crate::bytecode::Passes;
use crate::lower::scope::{Operand, Scope};
use crate::model::eval::{Evaluated, Evaluator, Fault};
use crate::model::{Expr, Fold, Kind, Local, Model, Node, Prim, Type, Value};
use crate::source::Span;

/// Past these, a formula is left to the bytecode, so that loading stays quick.
const TOTAL_STEPS: i64 = 5_000_000;
const STEPS_EACH: i64 = 20_000;
/// Loops over players are not written out into more copies than this. Those over lists have to be, but at a charge.
pub const FREE_COPIES: usize = 256;

/// Things of one kind, each with a formula's value for it.
pub type Values = Rc<[(usize, Value)]>;

/// A formula already worked out for every member. Each `ask` and each player meets the same ones again.
struct Tabled {
    expr: Expr,
    members: Bits,
    /// The known values of the other names in it.
    outer: Vec<(Local, Value)>,
    values: Values,
}

pub struct Folder<'a> {
    model: &'a Model,
    passes: Passes,
    steps_left: i64,
    tabled: HashMap<(Local, Span), Vec<Tabled>>,
    /// The few numbers that a choice among numbers can be.
    domains: HashMap<Local, Bits>,
    copies_by_card: OnceCell<Rc<[Value]>>,
    /// How many times the loops around here are written out, and the formulas that such copies have been charged for.
    pub copies: usize,
    pub copied_formulas: usize,
}

impl<'a> Folder<'a> {
    pub fn new(model: &'a Model, passes: Passes) -> Self {
        let (tabled, domains, copies_by_card) = Default::default();
        Self { model, passes, steps_left: TOTAL_STEPS, tabled, domains, copies_by_card, copies: 1, copied_formulas: 0 }
    }

    /// For each card, the set of those with its face.
    pub fn copies_by_card(&self) -> Rc<[Value]> {
        let by_card = || {
            let (cards, mut by_face) = (&self.model.world.cards, HashMap::<usize, Bits>::new());
            cards.iter_enumerated().for_each(|(id, card)| by_face.entry(card.face).or_default().insert(id));
            cards.iter().map(|card| by_face[&card.face].into()).collect()
        };
        self.copies_by_card.get_or_init(by_card).clone()
    }

    fn evaluate<T>(&mut self, scope: &Scope, work: impl FnOnce(&mut Evaluator) -> Evaluated<T>) -> Evaluated<T> {
        let outer = |local| scope.constant(local);
        let mut evaluator = Evaluator::new(&self.model.world, None).with_outer(&outer);
        let allowed = STEPS_EACH.min(self.steps_left);
        evaluator.steps_left = allowed;
        let result = work(&mut evaluator);
        self.steps_left -= allowed - evaluator.steps_left.max(0);
        result
    }

    /// The formula's value, if that is certain already.
    pub fn known(&mut self, scope: &Scope, expr: &Expr) -> Option<Value> {
        // Every formula comes here, even one that folds away to no instruction.
        if self.copies > FREE_COPIES {
            self.copied_formulas += expr.size();
        }
        match &expr.node {
            Node::Const(value) => Some(value.clone()),
            _ if !self.passes.fold || expr.ty.is_list() => None,
            _ => self.evaluate(scope, |evaluator| evaluator.eval(expr)).ok(),
        }
    }

    /// The formula's value for each thing of a kind that `local` could be, if each is certain already.
    pub fn for_every(&mut self, scope: &Scope, local: Local, kind: Kind, expr: &Expr) -> Option<Values> {
        let members = if kind == Kind::Number { *self.domains.get(&local)? } else { self.model.world.every(kind) };
        if members.is_empty() || expr.reads_position() {
            return None;
        }
        let mut outer = Vec::new();
        expr.any(&mut |part| {
            if let Node::Local(other) = part.node
                && other != local
                && let Some(value) = scope.constant(other)
            {
                outer.push((other, value));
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
        let values: Values = self.evaluate(scope, each).ok()?;
        let tabled = Tabled { expr: expr.clone(), members, outer, values: values.clone() };
        self.tabled.entry((local, expr.span)).or_default().push(tabled);
        Some(values)
    }

    /// The same formula as one look-up, if it depends on nothing but one card, cell or player.
    pub fn tabulated(&mut self, scope: &Scope, expr: &Expr) -> Option<Expr> {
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
            Node::Local(local) if matches!(scope[local], Some(Operand::Reg(_))) => {
                subject.get_or_insert_with(|| (local, part.clone())).0 != local
            }
            _ => false,
        });
        let (local, subject) = subject.filter(|(_, subject)| !has_several && !subject.optional)?;
        let Type::One(_) = subject.ty else { return None };
        let Type::One(kind) = self.model.locals.get(local.0)?.ty else { return None };
        let values = self.for_every(scope, local, kind, expr)?;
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

    /// A short, fixed range of numbers as a set, so that a choice among them is like any other.
    pub fn number_set(&mut self, scope: &Scope, options: &Expr, local: Local) -> Option<Expr> {
        let ty = Type::Set(Kind::Number);
        match &options.node {
            Node::Each(Fold::Filter, bound, source, test) if *bound == local && options.ty == Type::Numbers => {
                Some(Expr::each(
                    Fold::Filter,
                    local,
                    self.number_set(scope, source, local)?,
                    (**test).clone(),
                    ty,
                    options.span,
                ))
            }
            // The ends must be the same for every player, since they all share what is learnt here.
            Node::Call(Prim::Range, ends)
                if self.passes.batch && !options.any(&mut |part| matches!(part.node, Node::Local(_))) =>
            {
                let (least, most) = (self.known(scope, &ends[0])?.one(), self.known(scope, &ends[1])?.one());
                let numbers: Bits =
                    (least >= 0 && most < 64).then(|| (least..=most).map(|number| number as usize).collect())?;
                self.domains.insert(local, numbers);
                Some(Expr::constant(numbers, ty, options.span))
            }
            _ => None,
        }
    }
}
