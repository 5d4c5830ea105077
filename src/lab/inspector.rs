//! Follows one game move by move, for the [`Details`].

use super::details::{Associations, Details};
use super::gauges::Drama;
use crate::bits::Bits;
use crate::bots::{Decision, Spec};
use crate::diagnostic::{counted, quoted};
use crate::engine::{Census, Move, Outcome, Table};
use crate::game::Game;
use crate::model::{Model, Type};

/// The gap in chances of winning that makes a side the leader, and that which makes a win from behind a comeback.
const LEAD: f64 = 0.2;
const FAR_BEHIND: f64 = 0.4;

pub struct Inspector<'a> {
    model: &'a Model,
    actions: Vec<ActionTrack>,
    /// For each face, the players who began with it, and those who have played it.
    dealt: Vec<u16>,
    played: Vec<u16>,
    /// The first real choice, and who made it.
    opening: Option<(String, usize)>,
    /// The latest estimate of each player's bot. Each is hopeful about its own move, which their mean cancels.
    estimates: Vec<Option<Vec<f64>>>,
    /// How many bots give estimates. Until all have, the hopes of the first would look like a lead.
    voices: usize,
    leader: Option<usize>,
    lead_changes: u64,
    /// The players who have been far behind.
    trailers: u16,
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
    /// The table must have just been set up.
    pub fn new(game: &'a Game, table: &Table, bots: &[Spec]) -> Self {
        let (model, world) = (game.model(), &game.model().world);
        let mut dealt = vec![0; world.faces.len()];
        for (card, kind) in world.cards.iter().enumerate() {
            let holder = world.zone_at(table.place_of(card)).and_then(|zone| zone.owner);
            holder.into_iter().for_each(|player| dealt[kind.face] |= 1 << player);
        }
        Self {
            model,
            actions: vec![ActionTrack::default(); model.actions.len()],
            played: vec![0; dealt.len()],
            dealt,
            opening: None,
            estimates: vec![None; world.players.len()],
            voices: bots.iter().filter(|bot| bot.has_estimates()).count(),
            leader: None,
            lead_changes: 0,
            trailers: 0,
        }
    }

    /// Hears of a move just before it is made.
    pub fn note(&mut self, table: &Table, player: usize, decision: Decision) {
        let tally = table.tally();
        for action in table.actions_on_offer() {
            let track = &mut self.actions[action];
            track.legal += u64::from(track.last_move <= tally.moves);
            (track.last_move, track.last_turn) = (tally.moves + 1, tally.turns);
        }
        let chosen = table.legal_move(decision.index);
        if let Some(action) = chosen.action {
            self.actions[action].chosen += 1;
            chosen.cards(self.model).for_each(|card| self.played[self.model.world.cards[card].face] |= 1 << player);
        }
        if self.opening.is_none() && table.move_count() > 1 {
            self.opening = Some((self.opening_name(table, &chosen), player));
        }
        if decision.chances.is_some() {
            self.estimates[player] = decision.chances;
            (self.estimates.iter().flatten().count() == self.voices).then(|| self.weigh_lead());
        }
    }

    /// Cards from a hand are left out where something else is chosen too, or no opening would come up twice.
    fn opening_name(&self, table: &Table, chosen: &Move) -> String {
        let (world, Some(action)) = (&self.model.world, chosen.action) else { return "pass".to_string() };
        let action = &self.model.actions[action];
        let words = chosen.typed_choices(self.model).map(|(ty, value)| match ty {
            Type::CARD if table.place_of(value.index()) < world.board.size() => {
                world.place_name(table.place_of(value.index()))
            }
            Type::CARD if action.choices.len() > 1 => "…".to_string(),
            Type::CARDS => counted(value.set().len(), "card"),
            ty => world.describe(ty, value),
        });
        std::iter::once(action.name.clone()).chain(words).collect::<Vec<_>>().join(" ")
    }

    fn weigh_lead(&mut self) {
        let (world, opinions) = (&self.model.world, || self.estimates.iter().flatten());
        let chance = |player: usize| opinions().map(|chances| chances[player]).sum::<f64>() / opinions().count() as f64;
        let players = || 0..self.estimates.len();
        let Some(best) = players().reduce(|best, other| if chance(other) > chance(best) { other } else { best }) else {
            return;
        };
        let gaps = players()
            .filter(|&other| !world.side_of(best).contains(other))
            .map(|other| (other, chance(best) - chance(other)));
        let gaps: Vec<(usize, f64)> = gaps.collect();
        if gaps.iter().all(|&(_, gap)| gap >= LEAD) {
            self.lead_changes += u64::from(self.leader.is_some_and(|last| !world.side_of(best).contains(last)));
            self.leader = Some(best);
        }
        gaps.iter().filter(|&&(_, gap)| gap >= FAR_BEHIND).for_each(|(other, _)| self.trailers |= 1 << other);
    }

    pub fn drama(&self, table: &Table) -> Drama {
        let winners = table.outcome().map_or(0, |outcome| outcome.winners().0[0] as u16);
        Drama { lead_changes: self.lead_changes, is_comeback: winners != 0 && winners & !self.trailers == 0 }
    }

    /// What can be seen of why a game had to be cut off.
    pub fn stall_causes(&self, table: &Table) -> Vec<String> {
        if table.outcome() != Some(Outcome::Unfinished) {
            return Vec::new();
        }
        let world = &self.model.world;
        let taken: Bits = (0..world.cards.len())
            .map(|card| table.place_of(card))
            .filter(|&place| place < world.board.size())
            .collect();
        let is_full = !taken.is_empty() && taken == world.board.cells;
        is_full.then(|| "the board is full".to_string()).into_iter().chain(self.actions_left(table)).collect()
    }

    /// Which actions were left at the end, if some had long ceased to be legal.
    fn actions_left(&self, table: &Table) -> Option<String> {
        let late = table.tally().moves / 2;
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

    /// Adds game `number`, which has ended at the table.
    pub fn count(&self, number: u64, table: &Table, census: &Census, details: &mut Details) {
        let world = &self.model.world;
        details.games += 1;
        for (total, track) in details.actions.iter_mut().zip(&self.actions).filter(|(_, track)| track.legal > 0) {
            total.legal += track.legal;
            total.chosen += track.chosen;
            total.first_legal.offer(number);
        }
        details.effects.iter_mut().zip(&census.fired).for_each(|(total, fired)| total.fired += fired);
        details
            .board
            .iter_mut()
            .zip(world.board.cells.iter())
            .for_each(|(total, cell)| total.arrivals += census.arrivals[cell]);
        self.drama(table).is_comeback.then(|| details.comeback.offer(number));

        let everyone = ((1u32 << world.players.len()) - 1) as u16;
        let is_one_side = world.side_of(0).len() == world.players.len();
        let Some(Outcome::Ended { winners, .. }) = table.outcome() else { return };
        if winners == 0 && !is_one_side {
            return;
        }
        let add = |associations: &mut Associations, name: &str, players: u16| match associations.by_name.get_mut(name) {
            Some(share) => share.add(number, players, winners),
            None => associations.by_name.entry(name.to_string()).or_default().add(number, players, winners),
        };
        let cards = |holders| {
            let held =
                world.faces.iter().zip(holders).filter(|(face, players): &(_, &u16)| !face.is_piece && **players != 0);
            held.map(|(face, &players)| (&face.spellings[0], players))
        };
        details.dealt.usual.add(number, everyone, winners);
        cards(&self.dealt).for_each(|(name, players)| add(&mut details.dealt, name, players));
        for (name, players) in cards(&self.played) {
            // Winners often play more cards than losers, so a card is held against the others that were played.
            details.played.usual.add(number, players, winners);
            add(&mut details.played, name, players);
        }
        if let Some((name, player)) = &self.opening {
            details.openings.usual.add(number, 1 << player, winners);
            add(&mut details.openings, name, 1 << player);
        }
    }
}
