//! Views and results as JSON. Other programs rely on these shapes.

use serde_json::{Map, Value as Json, json};

use crate::engine::{CardView, GameInstance, Outcome, View};
use crate::game::Game;
use crate::model::world::BUILT_IN_VARIABLES;
use crate::model::{PlaceId, PlayerId, Type, World};

pub const FORMAT: u32 = 1;

pub fn state(world: &World, view: &View) -> Json {
    let name = |card: &CardView| card.card.map_or("?", |card| world.card_name(card));
    let on_board = |card: &CardView| {
        let mut fields = json!({ "card": name(card), "up": card.face_up });
        card.owner.into_iter().for_each(|owner| fields["owner"] = json!(world.players[owner].name));
        fields
    };
    let occupied = world.board.cells.iter().map(PlaceId::new).filter(|&cell| !view.piles[cell].is_empty());
    let cells: Map<String, Json> =
        occupied.map(|cell| (world.place_name(cell), view.piles[cell].iter().map(on_board).collect())).collect();
    let zones: Map<String, Json> = world
        .seen_zone_places()
        .map(|place| (world.place_name(place), view.piles[place].iter().map(name).collect()))
        .collect();
    let mut variables = Map::new();
    for (variable, values) in world.variables.iter().zip(&view.variables).skip(BUILT_IN_VARIABLES) {
        for (subject, value) in values.iter().flatten() {
            let is_plain = matches!(variable.ty, Type::NUMBER | Type::TRUTH);
            let value = if value == "none" {
                Json::Null
            } else {
                value.parse().ok().filter(|_| is_plain).unwrap_or(json!(value))
            };
            variables.insert(
                if subject.is_empty() { variable.name.clone() } else { format!("{subject}.{}", variable.name) },
                value,
            );
        }
    }
    let mut state = json!({ "cells": cells, "zones": zones });
    if !variables.is_empty() {
        state["variables"] = variables.into();
    }
    if !view.hints.is_empty() {
        let hint = |(place, height, hint): &(PlaceId, usize, String)| {
            (format!("{}/{}", world.place_name(*place), height + 1), json!(hint))
        };
        state["hints"] = view.hints.iter().map(hint).collect::<Map<_, _>>().into();
    }
    if !view.told.is_empty() {
        state["told"] = json!(view.told);
    }
    state
}

/// What the first line of a game always has.
pub fn start(game: &Game) -> Json {
    let (model, world) = (game.model(), &game.model().world);
    let players: Vec<&String> = world.players.iter().map(|player| &player.name).collect();
    json!({
        "type": "start", "format": FORMAT, "game": world.title, "with": model.houses, "settings": settings(world),
        "players": players,
    })
}

/// The value of each, by name.
pub fn settings(world: &World) -> Map<String, Json> {
    let value = |text: String| text.parse().unwrap_or(text.into());
    world.settings.iter().map(|one| (one.name.clone(), value(world.describe(one.ty, &one.value)))).collect()
}

/// The last line of a game.
pub fn end(game: &Game, instance: &GameInstance, outcome: Outcome, viewer: Option<PlayerId>) -> Json {
    let (model, world) = (game.model(), &game.model().world);
    let winners: Vec<&String> = outcome.winners().players().map(|player| &world.players[player].name).collect();
    let mut end = json!({
        "type": "end", "state": state(world, &View::of(instance, viewer)), "outcome": outcome.word(), "winners": winners,
        "finished": matches!(outcome, Outcome::Ended { .. }), "turns": instance.tally().turns,
    });
    if let Outcome::Ended { ending, .. } = outcome {
        end["reason"] = json!(model.endings[ending]);
    }
    if world.score_variable().is_some() {
        end["scores"] = world
            .players
            .iter_enumerated()
            .map(|(index, player)| (player.name.clone(), json!(instance.score(index))))
            .collect::<Map<_, _>>()
            .into();
    }
    end
}
