//! `tune` finds the planted optimum, and is honest about it.

use serde_json::json;

use super::{desk_with_planted_games, holds, number};
use crate::desk::assert_says;

const ALL: &str = "tune dials.rules --vary a --vary b --vary c --vary d --vary e --vary f \
    --target total=0 --target product=0 --target distance=0 --target first_mover_advantage=0 --seed 1";

#[test]
fn one_combination_in_a_million_is_found() {
    let report = desk_with_planted_games().report(ALL);
    assert_eq!(report["best"]["settings"], json!({ "a": 3, "b": 7, "c": 2, "d": 8, "e": 5, "f": 1 }));
    assert!(
        report["best"]["meets_targets"] == true
            && report["combinations"] == 1e6
            && number(&report["games"]) < 600_000.0,
        "{report}"
    );
}

#[test]
fn the_pick_is_measured_on_the_games_that_sim_plays_with_its_lines() {
    let desk = desk_with_planted_games();
    let line =
        "tune dials.rules --vary a=0..9 --vary steep --vary idle=0,9 --target total=-2.2..-1.8 --seed 3 --games 2000";
    let report = desk.report(line);
    let lines: Vec<&str> =
        report["best"]["lines"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    desk.write("pasted.rules", format!("game \"Pasted\" extends \"dials.rules\"\n{}", lines.join("\n")));
    for game in ["pasted.rules".to_string(), format!("dials.rules {}", report["best"]["flags"].as_str().unwrap())] {
        assert_eq!(
            desk.sim(&format!("{game} --seed 3 --games 2000"))["measures"]["total"]["mean"],
            report["best"]["measures"]["total"]["estimate"]
        );
    }
    assert_eq!(
        report["influences"][2],
        json!({ "name": "idle", "moves": [], "first": report["influences"][2]["first"], "last": report["influences"][2]["last"] })
    );
    insta::assert_snapshot!(desk.ok(line));
}

#[test]
fn a_search_that_flatters_its_winner_does_not_flatter_the_interval() {
    // Every combination is the same game, so the one that looks best has only been lucky.
    let desk = desk_with_planted_games();
    let covers = |seed: &u32| {
        let report = desk.report(&format!("tune dials.rules --vary idle --target total=max --games 100 --seed {seed}"));
        holds(&report["best"]["measures"]["total"], -12.0)
    };
    assert!((1..=40).filter(covers).count() >= 35);
}

#[test]
fn targets_out_of_reach_are_said_to_be() {
    let (desk, line) =
        (desk_with_planted_games(), "tune dials.rules --vary a --target total=5..9 --games 500 --seed 1");
    let best = &desk.report(line)["best"];
    assert!(best["meets_targets"] == false && best["settings"]["a"] == 9, "{best}");
    assert_says(&desk.ok(line), "cannot be met");
}

#[test]
fn cards_strategies_and_match_ups_can_be_tuned() {
    let desk = desk_with_planted_games();
    for (line, settings) in [
        ("arena.rules --vary Beast1.attack=1,30 --target turns=min --games 300", json!({ "Beast1.attack": 30 })),
        (
            "pig-strategies --bots strategy:hold,random --vary hold.enough=1,20,90 --target bot_wins.strategy:hold=max --games 200",
            json!({ "hold.enough": 20 }),
        ),
        (
            "factions.rules --sides left_faction,right_faction=rock,paper --vary edge=0,10,30 --target overall.paper=58%..62% --games 2000",
            json!({ "edge": 10 }),
        ),
    ] {
        let best = &desk.report(&format!("tune {line} --seed 1"))["best"];
        assert_eq!(best["settings"], settings);
        let lines: Vec<&str> = best["lines"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
        desk.write(
            "pasted.rules",
            format!("game \"Pasted\" extends \"{}\"\n{}", line.split(' ').next().unwrap(), lines.join("\n")),
        );
        desk.ok("sim pasted.rules --games 1");
    }
}

#[test]
fn a_combination_that_fails_is_passed_over_and_told_of() {
    let desk = desk_with_planted_games();
    desk.write(
        "bad.rules",
        desk.read("dials.rules").replace("total = a + b", "total = 0 * random(1..2) / (a - 9) + a + b"),
    );
    let report = desk.report("tune bad.rules --vary a --target total=max --games 500 --seed 1");
    assert_eq!(report["best"]["settings"]["a"], 8);
    assert_says(&report["notes"].to_string(), "with `a=9`");
}

#[test]
fn mistakes_are_refused_before_any_game() {
    let desk = desk_with_planted_games();
    for (flags, words) in [
        ("--vary aa --target total=0", "no setting or house rule"),
        ("--vary a=0..12 --target total=0", "12"),
        ("--vary a --vary a=1,2 --target total=0", "varied twice"),
        ("--vary a --target totl=0", "no measure called `totl`"),
        ("--vary a --target wins.p1=55", "is a rate"),
        ("--vary a --target total=1 --target total=2", "two targets"),
        ("--vary a --vary b --target total=0 --bots expert", "would have to learn each combination"),
    ] {
        assert_says(&desk.refused(&format!("tune dials.rules {flags}")), words);
    }
}
