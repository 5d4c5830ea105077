//! Events, the effects that hear them, and the timings that those wait for.

use super::{Frame, Halt, Interpreter, Run};
use crate::limits;
use crate::model::rules::{Effect, Trigger, mentions};
use crate::model::{Local, Type, Value};

/// Effects inside one another. It is more than `docs/limits.md` promises, and fits the stack.
const MOST_NESTED: usize = 4_000;

/// An effect whose event has happened and whose condition held.
#[derive(Clone)]
pub struct Triggered {
    effect: usize,
    frame: Frame,
}

impl Interpreter<'_> {
    /// One event, which may go by several names.
    pub(super) fn announce(&mut self, names: &[usize], values: &[Value], me: &Value) -> Run {
        self.raise(&|trigger| matches!(trigger, Trigger::Event(event) if names.contains(event)), values, me)
    }

    pub(super) fn raise(&mut self, hears: &dyn Fn(&Trigger) -> bool, values: &[Value], me: &Value) -> Run {
        self.trigger(&|effect| hears(&effect.trigger), values, me)
    }

    /// Every condition is tested before any effect runs. The model lists effects in their running order.
    fn trigger(&mut self, listens: &dyn Fn(&Effect) -> bool, values: &[Value], me: &Value) -> Run {
        let mut on_the_spot = Vec::new();
        for (index, effect) in self.model.effects.iter().enumerate().filter(|(_, effect)| listens(effect)) {
            let Effect { me: name, parameters, condition, phase, once, kind: _, trigger: _, body: _, name: _, span: _ } =
                effect;
            let mut frame = Frame::naming(*name, me.clone());
            frame.locals.extend(parameters.iter().copied().zip(values.iter().cloned()));
            if self.holds(condition, &frame)? {
                let triggered = Triggered { effect: index, frame };
                match phase {
                    None => on_the_spot.push(triggered),
                    Some(_) if *once && self.is_waiting(&triggered) => {}
                    Some(_) => self.waiting.push(triggered),
                }
                self.check_room()?;
            }
        }
        on_the_spot.into_iter().try_for_each(|triggered| self.run_effect(triggered))
    }

    /// `values` are its parameters, and then its `me`.
    pub(super) fn set_off(&mut self, index: usize, mut values: Vec<Value>) -> Run {
        let effect = &self.model.effects[index];
        let mut frame = Frame::naming(effect.me, values.pop().unwrap_or(Value::NONE));
        frame.locals.extend(effect.parameters.iter().copied().zip(values));
        let triggered = Triggered { effect: index, frame };
        self.check_room()?;
        match effect.phase {
            None => return self.run_effect(triggered),
            Some(_) if effect.once && self.is_waiting(&triggered) => {}
            Some(_) => self.waiting.push(triggered),
        }
        Ok(())
    }

    /// Runs a card's rule for as long as it waits with that card.
    pub(super) fn resume(&mut self, effect: usize, card: &Value) -> Run {
        let this = self.model.effects[effect].parameters[0];
        let is_it = |waiting: &Triggered| waiting.effect == effect && waiting.frame.locals[&this] == *card;
        while let Some(oldest) = self.waiting.iter().position(is_it) {
            let triggered = self.waiting.remove(oldest);
            self.run_effect(triggered)?;
        }
        Ok(())
    }

    /// Whether the same effect already waits with the same values, of those that its body uses.
    fn is_waiting(&self, new: &Triggered) -> bool {
        let used = self.used_values(new.effect);
        let is_alike = |old: &Triggered| used.iter().all(|local| old.frame.locals[local] == new.frame.locals[local]);
        self.waiting.iter().any(|old| old.effect == new.effect && is_alike(old))
    }

    fn used_values(&self, effect: usize) -> Vec<Local> {
        let effect @ Effect { me, parameters, body, .. } = &self.model.effects[effect];
        let is_used = |&local: &Local| mentions(body, local) || (effect.is_of_a_card() && local == parameters[0]);
        parameters.iter().chain([me]).copied().filter(is_used).collect()
    }

    /// After each phase, the earliest phase with waiting effects runs. What it makes wait is for a later round.
    pub(super) fn run_timing(&mut self, timing: usize, me: &Value) -> Run {
        let model = self.model;
        let phase_in_timing = |effect: &Effect| effect.phase.filter(|&phase| model.phases[phase].timing == timing);
        self.trigger(&|effect| effect.trigger == Trigger::Always && phase_in_timing(effect).is_some(), &[], me)?;
        // The rule of a card waits to be resumed.
        let phase_of = |waiting: &Triggered| {
            Some(&model.effects[waiting.effect]).filter(|one| !one.is_of_a_card()).and_then(phase_in_timing)
        };
        while let Some(phase) = self.waiting.iter().filter_map(phase_of).min() {
            let mut round: Vec<_> = self.waiting.extract_if(.., |waiting| phase_of(waiting) == Some(phase)).collect();
            // The sort is stable, so an effect otherwise runs for its events in the order that they happened.
            round.sort_by_cached_key(|waiting| (waiting.effect, self.only_cell(waiting)));
            round.into_iter().try_for_each(|triggered| self.run_effect(triggered))?;
        }
        Ok(())
    }

    /// The cell, if this is a `once` effect of one cell.
    fn only_cell(&self, Triggered { effect, frame }: &Triggered) -> Option<usize> {
        match self.used_values(*effect)[..] {
            [only] if self.model.effects[*effect].once && self.model.type_of(only) == Type::CELL => {
                Some(frame.locals[&only].index())
            }
            _ => None,
        }
    }

    fn run_effect(&mut self, Triggered { effect, mut frame }: Triggered) -> Run {
        self.depth += 1;
        self.spend(1)?;
        self.block(&self.model.effects[effect].body, &mut frame)?;
        self.depth -= 1;
        Ok(())
    }

    fn check_room(&self) -> Run {
        // The limit is in words, and each waiting effect takes at least one.
        let has_room = self.waiting.len() <= limits::WAITING_WORDS && self.depth <= MOST_NESTED;
        if has_room { Ok(()) } else { Err(Halt::TooMuchWaiting) }
    }
}
