//! The places of a map, as they stand after every addition and removal.

use super::WorldBuilder;
use super::details::Details;
use crate::bits::Bits;

use crate::compose::Entry;
use crate::diagnostic::{Diagnostic, listed};
use crate::limits;
use crate::load::sheet::cells::{as_keyword, as_word};
use crate::model::board::Place;
use crate::model::network::Route;
use crate::model::{Board, Kind};
use crate::source::Span;
use crate::syntax::ast::{self, Edit, ItemKind, MapContents, MapSource, Name, Namespace};

const MOST_ISLANDS_TOLD: usize = 10;

/// One line about the map.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub entry: &'a Entry<'a>,
    pub edit: Edit,
    pub contents: &'a MapContents,
}

impl Line<'_> {
    /// Whether it can take away what the other brought. Within one file or house rule, that must come first.
    pub fn overrules(&self, other: &Line) -> bool {
        let [own, other] = [self, other].map(|Line { entry, .. }| {
            (
                entry.origin.layer,
                (entry.origin.house.map(|house| house.span), entry.name.span.file),
                entry.name.span.start,
            )
        });
        own.0 > other.0 || (own.0 == other.0 && (own.1 != other.1 || own.2 > other.2))
    }
}

pub(super) fn colour_in(details: &[ast::Detail]) -> Option<String> {
    let (_, cell) = details.iter().find(|(header, _)| matches!(&*header.text, "colour" | "color"))?;
    Some(as_keyword(&cell.text)).filter(|colour| !colour.is_empty())
}

pub(super) fn same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

impl<'a> WorldBuilder<'_, 'a> {
    /// Gives the further columns of the places and of the routes, or `None` after an error.
    pub fn declare_map(&mut self) -> Option<Vec<Details<'a>>> {
        let (book, errors) = (self.env.book, self.env.diagnostics.errors().count());
        let lines: Vec<Line> = book.entries().filter_map(|entry| self.line(entry, true)).collect();
        if self.env.diagnostics.errors().count() > errors {
            return None;
        }
        let Some(first) = lines.first() else { return Some(Vec::new()) };
        let dormant: Vec<Line> = book.inactive().filter_map(|entry| self.line(entry, false)).collect();
        let places = self.standing_places(&lines, &dormant);
        if book.get(Namespace::Board, "board").is_none() {
            let board = self.board_of(&places, first.entry.name.span)?;
            self.env.world.board = board;
        } else if let Some((place, _)) = places.first() {
            let error = Diagnostic::error(place.name.span, "this game has a grid, so it cannot have places as well");
            self.report(
                error
                    .hint("for a map, take out the `board` line; to join two cells of the grid, write `route a1 - c3`"),
            );
            return None;
        }
        let routes = self.standing_routes(&lines, &dormant);
        let routes = self.lay_network(&lines, &routes)?;
        if self.env.diagnostics.errors().count() > errors {
            return None;
        }
        self.warn_of_islands(&places);
        self.declare_kinds(&lines);
        let rows = places.iter().map(|(place, line)| (place.details.clone(), Some(line.entry))).collect();
        Some(vec![Details { per: Kind::Cell, rows }, routes])
    }

    fn line(&mut self, entry: &'a Entry<'a>, is_in_play: bool) -> Option<Line<'a>> {
        let ItemKind::Map(part) = &entry.item.kind else { return None };
        let contents = match &part.source {
            MapSource::Written(contents) => contents,
            MapSource::Table(map) => match &self.env.bundle.maps[&map.table.span()] {
                Ok(sheet) => {
                    self.env.diagnostics.warnings.extend(sheet.warnings.iter().filter(|_| is_in_play).cloned());
                    self.env.tables.map_readings.extend(is_in_play.then(|| sheet.reading.clone()));
                    &sheet.contents
                }
                Err(error) => {
                    is_in_play.then(|| self.report(error.clone()));
                    return None;
                }
            },
        };
        Some(Line { entry, edit: part.edit, contents })
    }

    /// A place that is replaced keeps its routes, and whatever the replacement leaves out.
    fn standing_places(&mut self, lines: &[Line<'a>], dormant: &[Line]) -> Vec<(ast::Place, Line<'a>)> {
        let each = |line: &Line<'a>| {
            let line = *line;
            line.contents.places.iter().map(move |place| (place, line))
        };
        let mut places: Vec<_> = lines
            .iter()
            .filter(|line| line.edit == Edit::Add)
            .flat_map(each)
            .map(|(place, line)| (place.clone(), line))
            .collect();
        let known: Vec<String> = places.iter().map(|one| one.0.name.text.clone()).collect();
        for (change, line) in lines.iter().filter(|line| line.edit != Edit::Add).flat_map(each) {
            let name = &change.name;
            let is_meant =
                |(place, own): &(ast::Place, Line)| same(&place.name.text, &name.text) && line.overrules(own);
            let board = &mut self.env.world.board;
            match (places.iter().position(is_meant), line.edit) {
                (Some(at), Edit::Replace) => {
                    places[at].0.at = change.at.or(places[at].0.at);
                    places[at].0.details.splice(0..0, change.details.iter().cloned());
                }
                (Some(at), _) => self.env.symbols.removed_places.push((places.remove(at).0.name.text, name.span)),
                (None, Edit::Remove) if let Some(cell) = board.find(&name.text) => {
                    board.cells.remove(cell);
                    self.env.symbols.removed_places.push((name.text.clone(), name.span));
                }
                _ if self.is_removed(name)
                    || dormant
                        .iter()
                        .flat_map(|line| &line.contents.places)
                        .any(|one| same(&one.name.text, &name.text)) => {}
                _ => self.report(
                    Diagnostic::error(name.span, format!("there is no place called `{}`", name.text))
                        .suggest(&as_word(&name.text), &known),
                ),
            }
        }
        places
    }

    pub(super) fn is_removed(&self, name: &Name) -> bool {
        self.env.symbols.removed_places.iter().any(|one| same(&one.0, &name.text))
    }

    fn board_of(&mut self, places: &[(ast::Place, Line)], span: Span) -> Option<Board> {
        if let Some((extra, _)) = places.get(limits::SET_SIZE) {
            self.report(Diagnostic::error(
                extra.name.span,
                format!("a map can have at most {} places", limits::SET_SIZE),
            ));
            return None;
        } else if places.is_empty() {
            let error = Diagnostic::error(span, "this map has no places");
            self.report(error.hint("name them, as in `place York, Leeds` or `places from \"towns.csv\"`, so that a slip in a route is noticed"));
            return None;
        }
        let drawn = |(place, _): &(ast::Place, Line)| Place {
            name: place.name.text.clone(),
            at: place.at,
            colour: colour_in(&place.details),
        };
        let board = Board::map(places.iter().map(drawn).collect());
        for (number, (ast::Place { name, .. }, _)) in places.iter().enumerate() {
            if let Some(again) = board.find(&name.text).filter(|&last| last != number) {
                let error = Diagnostic::error(
                    places[again].0.name.span,
                    format!("there are two places called `{}`", name.text),
                );
                self.report(error.also(name.span, "the first").hint("give one of them another name, or take it out"));
            }
        }
        Some(board)
    }

    fn warn_of_islands(&mut self, places: &[(ast::Place, Line)]) {
        let routes = &self.env.world.network.routes;
        let travels =
            || ["adjacent", "distance", "within", "connected"].iter().any(|word| self.env.bundle.words.contains(*word));
        if let Some((_, line)) = places.first().filter(|_| routes.is_empty() && travels()) {
            let warning =
                Diagnostic::warning(line.entry.name.span, "this map has no routes, so every place is an island");
            let hint = "write `route York - Leeds`, or name a sheet's column of neighbours with `routes in \"HEADER\"`";
            self.env.diagnostics.warnings.push(warning.hint(hint));
        }
        let mut parts: Vec<Bits> = (0..places.len()).filter(|_| !routes.is_empty()).map(Bits::single).collect();
        for &Route { ends, .. } in routes.iter().filter(|_| !places.is_empty()) {
            let joined = parts
                .extract_if(.., |part| ends.iter().any(|&end| part.contains(end)))
                .fold(Bits::EMPTY, |all, part| all | part);
            parts.push(joined);
        }
        parts.sort_by_key(|part| (std::cmp::Reverse(part.len()), part.first()));
        for island in parts.iter().skip(1).take(MOST_ISLANDS_TOLD) {
            let names: Vec<&Name> = island.iter().map(|place| &places[place].0.name).collect();
            let mut told: Vec<String> = names.iter().take(4).map(|name| format!("`{}`", name.text)).collect();
            told.extend((names.len() > told.len()).then(|| format!("{} more", names.len() - told.len())));
            let verb = if names.len() == 1 { "is" } else { "are" };
            let message = format!("{} {verb} an island: no route leads to the rest of the map", listed(&told, "and"));
            let hint =
                "add a route; a place that nobody travels to can be a zone, and a heading in a sheet can end with `:`";
            self.env.diagnostics.warnings.push(Diagnostic::warning(names[0].span, message).hint(hint));
        }
    }
}
