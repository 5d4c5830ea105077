//! What is worth telling of a comparison. The text and the page both say this.

use std::collections::HashSet;

use super::findings::{Finding, Kind};
use crate::lab::metrics::{Family, Measure};
use crate::lab::results::{Answer, ArmResult, Difference, Question, Results};

impl Answer<'_> {
    pub fn has_changes(&self) -> bool {
        self.differences.iter().any(|difference| difference.changed)
    }

    pub fn difference(&self, measure: &Measure) -> Option<&Difference> {
        self.differences.iter().find(|difference| difference.measure == *measure)
    }
}

impl Results {
    /// Leaves out the measures that would only be rows of zeros, or repeat another.
    pub fn measures_to_show(&self) -> Vec<Measure> {
        if !self.focus.is_empty() {
            let is_wanted = |measure: &Measure| self.focus.contains(measure) || measure.family == Family::Measures;
            return self.measures().into_iter().filter(is_wanted).collect();
        }
        let is_solo = self.arms.iter().all(|arm| arm.totals.family(Family::Wins).count() == 1);
        let occurs = |measure: &Measure| {
            self.arms.iter().filter_map(|arm| arm.totals.estimate(measure)).any(|rate| rate.value > 0.0)
        };
        let mut measures = self.measures();
        let endings = measures.iter().filter(|measure| measure.family == Family::Endings).count();
        measures.retain(|measure| match measure.family {
            Family::FirstPlayerWins => !is_solo,
            Family::Endings => endings > 1 && occurs(measure),
            Family::Draws if self.arms.iter().all(|arm| arm.totals.family(Family::AllLose).next().is_some()) => {
                occurs(measure)
            }
            Family::AllWin | Family::AllLose | Family::Stuck | Family::Failed => occurs(measure),
            Family::Turns => occurs(measure),
            _ => true,
        });
        measures
    }

    /// What a game's length is told in: turns, or moves where no game takes a turn.
    pub fn length(&self) -> Family {
        let has_turns = self.arms.iter().any(|arm| arm.totals.sums(Family::Turns).nonzero > 0);
        if has_turns { Family::Turns } else { Family::Moves }
    }

    pub fn label(&self, measure: &Measure) -> String {
        let is_lost = measure.family == Family::Draws
            && self
                .arms
                .iter()
                .all(|arm| arm.totals.has_one_side() && arm.totals.family(Family::AllLose).next().is_none());
        if is_lost { "not won".to_string() } else { measure.label() }
    }

    /// For use under a title that names its family.
    pub fn short_label(&self, measure: &Measure) -> String {
        if matches!(measure.family, Family::Endings | Family::Scores) {
            measure.subject.clone()
        } else {
            self.label(measure)
        }
    }

    /// By arm: all of the base's findings, and for another its skill and the faults that no earlier arm has shown.
    pub fn findings_to_show(&self) -> Vec<Vec<Finding>> {
        let mut told = HashSet::new();
        let of_arm = |(number, arm): (usize, &ArmResult)| {
            let mut findings = arm.findings();
            findings.retain(|finding| {
                let is_new_fault = finding.kind.is_fault() && told.insert(finding.text.clone());
                number == 0 || finding.kind == Kind::Skill || is_new_fault
            });
            findings
        };
        self.arms.iter().enumerate().map(of_arm).collect()
    }

    /// What the question is about: an arm, a house rule or a pair.
    pub fn subject(&self, question: &Question) -> String {
        match question {
            Question::Arm(arm) => self.arms.get(*arm).map_or(String::new(), |arm| arm.name.clone()),
            Question::Effect(rule) => rule.clone(),
            Question::Interaction(first, second) => format!("{first} with {second}"),
        }
    }

    /// The measures that have a column where arms have rows: fairness, length, the author's own, and any that changed.
    pub fn main_measures(&self, answers: &[Answer]) -> Vec<Measure> {
        let (mut measures, fairness) = (self.measures_to_show(), self.arms[0].totals.fairness());
        let is_told = |measure: &Measure| {
            answers.iter().any(|answer| self.changes_to_tell(answer).iter().any(|change| change.measure == *measure))
        };
        measures.retain(|measure| {
            !self.focus.is_empty()
                || Some(measure) == fairness.as_ref()
                || [self.length(), Family::Measures].contains(&measure.family)
                || is_told(measure)
        });
        measures
    }

    /// The changes that are no mere side effect of another.
    pub fn changes_to_tell<'a>(&self, answer: &'a Answer) -> Vec<&'a Difference> {
        let shown = self.measures_to_show();
        let changed = |family: Family| {
            answer
                .differences
                .iter()
                .filter(move |difference| difference.changed && difference.measure.family == family)
        };
        let is_mirror = |difference: &Difference| match changed(Family::Wins).collect::<Vec<_>>()[..] {
            [first, second] => second.measure == difference.measure && first.estimate.value == -second.estimate.value,
            _ => false,
        };
        let is_side_effect = |difference: &Difference| match difference.measure.family {
            _ if self.focus.contains(&difference.measure) => false,
            Family::Moves => changed(Family::Turns).next().is_some(),
            Family::FirstPlayerWins if changed(Family::FirstMoverAdvantage).next().is_some() => true,
            // Of two players, one's gain is the other's loss.
            Family::Wins if is_mirror(difference) => true,
            // When fewer games are won, every seat wins fewer.
            Family::Wins | Family::FirstPlayerWins => {
                let rises = |difference: &Difference| difference.estimate.value > 0.0;
                changed(Family::Wins).count() > 1
                    && changed(Family::Wins).all(|seat| rises(seat) == rises(difference))
                    && changed(Family::Draws)
                        .chain(changed(Family::Unfinished))
                        .any(|unwon| rises(unwon) != rises(difference))
            }
            _ => false,
        };
        answer
            .differences
            .iter()
            .filter(|one| one.changed && shown.contains(&one.measure) && !is_side_effect(one))
            .collect()
    }
}
