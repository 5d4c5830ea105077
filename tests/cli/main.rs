//! The `houserule` command, driven as a user drives it.

mod calls;
mod cards;
mod composing;
mod desk;
#[cfg(feature = "lsp")]
mod editor;
mod examples;
mod formatting;
#[cfg(target_os = "linux")]
mod full_disk;
mod lab;
mod large;
mod learning;
mod limits;
mod limits_of_parts;
mod limits_of_tools;
mod narration;
mod new;
mod publishing;
mod saved_files;
mod secrets;
mod seeds;
mod show;
#[cfg(unix)]
mod signals;
mod tables;
mod terminal;
