//! Which actions can be asked for and which effects can run, going by the text of the rules alone.

use crate::model::rules::{Effect, Trigger, any_statement};
use crate::model::{Block, Model, StmtKind};

pub struct Reach {
    pub actions: Vec<bool>,
    pub effects: Vec<bool>,
    events: Vec<bool>,
    called: Vec<bool>,
}

impl Reach {
    pub fn of(model: &Model) -> Self {
        let mut reach = Self {
            actions: vec![false; model.actions.len()],
            effects: vec![false; model.effects.len()],
            events: vec![false; model.events.len()],
            called: vec![false; model.effects.len()],
        };
        let mut bodies: Vec<&Block> = vec![&model.setup, &model.play];
        if any_statement(&model.play, &mut |statement| matches!(statement.kind, StmtKind::TakeTurn)) {
            bodies.push(&model.turn.body);
        }
        while !bodies.is_empty() {
            while let Some(body) = bodies.pop() {
                any_statement(body, &mut |statement| {
                    model.events_of(statement).into_iter().for_each(|event| reach.events[event] = true);
                    if let StmtKind::Run(effect, _) = statement.kind {
                        reach.called[effect] = true;
                    } else if let StmtKind::Choose(choose) = &statement.kind {
                        reach.actions[choose.action] = true;
                    } else if let StmtKind::Ask(ask) = &statement.kind {
                        let new =
                            ask.actions.iter().filter(|&&action| !std::mem::replace(&mut reach.actions[action], true));
                        bodies.extend(new.map(|&action| &model.actions[action].body));
                    }
                    false
                });
            }
            for (index, effect) in model.effects.iter().enumerate() {
                let is_set_off = reach.called[index] || reach.triggers(&effect.trigger);
                if !reach.effects[index] && is_set_off && reach.has_time_for(model, effect) {
                    reach.effects[index] = true;
                    bodies.push(&effect.body);
                }
            }
        }
        reach
    }

    pub fn triggers(&self, trigger: &Trigger) -> bool {
        match trigger {
            Trigger::Called => false,
            Trigger::Event(event) => self.events[*event],
            Trigger::Before(actions) | Trigger::After(actions) => actions.iter().any(|&action| self.actions[action]),
            Trigger::Always => true,
        }
    }

    /// Whether the phase that the effect waits for ever comes.
    fn has_time_for(&self, model: &Model, effect: &Effect) -> bool {
        effect.phase.is_none_or(|phase| {
            let mut actions = model.actions.iter().zip(&self.actions);
            actions.any(|(action, &is_asked)| is_asked && action.timings.contains(&model.phases[phase].timing))
        })
    }
}
