//! Ctrl-C, `kill`, and a terminal that closes.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};

use crate::desk::{Desk, assert_interrupted, assert_says, interrupt};

/// A person's move has been made, and an outside bot with a child of its own is thinking about the next.
fn game_under_way(desk: &Desk, screen: Stdio) -> Child {
    desk.write("bot.sh", "grep -q legal; sleep 3600 & echo thinking >&2; sleep 3600");
    let mut command = desk.command("play connect-four --bots 'cmd:3600s:sh bot.sh'");
    let mut child = command.stdin(Stdio::piped()).stdout(screen).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"1\n").unwrap();
    let mut remarks = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert_eq!(remarks.next().unwrap().unwrap(), "thinking");
    child
}

/// This reads standard error to its end, which a bot that was left behind would put off for an hour.
fn ends_with_the_game_saved(desk: &Desk, child: Child, signal: Signal) {
    kill_process(Pid::from_child(&child), signal).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(signal.as_raw()));
    assert_says(&String::from_utf8_lossy(&output.stderr), "play --resume connect-four-1.toml");
    assert_says(&desk.ok("replay connect-four-1.toml"), "Turn 2");
}

#[test]
fn kill_saves_the_game_and_ends_its_bots() {
    let desk = Desk::new();
    ends_with_the_game_saved(&desk, game_under_way(&desk, Stdio::null()), Signal::TERM);
}

#[test]
fn so_does_ctrl_c() {
    let desk = Desk::new();
    ends_with_the_game_saved(&desk, game_under_way(&desk, Stdio::null()), Signal::INT);
}

#[test]
fn so_does_a_closed_terminal() {
    let (desk, ours) = (Desk::new(), pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
    pty::grantpt(&ours).and_then(|()| pty::unlockpt(&ours)).unwrap();
    let screen = File::options().write(true).open(pty::ptsname(&ours, Vec::new()).unwrap().to_str().unwrap());
    ends_with_the_game_saved(&desk, game_under_way(&desk, screen.unwrap().into()), Signal::HUP);
}

/// The first player is an outside bot that makes one move. The next move would take `thinker` an hour.
fn after_one_move(desk: &Desk, line: &str, thinker: &str) -> Child {
    desk.write("bot.sh", r#"grep -q legal; echo '{"move": "mark a1"}'; echo moved >&2; cat >/dev/null"#);
    let mut command = desk.command(&format!("{line} --bots 'cmd:3600s:sh bot.sh,{thinker}'"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).lines().find(|line| line.as_ref().unwrap() == "moved");
    // Time to begin thinking. A Ctrl-C that came sooner would have to do the same.
    std::thread::sleep(Duration::from_millis(200));
    child
}

const THINKERS: [&str; 3] = ["ismcts:3600s", "flat:3600s", "cmd:3600s:sleep 3600"];

#[test]
fn ctrl_c_stops_a_search_and_records_no_move_for_it() {
    for thinker in THINKERS {
        let desk = Desk::new();
        let child = after_one_move(&desk, "run tic-tac-toe --record saved.toml", thinker);
        interrupt(&child);
        assert_interrupted(child.wait_with_output().unwrap().status);
        let lines = desk.json_lines("replay saved.toml");
        assert_eq!(lines.iter().filter_map(|line| line.get("move")).collect::<Vec<_>>(), ["mark a1"], "{thinker}");
    }
}

#[test]
fn ctrl_c_stops_a_search_in_a_study_and_its_game_does_not_count() {
    for line in ["sim tic-tac-toe", "compare tic-tac-toe --try size=4"] {
        for thinker in THINKERS {
            let desk = Desk::new();
            let child = after_one_move(&desk, &format!("{line} --threads 1 --json"), thinker);
            interrupt(&child);
            let output = child.wait_with_output().unwrap();
            assert_interrupted(output.status);
            let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
            assert_eq!((&report["partial"], &report["games"]), (&true.into(), &0.into()), "{line} {thinker}");
        }
    }
}

#[test]
fn ctrl_c_leaves_a_partial_report_of_cards_match_ups_and_tuning() {
    for (line, key) in [
        ("cards breach --precision 0.001 --games 1000000000", "cards"),
        ("matchups breach --bots random,flat:2 --games 1000000000", "table"),
        ("tune pig --vary goal=10..200 --target turns=max --budget 1000000000", "tried"),
    ] {
        let desk = Desk::new();
        let mut command = desk.command(&format!("{line} --json --html out.html --csv out.csv"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        assert_says(&BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap(), " games");
        interrupt(&child);
        let output = child.wait_with_output().unwrap();
        assert_interrupted(output.status);
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(report["partial"] == true && !report[key].is_null(), "{report}");
        assert_says(&desk.read("out.html"), "Partial");
    }
}

#[test]
fn a_reader_that_ctrl_c_has_ended_first_does_not_hide_the_signal() {
    let desk = Desk::new();
    let mut child = after_one_move(&desk, "run tic-tac-toe --record saved.toml", THINKERS[0]);
    drop(child.stdout.take());
    interrupt(&child);
    assert_interrupted(child.wait().unwrap());
}

#[test]
fn a_study_that_is_killed_outright_leaves_the_old_report() {
    let desk = Desk::with("old.csv", "kept");
    let mut command = desk.command("sim tic-tac-toe --bots 'cmd:3600s:sh bot.sh' --threads 1 --csv old.csv");
    desk.write("bot.sh", "echo > begun; cat > /dev/null");
    let mut child = command.spawn().unwrap();
    while !desk.path("begun").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(desk.files(), ["begun", "bot.sh", "old.csv"]);
    assert_eq!(desk.read("old.csv"), "kept");
}
