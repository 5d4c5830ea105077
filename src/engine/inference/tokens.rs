//! How a player has followed the cards. A *token* is a card from the time that they last lost track of it to the next.

use crate::bits::Bits;

/// Tokens are numbered by where their cards lay, so the numbers say nothing of which card is which.
#[derive(Clone, Default)]
pub struct Tokens {
    pub all: Vec<Token>,
    /// The first is the table as the player began to follow it, and has no inputs.
    pub mixes: Vec<Mix>,
    /// Tokens of which at least one is one of those cards.
    pub demands: Vec<(Vec<usize>, Bits)>,
}

#[derive(Clone)]
pub struct Token {
    pub could: Bits,
    /// The mixes that it came out of and went into.
    pub born: usize,
    pub dies: usize,
    /// The first step that a replay would play otherwise if it were another card.
    pub first_use: usize,
}

/// As many tokens go in as come out.
#[derive(Clone, PartialEq)]
pub struct Mix {
    pub inputs: Vec<usize>,
    pub first_output: usize,
}

pub const NEVER: usize = usize::MAX;

impl Tokens {
    /// Gives the number of the first new token.
    pub fn mix(&mut self, mut inputs: Vec<usize>, outputs: impl Iterator<Item = Bits>, step: usize) -> usize {
        let (born, first_output) = (self.mixes.len(), self.all.len());
        inputs.sort_unstable();
        inputs.iter().for_each(|&token| self.all[token].dies = born);
        self.all.extend(outputs.map(|could| Token { could, born, dies: NEVER, first_use: step }));
        self.mixes.push(Mix { inputs, first_output });
        first_output
    }
}
