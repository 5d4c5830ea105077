//! Resolves names and types, and writes out definitions where they are used.
//!
//! Each part imports only from those before it: `builtins`, `resolve`, `env`, `expr`, and then `world` and `stmt`.
//! After an error it goes on with [`Type::Unknown`](crate::model::Type::Unknown), so that one run finds them all.

mod builtins;
mod env;
mod expr;
mod quantities;
mod resolve;
mod stmt;
#[cfg(test)]
mod tests;
mod world;

use std::collections::HashSet;

use crate::compose::Rulebook;
use crate::diagnostic::Diagnostic;
use crate::load::Bundle;
use crate::model::example::Example;
use crate::model::{Board, Model, Type};
use crate::source::Span;
use crate::syntax::ast::ExampleLine;
pub use builtins::BuiltIn;
pub use env::Target;
use env::{Environment, SpanIndex};
pub use quantities::quantities_read;
use resolve::{Meaning, Symbols};
use stmt::StmtChecker;
use world::WorldBuilder;

/// All that the checker could make out, whatever errors it met.
pub struct Analysis {
    /// It can be played only if there are no errors.
    pub model: Model,
    pub errors: Vec<Diagnostic>,
    /// What became of each of the companions.
    pub companions: Vec<Companion>,
    pub index: SpanIndex,
    symbols: Symbols,
    /// The columns of card tables that some rule reads.
    columns_read: Vec<String>,
}

/// An example that is checked along with another, so that a game with hundreds is not built for each.
pub enum Companion {
    Checked(Example),
    /// It needs other cards.
    Unfit,
    Faulty,
}

/// A name that a rule can use anywhere.
pub struct Declared<'a> {
    pub name: &'a str,
    pub declared: Span,
    /// Its type on its own.
    pub alone: Option<Type>,
    /// What can stand before its dot.
    pub subject: Option<Type>,
    /// Its type in whichever way it is used.
    pub gives: Option<Type>,
    /// Whether it is only how a value is spelt in the names of cards, as `H` is for `hearts`.
    pub is_spelling: bool,
}

impl Analysis {
    pub fn names(&self) -> impl Iterator<Item = Declared<'_>> {
        let (model, globals) = (&self.model, self.symbols.globals.iter());
        globals.flat_map(|(name, all)| all.iter().map(move |one| (name, one))).map(|(name, global)| {
            let gives = match global.meaning {
                Meaning::PerPlayer(_, ty) | Meaning::PerTeam(_, ty) | Meaning::Detail(_, ty, _) => Some(ty),
                Meaning::Variable(variable) => Some(model.world.variables[variable].ty),
                Meaning::Property(property) => Some(Type::One(model.world.properties[property].kind)),
                Meaning::Stat(stat) => model.stats.get(stat).map(|stat| stat.value.ty),
                Meaning::CardPattern(_) => Some(Type::PATTERN),
                Meaning::Constant(..) | Meaning::CardList(_) | Meaning::CardSet(_) => global.ty,
            };
            let is_spelling = matches!(&global.meaning, Meaning::Constant(value, ty) if global.is_word() && model.world.describe(*ty, value) != *name);
            Declared { name, declared: global.declared, alone: global.ty, subject: global.subject, gives, is_spelling }
        })
    }

    /// Where the card of that name is declared.
    pub fn card(&self, name: &str) -> Option<Span> {
        Some(self.symbols.face_origins.get(self.model.world.find_face(name)?)?.0)
    }

    /// Those of the name that is declared there.
    pub fn types_of(&self, declaration: Span) -> Vec<Type> {
        let global = self.names().find(|one| one.declared == declaration).and_then(|one| one.gives);
        global.map_or_else(|| self.index.types_of(declaration), |ty| vec![ty])
    }

    pub fn into_model(self) -> Result<Model, Vec<Diagnostic>> {
        if self.errors.is_empty() { Ok(self.model) } else { Err(self.errors) }
    }
}

/// `settings` override the files' values. With an example, its own `set` lines do as well.
/// The `companions` must have the same `set` lines.
/// `quantities` are the bundle's [`quantities_read`].
pub fn check(
    bundle: &Bundle,
    book: &Rulebook,
    quantities: &HashSet<String>,
    settings: &[(String, String)],
    example: Option<&[ExampleLine]>,
    companions: &[&[ExampleLine]],
) -> Analysis {
    let mut env = Environment::new(bundle, book, quantities);
    env.index.refer_to_changed_parts(bundle, book);
    let mut builder = WorldBuilder::new(&mut env);
    builder.companions = companions.iter().copied().map(Some).collect();
    let has_world = builder.components(settings, example.unwrap_or_default()).is_some();
    let fitting =
        builder.companions.iter().zip(companions).map(|(fits, &lines)| fits.and(Some(lines))).collect::<Vec<_>>();
    let (rules, checked) =
        if has_world { StmtChecker::new(&mut env).rules(example, &fitting) } else { Default::default() };
    let companion = |checked: Option<Option<Example>>| {
        checked.map_or(Companion::Unfit, |one| one.map_or(Companion::Faulty, Companion::Checked))
    };
    let companions = checked.into_iter().map(companion).collect();
    let columns_read = env.tables.read().map(|property| env.world.properties[property].name.clone()).collect();
    let (errors, warnings) = env.diagnostics.finish();
    let model = Model {
        world: env.world,
        locals: env.locals.all,
        size: env.budget.size,
        readings: env.tables.readings,
        map_readings: env.tables.map_readings,
        warnings,
        ..rules
    };
    Analysis { model, errors, companions, index: env.index, symbols: env.symbols, columns_read }
}

/// Only the board, as the game and the example's settings have it.
pub fn board(bundle: &Bundle, book: &Rulebook, settings: &[(String, String)], example: &[ExampleLine]) -> Board {
    let no_quantities = HashSet::new();
    let mut env = Environment::new(bundle, book, &no_quantities);
    WorldBuilder::new(&mut env).components(settings, example);
    env.world.board
}
