//! The page is sent only what its seat may see.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use crate::client::{Server, names};
use crate::desk::{Desk, assert_says};

/// South sees two cards. Every other is dealt by the seed.
const WALLS: &str = r#"game "Walls" extends breach
example "walls" {
  given board {
    ? ? ?
    ? ? ?
    . . .
    . . .
    ? . ?
    ? ? ?
  }
  given south to play, south.hand = [7H, 5S], north.hand = [?, ?]
}
"#;

fn words(json: &Json) -> BTreeSet<String> {
    json.to_string().split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_string).collect()
}

#[test]
fn games_that_differ_only_in_hidden_cards_get_the_same_replies() {
    let desk = Desk::with("walls.rules", WALLS);
    let replies = |seed: u64| {
        let server = Server::start(&desk, &format!("walls.rules --from walls --with aces --remember --seed {seed}"));
        let mut replies = vec![server.act("look"), server.act("example"), server.act("poll")];
        let moves = replies[0]["moves"].as_array().unwrap().clone();
        replies
            .extend(moves.iter().step_by(3).map(|legal| server.ask(json!({ "do": "preview", "move": legal["text"] }))));
        replies.push(server.refused(json!({ "do": "play", "move": "attack 7H a1" })).into());
        replies.extend([server.play("fortify 5S b2"), server.ask(json!({ "do": "review", "moves": 0 }))]);
        (replies, server.act("save")["file"].as_str().map(|file| desk.read(file)))
    };
    let (one, other) = (replies(1), replies(2));
    assert_ne!(one.1, other.1);
    assert_eq!(one.0, other.0);
}

#[test]
fn a_preview_gives_odds_for_what_lies_hidden() {
    let desk = Desk::with("walls.rules", WALLS);
    let server = Server::start(&desk, "walls.rules --from walls");
    let preview = server.ask(json!({ "do": "preview", "move": "attack 7H b4" }));
    let share = |cell: &str, what: &str| {
        let marks = preview["marks"].as_array().unwrap();
        marks.iter().find(|mark| mark["cell"] == cell && mark["what"] == what).and_then(|mark| mark["share"].as_f64())
    };
    assert_eq!([share("a4", "hit"), share("b5", "turned"), share("a5", "hit")], [Some(1.0), Some(1.0), None]);
    // The card that turns is swept away if it is red, as half of the unseen ones are.
    assert!((0.25..0.75).contains(&share("b5", "removed").unwrap()), "{preview}");
}

/// Holds every reply against what `replay --view` says that the player knew by then.
#[test]
fn no_reply_in_any_shipped_game_names_a_hidden_card() {
    for game in houserule::shipped_games()
        .into_iter()
        .filter(|game| !game.starts_with("breach-") && !game.starts_with("gatewar-"))
    {
        let desk = Desk::new();
        let server = Server::start(&desk, &format!("{game} --seed 5 --bots random --remember --record game.toml"));
        let tables = server.tables(16);
        server.act("save");
        let show = desk.json(&format!("show {game}"));
        let cards: BTreeSet<String> =
            show["cards"].as_array().unwrap().iter().flat_map(|card| words(&card["name"])).collect();
        let lines =
            desk.json_lines(&format!("replay game.toml --view {}", show["players"][0]["name"].as_str().unwrap()));
        let moments: Vec<&Json> = lines.iter().filter(|line| line["state"].is_object()).collect();
        let mut seen = BTreeSet::new();
        assert!(tables.len() > 2 && tables.len() == moments.len(), "{game}");
        for (mut table, moment) in tables.into_iter().zip(moments) {
            for (zone, known) in moment["state"]["zones"].as_object().unwrap() {
                assert_eq!(json!(names(&table["piles"], zone)), *known, "{game}: {zone}");
            }
            seen.extend(words(&moment["state"]));
            // A description may speak of a card.
            table["game"].take();
            let leaked: Vec<String> = (&(&words(&table) & &cards) - &seen).into_iter().collect();
            assert!(leaked.is_empty(), "{game}: {leaked:?} in {table}");
            seen.extend(words(&moment["move"]));
        }
    }
}

#[test]
fn a_remembered_card_is_sent_only_when_asked_for() {
    let server = Server::start(&Desk::new(), "gatewar --seed 1");
    let first = server.act("look")["moves"][0]["text"].as_str().unwrap().to_string();
    let [_, card, cell] = first.split(' ').collect::<Vec<_>>()[..] else { panic!("{first} is no summons") };
    let table = server.play(&first);
    assert_eq!(names(&table["piles"], cell), ["?"]);
    let table = server.ask(json!({ "do": "remember", "on": true }));
    assert_eq!(table["piles"][cell], json!([{ "up": false, "name": card, "remembered": true, "owner": 0 }]));
}

#[test]
fn two_people_never_see_each_others_hands() {
    let server = Server::start(&Desk::new(), "gatewar --seed 1 --bots human,human");
    assert_says(&server.refused(json!({ "do": "example" })), "changing hands");
    assert_says(&server.refused(json!({ "do": "hint" })), "not your move");
    let tables = server.tables(6);
    let waits: Vec<&str> = tables.iter().map(|table| table["waiting"].as_str().unwrap()).collect();
    assert_eq!(waits, ["handover", "you", "cover", "handover", "you", "cover", "handover"]);
    let hands =
        [(1, "red.hand"), (4, "black.hand")].map(|(at, hand)| BTreeSet::from_iter(names(&tables[at]["piles"], hand)));
    assert!(hands.iter().all(|hand| hand.len() >= 5));
    for table in &tables {
        for other in (0..2).filter(|&player| table["viewer"] != player) {
            assert!(words(table).is_disjoint(&hands[other]), "{table}");
        }
    }
}

#[test]
fn a_choice_made_at_once_stays_sealed_and_open_games_need_no_handover() {
    let tables = Server::start(&Desk::new(), "goofspiel --seed 1 --bots human,human --remember").tables(5);
    let second = tables.iter().find(|table| table["viewer"] == 1).unwrap();
    assert_eq!(second["log"].as_array().unwrap().last().unwrap()["lines"], json!(["p1 secretly chooses ?"]));
    let tables = Server::start(&Desk::new(), "hex --bots human,human").tables(4);
    assert!(tables.iter().all(|table| table["waiting"] == "you" && table["viewer"] == table["toMove"]));
}

#[test]
fn games_that_differ_only_in_a_secret_roll_and_move_get_the_same_replies() {
    let rules = r#"game "Spy"
players ann, bob
board 3 by 3
secret piece spy
variable code = 0, seen by bob
secret action sneak(to in board - a1): put me.cards on to
action search(cell in board): if any(cell) and code > 0: win me "found"
setup {
  code = random(1..100)
  put new spy on a1 for bob
  ask bob to sneak
}
turn {
  if me == ann: ask me to search
  else: ask me to sneak
}
"#;
    let desk = Desk::with("spy.rules", rules);
    let replies = |seed: u64| {
        let server = Server::start(&desk, &format!("spy.rules --bots human,random --seed {seed}"));
        let mut replies = server.tables(1);
        replies.extend([server.ask(json!({ "do": "preview", "move": "search b2" })), server.act("example")]);
        replies.extend([server.play("search a1"), server.act("advance")]);
        replies
    };
    assert_eq!(replies(1), replies(2));
    assert_says(&Json::from(replies(1)).to_string(), "bob makes a secret move");
}

#[test]
fn without_the_memory_switch_nothing_names_a_card_that_its_owner_has_laid_face_down() {
    let desk = Desk::new();
    let server = Server::start(&desk, "gatewar --seed 1 --bots random");
    let card = names(&server.tables(0)[0]["piles"], "red.hand").swap_remove(0);
    server.play(&format!("summon {card} c1"));
    let table = server.act("advance");
    let step =
        table["moves"].as_array().unwrap().iter().find(|legal| legal["action"] == "move").unwrap()["text"].clone();
    let replies = [server.ask(json!({ "do": "preview", "move": step })), server.play(step.as_str().unwrap()), table];
    assert!(replies.iter().all(|reply| !words(reply).contains(&card)), "{card} is in {replies:?}");
    assert!(words(&server.ask(json!({ "do": "remember", "on": true }))["log"]).contains(&card));
}
