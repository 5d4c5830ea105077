//! The features of a move's choices.

use super::feature::{Context, Features, Topic};
use super::scene::Scene;
use crate::bits::Bits;
use crate::model::world::{Sight, Zone};
use crate::model::{CardId, Kind, PlayerId, Type};

impl Scene<'_> {
    /// `addressee` is the player that an earlier choice of the move names, if one does.
    pub fn choice(&self, out: &mut Features, context: Context, ty: Type, words: &[u64], addressee: Option<PlayerId>) {
        let thing = words[0] as usize;
        match ty {
            Type::CARD => self.card(out, context, thing.into()),
            Type::CARDS => self.several_cards(out, context, Bits::from_words(words)),
            Type::CELL => self.cell(out, context, thing),
            Type::ZONE => self.zone(out, context, self.world.zone_place(thing.into())),
            Type::NUMBER => {
                out.number(context, words[0] as i64, 0.1);
                self.counted_to(out, context, thing);
            }
            Type::One(kind) => {
                out.flag(context, Topic::Choice, self.relative(kind, thing), 0);
                for &id in self.schema.others.iter().filter(|&&id| self.world.variables[id].per == Some(kind)) {
                    self.variable(out, context, (id, thing), true);
                }
                match kind {
                    Kind::Value(property) => self.having(out, context, (property, words[0] as i64), addressee),
                    Kind::Route => {
                        let ends = self.world.network.routes[thing].ends;
                        ends.into_iter().for_each(|end| self.cell(out, context, end));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn zones_of(&self, owner: PlayerId, test: impl Fn(&Zone) -> bool) -> impl Iterator<Item = crate::model::PlaceId> {
        let zones = self.world.zones.iter_enumerated().filter(move |(_, zone)| zone.owner == Some(owner) && test(zone));
        zones.map(|(id, _)| self.world.zone_place(id))
    }

    /// Cards that their holder cannot see are most often chosen by number.
    fn counted_to(&self, out: &mut Features, context: Context, number: usize) {
        for place in self.zones_of(self.me, |zone| zone.sight == Sight::Others) {
            let mut from_it = self.memory.pile(self.layout, place).skip(number.wrapping_sub(1));
            let Some(card) = from_it.next() else { continue };
            self.hearsay(out, context, card);
            let is_last = from_it.all(|later| self.how_told(later) != self.how_told(card));
            let last_move = self.recent.moves[0].is_some_and(|(player, _)| player != self.me);
            out.flag(context, Topic::Subject, self.how_told(card), 2 * usize::from(is_last) + usize::from(last_move));
        }
    }

    /// The known cards of a hand that have the value: how many, and each by how it stands and what has been told of it.
    fn having(
        &self,
        out: &mut Features,
        context: Context,
        (property, value): (usize, i64),
        addressee: Option<PlayerId>,
    ) {
        let has_it =
            |&card: &CardId| self.known.contains(card) && self.world.face(card).value_of(property) == Some(value);
        for (whose, holder) in [Some(self.me), addressee].into_iter().flatten().enumerate() {
            for place in self.zones_of(holder, |zone| !matches!(zone.sight, Sight::Open | Sight::Hidden)) {
                let cards = || self.memory.pile(self.layout, place).filter(has_it);
                out.flag(context, Topic::Copies, whose, cards().count());
                let last = cards().last().filter(|_| self.world.zone_at(place).is_some_and(|zone| !zone.is_hand()));
                for card in cards().filter(|_| last.is_some()) {
                    let context =
                        context.about(Topic::Subject, self.how_told(card) & 3, usize::from(Some(card) == last));
                    let Some(rung) = self.schema.deck.rungs[card] else { continue };
                    for (pool, ranks) in self.survey.pools[..self.schema.pool_count].iter().enumerate() {
                        out.flag(context, Topic::Gap, pool, rung.gap(ranks));
                    }
                }
            }
        }
    }

    /// The cell that a choice is of, or that its card is on.
    #[inline(always)]
    pub fn cell_of(&self, ty: Type, word: u64) -> Option<usize> {
        match ty {
            Type::CELL => Some(word as usize),
            Type::CARD if !self.concealed.contains(word as usize) => {
                Some(self.memory.place_of((word as usize).into()).index()).filter(|&place| place < self.layout.cells)
            }
            _ => None,
        }
    }

    /// A move from one cell to another.
    #[inline(always)]
    pub fn step(&self, out: &mut Features, context: Context, from: usize, to: usize) {
        let (board, deck, terrain) = (&self.world.board, &self.schema.deck, &self.schema.terrain);
        let (mover, met) = (self.top(from.into()), self.top(to.into()));
        let face = |card: Option<CardId>| card.map_or(0, |card| 1 + self.face(card));
        if terrain.directions > 0 {
            let (from, to) = if terrain.sides[self.me].is_across { (to, from) } else { (from, to) };
            let ((x, y), (to_x, to_y)) = (board.coordinates(from), board.coordinates(to));
            let kind = if deck.variety <= super::things::FEW_FACES { face(mover) } else { 0 };
            out.flag(
                context,
                Topic::Step,
                kind << 5 | terrain.sides[self.me].role,
                ((to_x - x).abs() << 11 | (to_y - y + 512)) as usize,
            );
        }
        let Some((mover, met)) = mover.zip(met).filter(|&(a, b)| self.known.contains(a) && self.known.contains(b))
        else {
            return;
        };
        match deck.rungs[mover].zip(deck.rungs[met]) {
            Some((a, b)) => out.flag(
                context,
                Topic::Contest,
                0,
                (64 + (i32::from(a.rank) - i32::from(b.rank)).clamp(-2, 12)) as usize,
            ),
            None if deck.variety <= super::things::FEW_FACES => {
                out.flag(context, Topic::Contest, face(Some(mover)), face(Some(met)))
            }
            None => {}
        }
    }
}
