//! Chance in an example: picks come out as its `chance` lines say, and otherwise at random.

use std::collections::VecDeque;

use crate::diagnostic::Diagnostic;
use crate::engine::chance::Chance;
use crate::engine::chance::Stream;
use crate::engine::{Status, Table};
use crate::source::Span;

pub struct Scripted<'a> {
    stream: Option<Stream>,
    coming: VecDeque<(&'a str, Span)>,
}

impl<'a> Scripted<'a> {
    /// Takes the table's stream, so that it waits at each chance event.
    pub fn new(table: &mut Table) -> Self {
        Self { stream: table.chance.take(), coming: VecDeque::new() }
    }

    pub fn expect(&mut self, outcome: &'a str, span: Span) {
        self.coming.push_back((outcome, span));
    }

    pub fn settle(&mut self, table: &mut Table) -> Result<(), Diagnostic> {
        while let (Status::Chance(chance), Some(stream)) = (table.status(), &mut self.stream) {
            match self.coming.pop_front_if(|_| !matches!(chance, Chance::Shuffle { .. })) {
                Some((outcome, span)) if !table.settle(&[outcome]) => {
                    return Err(Diagnostic::error(
                        span,
                        format!("the next random pick cannot come out as `{outcome}`"),
                    ));
                }
                Some(_) => {}
                None => table.settle_at_random(stream),
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), Diagnostic> {
        self.coming.front().map_or(Ok(()), |(_, span)| {
            Err(Diagnostic::error(*span, "no random pick followed this")
                .hint("`chance` goes before the `play` whose pick it fixes"))
        })
    }
}
