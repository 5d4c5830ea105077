//! An action's heading: what may be chosen, once allowances are united and restrictions applied.

use super::formulas::joined;
use super::kinds::with_all_copies;
use super::{ExprChecker, Nested};
use crate::check::resolve::{Candidate, Scope};
use crate::compose::Entry;
use crate::diagnostic::{Diagnostic, counted};
use crate::limits;
use crate::model::rules::Choice;
use crate::model::{Expr, Fold, Type, VariableId};
use crate::source::Span;
use crate::syntax::ast::{self, ItemKind, Name, Namespace};

/// An action's choices, and the scope in which they are known.
#[derive(Default)]
pub struct Heading<'a> {
    pub conditions: Vec<Expr>,
    pub choices: Vec<Choice>,
    pub scope: Scope<'a>,
    /// Whether it is a card's own action, and no card in the game has it.
    pub is_absent: bool,
}

impl<'a> ExprChecker<'_, 'a> {
    /// Whether an action or a group has that name, in play or not.
    pub fn is_action(&self, name: &Name) -> bool {
        self.env.actions.iter().copied().chain(self.env.book.inactive()).any(|entry| answers_to(entry, &name.text))
    }

    /// The actions with these names or in these groups. One that is not in play is passed over.
    pub fn actions_named(&mut self, names: &[Name]) -> Vec<usize> {
        for name in names {
            let answering = self.env.actions.iter().filter(|entry| answers_to(entry, &name.text));
            answering.for_each(|entry| self.env.index.refer_to_entry(name.span, entry));
            if !self.env.diagnostics.is_full() && !self.is_action(name) {
                let groups =
                    self.env.actions.iter().filter_map(|entry| declaration(entry)).flat_map(|action| &action.groups);
                let mut known: Vec<&String> =
                    self.env.actions.iter().map(|entry| entry.name).chain(groups).map(|name| &name.text).collect();
                known.sort();
                known.dedup();
                let error = Diagnostic::error(
                    name.span,
                    format!("there is no action or group of actions called `{}`", name.text),
                );
                self.report(
                    error
                        .suggest_or_list(&name.text, "actions and groups", known)
                        .hint(format!("an action joins a group with `is {}`", name.text)),
                );
            }
        }
        (0..self.env.actions.len())
            .filter(|&action| names.iter().any(|name| answers_to(self.env.actions[action], &name.text)))
            .collect()
    }

    fn provisos(&self, namespace: Namespace, action: &Entry) -> Vec<(&'a Entry<'a>, &'a ast::Expr)> {
        let applying =
            self.env.book.all(namespace).filter_map(|entry| match (&entry.headed()?.item.kind, &entry.item.kind) {
                (ItemKind::Proviso { actions, .. }, ItemKind::Proviso { formula, .. })
                    if actions.iter().any(|name| answers_to(action, &name.text)) =>
                {
                    Some((entry, formula))
                }
                _ => None,
            });
        applying.collect()
    }

    /// The name of each value that an `ask` gives the action, and the variable that has it meanwhile.
    pub fn action_values(&mut self, entry: &Entry<'a>) -> Vec<(&'a Name, VariableId)> {
        let values = declaration(entry).map_or(&[][..], |action| &action.values);
        if !values.is_empty() && !self.env.bookkeeping.action_values.contains_key(&entry.name.span) {
            let mut declare = |(name, kind): &(Name, Name)| {
                let ty = self.env.named_type(kind);
                self.env.internal_variable(&name.text, None, ty)
            };
            let variables = values.iter().map(&mut declare).collect();
            self.env.bookkeeping.action_values.insert(entry.name.span, variables);
        }
        let variables = self.env.bookkeeping.action_values.get(&entry.name.span).into_iter().flatten();
        values.iter().map(|(name, _)| name).zip(variables.copied()).collect()
    }

    /// The values that `name(written)` gives one of the actions that answer to that name.
    pub fn values_for(&mut self, entry: &Entry<'a>, name: &Name, written: &[ast::Expr]) -> Vec<(VariableId, Expr)> {
        let wanted = self.action_values(entry);
        if wanted.len() != written.len() {
            let (action, takes) = (&entry.name.text, counted(wanted.len(), "value"));
            let error =
                Diagnostic::error(name.span, format!("`{action}` takes {takes}, but is given {}", written.len()));
            let names: Vec<&str> = wanted.iter().map(|(name, _)| name.text.as_str()).collect();
            self.report(error.also(entry.name.span, "the action is here").hint(match names.is_empty() {
                true => format!("to hand it a value, declare one: `action {action}(limit: number, ...)`"),
                false => format!("write `{}({})`", name.text, names.join(", ")),
            }));
            return Vec::new();
        }
        let check = |((_, variable), value): ((&Name, VariableId), &ast::Expr)| {
            (variable, self.present(value, self.env.world.variables[variable].ty))
        };
        wanted.into_iter().zip(written).map(check).collect()
    }

    /// `values` stand in for those that an `ask` would give.
    pub fn heading(&mut self, entry: &'a Entry<'a>, me: Expr, values: &[Expr], at: Span) -> Heading<'a> {
        let Some(action) = declaration(entry) else { return Heading::default() };
        let mut scope = Scope { me: Some(me.clone()), ..Scope::default() };
        for (index, (name, variable)) in self.action_values(entry).into_iter().enumerate() {
            scope.bind(name, values.get(index).cloned().unwrap_or(self.env.filled(variable, name.span)));
        }
        let number = self.env.actions.iter().position(|known| std::ptr::eq(*known, entry)).unwrap_or_default();
        let has_stand_ins = !values.is_empty();
        let mut candidate =
            Candidate { action: number, player: me.clone(), choices: Vec::new(), awaited: None, has_stand_ins };
        let check = |checker: &mut Self| {
            let mut heading = Heading::default();
            // A card's own action first chooses the card, among those that the player controls.
            if let Some(holder) = entry.holder() {
                let mut reach = checker.reach(holder, false, entry.name.span);
                let controller = checker.env.controller(&checker.env.local(reach.this, at), me.clone());
                reach.tests.insert(0, controller.equals(me));
                heading.choices.push(checker.choice(reach.this, reach.among(reach.candidates())));
                heading.is_absent = reach.is_absent();
            }
            checker.add_choices(entry, action, &mut heading.choices, &candidate);
            candidate.choices = checker.chosen(&heading.choices, at);
            checker.scope.candidate = Some(candidate);
            // A restriction that asks what else could be played is no part of the answer.
            let mut restrictions = checker.provisos(Namespace::Restriction, entry);
            restrictions.retain(|(own, _)| {
                !checker.uses.iter().flat_map(|open| open.restriction).any(|open| std::ptr::eq(open, own.item))
            });
            for (source, formula) in action.condition.iter().map(|condition| (entry, condition)).chain(restrictions) {
                checker.scope.entry = Some(source);
                if let Some(action) = checker.uses.last_mut().filter(|_| !std::ptr::eq(source, entry)) {
                    action.restriction = Some(source.item);
                }
                let (condition, mut errors) = checker.capturing(|checker| checker.present(formula, Type::TRUTH));
                errors.first_mut().into_iter().for_each(|error| checker.point_out_missing_choice(entry, error));
                checker.env.diagnostics.report_all(errors);
                checker.check_stack(source, Type::TRUTH);
                // It narrows the last choice that it depends on, so that no dead end is offered.
                match heading.choices.iter_mut().rfind(|choice| condition.mentions(choice.local)) {
                    Some(choice) => {
                        let options = std::mem::replace(&mut choice.options, Expr::unknown(at));
                        let (ty, span) = (options.ty, options.span);
                        choice.options = Expr::each(Fold::Filter, choice.local, options, condition, ty, span);
                    }
                    None => heading.conditions.push(condition),
                }
            }
            heading.scope = Scope { entry: Some(entry), candidate: None, ..checker.scope.clone() };
            heading
        };
        self.without_chance(|checker| checker.inside(entry, scope, at, check)).unwrap_or_default()
    }

    /// A restriction on a group may name a choice that only its other actions have.
    fn point_out_missing_choice(&self, entry: &Entry, error: &mut Diagnostic) {
        let has_choice = |entry: &Entry, text: &str| {
            declaration(entry).is_some_and(|action| {
                action.choices.iter().filter_map(|choice| choice.bound_name()).any(|name| name.text == text)
            })
        };
        let Some(text) = error.span().map(|span| self.env.text(span)) else { return };
        if !has_choice(entry, text) && self.env.book.all(Namespace::Action).any(|other| has_choice(other, text)) {
            error.labels.push((entry.name.span, format!("this action has no choice called `{text}`")));
        }
    }

    pub fn limit_choices(&mut self, written: &[ast::Expr], earlier: usize) {
        if let Some(extra) = written.get(limits::ACTION_CHOICES - earlier) {
            let message = format!("an action can have at most {} choices", limits::ACTION_CHOICES);
            self.report(Diagnostic::error(extra.span, message));
        }
    }

    pub fn name_of_choice<'w>(&mut self, written: &'w ast::Expr) -> Option<&'w Name> {
        if written.bound_name().is_none() {
            let name = written.as_name().inspect(|name| self.scope.bind(name, Expr::unknown(name.span)));
            self.report(
                Diagnostic::error(written.span, "a choice needs a name and what it is chosen from")
                    .hint(format!("for example: `{} in me.hand`", name.map_or("card", |name| &name.text))),
            );
        }
        written.bound_name()
    }

    fn chosen(&self, choices: &[Choice], span: Span) -> Vec<Expr> {
        choices.iter().map(|choice| self.env.local(choice.local, span)).collect()
    }

    fn add_choices(
        &mut self,
        entry: &'a Entry<'a>,
        action: &ast::Action,
        choices: &mut Vec<Choice>,
        candidate: &Candidate,
    ) {
        let mut allowances = self.provisos(Namespace::Allowance, entry);
        self.limit_choices(&action.choices, choices.len());
        for (index, written) in action.choices.iter().enumerate() {
            // The move is whole, and so can be tried, once the name of the last choice is bound.
            let whole = |checker: &Self, formula: &ast::Expr| {
                let (earlier, awaited) =
                    (checker.chosen(choices, formula.span), formula.bound_name().map(|name| name.span));
                (index + 1 == action.choices.len()).then(|| Candidate {
                    choices: earlier,
                    awaited,
                    ..candidate.clone()
                })
            };
            let Some(name) = self.name_of_choice(written) else { continue };
            let mut others = Vec::new();
            for (source, formula) in allowances
                .extract_if(.., |(_, formula)| formula.bound_name().is_some_and(|widened| widened.text == name.text))
            {
                self.scope.entry = Some(source);
                self.scope.candidate = whole(self, formula);
                others.push(self.things(formula));
            }
            self.scope.entry = Some(entry);
            self.scope.candidate = whole(self, written);
            let binder = self.binder(written, None);
            let ty = binder.things.ty;
            self.env.locals.all[binder.local.0].is_secret = action.secret_choices.contains(&name.text);
            let sources = std::iter::once(binder.things).chain(others).map(|source| self.convert(source, ty)).collect();
            choices.push(self.choice(binder.local, joined(sources, ty, written.span)));
            self.scope.arguments.extend(self.scope.local(&name.text).cloned());
        }
        for (_, formula) in allowances {
            let names: Vec<&String> =
                action.choices.iter().filter_map(|choice| choice.bound_name()).map(|name| &name.text).collect();
            let error = Diagnostic::error(
                formula.span,
                format!("`allow` must name one of the choices of `{}`, and what else it may be", entry.name.text),
            );
            let wrong = formula.bound_name().map_or("", |name| &name.text);
            self.report(
                error
                    .also(entry.name.span, "the action is here")
                    .suggest_or_list(wrong, "choices", names)
                    .hint("for example: `allow move as near: to in adjacent(from)`"),
            );
        }
    }

    /// `can(action, first_choices...)`, with a player in front if it is not `me`.
    pub fn can(&mut self, arguments: &[ast::Expr], span: Span) -> Expr {
        let is_action = |formula: &ast::Expr| match formula.as_call() {
            Some((name, [])) => self.is_action(name),
            Some((name, _)) => self.takes_values(name),
            None => false,
        };
        let names_player = arguments.len() > 1 && !is_action(&arguments[0]) && is_action(&arguments[1]);
        let player = if names_player { self.present(&arguments[0], Type::PLAYER) } else { self.me(span).required() };
        let (group, given) = (&arguments[usize::from(names_player)], &arguments[usize::from(names_player) + 1..]);
        let Some((group, values)) =
            group.as_call().filter(|(name, values)| values.is_empty() || self.takes_values(name))
        else {
            return self.fail(
                Diagnostic::error(group.span, "expected the name of an action or a group")
                    .hint("its choices follow after commas, as in `can(attack, card)`"),
            );
        };
        let mut bindings = Vec::new();
        let player = self.share("player", player, &mut bindings);
        let given: Vec<Expr> = given
            .iter()
            .map(|value| {
                let value = self.formula(value, None).required();
                self.share("choice", value, &mut bindings)
            })
            .collect();
        let mut possible = None;
        for action in self.actions_named(std::slice::from_ref(group)) {
            let entry = self.env.actions[action];
            let values = self.values_for(entry, group, values).into_iter();
            let values: Vec<Expr> = values.map(|(_, value)| self.share("value", value, &mut bindings)).collect();
            let heading = self.heading(entry, player.clone(), &values, span);
            if heading.scope.me.is_some() && given.len() > heading.choices.len() {
                let message = format!(
                    "`{}` has {}, but this gives {}",
                    entry.name.text,
                    counted(heading.choices.len(), "choice"),
                    given.len()
                );
                return self.fail(Diagnostic::error(span, message).also(entry.name.span, "the action is here"));
            }
            let legal = self.has_move(heading, &given, span);
            possible = Some(match possible {
                Some(earlier) => Expr::or(earlier, legal),
                None => legal,
            });
        }
        possible.unwrap_or(Expr::truth(false, span)).within(bindings).at(span)
    }

    fn takes_values(&self, name: &Name) -> bool {
        let takes_any = |entry: &Entry| declaration(entry).is_some_and(|action| !action.values.is_empty());
        let mut actions = self.env.actions.iter().copied().chain(self.env.book.inactive());
        actions.any(|entry| answers_to(entry, &name.text) && takes_any(entry))
    }

    fn has_move(&mut self, heading: Heading, given: &[Expr], span: Span) -> Expr {
        let mut rest: Option<Expr> = None;
        for (index, Choice { local, options, by_kind }) in heading.choices.into_iter().enumerate().rev() {
            let options = if by_kind && index < given.len() { with_all_copies(options) } else { options };
            rest = Some(
                match (given.get(index), rest) {
                    (Some(value), rest) => {
                        let value = self.convert(value.clone(), options.ty.member().unwrap_or(Type::Unknown));
                        let offered = self.contains(options, value.clone(), span);
                        rest.into_iter()
                            .fold(offered, |offered, rest| offered.and(rest.within(vec![(local, value.clone())])))
                    }
                    (None, Some(rest)) => Expr::each(Fold::Any, local, options, rest, Type::TRUTH, span),
                    (None, None) => self.is_empty(options).negated(),
                }
                .guarded(),
            );
        }
        heading.conditions.into_iter().chain(rest).reduce(Expr::and).unwrap_or(Expr::truth(true, span))
    }
}

pub fn declaration<'a>(entry: &Entry<'a>) -> Option<&'a ast::Action> {
    if let ItemKind::Action(action) = &entry.headed().unwrap_or(entry).item.kind { Some(action) } else { None }
}

pub fn answers_to(entry: &Entry, name: &str) -> bool {
    declaration(entry)
        .is_some_and(|action| entry.name.text == name || action.groups.iter().any(|group| group.text == name))
}
