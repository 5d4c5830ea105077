//! Any game as reinforcement learning wants it: one fixed list of actions, and an observation of a fixed size.

#![cfg_attr(not(feature = "python"), allow(dead_code))]

mod actions;
mod episode;
mod kinds;
mod observation;
#[cfg(test)]
#[path = "../../../tests/engine/spaces.rs"]
mod tests;

pub use episode::{Episode, Spaces};
