//! One position as one player knows it. Features are read through it, and so hold nothing else.

use super::deck::Ranks;
use super::feature::{Context, Features, Topic};
use super::schema::{MOST_POOLS, Schema};
use crate::bits::Bits;
use crate::bytecode::layout::{Layout, ON_BOARD};
use crate::engine::instance::GameInstance;
use crate::engine::recall::Recent;
use crate::engine::state::Memory;
use crate::model::world::Sight;
use crate::model::{CardId, Kind, NONE, PlaceId, PlayerId, Type, Value, VariableId, World};

/// What a cell holds, in three bits. The rest are a card, by whose it is and whether it is face up.
pub const OFF_BOARD: u8 = 0;
const EMPTY: u8 = 1;

pub struct Scene<'a> {
    pub schema: &'a Schema,
    pub world: &'a World,
    pub layout: &'a Layout,
    pub(super) memory: &'a Memory,
    pub me: PlayerId,
    pub known: Bits,
    pub concealed: Bits,
    /// For each card, those that it could be by what the player was told. It is empty if no rule tells.
    pub told: &'a [Bits],
    pub last_hint: Bits,
    pub recent: Recent,
    /// The players of whose cards this one could give a list.
    pub holdings: Bits,
    pub survey: &'a Survey,
}

/// What is worked out once for all of a position's features.
#[derive(Default)]
pub struct Survey {
    /// For each cell, and for the one past the last.
    pub contents: Vec<u8>,
    /// The cells of the player's pieces, of the opponents', and of the opponents' chiefs.
    pub own: Vec<u16>,
    pub opposing: Vec<u16>,
    pub chiefs: Vec<u16>,
    /// For each variable of cells, where it is greatest, and where it is at most 1 less.
    pub peaks: Vec<[Vec<u16>; 2]>,
    /// The last is the cards that the player cannot name.
    pub pools: [Ranks; MOST_POOLS + 1],
}

impl<'a> Scene<'a> {
    pub fn new(schema: &'a Schema, instance: &'a GameInstance, me: PlayerId, survey: &'a mut Survey) -> Self {
        static BLANK: std::sync::LazyLock<Survey> = std::sync::LazyLock::new(Survey::default);
        let (program, memory) = (&*schema.program, &instance.vm.memory);
        let recall = instance.recall.as_deref().filter(|_| program.has_secrets);
        let mind = recall.map(|recall| &recall.minds[me]);
        let (known, told) = match (&instance.tracer, mind) {
            (_, None) => (Bits::below(program.layout.cards), &[][..]),
            (Some(tracer), _) => (instance.known_to(Some(me)), &tracer.knowledge.beliefs[me].told.raw[..]),
            (None, Some(mind)) => (mind.known(program), &mind.told[..]),
        };
        // What can be deduced of a hand that only others see goes by what was told, which is all that recall has of it.
        let blind = program
            .model
            .world
            .zones
            .iter_enumerated()
            .filter(|(_, zone)| !told.is_empty() && zone.sight == Sight::Others && !zone.viewers.contains(me));
        let known = blind.fold(known, |known, (zone, _)| {
            known - memory.cards_in(&program.layout, program.model.world.zone_place(zone))
        });
        let owners = program.model.world.players.keys().filter(|_| schema.has_holdings);
        let scene = Self {
            schema,
            world: &program.model.world,
            layout: &program.layout,
            memory,
            me,
            known,
            concealed: memory.concealed_from(program, me) - known,
            told,
            last_hint: mind.map_or(Bits::EMPTY, |mind| mind.last_hint),
            recent: recall.map(|recall| recall.recent).unwrap_or_default(),
            holdings: owners.filter(|&owner| instance.knows_holdings(me, owner)).collect(),
            survey: &BLANK,
        };
        scene.survey_board(survey);
        scene.survey_pools(survey);
        Self { survey, ..scene }
    }

    fn survey_board(&self, survey: &mut Survey) {
        let Survey { contents, own, opposing, chiefs, peaks, .. } = survey;
        [&mut *own, &mut *opposing, &mut *chiefs].into_iter().for_each(Vec::clear);
        contents.clear();
        contents.resize(self.layout.cells + 1, OFF_BOARD);
        self.world.board.cells.iter().for_each(|cell| contents[cell] = EMPTY);
        let side = self.world.side_of(self.me);
        for card in self.on_board().cards() {
            let (cell, owner) = (self.memory.place_of(card).index(), self.memory.owner(card));
            let whose = owner.map_or(2, |owner| u8::from(!side.contains(owner)));
            if self.top(cell.into()) == Some(card) {
                contents[cell] = 2 + 2 * whose + u8::from(self.memory.is_face_up(card));
            }
            own.extend((owner == Some(self.me)).then_some(cell as u16));
            opposing.extend((whose == 1).then_some(cell as u16));
            chiefs.extend(
                (whose == 1 && self.schema.chiefs.contains(card) && self.known.contains(card)).then_some(cell as u16),
            );
        }
        peaks.resize_with(self.schema.of_cells.len(), Default::default);
        for (&variable, peaks) in self.schema.of_cells.iter().zip(peaks) {
            let values =
                || self.world.board.cells.iter().filter_map(|cell| Some((cell, self.quantity(variable, cell)?)));
            let greatest = values().map(|(_, value)| value).max().unwrap_or(0);
            for (short, cells) in (0..).zip(peaks) {
                cells.clear();
                cells.extend(
                    values().filter(|&(_, value)| value >= (greatest - short).max(1)).map(|(cell, _)| cell as u16),
                );
            }
        }
    }

    fn survey_pools(&self, survey: &mut Survey) {
        if !self.schema.deck.is_ranked {
            return;
        }
        survey.pools = Default::default();
        for (zone, pool) in
            self.schema.pools[self.me].iter_enumerated().filter_map(|(zone, pool)| Some((zone, (*pool)?)))
        {
            self.schema
                .deck
                .add_ranks(self.cards_in(self.world.zone_place(zone)) & self.known, &mut survey.pools[pool]);
        }
        self.schema
            .deck
            .add_ranks(Bits::below(self.layout.cards) - self.known, &mut survey.pools[self.schema.pool_count]);
    }

    #[inline(always)]
    pub fn on_board(&self) -> Bits {
        self.memory.cards(self.layout, ON_BOARD) - self.concealed
    }

    #[inline(always)]
    pub fn cards_in(&self, place: PlaceId) -> Bits {
        self.memory.cards_in(self.layout, place) - self.concealed
    }

    #[inline(always)]
    pub fn owned_by(&self, owner: PlayerId) -> Bits {
        self.memory.cards(self.layout, self.layout.owned_cards.entry(owner, self.layout.card_words()))
    }

    #[inline(always)]
    pub fn count(&self, cards: &Bits) -> usize {
        cards.0[..self.layout.card_words()].iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn top(&self, place: PlaceId) -> Option<CardId> {
        match self.memory.top(self.layout, place)? {
            top if !self.concealed.contains(top) => Some(top),
            _ => self.memory.pile(self.layout, place).filter(|&card| !self.concealed.contains(card)).last(),
        }
    }

    /// 0 for a card that the player cannot name.
    #[inline(always)]
    pub fn face(&self, card: CardId) -> usize {
        if self.known.contains(card) { self.world.cards[card].face + 1 } else { 0 }
    }

    /// 0 for nobody, 1 for the player, and so on round the table.
    #[inline(always)]
    pub fn seat(&self, player: Option<PlayerId>) -> usize {
        let (me, players) = (self.me.index(), self.layout.players);
        player.map_or(0, |player| 1 + if player.index() < me { player.index() + players } else { player.index() } - me)
    }

    /// A number for a place that is the same for every player who stands to it alike. A row of zones has one.
    #[inline(always)]
    pub fn sort_of(&self, place: PlaceId) -> usize {
        self.world.zone_at(place).map_or(0, |zone| (zone.family.index() + 1) << 5 | self.seat(zone.owner))
    }

    /// A number for a thing that is the same for every player who stands to it alike.
    #[inline(always)]
    pub fn relative(&self, kind: Kind, thing: usize) -> usize {
        match kind {
            Kind::Player => self.seat(Some(thing.into())),
            Kind::Team => {
                usize::from(self.world.team_of(self.me) != Some(thing))
                    * (1 + thing * usize::from(self.world.teams.len() > 2))
            }
            Kind::Cell => self.schema.terrain.as_seen(self.me, thing),
            Kind::Zone => self.sort_of(self.world.zone_place(thing.into())) << 10 | self.world.zones.raw[thing].number,
            Kind::Card => self.face(thing.into()),
            _ => thing,
        }
    }

    /// The value of a number or a truth, if the player sees it.
    #[inline(always)]
    pub fn quantity(&self, id: VariableId, index: usize) -> Option<i64> {
        let variable = &self.world.variables[id];
        let is_seen = matches!(variable.ty, Type::NUMBER | Type::TRUTH) && variable.is_seen_by(self.me, index);
        is_seen.then(|| self.memory[self.layout.variables[id] + index] as i64).filter(|&value| value != NONE)
    }

    /// One value of a variable, if the player sees it.
    #[inline(always)]
    pub fn variable(&self, out: &mut Features, context: Context, (id, index): (VariableId, usize), is_bucketed: bool) {
        if self.world.variables[id].is_seen_by(self.me, index) {
            self.value_of(out, context, (id, index), is_bucketed);
        }
    }

    #[inline(always)]
    pub fn value_of(&self, out: &mut Features, context: Context, (id, index): (VariableId, usize), is_bucketed: bool) {
        const MOST_MEMBERS: usize = 32;
        let (ty, context) = (self.world.variables[id].ty, context.about(Topic::Variable, id.index(), 0));
        let word = || self.memory[self.layout.variables[id] + index] as i64;
        match ty {
            Type::One(_) if word() == NONE => {}
            Type::NUMBER if is_bucketed => out.number(context, word(), self.schema.scales[id]),
            Type::NUMBER => out.amount(context, word(), self.schema.scales[id]),
            Type::TRUTH if word() == 1 => out.milestone(context),
            Type::TRUTH => {}
            Type::One(kind) => out.flag(context, Topic::Choice, self.relative(kind, word() as usize), 0),
            Type::Set(kind) if let Value::Set(set) = self.memory.variable(&self.schema.program, id, index) => {
                out.amount(context, set.len() as i64, 0.25);
                for member in set.iter().filter(|_| set.len() <= MOST_MEMBERS) {
                    out.weigh(context, Topic::Choice, self.relative(kind, member), 0, 0.5);
                }
            }
            _ => {}
        }
    }
}
