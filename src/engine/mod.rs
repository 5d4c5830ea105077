//! Plays a lowered game.
//!
//! Each part imports only from those before it: `rng`, `state`, `machine`, `moves`, `jit`, `vm`, `rehearser`, `knowledge`,
//! `trace`, `instance`, `view` and `search`.

mod instance;
#[cfg(target_arch = "x86_64")]
mod jit;
mod knowledge;
mod machine;
mod moves;
mod rehearser;
mod rng;
mod search;
mod state;
mod trace;
mod view;
mod vm;

pub use instance::GameInstance;
pub use moves::Move;
pub use rehearser::Rehearser;
pub use rng::Rng;
pub use search::{Advisor, Determinizer, Glimpse, Key, Lookback, Seat, determinize, lookalikes};
pub use state::{Chance, ChanceOutcome, Failure, Limits, Outcome, State, Status};
pub use trace::{Coverage, EventKind, Holders, TraceEvent, Values};
#[cfg(feature = "web")]
pub use view::Stage;
pub use view::{CardView, View, move_as_seen, words};
