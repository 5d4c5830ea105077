//! `houserule sim`: plays many games and reports on them.

use clap::Args;

use super::Output;
use super::args::PlayFlags;
use super::study::{PlanFlags, ReportFlags, RunFlags, carry_out};
use crate::lab::{Arm, Study};
use crate::load::store::Disk;

#[derive(Args)]
pub struct SimArgs {
    #[command(flatten)]
    play: PlayFlags,

    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    running: RunFlags,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn sim(args: &SimArgs, out: Output) -> anyhow::Result<bool> {
    let plan = args.plan.plan(&args.play, &args.running)?;
    let study = Study::new(Arm::load(&Disk, args.play.variant())?, plan);
    carry_out(&study, &args.running, &args.reports, args.play.json, out)
}
