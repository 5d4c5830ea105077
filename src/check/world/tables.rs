//! Cards listed as a table: in the rule file, a CSV file or a workbook.

use std::collections::{HashMap, HashSet};

use super::WorldBuilder;
use crate::check::env::column::Cell;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::load::sheet::cells::{as_keyword, as_word, brief, identity, is_blank, quantity, spelt_out};
use crate::load::sheet::{Copies, Row, Sheet};
use crate::model::reading::{Printed, Reading, Role};
use crate::model::world::Face;
use crate::syntax::ast::{Name, Namespace, Table};

impl<'a> WorldBuilder<'_, 'a> {
    /// Adds a face for each different card, with its number of copies.
    pub fn table(&mut self, list: &Name, table: &Table, faces: &mut Vec<(usize, usize)>) -> Result<(), Diagnostic> {
        let sheet = self.env.bundle.sheets[&table.span()].as_ref().map_err(Diagnostic::clone)?;
        let (copies, columns) = (self.env.tables.copies(sheet), self.env.tables.properties(sheet));
        let properties: Vec<(usize, usize)> =
            columns.iter().map(|&column| (column, self.property_of(sheet, column))).collect();
        let mut warnings = sheet.warnings.clone();
        warnings.extend(self.misplaced_cells(sheet, &properties));
        if let (Copies::Usual(column), None) = (sheet.copies, copies) {
            let doubt = "a rule reads this column, so it is a property, and there is one of each card";
            warnings.push(sheet.with_hints_on_copies(
                sheet.fault(&sheet.header, column, doubt).into_warning(),
                column,
                None,
            ));
        }
        let names = card_names(sheet);
        let mut first_rows: HashMap<String, (&Row, usize)> = HashMap::new();
        for (row, name) in sheet.rows.iter().zip(names) {
            let count = copies.map_or(Ok(1), |column| number_of_copies(Cell { sheet, row, column }));
            let count = count.map_err(|error| self.report(error)).unwrap_or(1);
            if let Some(&(first, listed)) = first_rows.get(&identity(row.text(sheet.names))) {
                let differs = |&&column: &&usize| {
                    let value = |row: &Row| Some(row.text(column)).filter(|text| !is_blank(text)).map(identity);
                    Some(column) != copies && value(first) != value(row) && !sheet.is_serial(column)
                };
                match columns.iter().find(differs) {
                    Some(&column) => self.report(two_cards_of_one_name(sheet, first, row, column)),
                    None => faces[listed].1 += count,
                }
                continue;
            }
            let face = self.face_of(sheet, row, name, &properties);
            let face = self
                .add_face(face, &row.fields[sheet.names])
                .map_err(|error| Diagnostic { hints: error.hints, ..sheet.fault(row, sheet.names, &error.message) })?;
            first_rows.insert(identity(row.text(sheet.names)), (row, faces.len()));
            faces.push((face, count));
        }
        // A `property` line of the game's own is a rule about its column.
        for &(_, property) in &properties {
            let entry = self.env.book.get(Namespace::Property, &self.env.world.properties[property].name);
            entry
                .filter(|entry| !entry.origin.in_library)
                .inspect(|entry| self.env.note_read(property, entry.name.span));
        }
        self.env.diagnostics.warnings.extend(warnings.iter().cloned());
        let reading = self.reading(list, sheet, &properties, faces);
        self.env.tables.readings.push(Reading { warnings, ..reading });
        Ok(())
    }

    fn face_of(&mut self, sheet: &'a Sheet, row: &'a Row, mut name: String, properties: &[(usize, usize)]) -> Face {
        if self.env.world.find_face(&name).is_some() {
            name = spelt_out(row.text(sheet.names));
        }
        let mut face = Face { title: Some(row.text(sheet.names).to_string()), ..Face::named(name, false) };
        for &(column, property) in properties.iter().filter(|(column, _)| !is_blank(row.text(*column))) {
            let cell = Cell { sheet, row, column };
            let (value, form) = self.value_of(property, cell);
            face.values.extend(value.map(|value| (property, value)));
            face.printed.push(Printed { property, typed: cell.text().to_string(), form });
        }
        face
    }

    /// Finds cells that may be under the wrong header, which matters only to a game that reads any. Gives a warning.
    fn misplaced_cells(&mut self, sheet: &Sheet, properties: &[(usize, usize)]) -> Option<Diagnostic> {
        for (column, keyword) in sheet.keywords.iter().enumerate().filter(|(_, keyword)| !keyword.is_empty()) {
            let Some(first) = sheet.keywords[..column].iter().position(|other| other == keyword) else { continue };
            let error =
                sheet.fault(&sheet.header, column, "another column has the same header").hint("rename one of them");
            match properties.iter().find(|(own, _)| *own == first) {
                Some((_, property)) => self.env.tables.column_mut(*property).faults.push(error),
                None => self.report(error),
            }
        }
        let past_the_headers =
            |row: &Row| row.filled().map(|one| one.0).find(|&column| column >= sheet.header.fields.len());
        let (row, column) = sheet.rows.iter().find_map(|row| Some((row, past_the_headers(row)?)))?;
        let error = sheet.fault(row, column, &format!("`{}` has no header above it", brief(row.text(column)))).hint(
            "if a cell to its left has a comma or the like in it, put that cell in double quotes; if not, add a header",
        );
        if self.env.tables.copies(sheet).is_some() {
            self.report(error);
            return None;
        }
        properties.iter().for_each(|(_, property)| self.env.tables.column_mut(*property).faults.push(error.clone()));
        Some(error.into_warning())
    }

    fn reading(&self, list: &Name, sheet: &Sheet, properties: &[(usize, usize)], faces: &[(usize, usize)]) -> Reading {
        let role = |column: usize| match properties.iter().find(|(own, _)| *own == column) {
            _ if column == sheet.names => Role::Names,
            _ if Some(column) == self.env.tables.copies(sheet) => Role::Copies,
            Some(&(_, property)) => Role::Property(property, self.env.tables.columns[&property].form),
            None => Role::Ignored,
        };
        let is_used = |&column: &usize| !sheet.keywords[column].is_empty() || sheet.column(column).next().is_some();
        let columns = (0..sheet.keywords.len()).filter(is_used);
        Reading {
            list: list.text.clone(),
            origin: sheet.origin.clone(),
            header_row: sheet.header.number,
            columns: columns.map(|column| (column + 1, sheet.header.text(column).to_string(), role(column))).collect(),
            different_cards: faces.iter().filter(|(_, copies)| *copies > 0).count(),
            copies: faces.iter().map(|(_, copies)| copies).sum(),
            skipped: sheet.skipped.clone(),
            warnings: Vec::new(),
        }
    }
}

/// Each row's name as rules write it. Signs are spelt out only where names such as `Bolt` and `Bolt+` need them to differ.
fn card_names(sheet: &Sheet) -> Vec<String> {
    let typed = || sheet.rows.iter().map(|row| row.text(sheet.names));
    let mut identities: HashMap<String, HashSet<String>> = HashMap::new();
    typed().for_each(|text| _ = identities.entry(as_keyword(text)).or_default().insert(identity(text)));
    let name = |text: &str| match as_word(text) {
        word if word.is_empty() || identities[&as_keyword(text)].len() > 1 => spelt_out(text),
        word => word,
    };
    typed().map(name).collect()
}

fn two_cards_of_one_name(sheet: &Sheet, first: &Row, again: &Row, column: usize) -> Diagnostic {
    let (name, header) = (brief(again.text(sheet.names)), brief(sheet.header.text(column)));
    sheet
        .fault(again, sheet.names, &format!("there is already a card called `{name}`, with a different `{header}`"))
        .also(first.span(sheet.names), format!("it is in row {}", first.number))
        .hint(format!(
            "give one of them another name, such as `{name} 2`; rows that are the same throughout count as copies"
        ))
}

fn number_of_copies(cell: Cell) -> Result<usize, Diagnostic> {
    cell.formula_fault().map_or(Ok(()), Err)?;
    let number = if cell.text().is_empty() { Ok(1) } else { quantity(cell.text()) };
    let fault = |cause: &str| {
        let error = cell.fault(cause).hint("type how many there are, or 0 to leave the card out");
        error.hint("if this column does not count copies, add `one of each` to the `cards` line")
    };
    let number = number.map_err(|cause| fault(&cause))?;
    let in_range = usize::try_from(number).ok().filter(|number| *number <= limits::SET_SIZE);
    in_range.ok_or_else(|| fault(&format!("there can be from 0 to {} copies", limits::SET_SIZE)))
}
