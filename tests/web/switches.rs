//! Switches, comparisons and banners stay true to the game that is on the table.

use serde_json::{Value as Json, json};

use crate::client::Server;
use crate::desk::{Desk, assert_says};

const RACE: &str = r#"game "Race"
players ann, bob
setting goal = 5
variable total = 0
turn: ask me to add
action add(n in 1..2) {
  total += n
  if total >= goal: win me "got there"
}
house bold { setting boost = 1
  effect extra after add: total += boost
}
house timid excludes bold { restrict add as small: n == 1 }
example "under way" {
  with bold
  given total = 1
}
"#;

fn houses_on(table: &Json) -> Vec<&str> {
    let houses = table["game"]["houses"].as_array().unwrap().iter();
    houses.filter(|house| house["on"] == true).map(|house| house["name"].as_str().unwrap()).collect()
}

fn report(server: &Server, bots: &str) -> String {
    server.ask(json!({ "do": "compare", "bots": bots }));
    std::iter::repeat_with(|| server.act("poll")).find(|pulse| pulse["comparison"]["running"] == false);
    server.get("/report").body
}

#[test]
fn an_examples_house_rules_can_be_switched_and_compared() {
    let desk = Desk::with("race.rules", RACE);
    let server = Server::start(&desk, "race.rules --from under");
    assert!(!report(&server, "random").contains("timid"));
    assert_eq!(houses_on(&server.ask(json!({ "do": "house", "name": "timid", "on": true }))), ["timid"]);
    server.ask(json!({ "do": "house", "name": "bold", "on": true }));
    assert_eq!(houses_on(&server.ask(json!({ "do": "house", "name": "bold", "on": false }))), [""; 0]);
}

#[test]
fn a_comparison_is_of_the_present_switches_and_the_chosen_bots() {
    let desk = Desk::with("race.rules", RACE);
    let server = Server::start(&desk, "race.rules");
    server.ask(json!({ "do": "compare", "bots": "ismcts:3600s" }));
    server.ask(json!({ "do": "house", "name": "bold", "on": true }));
    server.ask(json!({ "do": "set", "name": "boost", "value": "2" }));
    let report = report(&server, "flat:5");
    ["bold,boost=2", "flat:5"].iter().for_each(|words| assert_says(&report, words));
    assert_says(&server.refused(json!({ "do": "compare", "bots": "cmd:true" })), "only the command line");
}

#[test]
fn an_error_goes_when_the_game_that_met_it_is_left() {
    let desk = Desk::with("race.rules", RACE);
    let server = Server::start(&desk, "race.rules");
    server.play("add 1");
    server.ask(json!({ "do": "set", "name": "goal", "value": "20" }));
    desk.write("race.rules", RACE.replace("goal = 5", "goal = 5 in 1..9"));
    assert!(server.act("look")["fault"].is_string());
    assert_eq!(server.act("undo")["banner"], Json::Null);
}

#[test]
fn a_resumed_game_says_that_edits_do_not_count() {
    let desk = Desk::with("race.rules", RACE);
    desk.ok("run race.rules --max-moves 1 --record game.toml");
    assert_says(
        Server::start(&desk, "--resume game.toml").act("look")["note"].as_str().unwrap(),
        "edits to the rule file do not count",
    );
}
