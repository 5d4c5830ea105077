//! What the rules have found out about cards that a player does not know, and whether the game still depends on it.

use typed_index_collections::TiSlice;

use crate::bits::Bits;
use crate::engine::knowledge::renamed;
use crate::model::CardId;
use crate::model::Local;
use crate::model::secrecy::Lasting;

/// Past this many, they are taken for one that lasts.
const MOST_DOUBTS: usize = 64;

#[derive(Clone, Default)]
pub struct Doubts {
    open: Vec<Doubt>,
    /// Whether the game holds a secret that no card can bring to light.
    is_lasting: bool,
    /// The unknown positions that what the player has seen says something about.
    constrained: Bits,
    /// The cards that locals stand for, each with how long it can do so.
    held: Vec<((Local, Lasting), Doubt)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Doubt {
    cards: Bits,
    lasting: Lasting,
    /// Whether it would stay a secret even if those cards were seen.
    is_opaque: bool,
    /// The cards that can be mixed among themselves without a change in what was found out.
    alike: Bits,
}

impl Doubts {
    /// A rule has turned on what these cards are.
    pub fn raise(&mut self, cards: Bits, lasting: Lasting) {
        self.raise_over(cards, Bits::EMPTY, lasting);
    }

    /// It has treated all of `alike` in the same way, whatever their order.
    pub fn raise_over(&mut self, cards: Bits, alike: Bits, lasting: Lasting) {
        self.add(Doubt { cards, lasting, is_opaque: cards.is_empty(), alike });
    }

    /// The unknown positions that cannot be exchanged freely.
    pub fn cards(&self) -> Bits {
        self.open.iter().fold(self.constrained, |all, doubt| all | doubt.cards)
    }

    fn add(&mut self, doubt: Doubt) {
        if self.open.len() == MOST_DOUBTS {
            self.constrained |= doubt.cards;
            self.is_lasting |= doubt.lasting > Lasting::Moment;
        } else if !self.open.contains(&doubt) {
            self.open.push(doubt);
        }
    }

    pub fn raise_for_good(&mut self) {
        self.is_lasting = true;
    }

    pub fn hold(&mut self, local: Local, scope: Lasting, cards: Bits, lasting: Lasting) {
        self.release(local);
        self.held.push(((local, scope), Doubt { cards, lasting, is_opaque: true, alike: Bits::EMPTY }));
    }

    pub fn release(&mut self, local: Local) {
        self.held.retain(|((held, _), _)| *held != local);
    }

    /// The player loses track of `mixed`, but can go on pointing at those of them that are `followed`, and at the `taken` as one.
    pub fn mix(&mut self, mixed: Bits, followed: Bits, taken: Bits) {
        let is_lost = |cards: Bits| !((cards & mixed) - followed).is_empty();
        for doubt in self.open.iter_mut().filter(|doubt| is_lost(doubt.cards)) {
            doubt.cards |= mixed;
            doubt.is_opaque |= !(mixed - doubt.alike).is_empty();
        }
        if !(self.constrained & mixed).is_empty() {
            self.constrained |= mixed;
        }
        let split = self
            .held
            .iter()
            .filter(|(_, held)| is_lost(held.cards) && ![mixed, taken & mixed].contains(&(held.cards & mixed)));
        for held in split.map(|(_, held)| *held).collect::<Vec<_>>() {
            self.add(Doubt { cards: Bits::EMPTY, ..held });
        }
    }

    /// The game has forgotten whatever lasts no longer than this.
    pub fn expire(&mut self, lasting: Lasting) {
        self.open.iter_mut().filter(|doubt| doubt.lasting <= lasting).for_each(|doubt| doubt.lasting = Lasting::Moment);
        self.held.retain(|((_, scope), _)| *scope > lasting);
    }

    /// Drops what the player can now work out.
    pub fn forget(&mut self, known: Bits) {
        self.open
            .retain(|doubt| !(doubt.cards - known).is_empty() || (doubt.is_opaque && doubt.lasting > Lasting::Moment));
        self.constrained -= known;
    }

    /// At a pause. Gives the positions that rules have looked at since the last.
    pub fn settle(&mut self, known: Bits) -> Bits {
        let looked_at = self.open.iter().fold(Bits::EMPTY, |all, doubt| all | doubt.cards) - known;
        self.forget(known);
        let is_settled =
            |doubt: &mut Doubt| doubt.lasting == Lasting::Moment || (doubt.lasting == Lasting::Game && doubt.is_opaque);
        for doubt in self.open.extract_if(.., is_settled) {
            self.constrained |= doubt.cards - known;
            self.is_lasting |= doubt.lasting == Lasting::Game;
        }
        looked_at
    }

    /// Whether the game may hold a value, or stand in a branch, that came from something hidden.
    pub fn keeps_a_secret(&self) -> bool {
        self.is_lasting || self.open.iter().any(|doubt| doubt.lasting > Lasting::Moment)
    }

    pub fn is_constrained(&self) -> bool {
        !self.constrained.is_empty() || !self.open.is_empty()
    }

    pub fn rename(&mut self, replacement: &TiSlice<CardId, CardId>) {
        let doubts = self.open.iter_mut().chain(self.held.iter_mut().map(|(_, held)| held));
        let sets = doubts.flat_map(|doubt| [&mut doubt.cards, &mut doubt.alike]).chain([&mut self.constrained]);
        sets.for_each(|cards| *cards = renamed(*cards, replacement));
    }
}
