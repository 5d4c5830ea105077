//! What goes on the face of a designer's own card, and in which part of it.

use crate::load::sheet::cells::{as_keyword, items, truth};
use crate::model::board::Offset;
use crate::model::design::Part;
use crate::model::reading::{Form, Reading, Role};
use crate::model::{CardId, Kind, Model, Type, Value, World};
use crate::render::pictures::design_of;

/// Any more numbers go into the text.
const MOST_SEALS: usize = 9;
/// Properties with these names are printed at that edge.
const EDGES: [(&[&str], [f64; 2]); 4] = [
    (&["north", "top", "up"], [50.0, 18.0]),
    (&["east", "right"], [84.0, 66.0]),
    (&["south", "bottom", "down"], [50.0, 122.0]),
    (&["west", "left"], [16.0, 66.0]),
];

#[derive(Default)]
pub struct Content {
    pub title: String,
    pub seals: Vec<Seal>,
    /// Whether the card lacks the number that others have in the corner.
    lacks_corner: bool,
    pub at_edges: Vec<(Seal, [f64; 2])>,
    pub keywords: Vec<String>,
    /// Paragraphs.
    pub text: Vec<String>,
    pub patterns: Vec<Vec<Offset>>,
    pub is_hex: bool,
}

/// A number, or a code as short as one.
pub struct Seal {
    /// That of the property, and so of any stat that changes it.
    pub name: String,
    pub label: String,
    pub value: String,
}

pub fn title(world: &World, card: CardId) -> String {
    world.face(card).title.clone().unwrap_or_else(|| world.card_name(card).replace('_', " "))
}

impl Content {
    /// `description` serves for a card that has no text.
    pub fn of(model: &Model, card: CardId, description: Option<&String>) -> Self {
        let world = &model.world;
        let mut content = Self { title: title(world, card), is_hex: world.board.hex, ..Self::default() };
        for part in design_of(world, card).map_or_else(|| usual_parts(model, card), |design| design.parts.clone()) {
            match part {
                Part::Property(property) => content.add_property(model, card, property),
                Part::Pattern(name) => content.patterns.extend(pattern(world, card, &name)),
            }
        }
        content.text.extend(description.filter(|_| content.text.is_empty()).cloned());
        let surplus = content.seals.split_off(content.seals.len().min(MOST_SEALS));
        let surplus: Vec<String> = surplus.iter().map(|seal| format!("{} {}", seal.label, seal.value)).collect();
        content.text.extend((!surplus.is_empty()).then(|| surplus.join(", ")));
        content
    }

    fn add_property(&mut self, model: &Model, card: CardId, property: usize) {
        let (world, name) = (&model.world, model.world.properties[property].name.clone());
        let Some((value, form)) = cell(world, card, property) else {
            self.lacks_corner |= self.seals.is_empty() && world.properties[property].kind == Kind::Number;
            return;
        };
        let mut columns = model.readings.iter().flat_map(|reading| &reading.columns);
        let header = columns.find(|(.., role)| matches!(role, Role::Property(own, _) if *own == property));
        let label = header.map_or_else(|| name.replace('_', " "), |(_, header, _)| header.clone());
        let is_code = value.chars().count() <= 2 || (value.chars().count() <= 4 && value.contains(char::is_numeric));
        let edge = EDGES.iter().find(|(names, _)| names.contains(&name.as_str())).filter(|_| is_code);
        match form {
            Form::Truths => self.keywords.extend((truth(&value) == Some(true)).then_some(label)),
            Form::Words if let Some(drawn) = pattern(world, card, &as_keyword(&value)) => self.patterns.push(drawn),
            _ if let Some(&(_, at)) = edge => self.at_edges.push((Seal { name, label, value }, at)),
            _ if is_code || form == Form::Numbers => self.seals.push(Seal { name, label, value }),
            Form::Text => self.text.push(value),
            _ => self.keywords.extend(items(&value).into_iter().map(String::from)),
        }
    }

    /// The seal for the corner, if there is one, and those for the foot.
    pub fn corner_and_foot(&self) -> (&[Seal], &[Seal]) {
        self.seals.split_at(if self.lacks_corner { 0 } else { self.seals.len().min(1) })
    }

    /// All but its title and patterns, as one line.
    pub fn in_words(&self) -> String {
        let seals = self.seals.iter().chain(self.at_edges.iter().map(|(seal, _)| seal));
        let facts: Vec<String> =
            self.keywords.iter().cloned().chain(seals.map(|seal| format!("{} {}", seal.label, seal.value))).collect();
        let facts = (!facts.is_empty()).then(|| facts.join(", ") + if self.text.is_empty() { "" } else { "." });
        facts.iter().chain(&self.text).flat_map(|text| text.split_whitespace()).collect::<Vec<_>>().join(" ")
    }
}

/// Every column of the card's table but those that count copies for a deck, any other property, and its own patterns.
fn usual_parts(model: &Model, card: CardId) -> Vec<Part> {
    let (world, face) = (&model.world, model.world.face(card));
    let columns = |reading: &Reading| {
        let property = |(.., role): &(usize, String, Role)| {
            if let Role::Property(property, _) = role { Some(*property) } else { None }
        };
        reading.columns.iter().filter_map(property).collect::<Vec<_>>()
    };
    let is_its_table =
        |columns: &Vec<usize>| face.title.is_some() && face.printed.iter().all(|cell| columns.contains(&cell.property));
    let mut properties = model.readings.iter().map(columns).find(is_its_table).unwrap_or_default();
    for property in face.printed.iter().map(|cell| cell.property).chain(face.values.iter().map(|value| value.0)) {
        properties.extend((!properties.contains(&property)).then_some(property));
    }
    properties.retain(|property| !world.deck_columns.contains(property));
    let patterns = world.card_patterns.iter().map(|(name, _)| Part::Pattern(name.clone()));
    properties.into_iter().map(Part::Property).chain(patterns).collect()
}

/// As it was typed, if it is from a table.
fn cell(world: &World, card: CardId, property: usize) -> Option<(String, Form)> {
    if let Some(cell) = world.face(card).printed.iter().find(|cell| cell.property == property) {
        return Some((cell.typed.clone(), cell.form));
    }
    let value = Value::One(world.face(card).value_of(property)?);
    Some((world.describe(Type::One(world.properties[property].kind), &value).replace('_', " "), Form::Words))
}

fn pattern(world: &World, card: CardId, name: &str) -> Option<Vec<Offset>> {
    let own = world.card_patterns.iter().find(|(own, _)| own == name).map(|(_, table)| table[card.index()].index());
    let pattern = own.or_else(|| Some(world.pattern_names.iter().find(|(known, _)| known == name)?.1))?;
    Some(world.patterns[pattern].clone()).filter(|offsets| !offsets.is_empty())
}
