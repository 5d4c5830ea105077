//! The geometry of a board. Cells are numbered row by row from `a1`, gaps included. A map's places make one row.

use std::collections::BTreeMap;

use crate::bits::Bits;

/// Columns to the right and rows up.
pub type Offset = (i32, i32);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Board {
    pub width: usize,
    pub height: usize,
    /// Each row lies half a cell to the left of the row below it.
    pub hex: bool,
    pub wraps_sides: bool,
    pub wraps_ends: bool,
    pub cells: Bits,
    /// A grid has none.
    pub places: Vec<Place>,
    /// By their names in small letters.
    pub numbers: BTreeMap<String, usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub name: String,
    /// Where to draw it: to the right and up, in thousandths.
    pub at: Option<[i64; 2]>,
    /// The word in its table's column `colour`.
    pub colour: Option<String>,
}

impl Board {
    pub fn map(places: Vec<Place>) -> Self {
        let numbers = places.iter().map(|place| place.name.to_lowercase()).zip(0..).collect();
        Self { width: places.len(), height: 1, cells: Bits::below(places.len()), places, numbers, ..Self::default() }
    }

    pub fn is_map(&self) -> bool {
        !self.places.is_empty()
    }

    pub fn size(&self) -> usize {
        self.width * self.height
    }

    pub fn name(&self, cell: usize) -> String {
        if let Some(place) = self.places.get(cell) {
            return place.name.clone();
        }
        format!("{}{}", char::from(b'a' + (cell % self.width) as u8), cell / self.width + 1)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        if self.is_map() {
            return self.numbers.get(&name.to_lowercase()).copied();
        }
        let column = name.bytes().next().filter(u8::is_ascii_alphabetic)?.to_ascii_lowercase() - b'a';
        let row: u16 = name[1..].parse().ok().filter(|_| !name[1..].starts_with(['0', '+']))?;
        self.at((column.into(), i32::from(row) - 1))
    }

    pub fn coordinates(&self, cell: usize) -> Offset {
        ((cell % self.width) as i32, (cell / self.width) as i32)
    }

    #[inline]
    pub fn at(&self, (x, y): Offset) -> Option<usize> {
        let inside = (0..self.width as i32).contains(&x) && (0..self.height as i32).contains(&y);
        inside.then(|| y as usize * self.width + x as usize).filter(|&cell| self.cells.contains(cell))
    }

    /// Where an offset leads, on the board or off it.
    fn reach(&self, cell: usize, offset: Offset) -> Offset {
        self.moved(self.coordinates(cell), offset)
    }

    #[inline(always)]
    fn moved(&self, (x, y): Offset, (dx, dy): Offset) -> Offset {
        let wrap = |value: i32, wraps: bool, size: usize| if wraps { value.rem_euclid(size as i32) } else { value };
        (wrap(x + dx, self.wraps_sides, self.width), wrap(y + dy, self.wraps_ends, self.height))
    }

    pub fn step(&self, cell: usize, offset: Offset) -> Option<usize> {
        self.at(self.reach(cell, offset))
    }

    pub fn around(&self, cell: usize, pattern: &[Offset]) -> Bits {
        pattern.iter().filter_map(|&offset| self.step(cell, offset)).collect()
    }

    /// Repeats each offset for as long as it passes through `open` cells. The first other cell counts too.
    pub fn slide<const W: usize>(&self, cell: usize, pattern: &[Offset], open: Bits<W>) -> Bits<W> {
        let (mut reached, start) = (Bits::EMPTY, self.coordinates(cell));
        for &offset in pattern {
            let mut at = self.moved(start, offset);
            while let Some(next) = self.at(at).filter(|&next| next != cell) {
                reached.insert(next);
                if !open.contains(next) {
                    break;
                }
                at = self.moved(at, offset);
            }
        }
        reached
    }

    /// One offset for each direction that a straight line can run in.
    pub fn axes(&self) -> &'static [Offset] {
        if self.hex { &[(1, 0), (0, 1), (1, 1)] } else { &[(1, 0), (0, 1), (1, 1), (-1, 1)] }
    }

    /// The cells that share an edge with a cell.
    pub fn adjacent(&self) -> Vec<Offset> {
        self.axes()[..if self.hex { 3 } else { 2 }].iter().flat_map(|&(x, y)| [(x, y), (-x, -y)]).collect()
    }

    /// Each pair of cells that share an edge, once.
    pub fn edges(&self) -> Vec<[usize; 2]> {
        let adjacent = self.adjacent();
        let later = |cell: usize| {
            self.around(cell, &adjacent).iter().filter(move |&other| other > cell).map(move |other| [cell, other])
        };
        self.cells.iter().flat_map(later).collect()
    }

    /// The longest straight line of `cells` through `cell`.
    pub fn line(&self, cell: usize, cells: Bits) -> usize {
        let length =
            |&(x, y): &Offset| ((self.slide(cell, &[(x, y), (-x, -y)], cells) | Bits::single(cell)) & cells).len();
        if cells.contains(cell) { self.axes().iter().map(length).max().unwrap_or(0) } else { 0 }
    }

    /// The `cells` that can be reached from `start` by steps of the pattern without leaving them.
    pub fn connected(&self, start: Bits, pattern: &[Offset], cells: Bits) -> Bits {
        let mut found = start & cells;
        let mut frontier = found;
        while let Some(cell) = frontier.pop_first() {
            let fresh = (self.around(cell, pattern) & cells) - found;
            found |= fresh;
            frontier |= fresh;
        }
        found
    }

    /// The rearmost cells for a player who faces that way.
    pub fn back_edge(&self, facing: usize) -> Bits {
        let depth = |cell: usize| unturned(self.coordinates(cell), facing).1;
        let least = self.cells.iter().map(depth).min();
        self.cells.iter().filter(|&cell| Some(depth(cell)) == least).collect()
    }

    /// The cells from which the pattern lands behind that back edge, at any distance but within its width.
    pub fn overshooting(&self, pattern: &[Offset], facing: usize) -> Bits {
        let edge: Vec<Offset> =
            self.back_edge(facing).iter().map(|cell| unturned(self.coordinates(cell), facing)).collect();
        let is_behind = |(across, depth): Offset| edge.iter().any(|&(x, y)| x == across && depth < y);
        let overshoots =
            |cell: usize| pattern.iter().any(|&offset| is_behind(unturned(self.reach(cell, offset), facing)));
        self.cells.iter().filter(|&cell| overshoots(cell)).collect()
    }

    /// A pattern as a player sees it who faces that many quarter turns clockwise from up.
    pub fn turn_pattern(&self, pattern: &[Offset], facing: usize) -> Vec<Offset> {
        // A hexagonal grid has no quarter turn.
        let facing = if self.hex && facing % 2 == 1 { 0 } else { facing };
        let mut turned: Vec<Offset> = pattern.iter().map(|&offset| unturned(offset, (4 - facing) % 4)).collect();
        turned.sort_unstable();
        turned.dedup();
        turned
    }
}

/// Turns anticlockwise, so that the direction `facing` comes to point up.
fn unturned(offset: Offset, facing: usize) -> Offset {
    (0..facing).fold(offset, |(x, y), _| (-y, x))
}
