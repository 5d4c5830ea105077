//! Tree search that a brain guides: PUCT (Silver and others, 2017) over what each mover has seen.
//!
//! In a game with secrets, the others do not search. They play as the actor would on what they know, so they cannot
//! come to know the searcher's.

use std::ops::Range;

use super::brain::{Brain, DISCOUNT, seat_from};
use super::network::{self, Activations, Unknown};
use crate::bots::reward::Reward;
use crate::bots::spread::Spread;
use crate::engine::{Description, Encoder, GameInstance, Key, KeyMap, Rng};
use crate::limits::{BOT_TREE, PLAYERS};
use crate::model::PlayerId;

/// Keeps a search exploring when all its games so far have come out alike.
const LEAST_SPREAD: f64 = 0.01;
/// The constant of PUCT, and what is taken off the value of an untried move, in standard deviations of a game's value.
const EXPLORATION: f32 = 2.5;
const FIRST_PLAY_REDUCTION: f32 = 0.3;
/// The share of the prior that is spread evenly over the moves.
const EVEN_SHARE: f32 = 0.1;
/// In an imagined game, the actor draws a move by its chance to this power.
const SHARPNESS: f32 = 1.5;
/// Where there are secrets, the actor plays on from a new node for this many decisions, each of which counts for so much
/// of the one before.
const ROLLOUT: usize = 12;
const ONWARD: f32 = 0.9;

/// For each player: what the game is worth, and the chance of winning.
pub type Outlook = [[f32; 2]; PLAYERS];

#[derive(Default)]
pub struct Scratch {
    pub description: Description,
    pub activations: Activations,
    pub keys: Vec<Key>,
    pub unknown: Unknown,
}

pub struct Guide<'a> {
    pub brain: &'a Brain,
    pub reward: &'a Reward,
    pub encoder: &'a mut Encoder,
    pub scratch: &'a mut Scratch,
}

#[derive(Default)]
pub struct Tree {
    /// By the mover's information set.
    nodes: KeyMap<Node>,
    edges: Vec<Edge>,
    /// The edges that this imagined game has taken, each with its mover.
    path: Vec<(usize, PlayerId)>,
    keys: Vec<Key>,
    spread: Spread,
    /// For random play.
    rngs: Vec<Rng>,
    searcher: PlayerId,
    /// If so, an information set can have its moves in several orders.
    has_secrets: bool,
    /// The edges of the searcher's first decision, each with the sum of every player's chances.
    root: Range<usize>,
    chances: Vec<[f32; PLAYERS]>,
}

struct Node {
    edges: Range<usize>,
    /// To the mover, when it was first met.
    value: f32,
}

pub struct Edge {
    pub key: Key,
    index: u32,
    prior: f32,
    pub visits: u32,
    pub value: f32,
}

impl Guide<'_> {
    fn weigh_moves(&mut self, instance: &GameInstance) {
        let Scratch { description, activations, keys, unknown } = self.scratch;
        unknown.iter_mut().for_each(Vec::clear);
        self.encoder.describe_made_up(instance, description, keys);
        self.brain.network.weigh_moves(description, activations, unknown);
    }

    /// Once the moves have been weighed, or the game is over.
    fn outlook(&mut self, instance: &GameInstance) -> Outlook {
        let (Scratch { description, activations, unknown, .. }, mut outlook) = (&mut *self.scratch, Outlook::default());
        instance.to_move().inspect(|_| self.brain.network.value(description, activations, unknown));
        let players = instance.world().players.keys();
        for player in players.clone() {
            let [to_come, chance] = match instance.to_move() {
                Some(mover) => {
                    [0, PLAYERS].map(|head| activations.outputs.0[head + seat_from(mover, player, players.len())])
                }
                None => [0.0, self.reward.result(instance, player) as f32],
            };
            outlook[player.index()] =
                [self.brain.gained(self.reward, instance, player) + to_come, chance.clamp(0.0, 1.0)];
        }
        outlook
    }

    fn act(&mut self, instance: &mut GameInstance, rng: &mut Rng) {
        let Scratch { description, activations, .. } = self.scratch;
        activations.logits.iter_mut().for_each(|logit| *logit *= SHARPNESS);
        network::softmax(&mut activations.logits, &mut activations.policy);
        instance.play(description.moves[network::sample(&activations.policy, rng)].index);
    }
}

impl Tree {
    pub fn clear(&mut self, searcher: PlayerId, has_secrets: bool) {
        self.nodes.clear();
        self.edges.clear();
        self.rngs.clear();
        (self.searcher, self.has_secrets, self.spread, self.root) = (searcher, has_secrets, Spread::default(), 0..0);
    }

    /// Plays one imagined game for as long as it has anything to learn from it.
    pub fn explore(&mut self, instance: &mut GameInstance, guide: &mut Guide, rng: &mut Rng) {
        let (searcher, has_secrets) = (self.searcher, self.has_secrets);
        let mut outset = [0.0; PLAYERS];
        instance
            .world()
            .players
            .keys()
            .for_each(|player| outset[player.index()] = guide.brain.gained(guide.reward, instance, player));
        let (mut kept, mut fresh) = (1.0, None);
        self.path.clear();
        while let Some(mover) = instance.to_move() {
            if instance.move_count() == 1 {
                instance.play(0);
                continue;
            }
            kept *= DISCOUNT;
            if mover != searcher && has_secrets {
                guide.weigh_moves(instance);
                guide.act(instance, rng);
                continue;
            }
            // Others who choose at once may come first, and look different in each deal.
            let is_root = mover == searcher && self.path.is_empty();
            let key = if is_root { Key::default() } else { instance.information_set(mover) };
            if !self.nodes.contains_key(&key) {
                guide.weigh_moves(instance);
                fresh = Some(guide.outlook(instance));
                self.expand(key, instance, guide, fresh.map_or(0.0, |fresh| fresh[mover.index()][0]), is_root);
                if !is_root {
                    break;
                }
                fresh = None;
            }
            let edge = self.select(&self.nodes[&key]);
            let mut index = Some(self.edges[edge].index as usize);
            if has_secrets {
                Key::of_legal_moves(instance, &mut self.keys);
                index = self.keys.iter().position(|&key| key == self.edges[edge].key);
            }
            self.path.push((edge, mover));
            // This deal may not allow the move.
            let count = instance.move_count();
            instance.play(index.filter(|&index| index < count).unwrap_or_else(|| rng.below(count as u64) as usize));
        }
        let mut outlook = fresh.unwrap_or_else(|| guide.outlook(instance));
        if fresh.is_some() && has_secrets {
            outlook = roll_out(instance, guide, outlook, rng);
        }
        if let weight @ 0.001.. = guide.brain.playout_weight
            && instance.to_move().is_some()
        {
            self.rngs.resize_with(instance.world().players.len(), || rng.fork());
            instance.play_out(&mut self.rngs);
            let ending = guide.outlook(instance);
            outlook.iter_mut().zip(ending).for_each(|(own, ending)| own[0] += weight * (ending[0] - own[0]));
        }
        let value =
            |player: PlayerId| outset[player.index()] + kept * (outlook[player.index()][0] - outset[player.index()]);
        self.spread.add(value(searcher).into());
        for &(edge, mover) in &self.path {
            self.edges[edge].visits += 1;
            self.edges[edge].value += value(mover);
        }
        if let Some(&(edge, _)) = self.path.first() {
            self.chances[edge - self.root.start].iter_mut().zip(outlook).for_each(|(sum, [_, chance])| *sum += chance);
        }
    }

    fn expand(&mut self, key: Key, instance: &GameInstance, guide: &Guide, value: f32, is_root: bool) {
        let (start, Scratch { description, activations, .. }) = (self.edges.len(), &*guide.scratch);
        if start > BOT_TREE && !is_root {
            return;
        }
        self.keys.clear();
        (is_root || self.has_secrets).then(|| Key::of_legal_moves(instance, &mut self.keys));
        // The actor is surer than it has a right to be.
        let (softened, even) = (|chance: &f32| chance.sqrt(), EVEN_SHARE / description.moves.len() as f32);
        let share = (1.0 - EVEN_SHARE) / activations.policy.iter().map(softened).sum::<f32>();
        self.edges.extend(description.moves.iter().zip(&activations.policy).map(|(described, chance)| Edge {
            key: self.keys.get(described.index).copied().unwrap_or_default(),
            index: described.index as u32,
            prior: even + share * softened(chance),
            visits: 0,
            value: 0.0,
        }));
        self.nodes.insert(key, Node { edges: start..self.edges.len(), value });
        if is_root {
            self.root = start..self.edges.len();
            self.chances = vec![[0.0; PLAYERS]; self.root.len()];
        }
    }

    fn select(&self, node: &Node) -> usize {
        let edges = &self.edges[node.edges.clone()];
        let (visits, sum) =
            edges.iter().fold((1, node.value), |(visits, sum), edge| (visits + edge.visits, sum + edge.value));
        let spread = self.spread.sd().max(LEAST_SPREAD) as f32;
        let (reach, untried) =
            (EXPLORATION * spread * (visits as f32).sqrt(), sum / visits as f32 - FIRST_PLAY_REDUCTION * spread);
        let bound = |edge: &Edge| {
            let mean = if edge.visits == 0 { untried } else { edge.value / edge.visits as f32 };
            mean + reach * edge.prior / (1 + edge.visits) as f32
        };
        let bounds = edges.iter().map(bound).zip(node.edges.clone());
        bounds.reduce(|best, other| if other.0 > best.0 { other } else { best }).map_or(0, |(_, edge)| edge)
    }

    /// The searcher's moves, each with the sum of every player's chances over its visits.
    pub fn root(&self) -> impl Iterator<Item = (&Edge, &[f32; PLAYERS])> {
        self.edges[self.root.clone()].iter().zip(&self.chances)
    }
}

/// Plays on from a position whose moves have been weighed, and averages the critic's outlooks along the way.
fn roll_out(instance: &mut GameInstance, guide: &mut Guide, first: Outlook, rng: &mut Rng) -> Outlook {
    let (mut mean, mut last, mut left) = (Outlook::default(), first, 1.0);
    let mut add = |outlook: &Outlook, weight: f32| {
        mean.as_flattened_mut().iter_mut().zip(outlook.as_flattened()).for_each(|(mean, one)| *mean += weight * one);
    };
    for _ in 0..ROLLOUT {
        add(&last, left * (1.0 - ONWARD));
        left *= ONWARD;
        guide.act(instance, rng);
        while instance.move_count() == 1 {
            instance.play(0);
        }
        instance.to_move().inspect(|_| guide.weigh_moves(instance));
        last = guide.outlook(instance);
        if instance.to_move().is_none() {
            break;
        }
    }
    add(&last, left);
    mean
}
