//! What a game is played with: players, board, cards, zones and variables.

use std::collections::BTreeMap;
use std::sync::Arc;

use typed_index_collections::TiVec;

use super::board::{Board, Offset};
use super::design::Design;
use super::ids::{CardId, PlaceId, PlayerId, VariableId, ZoneId};
use super::network::Network;
use super::reading::Printed;
use super::types::{Kind, NONE, Type, Value};
use crate::bits::Bits;
use crate::diagnostic::listed;
pub use crate::syntax::ast::{Role, Sight};

/// The variables that every game has, by their place in [`World::variables`].
pub const ACTIVE: VariableId = VariableId::new(0);
pub const NEXT_PLAYER: VariableId = VariableId::new(1);
pub const TURN_NUMBER: VariableId = VariableId::new(2);
pub const CANCELLED: VariableId = VariableId::new(3);
pub const BUILT_IN_VARIABLES: usize = 4;

#[derive(Debug, Default)]
pub struct World {
    pub title: String,
    pub settings: Vec<Setting>,
    pub players: TiVec<PlayerId, Player>,
    pub teams: Vec<Team>,
    pub board: Board,
    pub network: Network,
    /// The further columns of its places and routes that rules read.
    pub details: Vec<Detail>,
    pub regions: Vec<Region>,
    /// Four entries to a pattern, one for each facing. A pattern's value is the first.
    pub patterns: Vec<Vec<Offset>>,
    pub pattern_names: Vec<(String, usize)>,
    /// For each name of patterns that are drawn in cards' rules, each card's.
    pub card_patterns: Vec<(String, Arc<[Value]>)>,
    pub properties: Vec<Property>,
    /// Added with [`Self::add_face`].
    pub faces: Vec<Face>,
    /// The first face with each spelling: as it is written, and in small letters.
    spellings: [BTreeMap<String, usize>; 2],
    pub cards: TiVec<CardId, Card>,
    /// Each deck's name, and its faces with the number of each.
    pub decks: Vec<(String, Vec<(usize, usize)>)>,
    pub dice: Vec<Die>,
    pub inks: Vec<(Ink, Bits)>,
    /// Where several are for one card, the last counts.
    pub designs: Vec<Design>,
    /// The properties that say how many of a card a deck has.
    pub deck_columns: Vec<usize>,
    pub zones: TiVec<ZoneId, Zone>,
    pub variables: TiVec<VariableId, Variable>,
    /// The internal variable with the cards that are in play.
    pub present: Option<VariableId>,
    /// That one, and those with the order in which cards came into play. They follow from what everyone sees.
    pub arrivals: Vec<VariableId>,
    /// The variables that must be the same for a position to be repeated.
    pub compared: Vec<VariableId>,
    /// The pieces that, on the board, only their owner's side sees.
    pub secret_pieces: Bits,
}

#[derive(Debug)]
pub struct Setting {
    pub name: String,
    pub description: Option<String>,
    pub ty: Type,
    pub value: Value,
    pub range: Option<(i64, i64)>,
    /// The values that it can have, if they have names.
    pub options: Vec<Value>,
}

#[derive(Debug)]
pub struct Detail {
    pub name: String,
    pub per: Kind,
    pub ty: Type,
    pub values: Arc<[Value]>,
}

#[derive(Debug)]
pub struct Die {
    pub name: String,
    pub ty: Type,
    pub faces: Vec<Value>,
}

#[derive(Debug)]
pub struct Player {
    pub name: String,
    /// Quarter turns clockwise from up.
    pub facing: usize,
}

#[derive(Debug)]
pub struct Team {
    pub name: String,
    pub members: Bits,
}

#[derive(Debug)]
pub struct Region {
    pub name: String,
    pub owner: Option<PlayerId>,
    pub cells: Bits,
}

#[derive(Debug)]
pub struct Property {
    pub name: String,
    /// Whether cards have it. If not, it only names the values of a setting, the decks or the faces of dice.
    pub is_of_cards: bool,
    /// [`Kind::Number`] or [`Kind::Truth`] for plain values of those kinds, else this property's own kind.
    pub kind: Kind,
    /// Whether its values count as numbers, as ranks do.
    pub numeric: bool,
    pub values: Vec<PropertyValue>,
}

#[derive(Debug)]
pub struct PropertyValue {
    pub name: String,
    /// How it is written in a card's name. The first is the one printed.
    pub spellings: Vec<String>,
    pub value: i64,
    /// Whether the property's name stands for it. It does not for a value that is there only to make lists work.
    pub is_listed: bool,
    /// What its cell says, where the name would not read well in a sentence.
    pub typed: Option<String>,
}

/// What is printed on a card. A game may have several cards of one face.
#[derive(Debug)]
pub struct Face {
    /// The first is the one printed.
    pub spellings: Vec<String>,
    /// Its name as a table has it.
    pub title: Option<String>,
    /// Each property that it has, with the value.
    pub values: Vec<(usize, i64)>,
    /// The cells of its row, if it is from a table.
    pub printed: Vec<Printed>,
    pub is_piece: bool,
    /// Whether, on the board, only its owner's side sees it.
    pub is_secret: bool,
}

impl Face {
    pub fn named(name: String, is_piece: bool) -> Self {
        let (values, printed) = Default::default();
        Self { spellings: vec![name], title: None, values, printed, is_piece, is_secret: false }
    }

    pub fn value_of(&self, property: usize) -> Option<i64> {
        self.values.iter().find(|(own, _)| *own == property).map(|&(_, value)| value)
    }
}

#[derive(Clone, Debug)]
pub struct Card {
    pub face: usize,
    /// Whose it is at the start. Backs differ by this, so it is never secret.
    pub owner: Option<PlayerId>,
    /// The zone that holds it at the start.
    pub home: ZoneId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Red,
    Green,
    Blue,
    Yellow,
    Purple,
}

impl Ink {
    pub const NAMED: [(&'static str, Ink); 5] = [
        ("red", Ink::Red),
        ("green", Ink::Green),
        ("blue", Ink::Blue),
        ("yellow", Ink::Yellow),
        ("purple", Ink::Purple),
    ];
}

#[derive(Debug)]
pub struct Zone {
    /// In full, such as `north.hand` or `pile3`.
    pub name: String,
    pub owner: Option<PlayerId>,

    /// The first of the zones that its declaration makes.
    pub family: ZoneId,
    /// The row that it is one of: `pile` for `pile[3]`.
    pub row: Option<String>,
    /// Its number in that row, from 1.
    pub number: usize,
    pub sight: Sight,
    /// The players who may look at its face-down cards.
    pub viewers: Bits,
    pub refills_from: Option<ZoneId>,
    pub is_in_play: bool,
    /// Whether the copies of a card in it are one pile, and one choice.
    pub is_piled: bool,
    /// Whether it is no part of the table: it keeps spare cards, or those that have been put away.
    pub is_unseen: bool,
}

impl Zone {
    /// Whether those who may look at it hold its cards in any order, so that nobody else sees which one they take.
    pub fn is_hand(&self) -> bool {
        matches!(self.sight, Sight::Owner | Sight::Team | Sight::Named)
    }
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub role: Role,
    pub per: Option<Kind>,
    pub ty: Type,
    /// Whether it can be `none`.
    pub optional: bool,
    pub start: Vec<Value>,
    /// Who sees each of its values, unless everyone sees them all.
    pub viewers: Option<Vec<Bits>>,
}

impl Variable {
    pub fn is_seen_by(&self, player: PlayerId, index: usize) -> bool {
        self.viewers.as_ref().is_none_or(|viewers| viewers[index].contains(player))
    }

    /// Whether a view can leave any of its values out.
    pub fn can_be_unseen(&self) -> bool {
        self.viewers.is_some() || self.role == Role::Internal || self.per == Some(Kind::Card)
    }

    /// Whether all that it is kept for start with the same value.
    pub fn has_one_start(&self) -> bool {
        self.start.windows(2).all(|pair| pair[0] == pair[1])
    }
}

impl World {
    /// Places are the cells and then the zones.
    pub fn places(&self) -> impl ExactSizeIterator<Item = PlaceId> + Clone + use<> {
        (0..self.board.size() + self.zones.len()).map(PlaceId::new)
    }

    pub fn zone_places(&self) -> impl Iterator<Item = PlaceId> + Clone + use<> {
        self.places().skip(self.board.size())
    }

    /// The zones that are part of the table.
    pub fn seen_zone_places(&self) -> impl Iterator<Item = PlaceId> {
        self.zone_places().filter(|&place| !self.is_unseen(place))
    }

    pub fn is_unseen(&self, place: PlaceId) -> bool {
        self.zone_at(place).is_some_and(|zone| zone.is_unseen)
    }

    pub fn zone_place(&self, zone: ZoneId) -> PlaceId {
        PlaceId::new(self.board.size() + zone.index())
    }

    /// The zone that a place is, unless it is a cell.
    pub fn zone_id(&self, place: PlaceId) -> Option<ZoneId> {
        place.index().checked_sub(self.board.size()).map(ZoneId::new)
    }

    pub fn zone_at(&self, place: PlaceId) -> Option<&Zone> {
        self.zones.get(self.zone_id(place)?)
    }

    pub fn place_name(&self, place: PlaceId) -> String {
        self.zone_at(place).map_or_else(|| self.board.name(place.index()), |zone| zone.name.clone())
    }

    pub fn face(&self, card: CardId) -> &Face {
        &self.faces[self.cards[card].face]
    }

    pub fn card_name(&self, card: CardId) -> &str {
        &self.face(card).spellings[0]
    }

    pub fn add_face(&mut self, face: Face) -> usize {
        let ([written, small], index) = (&mut self.spellings, self.faces.len());
        for spelling in &face.spellings {
            written.entry(spelling.clone()).or_insert(index);
            small.entry(spelling.to_lowercase()).or_insert(index);
        }
        self.faces.push(face);
        index
    }

    /// The face with that name, in any of its spellings and in either case.
    pub fn find_face(&self, name: &str) -> Option<usize> {
        let [written, small] = &self.spellings;
        // Some keyboards add a selector that asks for a suit symbol in colour.
        written.get(name).or_else(|| small.get(&name.replace(['\u{fe0e}', '\u{fe0f}'], "").to_lowercase())).copied()
    }

    /// A name for this card alone: `7H`, or `7H#2` for the second of several copies.
    pub fn copy_name(&self, card: CardId) -> String {
        let copies = self.copies_of(self.cards[card].face);
        match copies.cards().position(|other| other == card) {
            Some(earlier) if copies.len() > 1 => format!("{}#{}", self.card_name(card), earlier + 1),
            _ => self.card_name(card).to_string(),
        }
    }

    /// The one card with that [`Self::copy_name`], or all the copies of a name without a number.
    pub fn cards_called(&self, name: &str) -> Bits {
        let (name, number) = name.split_once('#').map_or((name, None), |(name, number)| (name, Some(number)));
        let face = self.find_face(name);
        let copies = self.cards_where(|card| Some(card.face) == face);
        let numbered = |number: &str| copies.iter().nth(number.parse::<usize>().ok()?.checked_sub(1)?);
        number.map_or(copies, |number| numbered(number).into_iter().collect())
    }

    /// The cards that these names stand for, in order, if that is all of `cards`.
    pub fn cards_in_order(&self, names: &[&str], mut cards: Bits) -> Option<Vec<CardId>> {
        let take = |name: &&str| (self.cards_called(name) & cards).cards().next().inspect(|&card| cards.remove(card));
        names.iter().map(take).collect::<Option<_>>().filter(|_| cards.is_empty())
    }

    pub fn copies_of(&self, face: usize) -> Bits {
        self.cards_where(|card| card.face == face)
    }

    pub fn cards_where(&self, test: impl Fn(&Card) -> bool) -> Bits {
        self.cards.keys().filter(|&card| test(&self.cards[card])).collect()
    }

    /// Whether it begins in the unseen supply, from which new cards come.
    pub fn is_spare(&self, card: CardId) -> bool {
        self.zones[self.cards[card].home].is_unseen
    }

    /// Whose back a card has, given whose it is now. A new card looks like those that its owner began with.
    pub fn back(&self, card: CardId, owner: Option<PlayerId>) -> Option<PlayerId> {
        match self.is_spare(card) {
            true => owner.filter(|_| self.cards.iter().any(|other| other.owner == owner)),
            false => self.cards[card].owner,
        }
    }

    /// The cards that nobody could tell from this one, itself included.
    pub fn twins(&self, card: CardId) -> Bits {
        let Card { face, owner, .. } = self.cards[card];
        self.cards_where(|other| other.face == face && other.owner == owner)
    }

    pub fn ink(&self, card: CardId) -> Option<Ink> {
        self.inks.iter().find(|(_, cards)| cards.contains(card)).map(|(ink, _)| *ink)
    }

    pub fn team_of(&self, player: PlayerId) -> Option<usize> {
        self.teams.iter().position(|team| team.members.contains(player))
    }

    /// The player and their teammates.
    pub fn side_of(&self, player: PlayerId) -> Bits {
        self.team_of(player).map_or(Bits::single(player), |team| self.teams[team].members)
    }

    /// Each team, and each player in none, in the order of their first players.
    pub fn each_side(&self) -> impl Iterator<Item = Bits> {
        let sides = self.players.keys().map(|player| self.side_of(player)).enumerate();
        sides.filter(|(player, side)| side.first() == Some(*player)).map(|(_, side)| side)
    }

    pub fn sides(&self) -> usize {
        self.each_side().count()
    }

    pub fn score_variable(&self) -> Option<VariableId> {
        self.variables.position(|variable| variable.role == Role::Score)
    }

    /// The score variable and the player's index in it, if the game keeps a score.
    pub fn score_slot(&self, player: PlayerId) -> Option<(VariableId, Option<usize>)> {
        let variable = self.score_variable()?;
        let index = match self.variables[variable].per {
            Some(Kind::Player) => Some(player.index()),
            Some(_) => self.team_of(player),
            None => Some(0),
        };
        Some((variable, index))
    }

    /// Everything of that kind. For numbers, those that the optimiser may put in a set.
    pub fn every(&self, kind: Kind) -> Bits {
        match kind {
            Kind::Card => Bits::below(self.cards.len()),
            Kind::Cell => self.board.cells,
            Kind::Route => Bits::below(self.network.routes.len()),
            Kind::Zone => Bits::below(self.zones.len()),
            Kind::Player => Bits::below(self.players.len()),
            Kind::Team => Bits::below(self.teams.len()),
            Kind::Value(property) => {
                self.properties[property].values.iter().map(|value| value.value as usize).collect()
            }
            Kind::Truth => Bits::below(2),
            Kind::Number => Bits::below(64),
            Kind::Pattern => Bits::EMPTY,
        }
    }

    /// One more than the largest index of that kind.
    pub fn extent(&self, kind: Kind) -> usize {
        if kind == Kind::Cell { self.board.size() } else { self.every(kind).iter().last().map_or(0, |last| last + 1) }
    }

    /// A value in words. It names cards outright, so it is not for what a player is shown.
    pub fn describe(&self, ty: Type, value: &Value) -> String {
        let index = value.index();
        match (ty, ty.member()) {
            _ if *value == Value::One(NONE) => "none".to_string(),
            (Type::TRUTH, _) => value.is_true().to_string(),
            (Type::CARD, _) => self.card_name(index.into()).to_string(),
            (Type::CELL, _) => self.board.name(index),
            (Type::ROUTE, _) => self.network.name(&self.board, index),
            (Type::ZONE, _) => self.zones[ZoneId::new(index)].name.clone(),
            (Type::PLAYER, _) => self.players[PlayerId::new(index)].name.clone(),
            (Type::TEAM, _) => self.teams[index].name.clone(),
            (Type::PATTERN, _) => self
                .pattern_names
                .iter()
                .find(|named| named.1 == index)
                .map_or("a pattern", |named| &named.0)
                .to_string(),
            (Type::One(Kind::Value(property)), _) => {
                let named = self.properties[property].values.iter().find(|named| named.value == value.one());
                named.map_or_else(|| value.one().to_string(), |named| named.name.clone())
            }
            (_, Some(member)) => {
                let members: Vec<String> =
                    value.clone().into_items().iter().map(|item| self.describe(member, item)).collect();
                format!("[{}]", members.join(", "))
            }
            _ => value.one().to_string(),
        }
    }

    /// What a drawing of a place or a route must say, such as `toll 2`. Its kind and colour show by themselves.
    pub fn details_of(&self, per: Kind, index: usize) -> String {
        let details =
            self.details.iter().filter(|one| one.per == per && !matches!(&*one.name, "kind" | "colour" | "color"));
        let words = details.filter_map(|Detail { name, ty, values, .. }| match (values.get(index)?, *ty) {
            (Value::One(NONE), _) | (Value::One(0), Type::TRUTH) => None,
            (_, Type::TRUTH) => Some(name.clone()),
            (value, _) => Some(format!("{name} {}", self.describe(*ty, value))),
        });
        words.collect::<Vec<_>>().join(", ").replace('_', " ")
    }

    pub fn option_names(&self, setting: &Setting) -> Vec<String> {
        setting.options.iter().map(|option| self.describe(setting.ty, option)).collect()
    }

    /// What a table's cell says, for a value that is a sentence or a list.
    pub fn as_typed(&self, ty: Type, value: &Value) -> Option<&str> {
        let Type::One(Kind::Value(property)) = ty else { return None };
        self.properties[property].values.iter().find(|named| named.value == value.one())?.typed.as_deref()
    }

    pub fn player_names(&self, players: Bits) -> String {
        listed(&players.players().map(|player| &self.players[player].name).collect::<Vec<_>>(), "and")
    }

    pub fn kind_name(&self, kind: Kind) -> &str {
        match kind {
            Kind::Truth => "truth",
            Kind::Number => "number",
            Kind::Card => "card",
            Kind::Cell if self.board.is_map() => "place",
            Kind::Cell => "cell",
            Kind::Route => "route",
            Kind::Zone => "zone",
            Kind::Player => "player",
            Kind::Team => "team",
            Kind::Pattern => "pattern",
            Kind::Value(property) => &self.properties[property].name,
        }
    }

    /// A type in a designer's words.
    pub fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::TRUTH => "a condition".to_string(),
            Type::One(kind) => {
                let name = self.kind_name(kind);
                format!("{} {name}", if name.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" })
            }
            Type::Set(kind) => format!("a set of {}s", self.kind_name(kind)),
            Type::Numbers => "a list of numbers".to_string(),
            Type::Groups => "a list of sets of cards".to_string(),
            Type::Nothing | Type::Unknown => "nothing".to_string(),
        }
    }
}
