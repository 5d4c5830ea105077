//! Breach on bitboards. A cell's bit is `3 * row + column`; a card is `4 * rank + suit`.

use rand::rngs::Xoshiro256PlusPlus;

use super::{List, MAX_TURNS, Playout, below, bits};

pub const BASE: u8 = 0;
pub const ARRANGE: u8 = 1;
pub const LONG_RANGE: u8 = 2;
pub const SHIELDS: u8 = 4;
pub const ACES: u8 = 8;
pub const TWOS: u8 = 16;
pub const RAIDERS: u8 = 32;
pub const ALL_HOUSE_RULES: u8 = ARRANGE | LONG_RANGE | SHIELDS | ACES | TWOS | RAIDERS;

const CELLS: usize = 18;
const BOARD: u32 = (1 << CELLS) - 1;
const HOME: [u32; 2] = [0o77, 0o77 << 12];
/// Bits above the board, set in a blast that wins for south or for north.
const BREAKS_THROUGH: [u32; 2] = [1 << 30, 1 << 31];

const TWO: u8 = 2;
const ACE: u8 = 14;

/// By suit (hearts, diamonds), then by reach less one, then by cell.
const BLASTS: [[[u32; 32]; 2]; 2] = {
    let cross = [(0, 1), (0, -1), (1, 0), (-1, 0)];
    let slant = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
    [[blasts(cross, 1), blasts(cross, 2)], [blasts(slant, 1), blasts(slant, 2)]]
};

const fn blasts(directions: [(i32, i32); 4], reach: i32) -> [u32; 32] {
    let mut table = [0; 32];
    let mut index = 0;
    while index < CELLS * 4 {
        let (cell, (right, up)) = (index / 4, directions[index % 4]);
        let mut distance = 1;
        while distance <= reach {
            let column = cell as i32 % 3 + right * distance;
            let row = cell as i32 / 3 + up * distance;
            table[cell] |= match (column, row) {
                (0..3, 0..6) => 1 << (3 * row + column),
                (0..3, 6..) => BREAKS_THROUGH[0],
                (0..3, _) => BREAKS_THROUGH[1],
                _ => 0,
            };
            distance += 1;
        }
        index += 1;
    }
    table
}

fn is_red(card: u8) -> bool {
    card & 2 == 0
}

fn is_court(card: u8) -> bool {
    (11..=13).contains(&(card / 4))
}

#[derive(Clone, Copy, Default)]
enum Action {
    #[default]
    Fortify,
    Attack,
    /// A shield or a raider.
    PlaceBlack,
    Conceal,
    Discard,
}

#[derive(Clone, Copy, Default)]
#[repr(align(4))]
struct Move {
    action: Action,
    hand_index: u8,
    cell: u8,
}

type Moves = List<Move, 64>;

/// What the cards shown during one play have set off.
#[derive(Default)]
struct Triggers {
    raiders: u32,
    two: bool,
    ace: bool,
}

struct Breach<const RULES: u8> {
    deck: List<u8, 64>,
    discard: List<u8, 64>,
    hands: [List<u8, 8>; 2],
    top: [u8; 32],
    /// For each card on the board, the one under it, or 0. A covered card is always face down.
    under: [u8; 64],
    occupied: u32,
    face_up: u32,
}

/// Plays one random game with the house rules in `RULES`, such as `ACES | TWOS`.
pub fn play_random_game<const RULES: u8>(rng: &mut Xoshiro256PlusPlus) -> Playout {
    let mut game = Breach::<RULES>::new();
    let mut moves = Moves::new();
    let mut playout = Playout::default();
    game.build_walls(&mut moves, &mut playout, rng);

    let mut player = below(rng, 2);
    playout.first_player = player;
    game.draw(player, 1, rng);
    game.draw(player ^ 1, 2, rng);
    while playout.turns < MAX_TURNS {
        playout.turns += 1;
        while game.hands[player].len > 0 {
            game.list_moves(player, &mut moves);
            if game.play(player, pick(&moves, &mut playout, rng)) {
                playout.winner = Some(player);
                playout.finished = true;
                return playout;
            }
        }
        game.draw(player, 2, rng);
        player ^= 1;
    }
    playout
}

fn pick(moves: &Moves, playout: &mut Playout, rng: &mut Xoshiro256PlusPlus) -> Move {
    playout.moves += 1;
    playout.legal_moves += moves.len as u32;
    moves.get(below(rng, moves.len))
}

fn offer(moves: &mut Moves, action: Action, hand_index: usize, cells: u32) {
    for cell in bits(cells) {
        moves.push(Move { action, hand_index: hand_index as u8, cell: cell as u8 });
    }
}

impl<const RULES: u8> Breach<RULES> {
    const fn has(rule: u8) -> bool {
        RULES & rule != 0
    }

    fn new() -> Self {
        let mut deck = List::new();
        for card in 4 * TWO..4 * (ACE + 1) {
            deck.push(card);
        }
        Breach {
            deck,
            discard: List::new(),
            hands: [List::new(), List::new()],
            top: [0; 32],
            under: [0; 64],
            occupied: 0,
            face_up: 0,
        }
    }

    fn build_walls(&mut self, moves: &mut Moves, playout: &mut Playout, rng: &mut Xoshiro256PlusPlus) {
        for (player, home) in HOME.into_iter().enumerate() {
            if Self::has(ARRANGE) {
                self.draw(player, 6, rng);
                while self.hands[player].len > 0 {
                    moves.len = 0;
                    for index in 0..self.hands[player].len {
                        offer(moves, Action::Fortify, index, home & !self.occupied);
                    }
                    self.play(player, pick(moves, playout, rng));
                }
            } else {
                for cell in bits(home) {
                    let card = self.deck.remove_random(rng);
                    self.put(card, cell);
                }
            }
        }
    }

    #[inline(always)]
    fn draw(&mut self, player: usize, count: usize, rng: &mut Xoshiro256PlusPlus) {
        for _ in 0..count {
            if self.deck.len == 0 {
                std::mem::swap(&mut self.deck, &mut self.discard);
                if self.deck.len == 0 {
                    return;
                }
            }
            self.hands[player].push(self.deck.remove_random(rng));
        }
    }

    fn list_moves(&self, player: usize, moves: &mut Moves) {
        moves.len = 0;
        let empty = BOARD & !self.occupied;
        for index in 0..self.hands[player].len {
            let card = self.hands[player].get(index);
            let listed = moves.len;
            offer(moves, Action::Fortify, index, empty & HOME[player]);
            if is_red(card) {
                offer(moves, Action::Attack, index, empty);
            } else {
                if Self::has(SHIELDS) {
                    let face_down = self.occupied & !self.face_up;
                    offer(moves, Action::PlaceBlack, index, face_down & HOME[player]);
                }
                if Self::has(RAIDERS) && is_court(card) {
                    offer(moves, Action::PlaceBlack, index, empty);
                }
            }
            if moves.len == listed {
                offer(moves, Action::Discard, index, 1);
            }
            if Self::has(SHIELDS) && !is_red(card) {
                offer(moves, Action::Conceal, index, self.face_up);
            }
        }
    }

    /// Returns whether the move wins.
    #[inline(always)]
    fn play(&mut self, player: usize, chosen: Move) -> bool {
        let card = self.hands[player].swap_remove(chosen.hand_index.into());
        let cell = usize::from(chosen.cell) % 32;
        match chosen.action {
            Action::Fortify => self.put(card, cell),
            Action::Discard => self.discard.push(card),
            Action::Conceal => {
                self.discard.push(card);
                self.face_up &= !(1 << cell);
            }
            Action::PlaceBlack => {
                self.put(card, cell);
                self.resolve(player, 1 << cell, 0);
            }
            Action::Attack => {
                let far = Self::has(LONG_RANGE) && is_court(card);
                let blast = BLASTS[usize::from(card & 1)][usize::from(far)][cell];
                if blast & BREAKS_THROUGH[player] != 0 {
                    return true;
                }
                self.put(card, cell);
                let hit = blast & self.occupied;
                self.resolve(player, 1 << cell | hit & !self.face_up, hit & self.face_up);
            }
        }
        false
    }

    /// Turns up the cells in `shown`, discards those in `destroyed`, and runs the rest of the timing.
    #[inline(always)]
    fn resolve(&mut self, player: usize, shown: u32, destroyed: u32) {
        let mut triggers = Triggers::default();
        let mut red = 0;
        for cell in bits(shown) {
            let card = self.top[cell];
            red |= u32::from(is_red(card)) << cell;
            triggers.raiders |= u32::from(!is_red(card) && is_court(card)) << cell;
            triggers.two |= card / 4 == TWO;
            triggers.ace |= card / 4 == ACE;
        }
        self.face_up |= shown;
        self.discard_tops(destroyed);
        if Self::has(RAIDERS) {
            let raided = if player == 0 { triggers.raiders << 3 } else { triggers.raiders >> 3 };
            while raided & self.occupied != 0 {
                self.discard_tops(raided & self.occupied);
            }
        }
        if Self::has(TWOS) && triggers.two {
            self.face_up = 0;
        }
        if Self::has(ACES) && triggers.ace {
            self.discard_tops(self.face_up);
        }
        // No red card stays face up between plays, so only those just shown need sweeping.
        self.discard_tops(red & self.face_up);
    }

    fn put(&mut self, card: u8, cell: usize) {
        if Self::has(SHIELDS) {
            self.under[usize::from(card) % 64] = self.top[cell];
        }
        self.top[cell] = card;
        self.occupied |= 1 << cell;
    }

    #[inline(always)]
    fn discard_tops(&mut self, cells: u32) {
        self.face_up &= !cells;
        self.occupied &= !cells;
        for cell in bits(cells) {
            let card = self.top[cell];
            self.discard.push(card);
            if Self::has(SHIELDS) {
                self.top[cell] = self.under[usize::from(card) % 64];
                self.occupied |= u32::from(self.top[cell] != 0) << cell;
            }
        }
    }
}
