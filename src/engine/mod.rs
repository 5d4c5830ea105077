//! Plays a lowered game.
//!
//! Each part imports only from those before it: `rng`, `key`, `state`, `machine`, `moves`, `restriction`, `jit`, `vm`, `rehearser`,
//! `recall`, `knowledge`, `trace`, `inference`, `instance`, `view`, `features`, `search` and `spaces`.

mod features;
mod inference;
mod instance;
#[cfg(target_arch = "x86_64")]
mod jit;
mod key;
mod knowledge;
mod machine;
mod moves;
mod recall;
mod rehearser;
mod restriction;
mod rng;
mod search;
#[cfg(any(test, feature = "python"))]
mod spaces;
mod state;
mod trace;
mod view;
mod vm;

pub use features::{Description, Encoder, Feature};
pub use instance::{GameInstance, Snapshot};
pub use key::{Key, KeyMap};
pub use moves::Move;
pub use recall::Attention;
pub use rehearser::Rehearser;
pub use restriction::{CardChoices, Restriction};
pub use rng::Rng;
pub use search::{Advisor, Determinizer, Fidelity, Imaginer, Privacy, Seat};
pub use state::{Chance, ChanceOutcome, Failure, Limits, Outcome, Status};
pub use trace::{Audience, Coverage, EventKind, Holders, TraceEvent, Values};
#[cfg(feature = "web")]
pub use view::Stage;
pub use view::{CardView, View, describe_cards, move_as_seen, said, words};
#[cfg(feature = "python")]
pub use {
    search::KeptSeat,
    spaces::{Episode, Spaces},
};
