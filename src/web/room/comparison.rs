//! Holds the table's switches against the base game, on threads of its own.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::command::Refusal;
use super::switches::{switched, what_is_left};
use crate::bots::Spec;
use crate::diagnostic::Problems;
use crate::engine::Limits;
use crate::game::{Game, Options, Rules};
use crate::lab::{Arm, Plan, Progress, Study, Variant};
use crate::session::Session;

/// The report prints its seed, so that must not be the one that deals the table's cards.
const SEED: u64 = 1;

/// Dropping it stops it.
pub struct Comparison(Arc<Shared>, Subject);

/// What is compared with the base game, and by whom.
pub struct Subject {
    rules: Arc<Rules>,
    switches: Options,
    limits: Limits,
    bot: Spec,
}

impl Subject {
    /// The switches are read off the game, since an example brings some of its own.
    pub fn new(rules: &Arc<Rules>, session: &Session, bot: Option<&str>) -> Result<Self, Refusal> {
        let bot: Spec = bot.unwrap_or("random").parse().map_err(Refusal::Because)?;
        if bot.is_outside() {
            return Err("only the command line can name a program".into());
        }
        let switches = what_is_left(rules, &session.game().switches_from(Some(&rules.build(&Options::default())?)));
        Ok(Self { rules: rules.clone(), switches, limits: session.instance().limits(), bot })
    }
}

#[derive(Default)]
struct Shared {
    progress: Progress,
    stop: AtomicBool,
    report: OnceLock<Result<String, String>>,
}

/// How far a comparison has come, in games.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ComparisonStatus {
    done: u64,
    expected: u64,
    running: bool,
    error: Option<String>,
}

impl Comparison {
    /// `name` is what the report's commands call the game.
    pub fn start(name: &str, subject: Subject) -> Result<Self, Refusal> {
        let (study, shared) = (study(name, &subject)?, Arc::<Shared>::default());
        if study.arms.len() == 1 {
            return Err("there is nothing to compare: change a setting, or add a house rule to the file".into());
        }
        // One core is left for the table.
        let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let own = shared.clone();
        pool.map_err(|error| Refusal::Because(error.to_string()))?.spawn(move || {
            let results = study.run(&own.progress, &own.stop);
            let _ = own.report.set(results.map(|results| results.to_html()).map_err(|problems| problems.to_string()));
        });
        Ok(Self(shared, subject))
    }

    pub fn is_about(&self, Subject { rules, switches, bot, .. }: &Subject) -> bool {
        Arc::ptr_eq(&self.1.rules, rules) && self.1.switches == *switches && self.1.bot == *bot
    }

    /// The report then covers the games that were played.
    pub fn stop(&self) {
        self.0.stop.store(true, Relaxed);
    }

    pub fn is_running(&self) -> bool {
        self.0.report.get().is_none()
    }

    pub fn report(&self) -> Option<&str> {
        self.0.report.get()?.as_deref().ok()
    }

    pub fn status(&self) -> ComparisonStatus {
        let Shared { progress, report, .. } = &*self.0;
        ComparisonStatus {
            done: progress.done.load(Relaxed),
            expected: progress.expected.load(Relaxed),
            running: self.is_running(),
            error: report.get().and_then(|report| report.as_ref().err().cloned()),
        }
    }
}

impl Drop for Comparison {
    fn drop(&mut self) {
        self.stop();
    }
}

/// The base game against the table's, or against each house rule alone if the table's is the base game.
fn study(name: &str, Subject { rules, switches, limits, bot }: &Subject) -> Result<Study, Problems> {
    let arm = |label: String, options: Options, game: Game| {
        let variant =
            Variant { name: label, game: name.to_string(), options, bots: vec![bot.clone()], ..Variant::default() };
        Arm::new(variant, game).map(|arm| arm.described_by(rules))
    };
    let base = rules.build(&Options::default())?;

    let plan = Plan { limits: *limits, ..Plan::new(SEED) };
    let mut study = Study::new(arm("base".to_string(), Options::default(), base.clone())?, plan);
    let tries = if *switches == Options::default() {
        let flipped =
            |name: &str| switched(rules, Options::default(), name, !base.model().houses.iter().any(|on| on == name));
        rules.house_names().into_iter().map(flipped).collect()
    } else {
        vec![switches.clone()]
    };
    for options in tries {
        // A house rule that cannot be switched alone is left out.
        if let Ok(game) = rules.build(&options) {
            // A setting goes without saying at the value that the house rules give it.
            let unset = rules.build(&Options { settings: Vec::new(), ..options.clone() })?;
            let options =
                Options { settings: game.switches_from(Some(&unset)).settings, ..game.switches_from(Some(&base)) };
            study.arms.push(arm(label(&options), options, game)?);
        }
    }
    Ok(study)
}

/// As `--try` would say it.
fn label(Options { with, without, settings, .. }: &Options) -> String {
    let dropped = without.iter().map(|name| format!("no:{name}"));
    let set = settings.iter().map(|(name, value)| format!("{name}={value}"));
    with.iter().cloned().chain(dropped).chain(set).collect::<Vec<_>>().join(",")
}
