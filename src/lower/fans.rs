//! Part of the pass `batch`: moves from a cell to the cells round it, offered without a loop.

use super::Lowerer;
use super::fold::Values;
use super::masks::{combine, is_harmless};
use crate::bits::Bits;
use crate::model::rules::Choice;
use crate::model::{Expr, Fold, Kind, Local, Node, Prim, Type, Value};

/// The options of a second choice as `table[first][0] & masks[0] | table[first][1] & masks[1]`.
pub struct Fan {
    pub table: u32,
    pub masks: [Expr; 2],
}

/// A fixed set for each first choice, and a mask that is the same for them all.
type Term = (Values, Expr);

impl Lowerer<'_> {
    pub fn fan(&mut self, outer: &Choice, inner: &Choice) -> Option<Fan> {
        let (Type::Set(first), Type::Set(second), true) = (outer.options.ty, inner.options.ty, self.passes.batch)
        else {
            return None;
        };
        let terms =
            self.with(outer.local, None, |lowerer| lowerer.terms(&inner.options, outer.local, first, second))?;
        if terms.len() > 2 || terms.iter().any(|(_, mask)| mask.fallible || !is_harmless(mask)) {
            return None;
        }
        // An entry for every member that a set could have, so that no look-up needs a bounds check.
        let mut sets = vec![Value::EMPTY; 2 * 64 * self.layout.width];
        let mut masks = [(); 2].map(|()| Expr::constant(Bits::EMPTY, inner.options.ty, inner.options.span));
        for (term, (fixed, mask)) in terms.into_iter().enumerate() {
            fixed.iter().for_each(|(member, set)| sets[2 * member + term] = set.clone());
            masks[term] = mask;
        }
        Some(Fan { table: self.table(&sets), masks })
    }

    fn terms(&mut self, options: &Expr, from: Local, first: Kind, second: Kind) -> Option<Vec<Term>> {
        if let Some(fixed) = self.for_every(from, first, options) {
            return Some(vec![(fixed, self.all(second, options))]);
        }
        let source = match &options.node {
            Node::Call(Prim::Union, parts) => {
                return Some(
                    [self.terms(&parts[0], from, first, second)?, self.terms(&parts[1], from, first, second)?].concat(),
                );
            }
            Node::Call(Prim::Intersect | Prim::Difference, parts) if !parts[1].mentions(from) => &parts[0],
            Node::Each(Fold::Filter, _, source, test) if !test.mentions(from) => source,
            _ => return None,
        };
        let narrow = |lowerer: &mut Self, mask: Expr| match &options.node {
            Node::Each(_, local, _, test) => {
                Some(lowerer.masked(*local, &mask, test)).filter(|(_, left)| left.is_empty()).map(|(set, _)| set)
            }
            Node::Call(prim, parts) => Some(combine(*prim, mask, parts[1].clone())),
            _ => None,
        };
        self.terms(source, from, first, second)?
            .into_iter()
            .map(|(fixed, mask)| Some((fixed, narrow(self, mask)?)))
            .collect()
    }
}
