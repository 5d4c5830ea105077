//! What a reader must know before trusting the figures.

use super::figures::{count, games_text};
use crate::diagnostic::quoted;
use crate::lab::metrics::Family;
use crate::lab::metrics::Guesswork;
use crate::lab::results::{ArmResult, Halt, Results};

const WEAK_PLAY: &str = "These games were random. A strategy, or `--bots expert:0`, may give quite another answer.";
const MIGRATED: &str = "These shards are of format 1. They cannot show which cards, openings or cells stand out. They \
    count a team's wins by its first member, and overstate comebacks between unequal bots. First-player figures are \
    left out if a game had no turn, and the win rates of cards and openings if a game had no winner. Run the study \
    again to have them.";

impl Results {
    /// Why the run falls short of what was asked for.
    pub fn caveat(&self) -> Option<String> {
        let cut_short = |why: &str| Some(format!("Partial: {why}, and these are the games that it had finished."));
        match (self.halt, self.precision.map(|wanted| (wanted, self.precision_reached()))) {
            (Some(Halt::Failures), _) => {
                let failing = arms_where(&self.arms, |arm| arm.totals.sums(Family::Failed).nonzero == arm.totals.games);
                let (games, arms) = (games_text(self.games()), failing.unwrap_or_default());
                Some(format!("Partial: the run stopped early, because the first {games} all failed{arms}."))
            }
            (Some(Halt::Bot), _) => cut_short("a bot's error stopped the run"),
            _ if self.partial => cut_short("the run was interrupted"),
            (_, Some((wanted, reached))) if reached > wanted => Some(format!(
                "The games ran out at a precision of ±{reached:.2} points, short of the ±{wanted} asked for."
            )),
            _ => None,
        }
    }

    pub fn notes(&self) -> Vec<String> {
        let weak_play = (self.inquiry.is_some() && self.is_all_random()).then(|| WEAK_PLAY.to_string());
        self.inquiry
            .iter()
            .flat_map(|inquiry| inquiry.notes())
            .chain(self.notes_on(&self.arms))
            .chain(weak_play)
            .collect()
    }

    /// Where a true figure of these arms is easily taken for something else.
    pub fn notes_on(&self, all: &[ArmResult]) -> Vec<String> {
        // Match-ups seat their entrants evenly, over all the arms.
        let has_bots =
            |arm: &ArmResult| arm.totals.family(Family::BotWins).next().is_some() && !self.sets_bots_against_bots();
        let players = |arm: &ArmResult| arm.totals.family(Family::Wins).count();
        let seats_differ = |arm: &ArmResult| {
            let bots = arm.seatings.first().map_or(&[][..], Vec::as_slice);
            let seats = |bot: &String| bots.iter().filter(|other| *other == bot).count();
            has_bots(arm) && bots.iter().any(|bot| seats(bot) != seats(&bots[0]))
        };
        let unended = all.iter().fold(0u64, |games, arm| games.saturating_add(arm.totals.unended()));
        let guessed = |moves: fn(&Guesswork) -> u64, what: &str| {
            let total = |of: fn(&Guesswork) -> u64| {
                all.iter().fold(0u64, |sum, arm| sum.saturating_add(of(&arm.totals.details.guesswork)))
            };
            let (some, every) = (count(total(moves)), count(total(|all| all.moves)));
            arms_where(all, |arm| moves(&arm.totals.details.guesswork) > 0)
                .map(|arms| format!("At {some} of {every} moves{arms}, a bot found {what}."))
        };
        let notes = [
            arms_where(all, |arm| arm.totals.unended() > 0).map(|arms| {
                format!(
                    "Games that came to no end{arms} ({}) count in every mean as they stood when they stopped.",
                    count(unended)
                )
            }),
            arms_where(all, |arm| has_bots(arm) && arm.seatings.len() == 1).map(|arms| {
                format!(
                    "The bots keep their seats{arms}, so a seat's advantage cannot be told from its bot's strength. \
                    Swapping seats parts them."
                )
            }),
            arms_where(all, seats_differ).map(|arms| {
                format!("Some bots have more seats than others{arms}, and a bot wins a game from any of its seats.")
            }),
            arms_where(all, |arm| players(arm) != players(&all[0])).map(|arms| {
                format!(
                    "The number of players{arms} is not the base's, which alone changes each seat's win rate. \
                    First-mover advantage allows for it."
                )
            }),
            guessed(|moves| moves.unsearched, "no game that fitted what it had seen, and moved without searching"),
            guessed(
                |moves| moves.loose,
                "no game that fitted every clue, and searched games that only had the cards where they could be",
            ),
            all.iter().map(ArmResult::betters).find(|betters| !betters.is_empty()).map(|betters| {
                format!(
                    "{} did better than the players, so better play may give other figures.",
                    quoted(&betters, "and")
                )
            }),
            self.is_migrated.then(|| MIGRATED.to_string()),
        ];
        notes.into_iter().flatten().filter(|_| self.games() > 0).collect()
    }
}

/// Words such as "in `aces`", if the test holds for any arm. They are empty if it holds for all.
fn arms_where(all: &[ArmResult], test: impl Fn(&ArmResult) -> bool) -> Option<String> {
    const MOST_NAMED: usize = 4;
    let names: Vec<&String> = all.iter().filter(|arm| test(arm)).map(|arm| &arm.name).collect();
    match names.len() {
        0 => None,
        every if every == all.len() => Some(String::new()),
        1..=MOST_NAMED => Some(format!(" in {}", quoted(&names, "and"))),
        many => Some(format!(" in {many} arms")),
    }
}
