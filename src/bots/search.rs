//! What `flat` and `ismcts` share: a determinizer, a reward, a budget, and how each of the seat's moves has done.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use typed_index_collections::{TiSlice, TiVec};

use super::bot::{Choice, Opinion};
use super::budget::Budget;
use super::playout::Playout;
use super::reward::{Outset, Reward};
use super::spread::Spread;
use crate::diagnostic::Diagnostic;
use crate::engine::{
    Advisor, Attention, Determinizer, Failure, Fidelity, GameInstance, Key, KeyMap, Privacy, Rng, Seat,
};
use crate::game::Game;
use crate::model::PlayerId;

/// Where the searcher has cards to hide, one imagined game in so many is a decoy.
const GAMES_PER_DECOY: u64 = 3;
/// Until a search has so many, it can spare none to learn more than which of its own moves does best.
const FIRST_GAMES_PER_MOVE: u64 = 25;
/// The standard errors by which a move must beat the strategy's own.
const PROOF: f64 = 2.0;

pub struct Search {
    game: Game,
    determinizer: Determinizer,
    reward: Reward,
    budget: Budget,
    playout: Playout,
}

/// What one imagined game is for.
#[derive(Clone, Copy, Default)]
pub struct Purpose {
    pub searcher: PlayerId,
    /// Whether the searcher's own cards have been dealt afresh.
    pub is_decoy: bool,
    /// Whether the others may learn from it, without coming to know the searcher's secrets.
    pub teaches_others: bool,
    /// Whether the search is past its first games.
    pub is_late: bool,
}

/// How a bot plays the beginning of each imagined game.
pub trait Policy {
    /// Whether the other players in its imagined games learn.
    const MODELS_OTHERS: bool;

    /// What it needs the players of an imagined game to take in.
    fn attention(&self, _is_late: bool) -> Attention {
        Attention::Nothing
    }

    /// Plays for as long as it has an opinion, and gives the key of the searcher's first move.
    fn lead(
        &mut self,
        instance: &mut GameInstance,
        purpose: Purpose,
        playout: &mut Playout,
        rng: &mut Rng,
    ) -> Result<Option<Key>, Failure>;

    /// Hears what the game came to be worth to each player.
    fn learn(&mut self, value: &TiSlice<PlayerId, f64>);

    /// What makes a move the best. `spread` is the standard deviation of a game's value.
    fn merit(&self, stats: &MoveStats, spread: f64) -> (f64, f64);
}

#[derive(Default)]
pub struct MoveStats {
    pub value: Spread,
    /// The mean of the same values, each weighted by how late it came.
    pub lately: f64,
    wins: Vec<f64>,
    /// How often the strategy would have made it.
    advised: u64,
}

impl Search {
    pub fn new(game: &Game, budget: Budget, strategy: Option<usize>) -> Self {
        let playout = Playout::new(strategy.map(|strategy| Advisor::new(&game.program, strategy)));
        Self {
            game: game.clone(),
            determinizer: Determinizer::new(&game.program),
            reward: Reward::new(game),
            budget,
            playout,
        }
    }

    /// Readies it for another game.
    pub fn begin(&mut self) {
        self.determinizer.imaginer.forget();
    }

    pub fn choose<P: Policy>(
        &mut self,
        seat: &Seat,
        policy: &mut P,
        rng: &mut Rng,
        stop: &AtomicBool,
    ) -> Result<Option<Choice>, Diagnostic> {
        if seat.move_count() == 1 {
            return Ok(Some(Choice::Number(0, Opinion::default())));
        }
        let at_random = |rng: &mut Rng, fidelity| {
            Choice::Number(rng.below(seat.move_count() as u64) as usize, Opinion { chances: None, fidelity })
        };
        let started = Instant::now();
        let Some((keys, fidelity)) = self.determinizer.sit(seat, rng) else {
            return Ok(Some(at_random(rng, Fidelity::Lacking)));
        };
        let tried = self.imagine(policy, (seat.player(), keys.into_iter().zip(0..).collect()), (started, stop), rng);
        let Some(tried) = tried.map_err(|failure| self.game.explain_strategy(failure))? else { return Ok(None) };
        Ok(Some(match best(policy, &tried, rng) {
            Some(number) => {
                let MoveStats { value, wins, .. } = &tried[&number];
                let has_chances = value.count > 0.0 && !self.playout.has_estimate();
                let chances = has_chances.then(|| wins.iter().map(|wins| wins / value.count).collect());
                Choice::Number(number, Opinion { chances, fidelity })
            }
            None => at_random(rng, fidelity),
        }))
    }

    /// `numbers` has the seat's number for each key. Gives nothing if it is stopped.
    fn imagine<P: Policy>(
        &mut self,
        policy: &mut P,
        (searcher, numbers): (PlayerId, KeyMap<usize>),
        (started, stop): (Instant, &AtomicBool),
        rng: &mut Rng,
    ) -> Result<Option<BTreeMap<usize, MoveStats>>, Failure> {
        let (players, privacy) = (self.game.program.layout.players, self.determinizer.privacy());
        let (mut outset, mut value): (Option<Outset>, _) = (None, TiVec::from(vec![0.0; players]));
        let (mut tried, mut spent, mut games, mut keys) = (BTreeMap::<usize, MoveStats>::new(), 0, 0, Vec::new());
        self.playout.begin(players, rng);
        while !self.budget.is_spent(spent, started) {
            // The best move so far is not the one that this bot would play.
            if stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            games += 1;
            let is_late = games > FIRST_GAMES_PER_MOVE * numbers.len() as u64;
            let is_decoy = P::MODELS_OTHERS && privacy == Privacy::Cards && is_late && games % GAMES_PER_DECOY == 0;
            let deal = if is_decoy { Determinizer::decoy } else { Determinizer::deal };
            let attention = if self.playout.has_strategy() { Attention::News } else { policy.attention(is_late) };
            let instance = deal(&mut self.determinizer, self.reward.horizon, attention, rng);
            let (outset, offered) =
                (outset.get_or_insert_with(|| self.reward.outset(instance)), instance.tally().offered);
            self.playout.note_outset(instance, &self.reward)?;
            if let (false, true) = (is_decoy, instance.to_move() == Some(searcher))
                && let Some(index) = self.playout.advice(instance, rng)?
            {
                Key::of_legal_moves(instance, &mut keys);
                numbers.get(&keys[index]).into_iter().for_each(|&number| tried.entry(number).or_default().advised += 1);
            }
            let purpose =
                Purpose { searcher, is_decoy, teaches_others: is_decoy || privacy == Privacy::Nothing, is_late };
            let first = policy.lead(instance, purpose, &mut self.playout, rng)?;
            self.playout.play(instance, rng)?;
            spent += Budget::cost(instance, offered);
            match instance.outcome() {
                None => self.playout.estimate(instance, &self.reward, &mut value)?,
                Some(_) if self.playout.has_estimate() => {
                    value.keys().for_each(|player| value[player] = self.reward.result(instance, player))
                }
                Some(_) => value.keys().for_each(|player| value[player] = self.reward.value(instance, outset, player)),
            }
            policy.learn(&value);
            // A move that only this deal allows is no candidate.
            if let Some(&number) = first.filter(|_| !is_decoy).and_then(|key| numbers.get(&key)) {
                let stats = tried.entry(number).or_default();
                stats.value.add(value[searcher]);
                stats.lately += 2.0 * (value[searcher] - stats.lately) / (stats.value.count + 1.0);
                stats.wins.resize(players, 0.0);
                value.keys().for_each(|player| stats.wins[player.index()] += self.reward.result(instance, player));
            }
        }
        Ok(Some(tried))
    }
}

/// The best move, unless it has not been shown to beat all that the strategy would make.
fn best(policy: &impl Policy, tried: &BTreeMap<usize, MoveStats>, rng: &mut Rng) -> Option<usize> {
    let visits: f64 = tried.values().map(|stats| stats.value.count).sum();
    let spread = tried.values().map(|stats| stats.value.sd() * stats.value.count).sum::<f64>() / visits.max(1.0);
    let merit = |stats: &MoveStats| policy.merit(stats, spread);
    let mut best_of = |is_candidate: &dyn Fn(&MoveStats) -> bool| {
        let candidates = || tried.iter().filter(|(_, stats)| is_candidate(stats));
        let best = candidates()
            .map(|(_, stats)| merit(stats))
            .reduce(|best, other| if other > best { other } else { best })?;
        let equals: Vec<usize> =
            candidates().filter(|(_, stats)| merit(stats) == best).map(|(&number, _)| number).collect();
        equals.get(rng.below(equals.len() as u64) as usize).copied()
    };
    let most_advised = tried.values().map(|stats| stats.advised).max().unwrap_or(0);
    let found = best_of(&|stats| stats.value.count > 0.0);
    let Some(advised) = best_of(&|stats| stats.advised > 0 && 2 * stats.advised >= most_advised) else { return found };
    let beats_it = |number: &usize| {
        let (own, other) = (&tried[number].value, &tried[&advised].value);
        let error = own.sd().max(other.sd()) * (1.0 / own.count + 1.0 / other.count).sqrt();
        own.mean() - other.mean() > PROOF * error
    };
    found.filter(beats_it).or(Some(advised))
}
