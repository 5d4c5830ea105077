//! Builds a strategy, and an item for each of its settings.

use super::ast::*;
use super::reader::{Parts, Reader};
use super::{Pair, Parsed, Rule};
use crate::diagnostic::Diagnostic;

impl Reader<'_> {
    pub fn strategy(&mut self, pair: Pair) -> Parsed<Vec<Item>> {
        let mut parts = Parts::of(pair);
        let name = self.name(parts.required(Rule::name));
        let description = parts.optional(Rule::text).map(|text| self.name(text));
        let extends = parts.after(Rule::k_extends).map(|parent| self.name(parent));
        let mut strategy = Strategy { description, extends, lines: Vec::new(), removed: Vec::new() };
        let mut items = Vec::new();
        for line in parts.filter(|part| part.as_rule() == Rule::advice) {
            let mut words = Parts::of(line.clone());
            if let Some(setting) = words.optional(Rule::setting) {
                let (setting, namespace) = (self.item(setting)?, Namespace::Strategy);
                let holder = Holder { namespace, name: name.clone(), places: Vec::new(), conditions: Vec::new() };
                items.push(Item { name: name.dotted(&setting.name), holder: Some(holder), ..setting });
            } else if let Some(wanted) = words.after(Rule::k_remove) {
                strategy.removed.push(self.wanted(wanted)?);
            } else {
                strategy.lines.push(self.advice(line)?);
            }
        }
        items.push(Item::new(Namespace::Strategy, name, ItemKind::Strategy(strategy)));
        Ok(items)
    }

    fn advice(&mut self, pair: Pair) -> Parsed<Advice> {
        let (span, mut parts) = (self.span(&pair), Parts::of(pair));
        let (mut conditions, mut score, mut is_estimate) = (Vec::new(), None, false);
        let wanted = match parts.optional(Rule::preference).map(Parts::of) {
            Some(mut words) => {
                is_estimate = !words.has(Rule::k_prefer);
                let action = self.name(words.required(Rule::name));
                let parameters = self.optional_names(words.optional(Rule::parameters));
                let (has_test, formula) = (words.has(Rule::k_where), self.next_formula(&mut words)?);
                let (test, key) = if has_test { split_at_by(formula)? } else { (None, formula) };
                conditions.extend(test.into_iter().chain(self.optional_formula(words.after(Rule::k_when))?));
                score = Some(key);
                Wanted { span: action.span, action, parameters, picks: Vec::new() }
            }
            None => self.wanted(parts.part())?,
        };
        if let Some(proviso) = parts.optional(Rule::proviso) {
            conditions.push(self.next_formula(&mut Parts::of(proviso))?);
        }
        let position = parts.next().map(Parts::of).map(|mut words| {
            let is_after = words.has(Rule::k_after);
            self.wanted(words.required(Rule::wanted)).map(|line| (is_after, line))
        });
        Ok(Advice { span, wanted, conditions, score, is_estimate, position: position.transpose()? })
    }

    fn wanted(&mut self, pair: Pair) -> Parsed<Wanted> {
        let (span, mut parts) = (self.span(&pair), Parts::of(pair));
        let action = self.name(parts.part());
        let parameters = self.optional_names(parts.optional(Rule::parameters));
        let picks = parts.map(|pick| self.optional_formula(Some(pick).filter(|pick| pick.as_rule() == Rule::operand)));
        Ok(Wanted { span, action, parameters, picks: picks.collect::<Parsed<_>>()? })
    }
}

/// `TEST by SCORE` reads as one formula, since `by` is an operator.
fn split_at_by(formula: Expr) -> Parsed<(Option<Expr>, Expr)> {
    match formula.kind {
        ExprKind::Binary(Operator::By, test, score) => Ok((Some(*test), *score)),
        ExprKind::Binary(Operator::Otherwise, first, fallback) => split_at_by(*first).map(|(test, score)| {
            let span = score.span.to(fallback.span);
            (test, Expr { kind: ExprKind::Binary(Operator::Otherwise, Box::new(score), fallback), span })
        }),
        _ => Err(Diagnostic::error(formula.span, "`prefer` needs a number to go by")
            .hint("add `by` and a number, which is highest for the best move; if any will do, leave out `prefer`")),
    }
}
