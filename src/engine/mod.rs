//! Plays a lowered game.

pub mod chance;
mod failure;
pub mod history;
mod knowledge;
mod memory;
mod notation;
mod offers;
mod piles;
mod records;
mod redeal;
mod small_steps;
mod table;
pub mod view;
mod vm;
mod watch;

pub use failure::Failure;
pub use table::{Limits, Outcome, State, Status, Table};
