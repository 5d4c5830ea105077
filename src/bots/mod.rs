//! Players for any rule file. A bot is given a [`Seat`], never the table, so it cannot cheat.

mod flat;
mod ismcts;
mod judge;
mod search;
mod spec;

pub use spec::{Budget, Spec};

use crate::diagnostic::Diagnostic;
use crate::engine::chance::Stream;
use crate::engine::{Seat, Table};
use crate::game::Game;

pub trait Bot: Send {
    fn choose(&mut self, seat: &Seat, stream: &mut Stream) -> Result<Choice, Diagnostic>;
}

pub struct Choice {
    /// The move's place in [`Seat::move_texts`].
    pub number: usize,
    /// Each player's chance of winning after it, if the bot has an opinion.
    pub chances: Option<Vec<f64>>,
}

/// A [`Choice`], with the move numbered for [`Table::play`].
pub struct Decision {
    pub index: usize,
    pub chances: Option<Vec<f64>>,
}

/// A bot with its own stream of random numbers.
pub struct Seated {
    /// `random` needs no seat: it picks a number, just as the engine does when it plays a whole game itself.
    bot: Option<Box<dyn Bot>>,
    stream: Stream,
}

impl Seated {
    pub fn new(spec: &Spec, game: &Game, stream: Stream) -> Result<Self, Diagnostic> {
        let bot: Option<Box<dyn Bot>> = match spec {
            Spec::Random => None,
            Spec::Flat(budget) => Some(Box::new(flat::Flat::new(game, *budget))),
            Spec::Ismcts(budget) => Some(Box::new(ismcts::Ismcts::new(game, *budget))),
        };
        Ok(Self { bot, stream })
    }

    /// Readies it for another game.
    pub fn begin(&mut self, stream: Stream) {
        self.stream = stream;
    }

    /// The table must be at a decision, and watched unless the bot is `random`.
    pub fn decide(&mut self, table: &Table) -> Result<Decision, Diagnostic> {
        let Some(bot) = &mut self.bot else {
            return Ok(Decision { index: self.stream.below(table.move_count() as u64) as usize, chances: None });
        };
        let seat = Seat::at(table).ok_or_else(|| Diagnostic::unplaced("there is no move to choose"))?;
        let Choice { number, chances } = bot.choose(&seat, &mut self.stream)?;
        Ok(Decision { index: seat.into_move(number), chances })
    }
}

/// The bot for each player, from a list with one for each or one for all.
pub fn for_each_player(specs: &[Spec], game: &Game) -> Result<Vec<Spec>, Diagnostic> {
    let players = game.program.layout.players;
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
