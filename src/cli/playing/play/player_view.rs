//! What one person is shown. Unless they ask, that leaves out the cards that they could only remember.

use crate::bits::Bits;
use crate::engine::{EventKind, GameInstance, TraceEvent, View};
use crate::game::Game;
use crate::model::{Model, PlayerId, Type, World};
use crate::render::narration::Narrator;
use crate::session::Session;

pub struct PlayerView {
    /// Whoever watches bots play each other is nobody, and sees everything.
    pub player: Option<PlayerId>,
    narrator: Narrator<'static>,
    /// The cards that they could look at before the next step.
    visible: Bits,
    /// What has happened since they last had the screen.
    pub unread: Vec<String>,
}

impl PlayerView {
    pub fn new(game: &Game, player: Option<PlayerId>) -> Self {
        Self { player, narrator: Narrator::owning(game, player), visible: Bits::EMPTY, unread: Vec::new() }
    }

    /// Takes in the last step.
    pub fn witness(&mut self, session: &Session, remembers: bool) {
        let step = session.last_step();
        let mut history = step.history.clone();
        if let Some(player) = self.player {
            let before = std::mem::replace(&mut self.visible, session.instance().visible_to(player));
            if !remembers {
                forget(session.game().model(), &mut history, player, before | self.visible);
            }
            if step.player == Some(player) {
                self.unread.clear();
            }
        }
        self.unread.extend(self.narrator.tell(&history));
    }

    /// With their hands sorted, as a person would hold them.
    pub fn view(&self, world: &World, instance: &GameInstance, remembers: bool) -> View {
        let Some(player) = self.player else { return View::of(instance, None) };
        let mut view = View::for_person(instance, player, remembers);
        for (place, pile) in view.piles.iter_mut_enumerated() {
            if world
                .zone_at(place)
                .is_some_and(|zone| zone.is_hand() && zone.viewers == Bits::single(player) && world.players.len() > 1)
            {
                pile.sort_by_key(|card| card.card);
            }
        }
        view
    }
}

/// Takes from the history the names of cards that were never before the player's eyes during it.
fn forget(model: &Model, history: &mut [TraceEvent], player: PlayerId, visible: Bits) {
    let world = &model.world;
    let is_shown = |what: &EventKind| match what {
        EventKind::Moved { to, face_up, .. } => {
            *face_up || world.zone_at(*to).is_some_and(|zone| zone.viewers.contains(player))
        }
        EventKind::Shown { to, .. } => to.contains(player),
        _ => true,
    };
    let shown = history.iter().filter(|event| is_shown(&event.kind));
    let glimpsed = shown.fold(visible, |all, event| all | event.kind.cards());
    let is_forgotten = |word: &str| {
        let copies = world.cards_called(word.split('/').next().unwrap_or(word));
        !copies.is_empty() && (copies & glimpsed).is_empty()
    };
    for event in history {
        event.known[player] &= glimpsed;
        if let EventKind::Decided { seen, words, chosen, .. } = &mut event.kind {
            seen[player] &= glimpsed;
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
