//! What is to be played: which games, by which bots, and how often.

use std::str::FromStr;

use super::variant::Variant;
use crate::bots::{self, Spec};
use crate::diagnostic::{Diagnostic, Problems};
use crate::engine::Limits;
use crate::game::{Game, Rules};
use crate::limits;
use crate::load::store::Store;

pub struct Study {
    /// The first is the base, which the others are held against.
    pub arms: Vec<Arm>,
    pub plan: Plan,
    pub(in crate::lab) factors: Option<Factors>,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub title: Option<String>,
    /// For each arm. With a precision it is the most that may be played.
    pub games: Option<u64>,
    /// Play until every rate and difference of rates is known to within this many points.
    pub precision: Option<f64>,
    pub seed: u64,
    pub limits: Limits,
    /// The random games to follow move by move. Games between other bots are all followed.
    pub sample: u64,
    /// The games to play at each strength, to set skill against luck.
    pub skill: Option<u64>,
    /// The games to set each rival against the players for, unless that goes by the study's size.
    pub yardstick: Option<u64>,
    /// How many share the learning of a bot that learns, unless that goes by whether it is a comparison.
    pub learners: Option<u8>,
    /// Whether bots that differ move round the table from game to game.
    pub swap_seats: bool,
    pub shard: Option<Shard>,
}

impl Plan {
    pub fn checked_precision(points: f64) -> Result<f64, String> {
        let why = "a precision is a number of points from 0.001 to 50, such as 0.5 for ±0.5%";
        Some(points).filter(|points| (0.001..=50.0).contains(points)).ok_or(why.to_string())
    }

    pub fn new(seed: u64) -> Self {
        Self { seed, sample: limits::DEFAULT_SAMPLE, ..Self::default() }
    }
}

/// Part `index` of `count`, from 1. It plays the games whose numbers leave that remainder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match parts {
            Some((index, count)) if (1..=count).contains(&index) && count <= limits::SHARDS => {
                Ok(Self { index, count })
            }
            _ => Err(format!("expected I/N, with I from 1 to N and N at most {}", limits::SHARDS)),
        }
    }
}

/// House rules tried in every combination.
pub struct Factors {
    pub names: Vec<String>,
    /// The arm of each combination, whose bits say which rules are on.
    pub arms: Vec<usize>,
}

pub struct Arm {
    pub variant: Variant,
    pub game: Game,
    /// Each player's bot.
    pub(in crate::lab) bots: Vec<Spec>,
}

impl Arm {
    pub fn load(store: &dyn Store, variant: Variant) -> Result<Self, Problems> {
        let game = Rules::load(store, &variant.game)?.build(&variant.options)?;
        Ok(Self::new(variant, game)?)
    }

    /// `game` must have been built as the variant says.
    pub fn new(variant: Variant, game: Game) -> Result<Self, Diagnostic> {
        Ok(Self { bots: bots::for_each_player(&variant.bots, &game)?, variant, game })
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

impl Study {
    pub fn new(base: Arm, plan: Plan) -> Self {
        Self { arms: vec![base], plan, factors: None }
    }

    pub fn base(&self) -> &Variant {
        &self.arms[0].variant
    }

    pub fn add(&mut self, store: &dyn Store, variant: Variant) -> Result<(), Problems> {
        self.push(Arm::load(store, variant)?)
    }

    pub fn push(&mut self, arm: Arm) -> Result<(), Problems> {
        if self.arms.len() >= limits::ARMS {
            return Err(Problems::error(format!("a study may have at most {} arms", limits::ARMS)));
        }
        self.arms.push(arm);
        Ok(())
    }

    /// Adds an arm for each house rule of the base game, switched the other way. One that cannot be switched alone is left out.
    pub fn add_each_house_rule(&mut self, store: &dyn Store) -> Result<(), Problems> {
        let rules = Rules::load(store, &self.base().game)?;
        for name in rules.house_names() {
            let prefix = if self.arms[0].game.model().houses.iter().any(|on| on == name) { "no:" } else { "" };
            let variant = self.base().tried(&format!("{prefix}{name}"));
            if crate::compose::compose(&rules.bundle, &variant.options.with, &variant.options.without).is_ok() {
                self.add(store, variant)?;
            }
        }
        Ok(())
    }

    /// Adds an arm for every combination of these house rules, and has each rule's own effect worked out.
    pub fn add_combinations(&mut self, store: &dyn Store, names: &[String]) -> Result<(), Problems> {
        let refuse = |message: String| Err(Problems::error(message));
        if names.len() > limits::COMBINED_RULES {
            return refuse(format!("at most {} house rules can be tried in every combination", limits::COMBINED_RULES));
        }
        if let Some((_, name)) = names.iter().enumerate().find(|(at, name)| names[..*at].contains(name)) {
            return refuse(format!("`{name}` is named twice among the rules to combine"));
        }
        let combination_in = |arm: &Arm| -> usize {
            (0..names.len()).filter(|&rule| arm.game.model().houses.contains(&names[rule])).map(|rule| 1 << rule).sum()
        };
        let (in_base, mut arms) = (combination_in(&self.arms[0]), Vec::new());
        for combination in 0..1usize << names.len() {
            if combination == in_base {
                arms.push(0);
                continue;
            }
            let changed = (0..names.len()).filter(|rule| (combination ^ in_base) >> rule & 1 == 1);
            let change = |rule: usize| format!("{}{}", if in_base >> rule & 1 == 1 { "no:" } else { "" }, names[rule]);
            arms.push(self.arms.len());
            self.add(store, self.base().tried(&changed.map(change).collect::<Vec<_>>().join(",")))?;
            let arm = &self.arms[self.arms.len() - 1];
            if let Some(tied) = (0..names.len()).find(|rule| (combination_in(arm) ^ combination) >> rule & 1 == 1) {
                let (arm, tied) = (&arm.variant.name, &names[tied]);
                return refuse(format!("`{arm}` switches `{tied}` too, so they cannot be tried in every combination"));
            }
        }
        self.factors = Some(Factors { names: names.to_vec(), arms });
        Ok(())
    }

    /// It is 1 if no bot learns.
    pub fn learners(&self) -> u8 {
        let learns =
            self.arms.iter().flat_map(|arm| &arm.bots).any(|bot| matches!(bot.last_resort(), Spec::Expert(..)));
        let usual = if self.arms.len() > 1 { limits::DEFAULT_LEARNERS } else { 1 };
        if learns { self.plan.learners.unwrap_or(usual) } else { 1 }
    }

    /// The most games that each arm will play.
    pub fn games(&self) -> u64 {
        let is_quick = self.arms.iter().flat_map(|arm| &arm.bots).all(Spec::is_quick);
        self.plan.games.unwrap_or(match self.plan.precision {
            Some(_) => limits::GAMES,
            None if is_quick => limits::DEFAULT_GAMES,
            None => limits::DEFAULT_BOT_GAMES,
        })
    }
}
