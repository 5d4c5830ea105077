//! Whose cards the screen may show.

use crate::bits::Bits;
use crate::engine::{GameInstance, View};
use crate::model::PlayerId;
use crate::session::Session;
use crate::web::view::animation::animation_steps;
use crate::web::view::scene::in_common;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Viewer {
    /// Only bots play, so nothing is hidden.
    Spectator,
    Player(PlayerId),
    /// The screen is changing hands, and shows only what all these people know.
    Shared(Bits),
}

pub struct Screen {
    pub viewer: Viewer,
    /// The player who sits at the bottom of the page.
    pub nearest: PlayerId,
}

impl Screen {
    pub fn new(session: &Session, people: Bits) -> Self {
        let viewer = match people.players().next() {
            None => Viewer::Spectator,
            Some(_) if have_secrets(session, people) => Viewer::Shared(people),
            Some(first) => Viewer::Player(first),
        };
        let mut screen = Self { viewer, nearest: people.players().next().unwrap_or_default() };
        screen.follow(session, people);
        screen
    }

    /// One that never changes hands.
    pub fn of(player: PlayerId) -> Self {
        Self { viewer: Viewer::Player(player), nearest: player }
    }

    /// Goes over to the person to move, if that shows nobody anything new.
    pub fn follow(&mut self, session: &Session, people: Bits) {
        if let Some(next) =
            session.to_move().filter(|&next| people.contains(next) && self.viewer != Viewer::Player(next))
            && !have_secrets(session, people)
        {
            self.viewer = Viewer::Player(next);
        }
    }

    /// Whom narration is for, or nothing while the screen is shared.
    pub fn reader(&self) -> Option<Option<PlayerId>> {
        match self.viewer {
            Viewer::Spectator => Some(None),
            Viewer::Player(player) => Some(Some(player)),
            Viewer::Shared(_) => None,
        }
    }

    /// Only with `remember` does it name cards that may no longer be looked at.
    pub fn view(&self, instance: &GameInstance, remember: bool) -> View {
        let view = |player: PlayerId| View::for_person(instance, player, remember);
        match self.viewer {
            Viewer::Spectator => View::of(instance, None),
            Viewer::Player(player) => view(player),
            Viewer::Shared(people) => {
                let common = |one, other| in_common(instance.world(), one, other);
                people.players().map(view).reduce(common).expect("several people share it")
            }
        }
    }
}

/// Whether one of them sees, or has been told, anything that another has not.
fn have_secrets(session: &Session, people: Bits) -> bool {
    let view = |person: PlayerId| View::of(session.instance(), Some(person));
    let histories: Vec<_> = session.steps().iter().map(|step| &step.history[..]).collect();
    let story = |person: PlayerId| {
        animation_steps(session.game(), &histories, Some(person)).into_iter().map(|part| part.lines).collect::<Vec<_>>()
    };
    let mut pairs = people.players().zip(people.players().skip(1));
    pairs.any(|(one, other)| view(one) != view(other) || story(one) != story(other))
}
