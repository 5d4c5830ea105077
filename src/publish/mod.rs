//! A game on paper or on a page: its faces and board as drawings, its rulebook, and sheets to print.

mod board;
pub mod colours;
pub mod face;
pub mod markup;
mod position;
pub mod print;
pub mod rulebook;
mod typeset;

/// For all the markup that is made here.
pub const STYLE: &str = concat!(include_str!("style/faces.css"), include_str!("style/rulebook.css"));
