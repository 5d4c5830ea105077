//! What stays the same through a game: the players, board, zones, timing, house rules and settings.

use indexmap::IndexMap;
use serde::Serialize;

use super::zones::{self, Shape};
use crate::compose::Rulebook;
use crate::game::{Game, Rules};
use crate::model::{Kind, PlayerId, Type, World};
use crate::publish::markup::Node;
use crate::publish::{colours, face};
use crate::render::descriptions::Descriptions;
use crate::render::graph_layout;
use crate::syntax::ast::Namespace;

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct GameInfo {
    title: String,
    summary: Option<String>,
    players: Vec<Player>,
    board: Option<Board>,
    zones: Vec<Zone>,
    houses: Vec<House>,
    settings: Vec<Setting>,
    phases: Vec<String>,
    has_cards: bool,
    /// What the author says of each action that has a description.
    actions: IndexMap<String, String>,
    back: Node,
    strategies: Vec<String>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Player {
    name: String,
    colour: String,
    facing: usize,
    team: Option<String>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Board {
    columns: usize,
    rows: usize,
    hex: bool,
    cells: Vec<Cell>,
    wraps_sides: bool,
    wraps_ends: bool,
    regions: Vec<Region>,
    /// Whether it is drawn as points and lines. Each cell then says where it is.
    graph: bool,
    routes: Vec<Route>,
    /// The edges that have been removed from a grid.
    walls: Vec<[String; 2]>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Route {
    name: String,
    ends: [String; 2],
    kind: Option<String>,
    length: u32,
    /// Its further columns, in words.
    details: String,
    colour: Option<String>,
    one_way: bool,
    /// Whether it is only the edge between two cells of a grid.
    edge: bool,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Cell {
    /// Its further columns, in words.
    details: String,
    name: String,
    column: i32,
    row: i32,
    /// To the right and up, with the nearest cells about 1 apart.
    at: Option<[f64; 2]>,
    colour: Option<String>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Region {
    name: String,
    owner: Option<usize>,
    cells: Vec<String>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Zone {
    name: String,
    owner: Option<usize>,
    shape: Shape,
    idle: bool,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct House {
    name: String,
    description: Option<String>,
    on: bool,
    needs: Vec<String>,
    excludes: Vec<String>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Setting {
    name: String,
    description: Option<String>,
    range: Option<(i64, i64)>,
    /// The values that it can have, if they have names.
    options: Vec<String>,
    truth: bool,
    value: String,
}

pub fn describe(rules: &Rules, game: &Game, book: &Rulebook) -> GameInfo {
    let (model, world) = (game.model(), &game.model().world);
    let players = world.players.iter_enumerated().map(|(index, player)| {
        let team = world.team_of(index).map(|team| world.teams[team].name.clone());
        Player { name: player.name.clone(), colour: colours::of_player(world, index), facing: player.facing, team }
    });
    let zones = world.zones.iter().zip(zones::survey(game)).filter(|(zone, _)| !zone.is_unseen).map(|(zone, usage)| {
        let (shape, idle) = (usage.shape(zone), usage.is_idle());
        Zone { name: zone.name.clone(), owner: zone.owner.map(PlayerId::index), shape, idle }
    });
    let known = rules.houses();
    let houses = known.all.iter().map(|(house, _)| House {
        name: house.name.text.clone(),
        description: house.description.as_ref().map(|text| text.text.clone()),
        on: model.houses.contains(&house.name.text),
        needs: house.needs.iter().map(|name| name.text.clone()).collect(),
        excludes: known.excluded_by(house).into_iter().map(String::from).collect(),
    });
    let settings = world.settings.iter().map(|setting| Setting {
        name: setting.name.clone(),
        description: setting.description.clone(),
        range: setting.range,
        options: world.option_names(setting),
        truth: setting.ty == Type::TRUTH,
        value: world.describe(setting.ty, &setting.value),
    });
    let descriptions = Descriptions { bundle: &rules.bundle, world };
    let actions = book.all(Namespace::Action).map(|entry| (entry.name.text.clone(), descriptions.of(entry).join(" ")));
    GameInfo {
        title: world.title.clone(),
        summary: rules.summary().map(String::from),
        players: players.collect(),
        board: board(world),
        zones: zones.collect(),
        houses: houses.collect(),
        settings: settings.collect(),
        phases: model.phases.iter().map(|phase| phase.name.clone()).collect(),
        actions: actions.filter(|(_, words)| !words.is_empty()).collect(),
        back: face::back().into(),
        strategies: model.strategies.iter().map(|strategy| strategy.name.clone()).collect(),
        has_cards: world.cards.keys().any(|card| !world.face(card).is_piece),
    }
}

fn board(world: &World) -> Option<Board> {
    let board = &world.board;
    let points = graph_layout::of_world(world).map(|(given, links)| graph_layout::lay_out(&given, &links));
    let cells = board.cells.iter().enumerate().map(|(number, cell)| {
        let (column, row) = board.coordinates(cell);
        let colour = board.places.get(cell).and_then(|place| place.colour.clone());
        Cell {
            details: world.details_of(Kind::Cell, cell),
            name: board.name(cell),
            column,
            row,
            at: points.as_ref().map(|points| points[number]),
            colour,
        }
    });
    let names = |ends: [usize; 2]| ends.map(|end| board.name(end));
    let routes = world.network.routes.iter().enumerate().map(|(number, route)| Route {
        name: world.network.name(board, number),
        ends: names(route.ends),
        kind: route.kind.clone(),
        length: route.length,
        details: world.details_of(Kind::Route, number),
        colour: route.colour.clone(),
        one_way: route.is_one_way,
        edge: route.is_edge,
    });
    let regions = world.regions.iter().map(|region| {
        let cells = region.cells.iter().map(|cell| board.name(cell)).collect();
        Region { name: region.name.clone(), owner: region.owner.map(PlayerId::index), cells }
    });
    (board.size() > 0).then(|| Board {
        columns: board.width,
        rows: board.height,
        hex: board.hex,
        cells: cells.collect(),
        wraps_sides: board.wraps_sides,
        wraps_ends: board.wraps_ends,
        regions: regions.collect(),
        graph: points.is_some(),
        routes: routes.collect(),
        walls: world.network.walls.iter().copied().map(names).collect(),
    })
}
