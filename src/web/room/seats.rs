//! The people and bots at the table, and those that the page may seat instead.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::Serialize;

use super::command::{CLOSING, Refusal};
use crate::bits::Bits;
use crate::bots::{Bots, Budget, Schooling, Seated, Spec};
use crate::engine::Rng;
use crate::model::PlayerId;
use crate::session::Session;
use crate::session::seats::{Occupant, USUAL_BOT, adviser};

/// It also gives hints, unless an expert is seated.
const STRONG_BOT: Spec = Spec::Ismcts(Budget::Time(Duration::from_secs(1)), None);
const ALWAYS_OFFERED: [(Occupant, &str); 7] = [
    (Occupant::Human, "Person"),
    (Occupant::Bot(Spec::Random), "Random bot"),
    (Occupant::Bot(USUAL_BOT), "Bot"),
    (Occupant::Bot(STRONG_BOT), "Patient bot"),
    (Occupant::Bot(Spec::Expert(Some(Budget::Iterations(0)), Schooling::USUAL)), "Hasty expert (learns first)"),
    (Occupant::Bot(Spec::Expert(None, Schooling::USUAL)), "Expert (learns first)"),
    (
        Occupant::Bot(Spec::Expert(Some(Budget::Time(Duration::from_secs(1))), Schooling::USUAL)),
        "Patient expert (learns first)",
    ),
];

pub struct Seats {
    /// All that the page may choose from, each with its label. So only the command line can name a program.
    offered: Vec<(Occupant, String)>,
    taken: Vec<Occupant>,
    /// Those whose players an edit or a house rule has taken away, for when they come back. The next is last.
    waiting: Vec<Occupant>,
    /// Each is made when it first moves.
    bots: Bots,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Seating {
    taken: Vec<String>,
    offered: Vec<SeatOffer>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SeatOffer {
    name: String,
    label: String,
}

impl Seats {
    pub fn new(taken: Vec<Occupant>) -> Self {
        let mut offered = ALWAYS_OFFERED.map(|(occupant, label)| (occupant, label.to_string())).to_vec();
        for occupant in &taken {
            if offered.iter().all(|(other, _)| other != occupant) {
                offered.push((occupant.clone(), occupant.to_string()));
            }
        }
        Self { offered, bots: Bots(taken.iter().map(|_| None).collect()), taken, waiting: Vec::new() }
    }

    /// Has the bots begin afresh, in a game that may have another number of players.
    pub fn reset(&mut self, players: usize) {
        let bot = self.taken.iter().rfind(|occupant| **occupant != Occupant::Human).cloned();
        let bot = bot.unwrap_or(Occupant::Bot(USUAL_BOT));
        self.waiting.extend(self.taken.drain(players.min(self.taken.len())..).rev());
        self.taken.resize_with(players, || self.waiting.pop().unwrap_or_else(|| bot.clone()));
        self.bots = Bots((0..players).map(|_| None).collect());
    }

    pub fn change(&mut self, player: usize, who: &str) -> Result<(), &'static str> {
        let offer = self.offered.iter().find(|(occupant, _)| occupant.to_string() == who);
        let (occupant, _) = offer.ok_or("only a person or one of the bots on offer can take a seat")?;
        self.taken.get_mut(player).ok_or("there is no such seat")?.clone_from(occupant);
        self.bots.0[PlayerId::new(player)] = None;
        Ok(())
    }

    pub fn adviser(&self) -> Spec {
        adviser(&self.taken, STRONG_BOT)
    }

    pub fn names(&self) -> Vec<String> {
        self.taken.iter().map(Occupant::to_string).collect()
    }

    pub fn people(&self) -> Bits {
        (0..self.taken.len()).filter(|&player| self.taken[player] == Occupant::Human).collect()
    }

    /// Lets the player's bot move. Gives `false` for a person. `stream` is for a bot that has not moved yet.
    pub fn play_bot(
        &mut self,
        player: PlayerId,
        session: &mut Session,
        rng: Rng,
        stop: &AtomicBool,
    ) -> Result<bool, Refusal> {
        let Some(spec) = self.taken[player.index()].bot() else { return Ok(false) };
        if !self.bots.plays(player) {
            let bot = self.bots.0[player].insert(Seated::new(spec, session.game(), rng)?);
            session.steps().iter().for_each(|step| bot.follow(session.instance(), player, &step.history));
        }
        match session.play_bot(&mut self.bots, stop) {
            Ok(true) => Ok(true),
            failed => {
                // It starts anew at the next try.
                self.bots.0[player] = None;
                Err(failed.map_or_else(Refusal::from, |_| CLOSING.into()))
            }
        }
    }

    /// Tells the bots of the move that a person has just made.
    pub fn follow(&mut self, session: &Session) {
        self.bots.follow(session.instance(), &session.last_step().history);
    }

    pub fn seating(&self) -> Seating {
        let offer =
            |(occupant, label): &(Occupant, String)| SeatOffer { name: occupant.to_string(), label: label.clone() };
        Seating { taken: self.names(), offered: self.offered.iter().map(offer).collect() }
    }
}
