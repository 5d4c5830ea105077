//! Shards add up to one run, or are refused by name.

use serde_json::Value as Json;

use super::{desk_with_planted_games, desk_with_sums, number};
use crate::desk::{Desk, assert_says};

/// Writes `1.json` and so on, and gives their names, last first.
fn shard_out(desk: &Desk, line: &str, count: u32) -> String {
    let shard = |index: u32| {
        desk.write(&format!("{index}.json"), desk.ok(&format!("{line} --shard {index}/{count}")));
        format!("{index}.json ")
    };
    (1..=count).rev().map(shard).collect()
}

#[test]
fn merging_gives_exactly_the_result_of_one_run() {
    let desk = desk_with_planted_games();
    desk.write("e.toml", "title = 'T'\ngame = 'sums.rules'\ngames = 50\ncombinations = 'three,five'");
    for (line, count) in [
        ("sim breach --with twos --games 25 --sample 10 --max-turns 100", 3),
        ("sim tic-tac-toe --games 2", 5),
        ("sim kuhn-poker --bots ismcts:10,flat:5 --swap-seats --games 41 --skill 7", 2),
        ("compare gatewar --try diagonals --games 15", 2),
        ("experiment e.toml", 4),
        ("compare sums.rules --sweep bonus=0..5 --measure turns --games 50", 2),
        ("cards arena.rules --set Beast5.attack=0 --set Beast4.attack=20 --games 300 --precision 5", 3),
        ("matchups factions.rules --sides left_faction,right_faction --games 101", 3),
    ] {
        let line = format!("{line} --seed 9");
        let merge = format!("merge {}", shard_out(&desk, &line, count));
        let all_reports = |line: &str| {
            let text = desk.ok(&format!("{line} --csv out.csv --html out.html"));
            (desk.report(line), text, desk.read("out.csv"), desk.read("out.html"))
        };
        assert_eq!(all_reports(&merge), all_reports(&line), "{line}");
    }
}

#[test]
fn missing_and_doubled_shards_are_named() {
    let desk = desk_with_sums();
    shard_out(&desk, "sim sums.rules --games 20 --seed 1", 3);
    desk.write("copy.json", desk.read("2.json"));
    assert_says(&desk.refused("merge 1.json 3.json"), "shard 2/3 is missing");
    assert_says(&desk.refused("merge 2.json"), "shards 1/3 and 3/3 are missing");
    assert_says(
        &desk.refused("merge 1.json 2.json copy.json 3.json"),
        "2/3 is given twice: in `2.json` and in `copy.json`",
    );
}

#[test]
fn a_shard_of_another_run_is_refused_with_what_differs() {
    let (desk, line) = (desk_with_sums(), "sim sums.rules --games 20 --seed 1 --shard 2/2");
    desk.write("1.json", desk.ok(&line.replace("2/2", "1/2")));
    desk.write("edited.rules", desk.read("sums.rules").replace("1..6", "1..7"));
    for (old, new, words) in [
        ("seed 1", "seed 2", "seed `2`, not `1`"),
        ("games 20", "games 30", "games `30`, not `20`"),
        ("2/2", "2/3", "split into 2 shards"),
        ("sums", "edited", "the text of the rules differs"),
        ("2/2", "2/2 --with idle", "house rules `idle`"),
        ("2/2", "2/2 --set bonus=1", "settings"),
        ("2/2", "2/2 --bots flat:2", "bots `flat:2"),
        ("2/2", "2/2 --max-turns 5", "limits `5 turns"),
        ("2/2", "2/2 --sample 5", "sample `5`"),
    ] {
        desk.write("odd.json", desk.ok(&line.replace(old, new)));
        let error = desk.refused("merge 1.json odd.json");
        assert_says(&error, "in `odd.json` is not from the same run as `1.json`");
        assert_says(&error, words);
    }
    // Machines need not keep the rules in one place.
    desk.write("elsewhere/sums.rules", desk.read("sums.rules").replace('\n', "\r\n"));
    desk.write("2.json", desk.ok(&line.replace("sums", "elsewhere/sums")));
    assert_eq!(desk.report("merge 2.json 1.json"), desk.sim("sums.rules --games 20 --seed 1"));
}

#[test]
fn a_damaged_shard_is_refused_and_a_reformatted_one_is_not() {
    let (desk, line) = (desk_with_sums(), "sim sums.rules --games 20 --seed 1");
    let whole = desk.ok(&format!("{line} --shard 1/1"));
    let mut json: Json = serde_json::from_str(&whole).unwrap();
    let changed = |path: &str, value: u32| {
        let mut json = json.clone();
        *json.pointer_mut(path).unwrap() = value.into();
        json.to_string()
    };
    for (text, words) in [
        (String::new(), "is damaged: it is empty"),
        (whole[..200].to_string(), "is damaged: it breaks off"),
        (changed("/shard/results/arms/0/totals/games", 21), "is damaged: its contents do not match"),
        (changed("/shard/format", 3), "has shard format 3"),
        (whole.repeat(2), "is not the JSON of one shard"),
        (desk.ok(&format!("{line} --json")), "is not a shard"),
    ] {
        desk.write("bad.json", text);
        assert_says(&desk.refused("merge bad.json"), &format!("`bad.json` {words}"));
    }
    json.sort_all_objects();
    desk.write("pretty.json", format!("\u{feff}{json:#}").replace('\n', "\r\n"));
    assert_eq!(desk.ok("merge pretty.json"), desk.ok(line));
}

#[test]
fn a_shard_needs_a_seed_and_leaves_the_reports_to_merge() {
    let desk = desk_with_sums();
    assert_says(&desk.refused("sim sums.rules --shard 1/2"), "needs `--seed`");
    for flags in ["0/2", "3/2", "1/100001", "1/2 --precision 1", "1/2 --html a.html", "1/2 --csv a.csv"] {
        assert_eq!(desk.call(&format!("sim sums.rules --seed 1 --shard {flags}")).status, 2, "{flags}");
    }
}

/// These are `houserule compare tic-tac-toe kuhn-poker --games 9 --skill 2 --seed 1 --shard I/2`.
#[test]
fn shards_kept_from_format_1_still_merge() {
    let (desk, kept) = (Desk::new(), [include_str!("kept/shard-1.json"), include_str!("kept/shard-2.json")]);
    desk.write("1.json", kept[0]);
    desk.write("2.json", kept[1]);
    let merged = desk.report("merge 1.json 2.json");
    for path in ["/games", "/arms/0/result/first_player_wins", "/arms/1/result/skill/0/stronger_wins"] {
        let parts = kept.map(|text| number(serde_json::from_str::<Json>(text).unwrap().pointer(path).unwrap()));
        assert_eq!(number(merged.pointer(path).unwrap()), parts[0] + parts[1], "{path}");
    }
}

#[test]
fn shards_of_two_formats_are_not_mixed() {
    let desk = Desk::with("1.json", include_str!("kept/shard-1.json"));
    desk.write("2.json", desk.ok("compare tic-tac-toe kuhn-poker --games 9 --skill 2 --seed 1 --shard 2/2"));
    assert_says(&desk.refused("merge 1.json 2.json"), "is not from the same run as `1.json`");
}

/// Release 1 wrote this for `houserule compare no-turns.rules --games 40 --seed 1 --shard 1/1`.
#[test]
fn what_format_1_counted_wrongly_is_left_out() {
    let desk = Desk::with("1.json", include_str!("kept/shard-no-turns.json"));
    let (merged, then) = (desk.report("merge 1.json --csv out.csv --html out.html"), desk.read("1.json"));
    let then: Json = serde_json::from_str(&then).unwrap();
    let [base, old_base] = [&merged, &then].map(|report| &report["arms"][0]["result"]);
    assert!(old_base["first_player_wins"] == 0 && number(&old_base["wins"]["ann"]) > 0.0);
    assert_eq!((&base["wins"], &base["moves"]["mean"]), (&old_base["wins"], &old_base["moves"]["mean"]));
    assert_eq!(
        (base.get("first_player_wins"), merged["arms"][1]["differences"].get("first_mover_advantage")),
        (None, None)
    );
    assert!(!desk.read("out.csv").contains("first_"));
    assert_eq!(base["sample"]["openings"]["each"], serde_json::json!([]));
    assert_says(merged["notes"][0].as_str().unwrap(), "format 1");
    // No game of the other arm is drawn, so its rates stand.
    let [rates, old_rates] = [&merged, &then].map(|report| {
        let each = report["arms"][1]["result"]["sample"]["openings"]["each"].as_array().unwrap();
        each.iter().map(|opening| number(&opening["win_rate"])).collect::<Vec<_>>()
    });
    assert_eq!((rates.len(), &rates), (2, &old_rates));
}
