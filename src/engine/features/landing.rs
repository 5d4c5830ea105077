//! Finds the cell that a move is about where its choices name none, as with a column to drop into, by trying it.

use crate::bits::Bits;
use crate::bytecode::layout::OCCUPIED;
use crate::bytecode::program::Program;
use crate::engine::instance::GameInstance;
use crate::engine::moves::choice_types;
use crate::model::Type;

/// With more legal moves than this, none is tried.
const MOST_TRIED: usize = 32;

/// Whether the moves of the action are worth trying. In a game with secrets, that would give them away.
pub fn is_worth_trying(program: &Program, action: Option<usize>, moves: usize) -> bool {
    let mut types = choice_types(&program.model, action).peekable();
    let is_about_the_board = program.layout.cells > 0 && !program.has_secrets && types.peek().is_some();
    is_about_the_board && moves <= MOST_TRIED && types.all(|ty| !matches!(ty, Type::CELL | Type::CARD | Type::ROUTE))
}

/// The first cell that the move fills, or else that it empties. `trial` has no generator, so it stops short of any luck.
pub fn landing(trial: &mut GameInstance, instance: &GameInstance, index: usize) -> Option<usize> {
    let occupied = |game: &GameInstance| {
        <Bits>::from_words(&game.vm.memory.0[OCCUPIED.index()..][..game.program.layout.cell_words()])
    };
    trial.take_up_decision(instance);
    trial.play(index);
    let (before, after) = (occupied(instance), occupied(trial));
    (after - before).first().or((before - after).first())
}
