//! An arm by its changes, before it is loaded.

use crate::bots::Spec;
use crate::game::Options;
use crate::load::text::normalise;

/// A game to study, not yet loaded.
#[derive(Clone, Debug, Default)]
pub struct Variant {
    /// What reports call it.
    pub name: String,
    /// A path, or the name of a shipped game.
    pub game: String,
    pub options: Options,
    pub bots: Vec<Spec>,
    /// The settings that a sweep gave it, with their values.
    pub swept: Vec<(String, String)>,
}

impl Variant {
    pub fn named(&self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self.clone() }
    }

    /// With changes such as `aces,no:twos,hand_size=3`, and named after them.
    pub fn tried(&self, changes: &str) -> Self {
        let mut variant = self.named(changes);
        for change in normalise(changes).split(',').map(str::trim).filter(|change| !change.is_empty()) {
            match (change.split_once('='), change.strip_prefix("no:")) {
                (Some((setting, value)), _) => variant.options.set(setting.trim(), value.trim()),
                (None, Some(house)) => variant.options.switch(house, false),
                (None, None) => variant.options.switch(change, true),
            }
        }
        variant
    }

    /// With these values from sweeps, and named after them.
    pub fn swept(&self, values: Vec<(String, String)>) -> Self {
        let changes: Vec<String> = values.iter().map(|(setting, value)| format!("{setting}={value}")).collect();
        let mut variant = self.named(changes.join(","));
        values.iter().for_each(|(setting, value)| variant.options.set(setting, value));
        Self { swept: values, ..variant }
    }
}
