//! Outside bots: what they are told, and what happens when they misbehave.

use std::process::Command;

use serde_json::Value as Json;

use crate::desk::{Desk, assert_says};

/// Plays its first legal move, and keeps all that it is sent.
const FIRST: &str = r#"echo started >> starts
while read -r line; do
  printf '%s\n' "$line" >> heard
  case $line in *'"legal":["'*) rest=${line#*'"legal":["'}; printf '{"move":"%s"}\n' "${rest%%'"'*}";; esac
done"#;

#[test]
fn the_bot_in_the_docs_plays_in_every_command() {
    if Command::new("python3").arg("--version").output().is_err() {
        return eprintln!("skipped: there is no python3");
    }
    let page = std::fs::read_to_string("docs/protocol.md").unwrap();
    let desk = Desk::with("bot.py", page.split("```python\n").nth(1).unwrap().split("```").next().unwrap());
    let bots = "--seed 1 --bots 'cmd:60s:python3 bot.py,random'";
    assert_eq!(desk.json_lines(&format!("run breach {bots}")).pop().unwrap()["finished"], true);
    let sim = |threads| desk.sim(&format!("breach {bots} --games 6 --threads {threads}"))["turns"].take();
    assert_eq!(sim(1), sim(2));
    assert_eq!(desk.json(&format!("compare breach {bots} --games 4 --try aces"))["arms"][1]["result"]["games"], 4);
    let reply = desk.typing("play tic-tac-toe --bots 'cmd:60s:python3 bot.py'", "1\nundo\n1\n1\n1\n1\n1\n");
    assert_says(&reply.out, "\nAfter ");
}

#[test]
fn one_process_plays_many_games_and_hears_just_what_its_player_sees() {
    let desk = Desk::with("bot.sh", FIRST);
    let seen =
        desk.json_lines("run breach --seed 3 --games 3 --max-turns 12 --view north --bots 'random,cmd:60s:sh bot.sh'");
    assert_eq!(desk.read("starts"), "started\n");
    let heard: Vec<Json> = desk.read("heard").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let field =
        |lines: &[Json], name: &str| -> Vec<Json> { lines.iter().filter_map(|line| line.get(name).cloned()).collect() };
    let own: Vec<Json> = seen.iter().filter(|line| line["player"] != "south").cloned().collect();
    for name in ["state", "legal", "outcome", "players", "seed"] {
        assert_eq!(field(&heard, name), field(&own, name), "{name}");
    }
    let events: Vec<Json> =
        field(&heard, "events").iter().flat_map(|events| events.as_array().unwrap().clone()).collect();
    assert_eq!(field(&events, "move"), field(&seen, "move"));
    let words = desk.ok("run breach --seed 3 --games 3 --max-turns 12 --view north --bots 'random,cmd:60s:sh bot.sh'");
    for line in field(&events, "told").iter().flat_map(|told| told.as_array().unwrap()) {
        assert_says(&words, line.as_str().unwrap());
    }
}

/// `call` waits until standard error is closed, which a `sleep` that was left behind would not do for an hour.
#[test]
fn a_bot_that_misbehaves_is_named_and_ended_with_its_children() {
    for (script, time, cause) in [
        ("exit 3", "60s", "ended before it answered (exit status: 3)"),
        ("sleep 3600 & sleep 3600", "100ms", "did not answer within 100ms"),
        ("exec >&-; sleep 3600", "60s", "closed its output"),
        ("echo thinking; sleep 3600", "60s", "answered `thinking`"),
        ("exec cat /dev/zero", "60s", "answered `"),
        (r#"echo '{"move": "place z9"}'; sleep 3600"#, "60s", "played `place z9`, which is not legal"),
    ] {
        let desk = Desk::with("bot.sh", script);
        let error = desk.refused(&format!("run hex --bots 'random,cmd:{time}:sh bot.sh' --record saved.toml"));
        assert_says(&error, cause);
        assert_says(&error, "'s bot `cmd:");
        assert_eq!(desk.moves("saved.toml").len(), 1);
    }
    assert_says(&Desk::new().refused("sim hex --games 9 --bots cmd:false"), "ended before it answered");
    assert_says(&Desk::new().refused("run hex --bots cmd:./absent"), "there is no program `./absent`");
    assert_eq!(Desk::new().call("run hex --bots cmd:").status, 2);
}

#[test]
fn a_person_keeps_the_game_when_a_bot_crashes() {
    let desk = Desk::new();
    let reply = desk.typing("play hex --bots cmd:false", "1\n");
    assert_eq!(reply.status, 1);
    assert_says(&reply.err, "play --resume hex-1.toml");
    assert_eq!(desk.moves("hex-1.toml").len(), 1);
}
