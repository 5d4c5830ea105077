//! The small games in `tests/language/`, whose examples pin down each part of the language.

use houserule::{Options, Simulation};

use crate::{build, houserule};

fn files() -> Vec<String> {
    let paths = std::fs::read_dir("tests/language").unwrap().map(|file| file.unwrap().path().display().to_string());
    let games: Vec<String> = paths.filter(|path| path.ends_with(".rules")).collect();
    assert!(!games.is_empty());
    games
}

#[test]
fn their_examples_pass() {
    for file in files() {
        assert!(!houserule(&["test", &file]).contains(": 0 examples"), "{file} has no examples");
    }
}

#[test]
fn the_optimiser_changes_none_of_them() {
    for file in files() {
        let summary = |on: bool| {
            build(&file, &Options::default().passes(|_| on)).simulate(&Simulation::new(12, 1).sample(2)).unwrap()
        };
        assert_eq!(summary(true), summary(false), "{file}");
    }
}

#[test]
fn copies_of_a_card_keep_their_own_variables_in_a_view() {
    let mut play = build("tests/language/shorthand.rules", &Options::default()).start(1);
    play.play("drop b1").unwrap();
    let variables = &play.seat_of(0).unwrap().view()["variables"];
    let wear = ["pawn@b1.wear", "pawn@supply/1.wear", "pawn@supply/2.wear"].map(|key| variables[key].as_i64());
    assert_eq!(wear, [Some(1), Some(0), Some(0)], "{variables}");
}
