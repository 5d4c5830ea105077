//! Follows the cards that a rule takes up, and says what each player can make of that.

use typed_index_collections::TiSlice;

use crate::bits::Bits;
use crate::bytecode::layout::FACE_UP;
use crate::bytecode::program::{Note, Program, Taken};
use crate::engine::knowledge::{Belief, renamed};
use crate::engine::state::Memory;
use crate::model::world::Sight;
use crate::model::{CardId, PlaceId, PlayerId, Type, World};
use crate::source::Edition;

#[derive(Clone, Default)]
pub struct Handling {
    /// The cards of the last deed, each as it lay before.
    pub spots: Vec<Spot>,
    how: Taken,
    pub was_up: Bits,
    is_done: bool,
    choices: Vec<Chosen>,
    /// The choice that those cards are of.
    choice: Option<Chosen>,
    /// The cards that have been held up to anyone in this move, and in the one before it.
    shown: [Bits; 2],
}

#[derive(Clone, Copy)]
pub struct Spot {
    pub card: CardId,
    pub place: PlaceId,
    pub height: usize,
}

/// Cards that have been chosen from one zone, and are still there.
#[derive(Clone, Copy)]
struct Chosen {
    /// Chance is nobody.
    player: Option<PlayerId>,
    cards: Bits,
    /// What the zone then held.
    among: Bits,
    is_blind: bool,
}

#[derive(Clone, Copy)]
pub enum Deed {
    Moved,
    Turned,
    Shown {
        to: Bits,
    },
    /// Those of `examined` that are `matching` are shown to everyone.
    Revealed {
        examined: Bits,
        matching: Bits,
    },
    /// The players hear which of `examined` are `matching`.
    Hinted {
        examined: Bits,
        matching: Bits,
        to: Bits,
    },
}

/// Groups the cards by what can be seen of them face down.
pub fn by_back(world: &World, memory: &Memory, mut cards: Bits) -> Vec<Bits> {
    let back = |card: CardId| [world.back(card, memory.owner(card)), memory.owner(card)];
    let next = || {
        let first = back(cards.cards().next()?);
        let alike: Bits = cards.cards().filter(|&card| back(card) == first).collect();
        cards -= alike;
        Some(alike)
    };
    std::iter::from_fn(next).collect()
}

impl Handling {
    pub fn cards(&self) -> Bits {
        self.spots.iter().map(|spot| spot.card).collect()
    }

    pub fn is_as_chosen(&self) -> bool {
        self.how == Taken::AsChosen
    }

    pub fn decided(&mut self, program: &Program, memory: &Memory, player: PlayerId, cards: Bits) {
        self.shown = [Bits::EMPTY, self.shown[0]];
        self.choose(program, memory, Some(player), cards);
    }

    fn choose(&mut self, program: &Program, memory: &Memory, player: Option<PlayerId>, mut cards: Bits) {
        // Older games replay as they were played.
        if program.model.edition == Edition::First {
            return;
        }
        self.choices.retain(|earlier| (earlier.cards & cards).is_empty());
        while let Some(place) = cards.cards().next().map(|card| memory.place_of(card)) {
            let among = memory.cards_in(&program.layout, place);
            if let Some(zone) = program.model.world.zone_at(place).filter(|zone| zone.sight != Sight::Open) {
                let cannot_look = player.is_some_and(|player| !zone.viewers.contains(player));
                let is_blind = cannot_look && !zone.is_hand() && (among & self.shown[1]).is_empty();
                self.choices.push(Chosen { player, cards: cards & among, among, is_blind });
            }
            cards -= among;
        }
    }

    /// The cards that have been chosen by pointing at their backs, for all to see.
    pub fn pointed_at(&self) -> Bits {
        self.choices.iter().filter(|chosen| chosen.is_blind).fold(Bits::EMPTY, |all, chosen| all | chosen.cards)
    }

    pub fn rename(&mut self, replacement: &TiSlice<CardId, CardId>) {
        let of_choices = self.choices.iter_mut().flat_map(|chosen| [&mut chosen.cards, &mut chosen.among]);
        of_choices.chain(&mut self.shown).for_each(|cards| *cards = renamed(*cards, replacement));
    }

    fn take(&mut self, program: &Program, memory: &Memory, cards: Vec<CardId>, how: Taken) {
        let (layout, all): (_, Bits) = (&program.layout, cards.iter().copied().collect());
        let secret = program.model.world.secret_pieces;
        let spot = |card| Spot { card, place: memory.place_of(card), height: memory.height_of(layout, card, secret) };
        self.spots.clear();
        self.spots.extend(cards.into_iter().map(spot));
        (self.how, self.was_up, self.is_done) = (how, memory.cards(layout, FACE_UP), false);
        self.choice =
            self.choices.iter().copied().find(|chosen| how == Taken::AsChosen && (all - chosen.cards).is_empty());
    }

    /// Gives what has just been done, if the note ends a deed that touched some card or told of one.
    pub fn note(&mut self, program: &Program, memory: &Memory, note: &Note) -> Option<Deed> {
        let (layout, world) = (&program.layout, &program.model.world);
        let deed = match *note {
            Note::Taking { cards, how } => {
                self.take(program, memory, memory.as_they_lie(layout, memory.read(layout, cards).members()), how);
                return None;
            }
            Note::Dealing { count, from } => {
                let mut pile: Vec<CardId> = memory.pile(layout, world.zone_place(memory.id(from))).collect();
                pile.reverse();
                pile.truncate((memory[count] as i64).max(0) as usize);
                self.take(program, memory, pile, Taken::ByPosition);
                return None;
            }
            Note::Picked { value, .. } if value.ty == Type::CARD => {
                self.choose(program, memory, None, memory.read(layout, value).members());
                return None;
            }
            Note::Turn | Note::Shuffled { .. } => {
                self.choices.clear();
                return None;
            }
            Note::Moved | Note::Turned | Note::Show { .. } if self.is_done => return None,
            Note::Moved => Deed::Moved,
            Note::Turned => {
                self.spots.retain(|spot| self.was_up.contains(spot.card) != memory.is_face_up(spot.card));
                Deed::Turned
            }
            Note::Show { to, .. } => Deed::Shown { to: memory.players(to) },
            Note::Reveal { cards, matching } => {
                let (examined, matching) = (memory.cards(layout, cards), memory.cards(layout, matching));
                self.take(program, memory, memory.as_they_lie(layout, examined & matching), Taken::ByWhatTheyAre);
                Deed::Revealed { examined, matching }
            }
            Note::Hint { cards, matching, to } => {
                let ([examined, matching], to) =
                    ([cards, matching].map(|reg| memory.cards(layout, reg)), memory.players(to));
                self.take(program, memory, Vec::new(), Taken::ByPosition);
                Deed::Hinted { examined, matching, to }
            }
            _ => return None,
        };
        let cards = self.cards();
        match deed {
            Deed::Moved => self.choices.retain_mut(|chosen| {
                chosen.cards -= cards;
                !chosen.cards.is_empty()
            }),
            Deed::Shown { .. } | Deed::Revealed { .. } => self.shown[0] |= cards,
            _ => {}
        }
        self.is_done = true;
        (!cards.is_empty() || matches!(deed, Deed::Revealed { .. } | Deed::Hinted { .. })).then_some(deed)
    }

    /// Taking from a hand, or searching a pile, hides which position was taken.
    pub fn hides_position(&self, world: &World, place: PlaceId, viewer: PlayerId) -> bool {
        let is_pointed_at = self.choice.is_some_and(|chosen| chosen.is_blind || chosen.player == Some(viewer));
        let hides = world.zone_at(place).is_some_and(|zone| {
            !zone.viewers.contains(viewer) && (self.how != Taken::ByPosition || zone.is_unseen || zone.is_hand())
        });
        hides && !is_pointed_at
    }

    /// The cards of the deed that are held up to the viewer.
    pub fn held_up(&self, deed: Deed, viewer: PlayerId) -> Bits {
        match deed {
            Deed::Shown { to } if to.contains(viewer) => self.cards(),
            Deed::Revealed { .. } => self.cards(),
            _ => Bits::EMPTY,
        }
    }

    /// The sets of cards that the deed makes a player lose track of.
    pub fn mixes(
        &self,
        (program, memory): (&Program, &Memory),
        deed: Deed,
        (viewer, belief): (PlayerId, &Belief),
        twins: &TiSlice<CardId, Bits>,
    ) -> Vec<Bits> {
        let (world, mut mixes) = (&program.model.world, Vec::new());
        for from in self
            .spots
            .chunk_by(|a, b| a.place == b.place)
            .filter(|from| self.hides_position(world, from[0].place, viewer))
        {
            let (place, gone): (_, Bits) = (from[0].place, from.iter().map(|spot| spot.card).collect());
            let there = memory.cards_in(&program.layout, place);
            let unseen = |cards: Bits| cards - self.was_up - belief.on_show;
            let (gone, mixed) = (unseen(gone), unseen(self.choice.map_or(there, |chosen| there & chosen.among) | gone));
            let now_seen = memory.in_sight(program, viewer) | self.held_up(deed, viewer);
            // A card that was known to be there may not be the copy that has left.
            let copies = gone.cards().fold(Bits::EMPTY, |all, card| all | twins[card]);
            let could_be_another = program.model.edition != Edition::First
                && (mixed - belief.known).cards().any(|other| !(belief.could[other] & copies).is_empty());
            if (gone - (now_seen & belief.known)).is_empty() && !could_be_another {
                continue;
            } else if !world.is_unseen(place) {
                mixes.extend(by_back(world, memory, mixed));
            } else if !(gone - memory.concealed_from(program, viewer)).is_empty() {
                // Nobody sees which of the spare cards has just been given an owner.
                mixes.push(mixed);
            }
        }
        mixes
    }

    /// Adds what a player sees and hears of the deed, once they have lost track of its [`Self::mixes`].
    pub fn show(
        &self,
        (program, memory): (&Program, &Memory),
        deed: Deed,
        (viewer, belief): (PlayerId, &mut Belief),
        twins: &TiSlice<CardId, Bits>,
    ) {
        let held_up = self.held_up(deed, viewer);
        belief.see(twins, memory.in_sight(program, viewer) | held_up);
        belief.on_show |= held_up;
        belief.spotted = self.spotted_after(&program.model.world, deed, viewer, belief.spotted);
        match deed {
            Deed::Moved => belief.on_show -= self.cards() & program.model.world.secret_pieces,
            Deed::Revealed { examined, matching } => belief.hear(twins, examined, matching),
            Deed::Hinted { examined, matching, to } if to.contains(viewer) => belief.hear(twins, examined, matching),
            _ => {}
        }
    }

    pub fn spotted_after(&self, world: &World, deed: Deed, viewer: PlayerId, spotted: Bits) -> Bits {
        match deed {
            _ if world.secret_pieces.is_empty() => spotted,
            Deed::Moved => spotted - self.cards(),
            _ => spotted | (self.held_up(deed, viewer) & world.secret_pieces),
        }
    }

    /// Whether a player sees where the card was, and where it is now. `spotted` is as it was before the deed.
    pub fn ends_seen(
        &self,
        (program, memory): (&Program, &Memory),
        deed: Deed,
        spot: &Spot,
        (viewer, spotted): (PlayerId, Bits),
    ) -> [bool; 2] {
        let (world, card) = (&program.model.world, spot.card);
        // Not even its owner learns that a secret piece has been shown to someone else.
        if matches!(deed, Deed::Shown { to } if !to.contains(viewer))
            && world.secret_pieces.contains(card)
            && program.layout.is_cell(spot.place)
        {
            return [false; 2];
        } else if !world.secret_pieces.contains(card)
            || memory.owner(card).is_some_and(|owner| world.side_of(viewer).contains(owner))
            || self.held_up(deed, viewer).contains(card)
        {
            return [true; 2];
        }
        let was_seen = !program.layout.is_cell(spot.place) || spotted.contains(card);
        [was_seen, if matches!(deed, Deed::Moved) { !program.layout.is_cell(memory.place_of(card)) } else { was_seen }]
    }
}
