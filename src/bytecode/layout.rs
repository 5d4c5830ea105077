//! Where everything lives in the array of words. A state is the part below [`TEMPORARIES`].

use typed_index_collections::TiVec;

use super::address::Reg;
use crate::model::PlayerId;
use crate::model::world::BUILT_IN_VARIABLES;
use crate::model::{Area, Kind, Model, PlaceId, Type, VariableId};

/// The label at which a paused game goes on.
pub const RESUME: Reg = Reg::new(0);
pub const MOVES_MADE: Reg = Reg::new(1);
/// The legal moves of all decisions together.
pub const MOVES_OFFERED: Reg = Reg::new(2);
/// One more than whoever took the first turn or, until then, was first asked to move.
pub const FIRST_PLAYER: Reg = Reg::new(3);
/// `active`, `next_player`, `turn_number` and `cancelled`.
const VARIABLES: Reg = Reg::new(4);
pub const FACE_UP: Reg = Reg::new(8);
pub const ON_BOARD: Reg = Reg::new(16);
pub const OCCUPIED: Reg = Reg::new(24);
/// The cells whose top card is face up.
pub const TOP_FACE_UP: Reg = Reg::new(32);
/// In a choice made at once: the players who have chosen, and those who have yet to.
pub const SEALED: Reg = Reg::new(40);
pub const UNSEALED: Reg = Reg::new(48);

/// Each pile is a ring of nodes: its cards, and one node for the place itself.
pub const NODES: Reg = Reg::new(56);
pub const NODE_WORDS: usize = 4;
/// The next node up. For a place, its bottom card.
pub const ABOVE: usize = 0;
/// The next node down. For a place, its top card.
pub const BELOW: usize = 1;
pub const PLACE: usize = 2;
/// For a cell, the slot in `owned_cells` that has it.
pub const OWNER: usize = 3;

/// Offset from round numbers, so that the three parts do not compete for the same cache lines.
pub const TEMPORARIES: usize = 0x8000 + 320;
pub const CONSTANTS: usize = 0xa000 + 416;
pub const ADDRESSES: usize = 1 << u16::BITS;

#[derive(Clone, Debug)]
pub struct Layout {
    /// Words in a set.
    pub width: usize,
    pub cards: usize,
    pub cells: usize,
    pub players: usize,
    /// The set of cards in each place.
    pub contents: Reg,
    /// A set for each player, and a last one for nobody.
    pub owned_cards: Reg,
    pub owned_cells: Reg,
    /// These sets are brought up to date only if some rule reads them.
    pub keeps_top_face_up: bool,
    pub keeps_owned_cells: bool,
    pub variables: TiVec<VariableId, Reg>,
    /// Each player's score, if the game keeps one. One who is in no team has no team's score.
    pub scores: Option<TiVec<PlayerId, Option<Reg>>>,
    /// Words in use. Frames are added as routines are lowered.
    pub size: usize,
}

impl Layout {
    pub fn new(model: &Model) -> Self {
        let world = &model.world;
        let kinds = [Kind::Card, Kind::Cell, Kind::Route, Kind::Zone]
            .into_iter()
            .chain(world.properties.iter().map(|property| property.kind));
        let width = match kinds.map(|kind| world.extent(kind)).max().unwrap_or(0) {
            0..=64 => 1,
            65..=128 => 2,
            _ => crate::limits::SET_WORDS,
        };
        let mut size = NODES.index() + NODE_WORDS * (world.cards.len() + world.places().len());
        let mut take = |words: usize| {
            size += words;
            Reg::new((size - words).min(TEMPORARIES))
        };
        let contents = take(width * world.places().len());
        let [owned_cards, owned_cells] = [(); 2].map(|()| take(width * (world.players.len() + 1)));
        let variables = world.variables.iter_enumerated().map(|(id, variable)| match id.index() < BUILT_IN_VARIABLES {
            true => built_in(id),
            false => take(variable.start.len() * if variable.ty.is_set() { width } else { 1 }),
        });
        let variables: TiVec<VariableId, Reg> = variables.collect();
        let score = |player| world.score_slot(player).map(|(score, index)| index.map(|index| variables[score] + index));
        let scores = world.players.keys().map(score).collect();
        Self {
            width,
            cards: world.cards.len(),
            cells: world.board.size(),
            players: world.players.len(),
            contents,
            owned_cards,
            owned_cells,
            keeps_top_face_up: false,
            keeps_owned_cells: false,
            variables,
            scores,
            size,
        }
    }

    /// The place of the cell or zone with that number.
    #[inline(always)]
    pub fn place(&self, area: Area, number: impl Into<usize>) -> PlaceId {
        PlaceId::new(if area == Area::Zone { self.cells } else { 0 } + number.into())
    }

    #[inline(always)]
    pub fn is_cell(&self, place: PlaceId) -> bool {
        place.index() < self.cells
    }

    /// The node that closes the ring of a place's cards.
    #[inline(always)]
    pub fn node(&self, place: PlaceId) -> usize {
        self.cards + place.index()
    }

    pub fn words(&self, ty: Type) -> usize {
        if ty.is_set() { self.width } else { 1 }
    }
}

/// A card's node has the card's own number. See [`Layout::node`] for a place's.
#[inline(always)]
pub fn field(node: impl Into<usize>, field: usize) -> Reg {
    NODES.entry(node, NODE_WORDS) + field
}

/// The address of one of the variables that every game has.
#[inline(always)]
pub fn built_in(variable: VariableId) -> Reg {
    debug_assert!(variable.index() < BUILT_IN_VARIABLES);
    VARIABLES + variable.index()
}
