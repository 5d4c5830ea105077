//! Goes through a transcript on one player's behalf. It does so only when asked, so games without bots pay nothing for it.

use std::sync::Arc;

use super::evidence::LuckClue;
use super::player::Inference;
use super::transcript::{Entry, Input, Transcript};
use crate::bits::Bits;
use crate::bytecode::assembly::Version;
use crate::bytecode::layout::RESUME;
use crate::bytecode::program::{Note, Program};
use crate::engine::knowledge::Knowledge;
use crate::engine::state::{Chance, ChanceOutcome, Limits, State, Status};
use crate::engine::vm::{Start, Stop, Vm};
use crate::limits::{REPLAYED_CHANCE, TRACKED_CARD_MOVES};
use crate::model::world::Role;
use crate::model::{Kind, PlayerId, Position};

pub struct Observer {
    vm: Vm,
    /// There is none until the origin has been left.
    status: Option<Status>,
    /// As far as it has got. There is no inference once a game has been too much to follow.
    read: Option<(Transcript, Option<Arc<Inference>>)>,
}

impl Observer {
    pub fn new(program: &Program) -> Self {
        let vm = Vm::new(program, Version::Observed);
        Self { vm, status: None, read: None }
    }

    /// Always for the same player.
    pub fn catch_up(
        &mut self,
        program: &Program,
        transcript: &Transcript,
        viewer: PlayerId,
        limits: Limits,
    ) -> Option<Arc<Inference>> {
        self.vm.limits = limits;
        let (entries, mut inference) =
            match self.read.take().and_then(|(read, inference)| Some((transcript.since(&read)?, inference))) {
                Some(further) => further,
                None => (transcript.since(&transcript.beginning())?, Some(self.begin(program, transcript, viewer))),
            };
        if let Some(shared) = inference.as_mut().filter(|_| !entries.is_empty()) {
            let own = Arc::make_mut(shared);
            let is_followed = entries.into_iter().all(|entry| self.follow(program, transcript, own, entry).is_some());
            own.narrow(Bits::below(program.layout.cards));
            (own.evidence.limits, own.evidence.ends_at_chance) =
                (limits, matches!(self.status, Some(Status::Chance(_))));
            inference = inference.filter(|_| is_followed);
        }
        self.read = Some((transcript.clone(), inference.clone()));
        inference
    }

    fn begin(&mut self, program: &Program, transcript: &Transcript, viewer: PlayerId) -> Arc<Inference> {
        let origin = &transcript.origin;
        self.status = None;
        self.vm.load(program, &origin.state);
        if let Some(own) = origin.imagined.as_ref().filter(|by| by.inference.viewer() == viewer) {
            return own.inference.clone();
        }
        let belief = Knowledge::load(&program.layout, &origin.knowledge).beliefs.swap_remove(viewer);
        let scrubbed = (origin.start == Some(program.play)).then(|| self.without_secrets(program, viewer)).flatten();
        let has_secrets = scrubbed.is_some();
        let state = scrubbed.unwrap_or_else(|| origin.state.clone());
        let mut inference = Inference::new(program, &self.vm.memory, (state, origin.start), viewer, belief);
        if has_secrets {
            inference.suspect_a_secret();
        }
        self.vm.load(program, &origin.state);
        Arc::new(inference)
    }

    /// Takes back the secrets that an example has given, since no history accounts for them. Gives nothing if it has none.
    fn without_secrets(&mut self, program: &Program, viewer: PlayerId) -> Option<State> {
        let (world, given) = (&program.model.world, self.vm.memory.position(program));
        let (mut position, concealed): (Position, _) = (given.clone(), self.vm.memory.concealed_from(program, viewer));
        for (variable, values) in
            world.variables.iter().zip(&mut position.variables).filter(|(one, _)| one.role != Role::Internal)
        {
            let unseen = (0..values.len()).filter(|&index| !variable.is_seen_by(viewer, index));
            unseen.for_each(|index| values[index] = variable.start[index].clone());
        }
        position.piles.iter_mut().for_each(|pile| pile.retain(|&card| !concealed.contains(card)));
        concealed.cards().for_each(|card| position.piles[world.zone_place(world.cards[card].home)].push(card));
        (position != given).then(|| {
            let mut state = State::default();
            self.vm.memory.arrange(program, &position);
            self.vm.save(program, None, &mut state);
            state
        })
    }

    fn follow(
        &mut self,
        program: &Program,
        transcript: &Transcript,
        inference: &mut Inference,
        entry: &Entry,
    ) -> Option<()> {
        let (origin, mut rng, mut given) = (&transcript.origin, entry.rng.clone(), None);

        let mut is_known = self.status.is_none()
            && origin
                .imagined
                .as_ref()
                .is_some_and(|by| by.inference.viewer() == inference.viewer() && by.knows_the_pause);
        let mut start = match (&entry.input, self.status.take()) {
            (Input::GoOn, None) if let Some(over) = origin.state.over => {
                self.status = Some(Status::Over(over));
                return Some(());
            }
            (Input::GoOn, None) if let Some(label) = origin.start => Start::Label(label),
            (&Input::Move(index), Some(Status::Decision(player))) if index < self.vm.moves.total => {
                let (chosen, is_sealed) =
                    (self.vm.moves.get(program, index), self.vm.moves.offer(program, index).sealed);
                inference.decided(program, &self.vm.memory, player, chosen, is_sealed);
                self.vm.make(index)
            }
            (Input::Settle(outcome), Some(Status::Chance(_))) => {
                given = Some(outcome.clone());
                self.vm.resumption()
            }
            (Input::GoOn, _) => self.vm.resumption(),
            _ => return None,
        };
        let (mut chance_events, mut card_moves) = (0, 0);
        loop {
            start = match self.vm.execute(program, start, &mut []) {
                Stop::Note(number, onward) => {
                    let note = &program.notes[number as usize].0;
                    card_moves =
                        if matches!(note, Note::Turn) { 0 } else { card_moves + usize::from(note.handles_cards()) };
                    (card_moves <= TRACKED_CARD_MOVES).then(|| inference.note(program, &self.vm.memory, number))?;
                    onward
                }
                Stop::Status(Status::Chance(chance)) => {
                    let Some(outcome) =
                        given.take().or_else(|| Some(chance.draw(program, &self.vm.memory, rng.as_mut()?)))
                    else {
                        self.status = Some(Status::Chance(chance));
                        return Some(());
                    };
                    let is_told_later = matches!(chance, Chance::Pick { kind: Kind::Card, .. })
                        || program.secret_rolls.contains(&self.vm.memory.id(RESUME));
                    if let (&ChanceOutcome::Value(number), false) = (&outcome, is_told_later) {
                        inference.step().luck.push(LuckClue::Number(number));
                    }
                    (self.vm.given, is_known, chance_events) = (Some(outcome), false, chance_events + 1);
                    (chance_events <= REPLAYED_CHANCE).then(|| self.vm.resumption())?
                }
                Stop::Status(status) => {
                    if !is_known {
                        inference.pause(program, &self.vm, &status);
                    }
                    self.status = Some(status);
                    return Some(());
                }
            };
        }
    }
}
