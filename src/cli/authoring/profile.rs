//! `houserule profile`: which lines of the rules take the time.

use std::time::Duration;

use anyhow::Context;
use clap::{Args, value_parser};
use serde_json::json;

use crate::bytecode::listing::quote;
use crate::cli::args::{PlayFlags, heading};
use crate::cli::output::{write_json, write_lines};
use crate::cli::{Output, interrupt};
use crate::diagnostic::counted;
use crate::lab::{Arm, Plan, Study};
use crate::limits;
use crate::load::store::Disk;
use crate::render::json::FORMAT;
use crate::source::{Span, on_one_line};

/// People are shown the lines and rules with at least this share of the time.
const LEAST_SHARE: f64 = 0.01;
const MOST_SHOWN: usize = 20;

#[derive(Args)]
pub struct ProfileArgs {
    #[command(flatten)]
    play: PlayFlags,
    /// How long to play for
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=limits::BOT_SECONDS))]
    seconds: u64,
}

pub fn profile(args: &ProfileArgs, out: Output) -> anyhow::Result<bool> {
    let mut variant = args.play.variant();
    variant.options.is_profiled = true;
    let plan =
        Plan { games: Some(limits::GAMES), sample: 0, limits: args.play.limits(), ..Plan::new(args.play.seed()?) };
    let study = Study::new(Arm::load(&Disk, variant)?, plan);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().context("cannot start a thread to play on")?;
    let profile = pool.install(|| study.profile(Duration::from_secs(args.seconds), interrupt::catch()))?;
    let (game, share) = (&study.arms[0].game, |samples: u64| samples as f64 / profile.samples.max(1) as f64);
    let line = |span: Span| {
        let (file, number) = (game.sources.file(span), game.sources.line_and_column(span).0);
        (&file.path, number, quote(file.text.split('\n').nth(number - 1).unwrap_or_default()))
    };
    if args.play.json {
        let of_line = |&(span, samples): &(Span, u64)| {
            let (file, line, text) = line(span);
            json!({ "file": file, "line": line, "text": text, "share": share(samples) })
        };
        let rules = profile.rules.iter().map(|(name, samples)| json!({ "name": name, "share": share(*samples) }));
        write_json(
            out,
            &json!({
                "format": FORMAT, "game": game.model().world.title, "games": profile.games, "seconds": profile.seconds,
                "samples": profile.samples, "elsewhere": share(profile.elsewhere),
                "lines": profile.lines.iter().map(of_line).collect::<Vec<_>>(), "rules": rules.collect::<Vec<_>>(),
            }),
        )?;
        return Ok(true);
    }
    let rows = |all: Vec<(String, u64)>| {
        let shown = all.into_iter().take(MOST_SHOWN).filter(|(_, samples)| share(*samples) >= LEAST_SHARE);
        shown
            .map(|(text, samples)| format!("{:5.0}%  {}", 100.0 * share(samples), on_one_line(&text)))
            .collect::<Vec<_>>()
    };
    let quoted = |&(span, samples): &(Span, u64)| {
        let (file, line, text) = line(span);
        (format!("{file}:{line:<4} {text}"), samples)
    };
    let elsewhere = ("outside the rules, as in the bots".to_string(), profile.elsewhere);
    let played = format!(
        "{}: {} in {:.1} s, on one core",
        heading(game),
        counted(profile.games as usize, "game"),
        profile.seconds
    );
    let parts = [
        vec![played, String::new(), "Time by line".to_string()],
        rows(profile.lines.iter().take(MOST_SHOWN).map(quoted).collect()),
        vec![String::new(), "Time by rule".to_string()],
        rows(profile.rules.clone()),
        rows(vec![elsewhere]),
    ];
    write_lines(out, parts.concat())?;
    Ok(true)
}
