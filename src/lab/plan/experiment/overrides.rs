//! An arm as a series of overrides, so that a refusal can be traced to the place that caused it.

use crate::bots::Spec;
use crate::diagnostic::Problems;
use crate::lab::plan::arm::Arm;
use crate::lab::plan::variant::Variant;
use crate::load::store::Store;
use crate::source::Span;

#[derive(Clone)]
pub enum Override {
    Game(String),
    Switch(String, bool),
    Set(String, String),
    From(String),
    Bots(Vec<Spec>),
}

/// Later overrides overrule earlier ones, and one of them names the game.
#[derive(Clone, Default)]
pub struct Overrides(pub Vec<(Override, Span)>);

impl Overrides {
    pub fn and(&self, more: impl IntoIterator<Item = (Override, Span)>) -> Self {
        Self(self.0.iter().cloned().chain(more).collect())
    }

    pub fn variant(&self) -> Variant {
        self.granted(self.0.len())
    }

    /// The game, with the first `count` overrides.
    fn granted(&self, count: usize) -> Variant {
        let mut variant = Variant::default();
        for (at, (change, _)) in self.0.iter().enumerate() {
            match change {
                Override::Game(game) => variant.game.clone_from(game),
                _ if at >= count => {}
                Override::Switch(house, on) => variant.options.switch(house, *on),
                Override::Set(setting, value) => variant.options.set(setting, value),
                Override::From(example) => variant.options.example = Some(example.clone()),
                Override::Bots(bots) => variant.bots.clone_from(bots),
            }
        }
        variant
    }

    /// The place of the override that brings the first of these problems, if it is not the game's own.
    pub fn culprit(&self, store: &dyn Store, problems: &Problems) -> Option<Span> {
        let message = &problems.diagnostics.first()?.message;
        let is_free_of_it = |&count: &usize| {
            let met = Arm::load(store, self.granted(count)).err().unwrap_or_default();
            met.diagnostics.iter().all(|one| one.message != *message)
        };
        // Halving keeps the number of builds small, however many overrides there are.
        let counts: Vec<usize> = (0..self.0.len()).collect();
        counts.partition_point(is_free_of_it).checked_sub(1).map(|last| self.0[last].1)
    }

    pub fn place_of_game(&self) -> Span {
        self.0
            .iter()
            .rfind(|(change, _)| matches!(change, Override::Game(_)))
            .map_or(Span::default(), |(_, span)| *span)
    }

    /// What `compare --try` would call these changes.
    pub fn name(&self) -> String {
        let word = |(change, _): &(Override, Span)| match change {
            Override::Game(text) | Override::From(text) | Override::Switch(text, true) => text.clone(),
            Override::Switch(house, false) => format!("no:{house}"),
            Override::Set(setting, value) => format!("{setting}={value}"),
            Override::Bots(bots) => bots.iter().map(Spec::to_string).collect::<Vec<_>>().join(","),
        };
        self.0.iter().map(word).collect::<Vec<_>>().join(",")
    }
}
