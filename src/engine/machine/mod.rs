//! The position as the running code sees it: words, and sets `W` words wide.

mod large_steps;
mod piles;
mod shapes;
mod stored;
mod travel;

pub use large_steps::run_large_step;

use crate::bits::Bits;
use crate::bytecode::address::Reg;
use crate::bytecode::program::Program;
use crate::engine::state::Words;
use crate::model::ids::to_index;

pub struct Machine<'a, const W: usize> {
    pub words: &'a mut Words,
    pub program: &'a Program,
    /// Whether the processor is known to have BMI2. A constant once the loop is inlined.
    pub has_bit_deposit: bool,
}

impl<const W: usize> Machine<'_, W> {
    #[inline(always)]
    pub fn get(&self, reg: Reg) -> u64 {
        self.words[reg.index()]
    }

    #[inline(always)]
    pub fn index(&self, reg: Reg) -> usize {
        to_index(self.get(reg))
    }

    /// The card, zone or label at `reg`.
    #[inline(always)]
    pub fn id<T: From<usize>>(&self, reg: Reg) -> T {
        self.index(reg).into()
    }

    #[inline(always)]
    pub fn put_id(&mut self, reg: Reg, id: impl Into<usize>) {
        self.put(reg, id.into() as u64);
    }

    #[inline(always)]
    pub fn number(&self, reg: Reg) -> i64 {
        self.get(reg) as i64
    }

    #[inline(always)]
    pub fn put(&mut self, reg: Reg, value: u64) {
        self.words[reg.index()] = value;
    }

    #[inline(always)]
    pub fn set(&self, reg: Reg) -> Bits<W> {
        Bits::read(&self.words[reg.index()..])
    }

    #[inline(always)]
    pub fn put_set(&mut self, reg: Reg, set: Bits<W>) {
        self.words[reg.index()..][..W].copy_from_slice(&set.0);
    }

    /// A set in the program's tables.
    #[inline(always)]
    pub fn table(&self, table: u32, index: usize) -> Bits<W> {
        Bits::read(&self.program.tables[table as usize + index * W..])
    }

    /// Puts a member into the set at `reg`, or takes it out.
    #[inline(always)]
    pub fn mark(&mut self, reg: Reg, member: impl Into<usize>, present: bool) {
        let member = member.into();
        let word = &mut self.words[reg.index() + member / 64 % W];
        *word = *word & !(1 << (member % 64)) | u64::from(present) << (member % 64);
    }

    #[inline(always)]
    pub fn has(&self, reg: Reg, member: impl Into<usize>) -> bool {
        let member = member.into();
        self.words[reg.index() + member / 64 % W] >> (member % 64) & 1 == 1
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn may_use_bit_instructions(program: &Program) -> bool {
    program.passes.processor
        && program.layout.width == 1
        && is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
}
