//! Bots beat random play in every kind of game. The benchmark measures them at full strength.

use houserule::{Options, Simulation};

use crate::{build, game, number, simulate};

/// The share of games that the first bot wins, with seats swapped.
fn share(name: &str, bots: &[&str], games: u64) -> f64 {
    let report = game(name).simulate(&Simulation::new(games, 1).bots(bots).swap_seats()).unwrap();
    number(&report["bot_wins"][bots[0]]) / games as f64
}

#[test]
fn a_little_search_beats_random_play() {
    for (name, bot, games, least) in [
        ("breach", "ismcts:100", 60, 0.9),
        ("breach", "flat:100", 60, 0.9),
        ("gatewar", "ismcts:50", 20, 0.85),
        ("connect-four", "ismcts:1000", 100, 0.99),
        ("hex", "ismcts:200", 20, 0.9),
        ("goofspiel", "ismcts:200", 100, 0.7),
    ] {
        let won = share(name, &[bot, "random"], games);
        assert!(won >= least, "{bot} won {won} of its games of {name}");
    }
}

#[test]
fn deep_search_never_loses_tic_tac_toe() {
    assert_eq!(share("tic-tac-toe", &["random", "ismcts:10000"], 200), 0.0);
}

#[test]
fn a_tree_sees_further_than_flat_search() {
    assert!(share("connect-four", &["ismcts:1000", "flat:1000"], 60) > 0.6);
}

#[test]
fn a_bot_finds_out_whether_high_or_low_scores_win() {
    let lead = |name: &str, bots: &[&str], games: u64| {
        let report = simulate(name, bots, games);
        let means: Vec<f64> =
            report["scores"].as_object().unwrap().values().map(|score| number(&score["mean"])).collect();
        means[0] - means[1]
    };
    assert!(lead("hearts", &["ismcts:60", "random", "random", "random"], 60) < -2.0);
    assert!(lead("leduc-poker", &["ismcts:100", "random"], 400) > 0.5);
}

#[test]
fn partners_win_together() {
    assert!(share("whist", &["ismcts:60", "random", "ismcts:60", "random"], 200) > 0.6);
}

#[test]
fn a_game_that_never_ends_hangs_no_bot() {
    for options in [Options::default(), Options::default().with("no_more_choices")] {
        let game = build("tests/lab/games/endless.rules", &options);
        for bot in ["ismcts:200", "flat:200", "ismcts:5ms"] {
            let chosen = game.bot(bot, 1).unwrap().choose(&game.start(1).seat().unwrap()).unwrap();
            assert!(["left", "right"].contains(&chosen.as_str()), "{chosen}");
        }
    }
}

#[test]
fn every_shipped_game_can_be_played_by_a_bot() {
    for name in houserule::shipped_games() {
        let report = simulate(name, &["ismcts:2"], 1);
        assert_eq!([&report["games"], &report["stuck"], &report["failed"]], [1, 0, 0], "{name}");
    }
}
