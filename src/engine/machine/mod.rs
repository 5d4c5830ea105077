//! The position as the running code sees it: words, and sets of them.

mod board_steps;
mod card_steps;
mod order;
mod piles;
pub mod sets;
mod shapes;
mod stored;
mod travel;

pub use board_steps::run_board_step;
#[cfg(target_arch = "x86_64")]
pub use board_steps::run_board_step_in;
pub use card_steps::run_card_step;

use super::state::{Journal, Words};
use crate::bits::Bits;
use crate::bytecode::address::Reg;
use crate::bytecode::program::Program;
use crate::limits::SET_WORDS;
use crate::model::ids::to_index;

/// Unless it is `WIDE`, every set in the game is one word.
pub struct Machine<'a, const WIDE: bool> {
    pub words: &'a mut Words,
    pub program: &'a Program,
    /// Whether the processor is known to have BMI2. A constant once the loop is inlined, as the lack of a journal is.
    pub has_bit_deposit: bool,
    /// In a trial, where changes to the piles are kept.
    pub journal: Option<&'a mut Journal>,
}

impl<const WIDE: bool> Machine<'_, WIDE> {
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

    /// Changes a word that a trial does not copy.
    #[inline(always)]
    fn rewrite(&mut self, address: usize, value: u64) {
        let old = std::mem::replace(&mut self.words[address], value);
        if let Some(journal) = &mut self.journal {
            journal.push((address, old));
        }
    }

    #[inline(always)]
    pub fn width(&self, width: u8) -> usize {
        if WIDE { width.into() } else { 1 }
    }

    #[inline(always)]
    pub fn card_words(&self) -> usize {
        self.width(self.program.layout.widths.cards)
    }

    #[inline(always)]
    pub fn cell_words(&self) -> usize {
        self.width(self.program.layout.widths.cells)
    }

    /// A word of the set at `reg`.
    #[inline(always)]
    pub fn word(&self, reg: Reg, index: usize) -> u64 {
        self.words[reg.index() + index % SET_WORDS]
    }

    /// Writes a set word by word. Each may depend on the same word of any set, the one at `to` included.
    #[inline(always)]
    pub fn fill(&mut self, to: Reg, width: usize, word: impl Fn(&Self, usize) -> u64) {
        sets::each_word(width, |index| self.words[to.index() + index] = word(self, index));
    }

    /// A copy of the set at `reg`.
    #[inline(always)]
    pub fn set(&self, reg: Reg, width: usize) -> Bits {
        let mut set = Bits::EMPTY;
        sets::each_word(width, |index| set.0[index] = self.word(reg, index));
        set
    }

    #[inline(always)]
    pub fn put_set(&mut self, to: Reg, width: usize, set: &Bits) {
        self.fill(to, width, |_, index| set.0[index]);
    }

    #[inline(always)]
    pub fn is_empty(&self, set: Reg, width: usize) -> bool {
        sets::is_empty(width, |index| self.word(set, index))
    }

    #[inline(always)]
    pub fn count(&self, set: Reg, width: usize) -> usize {
        sets::count(width, |index| self.word(set, index))
    }

    #[inline(always)]
    pub fn first(&self, set: Reg, width: usize) -> Option<usize> {
        sets::first(width, |index| self.word(set, index))
    }

    /// The address of the word of a set that has a member, and that word with the member put in or taken out.
    #[inline(always)]
    fn marked(&self, set: Reg, member: usize, present: bool) -> (usize, u64) {
        let address = set.index() + if WIDE { member / 64 % SET_WORDS } else { 0 };
        (address, self.words[address] & !(1 << (member % 64)) | u64::from(present) << (member % 64))
    }

    /// Puts a member into a set, or takes it out.
    #[inline(always)]
    pub fn mark(&mut self, set: Reg, member: impl Into<usize>, present: bool) {
        let (address, word) = self.marked(set, member.into(), present);
        self.words[address] = word;
    }

    #[inline(always)]
    pub fn has(&self, set: Reg, member: impl Into<usize>) -> bool {
        let member = member.into();
        self.word(set, if WIDE { member / 64 } else { 0 }) >> (member % 64) & 1 == 1
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn may_use_bit_instructions(program: &Program) -> bool {
    program.passes.processor
        && is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
}
