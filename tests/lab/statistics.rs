//! Intervals hold the truth as often as they claim, and changes are reported only when they are there.

use houserule::{Options, Simulation};
use serde_json::Value;

use crate::{build, game, number};

/// Under random play, exactly.
const FIRST_WINS: f64 = 737.0 / 1260.0;
const DRAWS: f64 = 8.0 / 63.0;
const SECOND_WINS: f64 = 1.0 - FIRST_WINS - DRAWS;

fn quickly(games: u64, seed: u64) -> Simulation {
    Simulation::new(games, seed).sample(0)
}

/// Of 1,000 intervals, 95% is 950 with a standard error of 7.
fn assert_about_95_percent(what: &str, held: impl Iterator<Item = bool>) {
    let held = held.filter(|&held| held).count();
    assert!((929..=971).contains(&held), "{held} of 1,000 intervals held {what}");
}

#[test]
fn intervals_hold_the_exact_rates_95_times_in_100() {
    let game = game("tic-tac-toe");
    let reports: Vec<Value> = (0..1_000).map(|seed| game.simulate(&quickly(400, seed)).unwrap()).collect();
    for (pointer, exact) in [
        ("/first_player_wins", FIRST_WINS),
        ("/wins/o", SECOND_WINS),
        ("/draws", DRAWS),
        ("/first_mover_advantage", FIRST_WINS - SECOND_WINS),
    ] {
        let intervals = reports.iter().map(|report| report["intervals"].pointer(pointer).unwrap());
        assert_about_95_percent(pointer, intervals.map(|ends| (number(&ends[0])..=number(&ends[1])).contains(&exact)));
    }
}

#[test]
fn intervals_hold_exact_differences_95_times_in_100() {
    // Misère play makes the same moves and turns each win over. The dice differ as their file says.
    let (base, misere) = (game("tic-tac-toe"), build("tic-tac-toe", &Options::default().with("misere")));
    let (dice, longer) = (game("dice"), build("tests/lab/games/dice.rules", &Options::default().with("longer")));
    for (base, other, exact) in [
        (&base, &misere, vec![("first_player_wins", SECOND_WINS - FIRST_WINS)]),
        (&dice, &longer, vec![("moves", 2.0), ("branching", 1.0)]),
    ] {
        let reports: Vec<Value> =
            (0..1_000).map(|seed| base.compare(&[("other", other)], &quickly(300, seed)).unwrap()).collect();
        for (measure, exact) in exact {
            let differences = reports.iter().map(|report| &report["arms"][1]["differences"][measure]);
            assert_about_95_percent(
                measure,
                differences.map(|one| (number(&one["low"])..=number(&one["high"])).contains(&exact)),
            );
        }
    }
}

fn changes(report: &Value) -> Vec<&String> {
    let differences =
        report["arms"].as_array().unwrap()[1..].iter().flat_map(|arm| arm["differences"].as_object().unwrap());
    differences.filter(|(_, difference)| difference["changed"] == true).map(|(measure, _)| measure).collect()
}

#[test]
fn a_differently_shuffled_twin_shows_a_change_in_few_runs() {
    let twins = [2, 3, 4]
        .map(|shuffles| build("tests/lab/games/breach-twin.rules", &Options::default().set("shuffles", shuffles)));
    let (base, twins) = (game("breach"), twins.each_ref().map(|twin| ("twin", twin)));
    // More arms are more chances to be fooled, and must be allowed for.
    for arms in [1, 3] {
        let reports: Vec<Value> =
            (0..300).map(|seed| base.compare(&twins[..arms], &quickly(60, seed)).unwrap()).collect();
        assert!(reports.iter().any(|report| report["arms"][1]["differences"]["turns"]["estimate"] != 0.0));
        let fooled = reports.iter().filter(|report| !changes(report).is_empty()).count();
        assert!(fooled <= 15, "{fooled} of 300 runs with {arms} twins showed a change");
    }
}

#[test]
fn a_bias_of_five_points_is_found_in_10_000_games() {
    let (base, biased) = (game("dice"), build("tests/lab/games/dice.rules", &Options::default().with("bias")));
    for seed in 0..20 {
        let report = base.compare(&[("biased", &biased)], &quickly(10_000, seed)).unwrap();
        let difference = &report["arms"][1]["differences"]["first_player_wins"];
        assert!(
            difference["changed"] == true && (number(&difference["estimate"]) - 0.05).abs() < 0.025,
            "{difference}"
        );
    }
}

#[test]
fn cards_that_do_not_matter_seldom_stand_out() {
    let game = game("idle-cards");
    let stand_out = |seed: u64| {
        let report = game.simulate(&Simulation::new(300, seed)).unwrap();
        let cards = report["sample"]["cards_dealt"]["each"].as_array().unwrap();
        assert_eq!(cards.len(), 52);
        cards.iter().any(|card| card["stands_out"] == true)
    };
    let fooled = (0..200).filter(|&seed| stand_out(seed)).count();
    assert!(fooled <= 10, "{fooled} of 200 runs");
}

#[test]
fn following_games_closely_changes_none_of_them() {
    for name in houserule::shipped_games() {
        let [followed, unfollowed] = [20, 0].map(|sample| {
            let mut report = game(name).simulate(&Simulation::new(20, 3).sample(sample)).unwrap();
            (report["findings"], report["sample"]) = (Value::Null, Value::Null);
            report
        });
        assert_eq!(followed, unfollowed, "{name}");
    }
}

#[test]
fn one_bots_hopes_are_no_lead() {
    // The best of many barely tried moves always looks good, though here no move matters.
    let rules = "game \"Toss\"\nplayers a, b\naction name(number in 1..30)
        turn {\n repeat 3: ask a to name\n repeat 3: ask b to name\n win random(players) \"toss\"\n}";
    let game = houserule::Rules::from_text(rules).unwrap().build(&Options::default()).unwrap();
    let report = game.simulate(&Simulation::new(200, 1).bots(&["ismcts:100"])).unwrap();
    assert!(number(&report["comebacks"]) < 20.0, "{} comebacks", report["comebacks"]);
}
