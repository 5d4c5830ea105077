//! Plays many games on many threads. The totals are integers, so they do not depend on the threads.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::stats::Moments;
use crate::diagnostic::Diagnostic;
use crate::engine::chance::Stream;
use crate::engine::{Limits, Outcome, Table};
use crate::examples;
use crate::game::Game;
use crate::model::world::Role;

/// Lengths from here on share the last entry of [`Summary::lengths`], so that memory stays bounded.
const LONGEST_COUNTED: usize = 1 << 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    pub games: u64,
    pub wins: Vec<u64>,
    pub first_player_wins: u64,
    /// Games by their reason for ending: those won, and those drawn.
    pub endings: Vec<[u64; 2]>,
    pub unfinished: Trouble,
    pub stuck: Trouble,
    pub failed: Trouble,
    pub turns: Moments,
    pub moves: Moments,
    pub offered: u64,
    /// Games by their number of turns.
    pub lengths: Vec<u64>,
    /// By player, if the game keeps a score.
    pub scores: Vec<Moments>,
    /// Variable, index, and its values when games ended.
    pub measures: Vec<(usize, usize, Moments)>,
}

/// Games that did not come to an end, and the first of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Trouble {
    pub count: u64,
    pub first: Option<(u64, Outcome)>,
}

impl Trouble {
    fn merge(&mut self, other: Trouble) {
        self.count += other.count;
        self.first = self.first.into_iter().chain(other.first).min_by_key(|(number, _)| *number);
    }
}

impl Summary {
    pub fn new(game: &Game) -> Self {
        let (model, world) = (game.model(), &game.model().world);
        let measured = world.variables.iter().enumerate().filter(|(_, variable)| variable.role == Role::Measure);
        Self {
            wins: vec![0; world.players.len()],
            endings: vec![[0; 2]; model.endings.len()],
            scores: vec![Moments::default(); world.score_variable().map_or(0, |_| world.players.len())],
            measures: measured
                .flat_map(|(number, variable)| {
                    (0..variable.start.len()).map(move |index| (number, index, Moments::default()))
                })
                .collect(),
            ..Self::default()
        }
    }

    pub fn draws(&self) -> u64 {
        self.endings.iter().map(|[_, drawn]| drawn).sum()
    }

    /// Counts game `number`, which has just ended at the table.
    pub fn add(&mut self, number: u64, table: &Table) {
        let (Some(outcome), tally) = (table.outcome(), table.tally()) else { return };
        let trouble = Trouble { count: 1, first: Some((number, outcome)) };
        match outcome {
            Outcome::Ended { winners, ending } => {
                self.endings[ending][usize::from(winners == 0)] += 1;
                self.wins.iter_mut().enumerate().for_each(|(player, wins)| *wins += u64::from(winners >> player & 1));
                self.first_player_wins += tally.first_player.map_or(0, |player| u64::from(winners >> player & 1));
            }
            Outcome::Unfinished => self.unfinished.merge(trouble),
            Outcome::Stuck { .. } => self.stuck.merge(trouble),
            Outcome::Failed(_) => self.failed.merge(trouble),
        }
        self.games += 1;
        self.turns.add(tally.turns as i64);
        self.moves.add(tally.moves as i64);
        self.offered += tally.offered;
        self.count_length((tally.turns as usize).min(LONGEST_COUNTED), 1);
        self.scores.iter_mut().enumerate().for_each(|(player, scores)| scores.add(table.score(player).unwrap_or(0)));
        self.measures
            .iter_mut()
            .for_each(|(variable, index, values)| values.add(table.variable(*variable, *index).one()));
    }

    fn count_length(&mut self, turns: usize, games: u64) {
        if self.lengths.len() <= turns {
            self.lengths.resize(turns + 1, 0);
        }
        self.lengths[turns] += games;
    }

    pub fn merge(&mut self, other: &Summary) {
        self.games += other.games;
        self.first_player_wins += other.first_player_wins;
        self.offered += other.offered;
        self.wins
            .iter_mut()
            .chain(self.endings.iter_mut().flatten())
            .zip(other.wins.iter().chain(other.endings.iter().flatten()))
            .for_each(|(own, more)| *own += more);
        self.unfinished.merge(other.unfinished);
        self.stuck.merge(other.stuck);
        self.failed.merge(other.failed);
        self.turns.merge(&other.turns);
        self.moves.merge(&other.moves);
        other.lengths.iter().enumerate().for_each(|(turns, &games)| self.count_length(turns, games));
        self.scores.iter_mut().zip(&other.scores).for_each(|(own, more)| own.merge(more));
        self.measures.iter_mut().zip(&other.measures).for_each(|(own, more)| own.2.merge(&more.2));
    }
}

/// Each player's stream for game `number` of a run.
pub fn player_streams(game: &Game, seed: u64, number: u64) -> impl Iterator<Item = Stream> {
    (0..game.program.layout.players).map(move |player| Stream::for_player(seed, number, player))
}

/// Plays the games with these numbers on the current thread pool. `progress` hears of each batch.
pub fn simulate(
    game: &Game,
    seed: u64,
    numbers: Range<u64>,
    limits: Limits,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Summary, Diagnostic> {
    let batch = ((numbers.end - numbers.start) / (rayon::current_num_threads() as u64 * 64)).clamp(1, 512);
    let next = AtomicU64::new(numbers.start);
    let parts = rayon::broadcast(|_| {
        let (mut table, mut summary, mut bots) = (Table::quiet(&game.program), Summary::new(game), Vec::new());
        table.limits = limits;
        loop {
            let first = next.fetch_add(batch, Ordering::Relaxed);
            let Some(left @ 1..) = numbers.end.checked_sub(first) else { return Ok(summary) };
            for number in first..first + batch.min(left) {
                bots.clear();
                bots.extend(player_streams(game, seed, number));
                if game.model().example.is_some() {
                    examples::begin(game, &mut table, Stream::for_chance(seed, number))?;
                    table.play_out(&mut bots);
                } else {
                    table.play_new(Stream::for_chance(seed, number), &mut bots);
                }
                summary.add(number, &table);
            }
            progress(batch.min(left));
        }
    });
    parts.into_iter().try_fold(Summary::new(game), |mut total, part: Result<Summary, Diagnostic>| {
        total.merge(&part?);
        Ok(total)
    })
}
