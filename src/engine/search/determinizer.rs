//! Deals a search one game after another, all of which fit what its player knows.

use std::sync::Arc;

use typed_index_collections::TiVec;

use super::imaginer::{Determinization, Fidelity, Imaginer, permutation, unseal};
use super::keys::Key;
use super::seat::{Seat, seat_order};
use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::engine::inference::{Inference, Method};
use crate::engine::instance::GameInstance;
use crate::engine::knowledge::{Matching, Mentions};
use crate::engine::rng::Rng;
use crate::engine::state::State;
use crate::model::{CardId, PlayerId};

/// Swaps of labels from one deal to the next.
const SWAPS_PER_DEAL: usize = 6;

/// It holds only games that have been made up, so the true one is not there to leak.
pub struct Determinizer {
    pub imaginer: Imaginer,
    instance: GameInstance,
    player: PlayerId,
    /// One game that fits. Where the player knows a card, every deal has this very copy, so moves keep their keys.
    pattern: State,
    dealt: State,
    source: Source,
    unknown: Vec<CardId>,
    mentions: Mentions,
    replacement: TiVec<CardId, CardId>,
}

enum Source {
    Matching(Matching),
    /// Each card of the pattern with its token: first the known ones, and then those in `unknown`.
    Labels(Arc<Inference>, Vec<(CardId, usize)>),
    /// The cards in sight in the pattern, as they lie.
    Replays(Arc<Inference>, Vec<CardId>),
}

impl Determinizer {
    pub fn new(program: &Arc<Program>) -> Self {
        let (imaginer, player, pattern, dealt, unknown, mentions, replacement) = Default::default();
        let (instance, source) = (GameInstance::untraced(program), Source::Matching(Matching::default()));
        Self { imaginer, instance, player, pattern, dealt, source, unknown, mentions, replacement }
    }

    /// Takes up a decision, and gives the key that each of the seat's moves has in every deal. It may find no deal.
    pub fn sit(&mut self, seat: &Seat, rng: &mut Rng) -> Option<(Vec<Key>, Fidelity)> {
        let (program, player) = (&seat.instance.program, seat.player());
        self.source = Source::Matching(Matching::default());
        let Determinization { mut state, replacement, fidelity, method, inference } =
            self.imaginer.determinize(seat.instance, player, rng)?;
        unseal(&mut state, player);
        self.instance.vm.load(program, &state);
        let mut original = replacement.clone();
        replacement.iter_enumerated().for_each(|(card, &other)| original[other] = card);
        let lying = self.instance.vm.memory.cards_by_position(program);
        let known: Bits = match &inference {
            Some(inference) => inference.belief.known.cards().map(|card| replacement[card]).collect(),
            None => Bits::below(lying.len()),
        };
        self.unknown = lying.iter().copied().filter(|&card| !known.contains(card)).collect();
        self.source = match (inference, method) {
            (Some(inference), Method::ReplayForSecrets) => {
                let in_sight = self.instance.vm.memory.in_sight(program, player);
                Source::Replays(inference, lying.into_iter().filter(|&card| in_sight.contains(card)).collect())
            }
            (Some(inference), Method::Labels) => {
                let in_order = known.cards().chain(self.unknown.iter().copied());
                let tokens = in_order.map(|card| (card, inference.token_of[original[card]])).collect();
                Source::Labels(inference, tokens)
            }
            (inference, _) => {
                let could = |&card: &CardId| Some(inference.as_ref()?.belief.could[original[card]] - known);
                Source::Matching(Matching::new(&self.unknown.iter().filter_map(could).collect::<Vec<_>>(), rng))
            }
        };
        self.mentions = Mentions::find(program, &state, self.unknown.iter().copied().collect());
        self.replacement = replacement.keys().collect();
        self.dealt.clone_from(&state);
        (self.pattern, self.player) = (state, player);
        let moves = seat.instance.moves();
        let key = |index: usize| {
            Key::of_move(&self.instance, &moves[index].with_cards(&program.model, |card| replacement[card]), player)
        };
        Some((seat_order(seat.instance).into_iter().map(key).collect(), fidelity))
    }

    /// A fresh deal, with luck of its own, that is cut off after `horizon` more moves or turns.
    ///
    /// Where players choose at once, others may be asked before the seat is.
    pub fn deal(&mut self, horizon: u64, rng: &mut Rng) -> &mut GameInstance {
        self.instance.vm.rng = Some(rng.fork());
        self.instance.vm.limits = self.pattern.limits_after(horizon);
        match (&mut self.source, &mut self.imaginer.sampler) {
            (Source::Replays(inference, in_sight), Some(sampler)) => {
                if sampler.wander(rng) {
                    let program = &*self.instance.program;
                    self.dealt.clone_from(sampler.found());
                    unseal(&mut self.dealt, self.player);
                    let memory = sampler.lay_out_found().0;
                    let seen = memory.as_they_lie(&program.layout, memory.in_sight(program, self.player));
                    let are_twins = |&(own, wanted): &(CardId, CardId)| inference.twins[own].contains(wanted);
                    if seen != *in_sight {
                        let copies = permutation(
                            &inference.twins,
                            seen.into_iter().zip(in_sight.iter().copied()).filter(are_twins),
                        );
                        let moved = copies.iter_enumerated().filter(|(card, copy)| card != *copy).map(|(card, _)| card);
                        Mentions::find(program, &self.dealt, moved.collect()).exchange(&mut self.dealt, &copies);
                    }
                }
            }
            _ if self.unknown.is_empty() => {}
            (Source::Labels(inference, tokens), Some(sampler)) => {
                sampler.labels.stir(&inference.evidence.tokens, SWAPS_PER_DEAL, rng);
                sampler.labels.keep();
                let (known, unknown) = tokens.split_at(tokens.len() - self.unknown.len());
                let mut free: Bits = self.unknown.iter().copied().collect();
                for &(card, token) in unknown {
                    let copy = (free & inference.twins[sampler.labels.cards[token]]).cards().next().unwrap_or(card);
                    free.remove(copy);
                    self.replacement[card] = copy;
                }
                debug_assert!(
                    known.iter().all(|&(card, token)| inference.twins[card].contains(sampler.labels.cards[token]))
                );
                self.exchange();
            }
            (Source::Matching(matching), _) => {
                matching.stir(rng);
                self.unknown.iter().zip(&matching.cards).for_each(|(&card, &other)| self.replacement[card] = other);
                self.exchange();
            }
            (_, None) => unreachable!("a sampler has made the pattern"),
        }
        self.instance.go_on_from(&self.dealt);
        &mut self.instance
    }

    fn exchange(&mut self) {
        self.dealt.words.clone_from(&self.pattern.words);
        self.mentions.exchange(&mut self.dealt, &self.replacement);
    }
}
