//! `houserule lsp`.

mod client;

use serde_json::{Value as Json, json};

use crate::desk::{Desk, Reply, assert_says};
use client::{Editor, edited, marked};

const GAME: &str = r#"game "Snap"
use standard_cards
players ann, bob
setting size = 3
zone deck hidden, holds standard_deck
"Your {size} cards <b>at first</b>."
zone hand per player, seen by owner
zone discard open
variable gold per player = 0
define worth(card) = card.rank
setup: deal size from deck to players.hand
turn {
  step act: ask me to discard otherwise: draw "{me.gold} gold"
}
action discard(card in me.hand) {
  put card on discard
  me.gold += worth(card)
}
house flat "Every card is worth one" {
  replace define worth(card) = 1
  restrict discard as few: count(discard) < size
}
example "a seven" {
  set size = 1
  given ann.hand = [7H], bob.hand = [8H]
  play discard 7H
  expect ann.gold = 7, discard = [7H]
}
"#;

/// The game with one stretch changed.
fn game(old: &str, new: &str) -> String {
    assert!(GAME.contains(old), "{old}");
    GAME.replacen(old, new, 1)
}

fn at(context: &str) -> String {
    game(&context.replace('¶', ""), context)
}

fn faults(editor: &mut Editor, stage: usize) -> Vec<String> {
    editor.diagnostics(stage).iter().map(|one| marked(&editor.text, &one["range"]).to_string()).collect()
}

#[test]
fn errors_come_at_once_and_warnings_follow_in_a_file_that_is_not_saved() {
    let desk = Desk::new();
    let mut editor = Editor::start(&desk);
    assert_eq!(faults(editor.edit("g.rules", GAME), 2), [""; 0]);
    assert_eq!(faults(editor.edit("g.rules", &game("count(discard)", "count(dicsard)")), 1), ["dicsard"]);
    let unused = format!("{GAME}define idle = 1\n");
    assert_eq!(faults(editor.edit("g.rules", &unused), 1), [""; 0]);
    assert_eq!(faults(&mut editor, 2), ["idle"]);
    assert_eq!(faults(editor.edit("g.rules", &format!("\n\n{unused}")), 1), ["idle"]);
    assert_eq!(editor.quit(), Some(0));
}

#[test]
fn broken_declarations_leave_the_rest_checked_and_cause_no_echoes() {
    let desk = Desk::new();
    let mut editor = Editor::start(&desk);
    let text = game("= card.rank", "= card.rank &")
        .replace("put card on discard", "put card upon discard")
        .replace("from deck", "from ¶dekc");
    assert_eq!(faults(editor.edit("g.rules", &text), 2), ["&", "upon", "dekc"]);
    assert!(editor.completions().contains(&"deck".to_string()));
    assert_eq!(
        faults(editor.edit("g.rules", &game("  me.gold += worth(card)\n}", "").replace("from deck", "from dekc")), 2),
        ["{", "dekc"]
    );
}

#[test]
fn at_most_twenty_broken_lines_are_shown() {
    let desk = Desk::new();
    let mut editor = Editor::start(&desk);
    for (lines, shown) in [(19, 19), (21, 20), (5_000, 20)] {
        assert_eq!(editor.edit("g.rules", &(GAME.to_string() + &"zone ;\n".repeat(lines))).diagnostics(1).len(), shown);
    }
}

#[test]
fn places_are_right_after_emoji_decomposed_accents_and_windows_line_ends() {
    let desk = Desk::new();
    let mut editor = Editor::start(&desk);
    let text = "game \"🎲\"\r\nplayers a, b\r\nvariable cafe\u{301} = 0\r\nturn: if cafe\u{301} > 0: say \"🎲e\u{301}\" \r\n  else: ¶café += oops\r\n";
    assert_eq!(faults(editor.edit("g.rules", text), 1), ["oops"]);
    let places = editor.ask("references");
    let names: Vec<&str> =
        places.as_array().unwrap().iter().map(|place| marked(&editor.text, &place["range"])).collect();
    assert_eq!(names, ["cafe\u{301}", "cafe\u{301}", "café"]);
    assert_eq!(
        faults(editor.edit("g.rules", "game \"G\"\nplayers a, b\nturn: say \"🎲e\u{301}🎲 {oops}\"\n"), 1),
        ["oops"]
    );
}

#[test]
fn a_hint_is_a_fix_that_mends_the_file() {
    let desk = Desk::new();
    let mut editor = Editor::start(&desk);
    for (right, wrong) in [
        ("from deck", "from ¶dekc"),
        ("setup: deal", "setup¶ deal"),
        ("zone discard", "¶zoen discard"),
        ("me.gold += worth(card)", "me.gold += worth(card)¶;"),
    ] {
        editor.edit("g.rules", &game(right, wrong)).diagnostics(2);
        let fix = editor.ask("codeAction")[0]["edit"]["changes"][editor.uri("g.rules")].clone();
        assert_eq!(edited(&editor.text, &fix), GAME);
    }
    editor.edit("v.rules", "game \"V\" extends breach\n¶define reach(card) = 2\n");
    assert_eq!(editor.ask("codeAction")[0]["title"], "Add `replace`");
}

#[test]
fn completion_knows_types_and_what_can_be_replaced() {
    let desk = Desk::new();
    let mut editor = Editor::start(&desk);
    let mut check = |text: String, offered: &[&str], withheld: &[&str]| {
        let labels = editor.edit("g.rules", &text).completions();
        let has = |label: &&str| labels.iter().any(|own| own == label);
        assert!(offered.iter().all(has) && !withheld.iter().any(has), "{labels:?} for\n{text}");
        labels
    };
    let statement = |line: &str| game("me.gold += worth(card)", &format!("me.gold += worth(card)\n  {line}"));
    check(statement("me.¶"), &["gold", "hand", "left"], &["rank", "deck", "worth", "top"]);
    check(statement("if any(c in me.hand where c.ra¶"), &["rank", "suit", "worth", "owner"], &["gold", "left"]);
    check(statement("put me.hand.¶"), &["top"], &["gold"]);
    check(statement("let prize = 2\n  me.gold += ¶"), &["prize", "card", "size", "worth", "count"], &["put"]);
    check(statement("¶"), &["put", "shuffle", "card"], &["zone hand", "house"]);
    check(statement("ask me to ¶"), &["discard"], &["deck"]);
    check(statement("# me.¶"), &[], &["gold"]);
    let suits = check(statement("if card.suit == ¶"), &[], &[]);
    assert_eq!(suits[..4], ["clubs", "diamonds", "hearts", "spades"]);
    let variant = |line: &str| format!("game \"Mine\" extends breach\ndefine own = 1\n{line}");
    check(variant("replace define ¶"), &["reach", "shape"], &["own", "attack"]);
    check(variant("house h {\n  replace step re¶\n}"), &["refill", "wall"], &["reach"]);
    check(variant("with ¶"), &["aces"], &["reach"]);
    check(variant("replace ¶"), &["define", "effect"], &["reach"]);
    check("game \"Mine\" extends ¶".to_string(), &["breach"], &[]);
}

#[test]
fn hovering_gives_the_type_the_description_and_each_house_rule() {
    let desk = Desk::new();
    let mut editor = Editor::start(&desk);
    let places = ["+= ¶worth", "in me.¶hand", "to ¶discard", "put ¶card", "¶count(", "card.¶rank", "house ¶flat"];
    let hover = |place: &str| {
        format!("{place}\n{}\n", editor.edit("g.rules", &at(place)).ask("hover")["contents"]["value"].as_str().unwrap())
    };
    insta::assert_snapshot!(places.map(hover).join("\n"));
}

#[test]
fn a_definition_is_found_in_a_shipped_game_a_library_and_a_table() {
    let desk = Desk::with("lib/aid.rules", "define twice(n) = n * 2\n");
    desk.write("beasts.csv", "name,Hit points\nAnt,1\n");
    let mut editor = Editor::start(&desk);
    let text = "game \"M\" extends breach\nuse aid\ncards beasts from \"beasts.csv\"\nreplace define reach(card) = twice(Ant.hit_points)\n";
    for (word, file, declared) in [
        ("reach(", "breach.rules", "reach"),
        ("twice", "aid.rules", "twice"),
        ("Ant", "beasts.csv", "Ant"),
        ("breach", "breach.rules", ""),
    ] {
        let place = editor.edit("m.rules", &text.replacen(word, &format!("¶{word}"), 1)).ask("definition")[0].clone();
        let path = place["uri"].as_str().unwrap().parse::<lsp_types::Uri>().unwrap().to_file_path().unwrap();
        assert!(path.ends_with(file), "{place}");
        assert_eq!(marked(&std::fs::read_to_string(path).unwrap(), &place["range"]), declared);
    }
}

#[test]
fn a_library_is_checked_as_part_of_a_game_that_uses_it() {
    let desk = Desk::new();
    let (mut editor, library) = (Editor::start(&desk), "define held = count(me.hand) + count(me.hnad)\n");
    assert_eq!(faults(editor.edit("aid.rules", library), 2), [""; 0]);
    desk.write("g.rules", game("use standard_cards", "use standard_cards, aid").replace("+= worth(card)", "+= held"));
    assert_eq!(faults(editor.edit("aid.rules", library), 1), ["hnad"]);
}

#[test]
fn renaming_follows_the_meaning_into_examples_texts_and_variants() {
    let variant = "game \"V\" extends g\nreplace zone discard hidden\nreplace action discard: me.gold += size\n";
    let desk = Desk::with("v.rules", variant);
    let mut editor = Editor::start(&desk);
    let mut renamed = |place: &str| {
        let changes = editor.edit("g.rules", &at(place)).try_ask("rename", "NEW").unwrap()["changes"].clone();
        let variant =
            Some(&changes[editor.uri("v.rules")]).filter(|edits| edits.is_array()).map(|edits| edited(variant, edits));
        let all = edited(GAME, &changes[editor.uri("g.rules")]) + &variant.unwrap_or_default();
        format!("{place}\n{}\n", all.lines().filter(|line| line.contains("NEW")).collect::<Vec<_>>().join("\n"))
    };
    let places = [
        "zone ¶discard",
        "play ¶discard",
        "deal ¶size",
        "ann.¶gold",
        "put ¶card",
        "players ¶ann",
        "replace define ¶worth",
    ];
    insta::assert_snapshot!(places.map(&mut renamed).join("\n"));
    for (place, name, why) in [
        ("card.¶rank", "x", "shipped"),
        ("¶count(", "x", "built in"),
        ("zone ¶hand", "deck", "in use"),
        ("zone ¶hand", "a b", "cannot be a name"),
        ("zone ¶hand", "where", "would break"),
    ] {
        assert_says(&editor.edit("g.rules", &at(place)).try_ask("rename", name).unwrap_err(), why);
    }
}

#[test]
fn the_outline_and_the_colours_follow_the_parser() {
    let desk = Desk::new();
    let mut editor = Editor::start(&desk);
    fn names(symbols: &Json) -> String {
        let name = |one: &Json| format!("{}{}", one["name"].as_str().unwrap(), names(&one["children"]));
        let all: Vec<String> = symbols.as_array().unwrap().iter().map(name).collect();
        if all.is_empty() { String::new() } else { format!("[{}]", all.join(", ")) }
    }
    assert_says(
        &names(&editor.edit("g.rules", GAME).ask("documentSymbol")),
        "setup, turn[act], discard, flat[worth, few], a seven]",
    );
    let text = "game \"🎲\" # it\nplayers a, b\nvariable turn = 1\nturn: turn += 1\n";
    let data: Vec<u32> =
        serde_json::from_value(editor.edit("g.rules", text).ask("semanticTokens/full")["data"].take()).unwrap();
    let tokens: Vec<&[u32]> = data.chunks(5).map(|token| &token[..4]).collect();
    assert_eq!(tokens[..3], [[0, 0, 4, 0], [0, 5, 4, 1], [0, 5, 4, 3]]);
    assert_eq!(tokens[tokens.len() - 3..], [[1, 0, 4, 0], [0, 6, 4, 8], [0, 8, 1, 2]]);
    let edits = editor.edit("g.rules", &GAME.replace("  ", "\t")).ask("formatting");
    assert_eq!(edited(&editor.text, &edits), GAME);
}

#[test]
fn an_example_is_run_from_its_line() {
    let desk = Desk::new();
    let mut editor = Editor::start(&desk);
    for (text, passes) in [(GAME.to_string(), true), (game("gold = 7", "gold = 8"), false)] {
        let lens = editor.edit("g.rules", &text).ask("codeLens")[0].clone();
        assert_eq!(lens["range"]["start"]["line"], 22);
        assert_eq!(editor.request("workspace/executeCommand", lens["command"].clone()).unwrap()["passed"], passes);
    }
    assert_says(
        &editor.notices.iter().rfind(|notice| notice.method == "window/showMessage").unwrap().params.to_string(),
        "Failed",
    );
}

#[test]
fn a_message_of_the_greatest_length_is_read_and_a_longer_one_ends_the_server() {
    let (desk, opening) = (Desk::new(), r#"{"id":1,"method":"initialize","params":{}}"#);
    let reply = |length: u64| {
        desk.write(
            "input",
            format!("Content-Length: {length}\r\n\r\n{opening}{}", " ".repeat((32 << 20) - opening.len())),
        );
        Reply::from(desk.command("lsp").stdin(std::fs::File::open(desk.path("input")).unwrap()).output().unwrap())
    };
    assert_says(&reply(32 << 20).out, "hoverProvider");
    for refusal in [(32 << 20) + 1, u64::MAX].map(reply) {
        assert_eq!(
            (refusal.status, &*refusal.err),
            (1, "error: a message from the editor can have at most 33554432 bytes\n")
        );
    }
}

#[test]
fn wrong_messages_are_refused_and_the_server_goes_on() {
    let desk = Desk::new();
    let mut editor = Editor::start(&desk);
    assert!(editor.request("textDocument/hover", json!({ "textDocument": 3 })).is_err());
    assert!(editor.request("no/such", Json::Null).is_err());
    editor.send(json!({ "method": "textDocument/didChange", "params": [] }));
    let far = json!({ "textDocument": { "uri": editor.uri("g.rules") }, "position": { "line": u32::MAX, "character": u32::MAX } });
    assert_eq!(editor.request("textDocument/hover", far.clone()), Ok(Json::Null));
    assert_eq!(editor.edit("g.rules", GAME).request("textDocument/hover", far), Ok(Json::Null));
    assert_eq!(editor.quit(), Some(0));
}
