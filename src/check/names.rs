//! What a name means where it stands.

use std::sync::Arc;

use super::Checker;
use super::builtins::BUILT_INS;
use super::definitions::parameters;
use crate::compose::Entry;
use crate::model::{Expr, Kind, NONE, Type, Value};
use crate::source::Span;
use crate::syntax::ast::{self, Name, Namespace};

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

    pub fn globals_named(&self, name: &str) -> &[Global] {
        self.globals.get(name).map_or(&[], Vec::as_slice)
    }

    /// The globals of that name that are applied to something, as `rank` is to a card.
    pub fn applied_globals(&self, name: &str) -> impl Iterator<Item = &Global> {
        self.globals_named(name).iter().filter(|global| {
            self.subject_of(global).is_some() || matches!(global.meaning, Meaning::Constant(_, Type::PATTERN))
        })
    }

    pub fn applied_global(&self, name: &str) -> Option<Global> {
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
                let players = self.formula(players, Some(Type::PLAYER));
                self.over_players(players, span, |player| Expr { reordered, ..Expr::lookup(table, player, ty, span) })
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
}
