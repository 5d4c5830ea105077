//! Follows the notes of the traced code, to keep knowledge and history.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use typed_index_collections::TiVec;

use super::events::{Audience, EventKind, TraceEvent};
use super::handling::{Deed, Handling, Spot, by_back};
use crate::bits::Bits;
use crate::bytecode::layout::ON_BOARD;
use crate::bytecode::program::{Note, Program, Slot};
use crate::engine::knowledge::Knowledge;
use crate::engine::moves::Move;
use crate::engine::state::Memory;
use crate::limits::{HAPPENINGS, TRACKED_CARD_MOVES};
use crate::model::world::{ACTIVE, TURN_NUMBER};
use crate::model::{CardId, PlaceId, PlayerId, World};
use crate::source::Span;
use std::sync::Arc;

pub struct Tracer {
    pub knowledge: Knowledge,
    pub history: Vec<TraceEvent>,
    /// All that has been said to some players only.
    pub confided: Arc<Vec<Arc<TraceEvent>>>,
    pub twins: TiVec<CardId, Bits>,
    pub handling: Handling,
    /// The times that cards have been moved, turned, shown or shuffled in this turn, since the last decision.
    card_moves: usize,
}

/// For each card, those that nobody could tell from it.
pub fn all_twins(world: &World) -> TiVec<CardId, Bits> {
    let mut alike = BTreeMap::<_, Bits>::new();
    world.cards.iter_enumerated().for_each(|(id, card)| alike.entry((card.face, card.owner)).or_default().insert(id));
    world.cards.iter().map(|card| alike[&(card.face, card.owner)]).collect()
}

impl Tracer {
    pub fn new(program: &Program) -> Self {
        let (history, confided, handling, card_moves) = Default::default();
        Self {
            knowledge: Knowledge::new(program),
            history,
            confided,
            twins: all_twins(&program.model.world),
            handling,
            card_moves,
        }
    }

    pub fn start_from(&mut self, program: &Program, memory: &Memory, remembered: &[(PlayerId, Bits)]) {
        let world = &program.model.world;
        let on_the_table: Bits = world.cards.keys().filter(|&card| !world.is_unseen(memory.place_of(card))).collect();
        for player in world.players.keys() {
            let recalled =
                remembered.iter().filter(|(who, _)| *who == player).fold(Bits::EMPTY, |all, (_, cards)| all | *cards);
            self.mix(
                program,
                memory,
                player,
                on_the_table - memory.in_sight(program, player) - memory.concealed_from(program, player) - recalled,
            );
        }
    }

    fn mix(&mut self, program: &Program, memory: &Memory, player: PlayerId, cards: Bits) {
        let belief = &mut self.knowledge.beliefs[player];
        by_back(&program.model.world, memory, cards).into_iter().for_each(|alike| belief.mix(&self.twins, alike));
    }

    /// The secret pieces whose places the player does not see.
    pub fn concealed_from(&self, program: &Program, memory: &Memory, player: PlayerId) -> Bits {
        memory.concealed_from(program, player) - self.knowledge.beliefs[player].spotted
    }

    /// The cards that the player can name where they lie.
    pub fn known_to(&self, program: &Program, memory: &Memory, player: PlayerId) -> Bits {
        self.knowledge.beliefs[player].known - self.concealed_from(program, memory, player)
    }

    /// Tracking cards is slow, so a rule that moves them for ever must not be followed all the way.
    pub fn is_left_behind(&self) -> bool {
        self.card_moves > TRACKED_CARD_MOVES
    }

    /// Takes the game up again after notes that were missed. Players then know just what they can see.
    pub fn catch_up(&mut self, program: &Program, memory: &Memory, span: Span) {
        (self.knowledge, self.card_moves) = (Knowledge::new(program), 0);
        self.start_from(program, memory, &[]);
        let remark = said("too many cards move to follow them, so players know only what they now see".to_string());
        self.history.push(self.event(program, memory, remark, span, Audience::Everyone));
    }

    fn event(&self, program: &Program, memory: &Memory, kind: EventKind, span: Span, audience: Audience) -> TraceEvent {
        let known = self.knowledge.beliefs.keys().map(|player| self.known_to(program, memory, player)).collect();
        TraceEvent { kind, span, known, audience }
    }

    fn record(&mut self, program: &Program, memory: &Memory, kind: EventKind, span: Span, audience: Audience) {
        let (kind, audience) = match self.history.len().cmp(&HAPPENINGS) {
            Ordering::Less => (kind, audience),
            Ordering::Equal => {
                (said("more happens before the next choice than can be told".to_string()), Audience::Everyone)
            }
            Ordering::Greater => return,
        };
        let event = self.event(program, memory, kind, span, audience);
        if let (EventKind::Said { .. }, Audience::Private(_)) = (&event.kind, audience) {
            Arc::make_mut(&mut self.confided).push(Arc::new(event.clone()));
        }
        self.history.push(event);
    }

    pub fn decided(
        &mut self,
        program: &Program,
        memory: &Memory,
        player: PlayerId,
        chosen: Move,
        words: Vec<String>,
        sealed: bool,
    ) {
        self.card_moves = 0;
        self.knowledge.beliefs.iter_mut().for_each(|belief| belief.on_show = Bits::EMPTY);
        // Everyone sees which cell a card is chosen from, so those who know that card know the choice.
        let on_board = memory.cards(&program.layout, ON_BOARD);
        let seen = program
            .model
            .world
            .players
            .keys()
            .map(|viewer| memory.in_sight(program, viewer) | (self.known_to(program, memory, viewer) & on_board))
            .collect();
        let span = chosen.action.map_or(program.model.turn.span, |action| program.model.actions[action].span);
        let cards: Bits = chosen.cards(&program.model).collect();
        self.handling.decided(program, memory, player, cards);
        let spot = |card: CardId| {
            let height = memory.height_of(&program.layout, card, Bits::EMPTY);
            (card, format!("{}/{}", program.model.world.place_name(memory.place_of(card)), height + 1))
        };
        let pointed_at =
            memory.as_they_lie(&program.layout, cards & self.handling.pointed_at()).into_iter().map(spot).collect();
        let decided = EventKind::Decided { player, chosen, words, seen, pointed_at, sealed };
        self.record(program, memory, decided, span, Audience::Everyone);
    }

    pub fn note(&mut self, program: &Program, memory: &Memory, number: u32) {
        let (layout, world, (note, span)) = (&program.layout, &program.model.world, &program.notes[number as usize]);
        let values = |slots: &[Slot]| slots.iter().map(|&slot| (slot.ty, memory.read(layout, slot))).collect();
        self.card_moves =
            if matches!(note, Note::Turn) { 0 } else { self.card_moves + usize::from(note.handles_cards()) };
        if let Some(deed) = self.handling.note(program, memory, note) {
            return self.deed(program, memory, deed, *span);
        }
        let mut audience = Audience::Everyone;
        let kind = match note {
            Note::Shuffled { zone } => {
                let zone = memory.id(*zone);
                for player in world.players.keys() {
                    self.mix(
                        program,
                        memory,
                        player,
                        memory.cards_in(layout, world.zone_place(zone)) - memory.in_sight(program, player),
                    );
                    self.knowledge.beliefs[player].on_show -= memory.cards_in(layout, world.zone_place(zone));
                }
                EventKind::Shuffled { zone }
            }
            Note::Picked { value, is_secret } => {
                audience = if *is_secret { Audience::Private(Bits::EMPTY) } else { audience };
                EventKind::Picked(value.ty, memory.read(layout, *value))
            }
            Note::Assigned { variable, index } => {
                let index: usize = memory.id(*index);
                let viewers = world.variables[*variable].viewers.as_ref();
                audience = viewers.map_or(audience, |viewers: &Vec<Bits>| Audience::Private(viewers[index].narrowed()));
                EventKind::Assigned { variable: *variable, index, value: memory.variable(program, *variable, index) }
            }
            Note::Captured { card } => {
                let card = memory.id(*card);
                if world.secret_pieces.contains(card) {
                    let sees = |&player: &PlayerId| !self.concealed_from(program, memory, player).contains(card);
                    audience = Audience::Private(world.players.keys().filter(sees).collect());
                }
                EventKind::Captured { card, place: memory.place_of(card), owner: memory.owner(card) }
            }
            Note::Turn => EventKind::Turn {
                number: memory.variable(program, TURN_NUMBER, 0).one(),
                player: memory.variable(program, ACTIVE, 0).id(),
            },
            Note::Step(name) => EventKind::Step(name.clone()),
            Note::Unsealed { player } => EventKind::Unsealed { player: *player },
            Note::Cancelled { action } => EventKind::Cancelled { action: *action },
            Note::Event { event, values: slots } => EventKind::Event { event: *event, values: values(slots) },
            Note::Waits { effect, values: slots } => EventKind::Waits { effect: *effect, values: values(slots) },
            Note::Phase(phase) => EventKind::Phase(*phase),
            Note::Effect { effect, values: slots } => EventKind::Effect { effect: *effect, values: values(slots) },
            Note::EffectDone => EventKind::EffectDone,
            Note::Declined { effect, cards } => EventKind::Declined {
                effect: *effect,
                cards: cards.map_or(Bits::EMPTY, |cards| memory.cards(layout, cards)),
            },
            Note::Say { texts, values: slots, to } => {
                audience = to.map_or(audience, |to| Audience::Private(memory.players(to).narrowed()));
                EventKind::Said { texts: texts.clone(), values: values(slots) }
            }
            Note::Taking { .. } | Note::Dealing { .. } | Note::Moved | Note::Turned => return,
            Note::Show { .. } | Note::Reveal { .. } | Note::Hint { .. } => return,
            Note::Answer { .. }
            | Note::Reads(_)
            | Note::Keeps { .. }
            | Note::Releases(_)
            | Note::Asking(_)
            | Note::Unable => return,
        };
        self.record(program, memory, kind, *span, audience);
    }

    /// Updates every player for what has been done with some cards.
    fn deed(&mut self, program: &Program, memory: &Memory, deed: Deed, span: Span) {
        let (world, handling, mut partly) = (&program.model.world, &self.handling, Vec::new());
        for (player, belief) in self.knowledge.beliefs.iter_mut_enumerated() {
            let ends = |spot: &Spot| handling.ends_seen((program, memory), deed, spot, (player, belief.spotted));
            if handling.spots.iter().any(|spot| ends(spot) != [true; 2]) {
                partly.push((player, handling.spots.iter().map(|spot| (*spot, ends(spot))).collect::<Vec<_>>()));
            }
            for mixed in handling.mixes((program, memory), deed, (player, belief), &self.twins) {
                belief.mix(&self.twins, mixed);
            }
            handling.show((program, memory), deed, (player, belief), &self.twins);
        }
        let in_full = match deed {
            Deed::Hinted { to, .. } => to,
            _ => world.players.keys().filter(|&player| partly.iter().all(|one| one.0 != player)).collect(),
        };
        let audience = if in_full.len() == world.players.len() {
            Audience::Everyone
        } else {
            Audience::Private(in_full.narrowed())
        };
        self.record(program, memory, whole(program, memory, deed, &handling.spots), span, audience);
        for (player, spots) in partly {
            let seen: Vec<Spot> = spots.iter().filter(|(_, ends)| *ends == [true; 2]).map(|(spot, _)| *spot).collect();
            let halves =
                spots.iter().filter_map(|(spot, ends)| half_seen(world, spot, memory.place_of(spot.card), *ends));
            for kind in (!seen.is_empty()).then(|| whole(program, memory, deed, &seen)).into_iter().chain(halves) {
                self.record(program, memory, kind, span, Audience::Only(player));
            }
        }
    }
}

fn said(text: String) -> EventKind {
    EventKind::Said { texts: [text].into(), values: Vec::new() }
}

fn whole(program: &Program, memory: &Memory, deed: Deed, spots: &[Spot]) -> EventKind {
    let (layout, cards): (_, Vec<_>) = (&program.layout, spots.iter().map(|spot| (spot.card, spot.place)).collect());
    match deed {
        Deed::Moved => {
            let (first, to) = (cards[0].0, memory.place_of(cards[0].0));
            let under = cards.iter().all(|&(card, _)| Some(card) != memory.top(layout, to));
            EventKind::Moved { to, under, face_up: memory.is_face_up(first), cards }
        }
        Deed::Turned => EventKind::Turned { face_up: memory.is_face_up(cards[0].0), cards },
        Deed::Shown { to } => EventKind::Shown { cards, to },
        Deed::Revealed { .. } => EventKind::Shown { cards, to: Bits::below(layout.players) },
        Deed::Hinted { examined, matching, .. } => {
            let spot =
                |card| (card, memory.place_of(card), memory.height_of(layout, card, program.model.world.secret_pieces));
            EventKind::Hinted { cards: memory.as_they_lie(layout, examined).into_iter().map(spot).collect(), matching }
        }
    }
}

/// What a player is told of a secret piece that they see at only one end of its way.
fn half_seen(world: &World, spot: &Spot, to: PlaceId, ends: [bool; 2]) -> Option<EventKind> {
    let (place, verb) = match ends {
        [true, false] => (spot.place, "slips out of sight from"),
        [false, true] => (to, "comes from the board to"),
        _ => return None,
    };
    (!world.is_unseen(place))
        .then(|| said(format!("a {} {verb} {}", world.card_name(spot.card), world.place_name(place))))
}
