//! A game in progress with its past: undo, saved games, and positions as examples.

mod example;
mod format;
pub mod luck;
pub mod seats;
mod sitting;
mod snapshot;

pub use sitting::{Sitting, Step};
