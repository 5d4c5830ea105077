//! Sets of cards that a player knows only in part.

use super::value::{EVERYTHING, Partial, Sieve};
use super::{Outcome, PartialEvaluator};
use crate::bits::Bits;
use crate::model::{Expr, Local, Prim, Value};

impl PartialEvaluator<'_> {
    /// A card or a set of cards, as positions.
    pub(super) fn sieve(&mut self, cards: &Partial) -> Option<Sieve> {
        let mut sieve = Sieve::default();
        match cards {
            Partial::Known(cards) => sieve.sure = cards.members(),
            Partial::Named(names) => sieve.add(Bits::below(self.world.cards.len()), names.members(), &self.ignorance),
            Partial::Supposed { position, .. } => {
                (sieve.sure, self.has_used_position) = (Bits::single(*position), true)
            }
            Partial::Sieved(sieved) => return Some(sieved.clone()),
            Partial::Between(..) | Partial::Unknown => return None,
        }
        Some(sieve)
    }

    pub(super) fn combined(&mut self, a: &Partial, b: &Partial, combine: fn(Bits, Bits) -> Bits) -> Partial {
        let mut result = Sieve::default();
        match (a, b) {
            (Partial::Known(a), Partial::Known(b)) => result.sure = combine(a.members(), b.members()),
            (Partial::Named(a), Partial::Named(b)) => return named(combine(a.members(), b.members())),
            (Partial::Known(_) | Partial::Unknown, Partial::Known(_) | Partial::Unknown) => return Partial::Unknown,
            // The usual case, in which only the positions in the set need be looked at.
            (Partial::Known(positions), Partial::Named(names)) | (Partial::Named(names), Partial::Known(positions)) => {
                let (positions, names, is_first) =
                    (positions.members(), names.members(), matches!(a, Partial::Known(_)));
                let with = |own: Bits| if is_first { combine(own, names) } else { combine(names, own) };
                result.add(positions, with(EVERYTHING), &self.ignorance);
                result.add(Bits::below(self.world.cards.len()) - positions, with(Bits::EMPTY), &self.ignorance);
            }
            _ => {
                let Some((a, b)) = self.sieve(a).zip(self.sieve(b)) else { return self.doubt(self.ignorance.unknown) };
                for (one, other) in a.groups().flat_map(|one| b.groups().map(move |other| (one, other))) {
                    result.add(one.0 & other.0, combine(one.1, other.1), &self.ignorance);
                }
            }
        }
        result.into()
    }

    pub(super) fn is_empty(&mut self, cards: &Partial) -> Option<bool> {
        self.count(cards).and_then(|(least, most)| (least > 0 || most == 0).then_some(most == 0))
    }

    /// The least and the most members that the set can have.
    fn count(&mut self, cards: &Partial) -> Option<(i64, i64)> {
        let sieve = match cards {
            Partial::Known(cards) | Partial::Named(cards) => &Sieve { sure: cards.members(), maybe: Vec::new() },
            Partial::Sieved(sieve) => sieve,
            _ => return None,
        };
        let (sure, undecided) = (sieve.sure.len() as i64, sieve.undecided());
        if !undecided.is_empty() {
            self.doubted |= undecided;
            self.questions.push(sieve.clone());
        }
        Some(match &self.assumed {
            Some((assumed, true)) if sieve.covers(assumed) => (sure + 1, sure + undecided.len() as i64),
            Some((assumed, false)) if assumed.covers(sieve) => (sure, sure),
            _ => (sure, sure + undecided.len() as i64),
        })
    }

    fn contains(&mut self, set: &Partial, card: &Partial) -> Option<bool> {
        match (set, card) {
            (Partial::Named(names), Partial::Supposed { name, .. }) => Some(names.members().contains(*name)),
            (_, &Partial::Supposed { position, name }) => {
                self.has_used_position = true;
                let Some(sieve) = self.sieve(set) else { return self.doubt(self.ignorance.unknown).truth() };
                Some(sieve.names_for(position).contains(name))
            }
            _ => {
                let common = self.combined(set, card, |a, b| a & b);
                self.is_empty(&common).map(|is_empty| !is_empty)
            }
        }
    }

    /// The operations that can make something of cards that the player cannot point at.
    pub(super) fn on_cards(&mut self, prim: Prim, values: &[Partial]) -> Option<Partial> {
        let is_set = |value: &Partial| {
            matches!(value, Partial::Known(Value::Set(_)) | Partial::Named(Value::Set(_)) | Partial::Sieved(_))
        };
        Some(match (prim, values) {
            (Prim::Union, [a, b]) => self.combined(a, b, |a, b| a | b),
            (Prim::Intersect, [a, b]) => self.combined(a, b, |a, b| a & b),
            (Prim::Difference, [a, b]) => self.combined(a, b, |a, b| a - b),
            (Prim::Single, [Partial::Named(card)]) => named(card.members()),
            (Prim::Contains, [set, card]) => self.contains(set, card).into(),
            (Prim::IsEmpty, [set]) => self.is_empty(set).into(),
            (Prim::Count, [set]) => match self.count(set) {
                Some((least, most)) if least == most => Partial::Known(Value::One(least)),
                range => range.map_or(Partial::Unknown, |(least, most)| Partial::Between(least, most)),
            },
            (Prim::Equal, [Partial::Known(a), Partial::Known(b)]) => Some(a == b).into(),
            (Prim::Equal, [a, b]) if is_set(a) || is_set(b) => {
                let differing = self.combined(a, b, |a, b| (a - b) | (b - a));
                self.is_empty(&differing).into()
            }
            (Prim::Equal, [card @ Partial::Supposed { .. }, other] | [other, card]) => {
                self.contains(other, card).into()
            }
            _ => return None,
        })
    }

    pub(super) fn filter(&mut self, local: Local, cards: Partial, test: &Expr) -> Outcome {
        if let Partial::Named(names) = &cards {
            let mut kept = Some(Bits::EMPTY);
            for name in names.members().cards() {
                let Some(so_far) = kept else { break };
                let verdict = self.try_out(local, Partial::Named(name.into()), test)?;
                kept = verdict.map(|holds| if holds { so_far | Bits::single(name) } else { so_far });
            }
            if let Some(kept) = kept {
                return Ok(named(kept));
            }
        }
        let Some(source) = self.sieve(&cards) else { return Ok(self.doubt(self.ignorance.unknown)) };
        let (mut result, mut tried, mut is_lost) = (Sieve::default(), [Bits::EMPTY; 2], false);
        let mut passing = Vec::new();
        for position in (source.sure | source.undecided()).cards() {
            let names = match self.try_out(local, Partial::Known(position.into()), test)? {
                Some(holds) => Some(if holds { EVERYTHING } else { Bits::EMPTY }),
                None if self.ignorance.unknown.contains(position) => {
                    self.passing_names(local, position, test, &mut tried)?
                }
                None => None,
            };
            if names.is_none() {
                // This time it leaves word of what it turns on.
                drop(self.eval_with(local, Partial::Known(position.into()), test));
                is_lost = true;
            }
            passing.push((position, names.unwrap_or_default()));
        }
        for (position, names) in passing {
            // Positions that were tried early get the later names too, so that they make one group.
            let names = if names.is_empty() { names } else { names | tried[1] };
            result.add(Bits::single(position), names & source.names_for(position), &self.ignorance);
        }
        Ok(if is_lost { self.doubt(source.undecided() | result.undecided()) } else { result.into() })
    }
}

fn named(cards: Bits) -> Partial {
    if cards.is_empty() { Partial::Known(Value::EMPTY) } else { Partial::Named(cards.into()) }
}
