//! Part of the pass `batch`: moves from a cell to the cells round it, offered without a loop.

use super::fold::Values;
use super::masks::Masker;
use super::sets::combine;
use crate::bits::Bits;
use crate::lower::analysis::is_harmless;
use crate::model::rules::Choice;
use crate::model::{Expr, Fold, Kind, Local, Node, Prim, Type, Value};

/// The options of a second choice as `sets[2 * first] & masks[0] | sets[2 * first + 1] & masks[1]`.
pub struct MoveTable {
    pub sets: Vec<Value>,
    pub masks: [Expr; 2],
}

/// A fixed set for each first choice, and a mask that is the same for them all.
type Term = (Values, Expr);

pub fn move_table(masker: &mut Masker, outer: &Choice, inner: &Choice) -> Option<MoveTable> {
    let (Type::Set(first), Type::Set(second)) = (outer.options.ty, inner.options.ty) else { return None };
    let terms = masker.with(outer.local, None, |masker| terms(masker, &inner.options, outer.local, first, second))?;
    if terms.len() > 2 || terms.iter().any(|(_, mask)| mask.fallible || !is_harmless(mask)) {
        return None;
    }
    // An entry for every member that a set could have, so that no look-up needs a bounds check.
    let mut sets = vec![Value::EMPTY; 2 * 64 * usize::from(masker.widths.of(outer.options.ty))];
    let mut masks = [(); 2].map(|()| Expr::constant(Bits::EMPTY, inner.options.ty, inner.options.span));
    for (term, (fixed, mask)) in terms.into_iter().enumerate() {
        fixed.iter().for_each(|(member, set)| sets[2 * member + term] = set.clone());
        masks[term] = mask;
    }
    Some(MoveTable { sets, masks })
}

fn terms(masker: &mut Masker, options: &Expr, from: Local, first: Kind, second: Kind) -> Option<Vec<Term>> {
    if let Some(fixed) = masker.folder.for_every(masker.scope, from, first, options) {
        return Some(vec![(fixed, masker.sets.all(second, options))]);
    }
    let source = match &options.node {
        Node::Call(Prim::Union, parts) => {
            let mut side = |side: usize| terms(masker, &parts[side], from, first, second);
            return Some([side(0)?, side(1)?].concat());
        }
        Node::Call(Prim::Intersect | Prim::Difference, parts) if !parts[1].mentions(from) => &parts[0],
        Node::Each(Fold::Filter, _, source, test) if !test.mentions(from) => source,
        _ => return None,
    };
    let narrow = |masker: &mut Masker, mask: Expr| match &options.node {
        Node::Each(_, local, _, test) => {
            Some(masker.masked(*local, &mask, test)).filter(|(_, left)| left.is_empty()).map(|(set, _)| set)
        }
        Node::Call(prim, parts) => Some(combine(*prim, mask, parts[1].clone())),
        _ => None,
    };
    terms(masker, source, from, first, second)?
        .into_iter()
        .map(|(fixed, mask)| Some((fixed, narrow(masker, mask)?)))
        .collect()
}
