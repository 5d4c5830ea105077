//! How to lay each zone out. Rule files do not say, so this watches how a few random games use it.

use serde::Serialize;

use crate::engine::{GameInstance, Rng};
use crate::game::Game;
use crate::model::world::{Sight, Zone};
use crate::model::{PlaceId, PlayerId, Position};

const GAMES: u64 = 6;
const MOVES_PER_GAME: usize = 200;
/// Once the games have offered this many moves together, the rest would only keep the table from opening.
const OFFERED_IN_ALL: usize = 2_000_000;
/// A zone that usually holds more cards than this is kept squared up.
const LONGEST_SPREAD: usize = 6;

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// Fanned and sorted.
    Hand,
    /// Only the top card shows.
    Pile,
    /// Side by side.
    Spread,
    /// Overlapping downwards.
    Column,
    /// Where a player puts one card down for all to see, as in a trick.
    Front,
    /// One pile for each name, side by side.
    Supply,
}

#[derive(Clone, Default)]
pub struct Usage {
    /// The decisions at which it had cards, and its cards summed over those.
    filled: usize,
    cards: usize,
    most: usize,
    gains_several: bool,
    is_dug_into: bool,
    mixes_facings: bool,
}

impl Usage {
    pub fn shape(&self, zone: &Zone) -> Shape {
        let is_in_row = zone.name.ends_with(']');
        match zone.sight {
            _ if zone.is_piled => Shape::Supply,
            Sight::Owner | Sight::Team | Sight::Named => Shape::Hand,
            Sight::Others => Shape::Spread,
            Sight::Open if self.most <= 1 && zone.owner.is_some() && !is_in_row => Shape::Front,
            _ if self.most <= 1 => Shape::Pile,
            _ if is_in_row && self.mixes_facings => Shape::Column,
            Sight::Hidden => Shape::Pile,
            _ if is_in_row && !self.gains_several && !self.is_dug_into => Shape::Pile,
            _ if self.cards <= self.filled * LONGEST_SPREAD => Shape::Spread,
            _ => Shape::Pile,
        }
    }

    /// Whether it is empty whenever a player looks, as a deck is that is dealt out at once.
    pub fn is_idle(&self) -> bool {
        self.filled == 0
    }
}

/// The use of each zone, pooled with those that were declared with it, so that they all look alike.
///
/// The games have a seed of their own, so they tell nothing of the one being played.
pub fn survey(game: &Game) -> Vec<Usage> {
    let (model, world) = (game.model(), &game.model().world);
    // The cells share the last entry.
    let head = |place: PlaceId| world.zone_at(place).map_or(world.zones.len(), |zone| zone.family.index());
    let heads: Vec<usize> = world.places().map(head).collect();
    let mut usage = vec![Usage::default(); world.zones.len() + 1];
    for (&head, pile) in heads.iter().zip(Position::start(world).piles) {
        usage[head].most = usage[head].most.max(pile.len());
    }
    let (mut instance, mut offered) = (GameInstance::untraced(&game.program), 0);
    for number in 0..GAMES {
        instance.begin(Some(Rng::for_chance(0, number)));
        let (mut rng, mut before) = (Rng::for_player(0, number, PlayerId::default()), instance.position());
        for _ in 0..MOVES_PER_GAME {
            let (count, position) = (instance.move_count(), instance.position());
            offered += count;
            if count == 0 || offered > OFFERED_IN_ALL {
                break;
            }
            note_piles(&mut usage, &heads, &before, &position);
            let index = rng.below(count as u64) as usize;
            for (place, height) in instance.legal_move(index).cards(model).map(|card| position.locate(card)) {
                usage[head(place)].is_dug_into |= height + 1 < position.piles[place].len();
            }
            instance.play(index);
            before = position;
        }
    }
    heads[world.board.size()..].iter().map(|&head| usage[head].clone()).collect()
}

fn note_piles(usage: &mut [Usage], heads: &[usize], before: &Position, now: &Position) {
    for ((&head, pile), was) in heads.iter().zip(&now.piles).zip(&before.piles) {
        let usage = &mut usage[head];
        let face_up = pile.iter().filter(|&&card| now.face_up.contains(card)).count();
        usage.filled += usize::from(!pile.is_empty());
        usage.cards += pile.len();
        usage.most = usage.most.max(pile.len());
        usage.gains_several |= pile.len() > was.len() + 1;
        usage.mixes_facings |= 0 < face_up && face_up < pile.len();
    }
}
