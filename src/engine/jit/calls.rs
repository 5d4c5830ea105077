//! The engine's own functions, as the machine code calls them.

use super::Context;
use super::writer::{Writer, emit, field};
use crate::bytecode::address::Reg;

use crate::bytecode::op::Op;
use crate::engine::machine::{Machine, run_board_step_in, run_card_step};
use crate::engine::rng::Rng;
use crate::model::Area::Zone;

#[target_feature(enable = "bmi2")]
pub extern "sysv64" fn below(rng: &mut Rng, bound: u64) -> u64 {
    rng.below(bound)
}

/// `cards` is the address of a set that has some.
#[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2")]
pub extern "sysv64" fn first_card<const WIDE: bool>(context: &mut Context, cards: u16) -> usize {
    let m = Machine::<WIDE> { words: context.words, program: context.program, has_bit_deposit: true, journal: None };
    m.nth_card(Reg::new(cards.into()), 0).map_or(0, usize::from)
}

#[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2")]
pub extern "sysv64" fn shuffle<const WIDE: bool>(context: &mut Context, zone: usize) {
    let mut m =
        Machine::<WIDE> { words: context.words, program: context.program, has_bit_deposit: true, journal: None };
    if let Some(rng) = context.chance.as_deref_mut() {
        m.shuffle(context.program.layout.place(Zone, zone), rng, context.scratch);
    }
}

/// For the first pattern that an instruction fits, a function with all that the pattern rules out compiled away.
macro_rules! specialised {
    ($op:expr, <$name:ident: $ty:ty> $run:expr, $($pattern:pat),* $(,)?) => {
        match $op {
            $($pattern => {
                #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2")]
                extern "sysv64" fn jumps<const $name: $ty>(context: &mut Context, op: &Op) -> bool {
                    // SAFETY: this copy is called only with the instruction that it was picked for, in `large_step`.
                    unsafe { std::hint::assert_unchecked(matches!(op, $pattern)) };
                    $run(context, op)
                }
                Some(jumps::<$name> as *const ())
            })*
            _ => None,
        }
    };
}

#[inline(always)]
fn search<const W: usize>(context: &mut Context, op: &Op) -> bool {
    run_board_step_in::<W>(context.words, context.program, op).is_some()
}

fn board_step<const W: usize>(op: &Op) -> Option<*const ()> {
    specialised!(
        op,
        <W: usize> search::<W>,
        Op::Slide { .. },
        Op::IfCutOff { .. },
        Op::Spread { .. } | Op::Connected { .. },
        Op::Line { .. } | Op::IfNoLine { .. },
        Op::CellAt { .. } | Op::Along { .. } | Op::Distance { .. } | Op::Within { .. },
    )
}

#[inline(always)]
fn unjournaled<const WIDE: bool>(context: &mut Context, op: &Op) -> bool {
    let (words, program) = (&mut *context.words, context.program);
    run_card_step(&mut Machine::<WIDE> { words, program, has_bit_deposit: true, journal: None }, op).is_some()
}

fn card_step<const WIDE: bool>(op: &Op) -> Option<*const ()> {
    specialised!(
        op,
        <WIDE: bool> unjournaled::<WIDE>,
        Op::PutOnCell { .. } | Op::PutInZone { .. },
        Op::PutAll { area: Zone, under: false, .. },
        Op::PutAll { .. },
        Op::Deal { area: Zone, .. },
        Op::Deal { .. },

        Op::Turn { .. },
        Op::SetOwner { .. },
        Op::Gather { .. },
        Op::Topped { .. },
        Op::Nth { .. },
        Op::PlaceOf { .. } | Op::Above { .. },
    )
}

#[inline(always)]
fn journaled<const WIDE: bool>(context: &mut Context, op: &Op) -> bool {
    let (words, program) = (&mut *context.words, context.program);
    let Some(journal) = context.journal.as_deref_mut() else { return false };
    run_card_step(&mut Machine::<WIDE> { words, program, has_bit_deposit: true, journal: Some(journal) }, op).is_some()
}

/// For an instruction that changes piles, in a trial.
fn trial_step<const WIDE: bool>(op: &Op) -> Option<*const ()> {
    specialised!(
        op,
        <WIDE: bool> journaled::<WIDE>,
        Op::PutOnCell { .. },
        Op::SetOwner { .. },
        Op::PutInZone { .. } | Op::PutAll { .. } | Op::Deal { .. },
    )
}

impl Writer<'_> {
    pub fn call(&mut self, function: *const ()) {
        emit!(self; mov rax, QWORD function as i64; call rax);
        self.forget_registers();
    }

    pub fn is_wide(&self) -> bool {
        self.program.layout.widths.widest() > 1
    }

    /// The instruction must be the program's own, since its address is kept.
    fn call_with(&mut self, function: *const (), op: &Op) {
        emit!(self; mov rdi, context; mov rsi, QWORD std::ptr::from_ref(op) as i64);
        self.call(function);
        if let Some(target) = op.target().map(|target| self.start(target)) {
            emit!(self; test al, al; jnz =>target);
        }
    }

    /// In a trial, has the engine run an instruction that changes piles. Otherwise goes on.
    pub fn divert_in_trial(&mut self, op: &Op) {
        let function = trial_step::<true>(op).filter(|_| self.program.model.tries_moves());
        let (Some(function), usual, onward) = (function, self.label(), self.onward()) else { return };
        emit!(self; cmp QWORD [context + field!(journal)], 0; je =>usual);
        self.call_with(function, op);
        emit!(self; jmp =>onward; =>usual);
    }

    /// Writes the instruction, if it is about the board or the piles.
    pub fn large_step(&mut self, op: &Op) -> bool {
        self.divert_in_trial(op);
        self.call_engine(op)
    }

    /// Outside a trial.
    pub fn call_engine(&mut self, op: &Op) -> bool {
        let by_width = [
            board_step::<1>,
            board_step::<2>,
            board_step::<3>,
            board_step::<4>,
            board_step::<5>,
            board_step::<6>,
            board_step::<7>,
            board_step::<8>,
        ];
        let of_cards = if self.is_wide() { card_step::<true> } else { card_step::<false> };
        let Some(function) = by_width[self.program.layout.cell_words() - 1](op).or(of_cards(op)) else { return false };
        self.call_with(function, op);
        true
    }
}
