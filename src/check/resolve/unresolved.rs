//! Says why a name means nothing where it stands.

use super::Resolver;
use crate::check::builtins::BuiltIn;
use crate::compose::Entry;
use crate::diagnostic::{Diagnostic, counted};
use crate::model::{Kind, Type};
use crate::source::Span;
use crate::syntax::ast::{Name, Namespace};

impl Resolver<'_, '_> {
    /// Explains why a name means nothing with that many arguments.
    pub fn unresolved(&self, name: &Name, given: usize) -> Diagnostic {
        let Name { text, span } = name;
        let error = |message: String| Diagnostic::error(*span, message);
        let (found, built_in) = (self.meanings(name), BuiltIn::named(text).map(BuiltIn::signature));
        let declared = |entry: &&Entry| entry.name.text == *text;
        if let Some((_, entry)) = found.definition.filter(|one| one.1.parameters().len() == given) {
            has_no_value(entry, *span)
        } else if let Some((_, entry)) = found.definition {
            let wanted = entry.parameters();
            let usage = wanted.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join(", ");
            let error = error(format!("`{text}` takes {}, but is given {given}", counted(wanted.len(), "value")))
                .also(entry.name.span, format!("it is defined as `{text}({usage})`"));
            match self.scope.names.all().last().filter(|_| (wanted.len(), given) == (1, 0)) {
                Some((nearest, _)) => error.hint(format!("say whose, as in `{}.{text}`", nearest.text)),
                None => error,
            }
        } else if let Some(Type::One(kind)) = found.applied().find_map(|(_, global)| global.subject) {
            let whose = self.world.kind_name(kind);
            let owner = match kind {
                Kind::Player => "me",
                Kind::Card | Kind::Cell | Kind::Route
                    if let Some((name, _)) = self.scope.names.all().iter().rfind(|one| one.1.ty == Type::One(kind)) =>
                {
                    &name.text
                }
                _ => whose,
            };
            error(format!("which {whose}'s `{text}` is this?")).hint(format!("say which, as in `{owner}.{text}`"))
        } else if let Some(built_in) = built_in.filter(|_| given == 0) {
            // A word such as `cell` is more often a slip for a local name than a use of the built-in.
            self.unknown_name(name, given).hint(format!("the built-in `{text}` is written {}", built_in.usage))
        } else if text == "this" && given == 0 {
            error("there is no `this` here".to_string())
                .hint("`this` is a card, inside its own `card NAME { ... }`; pass it to a definition as a value")
        } else if text == "mod" && given == 2 {
            error("`mod` goes between its numbers".to_string()).hint("for example: `turn_number mod 2`")
        } else if text == "top" && given == 2 {
            error("`top` is one card, and takes no number".to_string())
                .hint("for the top three cards, write `deck where count(above) < 3`; to move them, use `deal`")
        } else if let Some(built_in) = built_in {
            error(format!("`{text}` cannot be used with {}", counted(given, "value")))
                .hint(format!("write {}", built_in.usage))
        } else if given > 0 && (self.scope.local(text).is_some() || !found.globals.is_empty()) {
            error(format!("`{text}` does not belong to anything"))
                .hint(format!("write `{text}` on its own, or declare it `per player`"))
        } else if text == "previous" {
            error("`previous` means the rule that this one replaces, but it replaces none".to_string())
                .hint("begin the rule with `replace`")
        } else if let Some(entry) = self.book.inactive().find(declared) {
            match entry.origin.house.filter(|_| !entry.removed) {
                Some(house) => error(format!("`{text}` exists only with the house rule `{}`", house.text))
                    .also(entry.name.span, "it is declared here")
                    .hint(format!(
                        "add `needs {}` to the house rule that uses it, or move it out of `{}`",
                        house.text, house.text
                    )),
                None => error(format!("`{text}` has been removed from the game"))
                    .also(entry.name.span, "it was declared here"),
            }
        } else if let Some(entry) = self.book.entries().find(declared) {
            let noun = entry.item.namespace.noun();
            let error =
                error(format!("the {noun} `{text}` cannot be used here")).also(entry.name.span, "it is declared here");
            match entry.item.namespace {
                Namespace::Action => {
                    error.hint(format!("offer it with `ask me to {text}`, or test it with `can({text})`"))
                }
                Namespace::Die => error.hint(format!("throw it with `random({text})`")),
                Namespace::Stat => error.label("a stat has no value before the game starts"),
                Namespace::Event => error.hint(format!("raise it with `announce {text}(...)`")),
                Namespace::Setting | Namespace::Team | Namespace::Region | Namespace::Pattern | Namespace::Property | Namespace::Cards | Namespace::Piece | Namespace::Zone | Namespace::Variable => error.label("it is not known yet").hint(
                    "a declaration can use those of its kind above it, and those of earlier kinds: settings, players, teams, the board, patterns, regions, properties, cards, zones, variables",
                ),
                _ => error,
            }
        } else {
            self.unknown_name(name, given)
        }
    }

    fn unknown_name(&self, Name { text, span }: &Name, given: usize) -> Diagnostic {
        let board = &self.world.board;
        let is_it = |(name, _): &&(String, Span)| name.to_lowercase() == text.to_lowercase();
        if let Some((_, removal)) = self.symbols.removed_places.iter().find(is_it) {
            return Diagnostic::error(*span, format!("`{text}` has been removed from the map"))
                .also(*removal, "by this");
        }
        let row = text.get(1..).is_some_and(|row| !row.is_empty() && row.bytes().all(|byte| byte.is_ascii_digit()));
        if row
            && given == 0
            && text.starts_with(|c: char| c.is_ascii_alphabetic())
            && board.size() > 0
            && !board.is_map()
            && text[1..] != *"0"
        {
            let corner = board.name(board.size() - 1);
            return Diagnostic::error(*span, format!("the board has no cell `{text}`"))
                .hint(format!("its corners are a1, at the bottom left, and {corner}"));
        }
        let locals = self.scope.names.all().iter().map(|(name, _)| name.text.as_str()).filter(|_| given == 0);
        let definitions = self.book.all(Namespace::Define).map(|entry| entry.name.text.as_str());
        let globals = self.symbols.globals.keys().map(String::as_str);
        let faces = self.world.faces.iter().map(|face| face.spellings[0].as_str()).filter(|_| text.len() > 3);
        let places = board.places.iter().map(|place| place.name.as_str());
        let built_ins = BuiltIn::ALL
            .iter()
            .map(|built_in| built_in.signature())
            .filter(|built_in| (*built_in.arity.start() == 0) == (given == 0))
            .map(|built_in| built_in.name);
        let error = Diagnostic::error(*span, format!("nothing is called `{text}` here"))
            .suggest(text, locals.chain(definitions).chain(globals).chain(faces).chain(places).chain(built_ins));
        match crate::load::libraries::library_declaring(text) {
            Some(library) => error.hint(format!("the library `{library}` has one: add the line `use {library}`")),
            None => error,
        }
    }
}

/// The error for using `entry` in a formula.
pub fn has_no_value(entry: &Entry, span: Span) -> Diagnostic {
    let error = if entry.item.body().is_some() {
        Diagnostic::error(span, format!("`{}` does something, but has no value", entry.name.text))
            .hint("a definition with a value is written `define name = formula`")
    } else {
        Diagnostic::error(
            span,
            format!("`previous` cannot stand for the {} that this replaces", entry.item.namespace.noun()),
        )
        .hint("write the whole of it again; `previous` is for a rule that is one formula, a region, or has a body")
    };
    error.also(entry.name.span, "it is declared here")
}
