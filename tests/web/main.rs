//! `houserule serve` as its page meets it. `tests/browser` drives the page itself.

#![cfg(feature = "web")]

mod client;
#[allow(dead_code)]
#[path = "../cli/desk.rs"]
mod desk;
mod guards;
mod guests;
mod history;
mod limits;
mod room;
mod secrets;
mod staging;
mod switches;
