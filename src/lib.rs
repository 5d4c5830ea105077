//! A rules engine for card and board games.
//!
//! ```
//! use houserule::{Options, Rules, Simulation};
//!
//! let game = Rules::load("breach")?.build(&Options::default().with("aces"))?;
//! let mut play = game.start(7);
//! while play.to_move().is_some() {
//!     let moves = play.legal_moves();
//!     play.play(&moves[0])?;
//! }
//! assert!(play.result().is_some());
//! assert_eq!(game.simulate(&Simulation::new(100, 7))?["games"], 100);
//! # Ok::<(), houserule::Problems>(())
//! ```

#![warn(missing_docs)]
// What only the command uses is idle without it.
#![cfg_attr(not(feature = "web"), allow(dead_code, unused_imports))]

mod api;
mod bits;
mod bots;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compose;
mod diagnostic;
mod engine;
mod examples;
mod files;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzzing;
mod game;
mod lab;
mod limits;
mod lint;
mod load;
mod lower;
mod model;
mod protocol;
mod record;
mod source;
mod syntax;
mod tell;
#[cfg(feature = "web")]
mod web;

pub use api::{Bot, Game, Options, Play, Rules, Seat, Simulation};
pub use diagnostic::Problems;
pub use load::store::shipped_games;
