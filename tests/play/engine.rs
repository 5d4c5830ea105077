//! `houserule engine`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value as Json, json};

use crate::desk::{Desk, assert_says};

struct Client(Child, BufReader<ChildStdout>);

impl Client {
    fn new(desk: &Desk) -> Self {
        let mut child = desk.spawn("engine");
        let replies = BufReader::new(child.stdout.take().unwrap());
        Self(child, replies)
    }

    fn send(&mut self, line: impl AsRef<[u8]>) -> Json {
        self.0.stdin.as_mut().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
        let mut reply = String::new();
        self.1.read_line(&mut reply).unwrap();
        serde_json::from_str(&reply).unwrap()
    }

    #[track_caller]
    fn ask(&mut self, request: Json) -> Json {
        let reply = self.send(request.to_string());
        assert_eq!(reply["ok"], true, "{request}\n{reply}");
        reply
    }

    /// All that can be seen of a table, by everyone and by that player.
    fn standing(&mut self, table: &Json, player: &Json) -> Json {
        let mut ask = |kind: &str, field: &str| self.ask(json!({ "type": kind, "table": table }))[field].take();
        let (state, legal) = (ask("view", "state"), ask("legal", "legal"));
        json!([state, legal, self.ask(json!({ "type": "view", "table": table, "player": player }))["state"]])
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        assert!(self.0.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn the_conversation_in_the_docs_is_real() {
    let (desk, page) = (Desk::new(), std::fs::read_to_string("docs/protocol.md").unwrap());
    let (mut client, marked) =
        (Client::new(&desk), |mark| page.lines().filter_map(move |line| line.strip_prefix(mark)));
    let replies: Vec<String> = marked("> {").map(|request| client.send(format!("{{{request}")).to_string()).collect();
    assert!(replies.len() > 5);
    assert_eq!(replies, marked("< ").collect::<Vec<_>>());
}

#[test]
fn it_plays_the_game_that_run_does_and_can_go_back_anywhere() {
    let desk = Desk::new();
    let mut client = Client::new(&desk);
    for game in ["breach", "pig", "goofspiel", "cuttle"] {
        let lines = desk.json_lines(&format!("run {game} --seed 8 --game 2"));
        let (moves, end) = (&lines[1..lines.len() - 1], &lines[lines.len() - 1]);
        let viewer = client.ask(json!({ "type": "load", "game": game }))["players"][0].take();
        let table = client.ask(json!({ "type": "start", "seed": 8, "number": 2 }))["table"].take();
        let mut standings = Vec::new();
        for line in moves {
            standings.push(client.standing(&table, &viewer));
            assert_eq!(
                standings.last().unwrap().as_array().unwrap()[..2],
                [line["state"].clone(), line["legal"].clone()]
            );
            client.ask(json!({ "type": "apply", "move": line["move"] }));
        }
        let copy = client.ask(json!({ "type": "clone" }))["table"].take();
        for (line, standing) in moves.iter().zip(&standings).rev() {
            // The same move must meet the same luck.
            let after = client.standing(&copy, &viewer);
            client.ask(json!({ "type": "undo", "table": copy }));
            client.ask(json!({ "type": "apply", "table": copy, "move": line["move"] }));
            assert_eq!(client.standing(&copy, &viewer), after, "{game}");
            client.ask(json!({ "type": "undo", "table": copy }));
            assert_eq!(client.standing(&copy, &viewer), *standing, "{game}");
        }
        let result = client.ask(json!({ "type": "result" }))["result"].take();
        assert_eq!((&result["winners"], &result["state"]), (&end["winners"], &end["state"]));
    }
}

#[test]
fn a_game_saved_while_chance_waits_goes_on_and_is_saved_again() {
    let desk = Desk::new();
    let mut client = Client::new(&desk);
    client.ask(json!({ "type": "load", "game": "pig" }));
    client.ask(json!({ "type": "start", "chance": "manual" }));
    assert_eq!(
        client.ask(json!({ "type": "apply", "move": "roll" }))["chance"],
        json!({ "kind": "roll", "least": 1, "most": 6 })
    );
    assert_says(&client.send(r#"{"type":"chance","outcome":7}"#).to_string(), "a number from 1 to 6");
    client.ask(json!({ "type": "chance", "outcome": 5 }));
    client.ask(json!({ "type": "apply", "move": "roll" }));
    let record = client.ask(json!({ "type": "save" }))["record"].take();
    assert_eq!(client.ask(json!({ "type": "restore", "record": record, "chance": "manual" }))["status"], "chance");
    assert_eq!(client.ask(json!({ "type": "restore", "record": record, "seed": 1 }))["status"], "move");
    client.ask(json!({ "type": "apply", "move": "roll" }));
    desk.write("saved.toml", client.ask(json!({ "type": "save" }))["record"].as_str().unwrap());
    assert_eq!(desk.moves("saved.toml").len(), 6);
    assert_eq!(
        desk.json_lines("replay saved.toml").pop().unwrap()["state"],
        client.ask(json!({ "type": "view" }))["state"]
    );
}

#[test]
fn a_bad_line_gets_an_error_and_changes_nothing() {
    let desk = Desk::new();
    let mut client = Client::new(&desk);
    assert_says(&client.send(r#"{"type":"start"}"#).to_string(), "send `load` first");
    client.ask(json!({ "type": "load", "game": "breach" }));
    let table = client.ask(json!({ "type": "start", "seed": 1 }))["table"].take();
    let before = client.standing(&table, &json!("south"));
    let (long, deep) = ("x".repeat(9 << 20), "[".repeat(100_000));
    for (line, cause) in [
        ("", "not a JSON object"),
        (&long, "longer than"),
        (&deep, "not a JSON object"),
        (r#"{"type":3}"#, "needs a `type`"),
        (r#"{"type":"aply"}"#, "did you mean `apply`"),
        (r#"{"type":"apply"}"#, "`move` is missing"),
        (r#"{"type":"apply","move":"attack 2C z9"}"#, "is not legal"),
        (r#"{"type":"view","plaer":"south"}"#, "did you mean `player`"),
        (r#"{"type":"view","player":"east"}"#, "no player called `east`"),
        (r#"{"type":"start","sead":1}"#, "did you mean `seed`"),
        (r#"{"type":"legal","table":-1}"#, "in `table`, expected a whole number"),
        (r#"{"type":"start","seed":1,"number":0}"#, "`number` goes from 1"),
        (r#"{"type":"close","table":2}"#, "table 2 is not open"),
        (r#"{"type":"undo"}"#, "only 0 moves"),
        (r#"{"type":"chance","outcome":"7H"}"#, "nothing to decide"),
        (r#"{"type":"load","game":"breach","with":["acse"]}"#, "did you mean `aces`"),
        (r#"{"type":"load","text":"game \"A\"\nplayrs a"}"#, r#""line":2"#),
        (r#"{"type":"restore","record":"format = 7"}"#, "newer houserule"),
    ] {
        let reply = client.send(line);
        assert_eq!(reply["ok"], false);
        assert_says(&reply.to_string(), cause);
    }
    assert_eq!(client.send(b"\xff\xfe")["ok"], false);
    assert_eq!(client.standing(&table, &json!("south")), before);
}

#[test]
fn only_so_many_tables_are_open_at_once() {
    let desk = Desk::new();
    let mut client = Client::new(&desk);
    client.ask(json!({ "type": "load", "game": "tic-tac-toe" }));
    (0..1000).for_each(|_| _ = client.ask(json!({ "type": "start" })));
    assert_says(&client.send(r#"{"type":"clone"}"#).to_string(), "`close` one first");
    client.ask(json!({ "type": "close", "table": 1 }));
    assert_eq!(client.ask(json!({ "type": "clone" }))["table"], 1001);
}
