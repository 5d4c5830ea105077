//! What a name means where it stands. A built-in comes last, so that adding one changes no rule that had a meaning.

use std::collections::HashSet;

use super::collections::Binder;
use super::{ExprChecker, Nested};
use crate::check::builtins::BuiltIn;
use crate::check::resolve::{EVERYDAY_WORDS, Global, Meaning, Meanings, as_function};
use crate::compose::Distance;
use crate::model::{Expr, Kind, NONE, Type, Value, VariableId};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Name, Namespace};

impl ExprChecker<'_, '_> {
    /// A name on its own. Where several things have it, the type that is `wanted` decides, and then the nearest.
    pub fn name(&mut self, name: &Name, wanted: Option<Type>) -> Expr {
        let (text, span) = (name.text.as_str(), name.span);
        if let Some((declared, value)) = self.scope.binding(text).cloned() {
            self.env.index.refer(span, declared.span);
            return self.duplicate(&value).at(span);
        }
        let (found, is_everyday) = (self.resolver().meanings(name), EVERYDAY_WORDS.contains(&text));
        let fitting = wanted.and_then(|wanted| self.fitting(&found, wanted));
        let (cell, is_map) = (self.resolver().cell(text), self.env.world.board.is_map());
        let wants = |ty: Type| wanted.and_then(Type::plural) == Some(ty);
        if let Some(place) =
            cell.filter(|_| is_map && wants(Type::CELLS) && fitting.is_none() && found.formula(0).is_none())
        {
            return Expr::constant(place, Type::CELL, span);
        }
        if self.resolver().is_declared_for_it(&found)
            && found.plain().is_none()
            && !fitting.is_some_and(|(_, global)| {
                global.is_word() && global.ty.and_then(Type::plural) == wanted.and_then(Type::plural)
            })
            && let Some(value) = self.of_it(name, wanted)
        {
            return value;
        }
        let stands_alone = |global: &Global| global.ty.is_some() && !(is_everyday && global.is_word());
        let alone =
            |is_weak: bool| found.globals.iter().find(|(_, global)| stands_alone(global) && global.is_weak == is_weak);
        // With `variable colour: colour`, the name alone is all the colours, as it is for a declared property.
        let holds_one =
            |weak: &Global| alone(false).is_some_and(|(_, other)| other.ty == weak.ty.and_then(Type::member));
        let global = fitting.or(alone(true).filter(|(_, weak)| holds_one(weak))).or(alone(false));
        if let Some((_, previous)) = found.definition.filter(|_| text == "previous" && fitting.is_none()) {
            return self.expand_formula(span, previous, self.scope.arguments.clone(), wanted, span);
        }
        let outdoes_global = |own: Distance| match (global, fitting) {
            (None, _) => true,
            (Some((other, _)), None) => own <= *other,
            (Some((other, global)), Some(_)) => own < *other && !global.is_word(),
        };
        if let Some((_, entry)) = found.formula(0).filter(|(distance, _)| outdoes_global(*distance)) {
            return self.expand_formula(span, entry, Vec::new(), wanted, span);
        }
        if let Some((_, global)) = global {
            return self.global_value(global, span);
        }
        let built_in = BuiltIn::taking(text, 0);
        let (weak_built_in, built_in) = (built_in, built_in.filter(|built_in| !built_in.is_weak()));
        // A card that is named after a place is meant only where a card is wanted.
        let is_card = if is_map { wants(Type::CARDS) } else { !wants(Type::CELLS) };
        match (found.face, cell) {
            _ if let Some(built_in) = built_in.filter(|_| is_everyday) => self.built_in(built_in, name, &[], span),
            (Some(face), cell) if cell.is_none() || is_card => {
                self.env.index.refer(span, self.env.symbols.face_origins[face].0);
                self.card_literal(face, span)
            }
            (_, Some(cell)) => Expr::constant(cell, Type::CELL, span),
            _ if let Some(built_in) = built_in => {
                let own = found.as_function().and_then(|_| self.of_it(name, wanted));
                own.unwrap_or_else(|| self.built_in(built_in, name, &[], span))
            }
            _ if let Some(built_in) = weak_built_in.filter(|_| found.is_empty() && wanted != Some(Type::TRUTH)) => {
                self.built_in(built_in, name, &[], span)
            }
            _ => match (self.of_it(name, wanted), alone(true)) {
                (Some(value), _) => value,
                (None, Some((_, weak))) => self.global_value(weak, span),
                (None, None) if let Some(built_in) = weak_built_in => self.built_in(built_in, name, &[], span),
                (None, None) => self.unresolved(name, 0),
            },
        }
    }

    fn unresolved(&mut self, name: &Name, given: usize) -> Expr {
        let error = self.env.ambiguous_word(name).unwrap_or_else(|| self.resolver().unresolved(name, given));
        self.fail(error)
    }

    /// The nearest global of that type, or else the nearest that can stand for it.
    fn fitting<'m>(&self, found: &'m Meanings, wanted: Type) -> Option<&'m (Distance, Global)> {
        let find = |fits: &dyn Fn(Type) -> bool| found.globals.iter().find(|(_, global)| global.ty.is_some_and(fits));
        let stands_for = |ty: Type| self.env.converts(ty, wanted) && wanted != Type::TRUTH;
        find(&|ty| ty == wanted).or_else(|| find(&|ty| ty.plural() == wanted.plural() || stands_for(ty)))
    }

    fn global_value(&mut self, global: &Global, span: Span) -> Expr {
        self.env.index.refer(span, global.declared);
        let value = match global.meaning {
            Meaning::Constant(ref value, ty) => Expr::constant(value.clone(), ty, span),
            Meaning::Variable(variable) => self.env.variable(variable, None, span),
            Meaning::Property(property) => self.listed_values(property, span),
            Meaning::CardList(list) => {
                let faces: HashSet<usize> = self.env.symbols.card_lists[list].iter().map(|&(face, _)| face).collect();
                Expr::constant(self.env.world.cards_where(|card| faces.contains(&card.face)), Type::CARDS, span)
            }
            Meaning::CardSet(ref name) => {
                self.card_set(self.env.book.get(Namespace::Cards, name).expect("the set comes from the book"), span)
            }
            Meaning::PerPlayer(..)
            | Meaning::PerTeam(..)
            | Meaning::CardPattern(_)
            | Meaning::Stat(_)
            | Meaning::Detail(..) => {
                unreachable!("it has no type on its own")
            }
        };
        Expr { reordered: self.env.symbols.reordered.get(&global.declared).copied(), ..value }
    }

    /// A card's name means the card, or all its copies if the game has several.
    fn card_literal(&self, face: usize, span: Span) -> Expr {
        let copies = self.env.world.copies_of(face);
        match copies.len() {
            0 | 1 => Expr::constant(copies.first(), Type::CARD, span),
            _ => Expr::constant(copies, Type::CARDS, span),
        }
    }

    /// `name(arguments)`, or equally `first.name(others)`. Where several things have the name, the first value decides.
    pub fn call(&mut self, name: &Name, arguments: &[ast::Expr], wanted: Option<Type>, span: Span) -> Expr {
        let [subject, others @ ..] = arguments else { return self.name(name, wanted) };
        let found = self.resolver().meanings(name);
        let is_local = self.scope.local(&name.text).is_some();
        let built_in = found.built_in(&name.text, arguments.len()).filter(|built_in| !(built_in.is_weak() && is_local));
        let formula = found.formula(arguments.len());
        if let Some(cells) = self.lay_card_pattern(name, &found, arguments, span) {
            return cells;
        }
        let globals: Vec<&Global> = found
            .applied()
            .filter(|(distance, _)| formula.is_none_or(|(own, _)| *distance <= own))
            .map(|(_, global)| global)
            .filter(|global| others.len() <= usize::from(global.is_pattern()))
            .collect();
        let mut global = globals.first().copied().filter(|_| formula.is_none() && built_in.is_none());
        if globals.len() > usize::from(global.is_some()) {
            match self.probe(subject, globals[0].subject.filter(|_| globals.len() == 1)) {
                Some(Type::Unknown) if others.is_empty() => return Expr::unknown(span),
                Some(ty) => global = self.applying_to(&globals, ty).or(global),
                None => {}
            }
        }
        // A weak built-in steps in where nothing else of its name fits, as with a route's `length` and a card's.
        let weak = BuiltIn::taking(&name.text, arguments.len());
        if global.is_some() && weak.is_some_and(BuiltIn::is_weak) {
            global = global.filter(|_| {
                self.probe(subject, None).is_none_or(|ty| {
                    !matches!(ty, Type::ROUTE | Type::ROUTES) || self.applying_to(&globals, ty).is_some()
                })
            });
        }
        if let Some(global) = global {
            self.apply(global, name, subject, others.first(), span)
        } else if let Some((_, entry)) = formula {
            let arguments = arguments.iter().map(|argument| self.formula(argument, None)).collect();
            self.expand_formula(name.span, entry, arguments, wanted, span)
        } else if let Some(built_in) = built_in {
            self.built_in(built_in, name, arguments, span)
        } else if others.len() <= 1 && self.names_a_pattern(name, &found) {
            let pattern = self.name(name, Some(Type::PATTERN));
            self.around(pattern, subject, others.first(), span)
        } else if let Some(built_in) = weak.filter(|_| found.definition.is_none_or(|one| one.1.parameters().is_empty()))
        {
            self.built_in(built_in, name, arguments, span)
        } else {
            // A binder makes sense only to the function that was meant.
            let plain = arguments.iter().filter(|argument| {
                argument.bound_name().is_none()
                    && !matches!(argument.kind, ast::ExprKind::Binary(ast::Operator::By, ..))
            });
            plain.for_each(|argument| drop(self.formula(argument, None)));
            self.unresolved(name, arguments.len())
        }
    }

    /// Whether it is a local, or a definition without values, that is a pattern or some routes.
    fn names_a_pattern(&mut self, name: &Name, found: &Meanings) -> bool {
        let alone = ast::Expr { kind: ast::ExprKind::Name(name.clone()), span: name.span };
        (self.scope.local(&name.text).is_some() || found.formula(0).is_some())
            && matches!(self.probe(&alone, Some(Type::PATTERN)), Some(Type::PATTERN | Type::ROUTES))
    }

    /// The type of a formula that will be checked again, unless it has an error.
    pub fn probe(&mut self, formula: &ast::Expr, wanted: Option<Type>) -> Option<Type> {
        let hoisted = self.hoisted.as_ref().map(Vec::len);
        let (ty, errors) = self.capturing(|checker| checker.formula(formula, wanted).ty);
        self.hoisted.iter_mut().zip(hoisted).for_each(|(picks, length)| picks.truncate(length));
        errors.is_empty().then_some(ty)
    }

    /// The global that a thing of that type has: `points` may be a card's and a player's.
    fn applying_to<'m>(&self, globals: &[&'m Global], ty: Type) -> Option<&'m Global> {
        let takes = |global: &&&Global| match global.meaning {
            Meaning::PerPlayer(..) => self.env.converts(ty, Type::PLAYERS),
            Meaning::Constant(..) => self.env.converts(ty, Type::CELLS),
            _ => global.subject.is_some_and(|subject| self.env.converts(ty, subject)),
        };
        let through_team = |global: &&&Global| (ty, global.subject) == (Type::PLAYER, Some(Type::TEAM));
        globals.iter().find(takes).or_else(|| globals.iter().find(through_team)).copied()
    }

    /// `player` is for a pattern, which is turned to their facing.
    fn apply(
        &mut self,
        global: &Global,
        name: &Name,
        subject: &ast::Expr,
        player: Option<&ast::Expr>,
        span: Span,
    ) -> Expr {
        self.env.index.refer(name.span, global.declared);
        let reordered = self.env.symbols.reordered.get(&global.declared).copied();
        match global.meaning.clone() {
            Meaning::PerPlayer(table, ty) => {
                let players = self.formula(subject, Some(Type::PLAYER));
                self.over_players(players, span, |player| Expr { reordered, ..Expr::lookup(table, player, ty, span) })
            }
            Meaning::PerTeam(table, ty) => {
                let team = match self.formula(subject, Some(Type::TEAM)) {
                    player @ Expr { ty: Type::PLAYER, .. } => self.team_of(player.required()),
                    team => self.convert(team, Type::TEAM),
                };
                Expr::lookup(table, team.required(), ty, span)
            }
            Meaning::Variable(variable) => {
                let index = self.variable_index(variable, subject);
                Expr { reordered, ..self.env.variable(variable, Some(index), span) }
            }
            Meaning::Property(property) => {
                let card = self.present(subject, Type::CARD);
                self.property_of(property, card, span)
            }
            Meaning::Stat(stat) => self.read_stat(stat, subject, span),
            Meaning::Detail(per, ty, table) => {
                self.note_blanks(name, per, ty, &table);
                Expr::lookup(table, self.present(subject, Type::One(per)), ty, span)
            }
            Meaning::CardPattern(table) => Expr::lookup(table, self.present(subject, Type::CARD), Type::PATTERN, span),
            Meaning::Constant(pattern, ty) => {
                self.around(Expr::constant(pattern, ty, name.span), subject, player, span)
            }
            Meaning::CardList(_) | Meaning::CardSet(_) => unreachable!("it is applied to nothing"),
        }
    }

    pub fn property_of(&mut self, property: usize, card: Expr, span: Span) -> Expr {
        let ty = Type::One(self.env.world.properties[property].kind);
        if card.ty != Type::Unknown {
            self.env.note_read(property, span);
        }
        let blank = if ty == Type::TRUTH { 0 } else { NONE };
        self.env.tabled(Kind::Card, card, ty, span, |world, card| {
            Value::One(world.face(card).value_of(property).unwrap_or(blank))
        })
    }

    /// The name applied to `it`, if it can be.
    pub fn of_it(&mut self, name: &Name, wanted: Option<Type>) -> Option<Expr> {
        let found = self.resolver().meanings(name);
        if self.scope.local("it").is_none() || as_function(name, &found).is_none() {
            return None;
        }
        let span = name.span;
        let it = ast::Expr { kind: ExprKind::Name(Name { text: "it".to_string(), span }), span };
        let (value, errors) = self.capturing(|checker| checker.call(name, &[it], wanted, span).guarded());
        // A name for another kind of thing has more likely lost its owner, as `hand` has among cards.
        if !errors.is_empty() && found.formula(1).is_none() {
            return None;
        }
        self.env.diagnostics.report_all(errors);
        Some(value)
    }

    /// Checks a condition or key of the binder's member, reading `red and face_up` as being about that member.
    pub fn about_member(&mut self, binder: &Binder, formula: &ast::Expr, ty: Option<Type>) -> Expr {
        let formula = self.resolver().applied(formula, &binder.name, ty.is_some());
        let (checked, mut errors) = self.capturing(|checker| {
            checker.without_chance(|checker| match ty {
                Some(ty) => checker.present(&formula, ty),
                None => checker.formula(&formula, None),
            })
        });
        if binder.name.text == "it" && errors.is_empty() {
            errors.extend(self.resolver().capture_error(&formula, checked.mentions(binder.local)));
        }
        self.env.diagnostics.report_all(errors);
        checked
    }

    /// The variable of that name that is kept per something, or not.
    pub fn find_variable(&mut self, name: &Name, indexed: bool) -> Option<VariableId> {
        let (variable, declared) =
            self.resolver().meanings(name).globals.iter().find_map(|(_, global)| match global.meaning {
                Meaning::Variable(variable) if global.subject.is_some() == indexed => Some((variable, global.declared)),
                _ => None,
            })?;
        self.env.index.refer(name.span, declared);
        Some(variable)
    }

    /// A team's variable can be reached through any of its players.
    pub fn variable_index(&mut self, variable: VariableId, index: &ast::Expr) -> Expr {
        let wanted = Type::One(self.env.world.variables[variable].per.unwrap_or(Kind::Player));
        let mut index = self.formula(index, Some(wanted));
        if (index.ty, wanted) == (Type::PLAYER, Type::TEAM) {
            index = self.team_of(index.required());
        }
        self.convert(index, wanted).required()
    }
}
