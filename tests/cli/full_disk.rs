//! Commands with no room to write in or to work in, or nobody to write to.

use std::fs::File;
use std::process::Command;

use crate::desk::{Desk, Reply, assert_says};

/// Days of play, if it were ever begun.
const LONG_RUN: &str = "sim breach --games 1000000000000";

/// Calls with no file allowed to grow past that many blocks.
fn cramped(desk: &Desk, blocks: u32, line: &str) -> Reply {
    limited(desk, &format!("-f {blocks}"), line)
}

fn limited(desk: &Desk, limit: &str, line: &str) -> Reply {
    let script = format!("ulimit {limit}; exec \"$0\" {line}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_houserule")]).current_dir(desk.path("")).output().unwrap().into()
}

#[test]
fn a_file_that_does_not_fit_leaves_the_old_one() {
    let desk = Desk::with("old", "kept");
    for line in [
        "new mine --copy breach",
        "run tic-tac-toe --record old",
        "sim breach --games 2 --csv old",
        "compare tic-tac-toe pig --games 2 --html old",
    ] {
        let reply = cramped(&desk, 1, line);
        assert_eq!(reply.status, 1, "{line}");
        assert_says(&reply.err, "larger than a file may be here");
        assert_eq!((desk.files(), desk.read("old")), (vec!["old".to_string()], "kept".to_string()), "{line}");
    }
}

#[test]
fn a_long_run_finds_out_before_it_starts() {
    let desk = Desk::new();
    for flag in ["--csv", "--html"] {
        assert_says(&cramped(&desk, 0, &format!("{LONG_RUN} {flag} out")).err, "cannot write `out`");
        assert_says(&desk.refused(&format!("{LONG_RUN} {flag} /dev/full")), "the disk is full");
        assert_says(&desk.refused(&format!("{LONG_RUN} {flag} nowhere/out")), "its folder does not exist");
    }
    assert_eq!(desk.files(), [""; 0]);
}

#[test]
fn a_full_standard_output_is_an_error() {
    let desk = Desk::new();
    for line in [LONG_RUN, "run pig", "play pig", "check pig", "test pig", "show pig", "list", "new mine"] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let reply: Reply = desk.command(line).stdout(full).output().unwrap().into();
        assert_eq!(
            (reply.status, reply.err.as_str()),
            (1, "error: cannot write the output: the disk is full\n"),
            "{line}"
        );
    }
}

#[test]
fn a_long_run_ends_when_its_reader_has_gone() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let reply: Reply = Desk::new().command(LONG_RUN).stdout(writer).output().unwrap().into();
    assert_eq!(reply.status, 0, "{}", reply.err);
}

#[test]
fn too_little_address_space_is_an_error() {
    for line in ["sim breach", "check breach"] {
        let reply = limited(&Desk::new(), "-v 250000", line);
        assert_eq!(reply.status, 1, "{line}: {}", reply.err);
        assert_says(&reply.err, "counts against `ulimit -v`");
    }
}
