//! Finds the row of headers, and in it the cards' names and quantities.

use std::collections::HashSet;

use super::cells::{as_keyword, brief, identity, is_blank, quantity, spelt_out};
use super::records::Row;
use super::{Copies, Sheet};
use crate::diagnostic::{Diagnostic, quoted};
use crate::load::sheet::cells::read_number;
use crate::source::Edition;
use crate::syntax::ast::Name;

/// The likeliest first.
const NAMES: [&str; 19] = [
    "name",
    "card_name",
    "cardname",
    "name_of_card",
    "card_title",
    "title",
    "card",
    "cards",
    "nom",
    "nombre",
    "nome",
    "naam",
    "namn",
    "navn",
    "kartenname",
    "titel",
    "titre",
    "karte",
    "carte",
];
const QUANTITIES: [&str; 23] = [
    "copies",
    "qty",
    "quantity",
    "count",
    "at_count",
    "no_of_copies",
    "number_of_copies",
    "hash_of_copies",
    "num_copies",
    "hash_copies",
    "copies_in_deck",
    "hash_in_deck",
    "no_in_deck",
    "number_in_deck",
    "card_count",
    "deck_count",
    "number_of_cards",
    "hash_of_cards",
    "how_many",
    "anzahl",
    "aantal",
    "cantidad",
    "quantité",
];
/// These head a column of serial numbers as often as one of quantities.
const QUANTITIES_OR_SERIALS: [&str; 3] = ["hash", "number", "num"];
/// A header with one of these may give quantities, as `Print Qty` does, or something else, as `Max copies` does.
const QUANTITY_WORDS: [&str; 8] = ["qty", "quantity", "copies", "count", "amount", "frequency", "number", "num"];
const SERIALS: [&str; 7] = ["id", "no", "nr", "index", "card_id", "card_no", "card_hash"];
const PROSE: [&str; 9] = ["text", "rules", "description", "flavor", "flavour", "note", "notes", "comment", "comments"];

/// Whether it has about as many letters as one of the [`NAMES`]. It spares the work on numbers and sentences.
fn is_short(text: &str) -> bool {
    (2..=24).contains(&text.chars().filter(|c| c.is_alphabetic()).count())
}

/// The column of names, if this can be the row of headers.
fn name_column(row: &Row, stated: Option<&Name>, edition: Edition) -> Option<usize> {
    let find = |is_it: &dyn Fn(&str) -> bool| {
        row.filled().find(|(_, text)| is_short(text) && is_it(text)).map(|(column, _)| column)
    };
    match (stated, edition) {
        (Some(stated), _) => stated_column(row, stated).ok(),
        (None, Edition::First) => find(&|text| as_keyword(text) == "name"),
        (None, Edition::Current) => find(&|text| as_keyword(text) == "name").or_else(|| {
            // `Card #` is no name.
            let header = |text: &str| spelt_out(text.trim_end_matches([':', '*'])).to_lowercase();
            let ranked = row.filled().filter(|(_, text)| is_short(text)).filter_map(|(column, text)| {
                let header = header(text);
                Some((NAMES.iter().position(|usual| header == *usual)?, column))
            });
            ranked.min().map(|(_, column)| column)
        }),
    }
}

/// The header row's place among the rows, and its column of names. Any rows above it are a title.
pub fn find(rows: &[Row], stated: Option<&Name>, edition: Edition) -> Option<(usize, usize)> {
    let mut candidates = rows.iter().enumerate().filter_map(|(at, row)| Some((at, name_column(row, stated, edition)?)));
    if edition == Edition::First || stated.is_some() {
        return candidates.next();
    }
    let width = |at: usize| rows[at].filled().count();
    let says_name = |(at, column): (usize, usize)| as_keyword(rows[at].text(column)) == "name";
    let has_number = |at: usize| rows[at].filled().any(|(_, text)| read_number(text).is_some());
    // A title can be `Cards` or `Title, My Game`, but is narrower than the headers or stands right over `name`.
    let first = candidates.next()?;
    let outdoes = |&later: &(usize, usize)| {
        let is_wider = (first.0..later.0).all(|above| width(above) < width(later.0));
        is_wider || (says_name(later) && !says_name(first) && later.1 == first.1 && !has_number(later.0))
    };
    let best = candidates.take(MOST_TITLE_ROWS).find(outdoes).unwrap_or(first);
    // A card can have `Name` or `Card` in a cell. Then the true headers are above it, and at least as wide.
    let is_in_the_body = (0..best.0).any(|above| width(above) >= width(best.0).max(2));
    (!is_in_the_body || (says_name(best) && !has_number(best.0))).then_some(best)
}

const MOST_TITLE_ROWS: usize = 20;

/// The column that the rule file names by its header.
pub fn stated_column(header: &Row, stated: &Name) -> Result<usize, Diagnostic> {
    let wanted = identity(&stated.text);
    let found = header.filled().find(|(_, text)| identity(text) == wanted);
    found.map(|(column, _)| column).ok_or_else(|| {
        let known = header.filled().map(|(_, text)| brief(text));
        Diagnostic::error(stated.span, format!("the table has no column called `{}`", stated.text)).suggest_or_list(
            &stated.text,
            "columns",
            known,
        )
    })
}

/// The error for rows in which [`find`] found nothing.
pub fn missing(rows: &[Row], stated: Option<&Name>) -> Option<Diagnostic> {
    let likeliest = rows.iter().take(MOST_TITLE_ROWS).rev().max_by_key(|row| row.filled().count())?;
    if let Some(stated) = stated {
        return stated_column(likeliest, stated).err();
    }
    let (column, first) = likeliest.filled().next()?;
    let headers: Vec<String> = likeliest.filled().take(MOST_TITLE_ROWS).map(|(_, text)| brief(text)).collect();
    Some(
        Diagnostic::error(likeliest.span(column), "this table has no `name` column")
            .label(format!("row {} has {}", likeliest.number, quoted(&headers, "and")))
            .hint(format!(
                "if those are its headers, say which holds the names: add `names in \"{}\"` to the `cards` line",
                brief(first)
            ))
            .hint("if not, begin with a row of headers, such as `name, cost, power`"),
    )
}

impl Sheet {
    /// The column with a usual header for quantities. Any other that might be one gets a warning.
    pub(super) fn usual_copies(&mut self, named: &HashSet<String>, edition: Edition) -> Copies {
        if let Some(column) = self.keywords.iter().position(|keyword| keyword == "copies") {
            return Copies::Reserved(column);
        }
        let holds_numbers = |&column: &usize| {
            let numbers = self.column(column).filter(|(_, text)| quantity(text).is_ok()).count();
            edition == Edition::Current && numbers > 0 && 2 * numbers >= self.column(column).count()
        };
        let headed = |usual: &&str| self.header.filled().find(|(_, text)| identity(text) == *usual).map(|one| one.0);
        let usual: Vec<usize> = QUANTITIES.iter().chain(&["hash"]).filter_map(headed).filter(holds_numbers).collect();
        // Past an empty column, it is more likely part of a summary that stands beside the cards.
        let is_apart = |column: usize| {
            let mut between = column.min(self.names)..column.max(self.names);
            between.any(|other| self.header.text(other).is_empty() && self.column(other).next().is_none())
        };
        let chosen = usual.iter().copied().find(|&column| !self.is_serial(column) && !is_apart(column));
        let sounds_like_one = |&column: &usize| {
            let keyword = &self.keywords[column];
            chosen.is_none()
                && keyword.split('_').any(|word| QUANTITY_WORDS.contains(&word))
                && !named.contains(keyword)
        };
        let others = (0..self.keywords.len())
            .filter(|column| usual.contains(column) || (sounds_like_one(column) && holds_numbers(column)));
        let doubt = |column: usize| {
            let doubt = match chosen {
                Some(chosen) if chosen == column || self.is_serial(column) => return None,
                Some(chosen) => {
                    format!("the copies are taken from `{}`, and not from here", brief(self.header.text(chosen)))
                }
                None if self.is_serial(column) => {
                    "these look like serial numbers, so there is one of each card".to_string()
                }
                None => "this may or may not be a number of copies, so there is one of each card".to_string(),
            };
            Some(self.with_hints_on_copies(self.fault(&self.header, column, &doubt).into_warning(), column, chosen))
        };
        let warnings: Vec<Diagnostic> = others.filter_map(doubt).collect();
        self.warnings.extend(warnings);
        chosen.map_or(Copies::OneEach, Copies::Usual)
    }

    /// Adds how to say that `column` holds the copies, and how to say that `taken` does.
    pub fn with_hints_on_copies(&self, warning: Diagnostic, column: usize, taken: Option<usize>) -> Diagnostic {
        let option = |column: usize| format!("copies in \"{}\"", brief(self.header.text(column)));
        warning
            .hint(format!("if this is how many there are of each card, add `{}` to the `cards` line", option(column)))
            .hint(format!("if not, add `{}`", taken.map_or("one of each".to_string(), option)))
    }

    /// Whether the column only numbers the rows: by its header, and by never giving two cards the same.
    pub fn is_serial(&self, column: usize) -> bool {
        let header = identity(self.header.text(column));
        let mut numbers: Vec<i64> = self.column(column).filter_map(|(_, text)| read_number(text)).collect();
        let counts_up = numbers.len() > 1 && numbers.iter().zip(1..).all(|(&number, place)| number == place);
        numbers.sort_unstable();
        let all_differ = numbers.len() > 3 && numbers.is_sorted_by(|a, b| a < b);
        SERIALS.contains(&header.as_str())
            || (QUANTITIES_OR_SERIALS.contains(&header.as_str()) && (counts_up || all_differ))
    }

    /// Whether its header says that it holds sentences.
    pub fn is_prose(&self, column: usize) -> bool {
        self.keywords[column].split('_').any(|word| PROSE.contains(&word))
    }

    /// The cards that have something in that column, and what.
    pub fn column(&self, column: usize) -> impl Iterator<Item = (&Row, &str)> {
        self.rows.iter().map(move |row| (row, row.text(column))).filter(|(_, text)| !is_blank(text))
    }
}
