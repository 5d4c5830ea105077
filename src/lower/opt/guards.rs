//! Part of the pass `dispatch`: finds the few cards, or other things, without which a formula has nothing to say.

use std::sync::Arc;

use super::Folder;
use crate::bits::Bits;
use crate::lower::analysis::{conjuncts, is_harmless};
use crate::lower::scope::{Operand, Scope};
use crate::model::{Expr, Fold, Kind, NONE, Node, Prim, Type, Value, VariableId, World};

/// Unless the `subject` is one of the `members`, or as a set has one, the formula is false, empty or 0, and cannot fail.
pub struct Guard {
    pub subject: Expr,
    pub key: Key,
    pub members: Bits,
}

/// A subject as the code will find it, so that those of different rules can be seen to be the same.
#[derive(Clone, PartialEq)]
pub enum Key {
    Operand(Operand),
    Variable(VariableId, Option<Box<Key>>),
    Lookup(Arc<[Value]>, Box<Key>),
    Call(Prim, Vec<Key>),
}

pub struct Guards<'g, 'a> {
    pub folder: &'g mut Folder<'a>,
    pub scope: &'g Scope,
    pub world: &'a World,
}

fn is_safe(formula: &Expr) -> bool {
    !formula.fallible && is_harmless(formula)
}

impl Guards<'_, '_> {
    pub fn of_condition(&mut self, condition: &Expr) -> Option<Guard> {
        conjuncts(condition).iter().take_while(|test| is_safe(test)).find_map(|test| self.of_test(test))
    }

    /// For a set, or a sum over one.
    pub fn of_term(&mut self, term: &Expr) -> Option<Guard> {
        match &term.node {
            Node::Each(Fold::Filter | Fold::Sum, _, source, _) => self.of_term(source),
            Node::Call(Prim::Intersect, _) if is_safe(term) => self.of_overlap(term),
            _ => None,
        }
    }

    fn of_test(&mut self, test: &Expr) -> Option<Guard> {
        let inner = if let Node::Guard(inner) = &test.node { inner } else { test };
        let plainly = match &inner.node {
            Node::Call(Prim::Contains | Prim::Equal, sides) if !sides[1].ty.is_set() => {
                [(0, 1), (1, 0)].into_iter().find_map(|(fixed, other)| {
                    let fixed = self
                        .folder
                        .known(self.scope, &sides[fixed])
                        .filter(|fixed| fixed.one() != NONE || sides[0].ty.is_set() && other == 1)?;
                    self.guard(&sides[other], fixed)
                })
            }
            Node::Not(empty) if let Node::Call(Prim::IsEmpty, set) = &empty.node => self.of_overlap(&set[0]),
            _ => None,
        };
        plainly.or_else(|| self.by_table(test))
    }

    fn of_overlap(&mut self, set: &Expr) -> Option<Guard> {
        let (mut parts, mut open, mut members) = (Vec::new(), vec![set], None::<Bits>);
        while let Some(part) = open.pop() {
            match (&part.node, self.folder.known(self.scope, part)) {
                (_, Some(fixed)) => members = Some(members.map_or(fixed.set(), |others| others & fixed.set())),
                (Node::Call(Prim::Intersect, sides), _) => open.extend(sides.iter().rev()),
                (Node::Call(Prim::Single, one), _) => parts.insert(0, &one[0]),
                _ => parts.push(part),
            }
        }
        parts.into_iter().find_map(|part| self.guard(part, members?.into()))
    }

    /// For a test of nothing but one local.
    fn by_table(&mut self, test: &Expr) -> Option<Guard> {
        let mut subject = None;
        test.any(&mut |part| {
            subject = matches!(part.node, Node::Local(local) if matches!(self.scope[local], Some(Operand::Reg(_))))
                .then(|| part.clone());
            subject.is_some()
        });
        let subject = subject.filter(|subject| !subject.optional)?;
        let (Node::Local(local), Type::One(kind)) = (&subject.node, subject.ty) else { return None };
        let values = self.folder.for_every(self.scope, *local, kind, test)?;
        let members: Bits = values.iter().filter(|(_, value)| value.is_true()).map(|(member, _)| *member).collect();
        self.guard(&subject, members.into())
    }

    /// A guard that most things pass saves nothing. A missing subject counts as none.
    fn guard(&mut self, subject: &Expr, members: Value) -> Option<Guard> {
        let (Type::One(kind) | Type::Set(kind)) = subject.ty else { return None };
        if matches!(kind, Kind::Number | Kind::Truth | Kind::Pattern) {
            return None;
        }
        let (members, nothing) = (members.members(), Expr::nothing(subject.ty, subject.span));
        let key = self.key(subject).filter(|_| 2 * members.len() <= self.world.every(kind).len())?;
        let subject = if subject.fallible { subject.clone().otherwise(nothing) } else { subject.clone() };
        Some(Guard { subject, key, members })
    }

    fn key(&mut self, subject: &Expr) -> Option<Key> {
        if let Some(known) = self.folder.known(self.scope, subject) {
            return Some(Key::Operand(Operand::Const(known)));
        }
        Some(match &subject.node {
            Node::Local(local) => Key::Operand(self.scope[*local].clone()?),
            Node::Require(inner) => self.key(inner)?,
            Node::Variable(variable, None) => Key::Variable(*variable, None),
            Node::Variable(variable, Some(index)) => Key::Variable(*variable, Some(Box::new(self.key(index)?))),
            Node::Lookup(table, index) => Key::Lookup(table.clone(), Box::new(self.key(index)?)),
            Node::Call(prim, parts) => {
                Key::Call(*prim, parts.iter().map(|part| self.key(part)).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
}
