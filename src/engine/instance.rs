//! A game in progress.

use std::sync::Arc;

use super::knowledge::Knowledge;
use super::moves::{Move, Notation};
use super::rng::Rng;
use super::state::{ChanceOutcome, Limits, Outcome, State, Status, Tally};
use super::trace::{Coverage, Holders, TraceEvent, Tracer, holders};
use super::vm::{Start, Stop, Vm};
use crate::bits::Bits;
use crate::bytecode::layout::{self, built_in};
use crate::bytecode::program::Program;
use crate::model::world::{NEXT_PLAYER, TURN_NUMBER};
use crate::model::{CardId, PlaceId, PlayerId, Position, Value, VariableId};

/// Where games are played. Making one costs an allocation, so it is used again and again.
pub struct GameInstance {
    pub(super) program: Arc<Program>,
    /// A second count of the program, which a run borrows: one shared between threads would be slow to change.
    lent: Option<Arc<Program>>,
    pub(super) vm: Vm,
    /// Keeps knowledge and history. Without it or coverage, the untraced code runs.
    pub(super) tracer: Option<Box<Tracer>>,
    coverage: Option<Box<Coverage>>,
    status: Status,
    /// The words of a game before set-up.
    opening: Vec<u64>,
}

impl GameInstance {
    /// An instance for games whose views and history nobody will ask for.
    pub fn untraced(program: &Arc<Program>) -> Self {
        let mut vm = Vm::new(program, false);
        vm.memory.arrange(program, &Position::start(&program.model.world));
        let (opening, status) = (vm.memory.0[..program.layout.size].to_vec(), Status::Over(Outcome::Unfinished));
        Self { program: program.clone(), lent: None, vm, tracer: None, coverage: None, status, opening }
    }

    pub fn traced(program: &Arc<Program>) -> Self {
        let mut instance = Self::untraced(program);
        (instance.tracer, instance.vm.is_traced) = (Some(Box::new(Tracer::new(&program.model.world))), true);
        instance
    }

    pub fn limits(&self) -> Limits {
        self.vm.limits
    }

    pub fn set_limits(&mut self, limits: Limits) {
        self.vm.limits = limits;
    }

    /// Where its chance comes from. Without a generator, the game pauses at each chance event.
    pub fn rng(&mut self) -> &mut Option<Rng> {
        &mut self.vm.rng
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn to_move(&self) -> Option<PlayerId> {
        if let Status::Decision(player) = self.status { Some(player) } else { None }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        if let Status::Over(outcome) = self.status { Some(outcome) } else { None }
    }

    fn reset(&mut self, chance: Option<Rng>) {
        self.vm.memory.0[..self.opening.len()].copy_from_slice(&self.opening);
        self.vm.waiting.0.clear();
        self.vm.moves.clear();
        self.vm.firings.clear();
        self.vm.past.clear();
        (self.vm.rng, self.vm.given) = (chance, None);
        if let Some(tracer) = &mut self.tracer {
            **tracer = Tracer::new(&self.program.model.world);
        }
    }

    /// Sets a new game up and plays on to its first decision.
    pub fn begin(&mut self, chance: Option<Rng>) {
        self.reset(chance);
        self.advance(Start::Label(self.program.setup), &mut []);
    }

    /// Plays a whole new game in which each player picks at random from their own generator.
    /// A game without chance needs no generator for it.
    pub fn play_new(&mut self, chance: Option<Rng>, bots: &mut [Rng]) {
        self.reset(chance);
        self.advance(Start::Label(self.program.setup), bots);
    }

    /// Begins play from a position, without set-up. Players know what they can see, and what is `remembered`.
    pub fn begin_at(&mut self, position: &Position, remembered: &[(PlayerId, Bits)], chance: Option<Rng>) {
        self.reset(chance);
        self.vm.memory.arrange(&self.program, position);
        if let Some(tracer) = &mut self.tracer {
            tracer.start_from(&self.program, &self.vm.memory, remembered);
        }
        self.advance(Start::Label(self.program.play), &mut []);
    }

    fn advance(&mut self, start: Start, bots: &mut [Rng]) {
        let program = self.lent.take().unwrap_or_else(|| self.program.clone());
        self.status = match self.vm.execute(&program, start, bots) {
            Stop::Status(status) => status,
            Stop::Note(note, onward) => self.follow(&program, note, onward, bots),
        };
        self.lent = Some(program);
    }

    /// Hands this note and each later one to the tracer and coverage, up to the next pause.
    #[inline(never)]
    fn follow(&mut self, program: &Program, mut note: u32, mut onward: Start, bots: &mut [Rng]) -> Status {
        let status = loop {
            let tracer = self.tracer.iter_mut().filter(|tracer| !tracer.is_left_behind());
            tracer.for_each(|tracer| tracer.note(program, &self.vm.memory, note));
            self.coverage.iter_mut().for_each(|coverage| coverage.note(program, &self.vm.memory, note));
            (note, onward) = match self.vm.execute(program, onward, bots) {
                Stop::Status(status) => break status,
                Stop::Note(note, onward) => (note, onward),
            };
        };
        if let Some(tracer) = self.tracer.as_mut().filter(|tracer| tracer.is_left_behind()) {
            tracer.catch_up(program, &self.vm.memory, program.notes[note as usize].1);
        }
        status
    }

    pub fn move_count(&self) -> usize {
        if matches!(self.status, Status::Decision(_)) { self.vm.moves.total } else { 0 }
    }

    /// The legal moves, in the order that [`Self::play`] numbers them.
    pub fn moves(&self) -> Vec<Move> {
        if self.move_count() > 0 { self.vm.moves.list(&self.program) } else { Vec::new() }
    }

    /// Legal move number `index`.
    pub fn legal_move(&self, index: usize) -> Move {
        self.vm.moves.get(&self.program, index)
    }

    /// The actions that some legal move is of. One may come more than once.
    pub fn actions_on_offer(&self) -> impl Iterator<Item = usize> {
        self.vm.moves.actions(&self.program)
    }

    /// The question that the player to move is asked, if the rules put one.
    pub fn prompt(&self) -> Option<&str> {
        let action = self.to_move().and_then(|_| self.actions_on_offer().next())?;
        self.program.model.actions[action].prompt.as_deref()
    }

    /// Makes legal move number `index`, which must be below [`Self::move_count`].
    pub fn play(&mut self, index: usize) {
        assert!(index < self.move_count(), "there is no legal move number {index}");
        if let (Status::Decision(player), true) = (self.status.clone(), self.tracer.is_some()) {
            let (chosen, sealed) = (self.legal_move(index), self.vm.moves.offer(&self.program, index).sealed);
            let words = self.notation().words_for(&chosen, &mut vec![None; self.program.layout.cards].into());
            if let Some(tracer) = &mut self.tracer {
                tracer.decided(&self.program, &self.vm.memory, player, chosen, words, sealed);
            }
        }
        self.vm.memory[layout::MOVES_MADE] += 1;
        self.vm.memory[layout::MOVES_OFFERED] += self.vm.moves.total as u64;
        self.advance(Start::Move(index), &mut []);
    }

    /// Plays on to the end, each player picking at random from their own generator.
    pub fn play_out(&mut self, bots: &mut [Rng]) {
        while let Status::Decision(player) = self.status {
            if self.tracer.is_none() {
                self.vm.moves.clear();
                return self.advance(Start::Label(self.vm.memory.id(layout::RESUME)), bots);
            }
            self.play(bots[player.index()].below(self.vm.moves.total as u64) as usize);
        }
    }

    /// Goes on from the last pause. At a decision, that offers the moves afresh.
    fn resume(&mut self) {
        self.vm.moves.clear();
        self.advance(Start::Label(self.vm.memory.id(layout::RESUME)), &mut []);
    }

    /// How the chance event that the game waits at would come out with this generator.
    pub fn draw(&self, rng: &mut Rng) -> Option<ChanceOutcome> {
        let Status::Chance(chance) = &self.status else { return None };
        Some(chance.draw(&self.program, &self.vm.memory, rng))
    }

    /// Settles that event, if it could come out as named: a shuffle's cards from bottom to top, or the thing picked.
    pub fn settle(&mut self, names: &[&str]) -> bool {
        let Status::Chance(chance) = &self.status else { return false };
        chance.read(&self.program, &self.vm.memory, names).map(|outcome| self.settle_as(outcome)).is_some()
    }

    /// Settles that event with an outcome that is known to be possible.
    pub fn settle_as(&mut self, outcome: ChanceOutcome) {
        self.vm.given = Some(outcome);
        self.resume();
    }

    /// Lets the generator decide the chance event that the game waits at, if any, and all that follow.
    pub fn hand_over(&mut self, rng: Rng) {
        self.vm.rng = Some(rng);
        if matches!(self.status, Status::Chance(_)) {
            self.resume();
        }
    }

    pub fn state(&self) -> State {
        let mut words = [&self.vm.memory.0[..self.program.layout.size], &self.vm.waiting.0].concat();
        let knowledge_at = words.len();
        self.tracer.iter().for_each(|tracer| tracer.knowledge.save(self.program.layout.width, &mut words));
        State { words, knowledge_at, past: self.vm.past.clone(), over: self.outcome() }
    }

    /// Takes up a state of the same game. A traced game needs one that a traced game saved.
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
        self.vm.memory.0[..size].copy_from_slice(&state.words[..size]);
        self.vm.waiting.0.clear();
        self.vm.firings.clear();
        self.vm.waiting.0.extend(&state.words[size..state.knowledge_at]);
        self.vm.past.clone_from(&state.past);
        if let Some(tracer) = &mut self.tracer {
            tracer.knowledge = Knowledge::load(layout, &state.words[state.knowledge_at..]);
            tracer.history.clear();
        }
    }

    /// The cards that `viewer` can name where they lie. In an untraced game, only those in sight.
    pub fn known_to(&self, viewer: Option<PlayerId>) -> Bits {
        match (viewer, &self.tracer) {
            (None, _) => Bits::below(self.program.layout.cards),
            (Some(player), Some(tracer)) => tracer.knowledge.beliefs[player].known,
            (Some(player), None) => self.vm.memory.in_sight(&self.program, player),
        }
    }

    /// The cards that a player may look at now, those held up to them included.
    pub fn visible_to(&self, player: PlayerId) -> Bits {
        let held_up = self.tracer.as_ref().map_or(Bits::EMPTY, |tracer| tracer.knowledge.beliefs[player].on_show);
        self.vm.memory.in_sight(&self.program, player) | held_up
    }

    pub fn notation(&self) -> Notation<'_> {
        let (player, moves) = (self.to_move().unwrap_or_default(), self.to_move().map(|_| &self.vm.moves));
        let (known, visible) = (self.known_to(Some(player)), self.visible_to(player));
        Notation { program: &self.program, memory: &self.vm.memory, moves, player, known, visible }
    }

    /// Whether some have chosen in secret, and the others are still to.
    pub fn is_awaiting_secret_choices(&self) -> bool {
        self.move_count() > 0 && self.vm.memory[layout::SEALED] != 0 && self.vm.moves.offer(&self.program, 0).sealed
    }

    /// Everything on the table, hidden or not. What a player may be shown comes from a `View`.
    pub fn position(&self) -> Position {
        Position { past: self.vm.past.clone(), ..self.vm.memory.position(&self.program) }
    }

    /// The cell or zone where a card lies.
    pub fn place_of(&self, card: CardId) -> PlaceId {
        self.vm.memory.place_of(card)
    }

    pub fn variable(&self, variable: VariableId, index: usize) -> Value {
        self.vm.memory.variable(&self.program, variable, index)
    }

    pub fn score(&self, player: PlayerId) -> Option<i64> {
        let (variable, index) = self.program.model.world.score_slot(player)?;
        Some(index.map_or(0, |index| self.variable(variable, index).one()))
    }

    pub fn tally(&self) -> Tally {
        Tally {
            turns: self.vm.memory[built_in(TURN_NUMBER)],
            moves: self.vm.memory[layout::MOVES_MADE],
            offered: self.vm.memory[layout::MOVES_OFFERED],
            first_player: match self.vm.memory.id::<usize>(layout::FIRST_PLAYER) {
                0 => self.vm.memory.id(built_in(NEXT_PLAYER)),
                known => PlayerId::new(known - 1),
            },
        }
    }

    pub fn holders(&self) -> Holders {
        holders(&self.program, &self.vm.memory)
    }

    /// Counts from nothing in the games that begin from now on.
    pub fn start_coverage(&mut self) {
        (self.coverage, self.vm.is_traced) = (Some(Box::new(Coverage::new(&self.program))), true);
    }

    /// Stops counting, and gives the counts.
    pub fn end_coverage(&mut self) -> Option<Box<Coverage>> {
        self.vm.is_traced = self.tracer.is_some();
        self.coverage.take()
    }

    /// What has happened since the last call, in a traced game.
    pub fn take_history(&mut self) -> Vec<TraceEvent> {
        self.tracer.as_mut().map(|tracer| std::mem::take(&mut tracer.history)).unwrap_or_default()
    }
}

/// The copy has the same luck to come, but no history or coverage so far.
impl Clone for GameInstance {
    fn clone(&self) -> Self {
        let mut copy = if self.tracer.is_some() { Self::traced(&self.program) } else { Self::untraced(&self.program) };
        copy.vm.limits = self.vm.limits;
        copy.restore(&self.state());
        copy.vm.rng.clone_from(&self.vm.rng);
        copy
    }
}
