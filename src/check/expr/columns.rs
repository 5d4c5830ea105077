//! What rules can do with a column: test a yes or no, go through a list, and be told why it holds no numbers.

use std::collections::{HashMap, HashSet};

use super::ExprChecker;
use crate::bits::Bits;
use crate::check::env::column::Cell;
use crate::diagnostic::Diagnostic;
use crate::load::sheet::cells::read_number;
use crate::load::sheet::cells::{as_keyword, brief, identity, is_blank, items, truth};
use crate::model::reading::Form;
use crate::model::{Expr, Fold, Kind, NONE, Node, Prim, Type, Value};
use crate::source::Span;
use crate::syntax::ast::{Name, Namespace};

impl ExprChecker<'_, '_> {
    /// `fact` of a value, or `blank` where there is none.
    fn of_value(&mut self, value: Expr, ty: Type, blank: Value, fact: impl Fn(i64) -> Value) -> Expr {
        let span = value.span;
        let entry = |value: i64| if value == NONE { blank.clone() } else { fact(value) };
        if let Node::Lookup(table, card) = value.node {
            return self.env.lookup(table.iter().map(Value::one).map(entry).collect(), *card, ty, span);
        }
        let Type::One(kind) = value.ty else { return value };
        let table = (0..self.env.world.extent(kind) as i64).map(entry).collect();
        let (mut bindings, none) = (Vec::new(), Expr::constant(Value::NONE, value.ty, span));
        let value = self.share("value", value, &mut bindings);
        let is_blank = Expr::call(Prim::Equal, [value.clone(), none], Type::TRUTH, span);
        let found = self.env.lookup(table, Expr { optional: false, ..value }, ty, span);
        Expr::choose(is_blank, Expr::constant(blank, ty, span), found, span).within(bindings)
    }

    /// The number that `numbers` has for a value, or `none`.
    fn as_number(&mut self, value: Expr, numbers: &HashMap<i64, i64>) -> Expr {
        self.of_value(value, Type::NUMBER, Value::NONE, |value| {
            Value::One(numbers.get(&value).copied().unwrap_or(NONE))
        })
    }

    /// A blank is a no.
    pub fn as_truth(&mut self, value: Expr) -> Expr {
        let cells = self.env.tables.column_of(value.ty).into_iter().flat_map(|(_, column)| {
            let yeses = column.cells.iter().filter(|cell| truth(cell.text()) == Some(true));
            yeses.filter_map(|cell| column.values.get(&identity(cell.text())).copied())
        });
        let yeses: Vec<i64> = cells.collect();
        self.of_value(value, Type::TRUTH, false.into(), |value| yeses.contains(&value).into())
    }

    /// The pattern that a cell names. A blank reaches nothing.
    pub fn as_pattern(&mut self, value: Expr) -> Expr {
        let span = value.span;
        let Some(nothing) = self.env.intern_pattern(&[], span) else { return Expr::unknown(span) };
        let Some((_, column)) = self.env.tables.column_of(value.ty) else { return value };
        let (mut patterns, mut used) = (HashMap::new(), Vec::new());
        for cell in column.cells.iter().filter(|cell| !is_blank(cell.text())) {
            let Some((name, pattern)) = self.env.pattern_called(&as_keyword(cell.text())) else {
                let error = cell.fault(&format!("there is no pattern called `{}`", brief(cell.text())));
                let known = self.env.world.pattern_names.iter().map(|named| &named.0);
                let error = error.suggest_or_list(&as_keyword(cell.text()), "patterns", known);
                return self.fail(error.also(span, "this needs a pattern"));
            };
            patterns.extend(column.values.get(&identity(cell.text())).map(|&value| (value, *pattern)));
            used.extend(self.env.book.get(Namespace::Pattern, name));
        }
        used.into_iter().for_each(|entry| self.env.index.refer_to_entry(span, entry));
        self.of_value(value, Type::PATTERN, nothing.into(), |value| {
            patterns.get(&value).copied().unwrap_or(nothing).into()
        })
    }

    /// The items of a list. Any other value is its own only item, and a blank has none.
    pub fn as_items(&mut self, value: Expr) -> Expr {
        let Some((property, column)) = self.env.tables.column_of(value.ty) else { return value };
        let has_repeats = |cell: &&Cell| {
            let mut seen = HashSet::new();
            !items(cell.text()).into_iter().all(|item| seen.insert(identity(item)))
        };
        if let Some(cell) = column.cells.iter().find(has_repeats) {
            let warning = cell.fault("an item that is written twice counts only once").into_warning();
            self.env.diagnostics.warnings.push(warning.hint("to count things, give each a column of numbers"));
        }
        let lists = column.lists.clone();
        let items = |value: i64| lists.get(&value).copied().unwrap_or(Bits::single(value as usize)).into();
        self.of_value(value, Type::Set(Kind::Value(property)), Value::EMPTY, items)
    }

    /// `number in card.rolls`, for a column of lists of numbers.
    pub fn number_among_items(&mut self, number: &Expr, list: &Expr, span: Span) -> Option<Expr> {
        let (_, column) =
            self.env.own_column(list.ty).filter(|_| number.ty == Type::NUMBER && self.env.tables.has_lists(list.ty))?;
        let numbered = |item: &str| Some((*column.values.get(&identity(item))?, read_number(item)?));
        let numbers: HashMap<i64, i64> =
            column.cells.iter().flat_map(|cell| items(cell.text())).map(numbered).collect::<Option<_>>()?;
        let (local, item) = self.env.new_local("it", list.ty, false, span);
        let item = self.as_number(item, &numbers);
        let is_it = Expr::call(Prim::Equal, [item, number.clone().required()], Type::TRUTH, span);
        Some(Expr::each(Fold::Any, local, self.as_items(list.clone()), is_it, Type::TRUTH, span))
    }

    /// Warns where a card's list is taken as one value, unless it is `compared` with another whole list or a blank.
    pub fn warn_of_whole_list(&mut self, value: &Expr, compared: Option<&Expr>) {
        let Some((_, column)) = self.env.tables.column_of(value.ty).filter(|(_, column)| !column.lists.is_empty())
        else {
            return;
        };
        let mut read = value;
        while let Node::Require(inner) | Node::Let(_, _, inner) = &read.node {
            read = inner;
        }
        let is_whole = |other: &Expr| match &other.node {
            Node::Const(other) => *other == Value::NONE || column.lists.contains_key(&other.one()),
            _ => matches!(other.node, Node::Lookup(..)),
        };
        let list = column.cells.iter().find(|cell| items(cell.text()).len() > 1);
        let Some(list) = list.filter(|_| matches!(read.node, Node::Lookup(..))) else {
            return;
        };
        if column.form != Form::Text && !compared.is_some_and(is_whole) {
            let item = column.names.get(&identity(items(list.text())[0])).map_or("WORD", String::as_str);
            let text = self.env.text(value.span);
            self.env.diagnostics.warnings.push(
                Diagnostic::warning(value.span, "this takes a whole list as one value")
                    .also(list.row.span(list.column), format!("this is not the same as `{item}`"))
                    .hint(format!(
                        "to test for one item, write `{item} in {text}`; to go through them, `for item in {text}`"
                    )),
            );
        }
    }

    /// A comparison with a missing number is false, so a blank in a map's column would silently rule moves out.
    pub fn note_blanks(&mut self, column: &Name, per: Kind, ty: Type, values: &[Value]) {
        let blank = self.env.world.every(per).iter().find(|&index| values.get(index) == Some(&Value::NONE));
        if let Some(blank) = blank.filter(|_| ty == Type::NUMBER) {
            let (name, thing) = (&column.text, self.env.world.describe(Type::One(per), &blank.into()));
            let warning = Diagnostic::warning(
                column.span,
                format!("`{thing}` has no `{name}`, so any comparison with that is false"),
            );
            let hint = format!("give it one in a table, or write `(THING.{name} otherwise 0)`");
            self.env.diagnostics.blanks_read.push((name.clone(), Some(warning.hint(hint))));
        }
    }

    /// The values that a property's name stands for.
    pub fn listed_values(&mut self, property: usize, span: Span) -> Expr {
        let ty = Type::Set(Kind::Value(property));
        if let Some((name, column)) = self.env.own_column(ty).filter(|(_, column)| column.form == Form::Lists) {
            let warning = Diagnostic::warning(span, format!("`{name}` alone gives each whole list as one value"));
            let hint = format!(
                "for one card's, write `card.{name}`; for all the single items, declare them: `{}`",
                column.declaration(name)
            );
            self.env.diagnostics.warnings.push(warning.hint(hint));
        }
        let listed = self.env.world.properties[property].values.iter().filter(|value| value.is_listed);
        Expr::constant(listed.map(|value| value.value as usize).collect::<Bits>(), ty, span)
    }

    /// A value of such a column as a number, to compare with `other`. A word is `none`, and so equal to no number.
    pub fn for_comparing(&mut self, value: Expr, other: Type) -> Expr {
        let is_number = matches!(other, Type::NUMBER | Type::Numbers) && !value.ty.is_set();
        let Some(column) = self.env.mixed_column(value.ty).filter(|_| is_number) else { return value };
        let number = |text: &str| read_number(text).filter(|_| !text.starts_with('+'));
        let numbers = column
            .cells
            .iter()
            .filter_map(|cell| Some((*column.values.get(&identity(cell.text()))?, number(cell.text())?)));
        let numbers: HashMap<i64, i64> = numbers.collect();
        self.as_number(value, &numbers)
    }

    /// If one of the types is a number and the other a column's that has none, reports the cell that is to blame.
    pub fn refuse_as_number(&mut self, types: [Type; 2], span: Span) -> Option<Expr> {
        types.iter().find(|ty| matches!(ty, Type::One(Kind::Number) | Type::Numbers))?;
        let (name, column) = types.iter().find_map(|&ty| self.env.own_column(ty))?;
        let error = column.not_numbers(name)?.also(span, "this needs a number");
        Some(self.fail(error))
    }

    /// A column's own values are in the order of its rows, which sorting the sheet would change.
    pub fn check_order(&mut self, value: &Expr) {
        if self.env.passes_for_number(value.ty) {
            self.refuse_as_number([value.ty, Type::NUMBER], value.span);
        } else if let Some((name, column)) = self.env.own_column(value.ty) {
            let warning =
                Diagnostic::warning(value.span, format!("the order of `{name}` is only that of the table's rows"));
            let hint = format!("declare the order of the values, the lowest first: `{}`", column.declaration(name));
            self.env.diagnostics.warnings.push(warning.hint(hint));
        }
    }
}
