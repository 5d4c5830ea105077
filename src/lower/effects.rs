//! Lowers events, the effects that wait on them, and the timings that run those.

use super::op::{Label, Op, Reg};
use super::program::{Note, Rule, Slot};
use super::routines::RoutineKey;
use super::{Lifetime, Lowerer, Operand};
use crate::model::rules::{Effect, Trigger, any_statement, mentions};
use crate::model::{Block, Expr, Fold, Local, Node, StmtKind, Type, Value};

/// How each effect waits for its phase.
#[derive(Default)]
pub struct Waiting {
    /// For each effect, the values that its body uses.
    pub captures: Vec<Vec<Local>>,
    queues: Vec<Queue>,
    /// For each timing, the set of phases that have effects waiting.
    due: Vec<Reg>,
    /// For each timing, how many of its actions are under way, in a game where they can nest.
    pub depths: Vec<Option<Reg>>,
    pub timings_need_me: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Queue {
    /// It does not wait.
    Immediate,
    /// It has no values and is alone in its phase, so the phase being due says it all.
    Implied,
    Flag(Reg),
    /// It merges and has one cell for a value: the set of cells.
    Cells(Reg),
    Records(u16),
}

impl<'a> Lowerer<'a> {
    pub fn plan_waiting(&mut self) {
        let model = self.model;
        let uses_me = |effect: &Effect| effect.condition.mentions(effect.me) || mentions(&effect.body, effect.me);
        // An effect that raises events passes its `me` on to their effects.
        let events_need_me =
            model.effects.iter().any(|effect| matches!(effect.trigger, Trigger::Event(_)) && uses_me(effect));
        for effect in &model.effects {
            let named = effect.parameters.iter().copied();
            let needs_me = mentions(&effect.body, effect.me) || (events_need_me && self.raises_events(&effect.body));
            let captures: Vec<Local> =
                named.filter(|&local| mentions(&effect.body, local)).chain(needs_me.then_some(effect.me)).collect();
            self.waiting.timings_need_me |= effect.trigger == Trigger::Always && (needs_me || uses_me(effect));
            let queue = self.queue_for(effect, &captures);
            self.waiting.queues.push(queue);
            self.waiting.captures.push(captures);
        }
        let mut replies =
            model.actions.iter().map(|action| &action.body).chain(model.effects.iter().map(|effect| &effect.body));
        let can_nest =
            replies.any(|body| any_statement(body, &mut |statement| matches!(statement.kind, StmtKind::Ask(_))));
        for _ in &model.timings {
            let (due, depth) = (
                self.register(Type::CELLS, Lifetime::Frame),
                can_nest.then(|| self.register(Type::NUMBER, Lifetime::Frame)),
            );
            self.waiting.due.push(due);
            self.waiting.depths.push(depth);
        }
    }

    fn queue_for(&mut self, effect: &Effect, captures: &[Local]) -> Queue {
        let merges = effect.once || effect.trigger == Trigger::Always;
        let is_alone = self.model.effects.iter().filter(|other| other.phase == effect.phase).count() == 1;
        match captures {
            _ if effect.phase.is_none() => Queue::Immediate,
            [] if merges && is_alone => Queue::Implied,
            [] if merges => Queue::Flag(self.register(Type::TRUTH, Lifetime::Frame)),
            [only] if merges && self.type_of(*only) == Type::CELL => {
                Queue::Cells(self.register(Type::CELLS, Lifetime::Frame))
            }
            _ => {
                let start = self.layout.size;
                captures.iter().for_each(|&local| _ = self.register(self.type_of(local), Lifetime::Frame));
                Queue::Records(self.record_of(start..self.layout.size))
            }
        }
    }

    /// How long an event's values must last: past a pause, if an effect runs on the spot.
    pub fn lifetime_for(&self, trigger: &Trigger) -> Lifetime {
        let is_immediate = self.model.effects.iter().any(|effect| effect.trigger == *trigger && effect.phase.is_none());
        if is_immediate { Lifetime::Frame } else { Lifetime::Temporary }
    }

    /// Raises the first event. The others are further names for it.
    pub fn raise_events(&mut self, events: &[usize], values: &[Operand]) {
        let slots =
            values.iter().zip(&self.model.events[events[0]].values).map(|(value, &ty)| self.slot(value, ty)).collect();
        self.note(Note::Event { event: events[0], values: slots });
        self.raise(&|trigger| matches!(trigger, Trigger::Event(event) if events.contains(event)), values);
    }

    /// Every condition is tested, and every value fixed, before any effect runs.
    pub fn raise(&mut self, listens: &dyn Fn(&Trigger) -> bool, values: &[Operand]) {
        let effects = &self.model.effects;
        let site = self.site.clone();
        let mut immediate = Vec::new();
        for index in (0..effects.len()).filter(|&index| listens(&effects[index].trigger)) {
            let fires =
                (self.waiting.queues[index] == Queue::Immediate).then(|| self.register(Type::TRUTH, Lifetime::Frame));
            fires.into_iter().for_each(|flag| self.copy(flag, &Operand::Const(false.into()), Type::TRUTH));
            self.if_triggered(index, values, |lowerer, captured| match fires {
                Some(flag) => {
                    lowerer.copy(flag, &Operand::Const(true.into()), Type::TRUTH);
                    immediate.push((index, flag, captured));
                }
                None => lowerer.enqueue(index, &captured),
            });
        }
        for (index, flag, captured) in immediate {
            let (skip, no) = (self.label(), self.constant(false));
            (self.site.rule, self.site.span) = (Rule::Effect(index), effects[index].span);
            self.emit(Op::IfEqual { a: flag, b: no, when: true, target: skip });
            self.call(RoutineKey::Effect(index), &captured);
            self.place(skip);
        }
        self.site = site;
    }

    fn if_triggered(&mut self, index: usize, values: &[Operand], then: impl FnOnce(&mut Self, Vec<Operand>)) {
        let (effect, skip) = (&self.model.effects[index], self.label());
        (self.site.rule, self.site.span) = (Rule::Effect(index), effect.span);
        // The effect may be raising its own event, so its names may be in use.
        let names: Vec<Local> = effect.parameters.iter().copied().chain([effect.me]).collect();
        let outer: Vec<Option<Operand>> = names.iter().map(|local| self.bindings[local.0].take()).collect();
        effect.parameters.iter().zip(values).for_each(|(local, value)| self.bindings[local.0] = Some(value.clone()));
        self.bindings[effect.me.0] = Some(self.me.clone());
        self.briefly(|lowerer| {
            lowerer.branch(&effect.condition, false, skip);
            let captured =
                lowerer.waiting.captures[index].iter().filter_map(|local| lowerer.bindings[local.0].clone()).collect();
            then(lowerer, captured);
        });
        names.iter().zip(outer).for_each(|(local, value)| self.bindings[local.0] = value);
        self.place(skip);
    }

    fn captured_slots(&mut self, effect: usize, captured: &[Operand]) -> Vec<Slot> {
        let locals = self.waiting.captures[effect].clone();
        locals.iter().zip(captured).map(|(&local, value)| self.slot(value, self.type_of(local))).collect()
    }

    fn enqueue(&mut self, effect: usize, captured: &[Operand]) {
        let values = self.captured_slots(effect, captured);
        match self.waiting.queues[effect] {
            Queue::Immediate | Queue::Implied => {}
            Queue::Flag(flag) => self.copy(flag, &Operand::Const(true.into()), Type::TRUTH),
            Queue::Cells(set) => self.emit(Op::Insert { set, member: values[0].reg }),
            Queue::Records(record) => {
                let from = self.next_temporary as Reg;
                for slot in &values {
                    let to = self.temporary(slot.ty);
                    self.copy(to, &Operand::Reg(slot.reg), slot.ty);
                }
                self.emit(Op::Push { record, from, once: self.model.effects[effect].once });
            }
        }
        self.note(Note::Waits { effect, values });
        if !self.always_comes_last(effect) {
            self.make_due(effect);
        }
    }

    /// Whether the effect runs exactly once in its timing, after all else, so that nothing need mark it as due.
    fn always_comes_last(&self, index: usize) -> bool {
        let (effect, phases) = (&self.model.effects[index], &self.model.phases);
        let is_last = |phase: usize| phases[phase + 1..].iter().all(|later| later.timing != phases[phase].timing);
        self.passes.straighten
            && effect.trigger == Trigger::Always
            && self.waiting.queues[index] == Queue::Implied
            && matches!(&effect.condition.node, Node::Const(value) if value.is_true())
            && effect.phase.is_some_and(is_last)
            && !self.can_trigger(&effect.body)
    }

    fn make_due(&mut self, effect: usize) {
        if let Some(phase) = self.model.effects[effect].phase {
            let (set, member) = (self.waiting.due[self.model.phases[phase].timing], self.constant(phase));
            self.emit(Op::Insert { set, member });
        }
    }

    /// Lowers `for cell in cells: announce event(cell)` on whole sets, where every listener keeps a set.
    pub fn announce_all(&mut self, local: Local, cells: &Expr, body: &Block) -> bool {
        let [crate::model::Stmt { kind: StmtKind::Announce(event, values), .. }] = &body[..] else { return false };
        let effects = &self.model.effects;
        let listeners: Vec<usize> =
            (0..effects.len()).filter(|&index| effects[index].trigger == Trigger::Event(*event)).collect();
        let keeps_set = |&index: &usize| {
            let effect = &effects[index];
            matches!(self.waiting.queues[index], Queue::Cells(_)) && super::masks::is_harmless(&effect.condition)
        };
        if !self.passes.batch
            || cells.ty != Type::CELLS
            || !matches!(&values[..], [only] if only.is_local(local))
            || !listeners.iter().all(keeps_set)
        {
            return false;
        }
        let set = self.value(cells);
        self.with(local, Some(set), |lowerer| {
            let cells = Expr::new(Node::Local(local), Type::CELLS, cells.span);
            // A watcher hears of each cell. That makes the same effects wait, so the sets below add nothing.
            lowerer.for_watcher(&[], |lowerer| {
                lowerer.each(&cells, Lifetime::Temporary, &mut |lowerer, cell| lowerer.raise_events(&[*event], &[cell]))
            });
            listeners.iter().for_each(|&index| lowerer.enqueue_all(index, &cells));
        });
        true
    }

    fn enqueue_all(&mut self, index: usize, cells: &Expr) {
        let (effect, Queue::Cells(set)) = (&self.model.effects[index], self.waiting.queues[index]) else { return };
        let hit = Expr::each(
            Fold::Filter,
            effect.parameters[0],
            cells.clone(),
            effect.condition.clone(),
            Type::CELLS,
            cells.span,
        );
        let cells = self.with(effect.me, Some(self.me.clone()), |lowerer| lowerer.value_reg(&hit));
        if let Some(phase) = effect.phase {
            self.emit(Op::Await {
                queue: set,
                cells,
                due: self.waiting.due[self.model.phases[phase].timing],
                phase: phase as u8,
            });
        }
    }

    pub fn effect_body(&mut self, index: usize, captured: &[Operand]) {
        let effect = &self.model.effects[index];
        (self.site.rule, self.site.span) = (Rule::Effect(index), effect.span);
        self.bindings[effect.me.0] = None;
        self.waiting.captures[index]
            .iter()
            .zip(captured)
            .for_each(|(local, value)| self.bindings[local.0] = Some(value.clone()));
        self.me = self.bindings[effect.me.0].clone().unwrap_or(Operand::Const(Value::NONE));
        let values = self.captured_slots(index, captured);
        if self.can_trigger(&effect.body) {
            self.emit(Op::Spend);
        }
        self.note(Note::Effect { effect: index, values });
        self.block(&effect.body);
        self.note(Note::EffectDone);
    }

    /// After each phase, the earliest phase with waiting effects runs.
    pub fn timing(&mut self, timing: usize, me: Option<&Operand>) {
        let model = self.model;
        let in_timing = |phase: usize| model.phases[phase].timing == timing;
        self.me = me.cloned().unwrap_or(Operand::Const(Value::NONE));
        for (index, effect) in model.effects.iter().enumerate() {
            if effect.trigger == Trigger::Always && effect.phase.is_some_and(in_timing) {
                self.if_triggered(index, &[], |lowerer, captured| lowerer.enqueue(index, &captured));
            }
        }
        let (next, done, first) = (self.here(), self.label(), self.label_row(model.phases.len()));
        self.emit(Op::SwitchNext { set: self.waiting.due[timing], first, count: model.phases.len() as u16 });
        self.jump(done);
        let closing = (0..model.effects.len())
            .filter(|&index| self.always_comes_last(index))
            .find_map(|index| model.effects[index].phase.filter(|&phase| in_timing(phase)));
        for phase in 0..model.phases.len() {
            self.place(first + phase as Label);
            if in_timing(phase) && Some(phase) != closing {
                self.phase(phase);
            }
            self.jump(next);
        }
        self.place(done);
        closing.into_iter().for_each(|phase| self.phase(phase));
    }

    /// Runs what was waiting when the phase began. What it makes wait is for the next round.
    fn phase(&mut self, phase: usize) {
        (self.site.rule, self.site.span) =
            (Rule::Timing(self.model.phases[phase].timing), self.model.phases[phase].span);
        let effects = (0..self.model.effects.len()).filter(|&index| self.model.effects[index].phase == Some(phase));
        let batches: Vec<(usize, Reg)> =
            effects.collect::<Vec<_>>().into_iter().map(|index| (index, self.take_batch(index))).collect();
        self.note(Note::Phase(phase));
        for (index, batch) in batches {
            let (done, zero, one) = (self.label(), self.constant(0), self.constant(1));
            let types: Vec<Type> = self.waiting.captures[index].iter().map(|&local| self.type_of(local)).collect();
            let to = self.layout.size as Reg;
            let captured: Vec<Operand> =
                types.into_iter().map(|ty| Operand::Reg(self.register(ty, Lifetime::Frame))).collect();
            match self.waiting.queues[index] {
                Queue::Immediate | Queue::Implied => self.effect_body(index, &captured),
                Queue::Flag(_) => {
                    self.emit(Op::IfEqual { a: batch, b: zero, when: true, target: done });
                    self.effect_body(index, &captured);
                }
                Queue::Cells(_) => {
                    self.emit(Op::First { to, rest: batch, set: batch, target: done });
                    let target = self.here();
                    self.effect_body(index, &captured);
                    self.emit(Op::Next { to, rest: batch, target });
                }
                Queue::Records(record) => {
                    let again = self.here();
                    self.emit(Op::IfEqual { a: batch, b: zero, when: true, target: done });
                    self.emit(Op::Arithmetic { prim: crate::model::Prim::Subtract, to: batch, a: batch, b: one });
                    self.emit(Op::Take { record, to, oldest: true });
                    self.effect_body(index, &captured);
                    self.jump(again);
                }
            }
            self.place(done);
        }
    }

    fn take_batch(&mut self, effect: usize) -> Reg {
        let (queue, ty, empty) = match self.waiting.queues[effect] {
            Queue::Immediate | Queue::Implied => return 0,
            Queue::Flag(flag) => (flag, Type::TRUTH, false.into()),
            Queue::Cells(set) => (set, Type::CELLS, Value::EMPTY),
            Queue::Records(record) => {
                let to = self.register(Type::NUMBER, Lifetime::Frame);
                self.emit(Op::CountRecords { to, record });
                return to;
            }
        };
        let batch = self.register(ty, Lifetime::Frame);
        self.copy(batch, &Operand::Reg(queue), ty);
        self.copy(queue, &Operand::Const(empty), ty);
        batch
    }
}
