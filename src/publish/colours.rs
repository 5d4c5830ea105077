//! The colours of players and places.

use crate::model::{PlayerId, World};

const NAMED: [(&str, &str); 10] = [
    ("blue", "#3b7dd8"),
    ("orange", "#e0812f"),
    ("purple", "#9a66d2"),
    ("green", "#4fae5a"),
    ("red", "#cf3a36"),
    ("yellow", "#efc631"),
    ("pink", "#e377ae"),
    ("brown", "#96653c"),
    ("white", "#f4efe2"),
    ("black", "#2a2c33"),
];

pub fn named(word: &str) -> Option<&'static str> {
    NAMED.iter().find(|(name, _)| *name == word).map(|(_, colour)| *colour)
}

/// The one that the player is named after, or else the next one free.
pub fn of_player(world: &World, player: PlayerId) -> String {
    let names = || world.players.iter().map(|player| player.name.as_str());
    let earlier = names().take(player.index()).filter(|name| named(name).is_none()).count();
    let mut free = NAMED.iter().filter(|(colour, _)| names().all(|name| name != *colour)).map(|(_, colour)| *colour);
    let colour = named(&world.players[player].name).or_else(|| free.nth(earlier));
    colour.map_or_else(|| format!("hsl({} 55% 55%)", player.index() * 67), String::from)
}
