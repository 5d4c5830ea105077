//! Statements about what players know: `reveal`, `tell ... which` and secret rolls.

use super::StmtChecker;
use crate::bits::Bits;
use crate::check::expr::Nested;
use crate::diagnostic::Diagnostic;
use crate::model::eval::Fault;
use crate::model::{Block, CardId, Expr, Fold, Kind, Local, Node, Prim, StmtKind, Type, Value};
use crate::source::{Edition, Span};
use crate::syntax::ast;

impl StmtChecker<'_, '_> {
    /// Shows the cards that meet a condition, and so tells which cards the others cannot be.
    pub fn reveal(&mut self, formula: &ast::Expr, span: Span) -> Block {
        let hint = "for example: `reveal card in me.hand where red(card)`; to show them all, use `show`";
        let sorted = self.sorted_by_condition(formula, "reveal", hint, span);
        Vec::from_iter(sorted.map(|(cards, matching)| StmtKind::Reveal { cards, matching }.at(span)))
    }

    pub fn tell_which(&mut self, to: &ast::Expr, formula: &ast::Expr, span: Span) -> Block {
        let (to, hint) =
            (self.expr.typed(to, Type::PLAYERS), "for example: `tell me which card in deck where red(card)`");
        let sorted = self.sorted_by_condition(formula, "which", hint, span);
        Vec::from_iter(sorted.map(|(cards, matching)| StmtKind::Hint { cards, matching, to }.at(span)))
    }

    pub fn secret_let(&mut self, name: &ast::Name, written: &ast::Expr, span: Span) -> Block {
        let (block, errors) = self.capturing(|checker| checker.let_value(name, written));
        if !self.hide_rolls() && errors.is_empty() {
            let error = Diagnostic::error(span, "there is no roll here to keep secret");
            self.report(error.hint("nobody sees the value of a `let`, so leave `secret` out"));
        }
        self.expr.env.diagnostics.report_all(errors);
        block
    }

    /// Makes the rolls of the statement at hand secret, and gives whether it has any.
    pub fn hide_rolls(&mut self) -> bool {
        let mut has_rolls = false;
        for statement in self.expr.hoisted.iter().flatten() {
            if let StmtKind::Pick(local, _) | StmtKind::Throw(local, _) = statement.kind {
                (self.expr.env.locals.all[local.0].is_secret, has_rolls) = (true, true);
            }
        }
        has_rolls
    }

    /// For `CARDS where CONDITION`: those cards, and all in the game that meet the condition.
    fn sorted_by_condition(&mut self, formula: &ast::Expr, word: &str, hint: &str, span: Span) -> Option<(Expr, Expr)> {
        match self.expr.things(formula) {
            Expr { ty: Type::CARDS, node: Node::Each(Fold::Filter, local, cards, condition), .. } => {
                let matching = self.matching_anywhere(local, &cards, *condition, span);
                return Some((*cards, matching));
            }
            Expr { ty: Type::Unknown, .. } => {}
            _ => {
                self.report(Diagnostic::error(formula.span, format!("`{word}` needs cards and a condition")).hint(hint))
            }
        }
        None
    }

    /// The cards of the whole game that meet the condition. It may fail only for one of `cards`.
    fn matching_anywhere(&mut self, local: Local, cards: &Expr, condition: Expr, span: Span) -> Expr {
        let filter =
            |among: Expr, condition: Expr| Expr::each(Fold::Filter, local, among, condition, Type::CARDS, span);
        let is_arithmetic = |part: &Expr| {
            matches!(
                part.node,
                Node::Call(Prim::Add | Prim::Subtract | Prim::Multiply | Prim::Divide | Prim::Modulo, _)
            )
        };
        if self.expr.env.bundle.sources.edition == Edition::First || !condition.any(&mut |part| is_arithmetic(part)) {
            return filter(self.expr.env.every(Kind::Card, span), condition);
        }
        let overflows = |card: CardId| {
            let bound = |part: &Expr| part.clone().within(vec![(local, Expr::constant(card, Type::CARD, span))]);
            condition.any(&mut |part| {
                is_arithmetic(part) && matches!(self.expr.env.evaluate(&bound(part)), Err((Fault::Overflow, _)))
            })
        };
        let others: Bits = self.expr.env.world.cards.keys().filter(|&card| !overflows(card)).collect();
        let elsewhere = filter(Expr::constant(others, Type::CARDS, span), self.missing_for_zero(&condition).guarded());
        Expr::call(Prim::Union, [filter(self.expr.duplicate(cards), condition), elsewhere], Type::CARDS, span)
    }

    /// The same formula, but a division by zero is missing rather than an error.
    fn missing_for_zero(&mut self, formula: &Expr) -> Expr {
        let mut safe = formula.map_children(&mut |child| self.missing_for_zero(child));
        if let Node::Call(Prim::Divide | Prim::Modulo, sides) = &mut safe.node {
            let (span, mut bindings) = (formula.span, Vec::new());
            let divisor = self.expr.share("divisor", sides[1].clone(), &mut bindings);
            let is_zero = Expr::call(Prim::Equal, [divisor.clone(), Expr::number(0, span)], Type::TRUTH, span);
            sides[1] = Expr::choose(is_zero, Expr::constant(Value::NONE, Type::NUMBER, span), divisor, span)
                .required()
                .within(bindings);
            safe.fallible = true;
        }
        safe
    }
}
