//! A report as a series of blocks, which the terminal and the page each set in their own way.

use super::bullet;
use crate::lab::stats::Estimate;
use crate::render::style::{BOLD, DIM, padded, styled, width_of};
use crate::source::printable;

pub struct Section {
    pub title: String,
    /// One with none is left out.
    pub blocks: Vec<Block>,
}

pub enum Block {
    Sentences(Vec<String>),
    Table(Table),
    /// How to read what comes before it.
    Key(String),
    /// Lines to copy.
    Code(Vec<String>),
    /// Only the page has these.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Charts(Vec<Chart>),
    /// What the terminal has in place of those.
    Sketch(Table),
}

pub struct Table {
    pub titles: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// Such as an interval.
    pub aside: String,
    pub is_marked: bool,
    /// Whether it is words, which are set from the left.
    pub is_words: bool,
}

#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub struct Chart {
    pub title: String,
    pub remark: String,
    pub plot: Plot,
    /// What values are multiplied by for the axis.
    pub factor: f64,
    /// A value that is drawn as a line.
    pub reference: Option<f64>,
}

#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub enum Plot {
    Intervals(Vec<Whisker>),
    /// Each curve has a name, and its points. A point's label is its place along the axis.
    Curves(Vec<(String, Vec<(f64, Whisker)>)>),
    /// The marked points are labelled.
    Scatter(Vec<(f64, Whisker)>),
}

/// An estimate in a chart.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub struct Whisker {
    pub label: String,
    pub estimate: Estimate,
    pub figure: String,
    pub look: Look,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Plain,
    /// Tested, and no more than chance would give.
    Quiet,
    Marked,
}

impl Look {
    pub fn tested(stands_out: bool) -> Self {
        if stands_out { Self::Marked } else { Self::Quiet }
    }
}

impl Cell {
    pub fn words(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_words: true, ..Self::default() }
    }

    pub fn figure(text: impl Into<String>, aside: impl Into<String>) -> Self {
        Self { text: text.into(), aside: aside.into(), ..Self::default() }
    }

    pub fn marked_if(self, is_marked: bool) -> Self {
        Self { is_marked, ..self }
    }
}

impl Section {
    pub fn new(title: impl Into<String>, blocks: impl IntoIterator<Item = Block>) -> Self {
        let has_content =
            |block: &Block| !matches!(block, Block::Sentences(none) | Block::Code(none) if none.is_empty());
        Self { title: title.into(), blocks: blocks.into_iter().filter(has_content).collect() }
    }

    pub fn lines(&self) -> Vec<String> {
        let block = |block: &Block| match block {
            Block::Sentences(sentences) => sentences.iter().flat_map(|sentence| bullet(sentence)).collect(),
            Block::Table(table) | Block::Sketch(table) => table.lines(),
            Block::Key(key) => textwrap::wrap(&printable(key), super::TEXT_WIDTH - 2)
                .iter()
                .map(|line| format!("  {}", styled(DIM, line)))
                .collect(),
            Block::Code(lines) => lines.iter().map(|line| format!("    {}", printable(line))).collect(),
            Block::Charts(_) => Vec::new(),
        };
        let blocks: Vec<Vec<String>> = self.blocks.iter().map(block).filter(|lines| !lines.is_empty()).collect();
        super::section(&self.title, blocks.join(&String::new()))
    }
}

impl Table {
    /// Columns that do not fit beside the others go below them, with the first again.
    fn lines(&self) -> Vec<String> {
        const WIDEST: usize = 120;
        let mut columns = (0..self.titles.len()).map(|column| self.column(column));
        let labels = columns.next().unwrap_or_default();
        let (width, mut parts) =
            (|lines: &[String]| lines.iter().map(|line| width_of(line)).max().unwrap_or(0), vec![labels.clone()]);
        for (at, column) in columns.enumerate() {
            if at > 0 && parts.last().is_some_and(|part| width(part) + width(&column) + 5 > WIDEST) {
                parts.push(labels.clone());
            }
            if let Some(part) = parts.last_mut() {
                let start = width(part) + 3;
                part.iter_mut().zip(&column).for_each(|(line, cell)| *line = padded(line, start) + cell);
            }
        }
        parts.join(&String::new()).iter().map(|line| format!("  {line}").trim_end().to_string()).collect()
    }

    fn column(&self, column: usize) -> Vec<String> {
        let cells = || self.rows.iter().map(|row| &row[column]);
        let figures = cells().filter(|cell| !cell.is_words).map(|cell| width_of(&cell.text)).max().unwrap_or(0);
        let line = |Cell { text, aside, is_marked, is_words }: &Cell| {
            let text = if *is_words { printable(text) } else { format!("{text:>figures$}") };
            let aside = if aside.is_empty() {
                String::new()
            } else {
                format!(" {}", styled(if *is_marked { BOLD } else { DIM }, printable(aside)))
            };
            (if *is_marked { styled(BOLD, text) } else { text }) + &aside
        };
        std::iter::once(styled(BOLD, printable(&self.titles[column]))).chain(cells().map(line)).collect()
    }
}
