//! The `houserule` command.

mod args;
mod check;
mod commands;
mod compare;
mod engine;
mod experiment;
mod interrupt;
mod list;
mod merge;
mod new;
mod perft;
mod play;
mod progress;
mod replay;
mod run;
#[cfg(feature = "web")]
mod serve;
mod show;
mod showing;
mod sim;
mod study;
mod test;

use std::io::ErrorKind::{BrokenPipe, FileTooLarge, QuotaExceeded, StorageFull};
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::diagnostic::Problems;
use crate::source::{printable, steers};
use commands::{Cli, Command};

type Output<'a> = &'a mut dyn Write;

/// Runs the command line of this process. The status is 0 for success, 1 for wrong input and 2 for a wrong call.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    interrupt::survive_size_limit();
    let colour = anstream::AutoStream::choice(&io::stdout());
    let mut out = anstream::AutoStream::new(Box::new(io::BufWriter::new(io::stdout())) as Box<dyn Write>, colour);
    let result = match command {
        Command::Check(args) => check::check(&args, &mut out),
        Command::Run(args) => run::run(&args, &mut out),
        Command::Play(args) => play::play(&args, &mut out),
        #[cfg(feature = "web")]
        Command::Serve(args) => serve::serve(&args, &mut out),
        Command::Replay(args) => replay::replay(&args, &mut out),
        Command::Engine => engine::engine(&mut out),
        Command::Sim(args) => sim::sim(&args, &mut out),
        Command::Compare(args) => compare::compare(&args, &mut out),
        Command::Experiment(args) => experiment::experiment(&args, &mut out),
        Command::Merge(args) => merge::merge(&args, &mut out),
        Command::Test(args) => test::test(&args, &mut out),
        Command::Perft(args) => perft::perft(&args, &mut out),
        Command::Completions { shell } => commands::completions(shell, &mut out),
        Command::List(args) => list::list(&args, &mut out),
        Command::Show(args) => show::show(&args, &mut out),
        Command::New(args) => new::new(&args, &mut out),
    };
    let flushed = out.flush();
    let error = match result.and_then(|passed| Ok(flushed.map(|()| passed)?)) {
        Ok(passed) => return if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE },
        Err(error) => error,
    };
    if error.is::<interrupt::Interrupted>() {
        interrupt::exit();
    }
    // Files report their own faults, so these are standard output's.
    let error = match error.downcast_ref::<io::Error>().map(|fault| (fault.kind(), crate::files::cause(fault))) {
        // Whoever was reading has all that they wanted.
        Some((BrokenPipe, _)) => return ExitCode::SUCCESS,
        Some((StorageFull | QuotaExceeded | FileTooLarge, cause)) => {
            anyhow::anyhow!("cannot write the output: {cause}")
        }
        _ => error,
    };
    remark(
        &error
            .downcast_ref::<Problems>()
            .map_or_else(|| format!("error: {}", printable(&format!("{error:#}"))), |problems| problems.render(true)),
    );
    ExitCode::FAILURE
}

/// Finds out, as far as writing nothing can, whether standard output will take the report of a long run.
fn check_output() -> io::Result<()> {
    #[cfg(unix)]
    rustix::io::write(io::stdout(), &[])?;
    Ok(())
}

/// Writes to standard error. If that fails too, there is nobody left to tell.
fn remark(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

fn write_lines(out: Output, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
    lines.into_iter().try_for_each(|line| writeln!(out, "{line}"))
}

/// Writes one line of JSON, with an escape for any character that a terminal would obey.
fn write_json(out: Output, value: &serde_json::Value) -> io::Result<()> {
    let mut line = String::new();
    for c in value.to_string().chars() {
        if steers(c) { line += &format!("\\u{:04x}", u32::from(c)) } else { line.push(c) }
    }
    writeln!(out, "{line}")
}
