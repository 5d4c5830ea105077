//! The built-ins that look at other positions: `afterwards`, `most` and `repeats`.

use super::{ExprChecker, Nested};
use crate::check::resolve::Candidate;
use crate::diagnostic::Diagnostic;
use crate::model::world::NEXT_PLAYER;
use crate::model::{Expr, Node, Prim, Type};
use crate::source::Span;
use crate::syntax::ast;

impl ExprChecker<'_, '_> {
    pub fn afterwards(&mut self, formula: &ast::Expr, span: Span) -> Expr {
        let candidate = self.scope.candidate.take();
        let value = self.without_chance(|checker| checker.formula(formula, None));
        self.scope.candidate = candidate.clone();
        match candidate {
            _ if value.ty == Type::Unknown => value,
            // A definition that nothing uses is checked with no player, and no move.
            None if self.scope.me.as_ref().is_some_and(|me| me.ty == Type::Unknown) => Expr::unknown(span),
            None | Some(Candidate { awaited: Some(_), .. }) => self.fail_in_use(
                Diagnostic::error(span, "there is no move here for `afterwards` to try")
                    .label("this needs an action with all its choices made")
                    .hint("it belongs in a restriction, as in `restrict move as safe: afterwards not in_check`")
                    .hint("it can also follow an action's last `where`, or stand in a line of a strategy"),
            ),
            Some(Candidate { has_stand_ins: true, .. }) => self.fail_in_use(
                Diagnostic::error(span, "`can` cannot give values to an action that uses `afterwards`")
                    .hint("keep the value in a variable, and let the action read that"),
            ),
            _ if value.ty.is_list() => self.mismatch(&value, "a condition, a single thing or a set", None),
            Some(Candidate { action, player, choices, .. }) => {
                self.env.lookahead.note_tried(action, span);
                let ty = value.ty;
                let parts = [player].into_iter().chain(choices).chain([value]).collect();
                Expr::new(Node::Call(Prim::Try(action as u16), parts), ty, span)
            }
        }
    }

    /// `most(action, limit)`, with a player in front if it is not `me`.
    pub fn most(&mut self, arguments: &[ast::Expr], span: Span) -> Expr {
        let is_action = |formula: &ast::Expr| formula.as_name().is_some_and(|name| self.is_action(name));
        let names_player =
            arguments.len() > 2 || (arguments.len() > 1 && !is_action(&arguments[0]) && is_action(&arguments[1]));
        let (actions, limit) = (&arguments[usize::from(names_player)], arguments.get(usize::from(names_player) + 1));
        let Some(name) = actions.as_name() else {
            let error = Diagnostic::error(actions.span, "expected the name of an action or a group");
            return self.fail(error.hint("for the greatest of some numbers, write `max(...)`"));
        };
        let player = if names_player { self.present(&arguments[0], Type::PLAYER) } else { self.me(span).required() };
        let actions = self.actions_named(std::slice::from_ref(name));
        let limit = limit.map_or(Expr::number(i32::MAX.into(), span), |limit| self.present(limit, Type::NUMBER));
        let run = self.env.lookahead.run_of(actions, span);
        Expr::call(Prim::Most(run as u16), [player, limit], Type::NUMBER, span)
    }

    pub fn repetitions(&mut self, players: Option<&ast::Expr>, span: Span) -> Expr {
        let (is_fresh, _) = self.env.lookahead.is_fresh.unwrap_or_else(|| {
            let variable = self.env.internal_variable("fresh turn", None, Type::TRUTH);
            *self.env.lookahead.is_fresh.insert((variable, span))
        });
        let is_fresh = self.env.variable(is_fresh, None, span);
        let players = match players {
            Some(players) => self.typed(players, Type::PLAYERS),
            None => {
                let next = self.env.variable(NEXT_PLAYER, None, span);
                Expr::choose(is_fresh.clone(), self.env.mover(span), next, span).into_set()
            }
        };
        Expr::call(Prim::Visits, [players, is_fresh], Type::NUMBER, span)
    }
}
