//! `cargo bench --bench search`: how well and how fast ISMCTS plays, against random play and OpenSpiel's MCTS.

mod openspiel;

use std::time::Instant;

use houserule::{Game, Options, Rules, Simulation};
use openspiel::OpenSpiel;

const ITERATIONS: u64 = 1_000;
const MATCH_GAMES: u64 = 1_000;

fn shipped(name: &str) -> Game {
    Rules::load(name).unwrap().build(&Options::default()).unwrap()
}

fn row(what: &str, result: String, goal: &str, is_met: bool) {
    println!("| {what} | {result} | {goal}{} |", if is_met { "" } else { ", **missed**" });
}

/// The games that the bot won, and those that it lost, with seats swapped.
fn against_random(name: &str, bot: &str, games: u64) -> [u64; 2] {
    let report = shipped(name).simulate(&Simulation::new(games, 1).bots(&[bot, "random"]).swap_seats()).unwrap();
    [bot, "random"].map(|winner| report["bot_wins"][winner].as_u64().unwrap())
}

/// Both bots search every position in turn, so that their speeds are taken on the same ones. The mover's choice is played.
fn against_open_spiel(rival: &mut OpenSpiel) {
    let (game, mut points, mut seconds, mut searches) = (shipped("connect-four"), 0.0, [0.0; 2], 0);
    for number in 0..MATCH_GAMES {
        let (mut play, mut bot) = (game.start(number), game.bot(&format!("ismcts:{ITERATIONS}"), number).unwrap());
        let (our_player, mut columns) = (number as usize % 2, String::new());
        while let Some(seat) = play.seat() {
            let (is_ours, is_timed) = (seat.player() == our_player, number % 20 < 2 && seat.legal_moves().len() > 1);
            let start = Instant::now();
            let ours = (is_ours || is_timed).then(|| bot.choose(&seat).unwrap());
            let our_seconds = start.elapsed().as_secs_f64();
            let theirs = (!is_ours || is_timed).then(|| rival.ask(&format!("search {ITERATIONS} {number}{columns}")));
            if let (true, Some(reply)) = (is_timed, &theirs) {
                (seconds, searches) = ([seconds[0] + our_seconds, seconds[1] + reply[0]], searches + 1);
            }
            let text = if is_ours { ours.unwrap() } else { format!("drop {}", theirs.unwrap()[1]) };
            columns += text.trim_start_matches("drop");
            play.play(&text).unwrap();
        }
        let end = play.result().unwrap();
        points +=
            if end["outcome"] == "drawn" { 0.5 } else { f64::from(end["winners"][0] == game.players()[our_player]) };
    }
    let score = 100.0 * points / MATCH_GAMES as f64;
    let what = format!("Connect Four against OpenSpiel's MCTS, {ITERATIONS} iterations each");
    row(&what, format!("scores {score:.1}% of {MATCH_GAMES} games"), "45%", score >= 45.0);
    let [ours, theirs] = seconds.map(|seconds| (searches * ITERATIONS) as f64 / seconds);
    let result = format!("{ours:.0} against {theirs:.0}, {:.1} times", ours / theirs);
    row("Iterations a second in those games", result, "3 times", ours >= 3.0 * theirs);
}

fn main() {
    println!("| ISMCTS | result | goal |\n| --- | --- | --- |");
    for (name, games, goal) in [("breach", 400, 97), ("gatewar", 100, 95), ("connect-four", 400, 99)] {
        let [won, _] = against_random(name, "ismcts:1000", games);
        row(
            &format!("`ismcts:1000` against `random`, {name}"),
            format!("wins {won} of {games}"),
            &format!("{goal}%"),
            won * 100 >= goal * games,
        );
    }
    let [_, lost] = against_random("tic-tac-toe", "ismcts:10000", 200);
    row("`ismcts:10000` against `random`, tic-tac-toe", format!("loses {lost} of 200"), "none", lost == 0);
    match OpenSpiel::start() {
        Ok(mut rival) => against_open_spiel(&mut rival),
        Err(why) => println!("\nOpenSpiel is left out: {why}"),
    }
}
