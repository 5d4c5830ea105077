//! The public face of the library. It speaks in names and texts, so that the insides can change.

mod bots;
mod play;
mod rules;
mod simulation;

pub use bots::Bot;
#[cfg(feature = "python")]
pub(crate) use bots::parse_bot;
pub use play::{Play, Seat};
pub use rules::{Game, Options, Rules};
pub use simulation::Simulation;
