//! Using the built-in bots, and writing others.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Game, Seat};
use crate::bots::{self, Choice, Guest, Seated, Spec};
use crate::diagnostic::{Diagnostic, Problems};
use crate::engine::{self, Rng};
use crate::game;
use crate::model::PlayerId;

/// Something that chooses moves. It is given a [`Seat`], so it cannot see what its player cannot.
///
/// ```
/// use houserule::{Bot, Options, Problems, Rules, Seat, Simulation};
///
/// /// Takes a move that wins at once in one imagined deal, or else the first.
/// struct Greedy;
///
/// impl Bot for Greedy {
///     fn choose(&mut self, seat: &Seat) -> Result<String, Problems> {
///         let moves = seat.legal_moves();
///         let wins = |text: &&String| {
///             let mut imagined = seat.imagine(1);
///             imagined.play(text).is_ok() && imagined.winners().contains(&seat.player())
///         };
///         moves.iter().find(wins).or(moves.first()).cloned().ok_or_else(|| Problems::error("it is not my move"))
///     }
/// }
///
/// // One game, move by move.
/// let game = Rules::load("connect-four")?.build(&Options::default())?;
/// let mut bots = [Box::new(Greedy), game.bot("ismcts:500", 7)?];
/// let mut play = game.start(7);
/// while let Some(seat) = play.seat() {
///     let text = bots[seat.player()].choose(&seat)?;
///     play.play(&text)?;
/// }
/// assert_eq!(play.winners(), [1]);
///
/// // Many games, on all cores.
/// let simulation = Simulation::new(100, 7).define_bot("greedy", |_seed| Greedy).bots(&["greedy", "random"]);
/// let report = game.simulate(&simulation.swap_seats())?;
/// assert!(report["bot_wins"]["greedy"].as_u64() > report["bot_wins"]["random"].as_u64());
/// # Ok::<(), Problems>(())
/// ```
pub trait Bot: Send {
    /// The text of one of the seat's legal moves.
    fn choose(&mut self, seat: &Seat) -> Result<String, Problems>;
}

impl<B: Bot + ?Sized> Bot for Box<B> {
    fn choose(&mut self, seat: &Seat) -> Result<String, Problems> {
        (**self).choose(seat)
    }
}

pub(crate) fn parse_bot(name: &str) -> Result<Spec, Problems> {
    let spec: Spec = name.parse().map_err(Diagnostic::unplaced)?;
    if spec.is_outside() {
        return Err(Diagnostic::unplaced("the library starts no programs").hint("implement `Bot` instead").into());
    }
    Ok(spec)
}

/// Seats a user's bots. Each game gets a new one, so that no game depends on those that its thread played before.
pub(super) fn guest<B: Bot + 'static>(name: &str, make: impl Fn(u64) -> B + Send + Sync + 'static) -> Guest {
    let (own_name, make) = (name.to_string(), Arc::new(make));
    let adapter = move |game: &game::Game| -> Box<dyn bots::Bot> {
        Box::new(Adapter { name: own_name.clone(), game: game.clone(), make: make.clone(), bot: None })
    };
    Guest { name: name.to_string(), make: Arc::new(adapter) }
}

struct Adapter<B> {
    name: String,
    game: game::Game,
    make: Arc<dyn Fn(u64) -> B + Send + Sync>,
    /// It is made at its first move of each game.
    bot: Option<B>,
}

impl<B: Bot> bots::Bot for Adapter<B> {
    fn choose(&mut self, seat: &engine::Seat, rng: &mut Rng, _: &AtomicBool) -> Result<Option<Choice>, Diagnostic> {
        let bot = self.bot.get_or_insert_with(|| (self.make)(rng.below(u64::MAX)));
        let player = &self.game.model().world.players[seat.player()].name;
        let text = bot.choose(&Seat { game: &self.game, inner: *seat }).map_err(|problems| Diagnostic {
            details: problems.to_string().lines().map(String::from).collect(),
            ..Diagnostic::unplaced(format!("{player}'s bot `{}` failed", self.name))
        })?;
        Ok(Some(Choice::Text(text)))
    }

    fn begin(&mut self, _: u64) {
        self.bot = None;
    }
}

impl Game {
    /// A built-in bot for this game: `random`, `flat:N`, `ismcts:N`, `expert:N`, `cfr` or `strategy:NAME`.
    ///
    /// One seed gives one sequence of choices, unless `N` is a time such as `50ms`.
    pub fn bot(&self, name: &str, seed: u64) -> Result<Box<dyn Bot>, Problems> {
        Ok(Box::new(BuiltIn(self.seated(name, seed)?)))
    }

    pub(crate) fn seated(&self, name: &str, seed: u64) -> Result<Seated, Problems> {
        Ok(Seated::new(&parse_bot(name)?, &self.built, Rng::for_player(seed, 1, PlayerId::default()))?)
    }
}

struct BuiltIn(Seated);

impl Bot for BuiltIn {
    fn choose(&mut self, seat: &Seat) -> Result<String, Problems> {
        Ok(self.0.choose(&seat.inner, &AtomicBool::new(false))?)
    }
}
