//! Statements that move cards, bring in new ones, and put them away.

use super::StmtChecker;
use super::statements::assign;
use crate::check::env::bookkeeping::cards_in;
use crate::diagnostic::Diagnostic;
use crate::model::eval::Fault;
use crate::model::world::{Role, Sight, Variable};
use crate::model::{Block, Expr, Kind, Stmt, StmtKind, Type, Value, VariableId, World, ZoneId};
use crate::source::Span;
use crate::syntax::ast::{self, NewCards};

impl StmtChecker<'_, '_> {
    pub fn card_or_cards(&mut self, formula: &ast::Expr) -> Expr {
        let cards = self.expr.formula(formula, Some(Type::CARDS));
        self.as_card_or_cards(cards)
    }

    fn as_card_or_cards(&mut self, cards: Expr) -> Expr {
        match cards {
            card @ Expr { ty: Type::CARD, .. } => card.required(),
            cards => self.expr.convert(cards, Type::CARDS),
        }
    }

    /// A number here is the name of a place.
    pub fn zone_or_cell(&mut self, formula: &ast::Expr) -> Expr {
        let is_number = matches!(formula.kind, ast::ExprKind::Number(_));
        self.expr.formula(formula, Some(if is_number { Type::CELL } else { Type::ZONE }))
    }

    fn place(&mut self, place: Expr) -> Expr {
        match place.ty {
            Type::CELL | Type::ZONE => place.required(),
            Type::ZONES => self.expr.mismatch(&place, "one zone or cell", Some(Type::ZONE)),
            _ => self.expr.mismatch(&place, "one zone or cell", Some(Type::CELL)),
        }
    }

    /// A move, and then the books brought up to date.
    fn moved(&self, statement: StmtKind, span: Span) -> Block {
        [statement.at(span)].into_iter().chain(self.settled(span)).collect()
    }

    pub fn put(
        &mut self,
        ends @ [cards, place]: [&ast::Expr; 2],
        under: bool,
        face_up: Option<bool>,
        span: Span,
    ) -> Block {
        let (cards, place) = (self.expr.formula(cards, Some(Type::CARDS)), self.zone_or_cell(place));
        if !self.expr.is_hand(&place) {
            self.expr.require_order(&cards);
        }
        let cards = self.as_card_or_cards(cards);
        self.expr.note_move(ends, span);
        let place = self.place(place);
        self.moved(StmtKind::Put { cards, place, under, face_up }, span)
    }

    /// `only` is the cards to look for, if not those on top.
    pub fn deal(
        &mut self,
        count: &ast::Expr,
        only: Option<&ast::Expr>,
        ends: [&ast::Expr; 2],
        face_up: Option<bool>,
        span: Span,
    ) -> Block {
        let (count, from) = (self.expr.present(count, Type::NUMBER), self.expr.present(ends[0], Type::ZONE));
        let (to, mut block) = (self.zone_or_cell(ends[1]), Block::new());
        self.expr.require_order(&to);
        self.expr.note_move(ends, span);
        let (count, from) = (self.keep("count", count, &mut block), self.keep("from", from, &mut block));
        let only = only.map(|only| self.expr.typed(only, Type::CARDS)).map(|only| self.keep("only", only, &mut block));
        block.push(self.for_each_of(to, span, |checker, to| {
            let to = checker.place(to);
            let Some(only) = only else { return StmtKind::Deal { count, from, to, face_up } };
            let mut round = Block::new();
            let found = checker.expr.convert(from, Type::CARDS).overlap(only);
            let found = checker.keep("found", found, &mut round);
            let topmost = found.clone().member(found.clone().counted());
            round.push(Stmt::when(found.has_no_members(), vec![StmtKind::Stop.at(span)], span));
            round.push(StmtKind::Put { cards: topmost, place: to, under: false, face_up }.at(span));
            StmtKind::For(checker.expr.env.new_local("round", Type::NUMBER, false, span).0, count.rounds(), round)
        }));
        block.extend(self.settled(span));
        block
    }

    pub fn put_away(&mut self, cards: &ast::Expr, span: Span) -> Block {
        let (cards, mut block) = (self.card_or_cards(cards).into_set(), Block::new());
        let Some(supply) = self.expr.env.bookkeeping.supply else { return block };
        let cards = self.keep("cards", cards, &mut block);
        let seen = self.keep("seen", cards.clone().overlap(Expr::face_up(span)), &mut block);
        for (cards, zone) in [(seen.clone(), supply.spares), (cards.minus(seen), supply.away)] {
            let (is_any, place) = (cards.clone().has_members(), Expr::constant(zone, Type::ZONE, span));
            block.push(Stmt::when(
                is_any,
                vec![StmtKind::Put { cards, place, under: false, face_up: None }.at(span)],
                span,
            ));
        }
        block.extend(self.settled(span));
        block
    }

    pub fn put_new(&mut self, new: &NewCards, span: Span) -> Block {
        let mut block = Block::new();
        let count = new.count.as_ref().map(|count| self.expr.present(count, Type::NUMBER));
        let stock = match self.expr.name(&new.card, Some(Type::CARD)) {
            card @ Expr { ty: Type::CARD, .. } if self.expr.env.evaluate(&card).is_err() => {
                self.expr.copies(card.required())
            }
            cards => self.expr.convert(cards, Type::CARDS),
        };
        let is_named = self.expr.env.evaluate(&stock).is_ok();
        let (stock, places) = (self.keep("stock", stock, &mut block), self.zone_or_cell(&new.place));
        self.expr.require_order(&places);
        let is_open = self.is_open(&places);
        let places = self.keep("places", places.required(), &mut block);
        let (round, number) = self.expr.env.new_local("round", Type::NUMBER, false, span);
        let mut each = Block::new();
        let place = match places.ty {
            Type::CELLS | Type::ZONES if count.is_none() => {
                let error =
                    Diagnostic::error(new.place.span, "there are several places here, so how many are to be made?");
                return self.refuse(
                    error.hint(format!("`put 2 new {} on ...` puts one on each of the first two", new.card.text)),
                );
            }
            Type::CELLS | Type::ZONES => {
                each.push(Stmt::when(
                    places.clone().counted().less_than(number.clone()),
                    vec![StmtKind::Stop.at(span)],
                    span,
                ));
                self.keep("place", places.member(number), &mut each)
            }
            _ => self.place(places),
        };
        let owner = match &new.owner {
            Some(owner) => {
                let owner = self.expr.typed(owner, Type::PLAYER);
                self.keep("owner", owner, &mut block)
            }
            None => self.usual_owner(&place),
        };
        let Some(supply) = self.expr.env.bookkeeping.supply else { return block };
        let spare = self.keep("spare", stock.overlap(cards_in(supply.spares, span)), &mut each);
        each.push(Stmt::when(
            spare.clone().has_no_members(),
            vec![StmtKind::Fail(Fault::NoSpares).at(new.card.span)],
            span,
        ));
        // The bottom one, as a card that has just been put away may still have a rule waiting.
        let card = self.keep("card", spare.first(), &mut each);
        each.push(StmtKind::SetOwner { card: card.clone(), owner }.at(span));
        each.extend(self.as_new(&card));
        let lands_face_up = new.face_up.unwrap_or(place.ty == Type::CELL || is_open);
        if is_named && !lands_face_up && self.expr.env.world.zones[supply.spares].sight != Sight::Open {
            each.push(StmtKind::Show { cards: card.clone(), to: self.expr.env.every(Kind::Player, span) }.at(span));
        }
        each.extend(self.moved(StmtKind::Put { cards: card, place, under: new.under, face_up: new.face_up }, span));
        block.extend(match count {
            Some(count) => vec![StmtKind::For(round, count.rounds(), each).at(span)],
            None => each,
        });
        block
    }

    /// Whether it is sure to be an open zone.
    fn is_open(&self, place: &Expr) -> bool {
        let are_open =
            |zones: &Value| zones.members().iter().all(|zone| self.expr.env.world.zones.raw[zone].sight == Sight::Open);
        place.ty.plural() == Some(Type::ZONES) && place.tabled_values().is_some_and(|zones| zones.iter().all(are_open))
    }

    /// `me` on the board or in a shared open zone. Elsewhere, an owner that the other cards lack would mark it out.
    fn usual_owner(&mut self, place: &Expr) -> Expr {
        let (span, nobody) = (place.span, Expr::nothing(Type::PLAYER, place.span));
        let me = self.expr.scope.me.clone().unwrap_or(nobody.clone());
        if place.ty != Type::ZONE {
            return me;
        }
        let is_open = |world: &World, zone: ZoneId| world.zones[zone].sight == Sight::Open;
        let is_open = self.expr.env.tabled(Kind::Zone, place.clone(), Type::TRUTH, span, is_open);
        self.expr.env.zone_owner(place.clone(), span).otherwise(Expr::choose(is_open, me, nobody, span))
    }

    /// Takes from a spare card whatever its last life left on it.
    pub fn as_new(&mut self, card: &Expr) -> Block {
        let (span, mut block) = (card.span, self.without_modifiers(&card.clone().into_set()));
        for variable in self.expr.env.world.variables.keys() {
            let declared = &self.expr.env.world.variables[variable];
            if declared.per == Some(Kind::Card) && declared.role == Role::Plain && !declared.start.is_empty() {
                let start = self.expr.env.lookup(declared.start.clone(), card.clone(), declared.ty, span);
                let is_changed =
                    self.expr.env.variable(variable, Some(card.clone()), span).equals(start.clone()).negated();
                block.push(Stmt::when(is_changed, vec![assign(variable, Some(card), start, span)], span));
            }
        }
        block.extend(self.unsilenced(&card.clone().into_set()));
        block.extend(self.expr.env.world.variables.keys().filter_map(|variable| self.forget(variable, card)));
        block
    }

    /// A variable that still holds a card from its last life must not come to mean the new one.
    fn forget(&mut self, variable: VariableId, card: &Expr) -> Option<Stmt> {
        let (env, span) = (&mut self.expr.env, card.span);
        let Variable { role, per, ty, optional, .. } = env.world.variables[variable];
        if role != Role::Plain || !(ty == Type::CARDS || (ty == Type::CARD && optional)) {
            return None;
        }
        let each = per.map(|kind| (env.every(kind, span), env.new_local("it", Type::One(kind), false, span)));
        let index = each.as_ref().map(|(_, (_, index))| index);
        let held = env.variable(variable, index.cloned(), span);
        let (holds_it, without) = match ty {
            Type::CARD => (held.equals(card.clone()), Expr::nothing(ty, span)),
            _ => (held.clone().has(card.clone()), held.minus(card.clone().into_set())),
        };
        let clear = vec![assign(variable, index, without, span)];
        Some(match each {
            Some((all, (local, _))) => StmtKind::For(local, all.filtered(local, holds_it), clear).at(span),
            None => Stmt::when(holds_it, clear, span),
        })
    }
}
