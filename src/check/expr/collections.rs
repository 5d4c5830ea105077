//! Going through collections: `where`, `for`, `by`, and the built-ins that take them.

use super::{ExprChecker, Nested};
use crate::check::builtins::BuiltIn as B;
use crate::check::resolve::Meaning;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::model::{Expr, Fold, Kind, Local, Node, Prim, Stmt, StmtKind, Type, Value};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Name, Namespace, Operator};

/// What a missing distance counts as, when the least is wanted.
const OUT_OF_REACH: i64 = i32::MAX as i64;

fn is_a_distance(key: &Expr) -> bool {
    key.any(&mut |part| matches!(part.node, Node::Call(Prim::Distance, _)))
}

/// A collection, and the local that stands for each member in turn.
pub struct Binder {
    pub name: Name,
    pub local: Local,
    pub things: Expr,
}

impl ExprChecker<'_, '_> {
    /// Checks `name in things where ...` and brings the name into scope. Without `name in`, it is `it`.
    pub fn binder(&mut self, formula: &ast::Expr, wanted: Option<Type>) -> Binder {
        self.bind_member(formula, wanted, false)
    }

    /// The binder after a `for`, which can also go through the steps of a pattern.
    pub fn for_binder(&mut self, formula: &ast::Expr) -> Binder {
        self.bind_member(formula, None, true)
    }

    fn bind_member(&mut self, formula: &ast::Expr, wanted: Option<Type>, takes_pattern: bool) -> Binder {
        let mut lone_place = None;
        let (name, things) = match &formula.kind {
            ExprKind::Binary(Operator::Where, left, condition) => {
                let binder = self.bind_member(left, wanted, takes_pattern);
                let condition = self.about_member(&binder, condition, Some(Type::TRUTH));
                let ty = binder.things.ty;
                return Binder {
                    things: Expr::each(Fold::Filter, binder.local, binder.things, condition, ty, formula.span),
                    ..binder
                };
            }
            ExprKind::Binary(Operator::Otherwise, left, fallback) if left.bound_name().is_some() => {
                let first = self.scoped(|checker| checker.binder(left, wanted));
                (first.name, self.fall_back(first.things, fallback))
            }
            ExprKind::Binary(Operator::In, left, things) if let Some(name) = left.as_name() => {
                match self.formula(things, wanted) {
                    pattern @ Expr { ty: Type::PATTERN, .. } if takes_pattern => return self.bind_step(name, &pattern),
                    things => {
                        lone_place = matches!(things.ty, Type::CELL | Type::ZONE).then_some((things.span, things.ty));
                        (name.clone(), self.as_collection(things))
                    }
                }
            }
            _ => (Name { text: "it".to_string(), span: formula.span }, self.collection(formula, wanted)),
        };
        let (local, member) =
            self.env.new_local(&name.text, things.ty.member().unwrap_or(Type::Unknown), false, name.span);
        self.env.locals.lone_places.extend(lone_place.map(|place| (local, place)));
        self.scope.bind(&name, member);
        Binder { name, local, things }
    }

    /// If this is a card from going through one `place`, where the place itself may have been meant: what to write.
    pub fn hint_for_lone_place(&self, card: &Expr, place: Type) -> Option<String> {
        let Node::Local(local) = card.node else { return None };
        let (span, _) = self.env.locals.lone_places.get(&local).filter(|(_, ty)| *ty == place)?;
        let (name, text, noun) =
            (&self.env.locals.all[local.0].name, self.env.text(*span), self.env.world.type_name(place));
        Some(format!(
            "`{text}` is {noun} here, so `{name}` is each card in it; for the place itself, write `{name} in [{text}]`"
        ))
    }

    /// The things that a binder goes through.
    pub fn things(&mut self, formula: &ast::Expr) -> Expr {
        self.scoped(|checker| checker.binder(formula, None).things)
    }

    /// The things that `empty`, `any` or `count` looks at. Whole rows of zones are refused, as their cards were meant.
    pub fn counted_things(&mut self, formula: &ast::Expr) -> Expr {
        let things = self.things(formula);
        let is_fixed = || {
            !things.any(&mut |part| matches!(part.node, Node::Each(Fold::Filter, ..) | Node::If(..)))
                && self.env.evaluate(&things).is_ok()
        };
        let is_of_players = || {
            let ExprKind::Call(name, _) = &formula.kind else { return false };
            self.resolver().meanings(name).applied().any(|(_, global)| matches!(global.meaning, Meaning::PerPlayer(..)))
        };
        if things.ty != Type::ZONES || !(is_of_players() || is_fixed()) {
            return things;
        }
        let text = self.env.text(formula.span);
        self.fail_in_use(
            Diagnostic::error(formula.span, "this would count the zones themselves, whatever they hold")
                .hint(format!("for their cards, write `{text}.cards`; for the zones in use, `{text} where any`")),
        )
    }

    /// Checks `value for binder`.
    fn keyed(&mut self, binder: &ast::Expr, value: &ast::Expr) -> (Binder, Expr) {
        self.scoped(|checker| {
            let binder = checker.for_binder(binder);
            let value = checker.about_member(&binder, value, None);
            (binder, value)
        })
    }

    /// `value for binder`, as a collection of the values.
    pub fn comprehension(&mut self, value: &ast::Expr, binder: &ast::Expr, span: Span) -> Expr {
        let (binder, value) = self.keyed(binder, value);
        let Some(ty) = value.ty.plural().filter(|ty| *ty != Type::Nothing) else {
            let error = Diagnostic::error(span, "these values cannot be collected");
            return self.fail_in_use(error.hint(
                "to test a condition on each, put this inside `any(...)` or `all(...)`; to keep some, use `where`",
            ));
        };
        self.warn_of_whole_list(&value, None);
        let value = self.convert(value, ty);
        Expr::each(
            if ty.is_list() { Fold::Flatten } else { Fold::Gather },
            binder.local,
            binder.things,
            value,
            ty,
            span,
        )
    }

    pub fn is_empty(&mut self, things: Expr) -> Expr {
        let span = things.span;
        if !things.ty.is_list() {
            return Expr::call(Prim::IsEmpty, [things], Type::TRUTH, span);
        }
        self.for_all_members(Fold::Any, things, Expr::truth(true, span), span).negated()
    }

    /// A fold whose value does not depend on the member.
    fn for_all_members(&mut self, fold: Fold, things: Expr, value: Expr, span: Span) -> Expr {
        let (local, _) = self.env.new_local("it", things.ty.member().unwrap_or(Type::Unknown), false, span);
        let ty = value.ty;
        Expr::each(fold, local, things, value, ty, span)
    }

    pub fn count(&mut self, things: Expr, span: Span) -> Expr {
        if things.ty.is_list() {
            return self.for_all_members(Fold::Sum, things, Expr::number(1, span), span);
        }
        Expr::call(Prim::Count, [things], Type::NUMBER, span)
    }

    pub fn nth(&mut self, things: Expr, index: Expr, span: Span) -> Expr {
        self.require_order(&things);
        match things.ty {
            Type::Set(_) => things.member(index).at(span),
            Type::Numbers if let Ok(Value::List(numbers)) = self.env.evaluate(&things) => {
                let (last, mut bindings) = (Expr::number(numbers.len() as i64, span), Vec::new());
                let index = self.share("index", index, &mut bindings);
                let range = last.rounds();
                let found = self.env.lookup([&[Value::NONE], &numbers[..]].concat(), index.clone(), Type::NUMBER, span);
                let nothing = Expr::constant(Value::NONE, Type::NUMBER, span);
                Expr::choose(self.contains(range, index, span), found, nothing, span).required().within(bindings)
            }
            _ => self.mismatch(&things, "a zone, a set or a fixed list of numbers", None),
        }
    }

    /// `first` and `last`.
    pub fn end_of(&mut self, first: bool, argument: &ast::Expr, span: Span) -> Expr {
        let (things, mut bindings) = (self.things(argument), Vec::new());
        if is_rising(&things) {
            let (local, number) = self.env.new_local("it", Type::NUMBER, false, span);
            return Expr::each(if first { Fold::Min } else { Fold::Max }, local, things, number, Type::NUMBER, span);
        }
        let things = self.share("it", things, &mut bindings);
        let index = if first { Expr::number(1, span) } else { self.count(things.clone(), span) };
        self.nth(things, index, span).within(bindings)
    }

    /// `any` and `all`.
    pub fn quantify(&mut self, all: bool, argument: &ast::Expr, span: Span) -> Expr {
        let ExprKind::For(condition, binder) = &argument.kind else {
            if all {
                return self.fail(
                    Diagnostic::error(span, "`all` needs a condition and what to test it on")
                        .hint("for example: `all(red(card) for card in me.hand)`"),
                );
            }
            let things = self.counted_things(argument);
            return self.is_empty(things).negated().at(span);
        };
        let (binder, condition) = self.keyed(binder, condition);
        let condition = self.convert(condition, Type::TRUTH).required().guarded();
        let found = Expr::each(
            Fold::Any,
            binder.local,
            binder.things,
            if all { condition.negated() } else { condition },
            Type::TRUTH,
            span,
        );
        if all { found.negated() } else { found }
    }

    /// `sum`, `max` and `min`. Written with `for` or `by`, equal values each count.
    pub fn total(&mut self, function: B, fold: Fold, arguments: &[ast::Expr], span: Span) -> Expr {
        let (local, things, value) = match arguments {
            [ast::Expr { kind: ExprKind::For(value, binder), .. }] => {
                let (binder, value) = self.keyed(binder, value);
                (binder.local, binder.things, value)
            }
            [keyed @ ast::Expr { kind: ExprKind::Binary(Operator::By, ..), .. }] => {
                let Some((binder, key)) = self.by(function, keyed) else { return Expr::unknown(span) };
                (binder.local, binder.things, key)
            }
            [written] => {
                let (things, errors) = self.capturing(|checker| checker.things(written));
                if let ExprKind::Call(key, subjects) = &written.kind
                    && self.resolver().meanings(key).applied().next().is_some()
                    && errors.first().is_some_and(|error| error.span() == subjects.first().map(|subject| subject.span))
                    && self.probe(&subjects[0], None).is_some()
                {
                    let error =
                        Diagnostic::error(written.span, format!("only one thing at a time has a `{}`", key.text));
                    let several = self.env.text(subjects[0].span);
                    return self.fail_in_use(error.hint(format!("write `{function}({several} by {})`", key.text)));
                }
                self.env.diagnostics.report_all(errors);
                if things.ty == Type::CARDS {
                    let error = Diagnostic::error(things.span, "expected numbers, but these are cards");
                    return self.fail_in_use(
                        error.hint(format!("say which number each counts as, as in `{function}(me.hand by rank)`")),
                    );
                }
                if let (Fold::Sum, Type::Set(kind @ Kind::Value(_))) = (fold, things.ty) {
                    let name = self.env.world.kind_name(kind);
                    let error = Diagnostic::error(
                        things.span,
                        format!("this is a set of {name}s, so equal ones would be added only once"),
                    );
                    return self.fail_in_use(
                        error.hint(format!("write `sum(CARDS by {name})`, or `sum(a, b)` without square brackets")),
                    );
                }
                let (local, member) =
                    self.env.new_local("it", things.ty.member().unwrap_or(Type::Unknown), false, things.span);
                (local, things, member)
            }
            _ => {
                let numbers = arguments.iter().map(|argument| self.present(argument, Type::NUMBER)).collect();
                let (local, member) = self.env.new_local("it", Type::NUMBER, false, span);
                (local, Expr::new(Node::Call(Prim::List, numbers), Type::Numbers, span), member)
            }
        };
        let value = self.convert(value, Type::NUMBER).required();
        if fold != Fold::Min || !is_a_distance(&value) {
            return Expr::each(fold, local, things, value, Type::NUMBER, span);
        }
        let (far, mut bindings) = (Expr::number(OUT_OF_REACH, span), Vec::new());
        let least = Expr::each(fold, local, things, value.otherwise(far.clone()), Type::NUMBER, span);
        let least = self.share("least", least, &mut bindings);
        Expr::choose(least.clone().equals(far), Expr::nothing(Type::NUMBER, span), least, span).within(bindings)
    }

    fn by(&mut self, function: B, argument: &ast::Expr) -> Option<(Binder, Expr)> {
        let ExprKind::Binary(Operator::By, binder, key) = &argument.kind else {
            let error = Diagnostic::error(argument.span, format!("`{function}` needs to know what to go by"));
            self.report(error.hint(format!("for example: `{function}(card in me.hand by card.rank)`")));
            return None;
        };
        let (binder, key) = self.scoped(|checker| {
            let binder = checker.binder(binder, None);
            let key = checker.about_member(&binder, key, None);
            (binder, key)
        });
        (binder.things.ty != Type::Unknown && key.ty != Type::Unknown).then(|| (binder, key.required()))
    }

    /// `highest` and `lowest`: every member that ties for it.
    pub fn extreme(&mut self, function: B, argument: &ast::Expr, span: Span) -> Expr {
        let Some((Binder { local, things, .. }, key)) = self.by(function, argument) else { return Expr::unknown(span) };
        let key = if matches!(key.ty, Type::One(Kind::Value(_))) {
            self.check_order(&key);
            key.retyped(Type::NUMBER)
        } else {
            self.convert(key, Type::NUMBER)
        };
        let (ty, mut bindings) = (things.ty, Vec::new());
        let things = self.share("it", things, &mut bindings);
        let fold = if function == B::Highest { Fold::Max } else { Fold::Min };
        let key = if fold == Fold::Min && is_a_distance(&key) {
            key.otherwise(Expr::number(OUT_OF_REACH, span))
        } else {
            key
        };
        let key_everywhere = Expr::each(fold, local, self.duplicate(&things), self.duplicate(&key), Type::NUMBER, span);
        let best = Expr::choose(self.is_empty(things.clone()), Expr::number(0, span), key_everywhere, span);
        let best = self.share("best", best, &mut bindings);
        Expr::each(Fold::Filter, local, things, Expr::call(Prim::Equal, [key, best], Type::TRUTH, span), ty, span)
            .within(bindings)
    }

    /// `groups` and `runs`.
    pub fn split(&mut self, function: B, argument: &ast::Expr, span: Span) -> Expr {
        let Some((Binder { local, things, .. }, key)) = self.by(function, argument) else { return Expr::unknown(span) };
        if things.ty != Type::CARDS {
            return self.mismatch(&things, "cards", None);
        }
        let (fold, key) = match (function, key.ty) {
            (B::Groups, Type::One(_)) => {
                self.warn_of_whole_list(&key, None);
                (Fold::Groups, key)
            }
            (_, Type::One(Kind::Value(_))) => {
                self.check_order(&key);
                (Fold::Runs, key)
            }
            _ => (Fold::Runs, self.convert(key, Type::NUMBER)),
        };
        Expr::each(fold, local, things, key, Type::Groups, span)
    }

    pub fn subsets(&mut self, cards: &ast::Expr, sizes: Option<&ast::Expr>, span: Span) -> Expr {
        let cards = self.things(cards);
        let [least, most] = match sizes {
            None => [1, limits::SET_SIZE as i64].map(|size| Expr::number(size, span)),
            Some(ast::Expr { kind: ExprKind::Binary(Operator::Range, least, most), .. }) => {
                [least, most].map(|size| self.present(size, Type::NUMBER))
            }
            Some(size) => {
                let size = self.present(size, Type::NUMBER);
                [self.duplicate(&size), size]
            }
        };
        if cards.ty != Type::Groups {
            return Expr::call(Prim::Subsets, [self.convert(cards, Type::CARDS), least, most], Type::Groups, span);
        }
        let (local, group) = self.env.new_local("group", Type::CARDS, false, span);
        Expr::each(
            Fold::Flatten,
            local,
            cards,
            Expr::call(Prim::Subsets, [group, least, most], Type::Groups, span),
            Type::Groups,
            span,
        )
    }

    fn die(&mut self, formula: &ast::Expr) -> Option<usize> {
        let name = formula.as_name().filter(|name| self.scope.local(&name.text).is_none())?;
        self.env.index.refer_to_entry(name.span, self.env.book.get(Namespace::Die, &name.text)?);
        self.env.world.dice.iter().position(|die| die.name == name.text)
    }

    /// Formulas involve no chance, so the pick becomes a statement of its own before this one.
    pub fn random(&mut self, argument: &ast::Expr, span: Span) -> Expr {
        let (kind, picked) = match self.die(argument) {
            Some(die) => {
                let (local, face) = self.env.new_local("random", self.env.world.dice[die].ty, false, span);
                (StmtKind::Throw(local, die), face)
            }
            None => {
                let things = self.things(argument);
                let ty = things.ty.member().unwrap_or(Type::Unknown);
                let (local, picked) = self.env.new_local("random", ty, false, span);
                (StmtKind::Pick(local, things), picked)
            }
        };
        match &mut self.hoisted {
            Some(before) => before.push(Stmt { kind, span }),
            None => {
                let error = Diagnostic::error(span, "`random` cannot be used here")
                    .label("this might be worked out many times, or never");
                return self.fail_in_use(
                    error.hint("pick first, in a statement of its own such as `let roll = random(1..6)`"),
                );
            }
        }
        picked
    }
}

/// Whether these are a range of numbers, or some of one.
fn is_rising(things: &Expr) -> bool {
    match &things.node {
        Node::Each(Fold::Filter, _, inner, _) | Node::Let(_, _, inner) => is_rising(inner),
        node => matches!(node, Node::Call(Prim::Range, _)),
    }
}
