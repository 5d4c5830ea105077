//! The choices of house rules that are worth checking. There are too many to try them all.

use std::collections::BTreeSet;

use crate::compose::Houses;
use crate::diagnostic::quoted;
use crate::game::Options;

/// The house rules that are on, by their place in the order of declaration. All others are off.
pub type Lineup = BTreeSet<usize>;

pub struct Lineups<'a> {
    houses: &'a Houses<'a>,
}

impl<'a> Lineups<'a> {
    pub fn new(houses: &'a Houses<'a>) -> Self {
        Self { houses }
    }

    fn name(&self, house: usize) -> String {
        self.houses.all[house].0.name.text.clone()
    }

    /// The one that `options` asks for.
    pub fn chosen(&self, options: &Options) -> Option<Lineup> {
        let on = self.houses.select(&options.with, &options.without).ok()?;
        Some((0..self.houses.all.len()).filter(|&house| on.contains_key(self.name(house).as_str())).collect())
    }

    /// Each house rule, with just those that it needs.
    pub fn each_alone(&self) -> Vec<Lineup> {
        let with_needs = |house| {
            let (mut lineup, mut wanted) = (Lineup::new(), vec![house]);
            while let Some(house) = wanted.pop() {
                if lineup.insert(house) {
                    wanted.extend(self.houses.all[house].0.needs.iter().flat_map(|name| self.houses.position(name)));
                }
            }
            lineup
        };
        (0..self.houses.all.len()).map(with_needs).collect()
    }

    fn is_allowed(&self, lineup: &Lineup) -> bool {
        let mut excluded = lineup.iter().flat_map(|&house| &self.houses.all[house].0.excludes);
        !excluded.any(|name| lineup.iter().any(|&house| self.houses.all[house].0.name.text == name.text))
    }

    /// Every two of `singles` that may be on together.
    pub fn pairs(&self, singles: &[Lineup]) -> Vec<Lineup> {
        let pairs = singles.iter().enumerate().flat_map(|(index, a)| singles[..index].iter().map(move |b| a | b));
        pairs.filter(|pair| self.is_allowed(pair) && !singles.contains(pair)).collect()
    }

    /// As many of `singles` as may be on together, the earlier winning where two exclude each other.
    pub fn together(&self, singles: &[Lineup]) -> Lineup {
        singles
            .iter()
            .fold(Lineup::new(), |all, one| Some(&all | one).filter(|more| self.is_allowed(more)).unwrap_or(all))
    }

    pub fn options(&self, lineup: &Lineup) -> Options {
        let names = |on| {
            (0..self.houses.all.len()).filter(move |house| lineup.contains(house) == on).map(|house| self.name(house))
        };
        Options { with: names(true).collect(), without: names(false).collect(), ..Options::default() }
    }

    pub fn describe(&self, lineup: &Lineup) -> String {
        let names: Vec<String> = lineup.iter().map(|&house| self.name(house)).collect();
        match names.len() {
            0 => "with every house rule off".to_string(),
            1 => format!("with the house rule `{}` on", names[0]),
            _ => format!("with the house rules {} on", quoted(&names, "and")),
        }
    }
}
