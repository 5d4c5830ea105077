//! What every game in `rules/` must do just by being there, and the outside figures that some reproduce.

mod docs;
mod facade;
mod figures;
mod harness;
mod layout;
mod poker;
mod semantics;

use houserule::{Game, Options, Rules};

fn build(name: &str, options: &Options) -> Game {
    Rules::load(name).and_then(|rules| rules.build(options)).unwrap_or_else(|problems| panic!("{name}:\n{problems}"))
}

/// Runs the command, which must succeed, and gives what it printed on both streams.
fn houserule(arguments: &[&str]) -> String {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_houserule")).args(arguments).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "houserule {}:\n{printed}", arguments.join(" "));
    printed
}
