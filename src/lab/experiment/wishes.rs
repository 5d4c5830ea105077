//! An arm as a series of wishes, so that a refusal can be traced to the place that caused it.

use crate::bots::Spec;
use crate::diagnostic::Problems;
use crate::lab::{Arm, Variant};
use crate::load::store::Store;
use crate::source::Span;

#[derive(Clone)]
pub enum Wish {
    Game(String),
    Switch(String, bool),
    Set(String, String),
    From(String),
    Bots(Vec<Spec>),
}

/// Later wishes overrule earlier ones, and one of them names the game.
#[derive(Clone, Default)]
pub struct Wishes(pub Vec<(Wish, Span)>);

impl Wishes {
    pub fn and(&self, more: impl IntoIterator<Item = (Wish, Span)>) -> Self {
        Self(self.0.iter().cloned().chain(more).collect())
    }

    pub fn variant(&self) -> Variant {
        self.granted(self.0.len())
    }

    /// The game, with the first `count` wishes.
    fn granted(&self, count: usize) -> Variant {
        let mut variant = Variant::default();
        for (at, (wish, _)) in self.0.iter().enumerate() {
            match wish {
                Wish::Game(game) => variant.game.clone_from(game),
                _ if at >= count => {}
                Wish::Switch(house, on) => variant.options.switch(house, *on),
                Wish::Set(setting, value) => variant.options.set(setting, value),
                Wish::From(example) => variant.options.example = Some(example.clone()),
                Wish::Bots(bots) => variant.bots.clone_from(bots),
            }
        }
        variant
    }

    /// The place of the wish that brings the first of these problems, if it is not the game's own.
    pub fn culprit(&self, store: &dyn Store, problems: &Problems) -> Option<Span> {
        let message = &problems.diagnostics.first()?.message;
        let is_free_of_it = |&count: &usize| {
            let met = Arm::load(store, self.granted(count)).err().unwrap_or_default();
            met.diagnostics.iter().all(|one| one.message != *message)
        };
        // Halving keeps the number of builds small, however many wishes there are.
        let counts: Vec<usize> = (0..self.0.len()).collect();
        counts.partition_point(is_free_of_it).checked_sub(1).map(|last| self.0[last].1)
    }

    pub fn place_of_game(&self) -> Span {
        self.0.iter().rfind(|(wish, _)| matches!(wish, Wish::Game(_))).map_or(Span::default(), |(_, span)| *span)
    }

    /// What `compare --try` would call these changes.
    pub fn name(&self) -> String {
        let word = |(wish, _): &(Wish, Span)| match wish {
            Wish::Game(text) | Wish::From(text) | Wish::Switch(text, true) => text.clone(),
            Wish::Switch(house, false) => format!("no:{house}"),
            Wish::Set(setting, value) => format!("{setting}={value}"),
            Wish::Bots(bots) => bots.iter().map(Spec::to_string).collect::<Vec<_>>().join(","),
        };
        self.0.iter().map(word).collect::<Vec<_>>().join(",")
    }
}
