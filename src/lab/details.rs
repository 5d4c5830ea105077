//! What is counted in the games that are followed move by move.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::measures::WHOLE;
use super::stats::{Estimate, FirstGame, Merge, holm, two_sided};
use crate::game::Game;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Details {
    pub games: u64,
    pub actions: Vec<ActionUse>,
    pub effects: Vec<EffectUse>,
    pub board: Vec<CellUse>,
    pub is_hex: bool,
    /// Cards by whether those who began with them won, and by whether those who played them did.
    pub dealt: Associations,
    pub played: Associations,
    pub openings: Associations,
    pub comeback: FirstGame,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ActionUse {
    pub name: String,
    /// `file:line`.
    pub place: String,
    /// The decisions at which it was legal, and those at which it was chosen.
    pub legal: u64,
    pub chosen: u64,
    pub first_legal: FirstGame,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EffectUse {
    pub name: String,
    pub place: String,
    pub fired: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CellUse {
    pub name: String,
    /// From 0 at the bottom left. On a hexagonal board each row lies half a cell to the left of the one below.
    pub column: u8,
    pub row: u16,
    /// How often cards were put there, after set-up.
    pub arrivals: u64,
}

/// How often those who had or did each thing went on to win. Drawn games and those with no end are left out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Associations {
    /// The same for everyone who might have, or for cards played, for those who played any.
    pub usual: Share,
    pub by_name: BTreeMap<String, Share>,
}

/// Each game counts once, with the share of its players concerned who won, so that games stay independent.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Share {
    pub games: u64,
    /// In [`WHOLE`]s.
    pub won: u64,
    pub first_won: FirstGame,
    pub first_lost: FirstGame,
}

pub struct Association<'a> {
    pub name: &'a str,
    pub share: Share,
    pub wins: Estimate,
    /// Whether it differs from the usual by more than chance, allowing for how many there are.
    pub stands_out: bool,
}

impl Details {
    pub fn new(game: &Game) -> Self {
        let (model, board) = (game.model(), &game.model().world.board);
        let actions = model.actions.iter().map(|action| ActionUse {
            name: action.name.clone(),
            place: game.sources.place(action.span),
            legal: 0,
            chosen: 0,
            first_legal: FirstGame::default(),
        });
        let effects = (model.effects.iter()).map(|effect| EffectUse {
            name: effect.name.clone(),
            place: game.sources.place(effect.span),
            fired: 0,
        });
        let cells = board.cells.iter().map(|cell| {
            let (column, row) = board.coordinates(cell);
            CellUse { name: board.name(cell), column: column as u8, row: row as u16, arrivals: 0 }
        });
        Self {
            actions: actions.collect(),
            effects: effects.collect(),
            board: cells.collect(),
            is_hex: board.hex,
            ..Self::default()
        }
    }

    pub fn arrivals(&self) -> f64 {
        self.board.iter().map(|cell| cell.arrivals as f64).sum()
    }
}

impl Share {
    /// Counts a game in which it concerned `players`.
    pub fn add(&mut self, number: u64, players: u16, winners: u16) {
        self.games += 1;
        self.won += WHOLE as u64 * u64::from((players & winners).count_ones()) / u64::from(players.count_ones().max(1));
        if players & winners == players {
            self.first_won.offer(number);
        } else if players & winners == 0 {
            self.first_lost.offer(number);
        }
    }

    pub fn rate(&self) -> f64 {
        self.won as f64 / WHOLE as f64 / self.games.max(1) as f64
    }
}

impl Associations {
    /// Those that go most with winning come first.
    pub fn judged(&self) -> Vec<Association<'_>> {
        let usual = self.usual.rate();
        // A share varies no more than a win or a loss does, so this errs towards finding nothing.
        let chance = |share: &Share| {
            let (games, spread) = (share.games as f64, usual * (1.0 - usual));
            let excess = ((share.rate() - usual).abs() * games - 0.5).max(0.0);
            // With few wins or losses to expect, the normal curve's tails are too thin to trust.
            if games * spread < 5.0 { 1.0 } else { two_sided(excess / (games * spread).sqrt()) }
        };
        let standing_out = holm(&self.by_name.values().map(chance).collect::<Vec<_>>());
        let mut all: Vec<Association> = (self.by_name.iter().zip(standing_out))
            .map(|((name, &share), stands_out)| {
                let wins = Estimate::rate((share.rate() * share.games as f64).round() as u64, share.games);
                Association { name, share, wins: Estimate { value: share.rate(), ..wins }, stands_out }
            })
            .collect();
        all.sort_by(|a, b| b.wins.value.total_cmp(&a.wins.value));
        all
    }
}

impl Merge for Share {
    fn merge(&mut self, other: &Self) {
        self.games.merge(&other.games);
        self.won.merge(&other.won);
        self.first_won.merge(&other.first_won);
        self.first_lost.merge(&other.first_lost);
    }
}

impl Merge for Associations {
    fn merge(&mut self, other: &Self) {
        self.usual.merge(&other.usual);
        other.by_name.iter().for_each(|(name, share)| self.by_name.entry(name.clone()).or_default().merge(share));
    }
}

impl Merge for Details {
    fn merge(&mut self, other: &Self) {
        self.games.merge(&other.games);
        for (own, more) in self.actions.iter_mut().zip(&other.actions) {
            own.legal.merge(&more.legal);
            own.chosen.merge(&more.chosen);
            own.first_legal.merge(&more.first_legal);
        }
        self.effects.iter_mut().zip(&other.effects).for_each(|(own, more)| own.fired.merge(&more.fired));
        self.board.iter_mut().zip(&other.board).for_each(|(own, more)| own.arrivals.merge(&more.arrivals));
        self.dealt.merge(&other.dealt);
        self.played.merge(&other.played);
        self.openings.merge(&other.openings);
        self.comeback.merge(&other.comeback);
    }
}
