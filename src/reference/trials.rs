//! Trying a move: it is made in a copy of the game, as far as it goes.

use std::ops::RangeInclusive;

use super::{Chooser, Halt, Interpreter, Move, Run};
use crate::model::eval::{Fault, Trials};
use crate::model::trials::Counted;
use crate::model::world::Die;
use crate::model::{CardId, PlayerId, Position, Type, Value, ZoneId};

impl Trials for Interpreter<'_> {
    fn run(&self, run: usize) -> &[Counted] {
        &self.model.runs[run]
    }

    fn after(
        &self,
        position: &Position,
        action: usize,
        player: PlayerId,
        choices: &[Value],
    ) -> Result<Position, Fault> {
        let mut copy = Interpreter {
            chooser: &mut Nobody,
            position: position.clone(),
            waiting: self.waiting.clone(),
            under_way: self.under_way.clone(),
            ..*self
        };
        match copy.perform(action, choices, &player.into()) {
            Ok(()) | Err(Halt::Ended { .. }) => Ok(copy.position),
            Err(Halt::Failed(fault)) => Err(fault),
            Err(_) => Err(Fault::OutOfSteps),
        }
    }
}

/// The checker sees to it that a move which is tried leaves nothing open.
struct Nobody;

impl Chooser for Nobody {
    fn decide(&mut self, _: &Position, _: PlayerId, _: &[Move]) -> Run<Move> {
        unreachable!("a trial asks nothing")
    }

    fn shuffle(&mut self, _: &Position, _: ZoneId) -> Run<Vec<CardId>> {
        unreachable!("a trial has no chance")
    }

    fn pick(&mut self, _: Type, _: &[Value]) -> Run<Value> {
        unreachable!("a trial has no chance")
    }

    fn roll(&mut self, _: RangeInclusive<i64>) -> Run<i64> {
        unreachable!("a trial has no chance")
    }

    fn throw(&mut self, _: &Die) -> Run<Value> {
        unreachable!("a trial has no chance")
    }
}
