//! Values, tables and patterns that are worked out before play begins.

use std::sync::Arc;

use super::Environment;
use crate::diagnostic::{Diagnostic, counted};
use crate::limits;
use crate::model::board::Offset;
use crate::model::eval::{Evaluated, Evaluator};
use crate::model::{Expr, Kind, Node, Type, Value, VariableId, World, ZoneId};
use crate::source::Span;
use crate::syntax::ast::{Drawing, Name};

impl Environment<'_> {
    /// Works a formula out, if it does not depend on the position. All such work shares one budget.
    pub fn evaluate(&self, expr: &Expr) -> Evaluated {
        let mut evaluator = Evaluator::new(&self.world, None);
        evaluator.parts_left = self.budget.parts_left.get();
        let value = evaluator.eval(expr);
        self.budget.parts_left.set(evaluator.parts_left);
        value
    }

    /// The entry of a fixed table.
    pub fn lookup(&mut self, table: Vec<Value>, index: Expr, ty: Type, span: Span) -> Expr {
        const ENTRIES_TO_A_PART: usize = 16;
        self.budget.grow(table.len().saturating_sub(limits::SET_SIZE) / ENTRIES_TO_A_PART);
        let table = self.lookups.get(&table[..]).cloned().unwrap_or_else(|| {
            let table: Arc<[Value]> = table.into();
            self.lookups.insert(table.clone());
            table
        });
        Expr::lookup(table, index, ty, span)
    }

    /// A fixed fact about each thing of a kind.
    pub fn tabled<I: From<usize>, V: Into<Value>>(
        &mut self,
        kind: Kind,
        subject: Expr,
        ty: Type,
        span: Span,
        fact: impl Fn(&World, I) -> V,
    ) -> Expr {
        let table: Vec<Value> =
            (0..self.world.extent(kind)).map(|index| fact(&self.world, index.into()).into()).collect();
        self.lookup(table, subject, ty, span)
    }

    pub fn zone_owner(&mut self, zone: Expr, span: Span) -> Expr {
        self.tabled(Kind::Zone, zone, Type::PLAYER, span, |world, zone: ZoneId| world.zones[zone].owner)
    }

    pub fn every(&self, kind: Kind, span: Span) -> Expr {
        Expr::constant(self.world.every(kind), Type::Set(kind), span)
    }

    pub fn variable(&self, variable: VariableId, index: Option<Expr>, span: Span) -> Expr {
        let declared = &self.world.variables[variable];
        Expr {
            optional: declared.optional,
            ..Expr::new(Node::Variable(variable, index.map(Box::new)), declared.ty, span)
        }
    }

    pub fn intern_pattern(&mut self, offsets: &[Offset], span: Span) -> Option<usize> {
        self.need_grid("a pattern", span)?;
        let turned: Vec<Vec<Offset>> = (0..4).map(|facing| self.world.board.turn_pattern(offsets, facing)).collect();
        let patterns = &mut self.world.patterns;
        if let Some(known) = patterns.chunks(4).position(|known| known[0] == turned[0]) {
            return Some(known * 4);
        }
        if patterns.len() == 4 * limits::PATTERNS || turned[0].len() > 8 * limits::SET_SIZE {
            self.report(Diagnostic::error(
                span,
                format!(
                    "a game can have at most {} patterns, stretched and joined ones included, of {} cells each",
                    limits::PATTERNS,
                    8 * limits::SET_SIZE
                ),
            ));
            return None;
        }
        patterns.extend(turned);
        Some(patterns.len() - 4)
    }

    /// A drawing's width and height, if its rows are equally long.
    pub fn measure(&mut self, drawing: &Drawing) -> Option<(usize, usize)> {
        let Some(first) = drawing.rows.first() else {
            self.report(Diagnostic::error(drawing.span, "this drawing is empty"));
            return None;
        };
        let whole = |row: &[Name]| row[0].span.to(row[row.len() - 1].span);
        if let Some(ragged) = drawing.rows.iter().find(|row| row.len() != first.len()) {
            self.report(
                Diagnostic::error(whole(ragged), "the rows of a drawing must be equally long")
                    .label(format!("this has {}", counted(ragged.len(), "mark")))
                    .also(whole(first), format!("this has {}", first.len()))
                    .hint("put a space between marks; on a board, `-` is a gap with no cell"),
            );
            return None;
        }
        Some((first.len(), drawing.rows.len()))
    }
}
