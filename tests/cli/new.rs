//! `houserule new`.

use serde_json::Value as Json;

use crate::desk::{Desk, SKIRMISH, assert_says};

fn played(desk: &Desk, game: &str) -> Json {
    desk.figures(&format!("{game} --games 30 --seed 5 --threads 1"))
}

#[test]
fn the_starter_plays_and_has_examples_and_a_house_rule() {
    let desk = Desk::new();
    assert_says(&desk.ok("new tall-towers"), "houserule run tall-towers.rules");
    assert_eq!(desk.files(), ["tall-towers.rules"]);
    assert_eq!(desk.call("check tall-towers.rules").err, "");
    assert_says(&desk.ok("test tall-towers.rules"), "2 examples passed");
    for flags in ["", "--with giant_killers", "--set hand_size=20"] {
        let report = played(&desk, &format!("tall-towers.rules {flags}"));
        assert_eq!(report["game"], "Tall Towers");
        assert_eq!([&report["unfinished"], &report["stuck"], &report["failed"]], [0, 0, 0]);
    }
}

#[test]
fn every_shipped_game_can_be_extended_and_copied() {
    let desk = Desk::new();
    for game in desk.json("list")["games"].as_array().unwrap() {
        let name = game["name"].as_str().unwrap();
        desk.ok(&format!("new more-{name} --extends {name}"));
        assert_says(&desk.ok(&format!("test more-{name}.rules --only time_limit")), "1 example passed");
        desk.ok(&format!("new my-{name} --copy {name}"));
        assert_eq!(played(&desk, &format!("my-{name}.rules")), played(&desk, name), "{name}");
    }
}

#[test]
fn a_new_variant_plays_like_its_parent_until_its_house_rule_is_on() {
    let desk = Desk::new();
    desk.ok("new first --extends breach");
    desk.ok("new second --extends first.rules");
    desk.ok("test second.rules");
    assert_eq!(played(&desk, "second.rules")["turns"], played(&desk, "breach")["turns"]);
    assert_eq!(played(&desk, "second.rules --with time_limit_2 --set last_turn_2=0")["draws"], 30);
}

#[test]
fn a_copy_of_a_variant_still_finds_its_parent_and_library() {
    let desk = Desk::with("old/skirmish.rules", SKIRMISH);
    desk.write("old/lib/sizes.rules", "define guards = 2\n");
    let changes = "use sizes\nreplace step guards: deal guards from deck to G face down\n";
    desk.write("old/deep.rules", format!("game \"Deep\" extends skirmish\n{changes}"));
    desk.write("new games/keep", "");
    desk.ok("new 'new games/mine' --copy old/deep.rules");
    assert_says(&desk.read("new games/mine.rules"), "extends \"../old/skirmish.rules\"");
    assert_eq!(played(&desk, "'new games/mine.rules'"), played(&desk, "old/deep.rules"));
}

#[test]
fn a_file_that_shares_a_shipped_name_does_not_become_the_parent() {
    let desk = Desk::with("breach.rules", SKIRMISH);
    desk.ok("new chain --copy breach-chain");
    assert_eq!(played(&desk, "chain.rules"), played(&desk, "breach-chain"));
}

fn desk_with_a_card_table() -> Desk {
    let desk = Desk::with("old/data/cards.csv", "name,power\nImp,1\n");
    let rules =
        "players ann\ncards beasts from \"data/cards.csv\"\nzone deck open, holds beasts\nturn: draw \"done\"\n";
    desk.write("old/g.rules", format!("game \"Beasts\"\n{rules}"));
    desk
}

#[test]
fn a_copy_gets_its_own_card_table() {
    let desk = desk_with_a_card_table();
    desk.ok("new mine --copy old/g.rules");
    assert_eq!(desk.files(), ["mine-cards.csv", "mine.rules", "old"]);
    std::fs::remove_dir_all(desk.path("old")).unwrap();
    assert_says(&desk.ok("show mine.rules"), "Imp  power 1");
}

#[test]
fn nothing_is_overwritten() {
    for (taken, line) in [
        ("mine.rules", "new mine"),
        ("mine.rules", "new mine.rules --extends breach"),
        ("mine.rules", "new mine --copy old/g.rules"),
        ("mine-cards.csv", "new mine --copy old/g.rules"),
    ] {
        let desk = desk_with_a_card_table();
        desk.write(taken, "a week of work");
        assert_says(&desk.refused(line), &format!("`{taken}` already exists"));
        assert_eq!(desk.read(taken), "a week of work");
        assert_eq!(desk.files(), [taken, "old"]);
    }
}

#[test]
fn a_refusal_leaves_no_file() {
    let desk = Desk::with("wrong.rules", "game \"Wrong\"\nplayers ann\nturn: shuffle nothing\n");
    for (line, words) in [
        ("new mine --extends braech", "did you mean `breach`?"),
        ("new mine --extends wrong.rules", "`nothing`"),
        ("new mine --copy missing.rules", "there is no file"),
        ("new nowhere/mine", "there is no folder `nowhere`"),
        ("new ''", "cannot be the name of a game"),
        (&format!("new {}", "long".repeat(100)), "cannot write"),
    ] {
        assert_says(&desk.refused(line), words);
        assert_eq!(desk.files(), ["wrong.rules"], "{line}");
    }
}

#[test]
fn a_name_may_be_in_any_script() {
    let desk = Desk::new();
    desk.ok("new 'żółta “река” 川'");
    assert_says(&desk.ok("run 'żółta “река” 川.rules'"), "Żółta Река 川, seed");
}
