//! The pass `native`: the code that keeps no history, translated to x86-64.
//!
//! The machine code does only what usually happens. Before anything else, such as a pause, a failure or a rare
//! instruction, it *leaves*: it stops with that instruction not begun, and the interpreter runs it. Both work on the
//! same words, so either can take over at any instruction.
//!
//! It stays inside its memory as the interpreter does: an address in the words is cut to 16 bits, and an index into
//! anything else is compared with the length first.

#![allow(clippy::useless_conversion, reason = "`dynasm!` converts every register that it is given")]

mod calls;
mod decisions;
mod jumps;
mod offers;
mod piles;
mod sets;
mod steps;
mod writer;
mod zones;

use dynasmrt::mmap::MutableBuffer;

use crate::bytecode::address::Offset;
use crate::bytecode::code::{Code, MachineCode};
use crate::bytecode::program::Program;
use crate::engine::machine::may_use_bit_instructions;
use crate::engine::moves::MoveList;
use crate::engine::rng::Rng;
use crate::engine::state::Journal;
use crate::engine::state::{Limits, Words};
use crate::limits::SET_SIZE;
use crate::model::CardId;
use writer::Writer;

/// What the machine code borrows for one run.
#[repr(C)]
struct Context<'a> {
    program: &'a Program,
    words: &'a mut Words,
    journal: Option<&'a mut Journal>,
    bots: *mut Rng,
    bot_count: usize,
    chance: Option<&'a mut Rng>,
    scratch: &'a mut [CardId; SET_SIZE],
    counters: *mut u64,
    most_turns: u64,
    most_moves: u64,
    /// The buffer of the offers, and the end of the part in use.
    first_group: *mut u64,
    end_of_groups: *mut u64,
    next_group: *mut u64,
    total: usize,
    fuel: i64,
}

/// The parts of the VM that a run can read or change.
pub struct Borrowed<'a> {
    pub program: &'a Program,
    pub words: &'a mut Words,
    pub offers: &'a mut MoveList,
    pub journal: Option<&'a mut Journal>,
    pub bots: &'a mut [Rng],
    /// Without one, chance is left to the interpreter.
    pub chance: Option<&'a mut Rng>,
    pub scratch: &'a mut [CardId; SET_SIZE],
    /// As many as the program has.
    pub counters: &'a mut [u64],
    pub limits: Limits,
    pub fuel: &'a mut i64,
}

/// The code's translation, if the pass is on and the system allows it. It is made once it is `wanted`.
#[inline(always)]
pub fn machine_code<'a>(program: &'a Program, code: &'a Code, wanted: bool) -> Option<&'a MachineCode> {
    let kept = &code.machine_code;
    if wanted { kept.get_or_init(|| translate(program, code)) } else { kept.get()? }.as_ref()
}

#[cold]
fn translate(program: &Program, bytecode: &Code) -> Option<MachineCode> {
    if !program.passes.native || !may_use_bit_instructions(program) {
        return None;
    }
    let mut labels = vec![0; bytecode.labels.len()];
    let (bytes, places) = Writer::new(program, bytecode, labels.as_ptr()).write()?;
    let mut buffer = MutableBuffer::new(bytes.len()).ok()?;
    buffer.set_len(bytes.len());
    buffer.copy_from_slice(&bytes);
    let code = buffer.make_exec().ok()?;
    let address = |offset: Offset| code[places[offset.index()].byte..].as_ptr().expose_provenance();
    labels.iter_mut().zip(&bytecode.labels).for_each(|(label, &offset)| *label = address(offset));
    let entries = places.iter().map(|place| place.is_entry.then_some(place.byte)).collect();
    Some(MachineCode { code, entries, _labels: labels })
}

/// Runs from the instruction at `offset`, and gives the offset of the one that it leaves to the interpreter.
#[inline(always)]
pub fn run(native: &MachineCode, offset: Offset, borrowed: Borrowed) -> Offset {
    let Borrowed { program, words, offers, journal, bots, chance, scratch, counters, limits, fuel } = borrowed;
    let Some(byte) = native.entries[offset.index()] else { return offset };
    let groups = offers.words.as_mut_ptr_range();
    let mut context = Context {
        program,
        words,
        journal,
        bots: bots.as_mut_ptr(),
        bot_count: bots.len(),
        chance,
        scratch,
        counters: counters.as_mut_ptr(),
        most_turns: limits.turns,
        most_moves: limits.moves,
        first_group: groups.start,
        end_of_groups: groups.end,
        next_group: groups.start.wrapping_add(offers.used),
        total: offers.total,
        fuel: *fuel,
    };
    type Entry = unsafe extern "sysv64" fn(&mut Context, *const u8) -> u32;
    let first = native.code.as_ptr();
    // SAFETY: the code begins with a function of this type, for features that `translate` detected. It touches
    // only what the context borrows and what its program keeps alive, within the bounds that the module's comment gives.
    let left_at = unsafe { std::mem::transmute::<*const u8, Entry>(first)(&mut context, first.wrapping_add(byte)) };
    offers.used = (context.next_group.addr() - groups.start.addr()) / size_of::<u64>();
    (offers.total, *fuel) = (context.total, context.fuel);
    Offset::new(left_at as usize)
}
