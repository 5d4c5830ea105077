//! The board and its regions.

use super::WorldBuilder;
use crate::bits::Bits;
use crate::check::resolve::Meaning;
use crate::compose::Entry;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::model::world::Region;
use crate::model::{Board, Expr, Type};
use crate::syntax::ast::{self, BoardShape, ExprKind, ItemKind, Name};

impl<'a> WorldBuilder<'_, 'a> {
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
            BoardShape::Drawn(drawing) => self.env.measure(drawing),
            BoardShape::Sized(width, height) => self
                .expr()
                .amount(width, 1, limits::COLUMNS, "columns")
                .zip(self.expr().amount(height, 1, limits::SET_SIZE, "rows")),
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
        self.env.world.board = Board {
            width,
            height,
            hex: hex || board.hex,
            wraps_sides: board.wraps_sides,
            wraps_ends: board.wraps_ends,
            cells,
            ..Board::default()
        };
    }

    /// A version's cells: one set, or one for each player. A player whom it leaves out keeps any `previous` part.
    fn region_cells(&mut self, entry: &'a Entry<'a>) -> (bool, Vec<Bits>) {
        let ItemKind::Region(areas) = &entry.item.kind else { return (false, vec![Bits::EMPTY]) };
        let previous = entry.previous.as_deref().filter(|_| areas.iter().any(|(area, _)| area.mentions("previous")));
        let previous = previous.map(|previous| self.region_cells(previous));
        let names_owners = areas.iter().any(|(_, owner)| owner.is_some());
        let per_player = names_owners || previous.as_ref().is_some_and(|(per_player, _)| *per_player);
        let before =
            |owner: usize| previous.as_ref().map(|(per_player, cells)| cells[if *per_player { owner } else { 0 }]);
        let mut cells = vec![None; if per_player { self.env.world.players.len() } else { 1 }];
        self.scope.entry = Some(entry);
        for (area, owner) in areas {
            let owners: Vec<usize> = match owner {
                Some(owner) => {
                    let owner = self
                        .expr()
                        .fixed(&ast::Expr { kind: ExprKind::Name(owner.clone()), span: owner.span }, Type::PLAYER);
                    owner.map(|player| player.index()).into_iter().collect()
                }
                None if names_owners => {
                    self.report(
                        Diagnostic::error(area.span, "whose is this part of the region?")
                            .hint("add `for` and a player, like the other parts"),
                    );
                    Vec::new()
                }
                None => (0..cells.len()).collect(),
            };
            for owner in owners {
                let (mut checker, previous) = (self.expr(), Name { text: "previous".to_string(), span: area.span });
                before(owner)
                    .inspect(|&cells| checker.scope.bind(&previous, Expr::constant(cells, Type::CELLS, area.span)));
                let area = checker.fixed(area, Type::CELLS);
                *cells[owner].get_or_insert(Bits::EMPTY) |= area.map_or(Bits::EMPTY, |area| area.set());
            }
        }
        self.expr().check_stack(entry, Type::CELLS);
        let whole = |(owner, cells): (usize, Option<Bits>)| cells.or(before(owner)).unwrap_or(Bits::EMPTY);
        (per_player, cells.into_iter().enumerate().map(whole).collect())
    }

    pub fn declare_region(&mut self, entry: &'a Entry<'a>) {
        let (name, (per_player, cells)) = (entry.name, self.region_cells(entry));
        let meaning = match per_player {
            true => Meaning::PerPlayer(cells.iter().map(|&cells| cells.into()).collect(), Type::CELLS),
            false => Meaning::Constant(cells[0].into(), Type::CELLS),
        };
        self.declare(name, meaning);
        let regions = cells.into_iter().enumerate().map(|(player, cells)| Region {
            name: name.text.clone(),
            owner: per_player.then_some(player.into()),
            cells,
        });
        self.env.world.regions.extend(regions);
    }
}
