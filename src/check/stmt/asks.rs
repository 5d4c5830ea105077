//! Statements that wait for a player: `ask`, and `choose` on the spot.

use std::collections::HashSet;

use super::StmtChecker;
use super::statements::assign;
use crate::check::expr::{Nested, answers_to};
use crate::diagnostic::Diagnostic;
use crate::model::rules::{Action, Ask, Choice, Choose};
use crate::model::{Block, Expr, Local, Stmt, StmtKind, Type, VariableId};
use crate::source::Span;
use crate::syntax::ast::{self, Name, StmtKind as Written};

/// An action for each `choose`, which only names its moves. They are numbered after the game's own.
#[derive(Default)]
pub struct Prompts {
    actions: Vec<Action>,
    /// The names of those that only cards outside the game have.
    pub absent: HashSet<String>,
}

impl Prompts {
    pub fn count(&self) -> usize {
        self.actions.len()
    }

    pub fn truncate(&mut self, count: usize) {
        self.absent.extend(self.actions.drain(count..).map(|action| action.name));
    }

    pub fn take_actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.actions)
    }
}

impl<'a> StmtChecker<'_, 'a> {
    pub fn ask(&mut self, statement: &'a ast::Stmt) -> Block {
        let (Written::Ask { who, actions, may_pass, at_once, otherwise }, span) = (&statement.kind, statement.span)
        else {
            return Block::new();
        };
        let who = self.expr.formula(who, Some(Type::PLAYER));
        let one_by_one = !at_once && who.ty != Type::PLAYER;
        if otherwise.is_some() && (*at_once || one_by_one) && who.ty != Type::Unknown {
            self.report(
                Diagnostic::error(who.span, "`otherwise` goes with asking one player")
                    .hint("ask them one by one: `for player in players: ask player to ...`"),
            );
        }
        let names: Vec<Name> = actions.iter().map(|(name, _)| name.clone()).collect();
        let (offered, mut block) = (self.expr.actions_named(&names), Block::new());
        let mut offered_names = offered.iter().map(|&action| self.expr.env.actions[action].name);
        if let Some(pass) = offered_names.find(|name| *may_pass && name.text == "pass") {
            self.report(
                Diagnostic::error(span, "this offers two moves that are both written `pass`")
                    .also(pass.span, "this action is one of them")
                    .hint("leave out `or pass`, or give the action another name"),
            );
        }
        let outer = self.hand_values(actions, &offered, &mut block);
        // An action may be asked for inside itself, so the values that it had are put back.
        let restore = || outer.iter().map(|(variable, value)| assign(*variable, None, value.clone(), span));
        let declined =
            |checker: &mut Self| otherwise.as_ref().map(|body| restore().chain(checker.block(body)).collect());
        let ask = |checker: &mut Self, who: Expr| {
            let (actions, otherwise) = (offered.clone(), declined(checker));
            StmtKind::Ask(Ask { who, actions, may_pass: *may_pass, at_once: *at_once, otherwise }).at(span)
        };
        block.extend(match *at_once {
            true => {
                let who = self.expr.convert(who, Type::PLAYERS);
                vec![ask(self, self.expr.env.still_in(who))]
            }
            false => self.in_turn(who, span, ask, |checker| declined(checker).unwrap_or_default()),
        });
        block.extend(restore());
        block
    }

    /// Gives each action its values, and returns those that it had.
    fn hand_values(
        &mut self,
        asked: &[(Name, Vec<ast::Expr>)],
        offered: &[usize],
        block: &mut Block,
    ) -> Vec<(VariableId, Expr)> {
        let (mut given, mut outer) = (Vec::new(), Vec::new());
        for entry in offered.iter().map(|&action| self.expr.env.actions[action]).collect::<Vec<_>>() {
            let Some((name, written)) = asked.iter().find(|(name, _)| answers_to(entry, &name.text)) else { continue };
            for (variable, value) in self.expr.values_for(entry, name, written) {
                outer.push((variable, self.keep("outer", self.expr.env.variable(variable, None, name.span), block)));
                given.push(assign(variable, None, self.keep("value", value, block), name.span));
            }
        }
        block.extend(given);
        outer
    }

    /// Asks one player, or several from the active one on. For one who is out, there is `instead`.
    fn in_turn(
        &mut self,
        who: Expr,
        span: Span,
        ask: impl FnOnce(&mut Self, Expr) -> Stmt,
        instead: impl FnOnce(&mut Self) -> Block,
    ) -> Block {
        let one = |checker: &mut Self, player: Expr| {
            let Some(out) = checker.expr.env.out(span) else { return vec![ask(checker, player)] };
            let mut block = Block::new();
            let player = checker.keep("player", player, &mut block);
            block.push(StmtKind::If(out.has(player.clone()), instead(checker), vec![ask(checker, player)]).at(span));
            block
        };
        if who.ty == Type::PLAYER {
            return one(self, who.required());
        }
        self.expr.require_order(&who);
        let (who, (local, player)) =
            (self.expr.convert(who, Type::PLAYERS), self.expr.env.new_local("player", Type::PLAYER, false, span));
        let each = one(self, player);
        self.round_the_table(local, who, self.expr.env.mover(span), each, span)
    }

    pub fn choose(&mut self, written: &'a ast::Choose, span: Span) -> Block {
        let who = match &written.who {
            Some(who) => self.expr.formula(who, Some(Type::PLAYER)),
            None => self.expr.me(written.prompt.span),
        };
        let choose = |checker: &mut Self, who: Expr| {
            let (me, chooser) = checker.expr.env.new_local("me", Type::PLAYER, false, span);
            let outer = checker.expr.scope.me.replace(chooser);
            let (choices, body) = checker.scoped(|checker| {
                (checker.without_chance(|checker| checker.choices(&written.choices)), checker.block(&written.body))
            });
            let otherwise = checker.scoped(|checker| {
                checker.expr.scope.me = outer;
                checker.block(&written.otherwise)
            });
            let name = written.choices[0].bound_name().unwrap_or(&written.prompt);
            let action = checker.prompt(name, &written.prompt.text, me, &choices);
            StmtKind::Choose(Box::new(Choose { who, me, action, choices, may_pass: written.may_pass, body, otherwise }))
                .at(span)
        };
        self.in_turn(who, span, choose, |checker| checker.block(&written.otherwise))
    }

    fn choices(&mut self, written: &[ast::Expr]) -> Vec<Choice> {
        self.expr.limit_choices(written, 0);
        self.refuse_repeats(written.iter().filter_map(ast::Expr::bound_name).collect());
        let choice = |written: &ast::Expr| {
            self.expr.name_of_choice(written)?;
            let binder = self.expr.binder(written, None);
            Some(self.expr.choice(binder.local, binder.things))
        };
        written.iter().filter_map(choice).collect()
    }

    /// The number of the action that names these moves. A definition's `choose` has one for all its uses.
    pub fn prompt(&mut self, name: &Name, question: &str, me: Local, choices: &[Choice]) -> usize {
        let env = &mut self.expr.env;
        let shape = |choices: &[Choice]| choices.iter().map(|one| (one.options.ty, one.by_kind)).collect::<Vec<_>>();
        let actions = &mut self.prompts.actions;
        let known = actions.iter().position(|known| known.span == name.span && shape(&known.choices) == shape(choices));
        match known {
            // Its options now differ from use to use.
            Some(known) => actions[known].choices.iter_mut().for_each(|choice| {
                choice.options = env.new_local("options", choice.options.ty, false, choice.options.span).1
            }),
            None => actions.push(Action {
                name: name.text.clone(),
                span: name.span,
                me,
                conditions: Vec::new(),
                choices: choices.to_vec(),
                body: Block::new(),
                timings: Vec::new(),
                prompt: Some(question.to_string()),
                is_secret: false,
            }),
        }
        env.actions.len() + known.unwrap_or(actions.len() - 1)
    }
}
