//! What an imagined game is worth to each player, from 0 to 1.

use crate::bits::Bits;
use crate::engine::chance::Stream;
use crate::engine::{Limits, Outcome, Table};
use crate::game::Game;

pub fn tune(name: &str, usual: f64) -> f64 {
    std::env::var(name).ok().and_then(|text| text.parse().ok()).unwrap_or(usual)
}

/// The random games from which the meaning of a score is learnt, and a bound on their moves together.
const TRIAL_GAMES: u64 = 400;
const TRIAL_MOVES: u64 = 100_000;
/// How much of a game's worth comes from its score, if it keeps one.
const SCORE_WEIGHT: f64 = 0.5;

pub struct Judge {
    /// The moves after which an imagined game is cut off.
    pub horizon: u64,
    /// For each player, those not on their side.
    opponents: Vec<Vec<usize>>,
    /// What a draw is worth: an even share, or nothing where all play against the game.
    even: f64,
    /// What a point of lead is worth. It is negative where low scores win, and 0 without a score.
    per_point: f64,
    patience: f64,
}

/// How things stood before the bot began to imagine.
pub struct Outset {
    moves: u64,
    leads: Vec<f64>,
}

impl Judge {
    pub fn new(game: &Game) -> Self {
        let world = &game.model().world;
        let players = 0..world.players.len();
        let sides = players.clone().filter(|&player| world.side_of(player).first() == Some(player)).count();
        let opponents =
            players.map(|player| (Bits::below(world.players.len()) - world.side_of(player)).iter().collect());
        let mut judge = Self {
            horizon: (tune("H", 200.0) as u64).max(2 * world.board.cells.len() as u64),
            opponents: opponents.collect(),
            even: if sides > 1 { 1.0 / sides as f64 } else { 0.0 },
            per_point: 0.0,
            patience: tune("P", 100.0),
        };
        if world.score_variable().is_some() {
            judge.per_point = judge.learn_score(game);
        }
        judge
    }

    /// A rule file does not say whether high or low scores win, or how many points are a lot. Random games do.
    fn learn_score(&self, game: &Game) -> f64 {
        let mut table = Table::quiet(&game.program);
        table.limits = Limits { turns: 10 * self.horizon, moves: 10 * self.horizon };
        let (mut samples, mut moves) = (Vec::new(), 0);
        for number in 0..TRIAL_GAMES {
            let streams = (0..self.opponents.len()).map(|player| Stream::for_player(0, number, player));
            table.play_new(Stream::for_chance(0, number), &mut streams.collect::<Vec<_>>());
            let winners = table.outcome().map_or(Bits::EMPTY, Outcome::winners);
            samples
                .extend((0..self.opponents.len()).map(|player| (self.lead(&table, player), winners.contains(player))));
            moves += table.tally().moves.max(table.tally().turns);
            if moves > TRIAL_MOVES || matches!(table.outcome(), Some(Outcome::Failed(_))) {
                break;
            }
        }
        let mean = samples.iter().map(|(lead, _)| lead).sum::<f64>() / samples.len() as f64;
        let variance =
            samples.iter().map(|(lead, _)| (lead - mean) * (lead - mean)).sum::<f64>() / samples.len() as f64;
        let winners_edge: f64 = samples.iter().filter(|(_, won)| *won).map(|(lead, _)| lead - mean).sum();
        let direction = if winners_edge < -1e-6 { -1.0 } else { 1.0 };
        direction / (4.0 * variance.sqrt().max(0.5))
    }

    /// The player's score, less their opponents' mean.
    fn lead(&self, table: &Table, player: usize) -> f64 {
        let (score, opponents) = (|player| table.score(player).unwrap_or(0) as f64, &self.opponents[player]);
        score(player) - opponents.iter().map(|&other| score(other)).sum::<f64>() / opponents.len().max(1) as f64
    }

    pub fn outset(&self, table: &Table) -> Outset {
        let leads = (0..self.opponents.len()).map(|player| self.lead(table, player));
        Outset { moves: table.tally().moves, leads: leads.collect() }
    }

    /// 1 for a win and 0 for a loss. A game that was cut off goes by its score, if it has one.
    pub fn result(&self, table: &Table, player: usize) -> f64 {
        match table.outcome() {
            Some(Outcome::Ended { winners: winners @ 1.., .. }) => f64::from(winners >> player & 1),
            Some(Outcome::Unfinished) if self.even > 0.0 => {
                (self.even + self.per_point * self.lead(table, player)).clamp(0.0, 1.0)
            }
            _ => self.even,
        }
    }

    /// A far result counts for less than a near one, since more of it is the luck of random moves.
    pub fn worth(&self, table: &Table, outset: &Outset, player: usize) -> f64 {
        let distance = table.tally().moves.saturating_sub(outset.moves) as f64;
        let result = self.even + (self.result(table, player) - self.even) * self.patience / (self.patience + distance);
        if self.per_point == 0.0 {
            return result;
        }
        let gain = (0.5 + self.per_point * (self.lead(table, player) - outset.leads[player])).clamp(0.0, 1.0);
        (1.0 - SCORE_WEIGHT) * result + SCORE_WEIGHT * gain
    }
}
