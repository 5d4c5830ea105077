//! The instructions that only compute and jump. They have a tight loop of their own, so that its few
//! variables stay in the processor's registers.

use crate::bits::Bits;
use crate::bytecode::address::{Label, Offset, Reg};
use crate::bytecode::code::Code;
use crate::bytecode::layout::{self};
use crate::bytecode::op::Op;
use crate::engine::machine::Machine;
use crate::engine::machine::sets;
use crate::engine::moves::MoveList;
use crate::limits::STEPS_PER_MOVE;
use crate::model::Prim;
use crate::model::eval::arithmetic;

/// The next instruction.
pub struct Cursor<'a> {
    code: &'a Code,
    rest: std::slice::Iter<'a, Op>,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub fn new(code: &'a Code) -> Self {
        Self { code, rest: code.ops.iter() }
    }

    #[inline(always)]
    pub fn jump(&mut self, offset: Offset) {
        self.rest = self.code.ops[offset.index()..].iter();
    }

    #[inline(always)]
    fn jump_if(&mut self, condition: bool, offset: Offset) {
        if condition {
            self.jump(offset);
        }
    }

    #[inline(always)]
    pub fn go_to(&mut self, label: Label) {
        self.jump(self.code.labels[label]);
    }

    #[inline(always)]
    pub fn offset(&self) -> Offset {
        Offset::new(self.code.ops.len() - self.rest.len())
    }

    /// Where the instruction just begun came from.
    #[inline(always)]
    pub fn site(&self) -> u32 {
        self.code.sites[self.offset().index() - 1]
    }
}

/// Runs up to an instruction that is not small, or that fails, and gives it.
#[inline(always)]
pub fn run_small_steps<'a, const WIDE: bool>(
    m: &mut Machine<WIDE>,
    at: &mut Cursor<'a>,
    offers: &mut MoveList,
    fuel: &mut i64,
) -> &'a Op {
    loop {
        let op = at.rest.next().expect("code ends in a jump");
        match *op {
            Op::Copy { to, from } => m.put(to, m.get(from)),
            Op::CopySet { to, from, width } => m.fill(to, m.width(width), |m, word| m.word(from, word)),
            Op::Load { to, base, index, stride } => m.put(to, m.get(base.entry(m.index(index), stride.into()))),
            Op::LoadSet { to, base, index, width } => {
                let from = base.entry(m.index(index), m.width(width));
                m.fill(to, m.width(width), |m, word| m.word(from, word));
            }
            Op::Store { base, index, from } => m.put(base.entry(m.index(index), 1), m.get(from)),
            Op::StoreSet { base, index, from, width } => {
                m.fill(base.entry(m.index(index), m.width(width)), m.width(width), |m, word| m.word(from, word))
            }
            Op::Table { to, index, table } => m.put(to, m.program.tables[table as usize + m.index(index)]),
            Op::TableSet { to, index, table, width } => look_up(m, to, table, m.index(index), m.width(width)),
            Op::Grid { to, row, column, columns, table } => {
                look_up(m, to, table, m.index(row) * usize::from(columns) + m.index(column), m.cell_words())
            }
            Op::And { to, a, b, width } => m.fill(to, m.width(width), |m, word| m.word(a, word) & m.word(b, word)),
            Op::Or { to, a, b, width } => m.fill(to, m.width(width), |m, word| m.word(a, word) | m.word(b, word)),
            Op::Minus { to, a, b, width } => m.fill(to, m.width(width), |m, word| m.word(a, word) & !m.word(b, word)),
            Op::OrFour { to, sets } => {
                m.fill(to, m.card_words(), |m, word| sets.iter().fold(0, |all, &set| all | m.word(set, word)))
            }
            Op::Await { queue, cells, due, phase } => {
                m.fill(queue, m.cell_words(), |m, word| m.word(queue, word) | m.word(cells, word));
                m.put(due, m.get(due) | u64::from(!m.is_empty(cells, m.cell_words())) << (phase % 64));
            }
            Op::Shift { to, set, distance, .. } if !WIDE => {
                m.put(to, Bits([m.get(set)]).shifted(m.number(distance) as i32).0[0])
            }
            Op::Shift { to, set, distance, width, set_width } => {
                m.put_set(to, width.into(), &m.set(set, set_width.into()).shifted(m.number(distance) as i32))
            }
            Op::Gate { to, set, test, when, width, test_width } => {
                let mask = if m.is_empty(test, m.width(test_width)) == when { u64::MAX } else { 0 };
                m.fill(to, m.width(width), |m, word| m.word(set, word) & mask);
            }
            Op::Single { to, member, width } => {
                let member = m.index(member);
                m.fill(to, m.width(width), |_, word| u64::from(member / 64 == word) << (member % 64));
            }
            Op::Insert { set, member, .. } => m.mark(set, m.index(member), true),
            Op::Count { to, set, width } => m.put(to, m.count(set, m.width(width)) as u64),
            Op::Kinds { to, cards, starts, ends } => {
                // Taking 1 from each run clears its lowest card. Its end stops the borrow, if it has none.
                let mut borrow = false;
                sets::each_word(m.card_words(), |word| {
                    let lowered;
                    (lowered, borrow) =
                        (m.word(cards, word) | m.word(ends, word)).borrowing_sub(m.word(starts, word), borrow);
                    m.put(to + word, m.word(cards, word) & !lowered);
                });
            }
            Op::End { to, base, place, target } => match m.get(base.entry(m.index(place), layout::NODE_WORDS)) {
                card if card < m.program.layout.cards as u64 => m.put(to, card),
                _ => at.jump(target),
            },
            Op::Jump { target } => at.jump(target),
            Op::IfEqual { a, b, when, target } => at.jump_if((m.get(a) == m.get(b)) == when, target),
            Op::IfLess { a, b, when, target } => at.jump_if((m.number(a) < m.number(b)) == when, target),
            Op::IfSameSet { a, b, when, target, width } => {
                at.jump_if(sets::is_empty(m.width(width), |word| m.word(a, word) ^ m.word(b, word)) == when, target)
            }
            Op::IfContains { set, member, when, target, width } => {
                at.jump_if(((m.index(member) < m.width(width) * 64) & m.has(set, m.index(member))) == when, target)
            }
            Op::IfEmpty { set, when, target, width } => at.jump_if(m.is_empty(set, m.width(width)) == when, target),
            Op::IfDisjoint { a, b, when, target, width } => {
                at.jump_if(sets::is_empty(m.width(width), |word| m.word(a, word) & m.word(b, word)) == when, target)
            }
            Op::Switch { value, first, .. } => at.go_to(first + m.index(value)),
            Op::SwitchNext { set, first, width, .. } => {
                if let Some(member) = m.first(set, m.width(width)) {
                    m.mark(set, member, false);
                    at.go_to(first + member);
                }
            }
            Op::First { to, rest, set, target, width } => {
                m.fill(rest, m.width(width), |m, word| m.word(set, word));
                at.jump_if(!take_first(m, to, rest, m.width(width)), target);
            }
            Op::Call { link, back, target } => {
                m.put_id(link, back);
                at.jump(target);
            }
            Op::Return { link } => at.go_to(m.id(link)),
            Op::Offer { offer, outer, inner, without } => offers.add(m, offer, outer, inner, without),
            Op::IfFewer { a, b, than, when, target, width } => {
                let shared = sets::count(m.width(width), |word| m.word(a, word) & m.word(b, word));
                at.jump_if(((shared as i64) < m.number(than)) == when, target);
            }
            Op::Add { to, a, b } => match arithmetic(Prim::Add, m.number(a), m.number(b)) {
                Ok(sum) => m.put(to, sum as u64),
                Err(_) => return op,
            },
            Op::Next { to, rest, target, width } => {
                if take_first(m, to, rest, m.width(width)) {
                    *fuel -= 1;
                    if *fuel < -STEPS_PER_MOVE {
                        return op;
                    }
                    at.jump(target);
                }
            }
            Op::Spend if *fuel > 0 => *fuel -= 1,
            Op::Again { target } if *fuel > 0 => {
                *fuel -= 1;
                at.jump(target);
            }
            _ => return op,
        }
    }
}

#[inline(always)]
fn look_up<const WIDE: bool>(m: &mut Machine<WIDE>, to: Reg, table: u32, index: usize, width: usize) {
    let set = &m.program.tables[table as usize + index * width..][..width];
    m.fill(to, width, |_, word| set[word]);
}

/// Moves the least member of `rest` to `to`, if there is one.
#[inline(always)]
fn take_first<const WIDE: bool>(m: &mut Machine<WIDE>, to: Reg, rest: Reg, width: usize) -> bool {
    let Some(member) = m.first(rest, width) else { return false };
    let word = rest + member / 64;
    m.put(word, m.get(word) & (m.get(word) - 1));
    m.put_id(to, member);
    true
}
