//! Deals the cards that a player cannot know afresh, keeping every position and everything they have seen.

use super::chance::Stream;
use super::table::{Status, Table};
use crate::bits::Bits;
use crate::lower::layout::{SEALED, UNSEALED};
use crate::lower::program::Slot;
use crate::model::{Kind, Position, Type, Value};

impl Table {
    /// Changes a watched game into one that `player` could not tell from it.
    ///
    /// The result depends only on what the player knows and on `stream`, never on the true deal.
    pub fn redeal(&mut self, player: usize, stream: &mut Stream) {
        let Some(watch) = &self.watch else { return };
        let positions = self.position().piles.concat();
        let could: Vec<Bits> = positions.iter().map(|&card| watch.knowledge.minds[player].could[card]).collect();
        let mut replacement = vec![0; positions.len()];
        positions.iter().zip(random_matching(&could, stream)).for_each(|(&card, other)| replacement[card] = other);
        self.exchange(&replacement, player);
        // Whatever the others have chosen in secret, they choose again.
        let layout = &self.program.layout;
        let others = self.memory.set(layout, SEALED) - Bits::single(player);
        self.memory.write(layout, UNSEALED, &(self.memory.set(layout, UNSEALED) | others).into());
        self.memory.write(layout, SEALED, &(self.memory.set(layout, SEALED) - others).into());
        if !matches!(self.status, Status::Over(_)) {
            self.resume();
        }
    }

    /// Puts `replacement[card]` wherever the state has `card`.
    fn exchange(&mut self, replacement: &[usize], player: usize) {
        let program = self.program.clone();
        let (layout, old) = (&program.layout, self.position());
        let swap_set = |set: Bits| -> Bits { set.iter().map(|card| replacement[card]).collect() };
        let swap_in = |words: &mut [u64], Slot { reg, ty }: Slot| match ty {
            Type::CARD => {
                words[reg as usize] =
                    replacement.get(words[reg as usize] as usize).map_or(words[reg as usize], |&card| card as u64)
            }
            _ => {
                let words = &mut words[reg as usize..][..layout.width];
                words.copy_from_slice(&swap_set(Bits::from_words(words)).0[..layout.width]);
            }
        };
        let moved = |by_card: &mut Vec<_>| {
            let before: Vec<Value> = std::mem::take(by_card);
            *by_card = (0..before.len())
                .map(|card| before[replacement.iter().position(|&new| new == card).unwrap_or(card)].clone())
                .collect();
        };
        let mut new = Position {
            piles: old.piles.iter().map(|pile| pile.iter().map(|&card| replacement[card]).collect()).collect(),
            face_up: swap_set(old.face_up),
            ..old.clone()
        };
        replacement.iter().enumerate().for_each(|(card, &other)| new.owners[other] = old.owners[card]);
        let per_card = program
            .model
            .world
            .variables
            .iter()
            .zip(&mut new.variables)
            .filter(|(variable, _)| variable.per == Some(Kind::Card));
        per_card.for_each(|(_, values)| moved(values));
        self.memory.arrange(&program, &new);
        program.card_slots.iter().for_each(|&slot| swap_in(&mut self.memory.0[..], slot));
        for (kind, start) in self.waiting.iter(&program).collect::<Vec<_>>() {
            program.records[kind].card_slots.iter().for_each(|&slot| swap_in(&mut self.waiting.0[start..], slot));
        }
        for (index, mind) in self.watch.iter_mut().flat_map(|watch| watch.knowledge.minds.iter_mut().enumerate()) {
            let before = mind.could.clone();
            // The others' knowledge is that of the new deal. The player's own is unchanged.
            replacement.iter().enumerate().for_each(|(card, &other)| {
                mind.could[other] = if index == player { before[card] } else { swap_set(before[card]) }
            });
            (mind.known, mind.on_show) = (swap_set(mind.known), swap_set(mind.on_show));
        }
    }
}

/// A different card for each position, from those that it could hold.
///
/// Dealing greedily would be biased and could dead-end. This finds one matching and then wanders
/// among the others by exchanges, each as likely as its reverse, so that all come to be equally likely.
fn random_matching(could: &[Bits], stream: &mut Stream) -> Vec<usize> {
    const EXCHANGES_PER_POSITION: usize = 60;
    let mut holder = vec![None; could.len()];
    for position in 0..could.len() {
        make_room(position, could, &mut holder, &mut Bits::default());
    }
    let mut cards = vec![0; could.len()];
    holder.iter().enumerate().for_each(|(card, position)| cards[position.unwrap_or(card)] = card);
    let open: Vec<usize> = (0..could.len()).filter(|&position| could[position].len() > 1).collect();
    let alike = |position: usize| open.iter().copied().filter(move |&other| could[other] == could[position]);
    let tangled: Vec<usize> =
        open.iter().copied().filter(|&position| alike(position).count() < could[position].len()).collect();
    for _ in 0..EXCHANGES_PER_POSITION * tangled.len() {
        // A ring of positions, each taking the card of the next. It is usually short.
        let mut ring = Vec::new();
        while ring.len() < 2 || (ring.len() < tangled.len() && stream.below(3) == 0) {
            let next = tangled[stream.below(tangled.len() as u64) as usize];
            ring.extend((!ring.contains(&next)).then_some(next));
        }
        if (0..ring.len()).all(|at| could[ring[at]].contains(cards[ring[(at + 1) % ring.len()]])) {
            ring.windows(2).for_each(|pair| cards.swap(pair[0], pair[1]));
        }
    }
    for &first in open.iter().filter(|&&position| alike(position).next() == Some(position)) {
        let mut pool: Vec<usize> = alike(first).map(|position| cards[position]).collect();
        stream.shuffle(&mut pool);
        alike(first).zip(pool).for_each(|(position, card)| cards[position] = card);
    }
    cards
}

/// Finds a card for `position`, moving others on to cards that they could hold as well.
fn make_room(position: usize, could: &[Bits], holder: &mut [Option<usize>], tried: &mut Bits) -> bool {
    let free = could[position].iter().find(|&card| holder[card].is_none());
    let found = free.or_else(|| {
        could[position].iter().find(|&card| {
            let is_new = !tried.contains(card);
            tried.insert(card);
            is_new && holder[card].is_some_and(|other| make_room(other, could, holder, tried))
        })
    });
    found.inspect(|&card| holder[card] = Some(position)).is_some()
}
