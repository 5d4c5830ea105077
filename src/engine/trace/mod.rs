//! What follows the notes of the traced code.

mod coverage;
mod events;
mod handling;
mod tracer;

pub use coverage::{Coverage, Holders, holders};
pub use events::{Audience, EventKind, TraceEvent, Values};
pub use handling::{Deed, Handling, by_back};
pub use tracer::{Tracer, all_twins};
