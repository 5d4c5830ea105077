//! How many of each card and piece a real set needs.

use std::collections::BTreeMap;

use crate::engine::{GameInstance, Rng};
use crate::game::Game;
use crate::model::{CardId, PlayerId};

/// The rules never say how many new cards they make, so these random games do.
const GAMES: u64 = 200;
const MOST_MOVES: u64 = 200_000;

pub struct Item {
    /// One of the copies.
    pub card: CardId,
    /// Whose colour it has.
    pub owner: Option<PlayerId>,
    pub copies: usize,
}

/// The copies that the game starts with, and of a new card as many as were ever on the table at once.
pub fn inventory(game: &Game) -> Vec<Item> {
    let world = &game.model().world;
    let mut counts = new_cards(game);
    for card in world.cards.iter_enumerated().filter(|(card, _)| !world.is_spare(*card)).map(|(_, card)| card) {
        *counts.entry((card.owner, card.face)).or_default() += 1;
    }
    for card in world.cards.iter() {
        if !counts.keys().any(|(_, face)| *face == card.face) {
            counts.insert((None, card.face), 1);
        }
    }
    let item = |((owner, face), copies)| Some(Item { card: world.copies_of(face).cards().next()?, owner, copies });
    counts.into_iter().filter_map(item).collect()
}

fn new_cards(game: &Game) -> BTreeMap<(Option<PlayerId>, usize), usize> {
    let (world, mut most) = (&game.model().world, BTreeMap::new());
    let spares: Vec<CardId> = world.cards.keys().filter(|&card| world.is_spare(card)).collect();
    let (mut instance, mut moves) = (GameInstance::untraced(&game.program), 0);
    for number in (0..GAMES).filter(|_| !spares.is_empty()) {
        instance.begin(Some(Rng::for_chance(0, number)));
        let mut rng = Rng::for_player(0, number, PlayerId::default());
        while instance.outcome().is_none() && moves < MOST_MOVES {
            let mut now = BTreeMap::<_, usize>::new();
            for &card in spares.iter().filter(|&&card| !world.is_unseen(instance.place_of(card))) {
                let owner = instance.owner(card);
                let colour = if world.face(card).is_piece { owner } else { world.back(card, owner) };
                *now.entry((colour, world.cards[card].face)).or_default() += 1;
            }
            for (kind, count) in now {
                most.entry(kind).and_modify(|most: &mut usize| *most = count.max(*most)).or_insert(count);
            }
            instance.play(instance.random_move(&mut rng).index);
            moves += 1;
        }
    }
    most
}
