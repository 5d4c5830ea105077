//! `houserule perft`: counts move sequences.

use clap::Args;

use crate::cli::Output;
use crate::cli::args::RuleFlags;
use crate::diagnostic::Diagnostic;
use crate::engine::{GameInstance, Rng};
use crate::examples;
use crate::game::{Options, Rules};
use crate::load::store::Disk;
use crate::load::text::normalise;

#[derive(Args)]
pub struct PerftArgs {
    /// A rule file, or the name of a shipped game
    #[arg(value_name = "GAME")]
    name: String,
    /// The number of moves in each sequence
    depth: u32,
    #[command(flatten)]
    rules: RuleFlags,
    /// Count from the position of the example with these words in its title
    #[arg(long, value_name = "WORDS")]
    from: Option<String>,
    /// Fixes the shuffles and rolls. A game with chance needs it
    #[arg(long)]
    seed: Option<u64>,
}

pub fn perft(args: &PerftArgs, out: Output) -> anyhow::Result<bool> {
    let game = Rules::load(&Disk, &args.name)?
        .build(&Options { example: args.from.as_deref().map(normalise), ..args.rules.options() })?;
    if let (Some(site), None) = (game.program.chance_site(), args.seed) {
        let error = Diagnostic::error(site.span, "this game has chance in it, so the count depends on the deal");
        return Err(game.problems(vec![error.hint("fix the deal with `--seed N`")]).into());
    }
    let mut instance = GameInstance::untraced(&game.program).busy();
    examples::begin(&game, &mut instance, Rng::for_chance(args.seed.unwrap_or(0), 1))
        .map_err(|error| game.problems(vec![error]))?;
    let count = crate::lab::perft::perft(&mut instance, args.depth)
        .map_err(|failure| game.problems(vec![failure.explain(&game.program, &game.sources)]))?;
    writeln!(out, "{count}")?;
    Ok(true)
}
