//! Lowers the raising of events: which effects hear one, and whether they run on the spot or wait.

use super::Codegen;
use super::waiting::Queue;
use crate::bytecode::op::Op;
use crate::bytecode::program::{Note, Rule, Site};
use crate::lower::analysis::is_harmless;
use crate::lower::emit::{Lifetime, RoutineKey};
use crate::lower::scope::Operand;
use crate::model::rules::Trigger;
use crate::model::{Block, Expr, Fold, Local, Node, Stmt, StmtKind, Type};

impl Codegen<'_> {
    /// How long an event's values must last: past a pause, if an effect runs on the spot.
    pub fn lifetime_for(&self, trigger: &Trigger) -> Lifetime {
        let is_immediate = self.model.effects.iter().any(|effect| effect.trigger == *trigger && effect.phase.is_none());
        if is_immediate { Lifetime::Frame } else { Lifetime::Temporary }
    }

    /// Raises the first event. The others are further names for it.
    pub fn raise_events(&mut self, events: &[usize], values: &[Operand]) {
        let types = &self.model.events[events[0]].values;
        let slots = values.iter().zip(types).map(|(value, &ty)| self.out.slot(value, ty)).collect();
        self.out.note(Note::Event { event: events[0], values: slots });
        self.raise(&|trigger| matches!(trigger, Trigger::Event(event) if events.contains(event)), values);
    }

    /// Every condition is tested, and every value fixed, before any effect runs.
    pub fn raise(&mut self, listens: &dyn Fn(&Trigger) -> bool, values: &[Operand]) {
        let effects = &self.model.effects;
        let site = self.out.site.clone();
        let mut immediate = Vec::new();
        for index in (0..effects.len()).filter(|&index| listens(&effects[index].trigger)) {
            let fires = (self.waiting.queues[index] == Queue::Immediate)
                .then(|| self.out.register(Type::TRUTH, Lifetime::Frame));
            fires.into_iter().for_each(|flag| self.out.set(flag, false, Type::TRUTH));
            self.if_triggered(index, values, |this, captured| match fires {
                Some(flag) => {
                    this.out.set(flag, true, Type::TRUTH);
                    immediate.push((index, flag, captured));
                }
                None => this.waiting.enqueue(&mut this.out, index, &captured),
            });
        }
        for (index, flag, captured) in immediate {
            let (skip, no) = (self.out.label(), self.out.constant(false));
            self.out.site = Site { rule: Rule::Effect(index), span: effects[index].span };
            self.out.emit(Op::IfEqual { a: flag, b: no, when: true, target: skip });
            self.call(RoutineKey::Effect(index), &captured);
            self.out.place(skip);
        }
        self.out.site = site;
    }

    pub fn if_triggered(&mut self, index: usize, values: &[Operand], then: impl FnOnce(&mut Self, Vec<Operand>)) {
        let (effect, skip, declined) = (&self.model.effects[index], self.out.label(), self.out.label());
        self.out.site = Site { rule: Rule::Effect(index), span: effect.span };
        // The effect may be raising its own event, so its names may be in use.
        let names: Vec<Local> = effect.parameters.iter().copied().chain([effect.me]).collect();
        let outer: Vec<Option<Operand>> = names.iter().map(|local| self.scope[*local].take()).collect();
        effect.parameters.iter().zip(values).for_each(|(local, value)| self.scope[*local] = Some(value.clone()));
        self.scope[effect.me] = Some(self.scope.me.clone());
        self.note_trigger(effect);
        self.briefly(|this| {
            this.branch(&effect.condition, false, declined);
            let captured = this.waiting.captures[index].iter().filter_map(|local| this.scope[*local].clone()).collect();
            then(this, captured);
        });
        names.iter().zip(outer).for_each(|(local, value)| self.scope[*local] = value);
        let start = self.out.position();
        self.out.jump(skip);
        self.out.place(declined);
        self.out.note(Note::Declined { effect: index, cards: None });
        self.out.mark_traced_only(start);
        self.out.place(skip);
    }

    /// `values` are the effect's parameters, and then its `me`.
    pub fn run(&mut self, index: usize, values: &[Expr]) {
        let effect = &self.model.effects[index];
        let named = effect.parameters.iter().chain([&effect.me]).zip(values);
        let wanted: Vec<_> = named.filter(|(local, _)| self.waiting.captures[index].contains(local)).collect();
        let captured: Vec<Operand> = wanted.into_iter().map(|(_, value)| self.value(value)).collect();
        match effect.phase {
            Some(_) => self.waiting.enqueue(&mut self.out, index, &captured),
            None => self.call(RoutineKey::Effect(index), &captured),
        }
    }

    pub fn resume(&mut self, index: usize, card: &Expr) {
        let Queue::Records(record) = self.waiting.queues[index] else {
            unreachable!("a card's rule waits in a record")
        };
        let card = self.hold(card, Lifetime::Frame);
        let (card, to) = (self.out.reg(&card), self.out.address(self.out.frames.next_temporary));
        let types = self.waiting.types(index).into_iter();
        let captured: Vec<Operand> = types.map(|ty| Operand::Reg(self.out.temporary(ty))).collect();
        let (again, done) = (self.out.here(), self.out.label());
        self.out.emit(Op::TakeFor { record, to, card, target: done });
        self.call(RoutineKey::Effect(index), &captured);
        self.out.jump(again);
        self.out.place(done);
    }

    /// Lowers `for cell in cells: announce event(cell)` on whole sets, where every listener keeps a set.
    pub fn announce_all(&mut self, local: Local, cells: &Expr, body: &Block) -> bool {
        let [Stmt { kind: StmtKind::Announce(event, values), .. }] = &body[..] else { return false };
        let effects = &self.model.effects;
        let listeners: Vec<usize> =
            (0..effects.len()).filter(|&index| effects[index].trigger == Trigger::Event(*event)).collect();
        let keeps_set = |&index: &usize| {
            let effect = &effects[index];
            matches!(self.waiting.queues[index], Queue::Cells(_)) && is_harmless(&effect.condition)
        };
        if !self.passes.batch
            || cells.ty != Type::CELLS
            || !matches!(&values[..], [only] if only.is_local(local))
            || !listeners.iter().all(keeps_set)
        {
            return false;
        }
        let set = self.value(cells);
        self.with(local, Some(set), |this| {
            let cells = Expr::new(Node::Local(local), Type::CELLS, cells.span);
            // Traced code raises each cell's event. That makes the same effects wait, so the sets below add nothing.
            this.traced_only(&[], |this| {
                this.each(&cells, Lifetime::Temporary, &mut |this, cell| this.raise_events(&[*event], &[cell]))
            });
            listeners.iter().for_each(|&index| this.enqueue_all(index, &cells));
        });
        true
    }

    fn enqueue_all(&mut self, index: usize, cells: &Expr) {
        let (effect, Queue::Cells(set)) = (&self.model.effects[index], self.waiting.queues[index]) else { return };
        let (cell, condition) = (effect.parameters[0], effect.condition.clone());
        let hit = Expr::each(Fold::Filter, cell, cells.clone(), condition, Type::CELLS, cells.span);
        let cells = self.with(effect.me, Some(self.scope.me.clone()), |this| this.value_reg(&hit));
        if let Some(phase) = effect.phase {
            let due = self.waiting.due[self.model.phases[phase].timing];
            self.out.emit(Op::Await { queue: set, cells, due, phase: self.out.narrow(phase) });
        }
    }
}
