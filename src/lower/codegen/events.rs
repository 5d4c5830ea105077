//! Lowers the raising of events: which effects hear one, and whether they run on the spot or wait.

use super::Codegen;
use super::dispatch::Flags;
use super::waiting::Queue;
use crate::bytecode::assembly::Version;
use crate::bytecode::op::Op;
use crate::bytecode::program::{Note, Rule, Site};
use crate::lower::analysis::is_harmless;
use crate::lower::emit::Happening;
use crate::lower::emit::{Lifetime, RoutineKey};
use crate::lower::scope::Operand;
use crate::model::rules::EXPOSED;
use crate::model::rules::Trigger;
use crate::model::{Block, Expr, Fold, Local, Node, Stmt, StmtKind, Type};

/// With more listeners than this, one routine raises a happening for all the places that do.
const MOST_WRITTEN_OUT: usize = 16;

/// An effect whose condition holds.
pub struct Triggered {
    pub index: usize,
    /// The values that its body uses.
    pub captured: Vec<Operand>,
    /// Whether no other's can then hold.
    is_alone: bool,
}

impl Codegen<'_> {
    /// How long an event's values must last: past a pause, if an effect runs on the spot.
    pub fn lifetime_for(&self, trigger: &Trigger) -> Lifetime {
        let is_immediate = self.model.effects.iter().any(|effect| effect.trigger == *trigger && effect.phase.is_none());
        if is_immediate { Lifetime::Frame } else { Lifetime::Temporary }
    }

    pub fn raise_event(&mut self, event: usize, values: &[Operand]) {
        let types = &self.model.events[event].values;
        let slots = values.iter().zip(types).map(|(value, &ty)| self.out.slot(value, ty)).collect();
        self.out.note(Note::Event { event, values: slots });
        self.raise(Happening::Event(event), values);
    }

    /// The effects that hear it.
    pub fn listeners(&self, happening: Happening) -> Vec<usize> {
        let hears = |trigger: &Trigger| match (happening, trigger) {
            // A card that is placed or turned up is exposed too.
            (Happening::Event(event), &Trigger::Event(heard)) => {
                heard == event || (heard == EXPOSED && event < EXPOSED)
            }
            (Happening::Before(action), Trigger::Before(actions))
            | (Happening::After(action), Trigger::After(actions)) => actions.contains(&action),
            _ => false,
        };
        (0..self.model.effects.len()).filter(|&index| hears(&self.model.effects[index].trigger)).collect()
    }

    pub fn raise(&mut self, happening: Happening, values: &[Operand]) {
        match self.listeners(happening) {
            listeners if listeners.len() <= MOST_WRITTEN_OUT => self.set_off(&listeners, values),
            _ => self.call(RoutineKey::Raise(happening), &[values, std::slice::from_ref(&self.scope.me)].concat()),
        }
    }

    pub fn raise_shared(&mut self, happening: Happening, parameters: &[Operand]) {
        let [values @ .., me] = parameters else { unreachable!("the last parameter is whoever is acting") };
        self.scope.me = me.clone();
        self.set_off(&self.listeners(happening), values);
    }

    /// Every condition is tested, and every value fixed, before any effect runs.
    fn set_off(&mut self, listeners: &[usize], values: &[Operand]) {
        let (effects, site) = (&self.model.effects, self.out.site.clone());
        let count = listeners.iter().filter(|&&index| self.waiting.queues[index] == Queue::Immediate).count();
        let (fires, mut immediate) = (Flags::new(count, |ty| self.out.register(ty, Lifetime::Frame)), Vec::new());
        fires.clear(&mut self.out);
        self.each_triggered(listeners, values, &mut |this, Triggered { index, captured, is_alone }| {
            if this.waiting.queues[index] != Queue::Immediate {
                return this.waiting.enqueue(&mut this.out, index, &captured);
            }
            let target = this.out.label();
            is_alone.then(|| this.out.emit_in(Op::Jump { target }, Version::PLAIN));
            fires.raise(&mut this.out, immediate.len());
            immediate.push((index, captured, target));
        });
        self.each_flagged(&fires, &mut |this, number| {
            let (index, captured, shortcut) = &immediate[number];
            this.out.place(*shortcut);
            this.out.site = Site { rule: Rule::Effect(*index), span: effects[*index].span };
            this.call(RoutineKey::Effect(*index), captured);
        });
        self.out.site = site;
    }

    /// Lowers `then` for each of the effects whose condition holds.
    pub fn each_triggered(
        &mut self,
        listeners: &[usize],
        values: &[Operand],
        then: &mut dyn FnMut(&mut Self, Triggered),
    ) {
        let effects = &self.model.effects;
        let considered = if self.may_dispatch(listeners.len()) { listeners } else { &[] };
        let guard =
            |&index: &usize| self.hearing(index, values, |this| this.guards().of_condition(&effects[index].condition));
        let guards: Vec<_> = considered.iter().map(guard).collect();
        self.briefly(|this| {
            let subjects = this.subjects(&guards, |this, item, subject| {
                this.hearing(listeners[item], values, |this| this.value_reg(subject))
            });
            let is_alone = listeners.len() == 1
                || matches!(&subjects[..], [only] if only.exclusive_run() == Some(0..listeners.len()));
            this.dispatch(listeners.len(), &subjects, Lifetime::Temporary, &mut |this, item| {
                let index = listeners[item];
                this.if_triggered(index, values, |this, captured| then(this, Triggered { index, captured, is_alone }))
            });
        });
    }

    /// Lowers something with the effect's names standing for the event's values.
    fn hearing<T>(&mut self, index: usize, values: &[Operand], lower: impl FnOnce(&mut Self) -> T) -> T {
        let effect = &self.model.effects[index];
        // The effect may be raising its own event, so its names may be in use.
        let names: Vec<Local> = effect.parameters.iter().copied().chain([effect.me]).collect();
        let outer: Vec<Option<Operand>> = names.iter().map(|local| self.scope[*local].take()).collect();
        effect.parameters.iter().zip(values).for_each(|(local, value)| self.scope[*local] = Some(value.clone()));
        self.scope[effect.me] = Some(self.scope.me.clone());
        let result = lower(self);
        names.iter().zip(outer).for_each(|(local, value)| self.scope[*local] = value);
        result
    }

    fn if_triggered(&mut self, index: usize, values: &[Operand], then: impl FnOnce(&mut Self, Vec<Operand>)) {
        let (effect, skip, declined) = (&self.model.effects[index], self.out.label(), self.out.label());
        self.out.site = Site { rule: Rule::Effect(index), span: effect.span };
        self.hearing(index, values, |this| {
            this.note_trigger(effect);
            this.briefly(|this| {
                this.branch(&effect.condition, false, declined);
                let captured =
                    this.waiting.captures[index].iter().filter_map(|local| this.scope[*local].clone()).collect();
                then(this, captured);
            })
        });
        let start = self.out.position();
        self.out.jump(skip);
        self.out.place(declined);
        self.out.note(Note::Declined { effect: index, cards: None });
        self.out.confine(start, Version::Traced..=Version::Observed);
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
        let (effects, listeners) = (&self.model.effects, self.listeners(Happening::Event(*event)));
        let keeps_set = |&index: &usize| {
            let effect = &effects[index];
            let has_flag = effect.phase.is_some_and(|phase| self.waiting.by_phase[phase].1.is_some());
            matches!(self.waiting.queues[index], Queue::Cells(_)) && !has_flag && is_harmless(&effect.condition)
        };
        if !self.passes.batch
            || listeners.len() > MOST_WRITTEN_OUT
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
            this.only_from(Version::Traced, &[], |this| {
                this.each(&cells, Lifetime::Temporary, &mut |this, cell| this.raise_event(*event, &[cell]))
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
