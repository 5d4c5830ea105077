//! What the formulas that look ahead and back have asked for, each with the first place that did.

use crate::model::VariableId;
use crate::source::Span;

#[derive(Default)]
pub struct Lookahead {
    pub tried: Vec<(usize, Span)>,
    /// The actions of each `most`.
    pub runs: Vec<(Vec<usize>, Span)>,
    /// For `repeats`: the internal variable that holds from the start of a turn until its first action.
    pub is_fresh: Option<(VariableId, Span)>,
}

impl Lookahead {
    pub fn note_tried(&mut self, action: usize, span: Span) {
        if self.tried.iter().all(|known| known.0 != action) {
            self.tried.push((action, span));
        }
    }

    /// The number of the run of these actions.
    pub fn run_of(&mut self, actions: Vec<usize>, span: Span) -> usize {
        actions.iter().for_each(|&action| self.note_tried(action, span));
        self.runs.iter().position(|known| known.0 == actions).unwrap_or_else(|| {
            self.runs.push((actions, span));
            self.runs.len() - 1
        })
    }
}
