//! Turns one part of a game into a rule of the book, with its description and the house rules that bear on it.

use std::collections::BTreeSet;

use super::document::{Mark, Rule, heading};
use crate::compose::{Entry, Rulebook};
use crate::game::{Game, Rules};
use crate::load::words_of;
use crate::model::Model;
use crate::publish::face::{Faces, Linking};
use crate::render::descriptions::Descriptions;
use crate::render::overview::Overview;
use crate::source::Span;
use crate::syntax::ast::{House, Namespace};

/// A rule that names one of these changes along with it.
const USED_BY_NAME: [Namespace; 4] = [Namespace::Define, Namespace::Setting, Namespace::Pattern, Namespace::Region];

pub struct Author<'a> {
    pub rules: &'a Rules,
    pub game: &'a Game,
    pub book: &'a Rulebook<'a>,
    pub faces: &'a Faces,
    pub linking: Linking,
    /// Whether the reader may see the text of the rule file.
    pub quotes_source: bool,
}

impl<'a> Author<'a> {
    pub(super) fn model(&self) -> &'a Model {
        self.game.model()
    }

    pub(super) fn overview(&self) -> Overview<'a> {
        Overview { game: self.game, book: self.book, houses: self.rules.houses(), summary: None }
    }

    pub(super) fn descriptions(&self) -> Descriptions<'a> {
        Descriptions { bundle: &self.rules.bundle, world: &self.model().world }
    }

    pub(super) fn is_described(&self, entry: &Entry) -> bool {
        !self.descriptions().of(entry).is_empty()
    }

    /// Without its source, which says little of a thing that is only declared.
    pub(super) fn thing(&self, entry: &Entry) -> Rule {
        let (name, description) = (heading(&entry.name.text), self.descriptions().of(entry));
        Rule { name, description, marks: self.marks(entry), ..Rule::default() }
    }

    pub(super) fn rule(&self, entry: &Entry) -> Rule {
        let (rule, declaration) = (self.thing(entry), self.rules.bundle.declaration_around(entry.name.span));
        // One that is nothing but its keyword and its steps is told by those.
        let has_own_text =
            self.own_words(entry).iter().filter(|word| !word.is_empty() && **word != "replace").count() > 1;
        let is_quoted = self.quotes_source && rule.description.is_empty() && has_own_text;
        let source = declaration.filter(|_| is_quoted).map(|one| self.game.sources.excerpt(one.span));
        Rule { source, ..rule }
    }

    /// The steps that are written inside it, with their descriptions.
    fn inner_parts(&self, entry: &Entry) -> impl Iterator<Item = Span> {
        let own = self.rules.bundle.declaration_around(entry.name.span).map(|one| one.span).unwrap_or_default();
        let all = self
            .rules
            .bundle
            .units
            .iter()
            .filter(move |unit| unit.number == own.file)
            .flat_map(|unit| &unit.file.outline.0);
        let inner = all.filter(move |one| own.covers(one.span) && one.span != own);
        inner.map(|one| one.description.first().map_or(one.span, |words| words.span.to(one.span)))
    }

    fn marks(&self, entry: &Entry) -> Vec<Mark> {
        // Older words may no longer be true of a replacement, so whatever made it must speak for itself.
        let is_silent = |version: &&Entry| self.descriptions().at(version.name.span).is_empty();
        let newest_words = entry.versions().take_while(is_silent).count();
        let own = entry
            .versions()
            .enumerate()
            .map(|(age, version)| (version, age < newest_words && version.previous.is_some()));
        let used =
            self.used_by(entry).into_iter().flat_map(Entry::versions).filter(|version| version.previous.is_some());
        let mut marks = Vec::<Mark>::new();
        for (version, needs_note) in own.chain(used.map(|version| (version, true))) {
            let mark = self.mark(version, needs_note);
            marks.extend(mark.filter(|mark| marks.iter().all(|known| known.label != mark.label)));
        }
        marks
    }

    fn mark(&self, version: &Entry, needs_note: bool) -> Option<Mark> {
        let (label, note) = match version.origin.house {
            Some(name) => {
                (format!("House rule: {}", name.text.replace('_', " ")), self.house(&name.text)?.description.as_ref())
            }
            None => {
                let header = self.rules.bundle.units[version.origin.layer / 2].file.header.as_ref();
                let header = header.filter(|header| header.extends.is_some())?;
                (format!("Variant: {}", header.title.text), header.summary.as_ref())
            }
        };
        Some(Mark { label, note: note.filter(|_| needs_note).map(|note| note.text.clone()) })
    }

    fn house(&self, name: &str) -> Option<&'a House> {
        self.rules.houses().all.into_iter().map(|(house, _)| house).find(|house| house.name.text == name)
    }

    /// The definitions, settings, patterns and regions that it names outside its steps, directly or not.
    fn used_by(&self, entry: &Entry) -> Vec<&'a Entry<'a>> {
        let (mut found, mut seen) = (Vec::<&Entry>::new(), BTreeSet::new());
        let mut waiting: Vec<&str> = entry.versions().flat_map(|version| self.own_words(version)).collect();
        while let Some(word) = waiting.pop() {
            if word != entry.name.text && seen.insert(word) {
                let named = USED_BY_NAME.iter().filter_map(|&namespace| self.book.get(namespace, word));
                found.extend(named.inspect(|used| waiting.extend(used.versions().flat_map(|one| self.own_words(one)))));
            }
        }
        found
    }

    fn own_words(&self, version: &Entry) -> Vec<&'a str> {
        let Some(whole) = self.rules.bundle.declaration_around(version.name.span) else { return Vec::new() };
        let (mut from, mut pieces) = (whole.span.start, Vec::new());
        for inner in self.inner_parts(version).chain([Span { start: whole.span.end, ..whole.span }]) {
            pieces.extend((inner.start >= from).then_some(Span { start: from, end: inner.start, ..whole.span }));
            from = from.max(inner.end);
        }
        pieces.into_iter().flat_map(|piece| words_of(self.game.sources.text(piece))).collect()
    }
}
