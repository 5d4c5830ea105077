//! Deals a search one game after another, all of which fit what its player knows.

use std::sync::Arc;

use typed_index_collections::TiVec;

use super::decoys::{Decoys, Privacy};
use super::imaginer::Making;
use super::imaginer::{Determinization, Fidelity, Imaginer, permutation, unseal};
use super::memories::Memories;
use super::seat::{Seat, seat_order};
use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::engine::inference::Inference;
use crate::engine::instance::GameInstance;
use crate::engine::key::Key;
use crate::engine::knowledge::{Matching, Mentions, renamed};
use crate::engine::recall::Attention;
use crate::engine::rng::Rng;
use crate::engine::state::{Memory, State};
use crate::model::{CardId, PlaceId, PlayerId};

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
    memories: Memories,
    /// They are made when the first is wanted.
    decoys: Option<Decoys>,
}

enum Source {
    Matching(Matching),
    /// Each unknown card of the pattern, with its token.
    Labels(Arc<Inference>, Vec<(CardId, usize)>),
    Replays(Replays),
}

/// Games that are played again come slowly, so between them the cards that no rule has looked at are dealt afresh.
struct Replays {
    inference: Arc<Inference>,
    /// The cards in sight in the first game, as they lie.
    in_sight: Vec<CardId>,
    /// The places and heights of the cards that can be dealt, each with the cards that it could hold.
    untouched: Vec<(PlaceId, usize, Bits)>,
    matching: Option<Matching>,
}

impl Determinizer {
    pub fn new(program: &Arc<Program>) -> Self {
        let (imaginer, player, pattern, dealt, unknown, mentions, replacement) = Default::default();
        let (instance, source) = (GameInstance::with_recall(program), Source::Matching(Matching::default()));
        Self {
            imaginer,
            instance,
            player,
            pattern,
            dealt,
            source,
            unknown,
            mentions,
            replacement,
            memories: Memories::default(),
            decoys: None,
        }
    }

    /// Takes up a decision, and gives the key that each of the seat's moves has in every deal. It may find no deal.
    pub fn sit(&mut self, seat: &Seat, rng: &mut Rng) -> Option<(Vec<Key>, Fidelity)> {
        let (program, player) = (&seat.instance.program, seat.player());
        self.source = Source::Matching(Matching::default());
        self.instance.restriction.clone_from(&seat.instance.restriction);
        let Determinization { mut state, replacement, fidelity, making, inference } =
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
        self.source = match (inference, making) {
            (Some(inference), Making::Replayed) => {
                let (memory, secret) = (&self.instance.vm.memory, program.model.world.secret_pieces);
                let (in_sight, untouched) = (memory.in_sight(program, player), inference.untouched() - secret);
                let spot = |&card: &CardId| {
                    (
                        memory.place_of(card),
                        memory.height_of(&program.layout, card, secret),
                        inference.faces_at(original[card]),
                    )
                };
                let is_free = |card: &&CardId| {
                    untouched.contains(original[**card]) && !program.model.world.is_unseen(memory.place_of(**card))
                };
                let untouched = self.unknown.iter().filter(is_free).map(spot).collect();
                let in_sight = lying.into_iter().filter(|&card| in_sight.contains(card)).collect();
                Source::Replays(Replays { inference, in_sight, untouched, matching: None })
            }
            (Some(inference), Making::Labelled) => {
                let tokens = self.unknown.iter().map(|&card| (card, inference.token_of[original[card]])).collect();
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
        (self.memories, self.decoys) = (Memories::of(seat), None);
        let moves = seat.instance.moves();
        let key = |index: usize| {
            Key::of_move(&self.instance, &moves[index].with_cards(&program.model, |card| replacement[card]), player)
        };
        Some((seat_order(seat.instance).into_iter().map(key).collect(), fidelity))
    }

    /// A fresh deal, with luck of its own, that is cut off after `horizon` more moves or turns.
    ///
    /// Where players choose at once, others may be asked before the seat is.
    pub fn deal(&mut self, horizon: u64, attention: Attention, rng: &mut Rng) -> &mut GameInstance {
        self.instance.vm.rng = Some(rng.fork());
        self.instance.vm.limits = self.pattern.limits_after(horizon);
        match (&mut self.source, &mut self.imaginer.sampler) {
            (Source::Replays(replays), Some(sampler)) => {
                if sampler.wander(rng) || replays.matching.is_none() {
                    let program = &*self.instance.program;
                    self.pattern.clone_from(sampler.found());
                    unseal(&mut self.pattern, self.player);
                    self.unknown =
                        replays.take_up(program, sampler.lay_out_found().0, self.player, &mut self.pattern, rng);
                    self.mentions = Mentions::find(program, &self.pattern, self.unknown.iter().copied().collect());
                    self.replacement = self.replacement.keys().collect();
                    self.dealt.past.clone_from(&self.pattern.past);
                }
                if let Some(matching) = &mut replays.matching {
                    matching.stir(rng);
                    self.unknown.iter().zip(&matching.cards).for_each(|(&card, &other)| self.replacement[card] = other);
                }
                self.exchange();
            }
            _ if self.unknown.is_empty() && self.decoys.is_none() => {}
            _ if self.unknown.is_empty() => self.dealt.clone_from(&self.pattern),
            (Source::Labels(inference, tokens), _) => {
                self.imaginer.labels.stir(&inference.evidence.tokens, SWAPS_PER_DEAL, rng);
                self.imaginer.labels.keep();

                let mut free: Bits = self.unknown.iter().copied().collect();
                for &(card, token) in tokens.iter() {
                    let copy =
                        (free & inference.twins[self.imaginer.labels.cards[token]]).cards().next().unwrap_or(card);
                    free.remove(copy);
                    self.replacement[card] = copy;
                }
                self.exchange();
            }
            (Source::Matching(matching), _) => {
                matching.stir(rng);
                self.unknown.iter().zip(&matching.cards).for_each(|(&card, &other)| self.replacement[card] = other);
                self.exchange();
            }
            (Source::Replays(_), None) => unreachable!("a sampler has made the pattern"),
        }
        self.take_up_deal(attention)
    }

    /// What the seat knows that the others do not.
    pub fn privacy(&self) -> Privacy {
        self.memories.privacy
    }

    /// Like [`Self::deal`], but the seat's own cards are dealt afresh too, as the others must take them to be.
    pub fn decoy(&mut self, horizon: u64, attention: Attention, rng: &mut Rng) -> &mut GameInstance {
        self.instance.vm.rng = Some(rng.fork());
        self.instance.vm.limits = self.pattern.limits_after(horizon);
        let decoys = self.decoys.get_or_insert_with(|| {
            self.instance.vm.load(&self.instance.program, &self.pattern);
            Decoys::new(&self.instance.program, &self.instance.vm.memory, &self.pattern)
        });
        decoys.deal(&self.instance.program, &mut self.dealt, rng);
        self.take_up_deal(attention)
    }

    fn take_up_deal(&mut self, attention: Attention) -> &mut GameInstance {
        self.instance.without_recall(|instance| instance.go_on_from(&self.dealt));
        self.instance.attend(attention);
        if attention >= Attention::News {
            self.memories.restore(&mut self.instance);
        }
        &mut self.instance
    }

    fn exchange(&mut self) {
        self.dealt.words.clone_from(&self.pattern.words);
        self.mentions.exchange(&self.instance.program.layout, &mut self.dealt, &self.replacement);
    }
}

impl Replays {
    /// Makes a new game's cards in sight the same copies as the first game's, and gives those of its cards that can be dealt.
    fn take_up(
        &mut self,
        program: &Program,
        memory: &Memory,
        player: PlayerId,
        game: &mut State,
        rng: &mut Rng,
    ) -> Vec<CardId> {
        let (layout, twins, secret) = (&program.layout, &self.inference.twins, program.model.world.secret_pieces);
        let seen = memory.as_they_lie(layout, memory.in_sight(program, player));
        let are_twins = |&(own, wanted): &(CardId, CardId)| twins[own].contains(wanted);
        let copies = permutation(twins, seen.into_iter().zip(self.in_sight.iter().copied()).filter(are_twins));
        let moved: Bits = copies.iter_enumerated().filter(|(card, copy)| card != *copy).map(|(card, _)| card).collect();
        if !moved.is_empty() {
            Mentions::find(program, game, moved).exchange(&program.layout, game, &copies);
        }
        let at = |&(place, height, could): &(PlaceId, usize, Bits)| {
            Some((memory.pile(layout, place).filter(|&card| !secret.contains(card)).nth(height)?, could))
        };
        let (cards, could): (Vec<CardId>, Vec<Bits>) = self.untouched.iter().filter_map(at).unzip();
        let all: Bits = cards.iter().copied().collect();
        let could: Vec<Bits> = could.into_iter().map(|could| renamed(could & all, &copies)).collect();
        self.matching = Some(Matching::new(&could, rng));
        cards.into_iter().map(|card| copies[card]).collect()
    }
}
