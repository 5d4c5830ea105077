//! A hash of all in a model that bears on play.

use std::fmt::{self, Write};

use sha2::{Digest, Sha256};

use super::rules::Model;
use super::world::World;

struct Hasher(Sha256);

impl Write for Hasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text);
        Ok(())
    }
}

/// It recurses. Settings are left out, since their values are written into the rules that use them.
pub fn hash(model: &Model) -> [u8; 32] {
    let World {
        players,
        teams,
        board,
        network,
        regions,
        patterns,
        properties,
        faces,
        cards,
        dice,
        zones,
        variables,
        ..
    } = &model.world;
    let Model { setup, play, turn, actions, events, effects, stats, runs, phases, example, edition, .. } = model;
    let (values, mut hasher): (Vec<_>, _) = (faces.iter().map(|face| &face.values).collect(), Hasher(Sha256::new()));
    let secret_locals: Vec<usize> = (0..model.locals.len()).filter(|&local| model.locals[local].is_secret).collect();
    let world = (players, teams, board, network, regions, patterns, properties, values, cards, dice, zones, variables);
    let rules = (setup, play, turn, actions, events, effects, stats, runs, phases, example, edition);
    // The flag `-` leaves out the places in the text.
    _ = write!(hasher, "{:-?}", (world, rules, secret_locals, model.world.secret_pieces, &model.world.compared));
    hasher.0.finalize().into()
}
