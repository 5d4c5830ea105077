//! A game in progress with its past: undo, saved games, and positions as examples.

pub mod chance;
mod example;
mod format;
mod game;
mod saves;
pub mod seats;
mod snapshot;

pub use game::{Bookmark, Session};
pub use saves::Saves;
