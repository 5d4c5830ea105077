//! The board, worked out for whole sets at a time.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::bits::Bits;
use crate::model::World;
use crate::model::board::{Board, Offset};

/// Entries for each cell in the table of `Op::IfNoLine`. A board with fewer axes leaves the last empty.
pub const AXES: usize = 4;

/// The steps to shift a set by, each time keeping what it shares with itself, so that only runs of `length` survive.
#[inline(always)]
pub fn doubling(length: u8) -> impl Iterator<Item = i32> {
    let (length, mut covered) = (i32::from(length), 1);
    std::iter::from_fn(move || {
        let steps = covered.min(length - covered);
        covered += steps;
        (steps > 0).then_some(steps)
    })
}

/// A pattern with more offsets than this slides cell by cell, since its rays would take too much room.
const MOST_RAYS: usize = 32;

#[derive(Debug)]
pub struct Geometry {
    /// By pattern. Each is worked out when it is first used.
    shifts: Vec<OnceLock<Vec<Shift>>>,
    rays: Vec<OnceLock<Option<Rays>>>,
    /// On a board of one word that does not wrap: for each cell and axis, the later and the earlier cells in line.
    pub lines: Vec<[[u64; 2]; AXES]>,
    /// The distance between the numbers of neighbours along each axis.
    pub strides: Vec<i32>,
    /// The routes whose length is not 1.
    pub measured: Bits,
}

/// One way in which a pattern leads from cell to cell.
#[derive(Debug)]
pub struct Shift {
    /// Between the cells' numbers.
    pub distance: i32,
    /// The cells that can be reached so.
    pub targets: Bits,
}

/// The cells that each offset of a pattern runs through on an empty board.
#[derive(Debug)]
pub struct Rays {
    /// For each cell, a set for each offset.
    pub sets: Vec<u64>,
    pub offsets: usize,
    /// The first so many lead to higher numbers, and the rest to lower.
    pub ascending: usize,
}

/// The shifts that lead from the first of each pair to the second.
pub fn shifts_of(pairs: impl Iterator<Item = (usize, usize)>) -> Vec<Shift> {
    let mut by_distance = BTreeMap::<i32, Bits>::new();
    pairs.for_each(|(from, to)| by_distance.entry(to as i32 - from as i32).or_default().insert(to));
    by_distance.into_iter().map(|(distance, targets)| Shift { distance, targets }).collect()
}

impl Geometry {
    pub fn new(world: &World) -> Self {
        let board = &world.board;
        let lines = |cell: usize| {
            let ray = |offset| board.slide(cell, &[offset], board.cells).0[0];
            std::array::from_fn(|axis| board.axes().get(axis).map_or([0; 2], |&(x, y)| [ray((x, y)), ray((-x, -y))]))
        };
        let has_lines = board.size() <= 64 && !board.wraps_sides && !board.wraps_ends;
        Self {
            shifts: world.patterns.iter().map(|_| OnceLock::new()).collect(),
            rays: world.patterns.iter().map(|_| OnceLock::new()).collect(),
            lines: (0..board.size()).filter(|_| has_lines).map(lines).collect(),
            strides: board.axes().iter().map(|(x, y)| x + y * board.width as i32).collect(),
            measured: world.network.routes_where(|route| route.length != 1),
        }
    }

    #[inline(always)]
    pub fn shifts(&self, world: &World, pattern: usize) -> &[Shift] {
        self.shifts[pattern].get_or_init(|| {
            let steps = |cell| world.board.around(cell, &world.patterns[pattern]).iter().map(move |hit| (cell, hit));
            shifts_of(world.board.cells.iter().flat_map(steps))
        })
    }

    /// There are none on a board that wraps, where a ray's numbers both rise and fall.
    #[inline(always)]
    pub fn rays(&self, world: &World, pattern: usize) -> Option<&Rays> {
        self.rays[pattern].get_or_init(|| Rays::new(&world.board, &world.patterns[pattern])).as_ref()
    }
}

impl Rays {
    fn new(board: &Board, pattern: &[Offset]) -> Option<Self> {
        if board.wraps_sides || board.wraps_ends || pattern.len() > MOST_RAYS {
            return None;
        }
        let (up, down): (Vec<Offset>, Vec<Offset>) = pattern.iter().partition(|&&(x, y)| (y, x) > (0, 0));
        let (width, mut sets) = (board.size().div_ceil(64), Vec::new());
        for cell in 0..board.size() {
            up.iter()
                .chain(&down)
                .for_each(|&offset| sets.extend(&board.slide(cell, &[offset], board.cells).0[..width]));
        }
        Some(Self { sets, offsets: pattern.len(), ascending: up.len() })
    }
}
