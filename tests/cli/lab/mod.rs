//! The commands that play many games.

mod cards;
mod compare;
mod experiments;
mod findings;
mod matchups;
mod reports;
mod shards;
mod stopping;
mod tune;

use serde_json::Value as Json;

use crate::desk::Desk;

fn desk_with_sums() -> Desk {
    Desk::with("sums.rules", include_str!("sums.rules"))
}

/// Each of these games has a known answer.
fn desk_with_planted_games() -> Desk {
    let desk = desk_with_sums();
    desk.write("arena.rules", include_str!("arena.rules"));
    desk.write("dials.rules", include_str!("dials.rules"));
    desk.write("factions.rules", include_str!("factions.rules"));
    desk
}

fn holds(interval: &Json, truth: f64) -> bool {
    (number(&interval["low"])..=number(&interval["high"])).contains(&truth)
}

fn arms(report: &Json) -> &[Json] {
    report["arms"].as_array().unwrap()
}

fn names(report: &Json) -> Vec<&str> {
    arms(report).iter().map(|arm| arm["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn number(value: &Json) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}
