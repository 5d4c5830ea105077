//! What the compiler makes and the engine runs.

pub mod address;
pub mod assembly;
pub mod code;
pub mod geometry;
pub mod layout;
pub mod listing;
pub mod op;
mod passes;
pub mod program;

pub use passes::Passes;
