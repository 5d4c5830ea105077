//! Builds formulas for sets, simplifying as it goes.

use crate::bits::Bits;
use crate::lower::analysis::is_harmless;
use crate::model::{Expr, Kind, Node, Prim, Type, Value, World};

pub struct SetAlgebra<'a>(pub &'a World);

impl SetAlgebra<'_> {
    pub fn all(&self, kind: Kind, like: &Expr) -> Expr {
        Expr::constant(self.0.every(kind), Type::Set(kind), like.span)
    }

    pub fn is_all(&self, set: &Expr) -> bool {
        matches!((&set.node, set.ty), (Node::Const(value), Type::Set(kind)) if value.set() == self.0.every(kind))
    }

    /// The set that `set` is the complement of, if it is written that way.
    fn complemented<'e>(&self, set: &'e Expr) -> Option<&'e Expr> {
        match &set.node {
            Node::Call(Prim::Difference, parts) if self.is_all(&parts[0]) => Some(&parts[1]),
            _ => None,
        }
    }

    pub fn complement(&self, set: Expr, kind: Kind) -> Expr {
        self.complemented(&set).cloned().unwrap_or_else(|| combine(Prim::Difference, self.all(kind, &set), set))
    }

    pub fn both(&self, a: Expr, b: Expr) -> Expr {
        match (self.complemented(&a).cloned(), self.complemented(&b).cloned()) {
            _ if self.is_all(&a) => b,
            _ if let Node::If(test, then, otherwise) = &b.node
                && self.is_all(then)
                && matches!(otherwise.node, Node::Const(Value::Set(Bits::EMPTY)))
                && !a.fallible
                && is_harmless(&a) =>
            {
                Expr::choose((**test).clone(), a, (**otherwise).clone(), b.span)
            }
            (_, Some(not_b)) => combine(Prim::Difference, a, not_b),
            (Some(not_a), None) if !b.fallible => combine(Prim::Difference, b, not_a),
            _ => combine(Prim::Intersect, a, b),
        }
    }

    /// The parts of a mask that lets everything through when some condition holds: that, and the mask otherwise.
    pub fn waived<'e>(&self, mask: &'e Expr) -> Option<(&'e Expr, &'e Expr)> {
        match &mask.node {
            Node::If(condition, then, otherwise) if self.is_all(then) => Some((condition, otherwise)),
            _ => None,
        }
    }

    /// Tests the conditions that concern no member first, since they often settle it.
    pub fn either(&self, a: Expr, b: Expr, kind: Kind) -> Expr {
        let (mut conditions, mut masks) = (Vec::new(), Vec::new());
        for side in [&a, &b] {
            let waived = self.waived(side);
            conditions.extend(waived.map(|(condition, _)| condition.clone()));
            masks.push(waived.map_or(side, |(_, mask)| mask).clone());
        }
        let union = combine(Prim::Union, masks.remove(0), masks.remove(0));
        match conditions.into_iter().reduce(Expr::or) {
            Some(condition) => Expr::choose(condition, self.all(kind, &a), union, a.span),
            None => union,
        }
    }

    /// Pushes the lifting down to sets that the engine keeps for cells anyway.
    pub fn topped(&self, cards: Expr) -> Expr {
        let span = cards.span;
        match cards.node {
            Node::Call(prim @ (Prim::Union | Prim::Intersect | Prim::Difference), parts) => {
                combine(prim, self.topped(parts[0].clone()), self.topped(parts[1].clone()))
            }
            Node::Call(Prim::OwnedCards, player) => Expr::new(Node::Call(Prim::OwnedCells, player), Type::CELLS, span),
            _ => Expr::call(Prim::Topped, [cards], Type::CELLS, span),
        }
    }
}

pub fn combine(prim: Prim, a: Expr, b: Expr) -> Expr {
    let (ty, span) = (a.ty, a.span);
    Expr::call(prim, [a, b], ty, span)
}
