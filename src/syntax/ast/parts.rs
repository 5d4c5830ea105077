//! What the declarations are made of.

use std::fmt;

use super::formulas::Expr;
use super::name::Name;
use crate::source::Span;

#[derive(Debug)]
pub struct Seat {
    pub name: Name,
    /// Quarter turns clockwise from up.
    pub facing: Option<u8>,
}

#[derive(Debug)]
pub struct Board {
    pub hex: bool,
    pub wraps_sides: bool,
    pub wraps_ends: bool,
    /// A replacement without one keeps the shape of the board that it replaces.
    pub shape: Option<BoardShape>,
}

#[derive(Debug)]
pub enum BoardShape {
    Drawn(Drawing),
    Sized(Expr, Expr),
}

/// Rows of marks, the top row first.
pub struct Drawing {
    pub rows: Vec<Vec<Name>>,
    pub span: Span,
}

#[derive(Debug)]
pub enum PropertyValue {
    Range(Name, Name),
    Named { name: Name, spellings: Vec<Name> },
}

#[derive(Debug)]
pub enum CardList {
    /// One card for each combination of these properties.
    Product(Vec<Name>),
    Names(Vec<Name>),
    /// One piece: its name, and then its other spellings.
    Piece {
        spellings: Vec<Name>,
        is_secret: bool,
    },
    Table(Table),
}

/// A table, and what the rule file says of how to read it.
#[derive(Debug)]
pub struct Table {
    pub source: TableSource,
    pub sheet: Option<Name>,
    /// The header of the column of names.
    pub names: Option<Name>,
    pub copies: Option<Quantity>,
}

#[derive(Debug)]
pub enum TableSource {
    /// The text between the braces.
    Inline(Span),
    File(Name),
}

#[derive(Debug)]
pub enum Quantity {
    Column(Name),
    OneEach,
}

impl Table {
    /// Where it is written or named, which tells it from any other.
    pub fn span(&self) -> Span {
        match &self.source {
            TableSource::Inline(span) | TableSource::File(Name { span, .. }) => *span,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    Open,
    Hidden,
    Owner,
    Team,
    /// All but the owner.
    Others,
    /// The players that the declaration names.
    Named,
}

/// Who sees a zone or a variable.
#[derive(Debug)]
pub struct Audience {
    pub sight: Sight,
    pub named: Option<Expr>,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Zone {
    pub count: Option<Expr>,
    pub per_player: bool,
    pub per_team: bool,
    pub audience: Option<Audience>,
    /// How many copies of which cards.
    pub holds: Vec<(Option<Expr>, Expr)>,
    pub refills: Option<Expr>,
    pub is_in_play: bool,
    pub is_piled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    Score,
    Measure,
    /// It is no part of the position, where positions are compared.
    Note,
    /// It holds nothing itself, and stands for the stat of its name in views.
    Stat,
    /// The checker's own bookkeeping, which nobody is shown.
    Internal,
}

#[derive(Debug)]
pub struct Variable {
    pub role: Role,
    pub per: Option<Name>,
    pub start: Start,
    /// Without one, everyone sees it.
    pub audience: Option<Audience>,
}

#[derive(Debug)]
pub enum Start {
    Value(Expr),
    /// Nothing yet, of this kind.
    Unset(Name),
}

#[derive(Debug)]
pub enum DeckEntry {
    /// As many of each card as the column with that header says.
    Column(Name),
    Cards(Option<Expr>, Expr),
}

/// What the faces of some cards show.
#[derive(Debug)]
pub struct Design {
    pub parts: Vec<DesignPart>,
    /// Without one, it is for every card.
    pub cards: Option<Expr>,
}

#[derive(Debug)]
pub enum DesignPart {
    /// A property or a pattern.
    Named(Name),
    /// A path, in which `{column}` stands for a card's cell.
    Picture(Name),
}

#[derive(Clone, Debug)]
pub struct Stat {
    pub per: Option<Name>,
    /// Its value without modifiers.
    pub base: Expr,
    pub least: Option<Expr>,
    pub most: Option<Expr>,
}

/// One way to tell which of several cards' rules go first.
#[derive(Debug)]
pub enum Criterion {
    Oldest,
    Newest,
    ChosenBy(Expr),
    /// Those of some players, or those that meet a condition.
    First(Expr),
}

#[derive(Clone, Debug)]
pub struct Anchor {
    pub after: bool,
    pub target: Name,
}

impl fmt::Debug for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = |row: &Vec<Name>| row.iter().map(|mark| mark.text.as_str()).collect::<Vec<_>>().join(" ");
        f.debug_list().entries(self.rows.iter().map(line)).finish()
    }
}
