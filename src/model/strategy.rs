//! A way to play that the rule file states.

use super::expr::{Expr, Local};
use crate::source::Span;

#[derive(Debug)]
pub struct Strategy {
    pub name: String,
    pub description: Option<String>,
    pub span: Span,
    /// The first that some legal move meets decides.
    pub lines: Vec<Line>,
    /// How good a position is for `me`. The first that applies gives it.
    pub estimate: Vec<Case>,
}

#[derive(Debug)]
pub struct Line {
    pub cases: Vec<Case>,
}

/// What a line says of the moves of one action.
#[derive(Debug)]
pub struct Case {
    /// `None` is a pass.
    pub action: Option<usize>,
    pub me: Local,
    pub choices: Vec<Local>,
    pub condition: Expr,
    /// The highest is best. Where it is missing, the line is not about that move.
    pub score: Expr,
}
