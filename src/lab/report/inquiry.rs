//! What the reports of `cards`, `matchups` and `tune` share.

use serde_json::{Value as Json, json};

use super::cards::CardReport;
use super::figures::games_text;
use super::sheet::Section;
use crate::lab::results::{Inquiry, Results};
use crate::render::json::FORMAT;

impl Inquiry {
    /// How much was played, if each arm has so many games.
    pub(super) fn extent(&self, games: u64) -> String {
        match self {
            Inquiry::Cards(cards) => CardReport::new(cards).extent(),
            Inquiry::Matchups(table) => format!("{} a pair", games_text(games.saturating_mul(table.seatings as u64))),
            Inquiry::Tuning(tuned) => tuned.extent(),
        }
    }

    pub(super) fn notes(&self) -> Vec<String> {
        match self {
            Inquiry::Cards(cards) => CardReport::new(cards).notes(),
            Inquiry::Matchups(_) => Vec::new(),
            Inquiry::Tuning(tuned) => tuned.notes(),
        }
    }

    pub(super) fn sections(&self) -> Vec<Section> {
        match self {
            Inquiry::Cards(cards) => CardReport::new(cards).sections(),
            Inquiry::Matchups(table) if table.each_pair().next().is_some() => table.sections(),
            Inquiry::Tuning(tuned) => tuned.sections(),
            _ => Vec::new(),
        }
    }

    /// Each row says whether the run stopped early.
    pub(super) fn csv(&self, is_partial: bool) -> Vec<Vec<String>> {
        let mut rows = match self {
            Inquiry::Cards(cards) => CardReport::new(cards).csv(),
            Inquiry::Matchups(table) => table.csv(),
            Inquiry::Tuning(tuned) => tuned.csv(),
        };
        rows.iter_mut()
            .enumerate()
            .for_each(|(at, row)| row.push(if at == 0 { "partial".to_string() } else { is_partial.to_string() }));
        rows
    }
}

impl Results {
    /// Whether the entrants of its match-ups are bots.
    pub(super) fn sets_bots_against_bots(&self) -> bool {
        matches!(&self.inquiry, Some(Inquiry::Matchups(table)) if table.settings.is_empty())
    }

    pub(super) fn inquiry_json(&self, inquiry: &Inquiry) -> Json {
        let base = &self.arms[0];
        let mut report = json!({
            "format": FORMAT, "title": self.heading(), "with": base.with, "seed": self.seed, "partial": self.partial, "games": self.games(),
            "bots": base.seatings.first().filter(|_| !self.sets_bots_against_bots()), "notes": self.notes(),
        });
        let own = match inquiry {
            Inquiry::Cards(cards) => CardReport::new(cards).json(),
            Inquiry::Matchups(table) => table.json(),
            Inquiry::Tuning(tuned) => tuned.json(),
        };
        own.as_object().into_iter().flatten().for_each(|(key, value)| report[key] = value.clone());
        report
    }
}
