//! What the text at each place refers to, and its type. A definition is checked at each use, so a place can have several.

use std::collections::HashSet;

use crate::check::builtins::BuiltIn;
use crate::compose::{Entry, Rulebook};
use crate::load::Bundle;
use crate::model::Type;
use crate::source::Span;
use crate::syntax::ast::{Change, Name, Namespace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// By the place of its name.
    Declaration(Span),
    BuiltIn(BuiltIn),
}

#[derive(Default)]
pub struct SpanIndex {
    references: Vec<(Span, Target)>,
    types: Vec<(Span, Type)>,
    declarations: HashSet<Span>,
}

impl SpanIndex {
    pub fn refer(&mut self, from: Span, declaration: Span) {
        self.references.push((from, Target::Declaration(declaration)));
        self.declarations.insert(declaration);
    }

    /// A name refers to every version of a part that has been replaced.
    pub fn refer_to_entry(&mut self, from: Span, entry: &Entry) {
        entry.versions().for_each(|version| self.refer(from, version.name.span));
    }

    /// The names in `replace`, `remove`, `reorder`, `with`, `needs` and the like. They do not count as uses.
    pub fn refer_to_changed_parts(&mut self, bundle: &Bundle, book: &Rulebook) {
        let files = || bundle.units.iter().map(|unit| &unit.file);
        let mut named: Vec<(Namespace, &Name)> = Vec::new();
        for file in files() {
            named.extend(file.all_changes().filter_map(|change| match change {
                Change::Add(_) => None,
                Change::Replace(item) => Some((item.namespace, &item.name)),
                Change::Remove(namespace, name) | Change::Reorder(namespace, name, _) => Some((*namespace, name)),
            }));
            let related = file.houses.iter().flat_map(|house| [&house.needs, &house.excludes, &house.after]).flatten();
            named
                .extend(related.chain(file.switches.iter().map(|one| &one.house)).map(|name| (Namespace::House, name)));
        }
        for (namespace, name) in named {
            let house =
                || files().flat_map(|file| &file.houses).map(|house| &house.name).find(|one| one.text == name.text);
            let part = book.lookup(namespace, &name.text).map(|entry| entry.original().name);
            let declared = if namespace == Namespace::House { house() } else { part };
            self.references.extend(declared.map(|declared| (name.span, Target::Declaration(declared.span))));
        }
    }

    pub fn refer_to_built_in(&mut self, from: Span, built_in: BuiltIn) {
        self.references.push((from, Target::BuiltIn(built_in)));
    }

    pub fn note_type(&mut self, formula: Span, ty: Type) {
        self.types.push((formula, ty));
    }

    /// Those that something refers to.
    pub fn declarations(&self) -> &HashSet<Span> {
        &self.declarations
    }

    /// What the name at `place` refers to.
    pub fn targets_at(&self, place: Span) -> Vec<Target> {
        innermost(&self.references, place)
    }

    /// The types of the shortest formula that has `place` at its end. One with an error in it has none.
    pub fn types_ending(&self, place: Span) -> Vec<Type> {
        let ending: Vec<_> =
            self.types.iter().copied().filter(|(span, ty)| span.end == place.end && *ty != Type::Unknown).collect();
        innermost(&ending, place)
    }

    /// Those that a local name has where it is used.
    pub fn types_of(&self, declaration: Span) -> Vec<Type> {
        let uses = self.references.iter().filter(|(_, target)| *target == Target::Declaration(declaration));
        let first = uses.map(|(place, _)| *place).find(|place| place.bytes().len() == declaration.bytes().len());
        first.map_or(Vec::new(), |place| self.types_ending(place))
    }
}

fn innermost<T: Copy + PartialEq>(facts: &[(Span, T)], place: Span) -> Vec<T> {
    let around = facts.iter().map(|(span, _)| *span).filter(|span| span.covers(place));
    let smallest = around.min_by_key(|span| span.end - span.start);
    let mut found = Vec::new();
    for (_, fact) in facts.iter().filter(|(span, _)| Some(*span) == smallest) {
        found.extend((!found.contains(fact)).then_some(*fact));
    }
    found
}
