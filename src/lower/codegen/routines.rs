//! Lowers the routines: the game itself, and turns and actions for each player.

use super::Codegen;
use crate::bytecode::address::{Label, Reg};
use crate::bytecode::layout::built_in;
use crate::bytecode::op::Op;
use crate::bytecode::program::{Note, Rule, Site};
use crate::lower::analysis::can_trigger;
use crate::lower::emit::Happening;
use crate::lower::emit::{Lifetime, RoutineKey};
use crate::lower::scope::Operand;
use crate::model::eval::Fault;
use crate::model::world::CANCELLED;
use crate::model::{PlayerId, Prim, Type, Value};

impl Codegen<'_> {
    /// Lowers every routine that can run, and gives the labels of the set-up and of play.
    pub fn game(&mut self) -> [Label; 2] {
        let (model, main, play) = (self.model, self.routine(RoutineKey::Main), self.out.label());
        self.lower_routine(main, |this| {
            this.block(&model.setup);
            this.out.site.rule = Rule::Play;
            this.out.cse.forget();
            this.out.place(play);
            this.block(&model.play);
            this.out.site.span = model.play.last().map_or(model.turn.span, |last| last.span);
            this.out.emit(Op::NoResult);
            this.rehearsals();
        });
        self.lower_called_routines();
        [self.routines.all[main].entry, play]
    }

    pub fn choice_types(&self, action: usize) -> Vec<Type> {
        self.model.actions[action].choices.iter().map(|choice| self.model.type_of(choice.local)).collect()
    }

    /// The routine's number. Its body is lowered later.
    pub fn routine(&mut self, key: RoutineKey) -> usize {
        if let Some(&known) = self.routines.numbers.get(&key) {
            return known;
        }
        let types: Vec<Type> = match key {
            RoutineKey::Main | RoutineKey::Turn(_) => Vec::new(),
            RoutineKey::Action(action, _) => self.choice_types(action),
            RoutineKey::Effect(effect) => self.waiting.types(effect),
            RoutineKey::Most(..) => vec![Type::NUMBER],
            RoutineKey::Raise(Happening::Event(event)) => {
                [&self.model.events[event].values[..], &[Type::PLAYER]].concat()
            }
            RoutineKey::Raise(Happening::Before(action) | Happening::After(action)) => {
                [self.choice_types(action), vec![Type::PLAYER]].concat()
            }
            RoutineKey::Timing(_) => self.waiting.timings_need_me.then_some(Type::PLAYER).into_iter().collect(),
        };
        self.routines.declare(&mut self.out, key, types)
    }

    fn lower_routine(&mut self, routine: usize, body: impl FnOnce(&mut Self)) {
        let key = self.routines.all[routine].key;
        let is_leaf =
            matches!(key, RoutineKey::Effect(effect) if !can_trigger(self.model, &self.model.effects[effect].body));
        self.routines.begin(&mut self.out, routine, is_leaf);
        self.briefly(body);
        self.routines.end(&mut self.out, is_leaf);
        for (label, site) in std::mem::take(&mut self.exits.failures) {
            self.out.place(label);
            self.out.site = site;
            self.out.emit(Op::Fail { fault: Fault::Missing });
        }
    }

    pub fn call(&mut self, key: RoutineKey, values: &[Operand]) {
        let callee = self.routine(key);
        let call_site = self.routines.save_frame(&mut self.out, &[callee]);
        let parameters = self.routines.all[callee].parameters.clone();
        let mut values = values.to_vec();
        // A routine that calls itself may pass its own parameters, in another order.
        if callee == self.routines.current {
            for (value, slot) in values.iter_mut().zip(&parameters) {
                let spare = self.out.temporary(slot.ty);
                self.out.copy(spare, value, slot.ty);
                *value = Operand::Reg(spare);
            }
        }
        parameters.iter().zip(&values).for_each(|(slot, value)| self.out.copy(slot.reg, value, slot.ty));
        self.routines.enter(&mut self.out, callee, call_site);
    }

    fn lower_called_routines(&mut self) {
        let mut next = 1;
        while next < self.routines.all.len() && !self.out.is_too_large() {
            let (key, parameters) = (self.routines.all[next].key, &self.routines.all[next].parameters);
            let values: Vec<Operand> = parameters.iter().map(|slot| Operand::Reg(slot.reg)).collect();
            self.lower_routine(next, |this| match key {
                RoutineKey::Main => {}
                RoutineKey::Turn(player) => this.turn(player),
                RoutineKey::Action(action, player) => this.action(action, player, &values),
                RoutineKey::Effect(effect) => this.effect_body(effect, &values),
                RoutineKey::Timing(timing) => this.timing(timing, values.first()),
                RoutineKey::Raise(happening) => this.raise_shared(happening, &values),
                RoutineKey::Most(run, player) => this.search_for_most(run, player),
            });
            next += 1;
        }
        if !self.out.is_too_large() {
            self.routines.resolve_frames(&mut self.out);
        }
    }

    fn turn(&mut self, player: PlayerId) {
        let turn = &self.model.turn;
        self.out.site = Site { rule: Rule::Turn, span: turn.span };
        self.scope.me = Operand::Const(player.into());
        let next = PlayerId::new((player.index() + 1) % self.layout.players);
        self.out.emit(Op::BeginTurn { player, next });
        self.out.note(Note::Turn);
        self.with(turn.me, Some(self.scope.me.clone()), |this| this.block(&turn.body));
    }

    fn action(&mut self, index: usize, player: PlayerId, values: &[Operand]) {
        let action = &self.model.actions[index];
        self.out.site = Site { rule: Rule::Action(index), span: action.span };
        self.scope.me = Operand::Const(player.into());
        let (one, skipped) = (self.out.constant(1), self.out.label());
        let depths: Vec<Option<Reg>> = action.timings.iter().map(|&timing| self.waiting.depths[timing]).collect();
        depths.iter().flatten().for_each(|&depth| self.out.emit(Op::Add { to: depth, a: depth, b: one }));
        self.before_action(index, values, skipped);
        self.scope[action.me] = Some(self.scope.me.clone());
        for (choice, value) in action.choices.iter().zip(values) {
            self.scope[choice.local] = Some(value.clone());
            self.scope.chosen.insert(choice.local);
            self.note_keeps(choice.local, &action.body);
        }
        self.block(&action.body);
        action.choices.iter().for_each(|choice| self.scope[choice.local] = None);
        self.out.site.span = action.span;
        self.raise(Happening::After(index), values);
        self.out.place(skipped);
        // A reply leaves its timing to the action that it interrupts, if they share it.
        for (&timing, depth) in action.timings.iter().zip(depths) {
            let nested = self.out.label();
            depth.into_iter().for_each(|a| self.out.emit(Op::IfEqual { a, b: one, when: false, target: nested }));
            self.call(RoutineKey::Timing(timing), &[Operand::Const(player.into())]);
            self.out.place(nested);
            depth.into_iter().for_each(|to| self.out.emit(Op::Arithmetic { prim: Prim::Subtract, to, a: to, b: one }));
        }
    }

    /// Raises the event before an action, and jumps to `skipped` if an effect cancels it.
    fn before_action(&mut self, action: usize, values: &[Operand], skipped: Label) {
        if self.listeners(Happening::Before(action)).is_empty() {
            return;
        }
        let (flag, outer, goes_ahead) =
            (built_in(CANCELLED), self.out.register(Type::TRUTH, Lifetime::Frame), self.out.label());
        let no = self.out.constant(Value::One(0));
        self.out.emit(Op::Copy { to: outer, from: flag });
        self.out.emit(Op::Copy { to: flag, from: no });
        self.raise(Happening::Before(action), values);
        let cancelled = self.out.temporary(Type::TRUTH);
        self.out.emit(Op::Copy { to: cancelled, from: flag });
        self.out.emit(Op::Copy { to: flag, from: outer });
        self.out.emit(Op::IfEqual { a: cancelled, b: no, when: true, target: goes_ahead });
        self.out.note(Note::Cancelled { action });
        self.out.jump(skipped);
        self.out.place(goes_ahead);
    }
}
