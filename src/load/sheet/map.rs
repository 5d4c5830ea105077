//! A table of places or of routes, read into what a rule file could have said.

use super::cells::{as_keyword, as_word, brief, is_blank, is_spreadsheet_error, items, truth, whole_number};
use super::map_doubles::{fold_mirrors, lookalikes};
use super::map_headers::{Headers, MapRole, is_no_route, no_column, no_headers};
use super::records::{Origin, Row, refuse_open_quote};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::load::sheet::cells::read_number;
use crate::source::Sources;
use crate::syntax::ast::{Detail, MapContents, MapTable, Name, Place, Route, coordinate};
use crate::syntax::route_length;

pub struct MapSheet {
    pub contents: MapContents,
    pub warnings: Vec<Diagnostic>,
    pub reading: MapReading,
}

/// How it was read, for its author to look over.
#[derive(Clone, Debug)]
pub struct MapReading {
    pub origin: Origin,
    pub is_of_routes: bool,
    pub rows: usize,
    /// Each header as it was typed.
    pub columns: Vec<(String, MapRole)>,
    /// The numbers of the rows that are titles, headings, notes or totals.
    pub skipped: Vec<usize>,
}

impl MapSheet {
    pub fn read(sources: &Sources, origin: &Origin, map: &MapTable) -> Result<Self, Diagnostic> {
        let split = origin.separators().iter().map(|&separator| origin.rows(sources, separator));
        let with_headers = split.filter_map(|rows| Some((Headers::find(&rows, map)?, rows)));
        let Some(((at, headers), rows)) = with_headers.rev().max_by_key(|((at, _), rows)| rows[*at].fields.len())
        else {
            return Err(no_headers(&origin.rows(sources, b','), origin, map));
        };
        refuse_open_quote(&rows)?;
        let mut stated = map.route_columns.iter().map(|one| &one.0).chain(&map.lengths);
        if let Some(stated) = stated.find(|stated| headers.headed(&[&as_keyword(&stated.text)]).is_none()) {
            return Err(no_column(&rows[at], stated));
        } else if let Some(extra) = rows.get(at + 1 + limits::TABLE_ROWS) {
            return Err(Diagnostic::error(
                extra.span(0),
                format!("a table can have at most {} rows", limits::TABLE_ROWS),
            ));
        }
        let mut reader = Reader { header: &rows[at], headers, contents: MapContents::default(), warnings: Vec::new() };
        let (skipped, body): (Vec<&Row>, Vec<&Row>) = rows[at + 1..].iter().partition(|row| reader.is_skipped(row));
        if body.is_empty() {
            return Err(Diagnostic::error(rows[at].span(0), "this table has headers but nothing under them"));
        }
        if reader.headers.column(MapRole::From).is_some() {
            body.iter().try_for_each(|row| reader.route(row))?;
            reader.warnings.extend(fold_mirrors(&mut reader.contents.routes)?);
            reader.warnings.extend(lookalikes(&reader.contents.routes));
            reader.contents.are_distinct = true;
        } else {
            body.iter().try_for_each(|row| reader.place(row))?;
            reader.fold_each_kind()?;
            reader.contents.places.retain(|_| !map.is_of_routes);
        }
        let routes = reader.contents.routes.iter().map(|route| route.copies).sum();
        let reading = MapReading {
            origin: origin.clone(),
            is_of_routes: map.is_of_routes,
            rows: if map.is_of_routes { routes } else { reader.contents.places.len() },
            columns: reader.headers.roles.iter().map(|&(column, role)| (brief(rows[at].text(column)), role)).collect(),
            skipped: rows[..at].iter().chain(skipped).map(|row| row.number).collect(),
        };
        Ok(Self { contents: reader.contents, warnings: reader.warnings, reading })
    }
}

struct Reader<'a> {
    header: &'a Row,
    headers: Headers,
    contents: MapContents,
    warnings: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn fault(&self, row: &Row, column: usize, cause: &str) -> Diagnostic {
        let header = Some(brief(self.header.text(column))).filter(|header| !header.is_empty());
        let header = header.map_or((column + 1).to_string(), |header| format!("`{header}`"));
        Diagnostic::error(row.span(column), format!("row {}, column {header}: {cause}", row.number))
    }

    /// Whether the row is the headers again, a heading, a note or a total.
    fn is_skipped(&self, row: &Row) -> bool {
        let repeats = row.filled().all(|(column, text)| self.headers.keywords.get(column) == Some(&as_keyword(text)));
        let first = row.filled().next().map_or("", |(_, text)| text);
        let is_set_off = first.ends_with(':') || first.contains(": ") || first.starts_with(['-', '=', '*', '#', '(']);
        let is_total = matches!(as_keyword(first).as_str(), "total" | "totals");
        (repeats && row.filled().count() == self.header.filled().count())
            || (row.filled().count() == 1 && is_set_off && !is_spreadsheet_error(first))
            || (is_total && row.filled().skip(1).all(|(_, text)| read_number(text).is_some()))
    }

    /// What is in that column, if the table has it and the cell is not blank.
    fn cell<'r>(&self, row: &'r Row, role: MapRole) -> Option<(usize, &'r str)> {
        self.headers.column(role).map(|column| (column, row.text(column))).filter(|(_, text)| !is_blank(text))
    }

    fn place_name(&self, row: &Row, column: usize, text: &str) -> Result<Name, Diagnostic> {
        let name = whole_number(text).map_or_else(|_| as_word(text), |number| number.to_string());
        if name.is_empty() || name.starts_with('-') || is_spreadsheet_error(text) {
            return Err(self.fault(row, column, &format!("`{}` cannot be the name of a place", brief(text))));
        }
        Ok(Name { text: name, span: row.span(column) })
    }

    fn place(&mut self, row: &Row) -> Result<(), Diagnostic> {
        let Some((names, text)) = self.cell(row, MapRole::Names) else {
            let warning = self.fault(row, self.headers.roles[0].0, "this row has no name, so it is left out");
            self.warnings.push(warning.into_warning().hint("to make it a place, give it a name"));
            return Ok(());
        };
        let (name, last) = (self.place_name(row, names, text)?, self.header.fields.len() - 1);
        let is_list = |role| matches!(role, MapRole::Neighbours | MapRole::Exits);
        for (column, role) in self.headers.roles.clone() {
            if role == MapRole::Towards {
                self.matrix_cell(row, column, &name)?;
            } else if is_list(role) {
                // In a last column with no quotes round its list, the items spill over.
                for at in column..if column == last { row.fields.len() } else { column + 1 } {
                    let kind = self
                        .headers
                        .kind_in(column)
                        .map(|kind| Name { text: kind.clone(), span: self.header.span(column) });
                    for route in self.listed_routes(row, at, &name)? {
                        self.contents.routes.push(Route {
                            kind: kind.clone(),
                            is_one_way: role == MapRole::Exits,
                            ..route
                        });
                    }
                }
            }
        }
        if !self.headers.roles.iter().any(|&(column, role)| column == last && is_list(role)) {
            self.refuse_spill(row)?;
        }
        let at = match [MapRole::X, MapRole::Y].map(|axis| self.headers.column(axis)) {
            [Some(x), Some(y)] if !is_blank(row.text(x)) || !is_blank(row.text(y)) => {
                Some([self.coordinate(row, x)?, self.coordinate(row, y)?])
            }
            _ => None,
        };
        self.contents.places.push(Place { name, at, details: self.details(row) });
        Ok(())
    }

    /// An item is a place, perhaps with a length: `Leeds (3)`.
    fn listed_routes(&self, row: &Row, column: usize, from: &Name) -> Result<Vec<Route>, Diagnostic> {
        let route = |item: &str| {
            let measured = item.strip_suffix(')').and_then(|item| item.rsplit_once('('));
            let measured = measured.filter(|(_, length)| length.parse::<u32>().is_ok());
            let to = self.place_name(row, column, measured.map_or(item, |(place, _)| place.trim()))?;
            let length = measured.map(|(_, length)| self.length(row, column, length)).transpose()?;
            Ok(Route { length, ..Route::between(from.clone(), to) })
        };
        listed_places(row.text(column)).into_iter().map(route).collect()
    }

    fn matrix_cell(&mut self, row: &Row, column: usize, from: &Name) -> Result<(), Diagnostic> {
        let (text, to) = (row.text(column), self.place_name(self.header, column, self.header.text(column))?);
        if !is_no_route(text) && as_keyword(&to.text) != as_keyword(&from.text) {
            let length = truth(text).is_none().then(|| self.length(row, column, text)).transpose()?;
            let to = Name { span: row.span(column), ..to };
            self.contents.routes.push(Route { length, ..Route::between(from.clone(), to) });
        }
        Ok(())
    }

    fn length(&self, row: &Row, column: usize, text: &str) -> Result<u32, Diagnostic> {
        let number = whole_number(text).map_err(|cause| self.fault(row, column, &cause))?;
        route_length(&Name { text: number.to_string(), span: row.span(column) })
    }

    /// One column may list its routes from both ends, and the next from one.
    fn fold_each_kind(&mut self) -> Result<(), Diagnostic> {
        let mut rest = std::mem::take(&mut self.contents.routes);
        while let Some(kind) = rest.first().map(|route| route.kind.as_ref().map(|kind| kind.text.clone())) {
            let is_of_kind = |route: &mut Route| route.kind.as_ref().map(|kind| &kind.text) == kind.as_ref();
            let mut routes: Vec<Route> = rest.extract_if(.., is_of_kind).collect();
            self.warnings.extend(fold_mirrors(&mut routes)?);
            self.contents.routes.extend(routes);
        }
        Ok(())
    }

    /// A cell past the last header shows that a comma has pushed the row out of line.
    fn refuse_spill(&self, row: &Row) -> Result<(), Diagnostic> {
        match row.filled().find(|&(column, _)| column >= self.header.fields.len()) {
            Some((column, _)) => Err(self
                .fault(row, column, "this row has more cells than the table has headers")
                .hint("put double quotes round a cell that has a comma in it")),
            None => Ok(()),
        }
    }

    fn coordinate(&self, row: &Row, column: usize) -> Result<i64, Diagnostic> {
        let text = row.text(column);
        let found = if is_blank(text) { "nothing".to_string() } else { format!("`{}`", brief(text)) };
        let sign = if text.ends_with(['S', 'W']) { "-" } else { "" };
        let number = text.trim_end_matches(['N', 'E', 'S', 'W', '°', ' ']).replace(',', ".").replace('−', "-");
        coordinate(&format!("{sign}{number}"))
            .ok_or_else(|| self.fault(row, column, &format!("expected a number, but found {found}")))
    }

    fn route(&mut self, row: &Row) -> Result<(), Diagnostic> {
        let end = |role: MapRole| match self.cell(row, role) {
            Some((column, text)) => self.place_name(row, column, text),
            None => Err(self
                .fault(row, self.headers.column(role).unwrap_or(0), "a route needs a place at each end")
                .hint("if the row is a heading or a note, end it with `:`")),
        };
        let mut route = Route::between(end(MapRole::From)?, end(MapRole::To)?);
        self.refuse_spill(row)?;
        if let Some(column) = self.headers.column(MapRole::Length) {
            if is_blank(row.text(column)) {
                self.warnings.push(self.fault(row, column, "there is no length, so it is taken as 1").into_warning());
            } else {
                route.length = Some(self.length(row, column, row.text(column))?);
            }
        }
        if let Some((column, text)) = self.cell(row, MapRole::Copies) {
            let copies = whole_number(text).map_err(|cause| self.fault(row, column, &cause))?;
            let fault = || self.fault(row, column, &format!("there can be from 0 to {} copies", limits::SET_SIZE));
            route.copies =
                usize::try_from(copies).ok().filter(|&copies| copies <= limits::SET_SIZE).ok_or_else(fault)?;
        }
        if let Some((column, text)) = self.cell(row, MapRole::OneWay) {
            let fault = format!("expected `one way`, `both ways`, `yes` or `no`, but found `{}`", brief(text));
            route.is_one_way = is_one_way(text).ok_or_else(|| self.fault(row, column, &fault))?;
        }
        route.kind =
            self.cell(row, MapRole::Kind).map(|(column, text)| Name { text: as_keyword(text), span: row.span(column) });
        route.details = self.details(row);
        self.contents.routes.push(route);
        Ok(())
    }

    fn details(&self, row: &Row) -> Vec<Detail> {
        let detail = |&(column, _): &(usize, MapRole)| {
            let header = Name { text: self.headers.keywords[column].clone(), span: self.header.span(column) };
            (header, Name { text: row.text(column).to_string(), span: row.span(column) })
        };
        self.headers
            .roles
            .iter()
            .filter(|known| matches!(known.1, MapRole::Detail | MapRole::Kind))
            .map(detail)
            .collect()
    }
}

/// Numbers may have only spaces between them. Between semicolons, a name can have a comma in it.
fn listed_places(text: &str) -> Vec<&str> {
    let are_numbers = |item: &str| item.chars().all(|c| c.is_ascii_digit() || c == ' ');
    let parts = |item| if are_numbers(item) { item.split_whitespace().collect() } else { vec![item] };
    let items = if text.contains(';') { text.split([';', '\n']).map(str::trim).collect() } else { items(text) };
    let is_place = |item: &&str| !is_blank(item) && !item.eq_ignore_ascii_case("none");
    items.into_iter().filter(is_place).flat_map(parts).collect()
}

fn is_one_way(text: &str) -> Option<bool> {
    match (text, as_keyword(text).as_str()) {
        ("->" | "→", _) | (_, "one_way" | "oneway") => Some(true),
        ("<->" | "↔", _) | (_, "both" | "both_ways" | "two_way") => Some(false),
        _ => truth(text),
    }
}
