//! Distances, by the steps of a pattern or along routes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use super::shapes::Shapes;
use crate::bits::Bits;
use crate::model::NONE;

pub enum Way {
    Pattern(usize),
    Routes(Bits),
}

impl<const W: usize> Shapes<'_, W> {
    #[inline(never)]
    pub fn along(self, routes: &Bits, cells: Bits<W>) -> Bits<W> {
        let exits = cells.iter().flat_map(|cell| &self.program.model.world.network.exits[cell]);
        exits.filter(|exit| routes.contains(exit.route)).map(|exit| exit.to).collect()
    }

    #[inline(never)]
    pub fn distance(self, way: &Way, start: Bits<W>, open: Bits<W>, goals: Bits<W>) -> i64 {
        let arrive = |distance, cells: Bits<W>| match (cells & goals).is_empty() {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(distance),
        };
        self.travel(way, start, open | goals, arrive).break_value().unwrap_or(NONE)
    }

    #[inline(never)]
    pub fn within(self, way: &Way, start: Bits<W>, open: Bits<W>, limit: i64) -> Bits<W> {
        let mut reached = Bits::EMPTY;
        _ = self.travel(way, start, open, |distance, cells| {
            if distance > limit {
                return ControlFlow::Break(distance);
            }
            reached |= cells;
            ControlFlow::Continue(())
        });
        reached & open
    }

    /// Arrives at cells in the order of their distance: breadth first, or by Dijkstra's method where routes have lengths.
    fn travel(
        self,
        way: &Way,
        start: Bits<W>,
        mut open: Bits<W>,
        mut arrive: impl FnMut(i64, Bits<W>) -> ControlFlow<i64>,
    ) -> ControlFlow<i64> {
        if let Way::Routes(routes) = way
            && !(*routes & self.program.geometry.measured).is_empty()
        {
            let mut queue: BinaryHeap<_> = start.iter().map(|cell| Reverse((0, cell))).collect();
            open |= start;
            while let Some(Reverse((distance, cell))) = queue.pop() {
                if open.contains(cell) {
                    open.remove(cell);
                    arrive(distance, Bits::single(cell))?;
                    let exits = self.program.model.world.network.exits[cell].iter();
                    let onward = exits.filter(|exit| routes.contains(exit.route) && open.contains(exit.to));
                    queue.extend(onward.map(|exit| Reverse((distance + i64::from(exit.length), exit.to))));
                }
            }
            return ControlFlow::Continue(());
        }
        let (mut frontier, mut distance) = (start, 0);
        while !frontier.is_empty() {
            arrive(distance, frontier)?;
            open -= frontier;
            frontier = open
                & match way {
                    Way::Pattern(pattern) => self.spread(*pattern, frontier),
                    Way::Routes(routes) => self.along(routes, frontier),
                };
            distance += 1;
        }
        ControlFlow::Continue(())
    }
}
