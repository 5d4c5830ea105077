//! The commands that leave the table as it is.

use super::Room;
use super::command::{CLOSING, Refusal};
use super::comparison::Comparison;
use super::reply::Reply;
use crate::bots::Seated;
use crate::engine::Fidelity;
use crate::engine::Rng;
use crate::web::view::preview::preview;

impl Room {
    pub(super) fn pulse(&self) -> Reply<'_> {
        Reply::Pulse { version: self.version, comparison: self.comparison.as_ref().map(Comparison::status) }
    }

    pub(super) fn preview(&self, text: &str) -> Result<Reply<'_>, Refusal> {
        Ok(Reply::Preview(preview(self.line.session.game(), self.line.session.instance(), self.mover()?, text)))
    }

    pub(super) fn example(&self) -> Result<Reply<'_>, Refusal> {
        let reader = self.screen.reader().ok_or("the screen is changing hands")?;
        Ok(Reply::Example { example: self.shown().as_example(reader) })
    }

    pub(super) fn hint(&self) -> Result<Reply<'_>, Refusal> {
        let (player, instance) = (self.mover()?, self.line.session.instance());
        let decision =
            Seated::new(&self.seats.adviser(), self.line.session.game(), Rng::for_player(0, self.version, player))?
                .decide(instance, self.opening.stop)?
                .ok_or(CLOSING)?;
        if decision.opinion.fidelity == Fidelity::Lacking {
            return Err("the bot could imagine no game that fits all that you have seen".into());
        }
        let chance = decision.opinion.chances.map(|chances| chances[player.index()]);
        Ok(Reply::Hint {
            r#move: instance.notation().texts_for_person(self.remember).swap_remove(decision.index),
            chance,
        })
    }

    /// One runs at a time: asking while it does gives its progress.
    pub(super) fn compare(&mut self) -> Result<Reply<'_>, Refusal> {
        let name = self.opening.name.as_ref().unwrap_or(&self.rules.bundle.root().path);
        let running = self.comparison.take().filter(Comparison::is_running);
        let comparison = running.map_or_else(|| Comparison::start(name, &self.rules, &self.line.session), Ok)?;
        Ok(Reply::Comparison(self.comparison.insert(comparison).status()))
    }

    pub(super) fn cancel(&self) -> Reply<'_> {
        self.comparison.iter().for_each(Comparison::stop);
        self.pulse()
    }

    /// The lab's page for the last comparison, once that has ended.
    pub(in crate::web) fn report(&self) -> Option<&str> {
        self.comparison.as_ref()?.report()
    }
}
