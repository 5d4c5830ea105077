//! Writes definitions out where they are used.

use super::{ExprChecker, Nested};
use crate::check::resolve::{Scope, has_no_value};
use crate::compose::Entry;
use crate::diagnostic::{Diagnostic, counted};
use crate::model::{Expr, Local, Type};
use crate::source::Span;
use crate::syntax::ast::Namespace;

impl<'a> ExprChecker<'_, 'a> {
    /// The scope of a definition's body, and what must be worked out before it.
    pub fn callee_scope(&mut self, entry: &Entry, arguments: Vec<Expr>, span: Span) -> (Scope<'a>, Vec<(Local, Expr)>) {
        let names = entry.parameters();
        if names.len() > arguments.len() {
            let message =
                format!("the `{}` that this replaces takes {}", entry.name.text, counted(names.len(), "value"));
            self.report(
                Diagnostic::error(span, message)
                    .also(entry.name.span, "it is here")
                    .hint("pass them in brackets: `previous(...)`"),
            );
        }
        let mut scope =
            Scope { me: self.scope.me.clone(), candidate: self.scope.candidate.clone(), ..Scope::default() };
        let mut bindings = Vec::new();
        for (name, argument) in names.iter().zip(arguments.into_iter().chain(std::iter::repeat(Expr::unknown(span)))) {
            let value = self.share(&name.text, argument, &mut bindings);
            scope.arguments.push(value.clone());
            scope.names.push(name, value);
        }
        (scope, bindings)
    }

    /// `span` is the whole call, of which `name` is the name.
    pub fn expand_formula(
        &mut self,
        name: Span,
        entry: &'a Entry<'a>,
        arguments: Vec<Expr>,
        wanted: Option<Type>,
        span: Span,
    ) -> Expr {
        self.env.index.refer_to_entry(name, entry);
        let Some(value) = entry.item.formula() else {
            return self.fail(has_no_value(entry, span));
        };
        let (mut scope, bindings) = self.callee_scope(entry, arguments, span);
        // A replaced restriction goes on seeing the action's choices, and a variable its `it`.
        if entry.item.namespace != Namespace::Define {
            scope.names = self.scope.names.clone();
        }
        let body = self.inside(entry, scope, span, |checker| {
            let body = match bindings.is_empty() {
                true => checker.formula(value, wanted),
                false => checker.without_chance(|checker| checker.formula(value, wanted)),
            };
            checker.check_stack(entry, body.ty);
            body
        });
        body.map_or(Expr::unknown(span), |body| body.within(bindings).at(span).guarded())
    }
}
