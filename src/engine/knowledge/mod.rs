//! What each player knows: for every position, the cards that it could hold.
//!
//! A position is named by the card that really lies there, so it follows that card when it moves.

mod exchange;
mod matching;

pub use exchange::Mentions;
pub use matching::Matching;

use std::collections::HashMap;

use typed_index_collections::{TiSlice, TiVec};

use crate::bits::Bits;
use crate::bytecode::layout::Layout;
use crate::bytecode::program::Program;
use crate::model::{CardId, PlayerId};

#[derive(Clone, Debug)]
pub struct Knowledge {
    pub beliefs: TiVec<PlayerId, Belief>,
}

#[derive(Clone, Debug)]
pub struct Belief {
    pub could: TiVec<CardId, Bits>,
    /// The positions whose face is certain.
    pub known: Bits,
    /// Cards held up to this player since the last move.
    pub on_show: Bits,
    /// The secret pieces that have been shown to them, and have not moved since.
    pub spotted: Bits,
    /// For each position, the cards that it could hold by what they were told alone. It is empty if no rule tells.
    pub told: TiVec<CardId, Bits>,
}

impl Knowledge {
    /// Before the first shuffle, everyone knows where everything is.
    pub fn new(program: &Program) -> Self {
        let (cards, [on_show, spotted]) = (program.layout.cards, [Bits::EMPTY; 2]);
        let told = vec![Bits::below(cards); if program.has_hints { cards } else { 0 }].into();
        let belief =
            Belief { could: (0..cards).map(Bits::single).collect(), known: Bits::below(cards), on_show, spotted, told };
        Self { beliefs: vec![belief; program.layout.players].into() }
    }

    pub fn save(&self, width: usize) -> Vec<u64> {
        let sets = self.beliefs.iter().flat_map(|belief| {
            [&belief.known, &belief.on_show, &belief.spotted].into_iter().chain(&belief.could).chain(&belief.told)
        });
        sets.flat_map(|set| &set.0[..width]).copied().collect()
    }

    pub fn load(layout: &Layout, words: &[u64]) -> Self {
        let sets: Vec<Bits> = words.chunks(layout.card_words()).map(Bits::from_words).collect();
        let belief = |sets: &[Bits]| {
            let (could, told) = sets[3..].split_at(layout.cards);
            Belief {
                known: sets[0],
                on_show: sets[1],
                spotted: sets[2],
                could: could.to_vec().into(),
                told: told.to_vec().into(),
            }
        };
        Self { beliefs: sets.chunks(sets.len() / layout.players).map(belief).collect() }
    }
}

pub fn renamed(cards: Bits, replacement: &TiSlice<CardId, CardId>) -> Bits {
    cards.cards().map(|card| replacement[card]).collect()
}

/// The same entries, each under the card that has taken the place of its own.
pub fn moved_along<T: Clone>(entries: &mut TiVec<CardId, T>, replacement: &TiSlice<CardId, CardId>) {
    entries.clone().into_iter().zip(replacement).for_each(|(entry, &card)| entries[card] = entry);
}

impl Belief {
    pub fn see(&mut self, twins: &TiSlice<CardId, Bits>, cards: Bits) {
        let fresh = cards - self.known;
        if !fresh.is_empty() {
            fresh.cards().for_each(|card| self.could[card] &= twins[card]);
            self.deduce(twins);
        }
    }

    /// Learns that none of these positions holds any of `absent`.
    pub fn rule_out(&mut self, twins: &TiSlice<CardId, Bits>, positions: Bits, absent: Bits) {
        (positions - absent).cards().for_each(|card| self.could[card] -= absent);
        self.deduce(twins);
    }

    /// Is told which of these positions hold one of `matching`.
    pub fn hear(&mut self, twins: &TiSlice<CardId, Bits>, positions: Bits, matching: Bits) {
        for card in positions.cards() {
            for cards in [&mut self.could[card], &mut self.told[card]] {
                *cards = if matching.contains(card) { *cards & matching } else { *cards - matching };
            }
        }
        self.deduce(twins);
    }

    /// Loses track of which of these cards is where.
    pub fn mix(&mut self, twins: &TiSlice<CardId, Bits>, cards: Bits) {
        let could = cards.cards().fold(Bits::EMPTY, |all, card| all | self.could[card]);
        if !self.told.is_empty() {
            let everything = Bits::below(self.told.len());
            let own = |card: CardId| if self.known.contains(card) { twins[card] } else { self.told[card] };
            let has_hints = (cards - self.known).cards().any(|card| self.told[card] != everything);
            let told =
                if has_hints { cards.cards().map(own).fold(Bits::EMPTY, |all, one| all | one) } else { everything };
            cards.cards().for_each(|card| self.told[card] = told);
        }
        cards.cards().for_each(|card| self.could[card] = could);
        let are_alike = cards.cards().next().is_none_or(|first| (could - twins[first]).is_empty());
        self.known -= if are_alike { Bits::EMPTY } else { cards };
    }

    /// Follows an exchange of cards that its player could not notice.
    pub fn keep_through(&mut self, replacement: &TiSlice<CardId, CardId>) {
        moved_along(&mut self.could, replacement);
        moved_along(&mut self.told, replacement);
        self.could.iter_mut_enumerated().for_each(|(card, could)| could.insert(card));
        [&mut self.known, &mut self.on_show, &mut self.spotted]
            .into_iter()
            .for_each(|set| *set = renamed(*set, replacement));
    }

    /// Becomes the belief of a game in which the exchanged cards have always lain so.
    pub fn rename(&mut self, replacement: &TiSlice<CardId, CardId>) {
        // Most positions could hold the same cards as many others.
        let mut known = HashMap::new();
        for could in &mut self.could {
            let rename = |cards: &Bits| renamed(*cards, replacement);
            *could = if could.len() <= 8 { rename(could) } else { *known.entry(*could).or_insert_with_key(rename) };
        }
        self.keep_through(replacement);
        let everything = Bits::below(self.could.len());
        self.told
            .iter_mut_enumerated()
            .filter(|(card, told)| !told.contains(*card))
            .for_each(|(_, told)| *told = everything);
    }

    /// Strikes out every card that no complete deal could put at a position: all-different propagation.
    ///
    /// A position can hold another's card only if a ring of such exchanges leads back to it.
    fn deduce(&mut self, twins: &TiSlice<CardId, Bits>) {
        let mut classes: Vec<(Bits, Bits)> = Vec::new();
        for (card, &could) in self.could.iter_enumerated().filter(|&(card, &could)| could != Bits::single(card)) {
            match classes.iter_mut().find(|(shared, _)| *shared == could) {
                Some((_, positions)) => positions.insert(card),
                None => classes.push((could, Bits::single(card))),
            }
        }
        let mut reach: Vec<Bits> = classes.iter().map(|(could, _)| *could).collect();
        for (via, (_, positions)) in classes.iter().enumerate() {
            let onward = reach[via];
            reach.iter_mut().filter(|reach| !(**reach & *positions).is_empty()).for_each(|reach| *reach |= onward);
        }
        for (could, positions) in &classes {
            let leading_back = classes.iter().zip(&reach).filter(|(_, reach)| !(**reach & *positions).is_empty());
            let ring = leading_back.fold(Bits::EMPTY, |all, ((_, others), _)| all | *others);
            positions.cards().for_each(|card| self.could[card] = *could & ring);
        }
        self.known = self.could.keys().filter(|&card| (self.could[card] - twins[card]).is_empty()).collect();
    }
}
