//! Checking one thing inside another: in a scope, a definition or a trial.

use super::{ExprChecker, Use};
use crate::check::env::Exhausted;
use crate::check::resolve::Scope;
use crate::compose::Entry;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::Span;

/// For the checker of formulas, and for any that is built on it.
pub trait Nested<'e, 'a: 'e>: Sized {
    fn expr(&mut self) -> &mut ExprChecker<'e, 'a>;

    fn in_scope<T>(&mut self, scope: Scope<'a>, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.expr().scope, scope);
        let result = check(self);
        self.expr().scope = outer;
        result
    }

    /// Forgets the names that `check` introduces.
    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.expr().scope.names.all().len();
        let result = check(self);
        self.expr().scope.truncate(known);
        result
    }

    /// For parts that may run never or many times, where a random pick cannot be made up front.
    fn without_chance<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let hoisted = self.expr().hoisted.take();
        let result = check(self);
        self.expr().hoisted = hoisted;
        result
    }

    /// Gives the errors of `check` rather than report them, for the caller to drop, or to improve and report.
    fn capturing<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, Vec<Diagnostic>) {
        let checkpoint = self.expr().env.diagnostics.checkpoint();
        (check(self), self.expr().env.diagnostics.take_since(checkpoint))
    }

    /// Counts a formula or statement against the limits. Past them it gives `None`.
    fn budgeted<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let ExprChecker { env, uses, .. } = self.expr();
        if env.diagnostics.is_full() {
            return None;
        }
        if let Err(exhausted) = env.budget.enter() {
            if matches!(exhausted, Exhausted::JustNow) {
                env.diagnostics.report_for_good(too_large(uses.first().map_or(span, |outermost| outermost.at)));
            }
            return None;
        }
        let result = check(self);
        self.expr().env.budget.leave();
        Some(result)
    }

    /// Checks the inside of `entry`, unless that is already under way.
    fn inside<T>(
        &mut self,
        entry: &'a Entry<'a>,
        scope: Scope<'a>,
        at: Span,
        check: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let expr = self.expr();
        if expr.uses.iter().any(|open| std::ptr::eq(open.item, entry.item) && open.restriction.is_none()) {
            expr.report(depends_on_itself(entry, at));
            return None;
        }
        let from_library = expr.scope.entry.is_some_and(|user| user.origin.in_library);
        expr.uses.push(Use { item: entry.item, at, from_library, restriction: None });
        let result = self.in_scope(Scope { entry: Some(entry), ..scope }, check);
        self.expr().uses.pop();
        Some(result)
    }
}

impl<'e, 'a> Nested<'e, 'a> for ExprChecker<'e, 'a> {
    fn expr(&mut self) -> &mut Self {
        self
    }
}

fn too_large(span: Span) -> Diagnostic {
    Diagnostic::error(span, "the rules grow too large once their definitions are written out")
        .label(format!("the limits are {} parts, {} deep", limits::EXPANDED_SIZE, limits::EXPANDED_NESTING))
        .hint("keep a value that is used many times in a `let` or a variable")
}

fn depends_on_itself(entry: &Entry, at: Span) -> Diagnostic {
    let hint = match entry.previous {
        Some(_) => "to use the version that it replaces, write `previous`",
        None => "to do something many times, use `for`, `while` or `repeat`",
    };
    Diagnostic::error(at, format!("`{}` depends on itself", entry.name.text))
        .also(entry.name.span, "it is declared here")
        .hint(hint)
}
