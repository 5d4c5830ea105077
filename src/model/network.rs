//! The routes between cells. On a grid, each edge between two cells is one.

use super::board::Board;
use crate::bits::Bits;

/// A plain grid has no routes here unless some rule speaks of them, since they can make every set wider.
#[derive(Debug, Default)]
pub struct Network {
    pub routes: Vec<Route>,
    /// For each cell, the routes that lead out of it.
    pub exits: Vec<Vec<Exit>>,
    /// The edges of a grid that have been removed.
    pub walls: Vec<[usize; 2]>,
    /// Whether the rules added or removed any, so that a cell's neighbours are not just those of the grid.
    pub is_stated: bool,
}

#[derive(Clone, Debug)]
pub struct Route {
    pub ends: [usize; 2],
    pub kind: Option<String>,
    pub length: u32,
    /// The one to draw it in.
    pub colour: Option<String>,
    pub is_one_way: bool,
    /// Whether it is there only because two cells of a grid touch.
    pub is_edge: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Exit {
    pub route: usize,
    pub to: usize,
    pub length: u32,
}

impl Route {
    pub fn edge(ends: [usize; 2]) -> Self {
        Self { ends, kind: None, length: 1, colour: None, is_one_way: false, is_edge: true }
    }

    pub fn joins(&self, [a, b]: [usize; 2]) -> bool {
        self.ends == [a, b] || self.ends == [b, a]
    }
}

impl Network {
    pub fn new(board: &Board, routes: Vec<Route>) -> Self {
        let mut exits = vec![Vec::new(); board.size()];
        for (route, &Route { ends: [from, to], length, is_one_way, .. }) in routes.iter().enumerate() {
            exits[from].push(Exit { route, to, length });
            exits[to].extend((!is_one_way).then_some(Exit { route, to: from, length }));
        }
        Self { routes, exits, walls: Vec::new(), is_stated: false }
    }

    /// The ways out of a cell by these routes.
    pub fn exits_by(&self, cell: usize, routes: Bits) -> impl Iterator<Item = &Exit> {
        self.exits[cell].iter().filter(move |exit| routes.contains(exit.route))
    }

    pub fn routes_where(&self, test: impl Fn(&Route) -> bool) -> Bits {
        (0..self.routes.len()).filter(|&route| test(&self.routes[route])).collect()
    }

    /// Whether it is better drawn as points and lines than as cells.
    pub fn is_graph(&self) -> bool {
        self.is_stated && self.routes.iter().all(|route| !route.is_edge)
    }

    /// `York-Leeds`, and `York-Leeds/2` for the second that is written with those ends.
    pub fn name(&self, board: &Board, route: usize) -> String {
        let [from, to] = self.routes[route].ends;
        format!("{}-{}{}", board.name(from), board.name(to), self.suffix(route))
    }

    /// The same from its other end.
    pub fn reversed_name(&self, board: &Board, route: usize) -> Option<String> {
        let Route { ends: [from, to], is_one_way, .. } = self.routes[route];
        (!is_one_way).then(|| format!("{}-{}{}", board.name(to), board.name(from), self.suffix(route)))
    }

    pub fn suffix(&self, route: usize) -> String {
        let own = &self.routes[route];
        let is_opposite = |other: &Route| own.is_one_way && other.is_one_way && other.ends != own.ends;
        match self.routes[..route].iter().filter(|other| other.joins(own.ends) && !is_opposite(other)).count() {
            0 => String::new(),
            earlier => format!("/{}", earlier + 1),
        }
    }
}
