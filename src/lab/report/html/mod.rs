//! Results as one page, which has no scripts and fetches nothing.

mod charts;
mod curves;
mod markup;
mod measures;
mod play;
mod sheet;

use crate::diagnostic::listed;
use crate::lab::results::{ArmResult, Results};
use markup::{Markup, folded, prose, section, text};

const HEAD: &str = concat!(
    "<meta charset=utf-8><meta name=viewport content='width=device-width, initial-scale=1'>",
    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">",
    "<style>",
    include_str!("page.css"),
    "</style>",
);
const INTERVALS: &str = "A 95% interval shows what is left to chance: about 19 in 20 of them hold the true value. \
    First-mover advantage is the first player's win rate less the mean of their opponents', in points. \
    A game that is cut off counts as unfinished, never as a draw. The figures describe these bots, and people may play otherwise.";
const CHANGES: &str = "Every arm played the same deals, and differences are taken deal by deal. \
    A difference is called a change only if it passes Holm's test over all the comparisons here, which keeps the chance of \
    any false alarm to 5%. So an interval can miss 0 and still not be marked, and no change shown does not mean that there is none.";

impl Results {
    pub fn to_html(&self) -> String {
        let caveat = self.caveat().map(|caveat| prose(&caveat).within("p class=caveat"));
        let header = [text(self.heading()).within("h1"), text(self.method()).within("p"), caveat.unwrap_or_default()];
        let report = match &self.inquiry {
            Some(inquiry) => sheet::sections(&inquiry.sections()).and(self.section_of_notes()),
            None if self.games() == 0 => Markup::default(),
            None => self.sections(),
        };
        let body = Markup::from_iter(header).within("header").and(report).and(self.note_on_method());
        let head = Markup::constant(HEAD).and(text(self.heading()).always_within("title")).within("head");
        let page = head.and(body.within("main").within("body")).within("html lang=en");
        Markup::constant("<!doctype html>\n").and(page).and(Markup::constant("\n")).into()
    }

    fn sections(&self) -> Markup {
        let answers = self.answers();
        let charts = Markup::from_iter([play::lengths(self), play::boards(self), play::skill(self)]);
        let (opening, charts) = match &self.arms[..] {
            [_] => (measures::headline(self).and(measures::outcomes(self)), charts.within("div class=grid")),
            _ => (measures::changes(self, &answers), charts),
        };

        Markup::from_iter([
            opening,
            self.section_of_notes(),
            play::findings(self),
            charts,
            play::winning(self),
            measures::table(self, &answers),
        ])
    }

    fn section_of_notes(&self) -> Markup {
        section("Notes", "", self.notes().iter().map(|note| prose(note).within("p")).collect())
    }

    fn note_on_method(&self) -> Markup {
        let paragraphs = std::iter::once(INTERVALS).chain(self.is_comparison().then_some(CHANGES));
        let notes: Markup = paragraphs.map(|paragraph| text(paragraph).within("p")).collect();
        let arms = folded("Exactly what was played", self.arms.iter().map(definition).collect::<Markup>().within("dl"));
        let maker = text(concat!("Made by houserule ", env!("CARGO_PKG_VERSION"), ".")).within("p class=note");
        section("How to read this", "", notes.and(arms).and(maker))
    }
}

fn definition(arm: &ArmResult) -> Markup {
    let with = (!arm.with.is_empty()).then(|| format!("with {}", listed(&arm.with, "and")));
    let settings = arm.settings.iter().map(|(name, value)| format!("{name} = {value}"));
    let bots = arm.seatings.first().map(|bots| format!("played by {}", listed(bots, "and")));
    let facts: Vec<String> = std::iter::once(arm.title.clone()).chain(with).chain(settings).chain(bots).collect();
    text(&arm.name).within("dt").and(text(facts.join("; ")).within("dd"))
}
