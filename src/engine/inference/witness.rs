//! Turns what one player observes into *marks*: numbers that are equal in two games just if the player sees the same.

use crate::bits::Bits;
use crate::bytecode::program::{Note, Program};
use crate::engine::state::{Memory, Outcome, Status};
use crate::engine::trace::{Deed, Handling};
use crate::model::fingerprint::mix;
use crate::model::world::{ACTIVE, BUILT_IN_VARIABLES, Role};
use crate::model::{CardId, Kind, PlayerId, Type, Value};

/// A variable with more values than this gets one mark for them all.
const MARKED_SINGLY: usize = 16;

#[derive(Clone, Default)]
pub struct Witness {
    pub viewer: PlayerId,
    pub handling: Handling,
    /// The secret pieces that have been shown to the viewer, and have not moved since.
    pub spotted: Bits,
}

fn hash(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, mix)
}

/// A game as it stands, with the cards that the viewer may look at.
struct Scene<'a> {
    program: &'a Program,
    memory: &'a Memory,
    in_sight: Bits,
}

impl Scene<'_> {
    fn look(&self, card: CardId) -> u64 {
        let face = if self.in_sight.contains(card) { self.program.model.world.cards[card].face as u64 + 1 } else { 0 };
        let owner = self.memory.owner(card).map_or(0, |owner| owner.index() as u64 + 1);
        face << 8 | owner << 1 | u64::from(self.memory.is_face_up(card))
    }

    fn value(&self, ty: Type, value: &Value) -> u64 {
        let name = |card: CardId| mix(1, if self.in_sight.contains(card) { self.look(card) >> 8 } else { 0 });
        match (ty, value) {
            (Type::CARD | Type::CARDS, _) => value.members().cards().map(name).fold(0, u64::wrapping_add),
            (_, Value::Set(set)) => hash(set.0[..self.program.layout.widths.widest().into()].iter().copied()),
            _ => value.one() as u64,
        }
    }

    /// Whatever their order, the cards with their places.
    fn placed(&self, cards: Bits, word: impl Fn(CardId) -> u64) -> u64 {
        let one = |card: CardId| hash([self.memory.place_of(card).index() as u64, self.look(card), word(card)]);
        cards.cards().map(one).fold(0, u64::wrapping_add)
    }
}

impl Witness {
    fn scene<'a>(&self, program: &'a Program, memory: &'a Memory) -> Scene<'a> {
        Scene { program, memory, in_sight: memory.in_sight(program, self.viewer) | self.spotted }
    }

    pub fn concealed(&self, program: &Program, memory: &Memory) -> Bits {
        memory.concealed_from(program, self.viewer) - self.spotted
    }

    /// For a note that ends no deed.
    pub fn note(&self, program: &Program, memory: &Memory, note: &Note, mark: &mut impl FnMut(u64)) {
        let (layout, world, scene) = (&program.layout, &program.model.world, || self.scene(program, memory));
        match *note {
            Note::Turn => mark(hash([1, memory.variable(program, ACTIVE, 0).one() as u64])),
            Note::Shuffled { zone } => {
                let (scene, place) = (scene(), world.zone_place(memory.id(zone)));
                mark(hash(
                    [2, memory[zone]].into_iter().chain(memory.pile(layout, place).map(|card| scene.look(card))),
                ));
            }
            Note::Picked { is_secret: true, .. } => {}
            Note::Picked { value, .. } if value.ty == Type::CARD => mark(3),
            Note::Picked { value, .. } => mark(hash([4, scene().value(value.ty, &memory.read(layout, value))])),
            Note::Assigned { variable: id, index } => {
                let (variable, index) = (&world.variables[id], memory.id(index));
                if variable.viewers.is_some()
                    && variable.is_seen_by(self.viewer, index)
                    && variable.per != Some(Kind::Card)
                {
                    let value = scene().value(variable.ty, &memory.variable(program, id, index));
                    mark(hash([5, id.index() as u64, index as u64, value]));
                }
            }
            Note::Captured { card } => {
                let card = memory.id(card);
                if !world.is_unseen(memory.place_of(card)) && !self.concealed(program, memory).contains(card) {
                    mark(scene().placed(Bits::single(card), |_| 6));
                }
            }
            Note::Say { ref texts, ref values, to } if to.is_none_or(|to| memory.players(to).contains(self.viewer)) => {
                mark(hash(texts.iter().flat_map(|text| text.bytes()).map(u64::from)));
                values.iter().for_each(|&slot| mark(scene().value(slot.ty, &memory.read(layout, slot))));
            }
            Note::Unsealed { player } => mark(hash([7, player.index() as u64])),
            Note::Cancelled { action } => mark(hash([8, action as u64])),
            _ => {}
        }
    }

    pub fn deed(&mut self, program: &Program, memory: &Memory, deed: Deed, mark: &mut impl FnMut(u64)) {
        let (layout, world, viewer, handling) = (&program.layout, &program.model.world, self.viewer, &self.handling);
        let mut scene = self.scene(program, memory);
        scene.in_sight |= handling.held_up(deed, viewer);
        let kind = match deed {
            Deed::Moved => 9,
            Deed::Turned => 10,
            Deed::Shown { to } => hash([11, to.0[0]]),
            Deed::Revealed { .. } => 12,
            Deed::Hinted { .. } => 13,
        };
        let height = |card: CardId| memory.height_of(layout, card, world.secret_pieces) as u64 + 1;
        // The order in which cards left a hand is not seen, but the order in which they land is.
        let mut spots: Vec<_> =
            handling.spots.iter().map(|spot| (memory.place_of(spot.card), height(spot.card), spot)).collect();
        spots.sort_by_key(|&(place, height, _)| (place, height));
        for (to, new_height, spot) in spots {
            let [sees_from, sees_to] = handling.ends_seen((program, memory), deed, spot, (viewer, self.spotted));
            let [sees_from, sees_to] = [sees_from && !world.is_unseen(spot.place), sees_to && !world.is_unseen(to)];
            let sees_position =
                handling.was_up.contains(spot.card) || !handling.hides_position(world, spot.place, viewer);
            let from = if sees_position { spot.height as u64 + 1 } else { 0 } << 16 | spot.place.index() as u64;
            let to = if sees_position || to != spot.place { new_height } else { 0 } << 16 | to.index() as u64;
            if sees_from || sees_to {
                let ends =
                    [(sees_from, from), (sees_to, to)].map(|(is_seen, end)| if is_seen { end } else { u64::MAX });
                mark(hash([kind, scene.look(spot.card)].into_iter().chain(ends)));
            }
        }
        let heard = match deed {
            Deed::Revealed { examined, matching } => Some((examined - matching, matching)),
            Deed::Hinted { examined, matching, to } => to.contains(viewer).then_some((examined, matching)),
            _ => None,
        };
        if let Some((examined, matching)) = heard {
            let is_whole = |card: CardId| {
                (memory.cards_in(layout, memory.place_of(card)) - examined - handling.cards()).is_empty()
            };
            let word = |card: CardId| {
                if matching.contains(card) {
                    !height(card)
                } else if is_whole(card) {
                    0
                } else {
                    height(card)
                }
            };
            let examined = scene.placed(examined - self.concealed(program, memory), word);
            mark(hash([kind, examined, scene.value(Type::CELLS, &matching.into())]));
        }
        self.spotted = handling.spotted_after(world, deed, viewer, self.spotted);
    }

    /// At a decision or the end, when the player has time to look at the table.
    pub fn pause(&self, program: &Program, memory: &Memory, status: &Status, mark: &mut impl FnMut(u64)) {
        let (world, scene) = (&program.model.world, self.scene(program, memory));
        for (id, variable) in world.variables.iter_enumerated().skip(BUILT_IN_VARIABLES) {
            let is_seen = |&index: &usize| variable.is_seen_by(self.viewer, index);
            let value = |index: usize| scene.value(variable.ty, &memory.variable(program, id, index));
            let values = (0..variable.start.len()).filter(is_seen).map(value);
            match variable.per {
                _ if matches!(variable.role, Role::Internal | Role::Stat) => {}
                Some(Kind::Card) => {
                    let on_the_table = scene.in_sight.cards().filter(|&card| !world.is_unseen(memory.place_of(card)));
                    mark(scene.placed(on_the_table.filter(|card| is_seen(&card.index())).collect(), |card| {
                        value(card.index())
                    }));
                }
                _ if variable.start.len() > MARKED_SINGLY => mark(hash(values)),
                _ => values.for_each(&mut *mark),
            }
        }
        if !world.secret_pieces.is_empty() {
            let on_the_table =
                (world.secret_pieces & scene.in_sight).cards().filter(|&card| !world.is_unseen(memory.place_of(card)));
            mark(scene.placed(on_the_table.collect(), |_| 0));
        }
        mark(match *status {
            Status::Decision(player) => hash([14, player.index() as u64]),
            Status::Over(Outcome::Ended { winners, ending, .. }) => hash([15, winners.into(), ending as u64]),
            _ => 16,
        });
    }
}
