//! Follows one game move by move, for the [`Details`].

use super::details::Details;
use super::details::Guesswork;
use super::exposure::Exposure;
use super::exposure::Ledger;
use super::lead::{LeadStats, LeadTracker};
use crate::bits::Bits;
use crate::bots::{Decision, Spec};
use crate::diagnostic::quoted;
use crate::engine::{Coverage, GameInstance, Outcome};
use crate::lab::stats::Merge;
use crate::model::Model;

pub struct Inspector<'a> {
    model: &'a Model,
    namesakes: &'a [usize],
    actions: Vec<ActionTrack>,
    exposure: Exposure<'a>,
    lead: LeadTracker<'a>,
    guesswork: Guesswork,
}

#[derive(Clone, Copy, Default)]
struct ActionTrack {
    legal: u64,
    chosen: u64,
    /// The last decision at which it was legal, counted from 1, and that decision's turn.
    last_move: u64,
    last_turn: u64,
}

impl<'a> Inspector<'a> {
    /// The game must have just been set up.
    pub fn new(
        model: &'a Model,
        namesakes: &'a [usize],
        bots: &'a [Spec],
        instance: &GameInstance,
        seating: usize,
    ) -> Self {
        Self {
            model,
            namesakes,
            actions: vec![ActionTrack::default(); model.actions.len()],
            exposure: Exposure::new(model, namesakes, instance, seating),
            lead: LeadTracker::new(&model.world, bots),
            guesswork: Guesswork::default(),
        }
    }

    /// Hears of a move just before it is made.
    pub fn note(&mut self, instance: &GameInstance, player: usize, decision: Decision) {
        let tally = instance.tally();
        for action in instance.actions_on_offer() {
            let track = &mut self.actions[self.namesakes[action]];
            track.legal += u64::from(track.last_move <= tally.moves);
            (track.last_move, track.last_turn) = (tally.moves + 1, tally.turns);
        }
        let chosen = instance.legal_move(decision.index);
        if let Some(action) = chosen.action {
            self.actions[self.namesakes[action]].chosen += 1;
        }
        self.exposure.note(instance, player, &chosen);
        self.guesswork.note(decision.opinion.fidelity);
        if let Some(chances) = decision.opinion.chances {
            self.lead.note(player, instance.move_count(), chances);
        }
    }

    /// Whether it must be told how many legal moves there are at the next decision.
    pub fn needs_every_move(&self) -> bool {
        !self.exposure.has_opening()
    }

    pub fn lead_stats(&self, instance: &GameInstance) -> LeadStats {
        self.lead.lead_stats(winners_at(instance))
    }

    /// What can be seen of why a game had to be cut off.
    pub fn stall_causes(&self, instance: &GameInstance) -> Vec<String> {
        if instance.outcome() != Some(Outcome::Unfinished) {
            return Vec::new();
        }
        let world = &self.model.world;
        let taken: Bits = world
            .cards
            .keys()
            .map(|card| instance.place_of(card))
            .filter(|&place| world.zone_at(place).is_none())
            .collect();
        let is_full = !taken.is_empty() && taken == world.board.cells;
        is_full.then(|| "the board is full".to_string()).into_iter().chain(self.actions_left(instance)).collect()
    }

    /// Which actions were left at the end, if some had long ceased to be legal.
    fn actions_left(&self, instance: &GameInstance) -> Option<String> {
        let late = instance.tally().moves / 2;
        let named = || self.actions.iter().zip(&self.model.actions);
        let left: Vec<&String> =
            named().filter(|(track, _)| track.last_move > late).map(|(_, action)| &action.name).collect();
        let turn = self
            .actions
            .iter()
            .filter(|track| (1..=late).contains(&track.last_move))
            .map(|track| track.last_turn)
            .max()?;
        Some(match &left[..] {
            [] => format!("no action is legal after turn {turn}"),
            [_] => format!("only {} is legal after turn {turn}", quoted(&left, "and")),
            _ => format!("only {} are legal after turn {turn}", quoted(&left, "and")),
        })
        .filter(|_| turn > 0)
    }

    /// Adds game `number`, which has ended.
    pub fn count(
        &self,
        number: u64,
        instance: &GameInstance,
        coverage: &Coverage,
        details: &mut Details,
        ledger: &mut Ledger,
    ) {
        details.games += 1;
        details.guesswork.merge(&self.guesswork);
        let tracks = self.actions.iter().enumerate().filter(|&(action, _)| self.namesakes[action] == action);
        for (total, track) in
            details.actions.iter_mut().zip(tracks.map(|(_, track)| track)).filter(|(_, track)| track.legal > 0)
        {
            total.legal += track.legal;
            total.chosen += track.chosen;
            total.first_legal.offer(number);
        }
        for (total, (effect, _)) in details.effects.iter_mut().zip(self.model.written_effects()) {
            total.fired += coverage.fired[effect];
        }
        details.add_arrivals(self.model.world.board.cells.iter().map(|cell| coverage.arrivals[cell]));
        self.lead_stats(instance).is_comeback.then(|| details.comeback.offer(number));
        self.exposure.count(number, winners_at(instance), instance, coverage, details, ledger);
    }
}

fn winners_at(instance: &GameInstance) -> u16 {
    instance.outcome().map_or(0, |outcome| outcome.winners().0[0] as u16)
}
