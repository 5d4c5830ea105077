//! `houserule replay`: tells a saved game as `run` would.

use std::path::PathBuf;

use clap::Args;

use super::showing::{ShowFlags, Showing, failure};
use crate::cli::Output;
use crate::session::Session;

#[derive(Args)]
pub struct ReplayArgs {
    /// A game saved by `run --record`, `play` or `serve`
    record: PathBuf,
    #[command(flatten)]
    show: ShowFlags,
    /// Write JSON Lines, and nothing else, to standard output
    #[arg(long)]
    json: bool,
}

pub fn replay(args: &ReplayArgs, out: Output) -> anyhow::Result<bool> {
    let mut session = Session::read(&args.record)?;
    let showing = Showing::new(session.game(), &args.show, args.json)?;
    let mut moves = session.rewind().into_iter();
    showing.show(&mut session, &mut |session| Ok(moves.next().map(|step| session.redo(&step)).is_some()), out)?;
    failure(&session, showing.viewer, None).map_or(Ok(true), |problems| Err(problems.into()))
}
