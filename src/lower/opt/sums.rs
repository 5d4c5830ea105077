//! Part of the pass `masks`: a sum of small fixed numbers over a set, as a count of members for each binary digit.

use super::Masker;
use crate::bits::Bits;
use crate::model::{Expr, Local, NONE, Type};

/// Past this many words to count in, a loop over a hand's few members is quicker.
const MOST_WORDS: usize = 8;

/// The members that are not `unusual` add `2^digit` for each of the `planes` that has them.
pub struct Weights {
    pub planes: Vec<Bits>,
    pub unusual: Bits,
}

pub fn weights(masker: &mut Masker, local: Local, source: Type, amount: &Expr) -> Option<Weights> {
    let (Type::Set(kind), true) = (source, masker.is_on) else { return None };
    let or_none = amount.clone().otherwise(Expr::nothing(Type::NUMBER, amount.span));
    let values = masker.with(local, None, |masker| masker.folder.for_every(masker.scope, local, kind, &or_none))?;
    let (mut planes, mut unusual) = (Vec::<Bits>::new(), Bits::EMPTY);
    for (member, value) in values.iter().map(|(member, value)| (*member, value.one())) {
        if value == NONE {
            unusual.insert(member);
            continue;
        }
        for digit in Bits([u16::try_from(value).ok()?.into()]).iter() {
            planes.resize(planes.len().max(digit + 1), Bits::EMPTY);
            planes[digit].insert(member);
        }
    }
    let words = planes.iter().flat_map(|plane| plane.0).filter(|&word| word != 0).count();
    (words <= MOST_WORDS).then_some(Weights { planes, unusual })
}
