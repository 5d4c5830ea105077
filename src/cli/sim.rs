//! `houserule sim`: plays many games and reports on them.

use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::args::{PlayFlags, heading};
use super::{Output, remark, write_json, write_lines};
use crate::diagnostic::{Diagnostic, counted};
use crate::engine::Outcome;
use crate::game::Game;
use crate::lab::sim::{Summary, simulate};

#[derive(Args)]
pub struct SimArgs {
    #[command(flatten)]
    play: PlayFlags,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..1 << 53))]
    games: u64,
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

pub fn sim(args: &SimArgs, out: Output) -> anyhow::Result<bool> {
    let (game, seed) = (args.play.game()?, args.play.seed()?);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, usize::from)).build()?;
    let progress = Progress::new(args.games)?;
    let summary =
        pool.install(|| simulate(&game, seed, 1..args.games + 1, args.play.limits(), &|games| progress.advance(games)));
    let seconds = progress.finish();
    let summary = summary.map_err(|error| game.problems(vec![error]))?;
    if args.play.json {
        let mut report = summary.to_json(&game, seed);
        report["timing"] = serde_json::json!({ "seconds": seconds });
        write_json(out, &report)?;
    } else {
        writeln!(
            out,
            "{}: {} at random, seed {seed}, in {seconds:.2} s",
            heading(&game),
            counted(summary.games as usize, "game")
        )?;
        write_lines(out, summary.to_lines(&game))?;
    }
    out.flush()?;
    let troubles = troubles(args, &game, &summary, seed);
    if !troubles.is_empty() {
        remark(&format!("\n{}", game.problems(troubles).render(true)));
    }
    Ok(summary.failed.count == 0)
}

/// The games that came to no end, each kind with the command that shows one.
fn troubles(args: &SimArgs, game: &Game, summary: &Summary, seed: u64) -> Vec<Diagnostic> {
    let kinds = [summary.unfinished, summary.stuck, summary.failed]
        .into_iter()
        .filter_map(|trouble| Some((trouble.count, trouble.first?)));
    let describe = |(count, (number, outcome)): (u64, (u64, Outcome))| {
        let share = format!("{count} of {}", counted(summary.games as usize, "game"));
        let diagnostic = match outcome {
            Outcome::Failed(failure) => failure.explain(&game.program, &game.sources).hint(format!("{share} failed")),
            Outcome::Stuck { player, site } => {
                Diagnostic::warning(game.program.sites[site as usize].span, format!("{share} got stuck"))
                    .label(format!("{} had no legal move", game.model().world.players[player].name))
                    .hint("say what happens then, with `or pass` or `otherwise`")
            }
            _ => Diagnostic {
                severity: crate::diagnostic::Severity::Warning,
                ..Diagnostic::unplaced(format!("{share} had to be cut off, unfinished"))
            },
        };
        diagnostic.hint(format!("to see one: {}", args.play.replay_command(seed, number)))
    };
    kinds.map(describe).collect()
}

/// A bar on a terminal, and elsewhere a line now and then. A short run shows neither.
struct Progress {
    bar: ProgressBar,
    started: Instant,
    next_line: std::sync::Mutex<Duration>,
}

impl Progress {
    const BETWEEN_LINES: Duration = Duration::from_secs(5);

    fn new(games: u64) -> anyhow::Result<Self> {
        let style = ProgressStyle::with_template("{bar:30} {human_pos} of {human_len} games, {eta} left")?;
        Ok(Self {
            bar: ProgressBar::new(games).with_style(style),
            started: Instant::now(),
            next_line: Self::BETWEEN_LINES.into(),
        })
    }

    fn advance(&self, games: u64) {
        self.bar.inc(games);
        if let (true, Ok(mut due)) = (self.bar.is_hidden(), self.next_line.try_lock())
            && self.started.elapsed() >= *due
        {
            *due += Self::BETWEEN_LINES;
            remark(&format!(
                "{} of {} games, {} s left",
                self.bar.position(),
                self.bar.length().unwrap_or(0),
                self.bar.eta().as_secs()
            ));
        }
    }

    fn finish(self) -> f64 {
        self.bar.finish_and_clear();
        self.started.elapsed().as_secs_f64()
    }
}
