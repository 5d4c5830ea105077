//! `houserule test`: runs the examples in rule files.

use clap::Args;
use serde_json::json;

use super::{Output, remark, write_json};
use crate::diagnostic::{Problems, counted};
use crate::examples;
use crate::game::{Options, Rules};
use crate::load::store::Disk;
use crate::source::printable;

#[derive(Args)]
pub struct TestArgs {
    /// Rule files, or names of shipped games
    #[arg(value_name = "GAME", required = true)]
    games: Vec<String>,
    /// List the examples that pass, too
    #[arg(long, short)]
    verbose: bool,
    /// Write JSON, and nothing else, to standard output
    #[arg(long)]
    json: bool,
}

/// Each example's title, with what went wrong in it.
fn results(game: &str) -> Result<Vec<(String, Option<Problems>)>, Problems> {
    let rules = Rules::load(&Disk, game)?;
    rules.build(&Options::default())?;
    let run = |title: &str| {
        let game = rules.build(&Options { example: Some(title.to_string()), ..Options::default() })?;
        examples::run(&game).map_err(|error| game.problems(vec![error]))
    };
    Ok(rules.examples()?.into_iter().map(|(title, _)| (title.to_string(), run(title).err())).collect())
}

pub fn test(args: &TestArgs, out: Output) -> anyhow::Result<bool> {
    let mut passed = true;
    for game in &args.games {
        let Ok(results) = results(game).inspect_err(|problems| remark(&problems.render(true))) else {
            passed = false;
            continue;
        };
        let failed = results.iter().filter(|(_, problems)| problems.is_some()).count();
        passed &= failed == 0;
        if args.json {
            let example = |(title, problems): &(String, Option<Problems>)| json!({ "title": title, "passed": problems.is_none(), "diagnostics": problems.as_ref().map(Problems::to_json).unwrap_or_default() });
            write_json(
                out,
                &json!({ "format": crate::tell::json::FORMAT, "game": game, "examples": results.iter().map(example).collect::<Vec<_>>() }),
            )?;
            continue;
        }
        for (title, problems) in &results {
            match problems {
                Some(problems) => writeln!(out, "FAILED \"{title}\"\n{}\n", problems.render(true))?,
                None if args.verbose => writeln!(out, "passed \"{title}\"")?,
                None => {}
            }
        }
        let verdict = if failed == 0 { "passed".to_string() } else { format!("passed, {failed} failed") };
        writeln!(out, "{}: {} {verdict}", printable(game), counted(results.len() - failed, "example"))?;
        out.flush()?;
    }
    Ok(passed)
}
