//! The instructions that search the board. They keep sets in registers, and so are compiled for each width.

use super::shapes::Shapes;
use super::travel::Way;
use crate::bits::Bits;
use crate::bytecode::address::{Offset, Reg};
use crate::bytecode::op::Op;
use crate::bytecode::program::Program;
use crate::engine::state::Words;
use crate::model::NONE;
use crate::model::ids::to_index;

/// Runs one, and gives the offset that it jumps to, if it does.
#[inline(always)]
pub fn run_board_step<const WIDE: bool>(words: &mut Words, program: &Program, op: &Op) -> Option<Offset> {
    #[inline(never)]
    fn apart<const W: usize>(words: &mut Words, program: &Program, op: &Op) -> Option<Offset> {
        run_board_step_in::<W>(words, program, op)
    }
    if !WIDE || program.layout.widths.cells == 1 {
        return run_board_step_in::<1>(words, program, op);
    }
    let wider = [apart::<2>, apart::<3>, apart::<4>, apart::<5>, apart::<6>, apart::<7>, apart::<8>];
    wider[program.layout.cell_words() - 2](words, program, op)
}

/// The same, on a board of `W` words.
#[inline(always)]
pub fn run_board_step_in<const W: usize>(words: &mut Words, program: &Program, op: &Op) -> Option<Offset> {
    let shapes = Shapes::<W> { program };
    let (index, set) = (|reg: Reg| to_index(words[reg.index()]), |reg: Reg| Bits::<W>::read(&words[reg.index()..]));
    let number = |reg: Reg| words[reg.index()] as i64;
    let routes = |reg: Reg| Bits::from_words(&words[reg.index()..][..program.layout.widths.routes.into()]);
    let way = |reg: Reg, by_routes| if by_routes { Way::Routes(routes(reg)) } else { Way::Pattern(index(reg)) };
    let (to, cells) = match *op {
        Op::Spread { to, pattern, cells } => (to, shapes.spread(index(pattern), set(cells))),
        Op::Slide { to, pattern, cell, open } => (to, shapes.slide(index(pattern), index(cell), set(open))),
        Op::Connected { to, pattern, start, cells } => (to, shapes.connected(index(pattern), set(start), set(cells))),
        Op::Along { to, routes: taken, cells } => (to, shapes.along(&routes(taken), set(cells))),
        Op::Within { to, way: by, by_routes, start, open, limit } => {
            (to, shapes.within(&way(by, by_routes), set(start), set(open), number(limit)))
        }
        Op::IfCutOff { pattern, start, cells, goals, beside, when, target } => {
            let reaches = shapes.reaches(index(pattern), set(start), set(cells), set(goals), beside);
            return (reaches != when).then_some(target);
        }
        Op::IfNoLine { cell, cells, length, table, when, target } => {
            return (shapes.has_line(index(cell), set(cells), length, table) != when).then_some(target);
        }
        Op::Line { to, cell, cells } => {
            words[to.index()] = shapes.line(index(cell), set(cells)) as u64;
            return None;
        }
        Op::CellAt { to, column, row } => {
            let [x, y] = [column, row].map(|reg| (number(reg) as i32).saturating_sub(1));
            words[to.index()] = program.model.world.board.at((x, y)).map_or(NONE as u64, |cell| cell as u64);
            return None;
        }
        Op::Distance { to, way: by, by_routes, start, open, goals } => {
            words[to.index()] = shapes.distance(&way(by, by_routes), set(start), set(open), set(goals)) as u64;
            return None;
        }
        _ => unreachable!("it is not about the board"),
    };
    words[to.index()..][..W].copy_from_slice(&cells.0);
    None
}
