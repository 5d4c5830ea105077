//! What one player knows of a position, as numbers. It holds nothing that their `View` does not.

use super::kinds::CardKinds;
use crate::bits::Bits;
use crate::bytecode::program::Program;
use crate::engine::instance::GameInstance;
use crate::engine::view::is_secret_stat;
use crate::model::eval::Evaluator;
use crate::model::world::{Role, Variable};
use crate::model::{CardId, Kind, NONE, PlaceId, PlayerId, Type, Value, VariableId, World};

/// The top cards of each place for which hints are given.
const HINTED_CARDS: usize = 8;

/// The cards that one player can name, and the secret pieces that they cannot see at all.
pub struct Outlook {
    pub known: Bits,
    pub concealed: Bits,
}

impl Outlook {
    #[inline]
    pub fn of(instance: &GameInstance, player: PlayerId) -> Self {
        let viewer = instance.program.has_secrets.then_some(player);
        Self { known: instance.known_to(viewer), concealed: instance.concealed_from(viewer) }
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
    order: usize,
    hints: Option<usize>,
    variables: Vec<(VariableId, usize)>,
}

impl Observer {
    pub fn new(program: &Program, kinds: CardKinds, has_hints: bool) -> Self {
        let (world, players) = (&program.model.world, program.layout.players);
        let places: Vec<PlaceId> = world.places().filter(|&place| !world.is_unseen(place)).collect();
        let (parts, variables) = Default::default();
        let mut all = Self { parts, places, kinds, counts: 0, order: 0, hints: None, variables };
        all.add("seat", vec![players]);
        all.add("to_move", vec![players]);
        let table = vec![all.places.len(), all.kinds.names.len() + players + 1];
        (all.counts, all.order) = (all.add("counts", table.clone()), all.add("order", table));
        all.hints = has_hints.then(|| all.add("hints", vec![all.places.len(), HINTED_CARDS, all.kinds.names.len()]));
        for (id, variable) in world.variables.iter_enumerated().filter(|(_, variable)| variable.role != Role::Internal)
        {
            let subjects =
                variable.per.map(|kind| if kind == Kind::Card { all.places.len() } else { world.extent(kind) });
            let shape = vec![subjects.unwrap_or(1), all.width(world, variable.ty)];
            let start = all.add(&format!("variable {}", variable.name), shape);
            all.variables.push((id, start));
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
        let position = (!program.model.stats.is_empty()).then(|| {
            let mut position = instance.position();
            position.piles.iter_mut().for_each(|pile| pile.retain(|&card| !outlook.concealed.contains(card)));
            position
        });
        let world = instance.world();
        for &(id, start) in &self.variables {
            let (variable, stat) = (&world.variables[id], program.model.stats.iter().find(|stat| stat.variable == id));
            if stat.is_some_and(|stat| is_secret_stat(world, stat)) {
                continue;
            }
            let width = self.width(world, variable.ty);
            self.each_subject(instance, variable, &outlook, |row, index| {
                let value = match stat {
                    _ if !variable.is_seen_by(player, index) => return,
                    None => instance.variable(id, index),
                    Some(stat) => {
                        let mut evaluator =
                            Evaluator::new(world, position.as_ref()).blind_to(world.every(Kind::Card) - outlook.known);
                        evaluator.eval_with(stat.subject, index.into(), &stat.value).unwrap_or(Value::NONE)
                    }
                };
                self.value(variable.ty, &value, &outlook, &mut out[start + row * width..][..width]);
            });
        }
    }

    fn cards(&self, instance: &GameInstance, outlook: &Outlook, out: &mut [f32]) {
        let (layout, memory) = (&instance.program.layout, &instance.vm.memory);
        let (kinds, width) = (self.kinds.names.len(), self.kinds.names.len() + layout.players + 1);
        for (row, &place) in self.places.iter().enumerate() {
            let mut above = 0.0;
            for card in memory.pile_from_top(layout, place).filter(|&card| !outlook.concealed.contains(card)) {
                above += 1.0;
                let mut mark = |column: usize| {
                    out[self.counts + row * width + column] += 1.0;
                    let order = &mut out[self.order + row * width + column];
                    *order = if *order == 0.0 { above } else { *order };
                };
                mark(self.kinds.of(card, &outlook.known));
                memory.owner(card).inspect(|owner| mark(kinds + owner.index()));
                memory.is_face_up(card).then(|| mark(width - 1));
            }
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

    #[inline]
    fn value(&self, ty: Type, value: &Value, outlook: &Outlook, out: &mut [f32]) {
        let mut mark = |index: usize| {
            let is_card = matches!(ty, Type::CARD | Type::CARDS);
            let column = if is_card { self.kinds.of(CardId::new(index), &outlook.known) } else { index };
            out.get_mut(column).into_iter().for_each(|count| *count += 1.0);
        };
        match *value {
            Value::One(NONE) | Value::List(_) => {}
            Value::One(number) if matches!(ty, Type::NUMBER | Type::TRUTH) => out[0] += number as f32,
            Value::One(index) => mark(index as usize),
            Value::Set(set) => set.iter().for_each(mark),
        }
    }
}
