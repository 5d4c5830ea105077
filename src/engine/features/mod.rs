//! Describes a position and its legal moves to a learner, with nothing from the author but the rules.
//!
//! Players, zones and cells are named as they stand to the mover, so what is learnt in one seat serves in all.

mod choices;
mod deck;
mod feature;
mod landing;
mod position;
mod scene;
mod schema;
mod terrain;
mod things;

use std::ops::Range;
use std::sync::Arc;

pub use feature::Feature;

use crate::bytecode::program::Program;
use crate::engine::instance::GameInstance;
use crate::engine::key::Key;
use crate::engine::moves::choice_types;
use crate::limits::{BOT_MOVES_WEIGHED, SET_SIZE};
use crate::model::{PlayerId, Type};
use feature::{Context, Features, Topic, bucket};
use scene::{Scene, Survey};
use schema::Schema;

/// A move's first choices, whose parts are shared with other moves.
const SHARED_CHOICES: usize = 3;

#[derive(Default)]
pub struct Description {
    /// The first `seen` are what the mover knows, and the rest are the others' secrets.
    position: Features,
    pub seen: usize,
    /// A part is the features of one choice, which many moves may have. These say where each ends.
    of_parts: Features,
    pub part_ends: Vec<u32>,
    parts_of_moves: Vec<u32>,
    pub moves: Vec<Described>,
}

pub struct Described {
    /// Its number for [`GameInstance::play`].
    pub index: usize,
    parts: Range<usize>,
}

impl Description {
    pub fn position(&self) -> &[Feature] {
        &self.position.all
    }

    /// The features that say how far the game has come in some way.
    pub fn milestones(&self) -> &[u32] {
        &self.position.milestones
    }

    pub fn features_of_parts(&self) -> &[Feature] {
        &self.of_parts.all
    }

    #[inline(always)]
    pub fn part(&self, part: usize) -> &[Feature] {
        &self.of_parts.all
            [part.checked_sub(1).map_or(0, |earlier| self.part_ends[earlier] as usize)..self.part_ends[part] as usize]
    }

    #[inline(always)]
    pub fn parts_of(&self, described: &Described) -> &[u32] {
        &self.parts_of_moves[described.parts.clone()]
    }

    fn end_part(&mut self) -> u32 {
        self.part_ends.push(self.of_parts.all.len() as u32);
        self.part_ends.len() as u32 - 1
    }
}

pub struct Encoder {
    schema: Arc<Schema>,
    survey: Survey,
    /// For each choice and thing chosen: when its part was last made, and which that was.
    shared: Vec<(u64, u32)>,
    /// It changes with the position and the action.
    stamp: u64,
    /// It is made when a move is first tried.
    trial: Option<GameInstance>,
}

impl Clone for Encoder {
    fn clone(&self) -> Self {
        Self::with(self.schema.clone())
    }
}

impl Encoder {
    /// `largest` has the greatest size that each variable has been seen to reach.
    pub fn new(program: &Arc<Program>, largest: &[u32]) -> Self {
        Self::with(Arc::new(Schema::new(program, largest)))
    }

    fn with(schema: Arc<Schema>) -> Self {
        Self {
            schema,
            survey: Survey::default(),
            shared: vec![(0, 0); SHARED_CHOICES * SET_SIZE],
            stamp: 0,
            trial: None,
        }
    }

    /// For a game that is made up, at a decision. It adds the others' secrets, and may leave `keys` empty.
    pub fn describe_made_up(&mut self, instance: &GameInstance, description: &mut Description, keys: &mut Vec<Key>) {
        self.describe(instance, true, description, keys);
    }

    /// `keys` are [`Key::of_likenesses`], for all the legal moves.
    pub(super) fn describe(
        &mut self,
        instance: &GameInstance,
        is_made_up: bool,
        out: &mut Description,
        keys: &mut Vec<Key>,
    ) {
        let (program, me) = (&*self.schema.program, instance.to_move().unwrap_or_default());
        let scene = Scene::new(&self.schema, instance, me, &mut self.survey);
        [&mut out.position, &mut out.of_parts].into_iter().for_each(Features::clear);
        [&mut out.part_ends, &mut out.parts_of_moves].into_iter().for_each(Vec::clear);
        out.moves.clear();
        if !is_made_up || instance.move_count() > BOT_MOVES_WEIGHED {
            Key::of_likenesses(instance, keys);
        }
        let (lot, last_lot) = lots(instance, keys);
        scene.position(&mut out.position);
        out.position.flag(Context::default(), Topic::Offered, 0, bucket(instance.move_count() as u64));
        let (mut next, mut current, mut action_part, mut words) = (0, None, 0, Vec::new());
        instance.vm.moves.each(program, |action, fixed, free| {
            let index = next;
            next += 1;
            if last_lot.is_some_and(|last| lot(keys[index]) > last) {
                return;
            }
            let (number, start) = (action.map_or(0, |action| action + 1), out.parts_of_moves.len());
            if current.replace(action) != Some(action) {
                self.stamp += 1;
                let offered = Context::default().about(Topic::Offered, 1, number).weighing(1.0);
                (!out.position.all.contains(&offered)).then(|| out.position.all.push(offered));
                out.of_parts.flag(Context::default(), Topic::Action, number, 0);
                action_part = out.end_part();
            }
            out.parts_of_moves.push(action_part);
            words.clear();
            words.extend(fixed.iter().chain(free));
            let (mut rest, mut addressee, mut from) = (&words[..], None, None);
            for (slot, ty) in choice_types(&program.model, action).enumerate() {
                let (own, context) = (
                    rest.split_off(..program.layout.words(ty)).unwrap_or(&[0]),
                    Context::default().about(Topic::Choice, number, slot),
                );
                let is_shared = slot < SHARED_CHOICES && matches!(ty, Type::CARD | Type::CELL | Type::ZONE);
                let shared = is_shared.then(|| &mut self.shared[slot * SET_SIZE + own[0] as usize % SET_SIZE]);
                let part = match shared {
                    Some(&mut (stamp, part)) if stamp == self.stamp => part,
                    _ => {
                        scene.choice(&mut out.of_parts, context, ty, own, addressee);
                        let part = out.end_part();
                        shared.into_iter().for_each(|shared| *shared = (self.stamp, part));
                        part
                    }
                };
                out.parts_of_moves.push(part);
                addressee = (ty == Type::PLAYER).then(|| PlayerId::new(own[0] as usize)).or(addressee);
                if let Some(to) = scene.cell_of(ty, own[0])
                    && let Some(from) = from.replace(to)
                {
                    scene.step(&mut out.of_parts, context, from, to);
                    let part = out.end_part();
                    out.parts_of_moves.push(part);
                }
            }
            if landing::is_worth_trying(program, action, instance.move_count()) {
                let trial = self.trial.get_or_insert_with(|| GameInstance::untraced(&self.schema.program).busy());
                if let Some(cell) = landing::landing(trial, instance, index) {
                    scene.cell(&mut out.of_parts, Context::default().about(Topic::Action, number, 1), cell);
                    let part = out.end_part();
                    out.parts_of_moves.push(part);
                }
            }
            out.moves.push(Described { index, parts: start..out.parts_of_moves.len() });
        });
        out.seen = out.position.all.len();
        if is_made_up && program.has_secrets {
            scene.secrets(&mut out.position);
        }
    }
}

/// Too many moves are cut down by lot. Gives each key's lot, and the last that is kept if not all are.
fn lots(instance: &GameInstance, keys: &[Key]) -> (impl Fn(Key) -> Key + use<>, Option<Key>) {
    let moves_made = instance.tally().moves;
    let lot = move |key: Key| key.with(moves_made);
    let last = (instance.move_count() > BOT_MOVES_WEIGHED)
        .then(|| *keys.iter().copied().map(lot).collect::<Vec<_>>().select_nth_unstable(BOT_MOVES_WEIGHED - 1).1);
    (lot, last)
}
