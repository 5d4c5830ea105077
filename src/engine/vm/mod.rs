//! The loop that runs the bytecode, and the instructions that can pause or fail.

mod lookahead;
mod small_steps;

use std::sync::atomic::Ordering;

pub use small_steps::{Cursor, run_small_steps};

use super::state::State;
use crate::bits::Bits;
use crate::bytecode::address::{Label, Offset};
use crate::bytecode::assembly::Version;
use crate::bytecode::layout::{self, built_in};
use crate::bytecode::op::Op;
use crate::bytecode::program::EFFECT_COUNTERS;
use crate::bytecode::program::IDLE;
use crate::bytecode::program::Program;
#[cfg(target_arch = "x86_64")]
use crate::engine::jit;
use crate::engine::machine::{Machine, run_board_step, run_card_step, sets};
use crate::engine::moves::{Draw, Effort, MoveList, Sieve};
use crate::engine::rng::Rng;
use crate::engine::state::Past;
use crate::engine::state::{
    Cause, Chance, ChanceOutcome, Firings, Limits, Memory, Outcome, Status, Trials, WaitingList,
};
use crate::limits::SET_SIZE;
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

/// All that running code reads and changes.
pub struct Vm {
    pub memory: Memory,
    pub waiting: WaitingList,
    pub moves: MoveList,
    pub sieve: Sieve,
    pub firings: Firings,
    pub trials: Trials,
    pub past: Past,
    /// For the cards of a shuffle.
    scratch: Box<[CardId; SET_SIZE]>,
    /// Without one, the game pauses at each chance event.
    pub rng: Option<Rng>,
    /// How the next chance event is to come out.
    pub given: Option<ChanceOutcome>,
    pub limits: Limits,
    /// For [`Op::Tally`].
    pub counters: Vec<u64>,
    /// The code that it runs, which stops at each note.
    pub version: Version,
    /// Whether it pauses at decisions even for random players, having tested only enough moves to draw one.
    pub is_watched: bool,
    /// Whether it is to play enough for machine code to be worth making, even with no random players.
    pub is_busy: bool,
    /// All that it has spent on the way to the decisions that it paused at.
    pub steps: i64,
}

impl Vm {
    pub fn new(program: &Program, version: Version) -> Self {
        let (waiting, moves, sieve, firings, trials, past, limits) = Default::default();
        let scratch = Box::new([CardId::default(); _]);
        Self {
            memory: Memory::new(program),
            waiting,
            moves,
            sieve,
            firings,
            trials,
            past,
            scratch,
            rng: None,
            given: None,
            limits,
            counters: vec![0; EFFECT_COUNTERS + program.model.effects.len()],
            version,
            is_watched: false,
            is_busy: false,
            steps: 0,
        }
    }

    pub fn save(&self, program: &Program, over: Option<Outcome>, state: &mut State) {
        state.words.clear();
        state.words.extend_from_slice(&self.memory.0[..program.layout.size]);
        state.words.extend_from_slice(&self.waiting.0);
        self.past.visits().clone_into(&mut state.past);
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
        self.past.reset(&state.past);
    }

    /// Takes up another's state with the moves that it has on offer.
    pub fn copy_pause(&mut self, program: &Program, other: &Self) {
        self.memory.0[..program.layout.size].copy_from_slice(&other.memory.0[..program.layout.size]);
        self.waiting.0.clone_from(&other.waiting.0);
        self.firings.clear();
        self.past.reset(other.past.visits());
        self.moves.words.clone_from(&other.moves.words);
        (self.moves.used, self.moves.total) = (other.moves.used, other.moves.total);
    }

    /// Where the last pause goes on. At a decision, that offers the moves afresh.
    pub fn resumption(&mut self) -> Start {
        self.moves.clear();
        Start::Label(self.memory.id(layout::RESUME))
    }

    /// Counts legal move number `index` as made, and gives where to go on with it.
    pub fn make(&mut self, index: usize) -> Start {
        self.make_drawn(Draw { index, offered: self.moves.total as u64 })
    }

    pub fn make_drawn(&mut self, Draw { index, offered }: Draw) -> Start {
        self.memory[layout::MOVES_MADE] += 1;
        self.memory[layout::MOVES_OFFERED] += offered;
        Start::Move(index)
    }

    /// Runs until something needs the outside world. With `bots`, each player picks at random from their generator.
    #[inline(always)]
    pub fn execute(&mut self, program: &Program, start: Start, bots: &mut [Rng]) -> Stop {
        let stop = self.run_suitably(program, start, bots);
        program.probe.iter().for_each(|probe| probe.store(IDLE, Ordering::Relaxed));
        stop
    }

    #[inline(always)]
    fn run_suitably(&mut self, program: &Program, start: Start, bots: &mut [Rng]) -> Stop {
        let is_wide = program.layout.widths.widest() > 1;
        #[cfg(target_arch = "x86_64")]
        if super::machine::may_use_bit_instructions(program) {
            let run = if is_wide {
                Self::run_with_bit_instructions::<true>
            } else {
                Self::run_with_bit_instructions::<false>
            };
            // SAFETY: the processor has just been found to have every feature that the function is compiled for.
            return unsafe { run(self, program, start, bots) };
        }
        if is_wide {
            self.run_portably::<true>(program, start, bots)
        } else {
            self.run_portably::<false>(program, start, bots)
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2")]
    fn run_with_bit_instructions<const WIDE: bool>(
        &mut self,
        program: &Program,
        start: Start,
        bots: &mut [Rng],
    ) -> Stop {
        self.run::<WIDE>(program, start, bots, true)
    }

    #[inline(never)]
    fn run_portably<const WIDE: bool>(&mut self, program: &Program, start: Start, bots: &mut [Rng]) -> Stop {
        self.run::<WIDE>(program, start, bots, false)
    }

    #[inline(always)]
    fn run<const WIDE: bool>(
        &mut self,
        program: &Program,
        start: Start,
        bots: &mut [Rng],
        has_bit_deposit: bool,
    ) -> Stop {
        let (code, layout) = (program.code(self.version), &program.layout);
        let mut m = Machine::<WIDE> { words: &mut self.memory.0, program, has_bit_deposit, journal: None };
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
                self.trials.undo_all(m.words, layout, &mut self.waiting);
                self.sieve.abandon_test();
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
                let status = $status;
                m.put_id(layout::RESUME, $resume);
                return Stop::Status(status);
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
        let native = (has_bit_deposit && self.version <= Version::Glimpsed)
            .then(|| jit::machine_code(program, code, self.is_busy || !bots.is_empty()))
            .flatten();
        loop {
            #[cfg(target_arch = "x86_64")]
            if let Some(native) = native {
                let (offers, journal, limits) = (&mut self.moves, self.trials.journal(), self.limits);
                let chance = self.rng.as_mut().filter(|_| self.given.is_none());
                let bots = if self.is_watched { &mut [] } else { &mut *bots };
                at.jump(jit::run(
                    native,
                    at.offset(),
                    jit::Borrowed {
                        program,
                        words: m.words,
                        offers,
                        journal,
                        bots,
                        chance,
                        scratch: &mut self.scratch,
                        counters: &mut self.counters,
                        limits,
                        fuel: &mut fuel,
                    },
                ));
            }
            match *run_small_steps(&mut m, &mut at, &mut self.moves, &mut fuel) {
                Op::Arithmetic { prim, to, a, b } => match arithmetic(prim, m.number(a), m.number(b)) {
                    Ok(result) => m.put(to, result as u64),
                    Err(fault) => fail!(Cause::Formula(fault)),
                },
                Op::NextCard { to, rest, target } => {
                    if let Some(card) = m.nth_card(rest, 0) {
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
                    let (least, most) = (m.number(sizes), m.number(sizes + 1));
                    let next = if m.card_words() == 1 {
                        next_subset(Bits([m.get(cards)]), Bits([m.get(subset)]), least, most)
                            .map(|next| m.put(subset, next.0[0]))
                    } else {
                        next_subset(m.set(cards, m.card_words()), m.set(subset, m.card_words()), least, most)
                            .map(|next| m.put_set(subset, m.card_words(), &next))
                    };
                    if next.is_some() {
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
                    let zone: ZoneId = m.id(zone);
                    match (&mut self.rng, self.given.take()) {
                        (_, Some(ChanceOutcome::Order(given))) => m.restack(layout.place(Area::Zone, zone), &given),
                        (Some(rng), _) => m.shuffle(layout.place(Area::Zone, zone), rng, &mut self.scratch),
                        _ => pause!(resume, Status::Chance(Chance::Shuffle { zone })),
                    }
                }
                Op::Pick { to, set, kind, resume, width } => {
                    let (width, word) = (m.width(width), |index| m.word(set, index));
                    let chance =
                        || Chance::Pick { options: m.set(set, width), kind: program.picked[usize::from(kind)] };
                    let pick = |rng: &mut Rng| {
                        sets::nth(width, word, rng.below(m.count(set, width) as u64) as usize, has_bit_deposit)
                    };
                    let picked = luck!(resume, chance(), |rng| pick(rng) as u64);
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
                Op::OfferTable { offer, outer, masks, table } => self.moves.add_table(&m, offer, outer, masks, table),
                Op::OfferAfter { offer, outer, inner } => {
                    fuel -= self.moves.add_after(&m, offer, outer, inner);
                    if self.moves.total > LEGAL_MOVES {
                        fail!(Cause::TooManyMoves);
                    }
                }
                Op::Ask { player, resume, sifts, .. } => {
                    let bot = bots.get_mut(player.index());
                    if !sifts {
                        self.sieve.reset();
                    } else if !self.sieve.is_testing() {
                        let effort = match bot {
                            Some(_) if program.passes.lazy => {
                                if self.is_watched {
                                    Effort::OneOfEachAction
                                } else {
                                    Effort::None
                                }
                            }
                            _ => Effort::All,
                        };
                        self.sieve.begin(&self.moves, effort, bot.as_deref());
                    }
                    if sifts && let Some(test) = self.sieve.next_test(&mut self.moves, &mut m) {
                        again!(code.labels[test]);
                        continue;
                    } else if self.moves.total == 0 {
                        self.moves.clear();
                        continue;
                    }
                    let made = m.get(layout::MOVES_MADE);
                    if made >= self.limits.moves {
                        return over(Outcome::Unfinished);
                    }
                    if m.get(layout::FIRST_PLAYER) == 0 {
                        m.put_id(layout::FIRST_PLAYER, player + 1);
                    }
                    let Some(bot) = bot.filter(|_| !self.is_watched) else {
                        self.steps += STEPS_PER_MOVE - fuel;
                        pause!(resume, Status::Decision(player))
                    };
                    let Draw { index, offered } = self.sieve.draw(&self.moves, program, bot);
                    m.put(layout::MOVES_MADE, made + 1);
                    m.put(layout::MOVES_OFFERED, m.get(layout::MOVES_OFFERED) + offered);
                    at.go_to(self.moves.choose(&mut m, index));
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
                    match lookahead::run::<WIDE>(
                        program,
                        op,
                        lookahead::Borrowed { words: m.words, trials, waiting, past },
                        fuel,
                    ) {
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
                Op::Mark { site } => program.probe.iter().for_each(|probe| probe.store(site, Ordering::Relaxed)),
                Op::Note { .. } | Op::Tally { .. } if self.trials.depth() > 0 => {}
                Op::Tally { first, index } => self.counters[first as usize + m.index(index)] += 1,
                Op::Note { note }
                    if self.version <= Version::Glimpsed
                        && m.get(layout::MOVES_MADE) > 0
                        && program.notes[note as usize].0.is_counted() => {}
                Op::Note { note } => return Stop::Note(note, Start::Offset(at.offset(), fuel)),
                ref op => {
                    let target = match self.trials.journal() {
                        _ if op.searches_the_board() => run_board_step::<WIDE>(m.words, program, op),
                        Some(journal) => lookahead::move_cards(program, op, m.words, journal),
                        None => run_card_step(&mut m, op),
                    };
                    target.into_iter().for_each(|target| at.jump(target));
                }
            }
        }
    }
}
