//! The course of a game: the set-up, turns, moves, effects and endings, in the order in which a player meets them.

use std::collections::BTreeSet;

use super::author::Author;
use super::document::{Block, Rule, heading};
use crate::compose::Entry;
use crate::diagnostic::listed;
use crate::model::rules::{Action, Effect, Phase, any_statement};
use crate::model::{Stmt, StmtKind, Type};
use crate::syntax::ast::{ItemKind, Namespace};

impl Author<'_> {
    /// The set-up, the order of play or the turn.
    pub(super) fn sequence(&self, namespace: Namespace, body: &[Stmt]) -> Vec<Block> {
        let rule = self.book.get(namespace, namespace.keyword()).map(|entry| self.rule(entry));
        let is_worth_telling = rule.is_some() || !self.steps(body).is_empty();
        let rule = self.with_body(Rule { name: String::new(), ..rule.unwrap_or_default() }, body);
        Vec::from_iter(is_worth_telling.then_some(Block::Rule(rule)))
    }

    /// Adds the steps of its body and, if it has no description, an outline of the rest.
    fn with_body(&self, mut rule: Rule, body: &[Stmt]) -> Rule {
        let steps = self.steps(body).into_iter().filter_map(|(name, body)| {
            let step = self.with_body(self.rule(self.book.get(Namespace::Step, name)?), body);
            let is_quoted = |text: &String| {
                rule.source.as_ref().zip(text.lines().next()).is_some_and(|(whole, line)| whole.contains(line))
            };
            Some(Rule { source: step.source.filter(|text| !is_quoted(text)), ..step })
        });
        // An author who describes the whole may leave its steps, which are there for house rules to name.
        let is_telling = |step: &Rule| !step.description.is_empty() || !step.marks.is_empty() || !step.parts.is_empty();
        let steps = steps.filter(|step| rule.description.is_empty() || is_telling(step)).collect();
        rule.parts.splice(0..0, Block::sequence(steps));
        if rule.description.is_empty() {
            each_outside_steps(body, &mut |statement| {
                let sentence = self.sentence(statement);
                rule.outline.extend(sentence.filter(|sentence| !rule.outline.contains(sentence)));
            });
        }
        rule
    }

    /// The outermost ones, each once.
    fn steps<'s>(&self, body: &'s [Stmt]) -> Vec<(&'s str, &'s [Stmt])> {
        let mut steps = Vec::<(&str, &[Stmt])>::new();
        each_outside_steps(body, &mut |statement| match &statement.kind {
            StmtKind::Step(name, body) if steps.iter().all(|(known, _)| known != name) => steps.push((name, body)),
            _ => {}
        });
        steps
    }

    fn sentence(&self, statement: &Stmt) -> Option<String> {
        let model = self.model();
        Some(match &statement.kind {
            StmtKind::TakeTurn => "The players take turns.".to_string(),
            StmtKind::Ask(ask) => {
                let names = ask.actions.iter().map(|&action| model.actions[action].name.replace('_', " "));
                let names: Vec<String> = names.chain(ask.may_pass.then(|| "pass".to_string())).collect();
                let who = if ask.at_once { "The players choose at the same time" } else { "A player makes a move" };
                format!("{who}: {}.", listed(&names, "or"))
            }
            StmtKind::Choose(choose) => format!("A player is asked: {}", model.actions[choose.action].prompt.as_ref()?),
            StmtKind::End { .. } => format!("The game can end here. {}", self.ending(statement)?),
            _ => return None,
        })
    }

    fn ending(&self, statement: &Stmt) -> Option<String> {
        let (model, StmtKind::End { winners, ending, is_loss }) = (self.model(), &statement.kind) else { return None };
        let has_no_winner =
            winners.tabled_values().is_some_and(|values| values.iter().all(|one| one.members().is_empty()));
        let what = match (has_no_winner, is_loss) {
            (true, true) => "Everyone loses",
            (true, false) if model.world.players.len() == 1 => "It is not won",
            (true, false) => "It is a draw",
            _ if model.knockouts.contains(ending) => "A player is out",
            _ if model.world.sides() == 1
                && model.world.players.len() > 1
                && model.winning_endings.contains(ending) =>
            {
                "Everyone wins"
            }
            _ if model.winning_endings.contains(ending) => "A player wins",
            _ => "A player loses",
        };
        Some(format!("{what}: {}.", model.endings[*ending]))
    }

    pub(super) fn endings(&self) -> Vec<Block> {
        let mut sentences = Vec::new();
        self.model().any_statement(|statement| {
            sentences.extend(self.ending(statement).filter(|sentence| !sentences.contains(sentence)));
            false
        });
        Block::paragraphs(sentences)
    }

    /// In the order in which they are first asked for.
    pub(super) fn moves(&self) -> Vec<Block> {
        let (model, mut order) = (self.model(), Vec::new());
        for body in model.bodies() {
            any_statement(body, &mut |statement| {
                if let StmtKind::Ask(ask) = &statement.kind {
                    ask.actions.iter().for_each(|&action| order.extend((!order.contains(&action)).then_some(action)));
                }
                false
            });
        }
        let mut blocks: Vec<Block> =
            order.into_iter().filter_map(|action| self.action(&model.actions[action])).map(Block::Rule).collect();
        let provisos = self.book.entries().filter(|entry| matches!(entry.item.kind, ItemKind::Proviso { .. }));
        blocks.extend(
            provisos.filter(|entry| self.only_action_of(entry).is_none()).map(|entry| Block::Rule(self.proviso(entry))),
        );
        blocks
    }

    fn action(&self, action: &Action) -> Option<Rule> {
        let (model, mut rule) = (self.model(), self.rule(self.book.get(Namespace::Action, &action.name)?));
        let choices = action.choices.iter().map(|choice| &model.locals[choice.local.0]).map(|local| {
            let (kind, name) = (model.world.type_name(local.ty), local.name.replace('_', " "));
            let says_no_more = kind.ends_with(&format!(" {name}")) || (local.ty == Type::NUMBER && name.len() == 1);
            if says_no_more { kind } else { format!("{kind} ({name})") }
        });
        let choices: Vec<String> = choices.filter(|_| rule.description.is_empty()).collect();
        rule.outline.extend((!choices.is_empty()).then(|| format!("Choose {}.", listed(&choices, "and"))));
        let provisos = self.book.entries().filter(|entry| self.only_action_of(entry) == Some(&action.name));
        rule.parts.extend(provisos.map(|entry| Block::Rule(self.proviso(entry))));
        Some(self.with_body(rule, &action.body))
    }

    /// The action that a restriction or an allowance is about, unless it is about a group or several.
    fn only_action_of<'e>(&self, entry: &Entry<'e>) -> Option<&'e String> {
        let ItemKind::Proviso { actions, .. } = &entry.item.kind else { return None };
        let [only] = &actions[..] else { return None };
        self.book.get(Namespace::Action, &only.text).map(|_| &only.text)
    }

    fn proviso(&self, entry: &Entry) -> Rule {
        let (mut rule, ItemKind::Proviso { actions, .. }) = (self.rule(entry), &entry.item.kind) else {
            return self.rule(entry);
        };
        let names: Vec<String> = actions.iter().map(|name| name.text.replace('_', " ")).collect();
        let verb = if entry.item.namespace == Namespace::Restriction { "limits" } else { "adds to" };
        rule.outline.extend(
            rule.description.is_empty().then(|| format!("This {verb} the moves of {}.", listed(&names, "and"))),
        );
        rule
    }

    fn effect(&self, effect: &Effect) -> Option<Rule> {
        let mut rule = self.rule(self.book.get(Namespace::Effect, &effect.name)?);
        rule.outline.extend(
            rule.description
                .is_empty()
                .then(|| format!("It happens {}.", self.overview().trigger(effect).replace('_', " "))),
        );
        Some(self.with_body(rule, &effect.body))
    }

    fn effects(&self, phase: Option<usize>) -> impl Iterator<Item = Block> {
        let effects = self.model().written_effects().map(|(_, effect)| effect);
        let own = effects.filter(move |effect| effect.phase == phase && !effect.is_of_a_card());
        own.filter_map(|effect| self.effect(effect)).map(Block::Rule)
    }

    pub(super) fn timing(&self) -> Vec<Block> {
        let model = self.model();
        let mut blocks: Vec<Block> =
            self.described(&[Namespace::Event, Namespace::Order]).into_iter().map(Block::Rule).collect();
        blocks.extend(self.effects(None));
        for (timing, follows) in model.timings.iter().enumerate() {
            let phases = || model.phases.iter().enumerate().filter(move |(_, phase)| phase.timing == timing);
            let entry = |name: &str| self.book.get(Namespace::Timing, name);
            let is_listed = |entry: &&Entry| matches!(entry.item.kind, ItemKind::Timing { .. });
            let phase = |(number, phase): (usize, &Phase)| {
                let rule = entry(&phase.name).filter(|entry| !is_listed(entry)).map(|entry| self.thing(entry));
                Rule {
                    name: heading(&phase.name),
                    parts: self.effects(Some(number)).collect(),
                    ..rule.unwrap_or_default()
                }
            };
            let whole =
                phases().filter_map(|(_, phase)| entry(&phase.name)).find(is_listed).map(|entry| self.thing(entry));
            blocks.push(Block::Rule(Rule {
                name: format!("After each {}", follows.replace('_', " ")),
                parts: Vec::from_iter(Block::sequence(phases().map(phase).collect())),
                ..whole.unwrap_or_default()
            }));
        }
        blocks
    }

    /// A card's own text is among the components. These are the rules of sets, and those that say more.
    pub(super) fn card_rules(&self) -> Vec<Block> {
        let world = &self.model().world;
        let is_telling = |entry: &&Entry| {
            let Some(holder) = entry.holder().filter(|holder| holder.namespace != Namespace::Strategy) else {
                return false;
            };
            let card = world.find_face(&holder.name.text).and_then(|face| world.copies_of(face).cards().next());
            let has_text = card.is_some_and(|card| !self.faces.content(card).text.is_empty());
            let set =
                self.book.get(Namespace::Cards, &holder.name.text).filter(|_| holder.namespace == Namespace::Cards);
            let is_in_game = card.is_some() || holder.namespace == Namespace::Cards;
            let is_told_elsewhere = has_text || set.is_some_and(|set| self.is_described(set));
            let does_something = matches!(entry.item.namespace, Namespace::Effect | Namespace::Modifier);
            is_in_game
                && entry.item.namespace != Namespace::Action
                && (self.is_described(entry) || entry.origin.house.is_some() || (does_something && !is_told_elsewhere))
        };
        let mut told = BTreeSet::new();
        let rule = |entry: &Entry| {
            let holder = entry.item.holder.as_ref().filter(|_| !self.is_described(entry));
            match holder
                .map(|holder| (holder, self.descriptions().at(holder.name.span)))
                .filter(|(_, words)| !words.is_empty())
            {
                // The words above a block serve for all the rules in it that have none.
                Some((holder, description)) => told.insert(holder.name.span).then(|| Rule {
                    name: heading(&holder.name.text),
                    description,
                    ..self.thing(entry)
                }),
                None => Some(self.rule(entry)),
            }
        };
        self.book.entries().filter(is_telling).filter_map(rule).map(Block::Rule).collect()
    }
}

/// Visits each statement, and goes inside all but steps.
fn each_outside_steps<'s>(body: &'s [Stmt], visit: &mut dyn FnMut(&'s Stmt)) {
    for statement in body {
        visit(statement);
        if !matches!(statement.kind, StmtKind::Step(..)) {
            statement.parts().1.into_iter().for_each(|inner| each_outside_steps(inner, visit));
        }
    }
}
