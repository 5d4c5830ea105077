//! Playing at the terminal, saved games, and other programs.

#[allow(dead_code)]
#[path = "../cli/desk.rs"]
mod desk;
mod engine;
mod examples;
#[cfg(unix)]
mod keyboard;
#[cfg(unix)]
mod outside;
mod records;
mod terminal;
#[cfg(unix)]
mod writing;

use std::io::Write;
use std::process::{Child, Stdio};

#[cfg(unix)]
use desk::interrupt;
use desk::{Desk, Reply};

impl Desk {
    fn spawn(&self, line: &str) -> Child {
        self.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// A call with this on its standard input, which it need not read to the end.
    fn typing(&self, line: &str, input: impl AsRef<[u8]>) -> Reply {
        let mut child = self.spawn(line);
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        std::thread::spawn(move || stdin.write_all(&input));
        child.wait_with_output().unwrap().into()
    }

    /// The `moves` of a saved game.
    fn moves(&self, record: &str) -> Vec<String> {
        toml::from_str::<toml::Table>(&self.read(record)).unwrap()["moves"].clone().try_into().unwrap()
    }
}

const COPIES: &str = include_str!("copies.rules");
const PAIRS: &str = include_str!("pairs.rules");
