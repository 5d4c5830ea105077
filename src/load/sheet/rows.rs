//! Tells the rows that are cards from headings, totals, notes and drafts.

use std::collections::HashSet;

use super::cells::{as_keyword, as_word, brief, is_blank, whole_number};
use super::records::Row;
use super::{Copies, Sheet};
use crate::diagnostic::Diagnostic;
use crate::load::sheet::cells::read_number;

/// A row that is not a card.
#[derive(Clone, Debug)]
pub struct Skipped {
    pub row: usize,
    /// The first thing in it.
    pub text: String,
    pub why: &'static str,
}

const TOTALS: [&str; 6] = ["total", "totals", "subtotal", "sum", "average", "mean"];
const LONGEST_NAME: usize = 6;

/// What the rows so far add up to, by column.
#[derive(Clone)]
struct Sums {
    rows: usize,
    columns: Vec<i64>,
}

impl Sums {
    fn add(&mut self, row: &Row) {
        self.rows += 1;
        for (sum, field) in self.columns.iter_mut().zip(&row.fields) {
            *sum += whole_number(&field.text).unwrap_or(0);
        }
    }

    fn are_in(&self, row: &Row) -> bool {
        self.columns.iter().zip(&row.fields).any(|(&sum, field)| sum != 0 && whole_number(&field.text) == Ok(sum))
    }
}

enum Verdict {
    Card,
    Skip(&'static str),
    /// The same two, with a warning: what is in doubt, and what to type.
    DoubtfulCard(&'static str, String),
    DoubtfulSkip(&'static str, &'static str, String),
}

struct Layout<'a> {
    sheet: &'a Sheet,
    /// The words of the rule files. A row that a rule names is a card, whatever it looks like.
    named: &'a HashSet<String>,
    /// What follows `Total` in each label, such as `spells`.
    totalled: HashSet<String>,
    /// Whether the cards begin under a heading, so that other lone names are headings too.
    has_sections: bool,
    /// Whether a card can be expected to have more than a name: beside one column of words, many will not.
    is_dense: bool,
}

impl Sheet {
    /// Moves the rows that are not cards to [`Self::skipped`].
    pub(super) fn sift(&mut self, named: &HashSet<String>, inline: bool) -> Result<(), Diagnostic> {
        let layout = Layout::of(self, named);
        if let Some(at) = (1..self.rows.len()).find(|&at| layout.starts_another_table(at)) {
            return Err(self
                .fault(&self.rows[at], self.names, "this looks like the headers of a second table")
                .hint("give each table a sheet or a file of its own, or make these the same as the first headers"));
        }
        let verdicts = layout.verdicts(inline);
        for (row, verdict) in std::mem::take(&mut self.rows).into_iter().zip(verdicts) {
            if let Verdict::DoubtfulCard(doubt, hint) | Verdict::DoubtfulSkip(_, doubt, hint) = &verdict {
                self.warnings.push(self.fault(&row, self.names, doubt).into_warning().hint(hint));
            }
            match verdict {
                Verdict::Card | Verdict::DoubtfulCard(..) => self.rows.push(row),
                Verdict::Skip(why) | Verdict::DoubtfulSkip(why, ..) => self.skipped.push(Skipped::new(&row, why)),
            }
        }
        Ok(())
    }
}

impl Skipped {
    pub(super) fn new(row: &Row, why: &'static str) -> Self {
        Self { row: row.number, text: row.filled().next().map_or(String::new(), |(_, text)| brief(text)), why }
    }
}

impl<'a> Layout<'a> {
    fn of(sheet: &'a Sheet, named: &'a HashSet<String>) -> Self {
        let totalled = sheet.rows.iter().filter_map(|row| subject_of_total(row.text(sheet.names))).collect();
        let others = || sheet.header.filled().map(|(column, _)| column).filter(|&column| column != sheet.names);
        let has_numbers = others().any(|column| sheet.column(column).any(|(_, text)| read_number(text).is_some()));
        let mut layout =
            Self { sheet, named, totalled, has_sections: false, is_dense: has_numbers || others().count() > 2 };
        let headings = (0..sheet.rows.len()).filter(|&at| layout.could_be_heading(at)).count();
        let has_copies = !matches!(sheet.copies, Copies::OneEach);
        layout.has_sections =
            layout.could_be_heading(0) && ((headings > 1 && layout.is_dense && others().count() > 1) || has_copies);
        layout
    }

    fn is_lone(&self, row: &Row) -> bool {
        row.filled().count() == 1 && self.sheet.header.filled().count() > 1
    }

    fn could_be_heading(&self, at: usize) -> bool {
        self.sheet.rows.get(at..at + 2).is_some_and(|rows| self.is_lone(&rows[0]) && !self.is_lone(&rows[1]))
    }

    fn follows_a_gap(&self, at: usize) -> bool {
        at > 0 && self.sheet.rows[at].number > self.sheet.rows[at - 1].number + 1
    }

    /// Whether the row is set apart, and has only words where the cards around it have numbers.
    fn starts_another_table(&self, at: usize) -> bool {
        let (rows, header, names) = (&self.sheet.rows, &self.sheet.header, self.sheet.names);
        let (row, is_number) = (&rows[at], |text: &str| read_number(text).is_some());
        let is_word = |text: &str| text.chars().count() > 2 && text.starts_with(char::is_alphabetic);
        let heads_numbers =
            |(column, _): (usize, &str)| rows.get(at + 1).is_some_and(|next| is_number(next.text(column)));
        let looks_like_headers = as_keyword(row.text(names)) == as_keyword(header.text(names))
            || ((self.follows_a_gap(at) || self.is_lone(&rows[at - 1])) && row.filled().any(heads_numbers));
        looks_like_headers
            && !self.is_lone(row)
            && row.filled().all(|(_, text)| is_word(text))
            && !self.repeats_headers(row)
            && !self.named.contains(&as_word(row.text(names)))
    }

    fn verdicts(&self, inline: bool) -> Vec<Verdict> {
        let nothing = Sums { rows: 0, columns: vec![0; self.sheet.keywords.len()] };
        let (mut all, mut section) = (nothing.clone(), nothing.clone());
        let has_full_rows = self.sheet.rows.iter().any(|row| !self.is_lone(row));
        let mut verdicts = Vec::new();
        for (at, row) in self.sheet.rows.iter().enumerate() {
            let name = row.text(self.sheet.names);
            let verdict = if self.repeats_headers(row) {
                Verdict::Skip("the headers again")
            } else if is_blank(name) {
                self.unnamed(row, [&all, &section])
            } else if !inline && self.named.contains(&as_word(name)) {
                Verdict::Card
            } else if self.is_lone(row) && has_full_rows && !inline {
                self.lone_name(at, name)
            } else {
                self.labelled(at, name, [&all, &section])
            };
            match verdict {
                Verdict::Card | Verdict::DoubtfulCard(..) => {
                    [&mut all, &mut section].into_iter().for_each(|sums| sums.add(row))
                }
                Verdict::DoubtfulSkip(..) if is_blank(name) => {}
                Verdict::Skip(_) | Verdict::DoubtfulSkip(..) => section = nothing.clone(),
            }
            verdicts.push(verdict);
        }
        verdicts
    }

    fn repeats_headers(&self, row: &Row) -> bool {
        let is_header = |(column, text): (usize, &str)| as_keyword(text) == as_keyword(self.sheet.header.text(column));
        row.filled().count() == self.sheet.header.filled().count() && row.filled().all(is_header)
    }

    fn unnamed(&self, row: &Row, sums: [&Sums; 2]) -> Verdict {
        let mut words = row.filled().map(|(_, text)| text).filter(|text| read_number(text).is_none());
        let is_total = match words.next() {
            Some(label) => subject_of_total(label).is_some(),
            None => sums.iter().any(|sums| sums.rows > 1 && sums.are_in(row)),
        };
        if is_total && words.next().is_none() {
            return Verdict::Skip("a total");
        }
        let hint = "to bring it into the game, give it a name".to_string();
        Verdict::DoubtfulSkip("no name", "this row has no name, so it is left out", hint)
    }

    fn lone_name(&self, at: usize, name: &str) -> Verdict {
        let is_set_off = name.ends_with(':')
            || name.contains(": ")
            || name.starts_with(['-', '=', '*', '#', '/', '[', '(', '—', '–']);
        let is_over_cards = self.could_be_heading(at);
        let why = if is_over_cards { "a heading" } else { "a note" };
        let hint =
            format!("if it is {why}, write `{}:`; if it is a card, put `-` in one of its empty cells", brief(name));
        if is_set_off || (is_over_cards && self.has_sections) || self.totalled.contains(&as_keyword(name)) {
            Verdict::Skip(why)
        } else if (is_over_cards && self.follows_a_gap(at)) || name.split_whitespace().count() > LONGEST_NAME {
            Verdict::DoubtfulSkip(why, "this row has only a name, and is left out", hint)
        } else if self.is_dense {
            Verdict::DoubtfulCard("this row has only a name, and is taken for a card", hint)
        } else {
            Verdict::Card
        }
    }

    /// A total has a label, and nothing else but numbers. `Total Eclipse` is a card.
    fn labelled(&self, at: usize, name: &str, sums: [&Sums; 2]) -> Verdict {
        let (rows, names) = (&self.sheet.rows, self.sheet.names);
        let is_figure = |text: &str| is_blank(text) || text.starts_with(|c: char| !c.is_alphabetic());
        if !rows[at].filled().all(|(column, text)| column == names || is_figure(text)) {
            return Verdict::Card;
        }
        let adds_up = |least_rows: usize| sums.iter().any(|sums| sums.rows >= least_rows && sums.are_in(&rows[at]));
        let is_heading =
            |subject: &str| rows.iter().any(|row| self.is_lone(row) && as_keyword(row.text(names)) == subject);
        let is_bare = |subject: &str| matches!(subject, "" | "grand" | "cards" | "deck");
        let stands_alone = self.follows_a_gap(at) && (at + 1 == rows.len() || self.follows_a_gap(at + 1));
        let doubt = match subject_of_total(name) {
            Some(subject) if (is_bare(&subject) && adds_up(1)) || is_heading(&subject) => {
                return Verdict::Skip("a total");
            }
            Some(subject) if is_bare(&subject) => {
                "this is left out as a total, though it does not add up the rows above"
            }
            subject if adds_up(2) && (subject.is_some() || stands_alone) => {
                "this adds up the rows above, and is left out as a total"
            }
            _ => return Verdict::Card,
        };
        let hint = "if it is a total, call it `Total`; if it is a card, move it to the top or rename it".to_string();
        Verdict::DoubtfulSkip("a total", doubt, hint)
    }
}

/// `spells` for `Total spells` or `Spells total`.
fn subject_of_total(label: &str) -> Option<String> {
    let label = as_keyword(label);
    let (totals, others): (Vec<&str>, Vec<&str>) = label.split('_').partition(|word| TOTALS.contains(word));
    (!totals.is_empty()).then(|| others.join("_"))
}
