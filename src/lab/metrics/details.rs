//! What is counted in the games that are followed move by move.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::associations::{Associations, Ranking, rank_together};
use crate::engine::Fidelity;
use crate::game::Game;
use crate::lab::stats::{FALSE_FINDINGS, FirstGame, Merge, Wide, binomial_p_value, holm, merge_fields};
use crate::limits::SET_SIZE;
use crate::model::rules::Action;
use crate::model::{Model, World};
use crate::render::graph_layout::{self, Given, Point};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Details {
    pub games: u64,
    pub actions: Vec<ActionUse>,
    pub effects: Vec<EffectUse>,
    pub board: Vec<CellUse>,
    pub is_hex: bool,
    /// If the board is drawn as points and lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub graph: Option<Graph>,
    /// How far each game's arrivals were from even: the sum of the cells' squared distances from their mean, times the
    /// number of cells. Shards of format 1 have none.
    clumping: Option<Wide>,
    /// Cards by whether those who began with them won, and by whether those who played them did.
    pub dealt: Associations,
    pub played: Associations,
    /// The cards played, by action. An action with several choices of cards has an `action.choice` for each.
    #[serde(default)]
    pub played_by_action: BTreeMap<String, Associations>,
    pub openings: Associations,
    pub comeback: FirstGame,
    #[serde(default)]
    pub guesswork: Guesswork,
}

/// How often bots could not imagine a game that fitted what they had seen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Guesswork {
    pub moves: u64,
    /// The moves that went by games which missed some clue, and those that went by none.
    pub loose: u64,
    pub unsearched: u64,
}

impl Guesswork {
    pub fn note(&mut self, fidelity: Fidelity) {
        self.moves += 1;
        self.loose += u64::from(fidelity == Fidelity::Loose);
        self.unsearched += u64::from(fidelity == Fidelity::Lacking);
    }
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Graph {
    pub is_map: bool,
    /// For each entry of [`Details::board`], where the rules would have it drawn.
    given: Vec<Given>,
    links: Vec<[usize; 2]>,
}

impl Graph {
    fn of(world: &World) -> Option<Self> {
        let (given, links) = graph_layout::of_world(world)?;
        Some(Self { is_map: world.board.is_map(), given, links })
    }

    /// Where each of so many cells goes, and the lines between them. A shard may have been damaged.
    pub fn laid_out(&self, cells: usize) -> (Vec<Point>, Vec<[usize; 2]>) {
        let given: Vec<_> = (0..cells.min(SET_SIZE)).map(|cell| self.given.get(cell).copied().flatten()).collect();
        let links: Vec<_> =
            self.links.iter().copied().filter(|ends| ends.iter().all(|&end| end < given.len())).collect();
        (graph_layout::lay_out(&given, &links), links)
    }
}

/// The choices on the spot whose moves begin with one word are counted as one action, the first.
pub fn first_namesake(model: &Model, action: usize) -> usize {
    let is_namesake = |other: &Action| other.name == model.actions[action].name;
    model.actions[action].prompt.as_ref().and_then(|_| model.actions.iter().position(is_namesake)).unwrap_or(action)
}

impl Details {
    pub fn new(game: &Game) -> Self {
        let (model, board) = (game.model(), &game.model().world.board);
        let named = model.actions.iter().enumerate().filter(|&(number, _)| first_namesake(model, number) == number);
        let actions = named.map(|(_, action)| ActionUse {
            name: action.name.clone(),
            place: game.sources.place(action.span),
            legal: 0,
            chosen: 0,
            first_legal: FirstGame::default(),
        });
        let effects = model.written_effects().map(|(_, effect)| EffectUse {
            name: effect.name.clone(),
            place: game.sources.place(effect.span),
            fired: 0,
        });
        let cells = board.cells.iter().map(|cell| {
            let (column, row) = if board.is_map() { (0, 0) } else { board.coordinates(cell) };
            CellUse { name: board.name(cell), column: column as u8, row: row as u16, arrivals: 0 }
        });
        Self {
            actions: actions.collect(),
            effects: effects.collect(),
            board: cells.collect(),
            is_hex: board.hex,
            graph: Graph::of(&model.world),
            clumping: Some(Wide(0)),
            ..Self::default()
        }
    }

    pub fn arrivals(&self) -> f64 {
        self.board.iter().map(|cell| cell.arrivals as f64).sum()
    }

    /// Counts one game's arrivals on each cell.
    pub fn add_arrivals(&mut self, arrivals: impl Iterator<Item = u64>) {
        let (mut sum, mut squares) = (0, 0);
        for (cell, arrivals) in self.board.iter_mut().zip(arrivals) {
            cell.arrivals += arrivals;
            sum += i128::from(arrivals);
            squares += i128::from(arrivals) * i128::from(arrivals);
        }
        self.clumping.merge(&Some(Wide(self.board.len() as i128 * squares - sum * sum)));
    }

    /// The cells whose use differs from an even share by more than chance, if that can be told.
    pub fn uneven_cells(&self) -> Option<Vec<&CellUse>> {
        let (cells, arrivals) = (self.board.len() as f64, self.arrivals());
        // Cards that land together in one game say less than as many that land independently.
        let design_effect = (self.clumping?.0 as f64 / (arrivals * (cells - 1.0))).max(1.0);
        let p_value =
            |cell: &CellUse| binomial_p_value(cell.arrivals as f64 / arrivals, 1.0 / cells, arrivals / design_effect);
        let shown = holm(&self.board.iter().map(p_value).collect::<Vec<_>>(), FALSE_FINDINGS);
        Some(self.board.iter().zip(shown).filter(|&(_, is_shown)| is_shown).map(|(cell, _)| cell).collect())
    }

    pub fn rankings_by_action(&self) -> Vec<(&String, Ranking<'_>)> {
        self.played_by_action.keys().zip(rank_together(self.played_by_action.values())).collect()
    }
}

merge_fields!(Details {
    games,
    actions,
    effects,
    board,
    clumping,
    dealt,
    played,
    played_by_action,
    openings,
    comeback,
    guesswork
});
merge_fields!(Guesswork { moves, loose, unsearched });
merge_fields!(ActionUse { legal, chosen, first_legal });
merge_fields!(EffectUse { fired });
merge_fields!(CellUse { arrivals });
