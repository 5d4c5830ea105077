//! One table's game, and what each command does to it.

pub mod command;
mod comparison;
mod guests;
mod history;
mod line;
mod questions;
mod reload;
pub mod reply;
mod screen;
mod seats;
mod story;
mod switches;
mod thought;
mod turns;
mod watched_files;
pub mod window;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::diagnostic::Problems;
use crate::model::PlayerId;
use crate::session::seats::Occupant;
use crate::session::{Saves, Session};
use crate::web::view::presentation::Presentation;
use command::{Command, Refusal, Request};
use comparison::Comparison;
pub use guests::Invitation;
use guests::Petition;
use line::Line;
use reload::Sources;
use reply::Reply;
use screen::{Screen, Viewer};
use seats::Seats;
use switches::switched;
use window::{Caller, Window};

pub struct Opening {
    /// The rule file or shipped game. A saved game has none: it carries its own rules.
    pub name: Option<String>,
    pub seed: u64,
    /// Whether each page begins by showing the cards that could be remembered.
    pub remember: bool,
    /// Once it is set, bots give up their search.
    pub stop: &'static AtomicBool,
}

pub struct Room {
    opening: Opening,
    sources: Sources,
    deals: u64,
    saves: Saves,
    line: Line,
    presentation: Arc<Presentation>,
    /// The games that a deal, a branch or an edit has replaced. Undo brings back the last.
    left: Vec<Line>,
    seats: Seats,
    windows: BTreeMap<Caller, Window>,
    invitation: Option<Invitation>,
    petition: Option<Petition>,
    /// Why a bot that moves unasked has not.
    halt: Option<String>,
    /// What has just become of the game, with the revision that brought it.
    notice: Option<(u64, String)>,
    comparison: Option<Comparison>,
    /// It counts the changes to the game, the games that have been on the table, and all that pages should hear of.
    version: u64,
    sitting: u64,
    revision: u64,
}

pub enum Answer {
    Now(Reply),
    /// It takes time, and needs nothing more of the room.
    Later(Box<dyn FnOnce() -> Result<Reply, Refusal> + Send>),
}

impl Room {
    /// A saved game that is over is shown from its start.
    pub fn open(
        session: Session,
        opening: Opening,
        saves: Saves,
        occupants: Vec<Occupant>,
        invitation: Option<Invitation>,
    ) -> Result<Self, Problems> {
        let (seats, sources) = (Seats::new(occupants), Sources::open(opening.name.as_deref(), &session)?);
        let window = Window::new(Screen::new(&session, seats.people()), opening.remember);
        let line = Line::new(session, sources.rules.clone(), 1, seats.people());
        let (left, petition, halt, notice, comparison) = Default::default();
        let mut room = Self {
            presentation: sources.present(&line)?,
            windows: BTreeMap::from([(Caller::Screen, window)]),
            opening,
            sources,
            deals: 1,
            saves,
            line,
            left,
            seats,
            invitation,
            petition,
            halt,
            notice,
            comparison,
            version: 1,
            sitting: 1,
            revision: 1,
        };
        room.admit_people()?;
        for caller in room.windows.keys().copied().collect::<Vec<_>>() {
            room.review(caller, room.line.session.instance().outcome().map(|_| 0));
        }
        Ok(room)
    }

    pub(super) fn invitation(&self) -> Option<&Invitation> {
        self.invitation.as_ref()
    }

    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn answer(&mut self, caller: Caller, request: Request) -> Result<Answer, Refusal> {
        if request.command.is_for_the_host() && !self.is_host(caller) {
            return Err(Refusal::OnlyTheHost);
        }
        // An edit may take the caller's seat away, so with invitations edits wait for `tend`.
        if matches!(request.command, Command::Look {} | Command::Poll {}) && self.invitation.is_none() {
            self.reload_if_changed();
        }
        if request.version.is_some_and(|version| version != self.version) {
            return Err(Refusal::Stale);
        }
        let reply = match request.command {
            Command::Preview { r#move } => return self.preview(caller, r#move),
            Command::Hint {} => return self.hint(caller),
            Command::Example {} => return self.example(caller),
            Command::Rulebook {} => return self.rulebook(caller),
            Command::Poll {} => self.pulse(caller),
            Command::Faces { names } => self.drawings(caller, &names)?,
            Command::Explain { action, effect } => self.explain(caller, action, effect)?,
            Command::Save {} => Reply::Saved { file: self.save()?.display().to_string() },
            Command::Compare { bots } => self.compare(bots.as_deref())?,
            Command::Cancel {} => self.cancel(caller),
            command => {
                let news_from = self.obey(caller, command)?;
                self.table(caller, news_from)
            }
        };
        Ok(Answer::Now(reply))
    }

    /// For the commands that give the table. Gives the first step that the page is to play out.
    fn obey(&mut self, caller: Caller, command: Command) -> Result<Option<usize>, Refusal> {
        let (version, mut news_from) = (self.version, None);
        match command {
            Command::Follow {} => return Ok(self.first_unseen(caller)),
            Command::Play { r#move } => news_from = self.play(caller, &r#move)?,
            Command::Advance {} => news_from = self.advance(caller)?,
            Command::Uncover {} => news_from = self.uncover(caller)?,
            Command::Review { moves } => news_from = self.review(caller, moves),
            Command::Remember { on } => self.window_mut(caller).remember = on,
            Command::Undo {} => self.undo(caller)?,
            Command::Branch {} => self.branch(caller)?,
            Command::Consent { agree } => self.consent(caller, agree)?,
            Command::Seat { player, who } => self.seat(player, &who)?,
            Command::Relink { player } => self.relink(player).map(|()| self.announce())?,
            Command::Deal {} => self.deal(|_, options| options)?,
            Command::House { name, on } => self.deal(|rules, options| switched(rules, options, &name, on))?,
            Command::Set { name, value } => self.deal(|_, mut options| {
                options.set(&name, &value);
                options
            })?,
            _ => return Ok(None),
        }
        if let (Caller::Screen, Some(window)) = (caller, self.windows.get_mut(&caller)) {
            if window.review.is_none() {
                window.screen.follow(&self.line.session, self.seats.people());
            }
            // Another tab shares this window, and must hear of whatever was done to it.
            if self.version == version {
                self.change();
            }
        }
        Ok(news_from)
    }

    /// Has the pages look again.
    fn announce(&mut self) {
        self.revision += 1;
    }

    /// After any change to the game, which voids whatever was about the game as it stood.
    fn change(&mut self) {
        self.version += 1;
        (self.petition, self.halt, self.notice) = Default::default();
        self.announce();
    }

    fn give_notice(&mut self, text: impl Into<String>) {
        self.notice = Some((self.revision, text.into()));
    }

    fn window(&self, caller: Caller) -> &Window {
        &self.windows[&caller]
    }

    fn window_mut(&mut self, caller: Caller) -> &mut Window {
        self.windows.get_mut(&caller).expect("only a seat with a window has a link")
    }

    /// The game as the caller's page shows it.
    fn shown(&self, caller: Caller) -> &Session {
        self.window(caller).review.as_ref().unwrap_or(&self.line.session)
    }

    fn earlier(&self, moves: usize) -> Session {
        let mut earlier = self.line.session.clone();
        earlier.go_to(moves);
        earlier
    }

    /// The person who has both the caller's screen and the move.
    fn mover(&self, caller: Caller) -> Result<PlayerId, Refusal> {
        let window = self.window(caller);
        let has_screen =
            |&player: &PlayerId| window.screen.viewer == Viewer::Player(player) && self.seats.people().contains(player);
        Ok(self
            .line
            .session
            .to_move()
            .filter(has_screen)
            .filter(|_| window.review.is_none())
            .ok_or("it is not your move")?)
    }
}
