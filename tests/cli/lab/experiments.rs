//! Experiment files mean what the flags mean, and their mistakes are shown in place.

use super::{desk_with_sums, names, number};
use crate::desk::{Desk, SKIRMISH, assert_says};

#[test]
fn a_file_kept_from_format_1_still_means_the_same() {
    let desk = desk_with_sums();
    desk.write("studies/e.toml", include_str!("kept/experiment.toml"));
    let study = desk.report("experiment studies/e.toml");
    assert_eq!(study["title"], "Sums, written down");
    let arms = ["../sums.rules", "all at once", "sums.rules", "bonus=2", "bonus=3", "three", "five", "three,five"];
    assert_eq!(names(&study), arms);
    let plan = "sums.rules --games 40 --seed 7 --max-turns 3 --max-moves 50 --sample 10 --skill 2";
    let base = desk.sim(&format!("{plan} --with idle --without five --set bonus=1 --bots flat:2,random"));
    assert_eq!(study["arms"][0]["result"], base);
    assert_eq!(study["arms"][1]["result"], desk.sim(&format!("{plan} --with three,five --without idle --set bonus=9")));
    assert_eq!(number(&study["main_effects"][0]["differences"]["measures.total"]["estimate"]), 5.0);
}

#[test]
fn a_file_is_the_sim_or_the_comparison_that_it_describes() {
    let desk = desk_with_sums();
    desk.write("g.rules", SKIRMISH);
    for (file, flags, command) in [
        (
            "game = 'g.rules'\nfrom = 'guard'\nprecision = 5\nseed = 2",
            "",
            "sim g.rules --from guard --precision 5 --seed 2",
        ),
        ("game = 'pig'\ngames = 900\nseed = 2", "--games 9 --seed 3", "sim pig --games 9 --seed 3"),
        (
            "game = 'sums.rules'\nbots = 'flat:3,random'\nsweep.bonus = [4, 2]\n[[arm]]\nwith = 'three, five'",
            "--seed 1",
            "compare sums.rules --bots flat:3,random --try three,five --sweep bonus=4,2 --seed 1",
        ),
    ] {
        desk.write("e.toml", file);
        assert_eq!(desk.report(&format!("experiment e.toml {flags}")), desk.report(command), "{file}");
    }
}

#[test]
fn mistakes_are_shown_in_place() {
    let desk = desk_with_sums();
    desk.write("broken.rules", "game \"Broken\"\nplayers ann\nturn: win em \"oops\"\n");
    let games = ["", "game = 'brech'", "game = 'nowhere.rules'", "game = 'broken.rules'", "game = 'pig", "game = 7"];
    let keys = [
        "format = 2\nnovelty = 1",
        "gmaes = 5",
        "games = 0",
        "games = '100'",
        "seed = -1",
        "precision = 0",
        "max_turns = 3_000_000_000",
        "swap_seats = 'yes'",
        "with = ['idle', 'fiev', 'three']",
        "with = 'five'\nwithout = 'five'",
        "with = [1]",
        "set = { bonsu = 1 }",
        "set = { bonus = 10 }",
        "set = { bonus = 1.5 }",
        "from = 'nowhere'",
        "bots = 'ismtcs:5'",
        "bots = ['random', 'random', 'random']",
        "sweep = { bonus = '4..1' }",
        "sweep = { bonus = [] }",
        "combinations = ['three', 'fiv']",
        "combinations = ['three', 'three']",
        "[arm]\nname = 'a'",
        "[[arm]]",
        "[[arm]]\nname = 'a'\ngames = 5",
        "[[arm]]\nname = 'a'\n[[arm]]\nname = 'a'",
        "with = 'idle'\n[[arm]]\ngame = 'pig'",
    ];
    let files = games.map(String::from).into_iter().chain(keys.map(|keys| format!("game = 'sums.rules'\n{keys}")));
    let errors = files.map(|file| {
        desk.write("e.toml", file);
        desk.refused("experiment e.toml")
    });
    insta::assert_snapshot!(errors.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_shard_needs_a_seed_and_no_precision() {
    let refused = |file: &str| Desk::with("e.toml", file).refused("experiment e.toml --shard 1/2");
    assert_says(&refused("game = 'pig'"), "`--shard` needs a seed");
    assert_says(&refused("game = 'pig'\nseed = 1\nprecision = 2"), "e.toml:3:13");
}

#[cfg(unix)]
#[test]
fn a_file_starts_a_program_only_if_allowed() {
    for place in ["", "[[arm]]\n"] {
        let desk =
            Desk::with("e.toml", format!("game = 'pig'\ngames = 1\n{place}bots = ['random', 'cmd:touch started']"));
        assert_says(&desk.refused("experiment e.toml"), "--allow-commands");
        assert_eq!(desk.files(), ["e.toml"]);
        assert_says(&desk.refused("experiment e.toml --allow-commands"), "ended before it answered");
        assert_eq!(desk.files(), ["e.toml", "started"]);
    }
}

#[test]
fn a_file_asks_what_the_flags_do() {
    let desk = super::desk_with_planted_games();
    for (text, line) in [
        ("game = 'arena.rules'\n[cards]\nagainst = 'attack'", "cards arena.rules --against attack"),
        (
            "game = 'realm'\nbots = 'random,strategy:money'\nmax_turns = 50\n[matchups]",
            "matchups realm --bots random,strategy:money --max-turns 50",
        ),
        (
            "game = 'factions.rules'\nset = { edge = 5 }\n[matchups]\nsides = 'left_faction,right_faction=rock,paper'",
            "matchups factions.rules --set edge=5 --sides left_faction,right_faction=rock,paper",
        ),
        (
            "game = 'dials.rules'\n[tune]\nvary = ['a=1..4', 'steep']\ntargets = ['total=-9']\nbudget = 900",
            "tune dials.rules --vary a=1..4 --vary steep --target total=-9 --budget 900",
        ),
        (
            "game = 'factions.rules'\nsweep = { edge = '0..2', left_faction = ['rock', 'paper'] }\ncross = true\nmeasures = 'wins'",
            "compare factions.rules --sweep edge=0..2 --sweep left_faction=rock,paper --cross --measure wins",
        ),
    ] {
        desk.write("e.toml", text);
        let [file, flags] = ["experiment e.toml", line].map(|line| desk.ok(&format!("{line} --games 30 --seed 4")));
        assert_eq!(file, flags);
    }
    for (text, words) in [
        ("[cards]\n[matchups]", "one question"),
        ("[tune]\nvary = ['a', 'zz']\ntargets = ['total=1']", "e.toml:3:14"),
        ("[tune]\nvary = ['a']\ntargets = ['total=high']", "e.toml:4:12"),
    ] {
        desk.write("e.toml", format!("game = 'dials.rules'\n{text}"));
        assert_says(&desk.refused("experiment e.toml"), words);
    }
}
