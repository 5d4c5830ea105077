//! Patterns as they are drawn.

use super::WorldBuilder;
use crate::bits::Bits;
use crate::check::resolve::Meaning;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::model::board::Offset;
use crate::model::{Type, Value};
use crate::syntax::ast::{Drawing, ItemKind, Name, Namespace};

impl WorldBuilder<'_, '_> {
    pub fn declare_pattern(&mut self, name: &Name, drawing: &Drawing) {
        let offsets = self.offsets(name, drawing).unwrap_or_default();
        let pattern = self.env.intern_pattern(&offsets, name.span).unwrap_or(0);
        self.env.world.pattern_names.push((name.text.clone(), pattern));
        self.declare(name, Meaning::Constant(pattern.into(), Type::PATTERN));
    }

    /// The patterns that are drawn inside cards' rules. Where several could be a card's, its own comes before a set's.
    pub fn declare_card_patterns(&mut self) {
        let mut entries: Vec<_> =
            self.env.book.all(Namespace::Pattern).filter_map(|one| Some((one, one.holder()?))).collect();
        entries.sort_by_key(|(entry, holder)| (entry.item.own_name().text, holder.namespace == Namespace::Card));
        for same in entries.chunk_by(|a, b| a.0.item.own_name().text == b.0.item.own_name().text) {
            let name = same[0].0.item.own_name();
            let nothing = self.env.intern_pattern(&[], name.span).unwrap_or(0);
            let mut table = vec![Value::from(nothing); self.env.world.cards.len().max(1)];
            for (entry, holder) in same {
                let ItemKind::Pattern(drawing) = &entry.item.kind else { continue };
                self.scope.entry = Some(entry);
                self.env.index.refer_to_entry(entry.name.span, entry);
                let (offsets, cards) = (self.offsets(entry.name, drawing), self.expr().holder_cards(holder));
                let cards = self.expr().constant(&cards).map_or(Bits::EMPTY, |cards| cards.set());
                if let Some(offsets) = offsets.filter(|_| !cards.is_empty()) {
                    let pattern = self.env.intern_pattern(&offsets, entry.name.span).unwrap_or(0);
                    self.env.world.pattern_names.push((entry.name.text.clone(), pattern));
                    cards.iter().for_each(|card| table[card] = pattern.into());
                }
            }
            if let Some(other) = self.env.book.get(Namespace::Pattern, &name.text) {
                let error = Diagnostic::error(name.span, format!("the game has a pattern called `{}` too", name.text));
                self.report(error.also(other.name.span, "it is here").hint("give one of them another name"));
            }
            let table: std::sync::Arc<[Value]> = table.into();
            self.env.world.card_patterns.push((name.text.clone(), table.clone()));
            self.declare(&name, Meaning::CardPattern(table));
        }
    }

    fn offsets(&mut self, name: &Name, drawing: &Drawing) -> Option<Vec<Offset>> {
        let (width, height) = self.env.measure(drawing)?;
        if width.max(height) > 2 * limits::COLUMNS {
            self.report(Diagnostic::error(
                name.span,
                format!("a pattern can be at most {} marks across", 2 * limits::COLUMNS),
            ));
            return None;
        }
        let (mut centres, mut hits) = (Vec::new(), Vec::new());
        for (index, mark) in drawing.rows.iter().rev().flatten().enumerate() {
            let at = ((index % width) as i32, (index / width) as i32);
            match mark.text.as_str() {
                "." | "-" => {}
                "x" | "X" => hits.push(at),
                "@" => centres.push((at, mark.span)),
                other => {
                    let error = Diagnostic::error(mark.span, format!("`{other}` is not a mark for a pattern"));
                    self.report(error.hint("write `@` for the starting cell, `x` for a cell that is reached, `.` for one that is not, and a space between marks"));
                    return None;
                }
            }
        }
        match centres[..] {
            [((x, y), _)] => return Some(hits.iter().map(|hit| (hit.0 - x, hit.1 - y)).collect()),
            [] => self.report(
                Diagnostic::error(name.span, format!("the pattern `{}` has no starting cell", name.text))
                    .hint("mark it with `@`"),
            ),
            [(_, first), (_, second), ..] => {
                self.report(Diagnostic::error(second, "a pattern has one starting cell").also(first, "this is another"))
            }
        }
        None
    }
}
