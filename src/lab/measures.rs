//! The numbers that are read off each finished game. Every report and comparison is made of these.

use serde::{Deserialize, Serialize};

use super::stats::{Estimate, Sums};
use crate::bots::Spec;
use crate::engine::{Outcome, Table};
use crate::game::Game;
use crate::model::world::Role;

/// A whole win. It divides evenly among any number of players.
pub const WHOLE: i64 = 720_720;

/// A measure, without what it is read from. Arms are compared by its key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Measure {
    pub family: Family,
    /// The player, team, bot, ending or variable, in a family that has several.
    pub subject: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Family {
    FirstMoverAdvantage,
    FirstPlayerWins,
    Wins,
    TeamWins,
    BotWins,
    Draws,
    Unfinished,
    Stuck,
    Failed,
    Endings,
    Comebacks,
    LeadChanges,
    Turns,
    Moves,
    /// A ratio of two sums, so no one game has a value of it.
    Branching,
    Scores,
    Measures,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// A share of the games.
    Rate,
    /// One rate less another, counted in [`WHOLE`]s.
    Margin,
    Mean,
}

impl Measure {
    pub fn of(family: Family) -> Self {
        Self { family, subject: String::new() }
    }

    /// Its name in JSON and CSV.
    pub fn key(&self) -> String {
        let family = self.family.key();
        if self.subject.is_empty() { family } else { format!("{family}.{}", self.subject) }
    }

    pub fn label(&self) -> String {
        let subject = &self.subject;
        match self.family {
            Family::FirstMoverAdvantage => "first-mover advantage".to_string(),
            Family::Wins => format!("{subject} wins"),
            Family::TeamWins => format!("team {subject} wins"),
            Family::BotWins => format!("bot {subject} wins"),
            Family::Endings => format!("ending: {subject}"),
            Family::Branching => "choices a move".to_string(),
            Family::Scores => format!("score of {subject}"),
            Family::Measures => subject.clone(),
            family => family.key().replace('_', " "),
        }
    }

    pub fn unit(&self) -> Unit {
        match self.family {
            Family::FirstMoverAdvantage => Unit::Margin,
            family if family <= Family::Comebacks => Unit::Rate,
            _ => Unit::Mean,
        }
    }

    /// What one whole of it is counted as.
    pub fn scale(&self) -> f64 {
        if self.unit() == Unit::Margin { WHOLE as f64 } else { 1.0 }
    }

    pub fn estimate(&self, sums: &Sums, games: u64) -> Estimate {
        match self.unit() {
            Unit::Rate => Estimate::rate(sums.nonzero, games),
            Unit::Margin => sums.paired_rate(games, self.scale()).divided_by(self.scale()),
            Unit::Mean => sums.mean(games),
        }
    }
}

impl Family {
    pub fn key(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_string()
    }
}

/// How the bots' estimates moved during a game.
#[derive(Clone, Copy, Default)]
pub struct Drama {
    pub lead_changes: u64,
    pub is_comeback: bool,
}

/// The measures of one arm, and how to read them.
pub struct Gauges {
    pub measures: Vec<Measure>,
    /// What each is read from: a player, bot or ending, or a variable and an index.
    sources: Vec<(usize, usize)>,
    /// Each player's opponents.
    opponents: Vec<u16>,
    /// For each seating, the players that each bot has.
    seats: Vec<Vec<u16>>,
}

impl Gauges {
    pub fn new(game: &Game, seatings: &[Vec<Spec>]) -> Self {
        let (model, world) = (game.model(), &game.model().world);
        let names = || world.players.iter().map(|player| player.name.clone());
        let mut bots: Vec<&Spec> = Vec::new();
        seatings.iter().flatten().for_each(|spec| bots.extend((!bots.contains(&spec)).then_some(spec)));
        let everyone = (1u32 << world.players.len()) - 1;
        let opponents: Vec<u16> =
            (0..world.players.len()).map(|player| (everyone & !world.side_of(player).0[0] as u32) as u16).collect();
        let has_sides = opponents.iter().any(|&others| others != 0);
        let has_estimates = has_sides && bots.iter().any(|bot| bot.has_estimates());

        let (mut measures, mut sources) = (Vec::new(), Vec::new());
        let mut add = |family: Family, subject: String, source: (usize, usize)| {
            measures.push(Measure { family, subject });
            sources.push(source);
        };
        has_sides.then(|| add(Family::FirstMoverAdvantage, String::new(), (0, 0)));
        add(Family::FirstPlayerWins, String::new(), (0, 0));
        names().zip(0..).for_each(|(name, player)| add(Family::Wins, name, (player, 0)));
        for team in &world.teams {
            team.members.first().into_iter().for_each(|member| add(Family::TeamWins, team.name.clone(), (member, 0)));
        }
        bots.iter()
            .zip(0..)
            .filter(|_| bots.len() > 1)
            .for_each(|(bot, at)| add(Family::BotWins, bot.to_string(), (at, 0)));
        for family in [Family::Draws, Family::Unfinished, Family::Stuck, Family::Failed] {
            add(family, String::new(), (0, 0));
        }
        model.endings.iter().zip(0..).for_each(|(reason, ending)| add(Family::Endings, reason.clone(), (ending, 0)));
        let drama = [Family::Comebacks, Family::LeadChanges].into_iter().filter(|_| has_estimates);
        drama.chain([Family::Turns, Family::Moves]).for_each(|family| add(family, String::new(), (0, 0)));
        let scored = names().zip(0..).filter(|_| world.score_variable().is_some());
        scored.for_each(|(name, player)| add(Family::Scores, name, (player, 0)));
        for (number, variable) in
            world.variables.iter().enumerate().filter(|(_, variable)| variable.role == Role::Measure)
        {
            for (index, player) in names().enumerate().take(variable.start.len()) {
                let name = variable.per.map_or(variable.name.clone(), |_| format!("{player}.{}", variable.name));
                add(Family::Measures, name, (number, index));
            }
        }
        let seats_of = |seating: &[Spec], bot: &Spec| {
            (0..seating.len()).filter(|&at| seating[at] == *bot).fold(0, |all, at| all | 1 << at)
        };
        let seats = seatings.iter().map(|seating| bots.iter().map(|bot| seats_of(seating, bot)).collect()).collect();
        Self { measures, sources, opponents, seats }
    }

    /// Each measure's value in the game that has just ended at the table.
    #[inline]
    pub fn read(&self, table: &Table, seating: usize, drama: Drama, values: &mut [i64]) {
        let (outcome, tally) = (table.outcome().unwrap_or(Outcome::Unfinished), table.tally());
        let (winners, ending) = match outcome {
            Outcome::Ended { winners, ending } => (winners, Some(ending)),
            _ => (0, None),
        };
        let won = |player: usize| i64::from(winners >> player & 1);
        for ((value, measure), &(at, index)) in values.iter_mut().zip(&self.measures).zip(&self.sources) {
            *value = match measure.family {
                Family::FirstMoverAdvantage => tally.first_player.map_or(0, |first| {
                    let others = self.opponents[first];
                    WHOLE * won(first)
                        - i64::from(WHOLE as u32 * (winners & others).count_ones() / others.count_ones().max(1))
                }),
                Family::FirstPlayerWins => tally.first_player.map_or(0, won),
                Family::Wins | Family::TeamWins => won(at),
                Family::BotWins => (self.seats[seating][at] & winners != 0).into(),
                Family::Draws => (ending.is_some() && winners == 0).into(),
                Family::Unfinished => matches!(outcome, Outcome::Unfinished).into(),
                Family::Stuck => matches!(outcome, Outcome::Stuck { .. }).into(),
                Family::Failed => matches!(outcome, Outcome::Failed(_)).into(),
                Family::Endings => (ending == Some(at)).into(),
                Family::Comebacks => drama.is_comeback.into(),
                Family::LeadChanges => drama.lead_changes as i64,
                Family::Turns => tally.turns as i64,
                Family::Moves => tally.moves as i64,
                Family::Branching => 0,
                Family::Scores => table.score(at).unwrap_or(0),
                Family::Measures => table.variable(at, index).one(),
            };
        }
    }
}
