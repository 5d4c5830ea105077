//! Lowers `ask`: the code that offers the legal moves, and what follows the choice.

use typed_index_collections::TiVec;

use super::Codegen;
use super::offering::Offering;
use super::sifting::Tested;
use crate::bits::Bits;
use crate::bytecode::address::{Label, Reg};
use crate::bytecode::layout::{CONSTANTS, SEALED, TEMPORARIES, UNSEALED};
use crate::bytecode::op::Op;
use crate::bytecode::program::{Note, Offer, Rule, Site, Slot};
use crate::limits::LEGAL_MOVES;
use crate::lower::analysis::{is_harmless, may_repeat};
use crate::lower::deferred;
use crate::lower::emit::{Lifetime, RoutineKey};
use crate::lower::opt::move_tables::{MoveTable, move_table};
use crate::lower::scope::Operand;
use crate::model::rules::{Action, Ask, Choice, Choose};
use crate::model::{Expr, Fold, Node, PlayerId, Prim, Type, Value};

impl Codegen<'_> {
    pub fn ask(&mut self, ask: &Ask) {
        if ask.at_once {
            return self.ask_at_once(ask);
        }
        let (declined, done) = (self.out.label(), self.out.label());
        let who = self.value(&ask.who);
        self.for_player(&who, &mut |this, player| {
            let callees: Vec<usize> =
                ask.actions.iter().map(|&action| this.routine(RoutineKey::Action(action, player))).collect();
            let offering = |(&action, &callee): (&usize, &usize)| Offering {
                action,
                me: this.model.actions[action].me,
                choices: &this.model.actions[action].choices,
                targets: this.routines.all[callee].parameters.clone(),
                landing: this.out.label(),
                sealed: false,
            };
            let offerings: Vec<Offering> = ask.actions.iter().zip(&callees).map(offering).collect();
            let passed = this.out.label();
            let call_site = this.routines.save_frame(&mut this.out, &callees);
            this.decide(player, &offerings, ask.may_pass.then_some(passed), false);
            if ask.otherwise.is_none() {
                this.out.emit(Op::Stuck { player });
            }
            this.out.place(passed);
            this.routines.restore_frame(&mut this.out, call_site);
            this.out.jump(declined);
            for (offering, &callee) in offerings.iter().zip(&callees) {
                this.out.place(offering.landing);
                this.routines.enter(&mut this.out, callee, call_site);
                this.out.jump(done);
            }
        });
        self.out.place(declined);
        ask.otherwise.iter().for_each(|block| self.block(block));
        self.out.place(done);
    }

    pub fn choose(&mut self, choose: &Choose) {
        let Choose { action, me, ref choices, .. } = *choose;
        let (who, targets) = (self.hold(&choose.who, Lifetime::Frame), self.out.frame_slots(self.choice_types(action)));
        let (landing, declined, done) = (self.out.label(), self.out.label(), self.out.label());
        self.out.cse.expect_arrival([landing, declined]);
        let offering = [Offering { action, me, choices, targets, landing, sealed: false }];
        self.for_player(&who, &mut |this, player| {
            this.decide(player, &offering, choose.may_pass.then_some(declined), false)
        });
        self.out.place(declined);
        self.block(&choose.otherwise);
        self.out.jump(done);
        self.out.place(landing);
        for (choice, target) in choices.iter().zip(&offering[0].targets) {
            self.scope[choice.local] = Some(Operand::Reg(target.reg));
            self.scope.chosen.insert(choice.local);
            self.note_keeps(choice.local, &choose.body);
        }
        let outer = std::mem::replace(&mut self.scope.me, who.clone());
        self.with(me, Some(who), |this| this.block(&choose.body));
        self.scope.me = outer;
        choices.iter().for_each(|choice| self.scope[choice.local] = None);
        self.out.place(done);
    }

    /// Each player chooses from the same position. Only then are the choices carried out, in seat order.
    fn ask_at_once(&mut self, ask: &Ask) {
        let players = self.layout.players;
        let nothing = ask.actions.len();
        let chosen: TiVec<PlayerId, Reg> =
            (0..players).map(|_| self.out.register(Type::NUMBER, Lifetime::Frame)).collect();
        chosen.iter().for_each(|&to| self.out.set(to, nothing, Type::NUMBER));
        self.value_into(UNSEALED, &ask.who);
        let (next, all_chosen, first) = (self.out.here(), self.out.label(), self.out.label_row(players));
        self.out.emit(Op::SwitchNext { set: UNSEALED, first, count: players as u16, width: 1 });
        self.out.jump(all_chosen);
        let mut sealed: TiVec<PlayerId, Vec<Offering>> = TiVec::new();
        for (player, &choice) in chosen.iter_enumerated() {
            self.out.place(first + player.index());
            let offering = |&action: &usize| {
                let targets = self.out.frame_slots(self.choice_types(action));
                let Action { me, choices, .. } = &self.model.actions[action];
                Offering { action, me: *me, choices, targets, landing: self.out.label(), sealed: true }
            };
            let offerings: Vec<Offering> = ask.actions.iter().map(offering).collect();
            let (passed, member) = (self.out.label(), self.out.constant(player));
            self.decide(player, &offerings, ask.may_pass.then_some(passed), true);
            self.out.emit(Op::Stuck { player });
            for (index, landing) in offerings.iter().map(|offering| offering.landing).chain([passed]).enumerate() {
                self.out.place(landing);
                self.out.set(choice, index, Type::NUMBER);
                self.out.emit(Op::Insert { set: SEALED, member, width: 1 });
                self.out.jump(next);
            }
            sealed.push(offerings);
        }
        self.out.place(all_chosen);
        self.out.set(SEALED, Value::EMPTY, Type::PLAYERS);
        for (player, offerings) in sealed.iter_enumerated() {
            let first = self.out.label_row(nothing + 1);
            self.out.emit(Op::Switch { value: chosen[player], first, count: self.out.narrow(nothing + 1) });
            for (index, offering) in offerings.iter().enumerate() {
                self.out.place(first + index);
                self.out.note(Note::Unsealed { player });
                let values: Vec<Operand> = offering.targets.iter().map(|slot| Operand::Reg(slot.reg)).collect();
                self.call(RoutineKey::Action(offering.action, player), &values);
                self.out.jump(first + nothing);
            }
            self.out.place(first + nothing);
        }
    }

    /// Offers the moves and waits. The code after it runs only if there are none.
    fn decide(&mut self, player: PlayerId, offerings: &[Offering], pass: Option<Label>, sealed: bool) {
        let (resume, site, first_offer) = (self.out.here(), self.out.site.clone(), self.out.pools.offers.len() as u32);
        let first_temporary = self.out.frames.next_temporary;
        self.note_question(player, offerings.iter().map(|offering| (offering.action, offering.me, offering.choices)));
        let mut tested = Vec::new();
        for offering in offerings {
            let (action, unavailable) = (&self.model.actions[offering.action], self.out.label());
            if action.prompt.is_none() {
                self.out.site = Site { rule: Rule::Action(offering.action), span: action.span };
            }
            // Temporaries stay taken, so that the next action can reuse them, until they run short.
            if self.out.frames.next_temporary > TEMPORARIES.midpoint(CONSTANTS) {
                self.out.frames.next_temporary = first_temporary;
                self.out.cse.forget();
            }
            self.with(offering.me, Some(Operand::Const(player.into())), |this| {
                action.conditions.iter().for_each(|condition| this.branch(condition, false, unavailable));
                let (last, test) = offering.choices.last().and_then(deferred::split).unzip();
                let earlier = &offering.choices[..offering.choices.len() - usize::from(last.is_some())];
                let choices: Vec<Choice> =
                    earlier.iter().chain(&last).map(|choice| this.numbers_as_set(choice)).collect();
                let first = this.out.pools.offers.len();
                this.offer(offering, &choices, this.passes.batch && test.is_none(), &mut Vec::new());
                let (offers, site) = (first..this.out.pools.offers.len(), this.out.site.clone());
                tested.extend(test.filter(|_| !offers.is_empty()).map(|test| Tested { offering, test, offers, site }));
            });
            self.out.place(unavailable);
        }
        self.out.site = site;
        if let Some(landing) = pass {
            let (unused, one) = (self.out.temporary(Type::NUMBER), self.out.constant(Bits::below(1)));
            let without = self.out.constant(Value::EMPTY);
            self.out.emit(Op::Offer { offer: self.out.pools.offers.len() as u32, outer: one, inner: one, without });
            let (fixed, outer, inner) = (Vec::new(), unused, unused);
            let offer = Offer {
                action: None,
                fixed,
                outer,
                inner,
                widths: [1; 2],
                free: 0,
                move_table: None,
                may_repeat: false,
                sealed,
                landing,
                test: None,
            };
            self.out.pools.offers.push(offer);
        }
        self.limit_moves(first_offer);
        let offers = [first_offer, self.out.pools.offers.len() as u32];
        let ask = Op::Ask { player, offers, resume, sifts: !tested.is_empty() };
        if tested.is_empty() {
            self.out.emit(ask);
        } else {
            self.out.frames.next_temporary = first_temporary;
            self.sift(ask, player, &tested);
        }
        if self.secrets.is_some() {
            self.out.aside(Note::Unable);
        }
    }

    /// Only [`Op::OfferAfter`] checks the number of moves. Where pairs alone could be too many, an empty one follows.
    fn limit_moves(&mut self, first_offer: u32) {
        let world = &self.model.world;
        let size = |ty: &Type| if let Type::One(kind) = *ty { world.every(kind).len() } else { 1 };
        let pairs = self.out.pools.offers[first_offer as usize..].iter().filter(|offer| offer.fixed.is_empty());
        let most = pairs
            .filter_map(|offer| offer.action)
            .map(|action| self.choice_types(action).iter().map(size).product::<usize>());
        if most.sum::<usize>() >= LEGAL_MOVES {
            let nothing = self.out.constant(Value::EMPTY);
            self.out.emit(Op::OfferAfter { offer: first_offer, outer: nothing, inner: nothing });
        }
    }

    /// Loops over the first choices, until the rest can be offered as sets: the last, or if `in_pairs`, perhaps two.
    fn offer(&mut self, offering: &Offering, choices: &[Choice], in_pairs: bool, fixed: &mut Vec<Reg>) {
        let sets: Vec<&Expr> = match choices {
            [] => Vec::new(),
            [last] if last.options.ty.is_set() => vec![&last.options],
            [outer, inner] if in_pairs && is_product(outer, inner) => vec![&outer.options, &inner.options],
            [outer, inner]
                if fixed.is_empty()
                    && in_pairs
                    && let Some(MoveTable { sets, masks }) = move_table(&mut self.masker(), outer, inner) =>
            {
                let table = self.out.table(&sets, inner.options.ty);
                let (outer, masks) =
                    (self.value_reg(&outer.options), masks.each_ref().map(|mask| self.value_reg(mask)));
                let offer =
                    self.new_offer(offering, &[], [0, 1].map(|choice| offering.targets[choice].reg), Some(table));
                return self.out.emit(Op::OfferTable { offer, outer, masks, table });
            }
            [next, later @ ..] => {
                return self.each(&next.options, Lifetime::Temporary, &mut |this, member| {
                    fixed.push(this.out.reg(&member));
                    this.with(next.local, Some(member), |this| this.offer(offering, later, in_pairs, fixed));
                    fixed.pop();
                });
            }
        };
        let (unused, one, none) =
            (self.out.temporary(Type::NUMBER), self.out.constant(Bits::below(1)), self.out.label());
        let (mut pairs, mut without) = (vec![(one, unused); 2 - sets.len()], self.out.constant(Value::EMPTY));
        for (options, target) in sets.iter().zip(&offering.targets[fixed.len()..]) {
            // With no first choice, the rules would never have worked out the second.
            if let [(set, _)] = pairs[..]
                && sets.len() == 2
                && (options.fallible || !is_harmless(options))
            {
                self.out.emit(Op::IfEmpty { set, when: true, target: none, width: self.width(sets[0].ty) });
            }
            let is_last = pairs.len() == 1 && fixed.is_empty();
            let (set, excluded) = self.options(options, is_last);
            pairs.push((set, target.reg));
            without = excluded.unwrap_or(without);
        }
        let (offer, outer, inner) =
            (self.new_offer(offering, fixed, [pairs[0].1, pairs[1].1], None), pairs[0].0, pairs[1].0);
        self.out.emit(if fixed.is_empty() {
            Op::Offer { offer, outer, inner, without }
        } else {
            Op::OfferAfter { offer, outer, inner }
        });
        self.out.place(none);
    }

    /// Works out a set of options. If `may_exclude`, it may be left as a set and some to take out of it.
    fn options(&mut self, options: &Expr, may_exclude: bool) -> (Reg, Option<Reg>) {
        let mut set = options.clone();
        if let Node::Each(Fold::Filter, local, source, test) = &options.node {
            let tests;
            (set, tests) = self.masker().masked(*local, source, test);
            if !tests.is_empty() {
                let passing = self.precomputed(options).unwrap_or_else(|| self.passing(*local, &set, &tests));
                return (self.out.reg(&passing), None);
            }
        }
        match &set.node {
            Node::Call(Prim::Difference, parts) if may_exclude => {
                (self.value_reg(&parts[0]), Some(self.value_reg(&parts[1])))
            }
            _ => (self.value_reg(&set), None),
        }
    }

    fn new_offer(
        &mut self,
        offering: &Offering,
        fixed: &[Reg],
        [outer, inner]: [Reg; 2],
        move_table: Option<u32>,
    ) -> u32 {
        let words = |(&from, to): (&Reg, &Slot)| {
            (0..self.layout.words(to.ty))
                .map(|word| (self.out.address(from.index() + word), to.reg + word))
                .collect::<Vec<_>>()
        };
        let (free, mut widths) = (&offering.targets[fixed.len()..], [1; 2]);
        for (width, choice) in widths.iter_mut().rev().zip(free.iter().rev()) {
            *width = choice.ty.plural().map_or(1, |options| self.width(options));
        }
        let fixed = fixed.iter().zip(&offering.targets).flat_map(words).collect();
        let may_repeat = offering.choices.iter().any(|choice| may_repeat(&choice.options));
        let Offering { action, sealed, landing, .. } = *offering;
        let offer = Offer {
            action: Some(action),
            fixed,
            outer,
            inner,
            widths,
            free: free.len(),
            move_table,
            may_repeat,
            sealed,
            landing,
            test: None,
        };
        self.out.pools.offers.push(offer);
        self.out.pools.offers.len() as u32 - 1
    }

    fn numbers_as_set(&mut self, choice: &Choice) -> Choice {
        let options = self.folder.number_set(&self.scope, &choice.options, choice.local);
        Choice { options: options.unwrap_or_else(|| choice.options.clone()), ..*choice }
    }
}

fn is_product(outer: &Choice, inner: &Choice) -> bool {
    // The inner options may bind the name afresh, but never use the outer choice.
    outer.options.ty.is_set() && inner.options.ty.is_set() && !inner.options.mentions(outer.local)
}
