//! Players for any rule file. A bot is given a [`Seat`], never the instance, so it cannot cheat.

mod calibration;
mod command;
mod flat;
mod ismcts;
mod process;
mod reward;
mod search;
mod seating;
mod spec;

pub use process::end_outside_programs;
pub use seating::{Bots, Decision, Seated};
pub use spec::{Budget, Guest, Spec};

use std::sync::atomic::AtomicBool;

use crate::diagnostic::Diagnostic;
use crate::engine::Fidelity;
use crate::engine::{Rng, Seat};
use crate::game::Game;

pub trait Bot: Send {
    /// The seat must be to move. Gives nothing if `stop` cuts it short.
    fn choose(&mut self, seat: &Seat, rng: &mut Rng, stop: &AtomicBool) -> Result<Option<Choice>, Diagnostic>;

    /// Readies it for another game.
    fn begin(&mut self) {}
}

pub enum Choice {
    /// A place in [`Seat::move_texts`].
    Number(usize, Opinion),
    /// A move as a person might type it. It need not be legal.
    Text(String),
}

/// What a bot has to say of its move.
#[derive(Default)]
pub struct Opinion {
    /// Each player's chance of winning after it.
    pub chances: Option<Vec<f64>>,
    /// That of the games that it imagined.
    pub fidelity: Fidelity,
}

/// The bot for each player, from a list with one for each or one for all.
pub fn for_each_player(specs: &[Spec], game: &Game) -> Result<Vec<Spec>, Diagnostic> {
    let players = game.program.layout.players;
    for spec in specs {
        if let Spec::Strategy(name, _) = spec {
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
