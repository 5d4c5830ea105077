//! `learn`, its cache, and what reports say of the players.

use serde_json::Value as Json;

use crate::desk::{Desk, assert_says};

const RACE: &str =
    "game \"Race\"\nplayers ann, bob\nsetting goal = 12\nscore points per player = 0\nturn: ask me to walk, leap
action walk: go(2)\naction leap: go(random(0..5))
define go(steps) {\nme.points += steps\nif me.points >= goal: win me \"got there\"\n}\n";

fn file_of(report: &Json) -> String {
    report["files"][0].as_str().unwrap().to_string()
}

#[test]
fn learning_is_the_same_on_any_threads_and_is_kept_by_meaning() {
    let desk = Desk::with("race.rules", RACE);
    let first = desk.json("learn race.rules --games 2000 --threads 1");
    let bytes = std::fs::read(file_of(&first)).unwrap();
    assert_eq!((&first["was_cached"], &first["bot"]), (&false.into(), &"expert:1000:2000".into()));
    std::fs::remove_file(file_of(&first)).unwrap();
    assert_eq!(desk.json("learn race.rules --games 2000 --threads 3")["was_cached"], false);
    assert!(std::fs::read(file_of(&first)).unwrap() == bytes);

    desk.write("other.rules", RACE.replace("\"Race\"", "\"Dash\"\n\n# A remark.") + "strategy slow: walk\n");
    assert_eq!(desk.json("learn other.rules --games 2000")["was_cached"], true);
    for flags in ["--games 2000 --set goal=13", "--games 2001"] {
        assert_eq!(desk.json(&format!("learn race.rules {flags}"))["was_cached"], false, "{flags}");
    }
}

#[test]
fn a_damaged_or_misplaced_file_is_learnt_again() {
    let desk = Desk::with("race.rules", RACE);
    let [path, other] =
        ["", "--set goal=13"].map(|flags| file_of(&desk.json(&format!("learn race.rules --games 500 {flags}"))));
    let whole = std::fs::read(&path).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [Vec::new(), whole[..whole.len() / 2].to_vec(), flipped, std::fs::read(other).unwrap()] {
        std::fs::write(&path, damaged).unwrap();
        assert_eq!(desk.json("learn race.rules --games 500")["was_cached"], false);
        assert!(std::fs::read(&path).unwrap() == whole);
    }
}

#[test]
fn only_learn_minds_a_cache_that_cannot_be_written() {
    let desk = Desk::with("race.rules", RACE);
    desk.write("cache", "a file, and no folder");
    assert_eq!(desk.json("sim race.rules --bots expert:0:15000 --games 10")["games"], 10);
    assert_says(&desk.refused("learn race.rules --games 10"), "cannot write");
}

#[test]
fn shards_and_single_games_agree_with_a_comparison_of_several_learners() {
    let desk = Desk::with("race.rules", RACE);
    let study = "compare race.rules --try goal=6 --bots expert:0:2000 --games 40 --seed 1 --yardstick 8";
    for shard in ["1", "2"] {
        desk.write(&format!("{shard}.json"), desk.ok(&format!("{study} --shard {shard}/2")));
    }
    let whole = desk.report(study);
    assert_eq!(desk.report("merge 1.json 2.json"), whole);
    assert_says(&whole["arms"][0]["result"]["findings"].to_string(), "--learners 4");
    let turns = |line: &Json| line["turns"].as_f64().filter(|_| line["outcome"].is_string());
    let told = desk.json_lines("run race.rules --bots expert:0:2000 --learners 4 --games 40 --seed 1");
    assert_eq!(told.iter().filter_map(turns).sum::<f64>() / 40.0, whole["arms"][0]["result"]["turns"]["mean"]);
}

#[test]
fn a_report_says_when_its_players_were_weak() {
    let rules = "game \"Ladder\"\nplayers ann\nvariable height = 0\nturn: ask me to climb, jump
        action climb {\nheight += 1\nif height == 30: win me \"at the top\"\n}\naction jump: lose me \"fell\"\nstrategy steady: climb\n";
    let desk = Desk::with("ladder.rules", rules);
    let text = desk.ok("sim ladder.rules --bots flat:2 --games 160 --seed 1");
    assert_says(&text, "A strategy beats these players: strategy:steady wins 100.0% of 20 games");
    assert_says(&text, "More thinking is not shown to win: flat:8 wins");
    assert_says(&text, "This may only reflect weak play: strategy:steady did better than these players.");
    let report = desk.json("sim ladder.rules --bots flat:2 --games 160 --seed 1");
    assert_eq!([0, 1].map(|rival| report["yardsticks"][rival]["beats_the_players"].clone()), [false, true]);
    assert_eq!(desk.json("sim ladder.rules --bots flat:2 --games 160 --yardstick 0")["yardsticks"], Json::Null);
}

#[test]
fn a_game_too_large_for_cfr_is_refused_before_any_play() {
    for command in ["sim hearts", "run hearts", "compare hearts --try passing"] {
        assert_says(
            &Desk::new().refused(&format!("{command} --bots cfr")),
            "`--bots expert` learns a game of any size",
        );
    }
}
