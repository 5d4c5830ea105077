//! Where everything lives in the array of words. A state is the part below [`TEMPORARIES`].

use std::collections::BTreeSet;
use std::iter::repeat_n;
use std::ops::Range;

use typed_index_collections::TiVec;

use super::address::Reg;
use crate::limits::{SET_SIZE, SET_WORDS};
use crate::model::PlayerId;
use crate::model::World;
use crate::model::rules::{StmtKind, any_statement};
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
/// A power of two that is more than the cards, cells and zones of any game.
pub const MOST_NODES: usize = 4 * SET_SIZE;
pub const NODE_WORDS: usize = 4;
/// The next node up. For a place, its bottom card.
pub const ABOVE: usize = 0;
/// The next node down. For a place, its top card.
pub const BELOW: usize = 1;
/// For a card.
pub const PLACE: usize = 2;
/// For a zone: 1 if its cards are known to lie in the order of their numbers, as a supply's do.
pub const IS_SORTED: usize = 2;
/// For a place, `none`.
pub const OWNER: usize = 3;

/// Offset from round numbers, so that the three parts do not compete for the same cache lines.
pub const TEMPORARIES: usize = 0x8000 + 320;
pub const CONSTANTS: usize = 0xa000 + 416;
pub const ADDRESSES: usize = 1 << u16::BITS;

/// With more faces than this, a set of cells for each would make the state too large.
const MOST_KEPT_FACES: usize = 32;

#[derive(Clone, Debug)]
pub struct Layout {
    pub widths: Widths,
    pub cards: usize,
    pub cells: usize,

    pub players: usize,
    /// The set of cards in each place.
    pub contents: Reg,
    /// In a game that asks about repetition.
    pub hashes: Option<CellHashes>,
    /// The words that a trial restores from its journal. It copies all the others.
    pub journaled: Range<usize>,
    /// A set for each player, and a last one for nobody.
    pub owned_cards: Reg,
    pub owned_cells: Reg,
    /// For each face the cells that it tops, and a last set that nothing reads. A game with many faces has none.
    pub cells_by_face: Option<Reg>,
    /// These sets are brought up to date only if some rule reads them.
    pub keeps_top_face_up: bool,
    pub keeps_owned_cells: bool,
    pub keeps_cells_by_face: bool,
    /// For each node, its set in `cells_by_face`.
    pub face_slots: Vec<u8>,
    pub variables: TiVec<VariableId, Reg>,
    /// Each player's score, if the game keeps one. One who is in no team has no team's score.
    pub scores: Option<TiVec<PlayerId, Option<Reg>>>,
    /// Where the position ends, and where the effects' queues do. The frames after them are written before they are read.
    pub position_end: usize,
    pub queues_end: usize,
    /// Words in use. Frames are added as routines are lowered.
    pub size: usize,
}

/// The words in a set of each kind: as few as will hold every thing of that kind.
#[derive(Clone, Copy, Debug)]
pub struct Widths {
    pub cards: u8,
    pub cells: u8,
    pub routes: u8,
    zones: u8,
    values: u8,
}

/// The board's part of a position's fingerprint, which is worked out afresh only for the cells that have changed.
#[derive(Clone, Copy, Debug)]
pub struct CellHashes {
    /// A word for each cell.
    pub row: Reg,
    pub sum: Reg,
    /// The set of cells whose words are out of date.
    pub stale: Reg,
}

impl Widths {
    fn new(world: &World) -> Self {
        let width = |kind| world.extent(kind).div_ceil(64).clamp(1, SET_WORDS) as u8;
        let [cards, cells, routes, zones] = [Kind::Card, Kind::Cell, Kind::Route, Kind::Zone].map(width);
        let values = world.properties.iter().map(|property| width(property.kind)).max().unwrap_or(1);
        Self { cards, cells, routes, zones, values }
    }

    /// The words in a value of that type.
    #[inline]
    pub fn of(self, ty: Type) -> u8 {
        match ty {
            Type::CARDS => self.cards,
            Type::CELLS => self.cells,
            Type::ROUTES => self.routes,
            Type::ZONES => self.zones,
            Type::Set(Kind::Value(_)) => self.values,
            _ => 1,
        }
    }

    #[inline]
    pub fn widest(self) -> u8 {
        self.cards.max(self.cells).max(self.routes).max(self.zones).max(self.values)
    }
}

impl Layout {
    pub fn new(model: &Model) -> Self {
        let (world, widths) = (&model.world, Widths::new(&model.world));
        let [card_words, cell_words] = [widths.cards, widths.cells].map(usize::from);
        let (cells, places, players) = (world.board.size(), world.places().len(), world.players.len());
        let mut size = NODES.index() + NODE_WORDS * (world.cards.len() + places);
        let mut take = |words: usize| {
            size += words;
            Reg::new((size - words).min(TEMPORARIES))
        };
        let contents = take(card_words * places);
        let remembers = any_statement(&model.turn.body, &mut |one| matches!(one.kind, StmtKind::Remember));
        let row = remembers.then(|| take(cells));
        let journaled = NODES.index()..take(0).index();
        let hashes = row.map(|row| CellHashes { row, sum: take(1), stale: take(cell_words) });
        let [owned_cards, owned_cells] = [card_words, cell_words].map(|words| take(words * (players + 1)));
        let variables = world.variables.iter_enumerated().map(|(id, variable)| match id.index() < BUILT_IN_VARIABLES {
            true => built_in(id),
            false => take(variable.start.len() * usize::from(widths.of(variable.ty))),
        });
        let variables: TiVec<VariableId, Reg> = variables.collect();
        let faces: BTreeSet<usize> = world.cards.iter().map(|card| card.face).collect();
        let has_room = cells > 0 && faces.len() <= MOST_KEPT_FACES && take(0).index() < TEMPORARIES / 2;
        let cells_by_face = has_room.then(|| take(cell_words * (faces.len() + 1)));
        let slots =
            world.cards.iter().map(|card| faces.range(..card.face).count()).chain(repeat_n(faces.len(), places));
        let face_slots = slots.take_while(|_| has_room).map(|slot| slot as u8).collect();
        let score = |player| world.score_slot(player).map(|(score, index)| index.map(|index| variables[score] + index));
        let scores = world.players.keys().map(score).collect();
        Self {
            widths,
            cards: world.cards.len(),
            cells,
            players,
            contents,
            hashes,
            journaled,
            owned_cards,
            owned_cells,
            cells_by_face,
            keeps_top_face_up: false,
            keeps_owned_cells: false,
            keeps_cells_by_face: false,
            face_slots,
            variables,
            scores,
            position_end: size,
            queues_end: size,
            size,
        }
    }

    #[inline(always)]
    pub fn card_words(&self) -> usize {
        self.widths.cards.into()
    }

    #[inline(always)]
    pub fn cell_words(&self) -> usize {
        self.widths.cells.into()
    }

    /// The set of cards in a place.
    #[inline(always)]
    pub fn contents_of(&self, place: PlaceId) -> Reg {
        self.contents.entry(place, self.card_words())
    }

    /// The set of cells whose top card has the face of this node, if the game keeps such sets.
    #[inline(always)]
    pub fn topped_like(&self, node: usize) -> Option<Reg> {
        let row = self.cells_by_face.filter(|_| self.keeps_cells_by_face)?;
        Some(row.entry(self.face_slots[node], self.cell_words()))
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

    #[inline]
    pub fn words(&self, ty: Type) -> usize {
        self.widths.of(ty).into()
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
