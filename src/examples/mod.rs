//! Runs the examples in rule files, and starts games from their positions.

mod layout;
mod luck;
mod steps;

use crate::diagnostic::Diagnostic;
use crate::engine::Table;
use crate::engine::chance::Stream;
use crate::game::Game;
use crate::model::example::Step;

/// Sets the table as the game's example says, with the unnamed cards shuffled. Without an example or a position in it, sets up as usual.
pub fn begin(game: &Game, table: &mut Table, mut chance: Stream) -> Result<(), Diagnostic> {
    match game.model().example.as_ref().and_then(|example| example.start.as_ref()) {
        Some(start) => {
            let (position, remembered) = layout::lay_out(game, start, &mut chance)?;
            table.begin_at(&position, &remembered, Some(chance));
        }
        None => table.begin(Some(chance)),
    }
    Ok(())
}

/// Plays the game's example through. The first step that goes wrong is the error.
pub fn run(game: &Game) -> Result<(), Diagnostic> {
    run_on(game, &mut Table::watched(&game.program))
}

/// Like [`run`], on a watched table that is left as the example leaves it.
pub fn run_on(game: &Game, table: &mut Table) -> Result<(), Diagnostic> {
    begin(game, table, Stream::for_chance(0, 1))?;
    let mut luck = luck::Scripted::new(table);
    for (span, step) in game.model().example.iter().flat_map(|example| &example.steps) {
        steps::refuse_failure(game, table, *span)?;
        match step {
            Step::Chance(outcome) => luck.expect(outcome, *span),
            _ => steps::take(game, table, step, *span)?,
        }
        luck.settle(table)?;
        steps::refuse_failure(game, table, *span)?;
    }
    luck.finish()
}
