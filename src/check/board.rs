//! The board and its regions.

use super::Checker;
use super::meanings::Meaning;
use crate::bits::Bits;
use crate::compose::Entry;
use crate::diagnostic::{Diagnostic, counted};
use crate::limits;
use crate::model::world::Region;
use crate::model::{Board, Type};
use crate::syntax::ast::ExprKind;
use crate::syntax::ast::{self, BoardShape, Drawing, ItemKind, Name};

impl Checker<'_> {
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

    pub fn declare_board(&mut self, board: &ast::Board, entry: &Entry) {
        let span = entry.name.span;
        let shaped = entry.versions().find_map(|version| match &version.item.kind {
            ItemKind::Board(ast::Board { shape: Some(shape), hex, .. }) => Some((shape, *hex)),
            _ => None,
        });
        let Some((shape, hex)) = shaped else {
            let error = Diagnostic::error(span, "what shape is the board?");
            return self.report(error.hint("give its size, as in `board 3 by 3`, or draw it between `{` and `}`"));
        };
        let size = match shape {
            BoardShape::Drawn(drawing) => self.measure(drawing),
            BoardShape::Sized(width, height) => {
                self.amount(width, 1, limits::COLUMNS, "columns").zip(self.amount(height, 1, limits::SET_SIZE, "rows"))
            }
        };
        let Some((width, height)) = size else { return };
        if width > limits::COLUMNS || width * height > limits::SET_SIZE {
            let limit = format!(
                "a board can have at most {} columns, and {} cells counting its gaps",
                limits::COLUMNS,
                limits::SET_SIZE
            );
            return self
                .report(Diagnostic::error(span, format!("a board of {width} by {height} is too large")).hint(limit));
        }
        let mut cells = Bits::below(width * height);
        let mut marked: Vec<(&Name, Bits)> = Vec::new();
        if let BoardShape::Drawn(drawing) = shape {
            for (cell, mark) in drawing.rows.iter().rev().flatten().enumerate() {
                match mark.text.as_str() {
                    "." => {}
                    "-" => cells.remove(cell),
                    text if text.chars().count() > 1 || !text.starts_with(char::is_alphabetic) => self.report(
                        Diagnostic::error(mark.span, format!("`{text}` is not a mark for a cell"))
                            .hint("write `.` for a cell, a letter for a cell in a region, `-` for a gap, and a space between marks"),
                    ),
                    text => match marked.iter_mut().find(|(known, _)| known.text == text) {
                        Some((_, cells)) => cells.insert(cell),
                        None => marked.push((mark, Bits::single(cell))),
                    },
                }
            }
        }
        if cells.is_empty() {
            self.report(Diagnostic::error(span, "this board has no cells").hint("write `.` for a cell; `-` is a gap"));
        }
        marked.into_iter().for_each(|(mark, cells)| self.declare(mark, Meaning::Constant(cells.into(), Type::CELLS)));
        self.world.board = Board {
            width,
            height,
            hex: hex || board.hex,
            wraps_sides: board.wraps_sides,
            wraps_ends: board.wraps_ends,
            cells,
        };
    }

    pub fn declare_region(&mut self, name: &Name, areas: &[(ast::Expr, Option<Name>)]) {
        let per_player = areas.iter().any(|(_, owner)| owner.is_some());
        let mut cells = vec![Bits::EMPTY; if per_player { self.world.players.len() } else { 1 }];
        for (area, owner) in areas {
            let owner = match owner {
                Some(owner) => self
                    .fixed(&ast::Expr { kind: ExprKind::Name(owner.clone()), span: owner.span }, Type::PLAYER)
                    .map(|player| player.index()),
                None if per_player => {
                    self.report(
                        Diagnostic::error(area.span, "whose is this part of the region?")
                            .hint("add `for` and a player, like the other parts"),
                    );
                    None
                }
                None => Some(0),
            };
            if let Some((owner, area)) = owner.zip(self.fixed(area, Type::CELLS)) {
                cells[owner] |= area.set();
            }
        }
        let meaning = match per_player {
            true => Meaning::PerPlayer(cells.iter().map(|&cells| cells.into()).collect(), Type::CELLS),
            false => Meaning::Constant(cells[0].into(), Type::CELLS),
        };
        self.declare(name, meaning);
        let regions = cells.into_iter().enumerate().map(|(player, cells)| Region {
            name: name.text.clone(),
            owner: per_player.then_some(player),
            cells,
        });
        self.world.regions.extend(regions);
    }
}
