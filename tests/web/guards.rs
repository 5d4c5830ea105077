//! What the server refuses.

use serde_json::json;

use crate::client::Server;
use crate::desk::{Desk, SKIRMISH, assert_says};

#[test]
fn it_answers_only_to_its_own_name_and_page() {
    let server = Server::start(&Desk::new(), "breach");
    let (host, port) = (&server.host, server.host.split_once(':').unwrap().1);
    let deal = |headers: String| {
        server.request("POST /table", &format!("{headers}\r\nContent-Type: application/json\r\n"), r#"{"do":"deal"}"#)
    };
    for headers in [
        format!("Host: example.test:{port}"),
        format!("Host: localhost.example.test:{port}"),
        "Host: 127.0.0.1".to_string(),
        "Accept: */*".to_string(),
        format!("Host: {host}\r\nOrigin: http://example.test"),
        format!("Host: {host}\r\nOrigin: http://127.0.0.1:1"),
        format!("Host: {host}\r\nOrigin: null"),
        format!("Host: {host}\r\nSec-Fetch-Site: same-site"),
    ] {
        assert_eq!(deal(headers.clone()).status, 403, "{headers}");
    }
    assert_eq!(server.request("GET /", &format!("Host: example.test:{port}\r\n"), "").status, 403);
    assert_eq!(server.act("look")["version"], 1);
    assert_eq!(deal(format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}")).status, 200);
}

#[test]
fn it_serves_its_own_page_and_no_other_file() {
    let desk = Desk::with("game.rules", SKIRMISH);
    let server = Server::start(&desk, "game.rules");
    let page = server.get("/");
    assert_says(&page.head, "content-security-policy: default-src 'none'; script-src 'self'; style-src 'self'");
    assert_says(&page.body, "/page/main.js");
    assert_says(&server.get("/page/draw/felt.js").head, "content-type: text/javascript");
    for path in
        ["/game.rules", "/page/game.rules", "/page/../game.rules", "/page/..%2Fserver.rs", "/page/draw", "/report"]
    {
        assert_eq!(server.get(path).status, 404, "{path}");
    }
}

#[test]
fn a_bad_request_is_refused_and_changes_nothing() {
    let server = Server::start(&Desk::new(), "breach --seed 1");
    let before = server.act("look");
    assert_eq!(server.post(&json!({ "do": "play", "move": "x".repeat(20_000) }).to_string()).status, 413);
    assert_eq!(server.post("{").status, 400);
    assert_eq!(server.post(r#"{"do":"dance"}"#).status, 422);
    assert_eq!(server.post(r#"{"do":"save","file":"elsewhere.toml"}"#).status, 422);
    assert_eq!(server.post(r#"{"do":"deal","version":99}"#).status, 409);
    let as_a_form = format!("Host: {}\r\nContent-Type: text/plain\r\n", server.host);
    assert_eq!(server.request("POST /table", &as_a_form, r#"{"do":"deal"}"#).status, 415);
    assert_says(&server.refused(json!({ "do": "seat", "player": 1, "who": "cmd:true" })), "bots on offer");
    assert_says(&server.refused(json!({ "do": "seat", "player": 2, "who": "human" })), "no such seat");
    assert_says(&server.refused(json!({ "do": "house", "name": "acse", "on": true })), "aces");
    assert_says(&server.refused(json!({ "do": "set", "name": "cards_per_turn", "value": "99" })), "cards_per_turn");
    for command in ["undo", "uncover", "branch"] {
        server.refused(json!({ "do": command }));
    }
    assert_eq!(server.act("look"), before);
}

#[test]
fn a_taken_port_or_a_broken_file_is_an_error_at_the_start() {
    let desk = Desk::with("broken.rules", "game \"Broken\"\nplayers\n");
    let server = Server::start(&desk, "pig");
    let port = server.host.split_once(':').unwrap().1;
    assert_says(&desk.refused(&format!("serve pig --port {port}")), &format!("cannot listen on port {port}"));
    assert_says(&desk.refused("serve broken.rules --port 0"), "broken.rules:2");
}
