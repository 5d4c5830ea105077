//! The commands that play many games and report on them.

pub mod compare;
pub mod experiment;
pub mod merge;
mod reports;
pub mod sim;
mod study;
