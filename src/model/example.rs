//! A checked `example`: a position, some moves, and what should come of them.

use super::expr::Expr;
use super::ids::{PlaceId, PlayerId, VariableId};
use crate::source::Span;

#[derive(Debug, Default)]
pub struct Example {
    /// Without one, the game is set up as usual.
    pub start: Option<Start>,
    /// The moves and outcomes of chance that lead on from there to its position.
    pub so_far: Vec<(Span, String)>,
    /// How the random picks before the first choice come out.
    pub opening_picks: Vec<(Span, String)>,
    pub steps: Vec<(Span, Step)>,
}

impl Example {
    /// Whether it lays a card face down.
    pub fn hides_cards(&self) -> bool {
        self.start
            .iter()
            .flat_map(|start| &start.piles)
            .flat_map(|pile| &pile.slots)
            .any(|slot| slot.face_up == Some(false))
    }
}

#[derive(Debug, Default)]
pub struct Start {
    pub piles: Vec<Pile>,
    /// The place for the cards left over, if not the zones that hold them at the start.
    pub rest: Option<PlaceId>,
    /// Variable, index, value. They are worked out once the cards are laid, as `a1.top.wounds` must be.
    pub variables: Vec<(VariableId, Option<Expr>, Expr)>,
    /// Players, and cards that they know although they may not look at them.
    pub remembered: Vec<(PlayerId, Expr)>,
}

/// The cards in one place, from bottom to top.
#[derive(Debug)]
pub struct Pile {
    pub place: PlaceId,
    pub slots: Vec<Slot>,
    pub span: Span,
}

/// A card as far as the example describes it.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub face: Option<usize>,
    pub owner: Option<PlayerId>,
    pub face_up: Option<bool>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Step {
    /// How a coming random pick comes out.
    Chance(String),
    Play(String),
    Legal {
        text: String,
        legal: bool,
    },
    Board(Vec<Pile>),
    Pile(Pile),
    ToPlay(PlayerId),
    Knows {
        player: PlayerId,
        cards: Expr,
        knows: bool,
    },
    /// Whether the game has ended.
    Over(bool),
    /// No winners is a draw, unless it is a loss to the game.
    Result {
        winners: Expr,
        reason: Option<String>,
        is_loss: bool,
    },
    /// Every move that the strategy could make has this text.
    Chooses(usize, String),
    Holds(Expr),
}
