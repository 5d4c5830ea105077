//! The loop that runs the bytecode, and the instructions that can pause or fail.

mod lookahead;
mod small_steps;

pub use small_steps::{Cursor, run_small_steps};

use super::state::State;
use crate::bits::Bits;
use crate::bytecode::address::{Label, Offset};
use crate::bytecode::layout::{self, built_in};
use crate::bytecode::op::Op;
use crate::bytecode::program::Program;
#[cfg(target_arch = "x86_64")]
use crate::engine::jit;
use crate::engine::machine::{Machine, run_large_step};
use crate::engine::moves::MoveList;
use crate::engine::rng::Rng;
use crate::engine::state::{
    Cause, Chance, ChanceOutcome, Firings, Limits, Memory, Outcome, Status, Trials, WaitingList,
};
use crate::limits::{LEGAL_MOVES, STEPS_PER_MOVE, WAITING_WORDS};
use crate::model::eval::{Fault, arithmetic, next_subset};
use crate::model::world::{ACTIVE, NEXT_PLAYER, TURN_NUMBER};
use crate::model::{Area, CardId, ZoneId};

/// Where the loop begins.
#[derive(Clone, Copy)]
pub enum Start {
    Label(Label),
    /// With this move of those on offer.
    Move(usize),
    /// Just after a note, with this many steps left.
    Offset(Offset, i64),
}

pub enum Stop {
    Status(Status),
    /// A note for the tracer, and how to go on after it.
    Note(u32, Start),
}

/// Who the traced code stops for, from the one who needs the fewest notes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listener {
    Coverage,
    Tracer,
    Observer,
}

/// All that running code reads and changes.
pub struct Vm {
    pub memory: Memory,
    pub waiting: WaitingList,
    pub moves: MoveList,
    pub firings: Firings,
    pub trials: Trials,
    /// The positions that turns began from.
    pub past: Vec<u64>,
    /// Scratch space for cards in order.
    order: Vec<CardId>,
    /// Without one, the game pauses at each chance event.
    pub rng: Option<Rng>,
    /// How the next chance event is to come out.
    pub given: Option<ChanceOutcome>,
    pub limits: Limits,
    /// Whether to run the traced code, which stops at each note.
    pub is_traced: bool,
    pub listener: Listener,
}

impl Vm {
    pub fn new(program: &Program, is_traced: bool) -> Self {
        let (waiting, moves, firings, trials, past, limits) = Default::default();
        let order = Vec::with_capacity(program.layout.cards);
        Self {
            memory: Memory::new(program),
            waiting,
            moves,
            firings,
            trials,
            past,
            order,
            rng: None,
            given: None,
            limits,
            is_traced,
            listener: Listener::Tracer,
        }
    }

    pub fn save(&self, program: &Program, over: Option<Outcome>, state: &mut State) {
        state.words.clear();
        state.words.extend_from_slice(&self.memory.0[..program.layout.size]);
        state.words.extend_from_slice(&self.waiting.0);
        state.past.clone_from(&self.past);
        state.over = over;
    }

    /// Lays a state out without going on from it.
    pub fn load(&mut self, program: &Program, state: &State) {
        let (words, waiting) = state.words.split_at(program.layout.size);
        self.memory.0[..words.len()].copy_from_slice(words);
        self.waiting.0.clear();
        self.waiting.0.extend(waiting);
        self.firings.clear();
        self.moves.clear();
        self.past.clone_from(&state.past);
    }

    /// Where the last pause goes on. At a decision, that offers the moves afresh.
    pub fn resumption(&mut self) -> Start {
        self.moves.clear();
        Start::Label(self.memory.id(layout::RESUME))
    }

    /// Counts legal move number `index` as made, and gives where to go on with it.
    pub fn make(&mut self, index: usize) -> Start {
        self.memory[layout::MOVES_MADE] += 1;
        self.memory[layout::MOVES_OFFERED] += self.moves.total as u64;
        Start::Move(index)
    }

    /// Runs until something needs the outside world. With `bots`, each player picks at random from their generator.
    #[inline(always)]
    pub fn execute(&mut self, program: &Program, start: Start, bots: &mut [Rng]) -> Stop {
        #[cfg(target_arch = "x86_64")]
        if super::machine::may_use_bit_instructions(program) {
            // SAFETY: the processor has just been found to have every feature that the function is compiled for.
            return unsafe { self.run_with_bit_instructions(program, start, bots) };
        }
        match program.layout.width {
            1 => self.run_portably::<1>(program, start, bots),
            2 => self.run_portably::<2>(program, start, bots),
            _ => self.run_portably::<{ crate::limits::SET_WORDS }>(program, start, bots),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2")]
    fn run_with_bit_instructions(&mut self, program: &Program, start: Start, bots: &mut [Rng]) -> Stop {
        self.run::<1>(program, start, bots, true)
    }

    #[inline(never)]
    fn run_portably<const W: usize>(&mut self, program: &Program, start: Start, bots: &mut [Rng]) -> Stop {
        self.run::<W>(program, start, bots, false)
    }

    #[inline(always)]
    fn run<const W: usize>(
        &mut self,
        program: &Program,
        start: Start,
        bots: &mut [Rng],
        has_bit_deposit: bool,
    ) -> Stop {
        let is_untraced = !self.is_traced;
        let code = match &program.observed {
            _ if is_untraced => &program.untraced,
            Some(observed) if self.listener == Listener::Observer => observed,
            _ => &program.traced,
        };
        let layout = &program.layout;
        let mut m = Machine::<W> { words: &mut self.memory.0, program, has_bit_deposit };
        let (mut at, mut fuel) = (Cursor::new(code), STEPS_PER_MOVE);
        match start {
            Start::Label(label) => {
                self.trials.forget_results();
                at.go_to(label);
            }
            Start::Move(index) => at.go_to(self.moves.choose(&mut m, index)),
            Start::Offset(offset, left) => {
                at.jump(offset);
                fuel = left;
            }
        }
        let over = |outcome| Stop::Status(Status::Over(outcome));
        macro_rules! fail {
            ($cause:expr) => {{
                self.trials.undo_all(m.words, &mut self.waiting);
                let failure = self.firings.blame(&program.model.world, $cause, at.site(), m.get(layout::MOVES_MADE));
                return over(Outcome::Failed(failure));
            }};
        }
        // A loop that must end runs on credit, so that the blame falls on one around it that need not.
        macro_rules! again {
            ($target:expr) => {{
                fuel -= 1;
                if fuel < -STEPS_PER_MOVE {
                    fail!(Cause::Formula(Fault::OutOfSteps));
                }
                at.jump($target);
            }};
        }
        macro_rules! pause {
            ($resume:expr, $status:expr) => {{
                m.put_id(layout::RESUME, $resume);
                return Stop::Status($status);
            }};
        }
        macro_rules! luck {
            ($resume:expr, $chance:expr, $draw:expr) => {
                match (&mut self.rng, self.given.take()) {
                    (_, Some(ChanceOutcome::Value(value))) => value as u64,
                    (Some(rng), _) => $draw(rng),
                    _ => pause!($resume, Status::Chance($chance)),
                }
            };
        }
        #[cfg(target_arch = "x86_64")]
        let native = if has_bit_deposit && is_untraced { jit::machine_code(program, !bots.is_empty()) } else { None };
        loop {
            #[cfg(target_arch = "x86_64")]
            if let Some(native) = native {
                let (offers, order, limits) = (&mut self.moves, &mut self.order, self.limits);
                at.jump(jit::run(
                    native,
                    at.offset(),
                    jit::Borrowed { program, words: m.words, offers, order, bots, limits, fuel: &mut fuel },
                ));
            }
            match *run_small_steps(&mut m, &mut at, &mut self.moves, &mut fuel) {
                Op::Arithmetic { prim, to, a, b } => match arithmetic(prim, m.number(a), m.number(b)) {
                    Ok(result) => m.put(to, result as u64),
                    Err(fault) => fail!(Cause::Formula(fault)),
                },
                Op::NextCard { to, rest, target } => {
                    if let Some(card) = m.first_card(m.set(rest)) {
                        m.mark(rest, card, false);
                        m.put_id(to, card);
                        again!(target);
                    }
                }
                Op::NextNumber { counter, last, target } => {
                    if m.number(counter) < m.number(last) {
                        m.put(counter, (m.number(counter) + 1) as u64);
                        again!(target);
                    }
                }
                Op::NextSubset { subset, cards, sizes, target } => {
                    if let Some(next) = next_subset(m.set(cards), m.set(subset), m.number(sizes), m.number(sizes + 1)) {
                        m.put_set(subset, next);
                        again!(target);
                    }
                }
                Op::Fail { fault } => fail!(Cause::Formula(fault)),

                Op::Push { record, from, once } => {
                    fuel -= self.waiting.push(program, record, &m.words[from.index()..], once);
                    if self.waiting.0.len() > WAITING_WORDS {
                        fail!(Cause::TooMuchWaiting);
                    }
                }
                Op::Take { record, to, oldest } => {
                    fuel -= self.waiting.take(program, record, &mut m.words[to.index()..], oldest)
                }
                Op::TakeFor { record, to, card, target } => {
                    match self.waiting.take_for(program, record, m.get(card), &mut m.words[to.index()..]) {
                        Some(steps) => fuel -= steps,
                        None => at.jump(target),
                    }
                }
                Op::Fire { card } => self.firings.push(m.id(card), m.get(layout::MOVES_MADE)),
                Op::CountRecords { to, record } => m.put(to, self.waiting.of_kind(program, record).count() as u64),

                Op::Shuffle { zone, resume } => {
                    let (zone, order): (ZoneId, _) = (m.id(zone), &mut self.order);
                    let place = layout.place(Area::Zone, zone);
                    match (&mut self.rng, self.given.take()) {
                        (_, Some(ChanceOutcome::Order(given))) => *order = given,
                        (Some(rng), _) => rng.order(m.set(m.contents(place)), order),
                        _ => pause!(resume, Status::Chance(Chance::Shuffle { zone })),
                    }
                    m.restack(place, order);
                }
                Op::Pick { to, set, kind, resume } => {
                    let set = m.set(set);
                    let chance =
                        || Chance::Pick { options: Bits::from_words(&set.0), kind: program.picked[usize::from(kind)] };
                    let picked = luck!(resume, chance(), |rng: &mut Rng| rng.pick(set) as u64);
                    m.put(to, picked);
                }
                Op::Roll { to, least, most, resume } => {
                    let (least, most) = (m.number(least), m.number(most));
                    let chance = || Chance::of_roll(program, resume, least, most);
                    let rolled = luck!(resume, chance(), |rng: &mut Rng| rng.roll(least, most) as u64);
                    m.put(to, rolled);
                }

                Op::BeginTurn { player, next } => {
                    let turns = m.get(built_in(TURN_NUMBER));
                    if turns >= self.limits.turns {
                        return over(Outcome::Unfinished);
                    }
                    if turns == 0 {
                        m.put_id(layout::FIRST_PLAYER, player + 1);
                    }
                    m.put(built_in(TURN_NUMBER), turns + 1);
                    m.put_id(built_in(ACTIVE), player);
                    m.put_id(built_in(NEXT_PLAYER), next);
                }
                Op::OfferTable { offer, outer, masks: [a, b], table } => {
                    self.moves.add_table(offer, m.set(outer), [m.set(a), m.set(b)], &program.tables[table as usize..]);
                }
                Op::OfferAfter { offer, outer, inner } => {
                    fuel -= self.moves.add_after(&m, offer, m.set(outer), m.set(inner));
                    if self.moves.total > LEGAL_MOVES {
                        fail!(Cause::TooManyMoves);
                    }
                }
                Op::Ask { .. } if self.moves.total == 0 => self.moves.clear(),
                Op::Ask { player, resume, .. } => {
                    let (made, total) = (m.get(layout::MOVES_MADE), self.moves.total as u64);
                    if made >= self.limits.moves {
                        return over(Outcome::Unfinished);
                    }
                    if m.get(layout::FIRST_PLAYER) == 0 {
                        m.put_id(layout::FIRST_PLAYER, player + 1);
                    }
                    let Some(bot) = bots.get_mut(player.index()) else { pause!(resume, Status::Decision(player)) };
                    m.put(layout::MOVES_MADE, made + 1);
                    m.put(layout::MOVES_OFFERED, m.get(layout::MOVES_OFFERED) + total);
                    at.go_to(self.moves.choose(&mut m, bot.below(total) as usize));
                    fuel = STEPS_PER_MOVE;
                }
                Op::Stuck { player } => {
                    return over(Outcome::Stuck { player, site: at.site() });
                }
                ref op @ (Op::Try { .. }
                | Op::Tried
                | Op::Undo
                | Op::Recall { .. }
                | Op::Memoize { .. }
                | Op::Remember
                | Op::Visits { .. }) => {
                    let (trials, waiting, past) = (&mut self.trials, &mut self.waiting, &mut self.past);
                    let machine = Machine::<W> { words: m.words, program, has_bit_deposit };
                    match lookahead::run(machine, op, lookahead::Borrowed { trials, waiting, past }, fuel) {
                        Ok((left, target)) => {
                            fuel = left;
                            target.into_iter().for_each(|target| at.jump(target));
                        }
                        Err(fault) => fail!(Cause::Formula(fault)),
                    }
                }
                Op::Finish { .. } if let Some(ended) = self.trials.ended() => at.go_to(ended),
                Op::Finish { winners, ending, is_loss } => {
                    return over(Outcome::Ended { winners: m.get(winners) as u16, ending: ending as usize, is_loss });
                }
                Op::NoResult => fail!(Cause::NoResult),
                // The small steps come here only to fail.
                Op::Add { .. } => fail!(Cause::Formula(Fault::Overflow)),
                Op::Next { .. } | Op::Again { .. } | Op::Spend => fail!(Cause::Formula(Fault::OutOfSteps)),
                Op::Note { .. } if self.trials.depth() > 0 => {}
                Op::Note { note }
                    if self.listener == Listener::Coverage && !program.notes[note as usize].0.is_counted() => {}
                Op::Note { note } => return Stop::Note(note, Start::Offset(at.offset(), fuel)),
                ref op => {
                    if let Some(target) = run_large_step(&mut m, op, &mut self.order) {
                        at.jump(target);
                    }
                }
            }
        }
    }
}
