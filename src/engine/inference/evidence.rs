//! A game from some point on, as one player saw it: enough to play it again with the rest made up.

use std::sync::Arc;

use typed_index_collections::TiVec;

use super::tokens::Tokens;
use super::witness::Witness;
use crate::bytecode::address::Label;
use crate::engine::state::{Limits, State};
use crate::model::{CardId, PlaceId, PlayerId, Value};

#[derive(Clone)]
pub struct Evidence {
    pub root: Arc<Root>,
    /// The first has no move, and goes from the root to the first decision.
    pub steps: Vec<Step>,
    pub marks: Vec<u64>,
    pub tokens: Tokens,
    pub limits: Limits,
    /// Whether the game is waiting for a chance event to be settled.
    pub ends_at_chance: bool,
}

/// A point at which the game held no secret but which card is which.
pub struct Root {
    /// Its cards are all exchanged before it is used.
    pub state: State,
    /// Without one, the state is at a pause.
    pub start: Option<Label>,
    pub tokens: TiVec<CardId, usize>,
    pub witness: Witness,
}

#[derive(Clone, Default)]
pub struct Step {
    pub chosen: Option<MoveClue>,
    /// For each chance event but the secret rolls.
    pub luck: Vec<LuckClue>,
    pub rearrangements: Vec<Rearrangement>,
    /// The number of marks before it.
    pub first_mark: usize,
    /// The tokens that its rules looked at.
    pub suspects: Vec<usize>,
}

#[derive(Clone)]
pub struct MoveClue {
    pub player: PlayerId,
    /// Whether none of this is known yet.
    pub is_sealed: bool,
    /// There is none for a secret action. A pass is an action of `None`.
    pub action: Option<Option<usize>>,
    pub choices: Vec<ChoiceClue>,
}

#[derive(Clone)]
pub enum ChoiceClue {
    Secret,
    Plain(Value),
    Cards(Vec<CardClue>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CardClue {
    /// A place, and a height in it.
    At(PlaceId, usize),
    Token(usize),
    Unseen,
}

#[derive(Clone)]
pub enum LuckClue {
    /// The tokens from bottom to top.
    Order(Vec<usize>),
    Number(i64),
    Card(CardClue),
}

/// Where the tokens of a mix lay afterwards in one zone. The player cannot follow the order of such cards.
#[derive(Clone)]
pub struct Rearrangement {
    /// The number of marks before it.
    pub mark: usize,
    pub place: PlaceId,
    /// Each with its height, from the bottom.
    pub tokens: Vec<(usize, usize)>,
}
