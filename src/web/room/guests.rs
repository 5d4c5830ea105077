//! A table at which each person has a page of their own: links, going back by consent, and bots that move unasked.

use serde::Serialize;

use super::Room;
use super::command::Refusal;
use super::screen::Screen;
use super::window::{Caller, Window};
use crate::bits::Bits;
use crate::diagnostic::{Diagnostic, Problems};
use crate::engine::Rng;
use crate::model::PlayerId;
use crate::session::Session;
use crate::web::links::{Links, qr_code};

#[derive(Clone)]
pub struct Invitation {
    pub links: Links,
    pub host: PlayerId,
}

/// Where a game can be taken back to.
#[derive(Clone, Copy)]
pub enum Retreat {
    ToMove(usize),
    /// The same, but the game as it is can be come back to.
    Branch(usize),
    /// The one that was left last.
    ToEarlierGame,
}

/// It lapses when the game changes.
pub struct Petition {
    by: PlayerId,
    retreat: Retreat,
    /// Those who have yet to agree.
    awaited: Bits,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PetitionStatus {
    by: usize,
    /// The moves that it would take back. Without any, it is for the game before.
    moves: Option<usize>,
    awaited: Vec<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SeatLink {
    player: usize,
    address: String,
    /// The rows of its QR code, with `1` for dark.
    code: Vec<String>,
}

impl Room {
    pub(super) fn is_host(&self, caller: Caller) -> bool {
        self.invitation.as_ref().is_none_or(|invitation| caller == Caller::Seat(invitation.host))
    }

    /// Gives the host and each person a link and a window, and takes away any others.
    pub(super) fn admit_people(&mut self) -> Result<(), Diagnostic> {
        let Some(Invitation { links, host }) = &self.invitation else { return Ok(()) };
        let admitted = self.seats.people() | Bits::single(*host);
        self.windows.retain(|caller, _| matches!(caller, Caller::Seat(player) if admitted.contains(*player)));
        for player in admitted.players() {
            self.windows
                .entry(Caller::Seat(player))
                .or_insert_with(|| Window::new(Screen::of(player), self.opening.remember));
        }
        links.keep_for(admitted).map_err(|error| Diagnostic::unplaced(format!("cannot make a link: {error}")))
    }

    /// Without a seat, the host would have to be shown another's cards.
    pub(super) fn check_hosts_seat(&self, session: &Session) -> Result<(), Problems> {
        let players = session.game().program.layout.players;
        match self.invitation.as_ref().filter(|invitation| invitation.host.index() >= players) {
            Some(_) => Err(Problems::error("these rules have too few players for the host to keep their seat")),
            None => Ok(()),
        }
    }

    pub(super) fn relink(&mut self, player: usize) -> Result<(), Refusal> {
        let Invitation { links, host } = self.invitation.as_ref().ok_or("this table has no links")?;
        let guest = self.seats.people().players().find(|person| person.index() == player && person != host);
        links.revoke(guest.ok_or("no guest has that seat")?);
        Ok(self.admit_people()?)
    }

    /// Those of the guests, for the host to hand out.
    pub(super) fn links_for(&self, caller: Caller) -> Vec<SeatLink> {
        let Some(Invitation { links, host }) = self.invitation.as_ref().filter(|_| self.is_host(caller)) else {
            return Vec::new();
        };
        let link = |(player, address): (PlayerId, String)| {
            let row = |row: Vec<bool>| row.into_iter().map(|is_dark| if is_dark { '1' } else { '0' }).collect();
            SeatLink { player: player.index(), code: qr_code(&address).into_iter().map(row).collect(), address }
        };
        links.all().into_iter().filter(|(player, _)| player != host).map(link).collect()
    }

    /// Goes back at once if there is nobody else to ask.
    pub(super) fn petition_for(&mut self, caller: Caller, retreat: Retreat) -> Result<(), Refusal> {
        let Caller::Seat(by) = caller else { return self.retreat(retreat) };
        if self.petition.is_some() {
            return Err("a request to go back is already waiting for an answer".into());
        }
        self.petition = Some(Petition { by, retreat, awaited: self.seats.people() });
        self.consent(caller, true)
    }

    pub(super) fn consent(&mut self, caller: Caller, agrees: bool) -> Result<(), Refusal> {
        let (Caller::Seat(player), Some(mut petition)) = (caller, self.petition.take()) else {
            return Err("nobody is asking to go back".into());
        };
        self.announce();
        petition.awaited.remove(player);
        if !agrees {
            let name = &self.line.session.game().model().world.players[player].name;
            let deed = if player == petition.by { "no longer wants to go back" } else { "does not agree to go back" };
            self.give_notice(format!("{name} {deed}."));
        } else if petition.awaited.is_empty() {
            self.retreat(petition.retreat)?;
        } else {
            self.petition = Some(petition);
        }
        Ok(())
    }

    pub(super) fn petition_status(&self) -> Option<PetitionStatus> {
        let Petition { by, retreat, awaited } = self.petition.as_ref()?;
        let moves = match retreat {
            Retreat::ToMove(moves) | Retreat::Branch(moves) => Some(self.line.session.moves_made() - moves),
            Retreat::ToEarlierGame => None,
        };
        Some(PetitionStatus { by: by.index(), moves, awaited: awaited.iter().collect() })
    }

    /// Does what nobody has asked for: it lets bots move, and takes up edits. Gives whether a bot is thinking.
    pub fn tend(&mut self) -> bool {
        if self.invitation.is_none() {
            return false;
        }
        self.reload_if_due();
        // A move would put an end to the petition.
        if self.petition.is_some() || self.halt.is_some() {
            return false;
        }
        match self.seats.finish_thinking(&mut self.line.session) {
            Ok(false) => {}
            Ok(true) => self.change(),
            Err(error) => self.halt_for(error),
        }
        if let Some(player) = self.line.session.to_move().filter(|_| self.halt.is_none()) {
            let rng = Rng::for_player(self.opening.seed, self.line.number, player);
            self.seats.start_thinking(player, &self.line.session, rng).unwrap_or_else(|error| self.halt_for(error));
        }
        self.seats.is_thinking()
    }

    fn halt_for(&mut self, error: Diagnostic) {
        self.halt = Some(error.message);
        self.announce();
    }
}
