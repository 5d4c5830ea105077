//! Lowers strategies: for each action, code that finds the first line that is about some of its moves.

use super::Codegen;
use crate::bytecode::address::{Label, Reg};
use crate::bytecode::assembly::Version;
use crate::bytecode::op::Op;
use crate::bytecode::program::{Advice, Note, Rule, Site};
use crate::lower::analysis::conjuncts;
use crate::lower::emit::Lifetime;
use crate::lower::scope::Operand;
use crate::model::Type;
use crate::model::strategy::Case;
use crate::model::{Expr, Node, Value};

impl Codegen<'_> {
    pub fn strategies(&mut self) {
        for (number, strategy) in self.model.strategies.iter().enumerate() {
            self.out.site = Site { rule: Rule::Strategy(number), span: strategy.span };
            let lines = strategy.lines.iter().enumerate();
            let mut cases: Vec<(usize, &Case)> =
                lines.flat_map(|(rank, line)| line.cases.iter().map(move |case| (rank, case))).collect();
            cases.sort_by_key(|(_, case)| case.action);
            let by_action = cases.chunk_by(|a, b| a.1.action == b.1.action);
            let advice = by_action.map(|cases| self.briefly(|this| this.advice(cases))).collect();
            self.out.pools.advice.push(advice);
            let cases: Vec<(usize, &Case)> = strategy.estimate.iter().enumerate().collect();
            let estimate = (!cases.is_empty()).then(|| self.briefly(|this| this.advice(&cases)));
            self.out.pools.estimates.push(estimate);
        }
    }

    /// The cases are all of one action.
    fn advice(&mut self, cases: &[(usize, &Case)]) -> Advice {
        let (action, entry, me) = (cases[0].1.action, self.out.here(), self.out.temporary(Type::PLAYER));
        let choices = self.out.address(self.out.frames.next_temporary);
        let mut types = action.map_or(Vec::new(), |action| self.choice_types(action));
        // The last choice comes as the set of all that go with the earlier ones, so that a line can judge them at once.
        let last = action.and_then(|action| self.model.actions[action].choices.last());
        let options = last.map(|choice| choice.options.ty).filter(|ty| ty.is_set());
        types.splice(types.len() - usize::from(options.is_some()).., options);
        let values: Vec<Operand> = types.into_iter().map(|ty| Operand::Reg(self.out.temporary(ty))).collect();
        self.for_player(&Operand::Reg(me), &mut |this, player| {
            for &(line, case) in cases {
                this.scope[case.me] = Some(Operand::Const(player.into()));
                case.choices.iter().zip(&values).for_each(|(&choice, value)| this.scope[choice] = Some(value.clone()));
                let next = this.out.label();
                this.briefly(|this| match options {
                    Some(options) => this.judge_all(line, case, options, next),
                    None => this.judge_one(line, case, next),
                });
                this.out.place(next);
            }
        });
        self.out.emit(Op::NoResult);
        Advice { action, entry, me, choices, options, first_line: cases[0].0 }
    }

    fn answer(&mut self, line: usize, score: Reg, best: Option<Reg>) {
        self.out.note_in(Note::Answer { line, score, best }, Version::ALL);
    }

    fn judge_one(&mut self, line: usize, case: &Case, next: Label) {
        self.catching(next, |this| {
            this.branch(&case.condition, false, next);
            let score = this.value_reg(&case.score);
            this.answer(line, score, None);
        });
    }

    /// The set of `options` is where the last choice's name points.
    fn judge_all(&mut self, line: usize, case: &Case, options: Type, next: Label) {
        let (Some(&last), width, span) = (case.choices.last(), self.width(options), case.condition.span) else {
            return;
        };
        let (all, offered) = (self.scope.spares()[0], self.scope[last].take());
        self.scope[all] = offered;
        let condition = Expr::all(conjuncts(&case.condition.clone().guarded()), span);
        let matching = Expr::new(Node::Local(all), options, span).filtered(last, condition);
        if let Node::Const(score) = &case.score.node {
            let (set, score) = (self.value_reg(&matching), self.out.constant(score.clone()));
            self.out.emit(Op::IfEmpty { set, when: true, target: next, width });
            return self.answer(line, score, Some(set));
        }
        let (best, highest) = (self.out.temporary(options), self.out.temporary(Type::NUMBER));
        self.out.set(best, Value::EMPTY, options);
        self.out.set(highest, Value::NONE, Type::NUMBER);
        self.each(&matching, Lifetime::Temporary, &mut |this, member| {
            let (ties, skip) = (this.out.label(), this.out.label());
            let score =
                this.with(last, Some(member.clone()), |this| this.catching(skip, |this| this.value_reg(&case.score)));
            this.out.emit(Op::IfLess { a: score, b: highest, when: true, target: skip });
            this.out.emit(Op::IfEqual { a: score, b: highest, when: true, target: ties });
            this.out.emit(Op::Copy { to: highest, from: score });
            this.out.set(best, Value::EMPTY, options);
            this.out.place(ties);
            let member = this.out.reg(&member);
            this.out.emit(Op::Insert { set: best, member, width });
            this.out.place(skip);
        });
        self.out.emit(Op::IfEmpty { set: best, when: true, target: next, width });
        self.answer(line, highest, Some(best));
    }
}
