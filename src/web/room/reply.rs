//! What the page is sent. `page/types.d.ts` is generated from these types.

use indexmap::IndexMap;
use serde::Serialize;

use super::Room;
use super::comparison::ComparisonStatus;
use super::screen::Viewer;
use super::seats::Seating;
use crate::engine::Stage;
use crate::model::PlayerId;
use crate::render;
use crate::web::view::animation::{AnimationStep, LogEntry, animation_steps};
use crate::web::view::game_info::GameInfo;
use crate::web::view::moves::{Offer, offers};
use crate::web::view::preview::Preview;
use crate::web::view::scene::{Face, Frame, Scene};

/// The log goes back this many moves.
const MOVES_IN_THE_LOG: usize = 60;
/// With more to tell than this, the page jumps to the result.
const MOST_PLAYED_OUT: usize = 120;

/// Which it is depends on the command.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Reply<'a> {
    Table(Box<Table<'a>>),
    Pulse { version: u64, comparison: Option<ComparisonStatus> },
    Preview(Preview),
    Hint { r#move: String, chance: Option<f64> },
    Example { example: String },
    Saved { file: String },
    Comparison(ComparisonStatus),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Table<'a> {
    version: u64,
    game: &'a GameInfo,
    seats: Seating,
    viewer: Option<usize>,
    nearest: usize,
    remember: bool,
    waiting: Waiting,
    to_move: Option<usize>,
    status: String,
    winners: Option<Vec<usize>>,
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
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum Waiting {
    You,
    Bot,
    Cover,
    Handover,
    Over,
    Review,
}

impl Room {
    /// The page plays out the steps from `news_from` on.
    pub(super) fn reply(&self, news_from: Option<usize>) -> Reply<'_> {
        let (session, people) = (self.shown(), self.seats.people());
        let (game, instance) = (session.game(), session.instance());
        let mut scene = Scene::new(&game.model().world, self.remember);
        let first = session.steps().len().saturating_sub(MOVES_IN_THE_LOG);
        let story =
            self.screen.reader().map_or(Vec::new(), |reader| animation_steps(game, &session.steps()[first..], reader));
        let mut log: Vec<LogEntry> = story.iter().map(|part| part.log_entry(game)).collect();
        let before = news_from.filter(|&from| from > first).and_then(|from| {
            let old = story.iter().take_while(|part| first + part.step < from).count();
            self.play_out(from, &story[old..], &mut log[old..], &mut scene)
        });
        story.iter().flat_map(|part| &part.lines).for_each(|line| scene.mention(line));
        let view = self.screen.view(instance, self.remember);
        let waiting = match session.to_move() {
            _ if self.review.is_some() => Waiting::Review,
            None => Waiting::Over,
            Some(player) if !people.contains(player) => Waiting::Bot,
            Some(player) if self.screen.viewer == Viewer::Player(player) => Waiting::You,
            Some(_) if self.screen.reader().is_none() => Waiting::Handover,
            Some(_) => Waiting::Cover,
        };
        let (banner, fault) = self.banner();
        let has_a_choice_to_undo = self.line.session.before_last_choice(|player| people.contains(player)).is_some();
        Reply::Table(Box::new(Table {
            version: self.version,
            game: &self.game_info,
            seats: self.seats.seating(),
            viewer: self.screen.reader().flatten().map(PlayerId::index),
            nearest: self.screen.nearest.index(),
            remember: self.remember,
            waiting,
            to_move: session.to_move().map(PlayerId::index),
            status: render::status_for(
                game,
                instance,
                (self.screen.viewer != Viewer::Spectator).then(PlayerId::default),
            ),
            winners: instance.outcome().map(|outcome| outcome.winners().iter().collect()),
            moves_shown: session.moves_made(),
            moves_made: self.line.session.moves_made(),
            can_undo: has_a_choice_to_undo || !self.left.is_empty(),
            before,
            log,
            now: scene.frame(&view),
            question: self.mover().ok().and_then(|_| instance.prompt()).map(String::from),
            moves: self.mover().map_or(Vec::new(), |player| offers(game, instance, player, self.remember)),
            move_count: self.mover().map_or(0, |_| instance.move_count()),
            faces: scene.faces(),
            banner,
            fault,
            notice: self.notice.clone(),
        }))
    }

    /// Adds to each new entry of the log the piles that it changes, and gives the table as it was before them.
    fn play_out(&self, from: usize, news: &[AnimationStep], log: &mut [LogEntry], scene: &mut Scene) -> Option<Frame> {
        let reader = self.screen.reader().filter(|_| (1..=MOST_PLAYED_OUT).contains(&news.len()))?;
        let (game, earlier) = (self.line.session.game(), self.earlier(from - 1));
        let view = self.screen.view(earlier.instance(), self.remember);
        let before = scene.frame(&view);
        let mut stage =
            Stage::new(&game.model().world, earlier.instance().position(), self.shown().instance().position());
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
            if T::output_path().is_some() {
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
