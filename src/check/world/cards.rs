//! Properties, the faces that cards can have, and the inks that they are printed in.

use super::WorldBuilder;
use crate::bits::Bits;
use crate::check::resolve::Meaning;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::model::world::{Face, Ink, Property, PropertyValue};
use crate::model::{Kind, Type, Value};
use crate::syntax::ast::{self, CardList, Name, Namespace};

impl WorldBuilder<'_, '_> {
    /// Its values are of the `plain` kind, or else of a kind of its own.
    pub fn new_property(&mut self, name: &Name, plain: Option<Kind>) -> usize {
        let property = self.new_kind(&name.text);
        let declared = &mut self.env.world.properties[property];
        (declared.is_of_cards, declared.numeric) = (true, plain == Some(Kind::Number));
        declared.kind = plain.unwrap_or(declared.kind);
        self.declare(name, Meaning::Property(property));
        property
    }

    /// A kind of named values that no card has.
    pub fn new_kind(&mut self, name: &str) -> usize {
        let (name, property) = (name.to_string(), self.env.world.properties.len());
        let kind = Kind::Value(property);
        self.env.world.properties.push(Property { name, is_of_cards: false, kind, numeric: false, values: Vec::new() });
        property
    }

    pub fn find_property(&self, name: &str) -> Option<usize> {
        self.env.world.properties.iter().position(|property| property.is_of_cards && property.name == name)
    }

    pub fn declare_property(&mut self, name: &Name, values: &[ast::PropertyValue]) {
        let property = self.new_property(name, None);
        for value in values {
            let added = match value {
                ast::PropertyValue::Named { name, spellings } => self.add_value(property, name, spellings).map(drop),
                ast::PropertyValue::Range(first, last) => match (first.text.parse::<u16>(), last.text.parse::<u16>()) {
                    (Ok(from), Ok(to)) if from <= to => (from..=to).try_for_each(|number| {
                        self.add_value(
                            property,
                            &Name { text: number.to_string(), span: first.span.to(last.span) },
                            &[],
                        )
                        .map(drop)
                    }),
                    _ => Err(Diagnostic::error(
                        first.span.to(last.span),
                        "a range goes from a lower number to a higher one",
                    )
                    .hint("for example: `2..10`")),
                },
            };
            added.unwrap_or_else(|error| self.report(error));
        }
    }

    /// A number is its own value. A word counts on from the value before it.
    pub fn add_value(&mut self, property: usize, name: &Name, spellings: &[Name]) -> Result<i64, Diagnostic> {
        let declared = &mut self.env.world.properties[property];
        let number = name.text.parse::<i64>().ok();
        let value = number.unwrap_or(declared.values.last().map_or(1, |last| last.value + 1));
        if !(0..limits::SET_SIZE as i64).contains(&value) {
            return Err(Diagnostic::error(
                name.span,
                format!("the values of a property go from 0 to {}", limits::SET_SIZE - 1),
            ));
        }
        if let Some(other) = declared.values.iter().find(|other| other.value == value || other.name == name.text) {
            return Err(Diagnostic::error(
                name.span,
                format!("`{}` already has this value, as `{}`", declared.name, other.name),
            ));
        }
        declared.numeric |= number.is_some();
        let written = if spellings.is_empty() { std::slice::from_ref(name) } else { spellings };
        declared.values.push(PropertyValue {
            name: name.text.clone(),
            spellings: written.iter().map(|one| one.text.clone()).collect(),
            value,
            is_listed: true,
            typed: None,
        });
        for name in std::iter::once(name).chain(spellings) {
            self.declare(name, Meaning::Constant(Value::One(value), Type::One(Kind::Value(property))));
        }
        Ok(value)
    }

    pub fn declare_cards(&mut self, name: &Name, list: &CardList) {
        let mut faces = Vec::new();
        let outcome = match list {
            CardList::Names(names) => names.iter().try_for_each(|name| {
                faces.push((self.add_face(Face::named(name.text.clone(), false), name)?, 1));
                Ok(())
            }),
            CardList::Piece { spellings, is_secret } => {
                self.piece(spellings, *is_secret).map(|face| faces.push((face, 1)))
            }
            CardList::Product(properties) => self.product(name, properties, &mut faces),
            CardList::Table(table) => self.table(name, table, &mut faces),
        };
        outcome.unwrap_or_else(|error| self.report(error));
        if !matches!(list, CardList::Piece { .. }) {
            self.declare(name, Meaning::CardList(self.env.symbols.card_lists.len()));
        }
        self.env.symbols.card_lists.push(faces);
    }

    fn piece(&mut self, spellings: &[Name], is_secret: bool) -> Result<usize, Diagnostic> {
        if let Some(taken) = spellings[1..].iter().find(|name| self.env.world.find_face(&name.text).is_some()) {
            return Err(Diagnostic::error(taken.span, format!("there is already a card called `{}`", taken.text)));
        }
        let plain = Face::named(String::new(), true);
        self.add_face(
            Face { spellings: spellings.iter().map(|name| name.text.clone()).collect(), is_secret, ..plain },
            &spellings[0],
        )
    }

    pub fn add_face(&mut self, face: Face, declared: &Name) -> Result<usize, Diagnostic> {
        let name = &face.spellings[0];
        if self.env.world.find_face(name).is_some() {
            return Err(Diagnostic::error(declared.span, format!("there is already a card called `{name}`"))
                .hint("for some of the existing cards, write `define NAME = [...]`; for copies, write `holds 2 of ...` or add a `copies` column"));
        }
        if self.env.world.faces.len() == limits::FACES {
            return Err(too_many(declared));
        }
        self.env.symbols.face_origins.push((declared.span, self.origin()));
        Ok(self.env.world.add_face(face))
    }

    /// One face for each combination of values, named by joining their spellings.
    fn product(
        &mut self,
        name: &Name,
        properties: &[Name],
        listed: &mut Vec<(usize, usize)>,
    ) -> Result<(), Diagnostic> {
        const MOST_SPELLINGS: usize = 16;
        let mut faces = vec![Face::named(String::new(), false)];
        for word in properties {
            let property =
                self.find_property(&word.text).ok_or_else(|| self.env.book.unknown(Namespace::Property, word))?;
            if faces.first().is_some_and(|face| face.value_of(property).is_some()) {
                return Err(Diagnostic::error(word.span, format!("a card has only one `{}`", word.text)));
            }
            self.env
                .book
                .get(Namespace::Property, &word.text)
                .inspect(|entry| self.env.index.refer(word.span, entry.name.span));
            let values: Vec<_> =
                self.env.world.properties[property].values.iter().filter(|value| value.is_listed).collect();
            if faces.len() * values.len() > limits::FACES {
                return Err(too_many(name));
            }
            let extend = |face: &Face, value: &PropertyValue| Face {
                spellings: face
                    .spellings
                    .iter()
                    .flat_map(|start| value.spellings.iter().map(move |end| format!("{start}{end}")))
                    .take(MOST_SPELLINGS)
                    .collect(),
                values: face.values.iter().copied().chain([(property, value.value)]).collect(),
                ..Face::named(String::new(), false)
            };
            faces = values.iter().flat_map(|value| faces.iter().map(move |face| extend(face, value))).collect();
        }
        for face in faces {
            listed.push((self.add_face(face, name)?, 1));
        }
        Ok(())
    }

    pub fn declare_ink(&mut self, name: &Name, cards: &ast::Expr) {
        let cards = self.expr().fixed(cards, Type::CARDS).map_or(Bits::EMPTY, |cards| cards.set());
        match Ink::NAMED.iter().find(|(known, _)| *known == name.text) {
            Some(&(_, ink)) => self.env.world.inks.push((ink, cards)),
            None => self.report(
                Diagnostic::error(name.span, format!("there is no ink called `{}`", name.text)).suggest_or_list(
                    &name.text,
                    "inks",
                    Ink::NAMED.map(|ink| ink.0),
                ),
            ),
        }
    }
}

fn too_many(name: &Name) -> Diagnostic {
    Diagnostic::error(name.span, format!("a game can have at most {} different cards", limits::FACES))
}
