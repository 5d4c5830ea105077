//! Text to rows and fields, however a spreadsheet saved it.

use std::borrow::Cow;

use crate::diagnostic::Diagnostic;
use crate::source::{Edition, Sources, Span};
use crate::syntax::ast::Name;

/// Where a table's text is, and what it came from.
#[derive(Clone, Debug)]
pub struct Origin {
    pub text: Span,
    pub medium: Medium,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Medium {
    RuleFile,
    /// With the name of its encoding.
    TextFile(&'static str),
    /// With the name of the sheet.
    Workbook(String),
}

impl Origin {
    /// What could stand between its fields.
    pub fn separators(&self) -> &'static [u8] {
        if let Medium::Workbook(_) = self.medium { b"," } else { b",;\t|" }
    }

    pub fn rows(&self, sources: &Sources, separator: u8) -> Vec<Row> {
        split(sources, self.text, separator, self.medium == Medium::RuleFile)
    }
}

pub struct Row {
    /// As a spreadsheet counts rows, or in a rule file its line.
    pub number: usize,
    /// Trimmed, each with its place. At least one has something in it.
    pub fields: Vec<Name>,
    /// Whether a quote is never closed, so that this row has swallowed those below.
    pub runs_on: bool,
}

impl Row {
    pub fn text(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", |field| &field.text)
    }

    /// The place of that field, or of the last if the row stops short.
    pub fn span(&self, column: usize) -> Span {
        self.fields[column.min(self.fields.len() - 1)].span
    }

    /// The texts that are not empty, with their columns.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.fields.iter().map(|field| field.text.as_str()).enumerate().filter(|(_, text)| !text.is_empty())
    }
}

/// The rows that have anything in them. `inline` tables may have comments.
fn split(sources: &Sources, whole: Span, separator: u8, inline: bool) -> Vec<Row> {
    let text = sources.text(whole);
    let bytes = match sources.edition {
        Edition::First => Cow::from(text.as_bytes()),
        Edition::Current => with_quotes_first(text.as_bytes(), separator).into(),
    };
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(&*bytes);
    let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
    let (mut number, mut end) = (sources.line_and_column(whole).0, 0);
    while reader.read_record(&mut record).unwrap_or(false) {
        // The reader passes over empty lines, but a spreadsheet gives them numbers.
        let blank_lines = text[end..].bytes().take_while(|&byte| byte == b'\n').count();
        let start = end + blank_lines;
        end = reader.position().byte() as usize;
        number += blank_lines;
        let written = &text[start..end];
        let runs_on = record.iter().any(|field| field.contains('\n')) && written.matches('"').count() % 2 == 1;
        let place = Span::new(whole.file, whole.start as usize + start, whole.start as usize + end);
        let fields = locate(&record, written, place, inline);
        // A rule drawn under the headers, or the fence of a code block, is no row.
        if fields.iter().any(|field| field.text.contains(|c| !"-=:`".contains(c))) {
            rows.push(Row { number, fields, runs_on });
        }
        number += if inline { written.matches('\n').count() } else { 1 };
    }
    rows
}

pub fn refuse_open_quote(rows: &[Row]) -> Result<(), Diagnostic> {
    match rows.last() {
        Some(Row { runs_on: true, number, fields }) => Err(Diagnostic::error(
            fields[fields.len() - 1].span,
            format!("row {number}, column {}: a `\"` is opened here and never closed", fields.len()),
        )),
        _ => Ok(()),
    }
}

/// The reader knows a quoted field only by its first byte, but people type `a, "b, c"`.
/// This moves the quote in front of the spaces, so that every place stays where it was.
fn with_quotes_first(text: &[u8], separator: u8) -> Vec<u8> {
    let after_spaces = |from: usize| from + text[from..].iter().take_while(|&&byte| byte == b' ').count();
    let ends_field = |at: usize| text.get(at).is_none_or(|&byte| byte == separator || byte == b'\n');
    let after_closing_quote = |mut at: usize| loop {
        at += text[at..].iter().position(|&byte| byte == b'"')? + 1;
        if text.get(at) != Some(&b'"') {
            return Some(at);
        }
        at += 1;
    };
    let (mut moved, mut at) = (text.to_vec(), 0);
    while at < text.len() {
        let first = after_spaces(at);
        if text.get(first) == Some(&b'"') {
            let Some(end) = after_closing_quote(first + 1) else { break };
            if first == at || ends_field(after_spaces(end)) {
                moved.swap(at, first);
                at = end;
            }
        }
        while !ends_field(at) {
            at += 1;
        }
        at += 1;
    }
    moved
}

/// The reader gives no place for a field, so each is looked for from the end of the one before.
fn locate(record: &csv::StringRecord, written: &str, place: Span, inline: bool) -> Vec<Name> {
    let (mut fields, mut at) = (Vec::new(), 0);
    for field in record {
        let before_comment = field.split_once('#').filter(|_| inline).map(|(before, _)| before);
        let field = before_comment.unwrap_or(field).trim();
        let piece = field.split(['"', '\n']).next().unwrap_or(field);
        let (start, end) = written[at..].find(piece).map_or((at, at), |found| (at + found, at + found + piece.len()));
        fields.push(Name {
            text: field.to_string(),
            span: Span::new(place.file, place.start as usize + start, place.start as usize + end),
        });
        at = end;
        if before_comment.is_some() {
            break;
        }
    }
    fields
}
