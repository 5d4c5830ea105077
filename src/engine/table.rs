//! A game in progress.

use std::sync::Arc;

use super::census::Census;
use super::chance::{Chance, Luck, Stream};
use super::failure::Failure;
use super::history::Happening;
use super::knowledge::Knowledge;
use super::memory::Memory;
use super::offers::{Move, Offers};
use super::records::Records;
use super::vm::{Start, Stop};
use super::watch::Watch;
use crate::bits::Bits;
use crate::limits;
use crate::lower::layout::{self, VARIABLES};
use crate::lower::op::{Label, Reg};
use crate::lower::program::Program;
use crate::model::world::TURN_NUMBER;
use crate::model::{Position, Value};

/// When a game is cut off, unfinished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub turns: u64,
    pub moves: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { turns: limits::DEFAULT_MAX_TURNS, moves: limits::DEFAULT_MAX_MOVES }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// This player must choose a move.
    Decision(usize),
    /// Only at a table without a stream of its own.
    Chance(Chance),
    Over(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// Won by the players whose bits are set, or drawn if none is.
    Ended {
        winners: u16,
        ending: usize,
    },
    Unfinished,
    /// The player was asked at that site and had no legal move.
    Stuck {
        player: usize,
        site: u32,
    },
    Failed(Failure),
}

impl Outcome {
    pub fn winners(self) -> Bits {
        Bits::from_words(&[if let Outcome::Ended { winners, .. } = self { winners.into() } else { 0 }])
    }

    pub fn word(self) -> &'static str {
        match self {
            Outcome::Ended { winners: 0, .. } => "drawn",
            Outcome::Ended { .. } => "won",
            Outcome::Unfinished => "unfinished",
            Outcome::Stuck { .. } => "stuck",
            Outcome::Failed(_) => "failed",
        }
    }
}

/// How far a game has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub turns: u64,
    pub moves: u64,
    /// The legal moves of all decisions together.
    pub offered: u64,
    pub first_player: Option<usize>,
}

/// A paused game in one flat buffer: the position and frames, the waiting records, and what each
/// player knows if that is tracked. It has no pointers, history or generator in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub(super) words: Vec<u64>,
    pub(super) knowledge_at: usize,
    pub(super) over: Option<Outcome>,
}

impl State {
    /// The limits that cut a game off this many moves or turns from here.
    pub(super) fn limits_after(&self, length: u64) -> Limits {
        let [turns, moves] = [usize::from(VARIABLES) + TURN_NUMBER, layout::MOVES_MADE.into()];
        Limits { turns: self.words[turns] + length, moves: self.words[moves] + length }
    }
}

/// Where games are played. Making one costs an allocation, so a table is used again and again.
pub struct Table {
    pub(super) program: Arc<Program>,
    lent: Option<Arc<Program>>,
    pub(super) memory: Memory,
    pub(super) waiting: Records,
    pub(super) offers: Offers,
    /// Scratch space for cards in order.
    pub(super) order: Vec<u16>,
    /// Without a stream, the game pauses at each chance event.
    pub chance: Option<Stream>,
    pub(super) luck: Option<Luck>,
    pub limits: Limits,
    /// Tracks knowledge and history. Without it or a census, the quiet code runs.
    pub(super) watch: Option<Box<Watch>>,
    pub(super) census: Option<Box<Census>>,
    pub(super) status: Status,
    /// The words of a game before set-up.
    opening: Vec<u64>,
}

impl Table {
    /// A table for games whose views and history nobody will ask for.
    pub fn quiet(program: &Arc<Program>) -> Self {
        let mut memory = Memory::new(program);
        memory.arrange(program, &Position::start(&program.model.world));
        Self {
            program: program.clone(),
            lent: None,
            opening: memory.0[..program.layout.size].to_vec(),
            memory,
            waiting: Records::default(),
            offers: Offers::default(),
            order: Vec::with_capacity(program.layout.cards),
            chance: None,
            luck: None,
            limits: Limits::default(),
            watch: None,
            census: None,
            status: Status::Over(Outcome::Unfinished),
        }
    }

    pub fn watched(program: &Arc<Program>) -> Self {
        Self { watch: Some(Box::new(Watch::new(&program.model.world))), ..Self::quiet(program) }
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn to_move(&self) -> Option<usize> {
        if let Status::Decision(player) = self.status { Some(player) } else { None }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        if let Status::Over(outcome) = self.status { Some(outcome) } else { None }
    }

    fn reset(&mut self, chance: Option<Stream>) {
        self.memory.0[..self.opening.len()].copy_from_slice(&self.opening);
        self.waiting.0.clear();
        self.offers.clear();
        (self.chance, self.luck) = (chance, None);
        if let Some(watch) = &mut self.watch {
            **watch = Watch::new(&self.program.model.world);
        }
    }

    /// Sets a new game up and plays on to its first decision.
    pub fn begin(&mut self, chance: Option<Stream>) {
        self.reset(chance);
        self.advance(Start::Label(self.program.setup), &mut []);
    }

    /// Plays a whole new game in which each player picks at random from their own stream.
    /// A game without chance needs no stream for it.
    pub fn play_new(&mut self, chance: Option<Stream>, bots: &mut [Stream]) {
        self.reset(chance);
        self.advance(Start::Label(self.program.setup), bots);
    }

    /// Begins play from a position, without set-up. Players know what they can see, and what is `remembered`.
    pub fn begin_at(&mut self, position: &Position, remembered: &[(usize, Bits)], chance: Option<Stream>) {
        self.reset(chance);
        self.memory.arrange(&self.program, position);
        if let Some(watch) = &mut self.watch {
            watch.start_from(&self.program, &self.memory, remembered);
        }
        self.advance(Start::Label(self.program.play), &mut []);
    }

    fn advance(&mut self, mut start: Start, bots: &mut [Stream]) {
        // Lent out for the length of the run: a count shared between threads would be slow to change.
        let program = self.lent.take().unwrap_or_else(|| self.program.clone());
        self.status = loop {
            match (self.execute(&program, start, bots), &mut self.watch) {
                (Stop::Status(status), _) => break status,
                (Stop::Note(note, onward), watch) => {
                    watch.iter_mut().for_each(|watch| watch.note(&program, &self.memory, note));
                    self.census.iter_mut().for_each(|census| census.note(&program, &self.memory, note));
                    start = onward;
                }
            }
        };
        self.lent = Some(program);
    }

    pub fn move_count(&self) -> usize {
        if matches!(self.status, Status::Decision(_)) { self.offers.total } else { 0 }
    }

    /// The legal moves, in the order that [`Self::play`] numbers them.
    pub fn moves(&self) -> Vec<Move> {
        if self.move_count() > 0 { self.offers.list(&self.program) } else { Vec::new() }
    }

    /// Makes legal move number `index`, which must be below [`Self::move_count`].
    pub fn play(&mut self, index: usize) {
        assert!(index < self.move_count(), "there is no legal move number {index}");
        if let (Status::Decision(player), true) = (self.status.clone(), self.watch.is_some()) {
            let (chosen, sealed) =
                (self.offers.get(&self.program, index), self.offers.offer(&self.program, index).sealed);
            let words = self.words_for(&chosen, player, &mut vec![None; self.program.layout.cards]);
            self.watch
                .iter_mut()
                .for_each(|watch| watch.decided(&self.program, &self.memory, player, &chosen, &words, sealed));
        }
        self.memory[layout::MOVES_MADE] += 1;
        self.memory[layout::MOVES_OFFERED] += self.offers.total as u64;
        self.advance(Start::Move(index), &mut []);
    }

    /// Plays on to the end, each player picking at random from their own stream.
    pub fn play_out(&mut self, bots: &mut [Stream]) {
        while let Status::Decision(player) = self.status {
            if self.watch.is_none() {
                self.offers.clear();
                return self.advance(Start::Label(self.memory[layout::RESUME] as Label), bots);
            }
            self.play(bots[player].below(self.offers.total as u64) as usize);
        }
    }

    /// Goes on from the last pause. At a decision, that offers the moves afresh.
    pub(super) fn resume(&mut self) {
        self.offers.clear();
        self.advance(Start::Label(self.memory[layout::RESUME] as Label), &mut []);
    }

    pub fn state(&self) -> State {
        let mut words = [&self.memory.0[..self.program.layout.size], &self.waiting.0].concat();
        let knowledge_at = words.len();
        self.watch.iter().for_each(|watch| watch.knowledge.save(self.program.layout.width, &mut words));
        State { words, knowledge_at, over: self.outcome() }
    }

    /// Takes up a state of the same game. A watched table needs one that a watched table saved.
    pub fn restore(&mut self, state: &State) {
        self.load(state);
        match state.over {
            Some(outcome) => self.status = Status::Over(outcome),
            None => self.resume(),
        }
    }

    /// Lays a state out without going on from it.
    pub(super) fn load(&mut self, state: &State) {
        let (size, layout) = (self.program.layout.size, &self.program.layout);
        self.memory.0[..size].copy_from_slice(&state.words[..size]);
        self.waiting.0.clear();
        self.waiting.0.extend(&state.words[size..state.knowledge_at]);
        if let Some(watch) = &mut self.watch {
            watch.knowledge = Knowledge::load(layout, &state.words[state.knowledge_at..]);
            watch.history.clear();
        }
    }

    /// Everything on the table, hidden or not. What a player may be shown comes from [`Self::view`].
    pub fn position(&self) -> Position {
        self.memory.position(&self.program)
    }

    pub fn variable(&self, variable: usize, index: usize) -> Value {
        self.memory.variable(&self.program, variable, index)
    }

    pub fn score(&self, player: usize) -> Option<i64> {
        let (variable, index) = self.program.model.world.score_slot(player)?;
        Some(index.map_or(0, |index| self.variable(variable, index).one()))
    }

    pub fn tally(&self) -> Tally {
        Tally {
            turns: self.memory[VARIABLES + TURN_NUMBER as Reg],
            moves: self.memory[layout::MOVES_MADE],
            offered: self.memory[layout::MOVES_OFFERED],
            first_player: (self.memory[layout::FIRST_PLAYER] as usize).checked_sub(1),
        }
    }

    /// What has happened since the last call, at a watched table.
    pub fn take_history(&mut self) -> Vec<Happening> {
        self.watch.as_mut().map(|watch| std::mem::take(&mut watch.history)).unwrap_or_default()
    }
}
