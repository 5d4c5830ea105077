//! Sees to it that a move which is tried asks nothing, leaves nothing to chance, shows no secret, and ends.

use std::collections::BTreeSet;

use crate::check::env::Environment;
use crate::diagnostic::Diagnostic;
use crate::model::rules::{Action, Effect, Trigger};
use crate::model::trials::Counted;
use crate::model::world::{Sight, Zone};
use crate::model::{Area, Expr, Fold, Kind, Model, Node, Prim, Stmt, StmtKind, World};
use crate::source::Span;

/// Gives the model with its tried actions and runs.
pub fn check_trials(env: &mut Environment, mut model: Model) -> Model {
    if env.lookahead.tried.is_empty() && env.lookahead.runs.is_empty() {
        return model;
    }
    std::mem::swap(&mut model.world, &mut env.world);
    model.tried = env.lookahead.tried.iter().map(|one| one.0).collect();
    let counted =
        |actions: &Vec<usize>| actions.iter().map(|&action| counted(action, &model.actions[action])).collect();
    model.runs = env.lookahead.runs.iter().map(|(actions, _)| counted(actions)).collect();
    let faults = env.lookahead.tried.iter().filter_map(|&(action, span)| fault(&model, action, span));
    let errors = faults.chain(model.runs.iter().flatten().filter_map(circular_options)).collect();
    env.diagnostics.report_all(errors);
    std::mem::swap(&mut model.world, &mut env.world);
    model
}

fn uses_most(formula: &Expr) -> bool {
    formula.any(&mut |part| matches!(part.node, Node::Call(Prim::Most(_), _)))
}

fn counted(number: usize, action: &Action) -> Counted {
    let conditions = action.conditions.iter().map(|condition| without_most(condition, true)).collect();
    let choices = action.choices.iter().map(|choice| (choice.local, options_without_most(&choice.options))).collect();
    Counted { action: number, me: action.me, conditions, choices }
}

/// The condition, with each test that uses `most` taken to come out as `wanted`.
fn without_most(condition: &Expr, wanted: bool) -> Expr {
    match &condition.node {
        _ if !uses_most(condition) => condition.clone(),
        Node::Not(inner) => without_most(inner, !wanted).negated(),
        Node::If(test, then, otherwise) if uses_most(test) => {
            let yes = without_most(test, wanted).and(without_most(then, wanted));
            yes.or(without_most(test, !wanted).negated().and(without_most(otherwise, wanted)))
        }
        Node::Let(_, value, _) | Node::Each(Fold::Any, _, value, _) if uses_most(value) => {
            Expr::truth(wanted, condition.span)
        }
        Node::Guard(_)
        | Node::Require(_)
        | Node::And(..)
        | Node::Or(..)
        | Node::If(..)
        | Node::Let(..)
        | Node::Each(Fold::Any, ..) => condition.map_children(&mut |part| without_most(part, wanted)),
        _ => Expr::truth(wanted, condition.span),
    }
}

fn options_without_most(options: &Expr) -> Expr {
    match &options.node {
        Node::Each(Fold::Filter, local, source, test) if uses_most(options) => {
            options_without_most(source).filtered(*local, without_most(test, true))
        }
        _ => options.clone(),
    }
}

fn circular_options(counted: &Counted) -> Option<Diagnostic> {
    let (_, options) = counted.choices.iter().find(|(_, options)| uses_most(options))?;
    let error = Diagnostic::error(options.span, "`most` cannot count moves whose options come from `most`");
    Some(error.hint("use it in a restriction instead, which the count leaves out"))
}

/// What a move of the action runs: its body, and the effects that it can set off.
struct Sequel<'m> {
    statements: Vec<&'m Stmt>,
    formulas: Vec<&'m Expr>,
}

impl<'m> Sequel<'m> {
    fn of(model: &'m Model, action: usize) -> Self {
        let timings = &model.actions[action].timings;
        let follows = |(_, effect): &(usize, &Effect)| match (&effect.trigger, effect.phase) {
            (_, Some(phase)) => timings.contains(&model.phases[phase].timing),
            (Trigger::Before(actions) | Trigger::After(actions), None) => actions.contains(&action),
            _ => false,
        };
        let mut effects: BTreeSet<usize> = model.effects.iter().enumerate().filter(follows).map(|one| one.0).collect();
        let bodies = effects.iter().map(|&effect| &model.effects[effect].body);
        let mut blocks: Vec<_> = bodies.chain([&model.actions[action].body]).collect();
        let mut sequel = Self { statements: Vec::new(), formulas: Vec::new() };
        let mut events = BTreeSet::new();
        while let Some(block) = blocks.pop() {
            for statement in block {
                let (formulas, inner) = statement.parts();
                sequel.statements.push(statement);
                sequel.formulas.extend(formulas);
                blocks.extend(inner);
                events.extend(model.events_of(statement));
                let is_set_off = |&effect: &usize| match (&statement.kind, &model.effects[effect].trigger) {
                    (StmtKind::Run(run, _) | StmtKind::Resume(run, _), _) => *run == effect,
                    (_, Trigger::Event(event)) => events.contains(event),
                    _ => false,
                };
                let on_the_spot = |&effect: &usize| model.effects[effect].phase.is_none() && effects.insert(effect);
                blocks.extend(
                    (0..model.effects.len())
                        .filter(is_set_off)
                        .filter(on_the_spot)
                        .map(|effect| &model.effects[effect].body),
                );
            }
        }
        let hears = |trigger: &Trigger| match trigger {
            Trigger::Event(event) => events.contains(event),
            Trigger::Before(actions) | Trigger::After(actions) => actions.contains(&action),
            _ => false,
        };
        let tested = model
            .effects
            .iter()
            .enumerate()
            .filter(|(index, effect)| effects.contains(index) || hears(&effect.trigger));
        sequel.formulas.extend(tested.map(|(_, effect)| &effect.condition));
        sequel
    }

    /// The actions that it tries in its turn, each with the formula that does.
    fn trials(&self, model: &Model) -> Vec<(usize, Span)> {
        let mut found = Vec::new();
        for formula in &self.formulas {
            formula.any(&mut |part| {
                match part.node {
                    Node::Call(Prim::Try(action), _) => found.push((action.into(), formula.span)),
                    Node::Call(Prim::Most(run), _) => {
                        found.extend(model.runs[usize::from(run)].iter().map(|counted| (counted.action, formula.span)))
                    }
                    _ => {}
                }
                false
            });
        }
        found
    }
}

fn fault(model: &Model, action: usize, tried_at: Span) -> Option<Diagnostic> {
    let (name, sequel) = (&model.actions[action].name, Sequel::of(model, action));
    let error = |what: &str, span: Span| {
        Diagnostic::error(tried_at, format!("`{name}` cannot be tried, since it {what}")).also(span, "it does so here")
    };
    if let Some((what, span)) = sequel.statements.iter().find_map(|one| Some((offence(&model.world, one)?, one.span))) {
        return Some(error(what, span).hint(format!("move that part into the turn, after `ask me to {name}`")));
    }
    let (mut seen, mut open) = (BTreeSet::new(), sequel.trials(model));
    while let Some((other, span)) = open.pop() {
        if other == action {
            let hint =
                "ask whether a move is left in the turn instead, as in `ask me to move otherwise: lose me \"...\"`";
            return Some(error("then tries itself again, without end", span).hint(hint));
        } else if seen.insert(other) {
            open.extend(Sequel::of(model, other).trials(model).into_iter().map(|(next, _)| (next, span)));
        }
    }
    None
}

/// What a statement does that no trial may.
fn offence(world: &World, statement: &Stmt) -> Option<&'static str> {
    let could_be = |zones: &Expr, test: &dyn Fn(&Zone) -> bool| {
        let all = world.every(Kind::Zone);
        let named =
            zones.tabled_values().map_or(all, |values| values.iter().flat_map(|one| one.members().iter()).collect());
        named.iter().filter_map(|zone| world.zones.raw.get(zone)).any(|zone| !zone.is_unseen && test(zone))
    };
    let is_hidden = |zone: &Expr| could_be(zone, &|zone| matches!(zone.sight, Sight::Hidden | Sight::Others));
    let mut draws = |part: &Expr| matches!(&part.node, Node::Call(Prim::Top(Area::Zone) | Prim::Bottom(Area::Zone), zone) if is_hidden(&zone[0]));
    let has_secrets = || world.zones.iter().any(|zone| zone.sight != Sight::Open && !zone.is_unseen);
    match &statement.kind {
        StmtKind::Ask(_) | StmtKind::Choose(_) => Some("asks for a choice"),
        StmtKind::Pick(..) | StmtKind::Throw(..) | StmtKind::Shuffle(_) => Some("leaves something to chance"),
        StmtKind::Deal { from, .. } if could_be(from, &|zone| zone.refills_from.is_some()) => {
            Some("may have to shuffle")
        }
        StmtKind::Deal { from, .. } if is_hidden(from) => Some("takes a hidden card"),
        StmtKind::Turn { face_up: true, .. } if has_secrets() => Some("turns up a card that may be hidden"),
        _ if statement.parts().0.iter().any(|formula| formula.any(&mut draws)) => Some("looks at a hidden card"),
        _ => None,
    }
}
