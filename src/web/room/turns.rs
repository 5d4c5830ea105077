//! Moves, seats and the slider. Those that have something to play out give the first step that the page has yet to see.

use super::Room;
use super::command::Refusal;
use super::screen::{Screen, Viewer};
use super::window::Caller;
use crate::engine::Rng;

impl Room {
    pub(super) fn play(&mut self, caller: Caller, text: &str) -> Result<Option<usize>, Refusal> {
        self.mover(caller)?;
        match self.line.play(text) {
            // The reason quotes the rule file.
            Err(_) if !self.is_host(caller) => return Err("that is not a legal move now".into()),
            played => played?,
        }
        self.seats.follow(&self.line.session);
        self.change();
        Ok(Some(self.line.session.moves_made()))
    }

    pub(super) fn seat(&mut self, player: usize, who: &str) -> Result<(), Refusal> {
        let people = self.seats.people();
        self.seats.change(player, who)?;
        self.change();
        // Whoever hands the last seat to a bot goes on watching from it.
        let has_other_people = self.seats.people() != people && !self.seats.people().is_empty();
        if let Some(window) = self.windows.get_mut(&Caller::Screen).filter(|_| has_other_people) {
            (window.screen, window.review) = (Screen::new(&self.line.session, self.seats.people()), None);
        }
        Ok(self.admit_people()?)
    }

    /// With invitations bots move unasked, and this only has one try again.
    pub(super) fn advance(&mut self, caller: Caller) -> Result<Option<usize>, Refusal> {
        if self.invitation.is_some() {
            self.halt.take().inspect(|_| self.announce());
            return Ok(self.first_unseen(caller));
        }
        let is_live = self.window(caller).review.is_none();
        let player = self.line.session.to_move().filter(|_| is_live).ok_or("nobody is to move")?;
        if self.mover(caller).is_ok() {
            return Err("it is your move".into());
        }
        let rng = Rng::for_player(self.opening.seed, self.line.number, player);
        if !self.seats.play_bot(player, &mut self.line.session, rng, self.opening.stop)? {
            self.window_mut(caller).screen.viewer = Viewer::Shared(self.seats.people());
            return Ok(None);
        }
        Ok(Some(self.line.session.moves_made()))
    }

    /// The newcomer is shown what has happened since their last move.
    pub(super) fn uncover(&mut self, caller: Caller) -> Result<Option<usize>, Refusal> {
        let (Viewer::Shared(people), Some(player)) = (self.window(caller).screen.viewer, self.line.session.to_move())
        else {
            return Err("the screen is not changing hands".into());
        };
        if !people.contains(player) {
            return Err("a bot is to move".into());
        }
        let window = self.window_mut(caller);
        (window.screen, window.review) = (Screen::of(player), None);
        Ok(Some(self.line.session.steps().iter().rposition(|step| step.player == Some(player)).unwrap_or(0) + 1))
    }

    pub(super) fn review(&mut self, caller: Caller, moves: Option<usize>) -> Option<usize> {
        let before = self.shown(caller).moves_made();
        let earlier = moves.filter(|&moves| moves < self.line.session.moves_made()).map(|moves| self.earlier(moves));
        self.window_mut(caller).review = earlier;
        Some(before + 1).filter(|&next| next == self.shown(caller).moves_made())
    }

    pub(super) fn first_unseen(&self, caller: Caller) -> Option<usize> {
        let (session, sent) = (self.shown(caller), self.window(caller).last_sent.as_ref()?);
        (session.passes_through(sent) && !session.stands_at(sent)).then(|| sent.moves_made() + 1)
    }
}
