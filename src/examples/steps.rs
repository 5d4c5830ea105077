//! An example's moves and expectations, and what to say when one is not met.

use super::evaluate;
use crate::diagnostic::{Diagnostic, listed, quoted};
use crate::engine::{Advisor, GameInstance, Outcome, Rng, Status};
use crate::game::Game;
use crate::model::example::{Pile, Slot, Step};
use crate::model::world::Sight;
use crate::model::{CardId, Expr, Node, PlaceId, Position, Prim, Value, World};
use crate::render;
use crate::source::Span;

const MOST_NAMED: usize = 6;

pub fn refuse_failure(game: &Game, instance: &GameInstance, span: Span) -> Result<(), Diagnostic> {
    match instance.outcome() {
        Some(Outcome::Failed(failure)) => {
            Err(failure.explain(&game.program, &game.sources).also(span, "in this example"))
        }
        _ => Ok(()),
    }
}

pub fn take(game: &Game, instance: &mut GameInstance, step: &Step, span: Span) -> Result<(), Diagnostic> {
    let (world, position) = (&game.model().world, instance.position());
    let value = |expr: &Expr| evaluate(game, &position, expr);
    let unmet = |actual: String| {
        Err(Diagnostic::error(span, "this is not what happened").label(format!("expected this, but {actual}")))
    };
    let now = render::status(game, instance);
    match step {
        Step::Play(text) | Step::Legal { text, legal: true } => match find(instance, text) {
            Some(index) if matches!(step, Step::Play(_)) => instance.play(index),
            Some(_) => {}
            None => return Err(render::refusal(game, instance, text).at(span)),
        },
        Step::Legal { text, .. } if find(instance, text).is_some() => return unmet("the move is legal".to_string()),
        Step::Legal { text, .. } => {
            // A misspelt move is illegal too, and would pass for the wrong reason.
            if let refusal @ render::Refusal { is_nonsense: true, .. } = render::refusal(game, instance, text) {
                return Err(refusal.at(span));
            }
        }
        Step::Board(piles) if !piles.iter().all(|pile| matches(world, &position, pile)) => {
            return Err(boards_differ(game, &position, piles, span));
        }
        Step::Pile(pile) if !matches(world, &position, pile) => {
            return unmet(format!(
                "{} = [{}]",
                world.place_name(pile.place),
                written(world, &position, pile.place).join(", ")
            ));
        }
        Step::ToPlay(player) if *instance.status() != Status::Decision(*player) => return unmet(now),
        Step::Over(over) if instance.outcome().is_some() != *over => return unmet(now),
        Step::Knows { player, cards, knows } => {
            let (cards, known) = (value(cards)?.set(), instance.known_to(Some(*player)));
            let wrong = if *knows { cards - known } else { cards & known };
            if cards.is_empty() {
                return unmet("there is no card there".to_string());
            } else if let Some(card) = wrong.cards().next() {
                let verb = if *knows { "does not know" } else { "knows" };
                return unmet(format!(
                    "{} {verb} {} in {}",
                    world.players[*player].name,
                    world.card_name(card),
                    world.place_name(position.locate(card).0)
                ));
            }
        }
        Step::Result { winners, reason, is_loss } => {
            let expected = value(winners)?.set();
            let Some(outcome @ Outcome::Ended { ending, .. }) = instance.outcome() else { return unmet(now) };

            if outcome.winners() != expected
                || outcome.is_loss() != *is_loss
                || reason.as_ref().is_some_and(|reason| *reason != game.model().endings[ending])
            {
                return unmet(now);
            }
        }
        Step::Chooses(strategy, text) => {
            let (name, texts) = (&game.model().strategies[*strategy].name, instance.notation().texts());
            let meant = fitting(instance, text);
            if meant.is_empty() {
                return Err(render::refusal(game, instance, text).at(span));
            }
            let mut advisor = Advisor::new(&game.program, *strategy);
            let best = advisor.best_moves(instance, &mut Rng::for_chance(0, 1));
            let best =
                best.map_err(|failure| failure.explain(&game.program, &game.sources).also(span, "in this example"))?;
            if best.is_empty() {
                return unmet(format!("no line of `{name}` is about any legal move"));
            } else if !best.iter().all(|one| meant.contains(one)) {
                let chosen: Vec<&String> = best.iter().map(|&one| &texts[one]).take(MOST_NAMED).collect();
                return unmet(format!("`{name}` chooses {}", quoted(&chosen, "or")));
            }
        }
        Step::Holds(condition) if !value(condition)?.is_true() => {
            let shown = sides(condition).into_iter().map(|side| {
                format!(
                    "`{}` is {}",
                    game.sources.text(side.span),
                    value(side).map_or("missing".to_string(), |value| world.describe(side.ty, &value))
                )
            });
            return unmet(shown.reduce(|all, side| format!("{all}, and {side}")).unwrap_or("it is false".to_string()));
        }
        _ => {}
    }
    Ok(())
}

fn find(instance: &GameInstance, text: &str) -> Option<usize> {
    fitting(instance, text).first().copied()
}

/// The legal moves with that text, where `?` stands for any choice.
pub fn fitting(instance: &GameInstance, text: &str) -> Vec<usize> {
    let fits = |legal: &String| {
        let (words, wanted) = (legal.split(' '), text.split_whitespace());
        words.clone().count() == wanted.clone().count()
            && words.zip(wanted).all(|(word, wanted)| wanted == "?" || word.to_lowercase() == wanted.to_lowercase())
    };
    if !text.contains('?') {
        return Vec::from_iter(instance.notation().find(text));
    }
    instance.notation().texts().iter().enumerate().filter(|(_, legal)| fits(legal)).map(|(index, _)| index).collect()
}

/// The parts of a comparison whose values are worth showing.
fn sides(condition: &Expr) -> Vec<&Expr> {
    match &condition.node {
        Node::Not(inner) | Node::Guard(inner) => sides(inner),
        Node::And(a, b) | Node::Or(a, b) => [sides(a), sides(b)].concat(),
        Node::Call(Prim::Equal | Prim::Less | Prim::Contains | Prim::IsEmpty, parts) => parts
            .iter()
            .filter(|part| {
                !matches!(part.node, Node::Const(Value::One(_) | Value::Set(_)) | Node::Call(Prim::FaceUp, _))
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// A hand matches in any order, and everything else from bottom to top.
fn matches(world: &World, position: &Position, pile: &Pile) -> bool {
    let fits = |slot: &Slot, card: CardId| {
        slot.face.is_none_or(|face| face == world.cards[card].face)
            && slot.owner.is_none_or(|owner| Some(owner) == position.owners[card])
            && slot.face_up.is_none_or(|up| up == position.face_up.contains(card))
    };
    let mut cards = position.piles[pile.place].clone();
    if cards.len() != pile.slots.len() || world.zone_at(pile.place).is_none_or(|zone| !zone.is_hand()) {
        return cards.len() == pile.slots.len() && pile.slots.iter().zip(cards).all(|(slot, card)| fits(slot, card));
    }
    let mut named = pile.slots.iter().filter(|slot| slot.face.is_some());
    named.all(|slot| cards.iter().position(|&card| fits(slot, card)).map(|found| cards.remove(found)).is_some())
}

/// A place's cards as an example would write them.
fn written(world: &World, position: &Position, place: PlaceId) -> Vec<String> {
    let is_open = world.zone_at(place).is_none_or(|zone| zone.sight == Sight::Open);
    let word = |&card: &CardId| {
        let name = match position.owners[card] {
            Some(owner) if world.face(card).is_piece => &world.players[owner].name,
            _ => world.card_name(card),
        };
        if is_open && !position.face_up.contains(card) { format!("({name})") } else { name.to_string() }
    };
    position.piles[place].iter().map(word).collect()
}

fn boards_differ(game: &Game, position: &Position, piles: &[Pile], span: Span) -> Diagnostic {
    let world = &game.model().world;
    let marks = |cell: PlaceId| match piles.iter().find(|pile| pile.place == cell) {
        Some(pile) => [
            game.sources.text(pile.span).to_string(),
            Some(written(world, position, cell).join("+")).filter(|text| !text.is_empty()).unwrap_or(".".to_string()),
        ],
        None => ["-".to_string(), "-".to_string()],
    };
    let marks: Vec<[String; 2]> = world.places().take(world.board.size()).map(marks).collect();
    let width = marks.iter().flatten().map(|mark| mark.chars().count() + 1).max().unwrap_or(0);
    let half = (width * world.board.width).max("expected ".len());
    let side =
        |row: &[[String; 2]], side: usize| row.iter().map(|mark| format!("{:width$}", mark[side])).collect::<String>();
    let rows =
        marks.chunks(world.board.width).rev().map(|row| format!("{:half$}| {}", side(row, 0), side(row, 1).trim_end()));
    let wrong: Vec<&Pile> = piles.iter().filter(|pile| !matches(world, position, pile)).collect();
    let cells: Vec<String> = wrong.iter().map(|pile| world.place_name(pile.place)).collect();
    let error = Diagnostic::error(
        wrong.first().map_or(span, |pile| pile.span),
        format!("the board differs at {}", listed(&cells, "and")),
    );
    Diagnostic { details: std::iter::once(format!("{:half$}| actual", "expected")).chain(rows).collect(), ..error }
}
