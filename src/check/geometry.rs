//! Boards, patterns, and the built-ins that use them.

use super::Checker;
use super::collections::Binder;
use super::names::Meaning;
use crate::bits::Bits;
use crate::compose::Entry;
use crate::diagnostic::{Diagnostic, counted};
use crate::limits;
use crate::model::board::Offset;
use crate::model::{Board, Expr, Kind, Node, Prim, Type, Value};
use crate::source::Span;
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

    pub fn declare_pattern(&mut self, name: &Name, drawing: &Drawing) {
        let offsets = self.offsets(name, drawing).unwrap_or_default();
        let pattern = self.intern_pattern(&offsets, name.span);
        self.world.pattern_names.push((name.text.clone(), pattern));
        self.declare(name, Meaning::Constant(pattern.into(), Type::PATTERN));
    }

    fn offsets(&mut self, name: &Name, drawing: &Drawing) -> Option<Vec<Offset>> {
        let (width, height) = self.measure(drawing)?;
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

    fn intern_pattern(&mut self, offsets: &[Offset], span: Span) -> usize {
        let turned: Vec<Vec<Offset>> = (0..4).map(|facing| self.world.board.turn_pattern(offsets, facing)).collect();
        let patterns = &mut self.world.patterns;
        if let Some(known) = patterns.chunks(4).position(|known| known[0] == turned[0]) {
            return known * 4;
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
            return 0;
        }
        patterns.extend(turned);
        patterns.len() - 4
    }

    /// The values that a formula can have, if they are evidently few.
    pub fn possible_values(&self, expr: &Expr) -> Option<Vec<i64>> {
        let mut values = match &expr.node {
            _ if !matches!(expr.ty, Type::NUMBER | Type::PATTERN) => return None,
            Node::Const(value) => vec![value.one()],
            Node::Local(local) => self.possible.get(local)?.clone(),
            Node::Let(_, _, inner) => self.possible_values(inner)?,
            Node::If(_, a, b) | Node::Otherwise(a, b) => [self.possible_values(a)?, self.possible_values(b)?].concat(),
            Node::Lookup(table, _) => table.iter().map(Value::one).collect(),
            _ => return None,
        };
        values.sort_unstable();
        values.dedup();
        Some(values)
    }

    /// Works out a new pattern for every pair of values that `pattern` and `other` can have.
    fn derive_pattern(
        &mut self,
        pattern: Expr,
        other: Expr,
        others: Vec<i64>,
        span: Span,
        derive: impl Fn(&[Offset], usize, &Self) -> Vec<Offset>,
    ) -> Expr {
        let (Some(patterns), Some(&largest)) = (self.possible_values(&pattern), others.last()) else {
            return Expr::unknown(span);
        };
        let stride = largest + 1;
        let mut table = Vec::new();
        for (&a, &b) in patterns.iter().flat_map(|a| others.iter().map(move |b| (a, b))) {
            let offsets = derive(&self.world.patterns[a as usize], b as usize, self);
            let errors = self.errors.len();
            let derived = Value::from(self.intern_pattern(&offsets, span));
            if self.errors.len() > errors {
                return Expr::unknown(span);
            }
            table.resize((a * stride + b + 1) as usize, derived);
        }
        let row = Expr::call(Prim::Multiply, [pattern, Expr::number(stride, span)], Type::PATTERN, span);
        Expr::lookup(table, Expr::call(Prim::Add, [row, other], Type::PATTERN, span), Type::PATTERN, span)
    }

    pub fn join_patterns(&mut self, a: Expr, b: Expr, span: Span) -> Expr {
        let others = self.possible_values(&b).unwrap_or_default();
        self.derive_pattern(a, b, others, span, |a, b, checker| [a, &checker.world.patterns[b]].concat())
    }

    /// Has `name` go through the one-step patterns that make up `pattern`, as a list of their numbers.
    pub fn bind_step(&mut self, name: &Name, pattern: &Expr) -> Binder {
        let (span, errors) = (pattern.span, self.errors.len());
        let whole = match self.possible_values(pattern).as_deref() {
            Some(&[only]) => Some(only as usize),
            _ => self.constant(pattern).map(|value| value.index()),
        };
        let mut steps = Vec::new();
        for offset in whole.and_then(|whole| self.world.patterns.get(whole)).cloned().unwrap_or_default() {
            if self.errors.len() == errors {
                steps.push(self.intern_pattern(&[offset], span) as i64);
            }
        }
        let ty = if self.errors.len() == errors { Type::PATTERN } else { Type::Unknown };
        let (local, step) = self.new_local(&name.text, ty, false, name.span);
        self.bind(name, step);
        let numbers = steps.iter().map(|&step| Expr::number(step, span)).collect();
        self.possible.insert(
            local,
            if steps.is_empty() { whole.map(|whole| whole as i64).into_iter().collect() } else { steps },
        );
        Binder { name: name.clone(), local, things: Expr::new(Node::Call(Prim::List, numbers), Type::Numbers, span) }
    }

    fn stretch(&mut self, pattern: Expr, distance: Expr, span: Span) -> Expr {
        let longest = self.world.board.width.max(self.world.board.height) as i64;
        let repeat = |offsets: &[Offset], distance: usize, _: &Self| {
            let scaled =
                |times: i32| offsets.iter().map(move |(x, y)| (x.saturating_mul(times), y.saturating_mul(times)));
            (1..=distance as i32)
                .flat_map(scaled)
                .filter(|(x, y)| x.unsigned_abs().max(y.unsigned_abs()) <= 2 * limits::SET_SIZE as u32)
                .collect()
        };
        if let Some(distances) =
            self.possible_values(&distance).filter(|values| values.iter().all(|value| (0..=longest).contains(value)))
        {
            return self.derive_pattern(pattern, distance, distances, span, repeat);
        }
        let mut bindings = Vec::new();
        let distance = self.share("distance", distance, &mut bindings);
        let (least, most) = (Expr::number(0, span), Expr::number(longest, span));
        let less = |a: &Expr, b: &Expr| Expr::call(Prim::Less, [a.clone(), b.clone()], Type::TRUTH, span);
        let capped = Expr::choose(less(&most, &distance), most, distance.clone(), span);
        let clamped = Expr::choose(less(&distance, &least), least, capped, span);
        self.derive_pattern(pattern, clamped, (0..=longest).collect(), span, repeat).within(bindings)
    }

    fn facing(&self, player: Expr) -> Expr {
        let span = player.span;
        self.tabled(Kind::Player, player, Type::NUMBER, span, |world, player| world.players[player].facing)
    }

    /// A pattern as `player` sees it, who is `me` unless named.
    fn turned(&mut self, pattern: Expr, player: Option<&ast::Expr>, span: Span) -> Expr {
        let player = player.map(|player| self.present(player, Type::PLAYER));
        let world = &self.world;
        let same_for_all = |pattern: &i64| {
            world
                .players
                .iter()
                .all(|player| world.patterns[*pattern as usize + player.facing] == world.patterns[*pattern as usize])
        };
        if self.possible_values(&pattern).is_none_or(|patterns| patterns.iter().all(same_for_all)) {
            return pattern;
        }
        let player = player.unwrap_or_else(|| self.me(span).required());
        Expr::call(Prim::Add, [pattern, self.facing(player)], Type::PATTERN, span)
    }

    pub fn around(&mut self, pattern: Expr, cells: &ast::Expr, player: Option<&ast::Expr>, span: Span) -> Expr {
        let pattern = self.turned(pattern, player, span);
        match self.formula(cells, Some(Type::CELL)) {
            cells @ Expr { ty: Type::CELLS, .. } => Expr::call(Prim::AroundAll, [pattern, cells], Type::CELLS, span),
            cell => Expr::call(Prim::Around, [pattern, self.convert(cell, Type::CELL).required()], Type::CELLS, span),
        }
    }

    fn adjacent(&mut self, span: Span) -> Expr {
        Expr::constant(self.intern_pattern(&self.world.board.adjacent(), span), Type::PATTERN, span)
    }

    fn pattern_of(&mut self, pattern: &ast::Expr, player: Option<&ast::Expr>) -> Expr {
        let checked = self.typed(pattern, Type::PATTERN);
        self.turned(checked, player, pattern.span)
    }

    /// The built-ins about cells and patterns.
    pub fn on_board(&mut self, function: &str, arguments: &[ast::Expr], span: Span) -> Expr {
        match (function, arguments) {
            ("adjacent", []) => self.adjacent(span),
            ("adjacent", [cells]) => {
                let pattern = self.adjacent(span);
                self.around(pattern, cells, None, span)
            }
            ("row" | "column", [cell]) => {
                let (cell, width) = (self.present(cell, Type::CELL), self.world.board.width);
                self.tabled(Kind::Cell, cell, Type::NUMBER, span, |_, cell| {
                    1 + if function == "row" { cell / width } else { cell % width }
                })
            }
            ("cell", [column, row]) => Expr::call(
                Prim::CellAt,
                [column, row].map(|number| self.present(number, Type::NUMBER)),
                Type::CELL,
                span,
            ),
            ("around", [cells, pattern, player @ ..]) => {
                let pattern = self.typed(pattern, Type::PATTERN);
                self.around(pattern, cells, player.first(), span)
            }
            ("stretch", [pattern, distance]) => {
                let (pattern, distance) = (self.typed(pattern, Type::PATTERN), self.present(distance, Type::NUMBER));
                self.stretch(pattern, distance, span)
            }
            ("overshoots", [cell, pattern, player]) => {
                let (cell, pattern, player) = (
                    self.present(cell, Type::CELL),
                    self.pattern_of(pattern, None),
                    self.present(player, Type::PLAYER),
                );
                let cells = Expr::call(Prim::Overshooting, [pattern, self.facing(player)], Type::CELLS, span);
                Expr::call(Prim::Contains, [cells, cell], Type::TRUTH, span)
            }
            ("slide", [cell, pattern, open, player @ ..]) => Expr::call(
                Prim::Slide,
                [
                    self.pattern_of(pattern, player.first()),
                    self.present(cell, Type::CELL),
                    self.typed(open, Type::CELLS),
                ],
                Type::CELLS,
                span,
            ),
            ("connected", [start, cells, rest @ ..]) => {
                let pattern = match rest {
                    [pattern, player @ ..] => self.pattern_of(pattern, player.first()),
                    [] => self.adjacent(span),
                };
                Expr::call(
                    Prim::Connected,
                    [pattern, self.typed(start, Type::CELLS), self.typed(cells, Type::CELLS)],
                    Type::CELLS,
                    span,
                )
            }
            ("line", [cell, cells]) => Expr::call(
                Prim::Line,
                [self.present(cell, Type::CELL), self.typed(cells, Type::CELLS)],
                Type::NUMBER,
                span,
            ),
            _ => unreachable!("`{function}` is listed as a built-in"),
        }
    }
}
