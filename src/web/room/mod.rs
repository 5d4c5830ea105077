//! One table's game, and what each command does to it.

mod questions;
mod reply;
mod turns;

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::command::{Command, Refusal, Request};
use super::comparison::Comparison;
use super::furniture;
use super::screen::{Eyes, Screen};
use super::seats::Seats;
use super::shelf::Shelf;
use super::switches::{build_with_what_is_left, switched};
use crate::diagnostic::{Problems, counted};
use crate::game::{Options, Rules};
use crate::record::Sitting;
use crate::record::seats::Occupant;

pub struct Opening {
    /// The rule file or shipped game. A saved game has none: it carries its own rules.
    pub name: Option<String>,
    pub seed: u64,
    /// Where to save. Without it, each game gets a new file in the current folder.
    pub record: Option<PathBuf>,
}

pub struct Room {
    shelf: Option<Shelf>,
    rules: Rules,
    opening: Opening,
    /// Which game of the seed this is, and how many have been dealt.
    number: u64,
    deals: u64,
    saved_as: Option<PathBuf>,
    is_saved: bool,
    furniture: Json,
    sitting: Sitting,
    /// An unfinished game that a new deal has replaced, with its number. Undo brings it back.
    dropped: Option<(Sitting, u64)>,
    /// The same game at an earlier move.
    review: Option<Sitting>,
    seats: Seats,
    screen: Screen,
    remember: bool,
    /// Why the files on disk are not the rules in play.
    fault: Option<String>,
    /// What has just become of the game, after a change to its files or a new deal.
    notice: Option<String>,
    comparison: Option<Comparison>,
    version: u64,
}

impl Room {
    /// A saved game that is over is shown from its start.
    pub fn open(
        sitting: Sitting,
        opening: Opening,
        occupants: Vec<Occupant>,
        remember: bool,
    ) -> Result<Self, Problems> {
        let (seats, mut shelf) = (Seats::new(occupants), opening.name.as_deref().map(Shelf::new));
        let rules = shelf.as_mut().map_or_else(|| sitting.rules(), Shelf::load)?;
        let mut room = Self {
            furniture: furniture::describe(&rules, sitting.game()),
            screen: Screen::new(&sitting, seats.people()),
            shelf,
            rules,
            opening,
            number: 1,
            deals: 1,
            saved_as: None,
            is_saved: true,
            sitting,
            dropped: None,
            review: None,
            seats,
            remember,
            fault: None,
            notice: None,
            comparison: None,
            version: 1,
        };
        room.review(room.sitting.table().outcome().map(|_| 0));
        Ok(room)
    }

    pub(super) fn answer(&mut self, request: Request) -> Result<Json, Refusal> {
        if matches!(request.command, Command::Look {} | Command::Poll {}) {
            self.reload_if_changed();
        }
        if request.version.is_some_and(|version| version != self.version) {
            return Err(Refusal::Stale);
        }
        let (mut news_from, deals) = (None, self.deals);
        match request.command {
            Command::Look {} => return Ok(self.reply(None)),
            Command::Poll {} => return Ok(self.pulse()),
            Command::Preview { r#move } => return self.preview(&r#move),
            Command::Hint {} => return self.hint(),
            Command::Example {} => return self.example(),
            Command::Save {} => return Ok(json!({ "file": self.save()?.display().to_string() })),
            Command::Compare {} => return self.compare(),
            Command::Cancel {} => return Ok(self.cancel()),
            Command::Play { r#move } => news_from = self.play(&r#move)?,
            Command::Advance {} => news_from = self.advance()?,
            Command::Uncover {} => news_from = self.uncover()?,
            Command::Review { moves } => news_from = self.review(moves),
            Command::Undo {} => self.undo()?,
            Command::Branch {} => self.branch()?,
            Command::Remember { on } => self.remember = on,
            Command::Seat { player, who } => self.seat(player, &who)?,
            Command::Deal {} => self.deal(self.sitting.options().clone())?,
            Command::House { name, on } => {
                self.deal(switched(&self.rules, self.sitting.options().clone(), &name, on))?
            }
            Command::Set { name, value } => self.set(&name, &value)?,
        }
        self.version += 1;
        let has_left_a_game = self.deals > deals && self.dropped.is_some();
        self.notice = has_left_a_game.then(|| "Undo goes back to the game that you left.".to_string());
        if self.review.is_none() {
            self.screen.follow(&self.sitting, self.seats.people());
        }
        Ok(self.reply(news_from))
    }

    /// The game as the page shows it.
    fn shown(&self) -> &Sitting {
        self.review.as_ref().unwrap_or(&self.sitting)
    }

    fn earlier(&self, moves: usize) -> Sitting {
        let mut earlier = self.sitting.clone();
        earlier.go_to(moves);
        earlier
    }

    /// The person who has both the screen and the move.
    fn mover(&self) -> Result<usize, Refusal> {
        let has_screen =
            |&player: &usize| self.screen.eyes == Eyes::Player(player) && self.seats.people().contains(player);
        Ok(self.sitting.to_move().filter(has_screen).filter(|_| self.review.is_none()).ok_or("it is not your move")?)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), Problems> {
        let mut options = self.sitting.options().clone();
        options.set(name, value);
        self.deal(options)
    }

    fn deal(&mut self, options: Options) -> Result<(), Problems> {
        let game = self.rules.build(&options)?;
        let sitting = Sitting::start(&game, &options, self.sitting.table().limits, self.opening.seed, self.deals + 1)?;
        if self.is_under_way() {
            self.dropped = Some((self.sitting.clone(), self.number));
        }
        self.deals += 1;
        (self.number, self.saved_as, self.is_saved) = (self.deals, None, true);
        self.sit_down(sitting);
        Ok(())
    }

    fn sit_down(&mut self, sitting: Sitting) {
        self.seats.reset(sitting.game().program.layout.players);
        self.furniture = furniture::describe(&self.rules, sitting.game());
        self.screen = Screen::new(&sitting, self.seats.people());
        (self.sitting, self.review) = (sitting, None);
    }

    fn reload_if_changed(&mut self) {
        let Some(shelf) = self.shelf.as_mut().filter(|shelf| shelf.has_changed()) else { return };
        let reloaded = shelf.load().and_then(|rules| self.replay_under(rules));
        (self.fault, self.notice) = (reloaded.as_ref().err().map(Problems::to_string), reloaded.ok());
        self.version += 1;
    }

    /// Deals the same game under new rules, and makes its moves again for as long as they are legal.
    fn replay_under(&mut self, rules: Rules) -> Result<String, Problems> {
        let (options, game) = build_with_what_is_left(&rules, self.sitting.options())?;
        let mut sitting = Sitting::start(&game, &options, self.sitting.table().limits, self.opening.seed, self.number)?;
        let made = self.sitting.moves_made();
        let steps = self.sitting.steps()[1..].iter();
        let kept =
            steps.take_while(|step| sitting.to_move() == step.player && sitting.play(&step.text).is_ok()).count();
        (self.rules, self.dropped) = (rules, None);
        self.sit_down(sitting);
        Ok(match made - kept {
            0 => "The rules are reloaded.".to_string(),
            lost => format!(
                "The rules are reloaded. They do not allow move {}, so the game goes back {}.",
                kept + 1,
                counted(lost, "move")
            ),
        })
    }

    /// The file hides nothing, so it is written here and never sent to the page.
    fn save(&mut self) -> Result<PathBuf, Problems> {
        let named = self.opening.record.clone().or_else(|| self.saved_as.clone());
        let path = named.unwrap_or_else(|| self.sitting.new_file(Path::new("")));
        self.sitting.seats = self.seats.names();
        self.sitting.save(&path)?;
        (self.saved_as, self.is_saved) = (Some(path.clone()), true);
        Ok(path)
    }

    fn has_a_person_moved(&self) -> bool {
        let people = self.seats.people();
        self.sitting.steps().iter().any(|step| step.player.is_some_and(|mover| people.contains(mover)))
    }

    /// Whether people are in the middle of it.
    fn is_under_way(&self) -> bool {
        self.has_a_person_moved() && self.sitting.to_move().is_some()
    }

    /// Saves a game that people have left in the middle, or any game if a file was named for it.
    pub fn close(&mut self) -> Result<Option<PathBuf>, Problems> {
        let is_wanted = self.opening.record.is_some() || self.is_under_way();
        (is_wanted && !self.is_saved).then(|| self.save()).transpose()
    }
}
