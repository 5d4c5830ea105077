//! What an author says of the parts of a game, with the values of settings filled in.

use crate::compose::Entry;
use crate::diagnostic::Diagnostic;
use crate::load::Bundle;
use crate::model::World;
use crate::source::Span;
use crate::syntax::ast::{Change, Name, Namespace};

#[derive(Clone, Copy)]
pub struct Descriptions<'a> {
    pub bundle: &'a Bundle,
    pub world: &'a World,
}

impl Descriptions<'_> {
    /// The paragraphs above the declaration that has this place in it. An empty text ends a paragraph.
    pub fn at(&self, place: Span) -> Vec<String> {
        let lines = self.bundle.declaration_around(place).map_or(&[][..], |one| &one.description);
        let paragraph = |lines: &[Name]| {
            let lines: Vec<String> = lines.iter().map(|line| self.filled(line.text.trim())).collect();
            lines.join(" ")
        };
        lines.split(|line| line.text.trim().is_empty()).filter(|lines| !lines.is_empty()).map(paragraph).collect()
    }

    /// A replacement that says nothing of itself keeps the words of what it replaces.
    pub fn of(&self, entry: &Entry) -> Vec<String> {
        entry.versions().map(|version| self.at(version.name.span)).find(|words| !words.is_empty()).unwrap_or_default()
    }

    fn filled(&self, text: &str) -> String {
        let value = |name: &str| {
            let setting = self.world.settings.iter().find(|setting| setting.name == name.trim())?;
            Some(self.world.describe(setting.ty, &setting.value).replace('_', " "))
        };
        names_in_braces(text)
            .filter_map(|name| Some((name, value(name)?)))
            .fold(text.to_string(), |text, (name, value)| text.replace(&format!("{{{name}}}"), &value))
    }
}

fn names_in_braces(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// For each name in braces that is no setting's, in the file that was asked for.
pub fn warnings(bundle: &Bundle) -> Vec<Diagnostic> {
    let settings = || {
        bundle.units.iter().flat_map(|unit| unit.file.all_changes()).filter_map(|change| match change {
            Change::Add(item) if item.namespace == Namespace::Setting => Some(item.name.text.as_str()),
            _ => None,
        })
    };
    let lines = bundle.units.last().into_iter().flat_map(|unit| &unit.file.outline.0).flat_map(|one| &one.description);
    let names = lines.flat_map(|line| names_in_braces(&line.text).map(|name| (line.span, name.trim())));
    let warning = |(span, name): (Span, &str)| {
        Diagnostic::warning(span, format!("there is no setting called `{name}`, so this is printed with its braces"))
            .suggest(name, settings())
            .hint("in a description, `{NAME}` stands for the value of a setting")
    };
    names.filter(|(_, name)| settings().all(|setting| setting != *name)).map(warning).collect()
}
