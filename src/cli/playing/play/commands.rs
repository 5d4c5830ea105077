//! What a person can type: a move, or one of a few commands.

use std::path::PathBuf;

use super::menu::{self, FEW, MANY, Menu};
use super::terminal::Terminal;
use crate::bots::Seated;
use crate::bots::{Prepared, Spec};
use crate::cli::progress;
use crate::cli::write_lines;
use crate::diagnostic::{Diagnostic, counted, nearest};
use crate::engine::Fidelity;
use crate::engine::Rng;
use crate::lab::Progress;
use crate::render::refusal;
use crate::render::style::{BOLD, DIM, padded, styled};
use crate::source::printable;

const COMMANDS: [(&str, &str); 9] = [
    ("moves", "lists the legal moves; `moves WORDS` lists those with these words"),
    ("board", "draws the table again"),
    ("hint", "asks a bot what it would play, knowing only what you could; `hint expert` asks that bot"),
    ("undo", "takes back your last choice, and all that followed"),
    ("remember", "shows or hides the face-down cards that you could remember"),
    ("example", "writes this position as an example for a rule file"),
    ("save", "saves the game; `save FILE` says where"),
    ("quit", "saves the game and leaves, as do Ctrl-C and Ctrl-D"),
    ("help", "shows this"),
];

/// What follows a typed line.
enum Then {
    AskAgain,
    PlayOn,
    Leave,
}

impl Terminal<'_> {
    /// Talks with the person who has the screen, until the game changes or, giving `false`, they leave.
    pub(super) fn converse(&mut self) -> anyhow::Result<bool> {
        match self.autosaver.update_record() {
            Ok(None) => {}
            Ok(Some(path)) => {
                writeln!(self.out, "The game that you saved is now in {}.", printable(&path.to_string_lossy()))?
            }
            Err(error) => self.complain(error)?,
        }
        let to_move = self.autosaver.session().to_move();
        let prompt = match to_move {
            Some(player) => {
                self.show_table().map(|()| format!("{}> ", self.game.model().world.players[player].name))?
            }
            None => "`save`, `undo`, or Enter to leave> ".to_string(),
        };
        loop {
            let menu = self.menu();
            let phrases = menu.0.iter().map(|entry| entry.text.clone()).chain(COMMANDS.map(|(name, _)| name.into()));
            let line = self.read(&prompt, phrases.collect())?;
            match line.map_or(Ok(Then::Leave), |line| self.obey(&line, &menu))? {
                Then::AskAgain => {}
                Then::PlayOn => {
                    self.autosaver.mark_played();
                    return Ok(true);
                }
                Then::Leave => return Ok(false),
            }
        }
    }

    fn menu(&self) -> Menu {
        Menu::of(self.autosaver.session().instance(), self.remembers)
    }

    fn show_table(&mut self) -> std::io::Result<()> {
        self.draw()?;
        let question = self.autosaver.session().instance().prompt().map(|question| styled(BOLD, printable(question)));
        write_lines(self.out, question)?;
        self.list(&self.menu().containing(""), FEW)
    }

    fn list(&mut self, entries: &[&menu::Entry], most: usize) -> std::io::Result<()> {
        write_lines(self.out, menu::list(entries, most, self.input.width()))
    }

    /// A legal move comes before a command of the same name. A `/` in front means the command.
    fn obey(&mut self, line: &str, menu: &Menu) -> anyhow::Result<Then> {
        let spelt_otherwise = || self.autosaver.session().instance().notation().find(line);
        if let Some(index) = menu.exactly(line).map(|entry| entry.index).or_else(spelt_otherwise) {
            self.make_move(index);
            return Ok(Then::PlayOn);
        }
        let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let word = word.to_lowercase();
        let is_action = self.game.model().actions.iter().any(|action| action.name.to_lowercase() == word);
        match word.trim_start_matches('/') {
            _ if is_action => return self.try_move(line, menu),
            "" if menu.0.is_empty() => return Ok(Then::Leave),
            "" => return self.try_move("", menu),
            "quit" | "exit" => return Ok(Then::Leave),
            "undo" => return self.undo(),
            "help" | "?" => self.help()?,
            "board" => self.show_table()?,
            "moves" => match &menu.containing(rest)[..] {
                [] => writeln!(self.out, "There is no such move.")?,
                entries => self.list(entries, MANY)?,
            },
            "hint" => self.hint(menu, rest)?,
            "remember" => {
                self.remembers = !self.remembers;
                let now = if self.remembers { "shown" } else { "hidden" };
                writeln!(self.out, "The cards that you could remember are now {now}.")?;
                self.show_table()?;
            }
            "example" => write!(self.out, "{}", self.autosaver.session().as_example(self.viewer()))?,
            "save" => match self.autosaver.save(typed_path(rest).as_deref()) {
                Ok(path) => writeln!(self.out, "Saved as {}.", printable(&path.to_string_lossy()))?,
                Err(error) => self.complain(error)?,
            },
            _ => return self.try_move(line, menu),
        }
        Ok(Then::AskAgain)
    }

    /// Plays the only move with these words, or lists those that have them, or says why there is none.
    fn try_move(&mut self, line: &str, menu: &Menu) -> anyhow::Result<Then> {
        match &menu.containing(line)[..] {
            _ if line.parse::<i64>().is_ok() && !menu.0.is_empty() => {
                let error = format!("there is no move number {line}: you have {}", counted(menu.0.len(), "move"));
                self.complain(Diagnostic::unplaced(error))?
            }
            [only] => {
                self.make_move(only.index);
                return Ok(Then::PlayOn);
            }
            [] => self.complain(self.why_not(line))?,
            several => self.list(several, if line.is_empty() { FEW } else { MANY })?,
        }
        Ok(Then::AskAgain)
    }

    fn why_not(&self, line: &str) -> Diagnostic {
        let refused = refusal(&self.game, self.autosaver.session().instance(), line);
        let first_word = line.split(' ').next().unwrap_or_default();
        match nearest(first_word, COMMANDS.map(|(name, _)| name)).first() {
            Some(command) if refused.is_nonsense => refused.reason.hint(format!("for the command, type `{command}`")),
            _ if refused.is_nonsense => refused.reason,
            // Its hint lists moves in words that may name remembered cards.
            _ => Diagnostic { hints: Vec::new(), ..refused.reason }.hint("`moves` lists the legal moves"),
        }
    }

    fn complain(&mut self, error: Diagnostic) -> std::io::Result<()> {
        writeln!(self.out, "{}", error.render(&self.game.sources, true))
    }

    fn help(&mut self) -> std::io::Result<()> {
        writeln!(
            self.out,
            "Type a move or its number. Tab completes, and enough words to tell it from the others will do."
        )?;
        write_lines(self.out, COMMANDS.map(|(name, what)| format!("  {}{what}", padded(&styled(BOLD, name), 10))))?;
        let marks = "`?` is a card that you cannot see, `(7H)` lies face down, `r:7H` is r's, and `+` stacks from the bottom up.";
        writeln!(
            self.out,
            "{marks}\n{}",
            styled(DIM, "If a move has the name of a command, type `/` before the command.")
        )
    }

    fn undo(&mut self) -> anyhow::Result<Then> {
        let Some(moves) = self.autosaver.session().before_last_choice(|player| !self.bots.plays(player)) else {
            writeln!(self.out, "There is nothing to take back.")?;
            return Ok(Then::AskAgain);
        };
        self.autosaver.change(|session| session.go_to(moves));
        writeln!(self.out, "Taken back.")?;
        self.retell();
        Ok(Then::PlayOn)
    }

    /// `named` is the bot to ask, unless it is empty.
    fn hint(&mut self, menu: &Menu, named: &str) -> std::io::Result<()> {
        let adviser = match if named.is_empty() { Ok(self.adviser.clone()) } else { named.parse::<Spec>() } {
            Ok(spec) if spec.is_outside() => {
                return self.complain(Diagnostic::unplaced("a hint cannot start a program"));
            }
            Ok(spec) => spec,
            Err(why) => return self.complain(Diagnostic::unplaced(why)),
        };
        // The game is not held while the bot learns, so that Ctrl-C can save it.
        let (shown, stop) = (Progress::default(), self.autosaver.stop);
        let learnt = progress::shown(&shown, || {}, || Prepared::new(&[(&self.game, &adviser)], &shown.learning, stop));
        let session = self.autosaver.session();
        // A generator of its own, so that asking changes nothing.
        let rng = Rng::for_hint(self.seed, session.moves_made());
        let bot = learnt.and_then(|_| Seated::new(&adviser, &self.game, rng));
        let decision = match bot.and_then(|mut bot| bot.decide(session.instance(), stop)) {
            Ok(Some(decision)) => decision,
            Ok(None) => {
                drop(session);
                self.autosaver.interrupt()
            }
            Err(error) => return self.complain(error),
        };
        if decision.opinion.fidelity == Fidelity::Lacking {
            return writeln!(
                self.out,
                "{adviser} could imagine no game that fits all that you have seen, so it has no advice."
            );
        }
        let text = menu.0.iter().find(|entry| entry.index == decision.index).map_or("", |entry| &entry.text);
        let chance =
            decision.opinion.chances.zip(session.to_move()).map(|(chances, player)| chances[player.index()] * 100.0);
        let outlook = chance.map_or(String::new(), |percent| format!(", and puts your chance at about {percent:.0}%"));
        writeln!(self.out, "{adviser} would play {}{outlook}.", styled(BOLD, text))
    }
}

/// A file's name as it would be typed to a shell: perhaps in quotes, or after `~/`.
fn typed_path(text: &str) -> Option<PathBuf> {
    let text = text.trim_matches(['"', '\'']);
    let at_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    at_home.or((!text.is_empty()).then(|| text.into()))
}
