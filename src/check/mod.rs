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
use crate::model::{Board, Model};
use crate::syntax::ast::ExampleLine;
use env::{Environment, SpanIndex};
pub use quantities::quantities_read;
use stmt::StmtChecker;
use world::WorldBuilder;

/// All that the checker could make out, whatever errors it met.
pub struct Analysis {
    /// It can be played only if there are no errors.
    pub model: Model,
    pub errors: Vec<Diagnostic>,
    /// What became of each of the companions.
    pub companions: Vec<Companion>,
    #[cfg_attr(not(test), expect(dead_code, reason = "it is for editors"))]
    pub index: SpanIndex,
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

impl Analysis {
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
    Analysis { model, errors, companions, index: env.index, columns_read }
}

/// Only the board, as the game and the example's settings have it.
pub fn board(bundle: &Bundle, book: &Rulebook, settings: &[(String, String)], example: &[ExampleLine]) -> Board {
    let no_quantities = HashSet::new();
    let mut env = Environment::new(bundle, book, &no_quantities);
    WorldBuilder::new(&mut env).components(settings, example);
    env.world.board
}
