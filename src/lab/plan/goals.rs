//! The studies that do more than measure their arms.

use super::arm::Arm;
use super::cards::CardTrial;
use super::matchups::{Sides, Tournament};
use super::schedule::Plan;
use super::study::{Goal, Study};
use super::tuning::Tuning;
use super::variant::Variant;
use crate::bots::Spec;
use crate::diagnostic::{Diagnostic, Problems};
use crate::game::Rules;

impl Study {
    pub fn of_cards(base: Arm, plan: Plan, against: Option<&str>, actions: &[String]) -> Result<Self, Problems> {
        if base.bots.iter().any(|bot| *bot.last_resort() == Spec::Cfr) {
            let error =
                Diagnostic::unplaced("`cfr` has a plan only for the whole game, so it cannot do without a card");
            return Err(error.hint("use `expert:0`, or a strategy").into());
        }
        let goal = Goal::Cards(CardTrial::new(base.game.model(), plan.precision, against, actions)?);
        Ok(Self { goal, ..Self::new(base, Plan { swap_seats: true, precision: None, ..plan }) })
    }

    pub fn of_matchups(rules: &Rules, base: &Variant, sides: Option<&Sides>, plan: Plan) -> Result<Self, Problems> {
        let (tournament, arms) = Tournament::new(rules, base, sides)?;
        // An entrant that learns is to be met at its full strength.
        let learners = plan.learners.or(sides.is_none().then_some(1));
        Ok(Self {
            arms,
            plan: Plan { swap_seats: false, learners, ..plan },
            goal: Goal::Matchups(tournament),
            factors: None,
        })
    }

    pub fn of_tuning(mut tuning: Tuning, plan: Plan) -> Result<Self, Problems> {
        tuning.check()?;
        let base = Self::of_combination(&tuning, &[], &plan)?;
        if let Goal::Matchups(tournament) = &base.goal {
            tuning.entrants.clone_from(&tournament.entrants);
        }
        Ok(Self { goal: Goal::Tuning(Box::new(tuning)), ..base })
    }

    pub(in crate::lab) fn of_combination(
        tuning: &Tuning,
        combination: &[usize],
        plan: &Plan,
    ) -> Result<Self, Problems> {
        let (variant, learners) = (tuning.variant(combination), plan.learners.or(Some(1)));
        let plan = Plan { swap_seats: true, learners, ..plan.clone() };
        if tuning.sides.is_some() {
            return Self::of_matchups(&tuning.rules, &variant, tuning.sides.as_ref(), plan);
        }
        let game = tuning.rules.build(&variant.options)?;
        Ok(Self::new(Arm::new(variant, game)?, plan))
    }
}
