//! Types of operators, lists and conditionals.

use super::{ExprChecker, Nested};
use crate::diagnostic::Diagnostic;
use crate::model::{Expr, Fold, Kind, Node, Prim, Type, Value};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Operator};

impl ExprChecker<'_, '_> {
    /// Checks a formula. `wanted` only helps to choose between things of one name.
    pub fn formula(&mut self, formula: &ast::Expr, wanted: Option<Type>) -> Expr {
        let span = formula.span;
        let checked = self.budgeted(span, |checker| match &formula.kind {
            ExprKind::Number(number) => wanted
                .and_then(|wanted| {
                    checker
                        .env
                        .number_as_name(*number, wanted, span)
                        .or_else(|| checker.numbered_place(*number, wanted, span))
                })
                .unwrap_or(Expr::number(*number, span)),
            ExprKind::Name(name) => checker.name(name, wanted),
            ExprKind::Call(name, arguments) => checker.call(name, arguments, wanted, span).guarded(),
            ExprKind::Index(things, index) => {
                let things = checker.collection(things, None);
                let index = checker.present(index, Type::NUMBER);
                checker.nth(things, index, span)
            }
            ExprKind::List(items) => checker.list(items, wanted, span),
            ExprKind::Not(inner) => checker.present(inner, Type::TRUTH).negated().at(span),
            ExprKind::Negate(inner) => match inner.kind {
                ExprKind::Number(number) => Expr::number(-number, span),
                _ => Expr::call(
                    Prim::Subtract,
                    [Expr::number(0, span), checker.present(inner, Type::NUMBER)],
                    Type::NUMBER,
                    span,
                ),
            },
            ExprKind::If(condition, then, otherwise) => {
                let condition = checker.present(condition, Type::TRUTH);
                let (then, otherwise) = checker.without_chance(|checker| checker.pair(then, otherwise, wanted));
                let (then, otherwise) = checker.unify(then, otherwise, "choose between");
                Expr::choose(condition, then, otherwise, span)
            }
            ExprKind::For(value, binder) => checker.comprehension(value, binder, span),
            ExprKind::Binary(operator, left, right) => {
                let (earlier, checked) = (
                    checker.env.diagnostics.blanks_read.len(),
                    checker.binary(*operator, left, right, formula, wanted),
                );
                if *operator == Operator::Otherwise || right.as_name().is_some_and(|name| name.text == "none") {
                    checker.env.diagnostics.blanks_read[earlier..].iter_mut().for_each(|(_, warning)| *warning = None);
                }
                checked.at(span).guarded()
            }
        });
        let checked = checked.unwrap_or_else(|| Expr::unknown(span));
        self.env.index.note_type(span, checked.ty);
        checked
    }

    /// Checks two formulas that should be alike, letting each help to resolve the other.
    fn pair(&mut self, left: &ast::Expr, right: &ast::Expr, wanted: Option<Type>) -> (Expr, Expr) {
        let may_be_a_place = |left: &ast::Expr| matches!(left.kind, ExprKind::Number(number) if self.env.world.board.is_map() && self.env.world.board.find(&number.to_string()).is_some());
        if wanted.is_none()
            && (may_be_a_place(left) || left.as_name().is_some_and(|name| self.resolver().is_ambiguous(name)))
        {
            let right = self.formula(right, None);
            return (self.formula(left, Some(right.ty)), right);
        }
        let left = self.formula(left, wanted);
        let right = self.formula(right, wanted.or(Some(left.ty)));
        (left, right)
    }

    fn list(&mut self, items: &[ast::Expr], wanted: Option<Type>, span: Span) -> Expr {
        let mut ty = Type::Nothing;
        let mut checked: Vec<Expr> = Vec::new();
        for item in items {
            let wanted = if ty == Type::Nothing { wanted } else { Some(ty) };
            let item = self.formula(item, wanted);
            // No card has this number, so among a column's words and numbers it adds nothing.
            if matches!(item.node, Node::Const(_))
                && item.ty == Type::NUMBER
                && wanted.is_some_and(|wanted| self.env.is_mixed(wanted))
            {
                continue;
            }
            ty = match (self.env.common_type(ty, item.ty), checked.last()) {
                (Some(common), _) => common,
                (None, Some(earlier)) => self.unify(earlier.clone(), item.clone(), "list together").1.ty,
                (None, None) => item.ty,
            };
            checked.push(item);
        }
        match ty.plural() {
            None => self.mismatch(&checked[0], "something that can be listed", None),
            Some(Type::Nothing | Type::Unknown) => Expr::constant(Value::NONE, ty, span),
            Some(Type::Numbers) if ty == Type::NUMBER => {
                let numbers = checked.into_iter().map(|item| self.convert(item, ty).required()).collect();
                Expr::new(Node::Call(Prim::List, numbers), Type::Numbers, span)
            }
            Some(ty) => {
                self.warn_of_repeated_items(&checked, ty, span);
                let parts: Vec<Expr> = checked.into_iter().map(|item| self.convert(item, ty)).collect();
                let reordered = (!self.are_in_order(&parts, ty)).then_some(span);
                Expr { reordered, ..joined(parts, ty, span) }
            }
        }
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: &ast::Expr,
        right: &ast::Expr,
        whole: &ast::Expr,
        wanted: Option<Type>,
    ) -> Expr {
        let span = whole.span;
        match operator {
            Operator::And | Operator::Or => {
                let left = self.present(left, Type::TRUTH);
                let right = self.without_chance(|checker| checker.present(right, Type::TRUTH));
                if operator == Operator::And { left.and(right) } else { left.or(right) }
            }
            Operator::Where => self.scoped(|checker| checker.binder(whole, wanted).things),
            Operator::By => self.fail(
                Diagnostic::error(
                    span,
                    "`by` belongs inside `highest`, `lowest`, `sum`, `max`, `min`, `groups` or `runs`",
                )
                .hint("for example: `sum(me.hand by rank)`"),
            ),
            Operator::Otherwise => {
                let first = self.formula(left, wanted);
                self.fall_back(first, right)
            }
            Operator::In | Operator::NotIn => {
                let (member, things) = self.pair(left, right, None);
                let test = self.membership(member, things, span).guarded();
                if operator == Operator::In { test } else { test.negated() }
            }
            Operator::Range => {
                if let (ExprKind::Number(from), ExprKind::Number(to)) = (&left.kind, &right.kind)
                    && from > to
                {
                    let warning = Diagnostic::warning(span, "a range never counts down, so this one is empty");
                    self.env.diagnostics.warnings.push(
                        warning.hint(format!(
                            "write `{to}..{from}`; for each `n` of those, `{} - n` counts down",
                            from + to
                        )),
                    );
                }
                let ends = [left, right].map(|end| self.present(end, Type::NUMBER));
                Expr::call(Prim::Range, ends, Type::Numbers, span)
            }
            Operator::Equal | Operator::NotEqual => {
                let (first, second) = self.pair(left, right, None);
                let (first, second) = (self.compared(first, left, right), self.compared(second, right, left));
                let equal = self.equality(first, second, span);
                if operator == Operator::Equal { equal } else { equal.negated() }
            }
            Operator::Less | Operator::LessOrEqual | Operator::Greater | Operator::GreaterOrEqual => {
                let (left, right) = self.pair(left, right, None);
                let ordered = left.ty == right.ty && matches!(left.ty, Type::One(Kind::Value(_)));
                if ordered {
                    self.check_order(&left);
                }
                let [left, right] =
                    [left, right].map(|side| if ordered { side } else { self.convert(side, Type::NUMBER) }.required());
                match operator {
                    Operator::Less => Expr::less(left, right, span),
                    Operator::Greater => Expr::less(right, left, span),
                    Operator::GreaterOrEqual => Expr::less(left, right, span).negated(),
                    _ => Expr::less(right, left, span).negated(),
                }
            }
            _ => {
                // A number in a sum is never the name of a column's value.
                let (left, right) = self.pair(left, right, wanted.filter(|&wanted| !self.env.is_mixed(wanted)));
                let result = self.arithmetic(operator, left, right, span);
                if operator == Operator::Add && result.ty.is_set() {
                    self.warn_of_repeated_terms(whole, result.ty);
                }
                result
            }
        }
    }

    pub fn fall_back(&mut self, first: Expr, fallback: &ast::Expr) -> Expr {
        let is_plain_zone = first.ty == Type::ZONE && !first.optional && !first.fallible;
        let first = if is_plain_zone { self.as_collection(first) } else { first };
        // `[]` is the empty set here, and must not be narrowed to `none`.

        let first = match first.ty.plural() {
            Some(set) if is_empty_list(fallback) && set.is_set() => self.convert(first, set),
            _ => first,
        };
        let fallback = self.without_chance(|checker| checker.formula(fallback, Some(first.ty)));
        let (first, fallback) = self.unify(first, fallback, "choose between");
        if !first.ty.is_list() {
            return first.otherwise(fallback);
        }
        let (span, copy) = (first.span, self.duplicate(&first));
        Expr::choose(self.is_empty(copy), fallback, first, span)
    }

    /// `+` and `-` also join and subtract collections and patterns.
    pub fn arithmetic(&mut self, operator: Operator, left: Expr, right: Expr, span: Span) -> Expr {
        let prim = match operator {
            Operator::Add => Prim::Add,
            Operator::Subtract => Prim::Subtract,
            Operator::Multiply => Prim::Multiply,
            Operator::Divide => Prim::Divide,
            _ => Prim::Modulo,
        };
        if left.ty == Type::Unknown || right.ty == Type::Unknown {
            return Expr::unknown(span);
        }
        if left.ty == Type::PATTERN && matches!(prim, Prim::Add | Prim::Subtract) {
            let right = self.convert(right, Type::PATTERN);
            return if prim == Prim::Add {
                self.join_patterns(left, right, span)
            } else {
                self.subtract_patterns(left, right, span)
            };
        }
        let is_list = left.ty == Type::Numbers || right.ty == Type::Numbers;
        let counts = left.ty == Type::NUMBER
            || ((self.env.is_numeric(left.ty) || self.env.passes_for_number(left.ty)) && !right.ty.is_set())
            || (right.ty == Type::NUMBER && !left.ty.is_set());
        if !matches!(prim, Prim::Add | Prim::Subtract) || (counts && !is_list) {
            let sides = [left, right].map(|side| self.convert(side, Type::NUMBER).required());
            return Expr::call(prim, sides, Type::NUMBER, span);
        }
        let (left, right) = self.unify(left, right, if prim == Prim::Add { "join" } else { "take the difference of" });
        let Some(ty) = (if left.ty == Type::ZONE {
            Some(Type::CARDS)
        } else {
            left.ty.plural().filter(|ty| *ty != Type::Nothing)
        }) else {
            return self.mismatch(&left, "a number or a set", None);
        };
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        match (prim, ty.member()) {
            (Prim::Add, _) => {
                Expr { reordered: left.reordered.or(right.reordered), ..joined(vec![left, right], ty, span) }
            }
            (_, Some(member)) if ty.is_list() => {
                let (local, item) = self.env.new_local("it", member, false, span);
                let taken = self.contains(right, item, span);
                Expr::each(Fold::Filter, local, left, taken.negated(), ty, span)
            }
            _ => Expr::call(Prim::Difference, [left, right], ty, span),
        }
    }

    /// One side of `==`. Against `[]` a place stands for its cards, as it does against any other list of them.
    fn compared(&mut self, side: Expr, written: &ast::Expr, other: &ast::Expr) -> Expr {
        if matches!(side.ty, Type::ZONE | Type::CELL) && is_empty_list(other) {
            return self.convert(side, Type::CARDS);
        }
        // A definition's own value may be `none` at another use.
        let is_local = written.as_name().is_some_and(|name| self.scope.local(&name.text).is_some());
        let is_always_there = side.ty == Type::ZONE && !side.optional && !side.fallible && !is_local;
        if is_always_there && other.as_name().is_some_and(|name| name.text == "none") {
            let warning = Diagnostic::warning(written.span, "this zone is never `none`, even when it is empty");
            self.env
                .diagnostics
                .warnings
                .push(warning.hint(format!("to test for cards, write `empty({})`", self.env.text(written.span))));
        }
        side
    }

    pub fn equality(&mut self, mut left: Expr, mut right: Expr, span: Span) -> Expr {
        if matches!(left.node, Node::Const(_)) && !matches!(right.node, Node::Const(_)) {
            std::mem::swap(&mut left, &mut right);
        }
        self.warn_of_whole_list(&left, Some(&right));
        self.warn_of_whole_list(&right, Some(&left));
        let types = (left.ty, right.ty);
        (left, right) = (self.for_comparing(left, types.1), self.for_comparing(right, types.0));
        match (left.ty, right.ty, &right.node) {
            // The name of a card that has copies.
            (Type::CARD, Type::CARDS, Node::Const(_)) => return self.contains(right, left, span),
            (Type::One(Kind::Value(_)), Type::NUMBER, Node::Const(_)) => right = self.convert(right, left.ty),
            (Type::One(_), Type::Nothing, _) if left.fallible => {
                left = left.clone().otherwise(Expr::constant(Value::NONE, left.ty, span))
            }
            (Type::One(kind), Type::Set(other), _) | (Type::Set(kind), Type::One(other), _) if kind == other => {
                // A property's name alone is all its values, but here it has lost its card.
                let set = if left.ty.is_set() { &left } else { &right };
                if matches!(kind, Kind::Value(_)) && self.env.text(set.span) == self.env.world.kind_name(kind) {
                    return self.mismatch(set, &self.env.world.type_name(Type::One(kind)), Some(Type::One(kind)));
                }
                let error = Diagnostic::error(
                    span,
                    format!("this compares one {} with a set of them", self.env.world.kind_name(kind)),
                );
                return self.fail_in_use(error.hint("to test whether it is one of them, write `in` in place of `==`"));
            }
            _ => {}
        }
        let (left, right) = self.unify(left, right, "compare");
        if left.ty.is_list() {
            return self.mismatch(&left, "a single thing or a set", None);
        }
        Expr::call(Prim::Equal, [left, right], Type::TRUTH, span)
    }

    /// `member in things`. A set is in another if all of it is.
    pub fn membership(&mut self, mut member: Expr, things: Expr, span: Span) -> Expr {
        if member.ty == things.ty && self.env.tables.has_lists(member.ty) {
            member = self.as_items(member);
        }
        if let Some(test) = self.number_among_items(&member, &things, span) {
            return test;
        }
        self.warn_of_whole_list(&member, None);
        member = self.for_comparing(member, things.ty);
        let things = match (member.ty, things.ty) {
            (Type::Unknown, _) | (_, Type::Unknown) => return Expr::unknown(span),
            (Type::CARD | Type::CARDS, Type::CARD | Type::CELLS | Type::ZONES) => self.convert(things, Type::CARDS),
            (_, Type::Nothing) => return Expr::truth(false, span),
            _ => self.as_collection(things),
        };
        if things.ty.is_set() && (member.ty == things.ty || (member.ty, things.ty) == (Type::ZONE, Type::CARDS)) {
            let ty = things.ty;
            let outside = Expr::call(Prim::Difference, [self.convert(member, ty), things], ty, span);
            return Expr::call(Prim::IsEmpty, [outside], Type::TRUTH, span);
        }
        let member = self.convert(member, things.ty.member().unwrap_or(Type::Unknown));
        self.contains(things, member, span)
    }

    pub fn contains(&mut self, things: Expr, member: Expr, span: Span) -> Expr {
        let mut bindings = Vec::new();
        let test = match things.node {
            Node::Call(Prim::Range, ends) => {
                let member = self.share("it", member.required(), &mut bindings);
                let less = |a: &Expr, b: &Expr| Expr::less(a.clone(), b.clone(), span);
                less(&member, &ends[0]).negated().and(less(&ends[1], &member).negated())
            }
            // The condition takes it for granted that its member is never `none`.
            Node::Each(Fold::Filter, local, source, condition) if !member.optional => {
                let member = self.share("it", member, &mut bindings);
                self.contains(*source, member.clone(), span).and(condition.within(vec![(local, member)]))
            }
            _ if things.ty.is_list() => {
                let member = self.share("it", member, &mut bindings);
                let (local, item) = self.env.new_local("it", member.ty, false, span);
                Expr::each(
                    Fold::Any,
                    local,
                    things,
                    Expr::call(Prim::Equal, [item, member], Type::TRUTH, span),
                    Type::TRUTH,
                    span,
                )
            }
            _ => Expr::call(Prim::Contains, [things, member], Type::TRUTH, span),
        };
        test.within(bindings).at(span)
    }
}

fn is_empty_list(formula: &ast::Expr) -> bool {
    matches!(&formula.kind, ExprKind::List(items) if items.is_empty())
}

/// Joins collections of one type, as a balanced tree so that a long list is not a deep one.
pub fn joined(mut parts: Vec<Expr>, ty: Type, span: Span) -> Expr {
    if parts.len() == 1 {
        return parts.remove(0);
    }
    let later = parts.split_off(parts.len() / 2);
    Expr::call(
        if ty.is_list() { Prim::Concat } else { Prim::Union },
        [joined(parts, ty, span), joined(later, ty, span)],
        ty,
        span,
    )
}
