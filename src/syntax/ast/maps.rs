//! The places and routes of a map, as a rule file or a sheet gives them.

use super::name::Name;
use super::parts::Table;
use crate::source::Span;

/// One line about the map. It has no name of its own, since a sheet's places can be changed too.
#[derive(Debug)]
pub struct MapPart {
    pub edit: Edit,
    pub source: MapSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Add,
    Replace,
    Remove,
}

#[derive(Debug)]
pub enum MapSource {
    Written(MapContents),
    Table(MapTable),
}

#[derive(Debug)]
pub struct MapTable {
    pub table: Table,
    pub is_of_routes: bool,
    /// The headers of the columns that list each place's neighbours, and whether those routes are one way.
    pub route_columns: Vec<(Name, bool)>,
    /// The header of the column of lengths.
    pub lengths: Option<Name>,
}

#[derive(Debug, Default)]
pub struct MapContents {
    pub places: Vec<Place>,
    pub routes: Vec<Route>,
    /// The kinds of which every route is removed.
    pub kinds: Vec<Name>,
    /// Whether routes that look alike run side by side, and are not the same one said twice.
    pub are_distinct: bool,
}

/// A further column's name, and one row's cell in it.
pub type Detail = (Name, Name);

#[derive(Clone, Debug)]
pub struct Place {
    pub name: Name,
    /// To the right and up, in thousandths.
    pub at: Option<[i64; 2]>,
    pub details: Vec<Detail>,
}

#[derive(Clone, Debug)]
pub struct Route {
    pub ends: [Name; 2],
    pub kind: Option<Name>,
    pub length: Option<u32>,
    pub is_one_way: bool,
    /// How many run side by side.
    pub copies: usize,
    pub details: Vec<Detail>,
}

impl Route {
    /// A plain one, which goes both ways.
    pub fn between(from: Name, to: Name) -> Self {
        Self { ends: [from, to], kind: None, length: None, is_one_way: false, copies: 1, details: Vec::new() }
    }

    /// As a message names it.
    pub fn title(&self) -> String {
        format!("the route between `{}` and `{}`", self.ends[0].text, self.ends[1].text)
    }

    pub fn span(&self) -> Span {
        let [a, b] = [&self.ends[0], &self.ends[1]].map(|end| end.span);
        Span { start: a.start.min(b.start), end: a.end.max(b.end), ..a }
    }
}

/// A number, which may have a fraction, in the units of [`Place::at`].
pub fn coordinate(text: &str) -> Option<i64> {
    const LARGEST: f64 = 1e9;
    text.parse::<f64>().ok().filter(|number| number.abs() <= LARGEST).map(|number| (number * 1000.0).round() as i64)
}
