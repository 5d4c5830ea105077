//! What each word of a game's files refers to.

use std::ops::Range;

use super::parts::{Part, Parts};
use super::project::Project;
use crate::check::{BuiltIn, Target};
use crate::load::Bundle;
use crate::source::Span;
use crate::syntax::ast::Namespace;
use crate::syntax::{self, Class, Cursor, Lexeme, is_word_character};

/// Names that the language binds by itself, at the place of something else.
const IMPLICIT: [&str; 3] = ["it", "this", "previous"];

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
    /// What it can name, if the grammar says.
    namespaces: &'static [Namespace],
    /// Whether it is in a move or a drawing, where no local name counts.
    is_literal: bool,
}

pub struct Names<'a> {
    pub project: &'a Project,
    pub bundle: &'a Bundle,
    pub parts: Parts<'a>,
}

impl<'a> Names<'a> {
    pub fn of(project: &'a Project) -> Option<Self> {
        let bundle = &project.rules.as_ref()?.bundle;
        Some(Self { project, bundle, parts: Parts::of(bundle) })
    }

    /// The names in a file, with those in moves, in drawings and between braces in texts.
    pub fn words(&self, file: u32) -> Vec<Word<'a>> {
        let text = &self.bundle.sources.files[file as usize].text;
        let words = |lexeme: &Lexeme| {
            let (class, start) = (lexeme.class(text), lexeme.range.start);
            let ranges = match class {
                Class::Name => Vec::from_iter(Some(0..lexeme.range.len())),
                Class::Text | Class::Phrase => words_in(&text[lexeme.range.clone()], class == Class::Text),
                _ => Vec::new(),
            };
            let word = |(index, range): (usize, Range<usize>)| Word {
                text: &text[start + range.start..start + range.end],
                span: Span::new(file, start + range.start, start + range.end),
                namespaces: if index == 0 || class == Class::Text { lexeme.namespaces() } else { &[] },
                is_literal: class == Class::Phrase,
            };
            ranges.into_iter().enumerate().map(word).collect::<Vec<_>>()
        };
        syntax::lexemes(text).unwrap_or_default().iter().flat_map(words).collect()
    }

    /// The one in the open file that the cursor is in, or just after.
    pub fn word_at(&self, offset: usize) -> Option<Word<'a>> {
        let place = self.project.span(offset..offset)?;
        self.words(place.file).into_iter().rfind(|word| word.span.covers(place))
    }

    pub fn built_in(&self, word: &Word) -> Option<BuiltIn> {
        BuiltIn::named(word.text).filter(|_| self.declarations(word).is_empty())
    }

    /// Where it is declared. A part that has been replaced has several places, and a group has those of its actions.
    pub fn declarations(&self, word: &Word) -> Vec<Span> {
        if IMPLICIT.contains(&word.text) {
            return Vec::new();
        }
        if let Some(part) = self.parts.named_at(word.span) {
            return vec![self.parts.origin(part.name.span)];
        }
        let Some(analysis) = self.project.analysis_at(word.span) else { return Vec::new() };
        let (targets, has_its_name) =
            (analysis.index.targets_at(word.span), |place: &Span| self.text(*place) == word.text);
        let is_built_in =
            targets.iter().any(|target| matches!(target, Target::BuiltIn(one) if one.signature().name == word.text));
        let declared = targets
            .into_iter()
            .filter_map(|target| if let Target::Declaration(place) = target { Some(place) } else { None });
        let (named, others): (Vec<Span>, Vec<Span>) = declared.partition(has_its_name);
        let globals = || analysis.names().filter(|one| one.name == word.text).map(|one| one.declared);
        if !named.is_empty() || is_built_in {
            named
        } else if analysis.index.declarations().contains(&word.span) || globals().any(|place| place == word.span) {
            vec![word.span]
        } else if !others.is_empty() {
            others
        } else {
            self.by_name_alone(word, globals().chain(analysis.card(word.text)).collect())
        }
    }

    /// For a word that the checker does not look at, as in a move or in a definition that nothing uses.
    fn by_name_alone(&self, word: &Word, globals: Vec<Span>) -> Vec<Span> {
        let text = &self.bundle.sources.file(word.span).text;
        let parts = |fits: &dyn Fn(Namespace) -> bool| {
            let named = self.parts.added().filter(|part| part.name.text == word.text && fits(part.namespace));
            named.map(|part| part.name.span).collect::<Vec<_>>()
        };
        let members = self.parts.added().filter(|part| part.groups().iter().any(|group| group.text == word.text));
        let members: Vec<Span> = members.map(|part| part.name.span).collect();
        if self.parts.0.iter().flat_map(Part::groups).any(|group| group.span == word.span) {
            return members;
        } else if !word.namespaces.is_empty() {
            return parts(&|namespace| word.namespaces.contains(&namespace));
        }
        if !word.is_literal && !text[..word.span.start as usize].ends_with('.') {
            // A name is known for a binder by the `in` after it.
            let end = word.span.end as usize;
            let end = end
                + text[end..]
                    .find(|c: char| c != ' ')
                    .filter(|&gap| text[end + gap..].starts_with("in "))
                    .map_or(0, |gap| gap + 2);
            if let Some(&(name, start)) = Cursor::at_end_of(&text[..end]).locals.iter().rfind(|one| one.0 == word.text)
            {
                return vec![Span::new(word.span.file, start, start + name.len())];
            }
        }
        if globals.is_empty() {
            parts(&|namespace| !word.is_literal || namespace == Namespace::Action)
        } else {
            globals
        }
    }

    /// Each place where the thing that was first declared there is named.
    pub fn references(&self, origin: Span, name: &str) -> Vec<Span> {
        let words = self.bundle.units.iter().flat_map(|unit| self.words(unit.number)).filter(|word| word.text == name);
        let refers = |word: &Word| self.declarations(word).iter().any(|&place| self.parts.origin(place) == origin);
        words.filter(refers).map(|word| word.span).collect()
    }

    pub fn text(&self, place: Span) -> &'a str {
        self.bundle.sources.text(place)
    }
}

fn words_in(text: &str, needs_braces: bool) -> Vec<Range<usize>> {
    let (mut words, mut counts) = (Vec::<Range<usize>>::new(), !needs_braces);
    for (at, c) in text.char_indices() {
        match c {
            '{' | '}' if needs_braces => counts = c == '{',
            '#' | '\n' if !needs_braces => counts = c == '\n',
            _ if !counts || !is_word_character(c) => {}
            _ if let Some(last) = words.last_mut().filter(|last| last.end == at) => last.end += c.len_utf8(),
            _ => words.push(at..at + c.len_utf8()),
        }
    }
    words
}
