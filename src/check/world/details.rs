//! The further columns of a table of places or routes, such as `colour` or `points`.

use super::WorldBuilder;
use crate::check::resolve::Meaning;
use crate::compose::Entry;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::load::sheet::cells::{brief, identity, is_blank, is_numeral, is_spreadsheet_error, truth, whole_number};
use crate::model::world::{self, PropertyValue};
use crate::model::{Kind, Type, Value};
use crate::syntax::ast::{Detail, Name};

/// For each place, or each route: its cells, and the line that brought it.
pub struct Details<'a> {
    pub per: Kind,
    pub rows: Vec<(Vec<Detail>, Option<&'a Entry<'a>>)>,
}

impl<'a> WorldBuilder<'_, 'a> {
    /// A column that no rule file mentions is passed over, whatever is in it.
    pub fn declare_details(&mut self, Details { per, rows }: Details<'a>) {
        let mut done: Vec<&str> = Vec::new();
        for (header, entry) in rows.iter().flat_map(|(cells, entry)| cells.iter().map(move |cell| (&cell.0, *entry))) {
            let is_mentioned = header.text == "kind" || self.env.bundle.words.contains(&header.text);
            if done.contains(&header.text.as_str()) || !is_mentioned {
                continue;
            }
            done.push(&header.text);
            self.scope.entry = entry;
            let cell =
                |cells: &'_ [Detail]| cells.iter().find(|cell| cell.0.text == header.text).map(|cell| cell.1.clone());
            let cells: Vec<Option<Name>> =
                rows.iter().map(|row| cell(&row.0).filter(|cell| !is_blank(&cell.text))).collect();
            let (ty, values) = self.column_values(header, &cells);
            let detail = world::Detail { name: header.text.clone(), per, ty, values: values.into() };
            self.declare(header, Meaning::Detail(per, ty, detail.values.clone()));
            self.env.world.details.push(detail);
        }
    }

    fn column_values(&mut self, header: &Name, cells: &[Option<Name>]) -> (Type, Vec<Value>) {
        let filled = || cells.iter().flatten();
        let numerals = filled().filter(|cell| is_numeral(&cell.text)).count();
        if let Some(broken) = filled().find(|cell| is_spreadsheet_error(&cell.text)) {
            self.report(Diagnostic::error(broken.span, format!("the sheet's formula gave `{}` here", broken.text)));
        }
        if 2 * numerals > filled().count() {
            let mut number = |cell: &Name| {
                let fault = |cause| {
                    self.report(Diagnostic::error(cell.span, format!("in the column `{}`, {cause}", header.text)))
                };
                whole_number(&cell.text).map_err(fault).map_or(Value::NONE, Value::One)
            };
            return (Type::NUMBER, cells.iter().map(|cell| cell.as_ref().map_or(Value::NONE, &mut number)).collect());
        }
        if filled().all(|cell| truth(&cell.text).is_some()) {
            let is_yes = |cell: &Option<Name>| cell.as_ref().is_some_and(|cell| truth(&cell.text) == Some(true));
            return (Type::TRUTH, cells.iter().map(|cell| is_yes(cell).into()).collect());
        }
        // With the words of the cards' column of that name, `card.colour == place.colour` works.
        let properties = &self.env.world.properties;
        let shared = properties
            .iter()
            .position(|one| one.name == header.text && matches!(one.kind, Kind::Value(_)) && !one.numeric);
        let property = shared.unwrap_or_else(|| self.new_kind(&header.text));
        let values =
            cells.iter().map(|cell| cell.as_ref().map_or(Value::NONE, |cell| self.word(property, cell))).collect();
        (Type::One(Kind::Value(property)), values)
    }

    fn word(&mut self, property: usize, cell: &Name) -> Value {
        let (word, values) = (identity(&cell.text), &mut self.env.world.properties[property].values);
        if let Some(known) = values.iter().find(|value| value.name.to_lowercase() == word) {
            return Value::One(known.value);
        }
        let value = values.iter().map(|value| value.value + 1).max().unwrap_or(0);
        if value >= limits::SET_SIZE as i64 {
            let message = format!(
                "a column can have at most {} different words, and `{}` is one more",
                limits::SET_SIZE,
                brief(&cell.text)
            );
            self.report(Diagnostic::error(cell.span, message));
            return Value::NONE;
        }
        let (spellings, typed) = (vec![word.clone()], (word != cell.text).then(|| cell.text.clone()));
        values.push(PropertyValue { name: word.clone(), spellings, value, is_listed: false, typed });
        let name = Name { text: word, span: cell.span };
        self.declare(&name, Meaning::Constant(Value::One(value), Type::One(Kind::Value(property))));
        self.make_weak(&name);
        Value::One(value)
    }
}
