//! The pass `reuse`: local common-subexpression elimination, for set operations.

use crate::bytecode::address::{Label, Reg};
use crate::bytecode::layout::{CONSTANTS, TEMPORARIES};
use crate::bytecode::op::Op;
use crate::model::Prim;

/// The set operations whose results are still in their temporaries.
#[derive(Default)]
pub struct CseCache {
    /// The operation and its width, with its two operands and its result.
    results: Vec<((Prim, u8), [Reg; 3])>,
    /// By label.
    jumped_to: Vec<bool>,
}

impl CseCache {
    /// Where the result of that operation is.
    pub fn find(&self, prim: Prim, width: u8, a: Reg, b: Reg) -> Option<Reg> {
        self.results.iter().find(|(done, regs)| *done == (prim, width) && regs[..2] == [a, b]).map(|(_, regs)| regs[2])
    }

    pub fn forget(&mut self) {
        self.results.clear();
    }

    /// Control may arrive at a label from elsewhere, unless nothing has named it yet.
    pub fn reach(&mut self, label: Label) {
        if self.jumped_to.get(label.index()) == Some(&true) {
            self.forget();
        }
    }

    pub fn expect_arrival(&mut self, labels: impl IntoIterator<Item = Label>) {
        for label in labels.into_iter().map(|label| label.index()) {
            self.jumped_to.resize(self.jumped_to.len().max(label + 1), false);
            self.jumped_to[label] = true;
        }
    }

    /// Drops the results that the instruction could spoil, and keeps its own.
    pub fn follow(&mut self, mut op: Op<Label>, width: usize) {
        self.expect_arrival(op.target().into_iter().chain(op.indirect_targets()));
        let only_reads = op.when_mut().is_some() || matches!(op, Op::Offer { .. } | Op::OfferTable { .. });
        match op.result_mut() {
            Some(&mut to) => {
                self.results.retain(|(_, regs)| regs.iter().all(|reg| reg.index().abs_diff(to.index()) >= width))
            }
            None if only_reads => {}
            None => self.forget(),
        }
        let (prim, regs) = match op {
            Op::And { to, a, b, width } => ((Prim::Intersect, width), [a, b, to]),
            Op::Minus { to, a, b, width } => ((Prim::Difference, width), [a, b, to]),
            _ => return,
        };
        if (TEMPORARIES..CONSTANTS).contains(&regs[2].index()) && !regs[..2].contains(&regs[2]) {
            self.results.push((prim, regs));
        }
    }
}
