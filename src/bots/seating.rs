//! Seats bots at a game. Every front end and the lab drive them through here.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use typed_index_collections::TiVec;

use super::bot::{Bot, Choice, Opinion};
use super::budget::Budget;
use super::cfr::Cfr;
use super::command::Outside;
use super::expert::Expert;
use super::flat::Flat;
use super::ismcts::Ismcts;
use super::spec::Spec;
use crate::diagnostic::Diagnostic;
use crate::engine::Fidelity;
use crate::engine::{Advisor, Failure, GameInstance, Rng, Seat, TraceEvent};
use crate::game::Game;
use crate::model::PlayerId;

const LEGAL: &str = "a bot takes its keys from the legal moves";

/// A [`Choice`], with the move numbered for [`GameInstance::play`].
pub struct Decision {
    pub index: usize,
    pub opinion: Opinion,
}

/// A bot with its own random numbers.
pub struct Seated {
    /// It has the first say.
    strategy: Option<Box<Advisor>>,
    kind: Kind,
    name: String,
    game: Game,
    rng: Rng,
}

enum Kind {
    /// It needs no seat: it picks a number, just as the engine does when it plays a whole game itself.
    Random,
    Inside(Box<dyn Bot>),
    /// It alone is told what happens between its moves.
    Outside(Box<Outside>),
}

impl Seated {
    pub fn new(spec: &Spec, game: &Game, rng: Rng) -> Result<Self, Diagnostic> {
        let playouts = |name: &Option<String>| name.as_ref().map(|name| find_strategy(game, name)).transpose();
        let kind = match spec {
            Spec::Strategy(name, fallback) => {
                let strategy = Some(Box::new(Advisor::new(&game.program, find_strategy(game, name)?)));
                return Ok(Self { strategy, name: spec.to_string(), ..Self::new(fallback, game, rng)? });
            }
            Spec::Random => Kind::Random,
            Spec::Flat(budget, name) => Kind::Inside(Box::new(Flat::new(game, *budget, playouts(name)?))),
            Spec::Ismcts(budget, name) => Kind::Inside(Box::new(Ismcts::new(game, *budget, playouts(name)?))),
            Spec::Expert(budget, schooling) => {
                Kind::Inside(Box::new(Expert::new(game, budget.unwrap_or(Budget::USUAL), *schooling)))
            }
            Spec::Cfr => Kind::Inside(Box::new(Cfr::new(game))),
            Spec::Guest(guest) => Kind::Inside((guest.make)(game)),
            Spec::Command(line) => Kind::Outside(Box::new(Outside::start(line, game)?)),
        };
        Ok(Self { strategy: None, kind, name: spec.to_string(), game: game.clone(), rng })
    }

    /// Tells an outside bot what its player saw of the set-up or of a move, and the result if that ended the game.
    pub fn follow(&mut self, instance: &GameInstance, player: PlayerId, history: &[TraceEvent]) {
        if let Kind::Outside(bot) = &mut self.kind {
            bot.follow(instance, player, history);
        }
    }

    /// The game must be at a decision, and traced if the bot [needs that](Spec::needs_knowledge).
    ///
    /// It gives up a search or a wait once `stop` is set, and then must not play on in that game.
    pub fn decide(&mut self, instance: &GameInstance, stop: &AtomicBool) -> Result<Option<Decision>, Diagnostic> {
        let advised = self.advice(|strategy, rng| Ok(one_of(strategy.best_moves(instance, rng)?, rng)))?;
        self.decide_unless(advised, instance, stop)
    }

    /// The same, but quicker for a strategy. It leaves the game as it is.
    #[inline]
    pub fn decide_in(
        &mut self,
        instance: &mut GameInstance,
        stop: &AtomicBool,
    ) -> Result<Option<Decision>, Diagnostic> {
        let advised = self.advice(|strategy, rng| Ok(one_of(strategy.best_moves_in(instance, rng)?, rng)))?;
        self.decide_unless(advised, instance, stop)
    }

    #[inline(always)]
    fn decide_unless(
        &mut self,
        advised: Option<usize>,
        instance: &GameInstance,
        stop: &AtomicBool,
    ) -> Result<Option<Decision>, Diagnostic> {
        let opinion = Opinion {
            chances: None,
            fidelity: self.strategy.as_ref().map_or(Fidelity::Whole, |strategy| strategy.fidelity),
        };
        let Some(bot) = self.kind.bot().filter(|_| advised.is_none()) else {
            let index = advised.unwrap_or_else(|| instance.random_move(&mut self.rng).index);
            return Ok(Some(Decision { index, opinion }));
        };
        let seat = instance.to_move().and_then(|player| Seat::of(instance, player));
        let seat = seat.ok_or_else(|| Diagnostic::unplaced("there is no move to choose"))?;
        let Some(choice) = bot.choose(&seat, &mut self.rng, stop)? else { return Ok(None) };
        Ok(Some(match choice {
            Choice::Number(0, opinion) if instance.move_count() == 1 => Decision { index: 0, opinion },
            Choice::Like(key, opinion) => Decision { index: Seat::move_like(instance, key).expect(LEGAL), opinion },
            Choice::Number(number, opinion) => Decision { index: Seat::move_number(instance, number), opinion },
            Choice::Text(text) => {
                let (player, name) = (&self.game.model().world.players[seat.player()].name, &self.name);
                let illegal =
                    || Diagnostic::unplaced(format!("{player}'s bot `{name}` played `{text}`, which is not legal"));
                Decision { index: instance.notation().find(&text).ok_or_else(illegal)?, opinion }
            }
        }))
    }

    /// One of the moves that its strategy likes best, if it has one with a line for any.
    #[inline(always)]
    fn advice(
        &mut self,
        best: impl FnOnce(&mut Advisor, &mut Rng) -> Result<Option<usize>, Failure>,
    ) -> Result<Option<usize>, Diagnostic> {
        let Some(strategy) = &mut self.strategy else { return Ok(None) };
        best(strategy, &mut self.rng).map_err(|failure| self.game.explain_strategy(failure))
    }

    /// Its move as text, for a caller that has only the seat.
    pub fn choose(&mut self, seat: &Seat, stop: &AtomicBool) -> Result<String, Diagnostic> {
        if !seat.is_in(&self.game.program) {
            return Err(Diagnostic::unplaced("this bot was made for another game"));
        } else if seat.move_count() == 0 {
            return Err(Diagnostic::unplaced("this seat has no move to choose"));
        } else if let Some(number) = self.advice(|strategy, rng| Ok(one_of(&strategy.best_choices(seat, rng)?, rng)))? {
            return Ok(seat.move_texts().swap_remove(number));
        }
        let Some(bot) = self.kind.bot() else {
            return Ok(seat.sorted_move_texts().swap_remove(self.rng.below(seat.move_count() as u64) as usize));
        };
        Ok(match bot.choose(seat, &mut self.rng, stop)?.ok_or_else(|| Diagnostic::unplaced("the bot was stopped"))? {
            Choice::Number(number, _) => seat.move_texts().swap_remove(number),
            Choice::Like(key, _) => seat.text_like(key).expect(LEGAL),
            Choice::Text(text) => text,
        })
    }
}

fn one_of(best: &[usize], rng: &mut Rng) -> Option<usize> {
    (!best.is_empty()).then(|| best[rng.below(best.len() as u64) as usize])
}

pub fn find_strategy(game: &Game, name: &str) -> Result<usize, Diagnostic> {
    let names = || game.model().strategies.iter().map(|strategy| &strategy.name);
    names().position(|known| known == name).ok_or_else(|| {
        let error = Diagnostic::unplaced(format!("this game has no strategy called `{name}`"));
        error.suggest_or_list(name, "strategies", names())
    })
}

impl Kind {
    fn bot(&mut self) -> Option<&mut dyn Bot> {
        match self {
            Kind::Random => None,
            Kind::Inside(bot) => Some(&mut **bot),
            Kind::Outside(bot) => Some(&mut **bot),
        }
    }
}

/// Each player's bot. A person has none.
pub struct Bots(pub TiVec<PlayerId, Option<Seated>>);

impl Bots {
    /// They are ready once they [`Self::begin`] a game.
    pub fn new<'a>(game: &Game, specs: impl IntoIterator<Item = Option<&'a Spec>>) -> Result<Self, Diagnostic> {
        let seated = |spec: Option<&Spec>| spec.map(|spec| Seated::new(spec, game, Rng::for_chance(0, 0))).transpose();
        specs.into_iter().map(seated).collect::<Result<_, _>>().map(Self)
    }

    pub fn plays(&self, player: PlayerId) -> bool {
        self.0[player].is_some()
    }

    fn each(&mut self) -> impl Iterator<Item = (PlayerId, &mut Seated)> {
        self.0.iter_mut_enumerated().filter_map(|(player, seated)| Some((player, seated.as_mut()?)))
    }

    /// Readies them for game `number` of the seed.
    pub fn begin(&mut self, seed: u64, number: u64) {
        for (player, seated) in self.each() {
            seated.rng = Rng::for_player(seed, number, player);
            seated.kind.bot().into_iter().for_each(|bot| bot.begin(number));
            seated.strategy.iter_mut().for_each(|strategy| strategy.imaginer.forget());
        }
    }

    /// [`Seated::follow`] for each of them.
    pub fn follow(&mut self, instance: &GameInstance, history: &[TraceEvent]) {
        self.each().for_each(|(player, seated)| seated.follow(instance, player, history));
    }

    /// Tells them what has happened, which nobody else may need to hear.
    #[inline(always)]
    pub fn catch_up(&mut self, instance: &mut GameInstance) {
        if instance.is_traced() {
            let history = instance.take_history();
            self.follow(instance, &history);
        }
    }

    /// Catches up, and has the player to move decide. Gives nothing if the game is over, or `stop` is set.
    #[inline(always)]
    pub fn next_move(
        &mut self,
        instance: &mut GameInstance,
        stop: &AtomicBool,
    ) -> Result<Option<(PlayerId, Decision)>, Diagnostic> {
        self.catch_up(instance);
        let (Some(player), false) = (instance.to_move(), stop.load(Relaxed)) else { return Ok(None) };
        let decision = self.0[player].as_mut().map_or(Ok(None), |bot| bot.decide_in(instance, stop))?;
        Ok(decision.map(|decision| (player, decision)))
    }

    /// [`Seated::decide`] for the player to move. Gives nothing if no bot is to move.
    pub fn decide(&mut self, instance: &GameInstance, stop: &AtomicBool) -> Result<Option<Decision>, Diagnostic> {
        instance.to_move().and_then(|player| self.0[player].as_mut()).map_or(Ok(None), |bot| bot.decide(instance, stop))
    }
}
