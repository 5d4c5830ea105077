//! The board as a still drawing, for the first player's side. A cell is 100 units wide.

use super::colours;
use super::markup::{Element, circle, element, line, number};
use super::typeset::label;
use crate::model::network::Route;
use crate::model::{Kind, World};
use crate::render::graph_layout;

/// Between the nearest places of a map.
const PITCH: f64 = 145.0;
const HEX_ROW: f64 = 86.6;
/// The gap between routes that run side by side.
const LANE: f64 = 16.0;
const REGION_COLOURS: [&str; 4] = ["#4db8d1", "#a66ee0", "#e05c5c", "#8cc74a"];

pub struct BoardDrawing<'a> {
    world: &'a World,
    /// By cell, gaps included.
    centres: Vec<[f64; 2]>,
    pub is_graph: bool,
    pub cell_height: f64,
    /// Its left, top, width and height.
    pub frame: [f64; 4],
}

impl<'a> BoardDrawing<'a> {
    pub fn of(world: &'a World) -> Option<Self> {
        let board = Some(&world.board).filter(|board| board.size() > 0)?;
        let points = graph_layout::of_world(world).map(|(given, links)| graph_layout::lay_out(&given, &links));
        let is_square = points.is_none() && !board.hex;
        let cell_height = if is_square && Self::is_for_cards(world) { 138.0 } else { 100.0 };
        let on_the_grid = |cell: usize| {
            let (x, y) = board.coordinates(cell);
            let (x, y) = (f64::from(x), f64::from(y));
            if board.hex { [100.0 * x - 50.0 * y, -HEX_ROW * y] } else { [100.0 * x, -cell_height * y] }
        };
        let mut centres: Vec<[f64; 2]> = (0..board.size()).map(on_the_grid).collect();
        for (cell, [x, y]) in board.cells.iter().zip(points.iter().flatten()) {
            centres[cell] = [x * PITCH, -y * PITCH];
        }
        let rim = if is_square { [72.0, cell_height / 2.0 + 22.0] } else { [80.0; 2] };
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
            let values = || board.cells.iter().map(|cell| centres[cell][axis]);
            [values().fold(f64::MAX, f64::min) - rim[axis], values().fold(f64::MIN, f64::max) + rim[axis]]
        });
        let frame = [left, top, right - left, bottom - top];
        Some(Self { world, centres, is_graph: points.is_some(), cell_height, frame })
    }

    /// Whether it must have room for cards, and not only pieces.
    pub fn is_for_cards(world: &World) -> bool {
        !world.network.is_graph() && world.cards.keys().any(|card| !world.face(card).is_piece)
    }

    pub fn centre(&self, cell: usize) -> [f64; 2] {
        self.centres[cell]
    }

    pub fn draw(&self) -> Element {
        let (board, network) = (&self.world.board, &self.world.network);
        let routes = network.routes.iter().enumerate().filter(|(_, route)| self.is_graph || !route.is_edge);
        element("g")
            .class("plan")
            .child(element("rect").class("ground").frame(self.frame).numbers(["rx"], [10.0]))
            .children(board.cells.iter().filter(|_| !self.is_graph).map(|cell| self.cell(cell)))
            .children(routes.map(|(number, route)| self.route(number, route, None)))
            .children(board.cells.iter().filter(|_| self.is_graph).map(|cell| self.cell(cell)))
            .children(network.walls.iter().filter(|_| !self.is_graph).filter_map(|&ends| self.wall(ends)))
            .children(self.coordinates())
            .children(self.key())
    }

    fn cell(&self, cell: usize) -> Element {
        let (world, [x, y]) = (self.world, self.centres[cell]);
        let regions = || world.regions.iter().enumerate().filter(|(_, region)| region.cells.contains(cell));
        let region = regions().find(|(_, region)| region.owner.is_some()).or(regions().next());
        let painted = world.board.places.get(cell).and_then(|place| colours::named(place.colour.as_deref()?));
        let tint = painted.map(String::from).or(region.map(|(number, region)| match region.owner {
            Some(owner) => colours::of_player(world, owner),
            None => REGION_COLOURS[number % REGION_COLOURS.len()].to_string(),
        }));
        let (column, row) = world.board.coordinates(cell);
        let shape = if self.is_graph {
            circle([x, y], 34.0)
        } else if world.board.hex {
            element("path")
                .set("d", format!("M{} {}l50 28.9v57.7l-50 28.9l-50 -28.9v-57.7Z", number(x), number(y - 57.7)))
        } else {
            element("rect").frame([x - 50.0, y - self.cell_height / 2.0, 100.0, self.cell_height])
        };
        let is_dark = !self.is_graph && !world.board.hex && self.cell_height == 100.0 && (column + row) % 2 == 0;
        let shape = tint.into_iter().fold(shape, |shape, tint| shape.set("--tint", tint));
        let name = world.board.name(cell).replace('_', " ");
        let name = match self.is_graph {
            true => Some(label(&name, [x, y + 48.0], 19.0, 140.0).class("name")),
            false => world.board.hex.then(|| label(&name, [x, y + 36.0], 15.0, 50.0)),
        };
        let region =
            region.map(|(_, region)| label(&region.name.replace('_', " "), [x, y], 15.0, 62.0).class("region"));
        element("g")
            .child(shape.class(if is_dark { "space dark" } else { "space" }))
            .children(region)
            .children(name)
            .children(self.details(Kind::Cell, cell, [x, y + 66.0]))
    }

    fn details(&self, per: Kind, index: usize, at: [f64; 2]) -> Option<Element> {
        Some(self.world.details_of(per, index))
            .filter(|words| !words.is_empty())
            .map(|words| label(&words, at, 14.0, 130.0).class("name"))
    }

    /// The kinds of a map's routes. The lines of a grid show theirs by their directions.
    fn kinds(&self) -> Vec<&str> {
        let mut kinds = Vec::new();
        let routes = self.world.network.routes.iter().filter(|_| self.world.board.is_map());
        for kind in routes.map(|route| route.kind.as_deref().unwrap_or_default()) {
            kinds.extend((!kinds.contains(&kind)).then_some(kind));
        }
        kinds
    }

    /// With the colour of its owner, if it has one.
    pub fn route(&self, number_of: usize, route: &Route, owned: Option<String>) -> Element {
        let twins = || self.world.network.routes.iter().enumerate().filter(|(_, other)| other.joins(route.ends));
        let lane =
            twins().position(|(other, _)| other == number_of).unwrap_or(0) as f64 - (twins().count() - 1) as f64 / 2.0;
        let [from, to] = route.ends.map(|end| self.centres[end]);
        let ([along_x, along_y], length) = direction(from, to);
        let aside = lane * LANE * if route.ends[0] < route.ends[1] { 1.0 } else { -1.0 };
        let at = |share: f64, out: f64| {
            [
                from[0] + along_x * length * share - along_y * (aside + out),
                from[1] + along_y * length * share + along_x * (aside + out),
            ]
        };
        let kind = self.kinds().iter().position(|kind| *kind == route.kind.as_deref().unwrap_or_default()).unwrap_or(0);
        let arrow = route.is_one_way.then(|| {
            let back = 0.7 - 20.0 / length;
            let corners = [at(0.7, 0.0), at(back, 9.0), at(back, -9.0)].map(|corner| corner.map(number).join(","));
            element("polygon").set("points", corners.join(" "))
        });
        // Side by side, their labels would lie on each other.
        let [x, y] = at(0.5 + 2.5 * aside / length, 0.0);
        let mark = (route.length != 1).then(|| label(&route.length.to_string(), [x, y], 20.0, 50.0).class("name"));
        let details = self.details(Kind::Route, number_of, [x, y + if mark.is_some() { 17.0 } else { 0.0 }]);
        let class = if owned.is_some() { "road owned".to_string() } else { format!("road kind-{}", kind % 4) };
        let drawn = element("g").class(class).child(line(at(0.0, 0.0), at(1.0, 0.0)));
        let painted = owned.or(route.colour.as_deref().and_then(colours::named).map(String::from));
        painted
            .into_iter()
            .fold(drawn, |drawn, colour| drawn.set("--tint", colour))
            .children(arrow)
            .children(mark)
            .children(details)
    }

    /// The two ends of a board that wraps round have no edge to draw on.
    fn wall(&self, ends: [usize; 2]) -> Option<Element> {
        let [from, to] = ends.map(|end| self.centres[end]);
        let ([along_x, along_y], length) = direction(from, to);
        let half = if self.world.board.hex { [29.0; 2] } else { [50.0, self.cell_height / 2.0] };
        let end = |way: f64| {
            [(from[0] + to[0]) / 2.0 - way * along_y * half[0], (from[1] + to[1]) / 2.0 + way * along_x * half[1]]
        };
        (length < 150.0).then(|| line(end(-1.0), end(1.0)).class("barrier"))
    }

    fn coordinates(&self) -> Vec<Element> {
        let (board, [left, top, _, height]) = (&self.world.board, self.frame);
        let letter =
            |column: usize| label(&board.name(column)[..1], [self.centres[column][0], top + height - 11.0], 16.0, 20.0);
        let digit =
            |row: usize| label(&(row + 1).to_string(), [left + 11.0, self.centres[row * board.width][1]], 16.0, 20.0);
        let all = (0..board.width).map(letter).chain((0..board.height).map(digit));
        if self.is_graph || board.hex { Vec::new() } else { all.collect() }
    }

    fn key(&self) -> Vec<Element> {
        let (kinds, [left, top, ..]) = (self.kinds(), self.frame);
        let entry = |(at, kind): (usize, &&str)| {
            let (x, y) = (left + 20.0 + 170.0 * at as f64, top + 16.0);
            let sample = element("g").class(format!("road kind-{}", at % 4)).child(line([x, y], [x + 50.0, y]));
            element("g").child(sample).child(label(&kind.replace('_', " "), [x + 100.0, y], 17.0, 90.0))
        };
        kinds.iter().enumerate().filter(|(_, kind)| kinds.len() > 1 && !kind.is_empty()).map(entry).collect()
    }
}

/// A step of length 1 from one point towards the other, and how far that is.
fn direction(from: [f64; 2], to: [f64; 2]) -> ([f64; 2], f64) {
    let (x, y) = (to[0] - from[0], to[1] - from[1]);
    let length = (x * x + y * y).sqrt().max(1.0);
    ([x / length, y / length], length)
}
