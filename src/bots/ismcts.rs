//! Information-set Monte Carlo tree search, with a tree for each player (Cowling, Powley and Whitehouse, 2012).
//!
//! A *coarse* node is the moves so far, as the mover saw them. A *fine* one adds all else that they have seen, such as
//! their cards and the rolls. Fine nodes come up seldom, so each starts from what its coarse one has learnt. With
//! secrets they are costly too, and only a deep search keeps them.

use std::sync::atomic::AtomicBool;

use typed_index_collections::TiSlice;

use super::bot::{Bot, Choice};
use super::budget::Budget;
use super::playout::Playout;
use super::search::{MoveStats, Policy, Purpose, Search};
use super::spread::Spread;
use crate::diagnostic::Diagnostic;
use crate::engine::{Attention, Failure, GameInstance, Key, KeyMap, Rng, Seat};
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
    pub fn new(game: &Game, budget: Budget, strategy: Option<usize>) -> Self {
        let has_secrets = game.program.has_secrets;
        let has_news = has_secrets || game.program.chance_site().is_some();
        Self { search: Search::new(game, budget, strategy), trees: Trees { has_secrets, has_news, ..Trees::default() } }
    }
}

impl Bot for Ismcts {
    fn begin(&mut self, _: u64) {
        self.search.begin();
    }

    fn choose(&mut self, seat: &Seat, rng: &mut Rng, stop: &AtomicBool) -> Result<Option<Choice>, Diagnostic> {
        self.trees.edges.clear();
        self.trees.spread = Spread::default();
        self.search.choose(seat, &mut self.trees, rng, stop)
    }
}

/// One move at one node. A fine node counts its own visits in one too.
#[derive(Default)]
struct Edge {
    visits: u32,
    /// How often the move was legal there, which varies with the deal.
    offered: u32,
    mean: f64,
}

#[derive(Default)]
struct Trees {
    has_secrets: bool,
    /// Whether the game has anything to see but moves.
    has_news: bool,
    /// Whether it has, and the search has gone on for long enough to learn how to answer that.
    is_deep: bool,
    /// By the node and then the move.
    edges: KeyMap<Edge>,
    /// The edges that are to learn from this imagined game, each with its mover.
    path: Vec<(Key, PlayerId)>,
    spread: Spread,
    searcher: PlayerId,
    logarithms: Vec<f64>,
    keys: Vec<Key>,
}

/// Where a mover stands in their tree.
#[derive(Clone, Copy)]
struct Node {
    coarse: Key,
    fine: Option<Key>,
    /// Whether the coarse one learns from this game.
    learns: bool,
    is_root: bool,
}

impl Policy for Trees {
    const MODELS_OTHERS: bool = true;

    fn attention(&self, is_late: bool) -> Attention {
        match self.has_news {
            false => Attention::Nothing,
            true if self.has_secrets && !is_late => Attention::Moves,
            true => Attention::News,
        }
    }

    fn lead(
        &mut self,
        instance: &mut GameInstance,
        purpose: Purpose,
        playout: &mut Playout,
        rng: &mut Rng,
    ) -> Result<Option<Key>, Failure> {
        self.path.clear();
        (self.searcher, self.is_deep) = (purpose.searcher, self.has_news && purpose.is_late);
        let has_fine_nodes = self.attention(purpose.is_late) == Attention::News;
        let exploration = EXPLORATION * self.spread.sd().max(LEAST_SPREAD);
        let (mut first, mut has_grown, mut moves) = (None, false, Key::default());
        while let Some(mover) = instance.to_move() {
            if has_grown && first.is_some() && !instance.is_awaiting_secret_choices() {
                break;
            }
            Key::of_legal_moves(instance, &mut self.keys);
            let (is_searcher, mut index) = (mover == purpose.searcher, 0);
            if self.keys.len() > 1 {
                let is_root = is_searcher && first.is_none() && !purpose.is_decoy;
                let coarse =
                    if self.has_secrets { instance.moves_as_seen(mover) } else { Key::for_player(mover).then(moves) };
                let fine = (has_fine_nodes && !is_root).then(|| instance.information_set(mover));
                let learns = if is_searcher { !purpose.is_decoy } else { purpose.teaches_others };
                let node = Node { coarse, fine, learns, is_root };
                index = match self.select(node, exploration, rng) {
                    Ok(tried) => tried,
                    Err(untried) => {
                        has_grown |= learns;
                        let is_open =
                            |&index: &usize| !learns || !self.edges.contains_key(&coarse.then(self.keys[index]));
                        playout.advice(instance, rng)?.filter(is_open).unwrap_or(untried)
                    }
                };
                let fine = node.fine.filter(|_| learns || is_searcher).map(|fine| [fine, fine.then(self.keys[index])]);
                let edges = learns.then(|| coarse.then(self.keys[index])).into_iter().chain(fine.into_iter().flatten());
                self.path.extend(edges.map(|edge| (edge, mover)));
            }
            first = first.or(is_searcher.then_some(self.keys[index]));
            moves = moves.then(self.keys[index]);
            instance.play(index);
        }
        Ok(first)
    }

    fn learn(&mut self, value: &TiSlice<PlayerId, f64>) {
        self.spread.add(value[self.searcher]);
        for &(key, mover) in &self.path {
            if self.edges.len() < BOT_TREE || self.edges.contains_key(&key) {
                let edge = self.edges.entry(key).or_insert(Edge { offered: 1, ..Edge::default() });
                edge.visits = edge.visits.saturating_add(1);
                // Where there is luck to learn about, the first games say least, so each counts by how late it came.
                let weight =
                    if self.is_deep { 2.0 / (f64::from(edge.visits) + 1.0) } else { 1.0 / f64::from(edge.visits) };
                edge.mean += weight * (value[mover] - edge.mean);
            }
        }
    }

    fn merit(&self, MoveStats { value, lately, .. }: &MoveStats, spread: f64) -> (f64, f64) {
        // A move that comes good late has not had time to gather the most visits.
        if self.is_deep {
            (lately - 2.0 * spread / value.count.max(1.0).sqrt(), value.count)
        } else {
            (value.count, value.mean())
        }
    }
}

impl Trees {
    /// The move with the highest upper bound, or else one that has not been tried here.
    fn select(&mut self, node: Node, exploration: f64, rng: &mut Rng) -> Result<usize, usize> {
        let visits_of = |fine: Key| self.edges.get(&fine).map(|node| (fine, node.visits));
        let fine = node.fine.and_then(visits_of).filter(|&(_, visits)| visits as usize >= self.keys.len());
        let (mut untried, mut fresh) = (0, 0);
        let (mut best, mut highest) = (0, f64::MIN);
        for (index, &key) in self.keys.iter().enumerate() {
            let coarse = self.edges.get_mut(&node.coarse.then(key)).map(|edge| {
                edge.offered = edge.offered.saturating_add(node.learns.into());
                (edge.mean, edge.visits, edge.offered)
            });
            let own = fine.map(|(fine, chances)| (self.edges.get(&fine.then(key)), chances));
            let (mean, visits, offered) = match (coarse, own) {
                // The coarse mean counts as one visit.
                (Some((mean, ..)), Some((Some(edge), chances))) => {
                    (edge.mean + (mean - edge.mean) / f64::from(edge.visits + 1), edge.visits + 1, chances)
                }
                (Some((mean, ..)), Some((None, chances))) => (mean, 1, chances),
                (None, Some((Some(edge), chances))) if !node.learns => (edge.mean, edge.visits, chances),
                (Some(coarse), None) => coarse,
                (None, _) => {
                    untried += 1;
                    fresh = if rng.below(untried) == 0 { index } else { fresh };
                    continue;
                }
            };
            // A move that leads to luck looks poor until each way that it can fall has been learnt. The root only
            // has to find the best move, so it can explore more (Tolpin and Shimony, 2012).
            let reach = match node.is_root && self.is_deep {
                true => f64::from(offered).sqrt(),
                false => logarithm(&mut self.logarithms, offered),
            };
            let bound = mean + exploration * (reach / f64::from(visits)).sqrt();
            if bound > highest {
                (best, highest) = (index, bound);
            }
        }
        // A mover who will not learn from it has no reason to try an unknown move before the known ones.
        let is_due = untried > 0 && (node.learns || rng.below(self.keys.len() as u64) < untried);
        if is_due { Err(fresh) } else { Ok(best) }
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
