//! What is to be played.

mod arm;
mod cards;
pub mod experiment;
mod goals;
mod matchups;
mod replay;
mod schedule;
mod study;
mod sweep;
mod target;
mod tuning;
mod variant;

pub use arm::Arm;
pub use cards::CardTrial;
pub use matchups::{Sides, Tournament};
pub use replay::Replay;
pub use schedule::{Plan, Shard};
pub use study::{Factors, Goal, Study};
pub use sweep::Sweep;
pub use target::{Aim, Target};
pub use tuning::{Dial, Tuning};
pub use variant::Variant;

/// The first name that comes a second time.
fn repeated<T: Ord + Clone>(names: impl IntoIterator<Item = T>) -> Option<T> {
    let mut seen = std::collections::BTreeSet::new();
    names.into_iter().find(|name| !seen.insert(name.clone()))
}
