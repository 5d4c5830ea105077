//! Patterns, groups and lines on the board, worked out for whole sets of cells.

use crate::bits::Bits;
use crate::bytecode::geometry::{AXES, Shift, doubling};
use crate::bytecode::program::Program;

/// A board of `W` words.
#[derive(Clone, Copy)]
pub struct Shapes<'a, const W: usize> {
    pub program: &'a Program,
}

#[inline(always)]
fn spread<const W: usize>(shifts: &[Shift], cells: Bits<W>) -> Bits<W> {
    let mut reached = Bits::EMPTY;
    for &Shift { distance, ref targets } in shifts {
        // What a rotation brings round is no target.
        let moved = if W == 1 { Bits([cells.0[0].rotate_left(distance as u32); W]) } else { cells.shifted(distance) };
        reached |= moved & targets.narrowed();
    }
    reached
}

impl<'a, const W: usize> Shapes<'a, W> {
    #[inline(always)]
    fn shifts(self, pattern: usize) -> &'a [Shift] {
        self.program.geometry.shifts(&self.program.model.world, pattern)
    }

    #[inline(always)]
    pub fn spread(self, pattern: usize, cells: Bits<W>) -> Bits<W> {
        spread(self.shifts(pattern), cells)
    }

    #[inline(always)]
    pub fn connected(self, pattern: usize, start: Bits<W>, cells: Bits<W>) -> Bits<W> {
        let (shifts, mut found, mut frontier) = (self.shifts(pattern), Bits::EMPTY, start & cells);
        while !frontier.is_empty() {
            found |= frontier;
            frontier = (spread(shifts, frontier) & cells) - found;
        }
        found
    }

    /// A flood fill that stops at the first goal, or if `beside`, a step short of it.
    #[inline(always)]
    pub fn reaches(self, pattern: usize, start: Bits<W>, mut cells: Bits<W>, goals: Bits<W>, beside: bool) -> bool {
        let (shifts, mut frontier) = (self.shifts(pattern), start & cells);
        if !beside && !(frontier & goals).is_empty() {
            return true;
        }
        let goals = if beside { goals } else { goals & cells };
        while !frontier.is_empty() {
            let next = spread(shifts, frontier);
            if !(next & goals).is_empty() {
                return true;
            }
            cells -= frontier;
            frontier = next & cells;
        }
        false
    }

    /// Cuts each ray off past the nearest cell that is not open.
    #[inline(always)]
    pub fn slide(self, pattern: usize, cell: usize, open: Bits<W>) -> Bits<W> {
        let world = &self.program.model.world;
        let Some(rays) = self.program.geometry.rays(world, pattern) else {
            return world.board.slide(cell, &world.patterns[pattern], open);
        };
        let from_cell = &rays.sets.as_chunks::<W>().0[cell * rays.offsets..][..rays.offsets];
        let ((ascending, descending), mut reached) = (from_cell.split_at(rays.ascending), Bits::EMPTY);
        for ray in ascending {
            let mut unblocked = u64::MAX;
            for (index, ray) in ray.iter().enumerate() {
                let blockers = ray & !open.0[index];
                reached.0[index] |= ray & (blockers ^ blockers.wrapping_sub(1)) & unblocked;
                unblocked = if blockers == 0 { unblocked } else { 0 };
            }
        }
        for ray in descending {
            let mut unblocked = u64::MAX;
            for (index, ray) in ray.iter().enumerate().rev() {
                let blockers = ray & !open.0[index];
                reached.0[index] |= ray & u64::MAX << (blockers | 1).ilog2() & unblocked;
                unblocked = if blockers == 0 { unblocked } else { 0 };
            }
        }
        reached
    }

    #[inline(always)]
    pub fn line(self, cell: usize, cells: Bits<W>) -> usize {
        if !cells.contains(cell) {
            return 0;
        }
        let Some(lines) = self.program.geometry.lines.get(cell).filter(|_| W == 1) else {
            return self.program.model.world.board.line(cell, Bits::from_words(&cells.0));
        };
        let mut longest = 0;
        for &[up, down] in lines {
            // Cuts off what lies past the nearest gap on each side. Cell 0 stands in for a gap at the lower end.
            let (gaps_up, gaps_down) = (up & !cells.0[0], down & !cells.0[0] | 1);
            let run = ((up | down) & cells.0[0] & (gaps_up ^ gaps_up.wrapping_sub(1))) >> gaps_down.ilog2();
            longest = longest.max(run.count_ones());
        }
        longest as usize + 1
    }

    #[inline(always)]
    pub fn has_line(self, cell: usize, cells: Bits<W>, length: u8, table: u32) -> bool {
        self.program.geometry.strides.iter().enumerate().any(|(axis, stride)| {
            let near = cells & Bits::read(&self.program.tables[table as usize + (cell * AXES + axis) * W..]);
            !doubling(length).fold(near, |run, steps| run & run.shifted(-steps * stride)).is_empty()
        })
    }
}
