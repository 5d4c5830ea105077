//! Many games that are stepped in one call.

use std::sync::{Mutex, PoisonError};

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use super::crew::Crew;
use super::game::Game;
use super::slot::{Slot, Terms};
use super::steps::Spaces;
use crate::diagnostic::Problems;

/// Fewer games than this are not worth a thread.
const LEAST_SHARE: usize = 64;

/// What `Batch` is made of.
#[pyclass(module = "houserule._native")]
pub struct BatchStepper {
    terms: Terms,
    slots: Vec<Slot>,
    /// The last masks, so that actions are checked without a look at each game.
    allowed: Vec<i8>,
    /// The games of each thread. They stay with it, and so in its cache.
    share: usize,
    crew: Crew,
}

type Stepped<'py> = (
    Bound<'py, PyArray2<f32>>,
    Bound<'py, PyArray2<i8>>,
    Bound<'py, PyArray1<i64>>,
    Bound<'py, PyArray2<f32>>,
    Bound<'py, PyArray1<bool>>,
    Bound<'py, PyArray1<bool>>,
);

/// One thread's games, and its rows of each array.
struct Share<'a> {
    slots: &'a mut [Slot],
    /// Without them, each game is begun afresh.
    tokens: Option<&'a [usize]>,
    observations: &'a mut [f32],
    masks: &'a mut [i8],
    movers: &'a mut [i64],
    rewards: &'a mut [f32],
    ended: &'a mut [bool],
    cut_off: &'a mut [bool],
    fault: Option<Problems>,
}

impl<'a> Share<'a> {
    fn split_off(&mut self, games: usize) -> Self {
        fn first<'a, T>(rows: &mut &'a mut [T], games: usize, all: usize) -> &'a mut [T] {
            rows.split_off_mut(..rows.len() / all * games).unwrap_or_default()
        }
        let (all, games) = (self.slots.len(), games.min(self.slots.len()));
        Self {
            slots: first(&mut self.slots, games, all),
            tokens: self.tokens.as_mut().and_then(|tokens| tokens.split_off(..games)),
            observations: first(&mut self.observations, games, all),
            masks: first(&mut self.masks, games, all),
            movers: first(&mut self.movers, games, all),
            rewards: first(&mut self.rewards, games, all),
            ended: first(&mut self.ended, games, all),
            cut_off: first(&mut self.cut_off, games, all),
            fault: None,
        }
    }

    fn step(&mut self, terms: &Terms) -> Result<(), Problems> {
        let [numbers, names, players] =
            [self.observations.len(), self.masks.len(), self.rewards.len()].map(|all| all / self.slots.len());
        for (index, slot) in self.slots.iter_mut().enumerate() {
            let token = self.tokens.map(|tokens| tokens[index]).inspect(|&token| _ = slot.episode.step(token));
            let mover = match token.map(|_| slot.mover(terms)).transpose()? {
                Some(Some(mover)) => mover,
                Some(None) => {
                    let (rewards, is_finished) = slot.ending(terms);
                    self.rewards[index * players..].iter_mut().zip(rewards).for_each(|(place, reward)| *place = reward);
                    (self.ended[index], self.cut_off[index]) = (is_finished, !is_finished);
                    slot.begin(terms)?
                }
                None => slot.begin(terms)?,
            };
            self.movers[index] = mover.index() as i64;
            let observation = &mut self.observations[index * numbers..][..numbers];
            observation.fill(0.0);
            slot.episode.observe(mover, observation, &mut self.masks[index * names..][..names]);
        }
        Ok(())
    }
}

impl BatchStepper {
    fn advance<'py>(&mut self, py: Python<'py>, tokens: Option<&[usize]>) -> PyResult<Stepped<'py>> {
        let (size, spaces) = (self.slots.len(), &self.terms.spaces);
        let observations = py.import("numpy")?.call_method1("empty", ((size, spaces.observer.size()), "float32"))?;
        let stepped: Stepped = (
            observations.cast_into()?,
            PyArray2::zeros(py, [size, spaces.vocabulary.names.len()], false),
            PyArray1::zeros(py, size, false),
            PyArray2::zeros(py, [size, self.terms.game.built.program.layout.players], false),
            PyArray1::zeros(py, size, false),
            PyArray1::zeros(py, size, false),
        );
        let (mut observations, mut masks, mut movers) =
            (stepped.0.readwrite(), stepped.1.readwrite(), stepped.2.readwrite());
        let (mut rewards, mut ended, mut cut_off) =
            (stepped.3.readwrite(), stepped.4.readwrite(), stepped.5.readwrite());
        let mut rest = Share {
            slots: &mut self.slots,
            tokens,
            observations: observations.as_slice_mut()?,
            masks: masks.as_slice_mut()?,
            movers: movers.as_slice_mut()?,
            rewards: rewards.as_slice_mut()?,
            ended: ended.as_slice_mut()?,
            cut_off: cut_off.as_slice_mut()?,
            fault: None,
        };
        let shares: Vec<Mutex<Share>> =
            (0..self.crew.threads()).map(|_| Mutex::new(rest.split_off(self.share))).collect();
        let step = |index: usize| {
            let mut share = shares[index].lock().unwrap_or_else(PoisonError::into_inner);
            share.fault = share.step(&self.terms).err();
        };
        py.detach(|| self.crew.run(step)).map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        // After a failure the games are out of step, and only `reset` will do.
        self.allowed.clear();
        shares.into_iter().find_map(|share| share.into_inner().ok()?.fault).map_or(Ok(()), Err)?;
        self.allowed.extend(masks.as_slice()?);
        Ok(stepped)
    }
}

#[pymethods]
impl BatchStepper {
    #[new]
    fn new(game: &Game, size: usize, reward: &str, threads: Option<std::num::NonZeroUsize>) -> PyResult<Self> {
        let terms = Terms::new(&game.0, size, reward)?;
        let threads = threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
        let (slots, share) =
            ((0..size).map(|index| terms.slot(index)).collect(), size.div_ceil(threads.min(size / LEAST_SHARE).max(1)));
        Ok(Self { terms, slots, allowed: Vec::new(), share, crew: Crew::new(size.div_ceil(share)) })
    }

    #[getter]
    fn spaces(&self) -> Spaces {
        Spaces::of(&self.terms)
    }

    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>) -> PyResult<Stepped<'py>> {
        if let Some(seed) = seed {
            self.terms.seed = seed;
            self.slots.iter_mut().zip(1..).for_each(|(slot, number)| slot.next = number);
        }
        self.advance(py, None)
    }

    /// Steps every game, or none if any action is illegal.
    fn step<'py>(&mut self, py: Python<'py>, actions: PyReadonlyArray1<i64>) -> PyResult<Stepped<'py>> {
        let (actions, size) = (actions.as_array(), self.slots.len());
        if self.allowed.is_empty() {
            return Err(PyRuntimeError::new_err("no games are under way, so call reset"));
        } else if actions.len() != size {
            return Err(PyValueError::new_err(format!(
                "the batch has {size} games, but there are {} actions",
                actions.len()
            )));
        }
        let token = |(index, (&action, mask)): (usize, (&i64, &[i8]))| {
            let token = usize::try_from(action).ok().filter(|&token| mask.get(token) == Some(&1));
            token.ok_or_else(|| {
                self.slots[index].refusal(&self.terms, action, &format!(" in game {index} of the batch"))
            })
        };
        let masks = self.allowed.chunks(self.allowed.len() / size);
        let tokens = actions.iter().zip(masks).enumerate().map(token).collect::<PyResult<Vec<usize>>>()?;
        self.advance(py, Some(&tokens))
    }
}
