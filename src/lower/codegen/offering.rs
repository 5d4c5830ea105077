//! What the code that offers moves and the code that tests them both know of an action.

use crate::bytecode::address::Label;
use crate::bytecode::program::Slot;
use crate::model::Local;
use crate::model::rules::Choice;

/// One action as one `ask` offers it.
pub struct Offering<'c> {
    pub action: usize,
    /// The action's, or those of the `choose` that it stands for.
    pub me: Local,
    pub choices: &'c [Choice],
    /// Where its choices go.
    pub targets: Vec<Slot>,
    pub landing: Label,
    pub sealed: bool,
}
