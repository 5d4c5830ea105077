//! The optimiser's rewrites, from formulas to cheaper formulas and tables. Nothing here emits an instruction.

pub mod floods;
mod fold;
pub mod guards;
pub mod lines;
mod masks;
pub mod move_tables;
mod sets;
pub mod sums;

pub use fold::{FREE_COPIES, Folder};
pub use masks::Masker;
pub use sets::SetAlgebra;
