//! `houserule learn`, and the learning that comes before any other command's play.

use anyhow::Context;
use clap::{Args, value_parser};
use indicatif::HumanCount;
use serde_json::json;
use std::sync::atomic::AtomicBool;

use super::args::{RuleFlags, heading};
use super::output::{Output, write_json};
use super::progress;
use crate::bots::{Budget, Prepared, Schooling, Spec};
use crate::diagnostic::Problems;
use crate::game::{Game, Options, Rules};
use crate::lab::Progress;
use crate::limits;
use crate::load::store::Disk;
use crate::load::text::normalise;
use crate::render::json::FORMAT;
use crate::source::printable;

#[derive(Args)]
pub struct LearnArgs {
    /// A rule file, or the name of a shipped game
    #[arg(value_name = "GAME")]
    name: String,
    #[command(flatten)]
    rules: RuleFlags,
    /// Learn from the position of the example with these words in its title
    #[arg(long, value_name = "WORDS")]
    from: Option<String>,
    /// How many games to learn from [default: as many as take under a minute on two cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=limits::LEARNING_GAMES))]
    games: Option<u64>,
    /// Share the games among N learners, as a comparison does among 4
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=i64::from(limits::LEARNERS)))]
    learners: u8,
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write JSON, and nothing else, to standard output
    #[arg(long)]
    json: bool,
}

pub fn learn(args: &LearnArgs, out: Output) -> anyhow::Result<bool> {
    let options = Options { example: args.from.as_deref().map(normalise), ..args.rules.options() };
    let game = Rules::load(&Disk, &args.name)?.build(&options)?;
    let schooling = Schooling { games: args.games, learners: args.learners };
    let spec = Spec::Expert(args.games.map(|_| Budget::USUAL), schooling);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, usize::from)).build();
    let pool = pool.context("cannot start the threads to learn on; try fewer, with `--threads`")?;
    let started = std::time::Instant::now();
    let prepared = pool.install(|| prepare(&game, [&spec]))?;
    let studied = prepared.studied.iter().flatten().next().context("nothing was learnt")?;
    let (files, seconds) = (studied.keep(&game).map_err(Problems::from)?, started.elapsed().as_secs_f64());
    let files: Vec<_> = files.iter().map(|path| path.to_string_lossy()).collect();
    if args.json {
        let report = json!({
            "format": FORMAT, "game": game.model().world.title, "bot": spec.to_string(), "learners": args.learners,
            "games": studied.games(), "decisions": studied.decisions(), "was_cached": studied.was_known, "files": files,
            "timing": { "seconds": seconds },
        });
        write_json(out, &report)?;
        return Ok(true);
    }
    let (games, decisions) = (HumanCount(studied.games()), HumanCount(studied.decisions()));
    let when = if studied.was_known { "earlier".to_string() } else { format!("in {seconds:.0} s") };
    writeln!(out, "{}: learnt {when}, from {games} games with {decisions} decisions", heading(&game))?;
    files.iter().try_for_each(|file| writeln!(out, "kept in {}", printable(file)))?;
    let learners = if args.learners > 1 { format!(" --learners {}", args.learners) } else { String::new() };
    writeln!(out, "to play with it: --bots {spec}{learners}")?;
    Ok(true)
}

/// Does what learning the bots need, and shows its progress. There is nothing to save yet, so it does not catch Ctrl-C.
pub fn prepare<'a>(game: &Game, specs: impl IntoIterator<Item = &'a Spec>) -> anyhow::Result<Prepared> {
    let (bots, shown): (Vec<_>, _) = (specs.into_iter().map(|spec| (game, spec)).collect(), Progress::default());
    let prepared = progress::shown(&shown, || {}, || Prepared::new(&bots, &shown.learning, &AtomicBool::new(false)));
    Ok(prepared.map_err(Problems::from)?.expect("nothing can set that flag"))
}
