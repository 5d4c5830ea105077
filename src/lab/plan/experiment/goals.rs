//! The tables `[cards]`, `[matchups]` and `[tune]`.

use std::str::FromStr;

use super::Reader;
use super::overrides::Overrides;
use super::written::{Experiment, Text, each_name};
use crate::diagnostic::{Diagnostic, Problems};
use crate::game::Rules;
use crate::lab::plan::{Arm, Plan, Study, Tuning};
use crate::limits;
use crate::load::text::normalise;
use crate::source::Span;

impl Reader<'_> {
    /// The study that one of those tables asks for, if the file has one.
    pub(super) fn goal(&self, written: &Experiment, base: &Overrides, plan: &Plan) -> Result<Option<Study>, Problems> {
        let (document, Experiment { cards, matchups, tune, .. }) = (self.document, written);
        let tables = [
            cards.as_ref().map(|table| document.span(table)),
            matchups.as_ref().map(|table| document.span(table)),
            tune.as_ref().map(|table| document.span(table)),
        ];
        let Some(&place) = tables.iter().flatten().last() else { return Ok(None) };
        let compares = !written.arm.is_empty()
            || written.sweep.is_some()
            || written.combinations.is_some()
            || written.measures.is_some();
        let refuse = |message: &str| Err(document.problems(Diagnostic::error(place, message)));
        if tables.iter().flatten().count() > 1 || compares {
            return refuse("a file asks one question: it has arms, `[cards]`, `[matchups]` or `[tune]`");
        } else if plan.skill.is_some() || written.swap_seats.is_some() {
            return refuse("`skill` and `swap_seats` are only for a file without this table");
        } else if tune.is_some() && (plan.shard.is_some() || plan.precision.is_some()) {
            return refuse("tuning can have no shards and no `precision`: its `games` confirm the pick");
        }
        let variant = base.variant().named(written.game.get_ref());
        let traced = |problems| self.traced(problems, base);
        let rules = Rules::load(self.store, &variant.game).map_err(traced)?;
        let game = rules.build(&variant.options).map_err(traced)?;
        let blame = |problems: Problems, place: Span| document.blame(problems, place);
        let study = if let Some(cards) = cards.as_ref().map(|table| table.get_ref()) {
            let arm = Arm::new(variant, game).map_err(|error| traced(error.into()))?;
            let actions: Vec<String> =
                each_name(&cards.actions).iter().map(|name| normalise(name.get_ref().trim())).collect();
            Study::of_cards(arm, plan.clone(), cards.against.as_ref().map(|name| name.get_ref().as_str()), &actions)
        } else if let Some(tune) = tune.as_ref().map(|table| table.get_ref()) {
            let (sides, budget) = (
                tune.sides.as_ref().map(|text| self.parsed(text)).transpose()?,
                self.count("budget", &tune.budget, 1..=limits::GAMES)?,
            );
            let mut tuning = Tuning::new(rules, variant, sides, budget);
            tune.vary.iter().try_for_each(|text| {
                tuning.vary(text.get_ref()).map_err(|problems| blame(problems, document.span(text)))
            })?;
            tuning.targets = tune.targets.iter().map(|text| self.parsed(text)).collect::<Result<_, _>>()?;
            Study::of_tuning(tuning, plan.clone())
        } else {
            let sides = matchups
                .iter()
                .flat_map(|table| &table.get_ref().sides)
                .next()
                .map(|text| self.parsed(text))
                .transpose()?;
            Study::of_matchups(&rules, &variant, sides.as_ref(), plan.clone())
        };
        study.map(Some).map_err(|problems| blame(problems, place))
    }

    fn parsed<T: FromStr<Err = String>>(&self, text: &Text) -> Result<T, Problems> {
        text.get_ref().parse().map_err(|why: String| self.refuse(text, why))
    }
}
