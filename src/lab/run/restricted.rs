//! Restricted play (Jaffe and others, 2012): what it costs a side to go without a card, or always to take it.
//!
//! A restricted game is the free one until the restriction first changes a move. So each deal is played freely once,
//! and again from each such move. Where there is none, the restriction has cost exactly nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::round::Round;
use super::runner::Fixture;
use crate::bits::Bits;
use crate::bots::Bots;
use crate::diagnostic::Diagnostic;
use crate::engine::{CardChoices, GameInstance, Outcome, Restriction, Rng};
use crate::examples;
use crate::lab::metrics::WHOLE;
use crate::lab::plan::{CardTrial, Plan};
use crate::lab::results::{CardFacts, CardResults, CardRound, Evidence, Score, Trial};
use crate::lab::stats::Merge;

/// The deals before the cards are first judged. Each later round doubles them.
pub fn first_round(deals: u64) -> u64 {
    (deals / 32).clamp(50, 400).min(deals)
}

impl CardResults {
    pub(super) fn new(fixture: &Fixture, trial: &CardTrial) -> Self {
        let world = &fixture.game.model().world;
        let facts = |face: usize| CardFacts {
            name: world.faces[face].spellings[0].clone(),
            copies: world.copies_of(face).len(),
            value: trial.column.and_then(|column| world.faces[face].value_of(column)),
        };
        let column = trial.column.map(|column| world.properties[column].name.clone());
        let cards = (0..world.faces.len()).map(facts).collect();
        Self {
            cards,
            column,
            actions: trial.actions.clone(),
            precision: trial.precision.map(|points| points / 100.0),
            rounds: Vec::new(),
        }
    }

    /// Plays up to so many deals, each for the cards that are still unclear. A shard cannot know which those are.
    pub(super) fn play(&mut self, round: &Round, most: u64, learners: u8) {
        let (game, progress) = (round.fixtures[0].game, round.progress);
        let counts =
            |action: usize| self.actions.is_empty() || self.actions.contains(&game.model().actions[action].name);
        let (choices, sides) = (Arc::new(CardChoices::new(&game.program, counts)), game.model().world.sides());
        let trial = Trial { gain: Score::new(learners), games: 0, failed: 0 };
        let evidence = Evidence { offered: vec![0; sides], chosen: 0, forced: 0, trials: [trial.clone(), trial] };
        let empty = CardRound { deals: 0, decided: 0, cards: vec![evidence; self.cards.len()] };
        let (mut wanted, mut deals) = (vec![[true, false]; self.cards.len()], 0..first_round(most));
        let mut games_a_deal = 1.0 + self.cards.len() as f64 / 2.0;
        while !deals.is_empty() && !round.stop.load(Relaxed) {
            let (numbers, next) = (round.own(deals.clone()), AtomicU64::new(0));
            progress
                .expected
                .store(progress.done.load(Relaxed) + (games_a_deal * numbers.count as f64) as u64, Relaxed);
            let on_one_thread = || {
                let (mut player, mut found) =
                    (Replayer::new(&round.fixtures[0], round.plan, &choices, round.stop), empty.clone());
                while let Some(at) = Some(next.fetch_add(1, Relaxed)).filter(|&at| at < numbers.count) {
                    match player.deal(numbers.nth(at), &wanted, &mut found) {
                        Ok(Some(games)) => _ = progress.done.fetch_add(games, Relaxed),
                        Ok(None) => break,
                        Err(error) => round.fail(game, error),
                    }
                }
                found
            };
            let mut found = empty.clone();
            rayon::broadcast(|_| on_one_thread()).iter().for_each(|part| found.merge(part));
            self.rounds.push(found);
            let ranking = self.ranking();
            wanted = match round.plan.shard {
                Some(_) => vec![[true; 2]; self.cards.len()],
                None if ranking.is_settled() => break,
                None => ranking.wanted,
            };
            let trials = ranking.evidence.cards.iter().zip(&wanted).map(|(card, wanted)| {
                let offered = card.offered.iter().sum::<u64>();
                card.chosen * u64::from(wanted[0]) + offered * u64::from(wanted[1])
            });
            games_a_deal = 1.0 + trials.sum::<u64>() as f64 / ranking.evidence.deals.max(1) as f64;
            deals = deals.end..deals.end.saturating_mul(2).min(most);
        }
    }
}

/// What one side had to do with one card in the free game.
#[derive(Clone, Copy, Default)]
struct Encounter {
    /// The first move at which it took the card but need not have, and at which it could have but did not.
    partings: [Option<usize>; 2],
    forced: u64,
}

struct Replayer<'a> {
    fixture: &'a Fixture<'a>,
    plan: &'a Plan,
    choices: &'a Arc<CardChoices>,
    stop: &'a AtomicBool,
    instance: GameInstance,
    sides: Vec<Bits>,
    /// By seating.
    bots: Vec<Option<Bots>>,
    /// Those of the free game.
    moves: Vec<usize>,
}

impl<'a> Replayer<'a> {
    fn new(fixture: &'a Fixture<'a>, plan: &'a Plan, choices: &'a Arc<CardChoices>, stop: &'a AtomicBool) -> Self {
        let (sides, bots) =
            (fixture.game.model().world.each_side().collect(), fixture.seatings.iter().map(|_| None).collect());
        Self { fixture, plan, choices, stop, instance: fixture.instance(plan), sides, bots, moves: Vec::new() }
    }

    /// Adds a deal, and gives the games that it took. One that is stopped adds nothing.
    fn deal(&mut self, number: u64, wanted: &[[bool; 2]], found: &mut CardRound) -> Result<Option<u64>, Diagnostic> {
        let sides = self.sides.len();
        let mut encounters = vec![Encounter::default(); wanted.len() * sides];
        let Some(free) = self.play_freely(number, &mut encounters)? else { return Ok(None) };
        let mut outcomes = Vec::new();
        for (at, encounter) in encounters.iter().enumerate() {
            let (face, side) = (at / sides, self.sides[at % sides]);
            for (trial, parting) in (0..2)
                .filter(|&trial| wanted[face][trial])
                .filter_map(|trial| Some((trial, encounter.partings[trial]?)))
            {
                let restriction = Restriction { choices: self.choices.clone(), side, face, is_forced: trial == 1 };
                let Some(outcome) = self.play_restricted(number, parting, restriction)? else { return Ok(None) };
                outcomes.push((face, trial, side, outcome));
            }
        }
        let mut gains = vec![[0; 2]; wanted.len()];
        for &(face, trial, side, outcome) in &outcomes {
            gains[face][trial] += self.share(side, outcome) - self.share(side, free);
            found.cards[face].trials[trial].games += 1;
            found.cards[face].trials[trial].failed += u64::from(matches!(outcome, Outcome::Failed(_)));
        }
        (found.deals, found.decided) = (found.deals + 1, found.decided + u64::from(!free.winners().is_empty()));
        for (face, (card, encounters)) in found.cards.iter_mut().zip(encounters.chunks(sides)).enumerate() {
            for (offered, Encounter { partings, forced }) in card.offered.iter_mut().zip(encounters) {
                *offered += u64::from(*partings != [None; 2]);
                (card.chosen, card.forced) = (card.chosen + u64::from(partings[0].is_some()), card.forced + forced);
            }
            (0..2)
                .filter(|&trial| wanted[face][trial])
                .for_each(|trial| card.trials[trial].gain.add(number, gains[face][trial]));
        }
        Ok(Some(1 + outcomes.len() as u64))
    }

    /// The winning sides share a win. So do all sides if none wins, unless that is a loss or there is only one.
    fn share(&self, side: Bits, outcome: Outcome) -> i64 {
        let has_won = |side: &Bits| !(*side & outcome.winners()).is_empty();
        match self.sides.iter().filter(|side| has_won(side)).count() {
            0 if outcome.is_loss() || self.sides.len() == 1 => 0,
            0 => WHOLE / self.sides.len() as i64,
            winners => i64::from(has_won(&side)) * WHOLE / winners as i64,
        }
    }

    /// Sets the game up, and gives its bots, whose luck comes from `seed`.
    fn begin(&mut self, number: u64, seed: u64) -> Result<(&mut Bots, &mut GameInstance), Diagnostic> {
        let (game, seating) = (self.fixture.game, ((number - 1) % self.bots.len() as u64) as usize);
        self.instance.restrict(None);
        examples::begin(game, &mut self.instance, Rng::for_chance(self.plan.seed, number))?;
        let bots = self.fixture.bots(&mut self.bots, seating)?;
        bots.begin(seed, number);
        Ok((bots, &mut self.instance))
    }

    /// `encounters` is by face and then side.
    fn play_freely(&mut self, number: u64, encounters: &mut [Encounter]) -> Result<Option<Outcome>, Diagnostic> {
        let (sides, choices, stop) = (self.sides.clone(), self.choices, self.stop);
        let (mut moves, mut takers) = (Vec::new(), Vec::new());
        let (bots, instance) = self.begin(number, self.plan.seed)?;
        while let Some((player, decision)) = bots.next_move(instance, stop)? {
            let side = sides.iter().position(|side| side.contains(player)).unwrap_or(0);
            takers.clear();
            instance.each_card_taken(choices, |index, face| takers.push((face, index)));
            takers.sort_unstable();
            takers.dedup();
            for takers in takers.chunk_by(|a, b| a.0 == b.0) {
                let encounter = &mut encounters[takers[0].0 * sides.len() + side];
                if takers.len() == instance.move_count() {
                    encounter.forced += 1;
                } else {
                    let is_declined = takers.iter().all(|&(_, index)| index != decision.index);
                    encounter.partings[usize::from(is_declined)].get_or_insert(moves.len());
                }
            }
            moves.push(decision.index);
            instance.play(decision.index);
        }
        self.moves = moves;
        Ok(self.instance.outcome().filter(|_| !stop.load(Relaxed)))
    }

    fn play_restricted(
        &mut self,
        number: u64,
        parting: usize,
        restriction: Restriction,
    ) -> Result<Option<Outcome>, Diagnostic> {
        let (moves, stop) = (std::mem::take(&mut self.moves), self.stop);
        // With the free game's luck, the bots' later moves would echo their earlier ones.
        let (bots, instance) = self.begin(number, !self.plan.seed)?;
        for &index in &moves[..parting] {
            bots.catch_up(instance);
            instance.play(index);
        }
        instance.restrict(Some(restriction));
        while let Some((_, decision)) = bots.next_move(instance, stop)? {
            instance.play(decision.index);
        }
        self.moves = moves;
        Ok(self.instance.outcome())
    }
}
