//! All that a bot is given: one player's side of a game.
//!
//! The fields are private and no method hands out the instance, so a bot cannot reach the true game.

use crate::engine::features::{Description, Encoder};
use crate::engine::key::Key;
use std::sync::Arc;

use typed_index_collections::TiVec;

use super::imaginer::Imaginer;
use crate::bytecode::program::Program;
use crate::engine::instance::GameInstance;
use crate::engine::rng::Rng;
use crate::engine::view::View;
use crate::model::{CardId, PlayerId};

#[derive(Clone, Copy)]
pub struct Seat<'a> {
    pub(super) instance: &'a GameInstance,
    player: PlayerId,
}

impl<'a> Seat<'a> {
    /// The game must be traced, unless it has no secrets and the bot imagines no games.
    pub fn of(instance: &'a GameInstance, player: PlayerId) -> Option<Self> {
        (instance.tracer.is_some() || !instance.program.has_secrets).then_some(Self { instance, player })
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

    /// What the player knows of the position and of each legal move, in the order of `keys`. That order can turn on
    /// hidden cards, so a choice must not go by it.
    pub fn describe(&self, encoder: &mut Encoder, description: &mut Description, keys: &mut Vec<Key>) {
        encoder.describe(self.instance, false, description, keys);
    }

    /// A hash of all that the player has seen, and the distinct keys of the legal moves in ascending order.
    pub fn information_set(&self, keys: &mut Vec<Key>) -> Key {
        Key::of_likenesses(self.instance, keys);
        keys.sort_unstable();
        keys.dedup();
        self.instance.information_set(self.player)
    }

    /// The number for [`GameInstance::play`] of a move with that one of [`Key::of_likenesses`].
    pub fn move_like(instance: &GameInstance, key: Key) -> Option<usize> {
        let mut keys = Vec::with_capacity(instance.move_count());
        Key::of_likenesses(instance, &mut keys);
        keys.iter().position(|&other| other == key)
    }

    /// The text of that move.
    pub fn text_like(&self, key: Key) -> Option<String> {
        Self::move_like(self.instance, key).map(|index| self.instance.notation().texts().swap_remove(index))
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

    /// A determinization, with all chance to come drawn from the seed too. Failing that, the nearest game that was found.
    pub fn imagine(&self, seed: u64) -> Result<GameInstance, Box<GameInstance>> {
        let (mut imaginer, mut game) = (Imaginer::default(), GameInstance::traced(&self.instance.program));
        (game.vm.rng, game.vm.limits) = (Some(Rng::for_chance(seed, 0)), self.instance.vm.limits);
        if imaginer.imagine(self.instance, self.player, &mut Rng::for_player(seed, 0, self.player), &mut game) {
            return Ok(game);
        }
        imaginer.come_near(&mut game);
        Err(Box::new(game))
    }
}

/// A seat as it was at one moment, for a holder that cannot borrow.
#[cfg(feature = "python")]
pub struct KeptSeat(GameInstance, PlayerId);

#[cfg(feature = "python")]
impl KeptSeat {
    pub fn of(seat: &Seat) -> Self {
        Self(seat.instance.clone(), seat.player)
    }

    pub fn seat(&self) -> Seat<'_> {
        Seat { instance: &self.0, player: self.1 }
    }
}

/// The game's number for each legal move. Its own order can depend on hidden cards; this one cannot.
pub(super) fn seat_order(instance: &GameInstance) -> Vec<usize> {
    let mut order: Vec<usize> = (0..instance.move_count()).collect();
    if order.len() > 1 {
        let (program, moves) = (&instance.program, instance.moves());
        let mut positions: TiVec<CardId, CardId> = program.model.world.cards.keys().collect();
        let (lying, concealed) =
            (instance.vm.memory.cards_by_position(program), instance.concealed_from(instance.to_move()));
        let (unseen, seen): (Vec<_>, Vec<_>) = lying.into_iter().partition(|&card| concealed.contains(card));
        seen.into_iter().chain(unseen).zip(0..).for_each(|(card, at)| positions[card] = CardId::new(at));
        order.sort_by_cached_key(|&index| moves[index].with_cards(&program.model, |card| positions[card]));
    }
    order
}
