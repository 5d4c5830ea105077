//! Cards in a table, as designers keep them.

mod layout;
mod maps;
mod saving;
mod values;
mod workbooks;

use serde_json::Value as Json;

use crate::desk::Desk;

/// A game of the cards in `cards.csv`, with `options` on its `cards` line and more `rules`.
fn game(table: impl AsRef<[u8]>, options: &str, rules: &str) -> Desk {
    let head =
        format!("game \"G\"\nplayers ann\ncards things from \"cards.csv\" {options}\nzone deck open, holds things");
    let desk = Desk::with("g.rules", format!("{head}\nturn: ask me to wait\naction wait\n{rules}\n"));
    desk.write("cards.csv", table);
    desk
}

/// Such as `4 Lantern, 2 Rope`.
fn deck(desk: &Desk) -> String {
    let cards = desk.json("show g.rules")["cards"].take();
    let line = |card: &Json| format!("{} {}", card["copies"], card["name"].as_str().unwrap());
    cards.as_array().unwrap().iter().map(line).collect::<Vec<_>>().join(", ")
}

/// What `check` warns of.
fn warnings(desk: &Desk) -> String {
    let reply = desk.call("check g.rules");
    assert_eq!(reply.status, 0, "{}", reply.err);
    reply.err
}
