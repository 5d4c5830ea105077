//! Results as JSON. Other programs rely on these shapes.

use std::collections::HashSet;

use serde_json::{Map, Value as Json, json};

use super::summary::BARS;
use crate::lab::metrics::{Association, Bar, Details, Family, Measure, Ranking, Totals, Unit};
use crate::lab::results::{Answer, ArmResult, Difference, Question, Results, Rung};
use crate::lab::stats::{Estimate, Sums};
use crate::render::json::FORMAT;

impl Results {
    /// What `sim` prints for one arm, and `compare` for several, but for `timing`.
    pub fn to_json(&self) -> Json {
        let mut report = match &self.inquiry {
            Some(inquiry) => self.inquiry_json(inquiry),
            None if self.is_comparison() => self.comparison_json(),
            None => self.arm_json(&self.arms[0]),
        };
        if let Some(wanted) = self.precision {
            report["precision"] = json!({ "wanted": wanted / 100.0, "reached": self.precision_reached() / 100.0 });
        }
        if let Some(halt) = self.halt {
            report["stopped_by"] = json!(halt);
        }
        report
    }

    fn comparison_json(&self) -> Json {
        let mut arms: Vec<Json> =
            self.arms.iter().map(|arm| json!({ "name": arm.name, "result": self.arm_json(arm) })).collect();
        let (mut effects, mut interactions) = (Vec::new(), Vec::new());
        for answer in self.answers() {
            let differences = differences(&answer);
            match answer.question {
                Question::Arm(arm) => {
                    arms.get_mut(*arm).into_iter().for_each(|arm| arm["differences"] = differences.clone())
                }
                Question::Effect(rule) => effects.push(json!({ "house_rule": rule, "differences": differences })),
                Question::Interaction(first, second) => {
                    interactions.push(json!({ "house_rules": [first, second], "differences": differences }))
                }
            }
        }
        let mut report = json!({ "format": FORMAT, "title": self.heading(), "games": self.games(), "seed": self.seed, "partial": self.partial, "notes": self.notes(), "arms": arms });
        if !effects.is_empty() {
            (report["main_effects"], report["interactions"]) = (effects.into(), interactions.into());
        }
        report
    }

    fn arm_json(&self, arm: &ArmResult) -> Json {
        let totals = &arm.totals;
        let mut report = json!({
            "format": FORMAT, "game": arm.title, "with": arm.with, "settings": arm.settings, "games": totals.games, "seed": self.seed,
            "from": arm.from, "partial": self.partial, "bots": arm.seatings.first(), "swap_seats": arm.seatings.len() > 1,
        });
        let mut intervals = json!({});
        for (measure, sums) in &totals.measures {
            let Estimate { low, high, .. } = measure.estimate(sums, totals.games);
            put(&mut report, measure, figure(totals, measure, sums));
            put(&mut intervals, measure, json!([low, high]));
        }
        report[Family::Endings.key()] = report.get(Family::Endings.key()).cloned().unwrap_or(json!({}));
        report["branching"] = totals.branching().into();
        report["intervals"] = intervals;
        report["histogram"] = totals.histogram(BARS).iter().map(bar).collect();
        report["findings"] = json!(arm.findings());
        report["notes"] = self.notes_on(std::slice::from_ref(arm)).into();
        report["sample"] = sample(&totals.details);
        if totals.details.guesswork.loose > 0 || totals.details.guesswork.unsearched > 0 {
            report["guesswork"] = json!(totals.details.guesswork);
        }
        if !arm.yardsticks.is_empty() {
            let yardstick = |one: &Rung| {
                let mut entry = rung(one);
                entry["beats_the_players"] = arm.is_beaten_by(one).into();
                entry
            };
            report["yardsticks"] = arm.yardsticks.iter().map(yardstick).collect();
        }
        if !arm.skill.is_empty() {
            report["skill"] = arm.skill.iter().map(rung).collect();
        }
        report
    }
}

/// A family with several members is an object of its own.
fn put(object: &mut Json, measure: &Measure, value: Json) {
    let entry = &mut object[measure.family.key()];
    match measure.family {
        Family::Wins | Family::TeamWins | Family::BotWins | Family::Endings | Family::Scores | Family::Measures => {
            entry[&measure.subject] = value
        }
        _ => *entry = value,
    }
}

fn figure(totals: &Totals, measure: &Measure, sums: &Sums) -> Json {
    let value = measure.estimate(sums, totals.games).value;
    match measure.unit() {
        Unit::Rate => sums.nonzero.into(),
        Unit::Margin => value.into(),
        Unit::Mean { .. } => json!({ "mean": value, "sd": sums.sd(totals.games) }),
    }
}

fn bar(bar: &Bar) -> Json {
    let mut range = json!({ "from": bar.from, "to": bar.to, "games": bar.games });
    bar.is_open_ended().then(|| range["or_more"] = true.into());
    range
}

fn differences(answer: &Answer) -> Json {
    let entry = |Difference { measure, estimate, changed }: &Difference| {
        (
            measure.key(),
            json!({ "estimate": estimate.value, "low": estimate.low, "high": estimate.high, "changed": changed }),
        )
    };
    answer.differences.iter().map(entry).collect::<Map<_, _>>().into()
}

fn sample(details: &Details) -> Json {
    let actions = details
        .actions
        .iter()
        .map(|action| (action.name.clone(), json!({ "legal": action.legal, "chosen": action.chosen })));
    let effects = details.effects.iter().map(|effect| (effect.name.clone(), json!(effect.fired)));
    let cells = details.board.iter().map(|cell| (cell.name.clone(), json!(cell.arrivals)));
    json!({
        "games": details.games, "actions": actions.collect::<Map<_, _>>(), "effects": effects.collect::<Map<_, _>>(),
        "cells": cells.collect::<Map<_, _>>(), "cards_dealt": ranking(&details.dealt.ranking()),
        "cards_played": cards_played(details), "openings": ranking(&details.openings.ranking()),
    })
}

/// Cards are tested action by action, and one stands out if it does in any.
fn cards_played(details: &Details) -> Json {
    let (mut overall, by_action) = (details.played.ranking(), details.rankings_by_action());
    let striking = by_action.iter().flat_map(|(_, ranking)| &ranking.each).filter(|one| one.stands_out);
    let striking: HashSet<&str> = striking.map(|one| one.name).collect();
    overall.each.iter_mut().for_each(|one| one.stands_out = striking.contains(one.name));
    let mut cards = ranking(&overall);
    cards["by_action"] =
        by_action.iter().map(|(action, one)| (action.to_string(), ranking(one))).collect::<Map<_, _>>().into();
    cards
}

fn ranking(Ranking { usual, each }: &Ranking) -> Json {
    let entry = |&Association { name, share, wins, expected, stands_out }: &Association| {
        let mut entry = json!({
            "name": name, "games": share.games, "win_rate": wins.value, "low": wins.low, "high": wins.high,
            "stands_out": stands_out,
        });
        expected.into_iter().for_each(|expected| entry["expected_win_rate"] = expected.into());
        entry
    };
    json!({ "usual_win_rate": usual, "each": each.iter().map(entry).collect::<Vec<_>>() })
}

fn rung(rung: &Rung) -> Json {
    let Estimate { low, high, .. } = Estimate::rate(rung.stronger_wins, rung.games);
    json!({
        "stronger": rung.stronger, "weaker": rung.weaker, "games": rung.games,
        "stronger_wins": rung.stronger_wins, "weaker_wins": rung.weaker_wins, "low": low, "high": high,
        "even_share": rung.even_share(),
    })
}
