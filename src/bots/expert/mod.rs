//! `expert`: learns a game by playing itself, and then plays it with or without search.

mod brain;
mod cache;
mod curiosity;
mod kernels;
mod layer;
mod network;
mod player;
mod playouts;
mod school;
mod self_play;
mod training;
mod tree;
mod vocabulary;

pub use player::Expert;
pub use school::{Schooling, Studied};
pub use training::Progress;
