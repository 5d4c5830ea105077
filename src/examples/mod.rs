//! Runs the examples in rule files, and starts games from their positions.

mod batch;
mod inherited;
mod layout;
mod script;
mod steps;

pub use batch::{Batch, in_batches};
pub use inherited::is_for_another_board;

use crate::diagnostic::Diagnostic;
use crate::engine::{GameInstance, Rehearser, Rng};
use crate::game::Game;
use crate::model::eval::Evaluator;
use crate::model::example::{Start, Step};
use crate::model::{CardId, Expr, Position, Value};

/// Sets the table as the game's example says, with the unnamed cards shuffled. Without an example or a position in it, sets up as usual.
pub fn begin(game: &Game, instance: &mut GameInstance, mut chance: Rng) -> Result<(), Diagnostic> {
    let cards = shuffled_cards(game, &mut chance);
    begin_with(game, instance, cards, Some(chance))
}

fn start(game: &Game) -> Option<&Start> {
    game.model().example.as_ref()?.start.as_ref()
}

/// Every card, in the order that fills the example's position. Without a position there are none, and nothing is drawn.
pub fn shuffled_cards(game: &Game, chance: &mut Rng) -> Vec<CardId> {
    let mut cards: Vec<CardId> =
        (0..start(game).map_or(0, |_| game.model().world.cards.len())).map(CardId::new).collect();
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
    match start(game) {
        Some(start) => {
            let (position, remembered) = layout::lay_out(game, start, cards)?;
            instance.begin_at(&position, &remembered, chance);
        }
        None => instance.begin(chance),
    }
    Ok(())
}

/// Plays the game's example through. The first step that goes wrong is the error.
pub fn run(game: &Game) -> Result<(), Diagnostic> {
    run_on(game, &mut GameInstance::traced(&game.program))
}

/// Like [`run`], in a traced game that is left as the example leaves it.
pub fn run_on(game: &Game, instance: &mut GameInstance) -> Result<(), Diagnostic> {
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
    script.finish()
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
        Some(Ok((given, _))) if given.piles != opening.piles => {
            error.hint("the rules moved cards after `given`, before the first choice; `test --trace` shows which")
        }
        _ => error,
    }
}
