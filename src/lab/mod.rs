//! Many games, and what they add up to.
//!
//! A [`Study`] is run to give [`Results`], which hold only names and whole numbers. So they are the same however
//! the games were shared out among threads and machines, and every report is made from them alone.
//! Each part imports only from those before it: `stats`, `plan`, `metrics`, `results`, `run` and `report`.

mod metrics;
mod plan;
pub mod report;
mod results;
mod run;
mod stats;

#[cfg(any(fuzzing, test))]
pub use plan::Goal;
pub use plan::{Arm, Plan, Replay, Shard, Sides, Study, Sweep, Target, Tuning, Variant, experiment};
pub use results::{Halt, Results, shards};
pub use run::perft;
pub use run::round::Progress;
