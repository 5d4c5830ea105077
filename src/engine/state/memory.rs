//! The array of words that a game is played in.

use std::ops::{Index, IndexMut};

use crate::bits::Bits;
use crate::bytecode::address::Reg;
use crate::bytecode::layout::{self, ADDRESSES, Layout, field};
use crate::bytecode::program::{Program, Slot};
use crate::limits::SET_WORDS;
use crate::model::ids::to_index;
use crate::model::world::Variable;
use crate::model::{CardId, NONE, PlaceId, PlayerId, Position, Type, Value, VariableId};

/// Any 16-bit address lies inside it, so no access needs a bounds check. Pages never touched cost nothing.
pub struct Memory(pub Box<Words>);

pub type Words = [u64; ADDRESSES + SET_WORDS];

impl Index<Reg> for Memory {
    type Output = u64;

    fn index(&self, reg: Reg) -> &u64 {
        &self.0[reg.index()]
    }
}

impl IndexMut<Reg> for Memory {
    fn index_mut(&mut self, reg: Reg) -> &mut u64 {
        &mut self.0[reg.index()]
    }
}

impl Memory {
    pub fn new(program: &Program) -> Self {
        let mut words: Box<Words> = vec![0; ADDRESSES + SET_WORDS].try_into().expect("the length is that of the array");
        words[layout::CONSTANTS..][..program.constants.len()].copy_from_slice(&program.constants);
        Self(words)
    }

    pub fn cards(&self, layout: &Layout, reg: Reg) -> Bits {
        self.set(reg, layout.card_words())
    }

    pub fn players(&self, reg: Reg) -> Bits {
        self.set(reg, 1)
    }

    #[inline(always)]
    fn set(&self, reg: Reg, width: usize) -> Bits {
        Bits(std::array::from_fn(|index| if index < width { self.0[reg.index() + index] } else { 0 }))
    }

    pub fn read(&self, layout: &Layout, Slot { reg, ty }: Slot) -> Value {
        if ty.is_set() { Value::Set(self.set(reg, layout.words(ty))) } else { Value::One(self[reg] as i64) }
    }

    pub fn write(&mut self, layout: &Layout, Slot { reg, ty }: Slot, value: &Value) {
        match value {
            Value::Set(set) => self.0[reg.index()..][..layout.words(ty)].copy_from_slice(&set.0[..layout.words(ty)]),
            other => self[reg] = other.one() as u64,
        }
    }

    pub fn place_of(&self, card: CardId) -> PlaceId {
        self.id(field(card, layout::PLACE))
    }

    /// The card, zone or label at `reg`.
    pub fn id<T: From<usize>>(&self, reg: Reg) -> T {
        to_index(self[reg]).into()
    }

    pub fn cards_in(&self, layout: &Layout, place: PlaceId) -> Bits {
        self.cards(layout, layout.contents_of(place))
    }

    /// A place's cards from bottom to top.
    pub fn pile(&self, layout: &Layout, place: PlaceId) -> impl Iterator<Item = CardId> {
        let above =
            |node: &usize| Some(self.id::<usize>(field(*node, layout::ABOVE))).filter(|&card| card < layout.cards);
        std::iter::successors(above(&layout.node(place)), above).map(CardId::new)
    }

    /// A place's card, if it has just one.
    #[cfg(any(test, feature = "python"))]
    pub fn lone_card(&self, layout: &Layout, place: PlaceId) -> Option<CardId> {
        self.top(layout, place).filter(|&top| top == self.id(field(layout.node(place), layout::ABOVE)))
    }

    #[cfg(any(test, feature = "python"))]
    pub fn pile_from_top(&self, layout: &Layout, place: PlaceId) -> impl Iterator<Item = CardId> {
        let below = |card: &CardId| {
            Some(self.id::<CardId>(field(*card, layout::BELOW))).filter(|card| card.index() < layout.cards)
        };
        std::iter::successors(self.top(layout, place), below)
    }

    pub fn top(&self, layout: &Layout, place: PlaceId) -> Option<CardId> {
        Some(self.id::<CardId>(field(layout.node(place), layout::BELOW))).filter(|card| card.index() < layout.cards)
    }

    pub fn owner(&self, card: CardId) -> Option<PlayerId> {
        Some(field(card, layout::OWNER)).filter(|&owner| self[owner] as i64 != NONE).map(|owner| self.id(owner))
    }

    pub fn variable(&self, program: &Program, variable: VariableId, index: usize) -> Value {
        let (layout, ty) = (&program.layout, program.model.world.variables[variable].ty);
        self.read(layout, Slot { reg: layout.variables[variable].entry(index, layout.words(ty)), ty })
    }

    /// The cards that a player may look at right now.
    pub fn in_sight(&self, program: &Program, player: PlayerId) -> Bits {
        let (layout, world) = (&program.layout, &program.model.world);
        let mut cards = self.cards(layout, layout::FACE_UP);
        for (zone, _) in world.zones.iter_enumerated().filter(|(_, zone)| zone.viewers.contains(player)) {
            let contents = layout.contents_of(world.zone_place(zone));
            (0..layout.card_words()).for_each(|word| cards.0[word] |= self[contents + word]);
        }
        cards - self.concealed_from(program, player)
    }

    /// The secret pieces on the board that are not of the player's side.
    pub fn concealed_from(&self, program: &Program, player: PlayerId) -> Bits {
        let (layout, world) = (&program.layout, &program.model.world);
        if world.secret_pieces.is_empty() {
            return Bits::EMPTY;
        }
        let owned = |ally: usize| self.cards(layout, layout.owned_cards.entry(ally, layout.card_words()));
        world
            .side_of(player)
            .iter()
            .map(owned)
            .fold(world.secret_pieces & self.cards(layout, layout::ON_BOARD), |rest, own| rest - own)
    }

    /// Where a card lies, counting from 0 at the bottom and leaving out the `concealed` ones.
    #[inline]
    pub fn height_of(&self, layout: &Layout, card: CardId, concealed: Bits) -> usize {
        self.pile(layout, self.place_of(card))
            .take_while(|&other| other != card)
            .filter(|&other| !concealed.contains(other))
            .count()
    }

    /// These cards as they lie: cells before zones, each from the bottom.
    pub fn as_they_lie(&self, layout: &Layout, cards: Bits) -> Vec<CardId> {
        let mut places: Vec<PlaceId> = cards.cards().map(|card| self.place_of(card)).collect();
        if places.len() == 1 {
            return cards.cards().collect();
        }
        places.sort_unstable();
        places.dedup();
        places.into_iter().flat_map(|place| self.pile(layout, place)).filter(|&card| cards.contains(card)).collect()
    }

    /// Puts the cards of a zone in another order.
    pub fn restack(&mut self, layout: &Layout, zone: PlaceId, order: &[CardId]) {
        self[field(layout.node(zone), layout::IS_SORTED)] = 0;
        let mut below = layout.node(zone);
        for node in order.iter().map(|card| card.index()).chain([below]) {
            self[field(below, layout::ABOVE)] = node as u64;
            self[field(node, layout::BELOW)] = below as u64;
            below = node;
        }
    }

    /// Every card as it lies: cells before zones, each from the bottom.
    pub fn cards_by_position(&self, program: &Program) -> Vec<CardId> {
        program.model.world.places().flat_map(|place| self.pile(&program.layout, place)).collect()
    }

    #[inline(always)]
    pub fn is_face_up(&self, card: CardId) -> bool {
        self.0[layout::FACE_UP.index() + card.index() / 64] >> (card.index() % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn is_in_sight(&self, program: &Program, card: CardId, player: PlayerId) -> bool {
        self.is_face_up(card)
            || program.model.world.zone_at(self.place_of(card)).is_some_and(|zone| zone.viewers.contains(player))
    }

    pub fn position(&self, program: &Program) -> Position {
        let (layout, world) = (&program.layout, &program.model.world);
        let values = |variable: VariableId| {
            (0..world.variables[variable].start.len()).map(|index| self.variable(program, variable, index)).collect()
        };
        Position {
            piles: world.places().map(|place| self.pile(layout, place).collect()).collect(),
            face_up: self.cards(layout, layout::FACE_UP),
            owners: world.cards.keys().map(|card| self.owner(card)).collect(),
            variables: world.variables.keys().map(values).collect(),
            past: Vec::new(),
        }
    }

    /// Lays out the cards and variables. Frames stay as they are.
    pub fn arrange(&mut self, program: &Program, position: &Position) {
        let (layout, world) = (&program.layout, &program.model.world);
        self.0[layout::FACE_UP.index()..layout::SEALED.index()].fill(0);
        self.0[layout::NODES.index()..layout.position_end].fill(0);
        self.write(layout, Slot { reg: layout::FACE_UP, ty: Type::CARDS }, &position.face_up.into());
        let slot = |card: CardId| position.owners[card].map_or(layout.players, PlayerId::index);
        for (place, pile) in position.piles.iter_enumerated() {
            self.restack(layout, place, pile);
            self[field(layout.node(place), layout::OWNER)] = NONE as u64;
            self[field(layout.node(place), layout::IS_SORTED)] = u64::from(!layout.is_cell(place) && pile.is_sorted());
            for &card in pile {
                self[field(card, layout::PLACE)] = place.index() as u64;
                self[field(card, layout::OWNER)] = Value::from(position.owners[card]).one() as u64;
                let sets = [layout.contents_of(place), layout.owned_cards.entry(slot(card), layout.card_words())];
                sets.into_iter()
                    .chain(layout.is_cell(place).then_some(layout::ON_BOARD))
                    .for_each(|set| self.insert(set, card.index()));
            }
            if let Some(&top) = pile.last().filter(|_| layout.is_cell(place)) {
                let sets = [
                    Some(layout::OCCUPIED),
                    Some(layout.owned_cells.entry(slot(top), layout.cell_words())),
                    position.face_up.contains(top).then_some(layout::TOP_FACE_UP),
                    layout.topped_like(top.index()),
                    layout.hashes.map(|hashes| hashes.stale),
                ];
                sets.into_iter().flatten().for_each(|set| self.insert(set, place.index()));
            }
        }
        for ((&base, values), Variable { ty, .. }) in
            layout.variables.iter().zip(&position.variables).zip(&world.variables)
        {
            for (index, value) in values.iter().enumerate() {
                self.write(layout, Slot { reg: base.entry(index, layout.words(*ty)), ty: *ty }, value);
            }
        }
    }

    fn insert(&mut self, set: Reg, member: usize) {
        self[set + member / 64] |= 1 << (member % 64);
    }
}
