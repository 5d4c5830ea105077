//! The types of the language, and their values.

use super::ids::{CardId, PlayerId, ZoneId, to_index};
use crate::bits::Bits;

/// Stands for no card, no player, no number. Numbers fit 32 bits, so it is never one of them.
pub const NONE: i64 = i64::MIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Truth,
    Number,
    Card,
    Cell,
    Route,
    Zone,
    Player,
    Team,
    Pattern,
    /// A value of that property, such as a suit.
    Value(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    One(Kind),
    /// A bitset. Never of truths or patterns, and of numbers only inside the optimiser.
    Set(Kind),
    /// A list of numbers. It is run through and never stored.
    Numbers,
    /// A list of sets of cards. It is run through and never stored.
    Groups,
    /// `none` or `[]`, before its use says of what.
    Nothing,
    /// The type of a formula with an error in it, which fits everywhere.
    Unknown,
}

impl Type {
    pub const TRUTH: Type = Type::One(Kind::Truth);
    pub const NUMBER: Type = Type::One(Kind::Number);
    pub const CARD: Type = Type::One(Kind::Card);
    pub const CELL: Type = Type::One(Kind::Cell);
    pub const ROUTE: Type = Type::One(Kind::Route);
    pub const ZONE: Type = Type::One(Kind::Zone);
    pub const PLAYER: Type = Type::One(Kind::Player);
    pub const TEAM: Type = Type::One(Kind::Team);
    pub const PATTERN: Type = Type::One(Kind::Pattern);
    pub const CARDS: Type = Type::Set(Kind::Card);
    pub const CELLS: Type = Type::Set(Kind::Cell);
    pub const ROUTES: Type = Type::Set(Kind::Route);
    pub const ZONES: Type = Type::Set(Kind::Zone);
    pub const PLAYERS: Type = Type::Set(Kind::Player);

    /// The type of each member, if this is a collection.
    pub fn member(self) -> Option<Type> {
        match self {
            Type::Set(kind) => Some(Type::One(kind)),
            Type::Numbers => Some(Type::NUMBER),
            Type::Groups => Some(Type::CARDS),
            Type::Unknown => Some(Type::Unknown),
            Type::One(_) | Type::Nothing => None,
        }
    }

    /// The collection that holds things like this, if there is one.
    pub fn plural(self) -> Option<Type> {
        match self {
            Type::One(Kind::Truth | Kind::Pattern) => None,
            Type::One(Kind::Number) => Some(Type::Numbers),
            Type::One(kind) => Some(Type::Set(kind)),
            collection => Some(collection),
        }
    }

    pub fn is_set(self) -> bool {
        matches!(self, Type::Set(_))
    }

    pub fn is_list(self) -> bool {
        matches!(self, Type::Numbers | Type::Groups)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    /// A number, a truth as 0 or 1, the index of a thing, or [`NONE`].
    One(i64),
    Set(Bits),
    List(Vec<Value>),
}

impl Value {
    pub const NONE: Value = Value::One(NONE);
    pub const EMPTY: Value = Value::Set(Bits::EMPTY);

    pub fn one(&self) -> i64 {
        if let Value::One(value) = self { *value } else { NONE }
    }

    pub fn index(&self) -> usize {
        to_index(self.one() as u64)
    }

    /// The card, player or other thing that it is. It must not be `none`.
    pub fn id<T: From<usize>>(&self) -> T {
        self.index().into()
    }

    pub fn is_true(&self) -> bool {
        self.one() == 1
    }

    pub fn set(&self) -> Bits {
        if let Value::Set(set) = self { *set } else { Bits::EMPTY }
    }

    /// A set as it is, and a single thing as the set of just it.
    pub fn members(&self) -> Bits {
        match self {
            Value::One(value) if *value != NONE => Bits::single(*value as usize),
            other => other.set(),
        }
    }

    pub fn into_items(self) -> Vec<Value> {
        match self {
            Value::List(items) => items,
            other => other.set().iter().map(Value::from).collect(),
        }
    }
}

macro_rules! values_of_indices {
    ($($index:ty),*) => {$(
        impl From<$index> for Value {
            fn from(index: $index) -> Self {
                Value::One(usize::from(index) as i64)
            }
        }
    )*};
}
values_of_indices!(usize, CardId, ZoneId, PlayerId);

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(thing: Option<T>) -> Self {
        thing.map_or(Value::NONE, T::into)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Value::One(truth.into())
    }
}

impl From<Bits> for Value {
    fn from(set: Bits) -> Self {
        Value::Set(set)
    }
}
