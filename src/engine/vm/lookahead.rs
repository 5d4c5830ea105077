//! The instructions that try moves, and those that look back over the game's positions.

use crate::bits::Bits;
use crate::bytecode::address::Offset;
use crate::bytecode::layout::{MOVES_MADE, built_in};
use crate::bytecode::op::Op;
use crate::bytecode::program::Program;
use crate::engine::machine::Machine;
use crate::engine::machine::run_card_step;
use crate::engine::state::{Journal, Past, Words};
use crate::engine::state::{Trials, WaitingList};
use crate::limits::{STEPS_PER_MOVE, TRIAL_DEPTH};
use crate::model::eval::Fault;
use crate::model::fingerprint;
use crate::model::world::ACTIVE;

/// Words of state that take about as long to save and restore as a step does.
const WORDS_TO_A_STEP: usize = 512;

pub struct Borrowed<'a> {
    pub words: &'a mut Words,
    pub trials: &'a mut Trials,
    pub waiting: &'a mut WaitingList,
    pub past: &'a mut Past,
}

/// Runs one, and gives the steps that are then left and the offset that it jumps to, if it does.
#[inline(never)]
pub fn run<const WIDE: bool>(
    program: &Program,
    op: &Op,
    Borrowed { words, trials, waiting, past }: Borrowed,
    mut fuel: i64,
) -> Result<(i64, Option<Offset>), Fault> {
    let (world, layout) = (&program.model.world, &program.layout);
    let mut m = Machine::<WIDE> { words, program, has_bit_deposit: false, journal: None };
    match *op {
        Op::Try { .. } if fuel < -STEPS_PER_MOVE => return Err(Fault::OutOfSteps),
        Op::Try { .. } if trials.depth() > TRIAL_DEPTH => return Err(Fault::EndlessRun),
        Op::Try { live, ended } => {
            trials.begin(m.words, layout, live.into(), waiting, ended);
            fuel -= 1 + ((layout.size - layout.journaled.len()) / WORDS_TO_A_STEP) as i64;
        }
        Op::Tried => trials.restore_temporaries(m.words),
        Op::Undo => trials.undo(m.words, layout, waiting),
        Op::Recall { to, key, limit, search, target } => {
            let hash = [search.into(), m.get(limit)].into_iter().fold(fingerprint::whole(world, &m), fingerprint::mix);
            m.put(key, hash);
            if let Some(&result) = trials.results(m.get(MOVES_MADE)).get(&hash) {
                m.put(to, result);
                return Ok((fuel, Some(target)));
            }
        }
        Op::Memoize { key, result } => _ = trials.results(m.get(MOVES_MADE)).insert(m.get(key), m.get(result)),
        Op::Remember => past.push(fingerprint::visit(m.fingerprint(), m.id(built_in(ACTIVE)))),
        Op::Visits { to, players, latest } => {
            m.journal = trials.journal();
            let visits = past.count(m.fingerprint(), Bits([m.get(players)]), m.index(latest));
            m.put_id(to, visits);
        }
        _ => unreachable!("it looks neither ahead nor back"),
    }
    Ok((fuel, None))
}

/// Moves cards in a trial.
#[inline(never)]
pub fn move_cards(program: &Program, op: &Op, words: &mut Words, journal: &mut Journal) -> Option<Offset> {
    run_card_step(&mut Machine::<true> { words, program, has_bit_deposit: false, journal: Some(journal) }, op)
}
