//! Where each declaration, step and card's rule begins and ends, and what its author says of it.

use super::name::Name;
use crate::source::Span;

/// Each comes before those inside it.
#[derive(Debug, Default)]
pub struct Outline(pub Vec<Declaration>);

#[derive(Debug)]
pub struct Declaration {
    /// Without its description.
    pub span: Span,
    /// The texts on the lines above it.
    pub description: Vec<Name>,
}

impl Outline {
    /// The innermost declaration that has this place in it.
    pub fn around(&self, place: Span) -> Option<&Declaration> {
        let begun = self.0.partition_point(|one| one.span.start <= place.start);
        self.0[..begun].iter().rfind(|one| one.span.covers(place))
    }
}
