//! What one player knows of a position, as numbers. It holds nothing that their `View` does not.

use super::kinds::CardKinds;
use crate::bits::Bits;
use crate::bytecode::layout::{FACE_UP, OCCUPIED};
use crate::bytecode::program::Program;
use crate::engine::instance::GameInstance;
use crate::engine::machine::sets;
use crate::engine::state::Memory;
use crate::engine::view::is_secret_stat;
use crate::model::eval::Evaluator;
use crate::model::world::{Role, Variable};
use crate::model::{CardId, Kind, NONE, PlaceId, PlayerId, Type, VariableId, World};

/// The top cards of each place for which hints are given.
const HINTED_CARDS: usize = 8;
const FEW_KINDS: usize = 12;

/// The cards that one player can name, and the secret pieces that they cannot see at all.
pub struct Outlook {
    pub known: Bits,
    pub concealed: Bits,
}

impl Outlook {
    #[inline]
    pub fn of(instance: &GameInstance, player: PlayerId) -> Self {
        match instance.program.has_secrets {
            true => Self { known: instance.known_to(Some(player)), concealed: instance.concealed_from(Some(player)) },
            false => Self { known: Bits([u64::MAX; _]), concealed: Bits::EMPTY },
        }
    }
}

/// A stretch of the observation.
pub struct Part {
    pub name: String,
    pub start: usize,
    pub shape: Vec<usize>,
}

pub struct Observer {
    pub parts: Vec<Part>,
    pub places: Vec<PlaceId>,
    pub kinds: CardKinds,
    /// Where these parts start.
    counts: usize,
    hints: Option<usize>,
    /// Each with its start and its width.
    variables: Vec<(VariableId, usize, usize)>,
    /// Those that give no secret away, by number, with their starts.
    stats: Vec<(usize, usize)>,
}

impl Observer {
    pub fn new(program: &Program, kinds: CardKinds, has_hints: bool) -> Self {
        let (world, players) = (&program.model.world, program.layout.players);
        let places: Vec<PlaceId> = world.places().filter(|&place| !world.is_unseen(place)).collect();
        let (parts, variables, stats) = Default::default();
        let mut all = Self { parts, places, kinds, counts: 0, hints: None, variables, stats };
        all.add("seat", vec![players]);
        all.add("to_move", vec![players]);
        let table = vec![all.places.len(), all.kinds.names.len() + players + 1];
        all.counts = all.add("counts", table.clone());
        all.add("order", table);
        all.hints = has_hints.then(|| all.add("hints", vec![all.places.len(), HINTED_CARDS, all.kinds.names.len()]));
        for (id, variable) in world.variables.iter_enumerated().filter(|(_, variable)| variable.role != Role::Internal)
        {
            let subjects =
                variable.per.map(|kind| if kind == Kind::Card { all.places.len() } else { world.extent(kind) });
            let width = all.width(world, variable.ty);
            let start = all.add(&format!("variable {}", variable.name), vec![subjects.unwrap_or(1), width]);
            match program.model.stats.iter().enumerate().find(|(_, stat)| stat.variable == id) {
                Some((number, stat)) => all.stats.extend((!is_secret_stat(world, stat)).then_some((number, start))),
                None => all.variables.push((id, start, width)),
            }
        }
        all
    }

    /// Gives where it starts.
    pub fn add(&mut self, name: &str, shape: Vec<usize>) -> usize {
        let start = self.size();
        self.parts.push(Part { name: name.to_string(), start, shape });
        start
    }

    pub fn size(&self) -> usize {
        self.parts.last().map_or(0, |last| last.start + last.shape.iter().product::<usize>())
    }

    fn width(&self, world: &World, ty: Type) -> usize {
        match ty {
            Type::NUMBER | Type::TRUTH => 1,
            Type::CARD | Type::CARDS => self.kinds.names.len(),
            Type::One(kind) | Type::Set(kind) => world.extent(kind),
            _ => 0,
        }
    }

    /// `out` must be all zeros.
    pub fn observe(&self, instance: &GameInstance, player: PlayerId, out: &mut [f32]) {
        let (program, outlook) = (&*instance.program, Outlook::of(instance, player));
        out[player.index()] = 1.0;
        instance.to_move().inspect(|mover| out[program.layout.players + mover.index()] = 1.0);
        self.cards(instance, &outlook, out);
        self.hints.inspect(|&start| self.hints(instance, player, &outlook, &mut out[start..]));
        for &(id, start, width) in &self.variables {
            let (variable, first) = (&instance.world().variables[id], program.layout.variables[id]);
            if let (None, Type::One(_), None) = (variable.per, variable.ty, &variable.viewers) {
                self.one(variable.ty, instance.vm.memory[first] as i64, &outlook, &mut out[start..][..width]);
                continue;
            }
            self.each_subject(instance, variable, &outlook, |row, index| {
                let out = &mut out[start + row * width..][..width];
                match variable.ty {
                    _ if !variable.is_seen_by(player, index) => {}
                    Type::One(_) => self.one(variable.ty, instance.vm.memory[first + index] as i64, &outlook, out),
                    _ => instance
                        .variable(id, index)
                        .set()
                        .iter()
                        .for_each(|member| self.one(variable.ty, member as i64, &outlook, out)),
                }
            });
        }
        (!self.stats.is_empty()).then(|| self.stats(instance, player, &outlook, out));
    }

    fn stats(&self, instance: &GameInstance, player: PlayerId, outlook: &Outlook, out: &mut [f32]) {
        let (world, mut position) = (instance.world(), instance.position());
        position.piles.iter_mut().for_each(|pile| pile.retain(|&card| !outlook.concealed.contains(card)));
        for &(number, start) in &self.stats {
            let stat = &instance.program.model.stats[number];
            let variable = &world.variables[stat.variable];
            self.each_subject(instance, variable, outlook, |row, index| {
                let mut evaluator =
                    Evaluator::new(world, Some(&position)).blind_to(world.every(Kind::Card) - outlook.known);
                let value = evaluator
                    .eval_with(stat.subject, index.into(), &stat.value)
                    .ok()
                    .filter(|_| variable.is_seen_by(player, index));
                self.one(variable.ty, value.map_or(NONE, |value| value.one()), outlook, &mut out[start + row..]);
            });
        }
    }

    fn cards(&self, instance: &GameInstance, outlook: &Outlook, out: &mut [f32]) {
        let (layout, memory) = (&instance.program.layout, &instance.vm.memory);
        let width = self.kinds.names.len() + layout.players + 1;
        let (counts, order) = out[self.counts..].split_at_mut(self.places.len() * width);
        for word in 0..layout.words(Type::CELLS) {
            for cell in sets::members(word, memory[OCCUPIED + word]) {
                let rows = (&mut counts[cell * width..][..width], &mut order[cell * width..][..width]);
                match memory.lone_card(layout, PlaceId::new(cell)).filter(|&card| !outlook.concealed.contains(card)) {
                    Some(card) => self.each_column(memory, outlook, card, width - 1, |column| {
                        (rows.0[column], rows.1[column]) = (1.0, 1.0)
                    }),
                    None => self.walk(instance, outlook, PlaceId::new(cell), rows),
                }
            }
        }
        for (row, &zone) in self.places.iter().enumerate().skip(instance.world().board.size()) {
            let rows = (&mut counts[row * width..][..width], &mut order[row * width..][..width]);
            match self.kinds.sets.len() {
                0..=FEW_KINDS => self.count(instance, outlook, zone, rows),
                _ => self.walk(instance, outlook, zone, rows),
            }
        }
    }

    /// Those of its kind, its owner and being face up.
    #[inline(always)]
    fn each_column(&self, memory: &Memory, outlook: &Outlook, card: CardId, last: usize, mut visit: impl FnMut(usize)) {
        visit(self.kinds.of(card, &outlook.known));
        memory.owner(card).inspect(|owner| visit(self.kinds.names.len() + owner.index()));
        memory.is_face_up(card).then(|| visit(last));
    }

    #[inline(always)]
    fn walk(
        &self,
        instance: &GameInstance,
        outlook: &Outlook,
        place: PlaceId,
        (counts, order): (&mut [f32], &mut [f32]),
    ) {
        let (memory, mut depth) = (&instance.vm.memory, 0.0);
        for card in
            memory.pile_from_top(&instance.program.layout, place).filter(|&card| !outlook.concealed.contains(card))
        {
            depth += 1.0;
            self.each_column(memory, outlook, card, counts.len() - 1, |column| {
                order[column] = if counts[column] == 0.0 { depth } else { order[column] };
                counts[column] += 1.0;
            });
        }
    }

    /// The same for a zone, and quicker for a supply of pieces: it walks only until it has met one of each.
    fn count(
        &self,
        instance: &GameInstance,
        outlook: &Outlook,
        zone: PlaceId,
        (counts, order): (&mut [f32], &mut [f32]),
    ) {
        let (layout, memory, last) = (&instance.program.layout, &instance.vm.memory, counts.len() - 1);
        for word in 0..layout.card_words() {
            let (held, known) = (memory[layout.contents_of(zone) + word], outlook.known.0[word]);
            let mut add = |column: usize, cards: u64| counts[column] += (held & cards).count_ones() as f32;
            let kinds = self.kinds.names.len();
            self.kinds.sets.iter().enumerate().for_each(|(kind, set)| add(kind, set.0[word] & known));
            (held & !known != 0).then(|| add(kinds - 1, !known));
            for player in 0..layout.players {
                add(kinds + player, memory[layout.owned_cards.entry(player, layout.card_words()) + word]);
            }
            add(last, memory[FACE_UP + word]);
        }
        let (mut unmet, mut depth) = (counts.iter().filter(|&&count| count > 0.0).count(), 0.0);
        let mut pile = memory.pile_from_top(layout, zone);
        while let Some(card) = pile.next().filter(|_| unmet > 0) {
            depth += 1.0;
            self.each_column(memory, outlook, card, last, |column| {
                (order[column] == 0.0).then(|| (order[column], unmet) = (depth, unmet - 1));
            });
        }
    }

    fn hints(&self, instance: &GameInstance, player: PlayerId, outlook: &Outlook, out: &mut [f32]) {
        let (layout, Some(tracer)) = (&instance.program.layout, &instance.tracer) else { return };
        let (told, everything) = (&tracer.knowledge.beliefs[player].told, Bits::below(layout.cards));
        for (rows, &place) in out.chunks_mut(HINTED_CARDS * self.kinds.names.len()).zip(&self.places) {
            let pile =
                instance.vm.memory.pile_from_top(layout, place).filter(|&card| !outlook.concealed.contains(card));
            for (row, card) in rows.chunks_mut(self.kinds.names.len()).zip(pile) {
                let possible = if outlook.known.contains(card) { Bits::single(card) } else { told[card] };
                possible.cards().for_each(|card| row[self.kinds.of(card, &everything)] = 1.0);
            }
        }
    }

    /// Visits each thing that the variable is kept for, with its row. Known cards go by their places.
    #[inline]
    fn each_subject(
        &self,
        instance: &GameInstance,
        variable: &Variable,
        outlook: &Outlook,
        mut visit: impl FnMut(usize, usize),
    ) {
        match variable.per {
            None => visit(0, 0),
            Some(Kind::Card) => {
                for (row, &place) in self.places.iter().enumerate() {
                    let pile = instance.vm.memory.pile(&instance.program.layout, place);
                    pile.filter(|&card| outlook.known.contains(card) && !outlook.concealed.contains(card))
                        .for_each(|card| visit(row, card.index()));
                }
            }
            Some(kind) => instance.world().every(kind).iter().for_each(|index| visit(index, index)),
        }
    }

    /// Adds a number, or counts a thing.
    #[inline(always)]
    fn one(&self, ty: Type, value: i64, outlook: &Outlook, out: &mut [f32]) {
        match ty {
            _ if value == NONE => {}
            Type::NUMBER | Type::TRUTH => out[0] += value as f32,
            Type::CARD | Type::CARDS => out[self.kinds.of(CardId::new(value as usize), &outlook.known)] += 1.0,
            _ => out.get_mut(value as usize).into_iter().for_each(|count| *count += 1.0),
        }
    }
}
