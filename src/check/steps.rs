//! Named steps, which other rules may replace, move, or add steps beside.

use super::{Checker, Scope};
use crate::compose::Entry;
use crate::diagnostic::Diagnostic;
use crate::model::{Block, Stmt, StmtKind};
use crate::syntax::ast::{self, Namespace};
use crate::syntax::ast::{Anchor, ItemKind};

impl<'a> Checker<'a> {
    /// A step where it is written, unless it has been moved.
    pub fn written_step(&mut self, step: &'a ast::Item) -> Block {
        match self
            .book
            .lookup(Namespace::Step, &step.name.text)
            .filter(|entry| std::ptr::eq(entry.original().item, step))
        {
            Some(entry) if self.book.step_anchor(entry).is_some() => Block::new(),
            Some(entry) => self.step(entry),
            // A later layer has given this name to a step of its own.
            None => self.block(step.body().map_or(&[], Vec::as_slice)),
        }
    }

    /// A step, between those that were added before and after it. A removed step keeps its place.
    fn step(&mut self, entry: &'a Entry<'a>) -> Block {
        let book = self.book;
        let mut neighbours: Vec<(bool, &'a Entry<'a>)> = book
            .known(Namespace::Step)
            .filter_map(|other| {
                Some((book.step_anchor(other).filter(|anchor| anchor.target.text == entry.name.text)?.after, other))
            })
            .collect();
        neighbours.sort_by_key(|(after, other)| (*after, other.original().origin.layer, &other.name.text));
        let mut block = Block::new();
        let beside = |checker: &mut Self, side: bool| -> Block {
            neighbours
                .iter()
                .filter(|(after, _)| *after == side)
                .flat_map(|(_, other)| {
                    checker.budgeted(other.name.span, |checker| checker.step(other)).unwrap_or_default()
                })
                .collect()
        };
        block.extend(beside(self, false));
        if let Some(body) = entry.item.body().filter(|_| !entry.removed) {
            self.used.extend(entry.versions().map(|version| version.name.span));
            // `previous` in a step as first written still means the rule around it.
            let scope = Scope {
                entry: entry.previous.as_ref().map_or(self.scope.entry, |_| Some(entry)),
                ..self.scope.clone()
            };
            let body = self.in_scope(scope, |checker| checker.block(body));
            block.push(Stmt { kind: StmtKind::Step(entry.name.text.clone(), body), span: entry.name.span });
        }
        block.extend(beside(self, true));
        block
    }

    /// Checks that every step which is added or moved has a place.
    pub fn check_step_places(&mut self) {
        let book = self.book;
        for Anchor { target, .. } in book.all(Namespace::Step).filter_map(|step| book.step_anchor(step)) {
            if !book.has_heard_of(Namespace::Step, &target.text) {
                self.report(book.unknown(Namespace::Step, target));
            }
        }
        for change in self.bundle.units.iter().flat_map(|unit| unit.file.all_changes()) {
            if let ast::Change::Add(ast::Item { name, kind: ItemKind::Step { anchor: None, .. }, .. }) = change {
                let error = Diagnostic::error(name.span, format!("when does the step `{}` happen?", name.text));
                self.report(error.hint(format!(
                    "place it against another, as in `step {} after OTHER`, or write it inside `setup` or `turn`",
                    name.text
                )));
            }
        }
    }
}
