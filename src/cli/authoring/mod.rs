//! The commands for writing a game and looking it over.

pub mod check;
pub mod fmt;
pub mod list;
pub mod new;
pub mod perft;
pub mod profile;
pub mod publish;
pub mod show;
pub mod test;
