//! Views as the page draws them. Every card that reaches the page is named here, from a [`CardView`].

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::Serialize;
use typed_index_collections::TiVec;

use super::presentation::Presentation;
use crate::engine::{CardView, View};
use crate::model::world::{BUILT_IN_VARIABLES, Role};
use crate::model::{CardId, Kind, PlaceId, PlayerId, World};
use crate::publish::face::{self, Standard, suits};

/// The table at one moment.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Frame {
    piles: Piles,
    facts: Vec<Fact>,
}

/// By place, each from bottom to top.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Piles(IndexMap<String, Vec<Card>>);

/// Without a name, it is unknown.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct Card {
    up: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remembered: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<usize>,
    /// What a piece is lettered with.
    #[serde(skip_serializing_if = "Option::is_none")]
    letters: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct Fact {
    name: String,
    value: String,
    score: bool,
    /// Whether it only serves the rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    working: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    players: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Face {
    ink: Option<&'static str>,
    piece: bool,
    /// Whether its letters are a symbol of the author's.
    marked: bool,
    /// All that is printed on it.
    words: String,
    standard: Option<SuitAndRank>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SuitAndRank {
    suit: String,
    index: String,
    /// Of the suit and of the rank.
    order: [i64; 2],
    /// The outline of a traditional suit's sign.
    sign: Option<&'static str>,
}

/// Writes the cards of one reply, and keeps the faces that the page needs to draw them.
pub struct Scene<'a> {
    presentation: &'a Presentation,
    world: &'a World,
    /// Whether to name cards that the viewer only remembers.
    remember: bool,
    named: BTreeSet<CardId>,
}

/// How the page refers to the card at some height in a place.
pub fn spot(world: &World, place: PlaceId, height: usize) -> String {
    format!("{}/{height}", world.place_name(place))
}

impl<'a> Scene<'a> {
    pub fn new(presentation: &'a Presentation, remember: bool) -> Self {
        Self { presentation, world: presentation.faces.world(), remember, named: BTreeSet::new() }
    }

    fn shows(&self, card: &CardView) -> Option<CardId> {
        card.card.filter(|_| card.in_sight || self.remember)
    }

    fn card(&mut self, card: &CardView) -> Card {
        let shown = self.shows(card);
        self.named.extend(shown);
        let name = shown.map(|shown| self.world.card_name(shown).to_string());
        let remembered = (shown.is_some() && !card.in_sight).then_some(true);
        let piece = shown.filter(|&shown| self.world.face(shown).is_piece);
        let letters = piece.map(|piece| face::lettering(self.world, piece, card.owner)).filter(|text| !text.is_empty());
        Card { up: card.face_up, name, remembered, owner: card.owner.map(PlayerId::index), letters }
    }

    pub fn frame(&mut self, view: &View) -> Frame {
        Frame { piles: self.piles(&view.piles, None), facts: self.facts(view) }
    }

    /// The piles by place, leaving out those that are as they were `before`.
    pub fn piles(
        &mut self,
        piles: &TiVec<PlaceId, Vec<CardView>>,
        before: Option<&TiVec<PlaceId, Vec<CardView>>>,
    ) -> Piles {
        let mut changed = IndexMap::new();
        for (place, pile) in piles.iter_enumerated().filter(|(place, _)| !self.world.is_unseen(*place)) {
            if before.map_or(!pile.is_empty(), |before| before[place] != *pile) {
                changed.insert(self.world.place_name(place), pile.iter().map(|card| self.card(card)).collect());
            }
        }
        Piles(changed)
    }

    /// The variables worth showing, each with the player, place or card that it is kept for.
    fn facts(&self, view: &View) -> Vec<Fact> {
        let world = self.world;
        let cards = view.piles.iter_enumerated().flat_map(|(place, pile)| {
            pile.iter().enumerate().map(move |(height, card)| self.shows(card).map(|_| spot(world, place, height)))
        });
        let spots: Vec<Option<String>> = cards.collect();
        let mut facts = Vec::new();
        for ((id, variable), values) in world.variables.iter_enumerated().zip(&view.variables).skip(BUILT_IN_VARIABLES)
        {
            for (index, entry) in values.iter().enumerate() {
                let Some((subject, value)) = entry else { continue };
                let is_blank = matches!(value.as_str(), "0" | "false" | "none" | "[]")
                    && !matches!(variable.role, Role::Score | Role::Stat);
                if is_blank || variable.role == Role::Measure {
                    continue;
                }
                let (players, at) = match variable.per {
                    Some(Kind::Player) => (Some(vec![index]), None),
                    Some(Kind::Team) => (Some(world.teams[index].members.iter().collect()), None),
                    Some(Kind::Card) if spots[index].is_none() => continue,
                    Some(Kind::Card) => (None, spots[index].clone()),
                    Some(_) => (None, Some(subject.clone())),
                    None => (None, None),
                };
                let (score, working) =
                    (variable.role == Role::Score, self.presentation.working.contains(&id).then_some(true));
                facts.push(Fact { name: variable.name.clone(), value: value.clone(), score, working, players, at });
            }
        }
        let told = |value: &String, at| Fact {
            name: "told".to_string(),
            value: value.clone(),
            score: false,
            working: None,
            players: None,
            at,
        };
        facts.extend(view.hints.iter().map(|(place, height, hint)| told(hint, Some(spot(world, *place, *height)))));
        facts.extend(view.told.iter().map(|text| told(text, None)));
        facts
    }

    /// Notes the cards that a text for the page names.
    pub fn mention(&mut self, text: &str) {
        for word in text.split(|c: char| !c.is_alphanumeric() && c != '_') {
            self.named.extend(self.world.cards.keys().find(|&card| self.world.card_name(card) == word));
        }
    }

    pub fn named(&self) -> impl Iterator<Item = CardId> {
        self.named.iter().copied()
    }

    /// What is printed on each card named so far.
    pub fn faces(&self) -> IndexMap<String, Face> {
        let world = self.world;
        let face = |card: CardId| {
            let (standard, piece) = (Standard::of(world, card), world.face(card).is_piece);
            let words = match (&standard, self.presentation.faces.content(card).in_words()) {
                (Some(Standard { rank, suit, .. }), _) => format!("{rank} of {suit}").replace('_', " "),
                (None, words) if words.is_empty() => face::title(world, card),
                (None, words) => format!("{}: {words}", face::title(world, card)),
            };
            let standard = standard.map(|Standard { suit, index, order, .. }| SuitAndRank {
                sign: suits::traditional(&suit),
                suit,
                index,
                order,
            });
            let (ink, marked) = (face::ink_name(world, card), piece && world.face(card).spellings.len() > 1);
            (world.card_name(card).to_string(), Face { ink, piece, marked, words, standard })
        };
        self.named().map(face).collect()
    }
}

/// What two people may both be shown.
pub fn in_common(world: &World, mut view: View, mut other: View) -> View {
    let is_secret = |card: &CardView| card.card.is_some_and(|card| world.secret_pieces.contains(card));
    for (own, theirs) in view.piles.iter_mut().zip(&mut other.piles).take(world.board.size()) {
        own.retain(|card| !is_secret(card) || theirs.contains(card));
        theirs.retain(|card| !is_secret(card) || own.contains(card));
    }
    view.hints.retain(|hint| other.hints.contains(hint));
    view.told.retain(|text| other.told.contains(text));
    for (card, theirs) in view.piles.iter_mut().flatten().zip(other.piles.iter().flatten()) {
        card.card = card.card.filter(|_| theirs.card.is_some());
        card.in_sight &= theirs.in_sight;
    }
    for (entry, theirs) in view.variables.iter_mut().flatten().zip(other.variables.iter().flatten()) {
        match (entry.as_mut(), theirs) {
            (Some((_, value)), Some((_, other))) if value != other => *value = "?".to_string(),
            (_, None) => *entry = None,
            _ => {}
        }
    }
    view
}
