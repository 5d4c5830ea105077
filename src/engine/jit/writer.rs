//! The frame round the machine code: its way in, its ways out, its labels and its registers.

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, VecAssembler};

use crate::bytecode::address::{Label, Offset, Reg};
use crate::bytecode::code::Code;
use crate::bytecode::layout::CONSTANTS;
use crate::bytecode::program::Offer;
use crate::bytecode::program::{Program, Rule};

/// Writes machine code. The named registers last through a run; `rax`, `rcx` and `rdx` are free within an instruction.
macro_rules! emit {
    ($writer:expr; $($code:tt)*) => {{
        #[allow(unused_imports, reason = "not all code has labels")]
        use dynasmrt::{DynasmApi, DynasmLabelApi};
        dynasmrt::dynasm!($writer.code
            ; .arch x64
            ; .alias words, rbx
            ; .alias program, rbp
            ; .alias context, r12
            ; .alias next_group, r13
            ; .alias total, r14
            ; .alias fuel, r15
            ; $($code)*
        )
    }};
}

/// The place of a field in the [`super::Context`].
macro_rules! field {
    ($name:ident) => {
        std::mem::offset_of!(super::Context, $name) as i32
    };
}

/// Writes an instruction whose last operand is a word: the register that holds it if one does, or else its place.
macro_rules! with_word {
    ($writer:expr, $reg:expr; $($code:tt)*) => {
        match $writer.holder($reg) {
            Some(holder) => emit!($writer; $($code)* Rq(holder)),
            None => emit!($writer; $($code)* QWORD [words + at($reg)]),
        }
    };
}

pub(super) use {emit, field, with_word};

pub const RAX: u8 = 0;
pub const RCX: u8 = 1;
pub const RDX: u8 = 2;
/// `rsi`, `rdi` and `r8` to `r11` take turns to keep results, since reading a word just stored is slow.
const HOLDERS: [u8; 6] = [6, 7, 8, 9, 10, 11];

/// The place of a word, in bytes.
pub fn at(reg: Reg) -> i32 {
    reg.index() as i32 * 8
}

pub struct Writer<'a> {
    pub code: VecAssembler<X64Relocation>,
    pub program: &'a Program,
    pub bytecode: &'a Code,
    /// Will hold the address of each of the program's labels.
    pub label_addresses: *const usize,
    /// One for each instruction, and one for the end.
    starts: Vec<DynamicLabel>,
    /// The ways out, each with the instruction that it leaves to the interpreter.
    exits: Vec<(DynamicLabel, Offset)>,
    current: Offset,
    /// The word that each of [`HOLDERS`] has a copy of. The words themselves are always up to date.
    held: [Option<Reg>; HOLDERS.len()],
    last_holder: usize,
    /// The words that are sure to be 0, as most words of a large set are once a fixed set has narrowed it.
    zeros: Vec<Reg>,
}

/// Where an instruction's machine code starts.
#[derive(Clone, Copy)]
pub struct Place {
    pub byte: usize,
    /// Whether it needs nothing that the instructions before it left in registers.
    pub is_entry: bool,
}

impl<'a> Writer<'a> {
    pub fn new(program: &'a Program, bytecode: &'a Code, label_addresses: *const usize) -> Self {
        let mut code = VecAssembler::new(0);
        let starts = (0..=bytecode.ops.len()).map(|_| code.new_dynamic_label()).collect();
        Self {
            code,
            program,
            bytecode,
            label_addresses,
            zeros: Vec::new(),
            starts,
            exits: Vec::new(),
            current: Offset::default(),
            held: [None; _],
            last_holder: 0,
        }
    }

    /// The machine code, and where each instruction starts in it.
    pub fn write(mut self) -> Option<(Vec<u8>, Vec<Place>)> {
        let (leave, mut starts) = (self.code.new_dynamic_label(), Vec::new());
        // The seventh push keeps the stack aligned for calls.
        emit!(self
            ; push rbx; push rbp; push r12; push r13; push r14; push r15; push rax
            ; mov context, rdi
            ; mov words, [context + field!(words)]
            ; mov program, [context + field!(program)]
            ; mov next_group, [context + field!(next_group)]
            ; mov total, [context + field!(total)]
            ; mov fuel, [context + field!(fuel)]
            ; jmp rsi
            ; =>leave
            ; mov [context + field!(next_group)], next_group
            ; mov [context + field!(total)], total
            ; mov [context + field!(fuel)], fuel
            ; pop rcx; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx
            ; ret
        );
        let ops = &self.bytecode.ops;
        for (offset, is_join) in joins(self.program, self.bytecode).into_iter().enumerate() {
            if is_join {
                self.forget_registers();
            }
            self.current = offset.into();
            starts.push(Place { byte: self.code.offset().0, is_entry: self.held == [None; _] });
            let start = self.start(self.current);
            emit!(self; =>start);
            let kinds = [
                Self::test,
                Self::control,
                Self::offer,
                Self::decision,
                Self::set_step,
                Self::step,
                Self::pile_step,
                Self::large_step,
            ];
            if !ops.get(offset).is_some_and(|op| kinds.iter().any(|write| write(&mut self, op))) {
                self.forget_registers();
                emit!(self; mov eax, offset as i32; jmp =>leave);
            }
        }
        for (exit, offset) in std::mem::take(&mut self.exits) {
            emit!(self; =>exit; mov eax, offset.index() as i32; jmp =>leave);
        }
        Some((self.code.finalize().ok()?, starts))
    }

    /// The rule that the instruction being written came from.
    pub fn rule(&self) -> Rule {
        self.program.sites[self.bytecode.sites[self.current.index()] as usize].rule
    }

    pub fn start(&self, offset: Offset) -> DynamicLabel {
        self.starts[offset.index()]
    }

    pub fn labelled(&self, label: Label) -> DynamicLabel {
        self.start(self.bytecode.labels[label])
    }

    /// The instruction after this one.
    pub fn onward(&self) -> DynamicLabel {
        self.start(self.current + 1)
    }

    /// Where to jump to leave this instruction to the interpreter. Nothing may have been changed yet.
    pub fn exit(&mut self) -> DynamicLabel {
        let exit = self.code.new_dynamic_label();
        self.exits.push((exit, self.current));
        exit
    }

    pub fn constant(&self, reg: Reg) -> Option<i64> {
        if self.zeros.contains(&reg) {
            return Some(0);
        }
        Some(*self.program.constants.get(reg.index().checked_sub(CONSTANTS)?)? as i64)
    }

    pub fn holder(&self, reg: Reg) -> Option<u8> {
        self.held.iter().position(|&held| held == Some(reg)).map(|index| HOLDERS[index])
    }

    /// A register with the word in it, to be read only. It may be `rax`.
    pub fn in_register(&mut self, reg: Reg) -> u8 {
        self.holder(reg).unwrap_or_else(|| {
            emit!(self; mov rax, [words + at(reg)]);
            RAX
        })
    }

    /// A register for a result. Take it before reading the operands, so that none of them is in it.
    pub fn free_register(&mut self) -> u8 {
        self.last_holder = (self.last_holder + 1) % HOLDERS.len();
        self.held[self.last_holder] = None;
        HOLDERS[self.last_holder]
    }

    /// Stores a result from the register that [`Self::free_register`] last gave.
    pub fn store(&mut self, to: Reg, register: u8) {
        emit!(self; mov [words + at(to)], Rq(register));
        self.forget(to);
        self.held[self.last_holder] = Some(to);
    }

    pub fn clear(&mut self, to: Reg) {
        if self.constant(to) != Some(0) {
            emit!(self; mov QWORD [words + at(to)], 0);
            self.forget(to);
            self.zeros.push(to);
        }
    }

    pub fn label(&mut self) -> DynamicLabel {
        self.code.new_dynamic_label()
    }

    pub fn forget(&mut self, reg: Reg) {
        self.zeros.retain(|&zero| zero != reg);
        self.held.iter_mut().for_each(|held| _ = held.take_if(|held| *held == reg));
    }

    pub fn forget_registers(&mut self) {
        self.held = [None; _];
        self.zeros.clear();
    }
}

/// For each instruction, and the end, whether control can come to it other than from the one before.
fn joins(program: &Program, code: &Code) -> Vec<bool> {
    let landings = program.offers.iter().flat_map(Offer::labels).chain(program.entries());
    let labels = code.ops.iter().flat_map(|op| op.indirect_targets()).chain(landings);
    let targets = code.ops.iter().filter_map(|op| op.target()).chain(labels.map(|label| code.labels[label]));
    let mut joins = vec![false; code.ops.len() + 1];
    targets.for_each(|offset| joins[offset.index()] = true);
    joins
}
