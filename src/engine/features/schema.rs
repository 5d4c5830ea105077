//! What a game's rules say about which features are worth having.

use std::sync::Arc;

use typed_index_collections::TiVec;

use super::deck::Deck;
use super::terrain::Terrain;
use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::model::rules::StmtKind;
use crate::model::world::{BUILT_IN_VARIABLES, Role, Sight, Zone};
use crate::model::{Kind, PlayerId, VariableId, ZoneId};

/// The groups of zones that a card's rank is held against, besides the cards that are unaccounted for.
pub const MOST_POOLS: usize = 5;

pub struct Schema {
    pub program: Arc<Program>,
    pub deck: Deck,
    pub terrain: Terrain,
    /// For each variable, what to multiply a number by to make it about 1.
    pub scales: TiVec<VariableId, f32>,
    /// The variables that views show: those for each card, those for each cell, and the rest.
    pub of_cards: Vec<VariableId>,
    pub of_cells: Vec<VariableId>,
    pub others: Vec<VariableId>,
    /// For each player and zone, the pool that it is part of.
    pub pools: TiVec<PlayerId, TiVec<ZoneId, Option<usize>>>,
    pub pool_count: usize,
    /// Whether cards change owners and go out of sight, as in a deck-builder.
    pub has_holdings: bool,
    /// The pieces of which each player has just one, such as kings.
    pub chiefs: Bits,
    /// Whether the cells around a cell can be in few enough states to learn each.
    pub has_rings: bool,
}

impl Schema {
    /// `largest` has the greatest size that each variable has been seen to reach.
    pub fn new(program: &Arc<Program>, largest: &[u32]) -> Self {
        let (model, world) = (&program.model, &program.model.world);
        let shown = |test: fn(Option<Kind>) -> bool| {
            let variables = world.variables.iter_enumerated().skip(BUILT_IN_VARIABLES);
            let is_shown = |role: Role| !matches!(role, Role::Internal | Role::Stat | Role::Measure);
            variables.filter(|(_, one)| is_shown(one.role) && test(one.per)).map(|(id, _)| id).collect()
        };
        let is_pooled = |zone: &Zone| !zone.is_unseen && zone.sight != Sight::Hidden;
        let mut families: Vec<ZoneId> =
            world.zones.iter().filter(|zone| is_pooled(zone)).map(|zone| zone.family).collect();
        families.sort_unstable();
        families.dedup();
        families.truncate(MOST_POOLS);
        let pool = |player: PlayerId, zone: &Zone| {
            let is_seen = zone.sight == Sight::Open || zone.viewers.contains(player);
            families.binary_search(&zone.family).ok().filter(|_| is_seen)
        };
        let deck = Deck::new(world);
        let is_chief = |copies: &&Bits| {
            let owners: Bits = copies.cards().filter_map(|card| world.cards[card].owner).collect();
            copies.len() == world.players.len() && owners.len() == copies.len()
        };
        let chiefs = deck.copies_of.iter().filter(is_chief).take(2).fold(Bits::EMPTY, |all, copies| all | *copies);
        Self {
            program: program.clone(),
            terrain: Terrain::new(world),
            scales: largest.iter().map(|&largest| 2.0 / largest.max(4) as f32).collect(),
            of_cards: shown(|per| per == Some(Kind::Card)),
            of_cells: shown(|per| per == Some(Kind::Cell)),
            others: shown(|per| !matches!(per, Some(Kind::Card | Kind::Cell))),
            pools: world
                .players
                .keys()
                .map(|player| world.zones.iter().map(|zone| pool(player, zone)).collect())
                .collect(),
            pool_count: families.len(),
            has_holdings: model.hides_cards()
                && model.any_statement(|one| matches!(one.kind, StmtKind::SetOwner { .. })),
            chiefs,
            has_rings: !model.hides_cards(),
            deck,
        }
    }
}
