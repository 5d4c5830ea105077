//! The errors and warnings so far.

use crate::diagnostic::Diagnostic;
use crate::limits;

#[derive(Default)]
pub struct Diagnostics {
    errors: Vec<Diagnostic>,
    /// Errors that are found only once, and so must outlive a check that was only a trial.
    lasting: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Each reading of a map's column that has blanks, with the warning that it gets unless some rule allows for them.
    pub blanks_read: Vec<(String, Option<Diagnostic>)>,
}

/// A point from which to take errors back.
#[derive(Clone, Copy)]
pub struct Checkpoint(usize);

impl Diagnostics {
    pub fn is_full(&self) -> bool {
        self.errors.len() >= limits::ERRORS
    }

    pub fn report(&mut self, error: Diagnostic) {
        if !self.is_full() {
            self.errors.push(error);
        }
    }

    pub fn report_all(&mut self, errors: Vec<Diagnostic>) {
        errors.into_iter().for_each(|error| self.report(error));
    }

    pub fn report_for_good(&mut self, error: Diagnostic) {
        self.lasting.extend((self.lasting.len() < limits::ERRORS).then_some(error));
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.errors.len())
    }

    pub fn take_since(&mut self, checkpoint: Checkpoint) -> Vec<Diagnostic> {
        self.errors.split_off(checkpoint.0)
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.errors.iter().chain(&self.lasting)
    }

    /// The errors, and the warnings.
    pub fn finish(self) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        let is_allowed_for =
            |column: &String| self.blanks_read.iter().any(|(own, warning)| own == column && warning.is_none());
        let blanks = self
            .blanks_read
            .iter()
            .filter(|(column, _)| !is_allowed_for(column))
            .filter_map(|(_, warning)| warning.clone());
        let warnings = self.warnings.iter().cloned().chain(blanks).collect();
        ([self.errors, self.lasting].concat(), warnings)
    }
}
