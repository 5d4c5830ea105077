//! A random player tests only the moves that it draws, and nobody can tell.

use houserule::{Game, Options, Simulation};

use crate::{game, written};

/// Three of the twenty cells are legal, and so is a pass, which needs no test.
fn three_of_twenty(options: &Options) -> Game {
    let rules = "players ann, bob\nboard 20 by 1\npiece stone\nsetup: put new stone on d1
        turn: ask me to place or pass otherwise: draw \"pass\"
        action place(cell in board where a1 in connected(cell, board where empty)) {
          if cell == a1: draw \"a1\"
          if cell == b1: draw \"b1\"
          if cell == c1: draw \"c1\"
          draw \"illegal\"
        }";
    written(rules, options)
}

#[test]
fn each_legal_move_is_as_likely_and_their_number_is_unbiased() {
    let report = three_of_twenty(&Options::default()).simulate(&Simulation::new(40_000, 1)).unwrap();
    // Four standard errors are 350 games, and 0.17 of a move.
    for ending in ["a1", "b1", "c1", "pass"] {
        assert!(report["endings"][ending].as_i64().unwrap().abs_diff(10_000) < 350, "{}", report["endings"]);
    }
    assert!((report["branching"].as_f64().unwrap() - 4.0).abs() < 0.17, "{}", report["branching"]);
    assert_ne!(report["branching"], 4.0, "every move was tested");
}

#[test]
fn neither_the_sample_nor_the_pass_changes_a_figure() {
    for name in ["chess", "go", "reversi"] {
        let figures = |game: &Game, sample| {
            let report = game.simulate(&Simulation::new(3, 5).sample(sample)).unwrap();
            ["turns", "wins", "endings", "branching"].map(|key| report[key].clone())
        };
        let (lazy, eager) = (game(name), crate::build(name, &Options::default().passes(|pass| pass != "lazy")));
        assert_eq!(figures(&lazy, 0), figures(&lazy, 3), "{name}");
        assert_eq!(figures(&lazy, 0), figures(&eager, 0), "{name}");
    }
}

#[test]
fn a_decision_with_no_legal_move_takes_nothing_from_the_generator() {
    let rules = "players ann, bob\nboard 5 by 1\nscore total per player = 0
        turn {
          ask me to never otherwise: ask me to count
          if turn_number == 9: draw \"done\"
        }
        action never(cell in board where empty(connected(cell, board where empty))): me.total += 1000
        action count(number in 1..50): me.total += number";
    let scores = |sample| {
        written(rules, &Options::default()).simulate(&Simulation::new(20, 1).sample(sample)).unwrap()["scores"].clone()
    };
    let eager =
        written(rules, &Options::default().passes(|pass| pass != "lazy")).simulate(&Simulation::new(20, 1)).unwrap();
    assert!(scores(0).is_object());
    assert_eq!(scores(0), scores(20));
    assert_eq!(scores(0), eager["scores"]);
}
