//! Lays out the instructions and resolves their labels. The pass `straighten` is here: inlining,
//! jump threading, and block placement that drops dead code.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use typed_index_collections::TiVec;

use super::Passes;
use super::address::{Label, Offset, Reg};
use super::code::Code;
use super::op::Op;

/// The code comes in versions, each with the notes of the one before and more. Labels mean the same in all, so a state
/// fits any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    /// It has no notes.
    Untraced,
    /// For coverage.
    Counted,
    /// For what bots recall of the games that they imagine and learn from.
    Glimpsed,
    /// For knowledge and history.
    Traced,
    /// For what a player can infer.
    Observed,
}

impl Version {
    pub const NONE: RangeInclusive<Self> = Self::Observed..=Self::Untraced;
    /// Those that keep no history, and so may skip what only a trace would tell of.
    pub const PLAIN: RangeInclusive<Self> = Self::Untraced..=Self::Glimpsed;
    pub const ALL: RangeInclusive<Self> = Self::Untraced..=Self::Observed;
}

#[derive(Clone, Debug)]
pub enum Line {
    Label(Label),
    Op { op: Op<Label>, site: u32, versions: RangeInclusive<Version> },
}

/// The lines of every version.
#[derive(Debug)]
pub struct Assembly {
    lines: Vec<Line>,
    labels: usize,
    assembled: [OnceLock<Code>; 5],
}

/// Instructions in a row, and for each label the instruction that it stands before.
struct Sequence {
    ops: Vec<(Op<Label>, u32)>,
    labels: TiVec<Label, usize>,
}

/// Gives the labels that control can reach on account of an offer.
type Leads<'a> = &'a dyn Fn(usize) -> Vec<Label>;

impl Assembly {
    pub fn new(lines: Vec<Line>, labels: usize) -> Self {
        Self { lines, labels, assembled: Default::default() }
    }

    #[inline(always)]
    pub(super) fn code(&self, version: Version, assemble: impl FnOnce() -> Code) -> &Code {
        self.assembled[version as usize].get_or_init(assemble)
    }

    pub(super) fn assemble(
        &self,
        version: Version,
        entries: &[Label],
        leads: Leads,
        passes: Passes,
        has_marks: bool,
    ) -> Code {
        let mut code = Sequence { ops: Vec::new(), labels: vec![0; self.labels].into() };
        for line in &self.lines {
            match *line {
                Line::Label(label) => code.labels[label] = code.ops.len(),
                Line::Op { op, site, ref versions } if versions.contains(&version) => code.ops.push((op, site)),
                Line::Op { .. } => {}
            }
        }
        if passes.straighten {
            code.inline_single_calls();
            for _ in 0..2 {
                code.thread_jumps();
                code = code.reordered(entries, leads);
            }
        }
        if has_marks {
            code = code.marked();
        }
        let labels: TiVec<Label, Offset> = code.labels.into_iter().map(Offset::new).collect();
        let (ops, sites) = code.ops.iter().map(|(op, site)| (op.resolved(&labels), site)).unzip();
        Code { ops, sites, labels, ..Code::default() }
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
    fn reordered(mut self, entries: &[Label], leads: Leads) -> Self {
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
                open.extend(op.offer().into_iter().flat_map(leads));
                let Some(next) = next else { break };
                if placed[next].is_some() {
                    ops.push((Op::Jump { target: self.label_at(next) }, site));
                }
                at = next;
            }
        }
        Self { ops, labels: self.labels.iter().map(|&at| placed[at].unwrap_or(0)).collect() }
    }

    /// Puts a mark wherever control can come from another site.
    fn marked(self) -> Self {
        let mut is_entry = vec![false; self.ops.len() + 1];
        self.labels.iter().for_each(|&at| is_entry[at] = true);
        let (mut ops, mut moved) = (Vec::<(Op<Label>, u32)>::new(), Vec::new());
        for (at, &(op, site)) in self.ops.iter().enumerate() {
            moved.push(ops.len());
            if is_entry[at] || ops.last().is_none_or(|last| last.1 != site || matches!(last.0, Op::Note { .. })) {
                ops.push((Op::Mark { site }, site));
            }
            ops.push((op, site));
        }
        moved.push(ops.len());
        Self { ops, labels: self.labels.iter().map(|&at| moved[at]).collect() }
    }

    fn label_at(&mut self, at: usize) -> Label {
        self.labels.push_and_get_key(at)
    }
}
