//! `houserule check`: errors and warnings under every house rule.

use clap::Args;
use serde_json::json;

use super::args::RuleFlags;
use super::{Output, remark, write_json};
use crate::diagnostic::{Problems, Severity, counted};
use crate::game::Rules;
use crate::lint;
use crate::load::store::Disk;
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
        let problems = Rules::load(&Disk, game)
            .map_or_else(|problems| problems, |rules| lint::check(&rules, &args.rules.options()));
        passed &= !problems.has_errors();
        if args.json {
            reports.push(json!({ "name": game, "passed": !problems.has_errors(), "diagnostics": problems.to_json() }));
            continue;
        }
        if !problems.is_empty() {
            remark(&format!("{}\n", problems.render(true)));
        }
        let verdict = format!("{}: {}", printable(game), verdict(&problems));
        if problems.has_errors() {
            remark(&verdict);
        } else {
            writeln!(out, "{verdict}")?;
            out.flush()?;
        }
    }
    if args.json {
        write_json(out, &json!({ "format": crate::tell::json::FORMAT, "games": reports }))?;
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
