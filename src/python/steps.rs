//! One game that is stepped with numbers, and seen as NumPy arrays.

use std::sync::Arc;

use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::errors::to_python;
use super::game::Game;
use super::play::drawing;
use super::slot::{Slot, Terms};
use crate::engine::{self, View};
use crate::model::PlayerId;
use crate::{api, render};

/// What the numbers in a game's actions and observations stand for.
#[pyclass(frozen, module = "houserule")]
pub struct Spaces(Arc<engine::Spaces>, api::Game);

impl Spaces {
    pub fn of(terms: &Terms) -> Self {
        Self(terms.spaces.clone(), terms.game.clone())
    }
}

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

/// What `Env` is made of.
#[pyclass(module = "houserule._native")]
#[derive(Clone)]
pub struct Stepper {
    terms: Terms,
    slot: Slot,
}

type Observed<'py> = (Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<i8>>);

impl Stepper {
    fn player(&self, player: usize) -> PyResult<PlayerId> {
        let known = self.terms.game.built.model().world.players.keys().nth(player);
        known.ok_or_else(|| PyValueError::new_err("there is no such player"))
    }

    /// A game without secrets does not follow who knows what.
    fn viewer(&self, player: usize) -> PyResult<Option<PlayerId>> {
        Ok(Some(self.player(player)?).filter(|_| self.slot.episode.instance().is_traced()))
    }
}

#[pymethods]
impl Stepper {
    #[new]
    fn new(game: &Game, reward: &str) -> PyResult<Self> {
        Terms::new(&game.0, 1, reward).map(|terms| Self { slot: terms.slot(0), terms })
    }

    #[getter]
    fn spaces(&self) -> Spaces {
        Spaces::of(&self.terms)
    }

    /// Without a seed, it goes on to the next game of the last one. Gives who is to move.
    fn reset(&mut self, seed: Option<u64>) -> PyResult<usize> {
        if let Some(seed) = seed {
            (self.terms.seed, self.slot.next) = (seed, 1);
        }
        Ok(self.slot.begin(&self.terms)?.index())
    }

    /// Gives who is to move, unless the game is over.
    fn step(&mut self, action: i64) -> PyResult<Option<usize>> {
        let token = usize::try_from(action).ok().filter(|&token| self.slot.episode.allows(token));
        let token = token.ok_or_else(|| self.slot.refusal(&self.terms, action, ""))?;
        self.slot.episode.step(token);
        Ok(self.slot.mover(&self.terms)?.map(PlayerId::index))
    }

    fn observe<'py>(&self, py: Python<'py>, player: usize) -> PyResult<Observed<'py>> {
        let observation = PyArray1::zeros(py, self.terms.spaces.observer.size(), false);
        let mask = PyArray1::zeros(py, self.terms.spaces.vocabulary.names.len(), false);
        // SAFETY: both arrays are new, and nothing else has them yet.
        let (numbers, allowed) = unsafe { (observation.as_slice_mut()?, mask.as_slice_mut()?) };
        self.slot.episode.observe(self.player(player)?, numbers, allowed);
        Ok((observation, mask))
    }

    /// The rewards, and whether the rules ended the game.
    fn ending(&self) -> (Vec<f32>, bool) {
        let (rewards, is_finished) = self.slot.ending(&self.terms);
        (rewards.collect(), is_finished)
    }

    fn view<'py>(&self, py: Python<'py>, player: usize) -> PyResult<Bound<'py, PyAny>> {
        let instance = self.slot.episode.instance();
        to_python(py, &render::json::state(instance.world(), &View::of(instance, self.viewer(player)?)))
    }

    fn drawing(&self, player: usize) -> PyResult<String> {
        Ok(drawing(self.slot.episode.instance(), self.viewer(player)?))
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }
}
