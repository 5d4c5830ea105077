//! Names, actions and effects that play no part under any of the house rules.

use std::collections::{HashMap, HashSet};

use super::reach::Reach;
use crate::diagnostic::Diagnostic;
use crate::load::Bundle;
use crate::model::Model;
use crate::model::rules::{Effect, Trigger};
use crate::source::Span;
use crate::syntax::ast::{Change, Item, ItemKind, Namespace, Role};

/// What has been seen in use so far. Parts are known by the place of their names.
#[derive(Default)]
pub struct Usage {
    used: HashSet<Span>,
    /// Why an effect did not run, the first time that it did not.
    idle_effects: HashMap<Span, String>,
    idle_actions: HashSet<Span>,
    live: HashSet<Span>,
    has_cards: bool,
}

impl Usage {
    pub fn note(&mut self, model: &Model) {
        let reach = Reach::of(model);
        self.used.extend(&model.used);
        self.has_cards |= !model.world.cards.is_empty();
        for (action, &is_asked) in model.actions.iter().zip(&reach.actions) {
            if is_asked { &mut self.live } else { &mut self.idle_actions }.insert(action.span);
        }
        for (index, effect) in model.written_effects() {
            if reach.effects[index] {
                self.live.insert(effect.span);
            } else {
                self.idle_effects.entry(effect.span).or_insert_with(|| why_idle(model, &reach, effect));
            }
        }
    }

    /// Only for the file that was asked for: a variant is free to leave parts of its parent or a library idle.
    pub fn warnings(&self, bundle: &Bundle) -> Vec<Diagnostic> {
        let files = bundle.units.last().map(|unit| &unit.file).into_iter();
        let changes =
            files.flat_map(|file| file.changes.iter().chain(file.houses.iter().flat_map(|house| &house.changes)));
        changes
            .filter_map(|change| match change {
                Change::Add(item) => self.idle(item).or_else(|| self.unused(item)),
                Change::Replace(item) => self.idle(item),
                _ => None,
            })
            .collect()
    }

    fn idle(&self, item: &Item) -> Option<Diagnostic> {
        let (name, span) = (&item.name.text, item.name.span);
        if self.live.contains(&span) {
            None
        } else if self.idle_actions.contains(&span) {
            Some(
                Diagnostic::warning(span, format!("no player is ever asked to `{name}`")).hint(format!(
                    "offer it with `ask me to {name}`, or add `is GROUP` to join a group that is asked for"
                )),
            )
        } else {
            let why = self.idle_effects.get(&span)?;
            Some(Diagnostic::warning(span, format!("nothing can trigger the effect `{name}`")).hint(why))
        }
    }

    fn unused(&self, item: &Item) -> Option<Diagnostic> {
        let (name, span) = (&item.name.text, item.name.span);
        let works_only_by_name = match &item.kind {
            // A card can be in the game by its own name, without that of its list.
            ItemKind::Cards(_) if !self.has_cards => {
                let warning = Diagnostic::warning(span, format!("no zone holds `{name}`, so the game has no cards"));
                return Some(warning.hint(format!("say where they start, as in `zone deck hidden, holds {name}`")));
            }
            ItemKind::Zone(zone) => zone.holds.is_empty(),
            ItemKind::Variable(variable) => matches!(variable.role, Role::Plain | Role::Note),
            _ => {
                use Namespace::*;
                matches!(item.namespace, Define | Setting | Region | Pattern | Event | Die)
            }
        };
        (works_only_by_name && !self.used.contains(&span)).then(|| {
            Diagnostic::warning(span, format!("the {} `{name}` is never used", item.namespace.noun()))
                .hint("use it in a rule, or remove it")
        })
    }
}

fn why_idle(model: &Model, reach: &Reach, effect: &Effect) -> String {
    match (effect.written_trigger(), effect.phase.filter(|_| reach.triggers(effect.written_trigger()))) {
        (_, Some(phase)) => {
            let phase = &model.phases[phase];
            format!("`{}` comes after each `{}`, which no player is asked for", phase.name, model.timings[phase.timing])
        }
        (&Trigger::Event(event), _) if model.events[event].span.is_none() => format!(
            "`{}` is about cards that come face up on the board, and no rule brings that about",
            model.events[event].name
        ),
        (&Trigger::Event(event), _) => {
            format!(
                "it waits for `{0}`, but no rule that runs says `announce {0}`",
                model.events[event].name.trim_start_matches("before ")
            )
        }
        _ => "no player is ever asked for the action that it listens for".to_string(),
    }
}
