//! Moves as text: the action's name, and then each choice.

use typed_index_collections::TiVec;

use super::Move;
use super::list::MoveList;
use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::engine::state::Memory;
use crate::load::text::normalise;
use crate::model::rules::Choice;
use crate::model::{CardId, Kind, PlaceId, PlayerId, Type, Value};

/// Writes and reads moves as the player to move can name them.
pub struct Notation<'a> {
    pub(in crate::engine) program: &'a Program,
    pub(in crate::engine) memory: &'a Memory,
    /// There are none unless the game is at a decision.
    pub(in crate::engine) moves: Option<&'a MoveList>,
    pub(in crate::engine) player: PlayerId,
    pub(in crate::engine) known: Bits,
    pub(in crate::engine) visible: Bits,
    pub(in crate::engine) concealed: Bits,
}

impl Notation<'_> {
    /// A card as the player can refer to it: by name, with `/2` for a second copy, or else by where it lies.
    fn card_word(&self, card: CardId) -> String {
        let (layout, world, known) = (&self.program.layout, &self.program.model.world, self.known);
        let place = self.memory.place_of(card);
        let is_on_the_table = |&other: &CardId| other == card || !world.is_unseen(self.memory.place_of(other));
        let namesakes: Bits =
            (known & world.copies_of(world.cards[card].face)).cards().filter(is_on_the_table).collect();
        if known.contains(card) && namesakes.len() == 1 {
            return world.card_name(card).to_string();
        }
        if layout.is_cell(place) || !known.contains(card) {
            return self.place_word(card);
        }
        // Copies in the player's own zones come first, so that the plain name usually serves.
        let mut places: Vec<PlaceId> = world.zone_places().collect();
        places.sort_by_key(|&place| world.zone_at(place).and_then(|zone| zone.owner) != Some(self.player));
        let mut copies = places
            .into_iter()
            .flat_map(|place| self.memory.pile(layout, place))
            .filter(|&other| namesakes.contains(other));
        match copies.position(|other| other == card) {
            Some(later @ 1..) => format!("{}/{}", world.card_name(card), later + 1),
            _ => world.card_name(card).to_string(),
        }
    }

    /// A card by where it lies: `b3` on top of that cell, or `deck/7` counting from the bottom.
    fn place_word(&self, card: CardId) -> String {
        let (layout, place) = (&self.program.layout, self.memory.place_of(card));
        let is_counted = |&other: &CardId| other == card || !self.concealed.contains(other);
        let pile: Vec<CardId> = self.memory.pile(layout, place).filter(is_counted).collect();
        let height = pile.iter().position(|&other| other == card).unwrap_or(0) + 1;
        let name = self.program.model.world.place_name(place);
        if height == pile.len() && layout.is_cell(place) { name } else { format!("{name}/{height}") }
    }

    /// `card_words` keeps each card's word from one move to the next.
    pub fn words_for(&self, chosen: &Move, card_words: &mut TiVec<CardId, Option<String>>) -> Vec<String> {
        let mut card_word = |card: CardId| card_words[card].get_or_insert_with(|| self.card_word(card)).clone();
        let model = &self.program.model;
        let Some(action) = chosen.action.map(|action| &model.actions[action]) else { return vec!["pass".to_string()] };
        let word = |(choice, value): (&Choice, &Value)| match model.type_of(choice.local) {
            Type::CARD if choice.by_kind && self.visible.contains(value.index()) => {
                model.world.card_name(value.id()).to_string()
            }
            Type::CARD => card_word(value.id()),
            Type::CARDS if value.set().is_empty() => "none".to_string(),
            Type::CARDS => {
                let mut cards: Vec<(Option<usize>, String)> = value
                    .set()
                    .cards()
                    .map(|card| (self.known.contains(card).then(|| model.world.cards[card].face), card_word(card)))
                    .collect();
                cards.sort();
                cards.into_iter().map(|(_, word)| word).collect::<Vec<_>>().join("+")
            }
            ty => model.world.describe(ty, value),
        };
        let choices = action.choices.iter().zip(&chosen.choices).map(word);
        std::iter::once(action.name.clone()).chain(choices).collect()
    }

    /// The text of each legal move, in the order of their numbers.
    ///
    /// That order can depend on hidden cards, so sort the texts before showing them to a player.
    pub fn texts(&self) -> Vec<String> {
        self.texts_for_person(true)
    }

    /// Unless the program `remembers` for them, a card out of sight goes by where it lies.
    pub fn texts_for_person(&self, remembers: bool) -> Vec<String> {
        let word = |card: CardId| (!remembers && !self.visible.contains(card)).then(|| self.place_word(card));
        let mut card_words: TiVec<_, _> = self.program.model.world.cards.keys().map(word).collect();
        self.legal().iter().map(|chosen| self.words_for(chosen, &mut card_words).join(" ")).collect()
    }

    fn legal(&self) -> Vec<Move> {
        self.moves.map_or(Vec::new(), |moves| moves.list(self.program))
    }

    /// The texts sorted, so that their order gives no card away.
    pub fn sorted_texts(&self) -> Vec<String> {
        let mut texts = self.texts();
        texts.sort();
        texts
    }

    /// What a word of a move stands for, as that type. Case does not matter, and a card may have any of its spellings.
    pub fn read_choice(&self, word: &str, ty: Type, by_kind: bool) -> Option<Value> {
        let world = &self.program.model.world;
        let same = |text: &str| text.to_lowercase() == word.to_lowercase();
        match ty {
            Type::NUMBER => word.parse::<i32>().ok().map(|number| Value::One(number.into())),
            Type::CARDS if same("none") => Some(Value::EMPTY),
            Type::CARDS => word
                .split('+')
                .map(|card| Some(self.read_choice(card, Type::CARD, false)?.index()))
                .collect::<Option<_>>()
                .map(Value::Set),
            Type::CARD => {
                let (name, copy) = word.split_at(word.find('/').unwrap_or(word.len()));
                let face = world.find_face(name);
                let usual = face.map(|face| format!("{}{copy}", world.faces[face].spellings[0]));
                let says = |card: &CardId| {
                    let said = self.card_word(*card);
                    Some(&said) == usual.as_ref() || same(&said)
                };
                // Where every copy goes by its cell, the name still serves for a kind.
                let any_copy = || (world.copies_of(face?) & self.visible).cards().next().filter(|_| by_kind);
                // A card out of sight can go by where it lies, whether or not it is remembered.
                let lies_there = |card: &CardId| !self.visible.contains(*card) && same(&self.place_word(*card));
                let cards = || (world.every(Kind::Card) - self.concealed).cards().chain(self.concealed.cards());
                cards().find(says).or_else(any_copy).or_else(|| cards().find(lies_there)).map(Value::from)
            }
            Type::One(kind) => {
                let spellings = |index: usize| match kind {
                    Kind::Value(property) => world.properties[property]
                        .values
                        .iter()
                        .find(|value| value.value == index as i64)
                        .map_or(&[][..], |value| &value.spellings),
                    _ => &[],
                };
                let is_it = |&index: &usize| {
                    let reversed = || world.network.reversed_name(&world.board, index);
                    same(&world.describe(ty, &index.into()))
                        || (kind == Kind::Route && reversed().is_some_and(|name| same(&name)))
                        || spellings(index).iter().any(|spelling| same(spelling))
                };
                world.every(kind).iter().find(is_it).map(Value::from)
            }
            _ => None,
        }
    }

    /// The number of the legal move with that text.
    pub fn find(&self, text: &str) -> Option<usize> {
        self.meant_by(text).filter(|moves| moves.len() == 1).map(|moves| moves[0])
    }

    /// Whether the text names a card of which several copies can be chosen.
    pub fn is_ambiguous(&self, text: &str) -> bool {
        self.meant_by(text).is_some_and(|moves| moves.len() > 1)
    }

    fn meant_by(&self, text: &str) -> Option<Vec<usize>> {
        let (model, text) = (&self.program.model, normalise(text));
        let (name, words) = text
            .split_whitespace()
            .collect::<Vec<_>>()
            .split_first()
            .map(|(name, words)| (name.to_lowercase(), words.to_vec()))?;
        let read = |action: usize| {
            let choices = &model.actions[action].choices;
            let values = choices
                .iter()
                .zip(&words)
                .map(|(choice, word)| self.read_choice(word, model.type_of(choice.local), choice.by_kind));
            Some(Move {
                action: Some(action),
                choices: values.collect::<Option<_>>().filter(|_| words.len() == choices.len())?,
            })
        };
        let named = (0..model.actions.len())
            .filter(|&action| model.actions[action].name.to_lowercase() == name)
            .filter_map(read);
        let meant: Vec<Move> = named
            .chain((name == "pass" && words.is_empty()).then_some(Move { action: None, choices: Vec::new() }))
            .collect();
        let is_meant = |legal: &Move| meant.iter().any(|meant| self.is_same(legal, meant));
        let legal = self.legal();
        let by_name = || (0..legal.len()).filter(|&index| self.fits_by_name(&legal[index], &name, &words)).collect();
        Some(legal.iter().position(is_meant).map_or_else(by_name, |exact| vec![exact]))
    }

    /// In a card's own action or a choice on the spot, a card's name serves for whichever copy can be chosen.
    fn fits_by_name(&self, legal: &Move, name: &str, words: &[&str]) -> bool {
        let (model, Some(action)) = (&self.program.model, legal.action) else { return false };
        let (world, action) = (&model.world, &model.actions[action]);
        let fits = |((choice, value), word): ((&Choice, &Value), &&str)| {
            let (ty, is_own) = (model.type_of(choice.local), model.locals[choice.local.0].name == "this");
            let is_named = || {
                self.known.contains(value.index())
                    && world.find_face(word) == Some(world.cards[value.id::<CardId>()].face)
            };
            (ty == Type::CARD && (is_own || action.prompt.is_some()) && is_named())
                || self.read_choice(word, ty, choice.by_kind).as_ref() == Some(value)
        };
        action.name.to_lowercase() == name
            && action.choices.len() == words.len()
            && action.choices.iter().zip(&legal.choices).zip(words).all(fits)
    }

    /// Any copy of a card names its kind.
    fn is_same(&self, legal: &Move, meant: &Move) -> bool {
        let model = &self.program.model;
        let face = |card: &Value| model.world.cards[card.id::<CardId>()].face;
        let choices = legal.action.map_or(&[][..], |action| &model.actions[action].choices);
        legal.action == meant.action
            && choices.iter().zip(legal.choices.iter().zip(&meant.choices)).all(|(choice, (a, b))| {
                a == b
                    || (choice.by_kind
                        && self.visible.contains(a.index())
                        && self.known.contains(b.index())
                        && face(a) == face(b))
            })
    }
}
