//! Routes as text: drawn between the cells of a grid, or listed beside the places of a map.

use anstyle::Style;

use super::style::{DIM, padded, player_style, styled, width_of};
use crate::engine::View;
use crate::model::network::Route;
use crate::model::world::Variable;
use crate::model::{Kind, Type, World};

/// A larger map lists only the places that have something on them.
const MOST_PLACES_IN_FULL: usize = 60;

/// The variables that are kept for one thing, but for those that are 0, false or empty: each name, type and value.
fn facts<'v>(
    world: &'v World,
    view: &'v View,
    per: Kind,
    index: usize,
) -> impl Iterator<Item = (&'v str, Type, &'v str)> {
    let kept = world.variables.iter().zip(&view.variables).filter(move |(variable, _)| variable.per == Some(per));
    let values = kept
        .filter_map(move |(variable, values)| Some((&*variable.name, variable.ty, &*values.get(index)?.as_ref()?.1)));
    values.filter(|(.., value)| !matches!(*value, "0" | "false" | "none" | "[]"))
}

fn fact_text((name, _, value): (&str, Type, &str)) -> String {
    if value == "true" { name.to_string() } else { format!("{name} {value}") }
}

/// Its colour, its length unless that is 1, and whether it is one way.
fn traits(route: &Route) -> impl Iterator<Item = String> {
    let length = (route.length != 1).then(|| format!("length {}", route.length));
    route.colour.clone().into_iter().chain(length).chain(route.is_one_way.then(|| "one way".to_string()))
}

fn with_notes(name: String, notes: Vec<String>) -> String {
    if notes.is_empty() { name } else { format!("{name} ({})", notes.join(", ")) }
}

/// Where the routes out of a place lead, kind by kind.
fn exits(world: &World, view: Option<&View>, place: usize) -> String {
    let mut by_kind: Vec<(&Option<String>, Vec<String>)> = Vec::new();
    for exit in &world.network.exits[place] {
        let route = &world.network.routes[exit.route];
        let facts = view.into_iter().flat_map(|view| facts(world, view, Kind::Route, exit.route)).map(fact_text);
        let text = with_notes(
            world.board.name(exit.to) + &world.network.suffix(exit.route),
            traits(route).chain(facts).collect(),
        );
        match by_kind.iter_mut().find(|(kind, _)| **kind == route.kind) {
            Some((_, places)) => places.push(text),
            None => by_kind.push((&route.kind, vec![text])),
        }
    }
    let clause = |(kind, places): &(&Option<String>, Vec<String>)| {
        format!("{}to {}", kind.as_ref().map_or(String::new(), |kind| format!("{kind} ")), places.join(", "))
    };
    by_kind.iter().map(clause).collect::<Vec<_>>().join("; ")
}

/// A line for each place of a map: its name, its `contents` and variables, and where its routes lead.
pub fn listing(world: &World, view: Option<&View>, contents: impl Fn(usize) -> Option<String>) -> Vec<String> {
    const WIDEST_CONTENTS: usize = 36;
    let row = |place: usize| {
        let facts = view.into_iter().flat_map(|view| facts(world, view, Kind::Cell, place)).map(fact_text);
        [
            world.board.name(place),
            contents(place).into_iter().chain(facts).collect::<Vec<_>>().join(", "),
            exits(world, view, place),
        ]
    };
    let is_in_full = view.is_none() || world.board.size() <= MOST_PLACES_IN_FULL;
    let rows: Vec<[String; 3]> =
        world.board.cells.iter().map(row).filter(|row| is_in_full || !row[1].is_empty()).collect();
    let [names, things] = [0, 1]
        .map(|column| rows.iter().map(|row| width_of(&row[column]) + 2).filter(|&width| width > 2).max().unwrap_or(0));
    let line = |[name, contents, exits]: &[String; 3]| {
        let onward = if exits.is_empty() { String::new() } else { styled(DIM, exits) };
        let contents =
            if things == 0 { String::new() } else { padded(&format!("{contents}  "), things.min(WIDEST_CONTENTS)) };
        format!("{}{contents}{onward}", padded(name, names)).trim_end().to_string()
    };
    rows.iter().map(line).collect()
}

/// Whether a grid's drawing says all that there is to say of the variable.
pub fn is_drawn_as_walls(world: &World, variable: &Variable) -> bool {
    let is_wall = |variable: &Variable| variable.per == Some(Kind::Route) && variable.ty == Type::TRUTH;
    let is_short = |route: &Route| {
        let [(x, y), (to_x, to_y)] = route.ends.map(|end| world.board.coordinates(end));
        route.is_edge && (to_x - x).abs() + (to_y - y).abs() == 1
    };
    is_wall(variable)
        && world.variables.iter().filter(|one| is_wall(one)).count() == 1
        && !world.board.hex
        && world.network.routes.iter().all(is_short)
}

/// What is drawn between the cells of a grid, on one twice as fine. Cell `(x, y)` is at `(2x, 2y)`.
pub struct Strokes {
    pub marks: Vec<((i32, i32), char, Style)>,
    /// The routes that cannot be drawn as a straight line.
    pub others: Vec<String>,
}

impl Strokes {
    pub fn of(world: &World, view: Option<&View>) -> Self {
        let mut strokes = Self { marks: Vec::new(), others: Vec::new() };
        for &ends in &world.network.walls {
            if !strokes.draw(world, ends, true, Style::new()) {
                strokes
                    .others
                    .push(with_notes(ends.map(|end| world.board.name(end)).join("-"), vec!["removed".to_string()]));
            }
        }
        for (number, route) in world.network.routes.iter().enumerate() {
            let facts: Vec<_> = view.into_iter().flat_map(|view| facts(world, view, Kind::Route, number)).collect();
            let owner = facts
                .iter()
                .filter(|fact| fact.1 == Type::PLAYER)
                .find_map(|fact| world.players.position(|player| player.name == fact.2));
            let is_wall = route.is_edge && facts.iter().any(|fact| fact.1 == Type::TRUTH);
            let style = owner.map_or(if is_wall { Style::new() } else { DIM }, player_style);
            let is_drawn =
                (is_wall || owner.is_some() || !route.is_edge) && strokes.draw(world, route.ends, is_wall, style);
            if !route.is_edge && (!is_drawn || route.is_one_way || route.length != 1) {
                strokes.others.push(with_notes(
                    world.network.name(&world.board, number),
                    route.kind.iter().cloned().chain(traits(route)).collect(),
                ));
            }
        }
        strokes
    }

    /// Draws a line along the route or a wall across it, if it is straight and passes over no cell.
    fn draw(&mut self, world: &World, ends: [usize; 2], is_wall: bool, style: Style) -> bool {
        let board = &world.board;
        let [(x, y), (to_x, to_y)] = ends.map(|end| board.coordinates(end));
        let (dx, dy, steps) = ((to_x - x).signum(), (to_y - y).signum(), (to_x - x).abs().max((to_y - y).abs()));
        let is_straight = dx == 0 || dy == 0 || (to_x - x).abs() == (to_y - y).abs();
        if board.hex || !is_straight || (1..steps).any(|step| board.at((x + step * dx, y + step * dy)).is_some()) {
            return false;
        }
        let mark = match (dx * dy, dy, is_wall) {
            (0, 0, true) => '┃',
            (0, _, true) => '━',
            (0, 0, false) => '─',
            (0, _, false) => '│',
            (1, ..) => '╱',
            _ => '╲',
        };
        self.marks.extend((1..2 * steps).map(|step| ((2 * x + step * dx, 2 * y + step * dy), mark, style)));
        true
    }

    /// The grid with its cells' `marks`, row by row from the top, and the width of a mark with the space after it.
    pub fn weave(&self, world: &World, marks: &[String]) -> (Vec<String>, usize) {
        let (board, width) = (&world.board, marks.iter().map(|mark| width_of(mark)).max().unwrap_or(0));
        let spot = |x: i32, y: i32| {
            let room = if x % 2 == 0 { width } else { 3 };
            let cell = board.at((x / 2, y / 2)).filter(|_| x % 2 == 0 && y % 2 == 0);
            match (cell, self.marks.iter().rfind(|mark| mark.0 == (x, y))) {
                (Some(cell), _) => padded(&marks[cell], room),
                (None, Some(&(_, mark @ ('─' | '━'), style))) => styled(style, mark.to_string().repeat(room)),
                (None, Some(&(_, mark, style))) => {
                    padded(&styled(style, format!("{}{mark}", " ".repeat(x as usize % 2))), room)
                }
                (None, None) => " ".repeat(room),
            }
        };
        let row = |y: i32| (0..2 * board.width as i32 - 1).map(|x| spot(x, y)).collect();
        ((0..2 * board.height as i32 - 1).rev().map(row).collect(), width + 3)
    }
}
