//! Tells a game move by move, in words or as JSON Lines, for `run` and `replay`.

use clap::Args;
use serde_json::json;

use crate::cli::args::heading;
use crate::cli::{Output, write_json, write_lines};
use crate::diagnostic::Problems;
use crate::engine::{EventKind, Outcome, TraceEvent, View, move_as_seen};
use crate::game::Game;
use crate::model::PlayerId;
use crate::render::narration::Narrator;
use crate::render::{self, board};
use crate::session::Session;

#[derive(Args)]
pub struct ShowFlags {
    /// Show only what this player knows
    #[arg(long, value_name = "PLAYER")]
    view: Option<String>,
    /// Show each step, event, phase and effect, with its values and source line
    #[arg(long, conflicts_with_all = ["view", "json"])]
    trace: bool,
}

pub struct Showing {
    pub viewer: Option<PlayerId>,
    trace: bool,
    json: bool,
}

/// Makes the next move, if there is one to make.
pub type Advance<'a> = &'a mut dyn FnMut(&mut Session) -> Result<bool, Problems>;

impl Showing {
    pub fn new(game: &Game, flags: &ShowFlags, json: bool) -> Result<Self, Problems> {
        let viewer = flags.view.as_deref().map(|name| render::find_player(game, name)).transpose()?;
        Ok(Self { viewer, trace: flags.trace, json })
    }

    /// The session is just set up.
    pub fn show(&self, session: &mut Session, advance: Advance, out: Output) -> anyhow::Result<()> {
        let game = session.game().clone();
        if self.json { self.as_json(&game, session, advance, out) } else { self.in_words(&game, session, advance, out) }
    }

    fn as_json(&self, game: &Game, session: &mut Session, advance: Advance, out: Output) -> anyhow::Result<()> {
        let (model, world) = (game.model(), &game.model().world);
        let mut start = render::json::start(game);
        if let Some((seed, number)) = session.origin() {
            start["number"] = json!(number);
            // The seed would give every hidden card away.
            self.viewer.is_none().then(|| start["seed"] = json!(seed));
        }
        write_json(out, &start)?;
        while let Some(player) = session.to_move() {
            let mut line = json!({ "type": "move", "player": world.players[player].name });
            line["state"] = render::json::state(world, &View::of(session.instance(), self.viewer));
            if self.viewer.is_none_or(|viewer| viewer == player) {
                line["legal"] = session.legal_moves().into();
            }
            if !advance(session)? {
                break;
            }
            line["move"] = move_as_seen(model, &session.last_step().history, self.viewer, None).into();
            write_json(out, &line)?;
        }
        let outcome = session.instance().outcome().unwrap_or(Outcome::Unfinished);
        Ok(write_json(out, &render::json::end(game, session.instance(), outcome, self.viewer))?)
    }

    fn in_words(&self, game: &Game, session: &mut Session, advance: Advance, out: Output) -> anyhow::Result<()> {
        let world = &game.model().world;
        let whose = match (self.viewer, session.origin()) {
            (Some(viewer), _) => format!(", as {} sees it", world.players[viewer].name),
            (None, Some((seed, number))) => format!(", seed {seed}, game {number}"),
            (None, None) => String::new(),
        };
        writeln!(out, "{}{whose}\n", heading(game))?;
        let mut narrator = Narrator::new(game, self.viewer, self.trace);
        loop {
            let (history, is_over) = (&session.last_step().history, session.instance().outcome().is_some());
            let is_turn = |event: &TraceEvent| matches!(event.kind, EventKind::Turn { .. });
            let is_drawn = history.iter().any(is_turn) || is_over;
            // The table is drawn as it stands now, so it goes before the new turn only if nothing has happened in that.
            let quiet_start = history.iter().rposition(is_turn).filter(|&at| {
                !is_over
                    && history[at..]
                        .iter()
                        .all(|later| matches!(later.kind, EventKind::Turn { .. } | EventKind::Step(_)))
            });
            let (before, after) = history.split_at(quiet_start.unwrap_or(history.len()));
            write_lines(out, narrator.tell(before))?;
            write_lines(out, narrator.modifiers(session.instance()))?;
            if is_drawn {
                write_lines(out, board::set_apart(world, &View::of(session.instance(), self.viewer)))?;
            }
            write_lines(out, narrator.tell(after))?;
            if !advance(session)? {
                if !is_drawn {
                    write_lines(out, board::set_apart(world, &View::of(session.instance(), self.viewer)))?;
                }
                return Ok(writeln!(out, "{}", render::verdict(game, session.instance(), self.viewer))?);
            }
        }
    }
}

/// The error of the rule that failed, if one has.
pub fn failure(session: &Session, viewer: Option<PlayerId>, hint: Option<String>) -> Option<Problems> {
    let mut error = render::failure(session.game(), session.instance(), viewer)?;
    error.hints.extend(hint);
    Some(session.game().problems(vec![error]))
}
