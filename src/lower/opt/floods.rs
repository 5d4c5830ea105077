//! Part of the pass `masks`: a flood fill that is only asked whether it finds anything can stop at the first find.

use super::Masker;
use super::sets::combine;
use crate::lower::analysis::is_harmless;
use crate::model::{Expr, Fold, Kind, Local, Node, Prim};

/// The `goals` that a [`Prim::Connected`] with these `parts` finds or, if `beside`, comes within a step of.
pub struct Flood {
    /// Outermost first.
    pub bindings: Vec<(Local, Expr)>,
    pub parts: Vec<Expr>,
    pub goals: Expr,
    pub beside: bool,
}

pub fn flood(masker: &mut Masker, cells: &Expr) -> Option<Flood> {
    if !masker.is_on || !cells.any(&mut |part| matches!(part.node, Node::Call(Prim::Connected, _))) {
        return None;
    }
    let is_safe = |formula: &Expr| !formula.fallible && is_harmless(formula);
    match &cells.node {
        Node::Call(Prim::Connected, parts) => Some(Flood {
            bindings: Vec::new(),
            parts: parts.clone(),
            goals: masker.sets.all(Kind::Cell, cells),
            beside: false,
        }),
        Node::Call(Prim::AroundAll, parts) => {
            let inner = flood(masker, &parts[1]).filter(|inner| !inner.beside && masker.sets.is_all(&inner.goals))?;
            let [own, its] = [&parts[0], &inner.parts[0]].map(|pattern| masker.folder.known(masker.scope, pattern));
            (own? == its?).then_some(Flood { beside: true, ..inner })
        }
        Node::Call(prim @ (Prim::Intersect | Prim::Difference), sides) => {
            let swapped = |masker: &mut Masker| {
                flood(masker, &sides[1]).filter(|_| *prim == Prim::Intersect && is_safe(&sides[0]))
            };
            let (inner, other) =
                flood(masker, &sides[0]).map(|inner| (inner, 1)).or_else(|| Some((swapped(masker)?, 0)))?;
            Some(Flood { goals: combine(*prim, inner.goals, sides[other].clone()), ..inner })
        }
        Node::Each(Fold::Filter, local, source, test) => {
            let inner = flood(masker, source)?;
            let (goals, left) = masker.masked(*local, &inner.goals, test);
            left.is_empty().then_some(Flood { goals, ..inner })
        }
        Node::Let(local, value, body) => match flood(masker, body) {
            Some(mut inner) => {
                inner.bindings.insert(0, (*local, (**value).clone()));
                Some(inner)
            }
            // A definition's value, which is written out where it is used if that is only as the flood.
            None => {
                let mut uses = 0;
                body.any(&mut |part| {
                    uses += usize::from(part.is_local(*local));
                    uses > 1
                });
                let is_flood = uses == 1 && flood(masker, value).is_some();
                flood(masker, &is_flood.then(|| body.replacing(*local, &|part| part.is_local(*local), value))?)
            }
        },
        _ => None,
    }
}
