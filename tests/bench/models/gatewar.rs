//! Gatewar on bitboards. A cell's bit is `5 * row + column`. Suits never matter, so a card is its rank.

use rand::rngs::Xoshiro256PlusPlus;

use super::{List, MAX_TURNS, Playout, below, bits};

const BOARD: u32 = 0b01110_11111_11111_11111_01110;
const GATE: [u32; 2] = [0b01110, 0b01110 << 20];
const BLACK: usize = 1;

const TWO: u8 = 2;
/// With no court cards in the game, the ace comes straight after the ten.
const ACE: u8 = 11;
const JOKER: u8 = 12;

const STEPS: [u32; 32] = destinations(1);
const JUMPS: [u32; 32] = destinations(2);

const fn destinations(distance: usize) -> [u32; 32] {
    let mut table = [0; 32];
    let mut cell = 0;
    while cell < 25 {
        let here = 1 << cell;
        let same_row = 0b11111 << (cell / 5 * 5);
        let sideways = (here << distance | here >> distance) & same_row;
        table[cell] = (sideways | here << (5 * distance) | here >> (5 * distance)) & BOARD;
        cell += 1;
    }
    table
}

#[derive(Clone, Copy, Default)]
enum Action {
    #[default]
    Summon,
    Step,
    Jump,
}

#[derive(Clone, Copy, Default)]
#[repr(align(4))]
struct Move {
    action: Action,
    /// A cell, or for a summons an index into the hand.
    from: u8,
    to: u8,
}

/// A player has at most six cards in play, each with at most eight moves.
type Moves = List<Move, 64>;

struct Gatewar {
    decks: [List<u8, 32>; 2],
    hands: [List<u8, 8>; 2],
    cards: [u8; 32],
    held: [u32; 2],
    /// Meaningful only for occupied cells.
    face_down: u32,
    black_has_lost_a_card: bool,
}

/// Plays one random game without house rules.
pub fn play_random_game(rng: &mut Xoshiro256PlusPlus) -> Playout {
    let mut game = Gatewar::deal(rng);
    let mut moves = Moves::new();
    let mut playout = Playout::default();
    while playout.turns < MAX_TURNS {
        let player = playout.turns as usize % 2;
        game.list_moves(player, &mut moves);
        playout.turns += 1;
        playout.moves += 1;
        playout.legal_moves += moves.len as u32;
        let battled = game.play(player, moves.get(below(rng, moves.len)), rng);

        // Only the mover can have gained ground, and only a battle can empty an army.
        let in_gate = game.held[player] & GATE[player ^ 1];
        let won = in_gate & in_gate.wrapping_sub(1) != 0 || battled && game.is_wiped_out(player ^ 1);
        let lost = battled && game.is_wiped_out(player);
        if won || lost {
            playout.winner = (won != lost).then_some(if won { player } else { player ^ 1 });
            playout.finished = true;
            break;
        }
    }
    playout
}

fn offer(moves: &mut Moves, action: Action, from: usize, cells: u32) {
    for to in bits(cells) {
        moves.push(Move { action, from: from as u8, to: to as u8 });
    }
}

impl Gatewar {
    fn deal(rng: &mut Xoshiro256PlusPlus) -> Gatewar {
        let mut game = Gatewar {
            decks: [List::new(), List::new()],
            hands: [List::new(), List::new()],
            cards: [0; 32],
            held: [0; 2],
            face_down: 0,
            black_has_lost_a_card: false,
        };
        for (player, hand_size) in [5, 6].into_iter().enumerate() {
            for card in (TWO..=ACE).chain(TWO..=JOKER) {
                game.decks[player].push(card);
            }
            for _ in 0..hand_size {
                game.hands[player].push(game.decks[player].remove_random(rng));
            }
        }
        game
    }

    fn list_moves(&self, player: usize, moves: &mut Moves) {
        moves.len = 0;
        let free_gate = GATE[player] & !(self.held[0] | self.held[1]);
        for index in 0..self.hands[player].len {
            offer(moves, Action::Summon, index, free_gate);
        }
        let own = self.held[player];
        for from in bits(own) {
            offer(moves, Action::Step, from, STEPS[from] & !own);
        }
        for from in bits(own & self.face_down) {
            offer(moves, Action::Jump, from, JUMPS[from] & !own);
        }
    }

    /// Returns whether there was a battle.
    fn play(&mut self, player: usize, chosen: Move, rng: &mut Xoshiro256PlusPlus) -> bool {
        let (from, to) = (usize::from(chosen.from) % 32, usize::from(chosen.to) % 32);
        let (card, face_down) = match chosen.action {
            Action::Summon => (self.hands[player].swap_remove(from), true),
            Action::Step => (self.lift(player, from), self.face_down >> from & 1 == 1),
            Action::Jump => (self.lift(player, from), false),
        };
        let battled = self.held[player ^ 1] >> to & 1 == 1;
        self.face_down = self.face_down & !(1 << to) | u32::from(face_down && !battled) << to;
        if !battled || self.battle(player, card, to, rng) {
            self.cards[to] = card;
            self.held[player] |= 1 << to;
        }
        battled
    }

    fn lift(&mut self, player: usize, cell: usize) -> u8 {
        self.held[player] &= !(1 << cell);
        self.cards[cell]
    }

    /// Returns whether the attacker survives.
    fn battle(&mut self, player: usize, attacker: u8, cell: usize, rng: &mut Xoshiro256PlusPlus) -> bool {
        let (attacker_falls, defender_falls) = match (attacker, self.cards[cell]) {
            (JOKER, _) | (_, JOKER) => (true, true),
            (TWO, ACE) => (false, true),
            (ACE, TWO) => (true, false),
            (_, defender) => (attacker <= defender, attacker > defender),
        };
        if attacker_falls {
            self.replace_loss(player, rng);
        }
        if defender_falls {
            self.lift(player ^ 1, cell);
            self.replace_loss(player ^ 1, rng);
        }
        !attacker_falls
    }

    fn replace_loss(&mut self, player: usize, rng: &mut Xoshiro256PlusPlus) {
        if player == BLACK && !self.black_has_lost_a_card {
            self.black_has_lost_a_card = true;
        } else if self.decks[player].len > 0 {
            self.hands[player].push(self.decks[player].remove_random(rng));
        }
    }

    fn is_wiped_out(&self, player: usize) -> bool {
        self.held[player] == 0 && self.hands[player].len == 0
    }
}
