//! Whether any rule reads a column such as `Qty`, and so takes it for a property rather than a number of copies.

use std::collections::HashSet;

use crate::compose::{Houses, compose};
use crate::load::Bundle;
use crate::load::sheet::Copies;
use crate::source::Span;
use crate::syntax::ast::{Change, ExampleLine, Item, ItemKind};

/// The answer holds under every choice of house rules, so that switching one never changes the deck unasked.
pub fn quantities_read(bundle: &Bundle) -> HashSet<String> {
    let usual = bundle.sheets.values().flatten().filter_map(|sheet| match sheet.copies {
        Copies::Usual(column) => Some(sheet.keywords[column].clone()),
        _ => None,
    });
    let suspects: HashSet<String> = usual.filter(|keyword| bundle.words.contains(keyword)).collect();
    let mut read = HashSet::new();
    if suspects.is_empty() {
        return read;
    }
    // `count` and `amount` are everyday words, so only checking the rules can tell.
    let mut check = |with: &[String], without: &[String], example: Option<&[ExampleLine]>| {
        let Some(book) = compose(bundle, with, without).ok().filter(|_| read.len() < suspects.len()) else { return };
        let columns = super::check(bundle, &book, &suspects, &[], example, &[]).columns_read;
        read.extend(columns.into_iter().filter(|name| suspects.contains(name)));
    };
    let mentions = |span: Span| suspects.iter().any(|keyword| bundle.sources.text(span).contains(keyword));
    let houses = Houses::collect(bundle, &mut Vec::new());
    let on_by_default: Vec<String> = houses.on_by_default.iter().map(ToString::to_string).collect();
    check(&[], &[], None);
    if !on_by_default.is_empty() {
        check(&[], &on_by_default, None);
    }
    for (house, _) in houses.all.iter().filter(|(house, _)| mentions(house.span)) {
        let rivals: Vec<String> = houses.excluded_by(house).into_iter().map(String::from).collect();
        check(std::slice::from_ref(&house.name.text), &rivals, None);
    }
    for change in bundle.units.iter().flat_map(|unit| &unit.file.changes) {
        if let Change::Add(Item { kind: ItemKind::Example(example), .. }) = change
            && mentions(example.span)
        {
            check(&[], &[], example.lines(&bundle.sources).ok());
        }
    }
    read
}
