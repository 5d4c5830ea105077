//! The log for one window, and the frames in which its page plays out what is new.

use super::Room;
use super::window::Caller;
use crate::bits::Bits;
use crate::engine::{EventKind, Stage, TraceEvent};
use crate::model::PlayerId;
use crate::render::forgetting::keep_only;
use crate::session::Session;
use crate::web::view::animation::{AnimationStep, LogEntry, animation_steps};
use crate::web::view::scene::{Frame, Scene};

/// The log goes back this many moves.
const MOVES_IN_THE_LOG: usize = 60;
/// With more to tell than this, the page jumps to the result.
const MOST_PLAYED_OUT: usize = 120;

impl Room {
    /// The log, and the table as it was before the step `news_from` if what follows is to be played out.
    pub(super) fn story(
        &self,
        caller: Caller,
        news_from: Option<usize>,
        scene: &mut Scene,
    ) -> (Vec<LogEntry>, Option<Frame>) {
        let (window, session) = (self.window(caller), self.shown(caller));
        let Some(reader) = window.screen.reader() else { return Default::default() };
        let first = session.steps().len().saturating_sub(MOVES_IN_THE_LOG);
        let forgetful = reader.filter(|_| !window.remember && session.game().program.has_secrets);
        let forgotten = forgetful.map(|player| self.unaided(session, first, player));
        let histories: Vec<&[TraceEvent]> = match &forgotten {
            Some(histories) => histories.iter().map(Vec::as_slice).collect(),
            None => session.steps()[first..].iter().map(|step| &step.history[..]).collect(),
        };
        let story = animation_steps(session.game(), &histories, reader);
        let mut log: Vec<LogEntry> =
            story.iter().map(|part| part.log_entry(session.game(), self.is_host(caller))).collect();
        let before = news_from.filter(|&from| from > first).and_then(|from| {
            let old = story.iter().take_while(|part| first + part.step < from).count();
            self.play_out(caller, from, &story[old..], &mut log[old..], scene)
        });
        story.iter().flat_map(|part| &part.lines).for_each(|line| scene.mention(line));
        (log, before)
    }

    /// The histories of the steps from `first` on. Each names only the cards that the player can look at now, and
    /// those that lay face up or were shown during it, so that the log cannot be used to look a face-down card up.
    fn unaided(&self, session: &Session, first: usize, player: PlayerId) -> Vec<Vec<TraceEvent>> {
        let model = session.game().model();
        // Which of several copies is in sight may be a secret.
        let in_sight =
            session.instance().visible_to(player).cards().fold(Bits::EMPTY, |all, card| all | model.world.twins(card));
        let mut face_up = self.earlier(first.saturating_sub(1)).instance().position().face_up;
        let mut histories: Vec<Vec<TraceEvent>> =
            session.steps()[first..].iter().map(|step| step.history.clone()).collect();
        for history in &mut histories {
            let mut kept = in_sight | face_up;
            for event in history.iter() {
                match &event.kind {
                    EventKind::Moved { face_up: true, .. } | EventKind::Turned { face_up: true, .. } => {
                        face_up |= event.kind.cards()
                    }
                    EventKind::Moved { .. } | EventKind::Turned { .. } => face_up -= event.kind.cards(),
                    EventKind::Shown { to, .. } if to.contains(player) => kept |= event.kind.cards(),
                    _ => {}
                }
                kept |= face_up;
            }
            keep_only(model, history, player, kept);
        }
        histories
    }

    /// Adds to each new entry of the log the piles that it changes, and gives the table as it was before them.
    fn play_out(
        &self,
        caller: Caller,
        from: usize,
        news: &[AnimationStep],
        log: &mut [LogEntry],
        scene: &mut Scene,
    ) -> Option<Frame> {
        let window = self.window(caller);
        let reader = window.screen.reader().filter(|_| (1..=MOST_PLAYED_OUT).contains(&news.len()))?;
        let (game, earlier) = (self.line.session.game(), self.earlier(from - 1));
        let view = window.screen.view(earlier.instance(), window.remember);
        let before = scene.frame(&view);
        let mut stage =
            Stage::new(&game.model().world, earlier.instance().position(), self.shown(caller).instance().position());
        let mut last = view.piles;
        for (part, entry) in news.iter().zip(log) {
            let piles = stage.after(&part.history, reader);
            entry.piles = Some(scene.piles(&piles, Some(&last)));
            entry.flights = Some(part.flights(game));
            last = piles;
        }
        Some(before)
    }
}
