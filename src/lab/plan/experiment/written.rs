//! The keys of an experiment file, each with its place.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use crate::diagnostic::Diagnostic;
use crate::load::toml::Document;

pub type Text = Spanned<String>;
pub type Settings = BTreeMap<Text, Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Experiment {
    #[serde(rename = "format")]
    _checked_beforehand: Option<IgnoredAny>,
    pub title: Option<String>,
    pub game: Text,
    pub with: Option<Spanned<Names>>,
    pub without: Option<Spanned<Names>>,
    pub set: Option<Settings>,
    pub from: Option<Text>,
    pub bots: Option<Spanned<Names>>,
    pub games: Option<Spanned<i64>>,
    pub precision: Option<Spanned<f64>>,
    pub seed: Option<u64>,
    pub max_turns: Option<Spanned<i64>>,
    pub max_moves: Option<Spanned<i64>>,
    pub sample: Option<u64>,
    pub skill: Option<Spanned<i64>>,
    pub yardstick: Option<Spanned<i64>>,
    pub learners: Option<Spanned<i64>>,
    pub swap_seats: Option<bool>,
    pub combinations: Option<Spanned<Names>>,
    pub sweep: Option<Settings>,
    pub cross: Option<Spanned<bool>>,
    pub measures: Option<Spanned<Names>>,
    pub cards: Option<Spanned<Cards>>,
    pub matchups: Option<Spanned<Matchups>>,
    pub tune: Option<Spanned<Tune>>,
    #[serde(default, deserialize_with = "arms")]
    pub arm: Vec<Spanned<Arm>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arm {
    pub name: Option<Text>,
    pub game: Option<Text>,
    pub with: Option<Spanned<Names>>,
    pub without: Option<Spanned<Names>>,
    pub set: Option<Settings>,
    pub bots: Option<Spanned<Names>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cards {
    pub against: Option<Text>,
    pub actions: Option<Spanned<Names>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Matchups {
    pub sides: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tune {
    pub vary: Vec<Text>,
    pub targets: Vec<Text>,
    pub sides: Option<Text>,
    pub budget: Option<Spanned<i64>>,
}

/// Asks serde, so that no list of keys is kept beside the structs.
fn has_key<T: de::DeserializeOwned>(key: &str) -> bool {
    let lone_key = de::value::MapDeserializer::<_, de::value::Error>::new([(key, ())].into_iter());
    !T::deserialize(lone_key).is_err_and(|error| error.to_string().starts_with("unknown field"))
}

/// A key that is written last falls into the last arm, which is easy to miss.
pub fn key_lost_in_arm(document: &Document) -> Option<Diagnostic> {
    #[derive(Deserialize)]
    struct Keys {
        arm: Vec<BTreeMap<Text, IgnoredAny>>,
    }
    let mut keys = document.parse::<Keys>().ok()?.arm.into_iter().flat_map(BTreeMap::into_keys);
    let is_lost = |key: &str| key != "arm" && has_key::<Experiment>(key) && !has_key::<Arm>(key);
    let key = keys.find(|key| is_lost(key.get_ref()))?;
    let error =
        Diagnostic::error(document.span(&key), format!("`{}` is for the whole study, not for one arm", key.get_ref()));
    Some(error.hint("move it above the first `[[arm]]`, since every key below one belongs to it"))
}

/// A list, or one text with commas as on the command line.
pub enum Names {
    Joined(String),
    Listed(Vec<Text>),
}

pub fn each_name(names: &Option<Spanned<Names>>) -> Vec<Text> {
    let Some(names) = names else { return Vec::new() };
    match names.get_ref() {
        Names::Joined(text) => text.split(',').map(|name| Spanned::new(names.span(), name.to_string())).collect(),
        Names::Listed(list) => list.clone(),
    }
}

pub fn in_written_order(settings: &Option<Settings>) -> Vec<(&Text, &Spanned<Value>)> {
    let mut entries: Vec<_> = settings.iter().flatten().collect();
    entries.sort_by_key(|(name, _)| name.span().start);
    entries
}

/// `[arm]` is an easy slip for `[[arm]]`, and "expected a list" would not help.
fn arms<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Spanned<Arm>>, D::Error> {
    struct Arms;
    impl<'de> Visitor<'de> for Arms {
        type Value = Vec<Spanned<Arm>>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("`[[arm]]`, in double brackets")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(de::value::SeqAccessDeserializer::new(items))
        }
    }
    deserializer.deserialize_seq(Arms)
}

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NamesVisitor)
    }
}

/// An untagged enum would lose the places of a list's items.
struct NamesVisitor;

impl<'de> Visitor<'de> for NamesVisitor {
    type Value = Names;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name in quotes, or a list of them")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Names, E> {
        Ok(Names::Joined(text.to_string()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Names, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Names::Listed)
    }
}
