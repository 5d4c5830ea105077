//! A rules engine for card and board games.

mod bits;
mod check;
pub mod cli;
mod compose;
mod diagnostic;
mod engine;
mod examples;
mod game;
mod lab;
mod limits;
mod load;
mod lower;
mod model;
mod source;
mod syntax;
mod tell;
