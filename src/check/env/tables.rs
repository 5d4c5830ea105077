//! The columns of a game's card tables, and whether rules have read them.

use std::collections::{BTreeMap, HashSet};

use super::Environment;
use super::column::Column;
use crate::diagnostic::{Diagnostic, quoted};
use crate::load::sheet::cells::read_number;
use crate::load::sheet::cells::{brief, identity};
use crate::load::sheet::{Copies, MapReading, Sheet};
use crate::model::reading::{Form, Reading};
use crate::model::{Expr, Kind, Type, Value};
use crate::source::{Edition, Span};
use crate::syntax::ast::Name;

/// What the checker knows of a game's tables.
pub struct Tables<'a> {
    /// The columns with headers such as `Qty` that rules read, and that are therefore only properties.
    quantities_read: &'a HashSet<String>,
    /// By property.
    pub columns: BTreeMap<usize, Column<'a>>,
    pub readings: Vec<Reading>,
    pub map_readings: Vec<MapReading>,
}

impl<'a> Tables<'a> {
    pub fn new(quantities_read: &'a HashSet<String>) -> Self {
        Self { quantities_read, columns: BTreeMap::new(), readings: Vec::new(), map_readings: Vec::new() }
    }

    pub fn copies(&self, sheet: &Sheet) -> Option<usize> {
        match sheet.copies {
            Copies::Usual(column) if self.quantities_read.contains(&sheet.keywords[column]) => None,
            Copies::Usual(column) | Copies::Reserved(column) | Copies::Stated(column) => Some(column),
            Copies::OneEach => None,
        }
    }

    /// The columns that are properties. Of two with one header, only the first is.
    pub fn properties(&self, sheet: &Sheet) -> Vec<usize> {
        let only_counts = self.copies(sheet).filter(|_| !matches!(sheet.copies, Copies::Stated(_)));
        let is_property = |&column: &usize| {
            let keyword = &sheet.keywords[column];
            !keyword.is_empty() && !sheet.keywords[..column].contains(keyword)
        };
        (0..sheet.keywords.len())
            .filter(|&column| column != sheet.names && Some(column) != only_counts)
            .filter(is_property)
            .collect()
    }

    pub fn column_mut(&mut self, property: usize) -> &mut Column<'a> {
        self.columns.get_mut(&property).expect("the property comes from a table")
    }

    /// The properties whose columns some rule reads.
    pub fn read(&self) -> impl Iterator<Item = usize> {
        self.columns.iter().filter(|(_, column)| column.is_read).map(|(&property, _)| property)
    }

    /// The property and column that one value or a set of them is from.
    pub fn column_of(&self, ty: Type) -> Option<(usize, &Column<'a>)> {
        let (Type::One(Kind::Value(property)) | Type::Set(Kind::Value(property))) = ty else { return None };
        Some((property, self.columns.get(&property)?))
    }

    pub fn holds_truths(&self, ty: Type) -> bool {
        !ty.is_set() && self.column_of(ty).is_some_and(|(_, column)| column.form == Form::Truths)
    }

    /// Whether it is one value from a table, and so can stand for the items in it.
    pub fn has_items(&self, ty: Type) -> bool {
        !ty.is_set() && self.column_of(ty).is_some()
    }

    pub fn has_lists(&self, ty: Type) -> bool {
        !ty.is_set() && self.column_of(ty).is_some_and(|(_, column)| !column.lists.is_empty())
    }
}

impl<'a> Environment<'a> {
    /// From here on, the column's faults are the game's.
    pub fn note_read(&mut self, property: usize, span: Span) {
        let Some(column) = self.tables.columns.get_mut(&property) else { return };
        column.is_read = true;
        let faults = column.faults.drain(..).map(|fault| fault.also(span, "this needs the column"));
        faults.for_each(|fault| self.diagnostics.report_for_good(fault));
    }

    /// The name and column of a property whose values no rule file lists.
    pub fn own_column(&self, ty: Type) -> Option<(&str, &Column<'a>)> {
        let (property, column) = self.tables.column_of(ty)?;
        let is_current = self.bundle.sources.edition == Edition::Current;
        (is_current && !column.is_declared).then_some((&self.world.properties[property].name, column))
    }

    /// The column, if rules may compare its values with numbers though some are words.
    pub fn mixed_column(&self, ty: Type) -> Option<&Column<'a>> {
        let has_number = |column: &Column| column.cells.iter().any(|cell| read_number(cell.text()).is_some());
        self.own_column(ty).map(|(_, column)| column).filter(|column| column.numbers_are_names && has_number(column))
    }

    pub fn is_mixed(&self, ty: Type) -> bool {
        self.mixed_column(ty).is_some()
    }

    /// A number as the name of a value in a column of words and numbers.
    pub fn number_as_name(&self, number: i64, wanted: Type, span: Span) -> Option<Expr> {
        let column = self.mixed_column(wanted)?;
        let value = column.values.get(&identity(&number.to_string()))?;
        Some(Expr::constant(Value::One(*value), wanted.member().unwrap_or(wanted), span))
    }

    /// Whether it is from a column that looks like numbers but is not, so that `+` was hardly meant to join sets.
    pub fn passes_for_number(&self, ty: Type) -> bool {
        !ty.is_set() && self.own_column(ty).is_some_and(|(_, column)| column.has_numerals())
    }

    /// The error for a word that could stand for several values, whose signs it leaves out.
    pub fn ambiguous_word(&self, name: &Name) -> Option<Diagnostic> {
        let (column, cells) =
            self.tables.columns.values().find_map(|column| Some((column, column.ambiguous.get(&name.text)?)))?;
        let error =
            Diagnostic::error(name.span, format!("`{}` could be more than one of the table's values", name.text));
        let named = cells.iter().take(6).filter_map(|cell| Some((cell, column.names.get(&identity(cell.text()))?)));
        let names: Vec<&String> = named.clone().map(|(_, name)| name).collect();
        let pointing = named.fold(error, |error, (cell, name)| {
            error.also(
                cell.row.span(cell.column),
                format!("in row {}, `{}` is `{name}`", cell.row.number, brief(cell.text())),
            )
        });
        (!names.is_empty()).then(|| pointing.hint(format!("write {}", quoted(&names, "or"))))
    }
}
