//! A setting and the values to try.

use std::str::FromStr;

use crate::diagnostic::Problems;
use crate::limits::ARMS;
use crate::load::text::normalise;

/// It is written `NAME=1..4` or `NAME=2,5,10`.
#[derive(Clone, Debug)]
pub struct Sweep {
    pub setting: String,
    pub values: Vec<String>,
}

impl Sweep {
    /// Reads a list of values and ranges, which may stand for `most` values.
    pub fn values(list: &str, most: usize) -> Result<Vec<String>, String> {
        let mut values = Vec::new();
        for item in list.split(',').map(str::trim) {
            match item.split_once("..").map(|(least, last)| [least, last].map(|end| end.trim().parse::<i32>())) {
                None if item.is_empty() => return Err("a value is missing".to_string()),
                None => values.push(item.to_string()),
                Some([Ok(least), Ok(last)]) if least <= last => {
                    values.extend((least..=last).take(most + 1).map(|value| value.to_string()))
                }
                Some(_) => {
                    return Err(format!(
                        "`{item}` is no range: write two whole numbers, the smaller first, as in 1..4"
                    ));
                }
            }
            if values.len() > most {
                return Err(format!("a sweep may have at most {most} values"));
            }
        }
        Ok(values)
    }

    /// The settings of each arm: one at a time, or with `is_crossed` in every combination.
    pub fn arms(sweeps: &[Self], is_crossed: bool) -> Result<Vec<Vec<(String, String)>>, Problems> {
        let each = |sweep: &Self| {
            sweep.values.iter().map(|value| vec![(sweep.setting.clone(), value.clone())]).collect::<Vec<_>>()
        };
        if !is_crossed {
            return Ok(sweeps.iter().flat_map(each).collect());
        }
        let count = sweeps.iter().fold(1usize, |count, sweep| count.saturating_mul(sweep.values.len()));
        if sweeps.len() < 2 {
            return Err(Problems::error("it takes at least two sweeps to cross them"));
        } else if let Some(twice) = super::repeated(sweeps.iter().map(|sweep| &sweep.setting)) {
            return Err(Problems::error(format!("`{twice}` cannot be crossed with itself")));
        } else if count >= ARMS {
            return Err(Problems::error(format!(
                "these sweeps cross in {count} ways, and a study may have at most {ARMS} arms; `tune` can search more"
            )));
        }
        let cross = |arms: Vec<Vec<_>>, sweep: &Self| {
            each(sweep).iter().flat_map(|last| arms.iter().map(move |arm| [&arm[..], last].concat())).collect()
        };
        Ok(sweeps.iter().fold(vec![Vec::new()], cross))
    }
}

impl FromStr for Sweep {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (setting, list) = text.split_once('=').ok_or("expected NAME=1..4 or NAME=2,5,10")?;
        Ok(Self { setting: normalise(setting.trim()), values: Self::values(list, ARMS - 1)? })
    }
}
