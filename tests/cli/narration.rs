//! Whole games in words. Each is a short one in which its house rule makes a difference.

use insta::assert_snapshot;
use serde_json::Value as Json;

use crate::desk::{Desk, SKIRMISH, assert_says};

/// Checks that the game is played to a win, and against its snapshot.
fn narrated(game: &str, house_rule: &str, number: u32) -> String {
    let text = Desk::new().ok(&format!("run {game} --with={house_rule} --seed 1 --game {number}"));
    assert_says(text.lines().last().unwrap(), " wins: ");
    assert_snapshot!(format!("{game}_{house_rule}").trim_end_matches('_'), text, "");
    text
}

#[test]
fn breach() {
    let text = narrated("breach", "", 205);
    assert_says(&text, "(flip_hidden)");
    assert_says(&text, "(destroy_open)");
}

#[test]
fn breach_with_arrange() {
    assert_eq!(narrated("breach", "arrange", 291).matches("plays arrange").count(), 12);
}

#[test]
fn breach_with_long_range() {
    let text = narrated("breach", "long_range", 237);
    assert_says(&text, "KH from north.hand goes to a4\n    QH in a2 turns face up");
}

#[test]
fn breach_with_shields() {
    let text = narrated("breach", "shields", 180);
    assert_says(&text, "plays shield");
    assert_says(&text, "plays conceal");
}

#[test]
fn breach_with_aces() {
    assert_says(&narrated("breach", "aces", 138), "to discard  (clear_open)");
}

#[test]
fn breach_with_twos() {
    assert_says(&narrated("breach", "twos", 83), "face down  (hide_all)");
}

#[test]
fn breach_with_raiders() {
    assert_says(&narrated("breach", "raiders", 19), "to discard  (strike_ahead)");
}

/// A move or jump in Gatewar: the cards on its two cells, and the one on the second afterwards.
struct Advance<'a> {
    from: &'a str,
    to: &'a str,
    attacker: &'a Json,
    defender: &'a Json,
    survivor: &'a Json,
}

fn rank(card: &Json) -> Option<&str> {
    card["card"].as_str().map(|name| &name[..name.len() - 1])
}

#[track_caller]
fn gatewar_has(house_rule: &str, number: u32, wanted: impl Fn(&Advance) -> bool) {
    narrated("gatewar", house_rule, number);
    let lines = Desk::new().json_lines(&format!("run gatewar --with={house_rule} --seed 1 --game {number}"));
    let mut advances = lines.windows(2).filter_map(|pair| {
        let words: Vec<&str> = pair[0]["move"].as_str()?.split(' ').collect();
        let ["move" | "jump", from, to] = words[..] else { return None };
        let (before, after) = (&pair[0]["state"]["cells"], &pair[1]["state"]["cells"]);
        Some(Advance { from, to, attacker: &before[from][0], defender: &before[to][0], survivor: &after[to][0] })
    });
    assert!(advances.any(|advance| wanted(&advance)), "the rule never fires in this game");
}

#[test]
fn gatewar() {
    gatewar_has("", 812, |advance| !advance.defender.is_null());
}

#[test]
fn gatewar_with_diagonals() {
    gatewar_has("diagonals", 857, |Advance { from, to, .. }| from[..1] != to[..1] && from[1..] != to[1..]);
}

#[test]
fn gatewar_with_jacks_for_jokers() {
    gatewar_has("jacks_for_jokers", 1319, |advance| {
        let ranks = [rank(advance.attacker), rank(advance.defender)];
        ranks.contains(&Some("J")) && !advance.defender.is_null() && advance.survivor.is_null()
    });
}

#[test]
fn gatewar_with_friendly_fire() {
    gatewar_has("friendly_fire", 336, |advance| advance.attacker["owner"] == advance.defender["owner"]);
}

#[test]
fn gatewar_with_attacker_wins_ties() {
    gatewar_has("attacker_wins_ties", 410, |advance| {
        rank(advance.attacker) == rank(advance.defender) && advance.survivor["card"] == advance.attacker["card"]
    });
}

#[test]
fn a_trace_shows_steps_events_phases_and_effects_with_their_lines() {
    assert_snapshot!("trace", Desk::with("g.rules", SKIRMISH).ok("run g.rules --seed 1 --max-turns 2 --trace"));
}

const ROUND_THE_TABLE: &str = r#"
game "Round the table"
players ann, bob
cards pack = A, B, C, D, E, F, G
zone deck hidden, holds pack
zone hand per player, seen by owner
zone slot[3] open
score points per player = 0
setup {
  shuffle deck
  deal 1 from deck to slot face down
  while any(deck): deal 1 from deck to players.hand
  ann.hand.cards.owner = ann
}
turn {
  ask me to play
  repeat 2: me.points = 1
  draw "done"
}
action play(card in me.hand): put card on slot[1]
"#;

#[test]
fn what_one_statement_repeats_is_told_once() {
    assert_snapshot!("told_once", Desk::with("g.rules", ROUND_THE_TABLE).ok("run g.rules --seed 1"));
}

#[test]
fn a_deal_told_as_one_still_hides_other_hands() {
    let desk = Desk::with("g.rules", ROUND_THE_TABLE);
    let zones = &desk.json_lines("run g.rules --seed 1")[1]["state"]["zones"];
    let [first, second] = [0, 1].map(|at| zones["bob.hand"][at].as_str().unwrap());
    let text = desk.ok("run g.rules --seed 1 --view bob");
    assert_says(&text, "2 cards from deck go to ann.hand");
    assert_says(&text, &format!("{first} and {second} from deck go to bob.hand"));
    assert_says(&text, "2 cards in ann.hand now belong to ann");
}

#[test]
fn the_reason_of_a_loss_is_told_as_the_losers() {
    let desk = Desk::with("g.rules", "game \"G\"\nplayers a, b\nturn: lose me \"could not move\"\n");
    assert_says(&desk.ok("run g.rules --seed 1"), "a loses: could not move");
}

#[test]
fn lists_and_pieces_are_told_whole() {
    let desk = Desk::with(
        "g.rules",
        "game \"G\"\nplayers a\npiece pawn, king\nzone pile[2] open\nzone box hidden, holds pawn + king\n\
         zone supply open, holds 20 of pawn\nzone bag hidden\n\
         turn {\nsay \"of {pile}.\"\nshuffle box\nput supply.top on box\nput box on bag\nput supply on pile[1]\ndraw \"done\"\n}\n",
    );
    let text = desk.ok("run g.rules --seed 1 --view a");
    for words in ["of pile[1], pile[2].", "pawn and 2 cards from box go to bag", "19 pawns from supply go to pile[1]"] {
        assert_says(&text, words);
    }
}

#[test]
fn a_variable_of_an_unknown_card_is_not_drawn() {
    let desk = Desk::with("g.rules", include_str!("../lab/games/beasts.rules"));
    let counts = |flags: &str| {
        let told = desk.ok(&format!("run g.rules --seed 1 --max-turns 0 {flags}"));
        told.lines().find(|line| line.trim_start().starts_with("hp")).unwrap().split(',').count()
    };
    assert_eq!((counts(""), counts("--view bob")), (4, 1));
}
