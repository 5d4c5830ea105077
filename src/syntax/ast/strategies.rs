//! Strategies as they were written.

use super::formulas::Expr;
use super::name::Name;
use crate::source::Span;

#[derive(Debug)]
pub struct Strategy {
    pub description: Option<Name>,
    pub extends: Option<Name>,
    pub lines: Vec<Advice>,
    /// The inherited lines that it does without.
    pub removed: Vec<Wanted>,
}

/// One line of a strategy.
#[derive(Debug)]
pub struct Advice {
    pub span: Span,
    pub wanted: Wanted,
    pub conditions: Vec<Expr>,
    pub score: Option<Expr>,
    /// Whether its score is of the position, rather than of a move.
    pub is_estimate: bool,
    /// Whether it goes after another line rather than before it, and that line.
    pub position: Option<(bool, Wanted)>,
}

/// The moves that a line is about.
#[derive(Debug)]
pub struct Wanted {
    pub span: Span,
    pub action: Name,
    /// Other names for the action's choices.
    pub parameters: Vec<Name>,
    /// What each choice must be. `None` is `?`.
    pub picks: Vec<Option<Expr>>,
}
