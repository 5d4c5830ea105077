//! Hashes of what one player can see. None turns on which of several copies a card is.

use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::engine::state::Memory;
use crate::model::fingerprint::mix;
use crate::model::world::{BUILT_IN_VARIABLES, Role};
use crate::model::{CardId, Kind, PlayerId, Type, Value, VariableId};

/// The variables that views show.
fn shown_variables(program: &Program) -> impl Iterator<Item = VariableId> {
    let variables = program.model.world.variables.iter_enumerated().skip(BUILT_IN_VARIABLES);
    variables.filter(|(_, variable)| !matches!(variable.role, Role::Internal | Role::Stat)).map(|(id, _)| id)
}

/// A card's face and where it lies. Cards in a hand, or piled by name, lie in no order.
pub(super) fn placing(program: &Program, memory: &Memory, card: CardId) -> u64 {
    let (world, place) = (&program.model.world, memory.place_of(card));
    let has_order = world.zone_at(place).is_none_or(|zone| !zone.is_hand() && !zone.is_piled);
    let height = if has_order { memory.height_of(&program.layout, card, world.secret_pieces) } else { 0 };
    mix(world.cards[card].face as u64, (place.index() << 16 | height) as u64 + (1 << 40))
}

/// All that can be seen of a card in sight, its variables included.
pub fn likeness(program: &Program, memory: &Memory, card: CardId, viewer: PlayerId) -> u64 {
    let variables = &program.model.world.variables;
    let is_seen =
        |&id: &VariableId| variables[id].per == Some(Kind::Card) && variables[id].is_seen_by(viewer, card.index());
    let word =
        |id: VariableId| of_value(program, variables[id].ty, &memory.variable(program, id, card.index()), Bits::EMPTY);
    let owner = memory.owner(card).map_or(0, |owner| owner.index() as u64 + 1);
    shown_variables(program).filter(is_seen).map(word).fold(mix(placing(program, memory, card), owner), mix)
}

/// Cards that are not `named` count only towards a number.
pub(super) fn of_value(program: &Program, ty: Type, value: &Value, named: Bits) -> u64 {
    let name = |card: CardId| if named.contains(card) { program.model.world.cards[card].face as u64 + 1 } else { 0 };
    match (ty, value) {
        (Type::CARD | Type::CARDS, _) => {
            value.members().cards().map(|card| mix(1, name(card))).fold(0, u64::wrapping_add)
        }
        (_, Value::Set(set)) => set.0.into_iter().fold(0, mix),
        _ => value.one() as u64,
    }
}

/// How many cards lie in each place, and the variables that the player sees but for those of cards.
pub(super) fn of_table(program: &Program, memory: &Memory, viewer: PlayerId, in_sight: Bits) -> u64 {
    let (world, layout, concealed) = (&program.model.world, &program.layout, memory.concealed_from(program, viewer));
    let count = |place| {
        let contents = layout.contents_of(place);
        (0..layout.card_words())
            .map(|word| u64::from((memory[contents + word] & !concealed.0[word]).count_ones()))
            .sum()
    };
    let mut hash = world.places().filter(|&place| !world.is_unseen(place)).map(count).fold(0, mix);
    for id in shown_variables(program).filter(|&id| world.variables[id].per != Some(Kind::Card)) {
        let variable = &world.variables[id];
        for index in (0..variable.start.len()).filter(|&index| variable.is_seen_by(viewer, index)) {
            hash = mix(hash, of_value(program, variable.ty, &memory.variable(program, id, index), in_sight));
        }
    }
    hash
}
