//! Carries what a seat remembers into the games that it imagines, by position, since the cards there are others.

use super::decoys::Privacy;
use super::seat::Seat;
use crate::bits::Bits;
use crate::bytecode::layout::{FACE_UP, ON_BOARD};
use crate::engine::instance::GameInstance;
use crate::engine::recall::Recent;
use crate::model::{CardId, PlaceId, PlayerId};

/// A place and a height.
type Spot = (PlaceId, usize);

#[derive(Default)]
pub struct Memories {
    pub privacy: Privacy,
    player: PlayerId,
    recent: Recent,
    last_hint: Bits,
    /// Where the cards lie that the player knows but cannot see.
    remembered: Vec<Spot>,
    /// The places where they have been shown a secret piece.
    spotted: Vec<PlaceId>,
    told: Vec<(Spot, Bits)>,
}

impl Memories {
    pub fn of(seat: &Seat) -> Self {
        let (instance, player) = (seat.instance, seat.player());
        let (program, memory, world) = (&*instance.program, &instance.vm.memory, instance.world());
        let (Some(tracer), Some(recall), true) = (&instance.tracer, &instance.recall, program.has_secrets) else {
            return Self::default();
        };
        let (belief, known) = (&tracer.knowledge.beliefs[player], instance.known_to(Some(player)));
        let spot = |card: CardId| (memory.place_of(card), memory.height_of(&program.layout, card, world.secret_pieces));
        let on_the_table = |cards: Bits| cards.cards().filter(|&card| !world.is_unseen(memory.place_of(card)));
        let hinted = on_the_table(Bits::below(belief.told.len()) - world.secret_pieces);
        let has_cards = on_the_table(known - memory.cards(&program.layout, FACE_UP)).next().is_some();
        Self {
            privacy: match has_other_secrets(instance, player) {
                _ if program.layout.players == 1 => Privacy::Nothing,
                true => Privacy::More,
                false if has_cards => Privacy::Cards,
                false => Privacy::Nothing,
            },
            player,
            recent: recall.recent,
            last_hint: recall.minds[player].last_hint,
            remembered: on_the_table(known - memory.in_sight(program, player) - world.secret_pieces)
                .map(spot)
                .collect(),
            spotted: belief.spotted.cards().map(|piece| memory.place_of(piece)).collect(),
            told: (hinted.filter(|&card| belief.told[card] != Bits::below(belief.told.len())))
                .map(|card| (spot(card), belief.told[card]))
                .collect(),
        }
    }

    /// The others are taken to have heard what the player did, and to know their own cards on the board.
    pub fn restore(&self, instance: &mut GameInstance) {
        let (program, memory) = (&*instance.program, &instance.vm.memory);
        let (Some(recall), layout, secret) = (&mut instance.recall, &program.layout, program.model.world.secret_pieces)
        else {
            return;
        };
        if !program.has_secrets {
            return;
        }
        let at =
            |&(place, height): &Spot| memory.pile(layout, place).filter(|&card| !secret.contains(card)).nth(height);
        let owned = |owner: PlayerId| memory.cards(layout, layout.owned_cards.entry(owner, layout.card_words()));

        recall.survey(program, memory);
        recall.recent = self.recent;
        for (player, mind) in recall.minds.iter_mut_enumerated() {
            mind.last_hint = self.last_hint;
            self.told
                .iter()
                .filter_map(|(spot, told)| Some((at(spot)?, told)))
                .for_each(|(card, told)| mind.told[card.index()] = *told);
            if player == self.player {
                mind.remembered |= self.remembered.iter().filter_map(at).collect();
                let pieces = |&place: &PlaceId| {
                    (memory.cards_in(layout, place) & secret).cards().map(move |piece| (piece, place))
                };
                mind.spotted.extend(self.spotted.iter().flat_map(pieces));
            } else {
                mind.remembered |= owned(player) & memory.cards(layout, ON_BOARD);
            }
        }
    }
}

fn has_other_secrets(instance: &GameInstance, player: PlayerId) -> bool {
    let (model, world) = (&instance.program.model, instance.world());
    let is_private = |viewers: &Bits| viewers.contains(player) && viewers.len() < world.players.len();
    let has_pieces = || {
        let on_board = instance.vm.memory.cards(&instance.program.layout, ON_BOARD);
        !((world.secret_pieces & on_board) - instance.vm.memory.concealed_from(&instance.program, player)).is_empty()
    };
    let has_moves =
        model.actions.iter().any(|action| action.is_secret) || model.locals.iter().any(|local| local.is_secret);
    world.variables.iter().flat_map(|variable| variable.viewers.iter().flatten()).any(is_private)
        || if world.secret_pieces.is_empty() { has_moves } else { has_pieces() }
}
