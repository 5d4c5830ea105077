//! Loading a game, and playing it many times.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};

use super::bots::{BuiltInBot, Raised, seat_bots};
use super::errors::to_python;
use super::interrupt::interruptibly;
use super::play::Play;
use crate::api::{self, Options, Rules, Simulation};
use crate::cli::seed_or_any;
use crate::diagnostic::Problems;

/// A game ready to play. It never changes.
#[pyclass(frozen, module = "houserule")]
pub struct Game(pub api::Game);

/// Reads and builds a shipped game or a rule file, with these house rules and settings.
#[pyfunction]
#[pyo3(signature = (game, *, house_rules = Vec::new(), without = Vec::new(), settings = None, max_turns = None, max_moves = None))]
#[pyo3(text_signature = "(game, *, house_rules=(), without=(), settings=None, max_turns=None, max_moves=None)")]
pub fn load(
    py: Python,
    game: PathBuf,
    house_rules: Vec<String>,
    without: Vec<String>,
    settings: Option<BTreeMap<String, Bound<PyAny>>>,
    max_turns: Option<u32>,
    max_moves: Option<u32>,
) -> PyResult<Game> {
    if let Some(both) = house_rules.iter().find(|name| without.contains(name)) {
        return Err(Problems::error(format!("the house rule `{both}` is switched both on and off")).into());
    }
    let mut options = house_rules.iter().fold(Options::default(), |options, name| options.with(name));
    options = without.iter().fold(options, |options, name| options.without(name));
    for (name, value) in settings.unwrap_or_default() {
        let text = value.str()?.to_string();
        options = options.set(&name, if value.is_instance_of::<PyBool>() { text.to_lowercase() } else { text });
    }
    options = max_turns.into_iter().fold(options, Options::max_turns);
    options = max_moves.into_iter().fold(options, Options::max_moves);
    Ok(Game(interruptibly(py, 1, move |_| Rules::load(&game.to_string_lossy())?.build(&options))??))
}

/// The errors and warnings of `houserule check --json`.
#[pyfunction]
pub fn check(py: Python<'_>, game: PathBuf) -> PyResult<Bound<'_, PyAny>> {
    let check = move || {
        Rules::load(&game.to_string_lossy()).map_or_else(|problems| problems, |rules| rules.check(&Options::default()))
    };
    to_python(py, &interruptibly(py, 1, move |_| check())?.to_json())
}

pub fn any_seed(seed: Option<u64>) -> PyResult<u64> {
    Ok(seed_or_any(seed).map_err(|error| Problems::error(error.to_string()))?)
}

/// One bot for all the players, or one each.
fn listed<'py>(bots: Option<Bound<'py, PyAny>>) -> Vec<Bound<'py, PyAny>> {
    bots.map_or(Vec::new(), |bots| bots.extract().unwrap_or_else(|_| vec![bots]))
}

impl Game {
    fn study<'py>(
        &self,
        py: Python<'py>,
        others: Vec<(String, api::Game)>,
        simulation: Simulation,
        bots: Option<Bound<'py, PyAny>>,
        threads: Option<u16>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (base, raised, started) = (self.0.clone(), Raised::default(), Instant::now());
        let (simulation, has_guests) = seat_bots(simulation, &listed(bots), &raised)?;
        // On one thread, a bot of Python's is asked in the same order each time.
        let report = interruptibly(py, threads.map_or(has_guests.into(), usize::from), move |stop| {
            simulation.run(&base, &others.iter().map(|(name, game)| (name.as_str(), game)).collect::<Vec<_>>(), stop)
        })?;
        raised.get().map_or(Ok(()), |error| Err(error.clone_ref(py)))?;
        to_python(py, &crate::cli::with_timing(report?, started.elapsed().as_secs_f64()))
    }
}

#[pymethods]
impl Game {
    /// The title on its `game` line.
    #[getter]
    fn title(&self) -> &str {
        &self.0.built.model().world.title
    }

    /// The players' names, in declared order.
    #[getter]
    fn players(&self) -> Vec<&str> {
        self.0.players()
    }

    /// The house rules that are on.
    #[getter]
    fn house_rules(&self) -> Vec<String> {
        self.0.built.model().houses.clone()
    }

    /// Sets up a game, with the deal that `houserule run --seed SEED` has.
    #[pyo3(signature = (seed = None))]
    fn start(&self, seed: Option<u64>) -> PyResult<Play> {
        Play::new(&self.0.built, self.0.start(any_seed(seed)?))
    }

    /// A built-in bot for this game, such as `ismcts:200`, `expert` or `strategy:NAME`.
    #[pyo3(signature = (name, seed = None))]
    fn bot(&self, name: &str, seed: Option<u64>) -> PyResult<BuiltInBot> {
        BuiltInBot::new(&self.0, name, any_seed(seed)?)
    }

    /// Plays many games, and gives what `houserule sim --json` prints.
    #[pyo3(signature = (games = None, seed = None, *, bots = None, swap_seats = false, threads = None))]
    fn simulate<'py>(
        &self,
        py: Python<'py>,
        games: Option<u64>,
        seed: Option<u64>,
        bots: Option<Bound<'py, PyAny>>,
        swap_seats: bool,
        threads: Option<u16>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let simulation = Simulation::of_any_length(games, any_seed(seed)?);
        self.study(py, Vec::new(), if swap_seats { simulation.swap_seats() } else { simulation }, bots, threads)
    }

    /// Plays this game and each named other on the same deals, and gives what `houserule compare --json` prints.
    #[pyo3(signature = (others, games = None, seed = None, *, bots = None, threads = None))]
    fn compare<'py>(
        &self,
        py: Python<'py>,
        others: &Bound<'py, PyDict>,
        games: Option<u64>,
        seed: Option<u64>,
        bots: Option<Bound<'py, PyAny>>,
        threads: Option<u16>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let named =
            |(name, game): (Bound<PyAny>, Bound<PyAny>)| Ok((name.extract()?, game.cast::<Self>()?.get().0.clone()));
        let others = others.iter().map(named).collect::<PyResult<Vec<_>>>()?;
        if others.is_empty() {
            return Err(Problems::error("there is no other game to compare this one with").into());
        }
        self.study(py, others, Simulation::of_any_length(games, any_seed(seed)?), bots, threads)
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        this
    }

    fn __repr__(&self) -> String {
        format!("<Game {:?} with {:?}>", self.title(), self.house_rules())
    }
}
