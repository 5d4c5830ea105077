//! What is to be varied, in search of some targets.

use super::matchups::Sides;
use super::repeated;
use super::sweep::Sweep;
use super::target::Target;
use super::variant::Variant;
use crate::bots::Spec;
use crate::diagnostic::{Diagnostic, Problems};
use crate::game::{Options, Rules};
use crate::limits::{DIAL_VALUES, DIALS, LEARNT_COMBINATIONS};
use crate::load::text::normalise;
use crate::model::{Kind, Model, Type};

const OFF_AND_ON: [&str; 2] = ["false", "true"];

pub struct Tuning {
    pub(super) rules: Rules,
    base: Variant,
    /// With these, each combination is judged by its match-ups.
    pub(super) sides: Option<Sides>,
    /// Those of the match-ups, once the study has been made.
    pub(in crate::lab) entrants: Vec<String>,
    pub dials: Vec<Dial>,
    pub targets: Vec<Target>,
    /// The games to search with, unless that goes by the bots.
    pub budget: Option<u64>,
}

/// A setting, a card's value or a house rule, with the values to choose from.
#[derive(Clone, Debug)]
pub struct Dial {
    pub name: String,
    pub values: Vec<String>,
    /// Its value in the base, if that is known.
    pub usual: Option<String>,
    pub is_house_rule: bool,
    /// The card and the property, if it is a card's value.
    pub printed: Option<(String, String)>,
}

impl Dial {
    /// Reads `NAME=VALUES`, or a `NAME` that says what values it can have.
    fn read(text: &str, rules: &Rules, model: &Model) -> Result<Self, Diagnostic> {
        let (name, list) = text.split_once('=').map_or((text, None), |(name, list)| (name, Some(list)));
        let (name, world) = (normalise(name.trim()), &model.world);
        let refuse = |why: String| Diagnostic::unplaced(format!("cannot vary `{name}`: {why}"));
        let listed = list.map(|list| Sweep::values(list, DIAL_VALUES)).transpose().map_err(refuse)?;
        let setting = world.settings.iter().find(|setting| setting.name == name);
        let is_house_rule = rules.house_names().contains(&name.as_str()) && (setting.is_none() || listed.is_none());
        let printed = name
            .rsplit_once('.')
            .filter(|_| setting.is_none())
            .map(|(card, property)| (card.to_string(), property.to_string()));
        let (own, usual): (Vec<String>, _) = match (setting, &printed) {
            _ if is_house_rule => {
                (OFF_AND_ON.map(String::from).to_vec(), Some(model.houses.contains(&name).to_string()))
            }
            (Some(setting), _) => {
                let range = setting.range.filter(|(least, most)| most.saturating_sub(*least) < DIAL_VALUES as i64);
                let values = match range {
                    _ if setting.ty == Type::TRUTH => OFF_AND_ON.map(String::from).to_vec(),
                    Some((least, most)) if setting.options.is_empty() => {
                        (least..=most).map(|value| value.to_string()).collect()
                    }
                    _ => setting.options.iter().map(|value| world.describe(setting.ty, value)).collect(),
                };
                (values, Some(world.describe(setting.ty, &setting.value)))
            }
            (None, Some((card, property))) => {
                let at = world
                    .properties
                    .iter()
                    .position(|one| one.name == property.to_lowercase() && one.kind == Kind::Number);
                let value = world.find_face(card).zip(at).and_then(|(face, at)| world.faces[face].value_of(at));
                (Vec::new(), value.map(|value| value.to_string()))
            }
            (None, None) => {
                let known = world.settings.iter().map(|setting| setting.name.as_str()).chain(rules.house_names());
                return Err(refuse("it is no setting or house rule of this game".to_string())
                    .suggest_or_list(&name, "names", known));
            }
        };
        let switch = |value: String| match value.as_str() {
            "on" | "true" | "1" => Ok(true.to_string()),
            "off" | "false" | "0" => Ok(false.to_string()),
            _ => Err(refuse(format!("a house rule is `on` or `off`, not `{value}`"))),
        };
        let values = match listed {
            Some(values) if is_house_rule => values.into_iter().map(switch).collect::<Result<_, _>>()?,
            listed => listed.unwrap_or(own),
        };
        match repeated(&values) {
            _ if values.is_empty() => {
                Err(refuse("it has no range of its own".to_string()).hint(format!("give it one, as in `{name}=1..9`")))
            }
            Some(twice) => Err(refuse(format!("`{twice}` is among its values twice"))),
            None => Ok(Self { name, values, usual, is_house_rule, printed }),
        }
    }

    pub fn turn(&self, options: &mut Options, value: &str) {
        if self.is_house_rule {
            options.switch(&self.name, value == OFF_AND_ON[1])
        } else {
            options.set(&self.name, value)
        }
    }

    /// Every value of a short list, and the ends of a long one, must be one that the game takes.
    fn check(&self, rules: &Rules, base: &Options) -> Result<(), Problems> {
        const MOST_CHECKED: usize = 12;
        let is_checked = |at: usize| self.values.len() <= MOST_CHECKED || at == 0 || at == self.values.len() - 1;
        self.values.iter().enumerate().filter(|&(at, _)| is_checked(at) && !self.is_house_rule).try_for_each(
            |(_, value)| {
                let mut options = base.clone();
                self.turn(&mut options, value);
                rules.build(&options).map(drop)
            },
        )
    }
}

impl Tuning {
    /// It has nothing to vary and no target yet.
    pub fn new(rules: Rules, base: Variant, sides: Option<Sides>, budget: Option<u64>) -> Self {
        Self { rules, base, sides, entrants: Vec::new(), dials: Vec::new(), targets: Vec::new(), budget }
    }

    pub fn vary(&mut self, text: &str) -> Result<(), Problems> {
        let dial = Dial::read(text, &self.rules, self.rules.build(&self.base.options)?.model())?;
        if self.dials.iter().any(|other| other.name == dial.name) {
            return Err(Problems::error(format!("`{}` is varied twice", dial.name)));
        } else if self.sides.iter().any(|sides| sides.settings.contains(&dial.name)) {
            return Err(Problems::error(format!(
                "`{}` gives a side its entrant, so it cannot be varied too",
                dial.name
            )));
        } else if self.dials.len() == DIALS {
            return Err(Problems::error(format!("at most {DIALS} things can be varied at once")));
        }
        dial.check(&self.rules, &self.base.options)?;
        self.dials.push(dial);
        Ok(())
    }

    pub fn combinations(&self) -> f64 {
        self.dials.iter().map(|dial| dial.values.len() as f64).product()
    }

    /// A combination has each dial's place among its values. With none, it is the base.
    pub(super) fn variant(&self, combination: &[usize]) -> Variant {
        let mut variant = self.base.clone();
        self.dials.iter().zip(combination).for_each(|(dial, &at)| dial.turn(&mut variant.options, &dial.values[at]));
        variant
    }

    pub(super) fn check(&self) -> Result<(), Problems> {
        let learns_at_length =
            |bot: &Spec| matches!(bot.last_resort(), Spec::Expert(_, schooling) if schooling.games.is_none());
        if self.dials.is_empty() || self.targets.is_empty() {
            return Err(Problems::error("tuning needs something to vary, and a target"));
        } else if self.base.bots.iter().any(learns_at_length) && self.combinations() > LEARNT_COMBINATIONS as f64 {
            let error = Diagnostic::unplaced(format!(
                "`expert` would have to learn each combination, and there are over {LEARNT_COMBINATIONS}"
            ));
            return Err(error
                .hint("give it fewer games to learn from, as in `expert:0:5000`, or tune with a strategy")
                .into());
        }
        Ok(())
    }
}
