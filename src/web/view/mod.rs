//! A game as the page is sent it.

pub mod animation;
pub mod game_info;
pub mod moves;
pub mod presentation;
pub mod preview;
pub mod scene;
pub mod winning_line;
mod zones;
