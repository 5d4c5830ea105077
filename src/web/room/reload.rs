//! Edits to the game's files, and what the page is told is wrong with them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Room;
use super::line::Line;
use super::screen::Viewer;
use super::switches::errors_in_house_rules;
use super::watched_files::WatchedFiles;
use super::window::Caller;
use crate::diagnostic::Problems;
use crate::game::Rules;
use crate::model::PlayerId;
use crate::render;
use crate::render::pictures::Pictures;
use crate::session::Session;
use crate::web::view::presentation::Presentation;

/// How often the files are looked at, where no page polls.
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);
const SAVED_RULES: &str = "A resumed game keeps the rules that were saved in it, so edits to the rule file do not \
    count here. To play by them, run `serve` on that file.";

pub struct Sources {
    /// The last good ones.
    pub rules: Arc<Rules>,
    /// A saved game has none.
    files: Option<WatchedFiles>,
    looked_at: Instant,
    /// Why the files on disk are not the rules in play.
    load_error: Option<String>,
    house_errors: Option<String>,
}

impl Sources {
    pub fn open(name: Option<&str>, session: &Session) -> Result<Self, Problems> {
        let mut files = name.map(WatchedFiles::new);
        let rules = files.as_mut().map_or_else(|| session.rules(), WatchedFiles::load)?;
        files.iter().for_each(|files| files.watch(session.game().paths()));
        let house_errors = errors_in_house_rules(&rules);
        Ok(Self { rules: Arc::new(rules), files, looked_at: Instant::now(), load_error: None, house_errors })
    }

    /// Anyone can write a saved game, so it may not have files read for it.
    pub fn present(&self, line: &Line) -> Result<Arc<Presentation>, Problems> {
        let game = line.session.game();
        let pictures = if self.files.is_some() { Pictures::load(game) } else { Pictures::default() };
        Presentation::new(&line.rules, game, pictures).map(Arc::new)
    }
}

impl Room {
    pub(super) fn reload_if_due(&mut self) {
        if self.sources.looked_at.elapsed() >= BETWEEN_LOOKS {
            self.reload_if_changed();
            self.sources.looked_at = Instant::now();
        }
    }

    pub(super) fn reload_if_changed(&mut self) {
        if self.sources.files.as_ref().is_some_and(WatchedFiles::has_changed) {
            match self.reload() {
                Some(notice) => self.give_notice(notice),
                None if self.invitation.is_some() => self.announce(),
                None => self.change(),
            }
        }
    }

    /// The error may have come only with the switches or the moves of a game that has been left.
    pub(super) fn retry_loading(&mut self) {
        if self.sources.load_error.is_some() {
            self.reload();
        }
    }

    /// Gives a notice, unless the files have an error.
    fn reload(&mut self) -> Option<String> {
        let reloaded = self.sources.files.as_mut()?.load().and_then(|rules| self.adopt(Arc::new(rules)));
        self.sources.files.iter().for_each(|files| files.watch(self.line.session.game().paths()));
        self.sources.load_error = reloaded.as_ref().err().map(Problems::to_string);
        reloaded.ok()
    }

    /// Plays the game again under new rules. If they cut it short, the whole of it is kept among those that were left.
    fn adopt(&mut self, rules: Arc<Rules>) -> Result<String, Problems> {
        let uncut = self.left.last().filter(|_| self.line.pending_cut().is_some());
        let (replayed, cut) = uncut.unwrap_or(&self.line).replayed(&rules, self.opening.seed)?;
        self.check_hosts_seat(&replayed.session)?;
        let uncut = uncut.is_some().then(|| self.left.pop()).flatten();
        (self.sources.house_errors, self.sources.rules) = (errors_in_house_rules(&rules), rules);
        let Some(cut) = cut else {
            self.sit_down(replayed)?;
            return Ok("The rules are reloaded.".to_string());
        };
        // All that was tried since an earlier cut is gone, so this edit may be the one that mends it.
        let is_trial_gone = replayed.cut.as_ref().is_some_and(|earlier| cut.moves_kept <= earlier.moves_kept);
        let mended = self.left.last().filter(|_| is_trial_gone).and_then(|line| self.whole_replay_of(line));
        if let Some(mended) = mended {
            let trial = self.sit_down(mended.with_cut(None))?;
            self.left.pop();
            self.keep(uncut.unwrap_or(trial).with_cut(None));
            return Ok("The rules are reloaded, and the game is back as it was before they cut it short.".to_string());
        }
        let why = cut.why.clone();
        let old = self.sit_down(replayed.with_cut(Some(cut)))?;
        self.keep(uncut.unwrap_or(old));
        Ok(why)
    }

    /// The same game under the present rules, if they allow all of it.
    pub(super) fn whole_replay_of(&self, line: &Line) -> Option<Line> {
        let (replayed, cut) = line.replayed(&self.sources.rules, self.opening.seed).ok()?;
        cut.is_none().then_some(replayed)
    }

    /// What holds for as long as the table is open.
    pub(super) fn standing_note(&self, caller: Caller) -> Option<&'static str> {
        (self.sources.files.is_none() && self.is_host(caller)).then_some(SAVED_RULES)
    }

    /// What the page shows above the table: a few sentences, and for the host the errors with their source lines.
    pub(super) fn banner(&self, caller: Caller) -> (Option<String>, Option<String>) {
        // Undo can bring the game back to life, so the error must give no card away.
        let viewer = (self.window(caller).screen.viewer != Viewer::Spectator).then(PlayerId::default);
        let (session, Sources { rules, load_error, house_errors, .. }) = (&self.line.session, &self.sources);
        let failure = render::failure(session.game(), session.instance(), viewer)
            .map(|error| session.game().problems(vec![error]).to_string());
        let stoppage =
            self.line.pending_cut().map(|cut| cut.why.as_str()).or(failure.as_ref().map(|_| "A rule has failed."));
        let halt = self.halt.as_ref().map(|_| "A bot could not move.");
        if !self.is_host(caller) {
            let stoppage = stoppage.map(|_| "The rules have stopped the game. The host can see why.");
            return (joined(&[stoppage, halt], " "), None);
        }
        let house_errors = house_errors.as_deref().filter(|_| load_error.is_none());
        let missing = &self.presentation.faces.pictures.warnings;
        let missing = (!missing.is_empty()).then(|| session.game().problems(missing.clone()).to_string());
        let sentences = [
            load_error.as_ref().map(|_| "The rule file has an error. The last good rules are still in play."),
            stoppage,
            halt,
            (!Arc::ptr_eq(&self.line.rules, rules)).then_some(
                "This game keeps its old rules, since the edited ones cut it short. A new game has the edit.",
            ),
            house_errors.map(|_| "A house rule that is off has an error."),
            missing.as_ref().map(|_| "A picture is missing. It is looked for again at each deal."),
        ];
        let errors =
            [load_error.as_deref(), failure.as_deref(), self.halt.as_deref(), house_errors, missing.as_deref()];
        (joined(&sentences, " "), joined(&errors, "\n\n"))
    }
}

fn joined(parts: &[Option<&str>], between: &str) -> Option<String> {
    let parts: Vec<&str> = parts.iter().flatten().copied().collect();
    (!parts.is_empty()).then(|| parts.join(between))
}
