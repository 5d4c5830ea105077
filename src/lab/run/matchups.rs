//! Scores the games of a table of match-ups.

use std::sync::{Mutex, PoisonError};

use super::runner::Runner;
use crate::bits::Bits;
use crate::engine::Outcome;
use crate::lab::metrics::WHOLE;
use crate::lab::plan::Tournament;
use crate::lab::results::{Matchups, Score};
use crate::model::World;

pub struct Scorer<'a> {
    tournament: &'a Tournament,
    sides: Vec<Bits>,
    table: Mutex<Matchups>,
}

impl<'a> Scorer<'a> {
    pub fn new(tournament: &'a Tournament, world: &World, learners: u8) -> Self {
        let Tournament { entrants, seatings, settings } = tournament;
        let scores = |count: usize| vec![Score::new(learners); count];
        let table = Matchups {
            entrants: entrants.clone(),
            settings: settings.clone(),
            seatings: 2 * seatings.len() / (entrants.len() * (entrants.len() - 1)),
            pairs: (0..entrants.len()).map(scores).collect(),
            overall: scores(entrants.len()),
        };
        Self { tournament, sides: world.each_side().collect(), table: Mutex::new(table) }
    }

    /// Adds the deal that every runner has just played.
    pub fn add(&self, number: u64, runners: &[Runner]) {
        let count = self.tournament.entrants.len();
        let mut leads = vec![0; count * count];
        for (seating, runner) in self.tournament.seatings.iter().zip(runners) {
            let winners = runner.outcome().map_or(Bits::EMPTY, Outcome::winners);
            let won = || self.sides.iter().zip(seating).filter(|(side, _)| !(**side & winners).is_empty());
            for (_, &entrant) in won() {
                let (rival, share) =
                    (seating.iter().find(|&&other| other != entrant).unwrap_or(&entrant), WHOLE / won().count() as i64);
                leads[entrant * count + rival] += share;
                leads[rival * count + entrant] -= share;
            }
        }
        let Matchups { pairs, overall, .. } = &mut *self.table.lock().unwrap_or_else(PoisonError::into_inner);
        for ((pairs, overall), leads) in pairs.iter_mut().zip(overall).zip(leads.chunks(count)) {
            pairs.iter_mut().zip(leads).for_each(|(pair, &lead)| pair.add(number, lead));
            overall.add(number, leads.iter().sum());
        }
    }

    pub fn into_table(self) -> Matchups {
        self.table.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
