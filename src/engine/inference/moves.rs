//! What a player sees of each move, and what follows from its having been legal.

use std::sync::Arc;

use typed_index_collections::TiSlice;

use super::doubts::Doubts;
use super::evidence::{CardClue, ChoiceClue, Evidence, LuckClue, MoveClue};
use crate::bits::Bits;
use crate::bytecode::program::{Note, Program, Question};
use crate::engine::knowledge::Belief;
use crate::engine::moves::Move;
use crate::engine::state::Memory;
use crate::model::eval::partial::{Ignorance, Partial, PartialEvaluator, Sieve};
use crate::model::secrecy::{Lasting, Legality};
use crate::model::{CardId, Local, PlaceId, PlayerId, Position, Type};

#[derive(Clone, Default)]
pub struct Moves {
    /// The note of the last question, with the locals around it.
    question: (u32, Vec<(Local, Partial)>),
    /// Whether the game kept a secret at the last pause.
    pub fears_secrets: bool,
    unseen: Vec<Unseen>,
    sealed: Vec<Sealed>,
    facts: Vec<Fact>,
}

pub struct Made {
    pub player: PlayerId,
    pub chosen: Move,
    pub is_sealed: bool,
    /// The cards that the viewer can tell are chosen, and those whose places they do not see.
    pub seen: Bits,
    pub concealed: Bits,
}

/// A chosen card that the viewer has yet to see anything happen to.
#[derive(Clone)]
struct Unseen {
    card: CardId,
    step: usize,
    /// Which of the move's choices it is in, or else which of the step's chance events.
    choice: Result<usize, usize>,
    spot: (PlaceId, usize),
}

/// Another player's choice that waits for the rest.
#[derive(Clone)]
struct Sealed {
    player: PlayerId,
    step: usize,
    is_secret: bool,
}

/// That a move was legal, or that none was.
#[derive(Clone)]
struct Fact {
    /// There is none if no move was.
    step: Option<usize>,
    legality: Arc<Legality>,
    position: Arc<Position>,
    bound: Vec<(Local, Partial)>,
    fears_secrets: bool,
    /// The cards that have been mixed since, and of those the ones that were not merely mixed to stand for the choosing.
    shuffled: Bits,
    lost: Bits,
}

impl Moves {
    pub fn unseen_cards(&self) -> Bits {
        self.unseen.iter().map(|unseen| unseen.card).collect()
    }

    pub fn is_sealing(&self) -> bool {
        !self.sealed.is_empty()
    }

    fn is_sealed(&self, step: usize) -> bool {
        self.sealed.iter().any(|sealed| sealed.step == step)
    }

    /// Whether the game holds a choice that the viewer has not seen. Sealed ones do not count if they can be made again.
    pub fn has_unseen_part(&self, can_choose_again: bool) -> bool {
        self.unseen.iter().any(|unseen| !self.is_sealed(unseen.step)) || (self.is_sealing() && !can_choose_again)
    }

    pub fn forget_moves(&mut self) {
        (self.unseen, self.sealed, self.facts) = Default::default();
    }

    /// Gives up waiting to see the chosen cards, and perhaps the sealed moves too.
    pub fn abandon(&mut self, doubts: &mut Doubts, sealed_too: bool) {
        if self.has_unseen_part(!sealed_too) {
            doubts.raise_for_good();
            let steps: Vec<usize> = self.unseen.iter().map(|unseen| unseen.step).collect();
            self.facts.retain(|fact| fact.step.is_none_or(|step| !steps.contains(&step)));
            self.unseen.retain(|unseen| self.sealed.iter().any(|sealed| sealed.step == unseen.step));
        }
        if sealed_too {
            self.forget_moves();
        }
    }

    pub fn ask(&mut self, note: u32, bound: Vec<(Local, Partial)>) {
        self.question = (note, bound);
    }

    fn question<'p>(&self, program: &'p Program) -> Option<&'p Question> {
        if let (Note::Asking(question), _) = program.notes.get(self.question.0 as usize)? {
            Some(question)
        } else {
            None
        }
    }

    fn fact(
        &self,
        question: &Question,
        legality: &Arc<Legality>,
        position: Arc<Position>,
        step: Option<usize>,
    ) -> Fact {
        let bound =
            self.question.1.iter().cloned().chain([(legality.me, Partial::Known(question.player.into()))]).collect();
        let (legality, fears_secrets, [shuffled, lost]) = (legality.clone(), self.fears_secrets, [Bits::EMPTY; 2]);
        Fact { step, legality, position, bound, fears_secrets, shuffled, lost }
    }

    pub fn unable(&mut self, program: &Program, memory: &Memory, is_public: bool) {
        // After a secret, the viewer may not know what was asked. A replay then sees to it.

        if let Some(question) = self.question(program).filter(|question| is_public && !question.legalities.is_empty()) {
            let position = Arc::new(memory.position(program));
            let fact =
                |legality| Fact { fears_secrets: false, ..self.fact(question, legality, position.clone(), None) };
            let facts: Vec<Fact> = question.legalities.iter().map(fact).collect();
            self.facts.extend(facts);
        }
    }

    pub fn decided(
        &mut self,
        program: &Program,
        memory: &Memory,
        viewer: PlayerId,
        Made { player, chosen, is_sealed, seen, concealed }: Made,
        evidence: &mut Evidence,
        doubts: &mut Doubts,
    ) {
        let (model, step, is_own) = (&program.model, evidence.steps.len() - 1, player == viewer);
        let action = chosen.action.map(|action| &model.actions[action]);
        let is_secret_action = !is_own && action.is_some_and(|action| action.is_secret);
        let (mut choices, mut is_secret) = (Vec::new(), is_secret_action);
        for (choice, value) in
            action.filter(|_| !is_secret_action).iter().flat_map(|action| &action.choices).zip(&chosen.choices)
        {
            let local = &model.locals[choice.local.0];
            let mut clue = |card: CardId| {
                let spot = (memory.place_of(card), memory.height_of(&program.layout, card, concealed));
                self.unseen.extend((!seen.contains(card)).then_some(Unseen {
                    card,
                    step,
                    choice: Ok(choices.len()),
                    spot,
                }));
                if seen.contains(card) { CardClue::At(spot.0, spot.1) } else { CardClue::Unseen }
            };
            choices.push(match local.ty {
                _ if local.is_secret && !is_own => ChoiceClue::Secret,
                Type::CARD | Type::CARDS => {
                    let mut cards: Vec<CardClue> = value.members().cards().map(&mut clue).collect();
                    cards.sort_unstable();
                    ChoiceClue::Cards(cards)
                }
                _ => ChoiceClue::Plain(value.clone()),
            });
            is_secret |= local.is_secret && !is_own;
        }
        let is_sealed = is_sealed && !is_own;
        evidence.steps[step].chosen =
            Some(MoveClue { player, is_sealed, action: (!is_secret_action).then_some(chosen.action), choices });
        if is_sealed {
            self.sealed.push(Sealed { player, step, is_secret });
        } else if is_secret {
            doubts.raise_for_good();
        }
        let is_on_the_spot = action.is_some_and(|action| action.prompt.is_some());
        if let Some(question) = self.question(program).filter(|_| !(is_secret || is_on_the_spot && self.fears_secrets))
            && let Some(legality) = question.legalities.iter().find(|legality| Some(legality.action) == chosen.action)
        {
            let mut fact = self.fact(question, legality, Arc::new(memory.position(program)), Some(step));
            fact.bound.extend(legality.choices.iter().copied().zip(chosen.choices.into_iter().map(Partial::Known)));
            self.facts.push(fact);
        }
    }

    pub fn picked(&mut self, program: &Program, memory: &Memory, card: CardId, evidence: &Evidence) {
        let (step, spot) =
            (evidence.steps.len() - 1, (memory.place_of(card), memory.height_of(&program.layout, card, Bits::EMPTY)));
        self.unseen.push(Unseen { card, step, choice: Err(evidence.steps[step].luck.len() - 1), spot });
    }

    pub fn unseal(&mut self, player: PlayerId, evidence: &mut Evidence, doubts: &mut Doubts) {
        for sealed in self.sealed.extract_if(.., |sealed| sealed.player == player) {
            evidence.steps[sealed.step].chosen.iter_mut().for_each(|clue| clue.is_sealed = false);
            if sealed.is_secret {
                doubts.raise_for_good();
            }
        }
    }

    /// The viewer has seen that these cards are the ones that were chosen, if they were.
    pub fn resolve(
        &mut self,
        program: &Program,
        cards: Bits,
        token_of: &TiSlice<CardId, usize>,
        evidence: &mut Evidence,
    ) {
        let is_told = |unseen: &mut Unseen| {
            cards.contains(unseen.card) && self.sealed.iter().all(|sealed| sealed.step != unseen.step)
        };
        for Unseen { card, step, choice, spot } in self.unseen.extract_if(.., is_told) {
            let (token, is_on_board) = (token_of[card], program.layout.is_cell(spot.0));
            let clue = if is_on_board { CardClue::At(spot.0, spot.1) } else { CardClue::Token(token) };
            let first_use = &mut evidence.tokens.all[token].first_use;
            *first_use = step.min(*first_use);
            match (choice, &mut evidence.steps[step]) {
                (Err(luck), step) => step.luck[luck] = LuckClue::Card(clue),
                (Ok(choice), step) => {
                    if let Some(ChoiceClue::Cards(clues)) =
                        step.chosen.as_mut().map(|chosen| &mut chosen.choices[choice])
                    {
                        clues.last_mut().into_iter().for_each(|last| *last = clue);
                        clues.sort_unstable();
                    }
                }
            }
        }
    }

    pub fn mix(&mut self, mixed: Bits, followed: Bits, doubts: &mut Doubts) {
        let steps: Vec<usize> =
            self.unseen.iter().filter(|unseen| followed.contains(unseen.card)).map(|unseen| unseen.step).collect();
        for fact in &mut self.facts {
            fact.shuffled |= mixed;
            fact.lost |= if fact.step.is_some_and(|step| steps.contains(&step)) { Bits::EMPTY } else { mixed };
        }
        let is_lost = |unseen: &mut Unseen| mixed.contains(unseen.card) && !steps.contains(&unseen.step);
        for Unseen { step, .. } in self.unseen.extract_if(.., is_lost) {
            doubts.raise_for_good();
            self.facts.retain(|fact| fact.step != Some(step));
        }
    }

    /// Draws what follows from each fact whose move has been seen as far as it will be.
    ///
    /// It gives the positions of which at least one must hold one of some cards, since a belief cannot say that.
    pub fn check(
        &mut self,
        program: &Program,
        (viewer, belief): (PlayerId, &mut Belief),
        twins: &TiSlice<CardId, Bits>,
        doubts: &mut Doubts,
    ) -> Vec<(Bits, Bits)> {
        let mut demands = Vec::new();
        let is_waiting = |step: usize| self.is_sealed(step) || self.unseen.iter().any(|unseen| unseen.step == step);
        let (waiting, ready): (Vec<bool>, _) = (
            self.facts.iter().map(|fact| fact.step.is_some_and(is_waiting)).collect(),
            std::mem::take(&mut self.facts),
        );
        for (fact, is_waiting) in ready.into_iter().zip(waiting) {
            if is_waiting {
                self.facts.push(fact);
                continue;
            }
            // Each round rules something out, so they come to an end.
            while let Err((doubted, questions)) = fact.holds(program, viewer, belief, None) {
                let supposing = |sieve: &Sieve, has_member: bool| {
                    (sieve.undecided() & fact.lost)
                        .is_empty()
                        .then(|| fact.holds(program, viewer, belief, Some((sieve, has_member))).ok())?
                };
                let is_all_there_is = |sieve: &&Sieve| {
                    sieve.maybe.len() == 1
                        && supposing(sieve, true) == Some(true)
                        && supposing(sieve, false) == Some(false)
                };
                if let Some(sieve) = questions.iter().find(is_all_there_is) {
                    demands.push(sieve.maybe[0]);
                    break;
                }
                let empty = questions.iter().find(|sieve| supposing(sieve, true) == Some(false));
                let before = belief.could.clone();
                if let Some(empty) = empty {
                    empty.maybe.iter().for_each(|&(positions, names)| belief.rule_out(twins, positions, names));
                }
                if belief.could == before {
                    if !doubted.is_empty() {
                        doubts.raise(
                            if (doubted & fact.lost).is_empty() { doubted } else { doubted | fact.lost },
                            Lasting::Moment,
                        );
                    }
                    break;
                }
            }
        }
        demands
    }
}

impl Fact {
    /// Whether it holds, supposing that the `assumed` set has a member, or has none. If that is open: what it turns on.
    fn holds(
        &self,
        program: &Program,
        player: PlayerId,
        belief: &Belief,
        assumed: Option<(&Sieve, bool)>,
    ) -> Result<bool, (Bits, Vec<Sieve>)> {
        let (world, &Self { shuffled, lost, fears_secrets, .. }) = (&program.model.world, self);
        let unknown = (Bits::below(program.layout.cards) - belief.known) | lost;
        if unknown.is_empty() {
            return Ok(true);
        }
        let ignorance = Ignorance {
            player,
            unknown,
            could: &belief.could,
            wild: lost,
            shuffled,
            astray: Bits::EMPTY,
            fears_secrets,
        };
        let position = || &*self.position;
        let mut evaluator = PartialEvaluator::new(world, &position, ignorance, self.bound.clone());
        evaluator.assumed = assumed.map(|(sieve, has_member)| (sieve.clone(), has_member));
        let formula = if self.step.is_some() { &self.legality.of_chosen } else { &self.legality.of_any };
        let verdict = evaluator.value(formula.formula(world)).truth();
        verdict.map(|is_legal| is_legal == self.step.is_some()).ok_or((evaluator.doubted, evaluator.questions))
    }
}
