//! The names and values that the rule at hand can see.

use std::collections::HashMap;

use crate::compose::Entry;
use crate::model::Expr;
use crate::source::Span;
use crate::syntax::ast::Name;

/// What the rule at hand can see.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub names: Names,
    pub me: Option<Expr>,
    /// The version of the rule, and the values that a bare `previous` passes on.
    pub entry: Option<&'a Entry<'a>>,
    pub arguments: Vec<Expr>,
    pub loops: usize,
    pub aliases: Vec<Alias<'a>>,
    pub candidate: Option<Candidate>,
}

/// The move that a condition is about, which `afterwards` tries.
#[derive(Clone)]
pub struct Candidate {
    pub action: usize,
    pub player: Expr,
    pub choices: Vec<Expr>,
    /// The name of its last choice, until that is bound.
    pub awaited: Option<Span>,
    /// Whether `can` gives it values that no `ask` has.
    pub has_stand_ins: bool,
}

/// Named values, the innermost last. A name may be there several times.
#[derive(Clone, Default)]
pub struct Names {
    bound: Vec<(Name, Expr)>,
    places: HashMap<String, Vec<usize>>,
}

impl Scope<'_> {
    pub fn bind(&mut self, name: &Name, value: Expr) {
        if let Some(candidate) = self.candidate.as_mut().filter(|one| one.awaited == Some(name.span)) {
            candidate.awaited = None;
            candidate.choices.push(value.clone());
        }
        self.names.push(name, value);
    }

    /// The innermost of that name, as it was bound.
    pub fn binding(&self, name: &str) -> Option<&(Name, Expr)> {
        self.names.place(name).map(|place| &self.names.bound[place])
    }

    pub fn local(&self, name: &str) -> Option<&Expr> {
        self.binding(name).map(|(_, value)| value)
    }

    /// Forgets all but the first so many names.
    pub fn truncate(&mut self, known: usize) {
        self.names.truncate(known);
        self.aliases.retain(|alias| alias.index < known);
    }
}

impl Names {
    pub fn all(&self) -> &[(Name, Expr)] {
        &self.bound
    }

    /// Where in [`Self::all`] the innermost of that name is.
    pub fn place(&self, name: &str) -> Option<usize> {
        self.places.get(name)?.last().copied()
    }

    pub fn push(&mut self, name: &Name, value: Expr) {
        self.places.entry(name.text.clone()).or_default().push(self.bound.len());
        self.bound.push((name.clone(), value));
    }

    fn truncate(&mut self, length: usize) {
        for (name, _) in self.bound.drain(length..) {
            self.places.entry(name.text).or_default().pop();
        }
    }
}

#[derive(Clone)]
pub struct Alias<'a> {
    /// Its place among the names in scope.
    pub index: usize,
    pub zone: &'a str,
    pub declared: Span,
    /// The last statement that moved cards by the zone's other name.
    pub changed: Option<Span>,
}
