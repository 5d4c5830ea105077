//! `houserule compare`: sets variants side by side on the same deals.

use clap::Args;

use super::study::{PlanFlags, RunFlags, carry_out};
use crate::cli::Output;
use crate::cli::args::{PlayFlags, names};
use crate::diagnostic::{Diagnostic, Problems};
use crate::lab::{Arm, Plan, Study, Sweep, Variant};
use crate::load::store::Disk;

#[derive(Args)]
pub struct CompareArgs {
    #[command(flatten)]
    play: PlayFlags,
    /// Further games to hold against the first
    #[arg(value_name = "OTHER")]
    others: Vec<String>,
    /// An arm with these changes: HOUSE_RULE, no:HOUSE_RULE or SETTING=VALUE [default: each house rule alone]
    #[arg(long = "try", value_name = "A,B", help_heading = "Arms")]
    tries: Vec<String>,
    /// An arm for each value of a setting, as in NAME=1..4 or NAME=2,5,10
    #[arg(long, value_name = "NAME=VALUES", help_heading = "Arms")]
    sweep: Vec<Sweep>,
    /// An arm for every combination of the sweeps' values
    #[arg(long, help_heading = "Arms")]
    cross: bool,
    /// An arm for every combination of these house rules, with each rule's own effect and the pairs that interact
    #[arg(long, value_delimiter = ',', value_name = "A,B", help_heading = "Arms")]
    combinations: Vec<String>,
    /// Show this measure, by its key, in place of the usual ones. The rule file's own are always shown
    #[arg(long, value_name = "KEY", help_heading = "Reports")]
    measure: Vec<String>,
    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    running: RunFlags,
}

pub fn compare(args: &CompareArgs, out: Output) -> anyhow::Result<bool> {
    let plan = Plan { swap_seats: true, measures: names(&args.measure), ..args.plan.plan(&args.play, &args.running)? };
    carry_out(&study(args, plan)?, None, &args.running, args.play.json, out)
}

fn study(args: &CompareArgs, plan: Plan) -> Result<Study, Problems> {
    let base = args.play.variant();
    let mut study = Study::new(Arm::load(&Disk, base.clone())?, plan);
    let tried = args.tries.iter().map(|changes| base.tried(changes));
    let swept = Sweep::arms(&args.sweep, args.cross)?.into_iter().map(|values| base.swept(values));
    let others = args.others.iter().map(|game| Variant { game: game.clone(), ..base.named(game) });
    tried.chain(swept).chain(others).try_for_each(|variant| study.add(&Disk, variant))?;
    match &names(&args.combinations)[..] {
        [] if study.arms.len() == 1 => study.add_each_house_rule(&Disk)?,
        [] => {}
        rules => study.add_combinations(&Disk, rules)?,
    }
    if study.arms.len() == 1 {
        let error =
            Diagnostic::unplaced(format!("there is nothing to compare `{}` with: it has no house rules", base.name));
        return Err(error.hint("name a second game, or vary a setting with `--sweep NAME=1..4`").into());
    }
    Ok(study)
}
