//! What one player has observed of a game, and other games in which they would have observed the same.
//!
//! An [`Observer`] goes through the true game and leaves an [`Inference`]. Its `Evidence` has nothing in it that the player did
//! not see, and is all that a [`Sampler`] is given.

mod doubts;
mod evidence;
mod labels;
mod moves;
mod observer;
mod player;
mod replay;
mod sampler;
mod tokens;
mod transcript;
mod witness;

pub use labels::Labels;
pub use observer::Observer;
pub use player::{Inference, Method};
pub use sampler::Sampler;
pub use transcript::{Imagined, Input, Origin, Transcript};
