//! What distances mean. A *way* is a pattern, each step of which counts as one, or a set of routes.

use crate::bits::Bits;
use crate::model::types::Value;
use crate::model::world::World;

pub fn along(world: &World, routes: Bits, cells: Bits) -> Bits {
    cells.iter().flat_map(|cell| world.network.exits_by(cell, routes)).map(|exit| exit.to).collect()
}

pub fn distance(world: &World, way: &Value, start: Bits, open: Bits, goals: Bits) -> Option<i64> {
    let distances = distances(world, way, start, open | goals);
    goals.iter().filter_map(|goal| distances[goal]).min()
}

pub fn within(world: &World, way: &Value, start: Bits, open: Bits, limit: i64) -> Bits {
    let distances = distances(world, way, start, open);
    open.iter().filter(|&cell| distances[cell].is_some_and(|distance| distance <= limit)).collect()
}

/// How far each cell is from the nearest of `start`, stepping only onto `open` cells.
fn distances(world: &World, way: &Value, start: Bits, open: Bits) -> Vec<Option<i64>> {
    let steps = |cell: usize| -> Vec<(usize, i64)> {
        match way {
            Value::Set(routes) => {
                world.network.exits_by(cell, *routes).map(|exit| (exit.to, exit.length.into())).collect()
            }
            pattern => world.board.around(cell, &world.patterns[pattern.index()]).iter().map(|to| (to, 1)).collect(),
        }
    };
    let mut distances: Vec<_> = (0..world.board.size()).map(|cell| start.contains(cell).then_some(0)).collect();
    let mut changed: std::collections::VecDeque<usize> = start.iter().collect();
    while let Some(cell) = changed.pop_front() {
        for (to, length) in steps(cell).into_iter().filter(|&(to, _)| open.contains(to)) {
            let further = distances[cell].map(|distance| distance + length);
            if distances[to].is_none() || further < distances[to] {
                distances[to] = further;
                changed.push_back(to);
            }
        }
    }
    distances
}
