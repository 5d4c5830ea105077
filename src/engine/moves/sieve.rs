//! Sorts the legal moves from the other *candidates*, in a decision whose offers have tests.
//!
//! A random player draws candidates without replacement, and takes the first that is legal. That is exactly uniform,
//! and only the candidates that are drawn need be tested. The draws are the same however many have been.

use super::list::{MoveList, header};
use crate::bytecode::address::Label;
use crate::bytecode::program::Program;
use crate::engine::machine::{Machine, sets};
use crate::engine::rng::Rng;

/// Which candidates are tested, besides those that are drawn.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Effort {
    #[default]
    All,
    /// Enough to tell which actions have a legal move.
    OneOfEachAction,
    None,
}

/// A random player's move.
#[derive(Clone, Copy)]
pub struct Draw {
    pub index: usize,
    /// The number of legal moves, or an unbiased estimate: all the candidates if the first drawn was legal, or else 0.
    pub offered: u64,
}

/// Where a move's group begins, and its last choice. Such a group has one first choice.
#[derive(Clone, Copy, Default)]
struct Candidate {
    at: usize,
    member: usize,
}

#[derive(Default)]
pub struct Sieve {
    /// The candidates that have not been drawn. Their groups lie as in the list of moves, which loses those that fail.
    pool: MoveList,
    candidates: usize,
    effort: Effort,
    /// The next to consider, while they are gone through in order.
    cursor: Candidate,
    /// With whether it was drawn.
    on_test: Option<(Candidate, bool)>,
    /// A copy of the player's generator, since with no legal move there must be no trace of a draw.
    rng: Option<Rng>,
    drawn: Option<Draw>,
}

impl Sieve {
    /// For a decision that has no tests.
    #[inline(always)]
    pub fn reset(&mut self) {
        (self.on_test, self.drawn, self.candidates) = (None, None, 0);
    }

    /// After a rule error.
    pub fn abandon_test(&mut self) {
        self.on_test = None;
    }

    #[inline(always)]
    pub fn is_testing(&self) -> bool {
        self.on_test.is_some()
    }

    /// With a generator, it goes on to draw.
    #[inline(always)]
    pub fn begin(&mut self, moves: &MoveList, effort: Effort, rng: Option<&Rng>) {
        self.pool.words.clear();
        self.pool.words.extend_from_slice(&moves.words[..moves.used]);
        (self.pool.used, self.pool.total, self.candidates) = (moves.used, moves.total, moves.total);
        self.cursor = Candidate { at: if effort == Effort::None { moves.used } else { 0 }, member: 0 };
        (self.effort, self.rng, self.drawn) = (effort, rng.cloned(), None);
    }

    /// Takes the verdict of any test that has just run. Gives the next to run, with its choices in place.
    #[inline(always)]
    pub fn next_test<const WIDE: bool>(&mut self, moves: &mut MoveList, m: &mut Machine<WIDE>) -> Option<Label> {
        let program = m.program;
        if let Some((candidate, was_drawn)) = self.on_test.take() {
            let offer = moves.group::<WIDE>(program, candidate.at).offer;
            match offer.test.is_some_and(|test| m.get(test.verdict) == 1) {
                false => moves.strike(candidate),
                true if was_drawn => {
                    self.drawn = Some(self.draw_of(moves.index_of(candidate), &self.pool));
                    return None;
                }
                true if self.effort == Effort::OneOfEachAction => self.skip_action(program, offer.action),
                true => {}
            }
        }
        let (candidate, was_drawn) = match self.next_in_order(program) {
            Some(candidate) => (candidate, false),
            None => (self.next_drawn::<WIDE>(moves, m)?, true),
        };
        let group = moves.group::<WIDE>(program, candidate.at);
        let (test, fixed) = (group.offer.test?, group.fixed());
        fixed.iter().enumerate().for_each(|(index, &word)| m.put(test.choices + index, word));
        m.put_id(test.choices + fixed.len(), candidate.member);
        self.on_test = Some((candidate, was_drawn));
        Some(test.entry)
    }

    #[inline(always)]
    fn next_in_order(&mut self, program: &Program) -> Option<Candidate> {
        while self.cursor.at < self.pool.used {
            let (Candidate { at, member }, group) = (self.cursor, self.pool.group::<true>(program, self.cursor.at));
            let later =
                |word: usize| group.inner()[word] & u64::MAX.unbounded_shl(member.saturating_sub(64 * word) as u32);
            if let Some(member) = group.offer.test.and_then(|_| sets::first(group.inner().len(), later)) {
                self.cursor.member = member + 1;
                return Some(Candidate { at, member });
            }
            self.cursor = Candidate { at: at + header(self.pool.words[at]).1, member: 0 };
        }
        None
    }

    fn skip_action(&mut self, program: &Program, action: Option<usize>) {
        while self.cursor.at < self.pool.used && self.pool.group::<true>(program, self.cursor.at).offer.action == action
        {
            self.cursor = Candidate { at: self.cursor.at + header(self.pool.words[self.cursor.at]).1, member: 0 };
        }
    }

    /// Draws until it has a move, or a candidate to test.
    #[inline(always)]
    fn next_drawn<const WIDE: bool>(&mut self, moves: &MoveList, m: &Machine<WIDE>) -> Option<Candidate> {
        let rng = self.rng.as_mut().filter(|_| moves.total > 0)?;
        let index = match draw::<WIDE>(&mut self.pool, moves, m.program, rng, m.has_bit_deposit) {
            Ok(index) => index,
            Err(candidate) if self.effort == Effort::All => moves.index_of(candidate),
            Err(candidate) => return Some(candidate),
        };
        self.drawn = Some(self.draw_of(index, &self.pool));
        None
    }

    #[inline(always)]
    fn draw_of(&self, index: usize, pool: &MoveList) -> Draw {
        Draw { index, offered: if pool.total + 1 == self.candidates { self.candidates as u64 } else { 0 } }
    }

    /// The move that a random player makes with this generator, at a decision that has one.
    #[inline(always)]
    pub fn draw(&self, moves: &MoveList, program: &Program, rng: &mut Rng) -> Draw {
        match (self.drawn, &self.rng) {
            _ if self.candidates == 0 => {
                Draw { index: rng.below(moves.total as u64) as usize, offered: moves.total as u64 }
            }
            (Some(drawn), Some(after)) => {
                rng.clone_from(after);
                drawn
            }
            _ => self.draw_afresh(moves, program, rng),
        }
    }

    /// All the candidates have been tested.
    #[inline(never)]
    fn draw_afresh(&self, moves: &MoveList, program: &Program, rng: &mut Rng) -> Draw {
        let mut pool = self.pool.clone();
        let index = draw::<true>(&mut pool, moves, program, rng, false).unwrap_or_else(|tested| moves.index_of(tested));
        self.draw_of(index, &pool)
    }
}

/// Takes candidates out of the pool until one has not failed. Gives its number among the moves, unless it has a test.
#[inline(always)]
fn draw<const WIDE: bool>(
    pool: &mut MoveList,
    moves: &MoveList,
    program: &Program,
    rng: &mut Rng,
    has_bit_deposit: bool,
) -> Result<usize, Candidate> {
    loop {
        let (at, index) = pool.find(rng.below(pool.total as u64) as usize);
        let group = pool.group::<WIDE>(program, at);
        if group.offer.test.is_none() {
            pool.total -= 1;
            return Ok(moves.count_before(at) + index);
        }
        let inner = group.inner();
        let candidate = Candidate { at, member: sets::nth(inner.len(), |word| inner[word], index, has_bit_deposit) };
        pool.strike(candidate);
        if moves.words[candidate.word()] >> (candidate.member % 64) & 1 == 1 {
            return Err(candidate);
        }
    }
}

impl Candidate {
    /// Where its last choice is, after the header and the one word of the first.
    #[inline(always)]
    fn word(self) -> usize {
        self.at + 2 + self.member / 64
    }
}

impl MoveList {
    #[inline(always)]
    fn strike(&mut self, candidate: Candidate) {
        self.words[candidate.word()] &= !(1 << (candidate.member % 64));
        self.words[candidate.at] -= 1;
        self.total -= 1;
    }

    #[inline(always)]
    fn count_before(&self, at: usize) -> usize {
        let (mut earlier, mut moves) = (0, 0);
        while earlier < at {
            let (count, length, _) = header(self.words[earlier]);
            (earlier, moves) = (earlier + length, moves + count);
        }
        moves
    }

    #[inline(always)]
    fn index_of(&self, candidate: Candidate) -> usize {
        self.count_before(candidate.at) + sets::rank(&self.words[candidate.at + 2..], candidate.member)
    }
}
