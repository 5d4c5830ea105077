//! The built-ins about cells and patterns. Most take a *way* to go: a pattern, or a set of routes.

use super::ExprChecker;
use crate::check::builtins::BuiltIn as B;
use crate::check::resolve::{Meaning, Meanings};
use crate::diagnostic::Diagnostic;
use crate::model::{Expr, Kind, Node, PlayerId, Prim, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

impl ExprChecker<'_, '_> {
    fn facing(&mut self, player: Expr) -> Expr {
        let span = player.span;
        self.env
            .tabled(Kind::Player, player, Type::NUMBER, span, |world, player: PlayerId| world.players[player].facing)
    }

    /// A pattern as `player` sees it, who is `me` unless named.
    fn turned(&mut self, pattern: Expr, player: Option<&ast::Expr>, span: Span) -> Expr {
        let player = player.map(|player| self.present(player, Type::PLAYER));
        let world = &self.env.world;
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

    /// Routes, or a pattern that is turned to the player's facing. Where routes are stated, `adjacent` follows them.
    fn way(&mut self, way: Expr, player: Option<&ast::Expr>, span: Span) -> Expr {
        if matches!(way.ty, Type::ROUTE | Type::ROUTES) {
            if let Some(player) = player {
                return self.fail_in_use(Diagnostic::error(player.span, "routes do not turn to a player's facing"));
            }
            return self.convert(way, Type::ROUTES);
        }
        let (pattern, world) = (self.convert(way, Type::PATTERN), &self.env.world);
        let is_adjacent =
            |pattern: usize| world.patterns.get(pattern) == Some(&world.board.turn_pattern(&world.board.adjacent(), 0));
        match &pattern.node {
            Node::Const(value)
                if world.network.is_stated && pattern.ty == Type::PATTERN && is_adjacent(value.index()) =>
            {
                self.env.every(Kind::Route, span)
            }
            _ => self.turned(pattern, player, span),
        }
    }

    /// What `distance` and `within` are given last, in either order: the open cells, and the way.
    fn terrain(&mut self, written: &[ast::Expr], span: Span) -> (Expr, Expr) {
        let (mut open, mut way) = (None, None);
        for formula in written {
            let (value, slot) = match self.formula(formula, None) {
                cells @ Expr { ty: Type::CELL | Type::CELLS, .. } => (self.convert(cells, Type::CELLS), &mut open),
                other if [Type::ROUTES, Type::PATTERN].iter().any(|&ty| self.env.converts(other.ty, ty)) => {
                    (other, &mut way)
                }
                other => {
                    return (
                        self.mismatch(&other, "the open cells, some routes or a pattern", None),
                        Expr::unknown(span),
                    );
                }
            };
            if let Some(first) = slot.replace(value).filter(|first| first.ty != Type::Unknown) {
                let error = Diagnostic::error(formula.span, "this has been said already").also(first.span, "here");
                return (self.fail_in_use(error.hint("join the two with `+`, or with `overlap`")), Expr::unknown(span));
            }
        }
        let way = way.unwrap_or_else(|| self.adjacent(span));
        (open.unwrap_or(self.env.every(Kind::Cell, span)), self.way(way, None, span))
    }

    pub fn around(&mut self, pattern: Expr, cells: &ast::Expr, player: Option<&ast::Expr>, span: Span) -> Expr {
        let pattern = self.way(pattern, player, span);
        if pattern.ty == Type::ROUTES {
            return Expr::call(Prim::Along, [pattern, self.typed(cells, Type::CELLS)], Type::CELLS, span);
        }
        match self.formula(cells, Some(Type::CELL)) {
            cells @ Expr { ty: Type::CELLS, .. } => Expr::call(Prim::AroundAll, [pattern, cells], Type::CELLS, span),
            cell => Expr::call(Prim::Around, [pattern, self.convert(cell, Type::CELL).required()], Type::CELLS, span),
        }
    }

    /// `card.area(cells)`, or in a card's own rules `area(cells)`, where each card has an `area` of its own.
    pub fn lay_card_pattern(
        &mut self,
        name: &Name,
        found: &Meanings,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Option<Expr> {
        let is_of_cards = |meaning: &Meaning| match *meaning {
            Meaning::Property(property) => self.env.names_patterns(Type::One(Kind::Value(property))),
            _ => matches!(meaning, Meaning::CardPattern(_)),
        };
        let mut meanings = found.applied().map(|(_, global)| &global.meaning).peekable();
        if meanings.peek().is_none() || !meanings.all(is_of_cards) || found.formula(arguments.len()).is_some() {
            return None;
        }
        let this = ast::Expr::name(Name { text: "this".to_string(), span: name.span });
        let (card, cells, player) = match (self.probe(&arguments[0], None)?, arguments) {
            (Type::CELL | Type::CELLS, [cells, player @ ..]) if self.scope.local("this").is_some() => {
                (&this, cells, player)
            }
            (Type::CARD, [card, cells, player @ ..]) => (card, cells, player),
            _ => return None,
        };
        let pattern = ast::Expr { kind: ast::ExprKind::Call(name.clone(), vec![card.clone()]), span: name.span };
        let pattern = (player.len() < 2).then(|| self.typed(&pattern, Type::PATTERN))?;
        Some(self.around(pattern, cells, player.first(), span))
    }

    fn adjacent(&mut self, span: Span) -> Expr {
        if self.env.world.board.is_map() {
            return self.env.every(Kind::Route, span);
        }
        let pattern = self.env.intern_pattern(&self.env.world.board.adjacent(), span);
        pattern.map_or(Expr::unknown(span), |pattern| Expr::constant(pattern, Type::PATTERN, span))
    }

    fn pattern_of(&mut self, pattern: &ast::Expr, player: Option<&ast::Expr>) -> Expr {
        let checked = self.typed(pattern, Type::PATTERN);
        self.turned(checked, player, pattern.span)
    }

    pub fn on_board(&mut self, function: B, arguments: &[ast::Expr], span: Span) -> Expr {
        match (function, arguments) {
            (B::Adjacent, []) => self.adjacent(span),
            (B::Adjacent, [cells]) => {
                let pattern = self.adjacent(span);
                self.around(pattern, cells, None, span)
            }
            (B::Row | B::Column, [cell]) => {
                let (cell, width) = (self.present(cell, Type::CELL), self.env.world.board.width);
                self.env.tabled(Kind::Cell, cell, Type::NUMBER, span, |_, cell: usize| {
                    1 + if function == B::Row { cell / width } else { cell % width }
                })
            }
            (B::Cell, [column, row]) => Expr::call(
                Prim::CellAt,
                [column, row].map(|number| self.present(number, Type::NUMBER)),
                Type::CELL,
                span,
            ),
            (B::Around, [cells, pattern, player @ ..]) => {
                let way = self.formula(pattern, Some(Type::PATTERN));
                self.around(way, cells, player.first(), span)
            }
            (B::Stretch, [pattern, distance]) => {
                let (pattern, distance) = (self.typed(pattern, Type::PATTERN), self.present(distance, Type::NUMBER));
                self.stretch(pattern, distance, span)
            }
            (B::Overshoots, [cell, pattern, player]) => {
                let (cell, pattern, player) = (
                    self.present(cell, Type::CELL),
                    self.pattern_of(pattern, None),
                    self.present(player, Type::PLAYER),
                );
                let cells = Expr::call(Prim::Overshooting, [pattern, self.facing(player)], Type::CELLS, span);
                Expr::call(Prim::Contains, [cells, cell], Type::TRUTH, span)
            }
            (B::Slide, [cell, pattern, open, player @ ..]) => Expr::call(
                Prim::Slide,
                [
                    self.pattern_of(pattern, player.first()),
                    self.present(cell, Type::CELL),
                    self.typed(open, Type::CELLS),
                ],
                Type::CELLS,
                span,
            ),
            (B::Connected, [start, cells, rest @ ..]) => {
                let way = match rest.first() {
                    Some(way) => self.formula(way, Some(Type::PATTERN)),
                    None => self.adjacent(span),
                };
                let (at, mut bindings) = (way.span, Vec::new());
                let way = self.way(way, rest.get(1), at);
                let (start, cells) = (self.typed(start, Type::CELLS), self.typed(cells, Type::CELLS));
                if way.ty != Type::ROUTES {
                    return Expr::call(Prim::Connected, [way, start, cells], Type::CELLS, span);
                }
                let (cells, any_distance) =
                    (self.share("cells", cells, &mut bindings), Expr::number(i32::MAX.into(), span));
                Expr::call(Prim::Within, [way, start.overlap(cells.clone()), cells, any_distance], Type::CELLS, span)
                    .within(bindings)
            }
            (B::Distance | B::Within, _) if self.env.world.board.cells.is_empty() => {
                self.fail(Diagnostic::error(span, "this game has no board").hint("declare one, such as `board 3 by 3`"))
            }
            (B::Distance, [start, goals, rest @ ..]) => {
                let (start, goals, (open, way)) =
                    (self.typed(start, Type::CELLS), self.typed(goals, Type::CELLS), self.terrain(rest, span));
                Expr::call(Prim::Distance, [way, start, open, goals], Type::NUMBER, span)
            }
            (B::Within, [start, limit, rest @ ..]) => {
                let (start, limit, (open, way)) =
                    (self.typed(start, Type::CELLS), self.present(limit, Type::NUMBER), self.terrain(rest, span));
                Expr::call(Prim::Within, [way, start, open, limit], Type::CELLS, span)
            }
            (B::Line, [cell, cells]) => Expr::call(
                Prim::Line,
                [self.present(cell, Type::CELL), self.typed(cells, Type::CELLS)],
                Type::NUMBER,
                span,
            ),
            _ => unreachable!("`{function}` is listed as a built-in"),
        }
    }
}
