//! Parts of one study, run apart and joined again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::{Halt, Inquiry, Results};
use crate::diagnostic::{Diagnostic, listed};
use crate::lab::metrics::Totals;
use crate::lab::plan::{Arm, Shard, Study};
use crate::lab::stats::Merge;
use crate::limits::{ENTRANTS, SHARDS};
use crate::load::text::{decode, normalise};

const FORMAT: u32 = 2;

/// What a shard's JSON holds under `shard`, beside the usual report.
#[derive(Serialize, Deserialize)]
pub struct ShardResult {
    format: u32,
    index: u64,
    count: u64,
    /// What all shards of one study agree on: `release`, `rules`, `seed` and so on.
    #[serde(flatten)]
    facts: BTreeMap<String, String>,
    results: Results,
    /// Of everything else here, to catch damage.
    checksum: String,
    /// From the report around it.
    #[serde(skip)]
    pub seconds: f64,
}

fn hash<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = Sha256::new();
    for text in texts {
        hasher.update((text.len() as u64).to_le_bytes());
        hasher.update(text);
    }
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A hash of a value that does not depend on how its JSON was laid out or ordered.
pub fn checksum(shard_result: &Json) -> String {
    let mut shard_result = shard_result.clone();
    shard_result.as_object_mut().map(|fields| fields.remove("checksum"));
    shard_result.sort_all_objects();
    hash([normalise(&shard_result.to_string()).as_str()])
}

impl Study {
    /// The JSON to put under `shard` in the report of these results.
    pub fn shard_result(&self, Shard { index, count }: Shard, results: &Results) -> Json {
        let (plan, for_arms) =
            (&self.plan, |fact: &dyn Fn(&Arm) -> String| self.arms.iter().map(fact).collect::<Vec<_>>().join("; "));
        // Paths are left out, since they may differ from machine to machine.
        let texts =
            self.arms.iter().flat_map(|arm| &arm.game.sources.files).flat_map(|file| file.text.lines().chain([""]));
        let settings = results.arms.iter().map(|arm| json!(arm.settings).to_string());
        let seatings = results
            .arms
            .iter()
            .map(|arm| arm.seatings.iter().map(|bots| bots.join(",")).collect::<Vec<_>>().join(" then "));
        let facts = [
            ("release", env!("CARGO_PKG_VERSION").to_string()),
            ("rules", hash(texts)),
            ("house rules", for_arms(&|arm| arm.game.model().houses.join(","))),
            ("combinations", self.factors.as_ref().map_or(String::new(), |factors| factors.names.join(","))),
            ("settings", settings.collect::<Vec<_>>().join("; ")),
            ("starting example", for_arms(&|arm| arm.variant.options.example.clone().unwrap_or_default())),
            ("bots", seatings.collect::<Vec<_>>().join("; ")),
            ("seed", plan.seed.to_string()),
            ("games", self.games().to_string()),
            ("limits", format!("{} turns, {} moves", plan.limits.turns, plan.limits.moves)),
            ("sample", plan.sample.to_string()),
            ("skill", plan.skill.unwrap_or(0).to_string()),
        ];
        // These are left out where they are as in earlier formats.
        let learners = (self.learners() > 1).then(|| ("learners", self.learners().to_string()));
        let yardstick = plan.yardstick.map(|games| ("yardstick", games.to_string()));
        let question = results.inquiry.as_ref().map(|inquiry| match inquiry {
            Inquiry::Cards(cards) => format!("cards {}", json!([cards.column, cards.actions, cards.precision])),
            _ => "matchups".to_string(),
        });
        let facts = facts
            .into_iter()
            .chain(learners)
            .chain(yardstick)
            .chain(question.map(|question| ("question", question)))
            .map(|(name, fact)| (name.replace(' ', "_"), fact))
            .collect();
        let mut shard_result = json!(ShardResult {
            format: FORMAT,
            index,
            count,
            facts,
            results: results.clone(),
            checksum: String::new(),
            seconds: 0.0
        });
        shard_result["checksum"] = checksum(&shard_result).into();
        shard_result
    }
}

impl ShardResult {
    /// Reads the JSON that a shard printed. `name` is its file, for errors.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let refuse = |why: String| Diagnostic::unplaced(format!("`{name}` {why}"));
        let damaged = |why: String| refuse(format!("is damaged: {why}")).hint("run that shard again");
        let (text, _) = decode(bytes);
        let report: Json = serde_json::from_str(&text).map_err(|error| match error.classify() {
            serde_json::error::Category::Eof if text.trim().is_empty() => damaged("it is empty".to_string()),
            serde_json::error::Category::Eof => {
                damaged(format!("it breaks off at line {}, column {}", error.line(), error.column()))
            }
            _ => refuse(format!("is not the JSON of one shard: {error}")),
        })?;
        let shard_result = report
            .get("shard")
            .ok_or_else(|| refuse("is not a shard".to_string()).hint("shards are printed by `--shard I/N`"))?;
        if let Some(format) = shard_result.get("format").and_then(Json::as_u64).filter(|&format| format > FORMAT.into())
        {
            return Err(refuse(format!("has shard format {format}, and this release reads up to {FORMAT}"))
                .hint("use a newer houserule"));
        }
        if shard_result.get("checksum").and_then(Json::as_str) != Some(&checksum(shard_result)) {
            return Err(damaged("its contents do not match their checksum".to_string()));
        }
        let shard_result = Self::deserialize(shard_result).map_err(|error| damaged(error.to_string()))?;
        if !(1..=shard_result.count).contains(&shard_result.index)
            || shard_result.count > SHARDS
            || shard_result.results.arms.is_empty()
        {
            return Err(damaged(format!("it says that it is shard {} of {}", shard_result.index, shard_result.count)));
        }
        let adds_up = |totals: &Totals| {
            totals.lengths.iter().try_fold(0, |sum: u64, &games| sum.checked_add(games)) == Some(totals.games)
        };
        let is_too_large =
            matches!(&shard_result.results.inquiry, Some(Inquiry::Matchups(table)) if table.entrants.len() > ENTRANTS);
        if is_too_large || !shard_result.results.arms.iter().all(|arm| adds_up(&arm.totals)) {
            return Err(damaged("its games do not add up".to_string()));
        }
        Ok(Self { seconds: report["timing"]["seconds"].as_f64().unwrap_or(0.0), ..shard_result })
    }
}

/// Shards as they are read, one at a time, so that memory does not grow with their number.
#[derive(Default)]
pub struct Joining {
    /// The first shard with its file's name. It takes in the results of the others.
    whole: Option<(String, ShardResult)>,
    /// The file of each shard so far.
    files: BTreeMap<u64, String>,
}

impl Joining {
    pub fn add(&mut self, name: &str, mut shard_result: ShardResult) -> Result<(), Diagnostic> {
        let refuse = |message: String| Err(Diagnostic::unplaced(message));
        let shard = format!("shard {}/{}", shard_result.index, shard_result.count);
        let is_hopeless = |shard_result: &ShardResult| shard_result.results.halt == Some(Halt::Failures);
        if shard_result.results.partial && !is_hopeless(&shard_result) {
            let why =
                if shard_result.results.halt.is_some() { "was stopped by a bot's error" } else { "was interrupted" };
            return Err(Diagnostic::unplaced(format!("{shard} in `{name}` {why}")).hint("run that shard again"));
        }
        let Some((first_name, whole)) = &mut self.whole else {
            self.files.insert(shard_result.index, name.to_string());
            self.whole = Some((name.to_string(), shard_result));
            return Ok(());
        };
        let mismatch = format!("{shard} in `{name}` is not from the same run as `{first_name}`");
        let keys =
            ["release"].into_iter().chain(whole.facts.keys().chain(shard_result.facts.keys()).map(String::as_str));
        if let Some(key) = keys.into_iter().find(|key| whole.facts.get(*key) != shard_result.facts.get(*key)) {
            let [own, other] =
                [&shard_result, &*whole].map(|shard_result| shard_result.facts.get(key).map_or("", String::as_str));
            return match key {
                "rules" => refuse(format!("{mismatch}: the text of the rules differs")),
                _ => refuse(format!("{mismatch}: it has {} `{own}`, not `{other}`", key.replace('_', " "))),
            };
        }
        if shard_result.format != whole.format {
            return refuse(format!("{mismatch}: it has shard format {}, not {}", shard_result.format, whole.format));
        }
        if shard_result.count != whole.count {
            return refuse(format!("{mismatch}: that was split into {} shards", whole.count));
        }
        if let Some(earlier) = self.files.insert(shard_result.index, name.to_string()) {
            return refuse(format!("{shard} is given twice: in `{earlier}` and in `{name}`"));
        }
        // Names and paths come from shard 1, whatever the order of the files. A hopeless shard is the whole run.
        if (is_hopeless(&shard_result), shard_result.index == 1) > (is_hopeless(whole), false) {
            std::mem::swap(&mut whole.results, &mut shard_result.results);
        }
        if !is_hopeless(whole) {
            whole.results.merge(&shard_result.results);
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Results, Diagnostic> {
        const MOST_LISTED: usize = 20;
        let (_, mut whole) = self.whole.ok_or_else(|| Diagnostic::unplaced("there are no shards to merge"))?;
        let missing = || (1..=whole.count).filter(|index| !self.files.contains_key(index));
        let mut named: Vec<String> =
            missing().take(MOST_LISTED).map(|index| format!("{index}/{}", whole.count)).collect();
        named.extend((missing().count() > MOST_LISTED).then(|| format!("{} more", missing().count() - MOST_LISTED)));
        if whole.format == 1 {
            whole.results.migrate_from_format_1();
        }
        match named.len() {
            0 => Ok(whole.results),
            1 => Err(Diagnostic::unplaced(format!("shard {} is missing", named[0]))),
            _ => Err(Diagnostic::unplaced(format!("shards {} are missing", listed(&named, "and")))),
        }
    }
}
