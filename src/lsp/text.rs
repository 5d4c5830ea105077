//! A file as the editor has it and as the compiler does, and the way between their places.
//!
//! The editor counts UTF-16 units in its own text. The compiler counts bytes, with `\n` line ends and composed accents.

use std::borrow::Cow;

use lsp_types::{Position, Range};

use crate::load::text::decode;

pub struct Text {
    pub written: String,
    pub normal: String,
    written_starts: Vec<usize>,
    normal_starts: Vec<usize>,
}

impl Text {
    pub fn new(written: String) -> Self {
        let normal = decode(written.as_bytes()).0;
        Self { written_starts: line_starts(&written), normal_starts: line_starts(&normal), written, normal }
    }

    /// A place past the end of its line, or of the file, is at that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.normal_starts.get(position.line as usize) else { return self.normal.len() };
        let (written, normal) = self.lines(position.line as usize);
        start + normal.floor_char_boundary(composed(&written[..bytes_in(written, position.character)]).len())
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.normal_starts.partition_point(|&start| start <= offset) - 1;
        let ((written, normal), column) = (self.lines(line), offset - self.normal_starts[line]);
        let end = if written == normal {
            written.floor_char_boundary(column)
        } else {
            let ends: Vec<usize> = written.char_indices().map(|(at, _)| at).chain([written.len()]).collect();
            ends[ends.partition_point(|&end| composed(&written[..end]).len() <= column) - 1]
        };
        let before = &written[..end];
        Position::new(line as u32, if before.is_ascii() { end } else { before.encode_utf16().count() } as u32)
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// The text with each range replaced. They must be in order.
    pub fn edited<'a>(&self, edits: impl IntoIterator<Item = (Range, &'a str)>) -> Self {
        let written_offset = |position: Position| match self.written_starts.get(position.line as usize) {
            Some(start) => start + bytes_in(self.lines(position.line as usize).0, position.character),
            None => self.written.len(),
        };
        let (mut text, mut end) = (String::new(), 0);
        for (range, replacement) in edits {
            let start = written_offset(range.start).max(end);
            text.extend([&self.written[end..start], replacement]);
            end = written_offset(range.end).max(start);
        }
        Self::new(text + &self.written[end..])
    }

    /// That line in each form, without its end.
    fn lines(&self, number: usize) -> (&str, &str) {
        fn line<'a>(text: &'a str, starts: &[usize], number: usize) -> &'a str {
            text[starts[number]..starts.get(number + 1).copied().unwrap_or(text.len())].trim_end_matches(['\r', '\n'])
        }
        (line(&self.written, &self.written_starts, number), line(&self.normal, &self.normal_starts, number))
    }
}

fn line_starts(text: &str) -> Vec<usize> {
    let ends = text.match_indices(['\r', '\n']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
    std::iter::once(0).chain(ends.map(|(at, _)| at + 1)).collect()
}

fn bytes_in(line: &str, units: u32) -> usize {
    let mut passed = 0;
    let is_beyond = |c: char| {
        passed += c.len_utf16();
        passed > units as usize
    };
    line.find(is_beyond).unwrap_or(line.len())
}

fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { decode(text.as_bytes()).0.into() }
}
