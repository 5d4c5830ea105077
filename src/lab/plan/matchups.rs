//! The arms that set every entrant against every other.

use std::str::FromStr;

use super::arm::Arm;
use super::repeated;
use super::sweep::Sweep;
use super::variant::Variant;
use crate::bits::Bits;
use crate::bots::Spec;
use crate::diagnostic::{Diagnostic, Problems, counted, listed};
use crate::game::Rules;
use crate::limits::{ARMS, ENTRANTS};
use crate::load::text::normalise;
use crate::model::World;

/// The settings that give each side its deck or faction, and their values. It is written `S1,S2=A,B,C`.
#[derive(Clone, Debug)]
pub struct Sides {
    pub settings: Vec<String>,
    /// With none, they are all that the first setting names.
    pub values: Vec<String>,
}

impl FromStr for Sides {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (settings, values) =
            text.split_once('=').map_or((text, None), |(settings, values)| (settings, Some(values)));
        let values = values.map_or(Ok(Vec::new()), |list| Sweep::values(list, ARMS))?;
        Ok(Self { settings: settings.split(',').map(|name| normalise(name.trim())).collect(), values })
    }
}

pub struct Tournament {
    pub entrants: Vec<String>,
    /// For each arm, the entrant that each side has.
    pub seatings: Vec<Vec<usize>>,
    /// Each side's name with its setting. There are none if the entrants are bots.
    pub settings: Vec<(String, String)>,
}

impl Tournament {
    /// Without `sides`, the entrants are the base's bots, or else the game's strategies.
    pub fn new(rules: &Rules, base: &Variant, sides: Option<&Sides>) -> Result<(Self, Vec<Arm>), Problems> {
        let game = rules.build(&base.options)?;
        let world = &game.model().world;
        if world.sides() < 2 {
            let error = Diagnostic::unplaced("all the players of this game are on one side, so it has no match-ups");
            return Err(error.hint("`compare` sets its settings side by side, and `sim` tries a bot").into());
        }
        let mut bots = base.bots.clone();
        if bots.is_empty() && sides.is_none() {
            bots.extend(Spec::strategies_of(&game));
        }
        let (entrants, settings) = match sides {
            Some(_) if bots.len() > 1 => {
                return Err(Problems::error("one bot must play every side, or its strength would pass for a side's"));
            }
            Some(sides) => (sides.entrants(world)?, sides.by_side(world)?),
            None => (bots.iter().map(Spec::to_string).collect(), Vec::new()),
        };
        let seatings = seatings(&entrants, world.sides())?;
        let arm = |seating: &Vec<usize>| {
            let names: Vec<&str> = seating.iter().map(|&entrant| entrants[entrant].as_str()).collect();
            let mut variant = base.named(names.join(" v "));
            if sides.is_some() {
                settings.iter().zip(names).for_each(|((_, setting), value)| variant.options.set(setting, value));
                let game = rules.build(&variant.options)?;
                return Ok(Arm::new(variant, game)?);
            }
            let side_of = |player| world.each_side().position(|side| side.contains(player)).unwrap_or(0);
            variant.bots = world.players.keys().map(|player| bots[seating[side_of(player)]].clone()).collect();
            Ok(Arm::new(variant, game.clone())?)
        };
        let arms: Vec<Arm> = seatings.iter().map(arm).collect::<Result<_, Problems>>()?;
        if let Some(odd) = arms.iter().find(|arm| !arm.game.model().world.each_side().eq(world.each_side())) {
            return Err(Problems::error(format!("`{}` has other sides than the game usually has", odd.variant.name)));
        }
        Ok((Self { entrants, seatings, settings }, arms))
    }
}

/// Each pair takes the sides by turns, in every rotation, and then the other way about.
fn seatings(entrants: &[String], sides: usize) -> Result<Vec<Vec<usize>>, Diagnostic> {
    if let Some(twice) = repeated(entrants) {
        return Err(Diagnostic::unplaced(format!("`{twice}` is entered twice")));
    } else if entrants.len() < 2 {
        let error = Diagnostic::unplaced("match-ups need at least two entrants");
        return Err(error.hint("name bots with `--bots A,B,C`, or decks with `--sides SETTING,SETTING=A,B,C`"));
    } else if entrants.len() > ENTRANTS {
        return Err(Diagnostic::unplaced(format!(
            "match-ups may have at most {ENTRANTS} entrants, not {}",
            entrants.len()
        )));
    }
    let rotations = if sides.is_multiple_of(2) { 1 } else { sides };
    let pairs = (0..entrants.len())
        .flat_map(|row| (row + 1..entrants.len()).flat_map(move |column| [[row, column], [column, row]]));
    let rotated =
        |pair: [usize; 2]| (0..rotations).map(move |by| (0..sides).map(|side| pair[(side + by) % sides % 2]).collect());
    let all: Vec<_> = pairs.flat_map(rotated).collect();
    match all.len() {
        ..=ARMS => Ok(all),
        count => Err(Diagnostic::unplaced(format!(
            "these entrants can sit in {count} ways, and a study may have at most {ARMS} arms"
        ))),
    }
}

impl Sides {
    fn entrants(&self, world: &World) -> Result<Vec<String>, Diagnostic> {
        let names = || world.settings.iter().map(|setting| &setting.name);
        let find = |name: &String| {
            let unknown = || {
                Diagnostic::unplaced(format!("this game has no setting called `{name}`")).suggest_or_list(
                    name,
                    "settings",
                    names(),
                )
            };
            world.settings.iter().find(|setting| setting.name == *name).ok_or_else(unknown)
        };
        let settings: Vec<_> = self.settings.iter().map(find).collect::<Result<_, _>>()?;
        let named = settings
            .iter()
            .take(1)
            .flat_map(|setting| setting.options.iter().map(|value| world.describe(setting.ty, value)));
        Ok(if self.values.is_empty() { named.collect() } else { self.values.clone() })
    }

    /// They go by the sides' names, if each has one in its own, and otherwise by their order.
    fn by_side(&self, world: &World) -> Result<Vec<(String, String)>, Diagnostic> {
        let name = |side: Bits| {
            let first = side.first().unwrap_or(0).into();
            world.team_of(first).map_or(&world.players[first].name, |team| &world.teams[team].name).clone()
        };
        let names: Vec<String> = world.each_side().map(name).collect();
        if self.settings.len() != names.len() || repeated(&self.settings).is_some() {
            let message =
                format!("this game has {}, and each needs a setting of its own", counted(names.len(), "side"));
            return Err(
                Diagnostic::unplaced(message).hint(format!("name one for {}, in that order", listed(&names, "and")))
            );
        }
        let own = |name: &String| {
            self.settings.iter().find(|setting| format!("_{setting}_").contains(&format!("_{name}_"))).cloned()
        };
        let by_name: Option<Vec<String>> = names.iter().map(own).collect();
        let settings = by_name.filter(|settings| repeated(settings).is_none()).unwrap_or_else(|| self.settings.clone());
        Ok(names.into_iter().zip(settings).collect())
    }
}
