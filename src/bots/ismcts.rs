//! Information-set Monte Carlo tree search, with a tree for each player (Cowling, Powley and Whitehouse, 2012).
//!
//! A player's tree branches on moves as that player saw them, so nobody in an imagined game answers a secret.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::atomic::AtomicBool;

use typed_index_collections::{TiSlice, TiVec};

use super::search::{Policy, Search};
use super::{Bot, Budget, Choice};
use crate::diagnostic::Diagnostic;
use crate::engine::{GameInstance, Glimpse, Key, Rng, Seat, Status};
use crate::game::Game;
use crate::limits::BOT_TREE;
use crate::model::PlayerId;

/// The constant of UCB1, in standard deviations of a game's value, so that one value suits every game.
const EXPLORATION: f64 = 1.4;
/// Keeps a search exploring when all its games so far have come out alike.
const LEAST_SPREAD: f64 = 0.05;

pub struct Ismcts {
    search: Search,
    trees: Trees,
}

impl Ismcts {
    pub fn new(game: &Game, budget: Budget) -> Self {
        let players = vec![Key::default(); game.program.layout.players];
        let trees = Trees { trails: players.into(), ..Trees::default() };
        Self { search: Search::new(game, budget), trees }
    }
}

impl Bot for Ismcts {
    fn begin(&mut self) {
        self.search.begin();
    }

    fn choose(&mut self, seat: &Seat, rng: &mut Rng, stop: &AtomicBool) -> Result<Option<Choice>, Diagnostic> {
        self.trees.edges.clear();
        self.trees.spread = Spread::default();
        Ok(self.search.choose(seat, &mut self.trees, rng, stop))
    }
}

/// One move at one point in a player's tree.
#[derive(Default)]
struct Edge {
    visits: u32,
    /// How often the move was legal there, which varies with the deal.
    offered: u32,
    value: f64,
}

#[derive(Default)]
struct Trees {
    /// By the mover's trail and then the move.
    edges: HashMap<Key, Edge, BuildHasherDefault<AlreadyHashed>>,
    /// What each player has seen so far in this imagined game.
    trails: TiVec<PlayerId, Key>,
    /// The edges that it has taken, each with its mover.
    path: Vec<(Key, PlayerId)>,
    spread: Spread,
    searcher: PlayerId,
    logarithms: Vec<f64>,
    keys: Vec<Key>,
    glimpse: Glimpse,
}

impl Policy for Trees {
    fn lead(&mut self, instance: &mut GameInstance, searcher: PlayerId, rng: &mut Rng) -> Option<Key> {
        self.trails.iter_mut_enumerated().for_each(|(player, trail)| *trail = Key::for_player(player));
        self.path.clear();
        self.searcher = searcher;
        let exploration = EXPLORATION * self.spread.sd().max(LEAST_SPREAD);
        let (mut first, mut secrets, mut has_grown) = (None, None::<Key>, false);
        while let Status::Decision(mover) = *instance.status() {
            if !instance.is_awaiting_secret_choices() {
                if has_grown && first.is_some() {
                    break;
                }
                secrets
                    .take()
                    .into_iter()
                    .for_each(|all| self.trails.iter_mut().for_each(|trail| *trail = trail.then(all)));
            }
            Key::of_legal_moves(instance, &mut self.keys);
            let mut index = 0;
            if self.keys.len() > 1 {
                let is_new;
                (index, is_new) = self.select(self.trails[mover], exploration, rng);
                self.path.push((self.trails[mover].then(self.keys[index]), mover));
                has_grown |= is_new;
            }
            let key = self.keys[index];
            first = first.or((mover == searcher).then_some(key));
            self.glimpse.play(instance, index);
            let Glimpse { sealed, .. } = self.glimpse;
            secrets = if sealed { Some(secrets.unwrap_or_default().then(key)) } else { secrets };
            for (viewer, trail) in self.trails.iter_mut_enumerated() {
                if viewer == mover || !(sealed || self.glimpse.is_partly_hidden()) {
                    *trail = trail.then(key);
                } else if !sealed {
                    *trail = trail.then(self.glimpse.key_as_seen(instance, viewer));
                }
            }
        }
        first
    }

    fn learn(&mut self, value: &TiSlice<PlayerId, f64>) {
        self.spread.add(value[self.searcher]);
        for &(key, mover) in &self.path {
            if self.edges.len() < BOT_TREE || self.edges.contains_key(&key) {
                let edge = self.edges.entry(key).or_insert(Edge { offered: 1, ..Edge::default() });
                edge.visits = edge.visits.saturating_add(1);
                edge.value += value[mover];
            }
        }
    }

    fn merit(visits: f64, mean: f64) -> (f64, f64) {
        (visits, mean)
    }
}

impl Trees {
    /// A move not yet tried here if there is one, and then `true`. Otherwise the one with the highest upper bound.
    fn select(&mut self, trail: Key, exploration: f64, rng: &mut Rng) -> (usize, bool) {
        let (mut untried, mut fresh) = (0, 0);
        let (mut best, mut highest) = (0, f64::MIN);
        for (index, &key) in self.keys.iter().enumerate() {
            let Some(edge) = self.edges.get_mut(&trail.then(key)) else {
                untried += 1;
                fresh = if rng.below(untried) == 0 { index } else { fresh };
                continue;
            };
            edge.offered = edge.offered.saturating_add(1);
            let per_visit = 1.0 / f64::from(edge.visits);
            let doubt = (logarithm(&mut self.logarithms, edge.offered) * per_visit).sqrt();
            let bound = edge.value * per_visit + exploration * doubt;
            if bound > highest {
                (best, highest) = (index, bound);
            }
        }
        if untried > 0 { (fresh, true) } else { (best, false) }
    }
}

/// `libm` gives the same digits on every platform, which the standard library does not promise.
fn logarithm(table: &mut Vec<f64>, number: u32) -> f64 {
    const TABULATED: u32 = 1 << 14;
    if number >= TABULATED {
        return libm::log(number.into());
    }
    table.extend((table.len() as u32..number + 1).map(|missing| libm::log(missing.into())));
    table[number as usize]
}

/// How much the value of imagined games varies, which sets the scale for exploring.
#[derive(Default)]
struct Spread {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Spread {
    fn add(&mut self, value: f64) {
        *self = Self { count: self.count + 1.0, sum: self.sum + value, squares: self.squares + value * value };
    }

    fn sd(&self) -> f64 {
        let count = self.count.max(1.0);
        ((self.squares - self.sum * self.sum / count).max(0.0) / count).sqrt()
    }
}

#[derive(Default)]
struct AlreadyHashed(u64);

impl Hasher for AlreadyHashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash << 8 | u64::from(byte));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
