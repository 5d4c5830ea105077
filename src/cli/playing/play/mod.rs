//! `houserule play`: people and bots at one terminal.

mod autosaver;
mod commands;
mod input;
mod menu;
mod player_view;
mod terminal;

use crate::cli::learning;
use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;

use crate::cli::Output;
use crate::cli::args::{LimitFlags, RuleFlags, seed_or_any};
use crate::diagnostic::Problems;
use crate::game::{Options, Rules};
use crate::load::store::Disk;
use crate::load::text::normalise;
use crate::session::seats::{self, Occupant};
use crate::session::{Saves, Session};
use autosaver::Autosaver;
use terminal::Terminal;

#[derive(Args)]
pub struct PlayArgs {
    /// A rule file, or the name of a shipped game
    #[arg(value_name = "GAME", required_unless_present = "resume")]
    pub name: Option<String>,
    /// Go on with a saved game, by the rules that are saved in it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["name", "with", "without", "set", "from", "max_turns", "max_moves"])]
    resume: Option<PathBuf>,
    /// Who plays each player, `human` or a bot; or one bot for all of your opponents [default: ismcts:1000]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    pub bots: Vec<Occupant>,
    /// The players whom people play [default: the first]
    #[arg(long = "as", value_delimiter = ',', value_name = "PLAYER")]
    pub people: Vec<String>,
    /// Keep the game saved in this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Show the face-down cards that you could remember
    #[arg(long)]
    pub remember: bool,
    #[command(flatten)]
    rules: RuleFlags,
    /// Start at the position of the example with these words in its title
    #[arg(long, value_name = "WORDS")]
    from: Option<String>,
    /// One seed always gives the same deal [default: chosen at random]
    #[arg(long)]
    pub seed: Option<u64>,
    #[command(flatten)]
    limits: LimitFlags,
}

impl PlayArgs {
    pub fn saves(&self, session: &Session) -> Result<Saves, Problems> {
        Ok(Saves::new(session, self.record.as_deref(), self.resume.as_deref())?)
    }
}

pub fn play(args: &PlayArgs, out: Output) -> anyhow::Result<bool> {
    let seed = seed_or_any(args.seed)?;
    let mut session = sit_down(args, seed)?;
    let occupants = seats::assign(&session, &args.bots, &args.people).map_err(Problems::from)?;
    let _learnt = learning::prepare(session.game(), occupants.iter().filter_map(Occupant::bot))?;
    session.seats = occupants.iter().map(Occupant::to_string).collect();
    let saves = args.saves(&session)?;
    let autosaver = Autosaver::start(session, saves, std::io::stdin().is_terminal());
    let played = Terminal::new(&autosaver, &occupants, seed, args.remember, out)?.play();
    autosaver.leave().map_err(Problems::from)?;
    played.map(|()| autosaver.session().failure().is_none())
}

pub fn sit_down(args: &PlayArgs, seed: u64) -> Result<Session, Problems> {
    if let Some(path) = &args.resume {
        let mut session = Session::read(path)?;
        session.leave_to_chance(seed);
        return Ok(session);
    }
    let options = Options { example: args.from.as_deref().map(normalise), ..args.rules.options() };
    let game = Rules::load(&Disk, args.name.as_deref().unwrap_or_default())?.build(&options)?;
    Session::start(&game, &options, args.limits.limits(), seed, 1)
}
