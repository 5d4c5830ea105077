//! The ranking of the cards.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::csv::{as_text, numbers};
use super::figures::{count, games_text, interval, margin, percent, signed_points};
use super::sheet::{Block, Cell, Chart, Look, Plot, Section, Table, Whisker};
use crate::diagnostic::{counted, listed};
use crate::lab::results::{CardResults, Judged, Obstacle, Ranking, Trial, Verdict};
use crate::lab::stats::median;

const KEY: &str = "Worth is the win rate, in points, that a side loses if it may never choose the card, with a 95% interval. \
    On offer and taken are shares of a side's games.";
const MOST_NAMED: usize = 12;

pub struct CardReport<'a> {
    results: &'a CardResults,
    ranking: Ranking,
}

impl Verdict {
    fn text(self) -> &'static str {
        match self {
            Verdict::TooStrong => "too strong",
            Verdict::Trap => "a trap",
            Verdict::Dead => "dead",
            Verdict::Weak => "weak",
            Verdict::Overlooked => "overlooked",
        }
    }
}

impl Obstacle {
    fn text(self) -> &'static str {
        match self {
            Obstacle::NoCopies => "Not in this game",
            Obstacle::NeverOffered => "Never on offer in these games, from a hand, pile or market",
            Obstacle::AlwaysForced => "Only ever the one card that could be chosen",
            Obstacle::SeldomOffered => "Too seldom on offer",
            Obstacle::NobodyWins => "No game was won, so there is no win rate to lose",
        }
    }
}

impl<'a> CardReport<'a> {
    pub fn new(results: &'a CardResults) -> Self {
        Self { results, ranking: results.ranking() }
    }

    fn name(&self, card: usize) -> &str {
        &self.results.cards[card].name
    }

    fn total(&self, of: fn(&Trial) -> u64) -> u64 {
        self.ranking.evidence.cards.iter().flat_map(|card| &card.trials).map(of).fold(0, u64::saturating_add)
    }

    pub fn games(&self) -> u64 {
        self.total(|trial| trial.games).saturating_add(self.ranking.evidence.deals)
    }

    pub fn extent(&self) -> String {
        format!("{} on {} deals", games_text(self.games()), count(self.ranking.evidence.deals))
    }

    pub fn notes(&self) -> Vec<String> {
        let unclear = self
            .ranking
            .judged
            .iter()
            .filter(|card| card.is_unclear)
            .map(|card| self.name(card.card))
            .collect::<Vec<_>>();
        let notes = [
            (!unclear.is_empty()).then(|| {
                let cards =
                    if unclear.len() > MOST_NAMED { counted(unclear.len(), "card") } else { listed(&unclear, "and") };
                format!("More deals could change the verdict on {cards}. A greater `--games` allows them.")
            }),
            Some(self.total(|trial| trial.failed)).filter(|&failed| failed > 0).map(|failed| {
                format!("A rule failed in {} of the restricted games, which count as won by nobody.", count(failed))
            }),
        ];
        notes.into_iter().flatten().collect()
    }

    fn sentence(&self, card: &Judged) -> Option<String> {
        let (name, verdict) = (self.name(card.card), card.verdict?);
        let worth = format!("It is worth {} {} points", signed_points(card.worth.value), margin(card.worth));
        let has_trend = self.ranking.norm.trend.is_some() && self.results.cards[card.card].value.is_some();
        let like = self
            .results
            .column
            .as_ref()
            .filter(|_| has_trend)
            .map_or(String::new(), |column| format!(" of its {column}"));
        let typical = format!("where a typical card{like} is worth {}", signed_points(card.expected));
        let always = card.always.map_or(String::new(), |always| {
            format!(" A side that always takes it gains {} {} points.", signed_points(always.value), margin(always))
        });
        let why = match verdict {
            _ if card.is_shunned() => format!("These players all but never take it.{always}"),
            Verdict::Trap if card.worth.high < 0.0 => {
                format!("These players take it, and do better without it. {worth}, {typical}.")
            }
            Verdict::TooStrong => format!("{worth}, {typical}."),
            _ => format!("{worth}, {typical}.{always}"),
        };
        Some(format!("{name} is {}. {why}", verdict.text()))
    }

    /// The judged cards by their values in the column.
    fn by_value(&self) -> BTreeMap<i64, Vec<&Judged>> {
        let mut groups: BTreeMap<i64, Vec<&Judged>> = BTreeMap::new();
        for card in &self.ranking.judged {
            self.results.cards[card.card]
                .value
                .into_iter()
                .for_each(|value| groups.entry(value).or_default().push(card));
        }
        groups
    }

    pub fn sections(&self) -> Vec<Section> {
        let (judged, column) = (&self.ranking.judged, self.results.column.as_ref());
        let mut sentences: Vec<String> = judged.iter().filter_map(|card| self.sentence(card)).collect();
        if sentences.is_empty() && !judged.is_empty() {
            sentences.push(format!(
                "No card stands out. A typical one is worth {} points.",
                signed_points(self.ranking.norm.median)
            ));
        }
        let row = |card: &Judged| {
            let value = self.results.cards[card.card].value.map_or(String::new(), |value| value.to_string());
            let first = [
                Cell::words(self.name(card.card)),
                Cell::figure(signed_points(card.worth.value), margin(card.worth)).marked_if(card.verdict.is_some()),
            ];
            let shares = [card.offered, card.chosen].map(|share| Cell::figure(percent(share), ""));
            let verdict = Cell::words(card.verdict.map_or("", Verdict::text));
            first.into_iter().chain(column.map(|_| Cell::figure(value, ""))).chain(shares).chain([verdict]).collect()
        };
        let titles = ["card", "worth"].into_iter().chain(column.map(String::as_str)).chain(["on offer", "taken", ""]);
        let table = Table { titles: titles.map(String::from).collect(), rows: judged.iter().map(row).collect() };
        let ranked = [Block::Charts(self.charts()), Block::Table(table), Block::Key(KEY.to_string())];
        vec![
            Section::new("What stands out", [Block::Sentences(sentences)]),
            Section::new("Every card", ranked.into_iter().filter(|_| !judged.is_empty())),
            Section::new(format!("Worth against {}", column.map_or("", String::as_str)), self.against_column()),
            Section::new("Cards that could not be judged", [Block::Sentences(self.obstacles())]),
        ]
    }

    fn against_column(&self) -> Option<Block> {
        let row = |(value, cards): (i64, Vec<&Judged>)| {
            let end =
                |card: &Judged| Cell { aside: signed_points(card.worth.value), ..Cell::words(self.name(card.card)) };
            let middle = signed_points(median(cards.iter().map(|card| card.worth.value)));
            let figures = [value.to_string(), cards.len().to_string(), middle].map(|figure| Cell::figure(figure, ""));
            figures.into_iter().chain([end(cards[0]), end(cards[cards.len() - 1])]).collect()
        };
        let titles =
            [self.results.column.as_deref()?, "cards", "median worth", "best", "worst"].map(String::from).to_vec();
        let rows: Vec<_> = self.by_value().into_iter().map(row).collect();
        (!rows.is_empty()).then_some(Block::Table(Table { titles, rows }))
    }

    fn charts(&self) -> Vec<Chart> {
        let whisker = |card: &Judged| Whisker {
            label: self.name(card.card).to_string(),
            estimate: card.worth,
            figure: signed_points(card.worth.value),
            look: if card.verdict.is_some() { Look::Marked } else { Look::Plain },
        };
        let chart = |title: String, plot| Chart {
            title,
            remark: "points".to_string(),
            plot,
            factor: 100.0,
            reference: Some(0.0),
        };
        let points: Vec<_> = self
            .by_value()
            .into_iter()
            .flat_map(|(value, cards)| cards.into_iter().map(move |card| (value as f64, whisker(card))))
            .collect();
        let scatter = self
            .results
            .column
            .as_ref()
            .filter(|_| !points.is_empty())
            .map(|column| chart(format!("Worth against {column}"), Plot::Scatter(points)));
        std::iter::once(chart("Worth".to_string(), Plot::Intervals(self.ranking.judged.iter().map(whisker).collect())))
            .chain(scatter)
            .collect()
    }

    fn obstacles(&self) -> Vec<String> {
        let mut groups: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        self.ranking
            .unjudged
            .iter()
            .for_each(|&(card, why)| groups.entry(why.text()).or_default().push(self.name(card).to_string()));
        let sentence = |(why, mut names): (&str, Vec<String>)| {
            if names.len() > 3 * MOST_NAMED {
                let more = names.split_off(MOST_NAMED).len();
                names.push(format!("{more} more, which the JSON and CSV name"));
            }
            format!("{why}: {}.", listed(&names, "and"))
        };
        groups.into_iter().map(sentence).collect()
    }

    pub fn json(&self) -> Json {
        let Ranking { judged, unjudged, norm, evidence, .. } = &self.ranking;
        let card = |card: &Judged| {
            json!({
                "name": self.name(card.card), "worth": interval(card.worth), "stands_out": card.stands_out, "verdict": card.verdict,
                "expected": card.expected, "always_taken": card.always.map(interval), "value": self.results.cards[card.card].value,
                "on_offer": card.offered, "taken": card.chosen, "deals": evidence.cards[card.card].trials[0].gain.deals,
            })
        };
        let left =
            |&(card, why): &(usize, Obstacle)| json!({ "name": self.name(card), "reason": why, "text": why.text() });
        json!({
            "games": self.games(), "deals": evidence.deals, "against": self.results.column, "typical_worth": norm.median,
            "cards": judged.iter().map(card).collect::<Vec<_>>(), "not_judged": unjudged.iter().map(left).collect::<Vec<_>>(),
        })
    }

    pub fn csv(&self) -> Vec<Vec<String>> {
        let titles = [
            "card",
            "value",
            "worth",
            "low",
            "high",
            "always_taken",
            "always_low",
            "always_high",
            "on_offer",
            "taken",
            "stands_out",
            "verdict",
            "not_judged",
        ];
        let word = |value: Json| value.as_str().unwrap_or_default().to_string();
        let row = |at: usize, card: Option<&Judged>, why: Option<Obstacle>| {
            let start =
                [as_text(self.name(at)), self.results.cards[at].value.map_or(String::new(), |value| value.to_string())];
            let shares =
                card.map_or(Default::default(), |card| [card.offered, card.chosen].map(|share| share.to_string()));
            let words =
                [json!(card.map(|card| card.stands_out)), json!(card.map(|card| card.verdict)), json!(why)].map(word);
            [
                &start[..],
                &numbers(card.map(|card| card.worth)),
                &numbers(card.and_then(|card| card.always)),
                &shares,
                &words,
            ]
            .concat()
        };
        let judged = self.ranking.judged.iter().map(|card| row(card.card, Some(card), None));
        let unjudged = self.ranking.unjudged.iter().map(|&(card, why)| row(card, None, Some(why)));
        std::iter::once(titles.map(String::from).to_vec()).chain(judged).chain(unjudged).collect()
    }
}
