//! The table in the middle of a move, so that a move can be shown part by part.

use typed_index_collections::TiVec;

use super::CardView;
use crate::bits::Bits;
use crate::engine::trace::{EventKind, TraceEvent, all_twins};
use crate::model::{CardId, PlaceId, PlayerId, Position, World};

/// Follows a history from the position before it to the one after it.
pub struct Stage<'a> {
    world: &'a World,
    now: Position,
    end: Position,
    twins: TiVec<CardId, Bits>,
}

impl<'a> Stage<'a> {
    pub fn new(world: &'a World, start: Position, end: Position) -> Self {
        Self { world, now: start, end, twins: all_twins(world) }
    }

    /// Carries the events out, and gives the piles as `viewer` then knew them.
    pub fn after(&mut self, history: &[TraceEvent], viewer: Option<PlayerId>) -> TiVec<PlaceId, Vec<CardView>> {
        history.iter().for_each(|event| self.carry_out(&event.kind));
        let known = history.last().map_or(Bits::EMPTY, |last| last.known_to(viewer));
        let shown = history.iter().fold(Bits::EMPTY, |all, event| match &event.kind {
            EventKind::Shown { to, .. } if viewer.is_some_and(|viewer| to.contains(viewer)) => all | event.kind.cards(),
            _ => all,
        });
        let pile = |(place, pile): (PlaceId, &Vec<CardId>)| {
            let zone = self.world.zone_at(place);
            let may_look = viewer.is_none_or(|viewer| zone.is_some_and(|zone| zone.viewers.contains(viewer)));
            let card = |&card: &CardId| CardView {
                card: self.twins[card].cards().next().filter(|_| known.contains(card)),
                face_up: self.now.face_up.contains(card),
                in_sight: may_look || (self.now.face_up | shown).contains(card),
                owner: self.now.owners[card],
            };
            let is_concealed =
                |card: CardId| zone.is_none() && self.world.secret_pieces.contains(card) && !known.contains(card);
            pile.iter().filter(|&&one| !is_concealed(one)).map(card).collect()
        };
        self.now.piles.iter_enumerated().map(pile).collect()
    }

    fn lift(&mut self, card: CardId) {
        let (place, height) = self.now.locate(card);
        self.now.piles[place].remove(height);
    }

    fn carry_out(&mut self, kind: &EventKind) {
        match kind {
            EventKind::Moved { cards, to, under, .. } => {
                let secret = kind.cards() & self.world.secret_pieces;
                secret.cards().for_each(|card| self.now.owners[card] = self.end.owners[card]);
                cards.iter().for_each(|&(card, _)| self.lift(card));
                let pile = &mut self.now.piles[*to];
                let at = if *under { 0 } else { pile.len() };
                pile.splice(at..at, cards.iter().map(|(card, _)| *card));
            }
            EventKind::Shuffled { zone } => {
                // History does not say how a shuffle came out, but the end shows it.
                let place = self.world.zone_place(*zone);
                let height = |card: &CardId| self.end.piles[place].iter().position(|other| other == card);
                self.now.piles[place].sort_by_key(|card| height(card).unwrap_or(usize::MAX));
            }
            EventKind::Captured { card, owner, .. } => self.now.owners[*card] = *owner,
            // A secret piece may have come there unseen.
            EventKind::Shown { cards, .. } => {
                for &(card, place) in cards {
                    if !self.now.piles[place].contains(&card) {
                        self.lift(card);
                        self.now.piles[place].push(card);
                    }
                }
            }
            _ => {}
        }
        match kind {
            EventKind::Moved { face_up: true, .. } | EventKind::Turned { face_up: true, .. } => {
                self.now.face_up |= kind.cards()
            }
            EventKind::Moved { .. } | EventKind::Turned { .. } => self.now.face_up -= kind.cards(),
            _ => {}
        }
    }
}
