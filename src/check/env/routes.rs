//! Routes and their owners, which a game on a plain grid gets only once a rule speaks of them.

use super::Environment;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::model::network::{Network, Route};
use crate::model::world::Role;
use crate::model::{Kind, Type, VariableId};
use crate::source::Span;

impl Environment<'_> {
    /// Gives `None` after an error.
    pub fn need_routes(&mut self, span: Span) -> Option<()> {
        let board = &self.world.board;
        if board.cells.is_empty() {
            let error = Diagnostic::error(span, "this game has no board, and so no routes");
            self.report(
                error.hint("declare a grid, such as `board 3 by 3`, or a map, beginning with `place York, Leeds`"),
            );
            return None;
        }
        if self.world.network.exits.is_empty() {
            let edges = board.edges().into_iter().map(Route::edge).collect();
            self.lay_routes(edges, span)?;
        }
        Some(())
    }

    pub fn lay_routes(&mut self, routes: Vec<Route>, span: Span) -> Option<()> {
        if routes.len() > limits::SET_SIZE {
            let message = format!("a game can have at most {} routes, but this has {}", limits::SET_SIZE, routes.len());
            let error = Diagnostic::error(span, message);
            let hint = "on a grid, each edge between two cells is a route, so 16 by 16 is the largest square";
            self.diagnostics.report_for_good(if self.world.board.is_map() { error } else { error.hint(hint) });
            return None;
        }
        self.world.network = Network::new(&self.world.board, routes);
        Some(())
    }

    pub fn route_owners(&mut self) -> VariableId {
        self.bookkeeping.route_owners.unwrap_or_else(|| {
            let owners = self.internal_variable("owner", Some(Kind::Route), Type::PLAYER);
            self.world.variables[owners].role = Role::Plain;
            *self.bookkeeping.route_owners.insert(owners)
        })
    }

    /// Reports `what` on a map, which has no rows or directions.
    pub fn need_grid(&mut self, what: &str, span: Span) -> Option<()> {
        if !self.world.board.is_map() {
            return Some(());
        }
        let error = Diagnostic::error(span, format!("{what} needs a grid, but this game has a map"));
        self.report(error.hint("on a map, use `adjacent`, `connected`, `distance` and `within`, or a kind of route"));
        None
    }
}
