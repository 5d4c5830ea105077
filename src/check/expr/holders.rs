//! Which cards have a rule, and where it works.

use super::collections::Binder;
use super::{ExprChecker, Nested};
use crate::bits::Bits;
use crate::check::builtins::BuiltIn;
use crate::check::resolve::{Meaning, Scope};
use crate::compose::Entry;
use crate::diagnostic::Diagnostic;
use crate::model::{Expr, Kind, Local, Node, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Holder, Name, Namespace};

/// The cards for which a rule is at work.
#[derive(Clone)]
pub struct Reach {
    pub this: Local,
    /// Those that have the rule, wherever they are.
    pub cards: Expr,
    /// Sets that the card must be in.
    pub places: Vec<Expr>,
    /// What must hold besides, of `this` and `me`.
    pub tests: Vec<Expr>,
}

impl Reach {
    /// Whether no card in the game has the rule.
    pub fn is_absent(&self) -> bool {
        matches!(&self.cards.node, Node::Const(cards) if self.cards.ty == Type::CARDS && cards.set().is_empty())
    }

    /// The cards that have the rule and are in its places.
    pub fn candidates(&self) -> Expr {
        self.places.iter().cloned().fold(self.cards.clone(), Expr::overlap)
    }

    /// Those of `cards` that meet the tests.
    pub fn among(&self, cards: Expr) -> Expr {
        let span = cards.span;
        if self.tests.is_empty() { cards } else { cards.filtered(self.this, Expr::all(self.tests.clone(), span)) }
    }
}

impl<'a> ExprChecker<'_, 'a> {
    /// Brings `this` into scope. `is_named` is whether the rule's trigger has `this` among its values.
    pub fn reach(&mut self, holder: &Holder, is_named: bool, span: Span) -> Reach {
        let cards = self.holder_cards(holder);
        let (this, card) = self.env.new_local("this", Type::CARD, false, span);
        self.scope.bind(&Name { text: "this".to_string(), span: holder.name.span }, card.clone());
        if holder.places.is_empty() && !is_named {
            let hint = match holder.conditions.first() {
                Some(condition) => format!("write `while in play and {}`", self.env.text(condition.span)),
                None => {
                    "put `while in play:` before it, or name the card among the values, as in `when died(this)`".into()
                }
            };
            let error = Diagnostic::error(span, "where must the card be for this rule to work?");
            self.report(error.hint(hint).hint("a zone can stand in place of `play`, as in `while in hand`"));
        }
        let mut reach = Reach { this, cards, places: Vec::new(), tests: Vec::new() };
        for place in &holder.places {
            let cards = self.without_chance(|checker| checker.cards_in_place(place));
            match cards.fallible || cards.any(&mut |part| self.is_own_value(part, this)) {
                true => reach.tests.push(cards.has(card.clone()).guarded()),
                false => reach.places.push(cards),
            }
        }
        reach.tests.extend(self.env.silenced(span).map(|silenced| silenced.has(card).negated()));
        for condition in &holder.conditions {
            reach.tests.push(self.without_chance(|checker| checker.present(condition, Type::TRUTH)));
        }
        reach
    }

    fn is_own_value(&self, part: &Expr, this: Local) -> bool {
        part.is_local(this) || self.scope.me.as_ref().is_some_and(|me| me.node == part.node)
    }

    /// A zone or region of each player's, named alone, is all of theirs.
    fn cards_in_place(&mut self, place: &ast::Expr) -> Expr {
        let Some(name) = place.as_name() else { return self.typed(place, Type::CARDS) };
        let found = self.resolver().meanings(name);
        let of_each = found.applied().find_map(|(_, global)| match &global.meaning {
            Meaning::PerPlayer(places, ty) | Meaning::PerTeam(places, ty) => {
                Some((places, ty.plural()?, global.declared))
            }
            _ => None,
        });
        match of_each {
            _ if found.plain().is_some() => self.typed(place, Type::CARDS),
            Some((places, ty, declared)) => {
                self.env.index.refer(name.span, declared);
                let all = places.iter().fold(Bits::EMPTY, |all, one| all | one.members());
                self.convert(Expr::constant(all, ty, place.span), Type::CARDS)
            }
            None if name.text == "play" => self.built_in(BuiltIn::Play, name, &[], place.span),
            None => self.typed(place, Type::CARDS),
        }
    }

    /// The formula with its `me` bound to whoever controls `this`, or to `fallback` if nobody does.
    pub fn controlled(&mut self, formula: Expr, this: Local, me: Local, fallback: &Expr) -> Expr {
        if !formula.mentions(me) {
            return formula;
        }
        let card = self.env.local(this, formula.span);
        formula.within(vec![(me, self.env.controller(&card, fallback.clone()))])
    }

    pub fn holder_cards(&mut self, holder: &Holder) -> Expr {
        let (name, none) = (&holder.name, Expr::nothing(Type::CARDS, holder.name.span));
        if holder.namespace == Namespace::Cards {
            return self.env.book.get(Namespace::Cards, &name.text).map_or(none, |set| self.card_set(set, name.span));
        }
        let copies = |face| Expr::constant(self.env.world.copies_of(face), Type::CARDS, name.span);
        self.env.world.find_face(&name.text).map_or(none, copies)
    }

    /// The cards of `cards NAME where TEST`.
    pub fn card_set(&mut self, entry: &'a Entry<'a>, span: Span) -> Expr {
        let Some(test) = entry.item.formula() else { return Expr::nothing(Type::CARDS, span) };
        let check = |checker: &mut Self| {
            let (name, things) = (Name { text: "it".to_string(), span }, checker.env.every(Kind::Card, span));
            let (local, card) = checker.env.new_local("it", Type::CARD, false, span);
            checker.scope.bind(&name, card);
            let binder = Binder { name, local, things };
            let test = checker.about_member(&binder, test, Some(Type::TRUTH));
            binder.things.filtered(local, test)
        };
        let Some(cards) = self.inside(entry, Scope::default(), span, check) else { return Expr::unknown(span) };
        let is_sound = !cards.any(&mut |part| part.ty == Type::Unknown || matches!(part.node, Node::Variable(..)));
        match is_sound.then(|| self.env.evaluate(&cards)) {
            Some(Ok(fixed)) => Expr::constant(fixed, Type::CARDS, span),
            _ => cards,
        }
    }
}
