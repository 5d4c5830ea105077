//! What a player has been told of a card, in words: `red`, or `not rank 3 or 7`.

use std::collections::BTreeSet;

use typed_index_collections::TiSlice;

use crate::bits::Bits;
use crate::diagnostic::listed;
use crate::model::{CardId, Kind, PlaceId, Type, Value, World};

pub fn of<'a>(
    world: &World,
    told: &TiSlice<CardId, Bits>,
    piles: impl Iterator<Item = &'a [CardId]>,
    known: Bits,
) -> Vec<(PlaceId, usize, String)> {
    let (mut hints, mut last, everything) = (Vec::new(), (Bits::EMPTY, String::new()), world.every(Kind::Card));
    for (place, pile) in world.places().zip(piles).filter(|_| !told.is_empty()) {
        for (height, &card) in
            pile.iter().enumerate().filter(|&(_, &card)| !known.contains(card) && told[card] != everything)
        {
            if last.0 != told[card] {
                last = (told[card], describe_cards(world, told[card]));
            }
            hints.push((place, height, last.1.clone()));
        }
    }
    hints
}

/// What a card is if it is one of these: by its properties or by names, whichever is shorter.
pub fn describe_cards(world: &World, cards: Bits) -> String {
    let everything = world.every(Kind::Card);
    let names = |cards: Bits| {
        let faces: BTreeSet<usize> = cards.cards().map(|card| world.cards[card].face).collect();
        listed(&faces.into_iter().map(|face| &world.faces[face].spellings[0]).collect::<Vec<_>>(), "or")
    };
    if cards.is_empty() || cards == everything {
        return if cards.is_empty() { "no card of this game" } else { "any card" }.to_string();
    }
    let phrases: Vec<(Bits, String)> =
        (0..world.properties.len()).filter_map(|property| by_property(world, property, cards)).collect();
    let (mut left, mut together) = (everything, Vec::new());
    for (fitting, phrase) in &phrases {
        if !(left - *fitting).is_empty() {
            left &= *fitting;
            together.push(phrase.clone());
        }
    }
    together.extend((left != cards).then(|| format!("not {}", names(left - cards))));
    let alone = phrases.into_iter().filter(|(fitting, _)| *fitting == cards).map(|(_, phrase)| phrase);
    let all = alone.chain([together.join(", "), names(cards)]);
    all.min_by_key(String::len).unwrap_or_default()
}

/// What one property says of the cards, if anything, and all the cards that this is true of.
fn by_property(world: &World, property: usize, cards: Bits) -> Option<(Bits, String)> {
    let (declared, value) = (&world.properties[property], |card: CardId| world.face(card).value_of(property));
    let values: BTreeSet<Option<i64>> = cards.cards().map(value).collect();
    let others: BTreeSet<Option<i64>> = world.cards.keys().map(value).filter(|other| !values.contains(other)).collect();
    let is_negative = values.contains(&None) || (others.len() < values.len() && !others.contains(&None));
    let word = |&value: &i64| world.describe(Type::One(declared.kind), &Value::One(value));
    let words: Vec<String> = if is_negative { &others } else { &values }.iter().flatten().map(word).collect();
    let needs_name = declared.numeric || matches!(declared.kind, Kind::Number | Kind::Truth);
    let name = if needs_name { format!("{} ", declared.name) } else { String::new() };
    let phrase = format!("{}{name}{}", if is_negative { "not " } else { "" }, listed(&words, "or"));
    (!others.is_empty()).then(|| (world.cards.keys().filter(|&card| values.contains(&value(card))).collect(), phrase))
}
