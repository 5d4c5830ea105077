//! Text to rows and fields, however a spreadsheet saved it.

use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Diagnostic;
use crate::source::{Sources, Span, printable};
use crate::syntax::ast::Name;

const SEPARATORS: [u8; 4] = *b",;\t|";

pub struct Row {
    /// As a spreadsheet counts rows, or in a rule file its line.
    pub number: usize,
    /// Trimmed, each with its place. At least one has something in it.
    pub fields: Vec<Name>,
    /// Whether a quote is never closed, so that this row has swallowed those below.
    runs_on: bool,
}

/// The row of headers, which has a `name` in it, and then the rest. `inline` tables may have comments.
pub fn read(sources: &Sources, whole: Span, inline: bool) -> Result<Vec<Row>, Diagnostic> {
    let (text, first_row) = (sources.text(whole), sources.line_and_column(whole).0);
    let readings =
        SEPARATORS.iter().filter_map(|&separator| from_header(split(text, whole, first_row, separator, inline)));
    let Some(rows) = readings.rev().max_by_key(|rows| rows[0].fields.len()) else {
        let fault = if text.trim().is_empty() { "this table is empty" } else { "this table has no `name` column" };
        return Err(Diagnostic::error(Span { end: whole.start, ..whole }, fault)
            .hint("begin with a row of headers, such as `name, cost, power`"));
    };
    match rows.last() {
        Some(Row { runs_on: true, number, fields }) => Err(Diagnostic::error(
            fields[fields.len() - 1].span,
            format!("row {number}, column {}: a `\"` is opened here and never closed", fields.len()),
        )),
        _ => Ok(rows),
    }
}

fn split(text: &str, whole: Span, first_row: usize, separator: u8, inline: bool) -> Vec<Row> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
    let (mut number, mut end) = (first_row, 0);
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

/// The reader gives no place for a field, so each is looked for from the end of the one before.
fn locate(record: &csv::StringRecord, written: &str, place: Span, inline: bool) -> Vec<Name> {
    let (mut fields, mut at) = (Vec::new(), 0);
    for field in record {
        let before_comment = field.split_once('#').filter(|_| inline).map(|(before, _)| before);
        let field = before_comment.unwrap_or(field).trim();
        let piece = field.split(['"', '\n']).next().unwrap_or(field);
        let (start, end) = written[at..].find(piece).map_or((at, at), |found| (at + found, at + found + piece.len()));
        fields.push(Name {
            text: printable(&field.replace(['\n', '\t'], " ")),
            span: Span::new(place.file, place.start as usize + start, place.start as usize + end),
        });
        at = end;
        if before_comment.is_some() {
            break;
        }
    }
    fields
}

/// Drops any title above the row of headers.
fn from_header(mut rows: Vec<Row>) -> Option<Vec<Row>> {
    let header = rows.iter().position(|row| row.fields.iter().any(|field| as_keyword(&field.text) == "name"))?;
    Some(rows.split_off(header))
}

/// `Fire Drake` as `Fire_Drake`, so that rules and moves can name it.
pub fn as_word(text: &str) -> String {
    let is_typographic = |c: char| matches!(c, '\u{200b}' | '\u{2010}'..='\u{2027}' | '«' | '»' | '¡' | '¿');
    let words = text.split(|c: char| c.is_whitespace() || is_typographic(c) || (c.is_ascii_punctuation() && c != '_'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// A header or a property's value, in which neither case nor the width of letters matters.
pub fn as_keyword(text: &str) -> String {
    as_word(&text.nfkc().collect::<String>()).to_lowercase()
}

pub fn whole_number(text: &str) -> Result<i64, String> {
    let plain: String = text.chars().map(|c| if c == '−' { '-' } else { narrow(c) }).collect();
    let groups: Vec<&str> = plain.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let joined = groups.concat();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3) && joined.parse::<i64>().is_ok();
    // 1,000 and 1.000 are one in some countries and a thousand in others.
    if is_grouped && plain.contains([',', '.']) {
        return Err(format!("`{text}` could be read in two ways; if it means {joined}, write that"));
    }
    // A spreadsheet may write 7 as 7.0, 7,00 or 7E+00.
    match if is_grouped { joined } else { plain.replace(',', ".") }.parse::<f64>() {
        Ok(number) if number.fract() == 0.0 => i32::try_from(number as i64)
            .map(i64::from)
            .map_err(|_| format!("`{text}` is too large: numbers go from {} to {}", i32::MIN, i32::MAX)),
        _ => Err(format!("expected a whole number, but found `{text}`")),
    }
}

/// Full-width digits and signs as plain ones. Folding everything would turn 2² into 22.
fn narrow(c: char) -> char {
    if ('！'..='～').contains(&c) { std::iter::once(c).nfkc().next().unwrap_or(c) } else { c }
}
