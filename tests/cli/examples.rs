//! What `houserule test` says.

use insta::assert_snapshot;

use crate::desk::{Desk, SKIRMISH, assert_says};

/// The report on the game once its example has been changed so that it fails.
fn failing(text: String) -> String {
    let reply = Desk::with("g.rules", text).call("test g.rules");
    assert_eq!(reply.status, 1, "{}", reply.err);
    assert_says(&reply.out, "0 examples passed, 1 failed");
    reply.out
}

#[test]
fn a_wrong_board_is_shown_beside_the_actual_one() {
    let expectation = "expect board {\n    4S 5S (6S)\n    .  .  10H\n  }";
    assert_snapshot!(
        "wrong_board",
        failing(SKIRMISH.replace("expect south wins \"turned the last guard\"", expectation))
    );
}

#[test]
fn a_wrong_result_is_shown_with_the_actual_one() {
    assert_says(&failing(SKIRMISH.replace("expect south wins", "expect north wins")), "expected this, but south wins");
}

#[test]
fn an_illegal_move_names_the_condition_that_it_fails() {
    assert_snapshot!("illegal_move", failing(SKIRMISH.replace("strike 10H c1", "strike 10H a2")));
    let black = SKIRMISH
        .replace("[10H]", "[10H, 9S]")
        .replace("strike 10H", "strike 9S")
        .replace("  given board", "  with red_only\n  given board");
    assert_says(&failing(black), "`red(card)` does not hold");
}

#[test]
fn a_move_to_a_gap_is_illegal_but_a_misspelt_one_is_an_error() {
    let expecting = |cell: &str| {
        let example =
            format!("example \"gap\" {{\n  given red to play, red.hand = [5H]\n  expect illegal summon 5H {cell}\n}}");
        Desk::with("g.rules", format!("game \"G\" extends gatewar\n{example}\n")).call("test g.rules --only gap")
    };
    assert_eq!(expecting("a1").status, 0);
    assert_says(&expecting("z9").out, "`z9` is not a cell");
}

#[test]
fn a_variant_is_told_how_to_set_an_inherited_example_aside() {
    let desk = Desk::with("base.rules", SKIRMISH);
    let variant = "game \"V\" extends base\nremove effect turn_guard\n";
    desk.write("v.rules", variant);
    let removal = "remove example \"the last guard falls\"";
    assert_says(&desk.call("test v.rules").out, removal);
    desk.write("v.rules", format!("{variant}{removal}\n"));
    assert_says(&desk.ok("test v.rules"), "0 examples passed");
}

#[test]
fn one_example_can_be_picked_and_traced() {
    let desk = Desk::with("g.rules", format!("{SKIRMISH}example \"another\" {{\n  expect not over\n}}\n"));
    assert_snapshot!("traced", desk.ok("test g.rules --only Guard --trace"));
    assert_says(&desk.refused("test g.rules --only dragons"), "\"dragons\"");
}

#[test]
fn json_has_every_game_even_one_with_errors() {
    let desk = Desk::with("g.rules", SKIRMISH);
    let call = desk.call("test g.rules absent.rules --json");
    let games = serde_json::from_str::<serde_json::Value>(&call.out).unwrap()["games"].take();
    assert_eq!((call.status, &games[0]["passed"], &games[1]["passed"]), (1, &true.into(), &false.into()));
    assert_eq!(games[0]["examples"][0]["title"], "the last guard falls");
    assert_says(games[1]["diagnostics"][0]["message"].as_str().unwrap(), "absent.rules");
}

#[test]
fn a_failure_points_out_cards_that_moved_after_given() {
    let game = "game \"G\"\nuse standard_cards\nplayers a, b\nzone deck hidden, holds standard_deck\nzone pile open\n\
        action wait\nturn {\n  deal 1 from deck to pile\n  ask me to wait\n}\n\
        example \"e\" {\n  given pile = [7H]\n  expect count(pile) = 1\n}\n";
    assert_says(&failing(game.to_string()), "the rules moved cards after `given`");
}

const TAKING: &str = "game \"G\"\nplayers ann\nuse standard_cards\nboard 2 by 1\nzone deck hidden, holds standard_deck\n\
    turn: ask me to take or pass\naction take(card in board.cards where red(card) and face_up(card), cell in board)\n";

#[test]
fn a_refusal_gives_no_hidden_card_away() {
    for hidden in ["7H", "7S"] {
        let report = failing(format!("{TAKING}example \"e\" {{\ngiven a1 = [({hidden})]\nplay take a1 b1\n}}"));
        assert_says(&report, "`face_up(card)` does not hold");
    }
    let in_sight = failing(format!("{TAKING}example \"e\" {{\ngiven a1 = [7S]\nplay take 7S b1\n}}"));
    assert_says(&in_sight, "`red(card)` does not hold");
}

#[test]
fn a_move_with_any_choice_in_it_must_still_be_spelt_right() {
    for (line, words) in [
        ("expect illegal tkae ? b1", "there is no action called `tkae`"),
        ("expect illegal take ? z9", "`z9` is not a cell"),
        ("play take ? b1", "no move fits it"),
    ] {
        assert_says(&failing(format!("{TAKING}example \"e\" {{\n{line}\n}}")), words);
    }
}

#[test]
fn examples_can_be_run_under_a_house_rule() {
    let desk = Desk::with("g.rules", SKIRMISH.replace("[10H]", "[10H, 9S]").replace("strike 10H", "strike 9S"));
    assert_says(&desk.ok("test g.rules"), "1 example passed");
    assert_says(&desk.call("test g.rules --with red_only").out, "`red(card)` does not hold");
}

#[test]
fn a_roll_before_the_first_choice_is_fixed_by_given_chance() {
    let rules = "game \"G\"\nplayers ann\nvariable pips = 0\nturn {\npips = random(1..1000)\nask me to rest\n}\n\
                 action rest: draw \"done\"\nexample \"a six\" {\nchance 6\nexpect pips == 6\n}\n";
    assert_says(&Desk::with("g.rules", rules).call("test g.rules").out, "`given chance ...` says how");
    assert_says(&Desk::with("g.rules", rules.replace("chance", "given chance")).ok("test g.rules"), "1 example passed");
}
