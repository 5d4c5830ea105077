//! The named parts that a game's files declare or change, whichever house rules are on.

use lsp_types::{CompletionItemKind, SymbolKind};

use crate::compose::inner_parts;
use crate::load::Bundle;
use crate::source::Span;
use crate::syntax::ast::{Change, House, Item, ItemKind, Name, Namespace};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deed {
    Adds,
    Replaces,
    Removes,
    Moves,
}

pub struct Part<'a> {
    pub namespace: Namespace,
    pub name: &'a Name,
    pub deed: Deed,
    pub item: Option<&'a Item>,
    /// The house rule that it is written in.
    pub house: Option<&'a House>,
}

impl<'a> Part<'a> {
    /// Those that it is in, if it is an action.
    pub fn groups(&self) -> &'a [Name] {
        match self.item.map(|item| &item.kind) {
            Some(ItemKind::Action(action)) => &action.groups,
            _ => &[],
        }
    }
}

/// Those of earlier layers come first.
pub struct Parts<'a>(pub Vec<Part<'a>>);

impl<'a> Parts<'a> {
    pub fn of(bundle: &'a Bundle) -> Self {
        let mut parts = Vec::new();
        for file in bundle.units.iter().map(|unit| &unit.file) {
            let of_houses =
                file.houses.iter().flat_map(|house| house.changes.iter().map(move |one| (one, Some(house))));
            for (change, house) in file.changes.iter().map(|change| (change, None)).chain(of_houses) {
                let (name, deed, item) = match change {
                    Change::Add(item) => (&item.name, Deed::Adds, Some(item)),
                    Change::Replace(item) => (&item.name, Deed::Replaces, Some(item)),
                    Change::Remove(_, name) => (name, Deed::Removes, None),
                    Change::Reorder(_, name, _) => (name, Deed::Moves, None),
                };
                parts.push(Part { namespace: change.namespace(), name, deed, item, house });
                let inner = item.into_iter().flat_map(inner_parts);
                parts.extend(inner.map(|(name, item)| Part {
                    namespace: item.namespace,
                    name,
                    deed: Deed::Adds,
                    item: Some(item),
                    house,
                }));
            }
            parts.extend(file.houses.iter().map(|house| {
                let deed = if house.replaces { Deed::Replaces } else { Deed::Adds };
                Part { namespace: Namespace::House, name: &house.name, deed, item: None, house: None }
            }));
        }
        Self(parts)
    }

    pub fn named_at(&self, place: Span) -> Option<&Part<'a>> {
        self.0.iter().find(|part| part.name.span == place)
    }

    pub fn added(&self) -> impl Iterator<Item = &Part<'a>> {
        self.0.iter().filter(|part| part.deed == Deed::Adds)
    }

    /// Every line about the same part, from its declaration on.
    pub fn history(&self, part: &Part) -> impl Iterator<Item = &Part<'a>> {
        self.0.iter().filter(move |other| other.namespace == part.namespace && other.name.text == part.name.text)
    }

    /// Where the part that is named here was first declared. A game's definition may share its name with a library's.
    pub fn origin(&self, place: Span) -> Span {
        let first = self.named_at(place).and_then(|part| match (part.namespace, part.deed) {
            (Namespace::Define, Deed::Adds) => None,
            (Namespace::Define, _) => self.history(part).filter(|one| one.deed == Deed::Adds).last(),
            _ => self.history(part).find(|one| one.deed == Deed::Adds),
        });
        first.map_or(place, |first| first.name.span)
    }
}

/// The icons of a kind of part, and its colour.
pub fn looks(namespace: Namespace) -> (SymbolKind, CompletionItemKind, &'static str) {
    use Namespace::*;
    match namespace {
        Define => (SymbolKind::Function, CompletionItemKind::Function, "function"),
        Action | Step | Setup | Turn | Play | Restriction | Allowance => {
            (SymbolKind::Method, CompletionItemKind::Method, "method")
        }
        Event | Effect | Timing | Order => (SymbolKind::Event, CompletionItemKind::Event, "event"),
        Variable | Stat | Modifier | Property => (SymbolKind::Property, CompletionItemKind::Property, "property"),
        Setting | Players | Team | Piece | Card | Ink => {
            (SymbolKind::Constant, CompletionItemKind::Constant, "enumMember")
        }
        House | Strategy | Example => (SymbolKind::Module, CompletionItemKind::Module, "namespace"),
        Board | Place | Route | Region | Pattern | Cards | Deck | Die | Face | Zone => {
            (SymbolKind::Struct, CompletionItemKind::Struct, "type")
        }
    }
}
