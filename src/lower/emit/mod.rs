//! Collects instructions and gives out what they refer to. Nothing here reads a formula or a statement.

mod cse;
mod emitter;
mod frames;
mod pools;
mod room;
mod routines;

pub use emitter::Emitter;
pub use frames::Lifetime;
pub use room::Room;
pub use routines::{Happening, RoutineKey, Routines};
