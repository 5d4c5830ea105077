//! What is to be played: which arms, how often, and to what end.

use super::arm::Arm;
use super::cards::CardTrial;
use super::matchups::Tournament;
use super::schedule::Plan;
use super::tuning::Tuning;
use super::variant::Variant;
use crate::bots::Spec;
use crate::diagnostic::Problems;
use crate::game::Rules;
use crate::limits;
use crate::load::store::Store;

pub struct Study {
    /// The first is the base, which the others are held against.
    pub arms: Vec<Arm>,
    pub plan: Plan,
    pub(in crate::lab) factors: Option<Factors>,
    pub goal: Goal,
}

/// What a study's games are for.
pub enum Goal {
    /// To measure one arm, or to compare several.
    Measures,
    Cards(CardTrial),
    Matchups(Tournament),
    Tuning(Box<Tuning>),
}

/// House rules tried in every combination.
pub struct Factors {
    pub names: Vec<String>,
    /// The arm of each combination, whose bits say which rules are on.
    pub arms: Vec<usize>,
}

impl Study {
    pub fn new(base: Arm, plan: Plan) -> Self {
        Self { arms: vec![base], plan, factors: None, goal: Goal::Measures }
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
        if let Some(name) = super::repeated(names) {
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
        self.plan.games.unwrap_or(if self.plan.precision.is_some() { limits::GAMES } else { self.usual_games() })
    }

    pub(in crate::lab) fn usual_games(&self) -> u64 {
        let is_quick = self.arms.iter().flat_map(|arm| &arm.bots).all(Spec::is_quick);
        if is_quick { limits::DEFAULT_GAMES } else { limits::DEFAULT_BOT_GAMES }
    }
}
