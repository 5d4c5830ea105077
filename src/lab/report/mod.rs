//! Results as JSON and as text.

mod cards;
mod comparison;
mod csv;
mod digest;
mod figures;
mod findings;
#[cfg(feature = "cli")]
mod html;
mod inquiry;
mod json;
mod matchups;
mod notes;
mod sentences;
mod sheet;
mod strength;
mod summary;
mod sweeps;
mod tuning;

use crate::diagnostic::listed;
use crate::lab::results::{ArmResult, Results};
use crate::render;
use crate::render::style::{BOLD, DIM, styled};
use crate::source::printable;
use figures::games_text;
use findings::{Finding, Kind};
use sheet::Section;

/// Sentences are wrapped to this many columns.
const TEXT_WIDTH: usize = 100;
const NEXT_STEP: &str =
    "These games were random. `--bots expert` plays them well, and `--skill 100` sets skill against luck.";

impl Results {
    /// Whether it sets arms side by side, rather than reports on one.
    pub fn is_comparison(&self) -> bool {
        self.arms.len() > 1 && self.inquiry.is_none()
    }

    pub fn to_lines(&self) -> Vec<String> {
        let mut lines = vec![format!("{}: {}", styled(BOLD, printable(&self.heading())), printable(&self.method()))];
        lines.extend(self.caveat().map(|caveat| styled(BOLD, caveat)));
        match (&self.inquiry, &self.arms[..]) {
            (Some(inquiry), _) => lines.extend(inquiry.sections().iter().flat_map(Section::lines)),
            _ if self.games() == 0 => {}
            (_, [_]) => lines.extend(summary::lines(self)),
            _ => lines.extend(comparison::lines(self)),
        }
        lines.extend(section("Notes", self.notes().iter().flat_map(|note| bullet(note)).collect()));
        if self.inquiry.is_none() && self.is_all_random() {
            lines.extend([String::new(), styled(DIM, NEXT_STEP)]);
        }
        lines
    }

    fn is_all_random(&self) -> bool {
        let is_random =
            |arm: &ArmResult| arm.skill.is_empty() && arm.seatings.concat().iter().all(|bot| bot == "random");
        self.games() > 0 && self.halt.is_none() && self.arms.iter().all(is_random)
    }

    /// The study's title, or else the base game's with its house rules.
    pub fn heading(&self) -> String {
        self.title.clone().unwrap_or_else(|| render::heading(&self.arms[0].title, &self.arms[0].with))
    }

    /// How many games, played by whom, from which seed.
    pub fn method(&self) -> String {
        let base = &self.arms[0];
        let mut bots: Vec<&String> = base.seatings.iter().take(1).flatten().collect();
        if bots.windows(2).all(|pair| pair[0] == pair[1]) {
            bots.truncate(1);
        }
        let by = match &bots[..] {
            [bot] if *bot == "random" => "at random".to_string(),
            _ => {
                format!("by {}{}", listed(&bots, "and"), if base.seatings.len() > 1 { ", swapping seats" } else { "" })
            }
        };
        let is_mixed = self.arms.iter().any(|arm| arm.seatings.concat().iter().any(|bot| !bots.contains(&bot)));
        let games = games_text(self.games());
        let each = if self.is_comparison() { " an arm on the same deals," } else { "" };
        let from = base.from.as_ref().map_or(String::new(), |words| format!(", from the example \"{words}\""));
        match &self.inquiry {
            Some(inquiry) if self.sets_bots_against_bots() => {
                format!("{}{from}, seed {}", inquiry.extent(self.games()), self.seed)
            }
            Some(inquiry) => format!("{}, {by}{from}, seed {}", inquiry.extent(self.games()), self.seed),
            None => format!("{games}{each} {}{by}{from}, seed {}", if is_mixed { "the base " } else { "" }, self.seed),
        }
    }
}

/// A sentence as a bullet, wrapped.
fn bullet(text: &str) -> Vec<String> {
    let options =
        textwrap::Options::new(TEXT_WIDTH).initial_indent("  • ").subsequent_indent("    ").break_words(false);
    textwrap::wrap(&printable(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation))
        .into_iter()
        .map(String::from)
        .collect()
}

fn finding_lines(finding: &Finding) -> Vec<String> {
    let drawn = finding.lines.iter().map(|line| format!("      {}", printable(line)).trim_end().to_string());
    let gap = || (!finding.lines.is_empty()).then(String::new);
    let is_absent = matches!(finding.kind, Kind::NeverLegal | Kind::NeverFires | Kind::NeverReached);
    let purpose = if is_absent { "a game without it" } else { "to see one" };
    let replay = format!("    {}", styled(DIM, format!("{purpose}: {}", finding.command)));
    let caution = finding.caution.iter().map(|caution| format!("    {}", printable(caution)));
    bullet(&finding.text).into_iter().chain(gap()).chain(drawn).chain(gap()).chain(caution).chain([replay]).collect()
}

fn section(title: &str, body: Vec<String>) -> Vec<String> {
    if body.is_empty() { body } else { [vec![String::new(), styled(BOLD, printable(title))], body].concat() }
}
