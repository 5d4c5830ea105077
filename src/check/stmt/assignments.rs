//! Statements that change a variable, or whose a card is.

use super::StmtChecker;
use super::statements::lets;
use crate::check::expr::Nested;
use crate::check::resolve::Meaning;
use crate::compose::Entry;
use crate::diagnostic::Diagnostic;
use crate::model::world::NEXT_PLAYER;
use crate::model::{Block, Expr, Kind, StmtKind, Type, VariableId};
use crate::source::Span;
use crate::syntax::ast::{self, Assignment, Name, Namespace, Until};

impl StmtChecker<'_, '_> {
    pub fn assignment(&mut self, change: &Assignment, until: Option<&Until>, span: Span) -> Block {
        let Assignment { target, operator, value } = change;
        let operator = *operator;
        let Some((name, subjects @ ([] | [_]))) = target.as_call() else {
            return self.refuse(Diagnostic::error(target.span, "only a variable can be changed"));
        };
        let subject = subjects.first();
        let local = self.expr.scope.local(&name.text).filter(|_| subject.is_none()).cloned();
        let is_local = local.is_some();
        let found = self
            .expr
            .find_variable(name, subject.is_some())
            .or((name.text == "next_player" && subject.is_none()).then_some(NEXT_PLAYER));
        let found = subject.and_then(|subject| self.route_owners(name, subject, found)).or(found);
        if let Some((stat, subject)) =
            subject.and_then(|subject| Some((self.changed_stat(name, subject, found)?, subject)))
        {
            return self.modify(stat, subject, change, until, span);
        }
        if until.is_some() && (subject.is_some() || self.expr.find_stat(name).is_none()) {
            return self.refuse(self.expr.not_a_stat(name, "changed for a while"));
        }
        let Some(variable) = local.map_or(found, |local| self.events.variable_behind(&local)) else {
            if let (Some(cards), "owner", None) = (subject, name.text.as_str(), operator) {
                let (cards, owner, mut bindings) =
                    (self.card_or_cards(cards), self.expr.typed(value, Type::PLAYER), Vec::new());
                let owner = self.expr.share("owner", owner, &mut bindings);
                return lets(bindings)
                    .into_iter()
                    .chain([self.for_each_of(cards, span, |_, card| StmtKind::SetOwner { card, owner })])
                    .collect();
            }
            return self.unassignable(target, name, is_local);
        };
        let (ty, optional, per) = {
            let declared = &self.expr.env.world.variables[variable];
            (declared.ty, declared.optional && !is_local, declared.per)
        };
        let (value, mut bindings) = (self.expr.formula(value, Some(ty)), Vec::new());
        if self.expr.env.world.variables[variable].viewers.is_some() {
            self.hide_rolls();
        }
        if value.ty == Type::Nothing && !optional && !ty.is_set() {
            let hint = format!("to allow it, declare the variable by its kind, as in `variable {}: player`", name.text);
            return self.refuse(Diagnostic::error(value.span, format!("`{}` cannot be `none`", name.text)).hint(hint));
        }
        let assign = |checker: &mut Self, index: Option<Expr>, mut value: Expr| {
            if let Some(operator) = operator {
                let current = Expr { optional, ..checker.expr.env.variable(variable, index.clone(), target.span) };
                value = checker.expr.arithmetic(operator, current, value, span);
            }
            let value = checker.expr.convert(value, ty);
            StmtKind::Assign { variable, index, value: if optional { value } else { value.required() } }
        };
        let Some((subject, per)) = subject.zip(per) else {
            // A card that softens a blow would otherwise do so unseen.
            let now = self.expr.env.variable(variable, None, span);
            let texts = vec![format!("the {} is now ", name.text), String::new()];
            let told = StmtKind::Say { texts, values: vec![now], to: None }.at(span);
            return [assign(self, None, value).at(span)].into_iter().chain(is_local.then_some(told)).collect();
        };
        let mut subjects = self.expr.formula(subject, Some(Type::One(per)));
        if (subjects.ty, per) == (Type::PLAYER, Kind::Team) {
            subjects = self.expr.team_of(subjects.required());
        } else if (subjects.ty, per) == (Type::ZONE, Kind::Card) {
            subjects = self.expr.convert(subjects, Type::CARDS);
        }
        let value = if subjects.ty.is_set() { self.expr.share("value", value, &mut bindings) } else { value };
        let statement = self.for_each_of(subjects, span, |checker, index| {
            let index = checker.expr.convert(index, Type::One(per)).required();
            assign(checker, Some(index), value)
        });
        lets(bindings).into_iter().chain([statement]).collect()
    }

    /// The variable behind `route.owner`, unless the author has declared one.
    fn route_owners(&mut self, name: &Name, subject: &ast::Expr, declared: Option<VariableId>) -> Option<VariableId> {
        let world = &self.expr.env.world;
        let is_declared = declared.is_some_and(|variable| world.variables[variable].per == Some(Kind::Route));
        let is_meant = name.text == "owner" && !is_declared && !world.board.cells.is_empty();
        (is_meant && self.expr.probe(subject, None)?.plural() == Some(Type::ROUTES))
            .then(|| self.expr.env.route_owners())
    }

    /// A stat of cards may share its name with a variable of players.
    fn changed_stat(&mut self, name: &Name, subject: &ast::Expr, variable: Option<VariableId>) -> Option<usize> {
        let stat = self.expr.find_stat(name)?;
        let wanted = Type::Set(self.expr.env.stats.declared[stat].per);
        let fits =
            variable.is_none() || self.expr.probe(subject, None).is_none_or(|ty| self.expr.env.converts(ty, wanted));
        fits.then_some(stat)
    }

    fn unassignable(&mut self, target: &ast::Expr, name: &Name, is_local: bool) -> Block {
        let (ty, mut errors) = self.capturing(|checker| checker.expr.formula(target, None).ty);
        let is_unknown = errors.first().is_some_and(|error| error.hints.is_empty());
        if is_unknown {
            errors[0].hints.push(format!(
                "declare it at the top level with `variable {} = ...`, or name a passing value with `let`",
                name.text
            ));
        }
        self.expr.env.diagnostics.report_all(errors);
        if is_unknown {
            return Block::new();
        }
        let hint = match ty {
            Type::Unknown => return Block::new(),
            _ if is_local && self.is_value_of_event(name) => {
                format!(
                    "only an effect that comes `before` an event can change its values, as in `before hurt(card, {})`",
                    name.text
                )
            }
            _ if self.is_property(name) => format!("to let rules change it, add the line `stat {}`", name.text),
            _ if is_local => format!(
                "a name given by `let`, `for` or a choice keeps its value; for one that changes, declare `variable {} = ...`",
                name.text
            ),
            _ if self.expr.env.book.get(Namespace::Setting, &name.text).is_some() => {
                "a setting is fixed for the whole game; declare it as a `variable` to change it in play".to_string()
            }
            Type::CARD | Type::ZONE | Type::CELL => "cards move with `put CARD on PLACE`".to_string(),
            _ => "only a `variable`, a `stat`, a `score`, `next_player` and a card's `owner` can change".to_string(),
        };
        self.refuse(Diagnostic::error(target.span, format!("`{}` cannot be changed", name.text)).hint(hint))
    }

    fn is_value_of_event(&self, name: &Name) -> bool {
        let is_it = |entry: &Entry| entry.parameters().iter().any(|parameter| parameter.text == name.text);
        self.expr.scope.entry.is_some_and(|entry| entry.item.namespace == Namespace::Effect && is_it(entry))
    }

    fn is_property(&self, name: &Name) -> bool {
        let found = self.expr.resolver().meanings(name);
        self.expr.scope.local(&name.text).is_none()
            && found.applied().any(|one| matches!(one.1.meaning, Meaning::Property(_)))
    }
}
