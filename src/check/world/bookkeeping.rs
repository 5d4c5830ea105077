//! Declares the stats, and looks through the rules for what else must be kept track of.

use super::WorldBuilder;
use crate::check::env::bookkeeping::{Arrivals, Supply};
use crate::check::env::stats::{DeclaredStat, Expiry, Lasting};
use crate::check::resolve::Meaning;
use crate::compose::Entry;
use crate::load::sheet::cells::as_keyword;
use crate::model::world::{Role, Variable};
use crate::model::{Kind, Type, Value};
use crate::syntax::ast::{ItemKind, Namespace, Stmt, StmtKind, Until, each_statement};

/// Every statement of a rule, however deep.
pub fn statements<'a>(entry: &Entry<'a>) -> impl Iterator<Item = &'a Stmt> + use<'a> {
    let mut found = Vec::new();
    entry.item.body().into_iter().for_each(|body| each_statement(body, &mut |statement| found.push(statement)));
    found.into_iter()
}

impl<'a> WorldBuilder<'_, 'a> {
    pub fn keep_books(&mut self, supply: Option<Supply>) {
        let book = self.env.book;
        self.env.bookkeeping.supply = supply;
        book.all(Namespace::Stat).for_each(|entry| self.declare_stat(entry));
        for statement in book.all_versions().flat_map(statements) {
            let statement = match &statement.kind {
                StmtKind::CallOr(call, own)
                    if call.as_call().is_some_and(|(name, _)| book.definitions(&name.text).next().is_none()) =>
                {
                    own
                }
                _ => statement,
            };
            match &statement.kind {
                StmtKind::Assign(change, until) if let Some((name, _)) = change.target.as_call() => {
                    let stat = self.env.stats.declared.iter().position(|stat| stat.name.text == name.text);
                    let lastings =
                        stat.into_iter().flat_map(|stat| self.expiries(until).into_iter().map(move |one| (stat, one)));
                    for (stat, expiry) in lastings.collect::<Vec<_>>() {
                        self.keep_lasting(stat, expiry, change.operator.is_none());
                    }
                }
                StmtKind::Silence(_, until) => {
                    self.expiries(until).into_iter().for_each(|expiry| self.keep_silence(expiry))
                }
                StmtKind::KnockOut(..) if self.env.bookkeeping.out.is_none() => self.keep_out(),
                _ => {}
            }
        }
        let is_card_rule = |entry: &Entry| {
            matches!(entry.item.namespace, Namespace::Effect | Namespace::Modifier) && entry.holder().is_some()
        };
        let has_lasting = self.env.stats.declared.iter().any(|stat| !stat.lasting.is_empty());
        if has_lasting || !self.env.bookkeeping.silences.is_empty() || book.entries().any(is_card_rule) {
            self.keep_arrivals();
        }
    }

    fn declare_stat(&mut self, entry: &'a Entry<'a>) {
        let stated = entry
            .versions()
            .find_map(|one| if let ItemKind::Stat(stat) = &one.item.kind { stat.per.as_ref() } else { None });
        let (name, per) = (entry.name, stated.map_or(Type::CARD, |word| self.env.named_type(word)));
        let Type::One(per) = per else { return };
        let column = self.property_by_keyword(&as_keyword(&name.text)).filter(|_| per == Kind::Card);
        // It takes the column's name, which `printed` still reaches.
        let globals = self.env.symbols.globals.entry(name.text.clone()).or_default();
        for taken in
            globals.extract_if(.., |global| matches!(global.meaning, Meaning::Property(one) if Some(one) == column))
        {
            self.env.index.refer(name.span, taken.declared);
        }
        let variable = self.env.internal_variable(&name.text, Some(per), Type::NUMBER);
        self.env.world.variables[variable].role = Role::Stat;
        self.env.stats.declared.push(DeclaredStat {
            name: name.clone(),
            per,
            variable,
            column,
            lasting: Vec::new(),
            checked: None,
        });
        self.scope.entry = Some(entry);
        self.declare(name, Meaning::Stat(self.env.stats.declared.len() - 1));
    }

    fn expiries(&self, until: &Option<Until>) -> Vec<Expiry> {
        match until {
            None => vec![Expiry::Never],
            Some(Until::EndOfTurn) => vec![Expiry::EndOfTurn],
            Some(Until::MyNextTurn(_)) => self.env.world.players.keys().map(Expiry::TurnOf).collect(),
            Some(Until::Event(event)) => vec![Expiry::Event(event.text.clone())],
        }
    }

    fn keep_lasting(&mut self, stat: usize, expiry: Expiry, sets: bool) {
        let DeclaredStat { name, per, lasting, .. } = &self.env.stats.declared[stat];
        let (name, per, known) = (name.text.clone(), *per, lasting.iter().position(|one| one.expiry == expiry));
        let place = known.unwrap_or(lasting.len());
        if known.is_none() {
            let holders = self.env.internal_variable(&name, None, Type::Set(per));
            let added = self.env.internal_variable(&name, Some(per), Type::NUMBER);
            self.env.stats.declared[stat].lasting.push(Lasting { expiry, holders, added, set: None });
        }
        if sets && self.env.stats.declared[stat].lasting[place].set.is_none() {
            let [value, time] = [(); 2].map(|()| self.env.internal_variable(&name, Some(per), Type::NUMBER));
            self.env.stats.declared[stat].lasting[place].set = Some((value, time));
        }
    }

    fn keep_silence(&mut self, expiry: Expiry) {
        if self.env.bookkeeping.silences.iter().all(|known| known.0 != expiry) {
            let cards = self.env.internal_variable("silenced", None, Type::CARDS);
            self.env.bookkeeping.silences.push((expiry, cards));
        }
    }

    fn keep_out(&mut self) {
        let is_taken = self.env.world.variables.iter().any(|variable| variable.name == "out");
        let name = if is_taken { "knocked out" } else { "out" }.to_string();
        let out = Variable {
            viewers: None,
            name,
            role: Role::Plain,
            per: None,
            ty: Type::PLAYERS,
            optional: false,
            start: vec![Value::EMPTY],
        };
        self.env.bookkeeping.out = Some(self.env.world.variables.push_and_get_key(out));
    }

    fn keep_arrivals(&mut self) {
        let hears_placing = |entry: &Entry| match &entry.item.kind {
            ItemKind::Effect(effect) => {
                effect.trigger.as_ref().is_some_and(|one| matches!(&*one.source.text, "placed_face_up" | "exposed"))
            }
            _ => false,
        };
        let arrivals = Arrivals {
            present: self.env.internal_variable("in play", None, Type::CARDS),
            is_always_current: !self.env.book.all_versions().any(hears_placing),
            arrived: self.env.internal_variable("arrived", Some(Kind::Card), Type::NUMBER),
            clock: self.env.internal_variable("clock", None, Type::NUMBER),
        };
        self.env.world.variables[arrivals.clock].start = vec![Value::One(1)];
        self.env.world.arrivals = vec![arrivals.present, arrivals.arrived, arrivals.clock];
        (self.env.world.present, self.env.bookkeeping.arrivals) = (Some(arrivals.present), Some(arrivals));
    }
}
