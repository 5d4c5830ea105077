//! Lowers the running of effects: their bodies, and the phases of each timing.

use super::Codegen;
use super::dispatch::Item;
use super::waiting::Queue;
use crate::bytecode::address::Reg;
use crate::bytecode::op::Op;
use crate::bytecode::program::EFFECT_COUNTERS;
use crate::bytecode::program::{Note, Rule, Site};
use crate::lower::analysis::{can_trigger, raises_events};
use crate::lower::scope::Operand;
use crate::model::rules::{Effect, EffectKind, Trigger};
use crate::model::{Prim, Value};

impl<'a> Codegen<'a> {
    pub fn effect_body(&mut self, index: usize, captured: &[Operand]) {
        let effect = &self.model.effects[index];
        self.out.site = Site { rule: Rule::Effect(index), span: effect.span };
        self.scope[effect.me] = None;
        self.waiting.captures[index]
            .iter()
            .zip(captured)
            .for_each(|(local, value)| self.scope[*local] = Some(value.clone()));
        self.scope.me = self.scope[effect.me].clone().unwrap_or(Operand::Const(Value::NONE));
        effect.parameters.iter().for_each(|&local| _ = self.note_keeps(local, &effect.body));
        let values = self.waiting.captured_slots(&mut self.out, index, captured);
        if effect.kind == EffectKind::Internal {
            return self.block(&effect.body);
        }
        if effect.is_of_a_card() && raises_events(self.model, &effect.body) {
            self.out.emit(Op::Fire { card: values[0].reg });
        }
        if can_trigger(self.model, &effect.body) {
            self.out.emit(Op::Spend);
        }
        let zero = self.out.constant(0);
        self.out.tally(EFFECT_COUNTERS + index, zero);
        self.out.note(Note::Effect { effect: index, values });
        self.block(&effect.body);
        self.out.note(Note::EffectDone);
    }

    /// After each phase, the earliest phase with waiting effects runs.
    pub fn timing(&mut self, timing: usize, me: Option<&Operand>) {
        let model = self.model;
        let in_timing = |phase: usize| model.phases[phase].timing == timing;
        self.scope.me = me.cloned().unwrap_or(Operand::Const(Value::NONE));
        let is_always = |effect: &Effect| effect.trigger == Trigger::Always && effect.phase.is_some_and(in_timing);
        let listeners: Vec<usize> =
            (0..model.effects.len()).filter(|&index| is_always(&model.effects[index])).collect();
        self.each_triggered(&listeners, &[], &mut |this, effect| {
            this.waiting.enqueue(&mut this.out, effect.index, &effect.captured)
        });
        let (next, done, first) = (self.out.here(), self.out.label(), self.out.label_row(model.phases.len()));
        self.out.emit(Op::SwitchNext {
            set: self.waiting.due[timing],
            first,
            count: model.phases.len() as u16,
            width: 1,
        });
        self.out.jump(done);
        let closing = (0..model.effects.len())
            .filter(|&index| self.waiting.comes_last[index])
            .find_map(|index| model.effects[index].phase.filter(|&phase| in_timing(phase)));
        for phase in 0..model.phases.len() {
            self.out.place(first + phase);
            if in_timing(phase) && Some(phase) != closing {
                self.phase(phase);
            }
            self.out.jump(next);
        }
        self.out.place(done);
        closing.into_iter().for_each(|phase| self.phase(phase));
    }

    /// Runs what was waiting when the phase began. What it makes wait is for the next round.
    fn phase(&mut self, phase: usize) {
        self.out.site =
            Site { rule: Rule::Timing(self.model.phases[phase].timing), span: self.model.phases[phase].span };
        let (effects, waiting) = self.waiting.by_phase[phase].clone();
        let flags = waiting.map(|waiting| {
            let copies = [(); 2].map(|()| waiting.copy(&mut self.out));
            waiting.clear(&mut self.out);
            copies
        });
        let each = |this: &mut Self, round: usize, item: Item<'_, 'a>| match &flags {
            Some(flags) => this.each_flagged(&flags[round], item),
            None => (0..effects.len()).for_each(|number| item(this, number)),
        };
        let mut batches = Vec::new();
        each(self, 0, &mut |this, number| batches.push(this.waiting.take_batch(&mut this.out, effects[number])));
        self.out.note(Note::Phase(phase));
        each(self, 1, &mut |this, number| this.run_batch(effects[number], batches[number]));
    }

    fn run_batch(&mut self, index: usize, batch: Reg) {
        let (done, zero, one) = (self.out.label(), self.out.constant(0), self.out.constant(1));
        let to = self.out.address(self.out.frames.size);
        let slots = self.out.frame_slots(self.waiting.types(index));
        let captured: Vec<Operand> = slots.iter().map(|slot| Operand::Reg(slot.reg)).collect();
        match self.waiting.queues[index] {
            Queue::Immediate | Queue::Implied => self.effect_body(index, &captured),
            Queue::Flag(_) => {
                self.out.emit(Op::IfEqual { a: batch, b: zero, when: true, target: done });
                self.effect_body(index, &captured);
            }
            Queue::Cells(_) => {
                self.out.emit(Op::First { to, rest: batch, set: batch, target: done, width: self.layout.widths.cells });
                let target = self.out.here();
                self.effect_body(index, &captured);
                self.out.emit(Op::Next { to, rest: batch, target, width: self.layout.widths.cells });
            }
            Queue::Records(record) => {
                let again = self.out.here();
                self.out.emit(Op::IfEqual { a: batch, b: zero, when: true, target: done });
                self.out.emit(Op::Arithmetic { prim: Prim::Subtract, to: batch, a: batch, b: one });
                self.out.emit(Op::Take { record, to, oldest: true });
                self.effect_body(index, &captured);
                self.out.jump(again);
            }
        }
        self.out.place(done);
    }
}
