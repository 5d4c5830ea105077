//! One table's game, and what each command does to it.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::command::{Command, Refusal, Request};
use super::comparison::Comparison;
use super::screen::{Eyes, Screen};
use super::seats::{STRONG_BOT, Seats};
use super::shelf::Shelf;
use super::{furniture, moves, preview, switches};
use crate::bots::Seated;
use crate::diagnostic::{Problems, counted};
use crate::engine::chance::Stream;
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
    /// Which game of the seed this is.
    number: u64,
    saved_as: Option<PathBuf>,
    is_saved: bool,
    pub(super) furniture: Json,
    pub(super) sitting: Sitting,
    /// The same game at an earlier move.
    pub(super) review: Option<Sitting>,
    pub(super) seats: Seats,
    pub(super) screen: Screen,
    pub(super) remember: bool,
    /// Why the files on disk are not the rules in play.
    pub(super) fault: Option<String>,
    /// What became of the game when its files last changed.
    pub(super) notice: Option<String>,
    pub(super) comparison: Option<Comparison>,
    pub(super) version: u64,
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
            saved_as: None,
            is_saved: true,
            sitting,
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
        let news_from = match request.command {
            Command::Look {} => return Ok(self.reply(None)),
            Command::Poll {} => {
                let comparison = self.comparison.as_ref().map(Comparison::to_json);
                return Ok(json!({ "version": self.version, "comparison": comparison }));
            }
            Command::Compare {} => return self.compare(),
            Command::Cancel {} => {
                self.comparison.iter().for_each(Comparison::stop);
                return Ok(json!({}));
            }
            Command::Preview { r#move } => {
                return Ok(preview::preview(self.sitting.game(), self.sitting.table(), self.mover()?, &r#move));
            }
            Command::Hint {} => return self.hint(),
            Command::Example {} => {
                let reader = self.screen.reader().ok_or("the screen is changing hands")?;
                return Ok(json!({ "example": self.shown().as_example(reader) }));
            }
            Command::Save {} => return Ok(json!({ "file": self.save()?.display().to_string() })),
            Command::Play { r#move } => {
                self.mover()?;
                self.sitting.play(&r#move)?;
                self.moved()
            }
            Command::Advance {} => self.advance()?,
            Command::Uncover {} => self.uncover()?,
            Command::Review { moves } => self.review(moves),
            change => self.rearrange(change).map(|()| None)?,
        };
        (self.version, self.notice) = (self.version + 1, None);
        if self.review.is_none() {
            self.screen.follow(&self.sitting, self.seats.people());
        }
        Ok(self.reply(news_from))
    }

    /// The commands that have nothing to play out on the page.
    fn rearrange(&mut self, command: Command) -> Result<(), Refusal> {
        let (mut options, people) = (self.sitting.options().clone(), self.seats.people());
        match command {
            Command::Remember { on } => self.remember = on,
            Command::Undo {} => {
                if !self.sitting.undo_for(|player| people.contains(player)) {
                    return Err("there is no move of yours to take back".into());
                }
                self.went_back();
            }
            Command::Branch {} => {
                self.sitting = self.review.take().ok_or("no earlier move is on show")?;
                self.went_back();
            }
            Command::Seat { player, who } => {
                self.seats.change(player, &who)?;
                // Whoever hands the last seat to a bot goes on watching from it.
                if self.seats.people() != people && !self.seats.people().is_empty() {
                    (self.screen, self.review) = (Screen::new(&self.sitting, self.seats.people()), None);
                }
            }
            Command::House { name, on } => self.deal(switches::switched(&self.rules, options, &name, on))?,
            Command::Set { name, value } => {
                options.settings.retain(|(other, _)| *other != name);
                options.settings.push((name, value));
                self.deal(options)?;
            }
            _ => self.deal(options)?,
        }
        Ok(())
    }

    /// The game as the page shows it.
    pub(super) fn shown(&self) -> &Sitting {
        self.review.as_ref().unwrap_or(&self.sitting)
    }

    pub(super) fn earlier(&self, moves: usize) -> Sitting {
        let mut earlier = self.sitting.clone();
        earlier.go_to(moves);
        earlier
    }

    /// The person who has both the screen and the move.
    pub(super) fn mover(&self) -> Result<usize, Refusal> {
        let has_screen =
            |&player: &usize| self.screen.eyes == Eyes::Player(player) && self.seats.people().contains(player);
        Ok(self.sitting.to_move().filter(has_screen).filter(|_| self.review.is_none()).ok_or("it is not your move")?)
    }

    /// Gives the step that the page has yet to see.
    fn moved(&mut self) -> Option<usize> {
        self.is_saved = false;
        self.seats.follow(&self.sitting);
        Some(self.sitting.moves_made())
    }

    fn went_back(&mut self) {
        (self.review, self.is_saved) = (None, false);
        self.seats.reset(self.sitting.game().program.layout.players);
    }

    fn advance(&mut self) -> Result<Option<usize>, Refusal> {
        let player = self.sitting.to_move().filter(|_| self.review.is_none()).ok_or("nobody is to move")?;
        if self.mover().is_ok() {
            return Err("it is your move".into());
        }
        let stream = Stream::for_player(self.opening.seed, self.number, player);
        let Some(index) = self.seats.decide(player, &self.sitting, stream)? else {
            self.screen.eyes = Eyes::Shared(self.seats.people());
            return Ok(None);
        };
        self.sitting.play_index(index);
        Ok(self.moved())
    }

    /// The newcomer is shown what has happened since their last move.
    fn uncover(&mut self) -> Result<Option<usize>, Refusal> {
        let (Eyes::Shared(people), Some(player)) = (self.screen.eyes, self.sitting.to_move()) else {
            return Err("the screen is not changing hands".into());
        };
        if !people.contains(player) {
            return Err("a bot is to move".into());
        }
        (self.screen, self.review) = (Screen { eyes: Eyes::Player(player), nearest: player }, None);
        Ok(Some(self.sitting.steps().iter().rposition(|step| step.player == Some(player)).unwrap_or(0) + 1))
    }

    fn review(&mut self, moves: Option<usize>) -> Option<usize> {
        let before = self.shown().moves_made();
        self.review = moves.filter(|&moves| moves < self.sitting.moves_made()).map(|moves| self.earlier(moves));
        Some(before + 1).filter(|&next| next == self.shown().moves_made())
    }

    fn hint(&self) -> Result<Json, Refusal> {
        let (player, table) = (self.mover()?, self.sitting.table());
        let decision = Seated::new(&STRONG_BOT, self.sitting.game(), Stream::for_player(0, self.version, player))?
            .decide(table)?;
        let chance = decision.chances.map(|chances| chances[player]);
        Ok(json!({ "move": moves::texts(table, self.remember)[decision.index], "chance": chance }))
    }

    /// One runs at a time: asking while it does gives its progress.
    fn compare(&mut self) -> Result<Json, Refusal> {
        let name = self.opening.name.as_ref().unwrap_or(&self.rules.bundle.root().path);
        let running = self.comparison.take().filter(Comparison::is_running);
        let comparison = running.map_or_else(|| Comparison::start(name, &self.rules, &self.sitting), Ok)?;
        Ok(self.comparison.insert(comparison).to_json())
    }

    fn deal(&mut self, options: Options) -> Result<(), Problems> {
        let game = self.rules.build(&options)?;
        let sitting = Sitting::start(&game, &options, self.sitting.table().limits, self.opening.seed, self.number + 1)?;
        (self.number, self.saved_as, self.is_saved) = (self.number + 1, None, true);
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
        let (options, game) = switches::build_with_what_is_left(&rules, self.sitting.options())?;
        let mut sitting = Sitting::start(&game, &options, self.sitting.table().limits, self.opening.seed, self.number)?;
        let made = self.sitting.moves_made();
        let steps = self.sitting.steps()[1..].iter();
        let kept =
            steps.take_while(|step| sitting.to_move() == step.player && sitting.play(&step.text).is_ok()).count();
        self.rules = rules;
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

    /// Saves a game that people have left in the middle, or any game if a file was named for it.
    pub fn close(&mut self) -> Result<Option<PathBuf>, Problems> {
        let people = self.seats.people();
        let is_begun = self.sitting.steps().iter().any(|step| step.player.is_some_and(|mover| people.contains(mover)));
        let is_wanted = self.opening.record.is_some() || (is_begun && self.sitting.to_move().is_some());
        (is_wanted && !self.is_saved).then(|| self.save()).transpose()
    }
}
