//! Lowers control flow and variables.

use super::Codegen;
use super::loops::Body;
use crate::bytecode::address::Label;
use crate::bytecode::assembly::Version;
use crate::bytecode::layout::built_in;
use crate::bytecode::op::Op;
use crate::bytecode::program::{Note, Slot};
use crate::lower::analysis::{is_disturbed, is_harmless};
use crate::lower::emit::{Lifetime, RoutineKey};
use crate::lower::scope::Operand;
use crate::model::rules::Trigger;
use crate::model::world::{BUILT_IN_VARIABLES, NEXT_PLAYER, Role};
use crate::model::{Block, Expr, PlayerId, Stmt, StmtKind, Type, Value, VariableId};
use crate::source::Edition;

impl Codegen<'_> {
    pub fn block(&mut self, block: &[Stmt]) {
        let (mut last_uses, mut at) = (Vec::new(), 0);
        while at < block.len() && !self.out.is_too_large() {
            let run =
                block[at..].iter().take_while(|statement| matches!(statement.kind, StmtKind::If(..))).count().max(1);
            let subjects = self.subjects_of_run(&block[at..at + run]);
            self.dispatch(run, &subjects, Lifetime::Frame, &mut |this, number| {
                let (at, statement) = (at + number, &block[at + number]);
                this.out.site.span = statement.span;
                this.note_reads(statement, &block[at + 1..]);
                this.scoped(statement);
                if let StmtKind::Let(local, value) = &statement.kind {
                    last_uses
                        .extend(this.note_let(*local, value, &block[at + 1..]).map(|last| (at + 1 + last, *local)));
                }
                last_uses
                    .extract_if(.., |(last, _)| *last == at)
                    .for_each(|(_, local)| this.out.aside(Note::Releases(local)));
            });
            at += run;
        }
    }

    /// Frees the statement's registers after it, but for those of the names that it leaves for later statements.
    fn scoped(&mut self, statement: &Stmt) {
        use StmtKind::{Let, Pick, Step, Throw, Version};
        let mark = self.out.frames.mark();
        self.briefly(|this| this.statement(statement));
        if !matches!(statement.kind, Let(..) | Pick(..) | Throw(..) | Step(..) | Version(..)) {
            self.out.frames.release(mark);
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Step(name, body) => {
                self.out.note(Note::Step(name.as_str().into()));
                self.block(body);
            }
            StmtKind::Version(_, body) => self.block(body),
            StmtKind::Let(local, value) => {
                self.scope.by_position.extend(self.scope.is_by_position(value).then_some(*local));
                self.scope.chosen.extend(self.scope.is_chosen(value).then_some(*local));
                self.scope[*local] = Some(self.hold(value, Lifetime::Frame));
            }
            StmtKind::Pick(local, things) => self.pick(*local, things),
            StmtKind::Throw(local, die) => self.throw(*local, *die),
            StmtKind::Assign { variable, index, value } => self.assign(*variable, index.as_ref(), value),
            StmtKind::SetOwner { card, owner } => {
                let (card, owner) = (self.hold(card, Lifetime::Frame), self.value_reg(owner));
                let card = self.out.reg(&card);
                self.out.emit(Op::SetOwner { card, owner });
                self.out.note(Note::Captured { card });
            }
            StmtKind::If(..) if self.chain(statement) => {}
            StmtKind::If(condition, then, otherwise) => {
                if let Some(known) = self.known(condition) {
                    return self.block(if known.is_true() { then } else { otherwise });
                }
                let (other, done) = (self.out.label(), self.out.label());
                self.branch(condition, false, other);
                self.block(then);
                self.out.jump(done);
                self.out.place(other);
                self.block(otherwise);
                self.out.place(done);
            }
            StmtKind::While(condition, body) => self.in_loop(body, |this, done| {
                let again = this.out.here();
                this.note_loop_condition(condition);
                this.branch(condition, false, done);
                this.block(body);
                this.out.emit_at(Op::Again { target: again }, statement.span);
            }),
            StmtKind::For(local, things, body) if self.announce_all(*local, things, body) => {}
            StmtKind::For(local, things, body) => self.in_loop(body, |this, _| {
                this.scope.chosen.extend(this.scope.is_chosen(things).then_some(*local));
                let round: Body = &mut |this, member| {
                    this.with(*local, Some(member), |this| {
                        this.note_keeps(*local, body);
                        this.block(body);
                    });
                    this.out.site.span = statement.span;
                };
                match this.model.edition == Edition::Current && is_disturbed(things, body) {
                    true => this.each_in_snapshot(things, round),
                    false => this.each(things, Lifetime::Frame, round),
                }
            }),
            StmtKind::Stop => self.out.jump(self.exits.on_stop.expect("the checker keeps `stop` inside loops")),
            StmtKind::Put { cards, place, under, face_up } => self.put(cards, place, *under, *face_up),
            StmtKind::Deal { count, from, to, face_up } => self.deal(count, from, to, *face_up),
            StmtKind::Turn { cards, face_up } => self.turn_over(cards, *face_up),
            StmtKind::Shuffle(zone) => {
                let zone = self.hold(zone, Lifetime::Frame);
                let zone = self.out.reg(&zone);
                self.shuffle(zone);
            }
            StmtKind::Show { cards, to } => self.only_from(Version::Glimpsed, &[cards, to], |this| {
                let (shown, to) = (this.value(cards), this.value_reg(to));
                let shown = this.out.slot(&shown, cards.ty);
                this.out.note(Note::Taking { cards: shown, how: this.scope.how_taken(cards) });
                this.out.note(Note::Show { cards: shown, to });
            }),
            StmtKind::Reveal { cards, matching } => self.only_from(Version::Glimpsed, &[cards, matching], |this| {
                let (cards, matching) = (this.value_reg(cards), this.value_reg(matching));
                this.out.note(Note::Reveal { cards, matching });
            }),
            StmtKind::Hint { cards, matching, to } => {
                self.only_from(Version::Glimpsed, &[cards, matching, to], |this| {
                    let [cards, matching, to] = [cards, matching, to].map(|formula| this.value_reg(formula));
                    this.out.note(Note::Hint { cards, matching, to });
                })
            }
            StmtKind::Ask(ask) => self.ask(ask),
            StmtKind::Choose(choose) => self.choose(choose),
            StmtKind::Run(effect, values) => self.run(*effect, values),
            StmtKind::Resume(effect, card) => self.resume(*effect, card),
            StmtKind::Declined(effect, cards) => self.only_from(Version::Traced, &[cards], |this| {
                let (cards, target) = (this.value_reg(cards), this.out.label());
                this.out.emit(Op::IfEmpty { set: cards, when: true, target, width: this.layout.widths.cards });
                this.out.note(Note::Declined { effect: *effect, cards: Some(cards) });
                this.out.place(target);
            }),
            StmtKind::Fail(fault) => self.out.emit(Op::Fail { fault: *fault }),
            StmtKind::Remember => self.out.emit(Op::Remember),
            StmtKind::Announce(event, values) => {
                let lifetime = self.lifetime_for(&Trigger::Event(*event));
                let values: Vec<Operand> = values.iter().map(|value| self.hold(value, lifetime)).collect();
                self.raise_event(*event, &values);
            }
            StmtKind::End { winners, ending, is_loss } => {
                let winners = self.value_reg(winners);
                self.out.emit(Op::Finish { winners, ending: *ending as u32, is_loss: *is_loss });
            }
            StmtKind::TakeTurn => self.for_player(&Operand::Reg(built_in(NEXT_PLAYER)), &mut |this, player| {
                this.call(RoutineKey::Turn(player), &[]);
            }),
            StmtKind::Say { texts, values, to } => {
                let values: Vec<Expr> = values.iter().map(or_nothing).collect();
                self.only_from(Version::Glimpsed, &values.iter().chain(to).collect::<Vec<_>>(), |this| {
                    let to = to.as_ref().map(|to| this.value_reg(to));
                    let slot = |value: &Expr| Slot { reg: this.value_reg(value), ty: value.ty };
                    let values = values.iter().map(slot).collect();
                    this.out.note(Note::Say { texts: texts.as_slice().into(), values, to });
                });
            }
        }
    }

    /// Lowers something that earlier versions of the code do not need. If it could fail, they keep it, to fail in the same way.
    pub fn only_from(&mut self, version: Version, formulas: &[&Expr], lower: impl FnOnce(&mut Self)) {
        let start = self.out.position();
        lower(self);
        self.out.cse.forget();
        if formulas.iter().all(|formula| !formula.fallible && is_harmless(formula)) {
            self.out.confine(start, version..=Version::Observed);
        }
    }

    fn in_loop(&mut self, body: &Block, lower: impl FnOnce(&mut Self, Label)) {
        let done = self.out.label();
        let outer = self.exits.on_stop.replace(done);
        self.in_secret_loop(body, |this| lower(this, done));
        self.exits.on_stop = outer;
        self.out.place(done);
    }

    /// Lowers `body` once for each player that `player` could be, so that it knows which.
    pub fn for_player(&mut self, player: &Operand, body: &mut dyn FnMut(&mut Self, PlayerId)) {
        let value = match player {
            Operand::Const(player) => return body(self, player.id()),
            Operand::Reg(reg) => *reg,
        };
        let count = self.layout.players;
        let (first, done) = (self.out.label_row(count), self.out.label());
        self.out.emit(Op::Switch { value, first, count: count as u16 });
        for player in self.model.world.players.keys() {
            self.out.place(first + player.index());
            self.briefly(|this| body(this, player));
            self.out.jump(done);
        }
        self.out.place(done);
    }

    fn assign(&mut self, variable: VariableId, index: Option<&Expr>, value: &Expr) {
        let (base, ty) = (self.layout.variables[variable], value.ty);
        let index = index.map_or(Operand::Const(0.into()), |index| self.value(index));
        // The index may be this very variable's word, which the note still needs afterwards.
        let index = match index {
            Operand::Reg(from) if from.index() < self.routines.all[0].frame.start => {
                self.out.produce(Type::NUMBER, |to| Op::Copy { to, from })
            }
            other => other,
        };
        match index {
            Operand::Const(ref index) => self.value_into(self.out.entry(base, index, self.layout.words(ty)), value),
            Operand::Reg(index) => {
                let from = self.value_reg(value);
                self.out.emit(if ty.is_set() {
                    Op::StoreSet { base, index, from, width: self.width(ty) }
                } else {
                    Op::Store { base, index, from }
                });
            }
        }
        if variable.index() >= BUILT_IN_VARIABLES && self.model.world.variables[variable].role != Role::Internal {
            let index = self.out.reg(&index);
            self.out.note(Note::Assigned { variable, index });
        }
    }
}

/// A `say` tells of a missing value rather than fail on it.
fn or_nothing(value: &Expr) -> Expr {
    let nothing = if value.ty.is_set() { Value::EMPTY } else { Value::NONE };
    if value.fallible { value.clone().otherwise(Expr::constant(nothing, value.ty, value.span)) } else { value.clone() }
}
