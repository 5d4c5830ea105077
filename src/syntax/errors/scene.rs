//! The spot where a parse stopped, and what surrounds it.

use pest::error::{Error, InputLocation};

use super::tokens::{self, Token};
use crate::source::Span;
use crate::syntax::Rule;

/// What kind of line may stand somewhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Declarations,
    Statements,
    Card,
    Strategy,
    Example,
    Drawing,
}

pub struct Scene<'a> {
    file: u32,
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub expected: &'a [Rule],
    /// The token that the parser stopped at.
    pub at: usize,
    /// The first token of the declaration or statement that it was reading.
    pub clause: usize,
    pub place: Place,
    /// The brackets that are open there, outermost first, each with the kind of line inside it.
    pub open: Vec<(usize, Place)>,
}

pub fn position(error: &Error<Rule>) -> usize {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    at
}

impl<'a> Scene<'a> {
    pub fn new(file: u32, text: &'a str, position: usize, expected: &'a [Rule]) -> Self {
        let tokens = tokens::split(text);
        let at = tokens.iter().position(|token| token.end() > position).unwrap_or(tokens.len() - 1);
        let mut scene =
            Self { file, text, tokens, expected, at, clause: 0, place: Place::Declarations, open: Vec::new() };
        (0..at).for_each(|index| scene.pass(index));
        scene
    }

    /// Keeps track of the clause and the brackets over one token that the parser accepted.
    fn pass(&mut self, index: usize) {
        let opening = self.opening().text;
        let in_brackets = self.open.last().is_some_and(|&(opener, _)| !self.tokens[opener].is("{"));
        let around = |scene: &Self| scene.open.last().map_or(Place::Declarations, |&(_, place)| place);
        let takes_no_body = matches!(
            opening,
            "restrict" | "allow" | "variable" | "score" | "measure" | "note" | "timing" | "order" | "route"
        );
        let is_set = || self.tokens[self.clause..index].iter().take(4).any(|token| token.is("where"));
        let body = match (self.place, opening) {
            (Place::Declarations, "card") | (Place::Card, "while") => Place::Card,
            (Place::Declarations, "cards") if is_set() => Place::Card,
            (Place::Declarations, "strategy") => Place::Strategy,
            _ => Place::Statements,
        };
        let next_place = match self.tokens[index].text {
            "(" | "[" if self.place != Place::Drawing => return self.open.push((index, self.place)),
            ")" | "]" if in_brackets => return self.open.truncate(self.open.len() - 1),
            "{" => {
                let inside = match (self.place, opening) {
                    _ if body != Place::Statements => body,
                    (Place::Example, _)
                    | (Place::Card, "pattern")
                    | (Place::Statements, "board")
                    | (Place::Declarations, "board" | "pattern" | "cards" | "places" | "routes") => Place::Drawing,
                    (Place::Declarations, "house") => Place::Declarations,
                    (Place::Declarations, "example") => Place::Example,
                    _ => Place::Statements,
                };
                self.open.push((index, inside));
                inside
            }
            "}" => {
                self.open.pop();
                around(self)
            }
            ":" if !in_brackets && !takes_no_body && !matches!(self.place, Place::Example | Place::Drawing) => body,
            "\n" if in_brackets => return,
            "\n" if self.tokens[index - 1].is(":") && !takes_no_body => self.place,
            "\n" if matches!(self.tokens[index - 1].text, "=" | ":") => return,
            "\n" => around(self),
            _ => return,
        };
        (self.clause, self.place) = (index + 1, next_place);
    }

    /// The token at that index, or the file's end.
    pub fn token(&self, index: usize) -> &Token<'a> {
        &self.tokens[index.min(self.tokens.len() - 1)]
    }

    pub fn found(&self) -> &Token<'a> {
        &self.tokens[self.at]
    }

    /// The last word or symbol that the parser accepted.
    pub fn before(&self) -> Option<&Token<'a>> {
        self.tokens[..self.at].iter().rfind(|token| !token.ends_line())
    }

    /// The index of the word that says what the clause is.
    pub fn opening_index(&self) -> usize {
        let (first, second) = (self.token(self.clause), self.token(self.clause + 1));
        self.clause + usize::from(first.is("replace") && !second.ends_line() || first.is("else") && second.is("if"))
    }

    pub fn opening(&self) -> &Token<'a> {
        self.token(self.opening_index())
    }

    pub fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    pub fn wants_value(&self) -> bool {
        [Rule::formula, Rule::operand, Rule::argument, Rule::area].into_iter().any(|rule| self.expects(rule))
    }

    pub fn span(&self, token: &Token) -> Span {
        Span::new(self.file, token.start, if token.ends_line() { token.start } else { token.end() })
    }

    /// Just after the last token that was accepted, where something is missing.
    pub fn gap(&self) -> Span {
        self.before().map_or(Span::new(self.file, 0, 0), |before| self.end_of(before))
    }

    pub fn end_of(&self, token: &Token) -> Span {
        Span::new(self.file, token.end(), token.end())
    }

    pub fn gap_or_found(&self) -> Span {
        if self.found().ends_line() { self.gap() } else { self.span(self.found()) }
    }
}
