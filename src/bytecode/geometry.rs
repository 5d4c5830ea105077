//! The board, worked out for whole sets at a time.

use std::collections::BTreeMap;

use crate::bits::Bits;
use crate::model::Model;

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

#[derive(Debug)]
pub struct Geometry {
    /// For each pattern: distances between cell numbers, each with the cells that it applies to.
    pub shifts: Vec<Vec<(i32, Bits)>>,
    /// On a board of one word that does not wrap: for each cell and axis, the later and the earlier cells in line.
    pub rays: Vec<[[u64; 2]; 4]>,
    /// The distance between the numbers of neighbours along each axis.
    pub strides: Vec<i32>,
    /// The routes whose length is not 1.
    pub measured: Bits,
}

impl Geometry {
    pub fn new(model: &Model) -> Self {
        let board = &model.world.board;
        let shifts = |pattern: &Vec<(i32, i32)>| {
            let mut by_distance = BTreeMap::<i32, Bits>::new();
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
            measured: model.world.network.routes_where(|route| route.length != 1),
        }
    }
}
