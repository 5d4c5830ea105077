//! The code so far, with its labels, registers and pools. It alone holds a program to the limits on its size.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::cse::CseCache;
use super::frames::{FrameAllocator, Lifetime};
use super::pools::Pools;
use super::room::Room;
use crate::bytecode::address::{Label, Reg};
use crate::bytecode::assembly::{Assembly, Line, Version};
use crate::bytecode::layout::Widths;
use crate::bytecode::layout::{CONSTANTS, Layout};
use crate::bytecode::op::Op;
use crate::bytecode::program::{Note, Site, Slot};
use crate::diagnostic::Diagnostic;
use crate::lower::scope::Operand;
use crate::model::{Type, Value};
use crate::source::Span;

pub struct Emitter {
    /// Where the next instruction comes from.
    pub site: Site,
    /// The innermost formula there, if any.
    pub formula: Option<Span>,
    pub is_profiled: bool,
    pub frames: FrameAllocator,
    pub pools: Pools,
    pub cse: CseCache,
    pub(super) lines: Vec<Line>,
    labels: usize,
    /// The lines that count towards no limit.
    asides: usize,
    pub widths: Widths,
    /// Where frames are to be saved and restored, should they need to be.
    pub(super) frame_marks: Vec<FrameMark>,
    outgrown: Option<Diagnostic>,
}

/// Where a routine saves or restores its frame, should the calls made there lead back to it.
pub(super) struct FrameMark {
    /// The line that it goes before.
    pub position: usize,
    pub call_site: usize,
    pub save: bool,
    pub site: u32,
}

impl Emitter {
    pub fn new(layout: &Layout, site: Site) -> Self {
        let frames = FrameAllocator::new(layout.size);
        let (pools, cse, lines, frame_marks) = Default::default();
        let mut out = Self {
            site,
            formula: None,
            is_profiled: false,
            frames,
            pools,
            cse,
            lines,
            labels: 0,
            asides: 0,
            widths: layout.widths,
            frame_marks,
            outgrown: None,
        };
        out.occupy(Room::Position, layout.size);
        out
    }

    /// Takes the lines out, unless the game has outgrown some limit.
    pub fn finish(&mut self) -> Result<Assembly, Diagnostic> {
        self.outgrown.take().map_or_else(|| Ok(Assembly::new(std::mem::take(&mut self.lines), self.labels)), Err)
    }

    /// Notes that so much of the room is now in use. Once any is outgrown, lowering winds down and its code is dropped.
    pub fn occupy(&mut self, room: Room, used: usize) {
        if used > room.size() && self.outgrown.is_none() {
            self.outgrown = Some(room.outgrown_at(self.site.span));
        }
    }

    pub fn is_too_large(&self) -> bool {
        self.outgrown.is_some()
    }

    /// An index as an operand. The limits see to it that it fits, in any code that is kept.
    pub fn narrow<T: TryFrom<usize> + Default>(&self, number: usize) -> T {
        debug_assert!(T::try_from(number).is_ok() || self.is_too_large(), "{number} does not fit its operand");
        T::try_from(number).unwrap_or_default()
    }

    /// Past the limits, where the code is dropped, any address will do.
    pub fn address(&self, address: usize) -> Reg {
        Reg::new(self.narrow::<u16>(address).into())
    }

    /// The address of an entry in a row of the state. An index of `none` is only in code that never runs.
    pub fn entry(&self, base: Reg, index: &Value, words: usize) -> Reg {
        let address = (*index != Value::NONE).then(|| base.index() + index.index() * words);
        debug_assert!(self.is_too_large() || address < Some(self.frames.size), "{index:?} is outside the state");
        address.map_or(base, |address| self.address(address))
    }

    fn site_number(&mut self, site: Site) -> u32 {
        let origin = self.is_profiled.then(|| self.formula.unwrap_or(site.span));
        if self.pools.sites.last() != Some(&site) || self.pools.origins.last() != origin.as_ref() {
            self.pools.sites.push(site);
            self.pools.origins.extend(origin);
        }
        self.pools.sites.len() as u32 - 1
    }

    /// Labels count as instructions, since loops that are written out can multiply them without any.
    pub(super) fn add_line(&mut self, line: Line) {
        self.lines.push(line);
        self.occupy(Room::Instructions, self.lines.len() - self.asides);
    }

    pub fn emit(&mut self, op: Op<Label>) {
        self.emit_at(op, self.site.span);
    }

    /// For an instruction that can fail, so that the error points at `span`.
    pub fn emit_at(&mut self, op: Op<Label>, span: Span) {
        let site = self.site_number(Site { span, rule: self.site.rule });
        self.cse.follow(op, self.widths.widest().into());
        self.add_line(Line::Op { op, site, versions: Version::ALL });
    }

    /// An instruction that only those versions of the code have.
    pub fn emit_in(&mut self, op: Op<Label>, only: RangeInclusive<Version>) {
        self.emit(op);
        if let Some(Line::Op { versions, .. }) = self.lines.last_mut() {
            *versions = only;
        }
    }

    pub fn note(&mut self, note: Note) {
        let first = note.version();
        self.note_in(note, first..=Version::Observed);
    }

    pub fn tally(&mut self, first: usize, index: Reg) {
        self.emit_in(Op::Tally { first: first as u32, index }, Version::Counted..=Version::Observed);
    }

    pub fn note_in(&mut self, note: Note, versions: RangeInclusive<Version>) {
        self.emit_in(Op::Note { note: self.pools.notes.len() as u32 }, versions);
        self.pools.notes.push((note, self.site.span));
    }

    /// A note for the observed code alone, which leaves the code around it just as it would be without.
    pub fn aside(&mut self, note: Note) {
        let (op, site) = (Op::Note { note: self.pools.notes.len() as u32 }, self.site_number(self.site.clone()));
        self.pools.notes.push((note, self.site.span));
        self.lines.push(Line::Op { op, site, versions: Version::Observed..=Version::Observed });
        self.asides += 1;
    }

    pub fn label(&mut self) -> Label {
        self.label_row(1)
    }

    /// The first of several consecutive labels, for a switch.
    pub fn label_row(&mut self, count: usize) -> Label {
        self.labels += count;
        Label::new(self.labels - count)
    }

    pub fn place(&mut self, label: Label) {
        self.cse.reach(label);
        self.add_line(Line::Label(label));
    }

    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.cse.expect_arrival([label]);
        self.place(label);
        label
    }

    pub fn jump(&mut self, target: Label) {
        self.emit(Op::Jump { target });
    }

    /// Keeps a place for an instruction that may turn out to be needed.
    pub fn spare_line(&mut self) -> usize {
        let site = self.site_number(self.site.clone());
        self.lines.push(Line::Op { op: Op::NoResult, site, versions: Version::NONE });
        self.asides += 1;
        self.lines.len() - 1
    }

    /// Puts an instruction in a spare line. It must spoil no set that is kept for reuse.
    pub fn replace_line(&mut self, line: usize, instruction: Op<Label>) {
        self.cse.expect_arrival(instruction.target());
        if let Line::Op { op, versions, .. } = &mut self.lines[line] {
            (*op, *versions) = (instruction, Version::ALL);
        }
    }

    /// Whether the lines from there on take longer than it does to remember their result.
    pub fn is_slow_from(&self, line: usize) -> bool {
        const MOST_QUICK: usize = 3;
        let mut ops = self.lines[line..].iter().filter_map(|line| match line {
            Line::Op { op, versions, .. } if !versions.is_empty() => Some(op),
            _ => None,
        });
        let is_slow = |op: &Op<Label>| {
            op.searches_the_board() || matches!(op, Op::Topped { .. } | Op::Gather { .. } | Op::Nth { .. })
        };
        ops.by_ref().take(MOST_QUICK).any(is_slow) || ops.next().is_some()
    }

    /// A temporary that lasts until the outermost loop ends.
    pub fn hoisted(&mut self, ty: Type) -> Reg {
        let (reg, used) = self.frames.hoist(self.widths.of(ty).into());
        self.occupy(Room::Temporaries, used);
        reg
    }

    pub fn position(&self) -> usize {
        self.lines.len()
    }

    /// Leaves the instructions from that position on out of all other versions of the code.
    pub fn confine(&mut self, start: usize, only: RangeInclusive<Version>) {
        self.cse.forget();
        for line in &mut self.lines[start..] {
            if let Line::Op { versions, .. } = line {
                *versions = *only.start().max(versions.start())..=*only.end().min(versions.end());
            }
        }
    }

    /// Keeps a place for the instructions that save or restore a frame, should they be needed.
    pub(super) fn mark_frame(&mut self, call_site: usize, save: bool) {
        let site = self.site_number(self.site.clone());
        self.cse.forget();
        self.frame_marks.push(FrameMark { position: self.lines.len(), call_site, save, site });
    }

    pub fn register(&mut self, ty: Type, lifetime: Lifetime) -> Reg {
        let (reg, room, used) = self.frames.allocate(ty, self.widths.of(ty).into(), lifetime);
        self.occupy(room, used);
        reg
    }

    /// Words of the state that lie in a row, and are never used for anything else.
    pub fn frame_slots(&mut self, types: Vec<Type>) -> Vec<Slot> {
        let slot = |ty| {
            let reg = self.frames.extend(ty, self.widths.of(ty).into());
            self.occupy(Room::Position, self.frames.size);
            Slot { reg, ty }
        };
        types.into_iter().map(slot).collect()
    }

    pub fn lasting(&mut self, ty: Type) -> Reg {
        self.frame_slots(vec![ty])[0].reg
    }

    pub fn temporary(&mut self, ty: Type) -> Reg {
        self.register(ty, Lifetime::Temporary)
    }

    pub fn record_of(&mut self, words: Range<usize>) -> u16 {
        self.pools.records.push(self.frames.record_of(words));
        self.narrow(self.pools.records.len() - 1)
    }

    fn words_of(value: &Value, width: u8) -> impl Iterator<Item = u64> {
        let (words, count) = match value {
            Value::Set(set) => (set.0, width),
            other => ([other.one() as u64; _], 1),
        };
        words.into_iter().take(count.into())
    }

    /// The operand's address. A constant goes into the pool, as wide as any set, since it has no type.
    pub fn reg(&mut self, operand: &Operand) -> Reg {
        let offset = match operand {
            Operand::Reg(reg) => return *reg,
            Operand::Const(value) => self.pools.constants.intern(Self::words_of(value, self.widths.widest()).collect()),
        };
        self.occupy(Room::Constants, self.pools.constants.words.len());
        self.address(CONSTANTS + offset)
    }

    pub fn constant(&mut self, value: impl Into<Value>) -> Reg {
        self.reg(&Operand::Const(value.into()))
    }

    pub fn slot(&mut self, operand: &Operand, ty: Type) -> Slot {
        Slot { reg: self.reg(operand), ty }
    }

    pub fn table(&mut self, values: &[Value], ty: Type) -> u32 {
        self.occupy(Room::Tables, self.pools.tables.words.len());
        let words = values.iter().flat_map(|value| Self::words_of(value, self.widths.of(ty))).collect();
        let offset = self.pools.tables.intern(words);
        self.narrow(offset)
    }

    /// The same for a table that many formulas have, as that of a column is.
    pub fn shared_table(&mut self, values: &Arc<[Value]>, ty: Type) -> u32 {
        let key = (values.as_ptr(), self.widths.of(ty));
        let offset = self.pools.shared_tables.get(&key).map(|known| known.1).unwrap_or_else(|| self.table(values, ty));
        self.pools.shared_tables.insert(key, (values.clone(), offset));
        offset
    }

    /// Emits an instruction whose result goes in a new temporary.
    pub fn produce(&mut self, ty: Type, op: impl FnOnce(Reg) -> Op<Label>) -> Operand {
        let to = self.temporary(ty);
        self.emit(op(to));
        Operand::Reg(to)
    }

    pub fn copy(&mut self, to: Reg, from: &Operand, ty: Type) {
        let from = self.reg(from);
        if from != to {
            self.emit(if ty.is_set() {
                Op::CopySet { to, from, width: self.widths.of(ty) }
            } else {
                Op::Copy { to, from }
            });
        }
    }

    pub fn set(&mut self, to: Reg, value: impl Into<Value>, ty: Type) {
        self.copy(to, &Operand::Const(value.into()), ty);
    }

    /// Copies a value, or if it is a temporary made since `mark`, has its maker write to `to` instead.
    pub fn deliver(&mut self, to: Reg, value: &Operand, ty: Type, mark: usize) {
        if let (Operand::Reg(reg), Some(Line::Op { op, .. })) = (value, self.lines.last_mut())
            && (mark..self.frames.first_hoisted).contains(&reg.index())
            && let Some(result) = op.result_mut().filter(|result| **result == *reg)
        {
            *result = to;
            self.cse.forget();
        } else {
            self.copy(to, value, ty);
        }
    }
}
