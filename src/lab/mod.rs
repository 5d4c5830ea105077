//! Many games, and what they add up to.

pub mod perft;
pub mod report;
pub mod sim;
pub mod stats;
