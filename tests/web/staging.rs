//! The table in the middle of a move.

use crate::client::{Server, names};
use crate::desk::Desk;

/// Where the card is shown to land must not depend on the shuffle that follows.
#[test]
fn a_card_lands_where_it_is_put_even_if_the_pile_is_then_shuffled() {
    for (way, expected) in [("on", ["?", "?", "A"]), ("under", ["A", "?", "?"])] {
        let rules = format!(
            "game \"G\"\nplayers ann\ncards one = A\ncards two = B, C\nzone pile open, holds one\n\
             zone deck hidden, holds two\nsetup: shuffle deck\nturn: ask me to bury\n\
             action bury {{\nput pile {way} deck\nshuffle deck\n}}\n"
        );
        let desk = Desk::with("g.rules", rules);
        for seed in 1..=6 {
            let server = Server::start(&desk, &format!("g.rules --seed {seed}"));
            server.ask(serde_json::json!({ "do": "remember", "on": true }));
            let table = server.play("bury");
            let mut decks = table["log"].as_array().unwrap().iter().map(|entry| names(&entry["piles"], "deck"));
            assert_eq!(decks.find(|deck| !deck.is_empty()).unwrap(), expected, "seed {seed}");
        }
    }
}
