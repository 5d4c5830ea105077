//! A position as the `given` lines of an example.

use crate::engine::{CardView, GameInstance, View};
use crate::model::world::{BUILT_IN_VARIABLES, Role, Sight};
use crate::model::{Kind, PlaceId, PlayerId, World};
use crate::render::style::{padded, width_of};

const CARDS_IN_A_LINE: usize = 16;

/// They name only the cards that `viewer` knows.
pub fn lines(instance: &GameInstance, viewer: Option<PlayerId>) -> Vec<String> {
    let (world, view) = (instance.world(), View::of(instance, viewer));
    let mut lines = if world.board.is_map() { places(world, &view) } else { Vec::from_iter(board(world, &view)) };
    lines.extend(zones(world, &view));
    lines.extend(variables(world, &view));
    lines.extend(memories(instance, viewer));
    lines.extend(instance.to_move().map(|player| format!("given {} to play", world.players[player].name)));
    lines
}

/// The places whose cards a player remembers but may not look at.
fn memories(instance: &GameInstance, viewer: Option<PlayerId>) -> Vec<String> {
    let world = instance.world();
    let memory = |player: PlayerId| {
        let (name, piles) = (&world.players[player].name, View::of(instance, Some(player)).piles);
        let is_remembered =
            |pile: &[CardView]| pile.iter().all(|card| card.card.is_some()) && pile.iter().any(|card| !card.in_sight);
        let places = world.places().filter(|&place| is_remembered(&piles[place]));
        places.map(|place| format!("given {name} knows {}", world.place_name(place))).collect::<Vec<_>>()
    };
    world.players.keys().filter(|&player| viewer.is_none_or(|viewer| viewer == player)).flat_map(memory).collect()
}

fn word(world: &World, card: &CardView, place: PlaceId) -> String {
    let zone = world.zone_at(place);
    let name = card.card.map_or("?", |card| world.card_name(card));
    // A card in a zone of the player who had it from the start is theirs without saying.
    let is_telling = |owner: PlayerId| {
        zone.is_none_or(|zone| zone.owner != Some(owner)) || world.cards.iter().all(|card| card.owner != Some(owner))
    };
    let name = match card.owner.filter(|&owner| is_telling(owner)) {
        Some(owner) => format!("{}:{name}", world.players[owner].name),
        None => name.to_string(),
    };
    let needs_brackets = zone.map_or(card.card.is_some(), |zone| zone.sight == Sight::Open);
    if !card.face_up && needs_brackets { format!("({name})") } else { name }
}

fn places(world: &World, view: &View) -> Vec<String> {
    let line = |place: PlaceId| {
        let words: Vec<String> = view.piles[place].iter().map(|card| word(world, card, place)).collect();
        (!words.is_empty()).then(|| format!("given {} = [{}]", world.place_name(place), words.join(", ")))
    };
    world.board.cells.iter().map(PlaceId::new).filter_map(line).collect()
}

fn board(world: &World, view: &View) -> Option<String> {
    let mark = |cell: usize| match &view.piles[PlaceId::new(cell)][..] {
        [] => if world.board.cells.contains(cell) { "." } else { "-" }.to_string(),
        cards => cards.iter().map(|card| word(world, card, cell.into())).collect::<Vec<_>>().join("+"),
    };
    let marks: Vec<String> = (0..world.board.size()).map(mark).collect();
    let width = marks.iter().map(|mark| width_of(mark) + 1).max()?;
    let row = |marks: &[String]| marks.iter().map(|mark| padded(mark, width)).collect::<String>();
    let rows: String =
        marks.chunks(world.board.width).rev().map(|marks| format!("  {}\n", row(marks).trim_end())).collect();
    Some(format!("given board {{\n{rows}}}"))
}

/// The largest zone of which nothing is known takes the cards that are left over.
fn zones(world: &World, view: &View) -> Vec<String> {
    let places = world.zone_places().filter(|&place| !view.piles[place].is_empty());
    let words = |place: PlaceId| view.piles[place].iter().map(|card| word(world, card, place)).collect::<Vec<_>>();
    let unknown = places.clone().filter(|&place| words(place).iter().all(|word| word == "?"));
    let rest = unknown.max_by_key(|&place| view.piles[place].len());
    let line = |place: PlaceId| {
        let rows: Vec<String> = words(place).chunks(CARDS_IN_A_LINE).map(|words| words.join(", ")).collect();
        match Some(place) == rest {
            true => format!("given the rest in {}", world.place_name(place)),
            false => format!("given {} = [{}]", world.place_name(place), rows.join(",\n  ")),
        }
    };
    places.filter(|&place| rest.is_some() || !is_supply(world, view, place)).map(line).collect()
}

/// Whether the place holds just those pieces of one kind that are not in play, which go there without saying.
fn is_supply(world: &World, view: &View, place: PlaceId) -> bool {
    let Some(&first @ CardView { card: Some(piece), .. }) = view.piles[place].first() else { return false };
    let (twins, alike) = (world.twins(piece), view.piles.iter().flatten().filter(|card| card.card == Some(piece)));
    world.face(piece).is_piece
        && view.piles[place].iter().all(|card| *card == first)
        && twins.cards().all(|twin| world.zone_place(world.cards[twin].home) == place)
        && alike.filter(|card| card.owner == world.cards[piece].owner).count() == twins.len()
}

/// Those that have changed since before the set-up.
fn variables(world: &World, view: &View) -> Vec<String> {
    let mut lines = Vec::new();
    for (variable, values) in world.variables.iter().zip(&view.variables).skip(BUILT_IN_VARIABLES) {
        let indices: Vec<usize> = variable.per.map_or(vec![0], |kind| world.every(kind).iter().collect());
        let start = |index: usize| world.describe(variable.ty, &variable.start[index]);
        for (at, entry) in values.iter().enumerate() {
            let Some((subject, value)) = entry else { continue };
            // A view lists cards as they lie, not in the order of their starting values.
            let is_unchanged = match variable.per {
                _ if variable.role == Role::Stat => false,
                _ if variable.viewers.is_some() && value == "?" => true,
                Some(Kind::Card) => indices.iter().all(|&card| start(card) == *value),
                _ => start(indices[at]) == *value,
            };
            if !is_unchanged {
                let dot = if subject.is_empty() { "" } else { "." };
                // A stat is worked out, so it can only be checked.
                let verb = if variable.role == Role::Stat { "expect" } else { "given" };
                let subject =
                    if variable.per == Some(Kind::Route) { route_formula(world, at) } else { as_formula(subject) };
                lines.push(format!("{verb} {subject}{dot}{} = {value}", variable.name));
            }
        }
    }
    lines
}

/// `pawn@b3` as `b3.top`, and `pawn@supply/2` as `supply[2]`.
fn as_formula(subject: &str) -> String {
    match subject.split_once('@').map(|(_, place)| (place, place.split_once('/'))) {
        None => subject.to_string(),
        Some((place, None)) => format!("{place}.top"),
        Some((_, Some((place, height)))) => format!("{place}[{height}]"),
    }
}

fn route_formula(world: &World, route: usize) -> String {
    let [from, to] = world.network.routes[route].ends;
    let earlier = world.network.exits[from].iter().filter(|exit| exit.to == to && exit.route < route).count();
    let [from, to] = [from, to].map(|end| world.board.name(end));
    if earlier == 0 { format!("route({from}, {to})") } else { format!("routes({from}, {to})[{}]", earlier + 1) }
}
