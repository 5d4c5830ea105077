//! The people and bots at the table, and those that the page may seat instead.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::Serialize;

use super::command::{CLOSING, Refusal};
use super::thought::Thought;
use crate::bits::Bits;
use crate::bots::{Bots, Budget, Schooling, Seated, Spec};
use crate::diagnostic::Diagnostic;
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
    /// While it lasts, its bot is not among those.
    thought: Option<Thought>,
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
        Self { offered, bots: Bots(taken.iter().map(|_| None).collect()), taken, waiting: Vec::new(), thought: None }
    }

    /// Has the bots begin afresh, in a game that may have another number of players.
    pub fn reset(&mut self, players: usize) {
        let bot = self.taken.iter().rfind(|occupant| **occupant != Occupant::Human).cloned();
        let bot = bot.unwrap_or(Occupant::Bot(USUAL_BOT));
        self.waiting.extend(self.taken.drain(players.min(self.taken.len())..).rev());
        self.taken.resize_with(players, || self.waiting.pop().unwrap_or_else(|| bot.clone()));
        (self.bots, self.thought) = (Bots((0..players).map(|_| None).collect()), None);
    }

    pub fn change(&mut self, player: usize, who: &str) -> Result<(), &'static str> {
        let offer = self.offered.iter().find(|(occupant, _)| occupant.to_string() == who);
        let (occupant, _) = offer.ok_or("only a person or one of the bots on offer can take a seat")?;
        self.taken.get_mut(player).ok_or("there is no such seat")?.clone_from(occupant);
        self.bots.0[PlayerId::new(player)] = None;
        self.thought.take_if(|thought| thought.player.index() == player);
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

    /// Gives `false` for a person. `rng` is for a bot that has not moved yet.
    fn seat_bot(&mut self, player: PlayerId, session: &Session, rng: Rng) -> Result<bool, Diagnostic> {
        let Some(spec) = self.taken[player.index()].bot() else { return Ok(false) };
        if !self.bots.plays(player) {
            let bot = self.bots.0[player].insert(Seated::new(spec, session.game(), rng)?);
            session.steps().iter().for_each(|step| bot.follow(session.instance(), player, &step.history));
        }
        Ok(true)
    }

    /// Has the player's bot begin to think, if they have one and it has not.
    pub fn start_thinking(&mut self, player: PlayerId, session: &Session, rng: Rng) -> Result<(), Diagnostic> {
        if self.thought.is_none() && self.seat_bot(player, session, rng)? {
            let start = |bot| Thought::start(player, bot, session.instance().clone());
            self.thought = self.bots.0[player].take().map(start).transpose()?;
        }
        Ok(())
    }

    pub fn is_thinking(&self) -> bool {
        self.thought.is_some()
    }

    /// Makes the move of a bot that has decided, and gives whether one had.
    pub fn finish_thinking(&mut self, session: &mut Session) -> Result<bool, Diagnostic> {
        let Some(thought) = self.thought.take_if(|thought| thought.is_finished()) else { return Ok(false) };
        let player = thought.player;
        let (bot, Some(index)) = thought.finish()? else { return Ok(false) };
        self.bots.0[player] = Some(bot);
        session.play_index(index);
        self.follow(session);
        Ok(true)
    }

    /// Lets the player's bot move, and waits for it. Gives `false` for a person.
    pub fn play_bot(
        &mut self,
        player: PlayerId,
        session: &mut Session,
        rng: Rng,
        stop: &AtomicBool,
    ) -> Result<bool, Refusal> {
        if !self.seat_bot(player, session, rng)? {
            return Ok(false);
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

    /// Tells the bots of the move that has just been made.
    pub fn follow(&mut self, session: &Session) {
        self.bots.follow(session.instance(), &session.last_step().history);
    }

    /// Only the host is told what program an outside bot is.
    pub fn seating(&self, is_for_host: bool) -> Seating {
        let offer = |(occupant, label): &(Occupant, String)| match occupant.bot() {
            Some(spec) if spec.is_outside() && !is_for_host => {
                SeatOffer { name: "outside".into(), label: "Outside bot".into() }
            }
            _ => SeatOffer { name: occupant.to_string(), label: label.clone() },
        };
        let name = |occupant: &Occupant| offer(&(occupant.clone(), String::new())).name;
        Seating { taken: self.taken.iter().map(name).collect(), offered: self.offered.iter().map(offer).collect() }
    }
}
