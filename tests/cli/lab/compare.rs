//! Arms, and the differences between them.

use serde_json::{Value as Json, json};

use super::{arms, desk_with_sums, names, number};
use crate::desk::{Desk, assert_says};

fn exactly(difference: f64) -> Json {
    json!({ "estimate": difference, "changed": difference != 0.0 })
}

fn verdict(difference: &Json) -> Json {
    json!({ "estimate": difference["estimate"], "changed": difference["changed"] })
}

#[test]
fn each_arm_is_what_sim_reports_and_differs_by_its_figures() {
    let (desk, flags) = (Desk::new(), "--games 60 --seed 7 --max-turns 150");
    let compared = desk.report(&format!("compare breach --try aces --try aces,twos {flags}"));
    assert_eq!((&compared["format"], names(&compared)), (&json!(1), vec!["breach", "aces", "aces,twos"]));
    let base = &arms(&compared)[0];
    assert_eq!((&base["result"], base.get("differences")), (&desk.sim(&format!("breach {flags}")), None));
    for arm in &arms(&compared)[1..] {
        assert_eq!(arm["result"], desk.sim(&format!("breach --with {} {flags}", arm["name"].as_str().unwrap())));
        for (key, path, games) in [
            ("turns", "/turns/mean", 1.0),
            ("first_player_wins", "/first_player_wins", 60.0),
            ("unfinished", "/unfinished", 60.0),
        ] {
            let [from, to] = [base, arm].map(|arm| number(arm["result"].pointer(path).unwrap()) / games);
            let [low, estimate, high] = ["low", "estimate", "high"].map(|part| number(&arm["differences"][key][part]));
            assert!((estimate - (to - from)).abs() < 1e-9 && low < estimate && estimate < high, "{key}: {arm}");
        }
    }
    assert_eq!(compared["arms"][2]["differences"]["unfinished"]["changed"], true);
}

#[test]
fn the_luck_of_shared_deals_cancels_in_a_sweep() {
    let compared = desk_with_sums().report("compare sums.rules --sweep bonus=0..2,7 --games 100 --seed 1");
    assert_eq!(names(&compared), ["sums.rules", "bonus=0", "bonus=1", "bonus=2", "bonus=7"]);
    assert!(number(&compared["arms"][0]["result"]["measures"]["total"]["sd"]) > 1.0);
    for (arm, bonus) in arms(&compared)[1..].iter().zip([0.0, 1.0, 2.0, 7.0]) {
        assert_eq!(verdict(&arm["differences"]["measures.total"]), exactly(bonus));
        assert_eq!(verdict(&arm["differences"]["turns"]), exactly(0.0));
    }
    // All that is left in doubt is a deal too rare to have come up.
    let total = &compared["arms"][4]["differences"]["measures.total"];
    for (end, sign) in [("low", -1.0), ("high", 1.0)] {
        assert!((number(&total[end]) - (7.0 + sign * 1.96 * 1.96 / 100.0)).abs() < 1e-5, "{total}");
    }
}

#[test]
fn with_no_arms_named_each_house_rule_is_switched_the_other_way() {
    let compared = desk_with_sums().report("compare sums.rules --with five --games 100 --seed 1");
    for (name, difference) in [("three", 7.0), ("no:five", -5.0), ("idle", 0.0)] {
        let arm = arms(&compared).iter().find(|arm| arm["name"] == name).unwrap();
        assert_eq!(verdict(&arm["differences"]["measures.total"]), exactly(difference), "{name}");
    }
    assert_eq!(arms(&compared).len(), 4);
}

#[test]
fn another_file_is_an_arm_and_shares_only_the_measures_that_it_has() {
    let desk = desk_with_sums();
    desk.write("more.rules", "game \"More\" extends sums\nreplace define threes = 2\n");
    let compared = desk.report("compare sums.rules more.rules tic-tac-toe --games 100 --seed 1");
    assert_eq!(names(&compared), ["sums.rules", "more.rules", "tic-tac-toe"]);
    assert_eq!(verdict(&compared["arms"][1]["differences"]["measures.total"]), exactly(6.0));
    let unlike = &compared["arms"][2]["differences"];
    assert_eq!((unlike.get("measures.total"), &unlike["turns"]["changed"]), (None, &json!(true)));
}

#[test]
fn combinations_give_each_rules_effect_and_each_pairs_whatever_the_base() {
    for base in ["", "--with three"] {
        let line = format!("compare sums.rules {base} --combinations three,five,idle --games 100 --seed 1");
        let compared = desk_with_sums().report(&line);
        let totals = |kind: &str, name: &str| -> Vec<(Json, Json)> {
            let all = compared[kind].as_array().unwrap().iter();
            all.map(|one| (one[name].clone(), verdict(&one["differences"]["measures.total"]))).collect()
        };
        assert_eq!(arms(&compared).len(), 8);
        // Each has the other's extra 4 in half of the combinations.
        let effects = [("three", 3.0 + 2.0), ("five", 5.0 + 2.0), ("idle", 0.0)];
        assert_eq!(totals("main_effects", "house_rule"), effects.map(|(rule, size)| (json!(rule), exactly(size))));
        let pairs = [(["three", "five"], 4.0), (["three", "idle"], 0.0), (["five", "idle"], 0.0)];
        assert_eq!(totals("interactions", "house_rules"), pairs.map(|(rules, size)| (json!(rules), exactly(size))));
        assert_says(&desk_with_sums().ok(&line), "three with five: `total` rises, +4.00");
    }
}

#[test]
fn a_run_to_a_precision_stops_near_the_games_that_it_needs() {
    let desk = desk_with_sums();
    let compared = desk.report("compare sums.rules --try three --precision 2 --seed 1");
    let rate = &compared["arms"][0]["result"]["intervals"]["first_player_wins"];
    assert!(number(&rate[1]) - number(&rate[0]) <= 0.04, "{rate}");
    // The first player wins 2 games in 3, which takes 1.96² × 2/9 ÷ 0.02² = 2,134 games.
    assert!((1900.0..2600.0).contains(&number(&compared["games"])), "{}", compared["games"]);
    assert_says(&desk.ok("compare sums.rules --try three --precision 2 --games 300"), "short of the ±2 asked for");
}

#[test]
fn bots_that_differ_swap_seats() {
    let desk = Desk::with("first.rules", "game \"First\"\nplayers ann, bob\nturn: win me \"went first\"\n");
    let flags = "--bots flat:5,random --games 10 --seed 1";
    let swapped = desk.report(&format!("compare first.rules first.rules {flags}"))["arms"][0]["result"].take();
    assert_eq!((&swapped["wins"]["ann"], &swapped["bot_wins"]), (&json!(10), &json!({ "flat:5": 5, "random": 5 })));
    assert_eq!(swapped, desk.sim(&format!("first.rules {flags} --swap-seats")));
    assert_eq!(desk.sim(&format!("first.rules {flags}"))["bot_wins"], json!({ "flat:5": 10, "random": 0 }));
}

#[test]
fn any_number_of_threads_gives_one_result() {
    for line in [
        "compare breach --combinations aces,twos --games 41 --sample 9 --max-turns 80",
        "compare sums.rules --precision 3",
        "compare kuhn-poker leduc-poker --bots ismcts:10,random --games 21 --skill 3",
    ] {
        let on = |threads: u32| desk_with_sums().report(&format!("{line} --seed 5 --threads {threads}"));
        assert_eq!(on(1), on(3), "{line}");
    }
}

#[test]
fn arms_that_cannot_be_played_are_refused() {
    for (flags, words) in [
        ("sums.rules --try thre", "did you mean `three`?"),
        ("sums.rules --sweep bonus=8..10", "from 0 to 9, so it cannot be 10"),
        ("sums.rules --combinations three,three", "named twice"),
        ("sums.rules --combinations a,b,c,d,e,f,g,h", "at most 7 house rules"),
        ("pig --sweep goal=1..200 --sweep goal=201..256", "at most 256 arms"),
        ("pig --combinations two_dice,big_pig", "cannot both be on"),
    ] {
        assert_says(&desk_with_sums().refused(&format!("compare {flags} --games 1")), words);
    }
    let desk = Desk::with("plain.rules", "game \"Plain\"\nplayers ann\nturn: win me \"won\"\n");
    assert_says(&desk.refused("compare plain.rules"), "nothing to compare");
}

#[test]
fn a_tie_that_everyone_wins_is_told_apart() {
    let rules =
        "game \"Tie\"\nplayers a, b\nscore points per player = 0\nturn: win highest(players by points) \"most\"\n";
    let report = Desk::with("tie.rules", rules).report("sim tie.rules --games 9");
    assert_eq!([&report["all_win"], &report["draws"], &report["wins"]["b"]], [9, 0, 9]);
    assert_eq!(Desk::new().report("sim tic-tac-toe --games 9")["all_win"], 0);
}

#[test]
fn thirty_crossed_arms_stay_readable_and_keep_the_authors_measures() {
    let (desk, line) = (
        super::desk_with_planted_games(),
        "compare dials.rules --sweep a=0..9 --sweep d=1,4,8 --cross --games 400 --seed 1",
    );
    let report = desk.report(line);
    assert_eq!((names(&report).len(), names(&report)[12]), (31, "a=1,d=4"));
    let text = desk.ok(line);
    assert!(text.lines().all(|line| line.chars().count() <= 120));
    insta::assert_snapshot!(text);
    let chosen = desk.ok(&format!("{line} --measure moves"));
    assert!(chosen.contains("moves") && chosen.contains("product") && !chosen.contains("first-mover"), "{chosen}");
    assert_says(&desk.refused(&format!("{line} --measure move")), "did you mean `moves`?");
    assert_says(&desk.refused("compare dials.rules --sweep a=0..9 --cross"), "two sweeps");
}
