//! Bare names that speak of the member at hand, as in `hand where rank == 8`.

use super::Checker;
use super::builtins::BUILT_INS;
use super::collections::Binder;
use super::definitions::parameters;
use crate::diagnostic::Diagnostic;
use crate::model::{Expr, Type};
use crate::syntax::ast::{self, ExprKind, Name, Operator};

impl Checker<'_> {
    /// Whether the name can be applied to one thing.
    pub fn is_function(&self, name: &str) -> bool {
        let defined = self.definition(name).map(|entry| parameters(entry).len() == 1);
        defined.unwrap_or_else(|| {
            self.applied_globals(name).next().is_some() || BUILT_INS.iter().any(|built_in| built_in.is(name, 1))
        })
    }

    /// Whether the name is a property, zone, region or variable of `it`.
    pub fn is_declared_for_it(&self, name: &str) -> bool {
        self.local("it")
            .is_some_and(|it| self.applied_globals(name).any(|global| self.subject_of(global) == Some(it.ty)))
    }

    fn is_built_into_it(&self, name: &str) -> bool {
        let names: &[&str] = match self.local("it").map(|it| it.ty) {
            Some(Type::CARD) => &["owner", "zone", "cell"],
            Some(Type::CELL) => &["row", "column", "top", "bottom"],
            Some(Type::ZONE) => &["owner", "number", "top", "bottom"],
            Some(Type::PLAYER) => &["number", "team", "cells", "back_edge", "far_edge"],
            _ => &[],
        };
        names.contains(&name)
    }

    /// The name applied to `it`, if it can be.
    pub fn of_it(&mut self, name: &Name, wanted: Option<Type>) -> Option<Expr> {
        if self.local("it").is_none() || !self.is_function(&name.text) {
            return None;
        }
        let (span, errors) = (name.span, self.errors.len());
        let it = ast::Expr { kind: ExprKind::Name(Name { text: "it".to_string(), span }), span };
        let value = self.call(name, &[it], wanted, span).guarded();
        // A name for another kind of thing has more likely lost its owner, as `hand` has among cards.
        if self.errors.len() > errors && self.definition(&name.text).is_none() {
            self.errors.truncate(errors);
            return None;
        }
        Some(value)
    }

    /// Checks a condition or key of the binder's member, reading `red and face_up` as being about that member.
    pub fn about_member(&mut self, binder: &Binder, formula: &ast::Expr, ty: Option<Type>) -> Expr {
        let formula = self.applied(formula, &binder.name);
        let errors = self.errors.len();
        let checked = self.without_chance(|checker| match ty {
            Some(ty) => checker.present(&formula, ty),
            None => checker.formula(&formula, None),
        });
        if binder.name.text == "it" && self.errors.len() == errors {
            self.refuse_capture(&formula, checked.mentions(binder.local));
        }
        checked
    }

    fn applied(&self, formula: &ast::Expr, subject: &Name) -> ast::Expr {
        let inner = |part: &ast::Expr| Box::new(self.applied(part, subject));
        let kind = match &formula.kind {
            ExprKind::Name(name) if self.local(&name.text).is_none() && self.is_function(&name.text) => ExprKind::Call(
                name.clone(),
                vec![ast::Expr { kind: ExprKind::Name(Name { span: name.span, ..subject.clone() }), span: name.span }],
            ),
            ExprKind::Not(part) => ExprKind::Not(inner(part)),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                ExprKind::Binary(*operator, inner(left), inner(right))
            }
            other => other.clone(),
        };
        ast::Expr { kind, span: formula.span }
    }

    /// Refuses a bare name that may be meant as the member's, but that something else has taken.
    fn refuse_capture(&mut self, formula: &ast::Expr, uses_member: bool) {
        let mut parts = Vec::new();
        parts_about_it(formula, &mut parts);
        let is = |part: &ast::Expr, text: &str| part.as_name().is_some_and(|name| name.text == text);
        let has = |test: &dyn Fn(&ExprKind) -> bool| parts.iter().any(|part| test(&part.kind));
        let captured = parts.iter().filter_map(|part| part.as_name()).find_map(|name| {
            let text = name.text.as_str();
            let is_fact = self.is_declared_for_it(text) || self.is_built_into_it(text);
            let is_defined = self.definition(text).is_some_and(|entry| parameters(entry).len() == 1);
            let local = self.local(text).map(|value| value.span);
            let other = local.or_else(|| self.plain_declaration(text)).filter(|_| is_fact || is_defined)?;
            let is_told_apart = || {
                has(&|kind| matches!(kind, ExprKind::Call(called, of) if called.text == text && of.first().is_some_and(|of| is(of, "it"))))
            };
            let meets_itself = || has(&|kind| matches!(kind, ExprKind::Binary(_, a, b) if is(a, text) && is(b, text)));
            // A local is in plain sight, but a declaration may come from another file.
            let is_doubtful = !uses_member || meets_itself() || (is_fact && local.is_none() && !is_told_apart());
            is_doubtful.then_some((name, other))
        });
        if let Some((Name { text, span }, other)) = captured {
            self.report(
                Diagnostic::error(*span, format!("`{text}` could mean two things here"))
                    .label(format!("each member has its own `{text}`"))
                    .also(other, "but this has the same name")
                    .hint(format!(
                        "write `it.{text}` for the member's, or name the member, as in `x in THINGS where x.{text} ...`"
                    )),
            );
        }
    }
}

/// The formula and those inside it, apart from any that have an `it` of their own.
fn parts_about_it<'a>(formula: &'a ast::Expr, found: &mut Vec<&'a ast::Expr>) {
    found.push(formula);
    match &formula.kind {
        ExprKind::Binary(Operator::Where | Operator::By, things, _) | ExprKind::For(_, things)
            if things.bound_name().is_none() =>
        {
            parts_about_it(things, found)
        }
        _ => formula.parts().into_iter().for_each(|part| parts_about_it(part, found)),
    }
}
