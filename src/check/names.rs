//! What a name means where it stands, and the writing out of definitions.

use std::sync::Arc;

use super::builtins::BUILT_INS;
use super::{Checker, Scope, Use};
use crate::compose::Entry;
use crate::diagnostic::{Diagnostic, counted};
use crate::model::{Block, Expr, Fold, Kind, Local, NONE, Node, Type, Value};
use crate::source::Span;
use crate::syntax::ast::{self, ItemKind, Name, Namespace};

#[derive(Clone)]
pub struct Global {
    pub meaning: Meaning,
    pub declared: Span,
}

#[derive(Clone)]
pub enum Meaning {
    Constant(Value, Type),
    /// A zone or region of which each player has one.
    PerPlayer(Arc<[Value]>, Type),
    Variable(usize),
    Property(usize),
    CardList(usize),
}

impl<'a> Checker<'a> {
    pub fn declare(&mut self, name: &Name, meaning: Meaning) {
        self.globals.entry(name.text.clone()).or_default().push(Global { meaning, declared: name.span });
    }

    pub fn bind(&mut self, name: &Name, value: Expr) {
        self.scope.names.push((name.text.clone(), value));
    }

    pub fn local(&self, name: &str) -> Option<&Expr> {
        self.scope.names.iter().rfind(|(bound, _)| bound == name).map(|(_, value)| value)
    }

    /// The definition of that name. A library keeps its own, even where a game has another.
    pub fn definition(&self, name: &str) -> Option<&'a Entry<'a>> {
        if name == "previous"
            && let Some(previous) = self.scope.entry.and_then(|entry| entry.previous.as_deref())
        {
            return Some(previous);
        }
        let entry = self.book.get(Namespace::Define, name)?;
        let in_library = self.scope.entry.is_some_and(|user| user.origin.in_library);
        Some(entry.original().shadowed.as_deref().filter(|_| in_library).unwrap_or(entry))
    }

    /// The type of a global on its own, or `None` if it needs something to be applied to.
    fn bare_type(&self, global: &Global) -> Option<Type> {
        match global.meaning {
            Meaning::Constant(_, ty) => Some(ty),
            Meaning::Variable(variable) => Some(&self.world.variables[variable])
                .filter(|variable| variable.per.is_none())
                .map(|variable| variable.ty),
            Meaning::Property(property) => {
                Some(self.world.properties[property].kind).filter(|kind| *kind != Kind::Number).map(Type::Set)
            }
            Meaning::CardList(_) => Some(Type::CARDS),
            Meaning::PerPlayer(..) => None,
        }
    }

    fn globals_named(&self, name: &str) -> &[Global] {
        self.globals.get(name).map_or(&[], Vec::as_slice)
    }

    /// The globals of that name that are applied to something, as `rank` is to a card.
    pub fn applied_globals(&self, name: &str) -> impl Iterator<Item = &Global> {
        self.globals_named(name).iter().filter(|global| {
            self.subject_of(global).is_some() || matches!(global.meaning, Meaning::Constant(_, Type::PATTERN))
        })
    }

    fn applied_global(&self, name: &str) -> Option<Global> {
        self.applied_globals(name).next().cloned()
    }

    /// The kind of thing that has one each of this global.
    pub fn subject_of(&self, global: &Global) -> Option<Type> {
        match global.meaning {
            Meaning::Property(_) => Some(Type::CARD),
            Meaning::PerPlayer(..) => Some(Type::PLAYER),
            Meaning::Variable(variable) => self.world.variables[variable].per.map(Type::One),
            _ => None,
        }
    }

    /// Of several globals with one name, the one for that `subject`: `points` may be a card's and a player's.
    fn global_for(&mut self, name: &str, subject: &ast::Expr) -> Option<Global> {
        if self.applied_globals(name).count() < 2 {
            return self.applied_global(name);
        }
        let (errors, hoisted) = (self.errors.len(), self.hoisted.as_ref().map(Vec::len));
        let ty = self.formula(subject, None).ty;
        // The subject is checked again, and must not count twice. Running out of room is told only once.
        if self.size <= crate::limits::EXPANDED_SIZE {
            self.errors.truncate(errors);
        }
        self.hoisted.iter_mut().zip(hoisted).for_each(|(picks, length)| picks.truncate(length));
        let is_for = |ty: Type| {
            self.applied_globals(name)
                .find(|global| self.subject_of(global).is_some_and(|own| own.plural() == ty.plural()))
        };
        let through_team = || is_for(Type::TEAM).filter(|_| ty == Type::PLAYER);
        is_for(ty).or_else(through_team).cloned().or_else(|| self.applied_global(name))
    }

    /// Where the name is declared as a value that belongs to nothing.
    pub fn plain_declaration(&self, name: &str) -> Option<Span> {
        let global = self.globals_named(name).iter().find(|global| self.subject_of(global).is_none());
        let definition = || self.definition(name).filter(|entry| parameters(entry).is_empty());
        global.map(|global| global.declared).or_else(|| definition().map(|entry| entry.name.span))
    }

    /// Whether each player has a zone or region of that name.
    pub fn is_per_player(&self, name: &str) -> bool {
        self.applied_global(name).is_some_and(|global| matches!(global.meaning, Meaning::PerPlayer(..)))
    }

    /// A name on its own. Where several things have it, the type that is `wanted` decides.
    pub fn name(&mut self, name: &Name, wanted: Option<Type>) -> Expr {
        let Name { text, span } = name;
        if let Some(value) = self.local(text).cloned() {
            return self.duplicate(&value).at(*span);
        }
        if self.is_declared_for_it(text)
            && self.plain_declaration(text).is_none()
            && let Some(value) = self.of_it(name, wanted)
        {
            return value;
        }
        let candidates =
            || self.globals_named(text).iter().filter_map(|global| Some((global, self.bare_type(global)?)));
        let fitting = wanted.and_then(|wanted| {
            candidates()
                .find(|(_, ty)| *ty == wanted)
                .or_else(|| candidates().find(|(_, ty)| ty.plural() == wanted.plural() || self.converts(*ty, wanted)))
        });
        let definition = self.definition(text).filter(|entry| text == "previous" || parameters(entry).is_empty());
        if let Some(entry) = definition.filter(|_| fitting.is_none()) {
            let arguments = if text == "previous" { self.scope.arguments.clone() } else { Vec::new() };
            return self.expand_formula(entry, arguments, wanted, *span);
        }
        if let Some((global, ty)) = fitting.or_else(|| candidates().next()).map(|(global, ty)| (global.clone(), ty)) {
            self.used.insert(global.declared);
            let value = match global.meaning {
                Meaning::Constant(value, _) => Expr::constant(value, ty, *span),
                Meaning::Variable(variable) => self.variable(variable, None, *span),
                Meaning::Property(property) => Expr::constant(self.world.every(Kind::Value(property)), ty, *span),
                Meaning::CardList(list) => {
                    let listed = |face| self.card_lists[list].iter().any(|&(other, _)| other == face);
                    Expr::constant(self.world.cards_where(|card| listed(card.face)), ty, *span)
                }
                Meaning::PerPlayer(..) => unreachable!("it has no bare type"),
            };
            return Expr { reordered: self.reordered.get(&global.declared).copied(), ..value };
        }
        if BUILT_INS.iter().any(|built_in| built_in.is(text, 0)) {
            return self.built_in(name, &[], *span);
        }
        let (face, cell) = (self.world.find_face(text), self.world.board.find(text));
        match (face, cell) {
            (Some(face), _) if cell.is_none() || wanted.and_then(Type::plural) != Some(Type::CELLS) => {
                self.card_literal(face, *span)
            }
            (_, Some(cell)) => Expr::constant(cell, Type::CELL, *span),
            _ => self.of_it(name, wanted).unwrap_or_else(|| self.unresolved(name, 0)),
        }
    }

    /// A card's name means the card, or all its copies if the game has several.
    fn card_literal(&self, face: usize, span: Span) -> Expr {
        let copies = self.world.cards_where(|card| card.face == face);
        match copies.len() {
            0 | 1 => Expr::constant(copies.first(), Type::CARD, span),
            _ => Expr::constant(copies, Type::CARDS, span),
        }
    }

    pub fn variable(&self, variable: usize, index: Option<Expr>, span: Span) -> Expr {
        let declared = &self.world.variables[variable];
        Expr {
            optional: declared.optional,
            ..Expr::new(Node::Variable(variable, index.map(Box::new)), declared.ty, span)
        }
    }

    /// The variable of that name that is kept per something, or not.
    pub fn find_variable(&mut self, name: &str, indexed: bool) -> Option<usize> {
        let is_it = |variable: usize| self.world.variables[variable].per.is_some() == indexed;
        let (variable, declared) = self.globals_named(name).iter().find_map(|global| match global.meaning {
            Meaning::Variable(variable) if is_it(variable) => Some((variable, global.declared)),
            _ => None,
        })?;
        self.used.insert(declared);
        Some(variable)
    }

    /// `name(arguments)`, or equally `first.name(others)`.
    pub fn call(&mut self, name: &Name, arguments: &[ast::Expr], wanted: Option<Type>, span: Span) -> Expr {
        if arguments.is_empty() {
            return self.name(name, wanted);
        }
        if let Some(entry) = self.definition(&name.text).filter(|entry| parameters(entry).len() == arguments.len()) {
            let arguments = arguments.iter().map(|argument| self.formula(argument, None)).collect();
            return self.expand_formula(entry, arguments, wanted, span);
        }
        let global = self.global_for(&name.text, &arguments[0]);
        let reordered = global.as_ref().and_then(|global| self.reordered.get(&global.declared)).copied();
        self.used.extend(global.as_ref().map(|global| global.declared));
        let meaning = global.map(|global| global.meaning);
        match (meaning, arguments) {
            (Some(Meaning::PerPlayer(table, ty)), [players]) => {
                self.of_players(players, span, |player| Expr { reordered, ..Expr::lookup(table, player, ty, span) })
            }
            (Some(Meaning::Variable(variable)), [index]) => {
                let index = self.variable_index(variable, index);
                Expr { reordered, ..self.variable(variable, Some(index), span) }
            }
            (Some(Meaning::Property(property)), [card]) => {
                let card = self.present(card, Type::CARD);
                let value = |card: usize| {
                    self.world.face(card).values.iter().find(|value| value.0 == property).map_or(NONE, |value| value.1)
                };
                let table: Vec<Value> = (0..self.world.cards.len()).map(|card| Value::One(value(card))).collect();
                Expr::lookup(table, card, Type::One(self.world.properties[property].kind), span)
            }
            (Some(Meaning::Constant(pattern, ty)), [cells, player @ ..]) if player.len() <= 1 => {
                self.around(Expr::constant(pattern, ty, name.span), cells, player.first(), span)
            }
            _ if BUILT_INS.iter().any(|built_in| built_in.is(&name.text, arguments.len())) => {
                self.built_in(name, arguments, span)
            }
            _ => {
                // A binder makes sense only to the function that was meant.
                let plain = arguments.iter().filter(|argument| {
                    argument.bound_name().is_none()
                        && !matches!(argument.kind, ast::ExprKind::Binary(ast::Operator::By, ..))
                });
                plain.for_each(|argument| drop(self.formula(argument, None)));
                self.unresolved(name, arguments.len())
            }
        }
    }

    /// A team's variable can be reached through any of its players.
    pub fn variable_index(&mut self, variable: usize, index: &ast::Expr) -> Expr {
        let wanted = Type::One(self.world.variables[variable].per.unwrap_or(Kind::Player));
        let mut index = self.formula(index, Some(wanted));
        if (index.ty, wanted) == (Type::PLAYER, Type::TEAM) {
            index = self.team_of(index.required());
        }
        self.convert(index, wanted).required()
    }

    /// Applies `each` to a player, or unites its results over several.
    pub fn of_players(&mut self, players: &ast::Expr, span: Span, each: impl FnOnce(Expr) -> Expr) -> Expr {
        let players = self.formula(players, Some(Type::PLAYER));
        self.over_players(players, span, each)
    }

    pub fn over_players(&mut self, players: Expr, span: Span, each: impl FnOnce(Expr) -> Expr) -> Expr {
        if !matches!(players.ty, Type::Set(Kind::Player | Kind::Team) | Type::TEAM) {
            return each(self.convert(players, Type::PLAYER).required());
        }
        let players = self.convert(players, Type::PLAYERS);
        let (local, player) = self.new_local("player", Type::PLAYER, false, span);
        let one = each(player);
        let ty = one.ty.plural().unwrap_or(Type::Unknown);
        Expr::each(Fold::Gather, local, players, self.convert(one, ty), ty, span)
    }

    /// Explains why a name means nothing with that many arguments.
    pub fn unresolved(&mut self, name: &Name, given: usize) -> Expr {
        let Name { text, span } = name;
        let error = |message: String| Diagnostic::error(*span, message);
        let built_in = BUILT_INS.iter().find(|built_in| built_in.name == text);
        let declared = |entry: &&Entry| entry.name.text == *text;
        let error = if let Some(entry) = self.definition(text) {
            let wanted = parameters(entry);
            let usage = wanted.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join(", ");
            let error = error(format!("`{text}` takes {}, but is given {given}", counted(wanted.len(), "value")))
                .also(entry.name.span, format!("it is defined as `{text}({usage})`"));
            match self.scope.names.last().filter(|_| (wanted.len(), given) == (1, 0)) {
                Some((nearest, _)) => error.hint(format!("say whose, as in `{nearest}.{text}`")),
                None => error,
            }
        } else if let Some(global) = self.applied_global(text) {
            let (whose, owner) = match global.meaning {
                Meaning::Property(_) => ("card", "card"),
                Meaning::Variable(variable) => self.world.variables[variable]
                    .per
                    .filter(|kind| *kind != Kind::Player)
                    .map_or(("player", "me"), |kind| (self.world.kind_name(kind), self.world.kind_name(kind))),
                Meaning::Constant(..) => ("cell", "cell"),
                _ => ("player", "me"),
            };
            error(format!("which {whose}'s `{text}` is this?")).hint(format!("say which, as in `{owner}.{text}`"))
        } else if let Some(built_in) = built_in.filter(|_| given == 0) {
            // A word such as `cell` is more often a slip for a local name than a use of the built-in.
            self.unknown_name(name, given).hint(format!("the built-in `{text}` is written {}", built_in.usage))
        } else if text == "top" && given == 2 {
            error("`top` is one card, and takes no number".to_string())
                .hint("for the top three cards, write `deck where count(above) < 3`; to move them, use `deal`")
        } else if let Some(built_in) = built_in {
            error(format!("`{text}` cannot be used with {}", counted(given, "value")))
                .hint(format!("write {}", built_in.usage))
        } else if given > 0 && (self.local(text).is_some() || !self.globals_named(text).is_empty()) {
            error(format!("`{text}` does not belong to anything"))
                .hint(format!("write `{text}` on its own, or declare it `per player`"))
        } else if text == "previous" {
            error("`previous` means the rule that this one replaces, but it replaces none".to_string())
                .hint("begin the rule with `replace`")
        } else if let Some(entry) = self.book.inactive().find(declared) {
            match entry.origin.house.filter(|_| !entry.removed) {
                Some(house) => error(format!("`{text}` exists only with the house rule `{}`", house.text))
                    .also(entry.name.span, "it is declared here")
                    .hint(format!(
                        "add `needs {}` to the house rule that uses it, or move it out of `{}`",
                        house.text, house.text
                    )),
                None => error(format!("`{text}` has been removed from the game"))
                    .also(entry.name.span, "it was declared here"),
            }
        } else if let Some(entry) = self.book.entries().find(declared) {
            let noun = entry.item.namespace.noun();
            let error =
                error(format!("the {noun} `{text}` cannot be used here")).also(entry.name.span, "it is declared here");
            match entry.item.namespace {
                Namespace::Action => {
                    error.hint(format!("offer it with `ask me to {text}`, or test it with `can({text})`"))
                }
                Namespace::Event => error.hint(format!("raise it with `announce {text}(...)`")),
                _ => error,
            }
        } else {
            self.unknown_name(name, given)
        };
        self.fail(error)
    }

    fn unknown_name(&self, Name { text, span }: &Name, given: usize) -> Diagnostic {
        let board = &self.world.board;
        let row = text.get(1..).is_some_and(|row| !row.is_empty() && row.bytes().all(|byte| byte.is_ascii_digit()));
        if row
            && given == 0
            && text.starts_with(|c: char| c.is_ascii_alphabetic())
            && board.size() > 0
            && text[1..] != *"0"
        {
            let corner = board.name(board.size() - 1);
            return Diagnostic::error(*span, format!("the board has no cell `{text}`"))
                .hint(format!("its corners are a1, at the bottom left, and {corner}"));
        }
        let locals = self.scope.names.iter().map(|(name, _)| name.as_str()).filter(|_| given == 0);
        let definitions = self.book.all(Namespace::Define).map(|entry| entry.name.text.as_str());
        let globals = self.globals.keys().map(String::as_str);
        let faces = self.world.faces.iter().map(|face| face.spellings[0].as_str()).filter(|_| text.len() > 3);
        let built_ins = BUILT_INS
            .iter()
            .filter(|built_in| (built_in.arguments.0 == 0) == (given == 0))
            .map(|built_in| built_in.name);
        let error = Diagnostic::error(*span, format!("nothing is called `{text}` here"))
            .suggest(text, locals.chain(definitions).chain(globals).chain(faces).chain(built_ins));
        match crate::load::libraries::library_declaring(text) {
            Some(library) => error.hint(format!("the library `{library}` has one: add the line `use {library}`")),
            None => error,
        }
    }

    /// Checks the inside of `entry`, unless that is already under way.
    pub fn inside<T>(
        &mut self,
        entry: &'a Entry<'a>,
        scope: Scope<'a>,
        at: Span,
        check: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.used.extend(entry.versions().map(|version| version.name.span));
        if self.uses.iter().any(|open| std::ptr::eq(open.item, entry.item)) {
            let hint = if entry.previous.is_some() {
                "to use the version that it replaces, write `previous`"
            } else {
                "to do something many times, use `for`, `while` or `repeat`"
            };
            self.report(
                Diagnostic::error(at, format!("`{}` depends on itself", entry.name.text))
                    .also(entry.name.span, "it is declared here")
                    .hint(hint),
            );
            return None;
        }
        let from_library = self.scope.entry.is_some_and(|user| user.origin.in_library);
        self.uses.push(Use { item: entry.item, at, from_library });
        let result = self.in_scope(Scope { entry: Some(entry), ..scope }, check);
        self.uses.pop();
        Some(result)
    }

    /// The scope of a definition's body, and what must be worked out before it.
    fn callee_scope(&mut self, entry: &Entry, arguments: Vec<Expr>, span: Span) -> (Scope<'a>, Vec<(Local, Expr)>) {
        let names = parameters(entry);
        if names.len() > arguments.len() {
            let message =
                format!("the `{}` that this replaces takes {}", entry.name.text, counted(names.len(), "value"));
            self.report(
                Diagnostic::error(span, message)
                    .also(entry.name.span, "it is here")
                    .hint("pass them in brackets: `previous(...)`"),
            );
        }
        let mut scope = Scope { me: self.scope.me.clone(), ..Scope::default() };
        let mut bindings = Vec::new();
        for (name, argument) in names.iter().zip(arguments.into_iter().chain(std::iter::repeat(Expr::unknown(span)))) {
            let value = self.share(&name.text, argument, &mut bindings);
            scope.arguments.push(value.clone());
            scope.names.push((name.text.clone(), value));
        }
        (scope, bindings)
    }

    pub fn expand_formula(
        &mut self,
        entry: &'a Entry<'a>,
        arguments: Vec<Expr>,
        wanted: Option<Type>,
        span: Span,
    ) -> Expr {
        let ItemKind::Formula { value, .. } = &entry.item.kind else {
            let error = Diagnostic::error(span, format!("`{}` does something, but has no value", entry.name.text));
            return self.fail(
                error
                    .also(entry.name.span, "it is declared here")
                    .hint("a definition with a value is written `define name = formula`"),
            );
        };
        let (scope, bindings) = self.callee_scope(entry, arguments, span);
        let body = self.inside(entry, scope, span, |checker| match bindings.is_empty() {
            true => checker.formula(value, wanted),
            false => checker.without_chance(|checker| checker.formula(value, wanted)),
        });
        body.map_or(Expr::unknown(span), |body| body.within(bindings).at(span).guarded())
    }

    pub fn expand_procedure(&mut self, entry: &'a Entry<'a>, arguments: Vec<Expr>, span: Span) -> Block {
        let Some(body) = entry.item.body() else {
            let error =
                Diagnostic::error(span, format!("`{}` is a value, and does nothing on its own", entry.name.text));
            self.report(
                error
                    .also(entry.name.span, "it is declared here")
                    .hint("a definition that does something is written `define name { ... }`"),
            );
            return Block::new();
        };
        let (mut scope, bindings) = self.callee_scope(entry, arguments, span);
        // A replaced step or effect goes on seeing the names around it.
        if matches!(entry.item.namespace, Namespace::Step | Namespace::Effect | Namespace::Action) {
            scope.names.splice(0..0, self.scope.names.iter().cloned());
            scope.arguments = self.scope.arguments.clone();
        }
        let mut block = super::statements::lets(bindings);
        block.extend(self.inside(entry, scope, span, |checker| checker.block(body)).unwrap_or_default());
        block
    }
}

/// The names by which a rule's body knows the values that it is given.
pub fn parameters<'a>(entry: &Entry<'a>) -> Vec<&'a Name> {
    match &entry.item.kind {
        ItemKind::Formula { parameters, .. } | ItemKind::Procedure { parameters, .. } => parameters.iter().collect(),
        ItemKind::Action(action) => action.choices.iter().filter_map(ast::Expr::bound_name).collect(),
        ItemKind::Effect(effect) => effect.trigger.iter().flat_map(|trigger| &trigger.parameters).collect(),
        _ => Vec::new(),
    }
}
