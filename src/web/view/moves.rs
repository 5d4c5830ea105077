//! The legal moves, each as the things to click for it.

use serde::Serialize;
use typed_index_collections::TiSlice;

use super::preview::Rehearsal;
use super::scene::spot;
use crate::bits::Bits;
use crate::engine::{EventKind, GameInstance};
use crate::game::Game;
use crate::limits;
use crate::model::eval::Evaluator;
use crate::model::rules::{Action, any_statement};
use crate::model::{CardId, Kind, Model, NONE, PlaceId, PlayerId, Position, StmtKind, Type, Value, ZoneId};

/// Each move without a card or a place in it costs one trial, to find what it handles.
const MOST_TRIED: usize = 40;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Move"))]
pub struct Offer {
    text: String,
    action: String,
    choices: Vec<Choice>,
    /// For a move that names no card or place, places that stand for it: the stock, for `draw`.
    handles: Vec<String>,
    /// The other player who gets its cards, if the rules say beforehand.
    receiver: Option<String>,
    #[serde(skip)]
    number: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Choice {
    name: String,
    /// Places (`a1`), routes (`a1-a2`), cards by place and height (`deck/0`), or a word (`=hearts`). A set of cards has one for each.
    picks: Vec<String>,
    several: bool,
    /// What sort of thing it is, such as `card` or `suit`.
    kind: String,
}

/// In the order of their texts: the engine's own order can depend on hidden cards.
pub fn offers(game: &Game, instance: &GameInstance, player: PlayerId, remember: bool) -> Vec<Offer> {
    let (model, world, position) = (game.model(), &game.model().world, instance.position());
    let picks = |ty: Type, value: &Value| match ty {
        // A spare card lies nowhere on the table, so its name is a button.
        Type::CARD
            if *value != Value::One(NONE)
                && world.is_unseen(position.locate(value.id()).0)
                && position.face_up.contains(value.index()) =>
        {
            vec![format!("={}", world.describe(ty, value))]
        }
        Type::CARD | Type::CARDS if *value != Value::One(NONE) => {
            let mut spots: Vec<_> = value.members().cards().map(|card| position.locate(card)).collect();
            spots.sort_unstable();
            spots.into_iter().map(|(place, height)| spot(world, place, height)).collect()
        }
        Type::CELL | Type::ROUTE | Type::ZONE => vec![world.describe(ty, value)],
        _ => vec![format!("={}", world.describe(ty, value))],
    };
    let unknown = world.every(Kind::Card) - instance.visible_to(player);
    let receivers: Vec<_> =
        model.actions.iter().map(|action| receiver(model, action, &position, unknown, player)).collect();
    let mut moves: Vec<_> = instance.notation().texts_for_person(remember).into_iter().zip(instance.moves()).collect();
    moves.sort_by(|a, b| a.0.cmp(&b.0));
    let offers = moves.into_iter().take(limits::MOVES_ON_A_PAGE).map(|(text, legal)| {
        let action = legal.action.map(|action| &model.actions[action]);
        let choices = action.iter().flat_map(|action| &action.choices).zip(&legal.choices).map(|(choice, value)| {
            let (ty, name) = (model.type_of(choice.local), model.locals[choice.local.0].name.clone());
            let kind = if let Type::One(kind) | Type::Set(kind) = ty { world.kind_name(kind) } else { "" };
            Choice { name, picks: picks(ty, value), several: ty == Type::CARDS, kind: kind.to_string() }
        });
        let name = action.map_or("pass", |action| &action.name).to_string();
        Offer {
            text,
            action: name,
            choices: choices.collect(),
            handles: Vec::new(),
            receiver: legal.action.and_then(|action| receivers[action].clone()),
            number: legal.action,
        }
    });
    let mut offers: Vec<Offer> = offers.collect();
    find_handles(game, &mut Rehearsal::new(game, instance, player), instance, &mut offers);
    offers
}

/// The owner of the zone that the action puts its chosen cards in, if that turns on nothing hidden or still to be chosen.
fn receiver(model: &Model, action: &Action, position: &Position, unknown: Bits, player: PlayerId) -> Option<String> {
    let zone = action.body.iter().find_map(|statement| match &statement.kind {
        StmtKind::Put { cards, place, .. } if action.choices.iter().any(|choice| cards.is_local(choice.local)) => {
            Some(place)
        }
        _ => None,
    });
    let zone = zone.filter(|zone| zone.ty == Type::ZONE && !model.declares_secrets())?;
    let zone = Evaluator::new(&model.world, Some(position))
        .blind_to(unknown)
        .eval_with(action.me, player.into(), zone)
        .ok()?;
    let owner = model.world.zones.get(ZoneId::new(zone.members().first()?))?.owner.filter(|&owner| owner != player)?;
    Some(model.world.players[owner].name.clone())
}

/// A move's handle is a place that it takes cards from or fills, and that no other such move touches.
fn find_handles(game: &Game, rehearsal: &mut Rehearsal, instance: &GameInstance, offers: &mut [Offer]) {
    let (world, piles) = (&game.model().world, instance.position().piles);
    let is_wordy = |offer: &&mut Offer| match &offer.choices[..] {
        [] => true,
        [only] => only.picks.iter().all(|pick| pick.starts_with('=')),
        _ => false,
    };
    let wordy: Vec<&mut Offer> = offers.iter_mut().filter(is_wordy).collect();
    if wordy.len() > MOST_TRIED {
        return;
    }
    let places: Vec<Vec<PlaceId>> = wordy.iter().map(|offer| handled(game, rehearsal, &piles, offer)).collect();
    for (offer, own) in wordy.into_iter().zip(&places) {
        let is_unshared = |place: &&PlaceId| places.iter().filter(|others| others.contains(place)).count() == 1;
        offer.handles = own.iter().filter(is_unshared).map(|&place| world.place_name(place)).collect();
    }
}

/// The places that the first statement of the move's own body to touch a card works on. Hands stand for nothing.
fn handled(
    game: &Game,
    rehearsal: &mut Rehearsal,
    piles: &TiSlice<PlaceId, Vec<CardId>>,
    offer: &Offer,
) -> Vec<PlaceId> {
    let (model, world) = (game.model(), &game.model().world);
    let (Some(action), Some(history)) = (offer.number, rehearsal.play(0, &offer.text)) else { return Vec::new() };
    let first = history.iter().find(|event| {
        !event.kind.cards().is_empty()
            && any_statement(&model.actions[action].body, &mut |statement| statement.span == event.span)
    });
    let mut places = match first.map(|first| &first.kind) {
        Some(EventKind::Moved { to, .. }) if world.zone_at(*to).is_none() => vec![*to],
        Some(EventKind::Moved { cards, to, .. }) if piles[*to].is_empty() => vec![cards[0].1, *to],
        Some(EventKind::Moved { cards, .. } | EventKind::Turned { cards, .. }) => vec![cards[0].1],
        _ => Vec::new(),
    };
    places.retain(|&place| world.zone_at(place).is_none_or(|zone| zone.viewers.is_empty()));
    places
}
