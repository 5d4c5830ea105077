//! Leaving a game for another, going back to it, and saving it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Room;
use super::command::Refusal;
use super::guests::Retreat;
use super::line::Line;
use super::screen::Screen;
use super::switches::what_is_left;
use super::window::Caller;
use crate::bits::Bits;
use crate::diagnostic::Problems;
use crate::game::{Options, Rules};
use crate::session::{Saves, Session};

/// Games that Undo can go back to. An older one is saved instead.
const MOST_LEFT: usize = 50;

impl Room {
    /// Deals a new game with the present switches, once `change` has had them.
    pub(super) fn deal(&mut self, change: impl FnOnce(&Rules, Options) -> Options) -> Result<(), Problems> {
        let rules = self.sources.rules.clone();
        let options = change(&rules, what_is_left(&rules, &self.line.switches));
        let (game, limits) = (rules.build(&options)?, self.line.session.instance().limits());
        let session = Session::start(&game, &options, limits, self.opening.seed, self.deals + 1)?;
        self.move_on_to(Line::new(session, rules, self.deals + 1, self.seats.people()))?;
        self.deals += 1;
        self.retry_loading();
        if self.invitation.is_some() {
            self.give_notice("The host has dealt a new game.");
        } else if !self.left.is_empty() {
            self.give_notice("Undo goes back to the game that you left.");
        }
        Ok(())
    }

    /// Keeps the present game, if anyone could miss it.
    fn move_on_to(&mut self, line: Line) -> Result<(), Problems> {
        let old = self.sit_down(line)?;
        let was_watched_to_its_end = old.session.moves_made() > 0 && old.session.to_move().is_none();
        if old.pending_cut().is_none() && (old.has_a_person_moved() || was_watched_to_its_end) {
            self.keep(old);
        }
        Ok(())
    }

    pub(super) fn keep(&mut self, line: Line) {
        self.left.push(line);
        if self.left.len() > MOST_LEFT {
            let session = &self.left[0].session;
            let is_due = self.left[0].has_a_person_moved() && !self.saves.hold(session);
            if !is_due || self.saves.save_as_new(session, Path::new("")).is_ok() {
                self.left.remove(0);
                self.left[0].cut = None;
            }
        }
    }

    /// Puts a game on the table, and gives the one that was there.
    pub(super) fn sit_down(&mut self, line: Line) -> Result<Line, Problems> {
        self.check_hosts_seat(&line.session)?;
        self.presentation = self.sources.present(&line)?;
        self.line.session.seats = self.seats.names();
        self.seats.reset(line.session.game().program.layout.players);
        for (caller, window) in &mut self.windows {
            (window.review, window.last_sent, window.faces_shown) = Default::default();
            if *caller == Caller::Screen {
                window.screen = Screen::new(&line.session, self.seats.people());
            }
        }
        let old = std::mem::replace(&mut self.line, line);
        self.sitting += 1;
        self.change();
        self.halt = self.admit_people().err().map(|error| error.message);
        Ok(old)
    }

    /// To the caller's last choice or, for the host with none since a game was left, to that game.
    pub(super) fn way_back(&self, caller: Caller) -> Option<Retreat> {
        let own = if let Caller::Seat(player) = caller { Bits::single(player) } else { self.seats.people() };
        let choice = self.line.session.before_last_choice(|player| own.contains(player));
        let choice = choice.filter(|&moves| moves >= self.line.cut.as_ref().map_or(0, |cut| cut.moves_kept));
        let earlier = (self.is_host(caller) && !self.left.is_empty()).then_some(Retreat::ToEarlierGame);
        choice.map(Retreat::ToMove).or(earlier)
    }

    pub(super) fn undo(&mut self, caller: Caller) -> Result<(), Refusal> {
        self.petition_for(caller, self.way_back(caller).ok_or("there is no move of yours to take back")?)
    }

    pub(super) fn branch(&mut self, caller: Caller) -> Result<(), Refusal> {
        let moves = self.window(caller).review.as_ref().ok_or("no earlier move is on show")?.moves_made();
        self.petition_for(caller, Retreat::Branch(moves))
    }

    pub(super) fn retreat(&mut self, retreat: Retreat) -> Result<(), Refusal> {
        match retreat {
            Retreat::ToMove(moves) => {
                self.line.go_to(moves);
                self.windows.values_mut().for_each(|window| window.review = None);
                self.seats.reset(self.line.session.game().program.layout.players);
                self.change();
            }
            Retreat::Branch(moves) => {
                let mut branch = self.line.clone().with_cut(None);
                branch.go_to(moves);
                self.move_on_to(branch)?;
            }
            Retreat::ToEarlierGame => {
                let line = self.left.last().ok_or("there is no earlier game")?;
                let is_outdated = !Arc::ptr_eq(&line.rules, &self.sources.rules);
                let updated = is_outdated.then(|| self.whole_replay_of(line)).flatten();
                self.sit_down(updated.unwrap_or_else(|| line.clone()))?;
                self.left.pop();
            }
        }
        self.retry_loading();
        Ok(())
    }

    /// The file hides nothing, so it is written here and never sent to the page.
    pub(super) fn save(&mut self) -> Result<PathBuf, Problems> {
        self.line.session.seats = self.seats.names();
        Ok(self.saves.save(&self.line.session, None)?)
    }

    /// Gives the games that would be lost, the newest first: those that people moved in, and any game for `--record`.
    pub fn close(mut self) -> (Saves, Vec<Session>) {
        self.line.session.seats = self.seats.names();
        self.left.extend(self.line.pending_cut().is_none().then_some(self.line));
        let mut is_record_free = self.saves.has_record();
        let mut unsaved = Vec::new();
        for line in self.left.into_iter().rev() {
            let is_recorded = line.session.moves_made() > 0 && std::mem::take(&mut is_record_free);
            if (is_recorded || line.has_a_person_moved()) && !self.saves.hold(&line.session) {
                unsaved.push(line.session);
            }
        }
        (self.saves, unsaved)
    }
}
