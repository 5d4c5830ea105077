//! The flags that several commands share.

use clap::{Args, value_parser};
use rand::TryRng;

use crate::bots::{self, Spec};
use crate::bytecode::Passes;
use crate::diagnostic::Problems;
use crate::engine::Limits;
use crate::game::{Game, Options, Rules};
use crate::lab::{Replay, Variant};
use crate::limits;
use crate::load::store::Disk;
use crate::load::text::normalise;
use crate::render;
use crate::render::style::{BOLD, styled};

#[derive(Args)]
pub struct RuleFlags {
    /// House rules to switch on
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    with: Vec<String>,
    /// House rules to switch off, where the file switches them on
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    without: Vec<String>,
    /// Change a setting, or what is printed on a card, as in Fury.cost=1
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    set: Vec<(String, String)>,
    /// Switch optimiser passes off. This changes speed, never a game
    #[arg(long, value_delimiter = ',', value_name = "PASS,PASS", value_parser = pass_names(), hide_short_help = true)]
    no_pass: Vec<String>,
}

fn name_and_value(text: &str) -> Result<(String, String), String> {
    text.split_once('=')
        .map(|(name, value)| (normalise(name), value.to_string()))
        .ok_or("expected NAME=VALUE".to_string())
}

/// House rules as they were typed, ready to look up.
pub fn names(list: &[String]) -> Vec<String> {
    list.iter().map(|name| normalise(name)).filter(|name| !name.is_empty()).collect()
}

fn pass_names() -> Vec<&'static str> {
    Passes::default().switches().into_iter().map(|(name, _)| name).chain(["all"]).collect()
}

impl RuleFlags {
    pub fn options(&self) -> Options {
        let (with, without) = (names(&self.with), names(&self.without));
        let mut options = Options { with, without, settings: self.set.clone(), ..Options::default() };
        options.keep_passes(|name| !self.no_pass.iter().any(|off| off == name || off == "all"));
        options
    }
}

#[derive(Args)]
pub struct LimitFlags {
    /// Cut a game off, unfinished, after this many turns
    #[arg(long, value_name = "N", default_value_t = limits::DEFAULT_MAX_TURNS, value_parser = value_parser!(u64).range(..=i32::MAX as u64))]
    max_turns: u64,
    /// Cut a game off, unfinished, after this many moves
    #[arg(long, value_name = "N", default_value_t = limits::DEFAULT_MAX_MOVES, value_parser = value_parser!(u64).range(..=i32::MAX as u64))]
    max_moves: u64,
}

impl LimitFlags {
    pub fn limits(&self) -> Limits {
        Limits { turns: self.max_turns, moves: self.max_moves }
    }
}

/// What `run` and `sim` share: which game, from where, and for how long.
#[derive(Args)]
pub struct PlayFlags {
    /// A rule file, or the name of a shipped game
    #[arg(value_name = "GAME")]
    pub name: String,
    #[command(flatten)]
    rules: RuleFlags,
    /// Start at the position of the example with these words in its title
    #[arg(long, value_name = "WORDS")]
    from: Option<String>,
    /// One seed always gives the same games [default: chosen at random]
    #[arg(long)]
    pub seed: Option<u64>,
    /// One bot for each player, or one for all: random, flat:N, ismcts:N, expert:N (iterations, or a time like 50ms),
    /// cfr, strategy:NAME or cmd:PROGRAM
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    pub bots: Vec<Spec>,
    /// Share the learning of `expert` among N learners, which take turns to play [default: 4 in a comparison, else 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(limits::LEARNERS)))]
    pub learners: Option<u8>,
    #[command(flatten)]
    limits: LimitFlags,
    /// Write JSON, and nothing else, to standard output
    #[arg(long)]
    pub json: bool,
}

impl PlayFlags {
    pub fn game(&self) -> Result<Game, Problems> {
        let game = Rules::load(&Disk, &self.name)?.build(&self.options())?;
        bots::for_each_player(&self.bots, &game)?;
        Ok(game)
    }

    pub fn options(&self) -> Options {
        Options { example: self.from.as_deref().map(normalise), ..self.rules.options() }
    }

    pub fn seed(&self) -> anyhow::Result<u64> {
        seed_or_any(self.seed)
    }

    pub fn limits(&self) -> Limits {
        self.limits.limits()
    }

    /// The command that plays game `number` of this run again.
    pub fn replay_command(&self, seed: u64, number: u64) -> String {
        let bots: Vec<String> = self.bots.iter().map(Spec::to_string).collect();
        Replay::new(&self.name, &self.options(), self.limits(), seed)
            .with_learners(self.learners.unwrap_or(1))
            .command(&bots, number)
    }

    pub fn variant(&self) -> Variant {
        Variant {
            name: self.name.clone(),
            game: self.name.clone(),
            options: self.options(),
            bots: self.bots.clone(),
            swept: Vec::new(),
        }
    }
}

pub fn seed_or_any(seed: Option<u64>) -> anyhow::Result<u64> {
    Ok(seed.map_or_else(|| rand::rngs::SysRng.try_next_u64().map(|bits| bits % limits::CHOSEN_SEEDS), Ok)?)
}

pub fn heading(game: &Game) -> String {
    render::heading(&styled(BOLD, &game.model().world.title), &game.model().houses)
}
