//! Sets off the rules of cards. For each event, one internal effect finds the cards whose rules apply and runs those.

use super::StmtChecker;
use crate::bits::Bits;
use crate::check::expr::{Reach, joined};
use crate::model::rules::{Action, Effect, EffectKind, Trigger};
use crate::model::{Block, Expr, Local, Node, Stmt, StmtKind, Type, VariableId};
use crate::source::Span;

pub struct CardRule {
    effect: usize,
    span: Span,
    trigger: Trigger,
    /// Its tests include the effect's own condition.
    reach: Reach,
    me: Local,
    /// The first so many of the trigger's values, which may include `this`.
    parameters: Vec<Local>,
    phase: Option<usize>,
}

/// What one dispatcher hears: an event, one action, or the coming of a phase.
type Source = (Trigger, Option<usize>);

/// What a rule adds to a game, to be taken back if no card in the game has the rule.
pub struct Checkpoint {
    size: usize,
    prompts: usize,
    endings: usize,
}

/// For a phase: the effect that runs its cards' rules, and the cards that wait for it.
struct Queue {
    phase: usize,
    effect: usize,
    cards: VariableId,
}

/// A rule as one happening finds it.
struct Due<'r> {
    rule: &'r CardRule,
    /// The cards for which it applies, among those of rules that none of its own cards has.
    layer: Expr,
    /// Whether there are any such.
    is_shared: bool,
}

impl Due<'_> {
    fn cards(&self) -> Expr {
        if self.is_shared { self.rule.reach.cards.clone().overlap(self.layer.clone()) } else { self.layer.clone() }
    }

    fn applies_to(&self, card: &Expr) -> Expr {
        let has_rule = Some(self.rule.reach.cards.clone().has(card.clone())).filter(|_| self.is_shared);
        Expr::all(has_rule.into_iter().chain([self.layer.clone().has(card.clone())]), card.span)
    }
}

/// Puts rules together whose cards are known to differ, so that one set can say for them all which apply.
fn in_layers(rules: &[&CardRule]) -> Vec<Vec<usize>> {
    let mut layers: Vec<(Option<Bits>, Vec<usize>)> = Vec::new();
    for (number, rule) in rules.iter().enumerate() {
        let own = if let Node::Const(cards) = &rule.reach.cards.node { Some(cards.set()) } else { None };
        let fits = |(taken, others): &&mut (Option<Bits>, Vec<usize>)| {
            taken.zip(own).is_some_and(|(taken, own)| (taken & own).is_empty()) && rules[others[0]].phase == rule.phase
        };
        match layers.iter_mut().find(fits) {
            Some((taken, others)) => {
                *taken = taken.zip(own).map(|(taken, own)| taken | own);
                others.push(number);
            }
            None => layers.push((own, vec![number])),
        }
    }
    layers.into_iter().map(|(_, rules)| rules).collect()
}

impl CardRule {
    /// Adds the effect, as one that is run with its card.
    pub fn new(effect: Effect, mut reach: Reach, effects: &mut Vec<Effect>) -> Self {
        let Effect { span, me, phase, trigger, parameters, .. } = effect;
        reach
            .tests
            .extend(Some(effect.condition).filter(|test| !matches!(&test.node, Node::Const(holds) if holds.is_true())));
        effects.push(Effect {
            kind: EffectKind::Card(trigger.clone()),
            trigger: Trigger::Called,
            parameters: [reach.this]
                .into_iter()
                .chain(parameters.iter().copied().filter(|&one| one != reach.this))
                .collect(),
            condition: Expr::all(reach.tests.clone(), span),
            ..effect
        });
        Self { effect: effects.len() - 1, span, trigger, reach, me, parameters, phase }
    }

    /// `values` are the trigger's.
    fn run(&self, card: &Expr, values: &[Expr], me: Expr) -> Stmt {
        let others =
            self.parameters.iter().zip(values).filter(|one| *one.0 != self.reach.this).map(|one| one.1.clone());
        StmtKind::Run(self.effect, [card.clone()].into_iter().chain(others).chain([me]).collect()).at(self.span)
    }

    fn place_of_this(&self) -> Option<usize> {
        self.parameters.iter().position(|&parameter| parameter == self.reach.this)
    }

    fn sources(&self) -> Vec<Source> {
        match &self.trigger {
            Trigger::Before(actions) => actions.iter().map(|&action| (Trigger::Before(vec![action]), None)).collect(),
            Trigger::After(actions) => actions.iter().map(|&action| (Trigger::After(vec![action]), None)).collect(),
            Trigger::Always => vec![(Trigger::Always, self.phase)],
            other => vec![(other.clone(), None)],
        }
    }
}

impl StmtChecker<'_, '_> {
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { size: self.expr.env.budget.size, prompts: self.prompts.count(), endings: self.endings.count() }
    }

    pub fn leave_out(&mut self, since: Checkpoint) {
        self.expr.env.budget.refund(since.size);
        self.prompts.truncate(since.prompts);
        self.endings.truncate(since.endings);
    }

    /// They come after the game's own effects, so the rules of cards do.
    pub fn add_dispatchers(&mut self, rules: &[CardRule], actions: &[Action], effects: &mut Vec<Effect>) {
        self.check_orders();
        if rules.is_empty() {
            return;
        }
        let pending = self.expr.env.internal_variable("pending", None, Type::CARDS);
        let mut queues = Vec::new();
        for phase in 0..self.expr.env.book.schedule.phases.len() {
            let waiting: Vec<&CardRule> = rules.iter().filter(|rule| rule.phase == Some(phase)).collect();
            if !waiting.is_empty() {
                let cards = self.expr.env.internal_variable("waiting", None, Type::CARDS);
                queues.push(Queue { phase, effect: effects.len(), cards });
                effects.push(self.phase_dispatcher(phase, cards, &waiting, pending));
            }
        }
        let mut by_source: Vec<(Source, Vec<&CardRule>)> = Vec::new();
        for (source, rule) in rules.iter().flat_map(|rule| rule.sources().into_iter().map(move |source| (source, rule)))
        {
            match by_source.iter_mut().find(|known| known.0 == source) {
                Some((_, rules)) => rules.push(rule),
                None => by_source.push((source, vec![rule])),
            }
        }
        for ((trigger, phase), rules) in by_source {
            let types_of =
                |action: &Action| action.choices.iter().map(|one| self.expr.env.locals.all[one.local.0].ty).collect();
            let (name, types): (String, Vec<Type>) = match &trigger {
                Trigger::Event(event) => (self.events.all[*event].name.clone(), self.events.all[*event].values.clone()),
                Trigger::Before(one) | Trigger::After(one) => {
                    (actions[one[0]].name.clone(), types_of(&actions[one[0]]))
                }
                Trigger::Always | Trigger::Called => ("the rules of cards".to_string(), Vec::new()),
            };
            let mut effect = Effect { phase, ..self.internal_effect(&name, trigger, rules[0].span) };
            effect.parameters =
                types.into_iter().map(|ty| self.expr.env.new_local("value", ty, false, effect.span).0).collect();
            effect.body = self.dispatch(&effect, &rules, &queues, pending);
            effects.push(effect);
        }
    }

    fn phase_dispatcher(
        &mut self,
        phase: usize,
        waiting: VariableId,
        rules: &[&CardRule],
        pending: VariableId,
    ) -> Effect {
        let (name, span, mut body) = (&self.expr.env.book.schedule.phases[phase].0.text, rules[0].span, Block::new());
        let cards = self.keep("cards", self.expr.env.variable(waiting, None, span), &mut body);
        body.push(self.update(waiting, span, |_| Expr::nothing(Type::CARDS, span)));
        let fallback = self.expr.env.mover(span);
        body.extend(self.in_order(name, cards, pending, &fallback, |_, card| {
            let resume = |rule: &&CardRule| {
                let resume = StmtKind::Resume(rule.effect, card.clone()).at(rule.span);
                match rule.reach.cards.node {
                    Node::Const(_) => Stmt::when(rule.reach.cards.clone().has(card.clone()), vec![resume], rule.span),
                    _ => resume,
                }
            };
            rules.iter().map(resume).collect()
        }));
        Effect { phase: Some(phase), once: true, body, ..self.internal_effect(name, Trigger::Called, span) }
    }

    /// Every rule is tested before any runs.
    fn dispatch(&mut self, dispatcher: &Effect, rules: &[&CardRule], queues: &[Queue], pending: VariableId) -> Block {
        let (env, span, mut block) = (&self.expr.env, dispatcher.span, Block::new());
        let values: Vec<Expr> = dispatcher.parameters.iter().map(|&local| env.local(local, span)).collect();
        let causer = Expr { optional: true, ..env.local(dispatcher.me, span) };
        let fallback =
            if dispatcher.trigger == Trigger::Always { env.mover(span) } else { causer.otherwise(env.mover(span)) };
        let fallback = self.keep("causer", fallback, &mut block);
        let mut immediate = Vec::new();
        for due in self.test(rules, &values, &fallback, &mut block) {
            let rule = due.rule;
            let Some(queue) = queues.iter().find(|queue| Some(queue.phase) == rule.phase) else {
                immediate.push(due);
                continue;
            };
            let (local, card) = self.expr.env.new_local("card", Type::CARD, false, span);
            let wait = vec![
                rule.run(&card, &values, self.expr.env.controller(&card, fallback.clone())),
                self.update(queue.cards, span, |waiting| waiting.plus(card.clone().into_set())),
                StmtKind::Run(queue.effect, vec![fallback.clone()]).at(span),
            ];
            block.push(Stmt::when(
                due.cards().has_members(),
                vec![StmtKind::For(local, due.cards(), wait).at(span)],
                span,
            ));
        }
        let run_all = |card: &Expr, me: Expr| {
            let run = |due: &Due| Stmt::when(due.applies_to(card), vec![due.rule.run(card, &values, me.clone())], span);
            immediate.iter().map(run).collect::<Block>()
        };
        let Some(first) = immediate.first().map(|due| due.rule.place_of_this()) else { return block };
        // They may all be about one card, so that there is nothing to put in order.
        if let Some(place) = first.filter(|_| immediate.iter().all(|due| due.rule.place_of_this() == first)) {
            let me = self.expr.env.controller(&values[place], fallback);
            let me = self.keep("me", me, &mut block);
            return block.into_iter().chain(run_all(&values[place], me)).collect();
        }
        let mut layers: Vec<Expr> = Vec::new();
        immediate.iter().for_each(|due| {
            if !layers.contains(&due.layer) {
                layers.push(due.layer.clone())
            }
        });
        let cards = joined(layers, Type::CARDS, span);
        let cards = self.keep("cards", cards, &mut block);
        let shares = self.by_controller(&cards, &fallback, &mut block);
        let source = dispatcher.name.trim_start_matches("before ");
        block.extend(self.in_order(source, cards, pending, &fallback, |checker, card| {
            let seat = |player: usize| Expr::constant(player, Type::PLAYER, span);
            let or_else = |others, (player, theirs): (usize, &Expr)| {
                Expr::choose(theirs.clone().has(card.clone()), seat(player), others, span)
            };
            let mut each = Block::new();
            let me = checker.keep("me", shares.iter().enumerate().fold(seat(shares.len()), or_else), &mut each);
            each.into_iter().chain(run_all(card, me)).collect()
        }));
        block
    }

    /// The cards that each player but the last controls now. One rule may move a card whose own is still to run.
    fn by_controller(&mut self, cards: &Expr, fallback: &Expr, block: &mut Block) -> Vec<Expr> {
        let (local, card) = self.expr.env.new_local("card", Type::CARD, false, cards.span);
        let (controller, players) =
            (self.expr.env.controller(&card, fallback.clone()), self.expr.env.world.players.len());
        let is_theirs = |player: usize| controller.clone().equals(Expr::constant(player, Type::PLAYER, cards.span));
        (0..players - 1)
            .map(|player| self.keep("theirs", cards.clone().filtered(local, is_theirs(player)), block))
            .collect()
    }

    fn test<'r>(
        &mut self,
        rules: &[&'r CardRule],
        values: &[Expr],
        fallback: &Expr,
        block: &mut Block,
    ) -> Vec<Due<'r>> {
        let (applying, considered): (Vec<Expr>, Vec<_>) =
            rules.iter().map(|rule| self.applying(rule, values, fallback)).unzip();
        let mut all = Vec::new();
        for numbers in in_layers(rules) {
            let cards = joined(
                numbers.iter().map(|&number| applying[number].clone()).collect(),
                Type::CARDS,
                rules[numbers[0]].span,
            );
            let layer = self.keep("due", cards, block);
            all.extend(numbers.iter().map(|&number| {
                (number, Due { rule: rules[number], layer: layer.clone(), is_shared: numbers.len() > 1 })
            }));
        }
        all.sort_by_key(|(number, _)| *number);
        for ((_, Due { rule, layer, .. }), considered) in all.iter().zip(considered) {
            block.extend(
                considered.map(|cards| StmtKind::Declined(rule.effect, cards.minus(layer.clone())).at(rule.span)),
            );
        }
        all.into_iter().map(|(_, due)| due).collect()
    }

    /// The cards for which the rule applies, and those for which a trace should tell that it does not.
    fn applying(&mut self, rule: &CardRule, values: &[Expr], fallback: &Expr) -> (Expr, Option<Expr>) {
        let mut reach = rule.reach.clone();
        let named = rule.parameters.iter().copied().zip(values.iter().cloned()).filter(|one| one.0 != reach.this);
        if let Some(test) = std::mem::take(&mut reach.tests).into_iter().reduce(Expr::and) {
            let test = test.within(named.collect());
            reach.tests = vec![self.expr.controlled(test, reach.this, rule.me, fallback)];
        }
        let (considered, candidates) = match rule.place_of_this().map(|place| values[place].clone().into_set()) {
            Some(card) => (card.clone().overlap(reach.cards.clone()), card.overlap(reach.candidates())),
            None => (reach.candidates(), reach.candidates()),
        };
        let can_decline = !reach.tests.is_empty() || (rule.place_of_this().is_some() && !reach.places.is_empty());
        (reach.among(candidates), can_decline.then_some(considered))
    }
}
