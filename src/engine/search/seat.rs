//! All that a bot is given: one player's side of a game, and a determinizer for the cards that they cannot know.
//!
//! The fields are private and no method hands out the instance, so a bot cannot reach the true game.

use std::sync::Arc;

use typed_index_collections::TiVec;

use super::determinize::{Determinization, determinize};
use super::keys::Key;
use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::engine::instance::GameInstance;
use crate::engine::knowledge::{Matching, Mentions};
use crate::engine::rng::Rng;
use crate::engine::state::State;
use crate::engine::view::View;
use crate::model::{CardId, PlayerId};

#[derive(Clone, Copy)]
pub struct Seat<'a> {
    pub(super) instance: &'a GameInstance,
    player: PlayerId,
}

impl<'a> Seat<'a> {
    /// The game must be traced.
    pub fn of(instance: &'a GameInstance, player: PlayerId) -> Option<Self> {
        instance.tracer.is_some().then_some(Self { instance, player })
    }

    /// The number for [`GameInstance::play`] of a bot's choice. A bot cannot learn it, since that takes the true game.
    pub fn move_number(instance: &GameInstance, choice: usize) -> usize {
        seat_order(instance)[choice]
    }

    pub fn player(&self) -> PlayerId {
        self.player
    }

    pub fn is_in(&self, program: &Arc<Program>) -> bool {
        Arc::ptr_eq(&self.instance.program, program)
    }

    pub fn view(&self) -> View {
        View::of(self.instance, Some(self.player))
    }

    /// There are none unless the player is to move.
    pub fn move_count(&self) -> usize {
        if self.instance.to_move() == Some(self.player) { self.instance.move_count() } else { 0 }
    }

    /// The legal moves, in the order that a bot numbers them.
    pub fn move_texts(&self) -> Vec<String> {
        if self.move_count() == 0 {
            return Vec::new();
        }
        let mut texts = self.instance.notation().texts();
        seat_order(self.instance).into_iter().map(|index| std::mem::take(&mut texts[index])).collect()
    }

    pub fn sorted_move_texts(&self) -> Vec<String> {
        if self.move_count() == 0 { Vec::new() } else { self.instance.notation().sorted_texts() }
    }

    /// A determinization, with all chance to come drawn from the seed too.
    pub fn imagine(&self, seed: u64) -> GameInstance {
        let mut instance = self.instance.clone();
        instance.vm.rng = Some(Rng::for_chance(seed, 0));
        determinize(&mut instance, self.player, &mut Rng::for_player(seed, 0, self.player));
        instance
    }
}

/// The game's number for each legal move. Its own order can depend on hidden cards; this one cannot.
pub(super) fn seat_order(instance: &GameInstance) -> Vec<usize> {
    let mut order: Vec<usize> = (0..instance.move_count()).collect();
    if order.len() > 1 {
        let (program, moves) = (&instance.program, instance.moves());
        let mut positions: TiVec<CardId, CardId> = program.model.world.cards.keys().collect();
        instance
            .vm
            .memory
            .cards_by_position(program)
            .into_iter()
            .zip(0..)
            .for_each(|(card, at)| positions[card] = CardId::new(at));
        order.sort_by_cached_key(|&index| moves[index].with_cards(&program.model, |card| positions[card]));
    }
    order
}

/// Deals games that fit what one player knows. It is never given the true one.
pub struct Determinizer {
    instance: GameInstance,
    /// One game that fits. The cards that the player knows lie in every deal as they do here.
    pattern: State,
    dealt: State,
    unknown: Vec<CardId>,
    matching: Matching,
    mentions: Mentions,
    replacement: TiVec<CardId, CardId>,
}

impl Determinizer {
    pub fn new(program: &Arc<Program>) -> Self {
        let instance = GameInstance::untraced(program);
        let (matching, mentions) = Default::default();
        let (pattern, dealt) = (instance.state(), instance.state());
        Self { instance, pattern, dealt, unknown: Vec::new(), matching, mentions, replacement: TiVec::new() }
    }

    /// Takes up a decision, and gives the key that each of the seat's moves has in every deal.
    pub fn sit(&mut self, seat: &Seat, rng: &mut Rng) -> Vec<Key> {
        let (program, player) = (&seat.instance.program, seat.player);
        let Determinization { state, knowledge, replacement } =
            Determinization::new(seat.instance, player, rng).expect("a seat is in a traced game");
        let (belief, other) = (&knowledge.beliefs[player], |card: CardId| replacement[card]);
        self.instance.load(&state);
        self.unknown = self.instance.vm.memory.cards_by_position(program);
        self.unknown.retain(|&card| !belief.known.contains(card));
        let could: Vec<Bits> = self.unknown.iter().map(|&card| belief.could[card] - belief.known).collect();
        self.matching = Matching::new(&could, rng);
        self.mentions = Mentions::find(program, &state, self.unknown.iter().copied().collect());
        self.replacement = replacement.keys().collect();
        self.dealt.past.clone_from(&state.past);
        self.pattern = state;
        let moves = seat.instance.moves();
        seat_order(seat.instance)
            .into_iter()
            .map(|index| Key::of_move(&self.instance, &moves[index].with_cards(&program.model, other), player))
            .collect()
    }

    /// A fresh deal, with luck of its own, that is cut off after `horizon` more moves or turns.
    ///
    /// Where players choose at once, others may be asked before the seat is.
    pub fn deal(&mut self, horizon: u64, rng: &mut Rng) -> &mut GameInstance {
        self.instance.vm.rng = Some(rng.fork());
        self.instance.vm.limits = self.pattern.limits_after(horizon);
        if self.unknown.is_empty() {
            self.instance.restore(&self.pattern);
            return &mut self.instance;
        }
        self.matching.stir(rng);
        self.unknown.iter().zip(&self.matching.cards).for_each(|(&card, &other)| self.replacement[card] = other);
        self.dealt.words.clone_from(&self.pattern.words);
        (self.dealt.knowledge_at, self.dealt.over) = (self.pattern.knowledge_at, self.pattern.over);
        self.mentions.exchange(&mut self.dealt, &self.replacement);
        self.instance.restore(&self.dealt);
        &mut self.instance
    }
}
