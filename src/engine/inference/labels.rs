//! A card for each token, such that every card has an unbroken way through the mixes: a deal, and how it came about.
//!
//! Two cards can swap ways between two mixes that both go through. That is its own reverse, so wandering by such swaps
//! comes to favour no labelling.

use super::tokens::{Mix, NEVER, Tokens};
use crate::bits::Bits;
use crate::engine::knowledge::Matching;
use crate::engine::rng::Rng;
use crate::model::CardId;

/// Times through all the tokens, to mend those that have a card which they could not be.
const SWEEPS: usize = 150;
/// Fresh starts, should that fail.
const STARTS: usize = 6;
/// Swaps among all tokens after each, since the way out may begin where nothing is wrong.
const SIDESTEPS: usize = 48;
/// Swaps that are tried for one token in each.
const TRIES: u64 = 8;
/// One in so many swaps that make things worse is kept, to get out of a dead end.
const SETBACKS: u64 = 24;
const LONGEST_RING: usize = 3;

#[derive(Default)]
pub struct Labels {
    pub cards: Vec<CardId>,
    /// The token that the same card was before, and the one that it is next.
    earlier: Vec<usize>,
    later: Vec<usize>,
    /// By card.
    first: Vec<usize>,
    /// The mixes that it has been made for.
    mixes: Vec<Mix>,
    /// The tokens that could be more than one card.
    open: Vec<usize>,
    /// Each swap since [`Self::keep`], as a token and the card that it had.
    swaps: Vec<(usize, CardId)>,
    /// The tokens that those swaps have touched.
    pub touched: Vec<usize>,
}

impl Labels {
    /// Labels the first tokens afresh, and forgets the others.
    pub fn begin(&mut self, tokens: &Tokens, rng: &mut Rng) {
        let count = tokens.mixes.get(1).map_or(tokens.all.len(), |second| second.first_output);
        let could: Vec<Bits> = tokens.all[..count].iter().map(|token| token.could).collect();
        let cards = Matching::new(&could, rng).cards;
        let mut first = vec![0; count];
        cards.iter().enumerate().for_each(|(token, card)| first[card.index()] = token);
        let [earlier, later] = [(); 2].map(|()| vec![NEVER; count]);
        *self = Self { cards, earlier, later, first, mixes: tokens.mixes[..1].to_vec(), ..Self::default() };
    }

    /// Gives every token a card that it could be, if it can. It goes on from its last labels if they are of the same game.
    pub fn fit(&mut self, tokens: &Tokens, rng: &mut Rng) -> bool {
        if !self.mixes.is_empty() && tokens.mixes.starts_with(&self.mixes) && self.grow(tokens, rng) {
            return true;
        }
        let fits = (0..STARTS).any(|_| {
            self.begin(tokens, rng);
            self.grow(tokens, rng)
        });
        self.stir(tokens, if fits { 2 * self.open.len() } else { 0 }, rng);
        self.keep();
        fits
    }

    /// Labels the tokens that are new, and gives whether it could then make all of them fit.
    fn grow(&mut self, tokens: &Tokens, rng: &mut Rng) -> bool {
        self.cards.resize(tokens.all.len(), CardId::default());
        [&mut self.earlier, &mut self.later].into_iter().for_each(|links| links.resize(tokens.all.len(), NEVER));
        for mix in &tokens.mixes[self.mixes.len()..] {
            let (mut inputs, mut outputs): (_, Vec<usize>) =
                (mix.inputs.clone(), (mix.first_output..).take(mix.inputs.len()).collect());
            rng.shuffle(&mut inputs);
            outputs.sort_by_key(|&output| tokens.all[output].could.len());
            for output in outputs {
                let fitting = inputs.iter().rposition(|&input| tokens.all[output].could.contains(self.cards[input]));
                let input = inputs.remove(fitting.unwrap_or(inputs.len() - 1));
                (self.cards[output], self.earlier[output], self.later[input]) = (self.cards[input], input, output);
            }
            self.mixes.push(mix.clone());
        }
        self.open = (0..tokens.all.len()).filter(|&token| tokens.all[token].could.len() > 1).collect();
        let fits = (0..SWEEPS).any(|_| self.mend(tokens, rng));
        self.keep();
        fits
    }

    fn fits(&self, tokens: &Tokens, token: usize) -> bool {
        tokens.all[token].could.contains(self.cards[token])
    }

    /// Gives whether there was nothing to mend.
    fn mend(&mut self, tokens: &Tokens, rng: &mut Rng) -> bool {
        let mut was_whole = true;
        for token in 0..tokens.all.len() {
            for _ in 0..TRIES {
                if self.fits(tokens, token) {
                    break;
                }
                was_whole = false;
                self.keep();
                if self.swap_for(tokens, token, tokens.all[token].could, rng) > 0 && rng.below(SETBACKS * TRIES) > 0 {
                    self.undo(tokens);
                }
            }
        }
        for (among, cards) in &tokens.demands {
            if !self.meets(among, *cards) {
                was_whole = false;
                self.keep();
                let token = among[rng.below(among.len() as u64) as usize];
                let wanted = tokens.all[token].could & *cards;
                if !wanted.is_empty() && self.swap_for(tokens, token, wanted, rng) > 0 && rng.below(SETBACKS) > 0 {
                    self.undo(tokens);
                }
            }
        }
        for _ in 0..if was_whole || self.open.is_empty() { 0 } else { SIDESTEPS } {
            self.keep();
            let token = self.open[rng.below(self.open.len() as u64) as usize];
            let met = self.demands_met(tokens);
            if self.swap_for(tokens, token, tokens.all[token].could, rng) > 0 || self.demands_met(tokens) < met {
                self.undo(tokens);
            }
        }
        was_whole
    }

    fn demands_met(&self, tokens: &Tokens) -> usize {
        tokens.demands.iter().filter(|(among, cards)| self.meets(among, *cards)).count()
    }

    fn meets(&self, among: &[usize], cards: Bits) -> bool {
        among.iter().any(|&token| cards.contains(self.cards[token]))
    }

    /// Gives how many more tokens that leaves with a card which they could not be.
    fn swap_for(&mut self, tokens: &Tokens, token: usize, cards: Bits, rng: &mut Rng) -> isize {
        self.swaps.push((token, self.cards[token]));
        self.swap(tokens, token, CardId::new(rng.pick(cards)))
    }

    fn swap(&mut self, tokens: &Tokens, token: usize, card: CardId) -> isize {
        let (all, mut other) = (&tokens.all, self.first[card.index()]);
        while all[other].dies <= all[token].born {
            other = self.later[other];
        }
        let (mut starts, mut ends, cards) = ([token, other], [token, other], [self.cards[token], card]);
        while all[starts[0]].born != all[starts[1]].born {
            let younger = usize::from(all[starts[1]].born > all[starts[0]].born);
            starts[younger] = self.earlier[starts[younger]];
        }
        while all[ends[0]].dies != all[ends[1]].dies {
            let sooner = usize::from(all[ends[1]].dies < all[ends[0]].dies);
            ends[sooner] = self.later[ends[sooner]];
        }
        let mut worsening = 0;
        for side in 0..2 {
            let mut at = Some(starts[side]);
            while let Some(token) = at {
                worsening += isize::from(all[token].could.contains(cards[side]))
                    - isize::from(all[token].could.contains(cards[1 - side]));
                self.cards[token] = cards[1 - side];
                self.touched.push(token);
                at = (token != ends[side]).then(|| self.later[token]);
            }
        }
        self.earlier.swap(starts[0], starts[1]);
        self.later.swap(ends[0], ends[1]);
        for (start, end) in starts.into_iter().zip(ends) {
            match self.earlier[start] {
                NEVER => self.first[self.cards[start].index()] = start,
                before => self.later[before] = start,
            }
            if self.later[end] != NEVER {
                self.earlier[self.later[end]] = end;
            }
        }
        worsening
    }

    /// Gives the token another card, and others the cards that this frees, if a short ring of swaps can.
    pub fn change(&mut self, tokens: &Tokens, mut token: usize, rng: &mut Rng) {
        let (swaps, touched) = (self.swaps.len(), self.touched.len());
        for _ in 0..LONGEST_RING {
            self.swap_for(tokens, token, tokens.all[token].could, rng);
            match self.touched[touched..].iter().find(|&&token| !self.fits(tokens, token)) {
                Some(&misfit) => token = misfit,
                None if tokens.demands.iter().all(|(among, cards)| self.meets(among, *cards)) => return,
                None => break,
            }
        }
        self.undo_down_to(tokens, swaps);
        self.touched.truncate(touched);
    }

    pub fn open_tokens(&self) -> usize {
        self.open.len()
    }

    pub fn stir(&mut self, tokens: &Tokens, changes: usize, rng: &mut Rng) {
        for _ in 0..if self.open.is_empty() { 0 } else { changes } {
            self.change(tokens, self.open[rng.below(self.open.len() as u64) as usize], rng);
        }
    }

    pub fn keep(&mut self) {
        self.swaps.clear();
        self.touched.clear();
    }

    /// Goes back to the last [`Self::keep`].
    pub fn undo(&mut self, tokens: &Tokens) {
        self.undo_down_to(tokens, 0);
        self.keep();
    }

    fn undo_down_to(&mut self, tokens: &Tokens, swaps: usize) {
        for (token, card) in self.swaps.split_off(swaps).into_iter().rev() {
            self.swap(tokens, token, card);
        }
    }
}
