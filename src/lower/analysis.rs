//! Questions about rules that can be answered by reading them.

use crate::model::rules::{EXPOSED, PLACED, TURNED, Trigger, any_statement};
use crate::model::{Block, Expr, Fold, Model, Node, Prim, Stmt, StmtKind, Type};

/// Whether working this out where the rules would have skipped it can do no harm.
pub fn is_harmless(expr: &Expr) -> bool {
    !expr.any(&mut |part| match &part.node {
        Node::Call(Prim::Add | Prim::Subtract | Prim::Multiply | Prim::Divide | Prim::Modulo, _) => {
            part.ty != Type::PATTERN
        }
        Node::Each(Fold::Sum, ..) | Node::Call(Prim::Try(_) | Prim::Most(_), _) => true,
        _ => part.ty.is_list(),
    })
}

/// Whether the block has an `ask` in it.
pub fn asks(block: &Block) -> bool {
    any_statement(block, &mut |statement| matches!(statement.kind, StmtKind::Ask(_)))
}

/// Whether running the block could set off any effect or reply.
pub fn can_trigger(model: &Model, block: &Block) -> bool {
    let mut runs = |statement: &Stmt| matches!(statement.kind, StmtKind::Run(..) | StmtKind::Resume(..));
    raises_events(model, block) || asks(block) || any_statement(block, &mut runs)
}

/// Whether the block could raise an event that some effect hears.
pub fn raises_events(model: &Model, block: &Block) -> bool {
    any_statement(block, &mut |statement| match &statement.kind {
        StmtKind::Announce(..) => true,
        StmtKind::Put { place, .. } | StmtKind::Deal { to: place, .. } => {
            place.ty == Type::CELL && is_heard(model, PLACED)
        }
        StmtKind::Turn { face_up, .. } => *face_up && is_heard(model, TURNED),
        _ => false,
    })
}

pub fn is_heard(model: &Model, event: usize) -> bool {
    model.effects.iter().any(|effect| [event, EXPOSED].map(Trigger::Event).contains(&effect.trigger))
}

/// Whether running `body` could change what is still to come of `list`.
pub fn is_disturbed(list: &Expr, body: &Block) -> bool {
    let changes = |formula: &Expr| {
        formula.reads_position()
            && any_statement(body, &mut |statement| match &statement.kind {
                StmtKind::Assign { variable, .. } => formula.any(&mut |part| match part.node {
                    Node::Variable(read, _) => read == *variable,
                    _ => matches!(part.node, Node::Call(Prim::Try(_) | Prim::Most(_) | Prim::Visits, _)),
                }),
                StmtKind::Shuffle(_) | StmtKind::SetOwner { .. } => true,
                // These can run other rules, which may change anything.
                StmtKind::Put { .. } | StmtKind::Deal { .. } | StmtKind::Turn { .. } => true,
                StmtKind::Ask(_) | StmtKind::Announce(..) | StmtKind::TakeTurn => true,
                StmtKind::Run(..) | StmtKind::Resume(..) => true,
                StmtKind::Step(..) | StmtKind::Version(..) | StmtKind::Choose(_) => false,
                StmtKind::Throw(..) | StmtKind::Declined(..) | StmtKind::Fail(_) | StmtKind::Remember => false,
                StmtKind::If(..) | StmtKind::While(..) | StmtKind::For(..) => false,
                StmtKind::Let(..) | StmtKind::Pick(..) | StmtKind::Stop | StmtKind::End { .. } => false,
                StmtKind::Show { .. } | StmtKind::Reveal { .. } | StmtKind::Hint { .. } | StmtKind::Say { .. } => false,
            })
    };
    list.ty.is_list()
        && match &list.node {
            Node::Let(_, _, inner) => is_disturbed(inner, body),
            Node::If(_, then, otherwise) => is_disturbed(then, body) || is_disturbed(otherwise, body),
            Node::Call(Prim::Concat, parts) => is_disturbed(&parts[0], body) || changes(&parts[1]),
            Node::Each(_, _, source, each) => is_disturbed(source, body) || changes(each),
            _ => false,
        }
}

/// Whether a list of options could hold the same one twice.
pub fn may_repeat(options: &Expr) -> bool {
    match &options.node {
        _ if !options.ty.is_list() => false,
        Node::Let(_, _, inner) | Node::Each(Fold::Filter, _, inner, _) => may_repeat(inner),
        Node::If(_, then, otherwise) => may_repeat(then) || may_repeat(otherwise),
        Node::Call(Prim::Range | Prim::Subsets, _) | Node::Each(Fold::Groups | Fold::Runs, ..) => false,
        _ => true,
    }
}

pub fn has_secrets(model: &Model) -> bool {
    model.hides_cards() || model.declares_secrets() || model.seals_moves()
}

/// The tests that must all hold, in order.
pub fn conjuncts(condition: &Expr) -> Vec<Expr> {
    match &condition.node {
        Node::And(a, b) => [conjuncts(a), conjuncts(b)].concat(),
        Node::Guard(inner) => conjuncts(inner).into_iter().map(Expr::guarded).collect(),
        _ => vec![condition.clone()],
    }
}
