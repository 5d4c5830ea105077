//! The built-in bots for Python, and Python's objects as bots.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::interrupt::interruptibly;
use super::play::Seat;
use crate::api::{self, Simulation};
use crate::bots::{Seated, Spec};
use crate::diagnostic::Problems;

/// One of the bots that `--bots` names. `Game.bot` makes it.
#[pyclass(frozen, module = "houserule")]
pub struct BuiltInBot {
    name: String,
    seated: Arc<Mutex<Seated>>,
    threads: usize,
}

impl BuiltInBot {
    pub fn new(game: &api::Game, name: &str, seed: u64) -> PyResult<Self> {
        let learns = matches!(api::parse_bot(name)?.last_resort(), Spec::Expert(..) | Spec::Cfr);
        Ok(Self {
            name: name.to_string(),
            seated: Arc::new(Mutex::new(game.seated(name, seed)?)),
            threads: usize::from(!learns),
        })
    }
}

#[pymethods]
impl BuiltInBot {
    /// The text of one of the seat's legal moves.
    fn choose(&self, py: Python, seat: &Seat) -> PyResult<String> {
        let (seated, seat) = (self.seated.clone(), seat.clone());
        let chosen = interruptibly(py, self.threads, move |stop| {
            seat.with(|seat| seated.lock().unwrap_or_else(PoisonError::into_inner).choose(&seat.inner, stop))
        })?;
        Ok(chosen.map_err(Problems::from)?)
    }
}

/// The first exception that a bot has raised, which ends its simulation.
pub type Raised = Arc<OnceLock<PyErr>>;

struct Guest {
    choose: Arc<Py<PyAny>>,
    raised: Raised,
}

impl api::Bot for Guest {
    fn choose(&mut self, seat: &api::Seat) -> Result<String, Problems> {
        Python::attach(|py| self.choose.call1(py, (Seat::keep(seat),))?.extract(py)).map_err(|error: PyErr| {
            self.raised.get_or_init(|| error);
            Problems::error("it raised an exception")
        })
    }
}

/// Seats names, objects with `choose` and functions. Gives whether any is Python's own.
pub fn seat_bots(mut simulation: Simulation, bots: &[Bound<PyAny>], raised: &Raised) -> PyResult<(Simulation, bool)> {
    let (mut names, mut has_guests) = (Vec::<String>::new(), false);
    for (place, bot) in bots.iter().enumerate() {
        let built_in = bot.cast::<BuiltInBot>().map(|bot| bot.get().name.clone()).ok();
        let earlier = bots[..place].iter().position(|other| other.is(bot)).map(|other| names[other].clone());
        if let Some(name) = built_in.or(earlier).or_else(|| bot.extract().ok()) {
            names.push(name);
            continue;
        }
        let choose = bot.getattr_opt("choose")?.unwrap_or_else(|| bot.clone());
        if !choose.is_callable() {
            return Err(PyTypeError::new_err(format!(
                "a bot is a name, a function or an object with `choose`, and not {}",
                bot.repr()?
            )));
        }
        let own = bot
            .getattr_opt("name")?
            .or(bot.getattr_opt("__name__")?)
            .unwrap_or(bot.get_type().name()?.into_any())
            .to_string();
        let is_free = |name: &String| !names.contains(name) && name.parse::<Spec>().is_err();
        let name = std::iter::once(own.clone())
            .chain((2..).map(|number| format!("{own}_{number}")))
            .take(100)
            .find(is_free)
            .unwrap_or(own);
        let (choose, raised) = (Arc::new(choose.unbind()), raised.clone());
        simulation = simulation.define_bot(&name, move |_| Guest { choose: choose.clone(), raised: raised.clone() });
        names.push(name);
        has_guests = true;
    }
    Ok((simulation.bots(&names.iter().map(String::as_str).collect::<Vec<_>>()), has_guests))
}
