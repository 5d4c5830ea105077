//! What a designer should hear about one arm, in plain words, each with a game that shows it.

use serde::Serialize;

use super::figures::{count, games_text, percent, percent_range};
use crate::diagnostic::listed;
use crate::lab::metrics::{Association, CellUse, Details, Family, Ranking};
use crate::lab::results::{ArmResult, Rung, seating_of};
use crate::lab::stats::Estimate;
use crate::render::style::{padded, width_of};

/// How many cards, openings or cells a sentence names.
const MOST_NAMED: usize = 4;
/// The busiest cell's use over the quietest's, below which neither is worth naming.
const EVEN_SPREAD: f64 = 1.15;

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub kind: Kind,
    pub text: String,
    /// A drawing or a piece of the rules, to be shown as it is.
    pub lines: Vec<String>,
    /// The position that a game stopped in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<serde_json::Value>,
    /// The action that the cards were played with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// Why it may say more of the players than of the rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caution: Option<String>,
    pub command: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Failed,
    Stuck,
    Unfinished,
    NeverLegal,
    NeverChosen,
    NeverFires,
    NeverReached,
    Skill,
    Strength,
    Comebacks,
    CardsDealt,
    CardsPlayed,
    Openings,
    Board,
}

impl Kind {
    /// Whether it points at something that may be wrong with the rules, rather than describes play.
    pub fn is_fault(self) -> bool {
        use Kind::*;
        match self {
            Failed | Stuck | Unfinished | NeverLegal | NeverChosen | NeverFires | NeverReached => true,
            Skill | Strength | Comebacks | CardsDealt | CardsPlayed | Openings | Board => false,
        }
    }
}

impl ArmResult {
    pub fn findings(&self) -> Vec<Finding> {
        let details = &self.totals.details;
        let mut all = self.troubles();
        // What else is seen in games that all fail only follows from that.
        if self.totals.games > 0 && self.totals.sums(Family::Failed).nonzero == self.totals.games {
            return all;
        }
        all.extend(self.idle_rules());
        all.extend(self.skill.iter().filter(|rung| rung.games > 0).map(|rung| self.skill_finding(rung)));
        let yardsticks = self.yardsticks.iter().filter(|rung| rung.games > 0);
        all.extend(yardsticks.map(|rung| self.rung_finding(Kind::Strength, self.strength_text(rung), rung)));
        all.extend(self.comebacks());
        all.extend(self.with_winning(Kind::CardsDealt, &details.dealt.ranking(), "Players who start with"));
        for (role, ranking) in details.rankings_by_action() {
            let who = match role.split_once('.') {
                Some((action, choice)) => format!("Players who {action} where `{choice}` is"),
                None => format!("Players who {role}"),
            };
            let action = role.split('.').next().map(String::from);
            all.extend(self.with_winning(Kind::CardsPlayed, &ranking, &who).map(|found| Finding { action, ..found }));
        }
        all.extend(self.with_winning(Kind::Openings, &details.openings.ranking(), "Players who open with"));
        all.extend(self.busy_cells());
        all
    }

    fn finding(&self, kind: Kind, text: String, number: u64) -> Finding {
        let (caution, command) = (self.caution(kind), self.command_for(number));
        Finding { kind, text, lines: Vec::new(), state: None, action: None, caution, command }
    }

    /// What never happens, or never ends, turns on how well the games were played.
    fn caution(&self, kind: Kind) -> Option<String> {
        use Kind::*;
        let why = match &self.betters()[..] {
            _ if !matches!(kind, Unfinished | NeverLegal | NeverChosen | NeverFires | NeverReached) => return None,
            [] if self.seatings.iter().flatten().all(|bot| bot == "random") => ": these games were random".to_string(),
            [] => String::new(),
            betters => format!(": {} did better than these players", listed(betters, "and")),
        };
        Some(format!("This may only reflect weak play{why}."))
    }

    fn troubles(&self) -> Vec<Finding> {
        let kinds = [
            (Family::Failed, Kind::Failed, "fail on an error in the rules"),
            (Family::Stuck, Kind::Stuck, "get stuck, with no legal move"),
            (Family::Unfinished, Kind::Unfinished, "stall, and are cut off unfinished"),
        ];
        let finding = |(family, kind, what): (Family, Kind, &str)| {
            let (witness, troubled, games) =
                (self.totals.witnesses.get(&family)?, self.totals.sums(family).nonzero, self.totals.games);
            let share = format!(
                "{} of games ({} of {})",
                percent(troubled as f64 / games as f64),
                count(troubled),
                count(games)
            );
            let example = match &witness.causes[..] {
                [] => format!("Game {} ends here", witness.number),
                causes => format!("In game {}, {}", witness.number, causes.join(", and ")),
            };
            let gap = (!witness.blame.is_empty() && !witness.drawing.is_empty()).then(String::new);
            Some(Finding {
                lines: witness.drawing.iter().cloned().chain(gap).chain(witness.blame.iter().cloned()).collect(),
                state: Some(witness.state.clone()),
                ..self.finding(kind, format!("{share} {what}. {example}:"), witness.number)
            })
        };
        kinds.into_iter().filter_map(finding).collect()
    }

    fn idle_rules(&self) -> Vec<Finding> {
        let (details, mut all) = (&self.totals.details, Vec::new());
        let in_games = |games: u64| format!("in {}", games_text(games));
        let followed = in_games(details.games);
        for action in details.actions.iter().filter(|action| details.games > 0 && action.chosen == 0) {
            let name = format!("The action `{}` ({})", action.name, action.place);
            all.push(match action.first_legal.0 {
                None => self.finding(Kind::NeverLegal, format!("{name} is never legal {followed}."), 1),
                Some(number) => {
                    let text = format!(
                        "{name} is never chosen {followed}, though it is legal at {} of their moves.",
                        count(action.legal)
                    );
                    self.finding(Kind::NeverChosen, text, number)
                }
            });
        }
        for effect in details.effects.iter().filter(|effect| details.games > 0 && effect.fired == 0) {
            let text = format!("The effect `{}` ({}) never fires {followed}.", effect.name, effect.place);
            all.push(Finding {
                command: format!("{} --trace", self.command_for(1)),
                ..self.finding(Kind::NeverFires, text, 1)
            });
        }
        for (ending, _) in
            self.totals.family(Family::Endings).filter(|(_, sums)| self.totals.games > 0 && sums.nonzero == 0)
        {
            let text = format!("The ending \"{}\" is never reached {}.", ending.subject, in_games(self.totals.games));
            all.push(self.finding(Kind::NeverReached, text, 1));
        }
        all
    }

    fn skill_finding(&self, rung: &Rung) -> Finding {
        let wins = Estimate::rate(rung.stronger_wins, rung.games);
        let share = format!("{} of {} games ({})", percent(wins.value), count(rung.games), percent_range(wins));
        let against = rung.weaker.as_ref().map_or(String::new(), |weaker| {
            format!(" against {weaker}, which wins {}", percent(rung.weaker_wins as f64 / rung.games as f64))
        });
        let mut text = format!("Skill: {} wins {share}{against}.", rung.stronger);
        text.extend(rung.even_share().map(|even| format!(" An even share is {}.", percent(even))));
        text.extend((rung.failed > 0).then(|| format!(" A rule failed in {}.", games_text(rung.failed))));
        self.rung_finding(Kind::Skill, text, rung)
    }

    fn rung_finding(&self, kind: Kind, text: String, rung: &Rung) -> Finding {
        let number = rung.upset.0.unwrap_or(1);
        Finding {
            command: self.replay.command(seating_of(&rung.seatings, number), number),
            ..self.finding(kind, text, number)
        }
    }

    fn comebacks(&self) -> Option<Finding> {
        let (_, comebacks) = self.totals.family(Family::Comebacks).next().filter(|_| self.totals.games > 0)?;
        let changes = self.totals.sums(Family::LeadChanges).mean(self.totals.games).value;
        let share = percent(comebacks.nonzero as f64 / self.totals.games as f64);
        let text = format!(
            "By the bots' own estimates, the lead changes {changes:.2} times a game, and {share} of games are won from far behind."
        );
        Some(self.finding(Kind::Comebacks, text, self.totals.details.comeback.0.unwrap_or(1)))
    }

    fn with_winning(&self, kind: Kind, ranking: &Ranking, who: &str) -> Option<Finding> {
        let mut striking: Vec<&Association> = ranking.each.iter().filter(|one| one.stands_out).collect();
        striking.sort_by(|a, b| b.excess().abs().total_cmp(&a.excess().abs()));
        let has_one_usual = ranking.is_usual_for(striking.iter().copied());
        let (better, worse): (Vec<_>, Vec<_>) = striking.into_iter().partition(|one| one.excess() > 0.0);
        let named = |one: &&Association| match one.expected.filter(|_| !has_one_usual) {
            Some(expected) => format!("`{}` ({} against {})", one.name, percent(one.wins.value), percent(expected)),
            None => format!("`{}` ({})", one.name, percent(one.wins.value)),
        };
        let sentence = |group: &[&Association], how: &str| {
            let rest = (group.len() > MOST_NAMED).then(|| format!("{} more", group.len() - MOST_NAMED));
            let names: Vec<String> = group.iter().take(MOST_NAMED).map(named).chain(rest).collect();
            (!group.is_empty()).then(|| format!("{who} {} win {how} often", listed(&names, "or")))
        };
        let mut sentences = sentence(&better, "more").into_iter().chain(sentence(&worse, "less"));
        let usual = match has_one_usual {
            true => format!("the usual {}", percent(ranking.usual)),
            false => "is usual in their position".to_string(),
        };
        let first = format!("{} than {usual}.", sentences.next()?);
        let example = better.first().map_or_else(|| worse[0].share.first_lost, |best| best.share.first_won);
        Some(self.finding(kind, sentences.fold(first, |text, next| format!("{text} {next}.")), example.0.unwrap_or(1)))
    }

    fn busy_cells(&self) -> Option<Finding> {
        let details = Some(&self.totals.details).filter(|details| details.arrivals() > 0.0)?;
        let text = match details.uneven_cells() {
            Some(uneven) => format!("Cards are put {}. Each cell's share, in percent:", spread(details, uneven)),
            None => "Each cell's share of the cards that are put on the board, in percent:".to_string(),
        };
        Some(Finding { lines: heat_map(details), ..self.finding(Kind::Board, text, 1) })
    }
}

/// Where cards are put, in words that name only the `uneven` cells.
fn spread(details: &Details, uneven: Vec<&CellUse>) -> String {
    let uses = || details.board.iter().map(|cell| cell.arrivals);
    let (most, least) = (uses().max().unwrap_or(0), uses().min().unwrap_or(0));
    if (most as f64) < EVEN_SPREAD * least as f64 {
        return "about evenly on all cells".to_string();
    }
    let place = |arrivals: u64| {
        let cell = uneven.iter().find(|cell| cell.arrivals == arrivals)?;
        Some(format!("{} ({})", cell.name, percent(arrivals as f64 / details.arrivals())))
    };
    let idle: Vec<&String> = details.board.iter().filter(|cell| cell.arrivals == 0).map(|cell| &cell.name).collect();
    let quietest = place(least).map(|place| match idle.len() {
        0 => format!("least often on {place}"),
        1..=MOST_NAMED => format!("never on {}", listed(&idle, "or")),
        many => format!("never on {many} cells"),
    });
    let ends: Vec<String> =
        place(most).map(|place| format!("most often on {place}")).into_iter().chain(quietest).collect();
    if ends.is_empty() { "on all cells as evenly as these games can tell".to_string() } else { ends.join(", and ") }
}

/// The places of a map, the busiest first, a few to a line.
fn ranked_places(details: &Details) -> Vec<String> {
    const LINE_WIDTH: usize = 96;
    let mut places: Vec<&CellUse> = details.board.iter().collect();
    places.sort_by_key(|place| std::cmp::Reverse(place.arrivals));
    let width = places.iter().map(|place| width_of(&place.name)).max().unwrap_or(0) + 2;
    let entry = |place: &&CellUse| {
        format!("{:5.1} {}", 100.0 * place.arrivals as f64 / details.arrivals(), padded(&place.name, width))
    };
    let lines = places.chunks((LINE_WIDTH / (width + 6)).max(1));
    lines.map(|line| line.iter().map(entry).collect::<String>().trim_end().to_string()).collect()
}

fn heat_map(details: &Details) -> Vec<String> {
    if details.graph.as_ref().is_some_and(|graph| graph.is_map) {
        return ranked_places(details);
    }
    const CELL_WIDTH: usize = 6;
    let rows: std::collections::BTreeSet<u16> = details.board.iter().map(|cell| cell.row).collect();
    let skew = |rows_above: usize| " ".repeat(if details.is_hex { rows_above * CELL_WIDTH / 2 } else { 0 });
    let columns = || 0..=details.board.iter().map(|cell| cell.column).max().unwrap_or(0);
    let line = |(rows_above, &row): (usize, &u16)| {
        let mark = |column: u8| match details.board.iter().find(|cell| (cell.column, cell.row) == (column, row)) {
            Some(cell) => format!("{:CELL_WIDTH$.1}", 100.0 * cell.arrivals as f64 / details.arrivals()),
            None => " ".repeat(CELL_WIDTH),
        };
        format!("{}{:>2}{}", skew(rows_above), u32::from(row) + 1, columns().map(mark).collect::<String>())
            .trim_end()
            .to_string()
    };
    let letters: String = ('a'..='z').zip(columns()).map(|(letter, _)| format!("{letter:>CELL_WIDTH$}")).collect();
    rows.iter().rev().enumerate().map(line).chain([format!("{} {letters}", skew(rows.len()))]).collect()
}
