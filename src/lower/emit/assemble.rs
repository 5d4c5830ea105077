//! Lays out the instructions and resolves their labels. The pass `straighten` is here: inlining,
//! jump threading, and block placement that drops dead code.

use std::collections::HashMap;

use typed_index_collections::TiVec;

use crate::bytecode::Passes;
use crate::bytecode::address::{Label, Offset, Reg};
use crate::bytecode::op::Op;
use crate::bytecode::program::{Code, Offer};

#[derive(Clone)]
pub enum Line {
    Label(Label),
    Op {
        op: Op<Label>,
        site: u32,
        traced_only: bool,
    },
    /// A note that only the observed code has.
    Aside {
        op: Op<Label>,
        site: u32,
    },
    /// Where a routine saves or restores its frame, should the calls made there lead back to it.
    Frame {
        call_site: usize,
        save: bool,
        site: u32,
    },
}

/// Which notes a version of the code has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notes {
    None,
    Traced,
    All,
}

/// Instructions in a row, and for each label the instruction that it stands before.
struct Sequence {
    ops: Vec<(Op<Label>, u32)>,
    labels: TiVec<Label, usize>,
}

pub fn assemble(
    lines: &[Line],
    labels: usize,
    entries: &[Label],
    offers: &[Offer],
    notes: Notes,
    passes: Passes,
) -> Code {
    let mut code = Sequence { ops: Vec::new(), labels: vec![0; labels].into() };
    for line in lines {
        match *line {
            Line::Label(label) => code.labels[label] = code.ops.len(),
            Line::Op { op, site, traced_only } if notes != Notes::None || !traced_only => code.ops.push((op, site)),
            Line::Aside { op, site } if notes == Notes::All => code.ops.push((op, site)),
            _ => {}
        }
    }
    if passes.straighten {
        code.inline_single_calls();
        for _ in 0..2 {
            code.thread_jumps();
            code = code.reordered(entries, offers);
        }
    }
    let labels: TiVec<Label, Offset> = code.labels.into_iter().map(Offset::new).collect();
    Code {
        ops: code.ops.iter().map(|(op, _)| op.resolved(&labels)).collect(),
        sites: code.ops.iter().map(|(_, site)| *site).collect(),
        labels,
    }
}

impl Sequence {
    /// A routine with one caller needs no link.
    fn inline_single_calls(&mut self) {
        let mut callers: HashMap<Reg, Vec<Label>> = HashMap::new();
        for (op, _) in &self.ops {
            if let Op::Call { link, back, .. } = op {
                callers.entry(*link).or_default().push(*back);
            }
        }
        for (op, _) in &mut self.ops {
            match *op {
                Op::Call { link, target, .. } if callers[&link].len() == 1 => *op = Op::Jump { target },
                Op::Return { link } if let Some([back]) = callers.get(&link).map(Vec::as_slice) => {
                    *op = Op::Jump { target: *back }
                }
                _ => {}
            }
        }
    }

    /// Where control really goes from `at`, past any plain jumps.
    fn destination(&self, mut at: usize) -> usize {
        const LONGEST_CHAIN: usize = 64;
        for _ in 0..LONGEST_CHAIN {
            let Op::Jump { target } = self.ops[at].0 else { break };
            at = self.labels[target];
        }
        at
    }

    fn thread_jumps(&mut self) {
        self.labels = self.labels.iter().map(|&at| self.destination(at)).collect();
        for at in 0..self.ops.len() {
            let Op::Jump { target } = self.ops[at].0 else { continue };
            // A jump to an instruction that only jumps on can be that instruction.
            let landing = self.ops[self.labels[target]];
            if matches!(landing.0, Op::Return { .. } | Op::Switch { .. } | Op::Call { .. }) {
                self.ops[at] = landing;
            }
        }
    }

    /// Follows each path as far as it is new, so that jumps vanish and unreachable code is dropped.
    fn reordered(mut self, entries: &[Label], offers: &[Offer]) -> Self {
        let mut placed: Vec<Option<usize>> = vec![None; self.ops.len()];
        let mut ops: Vec<(Op<Label>, u32)> = Vec::new();
        let mut open: Vec<Label> = entries.iter().copied().rev().collect();
        while let Some(label) = open.pop() {
            let mut at = self.labels[label];
            while placed[at].is_none() {
                placed[at] = Some(ops.len());
                let (mut op, site) = self.ops[at];
                let mut next = op.falls_through().then(|| self.destination(at + 1));
                match (op.target().map(|target| self.labels[target]), next) {
                    (Some(target), None) if matches!(op, Op::Jump { .. }) && placed[target].is_none() => {
                        at = target;
                        continue;
                    }
                    // A test whose own continuation is elsewhere already jumps there instead.
                    (Some(target), Some(onward))
                        if placed[onward].is_some()
                            && placed[target].is_none()
                            && let Some(when) = op.when_mut() =>
                    {
                        *when = !*when;
                        op.target_mut().into_iter().for_each(|label| *label = self.label_at(onward));
                        next = Some(target);
                    }
                    _ => {}
                }
                ops.push((op, site));
                open.extend(op.target().into_iter().chain(op.indirect_targets()));
                if let Op::Offer { offer, .. } | Op::OfferAfter { offer, .. } | Op::OfferTable { offer, .. } = op {
                    open.push(offers[offer as usize].landing);
                }
                let Some(next) = next else { break };
                if placed[next].is_some() {
                    ops.push((Op::Jump { target: self.label_at(next) }, site));
                }
                at = next;
            }
        }
        Self { ops, labels: self.labels.iter().map(|&at| placed[at].unwrap_or(0)).collect() }
    }

    fn label_at(&mut self, at: usize) -> Label {
        self.labels.push_and_get_key(at)
    }
}
