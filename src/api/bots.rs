//! Using the built-in bots, and writing others.

use std::sync::Arc;

use serde_json::Value as Json;

use super::{Game, Play};
use crate::bots::{Seated, Spec};
use crate::diagnostic::{Diagnostic, Problems};
use crate::engine::chance::Stream;

/// Something that chooses moves. It is given a [`Seat`], so it cannot see what its player cannot.
///
/// ```
/// use houserule::{Bot, Options, Problems, Rules, Seat};
///
/// /// Takes a move that wins at once in one imagined deal, or else the first.
/// struct Greedy;
///
/// impl Bot for Greedy {
///     fn choose(&mut self, seat: &Seat) -> Result<String, Problems> {
///         let moves = seat.legal_moves();
///         let wins = |text: &&String| {
///             let mut imagined = seat.imagine(1);
///             imagined.play(text).is_ok() && imagined.result().is_some_and(|end| end["outcome"] == "won")
///         };
///         Ok(moves.iter().find(wins).unwrap_or(&moves[0]).clone())
///     }
/// }
///
/// let game = Rules::load("connect-four")?.build(&Options::default())?;
/// let mut bots = [Box::new(Greedy), game.bot("ismcts:500", 7)?];
/// let mut play = game.start(7);
/// while let Some(seat) = play.seat() {
///     let text = bots[seat.player()].choose(&seat)?;
///     play.play(&text)?;
/// }
/// assert_eq!(play.result().unwrap()["winners"][0], "yellow");
/// # Ok::<(), Problems>(())
/// ```
pub trait Bot {
    /// The text of one of the seat's legal moves.
    fn choose(&mut self, seat: &Seat) -> Result<String, Problems>;
}

/// One player's side of a decision.
pub struct Seat<'a> {
    play: &'a Play,
    player: usize,
}

impl Play {
    /// The seat of whoever must choose a move.
    pub fn seat(&self) -> Option<Seat<'_>> {
        self.to_move().map(|player| Seat { play: self, player })
    }
}

impl Seat<'_> {
    /// The player, as an index into [`Game::players`].
    pub fn player(&self) -> usize {
        self.player
    }

    /// The cards and variables as the player knows them.
    pub fn view(&self) -> Json {
        self.play.view(Some(self.player))
    }

    /// The texts of the legal moves, sorted.
    pub fn legal_moves(&self) -> Vec<String> {
        self.play.legal_moves()
    }

    /// A game to try moves in, with all that the player cannot know dealt afresh. See [`Play::redealt`].
    pub fn imagine(&self, seed: u64) -> Play {
        self.play.redealt(self.player, seed)
    }
}

pub(super) fn parse_bot(name: &str) -> Result<Spec, Problems> {
    let spec: Spec = name.parse().map_err(Diagnostic::unplaced)?;
    if spec.is_outside() {
        return Err(Diagnostic::unplaced("the library starts no programs").hint("implement `Bot` instead").into());
    }
    Ok(spec)
}

impl Game {
    /// A bot for this game, named as for `--bots`, other than `cmd:`. One seed gives one sequence of choices, unless its budget is a time.
    pub fn bot(&self, name: &str, seed: u64) -> Result<Box<dyn Bot>, Problems> {
        let stream = Stream::for_player(seed, 1, 0);
        let seated = Seated::new(&parse_bot(name)?, &self.0, stream.clone())?;
        Ok(Box::new(BuiltIn { game: self.0.clone(), seated, stream }))
    }
}

struct BuiltIn {
    game: crate::game::Game,
    seated: Seated,
    stream: Stream,
}

impl Bot for BuiltIn {
    fn choose(&mut self, seat: &Seat) -> Result<String, Problems> {
        if !Arc::ptr_eq(&self.game.program, &seat.play.game.program) {
            return Err(Diagnostic::unplaced("this bot was made for another game").into());
        }
        if self.seated.is_random() {
            // The table's order of moves can depend on hidden cards. The sorted texts cannot.
            return Ok(seat.legal_moves().swap_remove(self.stream.below(seat.play.table.move_count() as u64) as usize));
        }
        let index = self.seated.decide(&seat.play.table)?.index;
        Ok(seat.play.table.move_texts().swap_remove(index))
    }
}
