//! What a whole game means, by a plain walk of the model. It follows `docs/language.md`, and is built only for tests.
//!
//! It shares only the model and its evaluator with the compiler, and it is written to be read rather than to be fast.
//! `tests/reference/` plays it in lock step with the engine. Who knows what is not defined here.

mod actions;
mod cards;
mod effects;
mod statements;
#[path = "../../tests/reference/mod.rs"]
mod tests;
mod trials;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::bits::Bits;
use crate::limits;
use crate::model::eval::{Evaluator, Fault};
use crate::model::world::Die;
use crate::model::{CardId, Expr, Local, Model, PlayerId, Position, Type, Value, VariableId, ZoneId};
use effects::Triggered;

/// Whatever the rules leave open. Any answer may instead be to leave the game.
pub trait Chooser {
    /// One of the moves, of which there is at least one.
    fn decide(&mut self, position: &Position, player: PlayerId, moves: &[Move]) -> Run<Move>;
    /// The zone's cards in a new order, from bottom to top.
    fn shuffle(&mut self, position: &Position, zone: ZoneId) -> Run<Vec<CardId>>;
    /// One member of a set of that type.
    fn pick(&mut self, ty: Type, members: &[Value]) -> Run<Value>;
    fn roll(&mut self, numbers: RangeInclusive<i64>) -> Run<i64>;
    /// One of its faces.
    fn throw(&mut self, die: &Die) -> Run<Value>;
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move {
    Pass,
    Action(usize, Vec<Value>),
}

/// Why a game goes no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// With no winners, it is drawn, or else a loss for all.
    Ended {
        winners: Bits,
        ending: usize,
        is_loss: bool,
    },
    /// A turn would have begun after the last that is allowed.
    Unfinished,
    /// A player had to move, and could not.
    Stuck,
    Failed(Fault),
    /// The order of play ran out.
    NoResult,
    TooMuchWaiting,
    TooManyMoves,
    /// The chooser left the game.
    Left,
}

pub type Run<T = ()> = Result<T, Halt>;

/// Plays one game from its set-up, and gives how it ended and the last position.
pub fn play(model: &Model, max_turns: u32, chooser: &mut dyn Chooser) -> (Halt, Position) {
    let mut interpreter = Interpreter {
        model,
        chooser,
        max_turns: max_turns.into(),
        position: Position::start(&model.world),
        waiting: Vec::new(),
        under_way: Vec::new(),
        depth: 0,
        steps: 0,
    };
    let mut run = |body| interpreter.block(body, &mut Frame::of(Value::NONE));
    let halt = run(&model.setup).and_then(|_| run(&model.play)).err().unwrap_or(Halt::NoResult);
    (halt, interpreter.position)
}

struct Interpreter<'a> {
    model: &'a Model,
    chooser: &'a mut dyn Chooser,
    max_turns: i64,
    position: Position,
    /// The effects that wait for a phase, oldest first.
    waiting: Vec<Triggered>,
    /// The actions that have begun and whose timings are not over, outermost first.
    under_way: Vec<usize>,
    /// How many effects are running inside one another.
    depth: usize,
    /// Since the last decision.
    steps: i64,
}

/// One run of the set-up, the order of play, a turn, an action or an effect.
#[derive(Clone)]
struct Frame {
    /// Whoever causes the events that it raises. In the set-up and the order of play that is nobody.
    me: Value,
    locals: BTreeMap<Local, Value>,
}

impl Frame {
    fn of(me: Value) -> Self {
        Self { me, locals: BTreeMap::new() }
    }

    /// The frame of a rule that has a name for `me`.
    fn naming(local: Local, me: Value) -> Self {
        Self { locals: BTreeMap::from([(local, me.clone())]), me }
    }
}

impl Interpreter<'_> {
    fn eval(&mut self, formula: &Expr, frame: &Frame) -> Run<Value> {
        let locals = |local| frame.locals.get(&local).cloned();
        let mut evaluator =
            Evaluator::new(&self.model.world, Some(&self.position)).with_outer(&locals).with_trials(self);
        let value = evaluator.eval(formula).map_err(|(fault, _)| Halt::Failed(fault))?;
        let steps = limits::STEPS_PER_MOVE - evaluator.steps_left;
        self.spend(steps)?;
        Ok(value)
    }

    fn holds(&mut self, condition: &Expr, frame: &Frame) -> Run<bool> {
        Ok(self.eval(condition, frame)?.is_true())
    }

    fn spend(&mut self, steps: i64) -> Run {
        self.steps += steps;
        if self.steps > limits::STEPS_PER_MOVE { Err(Halt::Failed(Fault::OutOfSteps)) } else { Ok(()) }
    }

    /// One of the variables that every game has.
    fn built_in(&mut self, variable: VariableId) -> &mut Value {
        &mut self.position.variables[variable][0]
    }
}
