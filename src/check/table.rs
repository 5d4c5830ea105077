//! Cards listed as a table, in the rule file or in a CSV file.

use super::Checker;
use crate::diagnostic::{Diagnostic, quoted};
use crate::limits;
use crate::load::sheet::{self, Row, as_keyword, as_word, whole_number};
use crate::model::Kind;
use crate::model::world::Face;
use crate::source::Span;
use crate::syntax::ast::{Name, Namespace};

struct Table<'a> {
    headers: Vec<String>,
    body: &'a [Row],
}

impl Table<'_> {
    fn fault(&self, row: &Row, column: usize, cause: &str) -> Diagnostic {
        let header = self.headers.get(column).filter(|header| !header.is_empty());
        let header = header.map_or((column + 1).to_string(), |header| format!("`{header}`"));
        let field = row.fields.get(column).unwrap_or(&row.fields[0]);
        Diagnostic::error(field.span, format!("row {}, column {header}: {cause}", row.number))
    }

    fn column(&self, column: usize) -> impl Iterator<Item = &str> {
        let fields = self.body.iter().filter_map(move |row| row.fields.get(column));
        fields.map(|field| field.text.as_str()).filter(|text| !text.is_empty())
    }

    /// Judged by the majority, so that one mistyped number is an error rather than a column of words.
    fn holds_numbers(&self, column: usize) -> bool {
        let is_numeral = |text: &&str| text.contains(char::is_numeric) && !text.starts_with(char::is_alphabetic);
        2 * self.column(column).filter(is_numeral).count() >= self.column(column).count()
    }

    /// The last row, if it only adds up those above it.
    fn totals(&self, name_column: usize) -> Option<&Row> {
        let last = self.body.last()?;
        let name = as_keyword(&last.fields.get(name_column)?.text);
        let adds_up = |(column, field): (usize, &Name)| {
            let sum: i64 = self.column(column).filter_map(|text| whole_number(text).ok()).sum();
            whole_number(&field.text).is_ok_and(|total| 2 * total == sum)
        };
        let is_labelled = name.split('_').any(|word| matches!(word, "total" | "totals" | "sum"));
        (is_labelled && last.fields.iter().take(limits::TABLE_COLUMNS).enumerate().any(adds_up)).then_some(last)
    }
}

impl Checker<'_> {
    /// Adds a face for each row. `name` and `copies` are special; every other column is a property.
    pub fn table(&mut self, whole: Span, inline: bool, faces: &mut Vec<(usize, usize)>) -> Result<(), Diagnostic> {
        let rows = sheet::read(&self.bundle.sources, whole, inline)?;
        let header = &rows[0];
        let table =
            Table { headers: header.fields.iter().map(|field| as_keyword(&field.text)).collect(), body: &rows[1..] };
        let properties = self.columns(&table, header)?;
        let name_column = table.headers.iter().position(|name| name == "name").unwrap_or(0);
        if table.body.is_empty() {
            return Err(Diagnostic::error(header.fields[name_column].span, "this table has headers but no cards"));
        }
        if let Some(row) = table.totals(name_column) {
            self.report(table.fault(row, name_column, "this is a row of totals, not a card").hint("delete the row"));
        }
        for row in table.body {
            if self.has_enough_errors() {
                break;
            }
            let mut face = Face { spellings: Vec::new(), values: Vec::new(), is_piece: false };
            let mut copies = 1;
            for (column, field) in row.fields.iter().enumerate().filter(|(_, field)| !field.text.is_empty()) {
                let read = match (table.headers.get(column).map_or("", String::as_str), properties.get(column)) {
                    (_, Some(&Some(property))) => self
                        .field_value(property, field)
                        .map(|value| face.values.extend(value.map(|value| (property, value)))),
                    ("name", _) => {
                        face.spellings.push(as_word(&field.text));
                        Ok(())
                    }
                    ("copies", _) => number_of_copies(&field.text).map(|number| copies = number),
                    _ => Err(format!("`{}` has no header above it", field.text)),
                };
                read.unwrap_or_else(|cause| self.report(table.fault(row, column, &cause)));
            }
            if face.spellings.first().is_none_or(String::is_empty) {
                self.report(table.fault(row, name_column, "this card has no name"));
                continue;
            }
            let face = self
                .add_face(face, &row.fields[name_column])
                .map_err(|error| Diagnostic { hints: error.hints, ..table.fault(row, name_column, &error.message) })?;
            faces.push((face, copies));
        }
        Ok(())
    }

    /// The property that each column holds, if it holds one.
    fn columns(&mut self, table: &Table, header: &Row) -> Result<Vec<Option<usize>>, Diagnostic> {
        let mut properties = Vec::new();
        for (column, name) in table.headers.iter().enumerate() {
            if !name.is_empty() && column >= limits::TABLE_COLUMNS {
                let limit = format!("a table can have at most {} columns", limits::TABLE_COLUMNS);
                return Err(table.fault(header, column, &limit));
            }
            if !name.is_empty() && table.headers[..column].contains(name) {
                return Err(table.fault(header, column, "another column has the same header"));
            }
            properties.push((!matches!(name.as_str(), "" | "name" | "copies")).then(|| {
                let declared = self.world.properties.iter().position(|known| as_keyword(&known.name) == *name);
                declared.unwrap_or_else(|| {
                    let name = Name { text: name.clone(), span: header.fields[column].span };
                    self.new_property(&name, table.holds_numbers(column))
                })
            }));
        }
        Ok(properties)
    }

    /// A word that a declared property lacks is an error. A column that declared itself grows. A dash is a blank.
    fn field_value(&mut self, property: usize, field: &Name) -> Result<Option<i64>, String> {
        let declared = &self.world.properties[property];
        if matches!(field.text.as_str(), "-" | "–" | "—") {
            return Ok(None);
        }
        if declared.kind == Kind::Number {
            return whole_number(&field.text).map(Some);
        }
        let word = as_keyword(&field.text);
        let known = declared
            .values
            .iter()
            .find(|value| value.spellings.iter().chain([&value.name]).any(|name| as_keyword(name) == word));
        match known {
            Some(known) => Ok(Some(known.value)),
            None if self.book.get(Namespace::Property, &declared.name).is_some() => {
                let names: Vec<&String> = declared.values.iter().map(|value| &value.name).collect();
                Err(format!("expected {}, but found `{}`", quoted(&names, "or"), field.text))
            }
            None if word.is_empty() => Err(format!("expected a word, but found `{}`", field.text)),
            None => self
                .add_value(property, &Name { text: word, span: field.span }, &[])
                .map(Some)
                .map_err(|error| error.message),
        }
    }
}

fn number_of_copies(text: &str) -> Result<usize, String> {
    usize::try_from(whole_number(text)?)
        .ok()
        .filter(|number| *number <= limits::SET_SIZE)
        .ok_or(format!("there can be from 0 to {} copies", limits::SET_SIZE))
}
