//! Works out which differences a study takes, and adds each deal to them.

use super::runner::{Fixture, Runner};
use crate::bots::Schooling;
use crate::lab::metrics::{Family, Measure};
use crate::lab::plan::Factors;
use crate::lab::results::{Contrast, Learner, Question};
use crate::lab::stats::{Sums, Wide};

/// How to fill a [`Contrast`].
pub struct Recipe {
    pub empty: Contrast,
    /// For each row: arms, the measure's place among theirs, and its sign.
    terms: Vec<Vec<(usize, usize, i64)>>,
}

impl Recipe {
    pub fn all(fixtures: &[Fixture], factors: Option<&Factors>, learners: u8) -> Vec<Self> {
        let mut recipes = Self::without_learners(fixtures, factors);
        for Self { empty, .. } in recipes.iter_mut().filter(|_| learners > 1) {
            let [sums, choices] = [empty.rows.len(), 2 * empty.signs.len()].map(|count| vec![Wide(0); count]);
            empty.learners = vec![Learner { games: 0, sums, choices }; learners.into()];
        }
        recipes
    }

    fn without_learners(fixtures: &[Fixture], factors: Option<&Factors>) -> Vec<Self> {
        let against_base = |arm: usize| Self::new(fixtures, Question::Arm(arm), 1, &[(0, -1), (arm, 1)]);
        let mut recipes: Vec<Self> = (1..fixtures.len()).map(against_base).collect();
        let Some(Factors { names, arms }) = factors else { return recipes };
        let signs = |rules: usize| -> Vec<(usize, i64)> {
            arms.iter().enumerate().map(|(on, &arm)| (arm, 1 - 2 * i64::from((rules & !on).count_ones() % 2))).collect()
        };
        for (rule, name) in names.iter().enumerate() {
            recipes.push(Self::new(fixtures, Question::Effect(name.clone()), arms.len() / 2, &signs(1 << rule)));
        }
        for (first, second) in
            (0..names.len()).flat_map(|first| (first + 1..names.len()).map(move |second| (first, second)))
        {
            let question = Question::Interaction(names[first].clone(), names[second].clone());
            recipes.push(Self::new(fixtures, question, arms.len() / 4, &signs(1 << first | 1 << second)));
        }
        recipes
    }

    fn new(fixtures: &[Fixture], question: Question, divisor: usize, signs: &[(usize, i64)]) -> Self {
        let (mut rows, mut terms): (Vec<(Measure, Sums)>, _) = (Vec::new(), Vec::new());
        for measure in signs.iter().flat_map(|&(arm, _)| &fixtures[arm].readers.measures) {
            let place = |arm: usize| fixtures[arm].readers.measures.iter().position(|other| other == measure);
            if rows.iter().any(|(known, _)| known == measure) {
                continue;
            }
            let present: Vec<_> = signs.iter().filter_map(|&(arm, sign)| Some((arm, place(arm)?, sign))).collect();
            if present.len() == signs.len() || measure.family == Family::Endings {
                rows.push((measure.clone(), Sums::default()));
                terms.push(present);
            }
        }

        Self {
            empty: Contrast {
                question,
                signs: signs.to_vec(),
                divisor: divisor as u32,
                games: 0,
                rows,
                learners: Vec::new(),
            },
            terms,
        }
    }

    /// Adds the deal that every runner has just played.
    pub fn add(&self, number: u64, runners: &[Runner], contrast: &mut Contrast) {
        contrast.games += 1;
        let value = |terms: &Vec<(usize, usize, i64)>| {
            terms.iter().map(|&(arm, place, sign)| sign * runners[arm].value(place)).sum()
        };
        self.terms.iter().zip(&mut contrast.rows).for_each(|(terms, (_, sums))| sums.add(value(terms)));
        if let count @ 1.. = contrast.learners.len() {
            let learner = &mut contrast.learners[Schooling::learner_of(number, count)];
            learner.games += 1;
            learner.sums.iter_mut().zip(&self.terms).for_each(|(sum, terms)| sum.0 += i128::from(value(terms)));
            let choices = contrast.signs.iter().flat_map(|&(arm, _)| runners[arm].choices());
            learner.choices.iter_mut().zip(choices).for_each(|(sum, count)| sum.0 += i128::from(count));
        }
    }
}
