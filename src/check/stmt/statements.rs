//! Types of statements. Shorthands become a few plain kinds.

use super::StmtChecker;
use crate::check::expr::Nested;
use crate::diagnostic::Diagnostic;
use crate::model::world::CANCELLED;
use crate::model::{Block, Expr, Kind, Local, Node, Prim, Stmt, StmtKind, Type, Value, VariableId};
use crate::source::Span;
use crate::syntax::ast::{self, StmtKind as Written};

impl<'a> StmtChecker<'_, 'a> {
    pub fn block(&mut self, written: &'a [ast::Stmt]) -> Block {
        let outer = self.expr.hoisted.take();
        let mut block = Block::new();
        self.scoped(|checker| {
            for statement in written {
                checker.expr.hoisted = Some(Block::new());
                let checked = checker.budgeted(statement.span, |checker| checker.statement(statement));
                block.extend(checker.expr.hoisted.take().into_iter().chain(checked).flatten());
            }
        });
        self.expr.hoisted = outer;
        block
    }

    /// Checks a value that will be kept for later.
    pub fn storable(&mut self, formula: &ast::Expr) -> Expr {
        let value = self.expr.formula(formula, None);
        if value.ty.is_list() && value.reads_position() {
            let error = Diagnostic::error(
                value.span,
                format!("{} that depends on the position cannot be kept", self.expr.env.world.type_name(value.ty)),
            );
            return self.expr.fail_in_use(error.hint("write it where it is used, or name it with `define`"));
        }
        value
    }

    fn statement(&mut self, statement: &'a ast::Stmt) -> Block {
        let span = statement.span;
        let kind = match &statement.kind {
            Written::Step(step) => return self.written_step(step),
            Written::Let(name, written) => return self.let_value(name, written),
            Written::SecretLet(name, written) => return self.secret_let(name, written, span),
            Written::Assign(change, until) => return self.assignment(change, until.as_ref(), span),
            Written::Silence(cards, until) => return self.silence(cards, until.as_ref(), span),
            Written::Call(call) => return self.procedure(call),
            Written::CallOr(call, _) if self.is_procedure(call) => return self.procedure(call),
            Written::CallOr(_, built_in) => return self.statement(built_in),
            Written::If { condition, then, otherwise } => {
                StmtKind::If(self.expr.present(condition, Type::TRUTH), self.block(then), self.block(otherwise))
            }
            Written::While(condition, body) => StmtKind::While(
                self.without_chance(|checker| checker.expr.present(condition, Type::TRUTH)),
                self.loop_body(body),
            ),
            Written::For { binder, start, body } => return self.for_loop(binder, start.as_ref(), body, span),
            Written::Repeat(None, body) => StmtKind::While(Expr::truth(true, span), self.loop_body(body)),
            Written::Repeat(Some(times), body) => {
                let rounds = self.expr.present(times, Type::NUMBER).rounds().at(span);
                StmtKind::For(
                    self.expr.env.new_local("round", Type::NUMBER, false, span).0,
                    rounds,
                    self.loop_body(body),
                )
            }
            Written::Stop if self.expr.scope.loops == 0 => {
                return self.refuse(
                    Diagnostic::error(span, "`stop` leaves a loop, but this is not in one")
                        .hint("to end the game, use `win`, `lose` or `draw`"),
                );
            }
            Written::Stop => StmtKind::Stop,
            Written::Put { cards, place, under, face_up } => return self.put([cards, place], *under, *face_up, span),
            Written::PutNew(new) => return self.put_new(new, span),
            Written::PutAway(cards) => return self.put_away(cards, span),
            Written::LayOut(drawing) => return self.lay_out(drawing, span),
            Written::Deal { count, only, from, to, face_up } => {
                return self.deal(count, only.as_ref(), [from, to], *face_up, span);
            }
            Written::Turn { cards, face_up } => StmtKind::Turn { cards: self.card_or_cards(cards), face_up: *face_up },
            Written::Shuffle(ast::Expr { kind: ast::ExprKind::Binary(ast::Operator::And, one, other), span }) => {
                let both = format!(
                    "write `shuffle [{}, {}]`, which shuffles each",
                    self.expr.env.text(one.span),
                    self.expr.env.text(other.span)
                );
                return self.refuse(Diagnostic::error(*span, "`and` joins conditions, not zones").hint(both));
            }
            Written::Shuffle(zones) => {
                let zones = match self.expr.formula(zones, Some(Type::ZONE)) {
                    cards @ Expr { ty: Type::CARDS, .. } => {
                        self.expr.mismatch(&cards, "a zone, or a list of zones", Some(Type::ZONE))
                    }
                    zones => zones,
                };
                return vec![self.for_each_of(zones, span, |checker, zone| {
                    StmtKind::Shuffle(checker.expr.convert(zone, Type::ZONE).required())
                })];
            }
            Written::Show { cards, to } => {
                let (cards, everyone) = (self.card_or_cards(cards), self.expr.env.every(Kind::Player, span));
                StmtKind::Show { cards, to: to.as_ref().map_or(everyone, |to| self.expr.typed(to, Type::PLAYERS)) }
            }
            Written::Reveal(formula) => return self.reveal(formula, span),
            Written::TellWhich { to, cards } => return self.tell_which(to, cards, span),
            Written::Ask { .. } => return self.ask(statement),
            Written::Announce(event, values) => return self.announce(event, values, span),
            Written::Cancel => StmtKind::Assign { variable: CANCELLED, index: None, value: Expr::truth(true, span) },
            Written::Choose(choose) => return self.choose(choose, span),
            Written::Win(winners, reason) => self.win(winners, reason),
            Written::Lose(losers, reason) => self.lose(losers, reason, span),
            Written::Draw(reason) => self.end_without_winners(reason, false, span),
            Written::LoseToTheGame(reason) => self.end_without_winners(reason, true, span),
            Written::KnockOut(players, reason) => return self.knock_out(players, reason, span),
            Written::TakeTurn if !self.may_take_turns => {
                return self.refuse(
                    Diagnostic::error(span, "`take turn` belongs in `play`, the order of play")
                        .hint("to choose who goes next, write `next_player = PLAYER`"),
                );
            }
            Written::TakeTurn => return self.take_turn(span),
            Written::Say { texts, values, to } => StmtKind::Say {
                texts: texts.clone(),
                to: to.as_ref().map(|to| self.expr.typed(to, Type::PLAYERS)),
                values: values.iter().map(|value| self.without_chance(|checker| checker.sayable(value))).collect(),
            },
        };
        vec![Stmt { kind, span }]
    }

    pub fn let_value(&mut self, name: &ast::Name, written: &ast::Expr) -> Block {
        let (value, mut bindings) = (self.storable(written), Vec::new());
        if value.ty == Type::ZONE {
            self.expr.note_alias(written);
        }
        let shared = self.expr.share(&name.text, value, &mut bindings);
        self.expr.scope.bind(name, shared);
        lets(bindings)
    }

    /// Gives a name to a value as it is now, with a statement that is added to `block`.
    pub fn keep(&mut self, name: &str, value: Expr, block: &mut Block) -> Expr {
        let mut bindings = Vec::new();
        let kept = self.expr.share(name, value, &mut bindings);
        block.extend(lets(bindings));
        kept
    }

    /// Changes a variable that is kept for the whole game.
    pub fn update(&self, variable: VariableId, span: Span, change: impl FnOnce(Expr) -> Expr) -> Stmt {
        assign(variable, None, change(self.expr.env.variable(variable, None, span)), span)
    }

    pub fn refuse(&mut self, error: Diagnostic) -> Block {
        self.report(error);
        Block::new()
    }

    fn sayable(&mut self, formula: &ast::Expr) -> Expr {
        let value = self.expr.formula(formula, None);
        if value.ty.is_list() { self.expr.mismatch(&value, "a single thing or a set", None) } else { value }
    }

    /// One statement for a single thing, or a loop of it for a set.
    pub fn for_each_of(&mut self, things: Expr, span: Span, each: impl FnOnce(&mut Self, Expr) -> StmtKind) -> Stmt {
        let Type::Set(kind) = things.ty else { return Stmt { kind: each(self, things), span } };
        let (local, member) = self.expr.env.new_local("it", Type::One(kind), false, things.span);
        Stmt { kind: StmtKind::For(local, things, vec![Stmt { kind: each(self, member), span }]), span }
    }

    fn loop_body(&mut self, body: &'a [ast::Stmt]) -> Block {
        self.expr.scope.loops += 1;
        let block = self.block(body);
        self.expr.scope.loops -= 1;
        block
    }

    fn for_loop(&mut self, binder: &ast::Expr, start: Option<&ast::Expr>, body: &'a [ast::Stmt], span: Span) -> Block {
        if binder.bound_name().is_none() {
            return self.refuse(
                Diagnostic::error(binder.span, "`for` needs a name and what it goes through")
                    .hint("for example: `for card in me.hand: ...`"),
            );
        }
        let start = start.map(|start| self.expr.present(start, Type::PLAYER));
        let (binder, body) = self.scoped(|checker| (checker.expr.for_binder(binder), checker.loop_body(body)));
        match start {
            None => {
                self.expr.require_order(&binder.things);
                vec![Stmt { kind: StmtKind::For(binder.local, binder.things, body), span }]
            }
            Some(start) => {
                let players = self.expr.convert(binder.things, Type::PLAYERS);
                self.round_the_table(binder.local, players, start, body, span)
            }
        }
    }

    /// Runs `body` for each of `players`, going left from `start`.
    pub fn round_the_table(&mut self, local: Local, players: Expr, start: Expr, body: Block, span: Span) -> Block {
        let (count, mut bindings) = (self.expr.env.world.players.len(), Vec::new());
        let (players, start) =
            (self.expr.share("players", players, &mut bindings), self.expr.share("start", start, &mut bindings));
        let (offset_local, offset) = self.expr.env.new_local("offset", Type::NUMBER, false, span);
        let seats: Vec<Value> = (0..2 * count).map(|seat| (seat % count).into()).collect();
        let player =
            Expr::lookup(seats, Expr::call(Prim::Add, [start, offset], Type::NUMBER, span), Type::PLAYER, span);
        let included = match &players.node {
            Node::Const(set) if set.set().len() == count => Expr::truth(true, span),
            _ => Expr::call(
                Prim::Contains,
                [players, Expr::new(Node::Local(local), Type::PLAYER, span)],
                Type::TRUTH,
                span,
            ),
        };
        let round =
            [StmtKind::Let(local, player), StmtKind::If(included, body, Block::new())].map(|kind| Stmt { kind, span });
        let offsets =
            Expr::call(Prim::Range, [0, count as i64 - 1].map(|end| Expr::number(end, span)), Type::Numbers, span);
        lets(bindings)
            .into_iter()
            .chain([Stmt { kind: StmtKind::For(offset_local, offsets, round.into()), span }])
            .collect()
    }
}

pub fn lets(bindings: Vec<(Local, Expr)>) -> Block {
    bindings.into_iter().map(|(local, value)| Stmt { span: value.span, kind: StmtKind::Let(local, value) }).collect()
}

pub fn assign(variable: VariableId, index: Option<&Expr>, value: Expr, span: Span) -> Stmt {
    StmtKind::Assign { variable, index: index.cloned(), value }.at(span)
}
