//! `houserule show` and `houserule list`.

use insta::assert_snapshot;
use serde_json::{Value as Json, json};

use crate::desk::{Desk, SKIRMISH, assert_says};

fn names(items: &Json) -> Vec<&str> {
    items.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

#[test]
fn a_game_is_shown_in_words_and_in_json() {
    let desk = Desk::with("g.rules", SKIRMISH);
    assert_snapshot!("text", desk.ok("show g.rules --with red_only"));
    let mut overview = desk.json("show g.rules");
    let cards = overview["cards"].take();
    assert_eq!(cards.as_array().unwrap().len(), 52);
    assert_eq!(cards[0], json!({ "name": "2C", "copies": 1, "properties": { "rank": 2, "suit": "clubs" } }));
    let fields = overview.as_object().unwrap().iter().filter(|(_, value)| !value.is_null());
    assert_snapshot!("json", fields.map(|(name, value)| format!("{name}: {value}\n")).collect::<String>());
}

/// Variants outside this repository depend on these names, so losing one breaks them.
#[test]
fn every_game_keeps_the_names_that_variants_change() {
    let desk = Desk::new();
    let changeable = |game: &str| -> Vec<String> {
        let overview = desk.json(&format!("show {game}"));
        let kinds = overview["names"].as_object().unwrap().iter().map(|(kind, names)| (kind.as_str(), names));
        let named = |(kind, names): (&str, &Json)| -> Vec<String> {
            names.as_array().unwrap().iter().map(|name| format!("{kind} {}", name.as_str().unwrap())).collect()
        };
        kinds.chain([("example", &overview["examples"])]).flat_map(named).collect()
    };
    for game in names(&desk.json("list")["games"]) {
        let mut lines = changeable(game);
        let houses: Vec<String> = lines.iter().filter_map(|line| Some(line.strip_prefix("house ")?.into())).collect();
        // A variant's file is named after its parent, whose names are pinned already.
        let parent = ["breach", "gatewar"].into_iter().find(|parent| game.starts_with(&format!("{parent}-")));
        if let Some(inherited) = parent.map(changeable) {
            lines.retain(|line| !inherited.contains(line));
        }
        for house in houses.iter().filter(|_| parent.is_none()) {
            let mut added = changeable(&format!("{game} --with {house}"));
            added.retain(|line| !lines.contains(line));
            lines.extend(added);
        }
        assert_snapshot!(format!("names_of_{game}"), lines.join("\n"), "");
    }
}

#[test]
fn timing_and_settings_stand_as_chosen() {
    let desk = Desk::with("v.rules", "game \"V\" extends breach\nwith twos\n");
    let phases = |flags: &str| names(&desk.json(&format!("show v.rules {flags}"))["timings"][0]["phases"]).join(" ");
    assert_eq!(phases("--without twos"), "flip destroy sweep");
    assert_eq!(phases("--with aces,raiders"), "flip destroy strike hide clear sweep");
    assert_says(&desk.ok("show v.rules --set cards_per_turn=4"), "cards_per_turn = 4");
}

#[test]
fn the_source_is_shown_even_if_its_rules_are_wrong() {
    let text = SKIRMISH.replace("  shuffle deck", "\tshuffle dekc");
    let desk = Desk::with("g.rules", &text);
    assert_eq!(desk.ok("show g.rules --source"), text);
    assert_eq!(desk.json("show g.rules --source")["source"], text);
    assert_says(&desk.refused("show g.rules"), "dekc");
}

#[test]
fn every_listed_game_can_be_shown() {
    let desk = Desk::new();
    let list = desk.json("list");
    assert!(names(&list["games"]).contains(&"breach-chain"));
    for game in list["games"].as_array().unwrap() {
        let text = desk.ok(&format!("show {}", game["name"].as_str().unwrap()));
        assert!(text.starts_with(game["title"].as_str().unwrap()), "{text}");
    }
}

#[test]
fn both_of_two_house_rules_that_exclude_each_other_say_so() {
    let overview = Desk::new().json("show pig");
    let excludes = |name: &str| {
        overview["house_rules"].as_array().unwrap().iter().find(|house| house["name"] == name).unwrap()["excludes"]
            .clone()
    };
    assert_eq!(["two_dice", "big_pig"].map(excludes), [json!(["big_pig"]), json!(["two_dice"])]);
}
