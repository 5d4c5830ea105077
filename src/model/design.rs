//! What an author has the faces of cards show. It has no bearing on play.

use crate::bits::Bits;
use crate::source::Span;

#[derive(Debug)]
pub struct Design {
    pub cards: Bits,
    pub parts: Vec<Part>,
    pub picture: Option<PicturePath>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Property(usize),
    /// The pattern of that name: the card's own, or else the game's.
    Pattern(String),
}

#[derive(Debug)]
pub struct PicturePath {
    pub pieces: Vec<PathPiece>,
    pub span: Span,
}

#[derive(Debug)]
pub enum PathPiece {
    Text(String),
    /// The card's name.
    Name,
    /// Its cell of that property.
    Cell(usize),
}
