//! Modifiers and silences that statements give, and their ends.

use std::collections::HashSet;

use super::StmtChecker;
use super::statements::assign;
use crate::bits::Bits;
use crate::check::env::stats::{Expiry, Lasting};
use crate::check::expr::Nested;
use crate::diagnostic::Diagnostic;
use crate::model::Node;
use crate::model::rules::{Effect, EffectKind, PLACED, Trigger};
use crate::model::{Block, Expr, Kind, Local, Stmt, StmtKind, Type, VariableId};
use crate::source::Span;
use crate::syntax::ast::Namespace;
use crate::syntax::ast::{self, Assignment, Operator, Until};

/// The number of the effect that brings the books up to date after cards have moved.
const SETTLING: usize = 0;

impl StmtChecker<'_, '_> {
    /// `target.attack += 3 until end of turn`.
    pub fn modify(
        &mut self,
        stat: usize,
        subjects: &ast::Expr,
        change: &Assignment,
        until: Option<&Until>,
        span: Span,
    ) -> Block {
        let declared = &self.expr.env.stats.declared[stat];
        let (name, lasting, ty) =
            (declared.name.clone(), declared.lasting.clone(), self.expr.env.world.variables[declared.variable].ty);
        let (subjects, mut block) = (self.expr.subjects_of(stat, subjects), Block::new());
        let amount = self.expr.amount_of(change, &name, ty);
        let (subjects, amount) = (self.keep("subjects", subjects, &mut block), self.keep("amount", amount, &mut block));
        let (middle, end, told) = match change.operator {
            None if ty == Type::TRUTH => {
                (format!("'s {} is ", name.text), "", amount.clone().equals(Expr::number(1, span)))
            }
            None => (format!("'s {} is ", name.text), "", amount.clone()),
            Some(Operator::Add) => (" gets +".to_string(), &*name.text, amount.clone()),
            Some(_) => (" gets -".to_string(), &*name.text, Expr::number(0, span).minus(amount.clone())),
        };
        block.extend(self.by_expiry(until, span, |checker, expiry| {
            let Some(lasting) = lasting.iter().find(|one| one.expiry == *expiry) else { return Block::new() };
            let end =
                format!("{}{end}{}", if end.is_empty() { "" } else { " " }, expiry.words(&checker.expr.env.world));
            let give = |checker: &mut Self, subject: Expr| {
                let mut body = checker.give(lasting, &subject, amount.clone(), change.operator.is_none());
                let (texts, values) = (vec![String::new(), middle.clone(), end], vec![subject.clone(), told.clone()]);
                let say = StmtKind::Say { texts, values, to: None }.at(span);
                // An amount could give a hidden card away.
                body.push(if subject.ty == Type::CARD {
                    Stmt::when(Expr::face_up(span).has(subject), vec![say], span)
                } else {
                    say
                });
                StmtKind::If(Expr::truth(true, span), body, Block::new())
            };
            vec![checker.for_each_of(subjects.clone(), span, give)]
        }));
        block
    }

    fn give(&self, lasting: &Lasting, subject: &Expr, amount: Expr, sets: bool) -> Block {
        let (env, span) = (&self.expr.env, amount.span);
        let write = |variable, value| assign(variable, Some(subject), value, span);
        let numbers = [lasting.added].into_iter().chain(lasting.set.map(|(_, time)| time));
        let mut afresh: Block = numbers.map(|variable| write(variable, Expr::number(0, span))).collect();
        afresh.push(self.update(lasting.holders, span, |holders| holders.plus(subject.clone().into_set())));
        let mut block =
            vec![Stmt::when(env.variable(lasting.holders, None, span).has(subject.clone()).negated(), afresh, span)];
        match lasting.set.filter(|_| sets) {
            Some((value, time)) => block.extend([write(value, amount)].into_iter().chain(self.stamp(time, subject))),
            None => {
                block.push(write(lasting.added, env.variable(lasting.added, Some(subject.clone()), span).plus(amount)))
            }
        }
        block
    }

    /// Gives the subject's slot of the variable the next time.
    fn stamp(&self, variable: VariableId, subject: &Expr) -> Block {
        let (span, Some(arrivals)) = (subject.span, self.expr.env.bookkeeping.arrivals) else { return Block::new() };
        let tick = self.update(arrivals.clock, span, |clock| clock.plus(Expr::number(1, span)));
        vec![assign(variable, Some(subject), self.expr.env.variable(arrivals.clock, None, span), span), tick]
    }

    pub fn silence(&mut self, cards: &ast::Expr, until: Option<&Until>, span: Span) -> Block {
        let (cards, mut block) = (self.card_or_cards(cards).into_set(), Block::new());
        let cards = self.keep("cards", cards, &mut block);
        block.extend(self.without_modifiers(&cards));
        block.extend(self.by_expiry(until, span, |checker, expiry| {
            let silences = checker.expr.env.bookkeeping.silences.iter().filter(|one| one.0 == *expiry);
            let mut block: Block =
                silences.map(|one| checker.update(one.1, span, |all| all.plus(cards.clone()))).collect();
            let texts = vec![String::new(), format!(" is silenced{}", expiry.words(&checker.expr.env.world))];
            // A line for each hidden card would tell how many there are.
            block.push(checker.for_each_of(cards.clone().overlap(Expr::face_up(span)), span, |_, card| {
                StmtKind::Say { texts, values: vec![card], to: None }
            }));
            block
        }));
        block
    }

    /// `until my next turn` is a different moment for each player.
    fn by_expiry(
        &mut self,
        until: Option<&Until>,
        span: Span,
        mut each: impl FnMut(&mut Self, &Expiry) -> Block,
    ) -> Block {
        match until {
            None => each(self, &Expiry::Never),
            Some(Until::EndOfTurn) => each(self, &Expiry::EndOfTurn),
            Some(Until::Event(name)) => {
                if self.find_event(name).is_some_and(|event| self.events.all[event].span.is_none()) {
                    let error =
                        Diagnostic::error(name.span, "`until` takes an event that the game declares and announces");
                    self.report(error.hint("or write `until end of turn` or `until my next turn`"));
                }
                each(self, &Expiry::Event(name.text.clone()))
            }
            Some(Until::MyNextTurn(words)) => {
                let me = self.expr.me(*words).required();
                let players = self.expr.env.world.players.keys();
                let is_me = |player| me.clone().equals(Expr::constant(player, Type::PLAYER, span));
                players.map(|player| Stmt::when(is_me(player), each(self, &Expiry::TurnOf(player)), span)).collect()
            }
        }
    }

    /// Ends what lasts until that moment.
    pub fn expire(&self, expiry: &Expiry, span: Span) -> Block {
        let env = &self.expr.env;
        let modifiers = env.stats.declared.iter().flat_map(|stat| &stat.lasting).map(|one| (&one.expiry, one.holders));
        let all = modifiers.chain(env.bookkeeping.silences.iter().map(|(expiry, cards)| (expiry, *cards)));
        all.filter(|one| one.0 == expiry)
            .map(|(_, set)| self.update(set, span, |set| Expr::nothing(set.ty, span)))
            .collect()
    }

    /// A turn's body, between the ends of what lasts until its start and until its end.
    pub fn with_expiries(&self, body: Block, me: Local, span: Span) -> Block {
        let start = self.expr.env.world.players.keys().filter_map(|player| {
            let is_theirs = self.expr.env.local(me, span).equals(Expr::constant(player, Type::PLAYER, span));
            // One who is out has no next turn to wait for.
            let is_out = self.expr.env.out(span).map(|out| out.has(Expr::constant(player, Type::PLAYER, span)));
            let is_theirs = is_out.into_iter().fold(is_theirs, Expr::or);
            Some(self.expire(&Expiry::TurnOf(player), span))
                .filter(|ends| !ends.is_empty())
                .map(|ends| Stmt::when(is_theirs, ends, span))
        });
        start.chain(body).chain(self.expire(&Expiry::EndOfTurn, span)).collect()
    }

    pub fn without_modifiers(&self, cards: &Expr) -> Block {
        let lasting =
            self.expr.env.stats.declared.iter().filter(|stat| stat.per == Kind::Card).flat_map(|stat| &stat.lasting);
        lasting.map(|one| self.update(one.holders, cards.span, |holders| holders.minus(cards.clone()))).collect()
    }

    pub fn unsilenced(&self, cards: &Expr) -> Block {
        let silences = self.expr.env.bookkeeping.silences.iter();
        silences.map(|one| self.update(one.1, cards.span, |silenced| silenced.minus(cards.clone()))).collect()
    }

    /// What must follow a move of cards, in a game that keeps track of which are in play.
    pub fn settled(&self, span: Span) -> Option<Stmt> {
        let (present, now) = (self.expr.env.bookkeeping.arrivals?.present, self.expr.env.lying_in_play(span)?);
        let is_stale = self.expr.env.variable(present, None, span).equals(now).negated();
        Some(Stmt::when(
            is_stale,
            vec![StmtKind::Run(SETTLING, vec![Expr::nothing(Type::PLAYER, span)]).at(span)],
            span,
        ))
    }

    /// A card that leaves play loses its modifiers. One that enters is the newest, and has its rules again.
    pub fn settling(&mut self) -> Option<Effect> {
        let (span, arrivals, mut body) =
            (self.expr.env.title().span, self.expr.env.bookkeeping.arrivals?, Block::new());
        let now = self.keep("now", self.expr.env.lying_in_play(span)?, &mut body);
        let before = self.keep("before", self.expr.env.variable(arrivals.present, None, span), &mut body);
        let (gone, come) = (before.clone().minus(now.clone()), now.clone().minus(before));
        body.push(assign(arrivals.present, None, now, span));
        body.extend(self.without_modifiers(&gone).into_iter().chain(self.unsilenced(&come)));
        let (local, card) = self.expr.env.new_local("card", Type::CARD, false, span);
        // A card with no rules needs no age. One that is face down gets it anyway, so that nothing turns on which it is.
        let plain = Expr::constant(self.cards_without_rules(), Type::CARDS, span).overlap(Expr::face_up(span));
        body.push(StmtKind::For(local, come.minus(plain), self.stamp(arrivals.arrived, &card)).at(span));
        let trigger = if arrivals.is_always_current { Trigger::Called } else { Trigger::Event(PLACED) };
        Some(Effect { body, ..self.internal_effect("order of play", trigger, span) })
    }

    fn cards_without_rules(&mut self) -> Bits {
        let (mut plain, mut seen) = (self.expr.env.world.every(Kind::Card), HashSet::new());
        let holders = self.expr.env.book.entries().filter_map(|entry| entry.holder());
        for holder in holders.filter(|holder| {
            holder.namespace != Namespace::Strategy && seen.insert((holder.namespace, &holder.name.text))
        }) {
            plain = match self.capturing(|checker| checker.expr.holder_cards(holder)).0.node {
                Node::Const(cards) => plain - cards.set(),
                _ => Bits::EMPTY,
            };
        }
        plain
    }

    pub fn internal_effect(&mut self, name: &str, trigger: Trigger, span: Span) -> Effect {
        Effect {
            name: name.to_string(),
            span,
            kind: EffectKind::Internal,
            trigger,
            me: self.expr.env.new_local("me", Type::PLAYER, true, span).0,
            parameters: Vec::new(),
            condition: Expr::truth(true, span),
            once: false,
            phase: None,
            body: Block::new(),
        }
    }
}
