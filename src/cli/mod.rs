//! The `houserule` command.

mod args;
mod authoring;
mod commands;
mod interrupt;
mod learning;
mod output;
mod playing;
mod progress;
mod studies;

use std::io::ErrorKind::{BrokenPipe, FileTooLarge, QuotaExceeded, StorageFull};
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::diagnostic::Problems;
use crate::source::printable;
use commands::Cli;
use output::{Output, remark, warn_of_tables, write_json, write_lines};
#[cfg(feature = "python")]
pub(crate) use {args::seed_or_any, studies::reports::with_timing};

/// Runs the command line of this process. The status is 0 for success, 1 for wrong input and 2 for a wrong call.
pub fn main() -> ExitCode {
    run(std::env::args_os().collect())
}

pub(crate) fn run(arguments: Vec<std::ffi::OsString>) -> ExitCode {
    let command = Cli::parse_from(arguments).command;
    interrupt::survive_size_limit();
    let mut out = output::stdout();
    let result = command.run(&mut out);
    let flushed = out.flush();
    let status = match result.and_then(|passed| Ok(flushed.map(|()| passed)?)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => report(error),
    };
    // However the command ended: Ctrl-C also ends the reader of a pipe, and may come just as the work is done.
    if interrupt::has_come() {
        interrupt::exit();
    }
    status
}

fn report(error: anyhow::Error) -> ExitCode {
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
