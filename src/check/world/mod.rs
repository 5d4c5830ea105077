//! Builds the world in order: settings, players, board, cards, zones, variables.

mod audience;
mod board;
mod bookkeeping;
mod cards;
mod columns;
mod decks;
mod designs;
mod details;
mod dice;
mod map;
mod patterns;
mod players;
mod printed;
mod routes;
mod settings;
mod supply;
mod tables;
mod variables;
mod zones;

use std::collections::HashMap;

use super::env::Environment;
use super::expr::ExprChecker;
use super::resolve::Scope;
use super::resolve::{Global, Meaning};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::load::sheet::Medium;
use crate::model::{Kind, Type};
use crate::source::Span;
use crate::syntax::ast::{ExampleLine, ItemKind, Name, Namespace};

pub struct WorldBuilder<'e, 'a> {
    env: &'e mut Environment<'a>,
    /// What the formulas of the declaration at hand can see.
    scope: Scope<'a>,
    /// The `copies` and `spares` that are stated for single cards, by face.
    stated: HashMap<(usize, &'static str), usize>,
    /// Examples to be played with the same cards. One is struck out if it needs others.
    pub companions: Vec<Option<&'e [ExampleLine]>>,
}

impl<'e, 'a> WorldBuilder<'e, 'a> {
    pub fn new(env: &'e mut Environment<'a>) -> Self {
        Self { env, scope: Scope::default(), stated: HashMap::new(), companions: Vec::new() }
    }

    fn expr(&mut self) -> ExprChecker<'_, 'a> {
        ExprChecker::new(self.env, self.scope.clone())
    }

    fn report(&mut self, error: Diagnostic) {
        self.env.report(error);
    }

    /// Gives `None` after an error that would make most rules give a second, misleading one.
    pub fn components(&mut self, settings: &[(String, String)], example: &[ExampleLine]) -> Option<()> {
        use Namespace::*;
        self.env.world.title = self.env.title().text.clone();
        self.declare_built_in_variables();
        self.name_decks();
        let wishes = self.declare_settings(settings, example);
        if self.env.book.get(Players, "players").is_none() {
            let error = Diagnostic::error(self.env.title().span, "this game has no players");
            self.report(error.hint("name them, as in `players south, north`"));
        }
        self.declare_all(&[Players]);
        self.env.world.players.first()?;
        self.declare_all(&[Team, Board]);
        if self.env.book.get(Board, "board").is_some() && self.env.world.board.cells.is_empty() {
            return None;
        }
        let details = self.declare_map()?;
        // A map's regions can go by its columns, which share their words with those of cards.
        let (early, late): (&[_], &[_]) =
            if self.env.world.board.is_map() { (&[], &[Region]) } else { (&[Region], &[]) };
        self.declare_all(&[&[Pattern], early, &[Property, Cards, Piece]].concat());
        self.print_values(&wishes);
        details.into_iter().for_each(|details| self.declare_details(details));
        self.declare_all(late);
        let supply = self.declare_zones(example);
        let world = &mut self.env.world;
        world.secret_pieces = world.cards_where(|card| world.faces[card.face].is_secret);
        self.declare_card_patterns();
        self.note_deck_columns();
        self.declare_all(&[Ink, Face, Die, Variable]);
        self.keep_books(supply);
        let is_in_table = |span: Span| {
            self.env
                .bundle
                .tables
                .values()
                .any(|table| table.text.file == span.file && table.medium != Medium::RuleFile)
        };
        (!self.env.diagnostics.errors().filter_map(Diagnostic::span).any(is_in_table)).then_some(())
    }

    fn declare_all(&mut self, namespaces: &[Namespace]) {
        let book = self.env.book;
        for entry in namespaces.iter().flat_map(|&namespace| book.all(namespace)) {
            let name = entry.name;
            self.scope.entry = Some(entry);
            match &entry.item.kind {
                ItemKind::Seats(seats) => self.declare_players(
                    seats.iter().map(|seat| (seat.name.clone(), seat.facing.unwrap_or(0).into())).collect(),
                ),
                ItemKind::NumberedSeats(count) => {
                    let count = self.expr().amount(count, 1, limits::PLAYERS, "players").unwrap_or(0);
                    self.declare_players(
                        (1..=count).map(|seat| (Name { text: format!("p{seat}"), span: name.span }, 0)).collect(),
                    );
                }
                ItemKind::Members(players) if entry.item.namespace == Namespace::Team => {
                    self.expr().check_stack(entry, Type::PLAYERS);
                    self.declare_team(name, players)
                }
                ItemKind::Members(cards) => self.declare_ink(name, cards),
                ItemKind::Board(board) => self.declare_board(board, entry),
                ItemKind::Pattern(drawing) if entry.holder().is_none() => self.declare_pattern(name, drawing),
                ItemKind::CardSet(_) => self.declare(name, Meaning::CardSet(name.text.clone())),
                ItemKind::Design(design) => self.declare_design(design),
                ItemKind::Die(faces) => self.declare_die(name, faces),
                ItemKind::Region(_) => self.declare_region(entry),
                ItemKind::Property(values) => self.declare_property(name, values),
                ItemKind::Cards(list) => self.declare_cards(name, list),
                ItemKind::Variable(variable) => self.declare_variable(name, variable),
                _ => {}
            }
        }
    }

    /// Where the declaration at hand first stood.
    pub fn origin(&self) -> Span {
        self.scope.entry.expect("a declaration is being checked").original().name.span
    }

    pub fn declare(&mut self, name: &Name, meaning: Meaning) {
        let (ty, subject) = match meaning {
            Meaning::Constant(_, ty) => (Some(ty), matches!(ty, Type::PATTERN | Type::ROUTES).then_some(Type::CELL)),
            Meaning::Detail(per, ..) => (None, Some(Type::One(per))),
            Meaning::PerPlayer(..) => (None, Some(Type::PLAYER)),
            Meaning::PerTeam(..) => (None, Some(Type::TEAM)),
            Meaning::Variable(variable) => match self.env.world.variables[variable].per {
                Some(kind) => (None, Some(Type::One(kind))),
                None => (Some(self.env.world.variables[variable].ty), None),
            },
            Meaning::Property(property) => match self.env.world.properties[property].kind {
                Kind::Number | Kind::Truth => (None, Some(Type::CARD)),
                kind => (Some(Type::Set(kind)), Some(Type::CARD)),
            },
            Meaning::CardList(_) | Meaning::CardSet(_) => (Some(Type::CARDS), None),
            Meaning::CardPattern(_) => (None, Some(Type::CARD)),
            Meaning::Stat(stat) => (None, Some(Type::One(self.env.stats.declared[stat].per))),
        };
        let global = Global { meaning, declared: name.span, origin: self.origin(), ty, subject, is_weak: false };
        if matches!(global.meaning, Meaning::Variable(_) | Meaning::Stat(_) | Meaning::CardPattern(_))
            || matches!(ty, Some(Type::NUMBER | Type::TRUTH))
        {
            self.env.resolver(&self.scope).twin_error(name, &global).into_iter().for_each(|error| self.report(error));
        }
        self.env.symbols.globals.entry(name.text.clone()).or_default().push(global);
    }

    /// Marks what has just been declared under that name as [weak](Global::is_weak).
    pub fn make_weak(&mut self, name: &Name) {
        self.env
            .symbols
            .globals
            .get_mut(&name.text)
            .and_then(|all| all.last_mut())
            .into_iter()
            .for_each(|last| last.is_weak = true);
    }
}
