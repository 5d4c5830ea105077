//! The features of one card, cell or zone, wherever it comes up.

use super::deck::Rung;
use super::feature::{Context, Features, Topic, bucket};
use super::scene::Scene;
use super::schema::MOST_POOLS;
use crate::bits::Bits;
use crate::bytecode::layout::{BELOW, field};
use crate::model::{CardId, Kind, PlaceId, Type};

impl Scene<'_> {
    /// What is printed on a card, and what is kept for it.
    pub fn look_of(&self, out: &mut Features, context: Context, card: CardId) {
        out.flag(context, Topic::Face, self.face(card), 0);
        if !self.known.contains(card) {
            return;
        }
        let facts = &self.schema.deck.faces[self.world.cards[card].face];
        facts.amounts.iter().for_each(|&(property, share)| out.weigh(context, Topic::Amount, property, 1, 2.0 * share));
        facts.categories.iter().for_each(|&(property, value)| out.flag(context, Topic::Property, property, value));
        self.schema.of_cards.iter().for_each(|&variable| self.variable(out, context, (variable, card.index()), false));
    }

    pub fn card(&self, out: &mut Features, context: Context, card: CardId) {
        let (place, deck) = (self.memory.place_of(card), &self.schema.deck);
        if self.concealed.contains(card) {
            return;
        } else if self.layout.is_cell(place) && self.top(place) == Some(card) {
            return self.cell(out, context, place.index());
        }
        self.look_of(out, context, card);
        out.flag(context, Topic::Place, self.sort_of(place), 0);
        self.hearsay(out, context, card);
        let zone = self.world.zone_at(place);
        if zone.is_some_and(|zone| !zone.is_hand() && !zone.is_piled) {
            let below =
                Some(self.memory.id::<CardId>(field(card, BELOW))).filter(|below| below.index() < self.layout.cards);
            let beneath = below.map_or(0, |below| 1 + usize::from(self.memory.is_face_up(below)));
            out.flag(
                context,
                Topic::Beneath,
                self.sort_of(place),
                2 * beneath + usize::from(self.top(place) == Some(card)),
            );
            out.amount(
                context.about(Topic::Beneath, 0, 0),
                self.count(&(self.cards_in(place) - self.known)) as i64,
                0.25,
            );
        }
        if !self.known.contains(card) {
            return;
        }
        let copies = deck.copies_of[self.world.cards[card].face];
        if zone.is_some_and(|zone| zone.is_piled) {
            out.flag(
                context,
                Topic::Copies,
                self.face(card),
                bucket(self.count(&(self.cards_in(place) & copies & self.known)) as u64 / 2),
            );
        }
        if self.holdings.contains(self.me) {
            out.flag(context, Topic::Holding, self.face(card), self.count(&(self.owned_by(self.me) & copies)).min(6));
        }
        if let Some(rung) = deck.rungs[card] {
            out.flag(context, Topic::Standing, MOST_POOLS + 1, rung.rank.into());
            for (pool, ranks) in self.survey.pools[..=self.schema.pool_count].iter().enumerate() {
                out.flag(context, Topic::Gap, pool, rung.gap(ranks));
                out.flag(context, Topic::Standing, pool, rung.standing(ranks));
                out.amount(context.about(Topic::Pairs, pool, 0), rung.pairs(ranks) as i64, 0.5);
            }
        }
        // As with a suit that is led, or is trumps.
        for &id in &self.schema.others {
            let variable = &self.world.variables[id];
            if let (Type::One(Kind::Value(property)), None, None) = (variable.ty, variable.per, &variable.viewers) {
                let value = self.memory[self.layout.variables[id]] as i64;
                let matches = usize::from(self.world.face(card).value_of(property) == Some(value));
                out.flag(context, Topic::Matches, id.index(), 2 * matches + usize::from(value == crate::model::NONE));
            }
        }
    }

    /// What has been said of a card, and what the player can make of that if they cannot see it.
    pub fn hearsay(&self, out: &mut Features, context: Context, card: CardId) {
        let Some(&told) = self.told.get(card.index()) else { return };
        out.flag(context, Topic::Told, 0, self.how_told(card));
        if self.known.contains(card) || self.count(&told) == self.layout.cards {
            return;
        }
        let (could, pools) = (told - self.known, &self.survey.pools[..self.schema.pool_count]);
        let (mut gaps, share) = ([[0u16; Rung::GAPS]; MOST_POOLS], 1.0 / self.count(&could).max(1) as f32);
        let mut rank = 0.0;
        for rung in could.cards().filter_map(|card| self.schema.deck.rungs[card]) {
            gaps.iter_mut().zip(pools).for_each(|(gaps, ranks)| gaps[rung.gap(ranks)] += 1);
            rank += f32::from(rung.rank) * share;
        }
        out.flag(context, Topic::Told, 1, (rank + 0.5) as usize);
        for (pool, gaps) in gaps.iter().enumerate() {
            for (gap, &count) in gaps.iter().enumerate().filter(|(_, count)| **count > 0) {
                out.weigh(context, Topic::Gap, pool, gap, f32::from(count) * share);
            }
        }
    }

    /// Whether its suit has been told, its rank, and whether the last hint pointed at it.
    pub fn how_told(&self, card: CardId) -> usize {
        let Some(&told) = self.told.get(card.index()).filter(|told| self.count(told) < self.layout.cards) else {
            return 0;
        };
        let rungs = told.cards().filter_map(|card| self.schema.deck.rungs[card]);
        let (suits, ranks) =
            rungs.fold((0u8, 0u64), |(suits, ranks), rung| (suits | 1 << rung.suit, ranks | 1 << rung.rank));
        let is_pointed_at = (told - self.last_hint).is_empty();
        usize::from(suits.is_power_of_two())
            | usize::from(ranks.is_power_of_two()) << 1
            | usize::from(is_pointed_at) << 2
    }

    pub fn cell(&self, out: &mut Features, context: Context, cell: usize) {
        let (terrain, survey) = (&self.schema.terrain, self.survey);
        out.flag(context, Topic::Cell, terrain.as_seen(self.me, cell), 0);
        if let Some(top) = self.top(cell.into()) {
            out.flag(context, Topic::Occupant, survey.contents[cell].into(), self.face(top));
            if self.schema.deck.variety > FEW_FACES || !self.schema.of_cards.is_empty() {
                self.look_of(out, context.about(Topic::Occupant, survey.contents[cell].into(), 0), top);
            }
        }
        for (&variable, peaks) in self.schema.of_cells.iter().zip(&survey.peaks) {
            self.variable(out, context, (variable, cell), true);
            for (level, cells) in peaks.iter().enumerate() {
                out.flag(context, Topic::Distance, 3 + 2 * variable.index() + level, terrain.distance(cell, cells));
            }
        }
        // Among many pieces that are all alike, the nearest is always near.
        if terrain.directions == 0 || self.schema.deck.variety > 2 {
            for (sort, cells) in [&survey.own, &survey.opposing, &survey.chiefs].into_iter().enumerate() {
                (!cells.is_empty()).then(|| out.flag(context, Topic::Distance, sort, terrain.distance(cell, cells)));
            }
        }
        if terrain.directions > 0 {
            self.surroundings(out, context, cell);
        }
    }

    /// The patterns that the cells around make. Lines and rings are the same however they are turned.
    #[inline(always)]
    fn surroundings(&self, out: &mut Features, context: Context, cell: usize) {
        let (terrain, contents) = (&self.schema.terrain, &self.survey.contents[..]);
        let (count, half, side) = (terrain.directions, terrain.directions / 2, &terrain.sides[self.me]);
        let content = |cell: u16| usize::from(contents[usize::from(cell)]);
        let rays = terrain.rays[cell].map(|[a, b, c]| content(a) | content(b) << 3 | content(c) << 6);
        let sight = if self.schema.has_rings { 0o777 } else { 0o77 };
        for axis in 0..half {
            let (a, b) = (rays[axis] & sight, rays[axis + half] & sight);
            out.weigh(context, Topic::Line, usize::from(count == 8) * (axis % 2), a.min(b) << 9 | a.max(b), 0.7);
        }
        let (mut ring, mut mirrored) = (0, 0);
        for (direction, ray) in rays[..count].iter().enumerate() {
            ring |= (ray & 7) << (3 * direction);
            mirrored |= (ray & 7) << (3 * if direction == 0 { 0 } else { count - direction });
        }
        let turned = |ring: usize, steps: usize| {
            (ring >> (3 * steps) | ring << (3 * (count - steps))) & ((1 << (3 * count)) - 1)
        };
        let facing = if side.is_across { turned(ring, half) } else { ring };
        out.flag(context, Topic::Neighbours, 2 * side.role, facing & 0o07070707);
        out.flag(context, Topic::Neighbours, 2 * side.role + 1, facing & 0o70707070);
        if self.schema.has_rings {
            let turns = (0..count).step_by(if count == 8 { 2 } else { 1 });
            let least = turns.map(|steps| turned(ring, steps).min(turned(mirrored, steps))).min();
            out.flag(context, Topic::Ring, 0, least.unwrap_or(0));
        }
    }

    pub fn zone(&self, out: &mut Features, context: Context, place: PlaceId) {
        let cards = self.cards_in(place);
        out.flag(context, Topic::Place, self.sort_of(place), 0);
        out.number(context, self.count(&cards) as i64, 0.1);
        out.amount(context.about(Topic::Beneath, 0, 0), self.count(&(cards - self.known)) as i64, 0.25);
        if let Some(top) = self.top(place).filter(|&top| self.memory.is_face_up(top)) {
            self.look_of(out, context.about(Topic::Top, 0, 0), top);
        }
    }

    pub fn several_cards(&self, out: &mut Features, context: Context, cards: Bits) {
        const MOST_DESCRIBED: usize = 6;
        out.number(context, cards.len() as i64, 0.25);
        if cards.len() <= MOST_DESCRIBED {
            cards.cards().for_each(|card| self.card(out, context, card));
        }
    }
}

/// With no more faces than this, each is learnt by itself. With more, their properties are.
pub const FEW_FACES: usize = 16;
