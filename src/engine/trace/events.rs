//! What happened in a traced game, with who knew which cards at the time.

use std::sync::Arc;

use typed_index_collections::TiVec;

use crate::bits::Bits;
use crate::engine::moves::Move;
use crate::model::{CardId, PlaceId, PlayerId, Type, Value, VariableId, ZoneId};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct TraceEvent {
    pub kind: EventKind,
    /// The rule that did it.
    pub span: Span,
    /// For each player, the cards that they could name just afterwards.
    pub known: TiVec<PlayerId, Bits>,
    pub audience: Audience,
}

/// Who gets to know of an event.
#[derive(Clone, Copy, Debug)]
pub enum Audience {
    Everyone,
    /// These players, and whoever is shown everything.
    Private(Bits<1>),
    /// It is what one player makes of an event that others see more of.
    Only(PlayerId),
}

pub type Values = Vec<(Type, Value)>;

#[derive(Clone, Debug)]
pub enum EventKind {
    Turn {
        number: i64,
        player: PlayerId,
    },
    /// `words` are the choices as the mover says them, and `seen` the cards that each player saw being chosen.
    Decided {
        player: PlayerId,
        chosen: Move,
        words: Vec<String>,
        seen: TiVec<PlayerId, Bits>,
        /// The cards that were chosen by pointing at their backs, each with where it lay.
        pointed_at: Vec<(CardId, String)>,
        sealed: bool,
    },
    /// A choice made at once with others is carried out.
    Unsealed {
        player: PlayerId,
    },
    Cancelled {
        action: usize,
    },
    /// Each card with the place that it came from.
    Moved {
        cards: Vec<(CardId, PlaceId)>,
        to: PlaceId,
        under: bool,
        face_up: bool,
    },
    /// Each card with its place.
    Turned {
        cards: Vec<(CardId, PlaceId)>,
        face_up: bool,
    },
    Shuffled {
        zone: ZoneId,
    },
    Picked(Type, Value),
    Shown {
        cards: Vec<(CardId, PlaceId)>,
        to: Bits,
    },
    /// Each card that was examined, with its place and height.
    Hinted {
        cards: Vec<(CardId, PlaceId, usize)>,
        matching: Bits,
    },
    Assigned {
        variable: VariableId,
        index: usize,
        value: Value,
    },
    Captured {
        card: CardId,
        place: PlaceId,
        owner: Option<PlayerId>,
    },
    Said {
        texts: Arc<[String]>,
        values: Values,
    },
    Step(Arc<str>),
    Event {
        event: usize,
        values: Values,
    },
    Waits {
        effect: usize,
        values: Values,
    },
    Phase(usize),
    Effect {
        effect: usize,
        values: Values,
    },
    EffectDone,
    /// The effect's condition did not hold: for these cards, if it is a card's rule.
    Declined {
        effect: usize,
        cards: Bits,
    },
}

impl EventKind {
    /// The cards that onlookers could watch this happen to.
    pub fn cards(&self) -> Bits {
        match self {
            EventKind::Moved { cards, .. } | EventKind::Turned { cards, .. } | EventKind::Shown { cards, .. } => {
                cards.iter().map(|(card, _)| *card).collect()
            }
            _ => Bits::EMPTY,
        }
    }
}

impl TraceEvent {
    pub fn reaches(&self, viewer: Option<PlayerId>) -> bool {
        match self.audience {
            Audience::Everyone => true,
            Audience::Private(players) => viewer.is_none_or(|viewer| players.contains(viewer)),
            Audience::Only(player) => viewer == Some(player),
        }
    }

    /// The cards that may be named to `viewer`, or all of them to no one in particular.
    pub fn known_to(&self, viewer: Option<PlayerId>) -> Bits {
        viewer.map_or(Bits([u64::MAX; _]), |viewer| self.known[viewer])
    }
}
