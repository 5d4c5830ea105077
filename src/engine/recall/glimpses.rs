//! Moves that have just been made, kept until it is clear what the others saw of them.

use std::ops::Range;

use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::engine::key::Key;
use crate::engine::state::Memory;
use crate::engine::vm::Vm;
use crate::model::fingerprint::mix;
use crate::model::{CardId, PlaceId, PlayerId, Type};

/// A set of players, with a bit past the last for an onlooker who sees only what all do.
type Viewers = u32;
pub const ONLOOKER: usize = crate::limits::PLAYERS;
const EVERYONE: Viewers = Viewers::MAX;

/// There are several only where players choose at once.
#[derive(Clone, Default)]
pub struct Glimpses {
    pub moves: Vec<Glimpse>,
    words: Vec<u64>,
    cards: Vec<Chosen>,
    scratch: Vec<u64>,
}

#[derive(Clone)]
pub struct Glimpse {
    pub player: PlayerId,
    pub is_sealed: bool,
    action: Option<usize>,
    words: Range<usize>,
    cards: Range<usize>,
    /// Whether it has no secret choice, and no blind one.
    is_open: bool,
}

/// A card of a move, as it lay when it was chosen.
#[derive(Clone, Copy)]
struct Chosen {
    card: CardId,
    place: PlaceId,
    /// It is kept only for a blind pick.
    height: usize,
    viewers: Viewers,
}

impl Glimpses {
    pub fn clear(&mut self) {
        self.moves.clear();
        self.words.clear();
        self.cards.clear();
    }

    /// Before legal move number `index` is made.
    pub fn add(&mut self, program: &Program, vm: &Vm, (player, index): (PlayerId, usize)) {
        let first_card = self.cards.len();
        let (offer, memory) = (vm.moves.words_of(program, index, &mut self.scratch), &vm.memory);
        let action = offer.action.map(|action| &program.model.actions[action]);
        let (mut rest, mut is_open) = (&self.scratch[..], !action.is_some_and(|action| action.is_secret));
        for local in
            action.iter().flat_map(|action| &action.choices).map(|choice| &program.model.locals[choice.local.0])
        {
            let own = rest.split_off(..program.layout.words(local.ty)).unwrap_or_default();
            let mut note = |card: CardId| {
                let (viewers, secret) = (viewers(program, memory, card), program.model.world.secret_pieces);
                let is_blind = viewers >> player.index() & 1 == 0;
                let height = if is_blind { memory.height_of(&program.layout, card, secret) } else { 0 };
                is_open &= !is_blind;
                self.cards.push(Chosen { card, place: memory.place_of(card), height, viewers });
            };
            match local.ty {
                Type::CARD => note(CardId::new(own[0] as usize)),
                Type::CARDS => <Bits>::from_words(own).cards().for_each(note),
                _ => {}
            }
            is_open &= !local.is_secret;
        }
        let words = self.words.len()..self.words.len() + self.scratch.len();
        self.words.extend(&self.scratch);
        let cards = first_card..self.cards.len();
        self.moves.push(Glimpse { player, is_sealed: offer.sealed, action: offer.action, words, cards, is_open });
    }

    /// Whether it is the same move to every eye.
    pub fn is_plain(&self, program: &Program, memory: &Memory, glimpse: &Glimpse) -> bool {
        let is_public = |chosen: &Chosen| chosen.viewers == EVERYONE || in_public(program, memory, chosen.card);
        glimpse.is_open && self.cards[glimpse.cards.clone()].iter().all(is_public)
    }

    /// A card that the viewer saw neither then nor now goes by the place that it came from.
    pub fn key(&self, program: &Program, memory: &Memory, glimpse: &Glimpse, viewer: usize) -> Key {
        let (model, is_own) = (&program.model, viewer == glimpse.player.index());
        let Some(action) = glimpse.action.map(|action| &model.actions[action]) else { return Key::default() };
        if action.is_secret && !is_own {
            return Key(1);
        }
        let tag = |card: CardId, _| {
            let Some(chosen) = self.cards.iter().find(|chosen| chosen.card == card) else { return 0 };
            match (chosen.viewers | viewers(program, memory, card)) >> viewer & 1 {
                0 if model.world.secret_pieces.contains(card) => 0,
                is_seen => {
                    let spot = chosen.place.index() << 16 | if is_own { chosen.height } else { 0 };
                    mix(is_seen as u64 * (model.world.cards[card].face as u64 + 1), (spot as u64) << 16)
                }
            }
        };
        let is_heard = action.choices.iter().map(|choice| &model.locals[choice.local.0]).flat_map(|local| {
            std::iter::repeat_n((is_own || !local.is_secret, local.ty), program.layout.words(local.ty))
        });
        // No card has the number that stands for a secret one.
        let words = self.words[glimpse.words.clone()].iter().zip(is_heard).map(|(&word, heard)| match heard {
            (true, _) => word,
            (false, Type::CARD) => u16::MAX.into(),
            (false, _) => 0,
        });
        Key::of(program, glimpse.action, words, tag)
    }
}

fn in_public(program: &Program, memory: &Memory, card: CardId) -> bool {
    !program.has_secrets || (memory.is_face_up(card) && !program.model.world.secret_pieces.contains(card))
}

fn viewers(program: &Program, memory: &Memory, card: CardId) -> Viewers {
    let world = &program.model.world;
    if in_public(program, memory, card) {
        EVERYONE
    } else if world.secret_pieces.contains(card) {
        let seeing = world.players.keys().filter(|&player| memory.in_sight(program, player).contains(card));
        seeing.fold(0, |all, player| all | 1 << player.index())
    } else {
        world.zone_at(memory.place_of(card)).map_or(0, |zone| zone.viewers.0[0] as Viewers)
    }
}
