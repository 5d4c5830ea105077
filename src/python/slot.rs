//! One place in a batch, where game after game is played.

use std::sync::Arc;

use super::errors::{IllegalMove, exception};
use super::play::check_for_failure;
use crate::api;
use crate::diagnostic::{Diagnostic, Problems};
use crate::engine::{Episode, Outcome, Spaces};
use crate::model::PlayerId;

/// Games in a row that may end before anyone has chosen.
const MOST_EMPTY_GAMES: usize = 1_000;

/// What all the slots of a batch share.
#[derive(Clone)]
pub struct Terms {
    pub game: api::Game,
    pub spaces: Arc<Spaces>,
    pub seed: u64,
    pub slots: u64,
    pub is_for_score: bool,
}

#[derive(Clone)]
pub struct Slot {
    pub episode: Episode,
    /// The number of its next game. Game `k` of a seed is played in slot `(k - 1) % slots`.
    pub next: u64,
}

impl Terms {
    pub fn new(game: &api::Game, slots: usize, reward: &str) -> pyo3::PyResult<Self> {
        let (game, spaces) = (game.clone(), Arc::new(Spaces::new(&game.built.program)));
        let most = crate::limits::BATCH_GAMES.min(crate::limits::BATCH_NUMBERS / spaces.observer.size());
        let fault = match reward {
            _ if !(1..=most).contains(&slots) => format!("a batch of this game has from 1 to {most} games"),
            "score" if game.built.model().world.score_variable().is_none() => {
                "this game declares no `score`".to_string()
            }
            "score" | "outcome" => {
                return Ok(Self {
                    game,
                    spaces,
                    seed: super::game::any_seed(None)?,
                    slots: slots as u64,
                    is_for_score: reward == "score",
                });
            }
            _ => "the reward is \"outcome\" or \"score\"".to_string(),
        };
        Err(pyo3::exceptions::PyValueError::new_err(fault))
    }

    pub fn slot(&self, index: usize) -> Slot {
        Slot { episode: Episode::new(&self.spaces, self.game.options.limits), next: index as u64 + 1 }
    }
}

impl Slot {
    /// Gives who is to move in the next game that has a move.
    pub fn begin(&mut self, terms: &Terms) -> Result<PlayerId, Problems> {
        for _ in 0..MOST_EMPTY_GAMES {
            self.episode.begin(terms.seed, self.next);
            self.next += terms.slots;
            if let Some(mover) = self.mover(terms)? {
                return Ok(mover);
            }
        }
        Err(Problems::error("this game ends before any player has a choice to make"))
    }

    /// There is none once the game is over.
    #[inline]
    pub fn mover(&self, terms: &Terms) -> Result<Option<PlayerId>, Problems> {
        match self.episode.instance().to_move() {
            None => check_for_failure(&terms.game.built, self.episode.instance()).map(|()| None),
            mover => Ok(mover),
        }
    }

    /// Of a game that is over: each player's reward, and whether its rules ended it.
    pub fn ending(&self, terms: &Terms) -> (impl Iterator<Item = f32>, bool) {
        let instance = self.episode.instance();
        let reward = move |player: PlayerId| match instance.outcome() {
            _ if terms.is_for_score => instance.score(player).unwrap_or(0) as f32,
            Some(outcome) if outcome.winners().contains(player) => 1.0,
            Some(outcome) if outcome.is_loss() || !outcome.winners().is_empty() => -1.0,
            _ => 0.0,
        };
        (instance.world().players.keys().map(reward), matches!(instance.outcome(), Some(Outcome::Ended { .. })))
    }

    pub fn refusal(&self, terms: &Terms, action: i64, place: &str) -> pyo3::PyErr {
        let names = terms.spaces.vocabulary.names.iter().enumerate().filter(|(token, _)| self.episode.allows(*token));
        let hint = match names.map(|(token, name)| format!("{token} ({name})")).collect::<Vec<_>>() {
            none if none.is_empty() => "no game is under way, so call `reset`".to_string(),
            allowed => format!("the mask has {}", allowed.join(", ")),
        };
        exception::<IllegalMove>(
            &Diagnostic::unplaced(format!("action {action} is not allowed{place}")).hint(hint).into(),
        )
    }
}
