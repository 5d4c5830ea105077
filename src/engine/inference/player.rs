//! All that one player can work out from what they have seen, kept up note by note.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::sync::Arc;

use typed_index_collections::{TiSlice, TiVec};

use super::doubts::Doubts;
use super::evidence::{CardClue, Evidence, LuckClue, Rearrangement, Root, Step};
use super::moves::Moves;
use super::tokens::Tokens;
use super::witness::Witness;
use crate::bits::Bits;
use crate::bytecode::address::Label;
use crate::bytecode::program::{Binding, Note, Program, Purpose, Reading};
use crate::engine::knowledge::{Belief, moved_along, renamed};
use crate::engine::moves::Move;
use crate::engine::state::{Limits, Memory, State, Status};
use crate::engine::trace::{Deed, all_twins, by_back};
use crate::engine::vm::Vm;
use crate::model::eval::partial::{Ignorance, Partial, PartialEvaluator};
use crate::model::secrecy::Lasting;
use crate::model::world::{Role, Variable};
use crate::model::{CardId, Kind, Local, PlayerId, Type};

#[derive(Clone)]
pub struct Inference {
    pub belief: Belief,
    pub evidence: Evidence,
    /// The token that each card now is.
    pub token_of: TiVec<CardId, usize>,
    pub twins: Arc<TiVec<CardId, Bits>>,
    pub(super) witness: Witness,
    doubts: Doubts,
    moves: Moves,
    /// The unknown positions whose cards hang together in a way that a [`Belief`] cannot hold.
    tangled: Bits,
    /// Those that have been mixed while a variable told some of them from the others.
    astray: Bits,
    /// The locals that stand for cards by name.
    by_name: HashSet<Local>,
}

/// The quickest way to a game that fits all that the player has observed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Exchange the cards for any that their positions could hold.
    Matching,
    /// Exchange them for some that could have come there.
    Labels,
    /// Play the game again. If that fails, labels would only miss some clues.
    ReplayForClues,
    /// Play it again, since it has kept something that an exchange would leave.
    ReplayForSecrets,
}

impl Inference {
    /// Begins to follow a game at a state, which `memory` holds too.
    pub fn new(
        program: &Program,
        memory: &Memory,
        (state, start): (State, Option<Label>),
        viewer: PlayerId,
        belief: Belief,
    ) -> Self {
        let witness = Witness { viewer, spotted: belief.spotted, ..Witness::default() };
        let evidence = rooted(program, memory, (state, start), &witness, &belief);
        let (token_of, twins) = (evidence.root.tokens.clone(), Arc::new(all_twins(&program.model.world)));
        let (doubts, moves, tangled, astray, by_name) = Default::default();
        Self { belief, evidence, token_of, twins, witness, doubts, moves, tangled, astray, by_name }
    }

    pub fn viewer(&self) -> PlayerId {
        self.witness.viewer
    }

    /// `is_awaiting` is whether players are still choosing at once, so that those who have can choose again.
    pub fn method(&self, is_awaiting: bool) -> Method {
        if self.doubts.keeps_a_secret() || !self.astray.is_empty() || self.moves.has_unseen_part(is_awaiting) {
            Method::ReplayForSecrets
        } else if self.doubts.is_constrained() {
            Method::ReplayForClues
        } else if self.tangled.is_empty() {
            Method::Matching
        } else {
            Method::Labels
        }
    }

    /// The unknown positions that no rule has looked at, and whose cards can therefore be exchanged as beliefs allow.
    pub fn untouched(&self) -> Bits {
        Bits::below(self.twins.len())
            - self.belief.known
            - self.doubts.cards()
            - self.tangled
            - self.astray
            - self.moves.unseen_cards()
    }

    /// Every copy of each card that the position could hold. Which copy it is may have come from a secret.
    pub fn faces_at(&self, position: CardId) -> Bits {
        self.belief.could[position].cards().fold(Bits::EMPTY, |all, card| all | self.twins[card])
    }

    pub(super) fn keeps_a_secret(&self) -> bool {
        self.method(false) == Method::ReplayForSecrets
    }

    pub(super) fn suspect_a_secret(&mut self) {
        self.doubts.raise_for_good();
    }

    /// Becomes that of an imagined game, in which `replacement[card]` lies where `card` does in this one.
    pub fn keep_through(&mut self, replacement: &TiSlice<CardId, CardId>) {
        self.belief.keep_through(replacement);
        moved_along(&mut self.token_of, replacement);
        self.witness.handling.rename(replacement);
        (self.witness.spotted, self.tangled) = (self.belief.spotted, renamed(self.tangled, replacement));
        self.astray = renamed(self.astray, replacement);
        self.doubts.rename(replacement);
        self.moves.abandon(&mut self.doubts, true);
    }

    pub fn forget_sealed_moves(&mut self) {
        self.moves.forget_moves();
    }

    /// Forgets how the game came to this state, which must keep no secret.
    pub fn restart(&mut self, program: &Program, memory: &Memory, state: State) {
        let limits = self.evidence.limits;
        self.evidence = Evidence { limits, ..rooted(program, memory, (state, None), &self.witness, &self.belief) };
        self.token_of.clone_from(&self.evidence.root.tokens);
        self.moves.forget_moves();
    }

    pub(super) fn step(&mut self) -> &mut Step {
        self.evidence.steps.last_mut().expect("there is always a first step")
    }

    pub(super) fn decided(
        &mut self,
        program: &Program,
        memory: &Memory,
        player: PlayerId,
        chosen: Move,
        is_sealed: bool,
    ) {
        let viewer = self.viewer();
        self.witness.handling.decided(program, memory, player, chosen.cards(&program.model).collect());
        let concealed = self.witness.concealed(program, memory);
        let on_board = self.belief.known & memory.cards(&program.layout, crate::bytecode::layout::ON_BOARD);
        let seen = memory.in_sight(program, viewer) | on_board | self.witness.handling.pointed_at();
        let seen = if player == viewer { Bits::below(program.layout.cards) } else { seen } - concealed;
        self.belief.on_show = Bits::EMPTY;
        self.evidence.steps.push(Step { first_mark: self.evidence.marks.len(), ..Step::default() });
        let made = super::moves::Made { player, chosen, is_sealed, seen, concealed };
        self.moves.decided(program, memory, viewer, made, &mut self.evidence, &mut self.doubts);
    }

    pub(super) fn note(&mut self, program: &Program, memory: &Memory, number: u32) {
        let (layout, note) = (&program.layout, &program.notes[number as usize].0);
        if let Some(deed) = self.witness.handling.note(program, memory, note) {
            return self.deed(program, memory, deed);
        }
        self.witness.note(program, memory, note, &mut |mark| self.evidence.marks.push(mark));
        match note {
            Note::Turn => self.expire(Lasting::Turn),
            Note::Asking(question) => {
                if question.is_between_actions {
                    self.expire(Lasting::Action);
                }
                self.moves.ask(number, self.bound(program, memory, &question.bindings));
            }
            Note::Unable => {
                let is_public = self.method(false) != Method::ReplayForSecrets;
                self.moves.unable(program, memory, is_public);
                self.check_moves(program);
            }
            Note::Reads(reading) => self.read(program, memory, reading),
            &Note::Keeps { local, cards, scope, lasting } => {
                self.doubts.hold(local, scope, memory.read(layout, cards).members(), lasting)
            }
            Note::Releases(local) => self.doubts.release(*local),
            Note::Shuffled { zone } => {
                let (world, place) = (&program.model.world, program.model.world.zone_place(memory.id(*zone)));
                let cards = memory.cards_in(layout, place);
                self.mix(
                    program,
                    memory,
                    by_back(world, memory, cards - memory.in_sight(program, self.viewer())),
                    [Bits::EMPTY; 2],
                );
                self.belief.on_show -= cards;
                let order: Vec<usize> = memory.pile(layout, place).map(|card| self.token_of[card]).collect();
                self.step().luck.push(LuckClue::Order(order));
            }
            Note::Picked { value, is_secret } => {
                if value.ty == Type::CARD {
                    self.step().luck.extend((!is_secret).then_some(LuckClue::Card(CardClue::Unseen)));
                }
                match (value.ty, is_secret) {
                    (Type::CARD, false) => self.moves.picked(program, memory, memory.id(value.reg), &self.evidence),
                    (Type::CARDS, _) | (_, true) => self.doubts.raise_for_good(),
                    _ => {}
                }
            }
            Note::Unsealed { player } => self.moves.unseal(*player, &mut self.evidence, &mut self.doubts),
            _ => {}
        }
    }

    fn expire(&mut self, lasting: Lasting) {
        self.doubts.expire(lasting);
        self.moves.abandon(&mut self.doubts, false);
    }

    fn deed(&mut self, program: &Program, memory: &Memory, deed: Deed) {
        let (viewer, game, mark) = (self.viewer(), (program, memory), self.evidence.marks.len());
        let mixes = self.witness.handling.mixes(game, deed, (viewer, &self.belief), &self.twins);
        let (cards, is_as_chosen) = (self.witness.handling.cards(), self.witness.handling.is_as_chosen());
        let mixed = mixes.iter().fold(Bits::EMPTY, |all, one| all | *one);
        let visible = (memory.in_sight(program, viewer) | self.witness.handling.held_up(deed, viewer)) & cards;
        let told = if is_as_chosen { cards } else { visible & self.moves.unseen_cards() }
            - self.witness.concealed(program, memory);
        self.mix(program, memory, mixes, [told, cards]);
        for pile in
            memory.as_they_lie(&program.layout, mixed).chunk_by(|&a, &b| memory.place_of(a) == memory.place_of(b))
        {
            let place = memory.place_of(pile[0]);
            if pile.len() > 1 && !program.layout.is_cell(place) {
                let heights = memory.pile(&program.layout, place).enumerate().filter(|&(_, card)| mixed.contains(card));
                let tokens = heights.map(|(height, card)| (height, self.token_of[card])).collect();
                self.step().rearrangements.push(Rearrangement { mark, place, tokens });
            }
        }
        self.witness.handling.show(game, deed, (viewer, &mut self.belief), &self.twins);
        self.witness.deed(program, memory, deed, &mut |mark| self.evidence.marks.push(mark));
        self.moves.resolve(program, told, &self.token_of, &mut self.evidence);
    }

    /// `followed` are chosen cards, which the mix only stands in for the choosing of. `taken` are all that a rule has taken.
    fn mix(&mut self, program: &Program, memory: &Memory, mut mixes: Vec<Bits>, [followed, taken]: [Bits; 2]) {
        mixes.retain(|mixed| mixed.len() > 1);
        if mixes.is_empty() {
            return;
        } else if followed.is_empty() {
            self.check_moves(program);
        }
        self.doubts.forget(self.belief.known - self.moves.unseen_cards());
        let in_order = memory.as_they_lie(&program.layout, mixes.iter().fold(Bits::EMPTY, |all, one| all | *one));
        mixes.sort_by_key(|mixed| in_order.iter().position(|&card| mixed.contains(card)));
        for mixed in mixes {
            let is_alike =
                mixed.cards().all(|card| self.belief.known.contains(card) && (mixed - self.twins[card]).is_empty());
            if !is_alike && (self.is_lopsided(mixed) || !(self.tangled & mixed).is_empty()) {
                self.tangled |= mixed;
            }
            if is_split(program, memory, mixed, followed, |variable| variable.role == Role::Internal) {
                self.doubts.raise(mixed, Lasting::Game);
            } else if !(self.astray & mixed).is_empty() || is_split(program, memory, mixed, followed, |_| true) {
                self.astray |= mixed;
            }
            self.doubts.mix(mixed, followed, taken);
            self.moves.mix(mixed, followed, &mut self.doubts);
            self.narrow(mixed);
            self.belief.mix(&self.twins, mixed);
            let outputs = || in_order.iter().copied().filter(|&card| mixed.contains(card));
            let (inputs, step) =
                (mixed.cards().map(|card| self.token_of[card]).collect(), self.evidence.steps.len() - 1);
            let first = self.evidence.tokens.mix(inputs, outputs().map(|card| self.belief.could[card]), step);
            outputs().zip(first..).for_each(|(card, token)| self.token_of[card] = token);
        }
    }

    /// Whether uniting what these positions could hold would lose how many of each sort there are.
    fn is_lopsided(&self, mixed: Bits) -> bool {
        let (could, mut sorts) = (&self.belief.could, Vec::new());
        for card in mixed.cards().filter(|&card| could[card].len() > 1) {
            if !sorts.contains(&could[card]) {
                sorts.push(could[card]);
            }
        }
        let is_open = |sort: &&Bits| sort.cards().any(|card| could[card] != **sort);
        sorts.len() > 1 && sorts.iter().filter(is_open).count() > 1
    }

    /// Writes what the player knows of these cards into their tokens.
    pub(super) fn narrow(&mut self, cards: Bits) {
        cards.cards().for_each(|card| self.evidence.tokens.all[self.token_of[card]].could = self.belief.could[card]);
    }

    fn bound(&self, program: &Program, memory: &Memory, bindings: &[(Local, Binding)]) -> Vec<(Local, Partial)> {
        let value = |local: &Local, binding: &Binding| match *binding {
            Binding::Fixed(ty, ref value) => Partial::constant(ty, value.clone()),
            Binding::At(slot) if self.by_name.contains(local) => {
                Partial::constant(slot.ty, memory.read(&program.layout, slot))
            }
            Binding::At(slot) => Partial::Known(memory.read(&program.layout, slot)),
        };
        bindings.iter().map(|(local, binding)| (*local, value(local, binding))).collect()
    }

    fn read(&mut self, program: &Program, memory: &Memory, reading: &Reading) {
        let (world, wild) = (&program.model.world, self.moves.unseen_cards());
        let unknown = (Bits::below(program.layout.cards) - self.belief.known) | wild;
        let (player, could) = (self.viewer(), &self.belief.could);
        let ignorance = Ignorance {
            player,
            unknown,
            could,
            wild,
            shuffled: Bits::EMPTY,
            astray: self.astray,
            fears_secrets: false,
        };
        if let Purpose::Naming(local, _) = reading.purpose {
            self.by_name.remove(&local);
        }
        if unknown.is_empty() {
            return;
        }
        let (cell, bound) = (OnceCell::new(), self.bound(program, memory, &reading.bindings));
        let position = || cell.get_or_init(|| memory.position(program));
        let mut evaluator = PartialEvaluator::new(world, &position, ignorance, bound);
        for formula in &reading.formulas {
            evaluator.doubted = Bits::EMPTY;
            match (evaluator.value(formula.formula(world)), reading.purpose) {
                (Partial::Known(_), _) | (Partial::Named(_), Purpose::Announcing) => {}
                (named @ Partial::Named(_), Purpose::Naming(local, lasting)) => {
                    if !evaluator.can_point_at(named) {
                        self.by_name.insert(local);
                        self.doubts.raise(Bits::EMPTY, lasting);
                    }
                }
                (value, _) => {
                    if !evaluator.can_point_at(value) {
                        let pile = evaluator
                            .doubted
                            .cards()
                            .next()
                            .map(|card| memory.cards_in(&program.layout, memory.place_of(card)));
                        let alike =
                            pile.filter(|&pile| !evaluator.has_pointed && (evaluator.doubted - pile).is_empty());
                        self.doubts.raise_over(evaluator.doubted, alike.unwrap_or_default(), reading.lasting);
                    }
                }
            }
        }
    }

    fn check_moves(&mut self, program: &Program) {
        for (positions, cards) in
            self.moves.check(program, (self.witness.viewer, &mut self.belief), &self.twins, &mut self.doubts)
        {
            let mut tokens: Vec<usize> = positions.cards().map(|card| self.token_of[card]).collect();
            tokens.sort_unstable();
            self.evidence.tokens.demands.push((tokens, cards));
            self.tangled |= positions;
        }
    }

    /// At a decision or the end.
    pub(super) fn pause(&mut self, program: &Program, vm: &Vm, status: &Status) {
        self.check_moves(program);
        let known = self.belief.known - self.moves.unseen_cards();
        let was_public = !self.moves.fears_secrets;
        let looked_at = self.doubts.settle(known);
        self.astray -= known;
        if !self.astray.is_empty() && !is_split(program, &vm.memory, self.astray, Bits::EMPTY, |_| true) {
            self.astray = Bits::EMPTY;
        }
        self.moves.fears_secrets = self.method(true) == Method::ReplayForSecrets;
        self.tangled -= known;
        if matches!(status, Status::Decision(_)) && self.method(false) == Method::Matching && !self.moves.is_sealing() {
            let mut state = State::default();
            vm.save(program, None, &mut state);
            self.restart(program, &vm.memory, state);
        } else if was_public && !self.moves.fears_secrets {
            let mut suspects: Vec<usize> = looked_at.cards().map(|card| self.token_of[card]).collect();
            suspects.sort_unstable();
            self.step().suspects = suspects;
        }
        self.witness.pause(program, &vm.memory, status, &mut |mark| self.evidence.marks.push(mark));
    }
}

fn rooted(
    program: &Program,
    memory: &Memory,
    (state, start): (State, Option<Label>),
    witness: &Witness,
    belief: &Belief,
) -> Evidence {
    let (in_order, mut tokens) = (memory.cards_by_position(program), Tokens::default());
    let mut token_of: TiVec<CardId, usize> = vec![0; in_order.len()].into();
    in_order.iter().enumerate().for_each(|(token, &card)| token_of[card] = token);
    tokens.mix(Vec::new(), in_order.iter().map(|&card| belief.could[card]), 0);
    let root = Arc::new(Root { state, start, tokens: token_of, witness: witness.clone() });
    Evidence {
        root,
        steps: vec![Step::default()],
        marks: Vec::new(),
        tokens,
        limits: Limits::default(),
        ends_at_chance: false,
    }
}

/// Whether a variable tells some of these cards from the others, so that it shows where they go.
fn is_split(program: &Program, memory: &Memory, mixed: Bits, followed: Bits, counts: fn(&Variable) -> bool) -> bool {
    let (world, rest) = (&program.model.world, mixed - followed);
    world.variables.iter_enumerated().filter(|(id, variable)| counts(variable) && !world.arrivals.contains(id)).any(
        |(id, variable)| {
            let value = |index: usize| memory.variable(program, id, index);
            let splits = |cards: Bits| !(cards & rest).is_empty() && !(mixed - cards).is_empty();
            let change = |card: usize| Some(value(card)).filter(|value| *value != variable.start[card]);
            let names_some = matches!(variable.ty, Type::CARD | Type::CARDS)
                && (0..variable.start.len()).any(|index| splits(value(index).members()));
            names_some
                || (variable.per == Some(Kind::Card)
                    && mixed.iter().any(|card| Some(change(card)) != mixed.first().map(change)))
        },
    )
}
