//! What one person is shown. Unless they ask, that leaves out the cards that they could only remember.

use crate::bits::Bits;
use crate::engine::{GameInstance, View};
use crate::game::Game;
use crate::model::{PlayerId, World};
use crate::render::forgetting::{glimpsed, keep_only};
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
                let seen = glimpsed(&session.game().model().world, &history, player);
                keep_only(session.game().model(), &mut history, player, before | self.visible | seen);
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
