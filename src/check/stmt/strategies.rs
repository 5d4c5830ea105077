//! Strategies: the lines that each inherits, and what a line says of each action.

use super::StmtChecker;
use crate::check::expr::{Nested, answers_to};
use crate::check::resolve::{Candidate, Scope};
use crate::compose::Entry;
use crate::diagnostic::{Diagnostic, counted};
use crate::limits;
use crate::model::rules::Action;
use crate::model::strategy::{Case, Line, Strategy};
use crate::model::{Expr, Type};
use crate::syntax::ast::{self, Advice, ItemKind, Name, Namespace, Wanted};

impl<'a> StmtChecker<'_, 'a> {
    pub fn strategies(&mut self, actions: &[Action]) -> Vec<Strategy> {
        self.expr.env.book.all(Namespace::Strategy).map(|entry| self.strategy(entry, actions)).collect()
    }

    pub fn strategy_number(&mut self, written: &ast::Expr) -> Option<usize> {
        let book = self.expr.env.book;
        let name = Name { text: self.expr.env.text(written.span).to_string(), span: written.span };
        let number = book.all(Namespace::Strategy).position(|entry| entry.name.text == name.text);
        number.or_else(|| self.unknown_strategy(&name))
    }

    fn unknown_strategy<T>(&mut self, name: &Name) -> Option<T> {
        self.report(self.expr.env.book.unknown(Namespace::Strategy, name));
        None
    }

    fn strategy(&mut self, entry: &'a Entry<'a>, actions: &[Action]) -> Strategy {
        self.expr.env.index.refer_to_entry(entry.name.span, entry);
        let mut family = vec![entry.name];
        let (estimates, lines): (Vec<_>, Vec<_>) =
            self.lines(entry, &mut family).into_iter().partition(|line| line.is_estimate);
        // Its own settings come last, so that they hold in the lines that it inherits too.
        let mut scope = Scope::default();
        for name in family.into_iter().rev() {
            let is_its = |setting: &&Entry| setting.holder().is_some_and(|holder| holder.name.text == name.text);
            for setting in self.expr.env.book.all(Namespace::Setting).filter(is_its) {
                let Some(known) = self.expr.env.world.settings.iter().find(|known| known.name == setting.name.text)
                else {
                    continue;
                };
                scope.bind(&setting.item.own_name(), Expr::constant(known.value.clone(), known.ty, setting.name.span));
            }
        }
        let estimate = |advice| self.in_scope(scope.clone(), |checker| checker.case(advice, None, actions));
        let estimate = estimates.into_iter().map(estimate).collect();
        let line = |advice: &Advice| Line { cases: self.cases(advice, &scope, actions) };
        let description = entry.versions().find_map(|version| declaration(version)?.description.as_ref());
        Strategy {
            name: entry.name.text.clone(),
            description: description.map(|text| text.text.clone()),
            span: entry.name.span,
            lines: lines.into_iter().map(line).collect(),
            estimate,
        }
    }

    /// `family` gains the strategies that it extends, nearest first.
    fn lines(&mut self, entry: &'a Entry<'a>, family: &mut Vec<&'a Name>) -> Vec<&'a Advice> {
        let Some(strategy) = declaration(entry) else { return Vec::new() };
        let is_previous = |line: &Advice| line.wanted.action.text == "previous";
        let mut lines = match (&strategy.extends, entry.previous.as_deref()) {
            (_, Some(previous)) if strategy.lines.iter().any(is_previous) => self.lines(previous, family),
            (Some(parent), _) => self.parent(parent, family).map_or(Vec::new(), |parent| self.lines(parent, family)),
            _ => Vec::new(),
        };
        for removed in &strategy.removed {
            let places = self.places_of(removed, &lines);
            places.into_iter().rev().for_each(|place| _ = lines.remove(place));
        }
        let unplaced: Vec<&Advice> = strategy.lines.iter().filter(|line| line.position.is_none()).collect();
        let split = unplaced.iter().position(|line| is_previous(line) && entry.previous.is_some());
        let (before, after) =
            split.map_or((&unplaced[..], &[][..]), |split| (&unplaced[..split], &unplaced[split + 1..]));
        lines = [before, &lines, after].concat();
        // Lines that go after the same one keep the order in which they are written.
        let (after, before): (Vec<_>, Vec<_>) = strategy
            .lines
            .iter()
            .filter_map(|line| Some((line, line.position.as_ref()?)))
            .partition(|(_, position)| position.0);
        let inherited = lines.clone();
        for (line, (is_after, anchor)) in before.into_iter().chain(after.into_iter().rev()) {
            let places = self.places_of(anchor, &inherited);
            let Some(&anchor) = (if *is_after { places.last() } else { places.first() }) else { continue };
            let place = lines.iter().position(|other| std::ptr::eq(*other, inherited[anchor])).unwrap_or_default();
            lines.insert(place + usize::from(*is_after), line);
        }
        lines
    }

    fn parent(&mut self, name: &'a Name, family: &mut Vec<&'a Name>) -> Option<&'a Entry<'a>> {
        let parent = self.expr.env.book.get(Namespace::Strategy, &name.text).or_else(|| self.unknown_strategy(name))?;
        self.expr.env.index.refer_to_entry(name.span, parent);
        let message = match family.iter().any(|member| member.text == name.text) {
            true => format!("the strategy `{}` would extend itself", name.text),
            false if family.len() > limits::EXTENDS_DEPTH => {
                format!("strategies can extend one another {} deep", limits::EXTENDS_DEPTH)
            }
            false => {
                family.push(name);
                return Some(parent);
            }
        };
        self.report(
            Diagnostic::error(name.span, message)
                .hint("in a replacement, the line `previous` stands for the old lines"),
        );
        None
    }

    /// The lines that begin with these words.
    fn places_of(&mut self, wanted: &Wanted, lines: &[&Advice]) -> Vec<usize> {
        let env = &self.expr.env;
        let words = |wanted: &Wanted| {
            let picks = wanted.picks.iter().map(|pick| pick.as_ref().map_or("?", |pick| env.text(pick.span)));
            [wanted.action.text.as_str()].into_iter().chain(picks).map(str::to_lowercase).collect::<Vec<_>>()
        };
        let places: Vec<usize> =
            (0..lines.len()).filter(|&place| words(&lines[place].wanted).starts_with(&words(wanted))).collect();
        if places.is_empty() {
            let text = env.text(wanted.span).trim();
            let error = Diagnostic::error(wanted.span, format!("this strategy has no line `{text}`"));
            self.report(error.suggest_or_list(
                text,
                "lines",
                lines.iter().map(|line| env.text(line.wanted.span).trim()),
            ));
        }
        places
    }

    /// Several actions may answer to its name. It is about those for which it makes sense.
    fn cases(&mut self, advice: &Advice, scope: &Scope<'a>, actions: &[Action]) -> Vec<Case> {
        let (name, written) = (&advice.wanted.action, self.expr.env.actions.clone());
        let answers = |&index: &usize| {
            written.get(index).map_or(actions[index].name == name.text, |entry| answers_to(entry, &name.text))
        };
        let mut named: Vec<Option<usize>> = (0..actions.len()).filter(answers).map(Some).collect();
        named.extend((name.text == "pass").then_some(None));
        let is_in_absent_card = self.prompts.absent.contains(&name.text);
        if named.is_empty() && !is_in_absent_card && !self.expr.is_action(name) {
            let mut known: Vec<&str> = actions.iter().map(|action| action.name.as_str()).chain(["pass"]).collect();
            known.sort_unstable();
            known.dedup();
            let error = Diagnostic::error(name.span, format!("no move begins with `{}`", name.text));
            self.report(
                error
                    .suggest_or_list(&name.text, "moves", known)
                    .hint("a line is written like a move, as in `buy Gold`"),
            );
        }
        let (mut cases, mut first_errors) = (Vec::new(), None);
        for action in named {
            let check =
                |checker: &mut Self| checker.in_scope(scope.clone(), |checker| checker.case(advice, action, actions));
            match self.capturing(check) {
                (case, errors) if errors.is_empty() => cases.push(case),
                (_, errors) => _ = first_errors.get_or_insert(errors),
            }
        }
        if cases.is_empty() && !is_in_absent_card {
            self.expr.env.diagnostics.report_all(first_errors.unwrap_or_default());
        }
        cases
    }

    fn case(&mut self, advice: &Advice, action: Option<usize>, actions: &[Action]) -> Case {
        let (span, Wanted { parameters, picks, .. }) = (advice.span, &advice.wanted);
        let (me, player) = self.expr.env.new_local("me", Type::PLAYER, false, span);
        self.expr.scope.me = Some(player);
        if let Some(&entry) = action.and_then(|action| self.expr.env.actions.get(action)) {
            for (name, variable) in self.expr.action_values(entry) {
                self.expr.scope.bind(name, self.expr.env.filled(variable, span));
            }
        }
        let own = action.map_or(&[][..], |action| &actions[action].choices);
        if parameters.len().max(picks.len()) > own.len() {
            let (name, choices) = (&advice.wanted.action.text, counted(own.len(), "choice"));
            let message = format!("`{name}` has {choices}, but this gives {}", parameters.len().max(picks.len()));
            self.report(Diagnostic::error(advice.wanted.span, message));
        }
        let (mut choices, mut tests) = (Vec::new(), Vec::new());
        for (index, choice) in own.iter().enumerate() {
            let known = &self.expr.env.locals.all[choice.local.0];
            let (name, ty) =
                (parameters.get(index).cloned().unwrap_or(Name { text: known.name.clone(), span }), known.ty);
            let (local, value) = self.expr.env.new_local(&name.text, ty, false, span);
            tests.extend(picks.get(index).and_then(Option::as_ref).map(|pick| self.picked(value.clone(), pick)));
            self.expr.scope.bind(&name, value);
            choices.push(local);
        }
        // A choice on the spot is part of some other rule, and cannot be tried.
        let tried = action.filter(|&action| actions[action].prompt.is_none());
        self.expr.scope.candidate = tried.map(|action| Candidate {
            action,
            player: self.expr.env.local(me, span),
            choices: choices.iter().map(|&choice| self.expr.env.local(choice, span)).collect(),
            awaited: None,
            has_stand_ins: false,
        });
        tests.extend(advice.conditions.iter().map(|condition| self.expr.present(condition, Type::TRUTH)));
        let score = advice.score.as_ref().map_or(Expr::number(0, span), |score| self.expr.present(score, Type::NUMBER));
        Case { action, me, choices, condition: Expr::all(tests, span), score }
    }

    /// Whether the choice is that thing, or one of those things.
    fn picked(&mut self, choice: Expr, written: &ast::Expr) -> Expr {
        let (pick, span) = (self.expr.formula(written, Some(choice.ty)), written.span);
        let is_several =
            pick.ty.member().is_some() || (pick.ty != choice.ty && self.expr.env.converts(pick.ty, Type::CARDS));
        let test = match is_several {
            true => self.expr.membership(choice.at(span), pick, span),
            false => self.expr.equality(choice.at(span), pick, span),
        };
        test.guarded()
    }
}

fn declaration<'a>(entry: &Entry<'a>) -> Option<&'a ast::Strategy> {
    if let ItemKind::Strategy(strategy) = &entry.item.kind { Some(strategy) } else { None }
}
