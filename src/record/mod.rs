//! A game in progress with its past: undo, saved games, and positions as examples.

mod example;
mod format;
mod luck;
pub mod seats;
mod sitting;
mod snapshot;

pub use luck::options as chance_options;
pub use sitting::{Sitting, Step};
