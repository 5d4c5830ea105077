//! Tries moves for the formulas that are worked out outside the code: an example's, and those that explain a refusal.

use std::cell::{OnceCell, RefCell};

use super::state::{Cause, Failure, Outcome, Status};
use super::vm::{Start, Stop, Vm};
use crate::bytecode::assembly::Version;
use crate::bytecode::program::Program;
use crate::model::eval::{Fault, Trials};
use crate::model::trials::Counted;
use crate::model::{PlayerId, Position, Value};

pub struct Rehearser<'a> {
    program: &'a Program,
    /// Most formulas try nothing.
    vm: OnceCell<RefCell<Vm>>,
}

impl<'a> Rehearser<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, vm: OnceCell::new() }
    }
}

impl Trials for Rehearser<'_> {
    fn run(&self, run: usize) -> &[Counted] {
        &self.program.model.runs[run]
    }

    fn after(
        &self,
        position: &Position,
        action: usize,
        player: PlayerId,
        choices: &[Value],
    ) -> Result<Position, Fault> {
        let program = self.program;
        let rehearsal = program.rehearsals.iter().find(|one| (one.action, one.player) == (action, player));
        let (rehearsal, vm) =
            (rehearsal.ok_or(Fault::NotConstant)?, self.vm.get_or_init(|| Vm::new(program, Version::Untraced).into()));
        let vm = &mut *vm.borrow_mut();
        vm.memory.0[..program.layout.size].fill(0);
        vm.memory.arrange(program, position);
        vm.waiting.0.clear();
        vm.past.reset(&position.past);
        rehearsal.choices.iter().zip(choices).for_each(|(slot, value)| vm.memory.write(&program.layout, *slot, value));
        match vm.execute(program, Start::Label(rehearsal.entry), &mut []) {
            Stop::Status(Status::Over(Outcome::Failed(Failure { cause: Cause::Formula(fault), .. }))) => Err(fault),
            _ => Ok(Position { past: position.past.clone(), ..vm.memory.position(program) }),
        }
    }
}
