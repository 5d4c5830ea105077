//! What the page is sent. `page/types.d.ts` is generated from these types.

use indexmap::IndexMap;
use serde::Serialize;

use super::Room;
use super::comparison::ComparisonStatus;
use super::guests::{PetitionStatus, SeatLink};
use super::screen::Viewer;
use super::seats::Seating;
use super::window::Caller;
use crate::engine::Outcome;
use crate::model::PlayerId;
use crate::publish::markup::Node;
use crate::render;
use crate::web::view::animation::LogEntry;
use crate::web::view::game_info::GameInfo;
use crate::web::view::moves::{Offer, offers};
use crate::web::view::presentation::Explanation;
use crate::web::view::preview::Preview;
use crate::web::view::scene::{Face, Frame, Scene};
use crate::web::view::winning_line::winning_line;

/// Which it is depends on the command.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Reply {
    Table(Box<Table>),
    Pulse { version: u64, comparison: Option<ComparisonStatus> },
    Preview(Preview),
    Hint { r#move: String, chance: Option<f64> },
    Example { example: String },
    Saved { file: String },
    Comparison(ComparisonStatus),
    Drawings { drawings: IndexMap<String, Node> },
    Rulebook { rulebook: Node },
    Explanation(Explanation),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Table {
    version: u64,
    /// It goes up with whatever a page should hear of.
    revision: u64,
    /// It goes up when the rules may be others.
    sitting: u64,
    game: GameInfo,
    seats: Seating,
    invited: bool,
    host: bool,
    links: Vec<SeatLink>,
    petition: Option<PetitionStatus>,
    viewer: Option<usize>,
    nearest: usize,
    remember: bool,
    waiting: Waiting,
    to_move: Option<usize>,
    status: String,
    winners: Option<Vec<usize>>,
    winning_line: Vec<String>,
    moves_shown: usize,
    moves_made: usize,
    can_undo: bool,
    before: Option<Frame>,
    log: Vec<LogEntry>,
    #[serde(flatten)]
    now: Frame,
    /// What the rules ask, at a choice on the spot.
    question: Option<String>,
    moves: Vec<Offer>,
    move_count: usize,
    faces: IndexMap<String, Face>,
    /// What is amiss with the rules or the game, for as long as it is.
    banner: Option<String>,
    /// The errors behind that, with their source lines.
    fault: Option<String>,
    notice: Option<String>,
    /// The revision that brought the notice.
    noticed_at: Option<u64>,
    note: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum Waiting {
    You,
    Bot,
    /// Someone who has a page of their own.
    Friend,
    /// A bot that moves unasked has failed to.
    Halted,
    Cover,
    Handover,
    Over,
    Review,
}

impl Room {
    /// The page plays out the steps from `news_from` on.
    pub(super) fn table(&mut self, caller: Caller, news_from: Option<usize>) -> Reply {
        let (window, session, is_host) = (self.window(caller), self.shown(caller), self.is_host(caller));
        let (game, instance, mover) = (session.game(), session.instance(), self.mover(caller).ok());
        let mut scene = Scene::new(&self.presentation, window.remember);
        let (mut log, before) = self.story(caller, news_from, &mut scene);
        let (view, status, (banner, fault)) =
            (window.screen.view(instance, window.remember), self.status(caller), self.banner(caller));
        log.extend(instance.outcome().map(|_| LogEntry::result(status.clone())));
        let table = Table {
            version: self.version,
            revision: self.revision,
            sitting: self.sitting,
            game: self.presentation.info.clone(),
            seats: self.seats.seating(is_host),
            invited: self.invitation.is_some(),
            host: is_host,
            links: self.links_for(caller),
            petition: self.petition_status(),
            viewer: window.screen.reader().flatten().map(PlayerId::index),
            nearest: window.screen.nearest.index(),
            remember: window.remember,
            waiting: self.waiting(caller),
            to_move: session.to_move().map(PlayerId::index),
            status,
            winners: instance.outcome().map(|outcome| outcome.winners().iter().collect()),
            winning_line: winning_line(session, &view).unwrap_or_default(),
            moves_shown: session.moves_made(),
            moves_made: self.line.session.moves_made(),
            can_undo: self.way_back(caller).is_some() && self.petition.is_none(),
            before,
            log,
            now: scene.frame(&view),
            question: mover.and_then(|_| instance.prompt()).map(String::from),
            moves: mover.map_or(Vec::new(), |player| offers(game, instance, player, window.remember)),
            move_count: mover.map_or(0, |_| instance.move_count()),
            faces: scene.faces(),
            banner,
            fault,
            notice: self.notice.as_ref().map(|(_, text)| text.clone()),
            noticed_at: self.notice.as_ref().map(|(revision, _)| *revision),
            note: self.standing_note(caller),
        };
        let shown: Vec<usize> = scene.named().map(|card| game.model().world.cards[card].face).collect();
        let bookmark = session.bookmark();
        let window = self.window_mut(caller);
        window.last_sent = Some(bookmark);
        window.faces_shown.extend(shown);
        Reply::Table(Box::new(table))
    }

    fn waiting(&self, caller: Caller) -> Waiting {
        let window = self.window(caller);
        match self.line.session.to_move() {
            _ if window.review.is_some() => Waiting::Review,
            None => Waiting::Over,
            Some(_) if self.halt.is_some() => Waiting::Halted,
            Some(player) if !self.seats.people().contains(player) => Waiting::Bot,
            Some(player) if window.screen.viewer == Viewer::Player(player) => Waiting::You,
            Some(_) if self.invitation.is_some() => Waiting::Friend,
            Some(_) if window.screen.reader().is_none() => Waiting::Handover,
            Some(_) => Waiting::Cover,
        }
    }

    fn status(&self, caller: Caller) -> String {
        let (session, is_spectator) = (self.shown(caller), self.window(caller).screen.viewer == Viewer::Spectator);
        match session.instance().outcome() {
            // These point into the rule file.
            Some(Outcome::Stuck { .. }) if !self.is_host(caller) => "the game is stuck".to_string(),
            Some(Outcome::Failed(_)) if !self.is_host(caller) => "a rule failed".to_string(),
            _ => render::status_for(session.game(), session.instance(), (!is_spectator).then(PlayerId::default)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use ts_rs::{Config, TS, TypeVisitor};

    const FILE: &str = "src/web/page/types.d.ts";
    const REGENERATE: &str = "UPDATE_PAGE_TYPES=1 cargo test --lib page_types";

    /// Those of a type and of all that it refers to, by name.
    struct Declarations(BTreeMap<String, String>);

    impl TypeVisitor for Declarations {
        fn visit<T: TS + 'static + ?Sized>(&mut self) {
            let config = Config::new().with_large_int("number");
            // Only a derived type has a path, and a declaration.
            if T::output_path().is_some() && !self.0.contains_key(&T::ident(&config)) {
                let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
                self.0.insert(T::ident(&config), declaration);
                T::visit_dependencies(self);
            }
        }
    }

    #[test]
    fn page_types_are_up_to_date() {
        let mut declarations = Declarations(BTreeMap::new());
        declarations.visit::<super::Reply>();
        let header = format!("// The server's replies, generated from their Rust types by `{REGENERATE}`.\n\n");
        let text = (header + &String::from_iter(declarations.0.into_values())).replace(" \n", "\n");
        if std::env::var_os("UPDATE_PAGE_TYPES").is_some() {
            std::fs::write(FILE, &text).unwrap();
        }
        let kept = std::fs::read_to_string(FILE).unwrap();
        assert!(kept.lines().eq(text.lines()), "{FILE} is stale: run `{REGENERATE}`");
    }
}
