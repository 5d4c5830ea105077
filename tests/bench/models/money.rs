//! Two players of a deck-builder who buy only money and the best land. A card is the coins that it gives.
//!
//! That is Realm's `money` against itself, and `games/money.rules`.

use rand::rngs::Xoshiro256PlusPlus;

use super::{List, Playout};

type Pile = List<u8, 128>;

const LAND: u8 = 0;
const SILVER: u8 = 2;
const GOLD: u8 = 3;

struct Player {
    deck: Pile,
    discard: Pile,
    hand: [u8; 5],
    provinces: u32,
}

impl Player {
    fn new(rng: &mut Xoshiro256PlusPlus) -> Self {
        let mut player = Self { deck: Pile::new(), discard: Pile::new(), hand: [0; 5], provinces: 0 };
        [1, 1, 1, 1, 1, 1, 1, LAND, LAND, LAND].into_iter().for_each(|card| player.deck.push(card));
        player.draw(rng);
        player
    }

    fn draw(&mut self, rng: &mut Xoshiro256PlusPlus) {
        for card in &mut self.hand {
            if self.deck.len == 0 {
                std::mem::swap(&mut self.deck, &mut self.discard);
            }
            *card = self.deck.remove_random(rng);
        }
    }
}

pub fn play_game(rng: &mut Xoshiro256PlusPlus) -> Playout {
    let (mut players, mut turns) = ([Player::new(rng), Player::new(rng)], 0);
    let (mut provinces, mut golds, mut silvers) = (8, 30, 40);
    while provinces > 0 {
        let me = &mut players[turns as usize % 2];
        turns += 1;
        let coins: u8 = me.hand.iter().sum();
        if coins >= 8 {
            provinces -= 1;
            me.provinces += 1;
            me.discard.push(LAND);
        } else if coins >= 6 && golds > 0 {
            golds -= 1;
            me.discard.push(GOLD);
        } else if coins >= 3 && silvers > 0 {
            silvers -= 1;
            me.discard.push(SILVER);
        }
        me.hand.into_iter().for_each(|card| me.discard.push(card));
        me.draw(rng);
    }
    let [first, second] = players.map(|player| player.provinces);
    let winner = (first != second || turns % 2 == 1).then_some(usize::from(first <= second));
    Playout { winner, finished: true, turns, ..Playout::default() }
}
