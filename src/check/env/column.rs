//! What one column holds, judged from its cells in every table of the game.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::bits::Bits;
use crate::diagnostic::Diagnostic;
use crate::load::sheet::cells::read_number;
use crate::load::sheet::cells::{
    as_keyword, identity, is_numeral, is_spreadsheet_error, is_term, items, truth, whole_number,
};
use crate::load::sheet::{Row, Sheet};
use crate::load::workbook::NOT_WORKED_OUT;
use crate::model::reading::Form;
use crate::source::Edition;

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub sheet: &'a Sheet,
    pub row: &'a Row,
    pub column: usize,
}

impl<'a> Cell<'a> {
    pub fn text(self) -> &'a str {
        self.row.text(self.column)
    }

    pub fn fault(self, cause: &str) -> Diagnostic {
        self.sheet.fault(self.row, self.column, cause)
    }

    /// The error for a cell whose formula has no result.
    pub fn formula_fault(self) -> Option<Diagnostic> {
        let (cause, hint) = match self.text() {
            NOT_WORKED_OUT => (
                "this formula was saved without its result".to_string(),
                "open the workbook in a spreadsheet program, and save it",
            ),
            text if is_spreadsheet_error(text) => {
                (format!("the formula here gives `{text}`"), "mend the formula, or leave the cell blank")
            }
            _ => return None,
        };
        Some(self.fault(&cause).hint(hint))
    }
}

pub struct Column<'a> {
    pub form: Form,
    /// Those that are not blank.
    pub cells: Vec<Cell<'a>>,
    /// Whether a `property` line lists its values. If none does, they are whatever its cells hold.
    pub is_declared: bool,
    /// Whether its name is anywhere in the rules.
    pub is_mentioned: bool,
    /// What rules call each value, by its identity.
    pub names: HashMap<String, String>,
    /// The keywords that are no value's name because several would have them, with a cell for each of those.
    pub ambiguous: HashMap<String, Vec<Cell<'a>>>,
    /// The values so far, by identity.
    pub values: HashMap<String, i64>,
    /// The items of each value that is a list.
    pub lists: BTreeMap<i64, Bits>,
    /// Errors that count once a rule reads the column.
    pub faults: Vec<Diagnostic>,
    pub is_read: bool,
    /// Whether a rule may compare it with a number that is in it, as in `rank == 10` beside `rank == king`.
    pub numbers_are_names: bool,
}

impl<'a> Column<'a> {
    /// `places` are the tables that have it, and where. The first declares it.
    pub fn survey(places: &[(&'a Sheet, usize)], is_declared: bool, is_mentioned: bool, edition: Edition) -> Self {
        let cells_of = |&(sheet, column): &(&'a Sheet, usize)| {
            sheet.column(column).map(move |(row, _)| Cell { sheet, row, column })
        };
        let cells: Vec<Cell> = places.iter().flat_map(cells_of).collect();
        let (first, first_column) = places[0];
        let written = || first.rows.iter().map(|row| row.text(first_column)).filter(|text| !text.is_empty());
        let is_mostly_numerals = 2 * written().filter(|text| is_numeral(text)).count() >= written().count();
        let mut others = cells.iter().map(|cell| cell.text()).filter(|text| read_number(text).is_none()).peekable();
        let form = match edition {
            _ if is_declared => Form::Words,
            Edition::First if is_mostly_numerals => Form::Numbers,
            Edition::First => Form::Words,
            Edition::Current if others.peek().is_none() => Form::Numbers,
            Edition::Current if is_mostly_numerals || first.is_prose(first_column) => Form::Text,
            Edition::Current => form_of_words(&cells, is_mentioned),
        };
        let numbers_are_names =
            !is_mostly_numerals || !others.any(|text| text.contains(char::is_numeric) && !text.starts_with('+'));
        let mut column = Self {
            form,
            cells,
            is_declared,
            is_mentioned,
            names: HashMap::new(),
            ambiguous: HashMap::new(),
            values: HashMap::new(),
            lists: BTreeMap::new(),
            faults: Vec::new(),
            is_read: false,
            numbers_are_names,
        };
        if form != Form::Numbers {
            column.name_values();
        }
        column
    }

    /// A value goes by its keyword. Where that would merge it with another, its signs are spelt out.
    fn name_values(&mut self) {
        let whole: Vec<(&str, Cell)> = self.cells.iter().map(|&cell| (cell.text(), cell)).collect();
        let listed = self.cells.iter().flat_map(|&cell| items(cell.text()).into_iter().map(move |item| (item, cell)));
        let listed: Vec<(&str, Cell)> = listed.filter(|_| self.is_mentioned || self.form == Form::Lists).collect();
        let mut taken = HashSet::new();
        // Whole cells choose first, so that a list in one row does not rename the value in another.
        for texts in [whole, listed] {
            let mut by_keyword: BTreeMap<String, BTreeMap<String, Cell>> = BTreeMap::new();
            for (text, cell) in texts {
                let identity = identity(text);
                let keyword = if read_number(text).is_some() { identity.clone() } else { as_keyword(text) };
                if !self.names.contains_key(&identity) {
                    by_keyword.entry(keyword).or_default().entry(identity).or_insert(cell);
                }
            }
            let mut spelt = Vec::new();
            for (keyword, rivals) in by_keyword {
                let heir = rivals.keys().find(|identity| rivals.len() == 1 || **identity == keyword);
                let heir = heir.filter(|_| !keyword.is_empty() && taken.insert(keyword.clone()));
                spelt.extend(rivals.keys().filter(|identity| Some(*identity) != heir).cloned());
                match heir {
                    Some(identity) => drop(self.names.insert(identity.clone(), keyword)),
                    None => drop(self.ambiguous.insert(keyword, rivals.into_values().collect())),
                }
            }
            for identity in spelt {
                let mut names =
                    std::iter::once(identity.clone()).chain((2..).map(|number| format!("{identity}_{number}")));
                let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
                self.names.insert(identity, name);
            }
        }
    }

    /// Whether some cells look like numbers, so that the order of its values could be taken for theirs.
    pub fn has_numerals(&self) -> bool {
        self.cells.iter().any(|cell| is_numeral(cell.text()))
    }

    /// The error for a rule that takes it for numbers.
    pub fn not_numbers(&self, name: &str) -> Option<Diagnostic> {
        const MOST_NAMED: usize = 8;
        let mut wrong = self.cells.iter().filter_map(|cell| Some((cell, whole_number(cell.text()).err()?)));
        let (cell, cause) = wrong.next()?;
        if let Some(fault) = cell.formula_fault() {
            return Some(fault);
        }
        let mut error = cell.fault(&cause);
        let mut rows: Vec<String> = wrong.take(MOST_NAMED + 1).map(|(cell, _)| cell.row.number.to_string()).collect();
        if rows.len() > MOST_NAMED {
            rows[MOST_NAMED] = "more".to_string();
        }
        if !rows.is_empty() {
            let rows =
                format!("{} {}", if rows.len() == 1 { "row" } else { "rows" }, crate::diagnostic::listed(&rows, "and"));
            error.details.push(format!("the same goes for {rows}"));
        }
        Some(
            error
                .hint("type a whole number there, or leave it blank and have the rule say `... otherwise 0`")
                .hint(format!("or declare the order of the values, the lowest first: `{}`", self.declaration(name))),
        )
    }

    /// A `property` line with its values: the numbers rising, and then the words as they come.
    pub fn declaration(&self, name: &str) -> String {
        const MOST_SHOWN: usize = 12;
        let mut seen = HashSet::new();
        let texts = self
            .cells
            .iter()
            .flat_map(|cell| if self.form == Form::Lists { items(cell.text()) } else { vec![cell.text()] });
        let mut values: Vec<&str> = texts
            .filter_map(|text| self.names.get(&identity(text)))
            .map(String::as_str)
            .filter(|name| seen.insert(*name))
            .collect();
        values.sort_by_key(|name| name.parse::<i64>().unwrap_or(i64::MAX));
        if values.len() > MOST_SHOWN {
            values.splice(MOST_SHOWN.., ["..."]);
        }
        format!("property {name} = {}", values.join(", "))
    }
}

/// For cells that are mostly not numbers. Rules can name a value of any form: this decides how it is shown.
fn form_of_words(cells: &[Cell], is_mentioned: bool) -> Form {
    let Cell { sheet, column, .. } = cells[0];
    let texts = || cells.iter().map(|cell| cell.text());
    // `X` or `N` all the way down is more likely a cost or a direction.
    let is_answer = || {
        texts().any(|text| text.len() > 1 || truth(text) != truth(cells[0].text()))
            || sheet.header.text(column).ends_with('?')
            || (cells.len() < sheet.rows.len() && truth(cells[0].text()) == Some(true))
    };
    let is_item = |text: &str| is_term(text, 3) && !text.ends_with('.');
    if texts().all(|text| truth(text).is_some()) && is_answer() {
        Form::Truths
    } else if texts().all(|text| is_term(text, if is_mentioned { usize::MAX } else { 2 }) && !text.ends_with('.')) {
        Form::Words
    } else if texts().any(|text| items(text).len() > 1) && texts().all(|text| items(text).into_iter().all(is_item)) {
        Form::Lists
    } else {
        Form::Text
    }
}
