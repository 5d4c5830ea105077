//! The commands that play many games and report on them.

pub mod cards;
pub mod compare;
pub mod experiment;
pub mod matchups;
pub mod merge;
pub mod reports;
pub mod sim;
mod study;
pub mod tune;
