//! `houserule tune`: searches for the settings that meet some targets.

use clap::Args;

use super::study::{RunFlags, carry_out, games, usual_plan};
use crate::cli::Output;
use crate::cli::args::PlayFlags;
use crate::game::Rules;
use crate::lab::{Plan, Sides, Study, Target, Tuning};
use crate::load::store::Disk;

#[derive(Args)]
#[command(mut_arg("shard", |shard| shard.hide(true).conflicts_with("vary")))]
pub struct TuneArgs {
    #[command(flatten)]
    play: PlayFlags,
    /// A setting, a card's value or a house rule, and its values, as in goal=20..60 or Ogre.cost=2,3,4
    #[arg(long, value_name = "NAME=VALUES", required = true)]
    vary: Vec<String>,
    /// What a measure should be, as in turns=20..30, first_mover_advantage=0 or draws=min
    #[arg(long, value_name = "MEASURE=VALUE", required = true)]
    target: Vec<Target>,
    /// Judge each combination by these match-ups, whose scores are the measure `overall`
    #[arg(long, value_name = "S1,S2=A,B,C")]
    sides: Option<Sides>,
    /// About how many games to search with [default: 500000, or 10000 with bots that search]
    #[arg(long, value_name = "N", value_parser = games())]
    budget: Option<u64>,
    /// How many fresh games to confirm the pick with [default: 10000, or 200 with bots that search]
    #[arg(long, value_name = "N", value_parser = games())]
    games: Option<u64>,
    #[command(flatten)]
    running: RunFlags,
}

pub fn tune(args: &TuneArgs, out: Output) -> anyhow::Result<bool> {
    let plan = Plan { games: args.games, sample: 0, ..usual_plan(&args.play, &args.running)? };
    let mut tuning =
        Tuning::new(Rules::load(&Disk, &args.play.name)?, args.play.variant(), args.sides.clone(), args.budget);
    args.vary.iter().try_for_each(|dial| tuning.vary(dial))?;
    tuning.targets.clone_from(&args.target);
    carry_out(&Study::of_tuning(tuning, plan)?, None, &args.running, args.play.json, out)
}
