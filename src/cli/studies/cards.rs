//! `houserule cards`: ranks the cards by what it costs a side to do without each.

use clap::Args;

use super::study::{RunFlags, carry_out, games, points, usual_plan};
use crate::cli::Output;
use crate::cli::args::{PlayFlags, names};
use crate::lab::{Arm, Plan, Study};
use crate::load::store::Disk;

#[derive(Args)]
pub struct CardsArgs {
    #[command(flatten)]
    play: PlayFlags,
    /// The column of numbers to show worth against [default: their cost or price, if the cards have one]
    #[arg(long, value_name = "COLUMN")]
    against: Option<String>,
    /// Restrict only these actions, such as buying a card but not discarding it [default: all]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    actions: Vec<String>,
    /// The most deals for one card [default: 10000, or 200 with bots that search]
    #[arg(long, value_name = "N", value_parser = games())]
    games: Option<u64>,
    /// Leave a card once its worth is known to within this many points, and its verdict is clear [default: by how much cards differ]
    #[arg(long, value_name = "POINTS", value_parser = points)]
    precision: Option<f64>,
    #[command(flatten)]
    running: RunFlags,
}

pub fn cards(args: &CardsArgs, out: Output) -> anyhow::Result<bool> {
    let plan = Plan { games: args.games, precision: args.precision, ..usual_plan(&args.play, &args.running)? };
    let study =
        Study::of_cards(Arm::load(&Disk, args.play.variant())?, plan, args.against.as_deref(), &names(&args.actions))?;
    carry_out(&study, None, &args.running, args.play.json, out)
}
