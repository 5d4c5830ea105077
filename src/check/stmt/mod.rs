//! Checks the rules that do something: sequences, actions, effects and examples.

mod actions;
mod asks;
mod assignments;
mod card_rules;
mod drawings;
mod effects;
mod endings;
mod events;
mod examples;
mod lasting;
mod moving;
mod ordering;
mod procedures;
mod repetition;
mod secrets;
mod statements;
mod steps;
mod strategies;
mod trials;

use std::collections::HashMap;

use super::env::Environment;
use super::expr::{ExprChecker, Nested};
use super::resolve::Scope;
use crate::compose::Entry;
use crate::diagnostic::{Diagnostic, quoted};
use crate::model::example::Example;
use crate::model::rules::{Phase, Turn, any_statement};
use crate::model::{Block, Expr, Model, StmtKind, Type};
use crate::syntax::ast::{ExampleLine, Name, Namespace};
use asks::Prompts;
use endings::Endings;
use events::Events;

pub struct StmtChecker<'e, 'a> {
    expr: ExprChecker<'e, 'a>,
    events: Events,
    prompts: Prompts,
    /// The steps that are placed against each step, in running order, and whether each comes after it.
    added_steps: HashMap<&'a str, Vec<(bool, &'a Entry<'a>)>>,
    endings: Endings,
    may_take_turns: bool,
}

impl<'e, 'a> Nested<'e, 'a> for StmtChecker<'e, 'a> {
    fn expr(&mut self) -> &mut ExprChecker<'e, 'a> {
        &mut self.expr
    }
}

impl<'e, 'a> StmtChecker<'e, 'a> {
    pub fn new(env: &'e mut Environment<'a>) -> Self {
        Self {
            expr: ExprChecker::new(env, Scope::default()),
            events: Events::default(),
            prompts: Prompts::default(),
            added_steps: HashMap::new(),
            endings: Endings::default(),
            may_take_turns: false,
        }
    }

    /// A model with its rules, and none of what the environment keeps.
    /// With it comes each companion that fits, checked unless it has an error.
    pub fn rules(
        mut self,
        example: Option<&[ExampleLine]>,
        companions: &[Option<&[ExampleLine]>],
    ) -> (Model, Vec<Option<Option<Example>>>) {
        let book = self.expr.env.book;
        self.declare_events();
        book.entries().for_each(|entry| self.refuse_repeats(entry.parameters()));
        self.check_references();
        self.place_steps();
        self.expr.check_modifiers();
        let stats = (0..self.expr.env.stats.declared.len()).map(|stat| self.expr.checked_stat(stat).clone()).collect();
        let mut actions: Vec<_> = (0..self.expr.env.actions.len()).map(|index| self.action(index)).collect();
        let effects = self.effects(&actions);
        let setup = self.sequence(Namespace::Setup, None).unwrap_or_default();
        let (turn, play) = self.turn_and_play();
        actions.extend(self.prompts.take_actions());
        let strategies = self.strategies(&actions);
        let example = example.map(|lines| self.example(lines));
        let mut checked = |lines| match self.capturing(|checker| checker.example(lines)) {
            (example, errors) if errors.is_empty() => Some(example),
            _ => None,
        };
        let companions = companions.iter().map(|lines| lines.map(&mut checked)).collect();
        let used = self.expr.env.index.declarations().clone();
        self.check_unused_definitions();
        self.check_printed_values_are_read();
        let follows = |names: &&[Name]| names.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join(", ");
        let phase = |&(name, timing): &(&Name, usize)| Phase { name: name.text.clone(), span: name.span, timing };

        let model = Model {
            houses: book.houses.clone(),
            setup,
            play,
            turn,
            actions,
            events: self.events.all,
            effects,
            stats,
            strategies,
            timings: book.schedule.timings.iter().map(follows).collect(),
            phases: book.schedule.phases.iter().map(phase).collect(),
            undecided: book.schedule.undecided.clone(),
            endings: self.endings.reasons(),
            winning_endings: self.endings.winning,
            knockouts: self.endings.knockouts,
            edition: self.expr.env.bundle.sources.edition,
            used,
            example,
            ..Model::default()
        };
        let model = repetition::remember_positions(self.expr.env, model);
        (trials::check_trials(self.expr.env, model), companions)
    }

    fn turn_and_play(&mut self) -> (Turn, Block) {
        let env = &mut self.expr.env;
        let span = env.book.get(Namespace::Turn, "turn").map_or(env.title().span, |entry| entry.name.span);
        let (me, mover) = env.new_local("me", Type::PLAYER, false, span);
        let body = self.sequence(Namespace::Turn, Some(mover));
        self.may_take_turns = true;
        let play = self.sequence(Namespace::Play, None).unwrap_or_else(|| {
            self.settled(span)
                .into_iter()
                .chain([StmtKind::While(Expr::truth(true, span), self.take_turn(span)).at(span)])
                .collect()
        });
        if body.is_none() && any_statement(&play, &mut |statement| matches!(statement.kind, StmtKind::TakeTurn)) {
            self.report(
                Diagnostic::error(span, "this game does not say what happens in a turn")
                    .hint("add a turn, such as `turn: ask me to play`"),
            );
        }
        (Turn { me, body: self.with_expiries(body.unwrap_or_default(), me, span), span }, play)
    }

    fn sequence(&mut self, namespace: Namespace, me: Option<Expr>) -> Option<Block> {
        let entry = self.expr.env.book.get(namespace, namespace.keyword())?;
        let scope = Scope { me, entry: Some(entry), ..Scope::default() };
        // Cards may lie in play from the start, or from an example's.
        let start = self.settled(entry.name.span).filter(|_| namespace != Namespace::Turn);
        Some(start.into_iter().chain(self.in_scope(scope, |checker| checker.body_of(entry, false))).collect())
    }

    /// Reports a name that two of a rule's values have, since only one could be reached.
    fn refuse_repeats(&mut self, names: Vec<&Name>) {
        let mut seen = HashMap::new();
        if let Some((first, again)) = names.into_iter().find_map(|name| Some((seen.insert(&name.text, name)?, name))) {
            let error = Diagnostic::error(again.span, format!("two of these are called `{}`", again.text));
            self.report(error.also(first.span, "the first").hint("give one of them another name"));
        }
    }

    /// A value that no rule reads changes nothing, and is likely a slip for a column's name.
    fn check_printed_values_are_read(&mut self) {
        for (name, near) in std::mem::take(&mut self.expr.env.symbols.printed_only) {
            let problem =
                Diagnostic::error(name.span, format!("no table has a column `{}`, and no rule reads it", name.text));
            match self.expr.env.index.declarations().contains(&name.span) {
                true => {}
                false if near.is_empty() => self.expr.env.diagnostics.warnings.push(problem.into_warning()),
                false => self.report(problem.hint(format!("did you mean {}?", quoted(&near, "or")))),
            }
        }
    }

    fn report(&mut self, error: Diagnostic) {
        self.expr.env.report(error);
    }
}
