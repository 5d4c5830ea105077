//! Why a move is not legal: the condition that it fails.

use crate::diagnostic::{Diagnostic, counted};
use crate::engine::{Status, Table};
use crate::game::Game;
use crate::model::eval::Evaluator;
use crate::model::rules::Action;
use crate::model::{Board, Expr, Fold, Node, Prim, Type, Value};
use crate::source::Span;

pub struct Refusal {
    pub reason: Diagnostic,
    /// Whether the text is no move at all, as opposed to one that the rules forbid here.
    pub is_nonsense: bool,
}

impl Refusal {
    /// The refusal as an error at the place where the move is written.
    pub fn at(mut self, span: Span) -> Diagnostic {
        self.reason.labels.insert(0, (span, String::new()));
        self.reason
    }
}

pub fn refusal(game: &Game, table: &Table, text: &str) -> Refusal {
    let refuse = |why: String| Diagnostic::unplaced(format!("`{text}` is not legal: {why}"));
    let Status::Decision(player) = *table.status() else {
        return Refusal { reason: refuse(super::status(game, table)), is_nonsense: false };
    };
    let (model, words) = (game.model(), text.split_whitespace().collect::<Vec<_>>());
    let (name, mover) = (words.first().copied().unwrap_or_default(), &model.world.players[player].name);
    let mut legal = table.move_texts();
    legal.sort();
    let others = format!(
        "{mover} can play {}{}",
        crate::diagnostic::quoted(&legal[..legal.len().min(6)], "or"),
        if legal.len() > 6 { ", among others" } else { "" }
    );
    let not_asked = || Refusal {
        reason: refuse(format!("{mover} is not being asked to {name}")).hint(others.clone()),
        is_nonsense: false,
    };
    let nonsense = |reason: Diagnostic| Refusal { reason, is_nonsense: true };
    let Some(action) = model.actions.iter().find(|action| action.name.to_lowercase() == name.to_lowercase()) else {
        let known = model.actions.iter().map(|action| &action.name);
        return if text == "pass" {
            not_asked()
        } else {
            nonsense(refuse(format!("there is no action called `{name}`")).suggest_or_list(name, "actions", known))
        };
    };
    if words.len() != action.choices.len() + 1 {
        let usage: Vec<String> =
            action.choices.iter().map(|choice| model.locals[choice.local.0].name.to_uppercase()).collect();
        return nonsense(refuse(format!("`{name}` takes {}", counted(usage.len(), "choice"))).hint(format!(
            "write `{} {}`",
            action.name,
            usage.join(" ")
        )));
    }
    let mut values = Vec::new();
    for (choice, word) in action.choices.iter().zip(&words[1..]) {
        let ty = model.type_of(choice.local);
        let is_card =
            matches!(ty, Type::CARD | Type::CARDS) && word.split('+').all(|card| model.world.find_face(card).is_some());
        match table.read_choice(word, ty, player) {
            Some(value) => values.push(value),
            None if is_card => {
                return Refusal {
                    reason: refuse(format!("{mover} has no `{word}` to choose")).hint(others),
                    is_nonsense: false,
                };
            }
            None if ty == Type::CELL && is_gap(&model.world.board, word) => {
                return Refusal { reason: refuse(format!("`{word}` is a gap in the board")), is_nonsense: false };
            }
            None => return nonsense(refuse(format!("`{word}` is not {} of this game", model.world.type_name(ty)))),
        }
    }
    match failed_condition(game, table, action, player, &values) {
        Some((why, span)) => Refusal { reason: refuse(why).also(span, "the rule is here"), is_nonsense: false },
        None => not_asked(),
    }
}

fn is_gap(board: &Board, name: &str) -> bool {
    (0..board.size()).any(|cell| !board.cells.contains(cell) && board.name(cell).eq_ignore_ascii_case(name))
}

fn failed_condition(
    game: &Game,
    table: &Table,
    action: &Action,
    player: usize,
    values: &[Value],
) -> Option<(String, Span)> {
    let position = table.position();
    let mut evaluator = Evaluator::new(&game.model().world, Some(&position));
    evaluator.bind(action.me, player.into());
    if let Some(false_part) = action.conditions.iter().find_map(|condition| first_false(&mut evaluator, condition)) {
        return Some((format!("`{}` does not hold", game.sources.text(false_part)), false_part));
    }
    for (choice, value) in action.choices.iter().zip(values) {
        let name = &game.model().locals[choice.local.0].name;
        match why_absent(&mut evaluator, &choice.options, value) {
            Some((span, true)) => return Some((format!("`{}` does not hold", game.sources.text(span)), span)),
            Some((span, false)) => return Some((format!("`{name}` must be in `{}`", game.sources.text(span)), span)),
            None => evaluator.bind(choice.local, value.clone()),
        }
    }
    None
}

fn first_false(evaluator: &mut Evaluator, condition: &Expr) -> Option<Span> {
    match &condition.node {
        _ if evaluator.eval(condition).is_ok_and(|value| value.is_true()) => None,
        // The parts of a definition are elsewhere in the file, and mean less than its name does.
        Node::And(a, b)
            if [a, b].iter().all(|part| part.span != condition.span && condition.span.covers(part.span)) =>
        {
            first_false(evaluator, a).or_else(|| first_false(evaluator, b))
        }
        _ => Some(condition.span),
    }
}

/// The part of `options` that keeps `value` out, and whether that is a condition rather than a collection.
fn why_absent(evaluator: &mut Evaluator, options: &Expr, value: &Value) -> Option<(Span, bool)> {
    if evaluator.eval(options).is_ok_and(|options| options.into_items().contains(value)) {
        return None;
    }
    let found = match &options.node {
        Node::Each(Fold::Filter, local, source, condition) => why_absent(evaluator, source, value).or_else(|| {
            evaluator.bind(*local, value.clone());
            first_false(evaluator, condition).map(|span| (span, true))
        }),
        Node::Call(Prim::Union | Prim::Concat, parts) => parts
            .iter()
            .filter_map(|part| why_absent(evaluator, part, value))
            .min_by_key(|(_, is_condition)| !is_condition),
        Node::Otherwise(first, fallback) => {
            let has_some = evaluator.eval(first).is_ok_and(|first| !first.into_items().is_empty());
            why_absent(evaluator, if has_some { first } else { fallback }, value)
        }
        _ => None,
    };
    found.or(Some((options.span, false)))
}
