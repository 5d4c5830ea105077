//! Name resolution. It only looks names up: which meaning a use takes can depend on types, and `expr` decides that.

mod meanings;
mod members;
mod scope;
mod symbols;
mod unresolved;

use crate::compose::Rulebook;
use crate::model::World;
use crate::source::Edition;
pub use meanings::{EVERYDAY_WORDS, Meanings};
pub use members::as_function;
pub use scope::{Alias, Candidate, Scope};
pub use symbols::{Global, Meaning, Symbols};
pub use unresolved::has_no_value;

/// The names of a game, as one rule sees them.
pub struct Resolver<'r, 'a> {
    pub book: &'a Rulebook<'a>,
    pub world: &'r World,
    pub symbols: &'r Symbols,
    pub scope: &'r Scope<'a>,
    pub edition: Edition,
}
