//! The pick of a search for settings.

use serde_json::{Map, Value as Json, json};

use super::csv::{as_text, numbers};
use super::figures::{count, games_text, interval};
use super::sheet::{Block, Cell, Chart, Look, Plot, Section, Table, Whisker};
use crate::diagnostic::{counted, listed, quoted};
use crate::lab::metrics::Unit;
use crate::lab::plan::{Aim, Dial};
use crate::lab::results::{Fit, Gauge, Influence, Reading, Tuned};
use crate::source::shell_word;

const INFLUENCE: &str = "Each row sets one thing to the first and then the last of its values, and leaves the rest of the pick as it is. \
    * marks a change that the games show.";

impl Gauge {
    fn label(&self) -> String {
        if self.entrant.is_some() { self.key.replacen('.', ": ", 1) } else { self.measure.label() }
    }

    fn text(&self, reading: Reading) -> String {
        self.measure.value_text(reading.estimate)
    }

    fn cell(&self, reading: Reading) -> Cell {
        Cell::figure(self.text(reading), self.measure.margin_text(reading.estimate))
    }

    fn aim_text(&self) -> String {
        let unit = if self.measure.unit() == Unit::Rate { "%" } else { "" };
        let text = |value: f64| format!("{}{unit}", (value * self.measure.shown().0 * 1e9).round() / 1e9);
        match self.aim {
            Aim::Near(value) => text(value),
            Aim::Within(low, high) if low.is_infinite() => format!("at most {}", text(high)),
            Aim::Within(low, high) if high.is_infinite() => format!("at least {}", text(low)),
            Aim::Within(low, high) => format!("{} to {}", text(low), text(high)),
            Aim::Towards(sign) => if sign > 0.0 { "highest" } else { "lowest" }.to_string(),
        }
    }
}

impl Dial {
    fn json(value: &str) -> Json {
        value.parse::<i64>().map(Json::from).or(value.parse::<bool>().map(Json::from)).unwrap_or_else(|_| value.into())
    }

    fn text<'a>(&self, value: &'a str) -> &'a str {
        match (self.is_house_rule, value) {
            (true, "true") => "on",
            (true, _) => "off",
            _ => value,
        }
    }

    /// As flags, and as a line of a variant.
    fn spelt(&self, value: &str) -> (String, String) {
        let (name, switch) = (&self.name, if value == "true" { "with" } else { "without" });
        let set = format!("--set {}", shell_word(&format!("{name}={value}")));
        match &self.printed {
            _ if self.is_house_rule => (format!("--{switch} {}", shell_word(name)), format!("{switch} {name}")),
            Some((card, property)) => (set, format!("replace card {card} {{ {property} = {value} }}")),
            None => (set, format!("replace setting {name} = {value}")),
        }
    }
}

impl Tuned {
    /// Each dial with its value in the pick.
    fn picked(&self) -> impl Iterator<Item = (&Dial, &str)> {
        let places = self.pick.iter().flat_map(|(combination, _)| combination);
        self.dials.iter().zip(places).map(|(dial, &at)| (dial, dial.values[at].as_str()))
    }

    fn changes(&self) -> impl Iterator<Item = (&Dial, &str)> {
        self.picked().filter(|(dial, value)| dial.usual.as_deref() != Some(value))
    }

    fn readings(&self) -> impl Iterator<Item = (&Gauge, Reading)> {
        self.gauges.iter().zip(self.pick.iter().flat_map(|(_, readings)| readings).copied())
    }

    pub(super) fn extent(&self) -> String {
        let all = if self.combinations < 1e15 {
            count(self.combinations as u64)
        } else {
            format!("{:.0e}", self.combinations)
        };
        format!("{} on {} of {all} combinations", games_text(self.games), count(self.tried as u64))
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let note = |fault: &String| {
            format!("{} could not be played. For one, {fault}.", counted(self.unusable, "combination"))
        };
        self.first_fault.iter().map(note).collect()
    }

    fn verdict(&self) -> Vec<String> {
        let with_fit = |fit: Fit| self.readings().filter(move |&(gauge, reading)| gauge.fit(reading) == fit);
        let names = |fit: Fit| quoted(&with_fit(fit).map(|(gauge, _)| &gauge.key).collect::<Vec<_>>(), "and");
        let has_bounds = self.gauges.iter().any(|gauge| !matches!(gauge.aim, Aim::Towards(_)));
        let verdict = match self.fit() {
            _ if !self.is_confirmed => {
                "This is the best so far. It has not been confirmed, and a search flatters its winner.".to_string()
            }
            _ if !has_bounds => "This is the best that was found.".to_string(),
            Fit::SurelyMet => "The pick meets every target on fresh seeds.".to_string(),
            Fit::Met => format!(
                "The pick meets every target on fresh seeds, but for {} not by its whole interval.",
                names(Fit::Met)
            ),
            Fit::MaybeMissed => format!(
                "The pick falls short of the target for {}, but that could be luck. More `--games` would tell.",
                names(Fit::MaybeMissed)
            ),
            Fit::Missed if self.tried as f64 >= self.combinations => {
                format!(
                    "The targets cannot be met with these values. The nearest combination misses {}.",
                    names(Fit::Missed)
                )
            }
            Fit::Missed => format!(
                "The targets cannot be met by any combination that the search found. The nearest misses {}.",
                names(Fit::Missed)
            ),
        };
        let is_at_an_end = |(dial, value): &(&Dial, &str)| {
            dial.values.len() > 2 && [dial.values.first(), dial.values.last()].contains(&Some(&value.to_string()))
        };
        let at_ends: Vec<&String> = self.picked().filter(is_at_an_end).map(|(dial, _)| &dial.name).collect();
        let advice = (self.is_confirmed && self.fit() == Fit::Missed && !at_ends.is_empty()).then(|| {
            format!("It has {} at an end of the values given, so a wider range may help.", quoted(&at_ends, "and"))
        });
        let changes: Vec<String> = self
            .changes()
            .map(|(dial, value)| match &dial.usual {
                Some(usual) if !dial.is_house_rule => format!("`{}` from {usual} to {value}", dial.name),
                _ => format!("`{}` to {}", dial.name, dial.text(value)),
            })
            .collect();
        let pick = if changes.is_empty() {
            "It changes nothing.".to_string()
        } else {
            format!("It changes {}.", listed(&changes, "and"))
        };
        [verdict, pick].into_iter().chain(advice).collect()
    }

    fn flags_and_lines(&self) -> (Vec<String>, Vec<String>) {
        self.changes().map(|(dial, value)| dial.spelt(value)).unzip()
    }

    pub(super) fn sections(&self) -> Vec<Section> {
        if self.pick.is_none() {
            return Vec::new();
        }
        let row = |(at, (gauge, reading)): (usize, (&Gauge, Reading))| {
            let before = self.before.as_ref().map_or(Cell::figure("-", ""), |before| gauge.cell(before[at]));
            let fit = match gauge.fit(reading) {
                _ if matches!(gauge.aim, Aim::Towards(_)) => "",
                Fit::Missed => "missed",
                Fit::MaybeMissed => "unclear",
                Fit::Met | Fit::SurelyMet => "met",
            };
            vec![
                Cell::words(gauge.label()),
                Cell::words(gauge.aim_text()),
                before,
                gauge.cell(reading),
                Cell::words(fit).marked_if(fit == "missed"),
            ]
        };
        let titles = ["measure", "target", "as it is", "the pick", ""].map(String::from).to_vec();
        let table = Table { titles, rows: self.readings().enumerate().map(row).collect() };
        let (flags, lines) = self.flags_and_lines();
        let flags = Some(flags.join(" ")).filter(|flags| !flags.is_empty());
        let influence =
            [Block::Table(self.influence_table()), Block::Key(INFLUENCE.to_string()), Block::Charts(self.charts())];
        vec![
            Section::new("The pick", [Block::Sentences(self.verdict()), Block::Table(table)]),
            Section::new("To paste into a command", [Block::Code(flags.into_iter().collect())]),
            Section::new("To paste into a variant", [Block::Code(lines)]),
            Section::new("Which numbers matter", influence.into_iter().filter(|_| !self.influences.is_empty())),
        ]
    }

    /// The first and last of its values.
    fn ends(&self, influence: &Influence) -> [&str; 2] {
        let dial = &self.dials[influence.dial];
        [0, dial.values.len() - 1].map(|end| dial.text(&dial.values[end]))
    }

    fn influence_table(&self) -> Table {
        let row = |influence: &Influence| {
            let cell = |(at, gauge): (usize, &Gauge)| {
                let [first, last] = influence
                    .ends
                    .each_ref()
                    .map(|end| end.as_ref().map_or("-".to_string(), |readings| gauge.text(readings[at])));
                Cell::figure(format!("{first} to {last}"), if influence.moves[at] { "*" } else { "" })
                    .marked_if(influence.moves[at])
            };
            let start = [Cell::words(&self.dials[influence.dial].name), Cell::words(self.ends(influence).join(" to "))];
            start.into_iter().chain(self.gauges.iter().enumerate().map(cell)).collect()
        };
        let titles = ["", "values"].map(String::from).into_iter().chain(self.gauges.iter().map(Gauge::label));
        Table { titles: titles.collect(), rows: self.influences.iter().map(row).collect() }
    }

    fn charts(&self) -> Vec<Chart> {
        let chart = |(at, (gauge, pick)): (usize, (&Gauge, Reading))| {
            let whisker = |label: String, reading: Reading, look| Whisker {
                label,
                estimate: reading.estimate,
                figure: gauge.text(reading),
                look,
            };
            let ends = self.influences.iter().flat_map(|influence| {
                let end = move |(value, readings): (&str, &Option<Vec<Reading>>)| {
                    let label = format!("{}={value}", self.dials[influence.dial].name);
                    Some(whisker(label, readings.as_ref()?[at], Look::tested(influence.moves[at])))
                };
                self.ends(influence).into_iter().zip(&influence.ends).filter_map(end)
            });
            let plot = Plot::Intervals(
                std::iter::once(whisker("the pick".to_string(), pick, Look::Plain)).chain(ends).collect(),
            );
            let remark = format!("target {}", gauge.aim_text());
            Chart {
                title: gauge.label(),
                remark,
                plot,
                factor: gauge.measure.shown().0,
                reference: Some(pick.estimate.value),
            }
        };
        self.readings().enumerate().map(chart).collect()
    }

    pub(super) fn json(&self) -> Json {
        let measures = |readings: &Vec<Reading>| -> Map<String, Json> {
            self.gauges
                .iter()
                .zip(readings)
                .map(|(gauge, reading)| (gauge.key.clone(), interval(reading.estimate)))
                .collect()
        };
        let (settings, (flags, lines)) =
            (self.picked().map(|(dial, value)| (dial.name.clone(), Dial::json(value))), self.flags_and_lines());
        let best = self.pick.as_ref().map(|(_, readings)| {
            json!({
                "settings": settings.collect::<Map<_, _>>(), "measures": measures(readings), "meets_targets": self.is_confirmed && self.fit() >= Fit::Met,
                "confirmed": self.is_confirmed, "flags": flags.join(" "), "lines": lines,
            })
        });
        let influence = |influence: &Influence| {
            let (dial, moved) =
                (&self.dials[influence.dial], self.gauges.iter().zip(&influence.moves).filter(|(_, moves)| **moves));
            let end = |end: usize| json!({ "value": Dial::json(&dial.values[end * (dial.values.len() - 1)]), "measures": influence.ends[end].as_ref().map(measures) });
            json!({ "name": dial.name, "moves": moved.map(|(gauge, _)| &gauge.key).collect::<Vec<_>>(), "first": end(0), "last": end(1) })
        };
        json!({
            "games": self.games, "combinations": self.combinations, "tried": self.tried, "best": best,
            "before": self.before.as_ref().map(measures), "influences": self.influences.iter().map(influence).collect::<Vec<_>>(),
        })
    }

    pub(super) fn csv(&self) -> Vec<Vec<String>> {
        let mut rows = vec![["kind", "name", "setting", "measure", "value", "low", "high"].map(String::from).to_vec()];
        let mut add = |kind: &str, name: &str, value: &str, key: &str, reading: Option<&Reading>| {
            let value = if value.parse::<i64>().is_ok() { value.to_string() } else { as_text(value) };
            rows.push(
                [
                    &[kind.to_string(), as_text(name), value, as_text(key)][..],
                    &numbers(reading.map(|reading| reading.estimate)),
                ]
                .concat(),
            );
        };
        self.picked().for_each(|(dial, value)| add("setting", &dial.name, value, "", None));
        let wholes = [
            ("pick", "", "", self.pick.as_ref().map(|(_, readings)| readings)),
            ("before", "", "", self.before.as_ref()),
        ];
        let ends = self.influences.iter().flat_map(|influence| {
            let name = self.dials[influence.dial].name.as_str();
            self.ends(influence)
                .into_iter()
                .zip(&influence.ends)
                .map(move |(value, readings)| ("end", name, value, readings.as_ref()))
        });
        for (kind, name, value, readings) in wholes.into_iter().chain(ends) {
            self.gauges
                .iter()
                .zip(readings.into_iter().flatten())
                .for_each(|(gauge, reading)| add(kind, name, value, &gauge.key, Some(reading)));
        }
        rows
    }
}
