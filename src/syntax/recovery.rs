//! Error recovery for editors: a broken part of a file is blanked out, so that the rest can be read in its place.

use std::ops::Range;

use pest::Parser;

use super::errors::{JOINING_WORDS, position};
use super::{Grammar, Rule};

/// What may be missing from a line that stops after a formula.
const ENDINGS: [&str; 9] =
    ["", " {}", " on x", " to x", " from x to x", " \"\"", " \"\" {}", " then 0 else 0", " face up"];

struct Lines<'a> {
    text: &'a str,
    /// Those that have more than a comment.
    all: Vec<Range<usize>>,
}

impl<'a> Lines<'a> {
    fn of(text: &'a str) -> Self {
        let mut end = 0;
        let lines = text.split_inclusive('\n').map(|line| {
            end += line.len();
            end - line.len()..end
        });
        Self { text, all: lines.filter(|line| !code(&text[line.clone()]).is_empty()).collect() }
    }

    /// The last that begins at or before this place.
    fn at(&self, place: usize) -> Option<usize> {
        self.all.partition_point(|line| line.start <= place).checked_sub(1)
    }

    fn code(&self, line: usize) -> &str {
        code(&self.text[self.all[line].clone()])
    }

    fn indent(&self, line: usize) -> usize {
        self.text[self.all[line].clone()].chars().take_while(|c| c.is_whitespace()).count()
    }

    fn carries_on(&self, line: usize) -> bool {
        let first = self.code(line).split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        self.code(line).starts_with(['}', ')', ']']) || JOINING_WORDS.contains(&first)
    }

    /// The line that this one is part of, going by indents.
    fn parent(&self, line: usize) -> Option<usize> {
        let deepest = (self.indent(line) + usize::from(self.carries_on(line))).checked_sub(1)?;
        (0..line).rfind(|&above| self.indent(above) <= deepest)
    }

    /// The line with its description and all that is part of it.
    fn whole(&self, line: usize) -> Range<usize> {
        let is_description = |&above: &usize| self.code(above).starts_with(['"', '“', '„']);
        let first = (0..line).rev().take_while(is_description).last().unwrap_or(line);
        let (is_balanced, mut depth, mut last) = (open_braces(self.text) == 0, open_braces(self.code(line)), line);
        for below in line + 1..self.all.len() {
            let is_part = self.indent(below) + usize::from(self.carries_on(below)) > self.indent(line);
            if !(is_part || (is_balanced && depth > 0)) {
                break;
            }
            (depth, last) = (depth + open_braces(self.code(below)), below);
        }
        self.all[first].start..self.all[last].end
    }

    fn declaration(&self, line: usize) -> Range<usize> {
        self.whole(std::iter::successors(Some(line), |&line| self.parent(line)).last().unwrap_or(line))
    }
}

fn code(line: &str) -> &str {
    let mut is_quoted = false;
    let comment = line.find(|c| {
        is_quoted ^= matches!(c, '"' | '“' | '”' | '„');
        c == '#' && !is_quoted
    });
    line[..comment.unwrap_or(line.len())].trim()
}

fn open_braces(text: &str) -> isize {
    text.lines().flat_map(|line| code(line).chars()).map(|c| isize::from(c == '{') - isize::from(c == '}')).sum()
}

fn first_fault(text: &str) -> Option<usize> {
    Grammar::parse(Rule::file, text).err().map(|error| position(&error))
}

/// Spaces for all but the line ends of that stretch, so that every other place stays where it is.
pub fn blanked(text: &str, part: Range<usize>) -> String {
    let blank: String = text[part.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    [&text[..part.start], &blank, &text[part.end..]].concat()
}

/// The smallest statement or declaration round a fault that the file can be read without.
pub fn broken_part(text: &str, fault: usize) -> Option<Range<usize>> {
    let lines = Lines::of(text);
    let line = lines.at(fault)?;
    let declaration = lines.declaration(line);
    if fault > declaration.end || lines.all[line].end > declaration.end {
        return Some(lines.whole(line));
    }
    let is_enough = |part: &Range<usize>| {
        let Some(start) = part.start.checked_sub(declaration.start).filter(|_| part.end <= declaration.end) else {
            return false;
        };
        let left = blanked(&text[declaration.clone()], start..start + part.len());
        // Another fault further on is another's to explain.
        first_fault(&left).is_none_or(|next| next > start && !left[start..next].trim().is_empty() && next < left.len())
    };
    let outwards = std::iter::successors(Some(line), |&line| lines.parent(line));
    Some(outwards.map(|line| lines.whole(line)).find(is_enough).unwrap_or(declaration))
}

/// The text without `unfinished`, which comes after a formula. If its line then cannot be read, it gets another end.
pub fn finished(text: &str, unfinished: Range<usize>) -> Option<String> {
    let lines = Lines::of(text);
    let line = lines.at(unfinished.start)?;
    let (declaration, line) = (lines.declaration(line), lines.all[line].clone());
    let (written, rest) = (text.get(line.start..unfinished.start)?, text.get(unfinished.end..line.end)?);
    let mut closers = String::new();
    for sign in written.chars() {
        match sign {
            '(' => closers.insert(0, ')'),
            '[' => closers.insert(0, ']'),
            ')' | ']' if !closers.is_empty() => drop(closers.remove(0)),
            _ => {}
        }
    }
    let opening = ["{", ":"].into_iter().find(|sign| code(rest).ends_with(sign));
    let endings = opening.into_iter().chain(ENDINGS).map(|ending| format!("{closers}{ending}\n"));
    let (before, after) = (&text[declaration.start..unfinished.start], text.get(line.end..declaration.end)?);
    let ending = std::iter::once(rest.to_string())
        .chain(endings)
        .find(|ending| first_fault(&[before, ending, after].concat()).is_none())?;
    Some([&text[..unfinished.start], &ending, &text[line.end..]].concat())
}
