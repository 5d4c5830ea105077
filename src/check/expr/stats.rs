//! A stat is one formula: its base, then the latest modifier that sets it, then all that add to it, then its bounds.

use super::formulas::joined;
use super::{ExprChecker, Nested};
use crate::check::env::stats::Lasting;
use crate::check::resolve::{Meaning, Scope};
use crate::compose::Entry;
use crate::diagnostic::{Diagnostic, quoted};
use crate::model::stats::{Modifier, Source, Stat};
use crate::model::{Expr, Fold, Kind, Local, Node, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Assignment, ItemKind, Name, Namespace, Operator};

/// With more cards' modifiers than this that set one stat, it pays to ask first whether any applies.
const FEW_SETTERS: usize = 5;

/// A modifier that sets a stat, with the time at which it began. That is negative if it does not apply.
struct Setter {
    time: Expr,
    value: Expr,
}

impl<'a> ExprChecker<'_, 'a> {
    pub fn find_stat(&mut self, name: &Name) -> Option<usize> {
        let found = self.resolver().meanings(name);
        let (stat, declared) = found.globals.iter().find_map(|(_, global)| match global.meaning {
            Meaning::Stat(stat) => Some((stat, global.declared)),
            _ => None,
        })?;
        self.env.index.refer(name.span, declared);
        Some(stat)
    }

    pub fn read_stat(&mut self, stat: usize, subject: &ast::Expr, span: Span) -> Expr {
        let subject = self.present(subject, Type::One(self.env.stats.declared[stat].per));
        match self.env.stats.open.iter().position(|open| open.0 == stat) {
            _ if subject.ty == Type::Unknown => Expr::unknown(span),
            // In its own declaration, its name is the column's.
            _ if matches!(self.env.stats.open.last(), Some((open, None)) if *open == stat) => {
                self.printed_value(stat, subject, span)
            }
            Some(start) => self.fail(self.circle(start, span)),
            None => {
                let Stat { subject: local, value, .. } = self.checked_stat(stat);
                let (local, value) = (*local, value.clone());
                self.env.budget.grow(value.size());
                self.budgeted(span, |_| value.within(vec![(local, subject)]).at(span)).unwrap_or(Expr::unknown(span))
            }
        }
    }

    /// `printed(card.attack)`.
    pub fn printed(&mut self, written: &ast::Expr, span: Span) -> Expr {
        let it = Expr::unknown(span);
        let it = self.scope.local("it").map_or(it, Expr::clone);
        let Some((stat, subjects @ ([] | [_]))) =
            written.as_call().and_then(|(name, of)| Some((self.find_stat(name)?, of)))
        else {
            let error = Diagnostic::error(written.span, "`printed` needs a stat of a card");
            return self.fail(error.hint("for example: `printed(card.attack)`, where the game has `stat attack`"));
        };
        let ty = Type::One(self.env.stats.declared[stat].per);
        let subject = match subjects {
            [subject] => self.present(subject, ty),
            _ if it.ty == ty => it,
            _ => return self.formula(written, None),
        };
        self.printed_value(stat, subject, span)
    }

    fn printed_value(&mut self, stat: usize, subject: Expr, span: Span) -> Expr {
        match self.env.stats.declared[stat].column {
            Some(property) => {
                let value = self.property_of(property, subject, span);
                if self.env.tables.holds_truths(value.ty) { self.as_truth(value) } else { value }
            }
            None => Expr::number(0, span),
        }
    }

    fn circle(&self, start: usize, span: Span) -> Diagnostic {
        let (stats, circle) = (&self.env.stats, &self.env.stats.open[start..]);
        let names: Vec<&String> = circle.iter().map(|open| &stats.declared[open.0].name.text).collect();
        let mut message = match &names[..] {
            [only] => format!("`{only}` depends on itself"),
            _ => format!("{} depend on each other", quoted(&names, "and")),
        };
        let cards: Vec<&String> = circle.iter().filter_map(|open| Some(&open.1.as_ref()?.text)).collect();
        if !cards.is_empty() {
            message += &format!(", through {}", quoted(&cards, "and"));
        }
        let error = Diagnostic::error(span, message).label(format!("this needs the final `{}`", names[0]));
        let pointing = circle.iter().zip(&names).fold(error, |error, ((stat, card), name)| match card {
            Some(card) => error.also(card.span, format!("this changes `{name}`")),
            None => error.also(stats.declared[*stat].name.span, format!("`{name}` is declared here")),
        });
        pointing.hint(format!("for the value without modifiers, write `printed({})`", self.env.text(span)))
    }

    /// Puts its formula together, the first time that it is needed.
    pub fn checked_stat(&mut self, stat: usize) -> &Stat {
        if self.env.stats.declared[stat].checked.is_none() {
            self.env.stats.open.push((stat, None));
            let mut checker = ExprChecker::new(self.env, Scope::default());
            let (checked, errors) = checker.capturing(|checker| checker.stat(stat));
            errors.into_iter().for_each(|error| self.env.diagnostics.report_for_good(error));
            self.env.stats.open.pop();
            self.env.stats.declared[stat].checked = Some(checked);
        }
        self.env.stats.declared[stat].checked.as_ref().expect("it has just been checked")
    }

    fn stat(&mut self, stat: usize) -> Stat {
        let (book, declared) = (self.env.book, &self.env.stats.declared[stat]);
        let (name, per, variable, lasting) =
            (declared.name.clone(), declared.per, declared.variable, declared.lasting.clone());
        let entry = book.get(Namespace::Stat, &name.text).expect("the stat comes from the book");
        let (local, subject) = self.env.new_local("it", Type::One(per), false, name.span);
        let (base, bounds) = self.declaration(entry, &subject);
        self.env.world.variables[variable].ty = base.ty;
        let mut modifiers: Vec<Modifier> = lasting.iter().flat_map(|one| self.given(one, &subject)).collect();
        let mut setters = [lasting.iter().filter_map(|one| self.last_set(one, &subject)).collect(), Vec::new()];
        for entry in book.all(Namespace::Modifier) {
            let ItemKind::Modifier(change) = &entry.item.kind else { continue };
            if change.target.as_call().is_some_and(|(changed, _)| changed.text == name.text) {
                self.env.index.refer(entry.name.span, name.span);
                let modifier = self.modifier(entry, change, &subject, base.ty);
                setters[1].extend(modifier.as_ref().and_then(|modifier| self.newest_source(modifier)));
                modifiers.extend(modifier);
            }
        }
        let value = self.modified(base.clone(), setters, &modifiers, bounds);
        Stat { variable, subject: local, value, base, modifiers }
    }

    /// Its base and bounds. A replacement keeps those that it does not restate.
    fn declaration(&mut self, entry: &'a Entry<'a>, subject: &Expr) -> (Expr, [Option<Expr>; 2]) {
        let versions = || {
            entry
                .versions()
                .filter_map(|one| if let ItemKind::Stat(stat) = &one.item.kind { Some((one, stat)) } else { None })
        };
        self.scope.bind(&Name { text: "it".to_string(), span: subject.span }, subject.clone());
        self.scope.me = Some(subject.clone()).filter(|_| subject.ty == Type::PLAYER);
        let stated = versions().find(|(version, stat)| stat.base.span != version.name.span);
        let (version, stat) = stated.or(versions().next()).expect("it has a declaration");
        self.scope.entry = Some(version);
        let base = self.formula(&stat.base, None);
        self.check_stack(version, base.ty);
        let base = match self.env.converts(base.ty, Type::TRUTH) {
            true => self.convert(base, Type::TRUTH).guarded(),
            false => self.convert(base, Type::NUMBER),
        };
        let base = if base.fallible { base.otherwise(Expr::nothing(Type::NUMBER, subject.span)) } else { base };
        let bounds = [versions().find_map(|one| one.1.least.as_ref()), versions().find_map(|one| one.1.most.as_ref())];
        if let Some(bound) = bounds.into_iter().flatten().find(|_| base.ty == Type::TRUTH) {
            self.report(Diagnostic::error(
                bound.span,
                format!("`{}` is a condition, and so has no bounds", entry.name.text),
            ));
        }
        (base, bounds.map(|bound| bound.map(|bound| self.present(bound, Type::NUMBER))))
    }

    /// What statements have added, and what they have set.
    fn given(&self, lasting: &Lasting, subject: &Expr) -> Vec<Modifier> {
        let (span, words) = (subject.span, lasting.expiry.words(&self.env.world));
        let read = |variable| self.env.variable(variable, Some(subject.clone()), span);
        let has_any = self.env.variable(lasting.holders, None, span).has(subject.clone());
        let modifier = |applies, sets, amount| Modifier { source: Source::Given(words.clone(), applies), sets, amount };
        let is_set = |time| has_any.clone().and(Expr::number(0, span).less_than(read(time)));
        let set = lasting.set.map(|(value, time)| modifier(is_set(time), true, read(value)));
        set.into_iter().chain([modifier(has_any.clone(), false, read(lasting.added))]).collect()
    }

    fn last_set(&self, lasting: &Lasting, subject: &Expr) -> Option<Setter> {
        let (span, time) = (subject.span, lasting.set?.1);
        let Modifier { source: Source::Given(_, applies), amount, .. } = self.given(lasting, subject).remove(0) else {
            return None;
        };
        let time = self.env.variable(time, Some(subject.clone()), span);
        Some(Setter { time: Expr::choose(applies, time, Expr::number(-1, span), span), value: amount })
    }

    /// A card's modifier, unless no card in the game has it.
    fn modifier(&mut self, entry: &'a Entry<'a>, change: &Assignment, subject: &Expr, ty: Type) -> Option<Modifier> {
        let (holder, span, size) = (entry.holder()?, entry.name.span, self.env.budget.size);
        let (me, controller) = self.env.new_local("me", Type::PLAYER, false, span);
        self.scope = Scope { me: Some(controller), entry: Some(entry), ..Scope::default() };
        self.env.stats.open.last_mut()?.1 = Some(Name { text: holder.name.text.clone(), span });
        let mut reach = self.reach(holder, false, span);
        let (name, [targets]) = change.target.as_call()? else { return None };
        let targets = self.formula(targets, Some(subject.ty));
        if targets.is_local(reach.this) && subject.ty == Type::CARD {
            reach.places.insert(0, subject.clone().into_set());
        } else {
            let targets = self.convert(targets, subject.ty.plural()?);
            reach.tests.push(self.contains(targets, subject.clone(), span).guarded());
        }
        if change.value.mentions("it") {
            self.scope.bind(&Name { text: "it".to_string(), span }, subject.clone());
        }
        let (amount, mover) = (self.amount_of(change, name, ty), self.env.mover(span));
        if reach.is_absent() {
            self.env.budget.refund(size);
            return None;
        }
        let tests = Some(std::mem::take(&mut reach.tests)).filter(|tests| !tests.is_empty());
        reach.tests.extend(tests.map(|tests| self.controlled(Expr::all(tests, span), reach.this, me, &mover)));
        let source = Source::Cards(reach.this, reach.among(reach.candidates()));
        Some(Modifier {
            source,
            sets: change.operator.is_none(),
            amount: self.controlled(amount, reach.this, me, &mover),
        })
    }

    /// What a modifier adds or sets, as a number.
    pub fn amount_of(&mut self, change: &Assignment, stat: &Name, ty: Type) -> Expr {
        let span = change.value.span;
        if ty == Type::TRUTH && change.operator.is_some() {
            let error =
                Diagnostic::error(span, format!("`{}` is a condition, so nothing can be added to it", stat.text));
            return self.fail(error.hint("write `= true` or `= false`"));
        }
        let amount = as_number(self.present(&change.value, ty));
        if change.operator == Some(Operator::Subtract) { Expr::number(0, span).minus(amount) } else { amount }
    }

    /// Of several cards that set a stat, the last to come into play.
    fn newest_source(&self, modifier: &Modifier) -> Option<Setter> {
        let Modifier { source: Source::Cards(this, cards), sets: true, amount } = modifier else { return None };
        let (span, arrival) = (cards.span, self.env.arrival(self.env.local(*this, cards.span)));
        let latest = Expr::each(Fold::Max, *this, cards.clone(), arrival.clone(), Type::NUMBER, span);
        let value = match amount.mentions(*this) {
            true => {
                let newest =
                    cards.clone().filtered(*this, arrival.equals(latest.clone().otherwise(Expr::number(0, span))));
                let value = Expr::each(Fold::Max, *this, newest, amount.clone(), Type::NUMBER, span);
                Expr { fallible: amount.fallible, ..value }
            }
            false => amount.clone(),
        };
        Some(Setter { time: latest.otherwise(Expr::number(-1, span)), value })
    }

    /// A value and the time at which it was set, once each of the setters has had its say.
    fn overrule(
        &mut self,
        [mut value, mut latest]: [Expr; 2],
        setters: Vec<Setter>,
        bindings: &mut Vec<(Local, Expr)>,
    ) -> [Expr; 2] {
        for setter in setters {
            let (span, time) = (value.span, self.share("time", setter.time, bindings));
            let is_older = time.clone().less_than(latest.clone());
            value = self.share("value", Expr::choose(is_older.clone(), value, setter.value, span), bindings);
            latest = self.share("time", Expr::choose(is_older, latest, time, span), bindings);
        }
        [value, latest]
    }

    /// `setters` are those that statements give, and those of cards.
    fn modified(
        &mut self,
        base: Expr,
        [given, of_cards]: [Vec<Setter>; 2],
        modifiers: &[Modifier],
        bounds: [Option<Expr>; 2],
    ) -> Expr {
        let (span, ty, mut bindings) = (base.span, base.ty, Vec::<(Local, Expr)>::new());
        let start = [self.share("value", as_number(base), &mut bindings), Expr::number(0, span)];
        let [mut value, latest] = self.overrule(start, given, &mut bindings);
        let sources = modifiers.iter().filter_map(|modifier| match &modifier.source {
            Source::Cards(_, cards) if modifier.sets => Some(cards.clone()),
            _ => None,
        });
        if of_cards.len() <= FEW_SETTERS {
            [value, _] = self.overrule([value, latest], of_cards, &mut bindings);
        } else {
            let (any_applies, mut own) = (joined(sources.collect(), Type::CARDS, span).has_members(), Vec::new());
            let [set, _] = self.overrule([value.clone(), latest], of_cards, &mut own);
            value = self.share("value", Expr::choose(any_applies, set.within(own), value, span), &mut bindings);
        }
        if ty == Type::TRUTH {
            return value.equals(Expr::number(1, span)).within(bindings).guarded();
        }
        let added = |Modifier { source, amount, .. }: &Modifier| match source.clone() {
            Source::Given(_, applies) => Expr::choose(applies, amount.clone(), Expr::number(0, span), span),
            Source::Cards(this, cards) => Expr::each(Fold::Sum, this, cards, amount.clone(), Type::NUMBER, span),
        };
        let start = Expr { optional: false, ..value.clone() };
        let mut total = modifiers.iter().filter(|modifier| !modifier.sets).map(added).fold(start, Expr::plus);
        for (is_least, bound) in [true, false].into_iter().zip(bounds) {
            let Some(bound) = bound else { continue };
            let mut bindings = Vec::new();
            let (sum, bound) = (self.share("total", total, &mut bindings), self.share("bound", bound, &mut bindings));
            let (low, high) = if is_least { (&sum, &bound) } else { (&bound, &sum) };
            total = Expr::choose(low.clone().less_than(high.clone()), bound, sum, span).within(bindings);
        }
        // A card with nothing printed there has no such stat for anything to add to.
        if value.optional {
            let none = Expr::nothing(Type::NUMBER, span);
            total = Expr::choose(value.equals(none.clone()), none, total, span);
        }
        total.within(bindings)
    }

    /// Reports the modifiers that change something other than a stat.
    pub fn check_modifiers(&mut self) {
        for entry in self.env.book.all(Namespace::Modifier) {
            let ItemKind::Modifier(change) = &entry.item.kind else { continue };
            let Some((name, _)) = change.target.as_call() else { continue };
            if self.find_stat(name).is_none() && !self.env.book.is_inactive(Namespace::Stat, &name.text) {
                self.report(self.not_a_stat(name, "changed while a condition holds"));
            }
        }
    }

    pub fn not_a_stat(&self, name: &Name, changed: &str) -> Diagnostic {
        let (text, found) = (&name.text, self.resolver().meanings(name));
        let error = Diagnostic::error(name.span, format!("`{text}` is not a stat, so it cannot be {changed}"));
        match found.globals.first().map(|(_, global)| global) {
            Some(global) if matches!(global.meaning, Meaning::Variable(_)) => {
                error.also(global.declared, "this is a variable").hint("declare it with `stat` in place of `variable`")
            }
            Some(_) => error.hint(format!("to let modifiers change it, add the line `stat {text}`")),
            None => error
                .suggest(text, self.env.stats.declared.iter().map(|stat| &stat.name.text))
                .hint(format!("a stat is declared like this: `stat {text}`")),
        }
    }

    /// The cards, players or cells whose stat a statement changes.
    pub fn subjects_of(&mut self, stat: usize, written: &ast::Expr) -> Expr {
        let per: Kind = self.env.stats.declared[stat].per;
        match self.formula(written, Some(Type::One(per))) {
            one if one.ty == Type::One(per) => one.required(),
            several => self.convert(several, Type::Set(per)),
        }
    }
}

fn as_number(value: Expr) -> Expr {
    let span = value.span;
    match &value.node {
        _ if value.ty != Type::TRUTH => value,
        Node::Const(truth) => Expr::number(truth.one(), span),
        _ => Expr::choose(value, Expr::number(1, span), Expr::number(0, span), span),
    }
}
