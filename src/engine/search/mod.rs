//! What a search is given in place of the true game: a seat, determinizations, and keys for moves.

mod advisor;
mod decoys;
mod determinizer;
mod imaginer;
mod keys;
mod memories;
mod seat;

pub use advisor::Advisor;
pub use decoys::Privacy;
pub use determinizer::Determinizer;
pub use imaginer::{Fidelity, Imaginer};

#[cfg(feature = "python")]
pub use seat::KeptSeat;
pub use seat::Seat;
