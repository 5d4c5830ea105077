//! Runs the examples in rule files, and starts games from their positions.

mod batch;
mod inherited;
mod layout;
mod script;
mod so_far;
mod steps;

pub use batch::{each_game, in_batches};
pub use inherited::is_for_another_board;
pub use so_far::CHANCE;

use crate::bits::Bits;
use crate::diagnostic::Diagnostic;
use crate::engine::{EventKind, GameInstance, Rehearser, Rng, TraceEvent};
use crate::game::Game;
use crate::model::eval::Evaluator;
use crate::model::example::{Start, Step};
use crate::model::{CardId, Expr, PlayerId, Position, Value};
use crate::source::Span;

/// Sets the table as the game's example says, with the unnamed cards shuffled. Without an example or a position in it, sets up as usual.
pub fn begin(game: &Game, instance: &mut GameInstance, mut chance: Rng) -> Result<(), Diagnostic> {
    let cards = shuffled_cards(game, &mut chance);
    begin_with(game, instance, cards, Some(chance))
}

fn start(game: &Game) -> Option<&Start> {
    game.model().example.as_ref()?.start.as_ref()
}

fn so_far(game: &Game) -> &[(Span, String)] {
    game.model().example.as_ref().map_or(&[], |example| &example.so_far)
}

/// Every card, in the order that fills the example's position. Without a position there are none, and nothing is drawn.
pub fn shuffled_cards(game: &Game, chance: &mut Rng) -> Vec<CardId> {
    let has_position = start(game).is_some() || !so_far(game).is_empty();
    let mut cards: Vec<CardId> = game.model().world.cards.keys().filter(|_| has_position).collect();
    chance.shuffle(&mut cards);
    cards
}

/// Like [`begin`], given the [`shuffled_cards`].
pub fn begin_with(
    game: &Game,
    instance: &mut GameInstance,
    cards: Vec<CardId>,
    chance: Option<Rng>,
) -> Result<(), Diagnostic> {
    let begin = |instance: &mut GameInstance, cards: Vec<CardId>, chance: Option<Rng>| {
        match start(game) {
            Some(start) => {
                let (position, remembered) = layout::lay_out(game, start, cards)?;
                instance.begin_at(&position, &remembered, chance);
            }
            None => instance.begin(chance),
        }
        Ok(())
    };
    if so_far(game).is_empty() {
        return begin(instance, cards, chance);
    }
    so_far::play(game, instance, so_far(game), &cards, |instance| begin(instance, cards.clone(), None))?;
    chance.into_iter().for_each(|rng| instance.hand_over(rng));
    Ok(())
}

/// An example that has passed, as a picture would show it.
pub struct Illustration {
    /// At its first choice, and at its end.
    pub before: Position,
    pub after: Position,
    /// The cards that it put in place by name.
    pub named: Bits,
    /// With who made each.
    pub moves: Vec<(PlayerId, String)>,
    pub result: Option<String>,
}

/// Like [`run`], but gives what happened.
pub fn illustrate(game: &Game) -> Result<Illustration, Diagnostic> {
    let mut instance = GameInstance::traced(&game.program);
    let before = run_from_opening(game, &mut instance)?;
    let mut named = Bits::EMPTY;
    if let Some(start) = start(game) {
        let (given, _) = layout::lay_out(game, start, shuffled_cards(game, &mut Rng::for_chance(0, 1)))?;
        for pile in &start.piles {
            let slots = pile.slots.iter().rev().zip(given.piles[pile.place].iter().rev());
            named |= slots.filter(|(slot, _)| slot.face.is_some()).map(|(_, &card)| card).collect();
        }
    }
    let made = |event: TraceEvent| match event.kind {
        EventKind::Decided { player, words, .. } => Some((player, words.join(" "))),
        _ => None,
    };
    let earlier = so_far(game).iter().filter(|(_, line)| !line.starts_with(CHANCE)).count();
    let moves = instance.take_history().into_iter().filter_map(made).skip(earlier).collect();
    let result = instance.outcome().map(|_| crate::render::status(game, &instance));
    Ok(Illustration { before, after: instance.position(), named, moves, result })
}

/// Plays the game's example through. The first step that goes wrong is the error.
pub fn run(game: &Game) -> Result<(), Diagnostic> {
    run_on(game, &mut GameInstance::traced(&game.program))
}

/// Like [`run`], in a traced game that is left as the example leaves it.
pub fn run_on(game: &Game, instance: &mut GameInstance) -> Result<(), Diagnostic> {
    run_from_opening(game, instance).map(drop)
}

/// Gives the position at the first choice.
fn run_from_opening(game: &Game, instance: &mut GameInstance) -> Result<Position, Diagnostic> {
    let mut chance = Rng::for_chance(0, 1);
    begin_with(game, instance, shuffled_cards(game, &mut chance), None)?;
    let mut script = script::Scripted::new(chance);
    script.open(instance, game.model().example.iter().flat_map(|example| &example.opening_picks))?;

    let opening = instance.position();
    for (span, step) in game.model().example.iter().flat_map(|example| &example.steps) {
        steps::refuse_failure(game, instance, *span)?;
        match step {
            Step::Chance(outcome) => script.expect(outcome, *span),
            _ => steps::take(game, instance, step, *span)
                .map_err(|error| script.with_early_pick(with_opening(game, &opening, error)))?,
        }
        script.settle(instance)?;
        steps::refuse_failure(game, instance, *span)?;
    }
    script.finish().map(|()| opening)
}

fn evaluate(game: &Game, position: &Position, formula: &Expr) -> Result<Value, Diagnostic> {
    let rehearser = Rehearser::new(&game.program);
    let value = Evaluator::new(&game.model().world, Some(position)).with_trials(&rehearser).eval(formula);
    value.map_err(|(fault, span)| Diagnostic::error(span, fault.explain(game.sources.text(span))))
}

/// Points out that the `opening` position is not the given one, since that often explains an error.
fn with_opening(game: &Game, opening: &Position, error: Diagnostic) -> Diagnostic {
    let cards = shuffled_cards(game, &mut Rng::for_chance(0, 1));
    match start(game).map(|start| layout::lay_out(game, start, cards)) {
        Some(Ok((given, _))) if given.piles != opening.piles && so_far(game).is_empty() => {
            error.hint("the rules moved cards after `given`, before the first choice; `test --trace` shows which")
        }
        _ => error,
    }
}
