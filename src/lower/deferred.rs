//! Finds the tests on a move that are so costly that a random player makes them only on the moves that it draws.
//!
//! It goes by the rules' text alone, and no pass has a say, since the candidates decide what a generator draws.

use super::analysis::conjuncts;
use crate::model::rules::Choice;
use crate::model::{Expr, Fold, Local, Node, Prim, Type};

/// The candidates for an action's last choice, and the test that one must then pass.
pub fn split(choice: &Choice) -> Option<(Choice, Expr)> {
    let chosen = Expr::new(Node::Local(choice.local), choice.options.ty.member()?, choice.options.span);
    split_options(&choice.options, &chosen).map(|(options, test)| (Choice { options, ..*choice }, test))
}

fn split_options(options: &Expr, chosen: &Expr) -> Option<(Expr, Expr)> {
    let span = options.span;
    match &options.node {
        Node::Let(local, value, inner) => {
            let (candidates, test) = split_options(inner, chosen)?;
            let within = |formula: Expr| formula.within(vec![(*local, (**value).clone())]);
            Some((within(candidates), within(test)))
        }
        Node::If(condition, then, otherwise) => {
            let sides = [then, otherwise].map(|side| split_options(side, chosen).ok_or(side));
            if sides.iter().all(Result::is_err) {
                return None;
            }
            let [a, b] = sides.map(|side| side.unwrap_or_else(|whole| ((**whole).clone(), Expr::truth(true, span))));
            let either = |a, b| Expr::choose((**condition).clone(), a, b, span);
            Some((either(a.0, b.0), either(a.1, b.1)))
        }
        Node::Each(Fold::Filter, local, source, condition) => {
            let of_chosen = |test: Expr| test.within(vec![(*local, chosen.clone())]);
            if let Some((candidates, earlier)) = split_options(source, chosen) {
                return Some((candidates, earlier.and(of_chosen((**condition).clone()))));
            }
            let mut cheap = conjuncts(condition);
            let costly = cheap.split_off(cheap.iter().position(|test| is_costly(test, &mut vec![*local]))?);
            let source = (**source).clone();
            let candidates = if cheap.is_empty() { source } else { source.filtered(*local, Expr::all(cheap, span)) };
            Some((candidates, of_chosen(Expr::all(costly, span))))
        }
        _ => None,
    }
}

/// Whether it searches the board or tries a move afresh for each candidate. `varying` are the locals that turn on that.
fn is_costly(formula: &Expr, varying: &mut Vec<Local>) -> bool {
    use Prim::{Connected, Distance, Most, Slide, Try, Within};
    let varies = |part: &Expr, varying: &[Local]| varying.iter().any(|&local| part.mentions(local));
    match &formula.node {
        Node::Call(Try(_) | Most(_) | Connected | Distance | Within | Slide, _) => varies(formula, varying),
        Node::Each(_, _, cells, body) if cells.ty == Type::CELLS && varies(body, varying) && body.reads_position() => {
            true
        }
        Node::Let(local, source, body) | Node::Each(_, local, source, body) => {
            if varies(source, varying) {
                varying.push(*local);
            }
            is_costly(source, varying) || is_costly(body, varying)
        }
        other => other.any_child(&mut |part| is_costly(part, varying)),
    }
}
