//! The loop that runs the bytecode, and the instructions that move cards, pause or fail.

use super::chance::{Chance, Luck, Stream};
use super::failure::{Cause, Failure};
use super::piles::Piles;
use super::small_steps::{Cursor, run_small_steps};
use super::table::{Outcome, Status, Table};
use crate::bits::Bits;
use crate::limits::{LEGAL_MOVES, STEPS_PER_MOVE, WAITING_WORDS};
use crate::lower::layout::{self, VARIABLES, entry};
use crate::lower::op::{Facing, Label, Op, Reg};
use crate::lower::program::Program;
use crate::model::eval::{Fault, arithmetic, next_subset};
use crate::model::world::{ACTIVE, NEXT_PLAYER, TURN_NUMBER};
use crate::model::{Area, NONE};

/// Where the loop begins.
#[derive(Clone, Copy)]
pub enum Start {
    Label(Label),
    /// With this move of those on offer.
    Move(usize),
    /// Just after a note, with this many steps left.
    Offset(u32, i64),
}

pub enum Stop {
    Status(Status),
    /// A note for the watcher, and how to go on after it.
    Note(u32, Start),
}

impl Table {
    /// Runs until something needs the outside world. With `bots`, each player picks at random from their stream.
    pub(super) fn execute(&mut self, program: &Program, start: Start, bots: &mut [Stream]) -> Stop {
        #[cfg(target_arch = "x86_64")]
        if program.may_use_processor
            && program.layout.width == 1
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
        {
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
    fn run_with_bit_instructions(&mut self, program: &Program, start: Start, bots: &mut [Stream]) -> Stop {
        self.run::<1>(program, start, bots, true)
    }

    #[inline(never)]
    fn run_portably<const W: usize>(&mut self, program: &Program, start: Start, bots: &mut [Stream]) -> Stop {
        self.run::<W>(program, start, bots, false)
    }

    #[inline(always)]
    fn run<const W: usize>(
        &mut self,
        program: &Program,
        start: Start,
        bots: &mut [Stream],
        has_bit_deposit: bool,
    ) -> Stop {
        let code = if self.watch.is_some() || self.census.is_some() { &program.watched } else { &program.quiet };
        let layout = &program.layout;
        let mut m = Piles::<W> { words: &mut self.memory.0, program, has_bit_deposit };
        let (mut at, mut fuel) = (Cursor::new(code), STEPS_PER_MOVE);
        match start {
            Start::Label(label) => at.go_to(label),
            Start::Move(index) => at.go_to(self.offers.choose(&mut m, index)),
            Start::Offset(offset, left) => {
                at.jump(offset);
                fuel = left;
            }
        }
        let over = |outcome| Stop::Status(Status::Over(outcome));
        macro_rules! fail {
            ($cause:expr) => {
                return over(Outcome::Failed(Failure { cause: $cause, site: at.site() }))
            };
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
                m.put(layout::RESUME, $resume.into());
                return Stop::Status($status);
            }};
        }
        macro_rules! luck {
            ($resume:expr, $chance:expr, $draw:expr) => {
                match (&mut self.chance, self.luck.take()) {
                    (_, Some(Luck::Value(value))) => value as u64,
                    (Some(stream), _) => $draw(stream),
                    _ => pause!($resume, Status::Chance($chance)),
                }
            };
        }
        loop {
            match *run_small_steps(&mut m, &mut at, &mut self.offers, &mut fuel) {
                Op::Arithmetic { prim, to, a, b } => match arithmetic(prim, m.number(a), m.number(b)) {
                    Ok(result) => m.put(to, result as u64),
                    Err(fault) => fail!(Cause::Formula(fault)),
                },

                Op::Gather { to, base, indices } => m.put_set(
                    to,
                    m.set(indices).iter().fold(Bits::EMPTY, |all, index| all | m.set(entry(base, index, W))),
                ),
                Op::Nth { to, set, index, cards, target } => {
                    let (set, skip) = (m.set(set), m.index(index).wrapping_sub(1));
                    if skip >= set.len() {
                        at.jump(target);
                    } else if cards && set.len() > 1 {
                        m.in_order(set, &mut self.order);
                        m.put(to, self.order[skip].into());
                    } else {
                        m.put(to, set.nth(skip) as u64);
                    }
                }

                Op::PlaceOf { to, card, area } => {
                    let place = m.place_of(m.index(card));
                    let is_there = (place < layout.cells) == (area == Area::Cell);
                    m.put(to, if is_there { (place - layout.first_place(area)) as u64 } else { NONE as u64 });
                }
                Op::Above { to, card } => m.put_set(to, m.above(m.index(card))),
                Op::Topped { to, cards } => m.put_set(to, m.topped(m.set(cards))),
                Op::Spread { to, pattern, cells } => m.put_set(to, m.spread(m.index(pattern), m.set(cells))),
                Op::Slide { to, pattern, cell, open } => {
                    let world = &program.model.world;
                    m.put_set(
                        to,
                        world
                            .board
                            .slide(m.index(cell), &world.patterns[m.index(pattern)], Bits::from_words(&m.set(open).0))
                            .narrowed(),
                    );
                }
                Op::Connected { to, pattern, start, cells } => {
                    m.put_set(to, m.connected(m.index(pattern), m.set(start), m.set(cells)))
                }
                Op::Line { to, cell, cells } => m.put(to, m.line(m.index(cell), m.set(cells)) as u64),
                Op::CellAt { to, column, row } => {
                    let [x, y] = [column, row].map(|reg| (m.number(reg) as i32).saturating_sub(1));
                    m.put(to, program.model.world.board.at((x, y)).map_or(NONE as u64, |cell| cell as u64));
                }

                Op::NextCard { to, rest, target } => {
                    if let Some(card) = m.first_card(m.set(rest)) {
                        m.mark(rest, card, false);
                        m.put(to, card as u64);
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
                Op::Fail(fault) => fail!(Cause::Formula(fault)),

                Op::Push { record, from, once } => {
                    fuel -= self.waiting.push(program, record, &m.words[from as usize..], once);
                    if self.waiting.0.len() > WAITING_WORDS {
                        fail!(Cause::TooMuchWaiting);
                    }
                }
                Op::Take { record, to, oldest } => {
                    fuel -= self.waiting.take(program, record, &mut m.words[to as usize..], oldest)
                }
                Op::CountRecords { to, record } => m.put(to, self.waiting.of_kind(program, record).count() as u64),

                Op::PutOnCell { card, cell, facing } => m.put_on(m.index(card), m.index(cell), true, facing),
                Op::PutInZone { card, zone, facing } => {
                    m.put_on(m.index(card), layout.cells + m.index(zone), false, facing)
                }
                Op::PutAll { cards, place, area, facing, under } => {
                    m.put_all(m.set(cards), layout.first_place(area) + m.index(place), facing, under, &mut self.order)
                }
                Op::Deal { count, left, from, place, area, facing, target } => {
                    let (from, place, wanted) = (
                        layout.cells + m.index(from),
                        layout.first_place(area) + m.index(place),
                        m.number(count).max(0),
                    );
                    let dealt = wanted.min(m.set(m.contents(from)).len() as i64);
                    if area == Area::Zone && facing != Facing::Usual && from != place {
                        m.deal_to_zone(dealt, from, place, facing == Facing::Up);
                    } else {
                        for _ in 0..dealt {
                            m.put_on(m.top(from), place, area == Area::Cell, facing);
                        }
                    }
                    m.put(left, (wanted - dealt) as u64);
                    if dealt == wanted {
                        at.jump(target);
                    }
                }
                Op::TurnCard { card, up } => m.turn(Bits::single(m.index(card)), up),
                Op::Turn { cards, up } => m.turn(m.set(cards), up),
                Op::SetOwner { card, owner } => m.set_owner(m.index(card), m.get(owner)),
                Op::Shuffle { zone, resume } => {
                    let (zone, order) = (m.index(zone), &mut self.order);
                    order.clear();
                    match (&mut self.chance, self.luck.take()) {
                        (_, Some(Luck::Order(given))) => order.extend(given.into_iter().map(|card| card as u16)),
                        (Some(stream), _) => {
                            order.extend(m.set(m.contents(layout.cells + zone)).iter().map(|card| card as u16));
                            stream.shuffle(order);
                        }
                        _ => pause!(resume, Status::Chance(Chance::Shuffle { zone })),
                    }
                    m.restack(layout.cells + zone, order);
                }
                Op::Pick { to, set, kind, resume } => {
                    let set = m.set(set);
                    let chance =
                        || Chance::Pick { options: Bits::from_words(&set.0), kind: program.picked[usize::from(kind)] };
                    let picked = luck!(resume, chance(), |stream: &mut Stream| set
                        .nth(stream.below(set.len() as u64) as usize)
                        as u64);
                    m.put(to, picked);
                }
                Op::Roll { to, least, most, resume } => {
                    let (least, most) = (m.number(least), m.number(most));
                    let rolled = luck!(resume, Chance::Roll { least, most }, |stream: &mut Stream| (least
                        + stream.below((most - least + 1) as u64) as i64)
                        as u64);
                    m.put(to, rolled);
                }

                Op::BeginTurn { player, next } => {
                    let turns = m.get(VARIABLES + TURN_NUMBER as Reg);
                    if turns >= self.limits.turns {
                        return over(Outcome::Unfinished);
                    }
                    if turns == 0 {
                        m.put(layout::FIRST_PLAYER, u64::from(player) + 1);
                    }
                    m.put(VARIABLES + TURN_NUMBER as Reg, turns + 1);
                    m.put(VARIABLES + ACTIVE as Reg, player.into());
                    m.put(VARIABLES + NEXT_PLAYER as Reg, next.into());
                }
                Op::OfferFan { offer, outer, masks: [a, b], table } => {
                    self.offers.add_fan(offer, m.set(outer), [m.set(a), m.set(b)], &program.tables[table as usize..]);
                }
                Op::OfferAfter { offer, outer, inner } => {
                    fuel -= self.offers.add_after(&m, offer, m.set(outer), m.set(inner));
                    if self.offers.total > LEGAL_MOVES {
                        fail!(Cause::TooManyMoves);
                    }
                }
                Op::Ask { .. } if self.offers.total == 0 => {}
                Op::Ask { player, resume } => {
                    let (made, total) = (m.get(layout::MOVES_MADE), self.offers.total as u64);
                    if made >= self.limits.moves {
                        return over(Outcome::Unfinished);
                    }
                    let Some(bot) = bots.get_mut(usize::from(player)) else {
                        pause!(resume, Status::Decision(player.into()))
                    };
                    m.put(layout::MOVES_MADE, made + 1);
                    m.put(layout::MOVES_OFFERED, m.get(layout::MOVES_OFFERED) + total);
                    at.go_to(self.offers.choose(&mut m, bot.below(total) as usize));
                    fuel = STEPS_PER_MOVE;
                }
                Op::Stuck { player } => {
                    return over(Outcome::Stuck { player: player.into(), site: at.site() });
                }
                Op::Finish { winners, ending } => {
                    return over(Outcome::Ended { winners: m.get(winners) as u16, ending: ending.into() });
                }
                Op::NoResult => fail!(Cause::NoResult),
                // The small steps come here only to fail.
                Op::Add { .. } => fail!(Cause::Formula(Fault::Overflow)),
                Op::Next { .. } | Op::Again { .. } | Op::Spend => fail!(Cause::Formula(Fault::OutOfSteps)),
                Op::Note(note) => return Stop::Note(note, Start::Offset(at.offset(), fuel)),
                _ => unreachable!("it is a small step"),
            }
        }
    }
}
