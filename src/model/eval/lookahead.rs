//! What `afterwards` and `most` mean.

use std::mem::take;

use super::{Evaluated, Evaluator, Fault};
use crate::limits;
use crate::model::expr::Expr;
use crate::model::fingerprint;
use crate::model::trials::Counted;
use crate::model::types::Value;
use crate::source::Span;

impl Evaluator<'_> {
    /// `parts` are those of [`Prim::Try`](crate::model::Prim::Try).
    pub(super) fn afterwards(&mut self, action: usize, parts: &[Expr], span: Span) -> Evaluated {
        let [player, choices @ .., formula] = parts else { unreachable!("a trial has a player and a formula") };
        let player = self.eval(player)?;
        let choices: Vec<Value> = choices.iter().map(|choice| self.eval(choice)).collect::<Evaluated<_>>()?;
        self.after(action, &player, &choices, span, &mut |after| after.eval(formula))
    }

    fn after<T>(
        &mut self,
        action: usize,
        player: &Value,
        choices: &[Value],
        span: Span,
        work: &mut dyn FnMut(&mut Evaluator) -> Evaluated<T>,
    ) -> Evaluated<T> {
        let (position, trials) = self.position.zip(self.trials).ok_or((Fault::NotConstant, span))?;
        self.spend(span)?;
        if self.depth >= limits::TRIAL_DEPTH {
            return Err((Fault::EndlessRun, span));
        }
        let position = trials.after(position, action, player.id(), choices).map_err(|fault| (fault, span))?;
        let (bound, longest) = (take(&mut self.bound), take(&mut self.longest));
        let mut after = Evaluator { position: Some(&position), depth: self.depth + 1, bound, longest, ..*self };
        let result = work(&mut after);
        (self.bound, self.longest) = (after.bound, after.longest);
        (self.steps_left, self.parts_left) = (after.steps_left, after.parts_left);
        result
    }

    pub(super) fn most(&mut self, run: usize, player: &Value, limit: i64, span: Span) -> Evaluated<i64> {
        let (position, trials) = self.position.zip(self.trials).ok_or((Fault::NotConstant, span))?;
        let question = [run as u64, player.one() as u64, limit as u64];
        let key = question.into_iter().fold(fingerprint::whole(self.world, position), fingerprint::mix);
        if let Some(&known) = self.longest.get(&key) {
            return Ok(known);
        }
        let mut search = Search { run, player, limit, span, best: 0 };
        for counted in trials.run(run) {
            let known = self.bound.len();
            self.bind(counted.me, player.clone());
            let outcome = search.action(self, counted);
            self.bound.truncate(known);
            outcome?;
        }
        self.longest.insert(key, search.best);
        Ok(search.best)
    }
}

/// A depth-first search for the longest run, which stops at the first that reaches the limit.
struct Search<'a> {
    run: usize,
    player: &'a Value,
    limit: i64,
    span: Span,
    best: i64,
}

impl Search<'_> {
    fn action(&mut self, evaluator: &mut Evaluator, counted: &Counted) -> Evaluated<()> {
        for condition in &counted.conditions {
            if self.best >= self.limit || !evaluator.eval(condition)?.is_true() {
                return Ok(());
            }
        }
        self.complete(evaluator, counted, &mut Vec::new())
    }

    /// Tries each move that begins with the choices `made`.
    fn complete(&mut self, evaluator: &mut Evaluator, counted: &Counted, made: &mut Vec<Value>) -> Evaluated<()> {
        let &mut Self { run, player, limit, span, best } = self;
        if best >= limit {
            return Ok(());
        }
        let Some((local, options)) = counted.choices.get(made.len()) else {
            let rest = &mut |after: &mut Evaluator| after.most(run, player, limit - 1, span);
            self.best = best.max(1 + evaluator.after(counted.action, player, made, span, rest)?);
            return Ok(());
        };
        for option in evaluator.eval(options)?.into_items() {
            evaluator.bind(*local, option.clone());
            made.push(option);
            self.complete(evaluator, counted, made)?;
            made.pop();
            evaluator.bound.pop();
        }
        Ok(())
    }
}
