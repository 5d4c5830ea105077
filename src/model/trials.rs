//! What it takes to work out a formula that tries moves.

use super::expr::{Expr, Local};

/// One action as `most` counts it: each test in its conditions that uses `most` itself is taken to pass.
#[derive(Debug)]
pub struct Counted {
    pub action: usize,
    pub me: Local,
    pub conditions: Vec<Expr>,
    /// Each choice with its options.
    pub choices: Vec<(Local, Expr)>,
}
