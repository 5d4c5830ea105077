//! One game that is played a token at a time. A token that all the moves left have in common is taken by itself.

use std::sync::Arc;

use super::actions::{Spellings, Vocabulary};
use super::kinds::CardKinds;
use super::observation::Observer;
use crate::bytecode::program::Program;
use crate::engine::instance::GameInstance;
use crate::engine::rng::Rng;
use crate::engine::state::Limits;
use crate::model::PlayerId;

pub struct Spaces {
    program: Arc<Program>,
    pub vocabulary: Vocabulary,
    pub observer: Observer,
    /// Where the observation has the tokens of the move so far.
    chosen: usize,
}

impl Spaces {
    pub fn new(program: &Arc<Program>) -> Self {
        let tells = |game: GameInstance| {
            game.tracer.is_some_and(|tracer| tracer.knowledge.beliefs.iter().any(|one| !one.told.is_empty()))
        };
        let (kinds, has_hints) = (CardKinds::new(program), tells(GameInstance::traced(program)));
        let (vocabulary, mut observer) =
            (Vocabulary::new(program, kinds.clone()), Observer::new(program, kinds, has_hints));
        let chosen = observer.add("chosen", vec![vocabulary.names.len()]);
        Self { program: program.clone(), vocabulary, observer, chosen }
    }
}

#[derive(Clone)]
pub struct Episode {
    spaces: Arc<Spaces>,
    instance: GameInstance,
    spellings: Spellings,
    /// The moves that begin with the tokens so far, and how many those are.
    left: Vec<u32>,
    depth: usize,
}

impl Episode {
    /// It is over until it [begins](Self::begin).
    pub fn new(spaces: &Arc<Spaces>, limits: Limits) -> Self {
        let program = &spaces.program;
        let mut instance =
            if program.has_secrets { GameInstance::traced(program) } else { GameInstance::untraced(program).busy() };
        instance.set_limits(limits);
        Self::at(spaces, instance)
    }

    pub(super) fn at(spaces: &Arc<Spaces>, instance: GameInstance) -> Self {
        let mut episode =
            Self { spaces: spaces.clone(), instance, spellings: Spellings::default(), left: Vec::new(), depth: 0 };
        episode.offer();
        episode
    }

    /// With the deal that game `number` of that seed has everywhere.
    pub fn begin(&mut self, seed: u64, number: u64) {
        self.instance.begin(Some(Rng::for_chance(seed, number)));
        self.offer();
    }

    pub fn instance(&self) -> &GameInstance {
        &self.instance
    }

    fn offer(&mut self) {
        self.instance.is_traced().then(|| self.instance.take_history());
        self.spaces.vocabulary.spell(&self.instance, &mut self.spellings);
        self.left.clear();
        self.left.extend(0..self.spellings.moves.len() as u32);
        self.depth = 0;
        if !self.pass_common_tokens() {
            // A player who has one move is still asked for it.
            self.depth = 0;
        }
    }

    /// Gives whether a choice is left.
    fn pass_common_tokens(&mut self) -> bool {
        loop {
            let first = self.next_tokens().next();
            let is_open = self.next_tokens().any(|token| Some(token) != first);
            if is_open || first.is_none() || self.left.len() == 1 {
                return is_open;
            }
            self.depth += 1;
        }
    }

    #[inline]
    fn next_tokens(&self) -> impl Iterator<Item = usize> {
        self.left.iter().filter_map(|&index| Some(*self.spellings.of(index as usize).get(self.depth)? as usize))
    }

    pub fn allows(&self, token: usize) -> bool {
        self.next_tokens().any(|own| own == token)
    }

    /// Takes a token that it [allows](Self::allows). Gives the number of the move, if that has made one.
    pub fn step(&mut self, token: usize) -> Option<usize> {
        // Unlike `retain`, this has no branch to mispredict.
        let mut kept = 0;
        for at in 0..self.left.len() {
            self.left[kept] = self.left[at];
            kept += usize::from(self.spellings.of(self.left[at] as usize).get(self.depth) == Some(&(token as u32)));
        }
        self.left.truncate(kept);
        self.depth += 1;
        if kept > 1 && self.pass_common_tokens() {
            return None;
        }
        let index = self.left[0] as usize;
        self.instance.play(index);
        self.offer();
        Some(index)
    }

    /// Both must be all zeros. Only the mover learns of the move so far, and of what can come next.
    pub fn observe(&self, player: PlayerId, observation: &mut [f32], mask: &mut [i8]) {
        self.spaces.observer.observe(&self.instance, player, observation);
        if self.instance.to_move() == Some(player) {
            for (place, &token) in self.spellings.of(self.left[0] as usize)[..self.depth].iter().enumerate() {
                observation[self.spaces.chosen + token as usize] = place as f32 + 1.0;
            }
            self.next_tokens().for_each(|token| mask[token] = 1);
        }
    }
}
