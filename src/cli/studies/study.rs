//! What the commands that play many games share: the flags of a study, and running it.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Instant;

use anyhow::Context;
use clap::builder::RangedU64ValueParser;
use clap::{Args, value_parser};

use super::reports::{ReportFlags, with_timing};
use crate::cli::args::PlayFlags;
use crate::cli::{Output, interrupt, output, progress, remark, warn_of_tables};
use crate::diagnostic::{Diagnostic, Problems};
use crate::lab::{Plan, Progress, Shard, Study};
use crate::limits;

/// How much to play.
#[derive(Args)]
#[command(next_help_heading = "How much to play")]
pub struct PlanFlags {
    /// How many games to play, or with --precision the most [default: 10000 at random, 200 with other bots]
    #[arg(long, value_name = "N", value_parser = games())]
    games: Option<u64>,
    /// Play until every rate, and every difference of rates, is known to within this many points
    #[arg(long, value_name = "POINTS", value_parser = points, conflicts_with = "shard")]
    precision: Option<f64>,
    /// How many random games to follow move by move, for the findings
    #[arg(long, value_name = "N", default_value_t = limits::DEFAULT_SAMPLE)]
    sample: u64,
    /// Set skill against luck too, with N games between bots at each of three strengths
    #[arg(long, value_name = "N", value_parser = games())]
    skill: Option<u64>,
    /// How many games to set more thinking, and each strategy, against the players for [default: an eighth of the games]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(0..=limits::GAMES))]
    yardstick: Option<u64>,
}

pub fn points(text: &str) -> Result<f64, String> {
    Plan::checked_precision(text.trim_end_matches('%').parse().unwrap_or(f64::NAN))
}

impl PlanFlags {
    pub fn plan(&self, play: &PlayFlags, running: &RunFlags) -> anyhow::Result<Plan> {
        let Self { games, precision, sample, skill, yardstick } = *self;
        Ok(Plan { games, precision, sample, skill, yardstick, ..usual_plan(play, running)? })
    }
}

pub fn usual_plan(play: &PlayFlags, running: &RunFlags) -> anyhow::Result<Plan> {
    if running.shard.is_some() && play.seed.is_none() {
        let error = Diagnostic::unplaced("`--shard` needs `--seed`").hint("every shard must be given the same one");
        return Err(Problems::from(error).into());
    }
    Ok(Plan { learners: play.learners, limits: play.limits(), shard: running.shard, ..Plan::new(play.seed()?) })
}

pub fn games() -> RangedU64ValueParser {
    value_parser!(u64).range(1..=limits::GAMES)
}

/// Where to play it, and where its results go.
#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Play only part I of N, and write JSON for `merge`
    #[arg(long, value_name = "I/N", conflicts_with_all = ["csv", "html"])]
    pub shard: Option<Shard>,
    #[command(flatten)]
    reports: ReportFlags,
}

/// Runs the study and reports on it. `written_in` is its experiment file. Gives whether no game failed.
pub fn carry_out(
    study: &Study,
    written_in: Option<&Path>,
    flags: &RunFlags,
    json: bool,
    out: Output,
) -> anyhow::Result<bool> {
    let RunFlags { threads, reports, .. } = flags;
    reports.check(&study.arms.iter().flat_map(|arm| arm.game.paths()).chain(written_in).collect::<Vec<_>>())?;
    output::check_writable()?;
    warn_of_tables(study.arms.iter().map(|arm| &arm.game));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build();
    let pool = pool.context("cannot start the threads to play on; try fewer, with `--threads`")?;
    let (started, games, stop) = (Instant::now(), Progress::default(), interrupt::catch());
    let stop_if_unwanted = || {
        if !reports.has_files() && output::is_abandoned() {
            stop.store(true, Ordering::Relaxed);
        }
    };
    let (results, mut error) =
        progress::shown(&games, stop_if_unwanted, || pool.install(|| study.run_until_error(&games, stop)));
    if let Some(error) = error.take_if(|_| results.games() == 0) {
        return Err(error.into());
    }
    let seconds = started.elapsed().as_secs_f64();
    // A further Ctrl-C should not cut the report short.
    stop.store(false, Ordering::Relaxed);
    let report = (json || study.plan.shard.is_some()).then(|| {
        let mut report = results.to_json();
        study.plan.shard.into_iter().for_each(|shard| report["shard"] = study.shard_result(shard, &results));
        with_timing(report, seconds)
    });
    let handed_over = reports.hand_over(&results, report, out);
    match (error, handed_over) {
        (None, handed_over) => handed_over,
        (Some(error), Ok(_)) => Err(error.into()),
        // Neither error may hide the other, and a closed pipe must not make this a success.
        (Some(error), Err(unwritten)) => {
            remark(
                &unwritten
                    .downcast::<Problems>()
                    .unwrap_or_else(|cause| Problems::error(cause.to_string()))
                    .render(true),
            );
            Err(error.into())
        }
    }
}
