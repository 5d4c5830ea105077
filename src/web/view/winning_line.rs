//! The line or chain that ended a game. The rules say only who won, so it is found from the test that led there.

use crate::bits::Bits;
use crate::engine::{EventKind, Outcome, View};
use crate::model::{Expr, Node, PlaceId, Prim, Stmt, StmtKind};
use crate::session::Session;

/// Its cells, as far as the view has them. It runs through the last piece that was put down.
pub fn winning_line(session: &Session, view: &View) -> Option<Vec<String>> {
    let (model, board) = (session.game().model(), &session.game().model().world.board);
    let Outcome::Ended { ending, .. } = session.instance().outcome()? else { return None };
    let test = model.bodies().find_map(|body| test_before(body, ending, None))?;
    let last = session.last_step().history.iter().rev().find_map(|event| match event.kind {
        EventKind::Moved { to, .. } if to.index() < board.size() => Some(to.index()),
        _ => None,
    })?;
    let owner = |cell: usize| view.piles[PlaceId::new(cell)].last().and_then(|card| card.owner);
    let own: Bits = board.cells.iter().filter(|&cell| owner(last).is_some() && owner(cell) == owner(last)).collect();
    let cells = match test {
        Prim::Line => {
            let along = |&(x, y): &(i32, i32)| (board.slide(last, &[(x, y), (-x, -y)], own) | Bits::single(last)) & own;
            board.axes().iter().map(along).max_by_key(|cells| cells.len())?
        }
        _ => board.connected(Bits::single(last), &board.adjacent(), own),
    };
    Some(cells.iter().map(|cell| board.name(cell)).collect())
}

/// `Line` or `Connected`, if a condition round that ending has one, or a `let` that comes before it.
fn test_before(body: &[Stmt], ending: usize, mut around: Option<Prim>) -> Option<Prim> {
    body.iter().find_map(|statement| match &statement.kind {
        StmtKind::End { ending: own, .. } => around.filter(|_| *own == ending),
        StmtKind::Let(_, value) => {
            around = around.or(test_in(value));
            None
        }
        StmtKind::If(condition, then, otherwise) => {
            test_before(then, ending, test_in(condition).or(around)).or_else(|| test_before(otherwise, ending, None))
        }
        _ => statement.parts().1.into_iter().find_map(|inner| test_before(inner, ending, around)),
    })
}

fn test_in(formula: &Expr) -> Option<Prim> {
    let has = |prim: &Prim| formula.any(&mut |part| matches!(part.node, Node::Call(own, _) if own == *prim));
    [Prim::Line, Prim::Connected].into_iter().find(has)
}
