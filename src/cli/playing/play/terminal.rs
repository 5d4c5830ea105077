//! Passes the move from seat to seat, and the screen from person to person.

use super::autosaver::Autosaver;
use super::input::{Input, Typed};
use super::player_view::PlayerView;
use crate::bits::Bits;
use crate::bots::Bots;
use crate::bots::Spec;
use crate::cli::args::heading;
use crate::cli::playing::showing::failure;
use crate::cli::{Output, remark, write_lines};
use crate::diagnostic::Problems;
use crate::engine::EventKind;
use crate::game::Game;
use crate::model::PlayerId;
use crate::render::board;
use crate::render::style::{DIM, player_name, styled};
use crate::render::verdict;
use crate::session::Session;
use crate::session::seats;
use crate::session::seats::Occupant;
use crate::source::printable;

pub struct Terminal<'a> {
    pub(super) autosaver: &'a Autosaver,
    pub(super) game: Game,
    pub(super) seed: u64,
    /// Whether people are shown what they could remember.
    pub(super) remembers: bool,
    pub(super) bots: Bots,
    pub(super) adviser: Spec,
    /// Never empty.
    views: Vec<PlayerView>,
    /// The one whom the screen is for.
    holder: Option<usize>,
    /// Whether one person has ever known what another should not.
    has_secrets: bool,
    pub(super) input: Input,
    pub(super) out: Output<'a>,
}

impl<'a> Terminal<'a> {
    pub fn new(
        autosaver: &'a Autosaver,
        seats: &[Occupant],
        seed: u64,
        remembers: bool,
        out: Output<'a>,
    ) -> anyhow::Result<Self> {
        let game = autosaver.session().game().clone();
        let bots = Bots::new(&game, seats.iter().map(Occupant::bot)).map_err(Problems::from)?;
        let seat = |(player, seat): (usize, &Occupant)| {
            format!("{}: {}", player_name(&game.model().world, player.into()), printable(&seat.to_string()))
        };
        writeln!(out, "{}", heading(&game))?;
        writeln!(out, "{}", seats.iter().enumerate().map(seat).collect::<Vec<_>>().join(", "))?;
        writeln!(out, "{}\n", styled(DIM, "Type a move or its number, or `help`."))?;
        let adviser = seats::adviser(seats, seats::USUAL_BOT);
        let (views, input) = (Vec::new(), Input::open()?);
        Ok(Self {
            autosaver,
            game,
            seed,
            remembers,
            bots,
            adviser,
            views,
            holder: None,
            has_secrets: false,
            input,
            out,
        })
    }

    /// Until the game is over or the people leave.
    pub fn play(mut self) -> anyhow::Result<()> {
        self.retell();
        // A lone person has the screen from the start.
        self.holder = (self.views.len() == 1).then_some(0);
        loop {
            self.tell_holder()?;
            let to_move = self.autosaver.session().to_move();
            let goes_on = match to_move {
                Some(player) if self.bots.plays(player) => {
                    self.out.flush()?;
                    let decided = self.bots.decide(self.autosaver.session().instance(), self.autosaver.stop);
                    let Some(decision) = decided.map_err(Problems::from)? else { self.autosaver.interrupt() };
                    self.make_move(decision.index);
                    true
                }
                Some(player) => self.hand_over(player)? && self.converse()?,
                None => self.conclude()?,
            };
            if !goes_on {
                return Ok(self.out.flush()?);
            }
        }
    }

    pub(super) fn make_move(&mut self, index: usize) {
        let autosaver = self.autosaver;
        autosaver.change(|session| session.play_index(index));
        self.witness(&autosaver.session());
    }

    /// Takes people and bots through the game from its start, as is needed after `--resume` and `undo`.
    pub(super) fn retell(&mut self) {
        let mut people: Vec<_> = self.bots.0.keys().filter(|&player| !self.bots.plays(player)).map(Some).collect();
        people.extend(people.is_empty().then_some(None));
        self.views = people.into_iter().map(|player| PlayerView::new(&self.game, player)).collect();
        self.bots.begin(self.seed, 1);
        let mut past = self.autosaver.session().clone();
        let moves = past.rewind();
        self.witness(&past);
        for step in moves {
            past.redo(&step);
            self.witness(&past);
        }
    }

    fn witness(&mut self, session: &Session) {
        let (instance, history) = (session.instance(), &session.last_step().history);
        self.views.iter_mut().for_each(|view| view.witness(session, self.remembers));
        let players = || self.views.iter().map(|view| view.player);
        let differs = |known: &dyn Fn(Option<PlayerId>) -> Bits| {
            players().zip(players().skip(1)).any(|(a, b)| known(a) != known(b))
        };
        let is_sealed =
            |what: &EventKind| matches!(what, EventKind::Decided { sealed: true, .. }) && players().len() > 1;
        self.has_secrets |= (self.game.model().declares_secrets() && players().len() > 1)
            || history.iter().any(|one| differs(&|player| Bits::below(one.reaches(player).into())))
            || differs(&|player| instance.known_to(player))
            || history.iter().any(|one| is_sealed(&one.kind) || differs(&|player| one.known_to(player)));
        self.bots.follow(instance, history);
    }

    fn tell_holder(&mut self) -> std::io::Result<()> {
        let unread = self.holder.map(|holder| std::mem::take(&mut self.views[holder].unread));
        write_lines(self.out, unread.unwrap_or_default())
    }

    /// Gives the screen to that player. Gives `false` if they leave instead.
    fn hand_over(&mut self, player: PlayerId) -> anyhow::Result<bool> {
        let next = self.views.iter().position(|view| view.player == Some(player));
        if next == self.holder {
            return Ok(true);
        }
        if self.has_secrets && self.input.is_terminal() {
            let name = self.game.model().world.players[player].name.clone();
            if self.holder.is_some() {
                self.draw()?;
                if self.read(&format!("Press Enter to clear the screen for {name}. "), Vec::new())?.is_none() {
                    return Ok(false);
                }
                self.input.wipe()?;
            }
            if self.read(&format!("{name}, press Enter when nobody else is looking. "), Vec::new())?.is_none() {
                return Ok(false);
            }
        } else if !self.has_secrets && self.holder.is_some() {
            // They have read it over the other's shoulder.
            next.iter().for_each(|&next| self.views[next].unread.clear());
        }
        self.holder = next;
        Ok(self.tell_holder().map(|()| true)?)
    }

    /// The next line, unless the input has ended.
    pub(super) fn read(&mut self, prompt: &str, phrases: Vec<String>) -> anyhow::Result<Option<String>> {
        match self.input.read(prompt, phrases, self.out)? {
            Typed::Line(line) => Ok(Some(line)),
            Typed::End => Ok(None),
            Typed::Interrupt => self.autosaver.interrupt_by_key(),
        }
    }

    pub(super) fn viewer(&self) -> Option<PlayerId> {
        self.views[self.holder.unwrap_or(0)].player
    }

    pub(super) fn draw(&mut self) -> std::io::Result<()> {
        let (world, player_view) = (&self.game.model().world, &self.views[self.holder.unwrap_or(0)]);
        let view = player_view.view(world, self.autosaver.session().instance(), self.remembers);
        write_lines(self.out, board::set_apart(world, &view))
    }

    /// Shows how the game ended. At a terminal, a person may still save it or take a move back.
    fn conclude(&mut self) -> anyhow::Result<bool> {
        self.holder.get_or_insert(0);
        self.tell_holder()?;
        self.draw()?;
        writeln!(self.out, "{}", verdict(&self.game, self.autosaver.session().instance(), self.viewer()))?;
        if let Some((seed, _)) = self.autosaver.session().origin() {
            writeln!(self.out, "{}", styled(DIM, format!("For the same deal again, add --seed {seed}")))?;
        }
        self.out.flush()?;
        failure(&self.autosaver.session(), self.viewer(), None)
            .iter()
            .for_each(|problems| remark(&problems.render(true)));
        Ok(self.input.is_terminal() && self.viewer().is_some() && self.converse()?)
    }
}
