//! Where one type may stand for another: a zone for its cards, a card for a set, a rank for a number.

use super::ExprChecker;
use crate::diagnostic::{Diagnostic, Fix};
use crate::model::{Area, Expr, Fold, Kind, Node, Prim, Type, Value};
use crate::syntax::ast;

const DECK_GOES_ALONE: &str = "a deck has a number of each card, so it goes alone: `holds DECK, holds OTHERS`";

impl ExprChecker<'_, '_> {
    /// Checks a formula as that type.
    pub fn typed(&mut self, formula: &ast::Expr, ty: Type) -> Expr {
        let checked = self.formula(formula, Some(ty));
        self.convert(checked, ty)
    }

    /// The same, where `none` will not do.
    pub fn present(&mut self, formula: &ast::Expr, ty: Type) -> Expr {
        let checked = self.typed(formula, ty).required();
        if ty == Type::TRUTH { checked.guarded() } else { checked }
    }

    pub fn convert(&mut self, expr: Expr, to: Type) -> Expr {
        let (from, span) = (expr.ty, expr.span);
        if from == to || from == Type::Unknown || to == Type::Unknown {
            return expr;
        }
        if !self.env.converts(from, to) {
            if let (Node::Const(number), Type::NUMBER, Type::One(_)) = (&expr.node, from, to)
                && let Some(value) = self.env.number_as_name(number.one(), to, span)
            {
                return value;
            }
            let refused = self.refuse_as_number([from, to], span);
            return refused.unwrap_or_else(|| self.mismatch(&expr, &self.env.world.type_name(to), Some(to)));
        }
        let call = |prim, argument| Expr::call(prim, [argument], to, span);
        match (from, to) {
            (Type::Nothing, Type::One(_)) => Expr::constant(Value::NONE, to, span),
            (Type::Nothing, Type::Set(_)) => Expr::constant(Value::EMPTY, to, span),
            (Type::Nothing, _) => Expr::call(Prim::List, [], to, span),
            (_, Type::TRUTH) => self.as_truth(expr),
            (_, Type::PATTERN) => self.as_pattern(expr),
            (Type::One(kind), Type::CARDS) if self.env.is_deck(from) => {
                self.env.tabled(kind, expr.required(), to, span, |world, deck: usize| {
                    let faces = deck.checked_sub(1).map_or(&[][..], |deck| &world.decks[deck].1);
                    world.cards_where(|card| faces.iter().any(|(face, _)| *face == card.face))
                })
            }
            (Type::CELL, Type::CARDS) => call(Prim::CardsIn(Area::Cell), expr.required()),
            (Type::ZONE, Type::CARDS) => {
                self.warn_of_stale_alias(span);
                call(Prim::CardsIn(Area::Zone), expr.required())
            }
            (Type::CELLS, Type::CARDS) => call(Prim::CardsInAll(Area::Cell), expr),
            (Type::ZONES, Type::CARDS) => call(Prim::CardsInAll(Area::Zone), expr),
            (_, Type::Groups) => call(Prim::List, self.convert(expr, Type::CARDS)),
            (Type::TEAM, Type::PLAYERS) => {
                let members: Vec<Value> = self.env.world.teams.iter().map(|team| team.members.into()).collect();
                Expr::lookup(members, expr.required(), to, span)
            }
            (_, Type::NUMBER) => expr.retyped(to),
            (Type::NUMBER, Type::One(kind)) => self.number_as(kind, expr),
            (Type::NUMBER, Type::Set(kind)) => call(Prim::Single, self.number_as(kind, expr)),
            (Type::One(_), Type::Numbers) => call(Prim::List, expr.required()),
            (Type::One(_), _) => call(Prim::Single, expr),
            _ => {
                let (local, member) = self.env.new_local("it", from.member().unwrap_or(Type::Unknown), false, span);
                let body = self.convert(member, to);
                Expr::each(if to.is_list() { Fold::Flatten } else { Fold::Gather }, local, expr, body, to, span)
            }
        }
    }

    /// A number as a rank or the like: `none` if there is no such value, and an error if it is written out.
    fn number_as(&mut self, kind: Kind, number: Expr) -> Expr {
        let (ty, span, values) = (Type::One(kind), number.span, self.env.world.every(kind));
        if let Node::Const(value) = &number.node {
            if values.iter().any(|known| known == value.index()) {
                return number.retyped(ty);
            }
            let name = self.env.world.kind_name(kind);
            let known = self.env.world.describe(Type::Set(kind), &values.into());
            return self.fail_in_use(
                Diagnostic::error(span, format!("there is no {name} {}", value.one()))
                    .hint(format!("the {name}s are {known}")),
            );
        }
        let mut bindings = Vec::new();
        let number = self.share("it", number, &mut bindings);
        let known = Expr::call(
            Prim::Contains,
            [Expr::constant(values, Type::Set(kind), span), number.clone()],
            Type::TRUTH,
            span,
        );
        Expr::choose(known, number.retyped(ty), Expr::constant(Value::NONE, ty, span), span).within(bindings)
    }

    /// Reports that `found` is not what is `wanted` here.
    pub fn mismatch(&mut self, found: &Expr, wanted: &str, wanted_type: Option<Type>) -> Expr {
        if found.ty == Type::Unknown {
            return Expr::unknown(found.span);
        }
        let (text, is) = (self.env.text(found.span), self.env.world.type_name(found.ty));
        let text = if text.len() > 40 || text.contains('\n') { "..." } else { text };
        let properties = || self.env.world.properties.iter().filter(|property| property.is_of_cards);
        let hint = match (found.ty, wanted_type.unwrap_or(Type::Unknown)) {
            (Type::CARD, Type::CELL | Type::CELLS | Type::ZONE)
                if let Some(hint) =
                    [Type::CELL, Type::ZONE].into_iter().find_map(|place| self.hint_for_lone_place(found, place)) =>
            {
                hint
            }
            (Type::CARDS, Type::ZONE | Type::CELL) if let Some(zones) = self.joined_zones(found) => {
                format!(
                    "`+` joins the cards in zones; for each zone in turn, write `[{}]`; to mix two, `put` one on the other first",
                    zones.join(", ")
                )
            }
            (Type::One(Kind::Value(_)), Type::CELL | Type::CELLS) if self.env.world.board.is_map() => {
                format!("for the place that it names, write `place({text})`")
            }
            (Type::ROUTE | Type::ROUTES, Type::CELL | Type::CELLS) => {
                format!(
                    "for the places at the ends, write `{text}.ends`; `connected` takes routes third, after `board`"
                )
            }
            (Type::CELL | Type::ZONE, Type::CARD) => format!("for the card on top, write `{text}.top`"),
            (Type::CARD, Type::CELL | Type::CELLS) => format!("for the cell that it lies in, write `{text}.cell`"),
            (Type::CARD, Type::PLAYER | Type::PLAYERS) => {
                format!("for the player that it belongs to, write `{text}.owner`")
            }
            (Type::CARD, Type::NUMBER | Type::One(Kind::Value(_))) if let Some(first) = properties().next() => {
                let named = properties().find(|property| {
                    wanted_type == Some(Type::One(property.kind))
                        || (property.numeric && wanted_type == Some(Type::NUMBER))
                });
                format!("use one of its properties, as in `{text}.{}`", named.unwrap_or(first).name)
            }
            (deck, Type::CARDS) if self.env.is_deck(deck) => DECK_GOES_ALONE.to_string(),
            (Type::PLAYERS, Type::PLAYER) if text == "opponents" => {
                "with two players, `opponent` is the other one".to_string()
            }
            (Type::Set(kind @ Kind::Value(_)), Type::One(_)) if text == self.env.world.kind_name(kind) => {
                let card = self.scope.names.all().iter().rfind(|(_, value)| value.ty == Type::CARD);
                format!("say whose, as in `{}.{text}`", card.map_or("card", |(name, _)| &name.text))
            }
            (Type::CARDS, Type::ZONE) if let Node::Otherwise(first, second) = &found.node => {
                format!(
                    "to choose between zones, write `if any({0}) then {0} else {1}`",
                    self.env.text(first.span),
                    self.env.text(second.span)
                )
            }
            (Type::Set(_) | Type::ZONE, Type::NUMBER) => format!("for how many there are, write `count({text})`"),
            (Type::Set(_) | Type::ZONE | Type::CELL, Type::TRUTH) => {
                format!("to test whether there are any, write `any({text})` or `empty({text})`")
            }
            (Type::NUMBER, Type::TRUTH) => format!("compare it with something, as in `{text} > 0`"),
            (Type::Set(kind), Type::One(other)) if kind == other => {
                format!("take one with `first({text})` or `random({text})`, or go through them with `for`")
            }
            _ => String::new(),
        };
        let mut error = Diagnostic::error(found.span, format!("expected {wanted}, but this is {is}"));
        // The line may be a base game's, and sound until a variant changed what the name means.
        if let Some(replacement) = self
            .resolver()
            .definition(&ast::Name { text: text.to_string(), span: found.span })
            .filter(|entry| entry.previous.is_some())
        {
            error = error.also(replacement.name.span, format!("this replacement makes it {is}"));
        }
        self.fail_in_use(if hint.is_empty() { error } else { error.hint(hint) })
    }

    /// The zones in `a + b`, as they are written.
    fn joined_zones(&self, cards: &Expr) -> Option<Vec<&str>> {
        let Node::Call(Prim::Union, sides) = &cards.node else { return None };
        let zones = |side: &Expr| match side.node {
            Node::Call(Prim::CardsIn(Area::Zone) | Prim::CardsInAll(Area::Zone), _) => {
                Some(vec![self.env.text(side.span)])
            }
            _ => self.joined_zones(side),
        };
        Some([zones(&sides[0])?, zones(&sides[1])?].concat())
    }

    /// Checks a formula as something with members. A zone or a cell gives its cards.
    pub fn collection(&mut self, formula: &ast::Expr, wanted: Option<Type>) -> Expr {
        let checked = self.formula(formula, wanted);
        self.as_collection(checked)
    }

    pub fn as_collection(&mut self, expr: Expr) -> Expr {
        match expr.ty {
            Type::ZONE | Type::CELL | Type::Nothing => self.convert(expr, Type::CARDS),
            Type::TEAM | Type::PLAYER => self.convert(expr, Type::PLAYERS),
            Type::CARD => self.convert(expr, Type::CARDS),
            ty if self.env.is_deck(ty) => self.convert(expr, Type::CARDS),
            ty if ty.member().is_some() => expr,
            ty if self.env.tables.has_items(ty) => self.as_items(expr),
            Type::PATTERN => {
                self.fail_in_use(Diagnostic::error(expr.span, "expected several things, but this is a pattern").hint(
                    "lay it on a cell, as in `adjacent(cell)`, or go through its steps with `for way in PATTERN`",
                ))
            }
            _ => self.mismatch(&expr, "several things, such as a zone, a region or a list", None),
        }
    }

    /// Converts two formulas to the type that they have in common.
    pub fn unify(&mut self, a: Expr, b: Expr, doing: &str) -> (Expr, Expr) {
        match self.env.common_type(a.ty, b.ty) {
            Some(Type::Unknown) => (Expr::unknown(a.span), Expr::unknown(b.span)),
            Some(ty) => (self.convert(a, ty), self.convert(b, ty)),
            None if let Some(refused) = self.refuse_as_number([a.ty, b.ty], a.span) => (refused, Expr::unknown(b.span)),
            None => {
                let (first, second) = (self.env.world.type_name(a.ty), self.env.world.type_name(b.ty));
                let mut error = Diagnostic::error(b.span, format!("cannot {doing} {first} and {second}"))
                    .label(format!("this is {second}"))
                    .also(a.span, format!("this is {first}"));
                if let (Type::CARD, Type::One(kind @ Kind::Value(_))) = (a.ty, b.ty) {
                    error = error
                        .hint(format!("did you mean `{}.{}`?", self.env.text(a.span), self.env.world.kind_name(kind)))
                        .fix(Fix::Replace(a.span.at_end(), format!(".{}", self.env.world.kind_name(kind))));
                } else if self.env.is_deck(a.ty) || self.env.is_deck(b.ty) {
                    error = error.hint(DECK_GOES_ALONE);
                }
                (Expr::unknown(a.span), self.fail_in_use(error))
            }
        }
    }
}
