//! What a measure is wanted to be.

use std::str::FromStr;

use crate::load::text::normalise;

/// It is written `MEASURE=VALUE`.
#[derive(Clone, Debug)]
pub struct Target {
    pub key: String,
    pub aim: Aim,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    Near(f64),
    /// One end may be infinite.
    Within(f64, f64),
    /// As far as it goes: 1 for up, and -1 for down.
    Towards(f64),
}

impl Aim {
    /// The values that meet it, if one game's value has that standard deviation.
    pub fn range(self, sd: f64) -> (f64, f64) {
        match self {
            Aim::Near(value) => (value - tolerance(value, sd), value + tolerance(value, sd)),
            Aim::Within(low, high) => (low, high),
            Aim::Towards(_) => (f64::NEG_INFINITY, f64::INFINITY),
        }
    }

    /// The size of a miss that matters.
    pub fn unit(self, sd: f64) -> f64 {
        let unit = match self {
            Aim::Within(low, high) if (high - low).is_finite() => (high - low) / 2.0,
            Aim::Near(value) => tolerance(value, sd),
            Aim::Within(low, high) => tolerance(if low.is_finite() { low } else { high }, sd),
            Aim::Towards(_) => tolerance(0.0, sd),
        };
        unit.max(1e-6)
    }

    /// How bad a value is. It grows from well inside a range, so that a pick still meets it on fresh seeds.
    pub fn loss(self, value: f64, unit: f64) -> f64 {
        let beyond = |miss: f64, edge: f64| (miss - edge).max(0.0).powi(2);
        // A miss of 1 is the edge of what meets it.
        let (miss, free) = match self {
            Aim::Towards(sign) => return -sign * value / unit,
            Aim::Near(wanted) => ((value - wanted).abs() / unit, 0.0),
            Aim::Within(low, high) => (1.0 + (low - value).max(value - high) / unit, 0.5),
        };
        beyond(miss, free) + 100.0 * beyond(miss, 0.9)
    }
}

/// How far from a single value still meets it. For an even win rate, that is 2 points.
fn tolerance(value: f64, sd: f64) -> f64 {
    (sd / 25.0).max(value.abs() / 100.0)
}

impl FromStr for Aim {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| {
            let (digits, divisor) = text.trim().strip_suffix('%').map_or((text, 1.0), |digits| (digits, 100.0));
            let number = digits.trim().parse::<f64>().ok().filter(|number| number.abs() < 1e15);
            number.map(|number| number / divisor).ok_or_else(|| {
                format!("`{}` is no target: write a value such as 0.5 or 50%, a range such as 20..30 or ..30, `max` or `min`", text.trim())
            })
        };
        let end = |text: &str, missing: f64| if text.trim().is_empty() { Ok(missing) } else { number(text) };
        match (text.trim(), text.split_once("..").filter(|_| text.trim() != "..")) {
            ("max", _) => Ok(Aim::Towards(1.0)),
            ("min", _) => Ok(Aim::Towards(-1.0)),
            (_, None) => number(text).map(Aim::Near),
            (_, Some((low, high))) => match (end(low, f64::NEG_INFINITY)?, end(high, f64::INFINITY)?) {
                (low, high) if low < high => Ok(Aim::Within(low, high)),
                (low, high) if low == high => Ok(Aim::Near(low)),
                _ => Err(format!("`{text}` is no range: write the smaller number first")),
            },
        }
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, aim) =
            text.rsplit_once('=').ok_or("expected MEASURE=VALUE, as in turns=20..30 or first_mover_advantage=0")?;
        let (key, aim) = match (key.strip_suffix('<'), key.strip_suffix('>')) {
            (Some(key), _) => (key, format!("..{aim}")),
            (_, Some(key)) => (key, format!("{aim}..")),
            _ => (key, aim.to_string()),
        };
        Ok(Self { key: normalise(key.trim()), aim: aim.parse()? })
    }
}
