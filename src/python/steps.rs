//! Games that are stepped with numbers, and seen as NumPy arrays.

use std::sync::Arc;

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::errors::{IllegalMove, exception, to_python};
use super::game::{Game, any_seed};
use super::play::{check_for_failure, drawing};
use crate::diagnostic::Problems;
use crate::engine::{self, Episode, Outcome, View};
use crate::model::PlayerId;
use crate::{api, limits, render};

/// Games in a row that may end before anyone has chosen.
const MOST_EMPTY_GAMES: usize = 1_000;

/// What the numbers in a game's actions and observations stand for.
#[pyclass(frozen, module = "houserule")]
pub struct Spaces(Arc<engine::Spaces>, api::Game);

#[pymethods]
impl Spaces {
    /// The name of each action: a move's first word, a card, a place, a number and so on.
    #[getter]
    fn actions(&self) -> Vec<String> {
        self.0.vocabulary.names.clone()
    }

    /// The length of an observation.
    #[getter]
    fn size(&self) -> usize {
        self.0.observer.size()
    }

    /// The name, start and shape of each part of an observation, in order.
    #[getter]
    fn parts(&self) -> Vec<(String, usize, Vec<usize>)> {
        self.0.observer.parts.iter().map(|part| (part.name.clone(), part.start, part.shape.clone())).collect()
    }

    /// The cells and zones, as the rows of a part have them.
    #[getter]
    fn places(&self) -> Vec<String> {
        self.0.observer.places.iter().map(|&place| self.1.built.model().world.place_name(place)).collect()
    }

    /// The different cards, as the columns of a part have them.
    #[getter]
    fn cards(&self) -> Vec<String> {
        self.0.observer.kinds.names.clone()
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        this
    }
}

/// What `Env` and `Batch` are made of. Game `k` of a seed is played in slot `(k - 1) % size`.
#[pyclass(module = "houserule._native")]
#[derive(Clone)]
pub struct Episodes {
    game: api::Game,
    spaces: Arc<engine::Spaces>,
    /// Each with the number of its next game.
    slots: Vec<(Episode, u64)>,
    seed: u64,
    is_for_score: bool,
}

type Observed<'py> = (Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<i8>>);
type Stepped<'py> = (
    Bound<'py, PyArray2<f32>>,
    Bound<'py, PyArray2<i8>>,
    Bound<'py, PyArray1<i64>>,
    Bound<'py, PyArray2<f32>>,
    Bound<'py, PyArray1<bool>>,
    Bound<'py, PyArray1<bool>>,
);

impl Episodes {
    fn player(&self, player: usize) -> PyResult<PlayerId> {
        self.game
            .built
            .model()
            .world
            .players
            .keys()
            .nth(player)
            .ok_or_else(|| PyValueError::new_err("there is no such player"))
    }

    fn begin(&mut self, slot: usize) -> Result<(), Problems> {
        let (size, (episode, number)) = (self.slots.len() as u64, &mut self.slots[slot]);
        for _ in 0..MOST_EMPTY_GAMES {
            episode.begin(self.seed, *number);
            *number += size;
            check_for_failure(&self.game.built, episode.instance())?;
            if episode.instance().to_move().is_some() {
                return Ok(());
            }
        }
        Err(Problems::error("this game ends before any player has a choice to make"))
    }

    fn token(&self, slot: usize, action: i64) -> PyResult<usize> {
        let (episode, names) = (&self.slots[slot].0, &self.spaces.vocabulary.names);
        usize::try_from(action).ok().filter(|&token| episode.allows(token)).ok_or_else(|| {
            let allowed: Vec<String> = (0..names.len())
                .filter(|&token| episode.allows(token))
                .map(|token| format!("{token} ({})", names[token]))
                .collect();
            let place = if self.slots.len() > 1 { format!(" in game {slot} of the batch") } else { String::new() };
            let hint = if allowed.is_empty() {
                "no game is under way, so call `reset`".to_string()
            } else {
                format!("the mask has {}", allowed.join(", "))
            };
            exception::<IllegalMove>(
                &crate::diagnostic::Diagnostic::unplaced(format!("action {action} is not allowed{place}"))
                    .hint(hint)
                    .into(),
            )
        })
    }

    /// Of a game that is over.
    fn reward(&self, slot: usize, player: PlayerId) -> f32 {
        let instance = self.slots[slot].0.instance();
        match instance.outcome() {
            _ if self.is_for_score => instance.score(player).unwrap_or(0) as f32,
            Some(outcome) if outcome.winners().contains(player) => 1.0,
            Some(outcome) if outcome.is_loss() || !outcome.winners().is_empty() => -1.0,
            _ => 0.0,
        }
    }
}

#[pymethods]
impl Episodes {
    #[new]
    fn new(game: &Game, size: usize, reward: &str) -> PyResult<Self> {
        let (game, is_for_score) = (game.0.clone(), reward == "score");
        let spaces = Arc::new(engine::Spaces::new(&game.built.program));
        let most = limits::BATCH_GAMES.min(limits::BATCH_NUMBERS / spaces.observer.size());
        let fault = match reward {
            _ if !(1..=most).contains(&size) => format!("a batch of this game has from 1 to {most} games"),
            "score" if game.built.model().world.score_variable().is_none() => {
                "this game declares no `score`".to_string()
            }
            "score" | "outcome" => {
                let slots =
                    (1..=size as u64).map(|number| (Episode::new(&spaces, game.options.limits), number)).collect();
                return Ok(Self { game, spaces, slots, seed: any_seed(None)?, is_for_score });
            }
            _ => "the reward is \"outcome\" or \"score\"".to_string(),
        };
        Err(PyValueError::new_err(fault))
    }

    #[getter]
    fn spaces(&self) -> Spaces {
        Spaces(self.spaces.clone(), self.game.clone())
    }

    /// Without a seed, it goes on to the next games of the last one. Gives who is to move in the first.
    fn reset(&mut self, seed: Option<u64>) -> PyResult<usize> {
        if let Some(seed) = seed {
            self.seed = seed;
            self.slots.iter_mut().zip(1..).for_each(|((_, next), number)| *next = number);
        }
        (0..self.slots.len()).try_for_each(|slot| self.begin(slot))?;
        Ok(self.slots[0].0.instance().to_move().unwrap_or_default().index())
    }

    /// Steps the first game. Gives who is to move, unless it is over.
    fn step(&mut self, action: i64) -> PyResult<Option<usize>> {
        let token = self.token(0, action)?;
        self.slots[0].0.step(token);
        let instance = self.slots[0].0.instance();
        check_for_failure(&self.game.built, instance)?;
        Ok(instance.to_move().map(PlayerId::index))
    }

    fn observe<'py>(&self, py: Python<'py>, player: usize) -> PyResult<Observed<'py>> {
        let observation = PyArray1::zeros(py, self.spaces.observer.size(), false);
        let mask = PyArray1::zeros(py, self.spaces.vocabulary.names.len(), false);
        // SAFETY: both arrays are new, and nothing else has them yet.
        let (numbers, allowed) = unsafe { (observation.as_slice_mut()?, mask.as_slice_mut()?) };
        self.slots[0].0.observe(self.player(player)?, numbers, allowed);
        Ok((observation, mask))
    }

    /// The rewards of the first game, and whether its rules ended it.
    fn ending(&self) -> (Vec<f32>, bool) {
        let rewards = self.game.built.model().world.players.keys().map(|player| self.reward(0, player));
        (rewards.collect(), matches!(self.slots[0].0.instance().outcome(), Some(Outcome::Ended { .. })))
    }

    fn view<'py>(&self, py: Python<'py>, player: usize) -> PyResult<Bound<'py, PyAny>> {
        let instance = self.slots[0].0.instance();
        let viewer = Some(self.player(player)?).filter(|_| instance.is_traced());
        to_python(py, &render::json::state(instance.world(), &View::of(instance, viewer)))
    }

    fn drawing(&self, player: usize) -> PyResult<String> {
        let instance = self.slots[0].0.instance();
        Ok(drawing(instance, Some(self.player(player)?).filter(|_| instance.is_traced())))
    }

    /// Steps every game, or none if any action is illegal. One that ends is followed at once by the next.
    fn step_all<'py>(&mut self, py: Python<'py>, actions: Option<PyReadonlyArray1<i64>>) -> PyResult<Stepped<'py>> {
        let (size, players) = (self.slots.len(), self.game.built.program.layout.players);
        let actions = actions.as_ref().map(|actions| actions.as_array());
        if let Some(given) = actions.map(|actions| actions.len()).filter(|&given| given != size) {
            return Err(PyValueError::new_err(format!("the batch has {size} games, but there are {given} actions")));
        }
        let tokens = actions.iter().flatten().enumerate().map(|(slot, &action)| self.token(slot, action));
        let tokens = tokens.collect::<PyResult<Vec<usize>>>()?;
        let (numbers, names) = (self.spaces.observer.size(), self.spaces.vocabulary.names.len());
        let stepped: Stepped = (
            PyArray2::zeros(py, [size, numbers], false),
            PyArray2::zeros(py, [size, names], false),
            PyArray1::zeros(py, size, false),
            PyArray2::zeros(py, [size, players], false),
            PyArray1::zeros(py, size, false),
            PyArray1::zeros(py, size, false),
        );
        let (mut observations, mut masks, mut movers) =
            (stepped.0.readwrite(), stepped.1.readwrite(), stepped.2.readwrite());
        let (mut rewards, mut ended, mut cut_off) =
            (stepped.3.readwrite(), stepped.4.readwrite(), stepped.5.readwrite());
        let (observations, masks, movers) =
            (observations.as_slice_mut()?, masks.as_slice_mut()?, movers.as_slice_mut()?);
        let (rewards, ended, cut_off) = (rewards.as_slice_mut()?, ended.as_slice_mut()?, cut_off.as_slice_mut()?);
        py.detach(|| {
            for slot in 0..size {
                tokens.get(slot).map(|&token| self.slots[slot].0.step(token));
                if let Some(outcome) = self.slots[slot].0.instance().outcome() {
                    check_for_failure(&self.game.built, self.slots[slot].0.instance())?;
                    (0..players)
                        .for_each(|player| rewards[slot * players + player] = self.reward(slot, PlayerId::new(player)));
                    ended[slot] = matches!(outcome, Outcome::Ended { .. });
                    cut_off[slot] = !ended[slot];
                    self.begin(slot)?;
                }
                let mover = self.slots[slot].0.instance().to_move().unwrap_or_default();
                movers[slot] = mover.index() as i64;
                self.slots[slot].0.observe(
                    mover,
                    &mut observations[slot * numbers..][..numbers],
                    &mut masks[slot * names..][..names],
                );
            }
            Ok::<(), Problems>(())
        })?;
        Ok(stepped)
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }
}
