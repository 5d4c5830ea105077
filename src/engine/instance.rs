//! A game in progress.

use super::key::Key;
use super::recall::{Attention, Recall};
use std::sync::{Arc, Mutex, PoisonError};

use super::inference::Imagined;
use super::inference::{Inference, Input, Observer, Origin, Transcript};
use super::knowledge::Knowledge;
use super::moves::Draw;
use super::moves::{Move, Notation};
use super::restriction::{CardChoices, Restriction};
use super::rng::Rng;
use super::state::{ChanceOutcome, Limits, Outcome, State, Status, Tally};
use super::trace::Handling;
use super::trace::{Coverage, Holders, TraceEvent, Tracer, holders};
use super::vm::{Start, Stop, Vm};
use crate::bits::Bits;
use crate::bytecode::address::Label;
use crate::bytecode::assembly::Version;
use crate::bytecode::layout::{self, built_in};
use crate::bytecode::program::Program;
use crate::model::World;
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
    /// A traced game has one, and so has a game that a bot imagines or learns from.
    pub(super) recall: Option<Box<Recall>>,
    /// A traced game has one if it has secrets.
    transcript: Option<Transcript>,
    /// For each player who has had to think.
    observers: Mutex<Vec<Option<Observer>>>,
    coverage: Option<Box<Coverage>>,
    pub(super) restriction: Option<Restriction>,
    /// While that narrows a decision, each move's number among all that the rules allow.
    kept: Vec<usize>,
    status: Status,
    /// The words of a game before set-up.
    opening: Vec<u64>,
}

/// A paused game, with what its players know if it is traced.
#[derive(Clone)]
pub struct Snapshot {
    pub(super) state: State,
    recall: Option<Box<Recall>>,
    recollection: Option<Recollection>,
}

#[derive(Clone)]
struct Recollection {
    knowledge: Vec<u64>,
    confided: Arc<Vec<Arc<TraceEvent>>>,
    handling: Handling,
    transcript: Option<Transcript>,
}

impl GameInstance {
    /// An instance for games whose views and history nobody will ask for.
    pub fn untraced(program: &Arc<Program>) -> Self {
        let mut vm = Vm::new(program, Version::Untraced);
        vm.memory.arrange(program, &Position::start(&program.model.world));
        let (opening, status) = (vm.memory.0[..program.layout.queues_end].to_vec(), Status::Over(Outcome::Unfinished));
        let (lent, tracer, recall, transcript, observers, coverage, restriction, kept) = Default::default();
        Self {
            program: program.clone(),
            lent,
            vm,
            tracer,
            recall,
            transcript,
            observers,
            coverage,
            restriction,
            kept,
            status,
            opening,
        }
    }

    pub fn traced(program: &Arc<Program>) -> Self {
        Self { tracer: Some(Box::new(Tracer::new(program))), ..Self::with_perfect_recall(program) }
    }

    /// An untraced instance whose players have a rough memory of what they see.
    pub fn with_recall(program: &Arc<Program>) -> Self {
        let mut instance = Self::untraced(program).busy();
        (instance.recall, instance.vm.version) = (Some(Box::new(Recall::new(Attention::News))), Version::Glimpsed);
        instance
    }

    /// An untraced instance with the same [`Self::information_set`] as a traced one.
    pub fn with_perfect_recall(program: &Arc<Program>) -> Self {
        let mut instance = Self::untraced(program);
        (instance.recall, instance.vm.version) = (Some(Box::new(Recall::new(Attention::Thorough))), Version::Traced);
        instance
    }

    /// Says that it is to play many games.
    pub fn busy(mut self) -> Self {
        self.vm.is_busy = true;
        self
    }

    pub fn is_traced(&self) -> bool {
        self.tracer.is_some()
    }

    pub fn world(&self) -> &World {
        &self.program.model.world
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
        self.vm.memory.0[self.opening.len()..self.program.layout.size].fill(0);
        self.reset_position(chance);
    }

    /// It leaves the last game's words in the frames, where no rule reads them but a state would have them.
    fn reset_position(&mut self, chance: Option<Rng>) {
        self.vm.memory.0[..self.opening.len()].copy_from_slice(&self.opening);
        self.vm.waiting.0.clear();
        self.vm.moves.clear();
        self.vm.firings.clear();
        self.vm.past.reset(&[]);
        (self.vm.rng, self.vm.given) = (chance, None);
        if let Some(tracer) = &mut self.tracer {
            **tracer = Tracer::new(&self.program);
        }
    }

    /// Sets a new game up and plays on to its first decision.
    pub fn begin(&mut self, chance: Option<Rng>) {
        self.reset(chance);
        self.begin_recall();
        self.begin_transcript(Some(self.program.setup), None);
        self.advance(Start::Label(self.program.setup), &mut []);
    }

    /// Plays a whole new game in which each player picks at random from their own generator.
    /// A game without chance needs no generator for it.
    pub fn play_new(&mut self, chance: Option<Rng>, bots: &mut [Rng]) {
        self.reset_position(chance);
        self.advance(Start::Label(self.program.setup), bots);
    }

    /// Begins play from a position, without set-up. Players know what they can see, and what is `remembered`.
    pub fn begin_at(&mut self, position: &Position, remembered: &[(PlayerId, Bits)], chance: Option<Rng>) {
        self.reset(chance);
        self.vm.memory.arrange(&self.program, position);
        if let Some(tracer) = &mut self.tracer {
            tracer.start_from(&self.program, &self.vm.memory, remembered);
        }
        self.begin_recall();
        self.begin_transcript(Some(self.program.play), None);
        self.advance(Start::Label(self.program.play), &mut []);
    }

    /// Takes up a state as the beginning of a game, with what its players know already in place.
    pub(super) fn begin_at_pause(&mut self, state: &State, imagined: Option<Imagined>) {
        self.vm.load(&self.program, state);
        self.status = state.over.map_or(Status::Decision(PlayerId::default()), Status::Over);
        self.begin_recall();
        self.begin_transcript(None, imagined);
        self.go_on_from(state);
    }

    fn begin_recall(&mut self) {
        self.recall.iter_mut().for_each(|recall| recall.begin(&self.program, &self.vm.memory));
    }

    /// Begins the recall afresh, in an instance that was made [`Self::with_recall`].
    pub(super) fn attend(&mut self, attention: Attention) {
        self.vm.version = if attention < Attention::News { Version::Untraced } else { Version::Glimpsed };
        self.recall.iter_mut().for_each(|recall| recall.attend(attention));
        self.begin_recall();
    }

    /// A hash of the moves, as the player saw them. It is 0 without recall.
    pub fn moves_as_seen(&self, player: PlayerId) -> Key {
        self.recall.as_ref().map_or(Key::default(), |recall| recall.minds[player].moves)
    }

    /// The same, of all that they have seen.
    pub fn information_set(&self, player: PlayerId) -> Key {
        let of = |recall: &Recall| recall.information_set(&self.program, &self.vm.memory, player);
        self.recall.as_deref().map_or(Key::default(), of)
    }

    /// The rounds of loops and the effects that it has run between decisions, in all its games.
    pub fn steps(&self) -> i64 {
        self.vm.steps
    }

    /// Begins it at the game as it stands, which is about to go on from `start` or from its pause.
    fn begin_transcript(&mut self, start: Option<Label>, imagined: Option<Imagined>) {
        if let Some(tracer) = self.tracer.as_ref().filter(|_| self.program.has_secrets) {
            let (state, knowledge) = (self.state(), tracer.knowledge.save(self.program.layout.card_words()));
            let state = State { over: state.over.filter(|_| start.is_none()), ..state };
            self.transcript = Some(Transcript::new(Origin { state, start, knowledge, imagined }));
            self.transcribe(Input::GoOn);
        }
    }

    fn transcribe(&mut self, input: Input) {
        if let Some(transcript) = &mut self.transcript {
            transcript.push(input, self.vm.rng.clone());
        }
    }

    /// What the player can work out. There is none if the game has no secrets, or has been too much to follow.
    pub(super) fn inference(&self, player: PlayerId) -> Option<Arc<Inference>> {
        let (transcript, mut observers) =
            (self.transcript.as_ref()?, self.observers.lock().unwrap_or_else(PoisonError::into_inner));
        observers.resize_with(self.program.layout.players, || None);
        let observer = observers[player.index()].get_or_insert_with(|| Observer::new(&self.program));
        observer.catch_up(&self.program, transcript, player, self.vm.limits)
    }

    fn advance(&mut self, start: Start, bots: &mut [Rng]) {
        let program = self.lent.take().unwrap_or_else(|| self.program.clone());
        self.status = match self.vm.execute(&program, start, bots) {
            Stop::Status(status) => status,
            Stop::Note(note, onward) => self.follow(&program, note, onward, bots),
        };
        if self.recall.is_some() && !matches!(self.status, Status::Chance(_)) {
            let is_sealing = self.is_awaiting_secret_choices();
            self.recall.iter_mut().for_each(|recall| recall.pause(&program, &self.vm.memory, is_sealing));
        }
        self.lent = Some(program);
        self.restriction.is_some().then(|| self.narrow());
    }

    /// It holds from this decision on, and in the games that a bot imagines from here, but for their random playouts.
    /// It must be taken off before another is put on.
    pub fn restrict(&mut self, restriction: Option<Restriction>) {
        self.restriction = restriction;
        self.kept.clear();
        self.narrow();
    }

    #[cold]
    fn narrow(&mut self) {
        if let Some((restriction, player)) = self.restriction.as_ref().zip(self.to_move()) {
            restriction.narrow(&self.program, &self.vm.memory, &mut self.vm.moves, player, &mut self.kept);
            (!self.kept.is_empty()).then(|| self.vm.sieve.reset());
        }
    }

    /// Visits each legal move's number with the face of each card that it takes.
    pub fn each_card_taken(&self, choices: &CardChoices, visit: impl FnMut(usize, usize)) {
        let Some(player) = self.to_move() else { return };
        choices.each_taken(&self.program, &self.vm.memory, &self.vm.moves, player, visit);
    }

    /// Hands this note and each later one to the tracer and coverage, up to the next pause.
    #[inline(never)]
    fn follow(&mut self, program: &Program, mut note: u32, mut onward: Start, bots: &mut [Rng]) -> Status {
        let status = loop {
            let tracer = self.tracer.iter_mut().filter(|tracer| !tracer.is_left_behind());
            tracer.for_each(|tracer| tracer.note(program, &self.vm.memory, note));
            let recall =
                self.recall.iter_mut().filter(|_| self.tracer.as_ref().is_none_or(|tracer| !tracer.is_left_behind()));
            recall.for_each(|recall| recall.note(program, &self.vm.memory, &program.notes[note as usize].0));
            self.coverage
                .iter_mut()
                .for_each(|coverage| coverage.note(program, &self.vm.memory, &mut self.vm.counters, note));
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
        self.make(Draw { index, offered: self.move_count() as u64 }, &mut []);
    }

    /// The move that a random player makes with this generator. The game must be at a decision.
    pub fn random_move(&self, rng: &mut Rng) -> Draw {
        self.vm.sieve.draw(&self.vm.moves, &self.program, rng)
    }

    /// Makes a [`Self::random_move`]. Given the generators of players who all play so, it saves on tests: at the next
    /// decision, only the actions on offer and the move that is drawn are sure to be legal.
    pub fn play_random(&mut self, draw: Draw, bots: &mut [Rng]) {
        self.vm.is_watched = true;
        self.make(draw, bots);
        self.vm.is_watched = false;
    }

    fn make(&mut self, draw: Draw, bots: &mut [Rng]) {
        let index = draw.index;
        assert!(index < self.move_count(), "there is no legal move number {index}");
        if let (Status::Decision(player), true) = (self.status.clone(), self.tracer.is_some()) {
            let (chosen, sealed) = (self.legal_move(index), self.vm.moves.offer(&self.program, index).sealed);
            let words = self.notation().words_for(&chosen, &mut vec![None; self.program.layout.cards].into());
            if let Some(tracer) = &mut self.tracer {
                tracer.decided(&self.program, &self.vm.memory, player, chosen, words, sealed);
            }
        }
        if let (Some(recall), &Status::Decision(player)) = (&mut self.recall, &self.status) {
            recall.before_move(&self.program, &self.vm, player, index);
        }
        self.coverage.iter_mut().for_each(|coverage| coverage.begin_play(&mut self.vm.counters));
        self.transcribe(Input::Move(self.kept.get(index).copied().unwrap_or(index)));
        let start = self.vm.make_drawn(draw);
        self.advance(start, bots);
    }

    /// Plays on to the end, each player picking at random from their own generator.
    pub fn play_out(&mut self, bots: &mut [Rng]) {
        while let Status::Decision(player) = self.status {
            if self.tracer.is_none() {
                let start = self.vm.resumption();
                return self.without_recall(|instance| instance.advance(start, bots));
            }
            self.make(self.random_move(&mut bots[player.index()]), &mut []);
        }
    }

    /// Plays more quickly, in a way that leaves the players' recall behind.
    pub fn without_recall<T>(&mut self, play: impl FnOnce(&mut Self) -> T) -> T {
        let (recall, version) = (self.recall.take(), self.vm.version);
        self.vm.version = if version == Version::Glimpsed { Version::Untraced } else { version };
        let result = play(self);
        (self.recall, self.vm.version) = (recall, version);
        result
    }

    /// Goes on from the last pause. At a decision, that offers the moves afresh.
    fn resume(&mut self) {
        let start = self.vm.resumption();
        self.advance(start, &mut []);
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
        self.transcribe(Input::Settle(outcome.clone()));
        self.vm.given = Some(outcome);
        self.resume();
    }

    /// Lets the generator decide the chance event that the game waits at, if any, and all that follow.
    pub fn hand_over(&mut self, rng: Rng) {
        self.vm.rng = Some(rng);
        if matches!(self.status, Status::Chance(_)) {
            self.transcribe(Input::GoOn);
            self.resume();
        }
    }

    pub(super) fn state(&self) -> State {
        let mut state = State::default();
        self.vm.save(&self.program, self.outcome(), &mut state);
        state
    }

    pub fn snapshot(&self) -> Snapshot {
        let recollection = self.tracer.as_ref().map(|tracer| Recollection {
            knowledge: tracer.knowledge.save(self.program.layout.card_words()),
            confided: tracer.confided.clone(),
            handling: tracer.handling.clone(),
            transcript: self.transcript.clone(),
        });
        Snapshot { state: self.state(), recall: self.recall.clone(), recollection }
    }

    /// Takes up a snapshot of the same game, which is traced if this one is. A chance event that it waits at goes on waiting.
    pub fn restore(&mut self, Snapshot { state, recall, recollection }: &Snapshot) {
        if let Some((tracer, recollection)) = self.tracer.as_mut().zip(recollection.clone()) {
            tracer.knowledge = Knowledge::load(&self.program.layout, &recollection.knowledge);
            (tracer.confided, tracer.handling, self.transcript) =
                (recollection.confided, recollection.handling, recollection.transcript);
            tracer.history.clear();
        }
        let rng = self.vm.rng.take();
        // Offering the moves again is no new pause to recall.
        let has_recall = self.recall.take().is_some();
        self.go_on_from(state);
        (self.recall, self.vm.rng) = (recall.clone().filter(|_| has_recall), rng);
    }

    /// Becomes the other game at its decision, without offering the moves afresh. This one must be untraced.
    pub(super) fn take_up_decision(&mut self, other: &Self) {
        self.vm.copy_pause(&self.program, &other.vm);
        self.status = other.status.clone();
    }

    /// Takes up a state, and leaves what the players know as it is.
    pub(super) fn go_on_from(&mut self, state: &State) {
        self.vm.load(&self.program, state);
        match state.over {
            Some(outcome) => self.status = Status::Over(outcome),
            None => self.resume(),
        }
    }

    /// The secret pieces whose places `viewer` does not see.
    pub fn concealed_from(&self, viewer: Option<PlayerId>) -> Bits {
        match (viewer, &self.tracer) {
            (None, _) => Bits::EMPTY,
            (Some(player), Some(tracer)) => tracer.concealed_from(&self.program, &self.vm.memory, player),
            (Some(player), None) => self.vm.memory.concealed_from(&self.program, player),
        }
    }

    /// The cards that `viewer` can name where they lie. In an untraced game, only those in sight.
    pub fn known_to(&self, viewer: Option<PlayerId>) -> Bits {
        match (viewer, &self.tracer) {
            (None, _) => Bits::below(self.program.layout.cards),
            (Some(player), Some(tracer)) => tracer.known_to(&self.program, &self.vm.memory, player),
            (Some(player), None) => self.vm.memory.in_sight(&self.program, player),
        }
    }

    /// Whether `viewer` could list the cards that `owner` has, wherever they lie.
    pub(super) fn knows_holdings(&self, viewer: PlayerId, owner: PlayerId) -> bool {
        let layout = &self.program.layout;
        let owned = self.vm.memory.cards(layout, layout.owned_cards.entry(owner, layout.card_words()));
        match (&self.tracer, &self.recall) {
            (Some(tracer), _) => {
                let (belief, concealed) = (&tracer.knowledge.beliefs[viewer], self.concealed_from(Some(viewer)));
                let unknown = owned - belief.known;
                let could = unknown.cards().fold(Bits::EMPTY, |all, card| all | belief.could[card]) - belief.known;
                could == unknown && (owned & concealed).is_empty()
            }
            (None, recall) => recall.as_ref().is_some_and(|recall| (owned - recall.minds[viewer].met).is_empty()),
        }
    }

    /// The cards that a player may look at now, those held up to them included.
    pub fn visible_to(&self, player: PlayerId) -> Bits {
        let held_up = self.tracer.as_ref().map_or(Bits::EMPTY, |tracer| {
            tracer.knowledge.beliefs[player].on_show | tracer.knowledge.beliefs[player].spotted
        });
        self.vm.memory.in_sight(&self.program, player) | held_up
    }

    pub fn notation(&self) -> Notation<'_> {
        let (player, moves) = (self.to_move().unwrap_or_default(), self.to_move().map(|_| &self.vm.moves));
        let (known, visible) = (self.known_to(Some(player)), self.visible_to(player));
        Notation {
            program: &self.program,
            memory: &self.vm.memory,
            moves,
            player,
            known,
            visible,
            concealed: self.concealed_from(Some(player)),
        }
    }

    /// Whether some have chosen in secret, and the others are still to.
    pub fn is_awaiting_secret_choices(&self) -> bool {
        self.move_count() > 0 && self.vm.memory[layout::SEALED] != 0 && self.vm.moves.offer(&self.program, 0).sealed
    }

    /// Everything on the table, hidden or not. What a player may be shown comes from a `View`.
    pub fn position(&self) -> Position {
        Position { past: self.vm.past.visits().to_vec(), ..self.vm.memory.position(&self.program) }
    }

    /// The cell or zone where a card lies.
    pub fn place_of(&self, card: CardId) -> PlaceId {
        self.vm.memory.place_of(card)
    }

    pub fn owner(&self, card: CardId) -> Option<PlayerId> {
        self.vm.memory.owner(card)
    }

    pub fn variable(&self, variable: VariableId, index: usize) -> Value {
        self.vm.memory.variable(&self.program, variable, index)
    }

    #[inline]
    pub fn score(&self, player: PlayerId) -> Option<i64> {
        Some(self.program.layout.scores.as_ref()?[player].map_or(0, |score| self.vm.memory[score] as i64))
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

    /// Counts from nothing in the game that begins next.
    pub fn start_coverage(&mut self) {
        self.vm.counters.fill(0);
        (self.coverage, self.vm.version) = (Some(Box::default()), self.vm.version.max(Version::Counted));
    }

    /// Stops counting, and gives the counts.
    pub fn end_coverage(&mut self) -> Option<Box<Coverage>> {
        self.vm.version = if self.tracer.is_some() { Version::Traced } else { Version::Untraced };
        self.coverage.iter_mut().for_each(|coverage| coverage.finish(&self.program, &mut self.vm.counters));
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
        copy.restore(&self.snapshot());
        copy.vm.rng.clone_from(&self.vm.rng);
        copy
    }
}
