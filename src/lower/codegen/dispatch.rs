//! The pass `dispatch`: of many effects, modifiers or branches, the code visits only those whose cards are concerned.
//!
//! Tables give the set of items for each card, and the code switches on the members of their union, in order.

use std::ops::Range;

use super::Codegen;
use crate::bits::Bits;
use crate::bytecode::address::Reg;
use crate::bytecode::assembly::Version;
use crate::bytecode::op::Op;
use crate::lower::emit::{Emitter, Lifetime};
use crate::lower::opt::guards::{Guard, Guards};
use crate::lower::scope::Operand;
use crate::model::{Expr, Kind, Node, Prim, Type, Value};

/// Fewer items than this are quicker to try one by one.
pub const FEWEST: usize = 6;
/// A set of items, or of runs of them.
const ITEMS: Type = Type::Set(Kind::Number);

/// Lowers something for the item with that number.
pub type Item<'i, 'a> = &'i mut dyn FnMut(&mut Codegen<'a>, usize);

/// A value that some items turn on, and for each of those the members that concern it.
pub struct Subject {
    reg: Reg,
    ty: Type,
    items: Vec<(usize, Bits)>,
}

/// A set of up to 4,096 items in the frame: a word for each 64, and if there are several, one to say which have any.
#[derive(Clone)]
pub struct Flags {
    count: usize,
    words: Vec<Reg>,
    in_use: Option<Reg>,
}

impl Subject {
    /// Its items, if they come in a row and it can concern only one of them.
    pub fn exclusive_run(&self) -> Option<Range<usize>> {
        let run = self.items.first()?.0..self.items.last()?.0 + 1;
        let apart = |seen: Bits, (_, members): &(usize, Bits)| (seen & *members).is_empty().then_some(seen | *members);
        (!self.ty.is_set() && run.len() == self.items.len() && self.items.iter().try_fold(Bits::EMPTY, apart).is_some())
            .then_some(run)
    }
}

impl Flags {
    pub fn new(count: usize, mut word: impl FnMut(Type) -> Reg) -> Self {
        Self {
            count,
            words: (0..count.div_ceil(64)).map(|_| word(ITEMS)).collect(),
            in_use: (count > 64).then(|| word(ITEMS)),
        }
    }

    fn all_words(&self) -> impl Iterator<Item = Reg> {
        self.words.iter().copied().chain(self.in_use)
    }

    pub fn clear(&self, out: &mut Emitter) {
        self.all_words().for_each(|word| out.set(word, 0, Type::NUMBER));
    }

    pub fn copy(&self, out: &mut Emitter) -> Self {
        let copy = Self::new(self.count, |ty| out.register(ty, Lifetime::Frame));
        copy.all_words().zip(self.all_words()).for_each(|(to, from)| out.emit(Op::Copy { to, from }));
        copy
    }

    pub fn raise(&self, out: &mut Emitter, item: usize) {
        for (set, member) in
            [(self.words[item / 64], item % 64)].into_iter().chain(self.in_use.map(|set| (set, item / 64)))
        {
            let member = out.constant(member);
            out.emit(Op::Insert { set, member, width: 1 });
        }
    }
}

impl<'a> Codegen<'a> {
    pub fn guards(&mut self) -> Guards<'_, 'a> {
        Guards { folder: &mut self.folder, scope: &self.scope, world: &self.model.world }
    }

    pub fn may_dispatch(&self, count: usize) -> bool {
        self.passes.dispatch && count >= FEWEST
    }

    /// Works out the subjects that several items share. `lower` is given an item and its subject.
    pub fn subjects(
        &mut self,
        guards: &[Option<Guard>],
        mut lower: impl FnMut(&mut Self, usize, &Expr) -> Reg,
    ) -> Vec<Subject> {
        let mut groups: Vec<(&Guard, Vec<(usize, Bits)>)> = Vec::new();
        for (item, guard) in guards.iter().enumerate().filter_map(|(item, guard)| Some((item, guard.as_ref()?))) {
            match groups.iter_mut().find(|(first, _)| first.key == guard.key) {
                Some((_, items)) => items.push((item, guard.members)),
                None => groups.push((guard, vec![(item, guard.members)])),
            }
        }
        groups.retain(|(_, items)| items.len() >= FEWEST / 2);
        if !self.may_dispatch(groups.iter().map(|(_, items)| items.len()).sum()) {
            return Vec::new();
        }
        let subject = |(Guard { subject, .. }, items): (&Guard, Vec<(usize, Bits)>)| Subject {
            reg: lower(self, items[0].0, subject),
            ty: subject.ty,
            items,
        };
        groups.into_iter().map(subject).collect()
    }

    /// Lowers the items in order, to be skipped where the subjects do not concern them. Traced code skips none, since
    /// it tells of what does not apply, and a skip would turn on cards that a player may not know.
    pub fn dispatch(&mut self, count: usize, subjects: &[Subject], lifetime: Lifetime, item: Item<'_, 'a>) {
        if subjects.is_empty() {
            return (0..count).for_each(|number| item(self, number));
        }
        if let [subject] = subjects
            && let Some(run) = subject.exclusive_run()
        {
            (0..run.start).for_each(|number| item(self, number));
            self.switch_on(subject, item);
            return (run.end..count).for_each(|number| item(self, number));
        }
        let mut is_guarded = vec![false; count];
        subjects.iter().flat_map(|subject| &subject.items).for_each(|(item, _)| is_guarded[*item] = true);
        let select = &mut |this: &mut Self, runs: &[Range<usize>]| {
            let to = this.out.register(ITEMS, lifetime);
            let sure: Bits = (0..runs.len()).filter(|&run| is_guarded[runs[run].clone()].contains(&false)).collect();
            let [all, sure] = [Bits::below(runs.len()), sure].map(|set| this.out.constant(set));
            this.out.emit_in(Op::Copy { to, from: all }, Version::Traced..=Version::Observed);
            let start = this.out.position();
            this.out.emit(Op::Copy { to, from: sure });
            subjects.iter().for_each(|subject| this.briefly(|this| this.add_concerned(to, subject, runs)));
            this.out.confine(start, Version::PLAIN);
            to
        };
        self.switch_over(0..count, select, item);
    }

    /// Jumps to the one item that the subject concerns, if any, and from there past the others.
    fn switch_on(&mut self, subject: &Subject, item: Item<'_, 'a>) {
        let (count, set_type) = (subject.items.len(), subject.ty.plural().unwrap_or(subject.ty));
        let (mut table, mut any) = (Vec::new(), Bits::EMPTY);
        for (row, member) in subject
            .items
            .iter()
            .enumerate()
            .flat_map(|(row, (_, members))| members.iter().map(move |member| (row, member)))
        {
            table.resize(table.len().max(member + 1), Value::One(0));
            table[member] = row.into();
            any.insert(member);
        }
        let (table, set, first, done) =
            (self.out.table(&table, Type::NUMBER), self.out.constant(any), self.out.label_row(count), self.out.label());
        let (start, value) = (self.out.position(), self.briefly(|this| this.out.temporary(Type::NUMBER)));
        self.out.emit(Op::IfContains {
            set,
            member: subject.reg,
            when: false,
            target: done,
            width: self.width(set_type),
        });
        self.out.emit(Op::Table { to: value, index: subject.reg, table });
        self.out.emit(Op::Switch { value, first, count: self.out.narrow(count) });
        self.out.confine(start, Version::PLAIN);
        for (row, (number, _)) in subject.items.iter().enumerate() {
            self.out.place(first + row);
            self.briefly(|this| item(this, *number));
            self.out.emit_in(Op::Jump { target: done }, Version::PLAIN);
        }
        self.out.place(done);
    }

    fn add_concerned(&mut self, to: Reg, subject: &Subject, runs: &[Range<usize>]) {
        let (mut table, mut any) = (Vec::<u64>::new(), Bits::EMPTY);
        for (item, members) in &subject.items {
            let Some(run) = runs.iter().position(|run| run.contains(item)) else { continue };
            for member in members.iter() {
                table.resize(table.len().max(member + 1), 0);
                table[member] |= 1 << run;
            }
            any |= *members;
        }
        if table.is_empty() {
            return;
        }
        let values: Vec<Value> = table.into_iter().map(|runs| Value::One(runs as i64)).collect();
        let (table, any, done) = (self.out.table(&values, Type::NUMBER), self.out.constant(any), self.out.label());
        let set_type = subject.ty.plural().unwrap_or(subject.ty);
        let (width, concerned) = (self.width(set_type), self.out.temporary(ITEMS));
        let add = |out: &mut Emitter, index| {
            out.emit(Op::Table { to: concerned, index, table });
            out.emit(Op::Or { to, a: to, b: concerned, width: 1 });
        };
        if subject.ty.is_set() {
            let (member, rest) = (self.out.temporary(Type::NUMBER), self.out.temporary(set_type));
            self.out.emit(Op::IfDisjoint { a: subject.reg, b: any, when: true, target: done, width });
            self.out.emit(Op::And { to: rest, a: subject.reg, b: any, width });
            // It spends no steps, so that traced code runs out of them at the same place.
            let again = self.out.here();
            self.out.emit(Op::First { to: member, rest, set: rest, target: done, width });
            add(&mut self.out, member);
            self.out.jump(again);
        } else {
            self.out.emit(Op::IfContains { set: any, member: subject.reg, when: false, target: done, width });
            add(&mut self.out, subject.reg);
        }
        self.out.place(done);
    }

    /// Lowers the items whose flags are up, in order. It may lower the flags.
    pub fn each_flagged(&mut self, flags: &Flags, item: Item<'_, 'a>) {
        if self.may_dispatch(flags.count) {
            let select = &mut |_: &mut Self, runs: &[Range<usize>]| match flags.in_use {
                Some(in_use) if runs[0].len() > 1 => in_use,
                _ => flags.words[runs[0].start / 64],
            };
            return self.switch_over(0..flags.count, select, item);
        }
        for number in 0..flags.count {
            let (member, skip) = (self.out.constant(number % 64), self.out.label());
            self.out.emit(Op::IfContains {
                set: flags.words[number / 64],
                member,
                when: false,
                target: skip,
                width: 1,
            });
            item(self, number);
            self.out.place(skip);
        }
    }

    /// Cuts the items into at most 64 runs, and goes through those in the set that `select` gives.
    fn switch_over(
        &mut self,
        items: Range<usize>,
        select: &mut dyn FnMut(&mut Self, &[Range<usize>]) -> Reg,
        item: Item<'_, 'a>,
    ) {
        let length = 64_usize.pow((items.len().max(2) - 1).ilog(64));
        let runs: Vec<Range<usize>> =
            items.clone().step_by(length).map(|start| start..items.end.min(start + length)).collect();
        let set = select(self, &runs);
        let (next, done, first) = (self.out.here(), self.out.label(), self.out.label_row(runs.len()));
        self.out.emit(Op::SwitchNext { set, first, count: runs.len() as u16, width: 1 });
        self.out.jump(done);
        for (number, run) in runs.into_iter().enumerate() {
            self.out.place(first + number);
            self.briefly(|this| if length == 1 { item(this, run.start) } else { this.switch_over(run, select, item) });
            self.out.jump(next);
        }
        self.out.place(done);
    }

    /// A long sum or union, as of a stat's modifiers, whose terms are mostly nothing.
    pub fn sparse_total(&mut self, total: &Expr) -> Option<Operand> {
        let Node::Call(prim @ (Prim::Add | Prim::Union), _) = total.node else { return None };
        let (mut terms, mut open) = (Vec::new(), vec![(total, true)]);
        while let Some((term, may_split)) = open.pop() {
            match &term.node {
                // Numbers must be added in the same order, to overflow at the same place.
                Node::Call(own, sides) if *own == prim && may_split => {
                    open.extend([(&sides[1], prim == Prim::Union), (&sides[0], true)])
                }
                _ => terms.push(term),
            }
        }
        if !self.may_dispatch(terms.len()) || total.ty == Type::PATTERN {
            return None;
        }
        let guards: Vec<Option<Guard>> = terms.iter().map(|term| self.guards().of_term(term)).collect();
        let (to, width) = (self.out.temporary(total.ty), self.width(total.ty));
        let subjects = self.subjects(&guards, |this, _, subject| this.value_reg(subject));
        if subjects.is_empty() {
            self.out.frames.next_temporary = to.index();
            return None;
        }
        self.out.set(to, if prim == Prim::Add { 0.into() } else { Value::EMPTY }, total.ty);
        self.dispatch(terms.len(), &subjects, Lifetime::Temporary, &mut |this, term| {
            let b = this.value_reg(terms[term]);
            this.out.emit_at(
                if prim == Prim::Add { Op::Add { to, a: to, b } } else { Op::Or { to, a: to, b, width } },
                total.span,
            );
        });
        Some(Operand::Reg(to))
    }
}
