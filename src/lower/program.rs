//! A lowered game: its code, and the tables that the code refers to.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use super::Passes;
use super::layout::Layout;
use super::op::{Label, Op, Reg};
use crate::bits::Bits;
use crate::model::{Area, Kind, Model, Type};
use crate::source::Span;

#[derive(Debug)]
pub struct Program {
    pub model: Model,
    pub layout: Layout,
    /// For games that nobody watches. Labels mean the same in both, so a state fits either.
    pub quiet: Code,
    pub watched: Code,
    pub setup: Label,
    /// Where play begins once the table is set.
    pub play: Label,
    pub constants: Vec<u64>,
    pub tables: Vec<u64>,
    pub offers: Vec<Offer>,
    pub records: Vec<Record>,
    pub notes: Vec<(Note, Span)>,
    /// The kind of thing that each random pick is of.
    pub picked: Vec<Kind>,
    pub sites: Vec<Site>,
    /// The frame words and variables that hold cards.
    pub card_slots: Vec<Slot>,
    pub geometry: Geometry,
    pub open_zones: Vec<bool>,
    pub passes: Passes,
    /// Where the engine keeps its translation of the quiet code, once it has made one.
    pub machine_code: OnceLock<Box<dyn Any + Send + Sync>>,
}

#[derive(Debug, Default)]
pub struct Code {
    pub ops: Vec<Op>,
    /// For each instruction, its entry in [`Program::sites`].
    pub sites: Vec<u32>,
    pub labels: Vec<u32>,
}

impl Code {
    /// The site of some shuffle, pick or roll, if the game has chance in it.
    pub fn chance_site(&self) -> Option<u32> {
        let is_chance = |op: &Op| matches!(op, Op::Shuffle { .. } | Op::Pick { .. } | Op::Roll { .. });
        self.ops.iter().position(is_chance).map(|at| self.sites[at])
    }
}

/// Where an instruction came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub span: Span,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Setup,
    Play,
    Turn,
    Action(usize),
    Effect(usize),
    Timing(usize),
}

/// A typed address.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub reg: Reg,
    pub ty: Type,
}

/// A family of moves. Its first choices are fixed when it is offered, and up to two come from sets.
#[derive(Debug)]
pub struct Offer {
    /// `None` is a pass.
    pub action: Option<usize>,
    /// Where each fixed word is read when offered, and written when chosen.
    pub fixed: Vec<(Reg, Reg)>,
    /// Where the members of the two sets go.
    pub outer: Reg,
    pub inner: Reg,
    /// If the second set depends on the member of the first: the table of two sets for each, which go through two masks.
    pub fan: Option<u32>,
    /// Whether the same move could be offered twice.
    pub may_repeat: bool,
    /// Whether the others do not learn the choice until all have chosen.
    pub sealed: bool,
    pub landing: Label,
}

/// One kind of entry in the waiting list: an effect's values, or an interrupted routine's frame.
#[derive(Debug)]
pub struct Record {
    pub words: usize,
    /// Relative to the start of the record.
    pub card_slots: Vec<Slot>,
}

#[derive(Debug)]
pub enum Note {
    /// These cards are about to be moved or turned. `chosen` if by what they are, not where they lie.
    Taking {
        cards: Slot,
        chosen: bool,
    },
    Dealing {
        count: Reg,
        from: Reg,
    },
    /// The cards last taken have been moved.
    Moved,
    Turned,
    Shuffled {
        zone: Reg,
    },
    Picked(Slot),
    Show {
        to: Reg,
    },
    Reveal {
        cards: Reg,
        matching: Reg,
    },
    Assigned {
        variable: usize,
        index: Reg,
    },
    Captured {
        card: Reg,
    },
    Turn,
    Step(Arc<str>),
    /// A choice made at once with others is now carried out.
    Unsealed {
        player: usize,
    },
    Cancelled {
        action: usize,
    },
    Event {
        event: usize,
        values: Vec<Slot>,
    },
    Waits {
        effect: usize,
        values: Vec<Slot>,
    },
    Phase(usize),
    Effect {
        effect: usize,
        values: Vec<Slot>,
    },
    EffectDone,
    Say {
        texts: Arc<[String]>,
        values: Vec<Slot>,
    },
}

/// The board, worked out for whole sets at a time.
#[derive(Debug, Default)]
pub struct Geometry {
    /// For each pattern: distances between cell numbers, each with the cells that it applies to.
    pub shifts: Vec<Vec<(i32, Bits)>>,
    /// On a board of one word that does not wrap: for each cell and axis, the later and the earlier cells in line.
    pub rays: Vec<[[u64; 2]; 4]>,
    /// The distance between the numbers of neighbours along each axis.
    pub strides: Vec<i32>,
}

impl Geometry {
    pub fn new(model: &Model) -> Self {
        let board = &model.world.board;
        let shifts = |pattern: &Vec<(i32, i32)>| {
            let mut by_distance = std::collections::BTreeMap::<i32, Bits>::new();
            for cell in board.cells.iter() {
                board
                    .around(cell, pattern)
                    .iter()
                    .for_each(|hit| by_distance.entry(hit as i32 - cell as i32).or_default().insert(cell));
            }
            by_distance.into_iter().collect()
        };
        let rays = |cell: usize| {
            let ray = |offset| board.slide(cell, &[offset], board.cells).0[0];
            std::array::from_fn(|axis| board.axes().get(axis).map_or([0; 2], |&(x, y)| [ray((x, y)), ray((-x, -y))]))
        };
        let has_rays = board.size() <= 64 && !board.wraps_sides && !board.wraps_ends;
        Self {
            shifts: model.world.patterns.iter().map(shifts).collect(),
            rays: (0..board.size()).filter(|_| has_rays).map(rays).collect(),
            strides: board.axes().iter().map(|(x, y)| x + y * board.width as i32).collect(),
        }
    }
}

impl Layout {
    /// What to add to a cell's or zone's number to get its place.
    #[inline(always)]
    pub fn first_place(&self, area: Area) -> usize {
        if area == Area::Zone { self.cells } else { 0 }
    }

    pub fn words(&self, ty: Type) -> usize {
        if ty.is_set() { self.width } else { 1 }
    }
}
