//! A rules engine for card and board games. A rule file describes a game, and this library plays it.
//!
//! ```
//! use houserule::{Options, Rules, Simulation};
//!
//! let game = Rules::load("breach")?.build(&Options::default().with("aces"))?;
//! let mut play = game.start(7);
//! while let Some(seat) = play.seat() {
//!     let moves = seat.legal_moves();
//!     play.play(&moves[0])?;
//! }
//! assert!(play.result().is_some());
//! assert_eq!(game.simulate(&Simulation::new(100, 7))?["games"], 100);
//! # Ok::<(), houserule::Problems>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | read a rule file, or find what is wrong with it | [`Rules`], [`Problems`] |
//! | choose house rules and settings | [`Options`], and [`Rules::build`] for a [`Game`] |
//! | play one game | [`Game::start`], [`Play`] |
//! | see what one player knows | [`Seat`] |
//! | play many games, or compare variants | [`Simulation`], [`Game::simulate`], [`Game::compare`] |
//! | write a bot, or use a built-in one | [`Bot`], [`Game::bot`] |
//!
//! Moves are texts, such as `attack 7H b3`. States and reports are [`Json`] in the shapes that the `houserule` command
//! prints, which the crate's `docs/` folder describes along with the rule language. Fields may be added to them.
//!
//! The default features `cli`, `lsp` and `web` build the command. The library needs none, so set `default-features = false`.

#![warn(missing_docs)]
// What only the command uses is idle without it.
#![cfg_attr(not(all(feature = "lsp", feature = "web")), allow(dead_code, unused_imports))]

mod api;
mod bits;
mod bots;
mod bytecode;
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
#[cfg(feature = "lsp")]
mod lsp;
mod model;
mod protocol;
#[cfg(feature = "cli")]
mod publish;
#[cfg(feature = "python")]
mod python;
#[cfg(test)]
mod reference;
mod render;
mod session;
mod source;
mod stack;
mod syntax;
#[cfg(feature = "web")]
mod web;

pub use api::{Bot, Game, Options, Play, Rules, Seat, Simulation};
pub use diagnostic::Problems;
pub use load::store::shipped_games;
pub use serde_json::Value as Json;
