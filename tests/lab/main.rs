//! Bots that play well and cannot cheat, and statistics that hold.

mod drawing;
mod equilibrium;
mod expert;
mod fairness;
mod findings;
mod measures;
mod search;
mod secrets;
mod statistics;
mod strength;

use houserule::{Game, Options, Rules, Simulation};
use serde_json::Value;

fn build(name: &str, options: &Options) -> Game {
    Rules::load(name).and_then(|rules| rules.build(options)).unwrap_or_else(|problems| panic!("{name}:\n{problems}"))
}

/// A shipped game, or one of those in `games/`.
fn game(name: &str) -> Game {
    let path = format!("tests/lab/games/{name}.rules");
    build(if std::path::Path::new(&path).exists() { &path } else { name }, &Options::default())
}

fn written(rules: &str, options: &Options) -> Game {
    let rules = Rules::from_text(&format!("game \"G\"\n{rules}\n"));
    rules.and_then(|rules| rules.build(options)).unwrap_or_else(|problems| panic!("{problems}"))
}

fn simulate(name: &str, bots: &[&str], games: u64) -> Value {
    game(name).simulate(&Simulation::new(games, 1).bots(bots)).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}
