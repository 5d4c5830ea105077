//! One seed gives one result, and only the rule file changes it.

use serde_json::json;

use crate::desk::{Desk, SKIRMISH, assert_says};

#[test]
fn the_number_of_threads_changes_nothing() {
    let desk = Desk::new();
    for game in ["breach --with aces,raiders", "gatewar"] {
        let on = |threads: u32| desk.sim(&format!("{game} --games 1501 --seed 7 --threads {threads}"));
        let alone = on(1);
        assert_eq!(alone["games"], 1501);
        assert_eq!(alone, on(2));
        assert_eq!(alone, on(7));
    }
}

#[test]
fn the_order_of_house_rules_changes_nothing() {
    let with = |list: &str| Desk::new().sim(&format!("breach --games 100 --seed 7 --with {list}"));
    assert_eq!(with("aces,twos"), with("twos,aces"));
    assert_ne!(with("aces,twos")["turns"], with("aces")["turns"]);
}

#[test]
fn run_plays_the_very_game_that_sim_did() {
    let desk = Desk::new();
    let (mut turns, mut south_wins) = (0.0, 0);
    // Each run of `sim` is one game longer than the last, so its totals pin that game down.
    for number in 1..=6 {
        let lines = desk.json_lines(&format!("run breach --seed 11 --game {number}"));
        let end = lines.last().unwrap();
        turns += end["turns"].as_f64().unwrap();
        south_wins += u64::from(end["winners"] == json!(["south"]));
        let report = desk.sim(&format!("breach --seed 11 --games {number}"));
        assert_eq!((report["turns"]["mean"].as_f64().unwrap() * f64::from(number)).round(), turns);
        assert_eq!(report["wins"]["south"], south_wins);
    }
}

#[test]
fn a_chosen_seed_is_printed_and_plays_the_same_game_again() {
    let desk = Desk::new();
    let first = desk.json_lines("run breach");
    let seed = first[0]["seed"].as_u64().unwrap();
    assert!(seed < 1 << 53);
    assert_eq!(first, desk.json_lines(&format!("run breach --seed {seed}")));
}

#[test]
fn an_edited_copy_plays_differently() {
    let desk = Desk::new();
    let source = desk.ok("show breach --source");
    let played = |game: &str| desk.figures(&format!("{game} --games 200 --seed 3"));
    desk.write("mine.rules", &source);
    assert_eq!(played("mine.rules"), played("breach"));

    desk.write("mine.rules", source.replace("define reach(card) = 1", "define reach(card) = 3"));
    let turns = |game: &str| played(game)["turns"]["mean"].as_f64().unwrap();
    assert!(turns("mine.rules") < turns("breach") / 2.0, "a longer reach breaks through sooner");
}

#[test]
fn from_starts_at_an_example() {
    let desk = Desk::with("g.rules", SKIRMISH);
    let first_move = &desk.json_lines("run g.rules --seed 1 --from 'LAST guard'")[1];
    assert_eq!(first_move["state"]["cells"]["c2"], json!([{ "card": "6S", "up": false }]));
    assert_eq!(first_move["legal"], json!(["strike 10H a1", "strike 10H b1", "strike 10H c1"]));

    // South hits the guard one time in three; failing that, so does north.
    let report = desk.sim("g.rules --seed 1 --games 3000 --from guard");
    for (count, chance) in [(&report["wins"]["south"], 3.0), (&report["wins"]["north"], 2.0), (&report["draws"], 4.0)] {
        assert!((count.as_f64().unwrap() / 3000.0 - chance / 9.0).abs() < 0.04, "{report}");
    }
    assert_says(&desk.refused("run g.rules --from dragons"), "there is no example called \"dragons\"");
}
