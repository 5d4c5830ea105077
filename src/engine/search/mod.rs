//! What a search is given in place of the true game: a seat, determinizations, and keys for moves.

mod advisor;
mod determinizer;
mod imaginer;
mod keys;
mod seat;

pub use advisor::Advisor;
pub use determinizer::Determinizer;
pub use imaginer::{Fidelity, Imaginer};
pub use keys::{Glimpse, Key};
pub use seat::Seat;
