//! Outside figures that the library's games reproduce. `docs/games.md` gives their sources.

use houserule::{Options, Simulation};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use serde_json::Value;

use crate::{build, houserule};

const GAMES: u64 = 20_000;
/// How many standard errors, ours and the reference's together, a figure may be off.
const TOLERANCE: f64 = 4.0;

fn assert_perft(game: &[&str], counts: &[u64]) {
    for (depth, count) in (1..).zip(counts) {
        let printed = houserule(&[&["perft", game[0], &format!("{depth}")], &game[1..]].concat());
        assert_eq!(printed.trim(), count.to_string(), "{game:?} at depth {depth}");
    }
}

#[test]
fn move_sequences_are_counted_exactly() {
    assert_perft(&["tic-tac-toe"], &[9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872]);
    assert_perft(&["connect-four"], &[7, 49, 343, 2401, 16807, 117649, 823536, 5673234]);
    assert_perft(&["breakthrough"], &[22, 484, 11132, 256036, 6182818]);
    assert_perft(&["reversi"], &[4, 12, 56, 244, 1396, 8200, 55092, 390216]);
    assert_perft(&["hex", "--set", "size=3"], &[9, 72, 504, 3024, 15120, 54720, 146880, 207360, 120960]);
    assert_perft(&["chess"], &[20, 400, 8902, 197281]);
    assert_perft(&["chess", "--from", "Kiwipete"], &[48, 2039, 97862]);
    assert_perft(&["morris"], &[24, 552, 12144, 255024, 5100480]);
    assert_eq!(houserule(&["perft", "go", "7", "--set", "size=3"]).trim(), "842728");
}

struct Run(Value);

impl Run {
    fn of(game: &str) -> Self {
        Self(build(game, &Options::default()).simulate(&Simulation::new(GAMES, 1).sample(0)).unwrap())
    }

    fn figure(&self, path: &str) -> f64 {
        self.0.pointer(path).and_then(Value::as_f64).unwrap_or_else(|| panic!("no {path} in {}", self.0))
    }

    /// `sd` is that of one game, and `doubt` the reference's own standard error or rounding.
    #[track_caller]
    fn assert_near(&self, measured: f64, sd: f64, expected: f64, doubt: f64) {
        let error = (sd * sd / self.figure("/games") + doubt * doubt).sqrt();
        assert!(
            (measured - expected).abs() < TOLERANCE * error,
            "{}: {measured}, not {expected} ± {error}",
            self.0["game"]
        );
    }

    #[track_caller]
    fn rate(&self, count: &str, expected: f64, doubt: f64) {
        self.assert_near(
            self.figure(count) / self.figure("/games"),
            (expected * (1.0 - expected)).sqrt(),
            expected,
            doubt,
        );
    }

    #[track_caller]
    fn mean(&self, of: &str, expected: f64, doubt: f64) {
        self.assert_near(self.figure(&format!("{of}/mean")), self.figure(&format!("{of}/sd")), expected, doubt);
    }

    /// A game's own branching varies by well under one move.
    #[track_caller]
    fn branching(&self, expected: f64) {
        self.assert_near(self.figure("/branching"), 0.3, expected, 0.0005);
    }
}

#[test]
fn random_board_games() {
    let run = Run::of("tic-tac-toe");
    run.rate("/first_player_wins", 737.0 / 1260.0, 0.0);
    run.rate("/draws", 8.0 / 63.0, 0.0);
    for (game, first_wins, doubt, moves) in
        [("connect-four", 0.5566, 0.0007, 21.31), ("breakthrough", 0.5101, 0.0011, 64.05), ("hex", 0.547, 0.002, 42.28)]
    {
        let run = Run::of(game);
        run.rate("/first_player_wins", first_wins, doubt);
        run.mean("/moves", moves, 0.005);
    }
}

#[test]
fn random_go() {
    let run = Run(build("go", &Options::default()).simulate(&Simulation::new(2_000, 1).sample(0)).unwrap());
    run.mean("/moves", 118.9, 0.3);
}

#[test]
fn random_games_with_secrets() {
    Run::of("liars-dice").mean("/moves", 3.362, 0.002);
    Run::of("fireworks").mean("/moves", 12.75, 0.02);
}

#[test]
fn random_trick_taking() {
    let run = Run::of("hearts");
    let points: f64 =
        ["north", "east", "south", "west"].iter().map(|player| run.figure(&format!("/scores/{player}/mean"))).sum();
    // A moon deals out 78 points in place of 26.
    run.assert_near(points, 52.0 * run.figure("/measures/moons/sd"), 26.575, 0.012);
    run.mean("/measures/moons", 0.0111, 0.00005);
    run.branching(3.473);
    let run = Run::of("whist");
    run.rate("/team_wins/east_west", 0.553, 0.0011);
    run.branching(3.882);
}

/// The sd of one player's score in random Goofspiel, played without the engine, and its standard error.
fn modelled_goofspiel_sd() -> (f64, f64) {
    const SAMPLES: u32 = 200_000;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut sum, mut squares) = (0.0, 0.0);
    for _ in 0..SAMPLES {
        let mut suits: [[u8; 13]; 3] = [std::array::from_fn(|index| index as u8 + 1); 3];
        suits.iter_mut().for_each(|suit| suit.shuffle(&mut random));
        let [prizes, mine, theirs] = suits;
        let (mut pot, mut score) = (0.0, 0.0);
        for ((prize, mine), theirs) in prizes.into_iter().zip(mine).zip(theirs) {
            pot += f64::from(prize);
            if mine > theirs {
                score += pot;
            }
            if mine != theirs {
                pot = 0.0;
            }
        }
        sum += score;
        squares += score * score;
    }
    let samples = f64::from(SAMPLES);
    let sd = (squares / samples - (sum / samples).powi(2)).sqrt();
    (sd, sd / (2.0 * samples).sqrt())
}

#[test]
fn random_card_games() {
    let run = Run::of("goofspiel");
    run.mean("/scores/p1", 45.2, 0.024);
    // The outside figure for the sd is 10.7, which the engine does not reproduce: it gives 10.60, as does this model.
    let (sd, doubt) = modelled_goofspiel_sd();
    run.assert_near(run.figure("/scores/p1/sd"), sd / 2f64.sqrt(), sd, doubt);
    let run = Run::of("crazy-eights");
    [("p1", 0.367), ("p2", 0.333), ("p3", 0.300)]
        .into_iter()
        .for_each(|(seat, wins)| run.rate(&format!("/wins/{seat}"), wins, 0.0011));
    run.mean("/moves", 35.2, 0.05);
    let run = Run::of("golf");
    ["p1", "p2", "p3", "p4"].into_iter().for_each(|seat| run.mean(&format!("/scores/{seat}"), 30.84, 0.011));
}

#[test]
fn stated_strategies() {
    const GAMES: u64 = 4_000;
    let rows = [
        (["money", "money"], [0.2435, 0.4241, 0.3324], 34.21, GAMES),
        (["draw3", "money"], [0.4793, 0.2149, 0.3058], 32.53, GAMES),
        (["money", "draw3"], [0.1066, 0.6665, 0.2269], 32.55, GAMES),
        (["patient", "money"], [0.9487, 0.0322, 0.0191], 33.52, GAMES / 10),
    ];
    for (names, rates, turns, games) in rows {
        let [first, second] = names.map(|name| format!("strategy:{name}"));
        let simulation = Simulation::new(games, 1).sample(0).bots(&[&first, &second]);
        let run = Run(build("realm", &Options::default()).simulate(&simulation).unwrap());
        for (count, rate) in ["/wins/p1", "/wins/p2", "/draws"].into_iter().zip(rates) {
            run.rate(count, rate, 0.0005);
        }
        run.mean("/turns", turns, 0.005);
    }
}
