//! How effects wait for their phases, each in the cheapest queue that will hold it.

use super::dispatch::{FEWEST, Flags};
use crate::bytecode::Passes;
use crate::bytecode::address::Reg;
use crate::bytecode::op::Op;
use crate::bytecode::program::{Note, Slot};
use crate::lower::analysis::{asks, can_trigger, raises_events};
use crate::lower::emit::{Emitter, Lifetime};
use crate::lower::scope::Operand;
use crate::model::Kind;
use crate::model::rules::{Effect, EffectKind, Trigger, mentions};
use crate::model::{Local, Model, Node, Type, Value};

pub struct EffectQueues<'a> {
    model: &'a Model,
    /// For each effect, the values that its body uses.
    pub captures: Vec<Vec<Local>>,
    pub queues: Vec<Queue>,
    /// For each effect, whether it runs just once in its timing, after all else, so that nothing need mark it as due.
    pub comes_last: Vec<bool>,
    /// For each timing, the set of phases that have effects waiting.
    pub due: Vec<Reg>,
    /// For each timing, how many of its actions are under way, in a game where they can nest.
    pub depths: Vec<Option<Reg>>,
    /// For each phase, the effects that it runs, and if those are many, which of them wait.
    pub by_phase: Vec<(Vec<usize>, Option<Flags>)>,
    pub timings_need_me: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Queue {
    /// It does not wait.
    Immediate,
    /// It has no values and is alone in its phase, so the phase being due says it all.
    Implied,
    Flag(Reg),
    /// It merges and has one cell for a value: the set of cells.
    Cells(Reg),
    Records(u16),
}

impl<'a> EffectQueues<'a> {
    pub fn plan(model: &'a Model, passes: Passes, out: &mut Emitter) -> Self {
        let (captures, queues, comes_last, due, depths, by_phase) = Default::default();
        let mut plan = Self { model, captures, queues, comes_last, due, depths, by_phase, timings_need_me: false };
        let uses_me = |effect: &Effect| effect.condition.mentions(effect.me) || mentions(&effect.body, effect.me);
        // An effect that raises events passes its `me` on to their effects.
        let events_need_me =
            model.effects.iter().any(|effect| matches!(effect.trigger, Trigger::Event(_)) && uses_me(effect));
        for effect in &model.effects {
            let named = effect.parameters.iter().copied();
            let needs_me = mentions(&effect.body, effect.me) || (events_need_me && raises_events(model, &effect.body));
            let is_its_card = |local: Local| effect.is_of_a_card() && local == effect.parameters[0];
            let is_used = |&local: &Local| is_its_card(local) || mentions(&effect.body, local);
            let captures: Vec<Local> = named.filter(is_used).chain(needs_me.then_some(effect.me)).collect();
            plan.timings_need_me |= effect.trigger == Trigger::Always && (needs_me || uses_me(effect));
            let queue = plan.queue_for(out, effect, &captures);
            plan.comes_last.push(passes.straighten && queue == Queue::Implied && always_comes_last(model, effect));
            plan.queues.push(queue);
            plan.captures.push(captures);
        }
        for phase in 0..model.phases.len() {
            let is_due =
                |&index: &usize| model.effects[index].phase == Some(phase) && !model.effects[index].is_of_a_card();
            let effects: Vec<usize> = (0..model.effects.len()).filter(is_due).collect();
            let flags =
                (passes.dispatch && effects.len() >= FEWEST).then(|| Flags::new(effects.len(), |ty| out.lasting(ty)));
            plan.by_phase.push((effects, flags));
        }
        let can_nest = model.actions.iter().any(|action| asks(&action.body))
            || model.effects.iter().any(|effect| asks(&effect.body));
        for _ in &model.timings {
            plan.due.push(out.lasting(Type::Set(Kind::Number)));
            plan.depths.push(can_nest.then(|| out.lasting(Type::NUMBER)));
        }
        plan
    }

    fn queue_for(&self, out: &mut Emitter, effect: &Effect, captures: &[Local]) -> Queue {
        let merges = effect.once || effect.trigger == Trigger::Always;
        let is_alone = self.model.effects.iter().filter(|other| other.phase == effect.phase).count() == 1;
        match captures {
            _ if effect.phase.is_none() => Queue::Immediate,
            [] if merges && is_alone => Queue::Implied,
            [] if merges => Queue::Flag(out.lasting(Type::TRUTH)),
            [only] if merges && self.model.type_of(*only) == Type::CELL => Queue::Cells(out.lasting(Type::CELLS)),
            _ => {
                let start = out.frames.size;
                out.frame_slots(captures.iter().map(|&local| self.model.type_of(local)).collect());
                Queue::Records(out.record_of(start..out.frames.size))
            }
        }
    }

    /// The types of the effect's captures.
    pub fn types(&self, effect: usize) -> Vec<Type> {
        self.captures[effect].iter().map(|&local| self.model.type_of(local)).collect()
    }

    pub fn captured_slots(&self, out: &mut Emitter, effect: usize, captured: &[Operand]) -> Vec<Slot> {
        self.types(effect).into_iter().zip(captured).map(|(ty, value)| out.slot(value, ty)).collect()
    }

    pub fn enqueue(&self, out: &mut Emitter, effect: usize, captured: &[Operand]) {
        let values = self.captured_slots(out, effect, captured);
        match self.queues[effect] {
            Queue::Immediate | Queue::Implied => {}
            Queue::Flag(flag) => out.set(flag, true, Type::TRUTH),
            Queue::Cells(set) => out.emit(Op::Insert { set, member: values[0].reg, width: out.widths.cells }),
            Queue::Records(record) => {
                let from = out.address(out.frames.next_temporary);
                for slot in &values {
                    let to = out.temporary(slot.ty);
                    out.copy(to, &Operand::Reg(slot.reg), slot.ty);
                }
                out.emit(Op::Push { record, from, once: self.model.effects[effect].once });
            }
        }
        if self.model.effects[effect].kind != EffectKind::Internal {
            out.note(Note::Waits { effect, values });
        }
        if let Some(phase) = self.model.effects[effect].phase.filter(|_| !self.comes_last[effect]) {
            if let (effects, Some(flags)) = &self.by_phase[phase]
                && let Ok(number) = effects.binary_search(&effect)
            {
                flags.raise(out, number);
            }
            let member = out.constant(phase);
            out.emit(Op::Insert { set: self.due[self.model.phases[phase].timing], member, width: 1 });
        }
    }

    /// Empties the queue, and gives the register that has what was in it: a flag, a set or a count.
    pub fn take_batch(&self, out: &mut Emitter, effect: usize) -> Reg {
        let (queue, ty, empty) = match self.queues[effect] {
            Queue::Immediate | Queue::Implied => return Reg::default(),
            Queue::Flag(flag) => (flag, Type::TRUTH, false.into()),
            Queue::Cells(set) => (set, Type::CELLS, Value::EMPTY),
            Queue::Records(record) => {
                let to = out.register(Type::NUMBER, Lifetime::Frame);
                out.emit(Op::CountRecords { to, record });
                return to;
            }
        };
        let batch = out.register(ty, Lifetime::Frame);
        out.copy(batch, &Operand::Reg(queue), ty);
        out.set(queue, empty, ty);
        batch
    }
}

fn always_comes_last(model: &Model, effect: &Effect) -> bool {
    let phases = &model.phases;
    let is_last = |phase: usize| phases[phase + 1..].iter().all(|later| later.timing != phases[phase].timing);
    effect.trigger == Trigger::Always
        && matches!(&effect.condition.node, Node::Const(value) if value.is_true())
        && effect.phase.is_some_and(is_last)
        && !can_trigger(model, &effect.body)
}
