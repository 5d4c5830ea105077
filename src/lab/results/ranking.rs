//! Judges the cards by the evidence so far, and says which need more games.

use serde::Serialize;

use super::cards::{CardResults, CardRound, Evidence};
use super::norm::{FEEBLE, LEAST_GAP, Norm};
use crate::lab::stats::{Estimate, Merge, normal_p_value};

/// The chance allowed that luck alone makes any card stand out. It is under 5%, since the cards are judged after each round.
const FALSE_FLAGS: f64 = 0.02;
/// Unless one is asked for, a card's worth is wanted to within this, or to this share of the spread between cards.
const USUAL_PRECISION: (f64, f64) = (0.005, 1.0 / 3.0);
/// A card that players shun is not called dead until always taking it is known to do less than this.
const NEAR: f64 = 0.05;
/// A card is judged if it is on offer in this share of the deals, and in so many. Players shun one that they take less often.
const SELDOM: (f64, u64) = (0.02, 10);

pub struct Ranking {
    /// From the most valuable down.
    pub judged: Vec<Judged>,
    pub unjudged: Vec<(usize, Obstacle)>,
    /// That of the cards which the players take.
    pub norm: Norm,
    /// All that counts of the rounds.
    pub evidence: CardRound,
    /// For each card, whether each trial needs more games.
    pub wanted: Vec<[bool; 2]>,
}

pub struct Judged {
    pub card: usize,
    /// The win rate that a side loses without it, and that it gains by always taking it.
    pub worth: Estimate,
    pub always: Option<Estimate>,
    /// The shares of a side's games in which it was on offer, and was taken.
    pub offered: f64,
    pub chosen: f64,
    /// The worth of a typical card like it.
    pub expected: f64,
    pub stands_out: Option<Strength>,
    pub verdict: Option<Verdict>,
    /// Whether more games could well change that.
    pub is_unclear: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Strength {
    Strong,
    Weak,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    TooStrong,
    /// Taking it does harm.
    Trap,
    /// It makes no difference.
    Dead,
    /// It helps, but far less than the others.
    Weak,
    /// The players shun it, and should not.
    Overlooked,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    NoCopies,
    NeverOffered,
    AlwaysForced,
    SeldomOffered,
    NobodyWins,
}

impl CardResults {
    /// Goes through the rounds, and takes from each only the trials that those before it had left unclear.
    pub fn ranking(&self) -> Ranking {
        let Some((first, later)) = self.rounds.split_first().filter(|(first, _)| first.deals > 0) else {
            return self.judge(CardRound::default());
        };
        let mut ranking = self.judge(first.clone());
        for round in later {
            if ranking.is_settled() {
                break;
            }
            let mut round = round.clone();
            let trials = round
                .cards
                .iter_mut()
                .zip(&ranking.wanted)
                .flat_map(|(card, wanted)| card.trials.iter_mut().zip(wanted));
            trials.filter(|(_, is_wanted)| !**is_wanted).for_each(|(trial, _)| *trial = Default::default());
            ranking.evidence.merge(&round);
            ranking = self.judge(ranking.evidence);
        }
        ranking
    }

    fn judge(&self, evidence: CardRound) -> Ranking {
        let (mut judged, mut unjudged, mut wanted) = (Vec::new(), Vec::new(), vec![[false; 2]; self.cards.len()]);
        for (card, (facts, own)) in self.cards.iter().zip(&evidence.cards).enumerate() {
            let most = own.offered.iter().copied().max().unwrap_or(0);
            match most {
                0 if facts.copies == 0 => unjudged.push((card, Obstacle::NoCopies)),
                0 => {
                    unjudged.push((card, if own.forced > 0 { Obstacle::AlwaysForced } else { Obstacle::NeverOffered }))
                }
                _ if evidence.decided == 0 => unjudged.push((card, Obstacle::NobodyWins)),
                _ if most < SELDOM.1 || (most as f64) < SELDOM.0 * evidence.deals as f64 => {
                    unjudged.push((card, Obstacle::SeldomOffered))
                }
                _ => judged.push(Judged::new(card, own, evidence.deals)),
            }
        }
        let taken = judged.iter().filter(|card| !card.is_shunned());
        let norm = Norm::of(&taken.map(|card| (self.cards[card.card].value, card.worth.value)).collect::<Vec<_>>());
        let (precision, tests) =
            (self.precision.unwrap_or(USUAL_PRECISION.0.max(USUAL_PRECISION.1 * norm.spread)), judged.len());
        for card in &mut judged {
            card.expected = norm.at(self.cards[card.card].value);
            card.hold_against(norm.fences(card.expected), norm.spread, tests);
            wanted[card.card] = card.wants(precision);
        }
        judged.sort_by(|a, b| b.worth.value.total_cmp(&a.worth.value));
        Ranking { judged, unjudged, norm, evidence, wanted }
    }
}

impl Ranking {
    pub fn is_settled(&self) -> bool {
        !self.wanted.as_flattened().contains(&true)
    }
}

impl Judged {
    fn new(card: usize, evidence: &Evidence, deals: u64) -> Self {
        // A side that only now and then steals the card is not one that has it.
        let most = evidence.offered.iter().copied().max().unwrap_or(0);
        let sides = evidence.offered.iter().filter(|&&offered| offered >= most.div_ceil(10)).count();
        let ([without, always], share) =
            (&evidence.trials, |count: f64| (count / (sides as f64 * deals as f64)).min(1.0));
        Self {
            card,
            worth: without.gain.mean(sides).negated(),
            always: (always.gain.deals > 0).then(|| always.gain.mean(sides)),
            offered: share(evidence.offered.iter().map(|&offered| offered as f64).sum()),
            chosen: share(evidence.chosen as f64),
            expected: 0.0,
            stands_out: None,
            verdict: None,
            is_unclear: false,
        }
    }

    /// It is one of so many `tests`.
    fn hold_against(&mut self, fences: [f64; 2], spread: f64, tests: usize) {
        let (worth, expected, is_shunned) = (self.worth, self.expected, self.is_shunned());
        let differs = |one: Estimate, from: f64| {
            (one.value - from).abs() >= LEAST_GAP
                && normal_p_value((one.value - from) / one.standard_error()) * tests as f64 <= FALSE_FLAGS
        };
        let gain_by_always = self.always.filter(|&always| differs(always, 0.0)).map_or(0.0, |always| always.value);
        let is_beyond = worth.value < fences[0] || worth.value > fences[1];
        self.stands_out = match is_shunned {
            true => (gain_by_always < 0.0
                || gain_by_always == 0.0 && self.always.is_some_and(|always| always.margin() < NEAR))
            .then_some(Strength::Weak),
            false => (is_beyond && differs(worth, expected)).then_some(if worth.value > expected {
                Strength::Strong
            } else {
                Strength::Weak
            }),
        };
        // Where cards like it all do a little harm, that is the game's way and no trap.
        let is_unusual = self.stands_out.is_some() || expected >= 0.0 && worth.value < expected - FEEBLE.1 * spread;
        let does_harm = is_unusual && worth.value < 0.0 && differs(worth, 0.0);
        self.verdict = match self.stands_out {
            Some(Strength::Strong) => Some(Verdict::TooStrong),
            _ if does_harm => Some(Verdict::Trap),
            Some(Strength::Weak) if gain_by_always < 0.0 => Some(Verdict::Trap),
            Some(Strength::Weak) => Some(if worth.low > LEAST_GAP { Verdict::Weak } else { Verdict::Dead }),
            None => (is_shunned && gain_by_always > 0.0).then_some(Verdict::Overlooked),
        };
        let straddles = fences.iter().any(|fence| (worth.low..worth.high).contains(fence))
            || is_beyond && self.stands_out.is_none();
        self.is_unclear = if is_shunned {
            self.verdict.is_none()
        } else {
            straddles && (worth.value - expected).abs() > 1.5 * worth.standard_error()
        };
    }

    /// Whether each trial needs more games. A large figure is known well enough to a fifth of itself.
    fn wants(&self, precision: f64) -> [bool; 2] {
        let is_rough =
            |one: Estimate, from: f64, precision: f64| one.margin() > precision.max((one.value - from).abs() / 5.0);
        let is_suspect = self.is_shunned()
            || self.stands_out == Some(Strength::Weak)
            || self.is_unclear && self.worth.value < self.expected;
        [
            self.is_unclear || is_rough(self.worth, self.expected, precision),
            is_suspect && (self.is_unclear || self.always.is_none_or(|always| is_rough(always, 0.0, 2.0 * precision))),
        ]
    }

    pub fn is_shunned(&self) -> bool {
        self.chosen < SELDOM.0 * self.offered
    }
}
