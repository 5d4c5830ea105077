//! The keys of the legal moves.

use std::convert::Infallible;

use crate::bytecode::program::Program;
use crate::engine::instance::GameInstance;
use crate::engine::key::Key;
use crate::engine::machine::sets;
use crate::engine::moves::Move;
use crate::engine::recall::likeness;
use crate::engine::state::Memory;
use crate::model::{CardId, PlayerId, Type};

impl Key {
    pub(super) fn of_move(instance: &GameInstance, chosen: &Move, player: PlayerId) -> Self {
        let (program, memory) = (&*instance.program, &instance.vm.memory);
        let words = chosen.words(program.layout.card_words());
        Self::of(program, chosen.action, words, |card, by_kind| tag(program, memory, (card, by_kind), player))
    }

    /// The key of each legal move, in the order that [`GameInstance::play`] numbers them.
    pub fn of_legal_moves(instance: &GameInstance, keys: &mut Vec<Self>) {
        let (program, memory) = (&*instance.program, &instance.vm.memory);
        Self::of_each(instance, keys, |card, by_kind, player| tag(program, memory, (card, by_kind), player));
    }

    /// The same, but moves with copies that nothing tells apart have one key.
    pub fn of_likenesses(instance: &GameInstance, keys: &mut Vec<Self>) {
        let (program, memory) = (&*instance.program, &instance.vm.memory);
        Self::of_each(instance, keys, |card, _, player| match memory.is_in_sight(program, card, player) {
            true => likeness(program, memory, card, player),
            false => spot(program, memory, card),
        });
    }

    #[inline(always)]
    fn of_each(instance: &GameInstance, keys: &mut Vec<Self>, tag: impl Fn(CardId, bool, PlayerId) -> u64) {
        keys.clear();
        let (Some(player), program) = (instance.to_move(), &*instance.program) else { return };
        let tag = |card, by_kind| tag(card, by_kind, player);
        let Ok(()) = instance.vm.moves.try_each_run::<Infallible>(program, |offer, fixed, first, inner| {
            let words = fixed.iter().copied().chain((offer.free == 2).then_some(first));
            let members = inner.iter().enumerate().flat_map(|(word, &bits)| sets::members(word, bits));
            let split =
                offer.action.and_then(|action| Some((action, program.model.actions[action].choices.split_last()?)));
            let Some((action, (last, earlier))) = split.filter(|_| offer.free > 0) else {
                keys.extend(members.map(|_| Self::of(program, offer.action, words.clone(), tag)));
                return Ok(());
            };
            // The moves of a run differ only in their last choice.
            let (shared, is_card) = (
                Self::of_choices(program, action, earlier, words, tag),
                program.model.type_of(last.local) == Type::CARD,
            );
            for member in members {
                keys.push(shared.with(if is_card { tag(CardId::new(member), last.by_kind) } else { member as u64 }));
            }
            Ok(())
        });
    }
}

/// A card in sight goes by its number, and any other by where it lies, so a blind pick is the same move in every deal.
#[inline(always)]
fn tag(program: &Program, memory: &Memory, (card, by_kind): (CardId, bool), player: PlayerId) -> u64 {
    match memory.is_in_sight(program, card, player) {
        // Which copy stands for a kind can differ from deal to deal.
        true if by_kind => program.model.world.cards[card].face as u64,
        true => card.index() as u64,
        false => spot(program, memory, card),
    }
}

fn spot(program: &Program, memory: &Memory, card: CardId) -> u64 {
    let height = memory.height_of(&program.layout, card, program.model.world.secret_pieces);
    (memory.place_of(card).index() as u64 + 1) << 32 | height as u64
}
