//! `houserule run`: lets bots play games, and tells them.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::{Args, value_parser};

use super::showing::{ShowFlags, Showing, failure};
use crate::bots::{self, Bots, Spec};
use crate::cli::args::PlayFlags;
use crate::cli::{Output, interrupt, learning, remark};
use crate::diagnostic::Problems;
use crate::engine::Outcome;
use crate::limits;
use crate::session::Session;

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    play: PlayFlags,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=limits::GAMES))]
    games: u64,
    /// Begin with game K of the seed, the very one that `sim` played
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u64).range(1..=limits::GAMES))]
    game: u64,
    #[command(flatten)]
    show: ShowFlags,
    /// Save the game, for `replay` and `play --resume`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

pub fn run(args: &RunArgs, out: Output) -> anyhow::Result<bool> {
    if args.record.is_some() && args.games > 1 {
        let message = "`--record` saves one game, so it cannot go with `--games`: choose one with `--game K`\n";
        clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message).exit();
    }
    let (game, seed) = (args.play.game()?, args.play.seed()?);
    let showing = Showing::new(&game, &args.show, args.play.json)?;
    let mut specs = bots::for_each_player(&args.play.bots, &game).map_err(Problems::from)?;
    specs.iter_mut().for_each(|spec| spec.share_learning(args.play.learners.unwrap_or(1)));
    let _learnt = learning::prepare(&game, &specs)?;
    // Ctrl-C is caught only where there is a game to save or a program to end.
    let is_caught = args.record.is_some() || specs.iter().any(Spec::is_outside);
    let stop = if is_caught { interrupt::catch() } else { &AtomicBool::new(false) };
    let mut bots = Bots::new(&game, specs.iter().map(Some)).map_err(Problems::from)?;
    let mut passed = true;
    for number in args.game..args.game + args.games {
        let mut session = Session::start(&game, &args.play.options(), args.play.limits(), seed, number)?;
        session.seats = specs.iter().map(Spec::to_string).collect();
        args.record.iter().try_for_each(|path| session.check_destination(path)).map_err(Problems::from)?;
        bots.begin(seed, number);
        bots.follow(session.instance(), &session.last_step().history);
        let mut advance = |session: &mut Session| -> Result<bool, Problems> {
            let has_moved = !stop.load(Ordering::Relaxed) && session.play_bot(&mut bots, stop)?;
            session.forget_earlier_history();
            Ok(has_moved)
        };
        let shown = showing.show(&mut session, &mut advance, out).and_then(|()| Ok(out.flush()?));
        if let Some(path) = &args.record {
            // The game is wanted even if nobody reads on.
            while shown.as_ref().is_err_and(|error| error.is::<std::io::Error>()) && advance(&mut session)? {}
            session.save(path).map_err(Problems::from)?;
        }
        shown?;
        if stop.load(Ordering::Relaxed) {
            return Err(interrupt::Interrupted.into());
        }
        // The seed would give every hidden card away.
        let again =
            showing.viewer.map_or(format!("to play it again: {}", args.play.replay_command(seed, number)), |_| {
                "run it without --view for the command that plays it again".to_string()
            });
        if let Some(problems) = failure(&session, showing.viewer, Some(again.clone())) {
            remark(&problems.render(true));
            passed = false;
        } else if !args.play.json && !matches!(session.instance().outcome(), Some(Outcome::Ended { .. })) {
            writeln!(out, "{again}")?;
        }
    }
    Ok(passed)
}
