//! Bare names that speak of the member at hand, as in `hand where rank == 8`.

use std::collections::HashSet;

use super::{Meaning, Meanings, Resolver};
use crate::compose::Distance;
use crate::diagnostic::Diagnostic;
use crate::model::{Kind, Type};
use crate::source::Edition;
use crate::syntax::ast::{self, ExprKind, Name, Operator};

impl Resolver<'_, '_> {
    /// Whether the name is a property, zone, region or variable of `it`.
    pub fn is_declared_for_it(&self, found: &Meanings) -> bool {
        self.scope
            .local("it")
            .is_some_and(|it| found.applied().any(|(_, global)| global.subject == Some(it.ty) && !global.is_pattern()))
    }

    /// A name that is added here would be refused in old files that declare it.
    fn is_built_into_it(&self, name: &str) -> bool {
        let names: &[&str] = match self.scope.local("it").map(|it| it.ty) {
            Some(Type::CARD) => &["owner", "zone", "cell", "face_up", "face_down"],
            Some(Type::CELL) => &["row", "column", "top", "bottom", "empty"],
            Some(Type::ZONE) => &["owner", "number", "top", "bottom", "empty"],
            Some(Type::PLAYER) => &["number", "team", "cells", "back_edge", "far_edge"],
            _ => &[],
        };
        names.contains(&name)
    }

    /// Whether a name that is a whole test or key is applied to the member: unless something nearer would do as it is.
    fn is_applied(&self, name: &Name, is_test: bool) -> bool {
        let found = self.meanings(name);
        let would_do = |ty: Type| ty == Type::TRUTH || (!is_test && ty == Type::NUMBER);
        let values = found.globals.iter().filter(|(_, global)| global.ty.is_some_and(would_do)).map(|one| one.0);
        let value = values.chain(found.formula(0).map(|one| one.0)).min();
        self.scope.local(&name.text).is_none()
            && as_function(name, &found).is_some_and(|function| value.is_none_or(|value| function <= value))
    }

    /// The formula with each such name applied to `subject`.
    pub fn applied(&self, formula: &ast::Expr, subject: &Name, is_test: bool) -> ast::Expr {
        let inner = |part: &ast::Expr| Box::new(self.applied(part, subject, true));
        let kind = match &formula.kind {
            ExprKind::Name(name) if self.is_applied(name, is_test) => ExprKind::Call(
                name.clone(),
                vec![ast::Expr { kind: ExprKind::Name(Name { span: name.span, ..subject.clone() }), span: name.span }],
            ),
            ExprKind::Not(part) => ExprKind::Not(inner(part)),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                ExprKind::Binary(*operator, inner(left), inner(right))
            }
            ExprKind::Binary(operator @ (Operator::In | Operator::NotIn), word, list)
                if self.is_own_list(word, list, subject) =>
            {
                ExprKind::Binary(*operator, word.clone(), inner(list))
            }
            other => other.clone(),
        };
        ast::Expr { kind, span: formula.span }
    }

    /// `swift in keywords`, about a card. Of all the values, it could only be true.
    fn is_own_list(&self, word: &ast::Expr, list: &ast::Expr, subject: &Name) -> bool {
        let (Some(word), Some(list)) = (word.as_name(), list.as_name()) else { return false };
        let is_of_its_kind = |property: usize| {
            self.meanings(word)
                .globals
                .iter()
                .any(|(_, global)| global.is_word() && global.ty == Some(Type::One(Kind::Value(property))))
        };
        self.edition == Edition::Current
            && self.scope.local(&subject.text).is_some_and(|member| member.ty == Type::CARD)
            && self.scope.local(&word.text).is_none()
            && self.meanings(list).globals.iter().all(|(_, global)| !matches!(global.meaning, Meaning::Variable(_)))
            && self
                .meanings(list)
                .globals
                .iter()
                .any(|(_, global)| matches!(global.meaning, Meaning::Property(own) if is_of_its_kind(own)))
    }

    /// The error for a bare name that may be meant as the member's, but that something else has taken.
    pub fn capture_error(&self, formula: &ast::Expr, uses_member: bool) -> Option<Diagnostic> {
        let mut parts = Vec::new();
        parts_about_it(formula, &mut parts);
        fn text(part: &ast::Expr) -> Option<&str> {
            part.as_name().map(|name| name.text.as_str())
        }
        // The names that are also written as `it.name`, and those that are compared with themselves.
        let (mut told_apart, mut met_twice) = (HashSet::new(), HashSet::new());
        for part in &parts {
            match &part.kind {
                ExprKind::Call(name, of) if of.first().and_then(text) == Some("it") => told_apart.extend([&*name.text]),
                ExprKind::Binary(_, a, b) if text(a) == text(b) => met_twice.extend(text(a)),
                _ => {}
            }
        }
        let captured = parts.iter().filter_map(|part| part.as_name()).find_map(|name| {
            let text = name.text.as_str();
            let found = self.meanings(name);
            let is_fact = self.is_declared_for_it(&found) || self.is_built_into_it(text);
            let is_defined = found.formula(1).is_some();
            let local = self.scope.local(text).map(|value| value.span);
            let other = local.or_else(|| found.plain()).filter(|_| is_fact || is_defined)?;
            // A local is in plain sight, but a declaration may come from another file.
            let is_doubtful =
                !uses_member || met_twice.contains(text) || (is_fact && local.is_none() && !told_apart.contains(text));
            is_doubtful.then_some((name, other))
        });
        let (Name { text, span }, other) = captured?;
        Some(
            Diagnostic::error(*span, format!("`{text}` could mean two things here"))
                .label(format!("each member has its own `{text}`"))
                .also(other, "but this has the same name")
                .hint(format!(
                    "write `it.{text}` for the member's, or name the member, as in `x in THINGS where x.{text} ...`"
                ))
                .fix_with(format!("it.{text}")),
        )
    }
}

/// How near the name is as something that can be applied to one thing, built in or not.
pub fn as_function(name: &Name, found: &Meanings) -> Option<Distance> {
    found.as_function().or(found.built_in(&name.text, 1).map(|_| Distance::BuiltIn))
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
