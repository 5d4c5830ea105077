//! Everything that an author has declared, by name.

use std::collections::HashMap;
use std::sync::Arc;

use crate::model::{Kind, Type, Value, VariableId};
use crate::source::Span;
use crate::syntax::ast::Name;

#[derive(Default)]
pub struct Symbols {
    pub globals: HashMap<String, Vec<Global>>,
    /// Each `cards` declaration's faces, with how many copies of each it has.
    pub card_lists: Vec<Vec<(usize, usize)>>,
    /// The kind of which each deck is a value.
    pub deck_kind: Option<Kind>,
    /// The properties that only a `card` declares, each with the others whose names are close to its own.
    pub printed_only: Vec<(Name, Vec<String>)>,
    /// For each face, where it is named and where its declaration first stood.
    pub face_origins: Vec<(Span, Span)>,
    /// [`Expr::reordered`](crate::model::Expr::reordered) for regions and variables, by the place of their names.
    pub reordered: HashMap<Span, Span>,
    /// Each place that has been removed from the map, with the line that did so.
    pub removed_places: Vec<(String, Span)>,
}

#[derive(Clone)]
pub struct Global {
    pub meaning: Meaning,
    pub declared: Span,
    /// Where its declaration first stood. A replacement belongs to the layer of what it replaces.
    pub origin: Span,
    /// Its type on its own, unless it must be applied to something.
    pub ty: Option<Type>,
    /// What it is applied to, as `rank` is to a card and a pattern to a cell.
    pub subject: Option<Type>,
    /// Whether it stands alone only where its type is wanted or the name has no other meaning.
    /// What happens to be in a table must not take a name away from the rules.
    pub is_weak: bool,
}

#[derive(Clone)]
pub enum Meaning {
    Constant(Value, Type),
    /// A zone or region of which each player has one.
    PerPlayer(Arc<[Value]>, Type),
    PerTeam(Arc<[Value]>, Type),
    Variable(VariableId),
    Property(usize),
    CardList(usize),
    /// The cards of `cards NAME where TEST`, by that name.
    CardSet(String),
    /// The pattern of each card.
    CardPattern(Arc<[Value]>),
    Stat(usize),
    /// A column of a table of places or routes: what it is of, its type, and its value for each.
    Detail(Kind, Type, Arc<[Value]>),
}

impl Global {
    /// Whether it is one of a property's values, such as `hearts`.
    pub fn is_word(&self) -> bool {
        matches!(self.meaning, Meaning::Constant(_, Type::One(Kind::Value(_))))
    }

    /// Whether it can be laid on cells: a pattern, or a kind of route.
    pub fn is_pattern(&self) -> bool {
        matches!(self.meaning, Meaning::Constant(_, Type::PATTERN | Type::ROUTES))
    }
}
