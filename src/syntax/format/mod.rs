//! The formatter. It sets indents, spaces and blank lines, and leaves the line breaks to the author.

mod columns;

use super::lexemes::{Lexeme, lexemes};
use super::{Parsed, Rule};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use columns::{Cell, Line, Ruler};

const INDENT: usize = 2;
const BEFORE_COMMENT: usize = 2;

/// The text of file number 0, formatted. It must parse, examples and all.
pub fn format(text: &str) -> Parsed<String> {
    super::parse(0, text)?;
    let before = lexemes(text)?;
    let formatted = Formatter::new(text, &before).run();
    let parts = |text: &str, all: &[Lexeme]| -> Vec<_> {
        all.iter().map(|one| (one.rule, one.parent, text[one.range.clone()].replace(char::is_whitespace, ""))).collect()
    };
    // A few words mean one thing beside a bracket and another apart from it.
    match super::parse(0, &formatted).and_then(|_| lexemes(&formatted)) {
        Ok(after) if parts(text, &before) == parts(&formatted, &after) => Ok(formatted),
        _ => Err(Diagnostic::error(Span::default(), "this file would be read differently once it was formatted")),
    }
}

struct Formatter<'a> {
    text: &'a str,
    lexemes: &'a [Lexeme],
    lines: Vec<Line>,
    /// The line of each lexeme so far.
    line_of: Vec<usize>,
    /// The lexemes so far that are the `if` of a statement.
    ifs: Vec<usize>,
    ruler: Ruler<'a>,
}

impl<'a> Formatter<'a> {
    fn new(text: &'a str, lexemes: &'a [Lexeme]) -> Self {
        Self { text, lexemes, lines: Vec::new(), line_of: Vec::new(), ifs: Vec::new(), ruler: Ruler::new(text) }
    }

    fn run(mut self) -> String {
        let mut end = 0;
        for (number, lexeme) in self.lexemes.iter().enumerate() {
            let before = number.checked_sub(1).map(|before| &self.lexemes[before]);
            let gap = &self.text[end..lexeme.range.start];
            if before.is_none() || gap.contains('\n') {
                let (indent, is_closing) = (self.indent(lexeme), lexeme.rule == Rule::close_brace);
                self.comments(end, gap, indent + usize::from(is_closing) * INDENT);
                self.lines.pop_if(|line| is_closing && line.cells.is_empty());
                self.lines.push(Line { indent, cells: Vec::new() });
            }
            let is_apart = before.is_some_and(|before| !gap.contains('\n') && !self.are_joined(before, lexeme));
            self.line_of.push(self.lines.len() - 1);
            self.ifs.extend(((lexeme.rule, lexeme.parent) == (Rule::k_if, Rule::if_else)).then_some(number));
            self.add(self.spelling(lexeme), lexeme.range.start, usize::from(is_apart), gap);
            end = lexeme.range.end;
        }
        self.comments(end, &format!("{}\n", &self.text[end..]), 0);
        self.lines.pop_if(|line| line.cells.is_empty());
        columns::set_out(self.lines)
    }

    fn indent(&self, lexeme: &Lexeme) -> usize {
        let Some((from, levels)) = lexeme.indent else { return 0 };
        // Of two `if`s on one line, an `else` under the first would seem to be the first's.
        let earlier_if = self.ifs[..self.ifs.partition_point(|&one| one < from)].last();
        let is_doubtful =
            lexeme.rule == Rule::k_else && earlier_if.is_some_and(|&one| self.line_of[one] == self.line_of[from]);
        self.lines[self.line_of[from]].indent + levels.max(is_doubtful.into()) * INDENT
    }

    /// Adds what lies between two lines of rules. Blank lines come singly, and never at the top of a file or block.
    fn comments(&mut self, start: usize, gap: &str, indent: usize) {
        let is_after_opening =
            self.line_of.len().checked_sub(1).is_some_and(|last| self.lexemes[last].rule == Rule::open_brace);
        let (mut wants_blank, mut at) = (!self.lines.is_empty() && !is_after_opening, start);
        for piece in gap.split_inclusive('\n').filter(|piece| piece.ends_with('\n')) {
            let is_trailing = at == start && !self.lines.is_empty();
            match piece.find('#') {
                Some(hash) => {
                    if !is_trailing {
                        self.lines.push(Line { indent, cells: Vec::new() });
                        wants_blank = true;
                    }
                    let gap = if is_trailing { BEFORE_COMMENT } else { 0 };
                    self.add(piece[hash..].trim_end().to_string(), at + hash, gap, &piece[..hash]);
                }
                None if !is_trailing && std::mem::take(&mut wants_blank) => self.lines.push(Line::default()),
                None => {}
            }
            at += piece.len();
        }
    }

    fn add(&mut self, text: String, start: usize, gap: usize, written_gap: &str) {
        let is_padded = written_gap.contains('\t') || written_gap.chars().count() > gap;
        let cell = Cell { text, gap, written_at: self.ruler.column(start), is_padded };
        self.lines.last_mut().expect("a line has been begun").cells.push(cell);
    }

    fn are_joined(&self, before: &Lexeme, after: &Lexeme) -> bool {
        use Rule::*;
        let is_dots = |sign: &Lexeme| matches!(&self.text[sign.range.clone()], "." | "..") && sign.rule != move_text;
        match (before.rule, after.rule) {
            _ if is_dots(before) || is_dots(after) => true,
            (open_paren | open_bracket, _) | (_, close_paren | close_bracket | comma | colon) => true,
            (open_brace, close_brace) => true,
            (prefix, _) if &self.text[before.range.clone()] == "-" => true,
            // These may be the author's own definitions, used with brackets.
            (k_shuffle | k_show | k_reveal | k_silence, open_paren) => before.range.end == after.range.start,
            (_, open_paren) => matches!(after.parent, arguments | parameters | choices | event),
            (_, open_bracket) => after.parent == index,
            _ => false,
        }
    }

    fn spelling(&self, lexeme: &Lexeme) -> String {
        let written = &self.text[lexeme.range.clone()];
        match lexeme.rule {
            Rule::operator | Rule::move_text => written.split_whitespace().collect::<Vec<_>>().join(" "),
            Rule::given_value | Rule::route_kind => {
                written.replace(char::is_whitespace, "").replace(':', ": ").trim_end().to_string()
            }
            Rule::drawing => moved_drawing(written, self.lines.last().map_or(0, |line| line.indent)),
            _ => written.to_string(),
        }
    }
}

/// A drawing moves as a whole, so its rows stay as they lie to each other. One that begins beside its brace stays put.
fn moved_drawing(drawing: &str, indent: usize) -> String {
    let lines: Vec<&str> = drawing.split('\n').map(str::trim_end).collect();
    match &lines[..] {
        [first, rows @ .., last]
            if first.split('#').next().is_some_and(|code| code.trim() == "{") && last.trim() == "}" =>
        {
            let rows = textwrap::dedent(&rows.iter().map(|row| format!("{row}\n")).collect::<String>());
            format!("{first}\n{}{:indent$}}}", textwrap::indent(&rows, &" ".repeat(indent + INDENT)), "")
        }
        _ => lines.join("\n"),
    }
}
