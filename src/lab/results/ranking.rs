//! Judges the cards by the evidence so far, and says which need more games.

use serde::Serialize;

use super::cards::{CardResults, CardRound, Evidence};
use crate::lab::stats::{Estimate, Merge, median, normal_p_value};

/// The chance allowed that luck alone makes any card stand out. It is under 5%, since the cards are judged after each round.
const FALSE_FLAGS: f64 = 0.02;
/// An outlier is this many robust standard deviations from the median (Iglewicz and Hoaglin, 1993).
const OUTLIER: f64 = 3.5;
/// A card is also weak with less than this share of the median's worth, if that is so many of those below it.
const FEEBLE: (f64, f64) = (0.25, 2.0);
/// No smaller difference in win rate is worth a designer's time.
const LEAST_GAP: f64 = 0.005;
/// A card is judged if it is on offer in this share of the deals, and in so many. Players shun one that they take less often.
const SELDOM: (f64, u64) = (0.02, 10);
const FEWEST_FOR_OUTLIERS: usize = 3;

pub struct Ranking {
    /// From the most valuable down.
    pub judged: Vec<Judged>,
    pub unjudged: Vec<(usize, Obstacle)>,
    /// The median worth of the cards that the players take.
    pub typical: f64,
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
    pub stands_out: Option<Strength>,
    pub verdict: Option<Verdict>,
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
        let Some((first, later)) = self.rounds.split_first() else { return self.judge(CardRound::default()) };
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
        let worths = || judged.iter().filter(|card| !card.is_shunned()).map(|card| card.worth.value);
        let (typical, tests) = (median(worths()), judged.len() as f64);
        let spread = 1.4826 * median(worths().map(|worth| (worth - typical).abs()));
        let gap =
            if worths().count() < FEWEST_FOR_OUTLIERS { f64::INFINITY } else { (OUTLIER * spread).max(LEAST_GAP) };
        let feeble = Some((1.0 - FEEBLE.0) * typical).filter(|&gap| gap >= (FEEBLE.1 * spread).max(LEAST_GAP));
        let fences = [typical - feeble.map_or(gap, |feeble| feeble.min(gap)), typical + gap];
        let differs =
            |one: Estimate, from: f64| normal_p_value((one.value - from) / one.standard_error()) * tests <= FALSE_FLAGS;
        for card in &mut judged {
            let (worth, distance) = (card.worth, (card.worth.value - typical).abs());
            let always = card.always.filter(|&always| differs(always, 0.0) && always.value.abs() >= LEAST_GAP);
            let is_overlooked = card.is_shunned() && always.is_some_and(|always| always.value > 0.0);
            let is_beyond = worth.value < fences[0] || worth.value > fences[1];
            card.stands_out = match is_beyond && differs(worth, typical) {
                _ if is_overlooked => None,
                true if worth.value > typical && !card.is_shunned() => Some(Strength::Strong),
                is_outlier => (is_outlier || card.is_shunned()).then_some(Strength::Weak),
            };
            let does_harm = worth.value < typical.min(0.0) - LEAST_GAP && differs(worth, typical.min(0.0));
            card.verdict = match card.stands_out {
                Some(Strength::Strong) => Some(Verdict::TooStrong),
                _ if does_harm => Some(Verdict::Trap),
                Some(Strength::Weak) if always.is_some_and(|always| always.value < 0.0) => Some(Verdict::Trap),
                Some(Strength::Weak) => Some(if worth.low > LEAST_GAP { Verdict::Weak } else { Verdict::Dead }),
                None => is_overlooked.then_some(Verdict::Overlooked),
            };
            let straddles = fences.iter().any(|fence| (worth.low..worth.high).contains(fence))
                || is_beyond && card.stands_out.is_none();
            let is_unclear = straddles && distance > 1.5 * worth.standard_error();
            let is_suspect =
                card.is_shunned() || card.stands_out == Some(Strength::Weak) || is_unclear && worth.value < typical;
            let is_rough = |one: Estimate, precision: f64, size: f64| one.margin() > precision.max(size / 5.0);
            wanted[card.card] = [
                is_unclear || is_rough(worth, self.precision, distance),
                is_suspect
                    && card.always.is_none_or(|always| is_rough(always, 2.0 * self.precision, always.value.abs())),
            ];
        }
        judged.sort_by(|a, b| b.worth.value.total_cmp(&a.worth.value));
        Ranking { judged, unjudged, typical, evidence, wanted }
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
            stands_out: None,
            verdict: None,
        }
    }

    pub fn is_shunned(&self) -> bool {
        self.chosen < SELDOM.0 * self.offered
    }
}
