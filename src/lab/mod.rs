//! Many games, and what they add up to.
//!
//! A [`Study`] is run to give [`Results`], which hold only names and whole numbers. So they are the same however
//! the games were shared out among threads and machines, and every report is made from them alone.

mod branching;
mod contrast;
mod details;
pub mod experiment;
mod findings;
mod gauges;
mod inspector;
mod measures;
pub mod perft;
mod replay;
pub mod report;
mod results;
mod run;
mod runner;
pub mod shards;
mod stats;
mod study;
mod totals;
mod variant;

pub use replay::Replay;
pub use results::Results;
pub use run::Progress;
pub use study::{Arm, Plan, Shard, Study};
pub use variant::{Sweep, Variant};
