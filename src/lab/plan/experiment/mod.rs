//! A study that is written down in TOML.

mod goals;
mod overrides;
mod written;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use toml::{Spanned, Value};

use super::arm::Arm;
use super::schedule::{Plan, Shard};
use super::study::Study;
use super::sweep::Sweep;
use super::variant::Variant;
use crate::bots::Spec;
use crate::diagnostic::{Diagnostic, Problems};
use crate::engine::Limits;
use crate::limits;
use crate::load::store::Store;
use crate::load::text::normalise;
use crate::load::toml::Document;
use crate::load::{beside, is_path};
use crate::source::Span;
use overrides::{Override, Overrides};
use written::{Experiment, Names, Settings, Text, each_name, in_written_order};

const FORMAT: u32 = 1;

/// What whoever runs an experiment says, which overrules its file.
#[derive(Default)]
pub struct RunOptions {
    pub games: Option<u64>,
    pub seed: Option<u64>,
    /// For when neither the file nor `seed` gives one.
    pub spare_seed: u64,
    pub shard: Option<Shard>,
    /// Whether the file may name bots that start programs.
    pub allow_commands: bool,
}

/// The study in an experiment file. Paths start from the folder in the document's name.
pub fn read(store: &dyn Store, document: &Document, run_options: &RunOptions) -> Result<Study, Problems> {
    document.check_format(FORMAT, "experiment")?;
    let written = document
        .parse()
        .map_err(|problems| written::key_lost_in_arm(document).map_or(problems, |lost| document.problems(lost)))?;
    Reader { store, document, run_options }.study(&written)
}

struct Reader<'a> {
    store: &'a dyn Store,
    document: &'a Document,
    run_options: &'a RunOptions,
}

impl Reader<'_> {
    fn study(&self, written: &Experiment) -> Result<Study, Problems> {
        let Experiment { game, with, without, set, bots, .. } = written;
        let from =
            written.from.iter().map(|title| (Override::From(normalise(title.get_ref())), self.document.span(title)));
        let base = Overrides(from.collect()).and(self.overrides(Some(game), [with, without], set, bots)?.0);
        let plan = self.plan(written)?;
        if let Some(study) = self.goal(written, &base, &plan)? {
            return Ok(study);
        }
        let first = Arm::load(self.store, base.variant().named(game.get_ref()));
        let mut study = Study::new(first.map_err(|problems| self.traced(problems, &base))?, plan);
        for arm in &written.arm {
            let written::Arm { name, game, with, without, set, bots } = arm.get_ref();
            let changes = self.overrides(game.as_ref(), [with, without], set, bots)?;
            let place = name.as_ref().map_or(self.document.span(arm), |name| self.document.span(name));
            let name = name.as_ref().map_or_else(|| changes.name(), |name| normalise(name.get_ref()));
            if name.is_empty() {
                let error = Diagnostic::error(place, "this arm has no name");
                return Err(self.document.problems(error.hint("give it a `name`, or a change such as `with`")));
            }
            self.add(&mut study, name, place, &base.and(changes.0))?;
        }
        self.sweep(&mut study, written, &base)?;
        self.combine(&mut study, &written.combinations)?;
        Ok(study)
    }

    fn sweep(&self, study: &mut Study, written: &Experiment, base: &Overrides) -> Result<(), Problems> {
        let (mut sweeps, mut places) = (Vec::new(), BTreeMap::new());
        for (setting, values) in in_written_order(&written.sweep) {
            let name = normalise(setting.get_ref());
            places.insert(name.clone(), self.document.span(setting).to(self.document.span(values)));
            sweeps.push(Sweep { setting: name, values: self.swept(values)? });
        }
        let cross = written.cross.as_ref().filter(|cross| *cross.get_ref()).map(|cross| self.document.span(cross));
        for swept in Sweep::arms(&sweeps, cross.is_some())
            .map_err(|problems| self.document.blame(problems, cross.unwrap_or_default()))?
        {
            let changes = Overrides(
                swept.iter().map(|(name, value)| (Override::Set(name.clone(), value.clone()), places[name])).collect(),
            );
            self.add(study, changes.name(), changes.0[0].1, &base.and(changes.0))?;
            study.arms.last_mut().into_iter().for_each(|arm| arm.variant.swept.clone_from(&swept));
        }
        Ok(())
    }

    fn add(&self, study: &mut Study, name: String, place: Span, overrides: &Overrides) -> Result<(), Problems> {
        if study.arms.iter().any(|arm| arm.variant.name == name) {
            return Err(self.document.problems(Diagnostic::error(place, format!("two arms are called `{name}`"))));
        }
        let is_full = study.arms.len() >= limits::ARMS;
        let added = study.add(self.store, Variant { name, ..overrides.variant() });
        added.map_err(
            |problems| if is_full { self.document.blame(problems, place) } else { self.traced(problems, overrides) },
        )
    }

    fn combine(&self, study: &mut Study, list: &Option<Spanned<Names>>) -> Result<(), Problems> {
        let Some(place) = list.as_ref().map(|list| self.document.span(list)) else { return Ok(()) };
        let (rules, mut names) = (crate::game::Rules::load(self.store, &study.base().game)?, Vec::new());
        for written in each_name(list) {
            let name = normalise(written.get_ref());
            let place = self.document.span(&written);
            rules.houses().find(&name).map_err(|error| self.document.problems(error.also(place, "")))?;
            names.push(name);
        }
        study.add_combinations(self.store, &names).map_err(|problems| self.document.blame(problems, place))
    }

    fn traced(&self, problems: Problems, overrides: &Overrides) -> Problems {
        match overrides.culprit(self.store, &problems) {
            // A mistake in a rule file already shows where to mend it.
            None if problems.diagnostics.iter().all(|one| one.span().is_some()) => problems,
            culprit => self.document.blame(problems, culprit.unwrap_or(overrides.place_of_game())),
        }
    }

    fn refuse<T>(&self, value: &Spanned<T>, message: impl Into<String>) -> Problems {
        self.document.problems(Diagnostic::error(self.document.span(value), message))
    }

    /// The keys that the base and an arm share.
    fn overrides(
        &self,
        game: Option<&Text>,
        [with, without]: [&Option<Spanned<Names>>; 2],
        settings: &Option<Settings>,
        bots: &Option<Spanned<Names>>,
    ) -> Result<Overrides, Problems> {
        let mut all = Vec::new();
        if let Some(game) = game {
            let name = game.get_ref();
            let path = if is_path(name) { beside(self.document.name(), name) } else { name.clone() };
            all.push((Override::Game(path), self.document.span(game)));
        }
        let (with, without) = (each_name(with), each_name(without));
        if let Some(both) = without.iter().find(|name| with.contains(name)) {
            return Err(self.refuse(both, format!("the house rule `{}` is switched both on and off", both.get_ref())));
        }
        for (names, on) in [(without, false), (with, true)] {
            all.extend(
                names.iter().map(|name| (Override::Switch(normalise(name.get_ref()), on), self.document.span(name))),
            );
        }
        for (name, value) in in_written_order(settings) {
            let change = Override::Set(normalise(name.get_ref()), self.setting(value, value.get_ref())?);
            all.push((change, self.document.span(name).to(self.document.span(value))));
        }
        if let Some(list) = bots {
            let specs = each_name(bots).iter().map(|name| self.bot(name)).collect::<Result<_, _>>()?;
            all.push((Override::Bots(specs), self.document.span(list)));
        }
        Ok(Overrides(all))
    }

    fn bot(&self, name: &Text) -> Result<Spec, Problems> {
        let spec: Spec = name.get_ref().parse().map_err(|why: String| self.refuse(name, why))?;
        if spec.is_outside() && !self.run_options.allow_commands {
            let error = Diagnostic::error(self.document.span(name), "this bot would start a program");
            return Err(self.document.problems(error.hint("if you trust it, add `--allow-commands`")));
        }
        Ok(spec)
    }

    /// `value` is `written`, or an item of it.
    fn setting(&self, written: &Spanned<Value>, value: &Value) -> Result<String, Problems> {
        match value {
            Value::Integer(number) => Ok(number.to_string()),
            Value::Boolean(truth) => Ok(truth.to_string()),
            Value::String(word) => Ok(word.clone()),
            _ => Err(self.refuse(
                written,
                format!("a setting is a whole number, `true`, `false` or a name in quotes, not {value}"),
            )),
        }
    }

    fn swept(&self, values: &Spanned<Value>) -> Result<Vec<String>, Problems> {
        match values.get_ref() {
            Value::String(text) => Sweep::values(text, limits::ARMS - 1).map_err(|why| self.refuse(values, why)),
            Value::Array(items) if !items.is_empty() => items.iter().map(|item| self.setting(values, item)).collect(),
            _ => Err(self.refuse(values, "expected the values to try, as in [2, 5, 10] or \"1..4\"")),
        }
    }

    fn plan(&self, written: &Experiment) -> Result<Plan, Problems> {
        let RunOptions { games, seed, spare_seed, shard, .. } = *self.run_options;
        let seed = seed.or(written.seed);
        if let (Some(_), Some(precision), None) = (shard, &written.precision, &written.cards) {
            let error = Diagnostic::error(self.document.span(precision), "a shard cannot play to a precision");
            return Err(self.document.problems(error.hint("it never sees the others' games: give `games` instead")));
        }
        if shard.is_some() && seed.is_none() {
            let error = Diagnostic::unplaced("`--shard` needs a seed");
            return Err(error.hint("write `seed = 1` in the file, or give every shard the same `--seed`").into());
        }
        let precision = (written.precision.as_ref())
            .map(|points| Plan::checked_precision(*points.get_ref()).map_err(|why| self.refuse(points, why)));
        let usual = Plan::new(seed.unwrap_or(spare_seed));
        Ok(Plan {
            title: written.title.clone().filter(|title| !title.trim().is_empty()),
            games: games.or(self.count("games", &written.games, 1..=limits::GAMES)?),
            precision: precision.transpose()?,
            limits: Limits {
                turns: self.count("max_turns", &written.max_turns, 0..=i32::MAX as u64)?.unwrap_or(usual.limits.turns),
                moves: self.count("max_moves", &written.max_moves, 0..=i32::MAX as u64)?.unwrap_or(usual.limits.moves),
            },
            sample: written.sample.unwrap_or(usual.sample),
            skill: self.count("skill", &written.skill, 1..=limits::GAMES)?,
            yardstick: self.count("yardstick", &written.yardstick, 0..=limits::GAMES)?,
            learners: self.count("learners", &written.learners, 1..=limits::LEARNERS.into())?.map(|count| count as u8),
            swap_seats: written
                .swap_seats
                .unwrap_or(!written.arm.is_empty() || written.sweep.is_some() || written.combinations.is_some()),
            measures: each_name(&written.measures).iter().map(|key| normalise(key.get_ref().trim())).collect(),
            shard,
            ..usual
        })
    }

    fn count(
        &self,
        key: &str,
        written: &Option<Spanned<i64>>,
        range: RangeInclusive<u64>,
    ) -> Result<Option<u64>, Problems> {
        let checked = |written: &Spanned<i64>| {
            let (number, least, most) = (*written.get_ref(), range.start(), range.end());
            let refusal =
                || self.refuse(written, format!("`{key}` goes from {least} to {most}, so it cannot be {number}"));
            u64::try_from(number).ok().filter(|number| range.contains(number)).ok_or_else(refusal)
        };
        written.as_ref().map(checked).transpose()
    }
}
