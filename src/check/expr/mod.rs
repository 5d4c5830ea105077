//! Types formulas, and turns them into the few operations of the model.

mod aliases;
mod calls;
mod collections;
mod columns;
mod constants;
mod convert;
mod definitions;
mod formulas;
mod geometry;
mod headings;
mod holders;
mod kinds;
mod lookahead;
mod names;
mod nesting;
mod order;
mod patterns;
mod repeats;
mod routes;
mod stacking;
mod stats;

use super::env::Environment;
use super::resolve::{Resolver, Scope};
use crate::diagnostic::Diagnostic;
use crate::model::{Block, Expr, Local, Node};
use crate::source::Span;
use crate::syntax::ast::Item;
pub use formulas::joined;
pub use headings::{Heading, answers_to, declaration};
pub use holders::Reach;
pub use nesting::Nested;

pub struct ExprChecker<'e, 'a> {
    pub env: &'e mut Environment<'a>,
    pub scope: Scope<'a>,
    /// The definitions being written out, outermost first.
    uses: Vec<Use<'a>>,
    /// Random picks to make before the statement at hand, if this spot allows any.
    pub hoisted: Option<Block>,
}

struct Use<'a> {
    item: &'a Item,
    at: Span,
    from_library: bool,
    /// For an action: the restriction of it that is being checked, in which `can` may ask about the action again.
    restriction: Option<&'a Item>,
}

impl<'e, 'a> ExprChecker<'e, 'a> {
    pub fn new(env: &'e mut Environment<'a>, scope: Scope<'a>) -> Self {
        Self { env, scope, uses: Vec::new(), hoisted: None }
    }

    pub fn resolver(&self) -> Resolver<'_, 'a> {
        self.env.resolver(&self.scope)
    }

    fn report(&mut self, error: Diagnostic) {
        self.env.report(error);
    }

    /// Reports an error and gives the formula that stands in for the wrong one.
    pub fn fail(&mut self, error: Diagnostic) -> Expr {
        let span = error.span().unwrap_or_default();
        self.report(error);
        Expr::unknown(span)
    }

    /// Like [`Self::fail`], for an error that may be the fault of whoever used the definition.
    pub fn fail_in_use(&mut self, mut error: Diagnostic) -> Expr {
        let own_use = self.uses.iter().rfind(|one| !one.from_library && one.at != one.item.name.span);
        if let Some(Use { item, at, .. }) = own_use {
            let label = (*at, format!("when `{}` is used here", item.name.text));
            let in_library = self.scope.entry.is_some_and(|entry| entry.origin.in_library);
            error.labels.insert(if in_library { 0 } else { error.labels.len() }, label);
        }
        self.fail(error)
    }

    /// A copy of a formula, counted against the size limit.
    pub fn duplicate(&mut self, expr: &Expr) -> Expr {
        self.env.budget.grow(expr.size());
        self.budgeted(expr.span, |_| expr.clone()).unwrap_or_else(|| Expr::unknown(expr.span))
    }

    /// Gives something that can stand for `value` many times, adding to `bindings` if it must.
    pub fn share(&mut self, name: &str, value: Expr, bindings: &mut Vec<(Local, Expr)>) -> Expr {
        if matches!(value.node, Node::Const(_) | Node::Local(_)) || value.ty.is_list() {
            return value;
        }
        let (local, reference) = self.env.new_local(name, value.ty, value.optional, value.span);
        if let Some(values) = self.possible_values(&value) {
            self.env.locals.possible.insert(local, values);
        }
        let reordered = value.reordered;
        bindings.push((local, value));
        Expr { reordered, ..reference }
    }
}
