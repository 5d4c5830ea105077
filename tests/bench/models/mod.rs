//! Games written by hand for speed: the yardstick for the engine.
//!
//! Breach and Gatewar play a random game the way a general engine must, by listing every legal move and then
//! picking one uniformly.

pub mod breach;
pub mod gatewar;
pub mod money;

use rand::Rng;
use rand::rngs::Xoshiro256PlusPlus;

/// A game still going after this many turns is cut off.
const MAX_TURNS: u32 = 1000;

/// One random game. Players are numbered in their declared order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Playout {
    pub first_player: usize,
    /// Nobody wins a game that is drawn or cut off.
    pub winner: Option<usize>,
    pub finished: bool,
    pub turns: u32,
    pub moves: u32,
    /// The number of legal moves, summed over all decisions.
    pub legal_moves: u32,
}

/// Uniform below `bound`, with a bias of at most `bound` in 2^64.
fn below(rng: &mut Xoshiro256PlusPlus, bound: usize) -> usize {
    ((u128::from(rng.next_u64()) * bound as u128) >> 64) as usize
}

/// The indices of the set bits, lowest first.
fn bits(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (set != 0).then(|| {
            let index = set.trailing_zeros() as usize;
            set &= set - 1;
            index
        })
    })
}

/// A short list that never allocates. `N` is a power of two, so wrapping an index is cheaper than
/// checking it.
struct List<T, const N: usize> {
    items: [T; N],
    len: usize,
}

impl<T: Copy + Default, const N: usize> List<T, N> {
    fn new() -> Self {
        List { items: [T::default(); N], len: 0 }
    }

    fn push(&mut self, item: T) {
        debug_assert!(self.len < N);
        self.items[self.len % N] = item;
        self.len += 1;
    }

    fn get(&self, index: usize) -> T {
        self.items[index % N]
    }

    fn swap_remove(&mut self, index: usize) -> T {
        let item = self.get(index);
        self.len -= 1;
        self.items[index % N] = self.get(self.len);
        item
    }

    /// Drawing at random from an unordered deck is a shuffle that skips the cards never drawn.
    fn remove_random(&mut self, rng: &mut Xoshiro256PlusPlus) -> T {
        self.swap_remove(below(rng, self.len))
    }
}

/// A yardstick is worth nothing unless it plays the game that `sim` reported on.
pub fn assert_same_game(play: fn(&mut Xoshiro256PlusPlus) -> Playout, sim: &serde_json::Value) {
    let games = sim["games"].as_f64().unwrap();
    let mut rng = rand::SeedableRng::seed_from_u64(2);
    let playouts: Vec<Playout> = (0..games as u64).map(|_| play(&mut rng)).collect();
    let mean = |of: fn(&Playout) -> u32| playouts.iter().map(|playout| f64::from(of(playout))).sum::<f64>() / games;
    let figure = |path: &str| sim.pointer(path).unwrap().as_f64().unwrap();
    let noise = 6.0 / games.sqrt();
    assert!((mean(|game| game.turns) - figure("/turns/mean")).abs() < noise * figure("/turns/sd"));
    // A model that follows a script lists no moves.
    if mean(|game| game.moves) > 0.0 {
        assert!((mean(|game| game.moves) - figure("/moves/mean")).abs() < noise * figure("/moves/sd"));
        assert!((mean(|game| game.legal_moves) / mean(|game| game.moves) / figure("/branching") - 1.0).abs() < 0.1);
    }
    assert!((mean(|game| (!game.finished).into()) - figure("/unfinished") / games).abs() < noise / 2.0);
    let first_wins = mean(|game| (game.winner == Some(game.first_player)).into());
    assert!((first_wins - figure("/first_player_wins") / games).abs() < noise / 2.0);
}
