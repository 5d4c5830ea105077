//! Games with hundreds of rules and examples, and finding where a game's time goes.

use crate::desk::{Desk, assert_says};

/// A game of `count` cards, each with the rule that `rule` gives for its number.
fn game_of(count: usize, rule: impl Fn(usize) -> String) -> String {
    let [rows, rules] = [&(|card| format!("c{card}")) as &dyn Fn(usize) -> String, &rule]
        .map(|line| (0..count).map(|card| line(card) + "\n").collect::<String>());
    format!(
        "game \"G\"\nplayers ann, bob\ncards things {{\nname\n{rows}}}\nzone deck hidden, holds things\nzone bin open
        zone hand per player, seen by owner\nscore life per player = 0\nevent hit(card)
        setup: deal 5 from deck to players.hand
        turn: ask me to cast otherwise: draw \"spent\"
        action cast(card in me.hand) {{\nput card on bin\nannounce hit(card)\n}}\n{rules}"
    )
}

#[test]
fn hundreds_of_effects_can_set_one_another_off() {
    let rule = |card: usize| match card {
        0 => "effect e0 when hit(card) where card == c0: me.life += 1".to_string(),
        _ => format!(
            "effect e{card} when hit(card) where card == c{card} {{\nannounce hit(c{})\nme.life += 1\n}}",
            card - 1
        ),
    };
    let desk = Desk::with("g.rules", game_of(300, rule));
    // Ann is dealt the top five cards, and each sets off the rules of all those under it.
    for flags in ["", "--no-pass all"] {
        let report = desk.sim(&format!("g.rules --games 2 --sample 1 --seed 1 {flags}"));
        assert_eq!(report["scores"]["ann"]["mean"], f64::from((296..=300).sum::<i32>()), "{flags}");
    }
}

#[test]
fn examples_that_are_checked_together_fail_alone() {
    let example = |card: usize| {
        let expected = match card {
            3 | 5 => "broken(1)",
            8 => "ann.life == 1",
            _ => "ann.life == 0",
        };
        format!(
            "example \"x{card}\" {{\ngiven ann.hand = [c{card}]\nplay cast c{card}\nexpect bin = [c{card}]\nexpect {expected}\n}}"
        )
    };
    let desk = Desk::with("g.rules", game_of(12, example) + "define broken(number) = number.life == 0\n");
    let report: serde_json::Value = serde_json::from_str(&desk.call("test g.rules --json").out).unwrap();
    let examples = report["games"][0]["examples"].as_array().unwrap();
    let failed: Vec<_> =
        examples.iter().filter(|example| example["passed"] == false).map(|example| &example["title"]).collect();
    assert_eq!((examples.len(), failed), (12, vec![&"x3".into(), &"x5".into(), &"x8".into()]));
}

#[test]
fn a_run_tells_the_very_game_that_sim_played_where_moves_are_drawn_before_they_are_tested() {
    let desk = Desk::new();
    let (report, told) =
        (desk.sim("go --set size=5 --games 1 --sample 0 --seed 3"), desk.json_lines("run go --set size=5 --seed 3"));
    let end = told.last().unwrap();
    assert_eq!(report["turns"]["mean"].as_f64(), end["turns"].as_f64());
    assert_eq!(report["scores"]["black"]["mean"].as_f64(), end["scores"]["black"].as_f64());
}

#[test]
fn a_profile_names_the_slow_line() {
    let rules = "game \"G\"\nplayers ann, bob\nvariable total = 0\nturn: ask me to wait
action wait {\n  total = slow\n  if turn_number == 5: draw \"done\"\n}
define slow = sum((number + total) mod 7 for number in 1..20000)\n";
    let desk = Desk::with("g.rules", rules);
    for flags in ["", "--no-pass native"] {
        let report = desk.json(&format!("profile g.rules {flags}"));
        assert_eq!(
            (&report["lines"][0]["line"], &report["rules"][0]["name"]),
            (&9.into(), &"action wait".into()),
            "{report}"
        );
    }
    assert_says(&desk.ok("profile g.rules"), "g.rules:9    define slow = sum(");
}
