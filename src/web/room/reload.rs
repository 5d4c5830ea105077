//! Edits to the game's files, and what the page is told is wrong with them.

use super::Room;
use super::line::Line;
use super::screen::Viewer;
use super::switches::errors_in_house_rules;
use super::watched_files::WatchedFiles;
use crate::diagnostic::Problems;
use crate::game::Rules;
use crate::model::PlayerId;
use crate::render;

impl Room {
    pub(super) fn reload_if_changed(&mut self) {
        if self.files.as_ref().is_some_and(WatchedFiles::has_changed) {
            self.notice = self.reload();
            self.version += 1;
        }
    }

    /// Gives a notice, unless the files have an error.
    pub(super) fn reload(&mut self) -> Option<String> {
        let reloaded = self.files.as_mut()?.load().and_then(|rules| self.adopt(rules));
        self.files.iter().for_each(|files| files.watch(self.line.session.game().paths()));
        self.load_error = reloaded.as_ref().err().map(Problems::to_string);
        reloaded.ok()
    }

    /// Plays the game again under new rules. If they cut it short, the whole of it is kept among those that were left.
    fn adopt(&mut self, rules: Rules) -> Result<String, Problems> {
        let uncut = self.left.last().filter(|_| self.line.pending_cut().is_some());
        let (replayed, cut) = uncut.unwrap_or(&self.line).replayed(&rules, self.edition + 1, self.opening.seed)?;
        let uncut = uncut.is_some().then(|| self.left.pop()).flatten();
        self.house_errors = errors_in_house_rules(&rules);
        (self.rules, self.edition) = (rules, self.edition + 1);
        let Some(cut) = cut else {
            self.sit_down(replayed);
            return Ok("The rules are reloaded.".to_string());
        };
        // All that was tried since an earlier cut is gone, so this edit may be the one that mends it.
        let is_trial_gone = replayed.cut.as_ref().is_some_and(|earlier| cut.moves_kept <= earlier.moves_kept);
        let mended = self.left.last().filter(|_| is_trial_gone).and_then(|line| self.whole_replay_of(line));
        if let Some(mended) = mended {
            self.left.pop();
            let trial = self.sit_down(mended.with_cut(None));
            self.keep(uncut.unwrap_or(trial).with_cut(None));
            return Ok("The rules are reloaded, and the game is back as it was before they cut it short.".to_string());
        }
        let why = cut.why.clone();
        let old = self.sit_down(replayed.with_cut(Some(cut)));
        self.keep(uncut.unwrap_or(old));
        Ok(why)
    }

    /// The same game under the present rules, if they allow all of it.
    pub(super) fn whole_replay_of(&self, line: &Line) -> Option<Line> {
        let (replayed, cut) = line.replayed(&self.rules, self.edition, self.opening.seed).ok()?;
        cut.is_none().then_some(replayed)
    }

    /// What the page shows above the table: a few sentences, and the errors with their source lines.
    pub(super) fn banner(&self) -> (Option<String>, Option<String>) {
        // Undo can bring the game back to life, so the error must give no card away.
        let (session, viewer) = (&self.line.session, (self.screen.viewer != Viewer::Spectator).then(PlayerId::default));
        let failure = render::failure(session.game(), session.instance(), viewer)
            .map(|error| session.game().problems(vec![error]).to_string());
        let (cut, house_errors) =
            (self.line.pending_cut(), self.house_errors.clone().filter(|_| self.load_error.is_none()));
        let sentences = [
            self.load_error.as_ref().map(|_| "The rule file has an error. The last good rules are still in play."),
            cut.map(|cut| cut.why.as_str()).or(failure.as_ref().map(|_| "A rule has failed.")),
            (self.line.edition != self.edition).then_some(
                "This game keeps its old rules, since the edited ones cut it short. A new game has the edit.",
            ),
            house_errors.as_ref().map(|_| "A house rule that is off has an error."),
        ];
        let errors = [self.load_error.as_deref(), failure.as_deref(), house_errors.as_deref()];
        (joined(&sentences, " "), joined(&errors, "\n\n"))
    }
}

fn joined(parts: &[Option<&str>], between: &str) -> Option<String> {
    let parts: Vec<&str> = parts.iter().flatten().copied().collect();
    (!parts.is_empty()).then(|| parts.join(between))
}
