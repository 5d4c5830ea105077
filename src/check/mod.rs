//! Resolves names and types, and writes out definitions where they are used.
//!
//! After an error it goes on with [`Type::Unknown`], so that one run finds them all.

mod actions;
mod aliases;
mod builtins;
mod cards;
mod collections;
mod components;
mod convert;
mod effects;
mod examples;
mod formulas;
mod geometry;
mod members;
mod names;
mod order;
mod statements;
mod table;
mod zones;

use std::collections::{HashMap, HashSet};

use crate::compose::{Entry, Rulebook};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::load::Bundle;
use crate::model::eval::{Evaluator, Fault};
use crate::model::rules::{Event, LocalInfo, Phase, Turn, any_statement};
use crate::model::{Block, Expr, Local, Model, Node, Stmt, StmtKind, Type, Value, World};
use crate::source::Span;
use crate::syntax::ast::{ExampleLine, Item, ItemKind, Namespace};
use names::Global;

/// `settings` override the files' values. With an example, its own `set` lines do as well.
pub fn check(
    bundle: &Bundle,
    book: &Rulebook,
    settings: &[(String, String)],
    example: Option<&[ExampleLine]>,
) -> Result<Model, Vec<Diagnostic>> {
    let mut checker = Checker {
        bundle,
        book,
        world: World::default(),
        globals: HashMap::new(),
        card_lists: Vec::new(),
        events: Vec::new(),
        actions: book.all(Namespace::Action).collect(),
        endings: Vec::new(),
        winning_endings: HashSet::new(),
        reordered: HashMap::new(),
        locals: Vec::new(),
        possible: HashMap::new(),
        scope: Scope::default(),
        uses: Vec::new(),
        hoisted: None,
        may_take_turns: false,
        depth: 0,
        size: 0,
        used: HashSet::new(),
        errors: Vec::new(),
        warnings: Vec::new(),
    };
    checker.components(settings, example.unwrap_or_default());
    // Without players or cells, most rules would give a second, misleading error.
    if checker.world.players.is_empty()
        || (book.get(Namespace::Board, "board").is_some() && checker.world.board.cells.is_empty())
    {
        return Err(checker.errors);
    }
    // So would any rule that names a card or a column of a table that could not be read.
    let is_in_table = |span: Span| bundle.tables.values().any(|table| table.file == span.file);
    if checker.errors.iter().filter_map(Diagnostic::span).any(is_in_table) {
        return Err(checker.errors);
    }
    checker.rules(example)
}

struct Checker<'a> {
    bundle: &'a Bundle,
    book: &'a Rulebook<'a>,
    world: World,
    globals: HashMap<String, Vec<Global>>,
    /// Each `cards` declaration's faces, with how many copies of each it has.
    card_lists: Vec<Vec<(usize, usize)>>,
    events: Vec<Event>,
    actions: Vec<&'a Entry<'a>>,
    endings: Vec<String>,
    winning_endings: HashSet<usize>,
    /// [`Expr::reordered`] for regions and variables, by the place of their names.
    reordered: HashMap<Span, Span>,
    locals: Vec<LocalInfo>,
    /// The few values that a local can have, where that is known.
    possible: HashMap<Local, Vec<i64>>,
    scope: Scope<'a>,
    /// The definitions being written out, outermost first.
    uses: Vec<Use<'a>>,
    /// Random picks to make before the statement at hand, if this spot allows any.
    hoisted: Option<Block>,
    may_take_turns: bool,
    depth: usize,
    size: usize,
    used: HashSet<Span>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

/// What the rule at hand can see.
#[derive(Clone, Default)]
struct Scope<'a> {
    names: Vec<(String, Expr)>,
    me: Option<Expr>,
    /// The version of the rule, and the values that a bare `previous` passes on.
    entry: Option<&'a Entry<'a>>,
    arguments: Vec<Expr>,
    loops: usize,
    aliases: Vec<aliases::Alias<'a>>,
}

struct Use<'a> {
    item: &'a Item,
    at: Span,
    from_library: bool,
}

impl<'a> Checker<'a> {
    fn rules(mut self, example: Option<&[ExampleLine]>) -> Result<Model, Vec<Diagnostic>> {
        let book = self.book;
        self.declare_events();
        self.check_references();
        let actions: Vec<_> = (0..self.actions.len()).map(|index| self.action(index)).collect();
        let effects = self.effects(&actions);
        let setup = self.sequence(Namespace::Setup, None).unwrap_or_default();
        let span = book.get(Namespace::Turn, "turn").map_or(self.title_span(), |entry| entry.name.span);
        let (me, mover) = self.new_local("me", Type::PLAYER, false, span);
        let body = self.sequence(Namespace::Turn, Some(mover));
        self.may_take_turns = true;
        let play = self.sequence(Namespace::Play, None).unwrap_or_else(|| {
            let take_turn = Stmt { kind: StmtKind::TakeTurn, span };
            vec![Stmt { kind: StmtKind::While(Expr::truth(true, span), vec![take_turn]), span }]
        });
        if body.is_none() && any_statement(&play, &mut |statement| matches!(statement.kind, StmtKind::TakeTurn)) {
            self.report(
                Diagnostic::error(span, "this game does not say what happens in a turn")
                    .hint("add a turn, such as `turn: ask me to play`"),
            );
        }
        let example = example.map(|lines| self.example(lines));
        let used = self.used.clone();
        self.check_unused_definitions();
        if !self.errors.is_empty() {
            return Err(self.errors);
        }
        let schedule = &book.schedule;
        let timings = schedule
            .timings
            .iter()
            .map(|names| names.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join(", "));
        Ok(Model {
            world: self.world,
            houses: book.houses.clone(),
            locals: self.locals,
            size: self.size,
            setup,
            play,
            turn: Turn { me, body: body.unwrap_or_default(), span },
            actions,
            events: self.events,
            effects,
            timings: timings.collect(),
            phases: schedule
                .phases
                .iter()
                .map(|&(name, timing)| Phase { name: name.text.clone(), span: name.span, timing })
                .collect(),
            undecided: schedule.undecided.clone(),
            endings: self.endings,
            winning_endings: self.winning_endings,
            warnings: self.warnings,
            used,
            example,
        })
    }

    fn title_span(&self) -> Span {
        self.bundle
            .units
            .last()
            .and_then(|unit| unit.file.header.as_ref())
            .map(|header| header.title.span)
            .unwrap_or_default()
    }

    fn sequence(&mut self, namespace: Namespace, me: Option<Expr>) -> Option<Block> {
        let entry = self.book.get(namespace, namespace.keyword())?;
        Some(self.in_scope(Scope { me, entry: Some(entry), ..Scope::default() }, |checker| {
            checker.block(entry.item.body().map_or(&[], Vec::as_slice))
        }))
    }

    /// A definition is checked where it is used. One that never is can still have wrong names in it.
    fn check_unused_definitions(&mut self) {
        for entry in self.book.all(Namespace::Define).filter(|entry| !entry.origin.in_library) {
            let (ItemKind::Formula { parameters, .. } | ItemKind::Procedure { parameters, .. }) = &entry.item.kind
            else {
                continue;
            };
            if self.used.contains(&entry.name.span) {
                continue;
            }
            let span = entry.name.span;
            let arguments = vec![Expr::unknown(span); parameters.len()];
            self.scope.me = Some(Expr::unknown(span));
            self.hoisted = Some(Block::new());
            match entry.item.kind {
                ItemKind::Formula { .. } => drop(self.expand_formula(entry, arguments, None, span)),
                _ => drop(self.expand_procedure(entry, arguments, span)),
            }
        }
    }

    fn report(&mut self, error: Diagnostic) {
        self.errors.push(error);
    }

    /// Reports an error and gives the formula that stands in for the wrong one.
    fn fail(&mut self, error: Diagnostic) -> Expr {
        let span = error.span().unwrap_or_default();
        self.report(error);
        Expr::unknown(span)
    }

    /// Like [`Self::fail`], for an error that may be the fault of whoever used the definition.
    fn fail_in_use(&mut self, mut error: Diagnostic) -> Expr {
        let own_use = self.uses.iter().rfind(|one| !one.from_library && one.at != one.item.name.span);
        if let Some(Use { item, at, .. }) = own_use {
            let label = (*at, format!("when `{}` is used here", item.name.text));
            let in_library = self.scope.entry.is_some_and(|entry| entry.origin.in_library);
            error.labels.insert(if in_library { 0 } else { error.labels.len() }, label);
        }
        self.fail(error)
    }

    fn text(&self, span: Span) -> &'a str {
        self.bundle.sources.text(span)
    }

    fn in_scope<T>(&mut self, scope: Scope<'a>, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = check(self);
        self.scope = outer;
        result
    }

    /// Forgets the names that `check` introduces.
    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.scope.names.len();
        let result = check(self);
        self.scope.names.truncate(known);
        self.scope.aliases.retain(|alias| alias.index < known);
        result
    }

    /// For parts that may run never or many times, where a random pick cannot be made up front.
    fn without_chance<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let hoisted = self.hoisted.take();
        let result = check(self);
        self.hoisted = hoisted;
        result
    }

    /// Counts a formula or statement against the limits. Past them it gives `None`.
    fn budgeted<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.size > limits::EXPANDED_SIZE || self.errors.len() >= limits::ERRORS {
            return None;
        }
        if self.size == limits::EXPANDED_SIZE || self.depth == limits::EXPANDED_NESTING {
            self.size = limits::EXPANDED_SIZE + 1;
            let limit = format!("the limits are {} parts, {} deep", limits::EXPANDED_SIZE, limits::EXPANDED_NESTING);
            let span = self.uses.first().map_or(span, |outermost| outermost.at);
            self.report(
                Diagnostic::error(span, "the rules grow too large once their definitions are written out")
                    .label(limit)
                    .hint("keep a value that is used many times in a `let` or a variable"),
            );
            return None;
        }
        self.size += 1;
        self.depth += 1;
        let result = check(self);
        self.depth -= 1;
        Some(result)
    }

    /// A copy of a formula, counted against the size limit.
    fn duplicate(&mut self, expr: &Expr) -> Expr {
        if self.size <= limits::EXPANDED_SIZE {
            self.size = (self.size + expr.size()).min(limits::EXPANDED_SIZE);
        }
        self.budgeted(expr.span, |_| expr.clone()).unwrap_or_else(|| Expr::unknown(expr.span))
    }

    fn new_local(&mut self, name: &str, ty: Type, optional: bool, span: Span) -> (Local, Expr) {
        let local = Local(self.locals.len());
        self.locals.push(LocalInfo { name: name.to_string(), ty });
        (local, Expr { optional, ..Expr::new(Node::Local(local), ty, span) })
    }

    /// Gives something that can stand for `value` many times, adding to `bindings` if it must.
    fn share(&mut self, name: &str, value: Expr, bindings: &mut Vec<(Local, Expr)>) -> Expr {
        if matches!(value.node, Node::Const(_) | Node::Local(_)) || value.ty.is_list() {
            return value;
        }
        let (local, reference) = self.new_local(name, value.ty, value.optional, value.span);
        if let Some(values) = self.possible_values(&value) {
            self.possible.insert(local, values);
        }
        let reordered = value.reordered;
        bindings.push((local, value));
        Expr { reordered, ..reference }
    }

    /// The value of a formula that must be known before play begins.
    fn constant(&mut self, expr: &Expr) -> Option<Value> {
        if expr.any(&mut |part| part.ty == Type::Unknown) {
            return None;
        }
        self.reordered.extend(self.scope.entry.map(|entry| entry.name.span).zip(expr.reordered));
        let (fault, span) = match Evaluator::new(&self.world, None).eval(expr) {
            Ok(value) => return Some(value),
            Err(trouble) => trouble,
        };
        let error = match fault {
            Fault::NotConstant => Diagnostic::error(expr.span, "this must be known before the game starts")
                .also(span, "but this depends on how the game goes")
                .hint("use numbers, settings and the names of cards, cells and players"),
            _ => Diagnostic::error(span, fault.explain(self.text(span))),
        };
        self.report(error);
        None
    }
}
