//! `expert` learns every kind of game, even from a few. The benchmark measures it at full strength.

use houserule::{Options, Simulation};

use crate::{build, game, number, simulate, written};

#[test]
fn a_little_learning_beats_random_play() {
    for (name, bots, least) in [
        ("tic-tac-toe", &["expert:0:5000", "random"][..], 0.8),
        ("pig", &["expert:0:3000", "random"], 0.85),
        ("breach", &["expert:0:800", "random"], 0.9),
        ("goofspiel", &["expert:0:10000", "random"], 0.7),
        ("whist", &["expert:0:8000", "random", "expert:0:8000", "random"], 0.6),
    ] {
        let report = game(name).simulate(&Simulation::new(200, 1).bots(bots).swap_seats()).unwrap();
        let share = number(&report["bot_wins"][bots[0]]) / 200.0;
        assert!(share >= least, "{} won {share} of its games of {name}", bots[0]);
    }
}

#[test]
fn players_against_the_game_learn_to_win_together() {
    let wins = |bot: &str| number(&simulate("outbreak", &[bot], 200)["wins"]["p1"]);
    assert!(wins("random") < 3.0 && wins("expert:0:6000") > 20.0);
}

#[test]
fn search_makes_up_for_little_learning() {
    let report =
        game("connect-four").simulate(&Simulation::new(20, 1).bots(&["expert:300:1000", "expert:0:1000"]).swap_seats());
    assert!(number(&report.unwrap()["bot_wins"]["expert:300:1000"]) >= 16.0);
}

#[test]
fn every_shipped_game_can_be_learnt_and_played() {
    for name in houserule::shipped_games() {
        let game = build(name, &Options::default().max_turns(30));
        let report = game.simulate(&Simulation::new(1, 1).bots(&["expert:2:1"])).unwrap();
        assert_eq!([&report["games"], &report["stuck"], &report["failed"]], [1, 0, 0], "{name}");
    }
}

#[test]
fn odd_games_hang_no_learner() {
    for (rules, ending) in [
        ("turn: ask me to wait\naction wait {}", "unfinished"),
        ("turn: ask me to wait, rest\naction wait {}\naction rest {}", "unfinished"),
        ("variable n = 0\nturn: ask me to pick\naction pick(a in 1..60, b in 1..60): n = a / (n - n)", "failed"),
        (
            "turn: ask me to spin, stay\naction spin: while true: next_player = me\naction stay: while true: next_player = me",
            "failed",
        ),
    ] {
        let game = written(&format!("players 1 to 2\n{rules}"), &Options::default().max_turns(20));
        assert_eq!(game.simulate(&Simulation::new(2, 1).bots(&["expert:3:2"])).unwrap()[ending], 2, "{rules}");
    }
}
