//! Colour, pipes, and text that a terminal would obey.

use std::process::Stdio;

use crate::desk::{Desk, Reply, SKIRMISH, assert_says};

fn with_variables(line: &str, variables: &[&str]) -> Reply {
    Desk::new().command(line).envs(variables.iter().map(|name| (name, "1"))).output().unwrap().into()
}

#[test]
fn colour_can_be_forced_and_forbidden() {
    for line in ["run breach --seed 1", "show breach", "list", "run braech"] {
        let all = |reply: Reply| reply.out + &reply.err;
        let plain = all(with_variables(line, &[]));
        let forced = all(with_variables(line, &["CLICOLOR_FORCE"]));
        assert!(!plain.contains('\x1b'), "{line} is coloured in a pipe");
        assert!(forced.contains('\x1b'), "{line} is never coloured");
        assert_eq!(anstream::adapter::strip_str(&forced).to_string(), plain, "{line}");
        assert_eq!(all(with_variables(line, &["CLICOLOR_FORCE", "NO_COLOR"])), plain, "{line}");
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let desk = Desk::new();
    for line in [
        "run breach --games 1000000",
        "run breach --games 1000000 --json",
        "sim breach --games 10",
        "show breach",
        "show breach --source",
        "list",
        "test gatewar",
        "check breach",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let reply: Reply = desk.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap().into();
        assert_eq!((reply.status, reply.err.as_str()), (0, ""), "{line}");
    }
}

#[test]
fn an_error_with_nobody_to_read_it_is_still_1() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Desk::new().command("run braech").stderr(writer).status().unwrap().code(), Some(1));
}

#[test]
fn control_characters_in_a_file_stay_text() {
    const ORDERS: &str = "\x1b]0;title\x07\x1b[2J\u{9b}31m\u{202e}\x08";
    let mut text = SKIRMISH.replace("  shuffle deck", "  say \"Skirmish\"\n  shuffle deck");
    for quoted in ["\"Skirmish", "\"Turn up", "\"ran out", "\"turned the", "\"Only red", "\"the last"] {
        text = text.replace(quoted, &format!("{quoted}{ORDERS}"));
    }
    let desk = Desk::with("g.rules", &text);
    desk.write("wrong.rules", text.replacen('\n', " oops\n", 1));
    for line in [
        "run g.rules --seed 1",
        "run g.rules --seed 1 --json",
        "sim g.rules --games 50",
        "show g.rules",
        "show g.rules --json",
        "show g.rules --source",
        "show g.rules --source --json",
        "test g.rules --trace",
        "check wrong.rules",
        &format!("run '{ORDERS}Skirmish'"),
    ] {
        // With colour forced, nothing is filtered on the way out.
        let reply: Reply = desk.command(line).env("CLICOLOR_FORCE", "1").output().unwrap().into();
        let printed = reply.out + &reply.err;
        assert_says(&printed, "]0;title");
        for order in ["\x1b]", "\x07", "\x1b[2J", "\u{9b}", "\u{202e}", "\x08"] {
            assert!(!printed.contains(order), "{line:?} prints {order:?}");
        }
    }
}
