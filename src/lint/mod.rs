//! Everything that `check` finds: the errors under each choice of house rules, and the warnings.

mod footprint;
mod lineups;
mod order;
mod peeking;
mod reach;

mod stacking;
mod unused;

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Problems, Severity};
use crate::game::{Options, Rules};
use crate::model::Model;
use crate::render::descriptions;
use crate::render::pictures::Pictures;
use crate::source::Span;
use crate::{compose, examples};
use lineups::{Lineup, Lineups};

/// Pairs of house rules past this many are checked for clashes only, which is much quicker.
const PAIRS_IN_FULL: usize = 120;
/// So are those that come after this many formulas and statements have been checked.
const SIZE_IN_FULL: usize = 2_000_000;

/// Checks the game as `options` has it, and then with other house rules and with each example.
pub fn check(rules: &Rules, options: &Options) -> Problems {
    crate::stack::for_compiling(|| {
        if let Err(problems) = rules.read_examples() {
            return problems;
        }
        let mut survey = Survey {
            rules,
            found: Vec::new(),
            places: HashSet::new(),
            usage: unused::Usage::default(),
            peeking: peeking::Search::default(),
            size_checked: 0,
        };
        survey.run(options);
        let mut found = survey.found;
        // Broken rules use nothing, so warnings would mislead.
        if found.iter().any(|one| one.severity == Severity::Error) {
            found.retain(|one| one.severity == Severity::Error);
        } else {
            found.extend(survey.usage.warnings(&rules.bundle));
            found.extend(descriptions::warnings(&rules.bundle));
        }
        rules.problems(found)
    })
    .unwrap_or_else(Problems::from)
}

struct Survey<'a> {
    rules: &'a Rules,
    found: Vec<Diagnostic>,
    /// The places of each that was found, since one fault may be worded differently under other house rules.
    places: HashSet<Vec<Span>>,
    usage: unused::Usage,
    peeking: peeking::Search,
    size_checked: usize,
}

impl Survey<'_> {
    fn run(&mut self, options: &Options) {
        let is_sound = self.play(options, None);
        let mut faults = Vec::new();
        let houses = compose::Houses::collect(&self.rules.bundle, &mut faults);
        // With a wrong name among the house rules or on the command line, there is nothing sound to vary.
        if !faults.is_empty() || self.found.iter().any(|one| one.span().is_none()) {
            return;
        }
        let lineups = Lineups::new(&houses);
        let mut seen: HashSet<Lineup> =
            lineups.chosen(options).filter(|_| options.settings.is_empty()).into_iter().collect();
        let mut sound = Vec::new();
        let mut try_out = |survey: &mut Self, lineup: &Lineup| {
            if seen.insert(lineup.clone()) {
                survey.play(&lineups.options(lineup), Some(lineups.describe(lineup)))
            } else {
                is_sound
            }
        };
        try_out(self, &Lineup::new());
        for alone in lineups.each_alone() {
            if try_out(self, &alone) {
                sound.push(alone);
            }
        }
        let errors = self.errors();
        for (index, pair) in lineups.pairs(&sound).iter().enumerate() {
            let options = lineups.options(pair);
            let outcome = if index < PAIRS_IN_FULL && self.size_checked < SIZE_IN_FULL {
                self.rules.model(&options).map(|model| self.study(&model)).map_err(|problems| problems.diagnostics)
            } else {
                compose::compose(&self.rules.bundle, &options.with, &options.without).map(drop)
            };
            self.add(outcome.err().unwrap_or_default(), Some(lineups.describe(pair)));
        }
        if self.errors() == errors && !sound.is_empty() {
            try_out(self, &lineups.together(&sound));
        }
        if is_sound {
            self.examples();
        }
    }

    /// Builds the game in full and plays it a little. Gives whether it has no errors.
    fn play(&mut self, options: &Options, occasion: Option<String>) -> bool {
        let built = self.rules.build(options);
        match &built {
            Ok(game) => {
                self.study(game.model());
                let mut warnings = self.peeking.warnings(game);
                if occasion.is_none() {
                    warnings.extend(Pictures::load(game).warnings);
                }
                self.add(warnings, occasion);
            }
            Err(problems) => self.add(problems.diagnostics.clone(), occasion),
        }
        built.is_ok()
    }

    fn study(&mut self, model: &Model) {
        self.size_checked += model.size;
        self.usage.note(model);
        self.add(model.warnings.clone(), None);
        self.add(stacking::warnings(model), None);
        self.add(order::warnings(&self.rules.bundle, model), None);
    }

    fn examples(&mut self) {
        let all = self.rules.examples().unwrap_or_default();
        let alone = examples::in_batches(self.rules, &Options::default(), &all, |batch| self.usage.note(&batch.model));
        for (title, lines) in alone.into_iter().map(|number| all[number]) {
            let options = Options { example: Some(title.to_string()), ..Options::default() };
            match self.rules.model(&options) {
                Ok(model) => self.usage.note(&model),
                Err(_) if examples::is_for_another_board(self.rules, &options, lines) => {}
                Err(problems) => self.add(problems.diagnostics, Some(format!("in the example \"{title}\""))),
            }
        }
    }

    /// Keeps those that are new, saying on what `occasion` they were first seen.
    fn add(&mut self, mut diagnostics: Vec<Diagnostic>, occasion: Option<String>) {
        let places = |one: &Diagnostic| {
            let mut spans: Vec<Span> = one.labels.iter().map(|label| label.0).collect();
            spans.sort();
            spans
        };
        diagnostics.retain(|one| one.labels.is_empty() || !self.places.contains(&places(one)));
        self.places.extend(diagnostics.iter().map(places));
        for mut one in diagnostics {
            one.details.extend(occasion.iter().map(|occasion| format!("found {occasion}")));
            self.found.push(one);
        }
    }

    fn errors(&self) -> usize {
        self.found.iter().filter(|one| one.severity == Severity::Error).count()
    }
}
