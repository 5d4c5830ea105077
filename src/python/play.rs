//! One game in progress, and one player's side of it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use super::errors::{IllegalMove, exception, to_python};
use crate::diagnostic::{Diagnostic, Problems};
use crate::engine::{GameInstance, KeptSeat, Outcome, View};
use crate::game::Game;
use crate::model::PlayerId;
use crate::{api, render};

/// One game in progress, with nothing hidden. Give a player only their `Seat`.
#[pyclass(frozen, module = "houserule")]
pub struct Play {
    game: Game,
    play: Arc<Mutex<api::Play>>,
}

/// One player's side of a game. It has no way to anything that they cannot know.
#[pyclass(frozen, module = "houserule")]
#[derive(Clone)]
pub struct Seat {
    game: Game,
    source: Source,
}

#[derive(Clone)]
enum Source {
    /// It follows the game.
    Live(Arc<Mutex<api::Play>>, usize),
    /// A bot in a simulation may hold on to its seat after the move.
    Kept(Arc<KeptSeat>),
}

/// A rule that has failed is an error, and no way for a game to end.
pub fn check_for_failure(game: &Game, instance: &GameInstance) -> Result<(), Problems> {
    match instance.outcome() {
        Some(Outcome::Failed(failure)) => Err(game.problems(vec![failure.explain(&game.program, &game.sources)])),
        _ => Ok(()),
    }
}

pub fn drawing(instance: &GameInstance, viewer: Option<PlayerId>) -> String {
    anstream::adapter::strip_str(&render::board::draw(instance.world(), &View::of(instance, viewer)).join("\n"))
        .to_string()
}

impl Play {
    pub fn new(game: &Game, play: api::Play) -> PyResult<Self> {
        check_for_failure(game, play.0.instance())?;
        Ok(Self { game: game.clone(), play: Arc::new(Mutex::new(play)) })
    }

    fn lock(&self, py: Python) -> MutexGuard<'_, api::Play> {
        self.play.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    fn name(&self, player: usize) -> String {
        self.game.model().world.players.raw[player].name.clone()
    }
}

#[pymethods]
impl Play {
    /// The player who must choose a move, or `None` once the game is over.
    #[getter]
    fn to_move(&self, py: Python) -> Option<String> {
        self.lock(py).to_move().map(|player| self.name(player))
    }

    /// Those who have won. There are none until the game is over, and none in a draw.
    #[getter]
    fn winners(&self, py: Python) -> Vec<String> {
        self.lock(py).winners().into_iter().map(|player| self.name(player)).collect()
    }

    /// The texts of the legal moves, sorted.
    fn legal_moves(&self, py: Python) -> Vec<String> {
        self.lock(py).legal_moves()
    }

    /// Makes a move. An illegal one changes nothing, and `IllegalMove` says why not.
    fn play(&self, py: Python, r#move: &str) -> PyResult<()> {
        let mut play = self.lock(py);
        play.play(r#move).map_err(|problems| exception::<IllegalMove>(&problems))?;
        Ok(check_for_failure(&self.game, play.0.instance())?)
    }

    /// The cards and variables, as in `houserule run --json`.
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.lock(py).state())
    }

    /// The same as that player knows them, with `?` for any other card.
    fn view<'py>(&self, py: Python<'py>, player: &str) -> PyResult<Bound<'py, PyAny>> {
        self.seat(py, Some(player))?.view(py)
    }

    /// Once the game is over, its `outcome`, `winners`, `reason`, `scores` and so on.
    fn result<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.lock(py).result())
    }

    /// That player's seat, or else the mover's. It follows the game.
    #[pyo3(signature = (player = None))]
    fn seat(&self, py: Python, player: Option<&str>) -> PyResult<Seat> {
        let player = match player {
            Some(name) => render::find_player(&self.game, name).map(PlayerId::index),
            None => {
                self.lock(py).to_move().ok_or_else(|| Diagnostic::unplaced("nobody is to move, so name the player"))
            }
        };
        Ok(Seat { game: self.game.clone(), source: Source::Live(self.play.clone(), player.map_err(Problems::from)?) })
    }

    /// A copy with the same luck to come.
    fn clone(&self, py: Python) -> Self {
        Self { game: self.game.clone(), play: Arc::new(Mutex::new(self.lock(py).clone())) }
    }

    fn __copy__(&self, py: Python) -> Self {
        self.clone(py)
    }

    fn __deepcopy__(&self, py: Python, _memo: &Bound<PyAny>) -> Self {
        self.clone(py)
    }

    fn __str__(&self, py: Python) -> String {
        drawing(self.lock(py).0.instance(), None)
    }

    fn __repr__(&self, py: Python) -> String {
        format!(
            "<Play of {}: {}>",
            self.game.model().world.title,
            render::status(&self.game, self.lock(py).0.instance())
        )
    }
}

impl Seat {
    pub fn keep(seat: &api::Seat) -> Self {
        Self { game: seat.game.clone(), source: Source::Kept(Arc::new(KeptSeat::of(&seat.inner))) }
    }

    /// It waits for any bot that is thinking about the game, so it must be called without the GIL.
    pub fn with<T>(&self, look: impl FnOnce(&api::Seat) -> T) -> T {
        match &self.source {
            Source::Kept(kept) => look(&api::Seat { game: &self.game, inner: kept.seat() }),
            Source::Live(play, player) => {
                let play = play.lock().unwrap_or_else(PoisonError::into_inner);
                look(&play.seat_of(*player).expect("a seat is made only for a player of its game"))
            }
        }
    }
}

#[pymethods]
impl Seat {
    /// The player's name.
    #[getter]
    fn player(&self, py: Python) -> String {
        self.game.model().world.players.raw[py.detach(|| self.with(|seat| seat.player()))].name.clone()
    }

    /// The cards and variables as the player knows them, with `?` for any other card.
    fn view<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &py.detach(|| self.with(|seat| seat.view())))
    }

    /// The texts of the player's legal moves, sorted. There are none unless they are to move.
    fn legal_moves(&self, py: Python) -> Vec<String> {
        py.detach(|| self.with(|seat| seat.legal_moves()))
    }

    /// A game to try moves in, with all that the player cannot know dealt afresh from the seed.
    fn imagine(&self, py: Python, seed: u64) -> PyResult<Play> {
        Play::new(&self.game, py.detach(|| self.with(|seat| seat.imagine(seed))))
    }
}
