//! Sets a rulebook for a terminal.

use super::document::{Block, Document, Mark, Rule};
use crate::render::overview::side_by_side;
use crate::render::style::{BOLD, DIM, padded, styled, width_of};
use crate::source::on_one_line;

const WIDTH: usize = 100;

impl Document {
    pub fn to_lines(&self) -> Vec<String> {
        let mut lines = vec![styled(BOLD, &self.title)];
        lines.extend(self.summary.iter().flat_map(|summary| wrapped(summary, 0)));
        for one in &self.introduction {
            lines.push(String::new());
            lines.extend(block(one, 0));
        }
        for section in &self.sections {
            lines.extend([String::new(), styled(BOLD, section.title.to_uppercase())]);
            lines.extend(section.blocks.iter().flat_map(|one| block(one, 2)));
        }
        lines
    }
}

fn wrapped(text: &str, indent: usize) -> Vec<String> {
    let (text, width) = (on_one_line(text), WIDTH.saturating_sub(indent).max(WIDTH / 3));
    indented(textwrap::wrap(&text, width), indent)
}

fn indented(lines: impl IntoIterator<Item: AsRef<str>>, indent: usize) -> Vec<String> {
    lines.into_iter().map(|line| format!("{:indent$}{}", "", line.as_ref()).trim_end().to_string()).collect()
}

fn block(block: &Block, indent: usize) -> Vec<String> {
    match block {
        Block::Paragraph { text } => wrapped(text, indent),
        Block::Rule(one) => rule(one, "", indent),
        Block::Sequence { rules } => {
            rules.iter().zip(1..).flat_map(|(one, number)| rule(one, &format!("{number}. "), indent)).collect()
        }
        Block::Table { rows } => table(rows, indent),
        Block::Figures { figures } => {
            let captioned = figures.iter().map(|figure| {
                let caption = (!figure.caption.is_empty()).then(|| styled(DIM, &figure.caption));
                caption.into_iter().chain(figure.lines.iter().cloned()).collect()
            });
            indented(side_by_side(captioned), indent)
        }
    }
}

/// Only the last column is wrapped.
fn table(rows: &[Vec<String>], indent: usize) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| width_of(&on_one_line(&row[column])) + 2).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len() - 1).map(width).collect();
    let start = indent + widths.iter().sum::<usize>();
    let row = |cells: &Vec<String>| {
        let head: String = cells.iter().zip(&widths).map(|(cell, &width)| padded(&on_one_line(cell), width)).collect();
        let mut lines = wrapped(&cells[widths.len()], start);
        lines[0] = format!("{:indent$}{head}{}", "", lines[0].trim_start()).trim_end().to_string();
        lines
    };
    rows.iter().flat_map(row).collect()
}

fn rule(rule: &Rule, number: &str, indent: usize) -> Vec<String> {
    let title = (!rule.name.is_empty()).then(|| format!("{number}{}", styled(BOLD, on_one_line(&rule.name))));
    let inner = indent + if title.is_some() { number.len().max(2) } else { 0 };
    let mark = |Mark { label, note }: &Mark| format!("[{label}] {}", note.as_deref().unwrap_or_default());
    let outline = (!rule.outline.is_empty()).then(|| rule.outline.join(" "));
    let paragraphs = rule.description.iter().cloned().chain(outline).chain(rule.marks.iter().map(mark));
    let mut lines = indented(title, indent);
    lines.extend(paragraphs.flat_map(|text| wrapped(&text, inner)));
    lines.extend(indented(
        rule.source.iter().flat_map(|source| source.lines()).map(|line| styled(DIM, format!("| {line}"))),
        inner,
    ));
    lines.extend(rule.parts.iter().flat_map(|part| block(part, inner)));
    lines
}
