//! Moves: one by itself, the list of legal ones, and their notation.

mod list;
mod notation;
mod sieve;

pub use list::MoveList;
#[cfg(target_arch = "x86_64")]
pub use list::header_word;
pub use notation::Notation;
pub use sieve::{Draw, Effort, Sieve};

use crate::model::{CardId, Model, Type, Value};

/// An action and what was chosen for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    /// `None` is a pass.
    pub action: Option<usize>,
    pub choices: Vec<Value>,
}

impl Move {
    /// Each choice with its type.
    pub fn typed_choices(&self, model: &Model) -> impl Iterator<Item = (Type, &Value)> {
        choice_types(model, self.action).zip(&self.choices)
    }

    /// The cards that it names, choice by choice.
    pub fn cards(&self, model: &Model) -> impl Iterator<Item = CardId> {
        let of_cards = self.typed_choices(model).filter(|(ty, _)| matches!(*ty, Type::CARD | Type::CARDS));
        of_cards.flat_map(|(_, value)| value.members().cards())
    }

    /// Its choices as a frame holds them, where a set of cards is `width` words.
    pub(in crate::engine) fn words(&self, width: usize) -> impl Iterator<Item = u64> {
        self.choices.iter().flat_map(move |value| match value {
            Value::Set(set) => set.0[..width].to_vec(),
            one => vec![one.one() as u64],
        })
    }

    /// The same move with `other(card)` for each card that it names.
    pub fn with_cards(&self, model: &Model, other: impl Fn(CardId) -> CardId) -> Move {
        let changed = self.typed_choices(model).map(|(ty, value)| match ty {
            Type::CARD => other(value.id()).into(),
            Type::CARDS => Value::Set(value.set().cards().map(&other).collect()),
            _ => value.clone(),
        });
        Move { action: self.action, choices: changed.collect() }
    }
}

/// The types of an action's choices. A pass has none.
#[inline]
pub fn choice_types(model: &Model, action: Option<usize>) -> impl Iterator<Item = Type> {
    let choices = action.map_or(&[][..], |action| &model.actions[action].choices);
    choices.iter().map(|choice| model.type_of(choice.local))
}
