//! All that the page is shown of one game's rules, as against its position.

use std::collections::BTreeSet;

use serde::Serialize;

use super::game_info::{self, GameInfo};
use crate::diagnostic::Problems;
use crate::game::{Game, Options, Rules};
use crate::model::VariableId;
use crate::model::world::{Role, Variable};
use crate::model::{Kind, Type};
use crate::publish::face::{Faces, Linking};
use crate::publish::markup::Node;
use crate::publish::rulebook::Author;
use crate::render::descriptions::Descriptions;
use crate::render::pictures::Pictures;
use crate::syntax::ast::Namespace;

pub struct Presentation {
    pub info: GameInfo,
    pub faces: Faces,
    /// The variables that only serve the rules, which the page shows on request.
    pub working: BTreeSet<VariableId>,
}

/// One action or effect.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explanation {
    description: Vec<String>,
    /// Where and how it is written, and then each version that it replaces.
    sources: Vec<[String; 2]>,
}

impl Presentation {
    pub fn new(rules: &Rules, game: &Game, pictures: Pictures) -> Result<Self, Problems> {
        let (book, world) = (rules.book_of(game)?, &game.model().world);
        let descriptions = Descriptions { bundle: &rules.bundle, world };
        let is_described = |variable: &Variable| {
            book.get(Namespace::Variable, &variable.name).is_some_and(|entry| !descriptions.of(entry).is_empty())
        };
        let has_chosen = world.variables.iter().any(is_described);
        let is_working = |variable: &Variable| match variable.role {
            Role::Score | Role::Stat => false,
            _ if variable.viewers.is_some() || variable.per == Some(Kind::Route) => false,
            _ if has_chosen => !is_described(variable),
            role => role == Role::Note || looks_like_bookkeeping(variable),
        };
        let working = world.variables.iter_enumerated().filter(|(_, variable)| is_working(variable)).map(|(id, _)| id);
        Ok(Self {
            info: game_info::describe(rules, game, &book),
            faces: Faces::new(game, &book, descriptions, pictures),
            working: working.collect(),
        })
    }

    /// Without pictures, since no seat is sent one of a card that it has not seen.
    pub fn rulebook(&self, rules: &Rules, game: &Game, quotes_source: bool) -> Result<Node, Problems> {
        let author = Author {
            rules,
            game,
            book: &rules.book_of(game)?,
            faces: &self.faces,
            linking: Linking::Without,
            quotes_source,
        };
        let base = rules.build(&Options::default()).ok();
        Ok(author.write(&game.switches_from(base.as_ref())).0.to_markup().into())
    }
}

/// Whether it points at things on the table, or is a flag on each card.
fn looks_like_bookkeeping(variable: &Variable) -> bool {
    let (Type::One(kind) | Type::Set(kind)) = variable.ty else { return true };
    matches!(kind, Kind::Card | Kind::Cell | Kind::Zone | Kind::Route | Kind::Pattern)
        || (kind == Kind::Truth && variable.per == Some(Kind::Card))
}

pub fn explain(
    rules: &Rules,
    game: &Game,
    namespace: Namespace,
    name: &str,
    quotes_source: bool,
) -> Option<Explanation> {
    let (book, bundle) = (rules.book_of(game).ok()?, &rules.bundle);
    let entry = book.get(namespace, name)?;
    let written =
        entry.versions().filter(|_| quotes_source).filter_map(|version| bundle.declaration_around(version.name.span));
    Some(Explanation {
        description: Descriptions { bundle, world: &game.model().world }.of(entry),
        sources: written.map(|one| [bundle.sources.place(one.span), bundle.sources.excerpt(one.span)]).collect(),
    })
}
