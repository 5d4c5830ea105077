//! `serve --invite`: each link is one seat, and nothing else is any.

use std::io::{BufRead, BufReader};

use serde_json::{Value as Json, json};

use crate::client::{Server, names};
use crate::desk::{Desk, assert_says};

const DUEL: &str = r#"game "Duel"
players ann, bob
cards pool = Ant, Bee
face creature = picture "{name}.png"
zone hand per player, seen by owner, holds (if me == ann then Ant else Bee)
zone table open
variable secret_formula = 0
turn: ask me to wait, lay
action wait(n in 1..2 where n > secret_formula)
action lay(card in me.hand): put card on table
"#;

fn duel() -> Desk {
    let desk = Desk::with("duel.rules", DUEL);
    ["Ant", "Bee"]
        .iter()
        .for_each(|name| desk.write(&format!("{name}.png"), [b"\x89PNG\r\n\x1a\n", name.as_bytes()].concat()));
    desk
}

/// The address of a card's picture, under a link.
fn picture(server: &Server, card: &str) -> String {
    server.act("look");
    let drawing = server.ask(json!({ "do": "faces", "names": [card] })).to_string();
    format!("/picture/{}", &drawing.split_once("picture/").unwrap().1[..24])
}

/// Polls until it is the caller's move.
fn my_move(server: &Server) -> Json {
    std::iter::repeat_with(|| server.act("follow")).find(|table| table["waiting"] == "you").unwrap()
}

#[test]
fn a_wrong_link_or_none_gets_nothing() {
    let desk = duel();
    let mut server = Server::start(&desk, "duel.rules --invite");
    let (picture, near_miss) = (picture(&server, "Ant"), format!("{}x", &server.root[..server.root.len() - 1]));
    assert_eq!((server.roots.len(), server.root.len()), (2, "/seat/".len() + 22));
    let other_table = Server::start(&desk, "duel.rules --invite").root.clone();
    for root in ["", "/seat/", "/seat/0", &format!("{near_miss}x"), &other_table] {
        for path in ["/", "/table", "/events", "/report", &picture] {
            assert_eq!(server.get(&format!("{root}{path}")).status, 404, "{root}{path}");
        }
        server.root = root.to_string();
        assert_eq!(server.post(r#"{"do":"look"}"#).status, 404);
    }
}

#[test]
fn a_seat_gets_no_drawing_or_picture_of_a_card_until_it_has_been_shown_that() {
    let desk = duel();
    let mut server = Server::start(&desk, "duel.rules --invite");
    let ant = picture(&server, "Ant");
    let table = server.sit(1).act("look");
    assert_eq!(
        (names(&table["piles"], "ann.hand"), names(&table["piles"], "bob.hand")),
        (vec!["?".into()], vec!["Bee".into()])
    );
    assert_says(&server.refused(json!({ "do": "faces", "names": ["Ant"] })), "no such card");
    assert!(!server.act("rulebook").to_string().contains("picture/"));
    assert_eq!(server.get(&format!("{}{ant}", server.root)).status, 404);
    server.sit(0).play("lay Ant");
    server.sit(1).act("follow");
    let mut reply = Vec::new();
    let mut stream = server.send(&format!("GET {}{ant}", server.root), &server.json_headers(), "");
    std::io::Read::read_to_end(&mut stream, &mut reply).unwrap();
    assert_says(&String::from_utf8_lossy(&reply), "content-type: image/png");
    assert!(reply.ends_with(b"Ant"));
}

#[test]
fn a_guest_changes_nothing_but_their_own_moves_and_sees_no_source() {
    let desk = duel();
    let mut server = Server::start(&desk, "duel.rules --invite");
    assert_says(&server.act("rulebook").to_string(), "n > secret_formula");
    assert_says(&server.ask(json!({ "do": "explain", "action": "wait" })).to_string(), "duel.rules:9");
    server.sit(1);
    for command in [
        json!({ "do": "deal" }),
        json!({ "do": "save" }),
        json!({ "do": "example" }),
        json!({ "do": "compare" }),
        json!({ "do": "cancel" }),
        json!({ "do": "branch" }),
        json!({ "do": "relink", "player": 0 }),
        json!({ "do": "seat", "player": 0, "who": "random" }),
        json!({ "do": "set", "name": "a", "value": "1" }),
        json!({ "do": "house", "name": "a", "on": true }),
    ] {
        assert_eq!(server.post(&command.to_string()).status, 403, "{command}");
    }
    for command in [json!({ "do": "play", "move": "wait 1" }), json!({ "do": "hint" }), json!({ "do": "uncover" })] {
        server.refused(command);
    }
    server.sit(0).play("wait 1");
    desk.write("duel.rules", format!("{DUEL}define broken = secret_formula +"));
    std::iter::repeat_with(|| server.act("look")).find(|table| table["fault"].is_string());
    let hosts_link = server.root.clone();
    server.sit(1);
    let sent = [server.act("look"), server.act("rulebook"), server.ask(json!({ "do": "explain", "action": "wait" }))];
    let sent = format!("{sent:?}{}", server.refused(json!({ "do": "play", "move": "wait 0" })));
    for secret in ["secret_formula", "duel.rules", &hosts_link] {
        assert!(!sent.contains(secret), "{secret} is in {sent}");
    }
}

#[test]
fn going_back_waits_for_everyone_and_lapses_with_a_move() {
    let desk = Desk::new();
    desk.write("heap.rules", "game \"Heap\"\nplayers 1 to 3\nturn: ask me to take\naction take(some in 1..2)\n");
    let mut server = Server::start(&desk, "heap.rules --invite");
    server.play("take 1");
    assert_eq!(server.act("undo")["petition"]["awaited"], json!([1, 2]));
    let agree = json!({ "do": "consent", "agree": true });
    server.ask(agree.clone());
    assert_eq!(server.sit(1).ask(agree.clone())["movesMade"], 1);
    assert_eq!(server.sit(2).ask(agree.clone())["movesMade"], 0);
    let mover = server.sit(0).play("take 1")["toMove"].as_u64().unwrap() as usize;
    server.act("undo");
    server.sit(mover).play("take 1");
    assert_says(&server.sit(2).refused(agree), "nobody is asking");
}

#[test]
fn a_move_is_pushed_as_a_bare_number_and_a_seat_that_a_bot_takes_loses_its_link() {
    let desk = duel();
    let mut server = Server::start(&desk, "duel.rules --invite");
    let stream = server.send(&format!("GET {}/events", server.roots[1]), &server.json_headers(), "");
    let mut events = BufReader::new(stream)
        .lines()
        .map_while(Result::ok)
        .filter_map(|line| Some(line.strip_prefix("data: ")?.to_string()));
    assert_eq!(events.next().as_deref(), Some("1"));
    let revision = server.play("wait 1")["revision"].to_string();
    assert_eq!(events.next(), Some(revision));
    server.ask(json!({ "do": "seat", "player": 1, "who": "random" }));
    assert_eq!(events.next(), None);
    assert_eq!(my_move(&server)["movesMade"], 2);
    let link = server.ask(json!({ "do": "seat", "player": 1, "who": "human" }))["links"][0]["address"].clone();
    assert!(!link.as_str().unwrap().contains(&server.roots[1]));
    assert_eq!(server.sit(1).post(r#"{"do":"look"}"#).status, 404);
}

#[test]
fn a_bot_that_thinks_for_an_hour_blocks_nobody() {
    let desk = Desk::new();
    let server = Server::start(&desk, "connect-four --invite --bots human,ismcts:3600s");
    server.play("drop 4");
    assert_eq!(server.act("follow")["waiting"], "bot");
    assert_eq!(server.act("undo")["movesMade"], 0);
    server.play("drop 3");
    server.ask(json!({ "do": "seat", "player": 1, "who": "random" }));
    assert_eq!(my_move(&server)["movesMade"], 2);
}

#[test]
fn it_answers_only_to_its_own_names_and_leaves_loopback_only_with_invitations() {
    let desk = Desk::new();
    let server = Server::start(&desk, "pig --invite --listen 127.0.0.1");
    let status = |headers: &str| server.request(&format!("GET {}/table", server.root), headers, "").status;
    assert_eq!(status("Host: table.example.org\r\n"), 403);
    assert_eq!(status(&format!("Host: {}\r\nOrigin: http://other.example\r\n", server.host)), 403);
    assert_eq!(server.get(&server.root).status, 307);
    assert_eq!(desk.call("serve pig --listen 0.0.0.0").status, 2);
    assert_says(&desk.refused("serve pig --invite --bots random,random --port 0"), "nobody to invite");
}

#[test]
fn the_host_keeps_a_seat() {
    let desk = Desk::new();
    let mut server = Server::start(&desk, "pig --invite --set seats=3 --as p3,p1");
    assert_says(&server.sit(1).refused(json!({ "do": "set", "name": "seats", "value": "2" })), "too few players");
}
