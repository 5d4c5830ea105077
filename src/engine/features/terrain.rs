//! The board as each player sees it, in the form that features want.

use std::collections::VecDeque;

use typed_index_collections::TiVec;

use crate::bits::Bits;
use crate::model::board::Offset;
use crate::model::{Board, PlayerId, World};

/// How far features look along a line.
pub const REACH: usize = 3;
/// Distances from this on are all alike.
pub const FAR: u8 = 9;

pub struct Terrain {
    pub sides: TiVec<PlayerId, Side>,
    /// For each cell and direction, the next cells. The directions go round, and the cell past the last is off the board.
    pub rays: Vec<[[u16; REACH]; 8]>,
    /// There are none on a map.
    pub directions: usize,
    /// In steps, by the two cells.
    distances: Vec<u8>,
    size: usize,
}

pub struct Side {
    /// Whether the player sits across the board, and so sees it turned half way round.
    pub is_across: bool,
    /// The first player to whom the board looks the same. They share what is learnt about its cells.
    pub role: usize,
}

impl Terrain {
    pub fn new(world: &World) -> Self {
        let (board, size) = (&world.board, world.board.size());
        let ring: &[Offset] = match board.hex {
            _ if board.is_map() => &[],
            true => &[(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)],
            false => &[(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)],
        };
        let ray = |cell: usize, direction: usize| {
            let mut at = Some(cell);
            [(); REACH].map(|()| {
                at = at.and_then(|at| board.step(at, *ring.get(direction)?));
                at.unwrap_or(size) as u16
            })
        };
        let is_across = |player: PlayerId| world.players[player].facing == 2 && !board.is_map();
        let look = |player: PlayerId| {
            let turned =
                |cells: Bits| cells.iter().map(|cell| if is_across(player) { size - 1 - cell } else { cell }).collect();
            let own =
                world.regions.iter().filter(|region| region.owner == Some(player)).map(|region| turned(region.cells));
            (world.players[player].facing % 2, own.chain([turned(board.cells)]).collect::<Vec<Bits>>())
        };
        let role = |player| world.players.keys().position(|other| look(other) == look(player)).unwrap_or_default();
        Self {
            sides: world
                .players
                .keys()
                .map(|player| Side { is_across: is_across(player), role: role(player) })
                .collect(),
            rays: (0..size).map(|cell| std::array::from_fn(|direction| ray(cell, direction))).collect(),
            directions: ring.len(),
            distances: (0..size).flat_map(|cell| distances_from(world, board, cell)).collect(),
            size,
        }
    }

    /// A number for the cell that is the same for all who see the board alike.
    #[inline(always)]
    pub fn as_seen(&self, player: PlayerId, cell: usize) -> usize {
        let Side { is_across, role } = self.sides[player];
        role << 10 | if is_across { self.size - 1 - cell } else { cell }
    }

    /// To the nearest of the cells, leaving out the cell itself.
    #[inline(always)]
    pub fn distance(&self, cell: usize, to: &[u16]) -> usize {
        let (row, others) =
            (&self.distances[cell * self.size..][..self.size], to.iter().map(|&other| usize::from(other)));
        others.filter(|&other| other != cell).map(|other| row[other]).min().unwrap_or(FAR).into()
    }
}

fn distances_from(world: &World, board: &Board, start: usize) -> Vec<u8> {
    let (mut distances, mut queue, adjacent) = (vec![FAR; board.size()], VecDeque::from([start]), board.adjacent());
    distances[start] = 0;
    while let Some(cell) = queue.pop_front() {
        let next = match world.network.exits.get(cell).filter(|_| world.network.is_stated || board.is_map()) {
            Some(exits) => exits.iter().map(|exit| exit.to).collect(),
            None => board.around(cell, &adjacent),
        };
        for other in next.iter() {
            if distances[cell] + 1 < distances[other] {
                distances[other] = distances[cell] + 1;
                queue.push_back(other);
            }
        }
    }
    distances
}
