//! A history for a person who must do their own remembering.

use crate::bits::Bits;
use crate::engine::{EventKind, TraceEvent};
use crate::model::{Model, PlayerId, Type, World};

/// The cards that come before the player's eyes during it.
pub fn glimpsed(world: &World, history: &[TraceEvent], player: PlayerId) -> Bits {
    let is_shown = |what: &EventKind| match what {
        EventKind::Moved { to, face_up, .. } => {
            *face_up || world.zone_at(*to).is_some_and(|zone| zone.viewers.contains(player))
        }
        EventKind::Shown { to, .. } => to.contains(player),
        _ => true,
    };
    history.iter().filter(|event| is_shown(&event.kind)).fold(Bits::EMPTY, |all, event| all | event.kind.cards())
}

/// Takes from the player the names of all but these cards.
pub fn keep_only(model: &Model, history: &mut [TraceEvent], player: PlayerId, kept: Bits) {
    let is_forgotten = |word: &str| {
        let copies = model.world.cards_called(word.split('/').next().unwrap_or(word));
        !copies.is_empty() && (copies & kept).is_empty()
    };
    for event in history {
        event.known[player] &= kept;
        if let EventKind::Decided { seen, words, chosen, .. } = &mut event.kind {
            seen[player] &= kept;
            let types = chosen.typed_choices(model).map(|(ty, _)| ty);
            for (choice, _) in
                words[1..].iter_mut().zip(types).filter(|(_, ty)| matches!(*ty, Type::CARD | Type::CARDS))
            {
                let cards = choice.split('+').map(|word| if is_forgotten(word) { "?" } else { word });
                *choice = cards.collect::<Vec<_>>().join("+");
            }
        }
    }
}
