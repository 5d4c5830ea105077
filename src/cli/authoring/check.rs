//! `houserule check`: errors and warnings under every house rule.

use clap::Args;
use serde_json::json;

use crate::cli::args::RuleFlags;
use crate::cli::{Output, remark, write_json, write_lines};
use crate::diagnostic::{Problems, Severity, counted};
use crate::game::Rules;
use crate::lint;
use crate::load::store::Disk;
use crate::render::overview::tables;
use crate::source::printable;

#[derive(Args)]
pub struct CheckArgs {
    /// Rule files, or names of shipped games
    #[arg(value_name = "GAME", required = true)]
    games: Vec<String>,
    #[command(flatten)]
    rules: RuleFlags,
    /// Write JSON, and nothing else, to standard output
    #[arg(long)]
    json: bool,
}

pub fn check(args: &CheckArgs, out: Output) -> anyhow::Result<bool> {
    let mut passed = true;
    let mut reports = Vec::new();
    for game in &args.games {
        let (rules, options) = (Rules::load(&Disk, game), args.rules.options());
        let problems = rules.as_ref().map_or_else(Problems::clone, |rules| lint::check(rules, &options));
        let with_tables =
            rules.ok().filter(|rules| !rules.bundle.tables.is_empty()).and_then(|rules| rules.build(&options).ok());
        passed &= !problems.has_errors();
        if args.json {
            let mut report =
                json!({ "name": game, "passed": !problems.has_errors(), "diagnostics": problems.to_json() });
            with_tables.inspect(|game| report["tables"] = tables::to_json(game.model(), &game.sources));
            reports.push(report);
            continue;
        }
        if !problems.is_empty() {
            remark(&format!("{}\n", problems.render(true)));
        }
        write_lines(out, with_tables.iter().flat_map(|game| tables::lines(game.model(), &game.sources)))?;
        out.flush()?;
        let verdict = format!("{}: {}", printable(game), verdict(&problems));
        if problems.has_errors() {
            remark(&verdict);
        } else {
            writeln!(out, "{verdict}")?;
            out.flush()?;
        }
    }
    if args.json {
        write_json(out, &json!({ "format": crate::render::json::FORMAT, "games": reports }))?;
    }
    Ok(passed)
}

fn verdict(problems: &Problems) -> String {
    let count = |severity| problems.diagnostics.iter().filter(|one| one.severity == severity).count();
    match (count(Severity::Error), count(Severity::Warning)) {
        (0, 0) => "no problems".to_string(),
        (0, warnings) => counted(warnings, "warning"),
        (errors, _) => counted(errors, "error"),
    }
}
