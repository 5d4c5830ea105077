//! The one kind of game in progress that every front end plays.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::bots::Bots;
use crate::diagnostic::{Diagnostic, Problems};
use crate::engine::{GameInstance, Limits, Rng, Snapshot, Status, TraceEvent, move_as_seen};
use crate::game::{Game, Options};
use crate::model::{CardId, PlayerId};
use crate::{examples, render};

use super::chance::StepChance;

/// Going back replays at most this many moves.
const MOVES_BETWEEN_STATES: usize = 16;

/// A traced game, and how it came to be as it is.
#[derive(Clone)]
pub struct Session {
    pub(super) game: Game,
    pub(super) options: Options,
    /// Who plays each player, as `--bots` names them. One that came from a record is only text: never run it.
    pub seats: Vec<String>,
    /// The seed and the game's number, while all of its chance has come from them.
    pub(super) origin: Option<(u64, u64)>,
    /// The order in which cards fill an example's position.
    pub(super) layout: Vec<CardId>,
    pub(super) instance: GameInstance,
    pub(super) steps: Vec<Arc<Step>>,
    /// Otherwise `steps` has only the last, so a clone costs the same however long the game has been.
    pub(super) keeps_past: bool,
}

/// The set-up or a move, with all that follows up to the next decision. Nothing in it is hidden.
#[derive(Clone, Default)]
pub struct Step {
    /// Who moved. Nobody did in the set-up.
    pub player: Option<PlayerId>,
    pub text: String,
    pub history: Vec<TraceEvent>,
    pub(super) index: usize,
    pub(super) chance: StepChance,
    was_forced: bool,
    before: Option<Snapshot>,
}

/// A point in one line of play. Undoing a move and making it again gives another.
pub struct Bookmark {
    moves: usize,
    step: Arc<Step>,
}

impl Bookmark {
    pub fn moves_made(&self) -> usize {
        self.moves
    }
}

impl Session {
    /// Sets up game `number` of the seed. `options` are those that the game was built with.
    pub fn start(game: &Game, options: &Options, limits: Limits, seed: u64, number: u64) -> Result<Self, Problems> {
        let mut rng = Rng::for_chance(seed, number);
        let layout = examples::shuffled_cards(game, &mut rng);
        Ok(Self { origin: Some((seed, number)), ..Self::begin(game, options, limits, layout, Some(rng))? })
    }

    /// Sets up a game that waits at each chance event for [`Self::settle`]. The seed only fills an example's position.
    pub fn start_by_hand(
        game: &Game,
        options: &Options,
        limits: Limits,
        seed: u64,
        number: u64,
    ) -> Result<Self, Problems> {
        Self::begin(game, options, limits, examples::shuffled_cards(game, &mut Rng::for_chance(seed, number)), None)
    }

    pub(super) fn begin(
        game: &Game,
        options: &Options,
        limits: Limits,
        layout: Vec<CardId>,
        rng: Option<Rng>,
    ) -> Result<Self, Problems> {
        let mut instance = GameInstance::traced(&game.program);
        instance.set_limits(limits);
        examples::begin_with(game, &mut instance, layout.clone(), rng.clone())
            .map_err(|error| game.problems(vec![error]))?;
        let steps =
            vec![Arc::new(Step { history: instance.take_history(), chance: StepChance::from(rng), ..Step::default() })];
        Ok(Self { options: options.clone(), layout, steps, keeps_past: true, ..Self::without_past(game, instance) })
    }

    /// Takes up a traced game as it stands. The session remembers only its last step, so it cannot go back or be saved.
    pub fn without_past(game: &Game, instance: GameInstance) -> Self {
        let (options, seats, layout) = Default::default();
        let steps = vec![Arc::default()];
        Self { game: game.clone(), options, seats, origin: None, layout, instance, steps, keeps_past: false }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn instance(&self) -> &GameInstance {
        &self.instance
    }

    /// The seed and the game's number, if they alone account for its chance.
    pub fn origin(&self) -> Option<(u64, u64)> {
        self.origin
    }

    /// The set-up, and then each move.
    pub fn steps(&self) -> &[Arc<Step>] {
        &self.steps
    }

    pub fn last_step(&self) -> &Step {
        &self.steps[self.moves_made()]
    }

    pub fn moves_made(&self) -> usize {
        self.steps.len() - 1
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark { moves: self.moves_made(), step: self.steps[self.moves_made()].clone() }
    }

    /// Whether this is the marked game, or that game played further.
    pub fn passes_through(&self, bookmark: &Bookmark) -> bool {
        self.steps.get(bookmark.moves).is_some_and(|step| Arc::ptr_eq(step, &bookmark.step))
    }

    pub fn stands_at(&self, bookmark: &Bookmark) -> bool {
        self.moves_made() == bookmark.moves && self.passes_through(bookmark)
    }

    pub fn to_move(&self) -> Option<PlayerId> {
        self.instance.to_move()
    }

    /// The error of the rule that failed, if one has.
    pub fn failure(&self) -> Option<Diagnostic> {
        render::failure(&self.game, &self.instance, None)
    }

    /// Sorted, so that their order gives no card away.
    pub fn legal_moves(&self) -> Vec<String> {
        self.instance.notation().sorted_texts()
    }

    /// Makes the move with that text, or says why not and changes nothing.
    pub fn play(&mut self, text: &str) -> Result<(), Diagnostic> {
        let index = self
            .instance
            .notation()
            .find(text)
            .ok_or_else(|| render::refusal(&self.game, &self.instance, text).reason)?;
        self.play_index(index);
        Ok(())
    }

    /// Makes a move by its number for [`GameInstance::play`].
    pub fn play_index(&mut self, index: usize) {
        let step = Step {
            player: self.to_move(),
            index,
            chance: StepChance::from(self.instance.rng().clone()),
            was_forced: self.instance.move_count() == 1,
            before: (self.keeps_past && self.moves_made().is_multiple_of(MOVES_BETWEEN_STATES))
                .then(|| self.instance.snapshot()),
            ..Step::default()
        };
        if !self.keeps_past {
            self.steps.clear();
            self.instance.take_history();
        }
        self.instance.play(index);
        let history = self.instance.take_history();
        let text = move_as_seen(self.game.model(), &history, None, None);
        self.steps.push(Arc::new(Step { text, history, ..step }));
    }

    /// Lets the bot to move do so. Gives `false` if none is to move, or if `stop` cuts it short.
    pub fn play_bot(&mut self, bots: &mut Bots, stop: &AtomicBool) -> Result<bool, Diagnostic> {
        let Some(decision) = bots.decide(&self.instance, stop)? else { return Ok(false) };
        self.play_index(decision.index);
        bots.follow(&self.instance, &self.last_step().history);
        Ok(true)
    }

    /// The last move's text as each player saw it.
    pub fn last_move_as_seen(&self) -> impl Iterator<Item = String> {
        let (model, history) = (self.game.model(), &self.last_step().history);
        model.world.players.keys().map(move |viewer| move_as_seen(model, history, Some(viewer), None))
    }

    /// Settles the chance event that the game waits at: a shuffle by its cards from bottom to top, a pick by the thing picked.
    pub fn settle<'a>(&mut self, outcome: impl IntoIterator<Item = &'a str>) -> Result<(), Diagnostic> {
        let words: Vec<&str> = outcome.into_iter().collect();
        if !self.instance.settle(&words) {
            return Err(super::chance::impossible(&self.game, &self.instance, &words));
        }
        self.extend_last_step().chosen.push(words.join(" "));
        Ok(())
    }

    /// From now on, chance comes from this seed.
    pub fn leave_to_chance(&mut self, seed: u64) {
        // No game of a run is numbered so, and so a seed that dealt this game does not repeat its luck.
        let rng = Rng::for_chance(seed, u64::MAX - self.moves_made() as u64);
        let was_waiting = matches!(self.instance.status(), Status::Chance(_));
        self.instance.hand_over(rng.clone());
        if was_waiting {
            self.extend_last_step().drawn = Some(rng);
        }
        self.origin = None;
    }

    /// Adds what has just happened to the last step, and gives that step's luck.
    fn extend_last_step(&mut self) -> &mut StepChance {
        let last = self.moves_made();
        let step = Arc::make_mut(&mut self.steps[last]);
        step.history.extend(self.instance.take_history());
        &mut step.chance
    }

    /// Frees the history of the step before the last, for a caller that has told it and may play very many more.
    pub fn forget_earlier_history(&mut self) {
        self.steps.iter_mut().nth_back(1).into_iter().for_each(|step| Arc::make_mut(step).history = Vec::new());
    }

    /// Takes back all but the first so many moves. The same moves would then meet the same luck, if it came from a seed.
    pub fn go_to(&mut self, moves: usize) {
        let Some(next) = self.steps.get(moves.saturating_add(1)) else { return };
        let rng = next.chance.drawn.clone().or(self.instance.rng().take());
        let first = moves - moves % MOVES_BETWEEN_STATES + 1;
        self.steps[first].before.iter().for_each(|state| self.instance.restore(state));
        self.steps.truncate(moves + 1);
        for step in &self.steps[first..] {
            step.chance.repeat(&mut self.instance, step.index);
        }
        self.instance.take_history();
        *self.instance.rng() = rng;
    }

    /// Goes back to the set-up, and gives the moves for [`Self::redo`].
    pub fn rewind(&mut self) -> Vec<Arc<Step>> {
        let moves = self.steps[1..].to_vec();
        self.go_to(0);
        moves
    }

    /// Makes again, with the same luck, the step that came next before [`Self::go_to`] took it back.
    pub fn redo(&mut self, step: &Arc<Step>) {
        step.chance.repeat(&mut self.instance, step.index);
        self.instance.take_history();
        self.steps.push(step.clone());
    }

    /// How many moves had been made when one of these players last had a choice, if they have had one.
    pub fn before_last_choice(&self, is_theirs: impl Fn(PlayerId) -> bool) -> Option<usize> {
        self.steps[1..].iter().rposition(|step| !step.was_forced && step.player.is_some_and(&is_theirs))
    }
}
