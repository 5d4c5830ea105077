//! Writes the notes that say where rules can look at hidden cards, and for how long they can keep what they see.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Codegen;
use crate::bytecode::program::{Binding, Note, Purpose, Question, Reading, Rule, Slot};
use crate::lower::analysis::has_secrets;
use crate::lower::scope::Operand;
use crate::model::rules::{Choice, Effect, any_statement};
use crate::model::secrecy::{Flow, Lasting, Legality, Reread};
use crate::model::{Expr, Local, Model, Node, PlayerId, Stmt, StmtKind, Type};

pub struct Secrets<'m> {
    flow: Flow<'m>,
    hides_cards: bool,
    /// The locals that can stand for cards by name.
    by_name: HashSet<Local>,
    /// That of the innermost loop, which a `stop` has a say in.
    of_loop: Lasting,
    /// By their addresses in the model, since one rule is lowered for each player.
    rereads: HashMap<*const Expr, Arc<Reread>>,
    legalities: HashMap<(usize, *const Choice), Arc<Legality>>,
}

impl<'m> Secrets<'m> {
    pub fn of(model: &'m Model) -> Option<Self> {
        let (by_name, of_loop, rereads, legalities) = Default::default();
        let new =
            || Self { flow: Flow::new(model), hides_cards: model.hides_cards(), by_name, of_loop, rereads, legalities };
        has_secrets(model).then(new)
    }

    /// How long what `scope` does with the local can last, and its last use if that can follow a pause or a shuffle.
    fn reach(&self, local: Local, scope: &[Stmt]) -> (Lasting, Option<usize>) {
        let users = self.flow.dependents(local, scope);
        let last = users.last().copied().filter(|&last| self.flow.can_lose_track(&scope[..=last]));
        (self.of_blocks(users.into_iter().map(|user| &scope[user..=user])), last)
    }

    fn of_blocks<'b>(&self, blocks: impl IntoIterator<Item = &'b [Stmt]>) -> Lasting {
        let of_block = |block: &[Stmt]| {
            let stops = any_statement(block, &mut |statement| matches!(statement.kind, StmtKind::Stop));
            self.flow.of_block(block).max(if stops { self.of_loop } else { Lasting::Moment })
        };
        blocks.into_iter().map(of_block).max().unwrap_or_default()
    }
}

impl<'m> Codegen<'m> {
    fn card_secrets(&self) -> Option<&Secrets<'m>> {
        self.secrets.as_ref().filter(|secrets| secrets.hides_cards)
    }

    /// How long the routine at hand can be under way.
    fn lasting_here(&self) -> Lasting {
        match self.out.site.rule {
            Rule::Play => Lasting::Game,
            Rule::Turn => Lasting::Turn,
            _ => Lasting::Action,
        }
    }

    fn tells_cards_apart(&self, formula: &Expr) -> bool {
        self.card_secrets().is_some_and(|secrets| {
            let is_by_name = |local| secrets.by_name.contains(&local) || self.scope.constant(local).is_some();
            formula.can_tell_cards_apart(&self.model.world, &is_by_name)
        })
    }

    fn bindings<'e>(&self, formulas: impl IntoIterator<Item = &'e Expr>) -> Vec<(Local, Binding)> {
        let mut found: Vec<(Local, Binding)> = Vec::new();
        for formula in formulas {
            formula.any(&mut |part| {
                if let Node::Local(local) = part.node
                    && let Some(operand) = &self.scope[local]
                    && found.iter().all(|(known, _)| *known != local)
                {
                    let ty = self.model.type_of(local);
                    found.push(match *operand {
                        Operand::Const(ref value) => (local, Binding::Fixed(ty, value.clone())),
                        Operand::Reg(reg) => (local, Binding::At(Slot { reg, ty })),
                    });
                }
                false
            });
        }
        found
    }

    /// The formulas must be the model's own.
    fn note_reading(&mut self, formulas: &[&Expr], purpose: Purpose, lasting: impl FnOnce(&Secrets) -> Lasting) {
        let telling: Vec<&Expr> = formulas.iter().copied().filter(|formula| self.tells_cards_apart(formula)).collect();
        let bindings = self.bindings(telling.iter().copied());
        let Some(secrets) = self.secrets.as_mut().filter(|_| !telling.is_empty()) else { return };
        if let Purpose::Naming(local, _) = purpose {
            secrets.by_name.insert(local);
        }
        let lasting = lasting(secrets);
        let reread = |formula: &Expr| {
            secrets.rereads.entry(formula).or_insert_with(|| Arc::new(Reread::new(formula.clone()))).clone()
        };
        let formulas = telling.into_iter().map(reread).collect();
        self.out.aside(Note::Reads(Box::new(Reading { formulas, bindings, lasting, purpose })));
    }

    /// Goes before a statement, whose block goes on with `rest`.
    pub fn note_reads(&mut self, statement: &Stmt, rest: &[Stmt]) {
        if self.card_secrets().is_none() {
            return;
        }
        let ((formulas, blocks), here) = (statement.parts(), self.lasting_here());
        let own = |secrets: &Secrets| secrets.flow.of_statement(statement);
        match &statement.kind {
            // A `while` reads in every round, and a `let` may turn out to be a constant.
            StmtKind::While(..) | StmtKind::Let(..) | StmtKind::Declined(..) | StmtKind::End { .. } => {}
            StmtKind::Choose(choose) => self.note_reading(&[&choose.who], Purpose::Plain, |_| Lasting::Moment),
            StmtKind::Pick(local, _) => self.note_reading(&formulas, Purpose::Plain, |secrets| {
                let (stored, last) = secrets.reach(*local, rest);
                stored.max(if last.is_some() { here } else { Lasting::Moment })
            }),
            StmtKind::If(..) | StmtKind::For(..) => self.note_reading(&formulas, Purpose::Plain, |secrets| {
                let pauses = blocks.iter().any(|block| secrets.flow.can_lose_track(block));
                secrets.of_blocks(blocks.iter().map(|block| &block[..])).max(if pauses {
                    here
                } else {
                    Lasting::Moment
                })
            }),
            StmtKind::Show { .. } => self.note_reading(&formulas, Purpose::Announcing, own),
            StmtKind::Reveal { .. } | StmtKind::Hint { .. } => {
                self.note_reading(&formulas[..1], Purpose::Plain, own);
                self.note_reading(&formulas[1..], Purpose::Announcing, own);
            }
            _ => self.note_reading(&formulas, Purpose::Plain, own),
        }
    }

    /// Lowers a loop, in which a `stop` has a say in the whole `body`.
    pub fn in_secret_loop(&mut self, body: &[Stmt], lower: impl FnOnce(&mut Self)) {
        let here = self.lasting_here();
        let enter = |secrets: &mut Secrets| {
            let pauses = if secrets.flow.can_lose_track(body) { here } else { Lasting::Moment };
            std::mem::replace(&mut secrets.of_loop, secrets.flow.of_block(body).max(pauses))
        };
        let outer = self.secrets.as_mut().map(enter);
        lower(self);
        self.secrets.iter_mut().zip(outer).for_each(|(secrets, outer)| secrets.of_loop = outer);
    }

    pub fn note_loop_condition(&mut self, condition: &Expr) {
        self.note_reading(&[condition], Purpose::Plain, |secrets| secrets.of_loop);
    }

    pub fn note_trigger(&mut self, effect: &Effect) {
        self.note_reading(&[&effect.condition], Purpose::Plain, |secrets| match effect.phase {
            Some(_) => Lasting::Game,
            None => secrets.flow.of_block(&effect.body).max(Lasting::Action),
        });
    }

    /// Goes after a local has been given its value. If that needs a note, gives the last statement of `scope` to use it.
    pub fn note_keeps(&mut self, local: Local, scope: &[Stmt]) -> Option<usize> {
        let (ty, secrets, here) = (self.model.type_of(local), self.card_secrets()?, self.lasting_here());
        let (Type::CARD | Type::CARDS, &Some(Operand::Reg(reg))) = (ty, &self.scope[local]) else { return None };
        let (stored, last) = secrets.reach(local, scope);
        last.inspect(|_| {
            self.out.aside(Note::Keeps { local, cards: Slot { reg, ty }, scope: here, lasting: stored.max(here) })
        })
    }

    /// Goes after a `let`, and gives what [`Self::note_keeps`] does.
    pub fn note_let(&mut self, local: Local, value: &Expr, rest: &[Stmt]) -> Option<usize> {
        if let Some(Operand::Reg(_)) = self.scope[local]
            && self.tells_cards_apart(value)
            && let Some(secrets) = &self.secrets
        {
            let (stored, last) = secrets.reach(local, rest);
            let in_frame = if last.is_some() { self.lasting_here() } else { Lasting::Moment };
            self.note_reading(&[value], Purpose::Naming(local, in_frame), |_| stored.max(in_frame));
        }
        self.note_keeps(local, rest)
    }

    /// Each of the `offered` is an action, with its `me` and its choices.
    pub fn note_question<'c>(&mut self, player: PlayerId, offered: impl Iterator<Item = (usize, Local, &'c [Choice])>) {
        let (model, mut legalities, mut bindings) = (self.model, Vec::new(), Vec::new());
        for (action, me, choices) in offered {
            let formulas =
                || model.actions[action].conditions.iter().chain(choices.iter().map(|choice| &choice.options));
            if !formulas().any(|formula| self.tells_cards_apart(formula)) {
                continue;
            } else if model.actions[action].prompt.is_some() {
                bindings = self.bindings(formulas());
            }
            let known = self.secrets.iter_mut().map(|secrets| secrets.legalities.entry((action, choices.as_ptr())));
            legalities.extend(
                known.map(|one| one.or_insert_with(|| Arc::new(Legality::new(model, action, me, choices))).clone()),
            );
        }
        if self.secrets.is_some() {
            let is_between_actions = matches!(self.out.site.rule, Rule::Play | Rule::Turn);
            self.out.aside(Note::Asking(Box::new(Question { player, legalities, bindings, is_between_actions })));
        }
    }
}
