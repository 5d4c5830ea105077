//! The positions that turns began from, with a Bloom filter so that a new one is known to be new at once.

use crate::bits::Bits;
use crate::model::fingerprint;

const FILTER_WORDS: usize = 256;

#[derive(Default)]
pub struct Past {
    visits: Vec<u64>,
    /// It is made when it is first needed, and covers the first `filtered` visits.
    filter: Vec<u64>,
    filtered: usize,
}

/// The word of the filter for a position, and two bits of it. A visit's lowest bits are its player.
fn signature(visit: u64) -> (usize, u64) {
    ((visit >> 32) as usize % FILTER_WORDS, 1 << ((visit >> 48) % 64) | 1 << (visit >> 58))
}

impl Past {
    pub fn visits(&self) -> &[u64] {
        &self.visits
    }

    #[inline(always)]
    pub fn reset(&mut self, visits: &[u64]) {
        self.visits.clear();
        self.visits.extend_from_slice(visits);
        self.filter.clear();
        self.filtered = 0;
    }

    pub fn push(&mut self, visit: u64) {
        self.visits.push(visit);
    }

    /// How many turns of these players began from the position, but for the `latest` so many.
    #[inline(always)]
    pub fn count(&mut self, position: u64, players: Bits<1>, latest: usize) -> usize {
        self.filter.resize(FILTER_WORDS, 0);
        // The last is often the very position, and is often left out.
        while self.filtered + 1 < self.visits.len() {
            let (word, bits) = signature(self.visits[self.filtered]);
            self.filter[word] |= bits;
            self.filtered += 1;
        }
        let ((word, bits), end) = (signature(position), self.visits.len().saturating_sub(latest));
        let start = if self.filter[word] & bits == bits { 0 } else { self.filtered.min(end) };
        fingerprint::visits(&self.visits[start..end], position, players)
    }
}
