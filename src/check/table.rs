//! Cards listed as a table, in the rule file or as a spreadsheet saves it.

use super::Checker;
use crate::diagnostic::{Diagnostic, counted};
use crate::limits;
use crate::model::Kind;
use crate::model::world::Face;
use crate::source::{Span, printable};
use crate::syntax::ast::Name;

const SEPARATORS: [u8; 4] = *b",;\t|";

/// A row's fields, trimmed, each with its place.
type Row = Vec<Name>;

impl Checker<'_> {
    /// Adds a face for each row. `name` and `copies` are special; every other column is a property.
    pub fn table(&mut self, whole: Span, inline: bool, faces: &mut Vec<(usize, usize)>) -> Result<(), Diagnostic> {
        let text = self.text(whole);
        let readings =
            SEPARATORS.iter().filter_map(|&separator| from_header(read_rows(text, whole, separator, inline)));
        let Some(rows) = readings.rev().max_by_key(|rows| rows[0].len()) else {
            return Err(Diagnostic::error(Span { end: whole.start, ..whole }, "this table has no `name` column")
                .hint("begin with a row of headers, such as `name, cost, power`"));
        };
        let (header, body) = (&rows[0], &rows[1..]);
        let columns: Vec<String> = header.iter().map(|field| as_word(&field.text).to_lowercase()).collect();
        let sources = self.bundle.sources.clone();
        let fault = |field: &Name, column: usize, cause: String| {
            let column = columns
                .get(column)
                .filter(|name| !name.is_empty())
                .map_or((column + 1).to_string(), |name| format!("`{name}`"));
            Diagnostic::error(
                field.span,
                format!("row {}, column {column}: {cause}", sources.line_and_column(field.span).0),
            )
        };
        let mut properties = Vec::new();
        for (index, name) in columns.iter().enumerate() {
            if !name.is_empty() && columns[..index].contains(name) {
                return Err(fault(&header[index], index, "another column has the same header".to_string()));
            }
            let filled = || body.iter().filter_map(|row| row.get(index)).filter(|field| !field.text.is_empty());
            let numbers = 2 * filled()
                .filter(|field| {
                    field.text.contains(|c: char| c.is_ascii_digit()) && !field.text.starts_with(char::is_alphabetic)
                })
                .count()
                >= filled().count();
            let is_property = !matches!(name.as_str(), "" | "name" | "copies");
            properties.push(is_property.then(|| {
                self.find_property(name).unwrap_or_else(|| {
                    self.new_property(&Name { text: name.clone(), span: header[index].span }, numbers)
                })
            }));
        }
        if body.is_empty() {
            return Err(Diagnostic::error(header[0].span, "this table has headers but no cards"));
        }
        for row in body {
            let mut face = Face { spellings: Vec::new(), values: Vec::new(), is_piece: false };
            let mut copies = 1;
            for (index, field) in row.iter().enumerate().filter(|(_, field)| !field.text.is_empty()) {
                let read = match (columns.get(index).map_or("", String::as_str), properties.get(index)) {
                    (_, Some(&Some(property))) => {
                        self.field_value(property, field).map(|value| face.values.push((property, value)))
                    }
                    ("name", _) => Ok(face.spellings.push(as_word(&field.text))),
                    ("copies", _) => whole_number(&field.text)
                        .and_then(|number| {
                            usize::try_from(number)
                                .ok()
                                .filter(|number| *number <= limits::SET_SIZE)
                                .ok_or(format!("there can be from 0 to {} copies", limits::SET_SIZE))
                        })
                        .map(|number| copies = number),
                    _ => Err(format!("this has no header; the table has {}", counted(columns.len(), "column"))),
                };
                self.errors.extend(read.err().map(|cause| fault(field, index, cause)));
            }
            let name_column = columns.iter().position(|name| name == "name").unwrap_or(0);
            let name = row.get(name_column).unwrap_or(&row[0]);
            if face.spellings.first().is_none_or(String::is_empty) {
                self.report(fault(name, name_column, "this card has no name".to_string()));
                continue;
            }
            match self.add_face(face, name) {
                Ok(face) => faces.push((face, copies)),
                Err(error) => return Err(Diagnostic { hints: error.hints, ..fault(name, name_column, error.message) }),
            }
        }
        Ok(())
    }

    /// A word that a declared property lacks is an error. A column that declared itself grows.
    fn field_value(&mut self, property: usize, field: &Name) -> Result<i64, String> {
        let declared = &self.world.properties[property];
        if declared.kind == Kind::Number {
            return whole_number(&field.text);
        }
        let word = as_word(&field.text).to_lowercase();
        let known = declared
            .values
            .iter()
            .find(|value| value.spellings.iter().chain([&value.name]).any(|name| name.to_lowercase() == word));
        match known {
            Some(known) => Ok(known.value),
            None if self.book.get(crate::syntax::ast::Namespace::Property, &declared.name).is_some() => {
                let names: Vec<&String> = declared.values.iter().map(|value| &value.name).collect();
                Err(format!("expected {}, but found `{}`", crate::diagnostic::quoted(&names, "or"), field.text))
            }
            None => {
                self.add_value(property, &Name { text: word, span: field.span }, &[]).map_err(|error| error.message)
            }
        }
    }
}

fn read_rows(text: &str, whole: Span, separator: u8, inline: bool) -> Vec<Row> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.records().map_while(Result::ok) {
        let mut at = record.position().map_or(0, |position| position.byte() as usize);
        let mut row = Row::new();
        for field in &record {
            let (field, comment) =
                field.split_once('#').filter(|_| inline).map_or((field, false), |(before, _)| (before, true));
            let field = field.trim();
            // The reader gives no place for a field, so look for its first line from the last one on.
            let piece = field.split(['"', '\n']).next().unwrap_or(field);
            let start = text[at..].find(piece).map(|found| at + found);
            let (start, end) = start.map_or((at, at), |start| (start, start + piece.len()));
            row.push(Name {
                text: printable(&field.replace(['\n', '\t'], " ")),
                span: Span::new(whole.file, whole.start as usize + start, whole.start as usize + end),
            });
            at = end;
            if comment {
                break;
            }
        }
        // An empty first field would otherwise be placed on the line before.
        if let Some(first) = row.iter().position(|field| !field.text.is_empty()) {
            let start = row[first].span;
            row[..first].iter_mut().for_each(|field| field.span = Span { end: start.start, ..start });
            rows.push(row);
        }
    }
    rows
}

/// Drops any title above the row of headers.
fn from_header(mut rows: Vec<Row>) -> Option<Vec<Row>> {
    let header = rows.iter().position(|row| row.iter().any(|field| field.text.eq_ignore_ascii_case("name")))?;
    Some(rows.split_off(header))
}

/// `Fire Drake` as `Fire_Drake`, so that rules and moves can name it.
fn as_word(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || (c.is_ascii_punctuation() && c != '_'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

fn whole_number(text: &str) -> Result<i64, String> {
    // A spreadsheet may write 7 as 7.0 or 7,00. Three zeros could be thousands, so they are refused.
    let whole =
        text.split_once(['.', ',']).filter(|(_, zeros)| matches!(*zeros, "0" | "00")).map_or(text, |(whole, _)| whole);
    whole
        .replace('−', "-")
        .parse::<i32>()
        .map(i64::from)
        .map_err(|_| format!("expected a whole number, but found `{text}`"))
}
