//! Actions, with their bodies and timings.

use super::StmtChecker;
use crate::check::expr::{Heading, Nested, answers_to, declaration};
use crate::model::Type;
use crate::model::rules::Action;
use crate::syntax::ast::{ItemKind, Name};

impl StmtChecker<'_, '_> {
    /// Checks the names that restrictions, allowances and timings attach themselves to.
    pub fn check_references(&mut self) {
        let book = self.expr.env.book;
        book.schedule.timings.iter().for_each(|names| drop(self.expr.actions_named(names)));
        for entry in book.entries() {
            if let ItemKind::Proviso { actions, .. } = &entry.item.kind {
                self.expr.actions_named(actions);
            }
        }
    }

    pub fn action(&mut self, index: usize) -> Action {
        let entry = self.expr.env.actions[index];
        let span = entry.name.span;
        let (me, chooser) = self.expr.env.new_local("me", Type::PLAYER, false, span);
        let Heading { conditions, choices, scope, is_absent } = self.expr.heading(entry, chooser, &[], span);
        let before = self.checkpoint();
        let mut body = self.in_scope(scope, |checker| checker.body_of(entry, false));
        if is_absent {
            body.clear();
            self.leave_out(before);
        }
        let follows = |names: &&[Name]| names.iter().any(|name| answers_to(entry, &name.text));
        let timings = self
            .expr
            .env
            .book
            .schedule
            .timings
            .iter()
            .enumerate()
            .filter(|(_, names)| follows(names))
            .map(|(timing, _)| timing)
            .collect();
        let is_secret = declaration(entry).is_some_and(|action| action.is_secret);
        Action { name: entry.name.text.clone(), span, me, conditions, choices, body, timings, prompt: None, is_secret }
    }
}
