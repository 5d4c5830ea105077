//! Keeps the columns that an author has lined up with extra spaces, on lines that follow each other.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

const TAB_STOP: usize = 8;

#[derive(Default)]
pub struct Line {
    pub indent: usize,
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub text: String,
    /// The spaces before it.
    pub gap: usize,
    /// Its column in the file as it was.
    pub written_at: usize,
    /// Whether it had more spaces before it than it needs.
    pub is_padded: bool,
}

/// Measures the columns of places in a text, which must be asked for in order.
pub struct Ruler<'a> {
    text: &'a str,
    at: usize,
    column: usize,
}

impl<'a> Ruler<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, column: 0 }
    }

    pub fn column(&mut self, at: usize) -> usize {
        for piece in self.text[self.at..at].split_inclusive(['\n', '\t']) {
            self.column = match piece.strip_suffix('\t') {
                Some(before) => (self.column + before.width() + 1).next_multiple_of(TAB_STOP),
                None if piece.ends_with('\n') => 0,
                None => self.column + piece.width(),
            };
        }
        self.at = at;
        self.column
    }
}

pub fn set_out(mut lines: Vec<Line>) -> String {
    align(&mut lines);
    let mut text = String::new();
    for Line { indent, cells } in lines {
        text += &" ".repeat(indent);
        cells.iter().for_each(|cell| text += &(" ".repeat(cell.gap) + &cell.text));
        text.push('\n');
    }
    text
}

fn align(lines: &mut [Line]) {
    let mut columns = BTreeMap::<usize, Vec<(usize, usize)>>::new();
    for (number, line) in lines.iter().enumerate() {
        let cells = line.cells.iter().enumerate().take_while(|(_, cell)| !cell.text.contains('\n'));
        for (index, cell) in cells.filter(|(_, cell)| cell.gap > 0) {
            columns.entry(cell.written_at).or_default().push((number, index));
        }
    }
    // For each line, how many cells have been measured and where they end.
    let mut measured: Vec<(usize, usize)> = lines.iter().map(|line| (0, line.indent)).collect();
    for run in columns.values().flat_map(|column| column.chunk_by(|above, below| above.0 + 1 == below.0)) {
        if !run.iter().any(|&(number, index)| lines[number].cells[index].is_padded) {
            continue;
        }
        for &(number, index) in run {
            let (count, end) = measured[number];
            let passed: usize = lines[number].cells[count..index].iter().map(|cell| cell.gap + cell.text.width()).sum();
            measured[number] = (index, end + passed);
        }
        let starts = run.iter().map(|&(number, index)| measured[number].1 + lines[number].cells[index].gap);
        let start = starts.max().unwrap_or_default();
        run.iter().for_each(|&(number, index)| lines[number].cells[index].gap = start - measured[number].1);
    }
}
