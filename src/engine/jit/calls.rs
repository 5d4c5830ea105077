//! The engine's own functions, as the machine code calls them.

use super::writer::{Writer, emit, field};
use crate::bits::Bits;
use crate::bytecode::op::Facing::{Down, Up, Usual};
use crate::bytecode::op::Op;
use crate::bytecode::program::Program;
use crate::engine::machine::{Machine, run_large_step};
use crate::engine::rng::Rng;
use crate::engine::state::Words;
use crate::model::Area::{Cell, Zone};
use crate::model::CardId;

#[target_feature(enable = "bmi2")]
pub extern "sysv64" fn below(rng: &mut Rng, bound: u64) -> u64 {
    rng.below(bound)
}

#[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2")]
pub extern "sysv64" fn first_card(words: &mut Words, program: &Program, cards: u64) -> usize {
    Machine { words, program, has_bit_deposit: true }.first_card(Bits([cards])).expect("there are several").index()
}

/// For each pattern, a copy of [`run_large_step`] with all that the pattern rules out compiled away.
macro_rules! specialised {
    ($op:expr, $($pattern:pat),* $(,)?) => {
        match $op {
            $($pattern => {
                #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2")]
                extern "sysv64" fn jumps(words: &mut Words, program: &Program, op: &Op, order: &mut Vec<CardId>) -> bool {
                    let mut m = Machine::<1> { words, program, has_bit_deposit: true };
                    // SAFETY: this copy is called only with the instruction that it was picked for, in `large_step`.
                    unsafe { std::hint::assert_unchecked(matches!(op, $pattern)) };
                    run_large_step(&mut m, op, order).is_some()
                }
                Some(jumps as *const ())
            })*
            _ => None,
        }
    };
}

fn large_step_for(op: &Op) -> Option<*const ()> {
    specialised!(
        op,
        Op::PutOnCell { facing: Up, .. },
        Op::PutOnCell { facing: Down, .. },
        Op::PutOnCell { facing: Usual, .. },
        Op::PutInZone { facing: Up, .. },
        Op::PutInZone { .. },
        Op::PutAll { area: Zone, under: false, facing: Up, .. },
        Op::PutAll { .. },
        Op::Deal { area: Zone, facing: Down, .. },
        Op::Deal { area: Cell, .. },
        Op::Deal { .. },
        Op::TurnCard { .. },
        Op::Turn { .. },
        Op::Gather { .. },
        Op::Topped { .. },
        Op::Spread { .. },
        Op::Line { .. },
        Op::Nth { .. },
        Op::PlaceOf { .. }
            | Op::Above { .. }
            | Op::Slide { .. }
            | Op::Connected { .. }
            | Op::CellAt { .. }
            | Op::Along { .. }
            | Op::Distance { .. }
            | Op::Within { .. }
            | Op::SetOwner { .. },
    )
}

impl Writer<'_> {
    pub fn call(&mut self, function: *const ()) {
        emit!(self; mov rax, QWORD function as i64; call rax);
        self.forget_registers();
    }

    /// Writes the instruction, if it is a large step. It must be the program's own, since its address is kept.
    pub fn large_step(&mut self, op: &Op) -> bool {
        let Some(function) = large_step_for(op) else { return false };
        emit!(self
            ; mov rdi, words
            ; mov rsi, program
            ; mov rdx, QWORD std::ptr::from_ref(op) as i64
            ; mov rcx, [context + field!(order)]
        );
        self.call(function);
        if let Some(target) = op.target().map(|target| self.start(target)) {
            emit!(self; test al, al; jnz =>target);
        }
        true
    }
}
