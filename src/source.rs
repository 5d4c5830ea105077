//! The text that a game came from, and places in it.

use std::fmt;

/// A stretch of one file, in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: u32, start: usize, end: usize) -> Self {
        Self { file, start: start as u32, end: end as u32 }
    }

    pub fn covers(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    pub fn bytes(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The empty span just after it.
    pub fn at_end(self) -> Span {
        Span { start: self.end, ..self }
    }

    /// From the start of this span to the end of `other`.
    pub fn to(self, other: Span) -> Span {
        Span { end: other.end, ..self }
    }
}

/// With the flag `-` it writes nothing, so that rules can be compared whatever their layout.
impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if f.sign_minus() { Ok(()) } else { write!(f, "{}..{}", self.start, self.end) }
    }
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: String,
    /// What a saved game keeps it under: its tidied path, and for a workbook `#` and the sheet.
    pub key: String,
    pub text: String,
}

/// Which meaning rule files have, where a correction has changed it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edition {
    /// As release 1 read them, faults included, so that its saved games replay as they were played.
    First,
    #[default]
    Current,
}

/// Every file behind one game. A [`Span`] indexes into it.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub files: Vec<SourceFile>,
    pub edition: Edition,
}

impl Sources {
    pub fn add(&mut self, path: String, text: String) -> u32 {
        self.files.push(SourceFile { key: path.clone(), path, text });
        self.files.len() as u32 - 1
    }

    pub fn file(&self, span: Span) -> &SourceFile {
        &self.files[span.file as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span).text[span.bytes()]
    }

    /// The text without the indent of its first line, and with nothing that a terminal would obey.
    pub fn excerpt(&self, span: Span) -> String {
        let line = self.file(span).text[..span.start as usize].rsplit('\n').next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        let lines = self
            .text(span)
            .lines()
            .map(|line| printable(&line.strip_prefix(indent).unwrap_or(line).replace('\t', "  ")));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The line and column where the span starts, both counted from 1.
    pub fn line_and_column(&self, span: Span) -> (usize, usize) {
        let before = &self.file(span).text[..span.start as usize];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }

    /// `path:line`, as editors and terminals link it.
    pub fn place(&self, span: Span) -> String {
        format!("{}:{}", printable(&self.file(span).path), self.line_and_column(span).0)
    }
}

/// Whether a terminal would obey the character rather than show it.
pub fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Replaces whatever a terminal would obey rather than show.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if steers(c) { '\u{fffd}' } else { c }).collect()
}

/// The same, with a space for each line break or tab.
pub fn on_one_line(text: &str) -> String {
    printable(&text.replace(['\n', '\t'], " "))
}

/// Quotes a word for a shell, if it needs that.
pub fn shell_word(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./,=:".contains(c));
    if is_plain { word.to_string() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
