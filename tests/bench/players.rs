//! `cargo bench --bench players`: how well `expert` plays, after its usual learning.
//!
//! After `--`, names of games run only those, and a number sets the games of each match with search.

use std::time::Instant;

use houserule::{Game, Options, Rules, Simulation};
use serde_json::Value as Json;

const EXPERT: &str = "expert:20ms";
const HASTY: &str = "expert:0";
/// Each with the strategies to beat.
const SCRIPTED: [(&str, &[&str]); 8] = [
    ("pig-strategies", &["hold"]),
    ("realm", &["money", "patient"]),
    ("gatewar-strategies", &["storm"]),
    ("breach-strategies", &["sapper"]),
    ("skirmish", &["tactician"]),
    ("hearts-strategies", &["duck"]),
    ("outbreak", &["careful"]),
    ("fireworks-strategies", &["pointer"]),
];

fn play(game: &Game, bots: &[&str], games: u64) -> Json {
    game.simulate(&Simulation::new(games, 1).bots(bots).swap_seats().sample(0).yardstick(0)).unwrap()
}

fn number(value: &Json) -> f64 {
    value.as_f64().or(value["mean"].as_f64()).unwrap_or(0.0)
}

/// A draw, or a game with no end, counts half.
fn duel(game: &Game, bots: [&str; 2], games: u64) -> String {
    let report = play(game, &bots, games);
    let [won, lost] = bots.map(|bot| number(&report["bot_wins"][bot]));
    format!("{:.0}% of {games}", 50.0 + 50.0 * (won - lost) / games as f64)
}

fn alone(game: &Game, bot: &str, games: u64) -> String {
    let (report, player) = (play(game, &[bot], games), &game.players()[0]);
    let wins = 100.0 * number(&report["wins"][player]) / games as f64;
    format!("wins {wins:.0}% of {games}, scores {:.1}", number(&report["scores"][player]))
}

/// The bot's mean score less that of the others, from each seat in turn.
fn at_a_table(game: &Game, bot: &str, others: &str, games: u64) -> String {
    let players = game.players();
    let lead = |seat: usize| {
        let bots: Vec<&str> = (0..players.len()).map(|player| if player == seat { bot } else { others }).collect();
        let report = game.simulate(&Simulation::new(games / players.len() as u64, seat as u64).bots(&bots)).unwrap();
        let scores: Vec<f64> = players.iter().map(|player| number(&report["scores"][player])).collect();
        scores[seat] - (scores.iter().sum::<f64>() - scores[seat]) / (players.len() - 1) as f64
    };
    format!("{:+.1} points in {games}", (0..players.len()).map(lead).sum::<f64>() / players.len() as f64)
}

fn seconds_a_move(game: &Game, bot: &str, games: u64) -> f64 {
    let start = Instant::now();
    let moves = number(&play(game, &[bot], games)["moves"]) * games as f64;
    start.elapsed().as_secs_f64() / moves
}

fn measure(name: &str, games: u64) {
    let (file, strategies) =
        SCRIPTED.into_iter().find(|(file, _)| file.trim_end_matches("-strategies") == name).unwrap_or((name, &[]));
    let options = if name == "klondike" { Options::default().set("passes", 20) } else { Options::default() };
    let (game, start) = (Rules::load(file).unwrap().build(&options).unwrap(), Instant::now());
    let is_alone = play(&game, &[HASTY], 1)["first_mover_advantage"].is_null();
    let row = |rival: &str, result: &dyn Fn(&str, u64) -> String, bots: &[&str]| {
        let results =
            bots.iter().map(|bot| format!("`{bot}` {}", result(bot, if *bot == HASTY { 4 * games } else { games })));
        println!("| {name} | {rival} | {} |", results.collect::<Vec<_>>().join("; "));
    };
    println!("| {name} | | ready in {:.0} s |", start.elapsed().as_secs_f64());
    for strategy in strategies.iter().map(|strategy| format!("strategy:{strategy}")) {
        match game.players().len() {
            _ if is_alone => row("", &|bot, _| alone(&game, bot, 1_000), &[&strategy]),
            2 => row(&strategy, &|bot, games| duel(&game, [bot, &strategy], games), &[HASTY, EXPERT]),
            _ => row(&strategy, &|bot, games| at_a_table(&game, bot, &strategy, 4 * games), &[HASTY, EXPERT]),
        }
    }
    if is_alone {
        row("", &|bot, games| alone(&game, bot, games), &[HASTY, EXPERT]);
    } else if game.players().len() == 2 {
        row("ismcts:20ms", &|bot, games| duel(&game, [bot, "ismcts:20ms"], games), &[EXPERT]);
        let speed = seconds_a_move(&game, "ismcts:200", 2) / seconds_a_move(&game, HASTY, 200);
        row(
            "ismcts:200",
            &|bot, _| format!("{}, at {speed:.0} times its speed", duel(&game, [bot, "ismcts:200"], games)),
            &[HASTY],
        );
    }
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let games = words.iter().find_map(|word| word.parse().ok()).unwrap_or(100);
    let mut names: Vec<&str> = words.iter().filter(|word| word.parse::<u64>().is_err()).map(String::as_str).collect();
    if names.is_empty() {
        names = houserule::shipped_games();
        names.retain(|name| std::path::Path::new(&format!("rules/{name}.rules")).exists());
    }
    println!("| game | against | result |\n| --- | --- | --- |");
    names.into_iter().for_each(|name| measure(name, games));
}
