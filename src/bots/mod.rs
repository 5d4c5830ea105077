//! Players for any rule file. A bot is given a [`Seat`], never the instance, so it cannot cheat.

mod bot;
mod budget;
mod calibration;
mod cfr;
mod command;
mod expert;
mod flat;
mod ismcts;
mod playout;
mod preparation;
mod process;
mod reward;
mod search;
mod seating;
mod spec;
mod spread;

pub use bot::{Bot, Choice, Opinion};
pub use budget::Budget;
pub use expert::{Progress as Learning, Schooling};
pub use preparation::Prepared;
pub use process::end_outside_programs;
pub use seating::{Bots, Decision, Seated};
pub use spec::{Guest, Spec};

use crate::diagnostic::Diagnostic;
use crate::game::Game;

/// The bot for each player, from a list with one for each or one for all.
pub fn for_each_player(specs: &[Spec], game: &Game) -> Result<Vec<Spec>, Diagnostic> {
    let players = game.program.layout.players;
    for spec in specs.iter().flat_map(|spec| [spec, spec.last_resort()]) {
        if let Spec::Strategy(name, _) | Spec::Flat(_, Some(name)) | Spec::Ismcts(_, Some(name)) = spec {
            seating::find_strategy(game, name)?;
        }
    }
    match specs {
        [] | [_] => Ok(vec![specs.first().cloned().unwrap_or_default(); players]),
        _ if specs.len() == players => Ok(specs.to_vec()),
        _ => {
            let (has, named) = (crate::diagnostic::counted(players, "player"), specs.len());
            Err(Diagnostic::unplaced(format!("this game has {has}, but {named} bots are named"))
                .hint("name one bot for each player, or one for all"))
        }
    }
}
