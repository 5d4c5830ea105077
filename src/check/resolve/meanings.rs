//! What one name could mean, as seen from one place.

use super::{Global, Resolver};
use crate::check::builtins::BuiltIn;
use crate::compose::{Distance, Entry};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{ItemKind, Name};

/// The built-ins that a word or a card in a table does not take away by chance. To add one would break old files.
pub const EVERYDAY_WORDS: [&str; 11] =
    ["true", "false", "none", "me", "active", "opponent", "opponents", "players", "teams", "cards", "board"];

pub struct Meanings<'a> {
    /// Nearest first.
    pub globals: Vec<(Distance, Global)>,
    pub definition: Option<(Distance, &'a Entry<'a>)>,
    pub face: Option<usize>,
}

impl<'a> Meanings<'a> {
    /// The definition, if it has a value and takes that many.
    pub fn formula(&self, given: usize) -> Option<(Distance, &'a Entry<'a>)> {
        let is_formula = |entry: &Entry| matches!(entry.item.kind, ItemKind::Formula { .. });
        self.definition.filter(|(_, entry)| is_formula(entry) && entry.parameters().len() == given)
    }

    pub fn is_empty(&self) -> bool {
        self.globals.is_empty() && self.definition.is_none() && self.face.is_none()
    }

    /// The built-in of that name, unless it gives way to these.
    pub fn built_in(&self, name: &str, given: usize) -> Option<BuiltIn> {
        BuiltIn::taking(name, given).filter(|built_in| !built_in.is_weak() || self.is_empty())
    }

    /// The globals that are applied to something.
    pub fn applied(&self) -> impl Iterator<Item = &(Distance, Global)> {
        self.globals.iter().filter(|(_, global)| global.subject.is_some())
    }

    /// How near the name is as something that can be applied to one thing.
    pub fn as_function(&self) -> Option<Distance> {
        self.applied().map(|one| one.0).chain(self.formula(1).map(|one| one.0)).min()
    }

    /// Where the name is declared as a value of its own. Words do not count, as only their type calls for them.
    pub fn plain(&self) -> Option<Span> {
        let is_plain = |global: &&Global| global.is_pattern() || !(global.subject.is_some() || global.is_word());
        let global = self.globals.iter().map(|(_, global)| global).find(is_plain);
        global.map(|global| global.declared).or(self.formula(0).map(|(_, entry)| entry.name.span))
    }
}

impl<'a> Resolver<'_, 'a> {
    /// What a later layer declares counts only if the name would otherwise mean nothing.
    pub fn meanings(&self, name: &Name) -> Meanings<'a> {
        let (book, text) = (self.book, name.text.as_str());
        let distance = |origin: Span| book.layers.distance(name.span, origin);
        let declared = self.symbols.globals.get(text).into_iter().flatten();
        let mut globals: Vec<_> = declared.map(|global| (distance(global.origin), global.clone())).collect();
        globals.sort_by_key(|one| one.0);
        let definitions = book.definitions(text).map(|entry| (distance(entry.original().name.span), entry));
        let mut definition = match self.scope.entry.and_then(|entry| entry.previous.as_deref()) {
            Some(previous) if text == "previous" => Some((Distance::Beside, previous)),
            _ => definitions.min_by_key(|one| one.0),
        };
        let mut face = self.world.find_face(text).map(|face| (distance(self.symbols.face_origins[face].1), face));
        let nearest = [globals.first().map(|one| one.0), definition.map(|one| one.0), face.map(|one| one.0)];
        if nearest.into_iter().flatten().any(|distance| distance < Distance::Later)
            || BuiltIn::named(text).is_some_and(|built_in| !built_in.is_weak())
            || self.cell(text).is_some()
        {
            globals.retain(|one| one.0 < Distance::Later);
            definition.take_if(|one| one.0 == Distance::Later);
            face.take_if(|one| one.0 == Distance::Later);
        }
        // A value that a library gains must not take the place of a game's card, or of a fact about `it`.
        let own = [globals.first().map(|one| one.0), face.map(|one| one.0)].into_iter().flatten().min();
        definition.take_if(|&mut (distance, entry)| {
            matches!(distance, Distance::Library(_))
                && own.is_some_and(|own| own < distance)
                && entry.item.body().is_none()
                && entry.parameters().is_empty()
        });
        Meanings { globals, definition, face: face.map(|one| one.1) }
    }

    /// A place called `Top` or `Board` leaves those words in small letters to the language.
    pub fn cell(&self, text: &str) -> Option<usize> {
        let board = &self.world.board;
        board.find(text).filter(|&cell| BuiltIn::named(text).is_none() || board.name(cell) == text)
    }

    pub fn definition(&self, name: &Name) -> Option<&'a Entry<'a>> {
        self.meanings(name).definition.map(|(_, entry)| entry)
    }

    /// The error for a variable or setting that no use could tell from something declared beside it.
    pub fn twin_error(&self, name: &Name, global: &Global) -> Option<Diagnostic> {
        let others = self.meanings(&Name { span: global.origin, ..name.clone() });
        let is_twin =
            |other: &Global| other.subject == global.subject && (other.subject.is_some() || other.ty == global.ty);
        let twins = others.globals.iter().filter(|one| is_twin(&one.1)).map(|one| (one.0, one.1.declared));
        let formula = others.formula(0).filter(|_| global.subject.is_none()).map(|one| (one.0, one.1.name.span));
        let (_, twin) = twins.chain(formula).find(|one| one.0 == Distance::Beside)?;
        Some(
            Diagnostic::error(name.span, format!("no rule could tell this `{}` from the other", name.text))
                .also(twin, "this has the same name")
                .hint("give one of them another name"),
        )
    }

    /// Whether it takes a wanted type to tell what the name means.
    pub fn is_ambiguous(&self, name: &Name) -> bool {
        let found = self.meanings(name);
        let has_weak_word = found.globals.iter().any(|(_, global)| global.is_weak && global.is_word());
        let is_place = self.world.board.is_map() && self.cell(&name.text).is_some();
        has_weak_word
            || (is_place && !found.is_empty())
            || found.globals.len() + usize::from(EVERYDAY_WORDS.contains(&name.text.as_str())) > 1
    }
}
