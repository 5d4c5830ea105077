//! Values that must be known before play begins.

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::model::eval::{Evaluator, Fault};
use crate::model::{Expr, Type, Value};
use crate::syntax::ast;

impl Checker<'_> {
    /// The value of a formula that must be known before play begins.
    pub fn constant(&mut self, expr: &Expr) -> Option<Value> {
        if expr.any(&mut |part| part.ty == Type::Unknown) {
            return None;
        }
        self.reordered.extend(self.scope.entry.map(|entry| entry.name.span).zip(expr.reordered));
        let (fault, span) = match Evaluator::new(&self.world, None).eval(expr) {
            Ok(value) => return Some(value),
            Err(trouble) => trouble,
        };
        let error = match fault {
            Fault::NotConstant => Diagnostic::error(expr.span, "this must be known before the game starts")
                .also(span, "but this depends on how the game goes")
                .hint("use numbers, settings and the names of cards, cells and players"),
            _ => Diagnostic::error(span, fault.explain(self.text(span))),
        };
        self.report(error);
        None
    }

    pub fn fixed(&mut self, formula: &ast::Expr, ty: Type) -> Option<Value> {
        let checked = self.present(formula, ty);
        self.constant(&checked)
    }

    /// A number of things that must be known before play, within limits.
    pub fn amount(&mut self, formula: &ast::Expr, least: usize, most: usize, things: &str) -> Option<usize> {
        let amount = self.fixed(formula, Type::NUMBER)?.one();
        if (least as i64..=most as i64).contains(&amount) {
            return Some(amount as usize);
        }
        self.report(Diagnostic::error(
            formula.span,
            format!("there can be from {least} to {most} {things}, but this is {amount}"),
        ));
        None
    }
}
