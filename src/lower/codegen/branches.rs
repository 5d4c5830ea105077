//! Part of the pass `dispatch`: many `if`s in a row, or one with many `else if`s, that are each about a few cards.

use super::Codegen;
use super::dispatch::Subject;
use crate::lower::emit::Lifetime;
use crate::model::{Node, Stmt, StmtKind};

impl Codegen<'_> {
    /// For `if`s in a row. The body of one could change anything but a local before the next is tested.
    pub fn subjects_of_run(&mut self, run: &[Stmt]) -> Vec<Subject> {
        let considered = if self.may_dispatch(run.len()) { run } else { &[] };
        let guard = |statement: &Stmt| match &statement.kind {
            StmtKind::If(condition, _, otherwise) if otherwise.is_empty() => {
                self.guards().of_condition(condition).filter(|guard| matches!(guard.subject.node, Node::Local(_)))
            }
            _ => None,
        };
        let guards: Vec<_> = considered.iter().map(guard).collect();
        self.subjects(&guards, |this, _, subject| this.value_reg(subject))
    }

    /// Lowers an `if` with all its `else if`s, if those are many and each is about a few cards.
    pub fn chain(&mut self, first: &Stmt) -> bool {
        let (mut links, mut rest) = (Vec::new(), std::slice::from_ref(first));
        while let [statement @ Stmt { kind: StmtKind::If(condition, then, otherwise), .. }] = rest {
            links.push((statement, condition, then));
            rest = otherwise;
        }
        let considered = if self.may_dispatch(links.len()) { &links[..] } else { &[] };
        let guards: Vec<_> = considered.iter().map(|(_, condition, _)| self.guards().of_condition(condition)).collect();
        let subjects = self.subjects(&guards, |this, _, subject| this.value_reg(subject));
        if subjects.is_empty() {
            return false;
        }
        let done = self.out.label();
        self.dispatch(links.len(), &subjects, Lifetime::Temporary, &mut |this, number| {
            let ((statement, condition, then), other, mark) = (links[number], this.out.label(), this.out.frames.mark());
            this.out.site.span = statement.span;
            if number > 0 {
                this.note_reads(statement, &[]);
            }
            this.branch(condition, false, other);
            this.block(then);
            this.out.frames.release(mark);
            this.out.jump(done);
            this.out.place(other);
        });
        self.block(rest);
        self.out.place(done);
        true
    }
}
