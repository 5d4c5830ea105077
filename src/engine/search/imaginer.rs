//! Determinization: makes up a game that one player could not tell from the true one, by the quickest method that is fair.
//!
//! What comes out depends only on what the player has observed and on the generator, never on the truth.

use std::sync::Arc;

use typed_index_collections::{TiSlice, TiVec};

use crate::bits::Bits;
use crate::bytecode::layout::{SEALED, UNSEALED};
use crate::bytecode::program::Program;
use crate::engine::inference::Imagined;
use crate::engine::inference::{Inference, Labels, Method, Sampler};
use crate::engine::instance::GameInstance;
use crate::engine::knowledge::{Belief, Matching, Mentions};
use crate::engine::moves::Move;
use crate::engine::rng::Rng;
use crate::engine::state::{Memory, State};
use crate::engine::trace::{Audience, TraceEvent, Tracer};
use crate::limits::REPLAYED_MOVES;
use crate::model::{CardId, PlaceId, PlayerId, Position};

/// A search that has something fair to fall back on gets this share of the effort.
const CLUES_SHARE: u64 = 4;

/// How well an imagined game agrees with what the player has observed. None of them holds a secret of the true game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fidelity {
    #[default]
    Whole,
    /// It has every card where that could be, but may go against something else that the player saw.
    Loose,
    /// No game was found.
    Lacking,
}

/// How a determinization came about, which may not be by the [`Method`] that was tried first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Making {
    Matched,
    Labelled,
    Replayed,
}

pub(super) struct Determinization {
    pub state: State,
    /// The card that now lies where each card of the true game does.
    pub replacement: TiVec<CardId, CardId>,
    pub fidelity: Fidelity,
    pub making: Making,
    pub inference: Option<Arc<Inference>>,
}

/// It keeps its last game, so it works best when it is asked about one player at one move after another.
pub struct Imaginer {
    pub(super) sampler: Option<Box<Sampler>>,
    pub(super) labels: Labels,
    /// In replayed moves.
    pub effort: u64,
}

impl Default for Imaginer {
    fn default() -> Self {
        Self { sampler: None, labels: Labels::default(), effort: REPLAYED_MOVES }
    }
}

/// The cards of each place, without the concealed ones.
fn piles(program: &Program, memory: &Memory, concealed: Bits) -> TiVec<PlaceId, Vec<CardId>> {
    let pile = |place| memory.pile(&program.layout, place).filter(|&card| !concealed.contains(card)).collect();
    program.model.world.places().map(pile).collect()
}

/// A permutation that takes the first of each pair to the second. It moves as few other cards as it can, among their twins.
pub(super) fn permutation(
    twins: &TiSlice<CardId, Bits>,
    pairs: impl Iterator<Item = (CardId, CardId)>,
) -> TiVec<CardId, CardId> {
    let (mut image, mut free): (TiVec<CardId, _>, _) = (vec![None; twins.len()].into(), Bits::below(twins.len()));
    for (from, to) in pairs {
        image[from] = Some(to);
        free.remove(to);
    }
    for among in
        [&|card| Bits::single(card), &|card| twins[card], &|_| Bits::below(twins.len())] as [&dyn Fn(CardId) -> Bits; 3]
    {
        for (card, image) in image.iter_mut_enumerated().filter(|(_, image)| image.is_none()) {
            *image = (free & among(card)).cards().next().inspect(|&taken| free.remove(taken));
        }
    }
    image.into_iter().flatten().collect()
}

/// Whatever the others have chosen at once with the player, they choose again.
pub(super) fn unseal(state: &mut State, player: PlayerId) {
    let others = state.words[usize::from(SEALED)] & !(1 << player.index());
    state.words[usize::from(SEALED)] &= !others;
    state.words[usize::from(UNSEALED)] |= others;
}

/// The true game with its cards exchanged, and with all else left in it.
fn exchanged(truth: &GameInstance, replacement: &TiSlice<CardId, CardId>) -> State {
    let mut state = truth.state();
    Mentions::find(&truth.program, &state, Bits::below(replacement.len())).exchange(
        &truth.program.layout,
        &mut state,
        replacement,
    );
    state
}

fn matched(truth: &GameInstance, belief: &Belief, rng: &mut Rng) -> TiVec<CardId, CardId> {
    let positions = truth.vm.memory.cards_by_position(&truth.program);
    let could: Vec<Bits> = positions.iter().map(|&card| belief.could[card]).collect();
    let mut replacement: TiVec<CardId, CardId> = positions.clone().into();
    positions.iter().zip(Matching::new(&could, rng).cards).for_each(|(&card, other)| replacement[card] = other);
    replacement
}

impl Imaginer {
    /// Readies it for another game.
    pub fn forget(&mut self) {
        self.sampler.iter_mut().for_each(|sampler| sampler.forget());
        self.labels = Labels::default();
    }

    /// The game must be traced.
    pub(super) fn determinize(
        &mut self,
        truth: &GameInstance,
        player: PlayerId,
        rng: &mut Rng,
    ) -> Option<Determinization> {
        let (program, tracer) = (&truth.program, truth.tracer.as_ref()?);
        let exchange = |replacement: TiVec<_, _>, fidelity, making, inference| {
            Some(Determinization { state: exchanged(truth, &replacement), replacement, fidelity, making, inference })
        };
        if !program.has_secrets {
            return exchange(
                matched(truth, &tracer.knowledge.beliefs[player], rng),
                Fidelity::Whole,
                Making::Matched,
                None,
            );
        }
        let inference = truth.inference(player)?;
        let method = inference.method(truth.is_awaiting_secret_choices());
        if method == Method::Matching {
            return exchange(matched(truth, &inference.belief, rng), Fidelity::Whole, Making::Matched, Some(inference));
        }
        if method != Method::Labels
            && let sampler = self.sampler.get_or_insert_with(|| Box::new(Sampler::new(program)))
            && !sampler.has_failed_on(&inference)
        {
            let seen = piles(program, &truth.vm.memory, truth.concealed_from(Some(player)));
            let could = |pile: &Vec<CardId>| pile.iter().map(|&card| inference.faces_at(card)).collect();
            let effort = if method == Method::ReplayForClues { self.effort / CLUES_SHARE } else { self.effort };
            if sampler.search(program, &inference, seen.iter().map(could).collect(), effort, rng) {
                let (memory, concealed) = sampler.lay_out_found();
                let made_up = piles(program, memory, concealed);
                let is_comparable = |place: &PlaceId| {
                    !program.model.world.is_unseen(*place)
                        || (program.model.world.secret_pieces.is_empty() && seen[*place].len() == made_up[*place].len())
                };
                let pairs = seen
                    .keys()
                    .filter(is_comparable)
                    .flat_map(|place| seen[place].iter().copied().zip(made_up[place].iter().copied()));
                let (replacement, state) = (permutation(&inference.twins, pairs), sampler.found().clone());
                let (fidelity, making) = (Fidelity::Whole, Making::Replayed);
                return Some(Determinization { state, replacement, fidelity, making, inference: Some(inference) });
            }
        }
        if method == Method::ReplayForSecrets {
            None
        } else if self.labels.fit(&inference.evidence.tokens, rng) {
            let replacement = inference.token_of.iter().map(|&token| self.labels.cards[token]).collect();
            let fidelity = if method == Method::Labels { Fidelity::Whole } else { Fidelity::Loose };
            exchange(replacement, fidelity, Making::Labelled, Some(inference))
        } else {
            exchange(matched(truth, &inference.belief, rng), Fidelity::Loose, Making::Matched, Some(inference))
        }
    }

    /// Makes `into` a traced game that the player could not tell from the true one, and gives whether there was one.
    ///
    /// It keeps its generator, which decides all chance to come.
    pub fn imagine(&mut self, truth: &GameInstance, player: PlayerId, rng: &mut Rng, into: &mut GameInstance) -> bool {
        self.determinize(truth, player, rng)
            .map(|determinization| take_up(truth, player, determinization, into))
            .is_some()
    }

    /// For when [`Self::imagine`] has failed: the game that agreed with the player for longest, in which they know only
    /// what they can see.
    pub(super) fn come_near(&self, into: &mut GameInstance) {
        let (program, rng) = (into.program.clone(), into.vm.rng.take());
        into.begin(rng);
        if let Some(state) = self.sampler.as_ref().and_then(|sampler| sampler.nearest()) {
            into.vm.load(&program, state);
            let mut tracer = Tracer::new(&program);
            tracer.start_from(&program, &into.vm.memory, &[]);
            into.tracer = Some(Box::new(tracer));
            into.begin_at_pause(state, None);
        }
    }

    /// Exchanges the cards that the player does not know, and nothing else. That is not fair to show to anyone.
    pub fn redeal(truth: &GameInstance, player: PlayerId, rng: &mut Rng, into: &mut GameInstance) {
        if let Some(tracer) = &truth.tracer {
            let replacement = matched(truth, &tracer.knowledge.beliefs[player], rng);
            let (state, fidelity, making) = (exchanged(truth, &replacement), Fidelity::Loose, Making::Matched);
            take_up(truth, player, Determinization { state, replacement, fidelity, making, inference: None }, into);
        }
    }

    /// Positions that the player could not tell from this one, each with the move that takes cards from the same places.
    pub fn lookalikes(truth: &GameInstance, player: PlayerId, chosen: &Move, count: usize) -> Vec<(Position, Move)> {
        if truth.tracer.is_none() || !truth.program.has_secrets {
            return vec![(truth.position(), chosen.clone())];
        }
        let (mut imaginer, program) = (Self::default(), &truth.program);
        let (mut trial, mut rng) = (GameInstance::untraced(program), Rng::for_player(0, 0, player));
        let lookalike = || {
            let Determinization { state, replacement, .. } = imaginer.determinize(truth, player, &mut rng)?;
            trial.vm.load(program, &state);
            Some((trial.position(), chosen.with_cards(&program.model, |card| replacement[card])))
        };
        std::iter::from_fn(lookalike).take(count).collect()
    }
}

fn take_up(truth: &GameInstance, player: PlayerId, made_up: Determinization, into: &mut GameInstance) {
    let Determinization { mut state, mut replacement, making, inference, .. } = made_up;
    let (program, sealed) = (&truth.program, state.words[usize::from(SEALED)]);
    if let Some(inference) = inference.as_ref().filter(|_| making == Making::Replayed) {
        // Beliefs go by the true game's copies, and nothing can show which copy is which.
        let is_another_copy = |&(card, &other): &(CardId, &CardId)| {
            inference.twins[card].contains(other) && !inference.belief.could[card].contains(other)
        };
        let copies = permutation(
            &inference.twins,
            replacement.iter_enumerated().filter(is_another_copy).map(|(card, &other)| (other, card)),
        );
        Mentions::find(program, &state, Bits::below(copies.len())).exchange(&program.layout, &mut state, &copies);
        replacement.iter_mut().for_each(|card| *card = copies[*card]);
    } else {
        unseal(&mut state, player);
    }
    let is_unsealed = state.words[usize::from(SEALED)] != sealed;
    if let Some((tracer, true_tracer)) = into.tracer.as_mut().zip(truth.tracer.as_ref()) {
        tracer.history.clear();
        tracer.knowledge.clone_from(&true_tracer.knowledge);
        let spotted = tracer.knowledge.beliefs[player].spotted;
        for (other, belief) in tracer.knowledge.beliefs.iter_mut_enumerated() {
            // What only the others were shown or told belongs to the true game.
            belief.spotted &= spotted;
            belief.on_show -= program.model.world.secret_pieces - spotted;
            if other == player { belief.keep_through(&replacement) } else { belief.rename(&replacement) }
        }
        let is_heard =
            |event: &&Arc<TraceEvent>| matches!(event.audience, Audience::Private(to) if to.contains(player));
        tracer.confided = Arc::new(true_tracer.confided.iter().filter(is_heard).cloned().collect());
        tracer.handling = Default::default();
    }
    into.vm.limits = truth.vm.limits;
    into.vm.load(program, &state);
    if let Some(tracer) = into.tracer.as_mut().filter(|_| making == Making::Replayed) {
        // In a game that was played again, the others may have other cards in view.
        for (other, belief) in tracer.knowledge.beliefs.iter_mut_enumerated() {
            belief.see(&tracer.twins, into.vm.memory.in_sight(program, other));
        }
    }
    let inference = inference.map(|mut inference| {
        let own = Arc::make_mut(&mut inference);
        if is_unsealed {
            own.forget_sealed_moves();
        }
        own.keep_through(&replacement);
        if is_unsealed {
            own.restart(program, &into.vm.memory, state.clone());
        }
        Imagined { inference, knows_the_pause: !is_unsealed }
    });
    into.begin_at_pause(&state, inference);
    into.recall.iter_mut().zip(&truth.recall).for_each(|(recall, truth)| recall.inherit(truth, player));
}
