//! All that a study found, in a form that can be stored and added to.

mod branching;
mod cards;
mod contrast;
mod learners;
mod matchups;
mod migration;
mod norm;
mod ranking;
mod score;
pub mod shards;
mod skill;
mod tuning;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::lab::metrics::{Family, Measure, Totals, Unit};
use crate::lab::plan::Replay;
use crate::lab::stats::{Estimate, FALSE_ALARMS, Merge, holm, merge_fields};
pub use branching::{Choices, Tested};
pub use cards::{CardFacts, CardResults, CardRound, Evidence, Trial};
pub use contrast::{Contrast, Question};
pub use learners::Learner;
pub use matchups::Matchups;
pub use ranking::{Judged, Obstacle, Ranking, Verdict};
pub use score::Score;
pub use skill::Rung;
pub use tuning::{Fit, Gauge, Influence, Reading, Tuned};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    pub title: Option<String>,
    pub seed: u64,
    /// Whether it was stopped before its end.
    pub partial: bool,
    /// Why, unless it was interrupted.
    pub halt: Option<Halt>,
    /// Whether it comes from shards of format 1, which lack some counts.
    #[serde(skip)]
    pub is_migrated: bool,
    /// The precision that was asked for, in points.
    pub precision: Option<f64>,
    pub arms: Vec<ArmResult>,
    pub contrasts: Vec<Contrast>,
    pub choices: Choices,
    /// The measures that a comparison is to show, unless it chooses them itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub focus: Vec<Measure>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inquiry: Option<Inquiry>,
}

/// What a study found beyond its arms' measures.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Inquiry {
    Cards(CardResults),
    Matchups(Matchups),
    #[serde(skip)]
    Tuning(Box<Tuned>),
}

impl Merge for Inquiry {
    fn merge(&mut self, other: &Self) {
        match (self, other) {
            (Self::Cards(own), Self::Cards(more)) => own.merge(more),
            (Self::Matchups(own), Self::Matchups(more)) => own.merge(more),
            _ => {}
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Halt {
    /// The first games all failed. The results hold just those, and are the same in every shard.
    Failures,
    Bot,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ArmResult {
    pub name: String,
    /// The game's own title.
    pub title: String,
    pub with: Vec<String>,
    pub settings: Map<String, Json>,
    /// The descriptions of the house rules that it switches on, or off, beside the base.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub switched: Vec<(bool, String)>,
    /// The settings that a sweep gave it, with their values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub swept: Vec<(String, String)>,
    /// Words from the title of the example that its games start at.
    pub from: Option<String>,
    /// Each player's bot. Games take these in turn.
    pub seatings: Vec<Vec<String>>,
    pub replay: Replay,
    pub totals: Totals,
    pub skill: Vec<Rung>,
    /// More thinking and the file's strategies, each against the players.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub yardsticks: Vec<Rung>,
}

pub struct Difference {
    pub measure: Measure,
    pub estimate: Estimate,
    /// Whether the data show a change, allowing for all the differences in the study.
    pub changed: bool,
}

/// The answer to one question about the arms.
pub struct Answer<'a> {
    pub question: &'a Question,
    pub differences: Vec<Difference>,
}

impl Results {
    /// The games that each arm has played.
    pub fn games(&self) -> u64 {
        self.arms.first().map_or(0, |base| base.totals.games)
    }

    /// For each arm in which a rule failed, the error and the command that shows it.
    pub fn failures(&self) -> impl Iterator<Item = Vec<String>> {
        self.arms.iter().filter_map(|arm| {
            let witness = arm.totals.witnesses.get(&Family::Failed)?;
            Some([&witness.blame[..], &[format!("to see one: {}", arm.command_for(witness.number))]].concat())
        })
    }

    fn tested(&self) -> impl Iterator<Item = Vec<Tested>> {
        let totals: Vec<&Totals> = self.arms.iter().map(|arm| &arm.totals).collect();
        self.contrasts.iter().map(move |contrast| contrast.tested(&totals, &self.choices))
    }

    pub fn answers(&self) -> Vec<Answer<'_>> {
        let tested: Vec<_> = self.tested().collect();
        let mut shown =
            holm(&tested.iter().flatten().filter_map(|test| test.p_value).collect::<Vec<_>>(), FALSE_ALARMS)
                .into_iter();
        let answers = self.contrasts.iter().zip(tested).map(|(contrast, tested)| {
            let differences = tested.into_iter().map(|test| {
                let is_shown = test.p_value.and_then(|_| shown.next()) == Some(true);
                Difference {
                    changed: is_shown && test.estimate.excludes_zero(),
                    measure: test.measure,
                    estimate: test.estimate,
                }
            });
            Answer { question: &contrast.question, differences: differences.collect() }
        });
        answers.collect()
    }

    /// The measures that any arm has, in the order of a report.
    pub fn measures(&self) -> Vec<Measure> {
        let mut all = vec![Measure::of(Family::Branching)];
        for (measure, _) in self.arms.iter().flat_map(|arm| &arm.totals.measures) {
            all.extend((!all.contains(measure)).then(|| measure.clone()));
        }
        all.sort_by_key(|measure| measure.family);
        all
    }

    /// How far the widest interval of a rate, or of a difference between rates, reaches either way, in points.
    pub fn precision_reached(&self) -> f64 {
        if let Some(Inquiry::Matchups(matchups)) = &self.inquiry {
            return 100.0 * matchups.each_pair().map(|(.., cell)| cell.margin()).fold(0.0, f64::max);
        }
        let rates = self.arms.iter().flat_map(|ArmResult { totals, .. }| {
            let rates = totals.measures.iter().filter(|(measure, _)| measure.unit() == Unit::Rate);
            rates.map(|(measure, sums)| measure.estimate(sums, totals.games))
        });
        let differences = self.tested().flatten().filter(|test| test.measure.unit() == Unit::Rate);
        100.0 * rates.chain(differences.map(|test| test.estimate)).map(Estimate::margin).fold(0.0, f64::max)
    }
}

impl ArmResult {
    /// The command that plays one of its games again.
    pub fn command_for(&self, number: u64) -> String {
        self.replay.command(seating_of(&self.seatings, number), number)
    }
}

pub(super) fn seating_of(seatings: &[Vec<String>], number: u64) -> &[String] {
    seatings.get((number.saturating_sub(1) % seatings.len().max(1) as u64) as usize).map_or(&[], Vec::as_slice)
}

merge_fields!(ArmResult { totals, skill, yardsticks });

impl Merge for Results {
    fn merge(&mut self, other: &Self) {
        self.partial |= other.partial;
        self.arms.merge(&other.arms);
        self.contrasts.merge(&other.contrasts);
        self.choices.merge(&other.choices);
        self.inquiry.merge(&other.inquiry);
    }
}
