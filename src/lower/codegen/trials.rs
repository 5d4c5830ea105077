//! Lowers the formulas that try moves: save, run, test, restore.

use super::Codegen;
use crate::bytecode::address::{Label, Reg};
use crate::bytecode::layout::TEMPORARIES;
use crate::bytecode::op::Op;
use crate::bytecode::program::{Rehearsal, Rule, Site};
use crate::lower::emit::{Lifetime, RoutineKey};
use crate::lower::scope::Operand;
use crate::model::trials::Counted;
use crate::model::{Expr, Local, Node, PlayerId, Prim, Type};
use crate::source::Span;

impl Codegen<'_> {
    /// `parts` are those of [`Prim::Try`].
    pub fn afterwards(&mut self, action: usize, parts: &[Expr], span: Span) -> Operand {
        let [player, choices @ .., formula] = parts else { unreachable!("a trial has a player and a formula") };
        let to = self.out.temporary(formula.ty);
        self.briefly(|this| {
            let player = this.value(player);
            let choices: Vec<Operand> = choices.iter().map(|choice| this.aside(choice)).collect();
            let outer = this.set_locals_aside(formula);
            this.on_trial(&player, |player| RoutineKey::Action(action, player), &choices, span);
            let (missing, done) = (this.out.label(), this.out.label());
            let work_out = |this: &mut Self| this.out_of_loops(0, |this| this.value_into(to, formula));
            match this.exits.on_missing.filter(|_| formula.fallible) {
                Some(onward) => {
                    this.catching(missing, work_out);
                    this.out.jump(done);
                    this.out.place(missing);
                    this.out.emit(Op::Undo);
                    this.out.jump(onward);
                    this.out.place(done);
                }
                None => work_out(this),
            }
            this.out.emit(Op::Undo);
            outer.into_iter().for_each(|(local, value)| this.scope[local] = value);
        });
        Operand::Reg(to)
    }

    pub fn most(&mut self, run: usize, player: &Expr, limit: &Expr, span: Span) -> Operand {
        let (to, player, limit) = (self.out.temporary(Type::NUMBER), self.value(player), self.aside(limit));
        // The search needs the temporaries and its frame, which a trial gives back.
        self.for_player(&player, &mut |this, player| {
            let key = RoutineKey::Most(run, player);
            this.on_trial(&Operand::Const(player.into()), |_| key, std::slice::from_ref(&limit), span);
            let from = this.result_of(key);
            this.out.emit(Op::Copy { to, from });
            this.out.emit(Op::Undo);
        });
        Operand::Reg(to)
    }

    fn result_of(&mut self, search: RoutineKey) -> Reg {
        let routine = self.routine(search);
        self.routines.all[routine].parameters[0].reg
    }

    /// A value in a form that no move can change.
    fn aside(&mut self, formula: &Expr) -> Operand {
        let value = self.value(formula);
        self.copied(value, formula.ty)
    }

    fn copied(&mut self, value: Operand, ty: Type) -> Operand {
        if let Operand::Const(_) = value {
            return value;
        }
        let to = self.out.temporary(ty);
        self.out.copy(to, &value, ty);
        Operand::Reg(to)
    }

    /// A local may stand for the very words that a move changes. Gives what each stood for.
    fn set_locals_aside(&mut self, formula: &Expr) -> Vec<(Local, Option<Operand>)> {
        let mut outer: Vec<(Local, Option<Operand>)> = Vec::new();
        formula.any(&mut |part| {
            if let Node::Local(local) = part.node
                && let Some(value) = self.scope[local].clone()
                && outer.iter().all(|(done, _)| *done != local)
            {
                let copy = self.copied(value, self.model.type_of(local));
                outer.push((local, self.scope[local].replace(copy)));
            }
            false
        });
        outer
    }

    /// Begins a trial, and runs the player's routine in it. The caller ends it.
    fn on_trial(&mut self, player: &Operand, key: impl Fn(PlayerId) -> RoutineKey, values: &[Operand], span: Span) {
        let (live, ended) = (self.out.narrow(self.out.frames.next_temporary - TEMPORARIES), self.out.label());
        self.out.emit_at(Op::Try { live, ended }, span);
        self.for_player(player, &mut |this, player| {
            let (callee, back) = (this.routine(key(player)), this.out.label());
            let parameters = this.routines.all[callee].parameters.clone();
            parameters.iter().zip(values).for_each(|(slot, value)| this.out.copy(slot.reg, value, slot.ty));
            this.routines.enter_on_trial(&mut this.out, callee, back);
        });
        self.out.place(ended);
        self.out.emit(Op::Tried);
    }

    /// A depth-first search for the longest run of moves, which stops at the first that reaches the limit.
    pub fn search_for_most(&mut self, run: usize, player: PlayerId) {
        let (model, result) = (self.model, self.result_of(RoutineKey::Most(run, player)));
        let [limit, rest, best, key] = [(); 4].map(|()| self.out.temporary(Type::NUMBER));
        let (one, search) = (self.out.constant(1), self.out.narrow(self.routines.current));
        let (found, done) = (self.out.label(), self.out.label());
        self.out.emit(Op::Copy { to: limit, from: result });
        self.out.set(best, 0, Type::NUMBER);
        self.out.emit(Op::IfLess { a: limit, b: one, when: true, target: done });
        self.out.emit(Op::Arithmetic { prim: Prim::Subtract, to: rest, a: limit, b: one });
        self.out.emit(Op::Recall { to: best, key, limit, search, target: done });
        for counted in &model.runs[run] {
            let unavailable = self.out.label();
            self.out.site = Site { rule: Rule::Action(counted.action), span: model.actions[counted.action].span };
            self.with(counted.me, Some(Operand::Const(player.into())), |this| {
                counted.conditions.iter().for_each(|condition| this.branch(condition, false, unavailable));
                let search = Search { run, player, counted, limit, rest, best, found };
                this.briefly(|this| this.try_each(&search, &mut Vec::new()));
            });
            self.out.place(unavailable);
        }
        self.out.place(found);
        self.out.emit(Op::Memoize { key, result: best });
        self.out.place(done);
        self.out.emit(Op::Copy { to: result, from: best });
    }

    /// Tries each move that begins with the choices `made`.
    fn try_each(&mut self, search: &Search, made: &mut Vec<Operand>) {
        let &Search { run, player, counted, limit, rest, best, found } = search;
        if let Some((local, options)) = counted.choices.get(made.len()) {
            return self.each(options, Lifetime::Temporary, &mut |this, member| {
                made.push(this.copied(member.clone(), this.model.type_of(*local)));
                this.with(*local, Some(member), |this| this.try_each(search, made));
                made.pop();
            });
        }
        let (length, span, mover) =
            (self.out.temporary(Type::NUMBER), self.out.site.span, Operand::Const(player.into()));
        let (key, one) = (RoutineKey::Most(run, player), self.out.constant(1));
        self.on_trial(&mover, |player| RoutineKey::Action(counted.action, player), made, span);
        let (result, callee, back, shorter) =
            (self.result_of(key), self.routine(key), self.out.label(), self.out.label());
        self.out.emit(Op::Copy { to: result, from: rest });
        self.routines.enter_on_trial(&mut self.out, callee, back);
        // The same trial serves for the search, whose temporaries are given back in their turn.

        self.out.emit(Op::Tried);
        self.out.emit(Op::Add { to: length, a: result, b: one });
        self.out.emit(Op::Undo);
        self.out.emit(Op::IfLess { a: best, b: length, when: false, target: shorter });
        self.out.emit(Op::Copy { to: best, from: length });
        self.out.emit(Op::IfEqual { a: best, b: limit, when: true, target: found });
        self.out.place(shorter);
    }

    /// Ways in for formulas that are worked out outside the code, as in an example. They also have every routine
    /// lowered that a strategy could try.
    pub fn rehearsals(&mut self) {
        for player in self.model.world.players.keys() {
            (0..self.model.runs.len()).for_each(|run| _ = self.routine(RoutineKey::Most(run, player)));
            for &action in &self.model.tried {
                let (callee, entry, back) =
                    (self.routine(RoutineKey::Action(action, player)), self.out.here(), self.out.label());
                self.routines.enter_on_trial(&mut self.out, callee, back);
                self.out.emit(Op::NoResult);
                let choices = self.routines.all[callee].parameters.clone();
                self.out.pools.rehearsals.push(Rehearsal { action, player, entry, choices });
            }
        }
    }
}

/// The registers of a search, while it goes through the moves of one action.
struct Search<'a> {
    run: usize,
    player: PlayerId,
    counted: &'a Counted,
    limit: Reg,
    /// The limit after one more move.
    rest: Reg,
    best: Reg,
    /// Where to go once a run reaches the limit.
    found: Label,
}
