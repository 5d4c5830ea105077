//! One game in progress, as its referee has it and as one player does.

use std::fmt;

use serde_json::Value as Json;

use super::Game;
use crate::diagnostic::Problems;
use crate::engine::{GameInstance, Rng, View};
use crate::model::PlayerId;
use crate::session::{Session, chance};
use crate::{engine, game, render};

/// One game in progress, with nothing hidden. Pass a player only their [`Seat`].
///
/// A clone has the same luck to come, so keep one to undo a move.
///
/// ```
/// use houserule::{Options, Rules};
///
/// let mut play = Rules::load("tic-tac-toe")?.build(&Options::default())?.start(1);
/// for cell in ["a1", "a2", "b1", "b2"] {
///     play.play(&format!("mark {cell}"))?;
/// }
/// assert!(play.play("mark a1").is_err());
/// play.play("mark c1")?;
/// assert_eq!(play.winners(), [0]);
/// assert_eq!(play.result().unwrap()["winners"][0], "x");
/// # Ok::<(), houserule::Problems>(())
/// ```
#[derive(Clone)]
pub struct Play(pub(crate) Session);

/// One player's side of a game. It has no way to anything that they cannot know.
///
/// ```
/// use houserule::{Options, Rules};
///
/// let play = Rules::load("kuhn-poker")?.build(&Options::default())?.start(1);
/// let seat = play.seat_of(1).unwrap();
/// assert_eq!(seat.view()["zones"]["p1.hand"][0], "?");
/// assert_eq!(seat.view()["zones"]["p2.hand"], play.state()["zones"]["p2.hand"]);
/// assert!(seat.legal_moves().is_empty());
/// assert_eq!(seat.imagine(5).seat_of(1).unwrap().view(), seat.view());
/// # Ok::<(), houserule::Problems>(())
/// ```
pub struct Seat<'a> {
    pub(crate) game: &'a game::Game,
    pub(crate) inner: engine::Seat<'a>,
}

impl Game {
    /// Sets up a game with the deal that `houserule run --seed SEED` has.
    pub fn start(&self, seed: u64) -> Play {
        self.begin(Some(Rng::for_chance(seed, 1)))
    }

    /// Sets up a game that waits at each shuffle, pick or roll for [`Play::settle`].
    ///
    /// ```
    /// use houserule::{Options, Rules};
    ///
    /// let mut play = Rules::load("kuhn-poker")?.build(&Options::default())?.start_with_manual_chance();
    /// assert_eq!(play.chance().unwrap()["kind"], "shuffle");
    /// play.settle(&["JS", "QS", "KS"])?;
    /// assert_eq!(play.state()["zones"]["p1.hand"][0], "KS");
    /// # Ok::<(), houserule::Problems>(())
    /// ```
    pub fn start_with_manual_chance(&self) -> Play {
        self.begin(None)
    }

    fn begin(&self, chance: Option<Rng>) -> Play {
        let mut instance = GameInstance::traced(&self.built.program);
        instance.set_limits(self.options.limits);
        instance.begin(chance);
        Play(Session::without_past(&self.built, instance))
    }
}

impl Play {
    /// The player who must choose a move, unless the game is over or waits for chance.
    pub fn to_move(&self) -> Option<usize> {
        self.0.to_move().map(PlayerId::index)
    }

    /// The texts of that player's legal moves, sorted.
    pub fn legal_moves(&self) -> Vec<String> {
        self.0.legal_moves()
    }

    /// Makes a move, and gives its text as each player saw it. An illegal move changes nothing, and the error says why not.
    pub fn play(&mut self, text: &str) -> Result<Vec<String>, Problems> {
        self.0.play(text).map_err(|reason| self.0.game().problems(vec![reason]))?;
        Ok(self.0.last_move_as_seen().collect())
    }

    /// The chance event that the game waits at, as `houserule engine` describes one.
    pub fn chance(&self) -> Option<Json> {
        chance::event(&self.0.game().model().world, self.0.instance())
    }

    /// Settles that event: a shuffle by its cards from bottom to top, a pick or a roll by the one thing that comes up.
    pub fn settle(&mut self, outcome: &[&str]) -> Result<(), Problems> {
        Ok(self.0.settle(outcome.iter().copied())?)
    }

    /// The cards and variables, as in `houserule run --json`.
    pub fn state(&self) -> Json {
        render::json::state(&self.0.game().model().world, &View::of(self.0.instance(), None))
    }

    /// The players who have won. There are none until the game is over, and none in a draw.
    pub fn winners(&self) -> Vec<usize> {
        self.0.instance().outcome().map_or(Vec::new(), |outcome| outcome.winners().iter().collect())
    }

    /// Once the game is over, its `outcome`, `winners`, `reason`, `scores` and so on, as `houserule engine` gives them.
    pub fn result(&self) -> Option<Json> {
        crate::protocol::result(self.0.game(), self.0.instance())
    }

    /// The seat of whoever must choose a move.
    pub fn seat(&self) -> Option<Seat<'_>> {
        self.seat_of(self.to_move()?)
    }

    /// That player's seat, if the game has such a player.
    pub fn seat_of(&self, player: usize) -> Option<Seat<'_>> {
        let player = self.0.game().model().world.players.keys().nth(player)?;
        Some(Seat { game: self.0.game(), inner: engine::Seat::of(self.0.instance(), player)? })
    }
}

impl Seat<'_> {
    /// The player, as an index into [`Game::players`].
    pub fn player(&self) -> usize {
        self.inner.player().index()
    }

    /// The cards and variables as the player knows them, with `?` for any other card.
    pub fn view(&self) -> Json {
        render::json::state(&self.game.model().world, &self.inner.view())
    }

    /// The texts of the player's legal moves, sorted. There are none unless they are to move.
    pub fn legal_moves(&self) -> Vec<String> {
        self.inner.sorted_move_texts()
    }

    /// A game to try moves in, which the player could not tell from the true one.
    ///
    /// All that they cannot know is dealt afresh from the seed, and so is all luck to come. Others who have chosen in
    /// secret choose again, so the player may not be the first to move in it.
    ///
    /// Where rules keep secrets, the search for such a game can run out of time. It then gives one that agrees with the
    /// player only up to some earlier move, and never the true one.
    pub fn imagine(&self, seed: u64) -> Play {
        Play(Session::without_past(self.game, self.inner.imagine(seed).unwrap_or_else(|nearest| *nearest)))
    }

    /// Like [`Self::imagine`], but it gives nothing if no such game is found.
    pub fn try_imagine(&self, seed: u64) -> Option<Play> {
        Some(Play(Session::without_past(self.game, self.inner.imagine(seed).ok()?)))
    }
}

impl fmt::Debug for Play {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Play")
            .field("status", &render::status(self.0.game(), self.0.instance()))
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Seat<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Seat").field("player", &self.player()).finish_non_exhaustive()
    }
}
