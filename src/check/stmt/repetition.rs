//! Has a game keep its past positions, if some rule asks about repetition.

use super::statements::assign;
use crate::check::env::Environment;
use crate::diagnostic::Diagnostic;
use crate::model::rules::any_statement;
use crate::model::world::{BUILT_IN_VARIABLES, Role};
use crate::model::{Expr, Model, StmtKind};

pub fn remember_positions(env: &mut Environment, mut model: Model) -> Model {
    let Some((is_fresh, asked_at)) = env.lookahead.is_fresh else { return model };
    if !any_statement(&model.play, &mut |statement| matches!(statement.kind, StmtKind::TakeTurn)) {
        let error = Diagnostic::error(asked_at, "`repeats` counts turns, but this game takes none");
        env.report(error.hint("write `take turn` in `play`, and ask for the moves in `turn`"));
    }
    let mark = |value: bool, span| assign(is_fresh, None, Expr::truth(value, span), span);
    let span = model.turn.span;
    model.turn.body.splice(0..0, [StmtKind::Remember.at(span), mark(true, span)]);
    model.turn.body.push(mark(false, span));
    model.actions.iter_mut().for_each(|action| action.body.insert(0, mark(false, action.span)));

    let declared = env.world.variables.iter_enumerated().skip(BUILT_IN_VARIABLES);
    let declared = declared
        .filter(|(_, variable)| matches!(variable.role, Role::Plain | Role::Score) && variable.viewers.is_none())
        .map(|(id, _)| id);
    let lasting = env.stats.declared.iter().flat_map(|stat| &stat.lasting);
    let modifiers = lasting.flat_map(|one| [Some(one.added), one.set.map(|(value, _)| value)]).flatten();
    env.world.compared = declared.chain(modifiers).chain(env.bookkeeping.silences.iter().map(|one| one.1)).collect();
    model
}
