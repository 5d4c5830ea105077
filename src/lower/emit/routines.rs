//! Routines, and the call graph. Each has its registers at fixed addresses. Only one that can be entered again while it
//! is running, as with a reply to a reply, saves them around its calls.

use std::collections::HashMap;
use std::ops::Range;

use super::emitter::Emitter;
use super::emitter::FrameMark;
use crate::bytecode::address::{Label, Reg};
use crate::bytecode::assembly::{Line, Version};
use crate::bytecode::op::Op;
use crate::bytecode::program::Slot;
use crate::model::{PlayerId, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum RoutineKey {
    Main,
    Turn(PlayerId),
    /// An action, and the player who takes it.
    Action(usize, PlayerId),
    Effect(usize),
    Timing(usize),
    /// Raises what many effects hear. Its parameters are the values, and then whoever is acting.
    Raise(Happening),
    /// The search for one of the model's runs. Its parameter is the limit, and then the result.
    Most(usize, PlayerId),
}

/// What sets effects off: an event, or an action that is about to be taken or has been.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Happening {
    Event(usize),
    Before(usize),
    After(usize),
}

pub struct Routine {
    pub key: RoutineKey,
    pub entry: Label,
    link: Reg,
    pub parameters: Vec<Slot>,
    /// The words of the link and parameters, and those of the body.
    heading: Range<usize>,
    pub frame: Range<usize>,
    callees: Vec<usize>,
}

/// A place where a routine calls one of some others.
struct CallSite {
    routine: usize,
    callees: Vec<usize>,
}

#[derive(Default)]
pub struct Routines {
    pub all: Vec<Routine>,
    pub numbers: HashMap<RoutineKey, usize>,
    /// The one whose body is being emitted.
    pub current: usize,
    call_sites: Vec<CallSite>,
    /// The frame words of the routines that call none. Only one of those can be under way, so they all share them.
    leaf_frame: Vec<Slot>,
}

impl Routines {
    /// Gives the new routine's number. Its body comes later, between [`Self::begin`] and [`Self::end`].
    pub fn declare(&mut self, out: &mut Emitter, key: RoutineKey, parameters: Vec<Type>) -> usize {
        let start = out.frames.size;
        let (link, parameters) = (out.lasting(Type::NUMBER), out.frame_slots(parameters));
        let (entry, heading, frame) = (out.label(), start..out.frames.size, out.frames.size..out.frames.size);
        self.all.push(Routine { key, entry, link, parameters, heading, frame, callees: Vec::new() });
        self.numbers.insert(key, self.all.len() - 1);
        self.all.len() - 1
    }

    pub fn begin(&mut self, out: &mut Emitter, routine: usize, is_leaf: bool) {
        out.frames.free = if is_leaf { std::mem::take(&mut self.leaf_frame) } else { Vec::new() };
        self.current = routine;
        out.cse.forget();
        out.place(self.all[routine].entry);
        self.all[routine].frame.start = out.frames.size;
    }

    pub fn end(&mut self, out: &mut Emitter, is_leaf: bool) {
        out.frames.release(0);
        if is_leaf {
            self.leaf_frame = std::mem::take(&mut out.frames.free);
        }
        self.all[self.current].frame.end = out.frames.size;
        out.emit(Op::Return { link: self.all[self.current].link });
    }

    /// Gives the number of the call site, for [`Self::enter`], or for [`Self::restore_frame`] where no call is made.
    pub fn save_frame(&mut self, out: &mut Emitter, callees: &[usize]) -> usize {
        self.call_sites.push(CallSite { routine: self.current, callees: callees.to_vec() });
        out.mark_frame(self.call_sites.len() - 1, true);
        self.call_sites.len() - 1
    }

    pub fn restore_frame(&self, out: &mut Emitter, call_site: usize) {
        out.mark_frame(call_site, false);
    }

    /// Calls a routine whose parameters are in place, and restores the frame after it.
    pub fn enter(&mut self, out: &mut Emitter, callee: usize, call_site: usize) {
        let (back, Routine { link, entry, .. }) = (out.label(), &self.all[callee]);
        out.emit(Op::Call { link: *link, back, target: *entry });
        out.place(back);
        self.all[self.current].callees.push(callee);
        self.restore_frame(out, call_site);
    }

    /// Calls a routine in a trial, which will itself put back every frame.
    pub fn enter_on_trial(&self, out: &mut Emitter, callee: usize, back: Label) {
        let Routine { link, entry, .. } = self.all[callee];
        out.emit(Op::Call { link, back, target: entry });
        out.place(back);
    }

    fn reaches(&self, starts: &[usize], goal: usize) -> bool {
        let (mut seen, mut open) = (vec![false; self.all.len()], starts.to_vec());
        while let Some(routine) = open.pop() {
            if !std::mem::replace(&mut seen[routine], true) {
                open.extend(&self.all[routine].callees);
            }
        }
        seen[goal]
    }

    /// The parts of the state that are this routine's own. Headings of those that it first called lie among them.
    fn own_words(&self, routine: usize) -> Vec<Range<usize>> {
        let Routine { heading, frame, .. } = &self.all[routine];
        let (mut parts, mut start) = (vec![heading.clone()], frame.start);
        for other in self.all.iter().filter(|other| frame.contains(&other.heading.start)) {
            parts.push(start..other.heading.start);
            start = other.heading.end;
        }
        parts.push(start..frame.end);
        parts.retain(|part| !part.is_empty());
        parts
    }

    /// Now that all calls are known, saves frames only where a call can come back round.
    pub fn resolve_frames(&self, out: &mut Emitter) {
        let leads_back: Vec<bool> =
            self.call_sites.iter().map(|from| self.reaches(&from.callees, from.routine)).collect();
        let mut records: Vec<Option<Vec<(u16, Reg)>>> = vec![None; self.all.len()];
        let (mut lines, mut taken) = (std::mem::take(&mut out.lines).into_iter(), 0);
        for FrameMark { position, call_site, save, site } in std::mem::take(&mut out.frame_marks) {
            out.lines.extend(lines.by_ref().take(position - taken));
            taken = position;
            if !leads_back[call_site] || out.is_too_large() {
                continue;
            }
            let routine = self.call_sites[call_site].routine;
            let parts = records[routine].get_or_insert_with(|| {
                let parts = self.own_words(routine).into_iter();
                parts.map(|part| (out.record_of(part.clone()), out.address(part.start))).collect()
            });
            let op = |&(record, at): &(u16, Reg)| {
                if save {
                    Op::Push { record, from: at, once: false }
                } else {
                    Op::Take { record, to: at, oldest: false }
                }
            };
            parts.iter().map(op).for_each(|op| out.add_line(Line::Op { op, site, versions: Version::ALL }));
        }
        out.lines.extend(lines);
    }
}
