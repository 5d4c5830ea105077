//! Values as far as one player can know them.
//!
//! A card's number has two meanings here. As a *position* it is wherever that card really lies, which the player can point
//! at. As a *name* it is whichever position holds that card, which they may not know.

use typed_index_collections::TiSlice;

use crate::bits::Bits;
use crate::model::{CardId, PlayerId, Type, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Partial {
    /// Any cards in it are positions.
    Known(Value),
    /// A card or some cards, by name.
    Named(Value),
    /// An unknown position, supposing that it holds the card of that name.
    Supposed {
        position: CardId,
        name: CardId,
    },
    Sieved(Sieve),
    /// A number from the one to the other.
    Between(i64, i64),
    Unknown,
}

impl Partial {
    /// A value that owes nothing to the table.
    pub fn constant(ty: Type, value: Value) -> Self {
        match ty {
            Type::CARD | Type::CARDS if !value.members().is_empty() => Partial::Named(value),
            Type::Groups => Partial::Unknown,
            _ => Partial::Known(value),
        }
    }

    pub fn truth(&self) -> Option<bool> {
        if let Partial::Known(value) = self { Some(value.is_true()) } else { None }
    }

    pub(super) fn range(&self) -> Option<(i64, i64)> {
        match *self {
            Partial::Known(Value::One(number)) => Some((number, number)),
            Partial::Between(least, most) => Some((least, most)),
            _ => None,
        }
    }
}

impl From<Option<bool>> for Partial {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Partial::Unknown, |truth| Partial::Known(truth.into()))
    }
}

/// A set of positions, some of which belong to it only if they hold certain cards.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sieve {
    pub sure: Bits,
    /// Positions, with the names that would put one of them in. No position comes twice.
    pub maybe: Vec<(Bits, Bits)>,
}

pub(super) const EVERYTHING: Bits = Bits([u64::MAX; _]);

impl Sieve {
    pub fn undecided(&self) -> Bits {
        self.maybe.iter().fold(Bits::EMPTY, |all, (positions, _)| all | *positions)
    }

    /// Every position, with the names that would put it in.
    pub(super) fn groups(&self) -> impl Iterator<Item = (Bits, Bits)> + Clone {
        let out = EVERYTHING - self.sure - self.undecided();
        [(self.sure, EVERYTHING), (out, Bits::EMPTY)].into_iter().chain(self.maybe.iter().copied())
    }

    /// The names that would put that position in.
    pub(super) fn names_for(&self, position: CardId) -> Bits {
        self.groups().find(|(positions, _)| positions.contains(position)).map_or(Bits::EMPTY, |(_, names)| names)
    }

    /// Whether it has a member whenever the undecided part of `other` has.
    pub(super) fn covers(&self, other: &Sieve) -> bool {
        let is_covered = |&(positions, names): &(Bits, Bits)| {
            self.maybe.iter().any(|own| (positions - own.0).is_empty() && (names - own.1).is_empty())
        };
        other.maybe.iter().all(is_covered)
    }

    /// Adds positions, and decides those that can be decided.
    pub(super) fn add(&mut self, positions: Bits, names: Bits, ignorance: &Ignorance) {
        if names == EVERYTHING {
            self.sure |= positions;
            return;
        } else if names.is_empty() {
            return;
        }
        self.sure |= (positions - ignorance.unknown) & names;
        let mut undecided = Bits::EMPTY;
        for position in (positions & ignorance.unknown).cards() {
            let could = ignorance.could(position);
            if (could - names).is_empty() {
                self.sure.insert(position);
            } else if !(could & names).is_empty() {
                undecided.insert(position);
            }
        }
        match self.maybe.iter_mut().find(|(_, same)| *same == names) {
            Some((positions, _)) => *positions |= undecided,
            None => self.maybe.extend((!undecided.is_empty()).then_some((undecided, names))),
        }
    }
}

impl From<Sieve> for Partial {
    fn from(sieve: Sieve) -> Self {
        if sieve.maybe.is_empty() { Partial::Known(sieve.sure.into()) } else { Partial::Sieved(sieve) }
    }
}

/// What one player does not know.
#[derive(Clone, Copy)]
pub struct Ignorance<'a> {
    pub player: PlayerId,
    pub unknown: Bits,
    /// The cards that each position could hold.
    pub could: &'a TiSlice<CardId, Bits>,
    /// Unknown positions of which even that cannot be trusted.
    pub wild: Bits,
    /// Positions whose order among themselves has been lost.
    pub shuffled: Bits,
    /// Positions that variables tell apart, although the player has lost track of which is which.
    pub astray: Bits,
    /// Whether what the player cannot see of variables and pieces may be beyond working out.
    pub fears_secrets: bool,
}

impl Ignorance<'_> {
    pub(super) fn could(&self, position: CardId) -> Bits {
        if self.wild.contains(position) { Bits::below(self.could.len()) } else { self.could[position] }
    }
}
