//! `houserule matchups`: sets every deck, strategy or bot against every other.

use clap::Args;

use super::study::{RunFlags, carry_out, games, points, usual_plan};
use crate::cli::Output;
use crate::cli::args::PlayFlags;
use crate::game::Rules;
use crate::lab::{Plan, Sides, Study};
use crate::load::store::Disk;

#[derive(Args)]
#[command(mut_arg("bots", |bots| bots.help("The entrants, or with --sides the one bot that plays them [default: the game's strategies]")))]
pub struct MatchupsArgs {
    #[command(flatten)]
    play: PlayFlags,
    /// Each side's setting, and the decks or factions to give it, as in south_deck,north_deck=ember,bastion
    #[arg(long, value_name = "S1,S2=A,B,C")]
    sides: Option<Sides>,
    /// How many games each pair plays in each seating [default: 10000, or 200 with bots that search]
    #[arg(long, value_name = "N", value_parser = games())]
    games: Option<u64>,
    /// Play until every score is known to within this many points
    #[arg(long, value_name = "POINTS", value_parser = points, conflicts_with = "shard")]
    precision: Option<f64>,
    #[command(flatten)]
    running: RunFlags,
}

pub fn matchups(args: &MatchupsArgs, out: Output) -> anyhow::Result<bool> {
    let plan =
        Plan { games: args.games, precision: args.precision, sample: 0, ..usual_plan(&args.play, &args.running)? };
    let study =
        Study::of_matchups(&Rules::load(&Disk, &args.play.name)?, &args.play.variant(), args.sides.as_ref(), plan)?;
    carry_out(&study, None, &args.running, args.play.json, out)
}
