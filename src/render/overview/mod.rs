//! A game at a glance, as it stands with its chosen house rules and settings.

mod json;
pub mod tables;
mod text;

use serde_json::Value as Json;
pub use text::side_by_side;

use crate::compose::{Entry, Houses, Rulebook};
use crate::diagnostic::listed;
use crate::game::Game;
use crate::load::sheet::cells::{as_keyword, items, truth};
use crate::model::World;
use crate::model::board::Offset;
use crate::model::reading::{Form, Printed};
use crate::model::rules::{Effect, Trigger};
use crate::model::world::{Face, Sight, Zone};
use crate::model::{Type, Value, ZoneId};
use crate::syntax::ast::{House, ItemKind, Namespace};

pub struct Overview<'a> {
    pub game: &'a Game,
    pub book: &'a Rulebook<'a>,
    pub houses: Houses<'a>,
    pub summary: Option<&'a str>,
}

/// An action's name, the names of its choices, and its groups.
struct Heading<'a> {
    name: &'a str,
    choices: Vec<&'a str>,
    groups: Vec<&'a str>,
}

const FACINGS: [&str; 4] = ["up", "right", "down", "left"];

impl<'a> Overview<'a> {
    fn is_on(&self, house: &House) -> bool {
        self.book.houses.contains(&house.name.text)
    }

    fn names_in(&self, namespace: Namespace) -> Vec<&str> {
        if namespace == Namespace::House {
            return self.houses.all.iter().map(|(house, _)| house.name.text.as_str()).collect();
        }
        // A set of cards without a name goes by its test, which nobody can write after `replace`.
        let can_be_named = |entry: &&Entry| {
            let set = entry.holder().map_or(entry.name, |holder| &holder.name);
            let test = self.book.get(Namespace::Cards, &set.text).and_then(|set| set.original().item.formula());
            namespace == Namespace::Example || test.is_none_or(|test| self.game.sources.text(test.span) != set.text)
        };
        self.book.all(namespace).filter(can_be_named).map(|entry| entry.name.text.as_str()).collect()
    }

    /// What a variant can replace or remove, by kind. Examples are listed apart.
    fn changeable(&self) -> impl Iterator<Item = (Namespace, Vec<&str>)> {
        let kinds =
            Namespace::ALL.iter().filter(|&&namespace| namespace != Namespace::Example && !namespace.is_of_the_map());
        kinds.map(|&namespace| (namespace, self.names_in(namespace))).filter(|(_, names)| !names.is_empty())
    }

    fn actions(&self) -> impl Iterator<Item = Heading<'a>> {
        let (model, book) = (self.game.model(), self.book);
        model.actions.iter().filter(|action| action.prompt.is_none()).map(move |action| {
            let headed = book.get(Namespace::Action, &action.name).and_then(|entry| entry.headed());
            let groups = headed.and_then(|version| match &version.item.kind {
                ItemKind::Action(written) => Some(&written.groups),
                _ => None,
            });
            Heading {
                name: &action.name,
                choices: action.choices.iter().map(|choice| model.locals[choice.local.0].name.as_str()).collect(),
                groups: groups.into_iter().flatten().map(|group| group.text.as_str()).collect(),
            }
        })
    }

    /// The phases of a timing, by their numbers, in running order.
    fn phases(&self, timing: usize) -> impl Iterator<Item = usize> {
        let phases = &self.game.model().phases;
        (0..phases.len()).filter(move |&phase| phases[phase].timing == timing)
    }

    /// The effects that wait for a phase, or with `None` those that run on the spot.
    fn effects(&self, phase: Option<usize>) -> impl Iterator<Item = &'a Effect> {
        self.game.model().written_effects().map(|(_, effect)| effect).filter(move |effect| effect.phase == phase)
    }

    pub fn trigger(&self, effect: &Effect) -> String {
        let model = self.game.model();
        let named = |actions: &[usize]| {
            listed(&actions.iter().map(|&action| &model.actions[action].name).collect::<Vec<_>>(), "or")
        };
        match effect.written_trigger() {
            Trigger::Event(event) if model.events[*event].name.starts_with("before ") => {
                model.events[*event].name.clone()
            }
            Trigger::Event(event) => format!("when {}", model.events[*event].name),
            Trigger::Before(actions) => format!("before {}", named(actions)),
            Trigger::After(actions) => format!("after {}", named(actions)),
            Trigger::Always | Trigger::Called => "every time".to_string(),
        }
    }

    /// The house rule that added the effect, or last replaced it.
    fn house_behind(&self, effect: &Effect) -> Option<&str> {
        Some(&self.book.get(Namespace::Effect, &effect.name)?.origin.house?.text)
    }

    fn patterns(&self) -> impl Iterator<Item = (&'a str, &'a [Offset])> {
        let world = &self.game.model().world;
        world.pattern_names.iter().map(|(name, pattern)| (name.as_str(), world.patterns[*pattern].as_slice()))
    }

    /// Each face that is in the game, with the number of cards that have it.
    fn faces(&self) -> impl Iterator<Item = (&'a Face, usize)> {
        let world = &self.game.model().world;
        let copies =
            |face: usize| world.cards_where(|card| card.face == face && !world.zones[card.home].is_unseen).len();
        let faces = world.faces.iter().enumerate().filter(|(face, _)| !world.copies_of(*face).is_empty());
        faces.map(move |(index, face)| (face, copies(index)))
    }

    /// A face's properties, each as a number, a truth, a word, a list of words, or text as it was typed.
    fn properties(&self, face: &'a Face) -> Vec<(&'a str, Json)> {
        let world = &self.game.model().world;
        let word = |property: usize| {
            let value = face.value_of(property)?;
            Some(world.describe(Type::One(world.properties[property].kind), &Value::One(value)))
        };
        let plain = |text: String| {
            text.parse::<i64>().ok().filter(|number| number.to_string() == text).map_or(text.into(), Json::from)
        };
        let shown = |Printed { property, typed, form }: &Printed| match form {
            Form::Truths => truth(typed).into(),
            Form::Lists => items(typed).into_iter().map(as_keyword).collect(),
            Form::Text => plain(typed.clone()),
            Form::Numbers | Form::Words => word(*property).map_or(Json::Null, plain),
        };
        let named = |property: usize, value: Json| (world.properties[property].name.as_str(), value);
        match face.printed.is_empty() {
            true => face
                .values
                .iter()
                .map(|&(property, _)| named(property, word(property).map_or(Json::Null, plain)))
                .collect(),
            false => face.printed.iter().map(|printed| named(printed.property, shown(printed))).collect(),
        }
    }

    fn zones(&self) -> impl Iterator<Item = (ZoneId, &'a Zone)> {
        self.game.model().world.zones.iter_enumerated().filter(|(_, zone)| !zone.is_unseen)
    }

    fn cards_held(&self, zone: ZoneId) -> usize {
        self.game.model().world.cards_where(|card| card.home == zone).len()
    }
}

fn needs(house: &House) -> Vec<&str> {
    house.needs.iter().map(|name| name.text.as_str()).collect()
}

fn sight(world: &World, zone: &Zone) -> String {
    match zone.sight {
        Sight::Open => "open".to_string(),
        Sight::Hidden => "hidden".to_string(),
        Sight::Owner => "seen by owner".to_string(),
        Sight::Team => "seen by team".to_string(),
        Sight::Others => "seen by others".to_string(),
        Sight::Named => format!("seen by {}", world.player_names(zone.viewers)),
    }
}
