//! The `houserule` command, driven as a user drives it.

mod calls;
mod card_tables;
mod desk;
mod examples;
mod lab;
mod limits;
mod narration;
mod new;
mod saved_files;
mod seeds;
mod show;
mod terminal;
