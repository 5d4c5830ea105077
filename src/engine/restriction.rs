//! Restricted play: one side goes without a card, or takes it whenever it can.

use std::sync::Arc;

use super::moves::{MoveList, choice_types};
use super::state::Memory;
use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::model::{CardId, PlayerId, Type, ZoneId};

/// For each action, the choices that can *take* a card, by their first words.
pub struct CardChoices(Vec<Vec<(usize, Type)>>);

#[derive(Clone)]
pub struct Restriction {
    pub choices: Arc<CardChoices>,
    pub side: Bits,
    pub face: usize,
    /// Whether the side must take the card, rather than may not. Neither holds where it would leave no move.
    pub is_forced: bool,
}

impl CardChoices {
    pub fn new(program: &Program, counts: impl Fn(usize) -> bool) -> Self {
        let of_action = |action: usize| {
            let (mut word, mut choices) = (0, Vec::new());
            for ty in choice_types(&program.model, Some(action)) {
                choices.push((word, ty));
                word += program.layout.words(ty);
            }
            // Beside a card, a zone is only where it goes.
            let has_card = choices.iter().any(|&(_, ty)| matches!(ty, Type::CARD | Type::CARDS));
            choices.retain(|&(_, ty)| {
                counts(action) && (matches!(ty, Type::CARD | Type::CARDS) || ty == Type::ZONE && !has_card)
            });
            choices
        };
        Self((0..program.model.actions.len()).map(of_action).collect())
    }

    /// Visits each legal move's number with the face of each card that it takes.
    ///
    /// To keep a player from a card that they cannot see would tell them what it is. A card on the board, or another
    /// side's, is only a target.
    pub(super) fn each_taken(
        &self,
        program: &Program,
        memory: &Memory,
        moves: &MoveList,
        player: PlayerId,
        mut visit: impl FnMut(usize, usize),
    ) {
        let (world, mut number) = (&program.model.world, 0);
        let side = world.side_of(player);
        let face = |card: CardId| {
            let zone = world.zone_at(memory.place_of(card))?;
            let is_seen = memory.is_in_sight(program, card, player);
            (is_seen && zone.owner.is_none_or(|owner| side.contains(owner))).then(|| world.cards[card].face)
        };
        moves.each(program, |action, fixed, free| {
            for &(at, ty) in action.map_or(&[][..], |action| &self.0[action]) {
                let word = || fixed.get(at).copied().unwrap_or_else(|| free[at - fixed.len()]) as usize;
                match ty {
                    Type::CARD => face(word().into()).into_iter().for_each(|face| visit(number, face)),
                    Type::CARDS => {
                        let cards = <Bits>::from_words(&fixed[at..][..program.layout.card_words()]);
                        cards.cards().filter_map(face).for_each(|face| visit(number, face));
                    }
                    // A pile of one kind of card stands for that card.
                    _ => {
                        let mut faces = memory.pile(&program.layout, world.zone_place(ZoneId::new(word()))).map(face);
                        let first = faces.next().flatten().filter(|&first| faces.all(|other| other == Some(first)));
                        first.into_iter().for_each(|face| visit(number, face));
                    }
                }
            }
            number += 1;
        });
    }
}

impl Restriction {
    /// Strikes out the moves that it rules out. If it does, `kept` gets the earlier number of each that is left.
    pub(super) fn narrow(
        &self,
        program: &Program,
        memory: &Memory,
        moves: &mut MoveList,
        player: PlayerId,
        kept: &mut Vec<usize>,
    ) {
        kept.clear();
        if !self.side.contains(player) {
            return;
        }
        self.choices.each_taken(program, memory, moves, player, |number, face| {
            (face == self.face && kept.last() != Some(&number)).then(|| kept.push(number));
        });
        if kept.is_empty() || kept.len() == moves.total {
            return kept.clear();
        } else if !self.is_forced {
            *kept = (0..moves.total).filter(|number| kept.binary_search(number).is_err()).collect();
        }
        *moves = moves.only(program, kept);
    }
}
