//! The overview for programs.

use serde_json::{Map, Value as Json, json};

use super::{FACINGS, Overview, needs, sight};
use crate::bits::Bits;
use crate::model::PlayerId;
use crate::model::board::Place;
use crate::model::rules::Effect;
use crate::render::json::FORMAT;
use crate::syntax::ast::Namespace;

fn array(items: impl Iterator<Item = Json>) -> Json {
    items.collect()
}

impl Overview<'_> {
    pub fn to_json(&self) -> Json {
        let (model, world) = (self.game.model(), &self.game.model().world);
        let board = &world.board;
        let cells = |cells: Bits| array(cells.iter().map(|cell| json!(board.name(cell))));
        let player = |player: PlayerId| &world.players[player].name;
        let players = world.players.iter_enumerated().map(|(index, seat)| {
            let team = world.team_of(index).map(|team| &world.teams[team].name);
            json!({ "name": seat.name, "facing": FACINGS[seat.facing], "team": team })
        });
        let mut shape = (board.size() > 0).then(|| {
            json!({
                "columns": board.width, "rows": board.height, "hex": board.hex,
                "wraps_sides": board.wraps_sides, "wraps_ends": board.wraps_ends, "cells": cells(board.cells),
            })
        });
        if let Some(shape) = shape.as_mut().filter(|_| world.network.is_stated) {
            self.add_network(shape);
        }
        let regions = world.regions.iter().map(
            |region| json!({ "name": region.name, "owner": region.owner.map(player), "cells": cells(region.cells) }),
        );
        let patterns = self.patterns().map(|(name, offsets)| json!({ "name": name, "offsets": offsets }));
        let zones = self.zones().map(|(index, zone)| {
            json!({
                "name": zone.name, "owner": zone.owner.map(player), "sight": sight(&self.game.model().world, zone), "holds": self.cards_held(index),
                "refills_from": zone.refills_from.map(|source| &world.zones[source].name),
            })
        });
        let cards = self.faces().map(|(face, copies)| {
            let properties = self.properties(face).into_iter().map(|(name, value)| (name.to_string(), value));
            json!({ "name": face.spellings[0], "copies": copies, "properties": properties.collect::<Map<_, _>>() })
        });
        let values = crate::render::json::settings(world);
        let settings = world.settings.iter().map(|setting| {
            let (name, options) = (&setting.name, world.option_names(setting));
            let mut fields = json!({ "name": name, "description": setting.description, "value": values[name], "range": setting.range });
            (!options.is_empty()).then(|| fields["options"] = json!(options));
            fields
        });
        let houses = self.houses.all.iter().map(|(house, _)| {
            json!({
                "name": house.name.text, "description": house.description.as_ref().map(|text| &text.text),
                "on": self.is_on(house), "needs": needs(house), "after": house.after.iter().map(|name| &name.text).collect::<Vec<_>>(), "excludes": self.houses.excluded_by(house),
            })
        });
        let actions = self
            .actions()
            .map(|action| json!({ "name": action.name, "choices": action.choices, "groups": action.groups }));
        let timings = model.timings.iter().enumerate().map(|(timing, follows)| {
            let phases = self
                .phases(timing)
                .map(|phase| json!({ "name": model.phases[phase].name, "effects": self.effects_json(Some(phase)) }));
            json!({ "after_each": follows.split(", ").collect::<Vec<_>>(), "phases": array(phases) })
        });
        let names: Map<String, Json> =
            self.changeable().map(|(namespace, names)| (namespace.keyword().to_string(), json!(names))).collect();
        let deck = |(name, counts): &(String, Vec<(usize, usize)>)| {
            let cards = counts.iter().map(|(face, count)| (world.faces[*face].spellings[0].clone(), json!(count)));
            json!({ "name": name, "cards": cards.collect::<Map<_, _>>() })
        };
        let strategies = model.strategies.iter().map(|one| json!({ "name": one.name, "description": one.description }));
        json!({
            "format": FORMAT, "game": world.title, "summary": self.summary, "with": model.houses,
            "players": array(players), "board": shape, "regions": array(regions), "patterns": array(patterns),
            "cards": array(cards), "tables": super::tables::to_json(model, &self.game.sources),
            "decks": array(world.decks.iter().map(deck)),
            "zones": array(zones), "settings": array(settings), "house_rules": array(houses), "actions": array(actions),
            "on_the_spot": self.effects_json(None), "timings": array(timings),
            "strategies": array(strategies),
            "examples": self.names_in(Namespace::Example), "names": names,
        })
    }

    fn add_network(&self, shape: &mut Json) {
        let world = &self.game.model().world;
        let (board, network) = (&world.board, &world.network);
        shape["routes"] = array(network.routes.iter().enumerate().map(|(number, route)| {
            let [from, to] = route.ends.map(|end| board.name(end));
            json!({
                "name": network.name(board, number), "from": from, "to": to, "kind": route.kind, "length": route.length,
                "one_way": route.is_one_way, "colour": route.colour,
            })
        }));
        if board.is_map() {
            let at = |place: &Place| place.at.map(|at| at.map(|thousandths| thousandths as f64 / 1000.0));
            shape["places"] = array(board.places.iter().map(|place| json!({ "name": place.name, "at": at(place) })));
            (shape["columns"], shape["rows"]) = (Json::Null, Json::Null);
        }
    }

    fn effects_json(&self, phase: Option<usize>) -> Json {
        let sources = &self.game.sources;
        array(self.effects(phase).map(|effect: &Effect| {
            json!({
                "name": effect.name, "trigger": self.trigger(effect), "once": effect.once, "house_rule": self.house_behind(effect),
                "file": sources.file(effect.span).path, "line": sources.line_and_column(effect.span).0,
            })
        }))
    }
}
