//! Why a text is not a legal move.

use std::collections::HashSet;

use super::reasons::failed_condition;
use crate::diagnostic::{Diagnostic, counted, quoted};
use crate::engine::GameInstance;
use crate::game::Game;
use crate::model::PlayerId;
use crate::model::{Board, Type};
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

/// A `?` in the text stands for any choice, as it does in an example.
pub fn refusal(game: &Game, instance: &GameInstance, text: &str) -> Refusal {
    let error = |why: String| Diagnostic::unplaced(format!("`{text}` is not legal: {why}"));
    let [forbidden, nonsense] = [false, true].map(|is_nonsense| move |reason| Refusal { reason, is_nonsense });
    let Some(player) = instance.to_move() else {
        return forbidden(error(super::status_for(game, instance, Some(PlayerId::default()))));
    };
    let (model, words) = (game.model(), text.split_whitespace().collect::<Vec<_>>());
    let (name, mover) = (words.first().copied().unwrap_or_default(), &model.world.players[player].name);
    let with_others =
        |why: String| forbidden(error(why).hint(format!("{mover} can play {}", some_legal_moves(instance))));
    let not_asked = || with_others(format!("{mover} is not being asked to {name}"));
    if instance.notation().is_ambiguous(text) {
        let hint = format!("{mover} can play {}", some_legal_moves(instance));
        return nonsense(error("it could mean more than one copy of the card".to_string()).hint(hint));
    }
    let without_copy = |legal: &str| {
        legal.split(' ').map(|word| word.split('/').next().unwrap_or(word).to_lowercase()).collect::<Vec<_>>()
    };
    let names_a_card = !text.contains('/') && words.iter().skip(1).any(|word| model.world.find_face(word).is_some());
    let is_another_copy = |legal: &String| without_copy(legal) == without_copy(&words.join(" "));
    if names_a_card && let Some(legal) = instance.notation().sorted_texts().into_iter().find(is_another_copy) {
        return forbidden(
            error("that names another copy of the card".to_string()).hint(format!("did you mean `{legal}`?")),
        );
    }
    let is_named = |&action: &usize| model.actions[action].name.to_lowercase() == name.to_lowercase();
    let Some(number) = instance.actions_on_offer().chain(0..model.actions.len()).find(is_named) else {
        let mut seen = HashSet::new();
        let known: Vec<_> = model.actions.iter().map(|action| &action.name).filter(|name| seen.insert(*name)).collect();
        return if text == "pass" {
            not_asked()
        } else {
            nonsense(error(format!("there is no action called `{name}`")).suggest_or_list(name, "actions", known))
        };
    };
    let action = &model.actions[number];
    if words.len() != action.choices.len() + 1 {
        let usage =
            action.choices.iter().map(|choice| format!(" {}", model.locals[choice.local.0].name.to_uppercase()));
        let hint = format!("write `{}{}`", action.name, usage.collect::<String>());
        return nonsense(error(format!("`{name}` takes {}", counted(action.choices.len(), "choice"))).hint(hint));
    }
    let mut values = Vec::new();
    for (choice, word) in action.choices.iter().zip(&words[1..]).filter(|(_, word)| **word != "?") {
        let ty = model.type_of(choice.local);
        let is_card =
            matches!(ty, Type::CARD | Type::CARDS) && word.split('+').all(|card| model.world.find_face(card).is_some());
        match instance.notation().read_choice(word, ty, choice.by_kind) {
            Some(value) => values.push(value),
            None if is_card => return with_others(format!("{mover} has no `{word}` to choose")),
            None if ty == Type::CELL && is_gap(&model.world.board, word) => {
                return forbidden(error(format!("`{word}` is a gap in the board")));
            }
            None if ty == Type::ROUTE
                && word.split('-').all(|end| model.world.board.find(end).is_some())
                && word.contains('-') =>
            {
                return forbidden(error(format!("there is no route `{word}`")));
            }
            None if ty == Type::CELL && model.world.board.is_map() => {
                let places = model.world.board.places.iter().map(|place| &place.name);
                return nonsense(error(format!("`{word}` is not a place of this game")).suggest(word, places));
            }
            None => return nonsense(error(format!("`{word}` is not {} of this game", model.world.type_name(ty)))),
        }
    }
    if values.len() < action.choices.len() {
        return with_others("no move fits it".to_string());
    }
    // Its options can depend on the names around it, which are gone.
    if let Some(prompt) = instance.prompt() {
        return with_others(format!("{mover} is asked \"{prompt}\""));
    } else if action.prompt.is_some() {
        return not_asked();
    }
    match failed_condition(game, instance, player, number, values) {
        Some((why, span)) => forbidden(error(why).also(span, "the rule is here")),
        None if instance.actions_on_offer().any(|offered| offered == number) => with_others(format!(
            "the rule turns on {} that {mover} cannot know",
            if model.declares_secrets() { "something" } else { "a card" }
        )),
        None => not_asked(),
    }
}

fn some_legal_moves(instance: &GameInstance) -> String {
    const MOST_NAMED: usize = 6;
    let legal = instance.notation().sorted_texts();
    let named = quoted(&legal[..legal.len().min(MOST_NAMED)], "or");
    if legal.len() > MOST_NAMED { format!("{named}, among others") } else { named }
}

fn is_gap(board: &Board, name: &str) -> bool {
    (0..board.size()).any(|cell| !board.cells.contains(cell) && board.name(cell).eq_ignore_ascii_case(name))
}
