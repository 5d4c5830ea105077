//! The features of a whole position.

use super::feature::{Context, Features, Topic, bucket};
use super::scene::Scene;
use super::things::FEW_FACES;
use crate::bits::Bits;
use crate::bytecode::layout::built_in;
use crate::model::world::{Sight, TURN_NUMBER, Zone};
use crate::model::{CardId, Kind, PlaceId};

/// The most values of one variable that make features.
const MOST_VALUES: usize = 128;

impl Scene<'_> {
    pub fn position(&self, out: &mut Features) {
        let root = Context::default();
        out.flag(root, Topic::Seat, self.me.index(), 0);
        out.milestone(root.about(Topic::Turn, bucket(self.memory[built_in(TURN_NUMBER)]).min(28), 0));
        for (age, (player, key)) in self.recent.moves.iter().flatten().enumerate() {
            out.weigh(
                root.about(Topic::Recent, age, self.seat(Some(*player))),
                Topic::Recent,
                0,
                key.0 as usize % (1 << 28),
                0.5,
            );
            (age == 0 && *player == self.me).then(|| out.flag(root, Topic::Run, self.recent.run.min(8) as usize, 0));
        }
        self.each_value(|context, (id, index), is_few| self.variable(out, context, (id, index), is_few));
        self.board(out);
        for (id, zone) in self.world.zones.iter_enumerated().filter(|(_, zone)| !zone.is_unseen) {
            self.contents(out, self.world.zone_place(id), zone);
        }
        for owner in self.holdings.players() {
            let (context, cards) = (root.about(Topic::Holding, self.seat(Some(owner)), 0), self.owned_by(owner));
            out.amount(context, self.count(&cards) as i64, 0.05);
            self.sums(out, context, &cards, 0.25);
            self.schema.deck.tally(self.world, &cards, self.count(&cards), |face, count| {
                out.weigh(context, Topic::Face, face, 0, 0.25 * count.min(12) as f32);
                out.weigh(context, Topic::Copies, face, count.min(3), 0.5);
            });
        }
    }

    /// Visits each value of each variable that is not of cards, and says whether the variable has few.
    #[inline(always)]
    fn each_value(&self, mut visit: impl FnMut(Context, (crate::model::VariableId, usize), bool)) {
        for &id in self.schema.others.iter().chain(&self.schema.of_cells) {
            let variable = &self.world.variables[id];
            let is_few = matches!(variable.per, None | Some(Kind::Player | Kind::Team));
            for index in 0..variable.start.len().min(MOST_VALUES) {
                let subject = variable.per.map_or(0, |kind| self.relative(kind, index));
                visit(Context::default().about(Topic::Subject, subject, 0), (id, index), is_few);
            }
        }
    }

    fn board(&self, out: &mut Features) {
        let (root, deck, cards) = (Context::default(), &self.schema.deck, self.on_board());
        if self.layout.cells == 0 {
            return;
        }
        cards.cards().for_each(|card| self.piece(out, root, card, self.face(card)));
        for owner in self.world.players.keys() {
            let (context, own) = (root.about(Topic::Material, self.seat(Some(owner)), 0), cards & self.owned_by(owner));
            out.amount(context, self.count(&own) as i64, 0.15);
            self.sums(out, context, &(own & self.known), 0.5);
            deck.tally(self.world, &(own & self.known), self.count(&own), |face, count| {
                out.weigh(
                    context,
                    Topic::Face,
                    face,
                    0,
                    (count as f32 * deck.faces[face].per_copy.max(0.5)).min(4.0) * f32::from(deck.variety > 1),
                );
            });
        }
        for (&variable, [greatest, _]) in self.schema.of_cells.iter().zip(&self.survey.peaks) {
            let level = greatest.first().and_then(|&cell| self.quantity(variable, cell.into())).unwrap_or(0);
            out.flag(
                root.about(Topic::Cell, variable.index(), 0),
                Topic::Size,
                bucket(level as u64),
                greatest.len().min(6),
            );
        }
        // A player with one piece acts where it stands.
        if let [here] = self.survey.own[..] {
            self.cell(out, root, here.into());
        }
    }

    #[inline(always)]
    fn piece(&self, out: &mut Features, context: Context, card: CardId, face: usize) {
        let (deck, cell) =
            (&self.schema.deck, self.schema.terrain.as_seen(self.me, self.memory.place_of(card).index()));
        let whose = self.seat(self.memory.owner(card)) << 1 | usize::from(self.memory.is_face_up(card));
        if deck.variety <= FEW_FACES {
            out.flag(context, Topic::Piece, cell << 6 | whose, face);
        } else {
            out.flag(
                context,
                Topic::Piece,
                cell << 6 | whose,
                usize::from(face > 0 && self.schema.chiefs.contains(card)),
            );
        }
        let Some(facts) = face.checked_sub(1).map(|face| &deck.faces[face]) else { return };
        if deck.variety > FEW_FACES {
            let context = context.about(Topic::Piece, cell, whose);
            facts.amounts.iter().for_each(|&(property, share)| out.weigh(context, Topic::Amount, property, 1, share));
            facts
                .categories
                .iter()
                .take(1)
                .for_each(|&(property, value)| out.weigh(context, Topic::Property, property, value, 0.5));
        }
        let context = context.about(Topic::Occupant, whose, if self.schema.chiefs.contains(card) { face } else { 0 });
        self.schema.of_cards.iter().for_each(|&variable| self.variable(out, context, (variable, card.index()), false));
    }

    fn contents(&self, out: &mut Features, place: PlaceId, zone: &Zone) {
        let (cards, deck) = (self.cards_in(place), &self.schema.deck);
        let context = Context::default().about(Topic::Place, self.sort_of(place), 0);
        let (count, own, seen) =
            (self.count(&cards), context.about(Topic::Subject, zone.number, 0), cards & self.known);
        if count == 0 {
            return;
        }
        out.number(own, count as i64, 0.05);
        if deck.variety == 1 {
            return;
        } else if zone.sight == Sight::Open && !zone.is_piled {
            self.top(place).into_iter().for_each(|top| out.weigh(context, Topic::Top, self.face(top), 0, 0.5));
            out.amount(own.about(Topic::Beneath, 0, 0), (count - self.count(&seen)) as i64, 0.25);
        }
        if zone.is_hand() {
            self.sums(out, context, &seen, 0.5);
        }
        // Their owners' lists tell most of what these would.
        if !(zone.owner.is_some_and(|owner| self.holdings.contains(owner)) && !zone.is_hand() && !zone.is_in_play) {
            let weight = if count > 8 && !zone.is_hand() { 0.4 } else { 1.0 };
            deck.tally(self.world, &seen, count, |face, count| match zone.is_piled {
                true if count <= 4 => out.flag(context, Topic::Copies, face, count),
                true => out.weigh(context, Topic::Face, face, 0, count as f32 * deck.faces[face].per_copy),
                false => out.weigh(context, Topic::Face, face, 0, weight * (count as f32).sqrt()),
            });
        }
        if !self.told.is_empty() && count <= 8 && !zone.is_hand() && zone.sight != Sight::Open {
            for (height, card) in self.memory.pile(self.layout, place).enumerate() {
                let rung = deck.rungs[card].filter(|_| self.known.contains(card));
                let gaps = rung.iter().flat_map(|rung| self.survey.pools.iter().map(|ranks| rung.gap(ranks)));
                let context = context.about(Topic::Told, height, self.how_told(card));
                out.flag(context, Topic::Told, 0, 0);
                gaps.take(self.schema.pool_count)
                    .enumerate()
                    .for_each(|(pool, gap)| out.weigh(context, Topic::Gap, pool, gap, 0.5));
            }
        }
    }

    /// The totals of the cards' numbers, and how many are in each category. The player must know all of them.
    fn sums(&self, out: &mut Features, context: Context, cards: &Bits, scale: f32) {
        let (start, deck) = (out.all.len(), &self.schema.deck);
        deck.tally(self.world, cards, self.count(cards), |face, count| {
            let amounts = deck.faces[face]
                .amounts
                .iter()
                .map(|&(property, share)| (context.about(Topic::Amount, property, 1), share));
            let categories = deck.faces[face]
                .categories
                .iter()
                .take(1)
                .map(|&(at, value)| (context.about(Topic::Property, at, value), 0.5));
            for feature in
                amounts.chain(categories).map(|(context, share)| context.weighing(share * scale * count as f32))
            {
                match out.all[start..].iter_mut().find(|earlier| earlier.id == feature.id) {
                    Some(earlier) => earlier.weight += feature.weight,
                    None => out.all.push(feature),
                }
            }
        });
        out.all[start..].iter_mut().for_each(|feature| feature.weight = feature.weight.clamp(-4.0, 4.0));
    }

    /// What other players know and this one does not. Only a game that is made up may be read so.
    pub fn secrets(&self, out: &mut Features) {
        let root = Context::default().about(Topic::Hidden, 0, 0);
        let on_board = (self.on_board() | self.concealed) - self.known;
        on_board.cards().for_each(|card| self.piece(out, root, card, self.world.cards[card].face + 1));
        for (id, _) in
            self.world.zones.iter_enumerated().filter(|(_, zone)| zone.sight != Sight::Open && !zone.viewers.is_empty())
        {
            let place = self.world.zone_place(id);
            let (context, cards) =
                (root.about(Topic::Place, self.sort_of(place), 0), self.cards_in(place) - self.known);
            self.sums(out, context, &cards, 0.5);
            self.schema.deck.tally(self.world, &cards, self.count(&cards), |face, count| {
                out.weigh(context, Topic::Face, face, 0, 0.5 * (count as f32).sqrt())
            });
        }
        self.each_value(|context, (id, index), is_few| {
            if !self.world.variables[id].is_seen_by(self.me, index) {
                self.value_of(out, context.about(Topic::Hidden, 0, 0), (id, index), is_few);
            }
        });
    }
}
