//! The code so far, with its labels, registers and pools. It alone holds a program to the limits on its size.

use std::ops::Range;

use super::assemble::Notes;
use super::assemble::{Line, assemble};
use super::cse::CseCache;
use super::frames::{FrameAllocator, Lifetime};
use super::pools::Pools;
use super::room::Room;
use crate::bytecode::Passes;
use crate::bytecode::address::{Label, Reg};
use crate::bytecode::layout::{CONSTANTS, Layout, TEMPORARIES};
use crate::bytecode::op::Op;
use crate::bytecode::program::{Code, Note, Site, Slot};
use crate::diagnostic::Diagnostic;
use crate::lower::scope::Operand;
use crate::model::{Type, Value};
use crate::source::Span;

pub struct Emitter {
    /// Where the next instruction comes from.
    pub site: Site,
    pub frames: FrameAllocator,
    pub pools: Pools,
    pub cse: CseCache,
    pub(super) lines: Vec<Line>,
    labels: usize,
    /// The lines that count towards no limit.
    asides: usize,
    /// Words in a set.
    width: usize,
    outgrown: Option<Diagnostic>,
}

impl Emitter {
    pub fn new(layout: &Layout, site: Site) -> Self {
        let frames = FrameAllocator { size: layout.size, next_temporary: TEMPORARIES, card_slots: Vec::new() };
        let (pools, cse, lines) = Default::default();
        let mut out =
            Self { site, frames, pools, cse, lines, labels: 0, asides: 0, width: layout.width, outgrown: None };
        out.occupy(Room::Position, layout.size);
        out
    }

    /// The untraced code and the traced, and the observed code if the game needs any.
    pub fn assemble(&self, entries: [Label; 2], passes: Passes) -> Result<([Code; 2], Option<Code>), Diagnostic> {
        let code = |notes: Notes| {
            let advice = self.pools.advice.iter().flatten().map(|advice| advice.entry);
            let others = advice.chain(self.pools.rehearsals.iter().map(|rehearsal| rehearsal.entry));
            let entries: Vec<Label> = entries.into_iter().chain(others.filter(|_| notes == Notes::Traced)).collect();
            assemble(&self.lines, self.labels, &entries, &self.pools.offers, notes, passes)
        };
        let all = || Ok(([Notes::None, Notes::Traced].map(code), (self.asides > 0).then(|| code(Notes::All))));
        self.outgrown.clone().map_or_else(all, Err)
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
        if self.pools.sites.last() != Some(&site) {
            self.pools.sites.push(site);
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
        self.cse.follow(op, self.width);
        self.add_line(Line::Op { op, site, traced_only: matches!(op, Op::Note { .. }) });
    }

    pub fn note(&mut self, note: Note) {
        self.emit(Op::Note { note: self.pools.notes.len() as u32 });
        self.pools.notes.push((note, self.site.span));
    }

    /// A note for the observed code alone, which leaves the code around it just as it would be without.
    pub fn aside(&mut self, note: Note) {
        let (op, site) = (Op::Note { note: self.pools.notes.len() as u32 }, self.site_number(self.site.clone()));
        self.pools.notes.push((note, self.site.span));
        self.lines.push(Line::Aside { op, site });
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

    pub fn position(&self) -> usize {
        self.lines.len()
    }

    /// Leaves the instructions from that position on out of the untraced code.
    pub fn mark_traced_only(&mut self, start: usize) {
        for line in &mut self.lines[start..] {
            if let Line::Op { traced_only, .. } = line {
                *traced_only = true;
            }
        }
    }

    /// Keeps a place for the instructions that save or restore a frame, should they be needed.
    pub(super) fn mark_frame(&mut self, call_site: usize, save: bool) {
        let site = self.site_number(self.site.clone());
        self.cse.forget();
        self.add_line(Line::Frame { call_site, save, site });
    }

    pub fn register(&mut self, ty: Type, lifetime: Lifetime) -> Reg {
        let (reg, room, used) = self.frames.allocate(ty, if ty.is_set() { self.width } else { 1 }, lifetime);
        self.occupy(room, used);
        reg
    }

    pub fn frame_slots(&mut self, types: Vec<Type>) -> Vec<Slot> {
        types.into_iter().map(|ty| Slot { reg: self.register(ty, Lifetime::Frame), ty }).collect()
    }

    pub fn temporary(&mut self, ty: Type) -> Reg {
        self.register(ty, Lifetime::Temporary)
    }

    pub fn record_of(&mut self, words: Range<usize>) -> u16 {
        self.pools.records.push(self.frames.record_of(words));
        self.narrow(self.pools.records.len() - 1)
    }

    fn words_of(&self, value: &Value) -> Vec<u64> {
        match value {
            Value::Set(set) => set.0[..self.width].to_vec(),
            other => vec![other.one() as u64],
        }
    }

    /// The operand's address. A constant goes into the pool.
    pub fn reg(&mut self, operand: &Operand) -> Reg {
        let offset = match operand {
            Operand::Reg(reg) => return *reg,
            Operand::Const(value) => self.pools.constants.intern(self.words_of(value)),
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

    pub fn table(&mut self, values: &[Value]) -> u32 {
        self.occupy(Room::Tables, self.pools.tables.words.len());
        let words = values.iter().flat_map(|value| self.words_of(value)).collect();
        let offset = self.pools.tables.intern(words);
        self.narrow(offset)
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
            self.emit(if ty.is_set() { Op::CopySet { to, from } } else { Op::Copy { to, from } });
        }
    }

    pub fn set(&mut self, to: Reg, value: impl Into<Value>, ty: Type) {
        self.copy(to, &Operand::Const(value.into()), ty);
    }

    /// Copies a value, or if it is a temporary made since `mark`, has its maker write to `to` instead.
    pub fn deliver(&mut self, to: Reg, value: &Operand, ty: Type, mark: usize) {
        if let (Operand::Reg(reg), Some(Line::Op { op, .. })) = (value, self.lines.last_mut())
            && (mark..CONSTANTS).contains(&reg.index())
            && let Some(result) = op.result_mut().filter(|result| **result == *reg)
        {
            *result = to;
            self.cse.forget();
        } else {
            self.copy(to, value, ty);
        }
    }
}
