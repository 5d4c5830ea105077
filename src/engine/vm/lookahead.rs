//! The instructions that try moves, and those that look back over the game's positions.

use crate::bytecode::address::Offset;
use crate::bytecode::layout::{MOVES_MADE, built_in};
use crate::bytecode::op::Op;
use crate::engine::machine::Machine;
use crate::engine::state::{Trials, WaitingList};
use crate::limits::{STEPS_PER_MOVE, TRIAL_DEPTH};
use crate::model::eval::Fault;
use crate::model::fingerprint;
use crate::model::world::ACTIVE;

/// Words of state that take about as long to save and restore as a step does.
const WORDS_TO_A_STEP: usize = 512;

pub struct Borrowed<'a> {
    pub trials: &'a mut Trials,
    pub waiting: &'a mut WaitingList,
    pub past: &'a mut Vec<u64>,
}

/// Runs one, and gives the steps that are then left and the offset that it jumps to, if it does.
#[inline(never)]
pub fn run<const W: usize>(
    mut m: Machine<W>,
    op: &Op,
    Borrowed { trials, waiting, past }: Borrowed,
    mut fuel: i64,
) -> Result<(i64, Option<Offset>), Fault> {
    let (world, size) = (&m.program.model.world, m.program.layout.size);
    match *op {
        Op::Try { .. } if fuel < -STEPS_PER_MOVE => return Err(Fault::OutOfSteps),
        Op::Try { .. } if trials.depth() > TRIAL_DEPTH => return Err(Fault::EndlessRun),
        Op::Try { live, ended } => {
            trials.begin(m.words, size, live.into(), waiting, ended);
            fuel -= 1 + (size / WORDS_TO_A_STEP) as i64;
        }
        Op::Tried => trials.restore_temporaries(m.words),
        Op::Undo => trials.undo(m.words, waiting),
        Op::Recall { to, key, limit, search, target } => {
            let hash = [search.into(), m.get(limit)].into_iter().fold(fingerprint::whole(world, &m), fingerprint::mix);
            m.put(key, hash);
            if let Some(&result) = trials.results(m.get(MOVES_MADE)).get(&hash) {
                m.put(to, result);
                return Ok((fuel, Some(target)));
            }
        }
        Op::Memoize { key, result } => _ = trials.results(m.get(MOVES_MADE)).insert(m.get(key), m.get(result)),
        Op::Remember => past.push(fingerprint::visit(fingerprint::public(world, &m), m.id(built_in(ACTIVE)))),
        Op::Visits { to, players, latest } => {
            let past = &past[..past.len().saturating_sub(m.index(latest))];
            m.put(to, fingerprint::visits(past, fingerprint::public(world, &m), m.set(players).narrowed()) as u64);
        }
        _ => unreachable!("it looks neither ahead nor back"),
    }
    Ok((fuel, None))
}
