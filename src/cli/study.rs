//! What `sim`, `compare`, `experiment` and `merge` share: running a study, and handing its results over.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Instant;

use clap::{Args, value_parser};
use serde_json::json;

use super::args::PlayFlags;
use super::interrupt::{self, Interrupted};
use super::{Output, check_output, progress, remark, write_json, write_lines};
use crate::diagnostic::{Diagnostic, Problems};
use crate::lab::{Plan, Progress, Results, Shard, Study};
use crate::source::printable;
use crate::{files, limits};

/// How much to play.
#[derive(Args)]
#[command(next_help_heading = "How much to play")]
pub struct PlanFlags {
    /// How many games to play, or with --precision the most [default: 10000 at random, 200 with other bots]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=limits::GAMES))]
    games: Option<u64>,
    /// Play until every rate, and every difference of rates, is known to within this many points
    #[arg(long, value_name = "POINTS", value_parser = points, conflicts_with = "shard")]
    precision: Option<f64>,
    /// How many random games to follow move by move, for the findings
    #[arg(long, value_name = "N", default_value_t = limits::DEFAULT_SAMPLE)]
    sample: u64,
    /// Set skill against luck too, with N games between bots at each of three strengths
    #[arg(long, value_name = "N",  value_parser = value_parser!(u64).range(1..=limits::GAMES))]
    skill: Option<u64>,
    /// Move bots that differ round the table from game to game, as a comparison always does
    #[arg(long)]
    swap_seats: bool,
}

fn points(text: &str) -> Result<f64, String> {
    Plan::checked_precision(text.trim_end_matches('%').parse().unwrap_or(f64::NAN))
}

impl PlanFlags {
    pub fn plan(&self, play: &PlayFlags, running: &RunFlags) -> anyhow::Result<Plan> {
        if running.shard.is_some() && play.seed.is_none() {
            let error = Diagnostic::unplaced("`--shard` needs `--seed`").hint("every shard must be given the same one");
            return Err(Problems::from(error).into());
        }
        let Self { games, precision, sample, skill, swap_seats } = *self;
        Ok(Plan {
            games,
            precision,
            sample,
            skill,
            swap_seats,
            limits: play.limits(),
            shard: running.shard,
            ..Plan::new(play.seed()?)
        })
    }
}

/// Where to play it.
#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Play only part I of N, and write JSON for `merge`
    #[arg(long, value_name = "I/N", conflicts_with_all = ["csv", "html"])]
    pub shard: Option<Shard>,
}

/// Where the results go, besides standard output.
#[derive(Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportFlags {
    /// Also write every figure to this CSV file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write a page with charts to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

type Render = fn(&Results) -> String;

impl ReportFlags {
    /// A long run must not find out at its end that it cannot write.
    pub fn check(&self) -> Result<(), Problems> {
        Ok(self.csv.iter().chain(&self.html).try_for_each(|path| files::check_writable(path))?)
    }

    /// `json` is the report to print instead of text. Gives whether no game failed.
    pub fn hand_over(&self, results: &Results, json: Option<serde_json::Value>, out: Output) -> anyhow::Result<bool> {
        // The files come first, so that a closed pipe does not lose them, and a full disk does not lose the rest.
        let pages: [(_, Render); 2] = [(&self.csv, Results::to_csv), (&self.html, Results::to_html)];
        let written = pages
            .map(|(path, render)| path.as_ref().map_or(Ok(()), |path| files::write(path, render(results).as_bytes())));
        let printed = match &json {
            Some(report) => write_json(out, report),
            None => write_lines(out, results.to_lines()),
        };
        let printed = printed.and_then(|()| out.flush());
        written.into_iter().collect::<Result<(), _>>().map_err(Problems::from)?;
        printed?;
        for failure in results.failures() {
            remark(&failure.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"));
        }
        if results.partial { Err(Interrupted.into()) } else { Ok(results.failures().next().is_none()) }
    }
}

/// Runs the study and reports on it. Gives whether no game failed.
pub fn carry_out(
    study: &Study,
    running: &RunFlags,
    reports: &ReportFlags,
    json: bool,
    out: Output,
) -> anyhow::Result<bool> {
    reports.check()?;
    check_output()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(running.threads.map_or(0, usize::from)).build()?;
    let (started, games, stop) = (Instant::now(), Progress::default(), interrupt::catch());
    let results = progress::shown(&games, || pool.install(|| study.run(&games, stop)))?;
    let seconds = started.elapsed().as_secs_f64();
    // A further Ctrl-C should not cut the report short.
    stop.store(false, Ordering::Relaxed);
    let report = (json || study.plan.shard.is_some()).then(|| {
        let mut report = results.to_json();
        study.plan.shard.into_iter().for_each(|shard| report["shard"] = study.piece(shard, &results));
        report["timing"] = json!({ "seconds": seconds });
        report
    });
    reports.hand_over(&results, report, out)
}
