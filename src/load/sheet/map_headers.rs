//! Finds the row of headers in a table of places or routes, and what each column is for.

use super::cells::{as_keyword, brief, is_blank, truth};
use super::records::{Origin, Row};
use crate::diagnostic::{Diagnostic, quoted};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{MapTable, Name};

/// The usual headers, the likeliest first.
const NAMES: [&str; 12] =
    ["name", "place", "city", "town", "location", "territory", "station", "space", "room", "area", "region", "id"];
/// A header may have an `s` or a number besides, as in `Neighbour 2`.
const NEIGHBOURS: [&str; 10] = [
    "route",
    "neighbour",
    "neighbor",
    "adjacent",
    "adjacent_to",
    "connection",
    "connects_to",
    "connected_to",
    "link",
    "border",
];
/// A header may have a unit besides, as in `Distance (km)`.
const LENGTHS: [&str; 4] = ["length", "distance", "miles", "km"];
const POSITIONS: [[&str; 2]; 5] =
    [["x", "y"], ["longitude", "latitude"], ["lon", "lat"], ["long", "lat"], ["lng", "lat"]];
/// A header may have a noun besides, as in `From city` or `Town 2`.
const ENDS: [[&str; 2]; 6] =
    [["from", "to"], ["start", "end"], ["source", "target"], ["origin", "destination"], ["a", "b"], ["1", "2"]];
const MOST_TITLE_ROWS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapRole {
    Names,
    Neighbours,
    /// Neighbours, by routes that are one way.
    Exits,
    /// In a matrix, the column of one place.
    Towards,
    X,
    Y,
    From,
    To,
    Kind,
    Length,
    OneWay,
    Copies,
    /// Rules can read it by its header.
    Detail,
}

pub struct Headers {
    pub keywords: Vec<String>,
    /// One for each column that has a header.
    pub roles: Vec<(usize, MapRole)>,
}

impl Headers {
    /// The header row's place among the rows. Any above it are a title, which is narrower.
    pub fn find(rows: &[Row], map: &MapTable) -> Option<(usize, Self)> {
        let of = |at: usize| Self::of_matrix(&rows[at], &rows[at + 1..]).or_else(|| Self::of(&rows[at], map));
        let headed = (0..rows.len().min(MOST_TITLE_ROWS)).filter_map(|at| Some((at, of(at)?)));
        headed.rev().max_by_key(|(at, _)| rows[*at].filled().count().min(2))
    }

    fn of(row: &Row, map: &MapTable) -> Option<Self> {
        let headers = Self::bare(row, limits::TABLE_COLUMNS);
        let roles = if map.is_of_routes { headers.route_roles(map)? } else { headers.place_roles(map)? };
        Some(headers.with_roles(roles))
    }

    /// A table with the same places down its first column and along its top, and no route from a place to itself.
    fn of_matrix(header: &Row, body: &[Row]) -> Option<Self> {
        let headers = Self::bare(header, limits::SET_SIZE + 1);
        let named = body.iter().take(limits::SET_SIZE + 1).filter(|row| !row.text(0).is_empty());
        let column = |row: &Row| {
            let name = as_keyword(row.text(0));
            (1..headers.keywords.len()).find(|&at| {
                headers.keywords[at] == name && (is_no_route(row.text(at)) || row.text(at).eq_ignore_ascii_case("x"))
            })
        };
        let mut found: Vec<usize> = named.clone().filter_map(column).collect();
        found.sort_unstable();
        found.dedup();
        if found.len() < 2 || 2 * found.len() <= named.clone().count() {
            return None;
        }
        let mut roles: Vec<_> = [(0, MapRole::Names)].into_iter().chain(headers.axes()).collect();
        // If some place has no column, then a header is misspelt, and must not be taken for something else.
        let is_whole = found.len() == named.count();
        let others = header
            .filled()
            .map(|(at, _)| at)
            .filter(|&at| at < headers.keywords.len() && roles.iter().all(|known| known.0 != at));
        let towards = if is_whole { found } else { others.collect() };
        roles.retain(|known| !towards.contains(&known.0));
        roles.extend(towards.into_iter().map(|at| (at, MapRole::Towards)));
        Some(headers.with_roles(roles))
    }

    fn bare(row: &Row, most: usize) -> Self {
        Self {
            keywords: row.fields.iter().take(most).map(|field| as_keyword(&field.text)).collect(),
            roles: Vec::new(),
        }
    }

    /// Any other column with a header is a detail.
    fn with_roles(mut self, mut roles: Vec<(usize, MapRole)>) -> Self {
        let named = (0..self.keywords.len()).filter(|&column| !self.keywords[column].is_empty());
        let others: Vec<usize> = named.filter(|column| roles.iter().all(|known| known.0 != *column)).collect();
        roles.extend(others.into_iter().map(|column| (column, MapRole::Detail)));
        self.roles = roles;
        self
    }

    pub fn column(&self, role: MapRole) -> Option<usize> {
        self.roles.iter().find(|known| known.1 == role).map(|known| known.0)
    }

    /// The kind of the routes that a column lists: its header, unless that only says that they are routes.
    pub fn kind_in(&self, column: usize) -> Option<&String> {
        Some(&self.keywords[column]).filter(|keyword| !lists_neighbours(keyword))
    }

    pub fn headed(&self, usual: &[&str]) -> Option<usize> {
        usual.iter().find_map(|usual| self.keywords.iter().position(|keyword| keyword == usual))
    }

    fn place_roles(&self, map: &MapTable) -> Option<Vec<(usize, MapRole)>> {
        let stated = |header: &Name| self.headed(&[&as_keyword(&header.text)]);
        let names = match &map.table.names {
            Some(header) => stated(header)?,
            None => self.headed(&NAMES).or_else(|| self.keywords.iter().position(|one| one.ends_with("_name")))?,
        };
        let mut roles = vec![(names, MapRole::Names)];
        let role = |is_one_way: bool| if is_one_way { MapRole::Exits } else { MapRole::Neighbours };
        roles.extend(
            map.route_columns.iter().filter_map(|(header, is_one_way)| Some((stated(header)?, role(*is_one_way)))),
        );
        let is_usual = |at: &usize| lists_neighbours(&self.keywords[*at]) && roles.iter().all(|known| known.0 != *at);
        let usual: Vec<usize> = (0..self.keywords.len()).filter(is_usual).collect();
        roles.extend(usual.into_iter().map(|column| (column, MapRole::Neighbours)).chain(self.axes()));
        Some(roles)
    }

    fn axes(&self) -> impl Iterator<Item = (usize, MapRole)> + use<> {
        let axes = |[x, y]: &[&str; 2]| Some([(self.headed(&[x])?, MapRole::X), (self.headed(&[y])?, MapRole::Y)]);
        POSITIONS.iter().find_map(axes).into_iter().flatten()
    }

    fn ends(&self) -> Option<[usize; 2]> {
        let ends = |[first, second]: &[&str; 2]| {
            let is_end = |keyword: &&String| {
                keyword.split('_').any(|word| word == *first) || (*first == "1" && keyword.ends_with('1'))
            };
            // A bare `1` or `A` is as likely to be a place, in a table that has no headers.
            self.keywords.iter().filter(is_end).filter(|keyword| keyword.len() > 3).find_map(|keyword| {
                let at = keyword.rfind(first)?;
                let other = format!("{}{second}{}", &keyword[..at], &keyword[at + first.len()..]);
                Some([self.headed(&[keyword])?, self.headed(&[&other])?])
            })
        };
        ENDS.iter().find_map(ends)
    }

    fn route_roles(&self, map: &MapTable) -> Option<Vec<(usize, MapRole)>> {
        let ends = self.ends()?.into_iter().zip([MapRole::From, MapRole::To]);
        let usual: [(&[&str], _); 3] = [
            (&["kind", "type"], MapRole::Kind),
            (&["one_way", "oneway", "direction"], MapRole::OneWay),
            (&["copies"], MapRole::Copies),
        ];
        let others = usual.into_iter().filter_map(|(headers, role)| Some((self.headed(headers)?, role)));
        let has_word =
            |word: &&str| self.keywords.iter().position(|keyword| keyword.split('_').any(|own| own == *word));
        let lengths = match &map.lengths {
            Some(stated) => self.headed(&[&as_keyword(&stated.text)]),
            None => self.headed(&LENGTHS).or_else(|| LENGTHS.iter().find_map(has_word)),
        };
        let lengths = lengths.map(|column| (column, MapRole::Length));
        Some(ends.chain(lengths).chain(others).collect())
    }
}

/// If the table's rows go from one place to another, as tickets do, gives it a column of names such as `York to Leeds`.
pub fn name_by_ends(rows: &mut [Row]) {
    let mut tops = rows.iter().enumerate().take(MOST_TITLE_ROWS);
    let Some((at, ends)) = tops.find_map(|(at, row)| Some((at, Headers::bare(row, limits::TABLE_COLUMNS).ends()?)))
    else {
        return;
    };
    for (number, row) in rows[at..].iter_mut().enumerate() {
        let text = match ends.map(|end| row.text(end)) {
            _ if number == 0 => "name".to_string(),
            ["", _] | [_, ""] => String::new(),
            [from, to] => format!("{from} to {to}"),
        };
        row.fields.insert(0, Name { text, span: row.span(ends[0]) });
    }
}

fn lists_neighbours(keyword: &str) -> bool {
    let word = keyword.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    NEIGHBOURS.contains(&word.strip_suffix('s').unwrap_or(word))
}

/// What a matrix has where there is no route.
pub fn is_no_route(text: &str) -> bool {
    is_blank(text) || text == "0" || truth(text) == Some(false)
}

pub fn no_column(header: &Row, stated: &Name) -> Diagnostic {
    Diagnostic::error(stated.span, format!("the table has no column called `{}`", stated.text)).suggest_or_list(
        &stated.text,
        "columns",
        header.filled().map(|(_, text)| brief(text)),
    )
}

pub fn no_headers(rows: &[Row], origin: &Origin, map: &MapTable) -> Diagnostic {
    let (wanted, example) = if map.is_of_routes {
        ("`from` and `to` columns", "from, to, length")
    } else {
        ("`name` column", "name, x, y")
    };
    let hint = format!("begin with a row of headers, such as `{example}`");
    let Some(likeliest) = rows.iter().take(MOST_TITLE_ROWS).rev().max_by_key(|row| row.filled().count()) else {
        return Diagnostic::error(Span { end: origin.text.start, ..origin.text }, "this table is empty").hint(hint);
    };
    if let Some(stated) = &map.table.names {
        return no_column(likeliest, stated);
    }
    let found: Vec<String> = likeliest.filled().take(MOST_TITLE_ROWS).map(|(_, text)| brief(text)).collect();
    let error = Diagnostic::error(likeliest.span(0), format!("this table has no {wanted}"))
        .label(format!("row {} has {}", likeliest.number, quoted(&found, "and")))
        .hint(hint);
    if map.is_of_routes { error } else { error.hint("or say which column has the names, with `names in \"HEADER\"`") }
}
