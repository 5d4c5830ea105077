//! The table in the browser: a room that holds one game, and a server that lets pages into it.

mod http;
mod links;
mod room;
mod view;

pub use http::serve;
pub use links::{Links, qr_code};
pub use room::{Invitation, Opening, Room};
