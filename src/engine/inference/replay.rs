//! Plays a game again from the evidence, with what the player did not see made up, for as long as they would see the same.

use typed_index_collections::{TiSlice, TiVec};

use super::evidence::{CardClue, ChoiceClue, Evidence, LuckClue, MoveClue, Step};
use super::witness::Witness;
use crate::bits::Bits;
use crate::bytecode::assembly::Version;
use crate::bytecode::layout::RESUME;
use crate::bytecode::program::Program;
use crate::engine::knowledge::Mentions;
use crate::engine::rng::Rng;
use crate::engine::state::{Chance, ChanceOutcome, Outcome, State, Status};
use crate::engine::vm::{Start, Stop, Vm};
use crate::limits::REPLAYED_CHANCE;
use crate::model::fingerprint::mix;
use crate::model::{CardId, PlaceId, Type, Value};

/// Seeds for one step's secrets. Each has its own, up to this many, so that one can be drawn again alone.
pub const SEEDS: usize = 12;
/// What one step of a replay costs as much as.
const MOVES_LISTED: usize = 64;
const NOTES: u64 = 32;
const RUNAWAY_STEPS: u64 = 5_000;

/// All that is made up.
#[derive(Clone, Copy)]
pub struct Guess<'a> {
    pub seeds: &'a [[u32; SEEDS]],
    /// A card for each token. If it has only those of the root, chance and the players are left to themselves.
    pub labels: &'a [CardId],
    pub is_guided: bool,
}

/// A replay at the end of a step.
#[derive(Clone, Default)]
pub struct Checkpoint {
    pub state: State,
    pub witness: Witness,
    /// How many secrets the step drew.
    pub draws: usize,
}

pub struct Replay {
    pub vm: Vm,
    pub witness: Witness,
    /// The marks that have agreed.
    pub marks: usize,
    pub draws: usize,
    /// Counted in steps.
    pub work: u64,
    notes: u64,
}

/// One step as it is being played.
struct Context<'a> {
    program: &'a Program,
    evidence: &'a Evidence,
    twins: &'a TiSlice<CardId, Bits>,
    guess: Guess<'a>,
    number: usize,
}

impl Context<'_> {
    /// The card that a token had best be, if there is a guess at it.
    fn label(&self, token: usize) -> Option<CardId> {
        let could = self.evidence.tokens.all[token].could;
        if self.guess.is_guided {
            Some(self.guess.labels[token])
        } else {
            could.cards().next().filter(|_| could.len() == 1)
        }
    }

    /// Puts the cards in the order of the tokens as far as they are the right ones. The rest keep their order.
    fn arranged(&self, tokens: impl Iterator<Item = usize> + Clone, cards: &[CardId]) -> Vec<CardId> {
        let mut left: Bits = cards.iter().copied().collect();
        let mut take = |among: Bits| (left & among).cards().next().inspect(|&card| left.remove(card));
        let mut order: Vec<Option<CardId>> =
            tokens.clone().map(|token| take(Bits::single(self.label(token)?))).collect();
        for (slot, token) in order.iter_mut().zip(tokens).filter(|(slot, _)| slot.is_none()) {
            *slot = self.label(token).and_then(|card| take(self.twins[card]));
        }
        let mut rest = cards.iter().copied().filter(|&card| left.contains(card));
        order.into_iter().filter_map(|slot| slot.or_else(|| rest.next())).collect()
    }
}

/// What one choice of a move has to be.
enum Wanted {
    Anything,
    Words(Value),
    /// So many cards, with these among them, and if possible those too.
    Cards {
        count: usize,
        required: Bits,
        preferred: Vec<CardId>,
    },
}

impl Replay {
    pub fn new(program: &Program) -> Self {
        Self {
            vm: Vm::new(program, Version::Traced),
            witness: Witness::default(),
            marks: 0,
            draws: 0,
            work: 0,
            notes: 0,
        }
    }

    /// Takes up the root with the cards that its tokens are labelled with.
    pub fn begin(
        &mut self,
        program: &Program,
        evidence: &Evidence,
        labels: &[CardId],
        mentions: &mut Mentions,
    ) -> Start {
        let replacement: TiVec<CardId, CardId> = evidence.root.tokens.iter().map(|&token| labels[token]).collect();
        let mut state = evidence.root.state.clone();
        mentions.exchange(&program.layout, &mut state, &replacement);
        self.vm.load(program, &state);
        (self.vm.limits, self.witness, self.marks) = (evidence.limits, evidence.root.witness.clone(), 0);
        self.witness.handling.rename(&replacement);
        self.witness.spotted = crate::engine::knowledge::renamed(self.witness.spotted, &replacement);
        evidence.root.start.map_or_else(|| self.vm.resumption(), Start::Label)
    }

    /// Takes up the decision before step `number`.
    pub fn resume(&mut self, program: &Program, evidence: &Evidence, number: usize, checkpoint: &Checkpoint) {
        self.vm.load(program, &checkpoint.state);
        self.witness.clone_from(&checkpoint.witness);
        (self.vm.limits, self.marks) = (evidence.limits, evidence.steps[number].first_mark);
        let mut start = self.vm.resumption();
        while let Stop::Note(_, onward) = self.vm.execute(program, start, &mut []) {
            start = onward;
        }
    }

    /// Plays one step, and gives whether all of it agreed. Only the first step needs a `start`.
    pub fn step(
        &mut self,
        (program, evidence, twins): (&Program, &Evidence, &TiSlice<CardId, Bits>),
        guess: Guess,
        (number, start): (usize, Option<Start>),
        checkpoint: &mut Checkpoint,
    ) -> bool {
        let (context, step) = (Context { program, evidence, twins, guess, number }, &evidence.steps[number]);
        let end = evidence.steps.get(number + 1).map_or(evidence.marks.len(), |next| next.first_mark);
        (self.draws, self.work) = (0, self.work + 1);
        let start = start.or_else(|| self.choose(&context, step.chosen.as_ref()?));
        let status = start.and_then(|start| self.run(&context, step, start, end)).filter(|_| self.marks == end);
        if let Some(status) = &status {
            let over = if let Status::Over(outcome) = status { Some(*outcome) } else { None };
            self.vm.save(program, over, &mut checkpoint.state);
            checkpoint.witness.clone_from(&self.witness);
        }
        checkpoint.draws = self.draws;
        status.is_some()
    }

    fn seed(&mut self, context: &Context) -> u64 {
        self.draws += 1;
        mix(context.guess.seeds[context.number][(self.draws - 1) % SEEDS].into(), self.draws as u64)
    }

    fn run(&mut self, context: &Context, step: &Step, mut start: Start, end: usize) -> Option<Status> {
        let (program, marks) = (context.program, &context.evidence.marks[..end]);
        let (mut luck, mut rearrangements) = (step.luck.iter(), &step.rearrangements[..]);
        let is_last = context.number + 1 == context.evidence.steps.len();
        let (mut agreed, mut differs, mut chance_events) = (self.marks, false, 0);
        loop {
            let (stop, at) = (self.vm.execute(program, start, &mut []), agreed);
            let mut mark = |mark: u64| {
                differs |= marks.get(agreed) != Some(&mark);
                agreed += usize::from(!differs);
            };
            let mut status = None;
            match stop {
                Stop::Note(number, onward) => {
                    let note = &program.notes[number as usize].0;
                    (start, self.notes) = (onward, self.notes + 1);
                    self.work += u64::from(self.notes.is_multiple_of(NOTES));
                    match self.witness.handling.note(program, &self.vm.memory, note) {
                        None => self.witness.note(program, &self.vm.memory, note, &mut mark),
                        Some(deed) => {
                            while let Some(next) =
                                rearrangements.first().filter(|next| next.mark <= at && context.guess.is_guided)
                            {
                                self.rearrange(context, next.place, &next.tokens);
                                rearrangements = &rearrangements[1..];
                            }
                            self.witness.deed(program, &self.vm.memory, deed, &mut mark);
                        }
                    }
                }
                Stop::Status(Status::Chance(chance))
                    if is_last && context.evidence.ends_at_chance && at == end && luck.len() == 0 =>
                {
                    status = Some(Status::Chance(chance));
                }
                Stop::Status(Status::Chance(chance)) => {
                    chance_events += 1;
                    let is_secret = program.secret_rolls.contains(&self.vm.memory.id(RESUME));
                    let clue = if is_secret { None } else { Some(luck.next()?) };
                    self.vm.given =
                        Some(self.luck(context, &chance, clue).filter(|_| chance_events <= REPLAYED_CHANCE)?);
                    start = self.vm.resumption();
                }
                Stop::Status(pause) => {
                    self.witness.pause(program, &self.vm.memory, &pause, &mut mark);
                    let has_run_away = matches!(pause, Status::Over(Outcome::Failed(failure)) if failure.is_runaway());
                    self.work +=
                        (self.vm.moves.total / MOVES_LISTED) as u64 + if has_run_away { RUNAWAY_STEPS } else { 0 };
                    status = Some(pause);
                }
            }
            self.marks = agreed;
            if differs || status.is_some() {
                return status.filter(|_| !differs);
            }
        }
    }

    fn rearrange(&mut self, context: &Context, place: PlaceId, tokens: &[(usize, usize)]) {
        let layout = &context.program.layout;
        let mut pile: Vec<CardId> = self.vm.memory.pile(layout, place).collect();
        if let Some(cards) = tokens.iter().map(|&(height, _)| pile.get(height).copied()).collect::<Option<Vec<_>>>() {
            let order = context.arranged(tokens.iter().map(|&(_, token)| token), &cards);
            tokens.iter().zip(order).for_each(|(&(height, _), card)| pile[height] = card);
            self.vm.memory.restack(layout, place, &pile);
        }
    }

    fn luck(&mut self, context: &Context, chance: &Chance, clue: Option<&LuckClue>) -> Option<ChanceOutcome> {
        let program = context.program;
        let mut draw = |chance: &Chance| {
            let seed = self.seed(context);
            chance.draw(program, &self.vm.memory, &mut Rng::for_chance(seed, 0))
        };
        match (chance, clue) {
            (_, None) | (Chance::Pick { .. }, Some(LuckClue::Card(CardClue::Unseen))) => Some(draw(chance)),
            (Chance::Shuffle { .. }, Some(LuckClue::Order(tokens))) => {
                let ChanceOutcome::Order(cards) = draw(chance) else { return None };
                (cards.len() == tokens.len())
                    .then(|| ChanceOutcome::Order(context.arranged(tokens.iter().copied(), &cards)))
            }
            (&Chance::Pick { options, kind }, Some(&LuckClue::Card(clue))) => {
                let wanted = match clue {
                    CardClue::Token(token) => {
                        context.label(token).map(|card| [Bits::single(card), context.twins[card]])
                    }
                    _ => Some([Bits::single(self.card_at(program, clue)?); 2]),
                };
                let best = wanted.into_iter().flatten().map(|cards| cards & options).find(|cards| !cards.is_empty());
                let seed = self.seed(context);
                let narrowed = Chance::Pick { options: best.unwrap_or(options), kind };
                Some(narrowed.draw(program, &self.vm.memory, &mut Rng::for_chance(seed, 0)))
            }
            (_, Some(&LuckClue::Number(number))) => {
                chance.allows(program, number).then_some(ChanceOutcome::Value(number))
            }
            _ => None,
        }
    }

    fn card_at(&self, program: &Program, clue: CardClue) -> Option<CardId> {
        let (CardClue::At(place, height), memory) = (clue, &self.vm.memory) else { return None };
        let concealed = self.witness.concealed(program, memory);
        memory.pile(&program.layout, place).filter(|&card| !concealed.contains(card)).nth(height)
    }

    fn wanted(&self, context: &Context, clue: &ChoiceClue, by_kind: bool) -> Option<Wanted> {
        let ChoiceClue::Cards(clues) = clue else {
            return Some(if let ChoiceClue::Plain(value) = clue {
                Wanted::Words(value.clone())
            } else {
                Wanted::Anything
            });
        };
        let (mut required, mut preferred) = (Bits::EMPTY, Vec::new());
        for &clue in clues {
            match clue {
                CardClue::At(..) if by_kind => preferred.push(self.card_at(context.program, clue)?),
                CardClue::At(..) => required.insert(self.card_at(context.program, clue)?),
                CardClue::Token(token) => {
                    let could = context.evidence.tokens.all[token].could;
                    let seen = could.cards().next().filter(|&card| (could - context.twins[card]).is_empty());
                    preferred.extend(context.label(token).or(seen));
                }
                CardClue::Unseen => {}
            }
        }
        Some(Wanted::Cards { count: clues.len(), required, preferred })
    }

    /// Makes one of the legal moves that would have looked like the one that was made.
    fn choose(&mut self, context: &Context, clue: &MoveClue) -> Option<Start> {
        let (program, model) = (context.program, &context.program.model);
        let choices =
            clue.action.flatten().filter(|_| !clue.is_sealed).map_or(&[][..], |action| &model.actions[action].choices);
        let wanted = choices.iter().zip(&clue.choices).map(|(choice, clue)| self.wanted(context, clue, choice.by_kind));
        let wanted: Vec<Wanted> = wanted.collect::<Option<_>>()?;
        let (seed, mut index, mut fitting) = (self.seed(context), 0, 0);
        let (mut best, mut words) = (None, Vec::new());
        self.vm.moves.each(program, |action, fixed, free| {
            index += 1;
            let is_secret = action.is_some_and(|action| model.actions[action].is_secret);
            if !(clue.is_sealed || clue.action.map_or(is_secret, |seen| seen == action)) {
                return;
            }
            words.clear();
            words.extend(fixed.iter().chain(free));
            let (mut rest, mut misses) = (&words[..], 0);
            for (choice, wanted) in choices.iter().zip(&wanted) {
                let (ty, own) =
                    (model.type_of(choice.local), rest.split_off(..program.layout.words(model.type_of(choice.local))));
                let Some(more) = own.and_then(|own| wanted.misses(ty, own, context.twins)) else { return };
                misses += more;
            }
            // The same seed picks the same move wherever that is legal, so a change elsewhere changes little.
            let rank = (
                misses,
                words.iter().copied().fold(mix(seed, action.map_or(0, |action| action as u64 + 1)), mix),
                index - 1,
            );
            fitting += usize::from(misses == 0 || !context.guess.is_guided);
            best = Some(best.map_or(rank, |best| rank.min(best)));
        });
        // With nothing to choose from, there is no point in drawing again.
        self.draws -= usize::from(fitting == 1);
        let (.., index) = best?;
        let (chosen, memory) = (self.vm.moves.get(program, index), &mut self.vm.memory);
        // Which copy stands for a kind goes by the cards' numbers, which nobody sees.
        for (wanted, value) in choices
            .iter()
            .zip(&wanted)
            .zip(&chosen.choices)
            .filter(|((choice, _), _)| choice.by_kind)
            .map(|((_, a), b)| (a, b))
        {
            if let Wanted::Cards { preferred, .. } = wanted
                && let (&[seen], copy) = (&preferred[..], value.id::<CardId>())
                && seen != copy
                && context.twins[seen].contains(copy)
                && let place = memory.place_of(seen)
                && place == memory.place_of(copy)
                && !program.layout.is_cell(place)
            {
                let swapped = |card: CardId| {
                    if card == seen {
                        copy
                    } else if card == copy {
                        seen
                    } else {
                        card
                    }
                };
                let pile: Vec<CardId> = memory.pile(&program.layout, place).map(swapped).collect();
                memory.restack(&program.layout, place, &pile);
            }
        }
        self.witness.handling.decided(program, memory, clue.player, chosen.cards(model).collect());
        Some(self.vm.make(index))
    }
}

impl Wanted {
    /// How far a choice is from what was preferred, if it will do at all.
    fn misses(&self, ty: Type, words: &[u64], twins: &TiSlice<CardId, Bits>) -> Option<usize> {
        match self {
            Wanted::Anything => Some(0),
            Wanted::Words(value) => (words[0] as i64 == value.one()).then_some(0),
            Wanted::Cards { count, required, preferred } => {
                let cards = if ty.is_set() { Bits::from_words(words) } else { Value::One(words[0] as i64).members() };
                let miss =
                    |&card: &CardId| usize::from(!cards.contains(card)) + usize::from((cards & twins[card]).is_empty());
                (cards.len() == *count && (*required - cards).is_empty()).then(|| preferred.iter().map(miss).sum())
            }
        }
    }
}
