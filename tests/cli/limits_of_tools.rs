//! The limits of `docs/limits.md` on studies, bots, saved games and requests, with time and memory capped.

use crate::desk::{Desk, assert_says};
use crate::limits::{HEAD, capped, game, numbered};

#[track_caller]
pub fn passes(desk: &Desk, line: &str) {
    let (status, message) = capped(desk, line);
    assert_eq!(status, Some(0), "{line}\n{message}");
}

#[track_caller]
pub fn is_refused(desk: &Desk, line: &str, words: &str) {
    let (status, message) = capped(desk, line);
    assert!(matches!(status, Some(1 | 2)), "{line}: {status:?}\n{message}");
    assert_says(&message, words);
}

#[test]
fn numbers_on_the_command_line() {
    let desk = game(format!("setting k = 0\n{}", numbered(64, "\n", |at| format!("house h{at} \"Nothing\" {{}}"))));
    let houses = |count| numbered(count, ",", |at| format!("h{at}"));
    let (seven, eight, all) = (houses(7), houses(8), houses(64));
    for (call, within, past, words) in [
        ("sim --precision 50 --games N", "1000000000000", ["1000000000001", "99999999999999999999"], "--games"),
        ("sim --games 9 --precision N", "0.001", ["0.0009", "1e-300"], "from 0.001 to 50"),
        ("sim --games 9 --precision N", "50", ["50.1", "inf"], "from 0.001 to 50"),
        ("sim --games 9 --shard 1/N", "100000", ["100001", "18446744073709551615"], "at most 100000"),
        ("sim --games 1 --bots flat:N", "100000000", ["100000001", "99999999999999999999"], "is no budget"),
        ("sim --games 1 --bots ismcts:Ns", "3600", ["3601", "1e300"], "is no budget"),
        ("compare --games 1 --sweep k=1..N", "255", ["256", "2000000000"], "at most 255 values"),
        ("compare --games 1 --combinations N", &seven, [&eight, &all], "at most 7 house rules"),
    ] {
        let line = |value: &str| format!("{} g.rules --seed 1 --threads 1", call.replace('N', value));
        passes(&desk, &line(within));
        past.iter().for_each(|value| is_refused(&desk, &line(value), words));
    }
}

#[test]
fn sizes_of_files() {
    let desk = game("");
    desk.write("study.toml", "game = \"g.rules\"\ngames = 1\n");
    desk.ok("run g.rules --record saved.toml");
    desk.write("shard.json", desk.ok("sim g.rules --games 1 --seed 1 --shard 1/1"));
    for (command, file, most) in
        [("experiment", "study.toml", 1 << 20), ("replay", "saved.toml", 16 << 20), ("merge", "shard.json", 256 << 20)]
    {
        let (line, text) = (format!("{command} {file}"), desk.read(file));
        // A whole shard of spaces would take long to read, and show no more.
        desk.write(file, format!("{text}{}", " ".repeat(usize::min(most, 16 << 20) - text.len())));
        passes(&desk, &line);
        for size in [most as u64 + 1, 1 << 36] {
            std::fs::File::options().write(true).open(desk.path(file)).unwrap().set_len(size).unwrap();
            is_refused(&desk, &line, &format!("larger than {most} bytes"));
        }
    }
}

#[test]
fn arms_of_an_experiment() {
    let desk = game("setting k = 0");
    let study = |arms: usize| {
        let others = numbered(arms - 1, "", |at| format!("[[arm]]\nname = \"a{at}\"\nset = {{ k = {at} }}\n"));
        desk.write("study.toml", format!("game = \"g.rules\"\ngames = 1\n{others}"));
    };
    study(256);
    passes(&desk, "experiment study.toml");
    for arms in [257, 20_000] {
        study(arms);
        is_refused(&desk, "experiment study.toml", "at most 256 arms");
    }
}

#[test]
fn a_bot_with_a_million_legal_moves() {
    let desk = Desk::with(
        "g.rules",
        "game \"G\"\nplayers ann\nboard 22 by 22\nturn {\nask me to act\nwin me \"moved\"\n}\n".to_string()
            + &numbered(4, "\n", |at| format!("action a{at}(x in board, y in board) is act")),
    );
    for bot in ["ismcts:20", "flat:20"] {
        passes(&desk, &format!("run g.rules --seed 1 --bots {bot}"));
        assert_says(&desk.read("out"), "ann wins: moved");
    }
}

#[test]
fn a_line_to_the_engine() {
    let request = |size: usize| {
        let text = r#"{"type":"load","game":"pig"}"#;
        format!("{text}{}\n", " ".repeat(size - text.len()))
    };
    let desk = Desk::with("requests", [4 << 20, (4 << 20) + 1, 40 << 20, 40].map(request).concat());
    let output = desk.command("engine").stdin(std::fs::File::open(desk.path("requests")).unwrap()).output().unwrap();
    let replies = String::from_utf8(output.stdout).unwrap();
    let refusals: Vec<_> = replies.lines().map(|reply| reply.contains("longer than 4194304 bytes")).collect();
    assert_eq!(refusals, [false, true, true, false]);
}

#[test]
fn a_bot_whose_imagined_games_never_stop() {
    let endless = "action act(k in 1..2): if turn_number > 1: while n >= 0: n = 1 - n";
    let desk = Desk::with("g.rules", format!("{HEAD}turn: ask me to act\n{endless}\n"));
    passes(&desk, "run g.rules --seed 1 --max-turns 1 --bots ismcts:10000");
}

#[test]
fn checking_many_house_rules_of_a_large_game() {
    let tower = numbered(11, "\n", |at| format!("define d{at} = d{0} + d{0}", at - 1));
    let houses = numbered(64, "\n", |at| format!("house h{at} \"Nothing\" {{}}"));
    passes(&game(format!("define d0 = n\n{tower}\nsetup: n = d11\n{houses}")), "check g.rules");
}
