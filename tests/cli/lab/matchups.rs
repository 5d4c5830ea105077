//! `matchups` gives the planted table, its cycles and its mix.

use serde_json::json;

use super::{desk_with_planted_games, holds, number};
use crate::desk::{Desk, assert_says};

const FACTIONS: &str = "matchups factions.rules --sides left_faction,right_faction --seed 1";

#[test]
fn rock_paper_scissors_is_a_cycle_with_an_even_mix() {
    let desk = desk_with_planted_games();
    let report = desk.report(FACTIONS);
    assert_eq!(report["entrants"], json!(["rock", "scissors", "paper", "straw"]));
    assert_eq!(report["cycles"], json!([["rock", "scissors", "paper"]]));
    for (row, column, truth) in [(0, 1, 0.7), (1, 0, 0.3), (2, 0, 0.7), (3, 1, 0.2)] {
        assert!((number(&report["table"][row][column]["estimate"]) - truth).abs() < 0.015, "{}", report["table"]);
    }
    assert!(report["table"][2][2].is_null() && holds(&report["overall"][0], 0.6));
    let mix = |entrant: usize| number(&report["mix"][entrant]["estimate"]);
    assert!((0..3).all(|entrant| (mix(entrant) - 1.0 / 3.0).abs() < 0.02) && mix(3) == 0.0, "{}", report["mix"]);
    insta::assert_snapshot!(desk.ok(FACTIONS));
}

#[test]
fn equals_show_no_cycle_though_the_first_seat_is_better() {
    let report = desk_with_planted_games()
        .report("matchups factions.rules --sides left_faction,right_faction=rock,paper,scissors --set edge=0 --seed 1");
    assert!(report["cycles"] == json!([]) && holds(&report["table"][0][1], 0.5), "{report}");
}

#[test]
fn settings_go_to_the_sides_that_they_name() {
    let desk = desk_with_planted_games();
    assert_eq!(
        desk.report(FACTIONS),
        desk.report(&FACTIONS.replace("left_faction,right_faction", "right_faction,left_faction"))
    );
}

#[test]
fn with_more_seats_each_entrant_has_each_as_often() {
    let rules = |players: u32| {
        format!(
            "game \"Seats\"\nplayers 1 to {players}\nvariable bid per player = 0
            play {{\nfor player in players: ask player to call\nwin highest(players by bid) \"bid most\"\n}}
            action call(n in 1..2): me.bid = n + (if me == p1 then 5 else 0) * sway\nsetting sway = 0
            strategy low: call 1\nstrategy high: call 2"
        )
    };
    for players in 2..=5 {
        let desk = Desk::with("s.rules", rules(players));
        let score = |flags: &str| {
            number(&desk.report(&format!("matchups s.rules --games 4 {flags}"))["table"][1][0]["estimate"])
        };
        assert_eq!([score(""), score("--set sway=1")], [1.0, 0.5], "{players} players");
    }
}

#[test]
fn it_plays_to_a_precision() {
    let report = desk_with_planted_games().report(&format!("{FACTIONS} --precision 2"));
    assert!((0.015..=0.02).contains(&number(&report["precision"]["reached"])), "{}", report["precision"]);
}

#[test]
fn a_table_that_cannot_be_played_is_refused() {
    let desk = desk_with_planted_games();
    for (line, words) in [
        ("breach", "at least two entrants"),
        ("breach --bots random,random", "`random` is entered twice"),
        ("klondike --bots random,flat:5", "on one side"),
        ("factions.rules --sides left_faction", "each needs a setting of its own"),
        ("factions.rules --sides left_faction,rigth_faction", "did you mean `right_faction`?"),
        ("factions.rules --sides left_faction,right_faction=rock,papper", "papper"),
        ("factions.rules --sides left_faction,right_faction --bots random,flat:5", "one bot must play every side"),
    ] {
        assert_says(&desk.refused(&format!("matchups {line}")), words);
    }
}
