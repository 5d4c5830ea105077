//! `houserule check`: errors and warnings, without playing.

use clap::Args;

use super::args::RuleFlags;
use super::{Output, remark};
use crate::game::Rules;
use crate::load::store::Disk;

#[derive(Args)]
pub struct CheckArgs {
    /// Rule files, or names of shipped games
    #[arg(value_name = "GAME", required = true)]
    games: Vec<String>,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn check(args: &CheckArgs, out: Output) -> anyhow::Result<bool> {
    let mut passed = true;
    for game in &args.games {
        match Rules::load(&Disk, game).and_then(|rules| rules.build(&args.rules.options())) {
            Ok(_) => writeln!(out, "{}: no problems", crate::source::printable(game))?,
            Err(problems) => {
                remark(&problems.render(true));
                passed = false;
            }
        }
    }
    Ok(passed)
}
