//! A table as a designer keeps it, read into its headers and its cards. `map` reads one of places or routes.

pub mod cells;
mod headers;
mod map;
mod map_doubles;
mod map_headers;
mod records;
mod rows;

use std::collections::HashSet;

use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::{Edition, Sources, Span};
use crate::syntax::ast::{Quantity, Table};
use cells::{as_keyword, brief, identity};
pub use map::{MapReading, MapSheet};
pub use map_doubles::two_lengths;
pub use map_headers::MapRole;
pub use records::{Medium, Origin, Row};
pub use rows::Skipped;

pub struct Sheet {
    pub origin: Origin,
    pub header: Row,
    /// What rules call each column. A column with no header has no keyword.
    pub keywords: Vec<String>,
    /// The column of the cards' names.
    pub names: usize,
    pub copies: Copies,
    /// One for each card.
    pub rows: Vec<Row>,
    pub skipped: Vec<Skipped>,
    /// Wherever the reading could be doubted.
    pub warnings: Vec<Diagnostic>,
}

/// The column that says how many there are of each card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Copies {
    OneEach,
    /// Headed `copies`, and so never a property.
    Reserved(usize),
    /// Named by the rule file. It is a property as well.
    Stated(usize),
    /// With a header such as `Qty`. It is only a property if a rule reads it.
    Usual(usize),
}

impl Sheet {
    /// `named` has every word of the game's rule files.
    pub fn read(sources: &Sources, origin: Origin, table: &Table, named: &HashSet<String>) -> Result<Self, Diagnostic> {
        let (inline, edition) = (origin.medium == Medium::RuleFile, sources.edition);
        let (mut rows, header_at, names) = split(sources, &origin, table)?;
        let mut body = rows.split_off(header_at);
        let header = body.remove(0);
        let skipped = rows.iter().map(|row| Skipped::new(row, "above the headers")).collect();
        let keywords = keywords(&header);
        let mut sheet = Self {
            origin,
            header,
            keywords,
            names,
            copies: Copies::OneEach,
            rows: body,
            skipped,
            warnings: Vec::new(),
        };
        if let Some(extra) = sheet.keywords.iter().skip(limits::TABLE_COLUMNS).position(|keyword| !keyword.is_empty()) {
            let limit = format!("a table can have at most {} columns", limits::TABLE_COLUMNS);
            return Err(sheet.fault(&sheet.header, limits::TABLE_COLUMNS + extra, &limit));
        }
        sheet.keywords.truncate(limits::TABLE_COLUMNS);
        if let Some(extra) = sheet.rows.get(limits::TABLE_ROWS) {
            let limit = format!("a table can have at most {} rows", limits::TABLE_ROWS);
            return Err(sheet.fault(extra, names, &limit));
        }
        sheet.copies = match &table.copies {
            Some(Quantity::OneEach) => Copies::OneEach,
            Some(Quantity::Column(stated)) => Copies::Stated(headers::stated_column(&sheet.header, stated)?),
            None => sheet.usual_copies(named, edition),
        };
        if edition == Edition::Current {
            sheet.sift(named, inline)?;
        }
        if sheet.rows.is_empty() {
            return Err(Diagnostic::error(sheet.header.span(names), "this table has headers but no cards"));
        }
        Ok(sheet)
    }

    /// An error in one cell.
    pub fn fault(&self, row: &Row, column: usize, cause: &str) -> Diagnostic {
        let header = match (self.header.text(column), self.keywords.get(column)) {
            ("", _) => (column + 1).to_string(),
            (typed, Some(keyword)) if *keyword == typed.to_lowercase() => format!("`{keyword}`"),
            (typed, _) => format!("`{}`", brief(typed)),
        };
        let sheet = if let Medium::Workbook(sheet) = &self.origin.medium {
            format!("sheet `{sheet}`, ")
        } else {
            String::new()
        };
        Diagnostic::error(row.span(column), format!("{sheet}row {}, column {header}: {cause}", row.number))
    }
}

/// The rows, the header row's place among them, and its column of names. The separator is that which gives most headers.
fn split(sources: &Sources, origin: &Origin, table: &Table) -> Result<(Vec<Row>, usize, usize), Diagnostic> {
    let separators = origin.separators();
    let split_at = |&separator| origin.rows(sources, separator);
    let with_headers = separators.iter().map(split_at).filter_map(|mut rows| {
        if table.names.is_none() && headers::find(&rows, None, sources.edition).is_none() {
            map_headers::name_by_ends(&mut rows);
        }
        headers::find(&rows, table.names.as_ref(), sources.edition).map(|(at, names)| (rows, at, names))
    });
    let Some((rows, at, names)) = with_headers.rev().max_by_key(|(rows, at, _)| rows[*at].fields.len()) else {
        let width = |rows: &Vec<Row>| rows.iter().take(5).map(|row| row.filled().count()).sum::<usize>();
        let rows = separators.iter().map(split_at).rev().max_by_key(width).unwrap_or_default();
        return Err(headers::missing(&rows, table.names.as_ref()).unwrap_or_else(|| {
            Diagnostic::error(Span { end: origin.text.start, ..origin.text }, "this table is empty")
                .hint("begin with a row of headers, such as `name, cost, power`")
        }));
    };
    records::refuse_open_quote(&rows)?;
    Ok((rows, at, names))
}

/// Signs are spelt out only where headers such as `Cost +` and `Cost -` need them to differ.
fn keywords(header: &Row) -> Vec<String> {
    let plain: Vec<String> = header.fields.iter().map(|field| as_keyword(&field.text)).collect();
    let is_shared =
        |keyword: &String| plain.iter().take(limits::TABLE_COLUMNS).filter(|other| *other == keyword).count() > 1;
    let choose = |(column, keyword): (usize, &String)| match header.text(column) {
        "" => String::new(),
        typed if keyword.is_empty() || is_shared(keyword) => identity(typed),
        _ => keyword.clone(),
    };
    plain.iter().enumerate().map(choose).collect()
}
