//! What one player may be shown. Every output meant for a player comes through here.

mod hints;
#[cfg(feature = "web")]
mod stage;

pub use hints::describe_cards;
#[cfg(feature = "web")]
pub use stage::Stage;

use typed_index_collections::TiVec;

use crate::bits::Bits;
use crate::engine::instance::GameInstance;
use crate::engine::trace::{EventKind, TraceEvent};
use crate::model::eval::{Evaluator, Fault};
use crate::model::rules::Choice;
use crate::model::stats::Stat;
use crate::model::world::Role;
use crate::model::world::Variable;
use crate::model::{CardId, Kind, Model, NONE, PlaceId, PlayerId, Position, Type, Value, VariableId, World};
use crate::model::{Expr, Node};

/// The table as one player knows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    /// Each place's cards, from bottom to top.
    pub piles: TiVec<PlaceId, Vec<CardView>>,
    /// Each variable's values in words, each with what it is kept for, if anything. An unknown card's is left blank,
    /// and so is a stat that no modifier changes.
    pub variables: TiVec<VariableId, Vec<Option<(String, String)>>>,
    /// What the player has been told of cards that they cannot name, each with its place and height.
    pub hints: Vec<(PlaceId, usize, String)>,
    /// What has been said to them and not to everyone, oldest first.
    pub told: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CardView {
    /// A card with this face, if the player knows it. Which of several copies it is stays unsaid.
    pub card: Option<CardId>,
    pub face_up: bool,
    /// Whether the player may look at it now, rather than only remember it.
    pub in_sight: bool,
    pub owner: Option<PlayerId>,
}

impl View {
    /// The table as `viewer` knows it, or with nothing hidden.
    pub fn of(instance: &GameInstance, viewer: Option<PlayerId>) -> View {
        let known = instance.known_to(viewer);
        Self::naming(instance, viewer, known, viewer.map_or(known, |player| instance.visible_to(player)))
    }

    /// A person's view. Unless the program `remembers` for them, it names only the cards in sight.
    pub fn for_person(instance: &GameInstance, player: PlayerId, remembers: bool) -> View {
        let (known, visible) = (instance.known_to(Some(player)), instance.visible_to(player));
        Self::naming(instance, Some(player), if remembers { known } else { known & visible }, visible)
    }

    fn naming(instance: &GameInstance, viewer: Option<PlayerId>, known: Bits, visible: Bits) -> View {
        let (world, mut position, concealed) = (instance.world(), instance.position(), instance.concealed_from(viewer));
        position.piles.iter_mut().for_each(|pile| pile.retain(|&card| !concealed.contains(card)));
        let is_seen =
            |variable: &Variable, index: usize| viewer.is_none_or(|viewer| variable.is_seen_by(viewer, index));
        let first_copy = |card: CardId| {
            instance.tracer.as_ref().map_or_else(|| world.twins(card), |tracer| tracer.twins[card]).cards().next()
        };
        let card = |&card: &CardId| CardView {
            card: first_copy(card).filter(|_| known.contains(card)),
            face_up: position.face_up.contains(card),
            in_sight: visible.contains(card),
            owner: position.owners[card],
        };
        let piles =
            || position.piles.iter_enumerated().map(|(at, pile)| if world.is_unseen(at) { &[] } else { &pile[..] });
        let variables = world.variables.iter_enumerated().zip(&position.variables).map(|((id, variable), values)| {
            let stat = instance.program.model.stats.iter().find(|stat| stat.variable == id);
            let indices: Vec<usize> = match variable.per {
                _ if variable.role == Role::Internal => Vec::new(),
                None => vec![0],
                Some(Kind::Card) => piles().flatten().map(|card| card.index()).collect(),
                Some(kind) => world.every(kind).iter().collect(),
            };
            let entry = |index: usize| {
                let value = match stat {
                    // Its value could be one that only this card has.
                    _ if variable.per == Some(Kind::Card) && !known.contains(index) => return None,
                    _ if !is_seen(variable, index)
                        && !matches!(variable.per, None | Some(Kind::Player | Kind::Team)) =>
                    {
                        return None;
                    }
                    _ if !is_seen(variable, index) => "?".to_string(),
                    Some(stat) if viewer.is_some() && is_secret_stat(world, stat) => "?".to_string(),
                    Some(stat) => stat_in_words(world, &position, stat, index, known)?,
                    None => words(world, variable.ty, &values[index], known),
                };
                let subject = match variable.per {
                    None => String::new(),
                    Some(Kind::Card) => distinct_name(world, &position, index.into()),
                    Some(kind) => world.describe(Type::One(kind), &index.into()),
                };
                Some((subject, value))
            };
            indices.into_iter().map(entry).collect()
        });
        let (mut hints, mut told) = (Vec::new(), Vec::new());
        if let Some((tracer, viewer)) = instance.tracer.as_ref().zip(viewer) {
            hints = hints::of(world, &tracer.knowledge.beliefs[viewer].told, piles(), known);
            let heard = tracer.confided.iter().filter(|event| event.reaches(Some(viewer)));
            told = heard.filter_map(|event| said(world, &event.kind, event.known[viewer])).collect();
        }
        View {
            piles: piles().map(|pile| pile.iter().map(card).collect()).collect(),
            variables: variables.collect(),
            hints,
            told,
        }
    }
}

/// Whether its value could give away a secret variable or piece.
pub(super) fn is_secret_stat(world: &World, stat: &Stat) -> bool {
    stat.value.any(&mut |part: &Expr| match part.node {
        Node::Variable(variable, _) if world.variables[variable].viewers.is_some() => true,
        _ => !world.secret_pieces.is_empty() && part.reads_the_board(world),
    })
}

/// A stat's value, unless it is just as without modifiers. It is `?` if it depends on a card that is not `known`.
fn stat_in_words(world: &World, position: &Position, stat: &Stat, subject: usize, known: Bits) -> Option<String> {
    let mut evaluator = Evaluator::new(world, Some(position)).blind_to(world.every(Kind::Card) - known);
    let [value, base] =
        [&stat.value, &stat.base].map(|formula| evaluator.eval_with(stat.subject, subject.into(), formula));
    match value {
        Ok(value) if base.as_ref() == Ok(&value) => None,
        Ok(value) => Some(world.describe(stat.value.ty, &value)),
        Err((Fault::NotConstant, _)) => Some("?".to_string()),
        Err(_) => None,
    }
}

/// A card's name, with where it lies if the game has copies of it: `pawn@b3`, or `pawn@supply/2` in a pile.
fn distinct_name(world: &World, position: &Position, card: CardId) -> String {
    let name = world.card_name(card);
    let has_copies = world.copies_of(world.cards[card].face).len() > 1;
    match has_copies.then(|| position.locate(card)) {
        None => name.to_string(),
        Some((place, _)) if position.piles[place].len() == 1 => format!("{name}@{}", world.place_name(place)),
        Some((place, below)) => format!("{name}@{}/{}", world.place_name(place), below + 1),
    }
}

/// The known cards by name, and then a `?` for each of the others.
fn names(world: &World, cards: Bits, known: Bits) -> Vec<&str> {
    (cards & known).cards().map(|card| world.card_name(card)).chain((cards - known).cards().map(|_| "?")).collect()
}

/// A value in words, with `?` for each card that is not `known`.
pub fn words(world: &World, ty: Type, value: &Value, known: Bits) -> String {
    match ty {
        Type::CARD if value.one() != NONE && !known.contains(value.index()) => "?".to_string(),
        Type::CARDS => format!("[{}]", names(world, value.set(), known).join(", ")),
        _ => world.describe(ty, value),
    }
}

/// The words of a `say` or a `tell`, if that is what the event is.
pub fn said(world: &World, event: &EventKind, known: Bits) -> Option<String> {
    let EventKind::Said { texts, values } = event else { return None };
    let values = values.iter().map(|(ty, value)| {
        if let Some(typed) = world.as_typed(*ty, value) {
            return crate::source::on_one_line(typed);
        }
        let text = words(world, *ty, value, known);
        text.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(&text).to_string()
    });
    Some(texts.iter().zip(values.chain([String::new()])).map(|(text, value)| format!("{text}{value}")).collect())
}

/// The text of a move as `viewer` saw it. `history` begins with the decision.
///
/// A chosen card is named if it was in sight, or came into sight before the turn or move was over.
/// A choice made at once with others stays secret unless it is `unsealed`.
pub fn move_as_seen(
    model: &Model,
    history: &[TraceEvent],
    viewer: Option<PlayerId>,
    unsealed: Option<&[TraceEvent]>,
) -> String {
    let Some(EventKind::Decided { player, chosen, words, seen, pointed_at, sealed }) =
        history.first().map(|first| &first.kind)
    else {
        return String::new();
    };
    let (Some(viewer), true) = (viewer, viewer != Some(*player)) else { return words.join(" ") };
    let action = chosen.action.map(|action| &model.actions[action]);
    if (*sealed && unsealed.is_none()) || action.is_some_and(|action| action.is_secret) {
        return "?".to_string();
    }
    let sequel = unsealed.unwrap_or(&history[1..]).iter().take_while(|later| {
        !matches!(
            later.kind,
            EventKind::Turn { .. }
                | EventKind::Decided { .. }
                | EventKind::Unsealed { .. }
                | EventKind::Shuffled { .. }
        )
    });
    let sequel = sequel.filter(|later| later.reaches(Some(viewer)));
    let known = sequel.fold(seen[viewer], |known, later| known | (later.kind.cards() & later.known[viewer]));
    let word = |((choice, value), said): ((&Choice, &Value), &String)| match &model.locals[choice.local.0] {
        local if local.is_secret => "?".to_string(),
        local if matches!(local.ty, Type::CARD | Type::CARDS) && !value.members().is_empty() => {
            let spots: Vec<_> =
                pointed_at.iter().filter(|(card, _)| (value.members() - known).contains(*card)).collect();
            let rest = value.members() - spots.iter().map(|(card, _)| *card).collect();
            let spots = spots.into_iter().map(|(_, spot)| spot.as_str());
            names(&model.world, rest, known).into_iter().chain(spots).collect::<Vec<_>>().join("+")
        }
        _ => said.clone(),
    };
    let choices = action.iter().flat_map(|action| &action.choices).zip(&chosen.choices).zip(&words[1..]).map(word);
    std::iter::once(words[0].clone()).chain(choices).collect::<Vec<_>>().join(" ")
}
