//! What changed, in words.

use crate::diagnostic::{counted, listed, quoted};
use crate::lab::metrics::{Family, Measure, Unit};
use crate::lab::results::{Answer, Difference, Question, Results};

/// A sweep of more values than this is told as a whole.
const MOST_VALUES_APART: usize = 3;
/// Of the built-in measures, for one arm. The author's own are always told.
const MOST_CHANGES: usize = 5;

/// A subject, and the sentences about it.
pub struct Account {
    pub subject: String,
    pub text: String,
    pub has_changes: bool,
}

impl Results {
    /// Those with changes come first, and all with none share one.
    pub fn accounts(&self, answers: &[&Answer]) -> Vec<Account> {
        let sweep_of = |answer: &Answer| match answer.question {
            Question::Arm(arm) => {
                self.arms.get(*arm).map_or(Vec::new(), |arm| arm.swept.iter().map(|(setting, _)| setting).collect())
            }
            _ => Vec::new(),
        };
        let (mut accounts, mut unchanged) = (Vec::new(), Vec::new());
        for group in answers.chunk_by(|a, b| !sweep_of(a).is_empty() && sweep_of(a) == sweep_of(b)) {
            let told = match group.len() {
                ..=MOST_VALUES_APART => group
                    .iter()
                    .map(|answer| (self.subject(answer.question), self.description(answer), self.changes(answer)))
                    .collect(),
                _ => vec![(listed(&sweep_of(group[0]), "and"), String::new(), self.ranges(group))],
            };
            for (subject, description, sentences) in told {
                match sentences.is_empty() {
                    true => unchanged.push((subject, description)),
                    false => accounts.push(Account {
                        subject,
                        text: format!("{description}: {}", sentences.join(" ")),
                        has_changes: true,
                    }),
                }
            }
        }
        let none = |subject: &str, text: String| Account { subject: subject.to_string(), text, has_changes: false };
        match &unchanged[..] {
            few @ ([] | [_] | [_, _]) => accounts.extend(
                few.iter().map(|(subject, about)| none(subject, format!("{about}: No change shows in these games."))),
            ),
            many => {
                let names: Vec<&String> = many.iter().map(|(subject, _)| subject).collect();
                accounts.push(none("", format!("No change shows for {}.", quoted(&names, "or"))));
            }
        }
        accounts
    }

    /// What its house rules say of themselves, in brackets.
    fn description(&self, answer: &Answer) -> String {
        let arm = match answer.question {
            Question::Arm(arm) => self.arms.get(*arm),
            Question::Effect(rule) => self.arms.iter().find(|arm| arm.name.trim_start_matches("no:") == rule),
            Question::Interaction(..) => None,
        };
        let is_arm = matches!(answer.question, Question::Arm(_));
        let each = arm
            .iter()
            .flat_map(|arm| &arm.switched)
            .map(|(is_on, text)| format!("{}\"{text}\"", if *is_on || !is_arm { "" } else { "without " }));
        match &each.collect::<Vec<_>>()[..] {
            some @ ([_] | [_, _]) => format!(" ({})", some.join(", ")),
            _ => String::new(),
        }
    }

    fn changes(&self, answer: &Answer) -> Vec<String> {
        let (own, mut usual): (Vec<_>, Vec<_>) =
            self.changes_to_tell(answer).into_iter().partition(|change| change.measure.family == Family::Measures);
        // Each ending is a detail beside who wins and how soon.
        usual.sort_by_key(|change| matches!(change.measure.family, Family::Endings | Family::Branching));
        let more = usual
            .split_off(if usual.len() > MOST_CHANGES + 1 && self.focus.is_empty() { MOST_CHANGES } else { usual.len() })
            .len();
        let sentence = |Difference { measure, estimate, .. }: &Difference| {
            let ends = |arm: usize| {
                let [from, to] =
                    [0, arm].map(|arm| self.arms.get(arm)?.totals.estimate(measure).map(|one| measure.value_text(one)));
                Some(format!("{}{} against {}", to?, unit(measure), from?))
            };
            let points = if measure.unit() == Unit::Rate { " points" } else { unit(measure) };
            let size = || format!("{} {}{points}", measure.difference_text(*estimate), measure.margin_text(*estimate));
            let figures = if let Question::Arm(arm) = answer.question { ends(*arm) } else { None };
            format!("{}, {}.", self.phrase(measure, estimate.value > 0.0), figures.unwrap_or_else(size))
        };
        let rest = (more > 0).then(|| format!("{} changed too.", counted(more, "other measure")));
        usual.into_iter().chain(own).map(sentence).chain(rest).collect()
    }

    /// For each measure that a sweep changes, where it is lowest and highest.
    fn ranges(&self, sweep: &[&Answer]) -> Vec<String> {
        let changed: Vec<&Measure> =
            sweep.iter().flat_map(|answer| self.changes_to_tell(answer)).map(|change| &change.measure).collect();
        let arms = || {
            sweep
                .iter()
                .filter_map(|answer| if let Question::Arm(arm) = answer.question { self.arms.get(*arm) } else { None })
        };
        let range = |measure: &Measure| {
            let values = || arms().filter_map(|arm| Some((arm.totals.estimate(measure)?, &arm.name)));
            let ends = [
                values().min_by(|a, b| a.0.value.total_cmp(&b.0.value))?,
                values().max_by(|a, b| a.0.value.total_cmp(&b.0.value))?,
            ];
            let [least, most] =
                ends.map(|(estimate, name)| format!("{}{} at `{name}`", measure.value_text(estimate), unit(measure)));
            Some(format!("{} ranges from {least} to {most}.", self.noun(measure)))
        };
        self.measures_to_show().iter().filter(|measure| changed.contains(measure)).filter_map(range).collect()
    }

    fn noun(&self, measure: &Measure) -> String {
        match measure.family {
            Family::Turns | Family::Moves => "The length".to_string(),
            Family::FirstMoverAdvantage => "The first-mover advantage".to_string(),
            Family::Branching => "The number of choices a move".to_string(),
            Family::Wins | Family::TeamWins | Family::BotWins => format!("The win rate of `{}`", measure.subject),
            Family::FirstPlayerWins => "The first player's win rate".to_string(),
            Family::Scores => format!("The score of {}", measure.subject),
            Family::Measures => format!("`{}`", measure.subject),
            _ if measure.unit() == Unit::Rate => {
                format!("The share of games that count as \"{}\"", self.short_label(measure))
            }
            _ => format!("The number of {}", self.label(measure)),
        }
    }

    fn phrase(&self, measure: &Measure, is_up: bool) -> String {
        let (subject, pick) = (&measure.subject, |up, down| if is_up { up } else { down });
        let (often, games) = (pick("more often", "less often"), pick("More games", "Fewer games"));
        match measure.family {
            Family::FirstPlayerWins => format!("The first player wins {often}"),
            Family::Wins | Family::TeamWins | Family::BotWins => format!("`{subject}` wins {often}"),
            Family::Draws if self.label(measure) != measure.label() => format!("{games} are not won"),
            Family::Draws => format!("{games} are drawn"),
            Family::AllWin => format!("{games} are won by all"),
            Family::AllLose => format!("{games} are lost by all"),
            Family::Unfinished => format!("{games} are cut off unfinished"),
            Family::Stuck => format!("{games} get stuck"),
            Family::Failed => format!("{games} meet a rule error"),
            Family::Endings => format!("{games} end with \"{subject}\""),
            Family::Comebacks => format!("{games} are won from far behind"),
            Family::LeadChanges => format!("The lead changes {often}"),
            Family::Turns | Family::Moves => format!("Games are {}", pick("longer", "shorter")),
            Family::Branching => format!("There are {} choices a move", pick("more", "fewer")),
            Family::FirstMoverAdvantage | Family::Scores | Family::Measures => {
                format!("{} {}", self.noun(measure), pick("rises", "falls"))
            }
        }
    }
}

/// What follows a figure, where its words do not say.
fn unit(measure: &Measure) -> &'static str {
    match measure.family {
        Family::Turns => " turns",
        Family::Moves => " moves",
        Family::FirstMoverAdvantage => " points",
        _ => "",
    }
}
