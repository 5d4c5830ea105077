//! `houserule play` at a real terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;

use rustix::pty::{self, OpenptFlags};

use crate::desk::{Desk, assert_says};

const CLEAR_SCROLLBACK: &str = "\x1b[3J";

struct Terminal {
    keys_and_screen: File,
    child: Child,
}

impl Terminal {
    fn open(desk: &Desk, line: &str) -> Self {
        let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&ours).and_then(|()| pty::unlockpt(&ours)).unwrap();
        let name = pty::ptsname(&ours, Vec::new()).unwrap().into_string().unwrap();
        let theirs = || File::options().read(true).write(true).open(&name).unwrap();
        let mut command = desk.command(line);
        command.env("TERM", "xterm").env("NO_COLOR", "1").stdin(theirs()).stdout(theirs()).stderr(theirs());
        Self { keys_and_screen: ours.into(), child: command.spawn().unwrap() }
    }

    /// Waits for the prompt, answers it, and gives all that was written up to it.
    fn answer(&mut self, prompt: &str, keys: &str) -> String {
        let mut written = Vec::new();
        while !written.ends_with(prompt.as_bytes()) {
            let mut byte = [0];
            let read = self.keys_and_screen.read_exact(&mut byte);
            assert!(read.is_ok(), "no `{prompt}` in:\n{}", String::from_utf8_lossy(&written));
            written.extend(byte);
        }
        self.keys_and_screen.write_all(keys.as_bytes()).unwrap();
        String::from_utf8(written).unwrap()
    }
}

#[test]
fn two_people_do_not_see_each_others_hands() {
    let desk = Desk::new();
    let hands = desk.json_lines("run kuhn-poker --seed 1")[1]["state"]["zones"].take();
    let [first, second] = ["p1.hand", "p2.hand"].map(|hand| hands[hand][0].as_str().unwrap());
    let mut terminal = Terminal::open(&desk, "play kuhn-poker --seed 1 --bots human");
    let public = terminal.answer("p1, press Enter when nobody else is looking. ", "\r");
    let firsts = terminal.answer("p1> ", "be\t\r") + &terminal.answer("clear the screen for p2. ", "\r");
    let between = terminal.answer("p2, press Enter when nobody else is looking. ", "\r");
    let seconds = terminal.answer("p2> ", "\x03");
    assert_says(&between, CLEAR_SCROLLBACK);
    for (screen, shows) in
        [(public, [false; 2]), (firsts, [true, false]), (between, [false; 2]), (seconds, [false, true])]
    {
        assert_eq!([first, second].map(|card| screen.contains(card)), shows, "{screen}");
    }
    terminal.answer("--resume kuhn-poker-1.toml", "");
    assert_eq!(terminal.child.wait().unwrap().code(), Some(130));
    assert_eq!(desk.moves("kuhn-poker-1.toml").last().unwrap(), "p1: bet");
}
