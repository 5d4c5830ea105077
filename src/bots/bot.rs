//! What every bot is.

use std::sync::atomic::AtomicBool;

use crate::diagnostic::Diagnostic;
use crate::engine::{Fidelity, Key, Rng, Seat};

pub trait Bot: Send {
    /// The seat must be to move. Gives nothing if `stop` cuts it short.
    fn choose(&mut self, seat: &Seat, rng: &mut Rng, stop: &AtomicBool) -> Result<Option<Choice>, Diagnostic>;

    /// Readies it for the game with that number.
    fn begin(&mut self, _number: u64) {}
}

pub enum Choice {
    /// A place in [`Seat::move_texts`].
    Number(usize, Opinion),
    /// One of [`Key::of_likenesses`].
    Like(Key, Opinion),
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
