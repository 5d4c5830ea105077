//! The operations that formulas are made of.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Area {
    Cell,
    Zone,
}

/// The built-in operations, with their arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prim {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    /// Two single things, or two sets.
    Equal,
    Less,

    Union,
    Intersect,
    Difference,
    /// Set, a number to add to each member. Only the optimiser makes it.
    Shift,
    /// The set of one thing, or the empty set for `none`.
    Single,
    /// Set, thing.
    Contains,
    IsEmpty,
    Count,
    /// Set, number from 1. Missing if there is no such member.
    Nth,
    /// The same for cards, in the order in which they lie.
    NthCard,

    /// The lowest-numbered card of each face among these.
    Kinds,
    /// Lowest, highest.
    Range,
    List,
    Concat,
    /// Cards, least size, greatest size.
    Subsets,

    CardsIn(Area),
    CardsInAll(Area),
    Top(Area),
    Bottom(Area),
    /// A card's cell or zone, or `none`.
    PlaceOf(Area),
    Above,
    FaceUp,
    Owner,
    OwnedCards,
    /// The cells whose top card is the player's.
    OwnedCells,
    /// The cells whose top card is one of these.
    Topped,

    /// Pattern, cell.
    Around,
    /// Pattern, cells.
    AroundAll,
    /// Pattern, a player's facing: the cells from which it lands behind that player's edge.
    Overshooting,
    /// Pattern, cell, open cells.
    Slide,
    /// Pattern, starting cells, cells to stay within.
    Connected,
    /// Cell, cells.
    Line,
    /// Column, row: the cell, or `none`.
    CellAt,
    /// Routes, cells: where the routes lead from any of the cells.
    Along,
    /// A pattern or routes, starting cells, open cells, goals: the shortest way through open cells, or `none`.
    Distance,
    /// A pattern or routes, starting cells, open cells, distance: the open cells that are no further away.
    Within,
    /// Player, each choice of that action, formula: the formula once the move has been made. It is then taken back.
    Try(u16),
    /// Player, limit: how many moves of that one of the model's runs can be made in a row, up to the limit.
    Most(u16),
    /// Players, whether to leave out the latest turn: how many of their turns began from this position.
    Visits,
}

impl Prim {
    /// Whether its value depends on where the cards lie, which way up, or whose they are.
    pub fn reads_position(self) -> bool {
        use Prim::*;
        let of_places = matches!(self, CardsIn(_) | CardsInAll(_) | Top(_) | Bottom(_) | PlaceOf(_) | Above | NthCard);
        of_places || matches!(self, Topped | FaceUp | Owner | OwnedCards | OwnedCells | Try(_) | Most(_) | Visits)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Filter,
    Any,
    Sum,
    /// Missing over nothing, like `Min`.
    Max,
    Min,
    /// Unites sets.
    Gather,
    /// Joins lists.
    Flatten,
    /// Splits cards by a key.
    Groups,
    /// The cards of each unbroken stretch of keys.
    Runs,
}
