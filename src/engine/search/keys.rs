//! Numbers for moves that stay the same from one deal of the hidden cards to the next, for a search to remember them by.

use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::engine::instance::GameInstance;
use crate::engine::moves::Move;
use crate::engine::state::Memory;
use crate::model::fingerprint::mix;
use crate::model::{CardId, Model, PlaceId, PlayerId, Type};

/// A hash of a move, or of several in a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    #[inline(always)]
    fn with(self, word: u64) -> Self {
        Self(mix(self.0, word))
    }

    #[inline(always)]
    pub fn then(self, next: Key) -> Self {
        self.with(next.0.rotate_left(29))
    }

    /// Where a player's own sequence of moves begins.
    pub fn for_player(player: PlayerId) -> Self {
        Self::default().with(!(player.index() as u64))
    }

    pub(super) fn of_move(instance: &GameInstance, chosen: &Move, player: PlayerId) -> Self {
        let (model, width) = (&instance.program.model, instance.program.layout.card_words());
        Self::of(model, width, chosen.action, chosen.words(width), |card| tag(instance, card, player))
    }

    /// The key of each legal move, in the order that [`GameInstance::play`] numbers them.
    pub fn of_legal_moves(instance: &GameInstance, keys: &mut Vec<Self>) {
        keys.clear();
        let (Some(player), program) = (instance.to_move(), &*instance.program) else { return };
        instance.vm.moves.each(program, |action, fixed, free| {
            let words = fixed.iter().chain(free).copied();
            keys.push(Self::of(&program.model, program.layout.card_words(), action, words, |card| {
                tag(instance, card, player)
            }));
        });
    }

    /// `words` are the choices as a frame holds them, and `tag` says what is known of a card.
    #[inline(always)]
    fn of(
        model: &Model,
        width: usize,
        action: Option<usize>,
        mut words: impl Iterator<Item = u64>,
        tag: impl Fn(CardId) -> u64,
    ) -> Self {
        let Some(action) = action else { return Self::default() };
        let mut key = Self::default().with(action as u64);
        for choice in &model.actions[action].choices {
            key = key.with(match model.type_of(choice.local) {
                // Which copy stands for a kind can differ from deal to deal.
                Type::CARD if choice.by_kind => words.next().map_or(0, |card| {
                    let card = CardId::new(card as usize);
                    let tag = tag(card);
                    if tag == card.index() as u64 { model.world.cards[card].face as u64 } else { tag }
                }),
                Type::CARD => words.next().map_or(0, |card| tag(CardId::new(card as usize))),
                Type::CARDS => {
                    let mut cards: Bits = Bits::EMPTY;
                    cards.0[..width].fill_with(|| words.next().unwrap_or(0));
                    cards.cards().fold(0, |sum, card| Self::default().with(tag(card)).0.wrapping_add(sum))
                }
                _ => words.next().unwrap_or(0),
            });
        }
        key
    }
}

/// A move that has just been made, kept until it is clear what the others saw of it.
#[derive(Default)]
pub struct Glimpse {
    action: Option<usize>,
    words: Vec<u64>,
    /// The chosen cards that were not face up, each with the place that it was chosen from.
    hidden: Vec<(CardId, PlaceId)>,
    /// Whether it is declared to be, in whole or in part.
    is_secret: bool,
    /// Whether it was chosen at once with others.
    pub sealed: bool,
}

impl Glimpse {
    /// Makes a move, and keeps what [`Self::key_as_seen`] needs of it.
    pub fn play(&mut self, instance: &mut GameInstance, index: usize) {
        let (program, memory) = (&*instance.program, &instance.vm.memory);
        let offer = instance.vm.moves.words_of(program, index, &mut self.words);
        (self.action, self.sealed) = (offer.action, offer.sealed);
        self.hidden.clear();
        let action = offer.action.map(|action| &program.model.actions[action]);
        self.is_secret = action.is_some_and(|action| action.is_secret);
        self.action = self.action.filter(|_| !self.is_secret);
        let mut words = &mut self.words[..];
        for choice in action.iter().flat_map(|action| &action.choices) {
            let local = &program.model.locals[choice.local.0];
            let (own, rest) = words.split_at_mut(program.layout.words(local.ty));
            let mut note = |card| self.hidden.extend((!memory.is_face_up(card)).then(|| (card, memory.place_of(card))));
            match local.ty {
                _ if local.is_secret => {
                    own.fill(0);
                    self.is_secret = true;
                }
                Type::CARD => note(CardId::new(own[0] as usize)),
                Type::CARDS => Bits::<{ crate::limits::SET_WORDS }>::from_words(own).cards().for_each(note),
                _ => {}
            }
            words = rest;
        }
        instance.play(index);
    }

    /// Whether what is seen of it can differ from player to player.
    pub fn is_partly_hidden(&self) -> bool {
        !self.hidden.is_empty() || self.is_secret
    }

    /// Its key as `viewer` saw it: a card that they still cannot see goes by the place that it came from.
    pub fn key_as_seen(&self, instance: &GameInstance, viewer: PlayerId) -> Key {
        let (program, memory) = (&*instance.program, &instance.vm.memory);
        let tag = |card: CardId| match self.hidden.iter().find(|(hidden, _)| *hidden == card) {
            Some(&(_, place)) if !is_in_sight(program, memory, card, viewer) => (place.index() as u64 + 1) << 32,
            _ => card.index() as u64,
        };
        Key::of(&program.model, program.layout.card_words(), self.action, self.words.iter().copied(), tag)
    }
}

/// A card in sight goes by its number, and any other by where it lies, so a blind pick is the same move in every deal.
#[inline(always)]
fn tag(instance: &GameInstance, card: CardId, player: PlayerId) -> u64 {
    let (program, memory) = (&*instance.program, &instance.vm.memory);
    if is_in_sight(program, memory, card, player) {
        return card.index() as u64;
    }
    let place = memory.place_of(card);
    let height = memory.height_of(&program.layout, card, program.model.world.secret_pieces);
    (place.index() as u64 + 1) << 32 | height as u64
}

#[inline(always)]
fn is_in_sight(program: &Program, memory: &Memory, card: CardId, player: PlayerId) -> bool {
    memory.is_face_up(card)
        || program.model.world.zone_at(memory.place_of(card)).is_some_and(|zone| zone.viewers.contains(player))
}
