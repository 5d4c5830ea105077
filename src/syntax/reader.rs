//! What every part of the tree builder shares: places, names and the depth count.

use std::collections::VecDeque;

use super::ast::{Declaration, Drawing, Name, Outline};
use super::{Pair, Parsed, Rule};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::{Span, printable};

pub struct Reader<'a> {
    pub file: u32,
    pub text: &'a str,
    /// Where the parsed text starts in the file. Not 0 for a formula inside a `say`, or for an example.
    pub offset: usize,
    depth: usize,
    /// The `if`s whose first bodies are being read, outermost first.
    pub open_ifs: Vec<Span>,
    pub outline: Outline,
}

impl<'a> Reader<'a> {
    pub fn new(file: u32, text: &'a str) -> Self {
        Self { file, text, offset: 0, depth: 0, open_ifs: Vec::new(), outline: Outline::default() }
    }

    pub fn span(&self, pair: &Pair) -> Span {
        // A rule that ends in something optional has swallowed the spaces and comment after it.
        // A tree too deep for this walk is about to be refused, and walking all of it at each level would be slow.
        let descent = std::iter::successors(Some(pair.clone()), |last| last.clone().into_inner().next_back());
        let last = descent.take(8 * limits::NESTING).last().unwrap_or_else(|| pair.clone());
        let end = last.as_span().start() + last.as_str().trim_end().len();
        Span::new(self.file, self.offset + pair.as_span().start(), self.offset + end)
    }

    /// A word, or a text without its quotes.
    pub fn name(&self, pair: Pair) -> Name {
        let mut characters = pair.as_str().trim_end().chars();
        if pair.as_rule() == Rule::text {
            characters.next();
            characters.next_back();
        }
        Name { text: printable(&characters.as_str().replace('\t', " ")), span: self.span(&pair) }
    }

    /// The names in a list, with or without brackets round it.
    pub fn names(&self, pair: Pair) -> Vec<Name> {
        let names = pair.into_inner().flatten().filter(|inner| inner.as_rule() == Rule::name);
        names.map(|name| self.name(name)).collect()
    }

    pub fn drawing(&self, pair: Pair) -> Drawing {
        let span = self.span(&pair);
        let rows = Parts::of(pair).map(|row| row.into_inner().map(|mark| self.name(mark)).collect());
        Drawing { rows: rows.collect(), span }
    }

    /// Adds a declaration to the outline, before any inside it.
    pub fn note_declaration(&mut self, description: Option<Pair>, declaration: &Pair) {
        let description = description.into_iter().flat_map(Parts::of).map(|text| self.name(text)).collect();
        self.outline.0.push(Declaration { span: self.span(declaration), description });
    }

    /// Runs `read` that many levels deeper. Later phases recurse on the tree, so depth is capped.
    pub fn nested<T>(&mut self, levels: usize, span: Span, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth + levels > limits::NESTING {
            return Err(too_deep(span));
        }
        self.depth += levels;
        let result = read(self);
        self.depth -= levels;
        result
    }
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(Span { end: span.start, ..span }, "this is nested too deeply")
        .label(format!("more than {} brackets, blocks or operators inside one another", limits::NESTING))
        .hint("give some of the parts names with `define` or `let`")
}

/// The children of a pair, without the punctuation that tells nothing.
pub struct Parts<'a>(VecDeque<Pair<'a>>);

impl<'a> Parts<'a> {
    pub fn of(pair: Pair<'a>) -> Self {
        use Rule::*;
        let tells = |inner: &Pair| {
            let bracket = matches!(
                inner.as_rule(),
                open_brace | close_brace | open_paren | close_paren | open_bracket | close_bracket
            );
            !bracket && !matches!(inner.as_rule(), comma | dot | line_end | EOI)
        };
        Self(pair.into_inner().filter(tells).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The next part, if it is a `rule`.
    pub fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.pop_front_if(|next| next.as_rule() == rule)
    }

    pub fn has(&mut self, rule: Rule) -> bool {
        self.optional(rule).is_some()
    }

    /// The part that follows `keyword`, if that comes next.
    pub fn after(&mut self, keyword: Rule) -> Option<Pair<'a>> {
        self.optional(keyword).map(|_| self.part())
    }

    pub fn part(&mut self) -> Pair<'a> {
        self.next().expect("the grammar requires another part")
    }

    /// The next part, with the description above it if it has one.
    pub fn described(&mut self) -> Option<(Option<Pair<'a>>, Pair<'a>)> {
        Some((self.optional(Rule::description), self.next()?))
    }

    /// The next `rule`, skipping the keywords before it.
    pub fn required(&mut self, rule: Rule) -> Pair<'a> {
        self.find(|part| part.as_rule() == rule).expect("the grammar requires this part")
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.pop_front()
    }
}
