//! Tells a game move by move, in words or as JSON Lines, for `run` and `replay`.

use clap::Args;
use serde_json::json;

use super::args::heading;
use super::{Output, write_json, write_lines};
use crate::diagnostic::Problems;
use crate::engine::Outcome;
use crate::engine::history::{Happening, What};
use crate::engine::view::move_as_seen;
use crate::game::Game;
use crate::record::Sitting;
use crate::tell::narration::Narrator;
use crate::tell::{self, board};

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
    pub viewer: Option<usize>,
    trace: bool,
    json: bool,
}

/// Makes the next move, if there is one to make.
pub type Advance<'a> = &'a mut dyn FnMut(&mut Sitting) -> Result<bool, Problems>;

impl Showing {
    pub fn new(game: &Game, flags: &ShowFlags, json: bool) -> Result<Self, Problems> {
        let viewer = flags.view.as_deref().map(|name| tell::find_player(game, name)).transpose()?;
        Ok(Self { viewer, trace: flags.trace, json })
    }

    /// The sitting is just set up.
    pub fn show(&self, sitting: &mut Sitting, advance: Advance, out: Output) -> anyhow::Result<()> {
        let game = sitting.game().clone();
        if self.json { self.as_json(&game, sitting, advance, out) } else { self.in_words(&game, sitting, advance, out) }
    }

    fn as_json(&self, game: &Game, sitting: &mut Sitting, advance: Advance, out: Output) -> anyhow::Result<()> {
        let (model, world) = (game.model(), &game.model().world);
        let mut start = tell::json::start(game);
        if let Some((seed, number)) = sitting.origin() {
            start["number"] = json!(number);
            // The seed would give every hidden card away.
            self.viewer.is_none().then(|| start["seed"] = json!(seed));
        }
        write_json(out, &start)?;
        while let Some(player) = sitting.to_move() {
            let mut line = json!({ "type": "move", "player": world.players[player].name });
            line["state"] = tell::json::state(world, &sitting.table().view(self.viewer));
            if self.viewer.is_none_or(|viewer| viewer == player) {
                line["legal"] = sitting.legal_moves().into();
            }
            if !advance(sitting)? {
                break;
            }
            line["move"] = move_as_seen(model, &sitting.last_step().history, self.viewer, None).into();
            write_json(out, &line)?;
        }
        let outcome = sitting.table().outcome().unwrap_or(Outcome::Unfinished);
        Ok(write_json(out, &tell::json::end(game, sitting.table(), outcome, self.viewer))?)
    }

    fn in_words(&self, game: &Game, sitting: &mut Sitting, advance: Advance, out: Output) -> anyhow::Result<()> {
        let world = &game.model().world;
        let whose = match (self.viewer, sitting.origin()) {
            (Some(viewer), _) => format!(", as {} sees it", world.players[viewer].name),
            (None, Some((seed, number))) => format!(", seed {seed}, game {number}"),
            (None, None) => String::new(),
        };
        writeln!(out, "{}{whose}\n", heading(game))?;
        let mut narrator = Narrator::new(game, self.viewer, self.trace);
        loop {
            let (history, is_over) = (&sitting.last_step().history, sitting.table().outcome().is_some());
            let is_turn = |happening: &Happening| matches!(happening.what, What::Turn { .. });
            let is_drawn = history.iter().any(is_turn) || is_over;
            // The table is drawn as it stands now, so it goes before the new turn only if nothing has happened in that.
            let quiet_start = history.iter().rposition(is_turn).filter(|&at| {
                !is_over && history[at..].iter().all(|later| matches!(later.what, What::Turn { .. } | What::Step(_)))
            });
            let (before, after) = history.split_at(quiet_start.unwrap_or(history.len()));
            write_lines(out, narrator.tell(before))?;
            if is_drawn {
                write_lines(out, board::set_apart(world, &sitting.table().view(self.viewer)))?;
            }
            write_lines(out, narrator.tell(after))?;
            if !advance(sitting)? {
                if !is_drawn {
                    write_lines(out, board::set_apart(world, &sitting.table().view(self.viewer)))?;
                }
                return Ok(writeln!(out, "{}", tell::verdict(game, sitting.table()))?);
            }
        }
    }
}

/// The error of the rule that failed, if one has.
pub fn failure(sitting: &Sitting, hint: Option<String>) -> Option<Problems> {
    let (Outcome::Failed(failure), game) = (sitting.table().outcome()?, sitting.game()) else { return None };
    let error = failure.explain(&game.program, &game.sources);
    Some(game.problems(vec![hint.into_iter().fold(error, |error, hint| error.hint(hint))]))
}
