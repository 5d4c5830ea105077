//! The built-ins about routes, and the names of places.

use super::ExprChecker;
use crate::bits::Bits;
use crate::check::builtins::BuiltIn as B;
use crate::diagnostic::Diagnostic;
use crate::load::sheet::cells::{as_word, brief, is_blank};
use crate::model::network::Route;
use crate::model::{CardId, Expr, Fold, Kind, Prim, Type, Value, World};
use crate::source::Span;
use crate::syntax::ast;

impl ExprChecker<'_, '_> {
    pub fn of_routes(&mut self, function: B, arguments: &[ast::Expr], span: Span) -> Expr {
        if self.env.need_routes(span).is_none() {
            return Expr::unknown(span);
        }
        match (function, arguments) {
            (B::Routes, []) => self.env.every(Kind::Route, span),
            (B::Routes, [subject]) => match self.formula(subject, Some(Type::CELL)) {
                players if self.env.converts(players.ty, Type::PLAYERS) => self.owned_routes(players, span),
                cells => self.routes_at(cells, span, |route, cell| route.ends.contains(&cell)),
            },
            (B::Routes | B::Route, [from, to]) => {
                let [from, to] = [from, to].map(|end| match function {
                    B::Route => self.present(end, Type::CELL),
                    _ => self.formula(end, Some(Type::CELL)),
                });
                let routes = self.routes_between(from, to, span);
                if function == B::Route { routes.first().otherwise(Expr::nothing(Type::ROUTE, span)) } else { routes }
            }
            (B::Ends, [routes]) => {
                let routes = self.formula(routes, Some(Type::ROUTE));
                self.gathered(routes, Kind::Route, Type::CELLS, span, |world, route| {
                    world.network.routes[route].ends.into_iter().collect()
                })
            }
            _ => {
                let route = self.present(&arguments[0], Type::ROUTE);
                self.env.tabled(Kind::Route, route, Type::NUMBER, span, |world, route: usize| {
                    world.network.routes[route].length as usize
                })
            }
        }
    }

    /// A fixed set for one thing of a kind, or the union of those for several.
    fn gathered(
        &mut self,
        things: Expr,
        kind: Kind,
        ty: Type,
        span: Span,
        fact: impl Fn(&World, usize) -> Bits,
    ) -> Expr {
        if things.ty != Type::Set(kind) {
            let thing = self.convert(things, Type::One(kind)).required();
            return self.env.tabled(kind, thing, ty, span, fact);
        }
        let (local, member) = self.env.new_local("it", Type::One(kind), false, span);
        Expr::each(Fold::Gather, local, things, self.env.tabled(kind, member, ty, span, fact), ty, span)
    }

    fn routes_at(&mut self, cells: Expr, span: Span, test: impl Fn(&Route, usize) -> bool) -> Expr {
        self.gathered(cells, Kind::Cell, Type::ROUTES, span, |world, cell| {
            world.network.routes_where(|route| test(route, cell))
        })
    }

    fn routes_between(&mut self, from: Expr, to: Expr, span: Span) -> Expr {
        let has_end = |end: usize| {
            move |route: &Route, cell: usize| {
                route.ends[end] == cell || (!route.is_one_way && route.ends[1 - end] == cell)
            }
        };
        let (from, to, mut bindings) = (self.as_cell_or_cells(from), self.as_cell_or_cells(to), Vec::new());
        let (to, (local, start)) =
            (self.share("to", to, &mut bindings), self.env.new_local("from", Type::CELL, false, span));
        let leaving = self.routes_at(start.clone(), span, has_end(0));
        // A route that goes both ways leaves a cell and enters it, but does not join it to itself.
        let joining = if to.ty == Type::CELL {
            let both = leaving.overlap(self.routes_at(to.clone(), span, has_end(1)));
            Expr::choose(start.equals(to), Expr::nothing(Type::ROUTES, span), both, span)
        } else {
            leaving.overlap(self.routes_at(to.minus(start.into_set()), span, has_end(1)))
        };
        let all = match from.ty {
            Type::CELL => joining.within(vec![(local, from)]),
            _ => Expr::each(Fold::Gather, local, from, joining, Type::ROUTES, span),
        };
        all.within(bindings)
    }

    fn as_cell_or_cells(&mut self, cells: Expr) -> Expr {
        if cells.ty == Type::CELLS { cells } else { self.convert(cells, Type::CELL).required() }
    }

    fn owned_routes(&mut self, players: Expr, span: Span) -> Expr {
        let (players, mut bindings) = (self.convert(players, Type::PLAYERS), Vec::new());
        let (players, owners) = (self.share("players", players, &mut bindings), self.env.route_owners());
        let (local, route) = self.env.new_local("route", Type::ROUTE, false, span);
        let is_theirs = players.has(self.env.variable(owners, Some(route), span));
        self.env.every(Kind::Route, span).filtered(local, is_theirs).within(bindings)
    }

    /// A number as the name of a place, where one is wanted.
    pub fn numbered_place(&self, number: i64, wanted: Type, span: Span) -> Option<Expr> {
        let board = &self.env.world.board;
        let is_wanted = board.is_map() && wanted.plural() == Some(Type::CELLS);
        is_wanted
            .then(|| board.find(&number.to_string()))
            .flatten()
            .map(|place| Expr::constant(place, Type::CELL, span))
    }

    /// The place with the name of a card, a word or a number.
    pub fn place_named(&mut self, formula: &ast::Expr, span: Span) -> Expr {
        if !self.env.world.board.is_map() {
            let error = Diagnostic::error(span, "this game has no map");
            return self.fail(error.hint("for the cell that a card lies in, write `card.cell`"));
        }
        let named = self.formula(formula, Some(Type::CARD)).required();
        match named.ty {
            Type::CARD => self.env.tabled(Kind::Card, named, Type::CELL, span, |world, card: CardId| {
                world.board.find(world.card_name(card))
            }),
            Type::NUMBER => {
                let (mut bindings, every) = (Vec::new(), self.env.every(Kind::Cell, span));
                let (wanted, (local, place)) =
                    (self.share("number", named, &mut bindings), self.env.new_local("it", Type::CELL, false, span));
                let number = self.env.tabled(Kind::Cell, place, Type::NUMBER, span, |world, place: usize| {
                    world.board.name(place).parse().map_or(Value::NONE, Value::One)
                });
                let found = every.filtered(local, Expr::call(Prim::Equal, [number, wanted], Type::TRUTH, span));
                found.first().otherwise(Expr::nothing(Type::CELL, span)).within(bindings)
            }
            Type::One(kind @ Kind::Value(_)) => match self.cell_that_is_no_place(named.ty) {
                Some(error) => self.fail(error.also(span, "this needs a place")),
                None => self.env.tabled(kind, named, Type::CELL, span, |world, value: usize| {
                    let (ty, value) = (Type::One(kind), Value::from(value));
                    world.board.find(&world.as_typed(ty, &value).map_or_else(|| world.describe(ty, &value), as_word))
                }),
            },
            _ => self.mismatch(&named, "a card, a word or a number", None),
        }
    }

    /// The error for a slip in a column of a card table that should name places.
    fn cell_that_is_no_place(&self, ty: Type) -> Option<Diagnostic> {
        let (board, removed) = (&self.env.world.board, &self.env.symbols.removed_places);
        let is_known = |name: String| {
            board.find(&name).is_some() || removed.iter().any(|one| one.0.to_lowercase() == name.to_lowercase())
        };
        let cells = &self.env.tables.column_of(ty)?.1.cells;
        let cell = cells.iter().find(|cell| !is_blank(cell.text()) && !is_known(as_word(cell.text())))?;
        let error = cell.fault(&format!("the map has no place called `{}`", brief(cell.text())));
        Some(error.suggest(&as_word(cell.text()), board.places.iter().map(|place| &place.name)))
    }
}
