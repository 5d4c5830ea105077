//! A game as the `so far` lines of an example, with `?` for all that one player has not seen.

use crate::bits::Bits;
use crate::engine::{Chance, EventKind, GameInstance, Move, Status, TraceEvent};
use crate::examples::CHANCE;
use crate::model::{CardId, Kind, Model, PlayerId, Type};
use crate::session::game::Session;

const LINE_WIDTH: usize = 90;

/// What was decided at one pause, and all that followed up to the next.
struct Pause {
    decided: Decided,
    history: Vec<TraceEvent>,
}

enum Decided {
    Move { player: PlayerId, chosen: Move, text: String },
    Shuffle(Vec<CardId>),
    Pick { outcome: String, card: Option<CardId> },
}

/// There are none for a game that began at an example's position.
pub fn lines(session: &Session, viewer: Option<PlayerId>) -> Option<Vec<String>> {
    let (model, pauses) = (session.game.model(), pauses(session).filter(|_| session.layout.is_empty())?);
    let is_sealing = session.instance.is_awaiting_secret_choices();
    // Going backwards, these are the cards that the viewer comes to see before they are shuffled again.
    let (mut learnt, mut is_sealed, mut items) = (session.instance.known_to(viewer), is_sealing, Vec::new());
    for Pause { decided, history } in pauses.iter().rev() {
        learnt = history.iter().fold(learnt, |all, event| all | event.known_to(viewer));
        is_sealed &= matches!(history[..], [TraceEvent { kind: EventKind::Decided { sealed: true, .. }, .. }]);
        let name = |card: &CardId| if learnt.contains(*card) { model.world.card_name(*card) } else { "?" };
        items.push(match decided {
            Decided::Move { player, chosen, text } => {
                let is_own = viewer.is_none_or(|viewer| viewer == *player);
                let is_secret = is_sealed || chosen.action.is_some_and(|action| model.actions[action].is_secret);
                let text = match is_own {
                    true => text.clone(),
                    false if is_secret => "?".to_string(),
                    false => as_seen(model, chosen, text, learnt),
                };
                format!("{}: {text}", model.world.players[*player].name)
            }
            Decided::Shuffle(cards) => {
                let top: Vec<&str> = cards.iter().map(name).skip_while(|name| *name == "?").collect();
                learnt -= cards.iter().copied().collect();
                format!("{CHANCE}: {}", if top.is_empty() { "?".to_string() } else { top.join(" ") })
            }
            Decided::Pick { card: Some(card), .. } => format!("{CHANCE}: {}", name(card)),
            Decided::Pick { outcome, .. } => {
                let is_seen = |event: &TraceEvent| matches!(event.kind, EventKind::Picked(..)) && event.reaches(viewer);
                format!("{CHANCE}: {}", if history.iter().any(is_seen) { outcome } else { "?" })
            }
        });
    }
    let mut lines: Vec<String> = Vec::new();
    for item in items.into_iter().rev() {
        match lines.last_mut().filter(|line| line.len() + item.len() <= LINE_WIDTH) {
            Some(line) => *line += &format!(", {item}"),
            None => lines.push(format!("so far {item}")),
        }
    }
    Some(lines)
}

/// Another player's move, with `?` for each secret choice and each card that is not `learnt`.
fn as_seen(model: &Model, chosen: &Move, text: &str, learnt: Bits) -> String {
    let mut words: Vec<&str> = text.split(' ').collect();
    let choices = chosen.action.into_iter().flat_map(|action| &model.actions[action].choices);
    for ((word, choice), value) in words[1..].iter_mut().zip(choices).zip(&chosen.choices) {
        let local = &model.locals[choice.local.0];
        if local.is_secret || (matches!(local.ty, Type::CARD | Type::CARDS) && !(value.members() - learnt).is_empty()) {
            *word = "?";
        }
    }
    words.join(" ")
}

/// Plays the game again, with a pause at each outcome of chance.
fn pauses(session: &Session) -> Option<Vec<Pause>> {
    let (program, world) = (&session.game.program, &session.game.model().world);
    let (mut ahead, mut instance) = (GameInstance::untraced(program), GameInstance::traced(program));
    let mut pauses = Vec::new();
    for game in [&mut ahead, &mut instance] {
        game.set_limits(session.instance.limits());
        game.begin(None);
    }
    for step in &session.steps {
        instance.take_history();
        if let Some(player) = step.player {
            let chosen = instance.legal_move(step.index);
            let text = instance.notation().texts_for_person(false).swap_remove(step.index);
            [&mut ahead, &mut instance].into_iter().for_each(|game| game.play(step.index));
            pauses.push(Pause { decided: Decided::Move { player, chosen, text }, history: instance.take_history() });
        }
        for outcome in step.chance.spell_out(world, &mut ahead, crate::limits::REPLAYED_CHANCE) {
            let words: Vec<&str> = outcome.split_whitespace().collect();
            let card = |word: &&str| world.cards_called(word).cards().next();
            let decided = match instance.status() {
                Status::Chance(Chance::Shuffle { .. }) => {
                    Decided::Shuffle(words.iter().map(card).collect::<Option<_>>()?)
                }
                Status::Chance(Chance::Pick { kind: Kind::Card, .. }) => {
                    Decided::Pick { card: words.first().and_then(card), outcome: outcome.clone() }
                }
                _ => Decided::Pick { card: None, outcome: outcome.clone() },
            };
            instance.settle(&words).then_some(())?;
            pauses.push(Pause { decided, history: instance.take_history() });
        }
        if matches!(instance.status(), Status::Chance(_)) {
            return None;
        }
    }
    Some(pauses)
}
