//! The condition that an illegal move fails, as far as the mover can tell.
//!
//! The true position would give cards away: with `red(card) and face_up(card)`, the part that fails shows a hidden
//! card's colour. So the rule is tried on deals that the mover cannot tell apart, and a part must fail in them all.

use crate::engine::{GameInstance, Imaginer, Move, Rehearser};
use crate::game::Game;
use crate::model::eval::Evaluator;
use crate::model::rules::Action;
use crate::model::{CardId, Expr, Fold, Local, Node, PlayerId, Prim, Value, World};
use crate::source::Span;

const DEALS: usize = 32;

/// The rule that forbids `player` to take the action with these choices: in words, and its place.
pub fn failed_condition(
    game: &Game,
    instance: &GameInstance,
    player: PlayerId,
    action: usize,
    choices: Vec<Value>,
) -> Option<(String, Span)> {
    let model = game.model();
    let deals = Imaginer::lookalikes(instance, player, &Move { action: Some(action), choices }, DEALS);
    deals.first()?;
    let rehearser = Rehearser::new(&game.program);
    let evaluators = deals.iter().map(|(position, chosen)| {
        (Evaluator::new(&model.world, Some(position)).with_trials(&rehearser), &chosen.choices[..])
    });
    Some(match Lookalikes(evaluators.collect(), &model.world).objection(&model.actions[action], player)? {
        Objection::False(span) => (format!("`{}` does not hold", game.sources.text(span)), span),
        Objection::NotIn(choice, span) => {
            (format!("`{}` must be in `{}`", model.locals[choice.0].name, game.sources.text(span)), span)
        }
    })
}

enum Objection {
    False(Span),
    NotIn(Local, Span),
}

/// For each deal, an evaluator and the choices of the move.
struct Lookalikes<'a>(Vec<(Evaluator<'a>, &'a [Value])>, &'a World);

impl Lookalikes<'_> {
    fn objection(&mut self, action: &Action, player: PlayerId) -> Option<Objection> {
        self.0.iter_mut().for_each(|(evaluator, _)| evaluator.bind(action.me, player.into()));
        action.conditions.iter().find_map(|condition| self.first_false(condition)).or_else(|| {
            action.choices.iter().enumerate().find_map(|(number, choice)| {
                let objection = self.why_absent(&choice.options, number, choice.local);
                self.bind(choice.local, number);
                objection
            })
        })
    }

    fn bind(&mut self, local: Local, choice: usize) {
        self.0.iter_mut().for_each(|(evaluator, choices)| evaluator.bind(local, choices[choice].clone()));
    }

    /// Whether in some deal the formula's value passes the test, which is also given the choices.
    fn ever(&mut self, formula: &Expr, test: impl Fn(Value, &[Value]) -> bool) -> bool {
        self.0.iter_mut().any(|(evaluator, choices)| evaluator.eval(formula).is_ok_and(|value| test(value, choices)))
    }

    fn first_false(&mut self, condition: &Expr) -> Option<Objection> {
        if self.ever(condition, |value, _| value.is_true()) {
            return None;
        }
        let part = match &condition.node {
            // The parts of a definition are elsewhere in the file, and mean less than its name does.
            Node::And(a, b)
                if [a, b].iter().all(|part| part.span != condition.span && condition.span.covers(part.span)) =>
            {
                self.first_false(a).or_else(|| self.first_false(b))
            }
            _ => None,
        };
        part.or(Some(Objection::False(condition.span)))
    }

    /// The part of `options` that keeps out the choice with that number and name.
    fn why_absent(&mut self, options: &Expr, number: usize, name: Local) -> Option<Objection> {
        if self.ever(options, |options, choices| options.into_items().contains(&choices[number])) {
            return None;
        }
        let part = match &options.node {
            Node::Each(Fold::Filter, local, source, condition) => self.why_absent(source, number, name).or_else(|| {
                self.bind(*local, number);
                self.first_false(condition)
            }),
            // Any copy stands for its kind.
            Node::Call(Prim::Kinds, cards) => {
                let world = self.1;
                let has_copy = |cards: Value, choices: &[Value]| {
                    !(cards.set() & world.copies_of(world.cards[choices[number].id::<CardId>()].face)).is_empty()
                };
                return (!self.ever(&cards[0], has_copy)).then_some(Objection::NotIn(name, cards[0].span));
            }
            Node::Call(Prim::Union | Prim::Concat, parts) => parts
                .iter()
                .filter_map(|part| self.why_absent(part, number, name))
                .min_by_key(|objection| matches!(objection, Objection::NotIn(..))),
            Node::Otherwise(first, fallback) => {
                let has_some = self.ever(first, |first, _| !first.into_items().is_empty());
                self.why_absent(if has_some { first } else { fallback }, number, name)
            }
            _ => None,
        };
        part.or(Some(Objection::NotIn(name, options.span)))
    }
}
