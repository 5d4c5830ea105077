//! One version of a game, with its bots.

use super::variant::Variant;
use crate::bots::{self, Spec};
use crate::diagnostic::{Diagnostic, Problems};
use crate::game::{Game, Rules};
use crate::load::store::Store;

pub struct Arm {
    pub variant: Variant,
    pub game: Game,
    /// Each house rule that has a description, with that.
    pub(in crate::lab) descriptions: Vec<(String, String)>,
    /// Each player's bot.
    pub(in crate::lab) bots: Vec<Spec>,
}

impl Arm {
    pub fn load(store: &dyn Store, variant: Variant) -> Result<Self, Problems> {
        let rules = Rules::load(store, &variant.game)?;
        let game = rules.build(&variant.options)?;
        Ok(Self::new(variant, game)?.described_by(&rules))
    }

    pub fn described_by(self, rules: &Rules) -> Self {
        let houses = rules.houses().all.into_iter();
        let described =
            houses.filter_map(|(house, _)| Some((house.name.text.clone(), house.description.as_ref()?.text.clone())));
        Self { descriptions: described.collect(), ..self }
    }

    /// `game` must have been built as the variant says.
    pub fn new(variant: Variant, game: Game) -> Result<Self, Diagnostic> {
        Ok(Self { bots: bots::for_each_player(&variant.bots, &game)?, variant, game, descriptions: Vec::new() })
    }

    /// The ways that its bots sit, which games take in turn.
    pub(in crate::lab) fn seatings(&self, swap_seats: bool, learners: u8) -> Vec<Vec<Spec>> {
        let mut bots = self.bots.clone();
        bots.iter_mut().for_each(|bot| bot.share_learning(learners));
        let moved_on = |seating: &Vec<Spec>| {
            let mut next = seating.clone();
            next.rotate_right(1);
            (swap_seats && next != bots).then_some(next)
        };
        std::iter::successors(Some(bots.clone()), moved_on).collect()
    }
}
