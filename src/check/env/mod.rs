//! What all parts of the checker share: the world so far, its names, and what has been found.

pub mod bookkeeping;
mod budget;
pub mod column;
mod constants;
mod diagnostics;
mod index;
pub mod lookahead;
mod routes;
pub mod stats;
pub mod tables;
mod types;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::resolve::{Resolver, Scope, Symbols};
use crate::compose::{Entry, Rulebook};
use crate::diagnostic::Diagnostic;
use crate::load::Bundle;
use crate::model::rules::LocalInfo;
use crate::model::{Expr, Local, Node, Type, Value, World};
use crate::source::Span;
use crate::syntax::ast::{Name, Namespace};
use bookkeeping::Bookkeeping;
use budget::Budget;
pub use budget::Exhausted;
use diagnostics::Diagnostics;
pub use index::{SpanIndex, Target};
use lookahead::Lookahead;
use stats::Stats;
use tables::Tables;

pub struct Environment<'a> {
    pub bundle: &'a Bundle,
    pub book: &'a Rulebook<'a>,
    /// The book's actions, by their numbers in the model.
    pub actions: Vec<&'a Entry<'a>>,
    pub world: World,
    pub symbols: Symbols,
    pub tables: Tables<'a>,
    pub stats: Stats,
    /// It is empty until the world is built, so that formulas before play never read it.
    pub bookkeeping: Bookkeeping,
    pub lookahead: Lookahead,
    pub locals: Locals,
    /// Each fixed table once, however many formulas look things up in it.
    lookups: HashSet<Arc<[Value]>>,
    pub budget: Budget,
    pub diagnostics: Diagnostics,
    pub index: SpanIndex,
}

#[derive(Default)]
pub struct Locals {
    pub all: Vec<LocalInfo>,
    /// The few values that a local can have, where that is known.
    pub possible: HashMap<Local, Vec<i64>>,
    /// Those that go through the cards of one cell or zone, with where that is written without `.cards`.
    pub lone_places: HashMap<Local, (Span, Type)>,
}

impl<'a> Environment<'a> {
    pub fn new(bundle: &'a Bundle, book: &'a Rulebook<'a>, quantities: &'a HashSet<String>) -> Self {
        Self {
            bundle,
            book,
            actions: book.all(Namespace::Action).collect(),
            world: World::default(),
            symbols: Symbols::default(),
            tables: Tables::new(quantities),
            stats: Stats::default(),
            bookkeeping: Bookkeeping::default(),
            lookahead: Lookahead::default(),
            locals: Locals::default(),
            lookups: HashSet::new(),
            budget: Budget::default(),
            diagnostics: Diagnostics::default(),
            index: SpanIndex::default(),
        }
    }

    pub fn resolver<'r>(&'r self, scope: &'r Scope<'a>) -> Resolver<'r, 'a> {
        Resolver {
            book: self.book,
            world: &self.world,
            symbols: &self.symbols,
            scope,
            edition: self.bundle.sources.edition,
        }
    }

    pub fn title(&self) -> &'a Name {
        let header = self.bundle.units.last().and_then(|unit| unit.file.header.as_ref());
        &header.expect("only a file with a `game` line is loaded as a game").title
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.bundle.sources.text(span)
    }

    pub fn report(&mut self, error: Diagnostic) {
        self.diagnostics.report(error);
    }

    pub fn new_local(&mut self, name: &str, ty: Type, optional: bool, span: Span) -> (Local, Expr) {
        let local = Local(self.locals.all.len());
        self.locals.all.push(LocalInfo { name: name.to_string(), ty, is_secret: false });
        (local, Expr { optional, ..Expr::new(Node::Local(local), ty, span) })
    }
}
