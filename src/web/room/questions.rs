//! The commands that leave the table as it is.

use std::sync::Arc;

use super::command::{CLOSING, Refusal};
use super::comparison::{Comparison, Subject};
use super::reply::Reply;
use super::window::Caller;
use super::{Answer, Room};
use crate::bots::Seated;
use crate::engine::{Fidelity, Rng};
use crate::limits;
use crate::publish::face::{Detail, Linking};
use crate::render::pictures::Picture;
use crate::syntax::ast::Namespace;
use crate::web::view::presentation::explain;
use crate::web::view::preview::preview;

impl Room {
    fn later(
        &self,
        caller: Caller,
        work: impl FnOnce() -> Result<Reply, Refusal> + Send + 'static,
    ) -> Result<Answer, Refusal> {
        let ticket = self.window(caller).questions.clone();
        // The window holds one too.
        if Arc::strong_count(&ticket) > limits::QUESTIONS_AT_ONCE + 1 {
            return Err(Refusal::Busy);
        }
        Ok(Answer::Later(Box::new(move || (work(), ticket).0)))
    }

    pub(super) fn pulse(&self, caller: Caller) -> Reply {
        let comparison = self.comparison.as_ref().filter(|_| self.is_host(caller));
        Reply::Pulse { version: self.version, comparison: comparison.map(Comparison::status) }
    }

    pub(super) fn preview(&self, caller: Caller, text: String) -> Result<Answer, Refusal> {
        let (player, session) = (self.mover(caller)?, self.line.session.clone());
        self.later(caller, move || Ok(Reply::Preview(preview(session.game(), session.instance(), player, &text))))
    }

    pub(super) fn example(&self, caller: Caller) -> Result<Answer, Refusal> {
        let reader = self.window(caller).screen.reader().ok_or("the screen is changing hands")?;
        let session = self.shown(caller).clone();
        self.later(caller, move || Ok(Reply::Example { example: session.as_example(reader) }))
    }

    pub(super) fn hint(&self, caller: Caller) -> Result<Answer, Refusal> {
        let (player, session) = (self.mover(caller)?, self.line.session.clone());
        let mut bot = Seated::new(&self.seats.adviser(), session.game(), Rng::for_player(0, self.version, player))?;
        let (stop, remember) = (self.opening.stop, self.window(caller).remember);
        self.later(caller, move || {
            let decision = bot.decide(session.instance(), stop)?.ok_or(CLOSING)?;
            if decision.opinion.fidelity == Fidelity::Lacking {
                return Err("the bot could imagine no game that fits all that you have seen".into());
            }
            let chance = decision.opinion.chances.map(|chances| chances[player.index()]);
            let text = session.instance().notation().texts_for_person(remember).swap_remove(decision.index);
            Ok(Reply::Hint { r#move: text, chance })
        })
    }

    pub(super) fn rulebook(&self, caller: Caller) -> Result<Answer, Refusal> {
        let (presentation, rules, is_host) = (self.presentation.clone(), self.line.rules.clone(), self.is_host(caller));
        let game = self.line.session.game().clone();
        self.later(caller, move || Ok(Reply::Rulebook { rulebook: presentation.rulebook(&rules, &game, is_host)? }))
    }

    pub(super) fn explain(
        &self,
        caller: Caller,
        action: Option<String>,
        effect: Option<String>,
    ) -> Result<Reply, Refusal> {
        let named = action.map(|name| (Namespace::Action, name)).or(effect.map(|name| (Namespace::Effect, name)));
        let (namespace, name) = named.ok_or("name an action or an effect")?;
        let explanation = explain(&self.line.rules, self.line.session.game(), namespace, &name, self.is_host(caller));
        Ok(Reply::Explanation(explanation.ok_or("the game has no such rule")?))
    }

    pub(super) fn drawings(&self, caller: Caller, names: &[String]) -> Result<Reply, Refusal> {
        let (faces, shown) = (&self.presentation.faces, &self.window(caller).faces_shown);
        let drawing = |name: &String| {
            let card = faces
                .world()
                .copies_of(faces.world().find_face(name).filter(|face| shown.contains(face))?)
                .cards()
                .next()?;
            Some((name.clone(), faces.front(card, Detail::Both, Linking::Served).svg.into()))
        };
        let drawings = names.iter().map(drawing).collect::<Option<_>>().ok_or("no such card has been shown here")?;
        Ok(Reply::Drawings { drawings })
    }

    pub(in crate::web) fn picture(&self, caller: Caller, id: &str) -> Option<&Picture> {
        let by_face = &self.presentation.faces.pictures.by_face;
        self.window(caller)
            .faces_shown
            .iter()
            .filter_map(|face| Some(&**by_face.get(face)?))
            .find(|picture| picture.id == id)
    }

    /// One runs at a time. Asking for the same again gives its progress, and asking for another stops it.
    pub(super) fn compare(&mut self, bots: Option<&str>) -> Result<Reply, Refusal> {
        let name = self.opening.name.as_ref().unwrap_or(&self.sources.rules.bundle.root().path);
        let subject = Subject::new(&self.sources.rules, &self.line.session, bots)?;
        let running = self.comparison.take().filter(|running| running.is_running() && running.is_about(&subject));
        let comparison = running.map_or_else(|| Comparison::start(name, subject), Ok)?;
        Ok(Reply::Comparison(self.comparison.insert(comparison).status()))
    }

    pub(super) fn cancel(&self, caller: Caller) -> Reply {
        self.comparison.iter().for_each(Comparison::stop);
        self.pulse(caller)
    }

    /// The lab's page for the last comparison, once that has ended.
    pub(in crate::web) fn report(&self, caller: Caller) -> Option<&str> {
        self.comparison.as_ref().filter(|_| self.is_host(caller))?.report()
    }
}
