//! Typed formulas, with every definition written out. They change nothing and involve no chance.

use std::sync::Arc;

use super::ids::VariableId;
use super::prim::Area;
use super::prim::{Fold, Prim};
use super::types::{Type, Value};
use super::world::World;
use crate::source::Span;

/// A named value in the rules. Each has a number of its own in the whole game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Local(pub usize);

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub node: Node,
    pub ty: Type,
    pub span: Span,
    /// Whether its value can be `none`.
    pub optional: bool,
    /// Whether it can turn out to be *missing*, as the top card of an empty cell is.
    pub fallible: bool,
    /// The bracket list that this set comes from, if that may be written in another order than the set has.
    pub reordered: Option<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Const(Value),
    Local(Local),
    Let(Local, Box<Expr>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// Missing if the value is `none`.
    Require(Box<Expr>),
    /// A condition that is false if something in it is missing.
    Guard(Box<Expr>),
    /// The first, unless it is missing, `none` or empty.
    Otherwise(Box<Expr>, Box<Expr>),
    /// An entry of a fixed table, such as a card's rank or a player's home.
    Lookup(Arc<[Value]>, Box<Expr>),
    Variable(VariableId, Option<Box<Expr>>),
    Call(Prim, Vec<Expr>),
    /// Works out the last formula for each member of the first.
    Each(Fold, Local, Box<Expr>, Box<Expr>),
}

impl Node {
    /// Whether `test` holds for any formula directly inside.
    pub fn any_child(&self, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
        match self {
            Node::Const(_) | Node::Local(_) | Node::Variable(_, None) => false,
            Node::Not(a) | Node::Require(a) | Node::Guard(a) | Node::Lookup(_, a) | Node::Variable(_, Some(a)) => {
                test(a)
            }
            Node::Let(_, a, b) | Node::And(a, b) | Node::Or(a, b) | Node::Otherwise(a, b) | Node::Each(_, _, a, b) => {
                test(a) || test(b)
            }
            Node::If(a, b, c) => test(a) || test(b) || test(c),
            Node::Call(_, arguments) => arguments.iter().any(test),
        }
    }
}

impl Expr {
    pub fn new(node: Node, ty: Type, span: Span) -> Self {
        let fallible = match &node {
            Node::Guard(_) => false,
            Node::Otherwise(_, fallback) => fallback.fallible,
            Node::Require(_) | Node::Each(Fold::Max | Fold::Min, ..) => true,
            Node::Call(Prim::Top(_) | Prim::Bottom(_) | Prim::Nth | Prim::NthCard, _) => true,
            other => other.any_child(&mut |child| child.fallible),
        };
        let optional = match &node {
            Node::Const(value) => *value == Value::NONE,
            Node::Let(_, _, last) | Node::Otherwise(_, last) => last.optional,
            Node::If(_, then, otherwise) => then.optional || otherwise.optional,
            Node::Lookup(table, _) => table.contains(&Value::NONE),
            Node::Call(Prim::PlaceOf(_) | Prim::Owner | Prim::CellAt | Prim::Distance, _) => true,
            Node::Call(Prim::Try(_), parts) => parts.last().is_some_and(|last| last.optional),
            _ => false,
        };
        let reordered = match &node {
            Node::Let(_, _, set) | Node::Each(Fold::Filter, _, set, _) => set.reordered,
            Node::If(_, a, b) | Node::Otherwise(a, b) => a.reordered.or(b.reordered),
            Node::Call(Prim::Difference, sets) => sets[0].reordered,
            _ => None,
        };
        Self { node, ty, span, optional, fallible, reordered }
    }

    pub fn constant(value: impl Into<Value>, ty: Type, span: Span) -> Self {
        Self::new(Node::Const(value.into()), ty, span)
    }

    pub fn number(value: i64, span: Span) -> Self {
        Self::constant(Value::One(value), Type::NUMBER, span)
    }

    pub fn truth(value: bool, span: Span) -> Self {
        Self::constant(value, Type::TRUTH, span)
    }

    pub fn unknown(span: Span) -> Self {
        Self::constant(0, Type::Unknown, span)
    }

    pub fn call<const N: usize>(prim: Prim, arguments: [Expr; N], ty: Type, span: Span) -> Self {
        Self::new(Node::Call(prim, arguments.into()), ty, span)
    }

    pub fn each(fold: Fold, local: Local, source: Expr, body: Expr, ty: Type, span: Span) -> Self {
        Self::new(Node::Each(fold, local, Box::new(source), Box::new(body)), ty, span)
    }

    pub fn lookup(table: impl Into<Arc<[Value]>>, index: Expr, ty: Type, span: Span) -> Self {
        Self::new(Node::Lookup(table.into(), Box::new(index)), ty, span)
    }

    pub fn choose(condition: Expr, then: Expr, otherwise: Expr, span: Span) -> Self {
        let ty = then.ty;
        Self::new(Node::If(Box::new(condition), Box::new(then), Box::new(otherwise)), ty, span)
    }

    pub fn negated(self) -> Self {
        let span = self.span;
        Self::new(Node::Not(Box::new(self)), Type::TRUTH, span)
    }

    pub fn less(a: Expr, b: Expr, span: Span) -> Self {
        Self::call(Prim::Less, [a, b], Type::TRUTH, span)
    }

    pub fn and(self, other: Expr) -> Self {
        let span = self.span;
        Self::new(Node::And(Box::new(self), Box::new(other)), Type::TRUTH, span)
    }

    pub fn or(self, other: Expr) -> Self {
        let span = self.span;
        Self::new(Node::Or(Box::new(self), Box::new(other)), Type::TRUTH, span)
    }

    pub fn otherwise(self, fallback: Expr) -> Self {
        let (ty, span) = (self.ty, self.span);
        Self::new(Node::Otherwise(Box::new(self), Box::new(fallback)), ty, span)
    }

    pub fn required(self) -> Self {
        let (ty, span) = (self.ty, self.span);
        if self.optional { Self::new(Node::Require(Box::new(self)), ty, span) } else { self }
    }

    /// Makes a condition false where it would have been missing.
    pub fn guarded(self) -> Self {
        let span = self.span;
        if self.ty == Type::TRUTH && self.fallible {
            Self::new(Node::Guard(Box::new(self)), Type::TRUTH, span)
        } else {
            self
        }
    }

    /// This formula, worked out after `bindings`.
    pub fn within(self, bindings: Vec<(Local, Expr)>) -> Self {
        bindings.into_iter().rfold(self, |body, (local, value)| {
            let (ty, span) = (body.ty, body.span);
            Self::new(Node::Let(local, Box::new(value), Box::new(body)), ty, span)
        })
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn retyped(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    /// Whether `test` holds for this formula or any inside it.
    pub fn any(&self, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
        test(self) || self.node.any_child(&mut |child| child.any(test))
    }

    pub fn mentions(&self, local: Local) -> bool {
        self.any(&mut |part| part.is_local(local))
    }

    /// Puts `replacement` wherever `is_target` holds, except where `local` has been bound afresh.
    pub fn replacing(&self, local: Local, is_target: &dyn Fn(&Expr) -> bool, replacement: &Expr) -> Expr {
        if is_target(self) {
            return replacement.clone();
        }
        let shielded = match &self.node {
            Node::Let(bound, _, body) | Node::Each(_, bound, _, body) if *bound == local => Some(&**body),
            _ => None,
        };
        self.map_children(&mut |part| match shielded {
            Some(body) if std::ptr::eq(body, part) => part.clone(),
            _ => part.replacing(local, is_target, replacement),
        })
    }

    /// The same formula, with `change` applied to each that is directly inside.
    pub fn map_children(&self, change: &mut dyn FnMut(&Expr) -> Expr) -> Expr {
        let mut inner = |part: &Expr| Box::new(change(part));
        let node = match &self.node {
            Node::Const(_) | Node::Local(_) | Node::Variable(_, None) => return self.clone(),
            Node::Let(bound, value, body) => Node::Let(*bound, inner(value), inner(body)),
            Node::Each(fold, bound, source, body) => Node::Each(*fold, *bound, inner(source), inner(body)),
            Node::If(a, b, c) => Node::If(inner(a), inner(b), inner(c)),
            Node::Not(a) => Node::Not(inner(a)),
            Node::And(a, b) => Node::And(inner(a), inner(b)),
            Node::Or(a, b) => Node::Or(inner(a), inner(b)),
            Node::Require(a) => Node::Require(inner(a)),
            Node::Guard(a) => Node::Guard(inner(a)),
            Node::Otherwise(a, b) => Node::Otherwise(inner(a), inner(b)),
            Node::Lookup(table, a) => Node::Lookup(table.clone(), inner(a)),
            Node::Variable(variable, Some(a)) => Node::Variable(*variable, Some(inner(a))),
            Node::Call(prim, arguments) => {
                Node::Call(*prim, arguments.iter().map(|argument| *inner(argument)).collect())
            }
        };
        Expr { optional: self.optional, ..Expr::new(node, self.ty, self.span) }
    }

    /// Every value that it can have, if it is a constant or is read from a table.
    pub fn tabled_values(&self) -> Option<&[Value]> {
        match &self.node {
            Node::Const(value) => Some(std::slice::from_ref(value)),
            Node::Lookup(table, _) => Some(table),
            _ => None,
        }
    }

    pub fn is_local(&self, local: Local) -> bool {
        matches!(self.node, Node::Local(other) if other == local)
    }

    pub fn reads_position(&self) -> bool {
        self.any(&mut |part| match part.node {
            Node::Variable(..) => true,
            Node::Call(prim, _) => prim.reads_position(),
            _ => false,
        })
    }

    /// Whether this very step, as opposed to its parts, can turn on what lies on the board.
    pub fn reads_the_board(&self, world: &World) -> bool {
        use Prim::{Bottom, CardsIn, CardsInAll, Owner, Top};
        match self.node {
            Node::Variable(variable, _) => Some(variable) == world.present,
            Node::Call(CardsIn(area) | CardsInAll(area) | Top(area) | Bottom(area), _) => area == Area::Cell,
            Node::Call(prim, _) => prim != Owner && prim.reads_position(),
            _ => false,
        }
    }

    /// Whether working it out makes moves, and takes them back.
    pub fn tries_moves(&self) -> bool {
        self.any(&mut |part| matches!(part.node, Node::Call(Prim::Try(_) | Prim::Most(_), _)))
    }

    pub fn size(&self) -> usize {
        let mut size = 0;
        self.any(&mut |_| {
            size += 1;
            false
        });
        size
    }
}
