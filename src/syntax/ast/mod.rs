//! A rule file as it was written, with the place of every part.

mod examples;
mod formulas;
mod items;
mod maps;
mod name;
mod outline;
mod parts;
mod statements;
mod strategies;

pub use examples::*;
pub use formulas::*;
pub use items::*;
pub use maps::*;
pub use name::Name;
pub use outline::*;
pub use parts::*;
pub use statements::*;
pub use strategies::*;

use crate::source::Span;

#[derive(Debug, Default)]
pub struct File {
    pub header: Option<Header>,
    pub uses: Vec<Reference>,
    pub changes: Vec<Change>,
    pub houses: Vec<House>,
    pub switches: Vec<Switch>,
    pub outline: Outline,
}

impl File {
    /// Its own changes, and then those of its house rules.
    pub fn all_changes(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().chain(self.houses.iter().flat_map(|house| &house.changes))
    }

    pub fn map_tables(&self) -> impl Iterator<Item = &MapTable> {
        self.all_changes().filter_map(|change| match change {
            Change::Add(Item { kind: ItemKind::Map(MapPart { source: MapSource::Table(table), .. }), .. }) => {
                Some(table)
            }
            _ => None,
        })
    }

    /// Those of cards.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.all_changes().filter_map(|change| match change {
            Change::Add(item) | Change::Replace(item) => item.table(),
            _ => None,
        })
    }
}

#[derive(Debug)]
pub struct Header {
    pub title: Name,
    pub summary: Option<Name>,
    pub extends: Option<Reference>,
}

/// Another file: a quoted path, or a bare name.
#[derive(Clone, Debug)]
pub struct Reference {
    pub name: Name,
    pub quoted: bool,
}

#[derive(Debug)]
pub struct House {
    pub span: Span,
    pub name: Name,
    pub replaces: bool,
    pub description: Option<Name>,
    pub needs: Vec<Name>,
    pub excludes: Vec<Name>,
    /// The house rules whose replacements go under its own.
    pub after: Vec<Name>,
    /// The names of its replacements that use `previous`.
    pub building_on_previous: Vec<Span>,
    pub changes: Vec<Change>,
}

/// What one declaration does to the game. A base game is changes to nothing.
#[derive(Debug)]
pub enum Change {
    Add(Item),
    Replace(Item),
    Remove(Namespace, Name),
    Reorder(Namespace, Name, Vec<Anchor>),
}

impl Change {
    pub fn namespace(&self) -> Namespace {
        match self {
            Change::Add(item) | Change::Replace(item) => item.namespace,
            Change::Remove(namespace, _) | Change::Reorder(namespace, ..) => *namespace,
        }
    }
}
