//! `houserule run`: plays games at random and tells them.

use clap::{Args, value_parser};
use serde_json::json;

use super::args::{PlayFlags, heading};
use super::{Output, remark, write_json, write_lines};
use crate::diagnostic::{Diagnostic, Problems, counted};
use crate::engine::chance::Stream;
use crate::engine::history::What;
use crate::engine::view::move_as_seen;
use crate::engine::{Outcome, Status, Table};
use crate::game::Game;
use crate::load::text::normalise;
use crate::tell::board::{self, BOLD, styled};
use crate::tell::narration::Narrator;
use crate::{examples, tell};

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    play: PlayFlags,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..1 << 53))]
    games: u64,
    /// Begin with game K of the seed, the very one that `sim` played
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u64).range(..1 << 53))]
    game: u64,
    /// Show only what this player knows
    #[arg(long, value_name = "PLAYER")]
    view: Option<String>,
    /// Show each step, event, phase and effect, with its values and source line
    #[arg(long, conflicts_with_all = ["view", "json"])]
    trace: bool,
}

pub fn run(args: &RunArgs, out: Output) -> anyhow::Result<bool> {
    let (game, seed) = (args.play.game()?, args.play.seed()?);
    let viewer = args.view.as_deref().map(|name| find_player(&game, &normalise(name))).transpose()?;
    let mut table = Table::watched(&game.program);
    table.limits = args.play.limits();
    let mut passed = true;
    for number in args.game..args.game + args.games {
        examples::begin(&game, &mut table, Stream::for_chance(seed, number))
            .map_err(|error| game.problems(vec![error]))?;
        let mut showing = Showing {
            game: &game,
            table: &mut table,
            bots: (0..game.program.layout.players).map(|player| Stream::for_player(seed, number, player)).collect(),
            viewer,
            seed,
            number,
        };
        let outcome = if args.play.json { showing.as_json(out)? } else { showing.in_words(args.trace, out)? };
        // The seed would give every hidden card away.
        let replay = viewer.map_or(format!("to play it again: {}", args.play.replay_command(seed, number)), |_| {
            "run it without --view for the command that plays it again".to_string()
        });
        match outcome {
            Outcome::Ended { .. } => {}
            Outcome::Failed(failure) => {
                out.flush()?;
                remark(&game.problems(vec![failure.explain(&game.program, &game.sources).hint(replay)]).render(true));
                passed = false;
            }
            _ if args.play.json => {}
            _ => writeln!(out, "{replay}")?,
        }
    }
    Ok(passed)
}

fn find_player(game: &Game, name: &str) -> Result<usize, Problems> {
    let names = || game.model().world.players.iter().map(|player| &player.name);
    let unknown = || {
        Diagnostic::unplaced(format!("there is no player called `{name}`"))
            .suggest_or_list(name, "players", names())
            .into()
    };
    names().position(|known| known == name).ok_or_else(unknown)
}

/// One game, set up and ready to be played and shown.
struct Showing<'a> {
    game: &'a Game,
    table: &'a mut Table,
    bots: Vec<Stream>,
    viewer: Option<usize>,
    seed: u64,
    number: u64,
}

impl Showing<'_> {
    fn play_for(&mut self, player: usize) {
        self.table.play(self.bots[player].below(self.table.move_count() as u64) as usize);
    }

    fn as_json(&mut self, out: Output) -> anyhow::Result<Outcome> {
        let (model, world) = (self.game.model(), &self.game.model().world);
        let players: Vec<&String> = world.players.iter().map(|player| &player.name).collect();
        let mut start = json!({ "type": "start", "format": tell::json::FORMAT, "game": world.title, "number": self.number, "with": model.houses, "players": players });
        if self.viewer.is_none() {
            start["seed"] = json!(self.seed);
        }
        write_json(out, &start)?;
        while let Status::Decision(player) = *self.table.status() {
            let mut line = json!({ "type": "move", "player": players[player] });
            line["state"] = tell::json::state(world, &self.table.view(self.viewer));
            if self.viewer.is_none_or(|viewer| viewer == player) {
                let mut legal = self.table.move_texts();
                legal.sort();
                line["legal"] = legal.into();
            }
            self.table.take_history();
            self.play_for(player);
            line["move"] = move_as_seen(model, &self.table.take_history(), self.viewer, None).into();
            write_json(out, &line)?;
        }
        let outcome = self.table.outcome().unwrap_or(Outcome::Unfinished);
        write_json(out, &tell::json::end(self.game, self.table, outcome, self.viewer))?;
        Ok(outcome)
    }

    fn in_words(&mut self, trace: bool, out: Output) -> anyhow::Result<Outcome> {
        let world = &self.game.model().world;
        let whose = self.viewer.map_or(format!("seed {}, game {}", self.seed, self.number), |viewer| {
            format!("as {} sees it", world.players[viewer].name)
        });
        writeln!(out, "{}, {whose}\n", heading(self.game))?;
        let mut narrator = Narrator::new(self.game, self.viewer, trace);
        loop {
            let history = self.table.take_history();
            let is_turn = |happening: &crate::engine::history::Happening| matches!(happening.what, What::Turn { .. });
            let is_drawn = history.iter().any(is_turn) || self.table.outcome().is_some();
            // The table is drawn as it stands now, so it goes before the new turn only if nothing has happened in that.
            let quiet_start = history.iter().rposition(is_turn).filter(|&at| {
                self.table.outcome().is_none()
                    && history[at..].iter().all(|later| matches!(later.what, What::Turn { .. } | What::Step(_)))
            });
            let (before, after) = history.split_at(quiet_start.unwrap_or(history.len()));
            write_lines(out, narrator.tell(before))?;
            if is_drawn {
                write_lines(out, board::set_apart(world, &self.table.view(self.viewer)))?;
            }
            write_lines(out, narrator.tell(after))?;
            let Status::Decision(player) = *self.table.status() else { break };
            self.play_for(player);
        }
        let result = format!(
            "After {}, {}.",
            counted(self.table.tally().turns as usize, "turn"),
            tell::status(self.game, self.table)
        );
        writeln!(out, "{}", styled(BOLD, result))?;
        Ok(self.table.outcome().unwrap_or(Outcome::Unfinished))
    }
}
