//! How the cards are to be ranked.

use crate::diagnostic::Diagnostic;
use crate::model::world::Property;
use crate::model::{Kind, Model};

pub struct CardTrial {
    /// The property to show worth against.
    pub column: Option<usize>,
    /// The only actions that take a card, unless all do.
    pub actions: Vec<String>,
    /// How near each card's worth is wanted, in points.
    pub precision: Option<f64>,
}

impl CardTrial {
    pub fn new(
        model: &Model,
        precision: Option<f64>,
        against: Option<&str>,
        actions: &[String],
    ) -> Result<Self, Diagnostic> {
        let is_numeric =
            |property: &Property| property.is_of_cards && (property.numeric || property.kind == Kind::Number);
        let columns = || model.world.properties.iter().enumerate().filter(|(_, property)| is_numeric(property));
        let named = |name: &str| {
            columns().find(|(_, column)| column.name.to_lowercase() == name.to_lowercase().replace(' ', "_"))
        };
        let column = match against {
            None => named("cost")
                .or(columns().find(|(_, column)| column.name.split('_').any(|word| word == "cost" || word == "price"))),
            Some(name) => Some(named(name).ok_or_else(|| {
                let error = Diagnostic::unplaced(format!("the cards have no column of numbers called `{name}`"));
                error.suggest_or_list(name, "columns", columns().map(|(_, column)| &column.name))
            })?),
        };
        let known = || model.actions.iter().map(|action| &action.name);
        if let Some(name) = actions.iter().find(|name| !known().any(|known| known == *name)) {
            let error = Diagnostic::unplaced(format!("this game has no action called `{name}`"));
            return Err(error.suggest_or_list(name, "actions", known()));
        } else if model.world.cards.is_empty() {
            return Err(Diagnostic::unplaced("this game has no cards to rank"));
        }
        Ok(Self { column: column.map(|(at, _)| at), actions: actions.to_vec(), precision })
    }
}
